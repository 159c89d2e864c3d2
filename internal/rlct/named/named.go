// Package named converts between the polynomials of package poly, whose variables
// have names, and those of package mpoly, whose variables have numbers.
package named

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/poly"
)

// Vars returns the variables of the polynomials, in their natural order.
func Vars(ps ...*poly.Poly) []string {
	seen := map[string]bool{}
	var vars []*poly.Poly
	for _, p := range ps {
		for _, name := range p.Vars() {
			if !seen[name] {
				seen[name], vars = true, append(vars, poly.Var(name))
			}
		}
	}
	return poly.Sum(vars...).Vars()
}

// Numbered returns a positive multiple of each polynomial, with its variables
// numbered by their places among the names.
func Numbered(ctx context.Context, names []string, ps ...*poly.Poly) ([]mpoly.Poly, error) {
	place := make(map[string]int, len(names))
	for x, name := range names {
		if _, twice := place[name]; twice {
			return nil, fmt.Errorf("the variable %.40q is listed twice", name)
		}
		place[name] = x
	}
	out := make([]mpoly.Poly, len(ps))
	var to []int
	var coeffs []*big.Rat
	var monomials []mpoly.Monomial
	for i, p := range ps {
		to = to[:0]
		for _, name := range p.Vars() {
			x, known := place[name]
			if !known {
				return nil, fmt.Errorf("the variable %.40q is not listed", name)
			}
			to = append(to, x)
		}
		coeffs, monomials = coeffs[:0], monomials[:0]
		for t := range p.Terms() {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			m := make(mpoly.Monomial, len(t.Powers))
			for k, x := range t.Powers {
				m[k] = mpoly.Power{Var: to[x.Var], Exp: x.Exp}
			}
			slices.SortFunc(m, func(a, b mpoly.Power) int { return a.Var - b.Var })
			coeffs, monomials = append(coeffs, t.Coeff), append(monomials, m)
		}
		out[i], _ = mpoly.FromRats(coeffs, monomials)
	}
	return out, nil
}

// Sum returns Σ coeffs[i]·monomials[i], with the given names for the variables.
func Sum(names []string, coeffs []*big.Rat, monomials []mpoly.Monomial) (*poly.Poly, error) {
	return poly.FromTerms(names, func(yield func(poly.Term) bool) {
		for i, m := range monomials {
			t := poly.Term{Coeff: coeffs[i]}
			for _, x := range m {
				t.Powers = append(t.Powers, poly.Power(x))
			}
			if !yield(t) {
				return
			}
		}
	})
}

// Poly returns p with the given names for its variables.
func Poly(names []string, p mpoly.Poly) (*poly.Poly, error) {
	coeffs := make([]*big.Rat, len(p))
	for i, t := range p {
		coeffs[i] = new(big.Rat).SetInt(t.Coeff)
	}
	return Sum(names, coeffs, mpoly.Monomials(p))
}
