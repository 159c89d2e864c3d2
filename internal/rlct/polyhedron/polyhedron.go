// Package polyhedron answers questions about the Newton polyhedron of a set of
// monomials, which is the convex hull of their exponents plus the orthant.
package polyhedron

import (
	"context"
	"math/big"
	"math/bits"
	"slices"

	"github.com/x/sltgeo/internal/exact/hull"
	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/lp"
	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/job"
)

// Rows returns the exponents, times 2^shift, as rows of a linear program.
func Rows(points []mpoly.Monomial, shift uint) []linalg.Row {
	size := 0
	for _, s := range points {
		size += len(s)
	}
	rows, entries := make([]linalg.Row, len(points)), make(linalg.Row, 0, size)
	for i, s := range points {
		for _, x := range s {
			value := mpoly.Int(int64(x.Exp) << shift) // mostly shared, which keeps the rows in cache
			if bits.Len(uint(x.Exp))+int(shift) >= 64 {
				value = new(big.Int).Lsh(mpoly.Int(int64(x.Exp)), shift)
			}
			entries = append(entries, linalg.Entry{Col: x.Var, Val: value})
		}
		rows[i], entries = slices.Clip(entries), entries[len(entries):]
	}
	return rows
}

// Solve minimises cost·a over the a ≥ 0 with a·s ≥ 1 for each point s.
func Solve(ctx context.Context, points []mpoly.Monomial, cost []*big.Rat) (*lp.Solution, error) {
	return lp.Solve(ctx, lp.Problem{Cost: cost, Rows: Rows(points, 0)})
}

// Fractions returns the entries of the points in lowest terms. The points of an optimal
// face agree in most entries. Those are shared with the first, which saves their gcds.
func Fractions(points []linalg.Vector) [][]*big.Rat {
	all := [][]*big.Rat{points[0].Rats()}
	var x, y big.Int
	for _, a := range points[1:] {
		row := slices.Clone(all[0])
		for k, first := range row {
			if x.Mul(first.Num(), a.Den).Cmp(y.Mul(&a.Num[k], first.Denom())) != 0 {
				row[k] = a.At(k)
			}
		}
		all = append(all, row)
	}
	return all
}

// Dot returns a·s times the denominator of a.
func Dot(a linalg.Vector, s mpoly.Monomial) *big.Int {
	var sum, product big.Int
	for _, x := range s {
		sum.Add(&sum, product.Mul(&a.Num[x.Var], mpoly.Int(int64(x.Exp))))
	}
	return &sum
}

// IsTight reports whether a·s = 1.
func IsTight(a linalg.Vector, s mpoly.Monomial) bool { return Dot(a, s).Cmp(a.Den) == 0 }

// IsPositive reports whether no entry of a is zero, so that its face is compact.
func IsPositive(a linalg.Vector) bool {
	for k := range a.Num {
		if a.Num[k].Sign() == 0 {
			return false
		}
	}
	return true
}

// Vertices returns the vertices in decreasing order. The points are as [Minimal]
// needs them.
//
// This is Clarkson's method, whose programs have only the vertices found so far
// as rows. While a point is outside their polyhedron, the program separates it,
// and the least point in that direction is another vertex.
func Vertices(ctx context.Context, points []mpoly.Monomial) ([]mpoly.Monomial, error) {
	all, kept, err := Minimal(ctx, points)
	if err != nil {
		return nil, err
	}
	var found []mpoly.Monomial
	known := Set{}
	for n := 0; n < len(kept); {
		t := points[kept[n]]
		solution, _, err := known.Gauge(ctx, t, Entries(t))
		if err != nil {
			return nil, err
		}
		if solution.Value.Cmp(one) >= 0 {
			n++
			job.Report(ctx, "points tested as vertices", n, len(kept))
			continue
		}
		members, renumbered := all.within(t)
		best, least := 0, Dot(solution.Points[0], renumbered[0])
		for i, s := range renumbered {
			value := Dot(solution.Points[0], s)
			if order := value.Cmp(least); order < 0 || order == 0 && members[i].Compare(members[best]) < 0 {
				best, least = i, value
			}
		}
		known.Add(members[best])
		found = append(found, members[best])
	}
	slices.SortFunc(found, func(s, t mpoly.Monomial) int { return t.Compare(s) })
	return found, nil
}

// Facets returns the facets in n variables. There must be a point.
func Facets(ctx context.Context, points []mpoly.Monomial, n int) ([]hull.Facet, error) {
	limit := job.LimitsOf(ctx).Terms
	if n > limit/len(points) {
		return nil, &job.LimitError{What: "entries in the exponents of a polyhedron with facets", Limit: limit}
	}
	dense := make([][]int64, len(points))
	for i, s := range points {
		dense[i] = make([]int64, n)
		for _, x := range s {
			dense[i][x.Var] = int64(x.Exp)
		}
	}
	return hull.Facets(ctx, dense)
}
