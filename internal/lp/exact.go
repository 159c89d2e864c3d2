package lp

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/linalg"
)

// The exact method starts from any basis.
//
// While a multiplier is negative it makes primal pivots, in the program of
// the constraints that the point satisfies. That set only grows, and between
// its changes Bland's rule prevents a cycle. If that program is unbounded, or
// the basis singular, it starts again from a basis known to have y ≥ 0.
//
// From then on it makes dual pivots, which keep y ≥ 0. It takes the most
// violated constraint, but after a pivot that gained nothing the first one, so
// a cycle would consist of Bland's pivots alone, and there is none.

// A vertex is an exactly solved basis. The multipliers y, one for each member
// of the basis, combine it to the numerators of the cost.
type vertex struct {
	basis []int
	lu    *linalg.LU
	a, y  linalg.Vector
}

// optimise returns an optimal vertex for the given right-hand sides.
func (s *Solver) optimise(ctx context.Context, sides []side) (vertex, error) {
	if s.unguided {
		return s.repair(ctx, s.safe, sides)
	}
	s.guide.optimise(ctx, sides)
	v, err := s.repair(ctx, s.guide.basis, sides)
	if err == nil && !slices.Equal(v.basis, s.guide.basis) {
		s.guide.load(ctx, v.basis)
	}
	return v, err
}

// repair pivots from any basis to an optimal one.
func (s *Solver) repair(ctx context.Context, basis []int, sides []side) (vertex, error) {
	if slices.ContainsFunc(basis, func(i int) bool { return sides[i] == absent }) {
		basis = s.safe
	}
	v := vertex{basis: slices.Clone(basis)}
	for stalled := false; ; {
		err := s.solve(ctx, &v, sides)
		if errors.Is(err, linalg.ErrSingular) {
			copy(v.basis, s.safe)
			continue
		} else if err != nil {
			return v, err
		}
		if p := v.negative(); p >= 0 {
			err = s.primalPivot(ctx, &v, sides, p)
		} else if i := s.violated(v.a, sides, stalled); i >= 0 {
			stalled, err = s.dualPivot(ctx, &v, i)
		} else {
			copy(s.safe, v.basis)
			return v, nil
		}
		if err != nil {
			return v, err
		}
	}
}

func (s *Solver) solve(ctx context.Context, v *vertex, sides []side) (err error) {
	rows, b := make([]linalg.Row, s.d), linalg.Ints(s.d)
	for j, i := range v.basis {
		rows[j] = s.rows[i]
		b[j].SetInt64(int64(sides[i]))
	}
	if v.lu, err = linalg.Factor(ctx, rows); err != nil {
		return err
	}
	if v.a, err = v.lu.Solve(ctx, b); err != nil {
		return err
	}
	v.y, err = v.lu.SolveLeft(ctx, s.cost.Num)
	return err
}

// negative returns the place in the basis of the first constraint with a
// negative multiplier, or −1.
func (v *vertex) negative() int {
	p := -1
	for j, i := range v.basis {
		if v.y.Num[j].Sign() < 0 && (p < 0 || i < v.basis[p]) {
			p = j
		}
	}
	return p
}

// slack sets z to the numerator of the slack of constraint i at a.
func (s *Solver) slack(z *big.Int, i int, b side, a linalg.Vector) *big.Int {
	if s.rows[i].Dot(z, &s.product, a.Num); b == 1 {
		z.Sub(z, a.Den)
	}
	return z
}

// violated returns the first or the most violated constraint, or −1.
func (s *Solver) violated(a linalg.Vector, sides []side, first bool) int {
	var z, least big.Int
	worst := -1
	for i, b := range sides {
		if b != absent && s.slack(&z, i, b, a).Cmp(&least) < 0 {
			if worst = i; first {
				break
			}
			least.Set(&z)
		}
	}
	return worst
}

// A ratioTest finds the least fraction, and on a tie the first constraint.
type ratioTest struct {
	found          bool
	constraint     int
	num, den, l, r big.Int
}

// offer reports whether num/den, with den > 0, is the best so far.
func (t *ratioTest) offer(constraint int, num, den *big.Int) bool {
	if t.found {
		if c := t.l.Mul(num, &t.den).Cmp(t.r.Mul(&t.num, den)); c > 0 || c == 0 && constraint > t.constraint {
			return false
		}
	}
	t.found, t.constraint = true, constraint
	t.num.Set(num)
	t.den.Set(den)
	return true
}

// primalPivot leaves the constraint at place p along an edge.
func (s *Solver) primalPivot(ctx context.Context, v *vertex, sides []side, p int) error {
	unit := linalg.Ints(s.d)
	unit[p].SetInt64(1)
	edge, err := v.lu.Solve(ctx, unit)
	if err != nil {
		return err
	}
	var test ratioTest
	var rate, slack big.Int
	for i, b := range sides {
		if b != absent && s.slack(&rate, i, 0, edge).Sign() < 0 && s.slack(&slack, i, b, v.a).Sign() >= 0 {
			test.offer(i, &slack, rate.Neg(&rate))
		}
	}
	if v.basis[p] = test.constraint; !test.found {
		copy(v.basis, s.safe)
	}
	return nil
}

// dualPivot brings in the violated constraint i. Some member can leave,
// because the program is feasible.
func (s *Solver) dualPivot(ctx context.Context, v *vertex, i int) (stalled bool, err error) {
	normal := linalg.Ints(s.d)
	for _, e := range s.rows[i] {
		normal[e.Col].Set(e.Val)
	}
	rates, err := v.lu.SolveLeft(ctx, normal)
	if err != nil {
		return false, err
	}
	var test ratioTest
	p := -1
	for j, member := range v.basis {
		if rates.Num[j].Sign() > 0 && test.offer(member, &v.y.Num[j], &rates.Num[j]) {
			p = j
		}
	}
	v.basis[p] = i
	return test.num.Sign() == 0, nil
}
