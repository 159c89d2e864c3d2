package newton

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/polyhedron"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/poly"
)

// Distance returns the least l with (l, …, l) in p. Under a prior Π |x_k|^(α_k − 1)
// the diagonal is l·α. The Newton pair has λ = 1/l, or 1/(2l) for an ideal.
func (p *Polyhedron) Distance(ctx context.Context, opts ...Option) (*big.Rat, error) {
	l, _, _, err := p.meetDiagonal(work.NonNil(ctx), opts)
	return l, failure(err)
}

// meetDiagonal returns the distance, and the normal and the dimension of the
// principal face. That face is where the numerators of the normal give its
// denominator, which for a unit is 0.
func (p *Polyhedron) meetDiagonal(ctx context.Context, opts []Option) (
	l *big.Rat, a linalg.Vector, dim int, err error) {
	if p.isEmpty() {
		return nil, a, 0, ErrEmpty
	}
	o, err := onlyOptions(opts, "a polyhedron", "Dirichlet")
	if err != nil {
		return nil, a, 0, err
	}
	alpha, err := o.prior(p.vars)
	if err != nil {
		return nil, a, 0, err
	}
	if p.isOrthant() {
		ones := convert(p.vars, func(string) big.Int { return *big.NewInt(1) })
		return new(big.Rat), linalg.Vector{Num: ones, Den: new(big.Int)}, 0, nil
	}
	solution, err := polyhedron.Solve(ctx, p.points, alpha)
	if err != nil {
		return nil, a, 0, err
	}
	return new(big.Rat).Inv(solution.Value), solution.Points[0].Reduce(), len(p.vars) - len(solution.Points), nil
}

// A Face is the part of a Newton polyhedron on which Normal·x takes its least
// value, Offset. It recedes along the axes where Normal is zero.
type Face struct {
	Normal  []*big.Int `json:"normal"`
	Offset  *big.Int   `json:"offset"`
	Dim     int        `json:"dim"`
	Compact bool       `json:"compact"`
	Points  [][]int    `json:"points"` // those of the polyhedron's exponents that lie on it
}

// PrincipalFace returns the smallest face that holds the point where the
// diagonal, as in [Polyhedron.Distance], meets p. Its codimension is the m of the
// Newton pair.
func (p *Polyhedron) PrincipalFace(ctx context.Context, opts ...Option) (*Face, error) {
	_, a, dim, err := p.meetDiagonal(work.NonNil(ctx), opts)
	if err != nil {
		return nil, failure(err)
	}
	normal := make([]*big.Int, len(p.vars))
	for k := range normal {
		normal[k] = &a.Num[k]
	}
	return &Face{normal, a.Den, dim, polyhedron.IsPositive(a), p.dense(p.on(a))}, nil
}

// on returns the points with a·s = 1.
func (p *Polyhedron) on(a linalg.Vector) []mpoly.Monomial {
	return slices.DeleteFunc(slices.Clone(p.points), func(s mpoly.Monomial) bool { return !polyhedron.IsTight(a, s) })
}

// ErrNotCompact reports that the polynomial of a model's face was asked for, and
// that the face is not compact. It then has terms of every degree up to that of H.
var ErrNotCompact = errors.New("the principal face is not compact")

// FacePolynomial returns the polynomial of the principal face: the terms that
// lie on it. For an ideal it is the sum of the squares of those of each
// generator, and for a list of exponents the sum of their monomials. For a model
// it may give [ErrNotCompact].
func (p *Polyhedron) FacePolynomial(ctx context.Context, opts ...Option) (*poly.Poly, error) {
	ctx = work.NonNil(ctx)
	_, a, _, err := p.meetDiagonal(ctx, opts)
	if err != nil {
		return nil, failure(err)
	}
	q, err := p.restrict(ctx, a)
	return q, failure(err)
}

// restrict returns the terms of p with a·s = 1, where a has an entry for each of
// vars. The variables of p must be among them, in the same order.
func restrict(p *poly.Poly, vars []string, a linalg.Vector) (*poly.Poly, error) {
	var to []int
	k := 0
	for _, name := range p.Vars() {
		k += slices.Index(vars[k:], name)
		to = append(to, k)
	}
	return poly.FromTerms(p.Vars(), func(yield func(poly.Term) bool) {
		for t := range p.Terms() {
			m := convert(t.Powers, func(x poly.Power) mpoly.Power { return mpoly.Power{Var: to[x.Var], Exp: x.Exp} })
			if polyhedron.IsTight(a, m) && !yield(t) {
				return
			}
		}
	})
}
