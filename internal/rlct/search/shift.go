package search

import (
	"math"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/polyhedron"
	"github.com/x/sltgeo/internal/rlct/proof"
	"github.com/x/sltgeo/internal/work"
)

// shift looks for a coordinate that shortens the generators, or else the initial form
// of one of their factors. The latter must lower the Newton pair, as the steps of
// Varchenko's algorithm for curves do, and the former must not raise it again.
func (s *Search) shift(g *goal) []proof.Rule {
	if rule := s.shorten(g, g.Gens); rule != nil && s.effect(g, rule) <= 0 {
		return only(rule)
	}
	for _, f := range s.places(g) {
		if len(g.OnFibre(f.Poly)) > 0 {
			continue
		}
		for _, form := range s.initialForms(g, f.Poly) {
			if rule := s.shorten(g, []mpoly.Poly{form}); rule != nil && s.effect(g, rule) < 0 {
				return only(rule)
			}
		}
		if len(g.Gens) > 1 {
			break
		}
	}
	return nil
}

// completeSquare takes 2u·x + b as a coordinate, if the only generator is u·x² + b·x + c
// with a unit u. That parts x² from the other variables, as in Morse's lemma.
func (s *Search) completeSquare(g *goal) []proof.Rule {
	if len(g.Gens) > 1 || !g.isPoint() {
		return nil
	}
	p := g.Gens[0]
	for _, x := range mpoly.Vars(p) {
		f := p.Derivative(x).Primitive()
		if s.isCoordinate(g, f, x) && len(f.CoeffIn(x, 0)) > 0 {
			return only(change(x, f))
		}
	}
	return nil
}

// effect compares the Newton pair after a change of coordinates with that before.
func (s *Search) effect(g *goal, change proof.Rule) int {
	inference, err := proof.Apply(s.Ring, change, g.State)
	work.Abort(err)
	pair := func(state *proof.State) proof.Pair {
		solution := s.solve(restricted(state.Gens, state.IsLocal), state.Prior())
		if solution == nil {
			return proof.Pair{}
		}
		return proof.Pair{Lambda: solution.Value, M: len(solution.Points)}
	}
	return pair(inference.Premises[0]).Compare(pair(g.State))
}

// initialForms returns the terms of f of least degree in the local variables, and
// those on its principal face.
func (s *Search) initialForms(g *goal, f mpoly.Poly) []mpoly.Poly {
	order := math.MaxInt
	for _, t := range f {
		order = min(order, localDegree(g, t.Mono))
	}
	forms := []mpoly.Poly{f.Select(func(m mpoly.Monomial) bool { return localDegree(g, m) == order })}
	if len(forms[0]) < len(f) {
		a := s.solve(restricted([]mpoly.Poly{f}, g.IsLocal), g.Prior()).Points[0]
		forms = append(forms, f.Select(func(m mpoly.Monomial) bool { return polyhedron.IsTight(a, m) }))
	}
	return forms
}

// maxShifts bounds the coordinates that shorten tries, since each costs a substitution.
const maxShifts = 48

// shorten returns the change of one coordinate that leaves the fewest terms in the
// polynomials, if that is fewer than now.
func (s *Search) shorten(g *goal, ps []mpoly.Poly) proof.Rule {
	var best proof.Rule
	inU := mpoly.Vars(g.NonZero...)
	least, tries := (&proof.State{Gens: ps}).Size(), 0
	for _, p := range ps {
		for _, x := range mpoly.Vars(p) {
			if slices.Contains(inU, x) {
				continue
			}
			for _, f := range s.completions(g, p, x) {
				if tries == maxShifts || !s.isCoordinate(g, f, x) {
					continue
				}
				tries++
				if size := s.sizeAfter(g, ps, x, f, least); size < least {
					best, least = change(x, f), size
				}
			}
		}
	}
	return best
}

// completions returns candidates for a coordinate in place of x. If p begins
// μ·(u·x^k + r·x^(k−1)) in x, with a monomial μ, then k·u·x + r completes the power.
// So may a part of r, and u·x alone may remove the unit u.
func (s *Search) completions(g *goal, p mpoly.Poly, x int) []mpoly.Poly {
	s.Charge(len(p), 1)
	k := p.DegreeIn(x)
	lead := p.Lead(x)
	mu := lead.MonomialFactor().Only(func(y int) bool { return !g.IsNonZero(y) })
	u := lead.QuoMonomial(mu)
	if !g.IsUnit(s.Ring, u) {
		last := lead[len(lead)-1]
		mu, u = last.Mono, mpoly.Const(last.Coeff)
	}
	r := p.CoeffIn(x, k-1).Select(mu.Divides).QuoMonomial(mu)
	ux := s.Mul(u, mpoly.Var(x)).Scale(mpoly.Int(int64(k)))
	var candidates []mpoly.Poly
	if len(r) > 0 {
		candidates = append(candidates, ux.Add(r).Primitive())
	}
	if len(r) > 1 && u.IsConst() {
		candidates = append(candidates, ux.Add(r[len(r)-1:]).Primitive())
	}
	if len(g.OnFibre(u)) > 1 || len(u) > 1 && len(g.Gens) == 1 {
		candidates = append(candidates, ux.Primitive())
	}
	return candidates
}

// sizeAfter counts the terms of the polynomials once f has replaced x, up to a bound.
func (s *Search) sizeAfter(g *goal, ps []mpoly.Poly, x int, f mpoly.Poly, bound int) int {
	u, numerator := f.CoeffIn(x, 1), mpoly.Var(x).Sub(f.CoeffIn(x, 0))
	size := 0
	for _, p := range ps {
		const cancellation = 16 // terms seldom cancel by a larger factor
		if termsOfPower(float64(len(f)), p.DegreeIn(x)) > float64(cancellation*bound) {
			return bound
		}
		p = s.Substitute(p, x, numerator, u)
		for divides := len(u) > 1; divides; {
			var quotient mpoly.Poly
			quotient, divides = s.Quo(p, u.Primitive())
			if divides {
				p = quotient
			}
		}
		size += len(p)
		if size >= bound {
			return bound
		}
	}
	return size
}
