package newton

import (
	"context"
	"errors"
	"math/big"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/named"
	"github.com/x/sltgeo/internal/rlct/polyhedron"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/poly"
	"github.com/x/sltgeo/syndrome"
)

// PolyhedronOfModel returns the Newton polyhedron of a model's H, in all its
// coordinates. Its exponents are twice the minimal error weights, of which there
// may be job.Limits.Weights. The learning coefficient needs no such list.
func PolyhedronOfModel(ctx context.Context, model *syndrome.Model) (*Polyhedron, error) {
	ctx = work.NonNil(ctx)
	if model == nil {
		return nil, failure(errors.New("the model is nil"))
	}
	weights, err := model.AllMinimalWeights(ctx)
	if err != nil {
		return nil, failure(err)
	}
	e := &errorWeights{model: model, index: map[string]int{}, minimal: weights}
	for k, c := range model.Coordinates() {
		e.vars, e.index[c.Name] = append(e.vars, c.Name), k
	}
	points := make([]mpoly.Monomial, len(weights))
	for i, w := range weights {
		if w.Degree().Cmp(big.NewInt(poly.MaxDegree/2)) > 0 {
			return nil, failure(errDegree)
		}
		points[i] = e.monomial(w, 2)
	}
	return newPolyhedron(e.vars, points, e.facePolynomial), nil
}

// errorWeights holds the minimal error weights of a model.
type errorWeights struct {
	model   *syndrome.Model
	vars    []string
	index   map[string]int // in vars
	minimal []syndrome.Weight
}

// monomial returns a power of w^s.
func (e *errorWeights) monomial(s syndrome.Weight, power int) (m mpoly.Monomial) {
	for name, n := range s.All() {
		m = append(m, mpoly.Power{Var: e.index[name], Exp: power * int(n.Int64())})
	}
	return m
}

// facePolynomial returns the terms of H on the face with the normal a. Every error weight
// on a compact face is minimal, so there the probability of an error on x is Σ A^s(x)·w^s
// over those, and H is the mean of its square.
func (e *errorWeights) facePolynomial(ctx context.Context, a linalg.Vector) (*poly.Poly, error) {
	if !polyhedron.IsPositive(a) {
		return nil, ErrNotCompact
	}
	var onFace []syndrome.Weight
	for _, s := range e.minimal {
		if polyhedron.IsTight(a, e.monomial(s, 2)) {
			onFace = append(onFace, s)
		}
	}
	var terms []*poly.Poly
	for _, input := range e.model.Inputs() {
		g, err := e.errorProbability(ctx, input.Name, onFace)
		if err != nil {
			return nil, err
		}
		square, err := g.Mul(ctx, g)
		if err != nil {
			return nil, err
		}
		term, err := square.Scale(input.Weight)
		if err != nil {
			return nil, err
		}
		terms = append(terms, term)
	}
	return poly.Sum(terms...), nil
}

// errorProbability returns Σ A^s(x)·w^s over the given weights.
func (e *errorWeights) errorProbability(ctx context.Context, x string, weights []syndrome.Weight) (*poly.Poly, error) {
	counts, monomials := make([]*big.Rat, len(weights)), make([]mpoly.Monomial, len(weights))
	for i, s := range weights {
		count, err := e.model.Count(ctx, x, s)
		if err != nil {
			return nil, err
		}
		counts[i], monomials[i] = new(big.Rat).SetInt(count), e.monomial(s, 1)
	}
	return named.Sum(e.vars, counts, monomials)
}
