package search

import (
	"math"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/proof"
)

// The tactics in this file look for better coordinates.

func change(x int, f mpoly.Poly) proof.Rule {
	return proof.Change{Coordinates: []proof.Coordinate{{X: x, F: f}}}
}

// isCoordinate reports whether f may take the place of x.
func (s *Search) isCoordinate(g *goal, f mpoly.Poly, x int) bool {
	s.Charge(1+len(f)/4, 1)
	if f.DegreeIn(x) != 1 {
		return false
	}
	r := f.CoeffIn(x, 0)
	changesPrior := !g.IsFlat(x) && len(r) > 0
	movesFibre := g.IsLocal(x) && len(g.OnFibre(r)) > 0
	if changesPrior || movesFibre {
		return false
	}
	return g.IsUnit(s.Ring, f.CoeffIn(x, 1))
}

// growth estimates how many terms the generators have once f has replaced x.
func (s *Search) growth(g *goal, f mpoly.Poly, x int) float64 {
	s.Charge(1+g.Size()/4, 1)
	u := float64(len(f.CoeffIn(x, 1)))
	size := 0.0
	for _, p := range g.Gens {
		degree := p.DegreeIn(x)
		for _, t := range p {
			e := t.Mono.Exp(x)
			size += termsOfPower(float64(len(f))-u+1, e) * termsOfPower(u, degree-e)
		}
	}
	return size
}

// termsOfPower returns the most terms in the k-th power of n terms, which is the
// binomial coefficient (n − 1 + k)!/((n − 1)!·k!), or something huge.
func termsOfPower(n float64, k int) float64 {
	short, long := min(n-1, float64(k)), max(n-1, float64(k))
	terms := 1.0
	for i := 1.0; i <= short && terms < math.MaxInt32; i++ {
		terms *= (long + i) / i
	}
	return terms
}

// eliminate makes a factor of a generator a coordinate. It takes one of the
// largest generators, so that the new monomial absorbs terms of the others. It never
// replaces a variable that is a factor of one no smaller, so it cannot undo its own work.
func (s *Search) eliminate(g *goal) []proof.Rule {
	taken := make([]bool, len(g.Vars))
	take := func(ps ...mpoly.Poly) {
		for _, x := range mpoly.Vars(ps...) {
			taken[x] = true
		}
	}
	take(g.NonZero...)
	var best proof.Rule
	least, places := math.Inf(1), s.places(g)
	for i, f := range places {
		if i == 0 || f.height > places[i-1].height { // on to smaller generators
			if best != nil {
				break
			}
			for _, larger := range places[:i] { // they must be resolved first
				take(larger.Poly)
			}
			for _, p := range g.Gens {
				if factor := p.MonomialFactor(); factor.Degree() <= f.height {
					take(factor.Poly())
				}
			}
		}
		for _, x := range mpoly.Vars(f.Select(func(m mpoly.Monomial) bool { return localDegree(g, m) <= 1 })) {
			if taken[x] || !s.isCoordinate(g, f.Poly, x) {
				continue
			}
			if size := s.growth(g, f.Poly, x); size < least {
				best, least = change(x, f.Poly), size
			}
		}
	}
	if best == nil {
		return nil
	}
	return only(best)
}

func localDegree(g *goal, m mpoly.Monomial) int {
	degree := 0
	for _, x := range m {
		if g.IsLocal(x.Var) {
			degree += x.Exp
		}
	}
	return degree
}

// implicit makes a smooth factor a coordinate, if a variable occurs only through it.
func (s *Search) implicit(g *goal) []proof.Rule {
	for _, f := range s.places(g) {
		if len(g.OnFibre(f.Poly)) > 0 {
			continue
		}
		for _, x := range mpoly.Vars(f.Select(func(m mpoly.Monomial) bool { return localDegree(g, m) == 1 })) {
			if g.IsGlobal(x) || !g.IsFlat(x) || !g.IsUnit(s.Ring, f.Derivative(x)) {
				continue
			}
			if c, found := s.composite(g, f.Poly, []int{x}); found {
				return only(proof.Implicit{Composite: c})
			}
		}
	}
	return nil
}

// composite writes each generator as a polynomial in f and the variables outside X.
//
// Let a subscript 0 mean the value at X = 0. If p = H(f), then p − p₀ is f − f₀
// times another polynomial in f, of lower degree.
func (s *Search) composite(g *goal, f mpoly.Poly, X []int) (proof.Composite, bool) {
	inX := func(x int) bool { return slices.Contains(X, x) }
	f0 := f.AtZero(inX)
	inner := f.Sub(f0)
	content := mpoly.Const(inner.Content())
	inner = inner.Primitive()
	c := proof.Composite{X: X, F: f}
	for _, p := range g.Gens {
		// Find the polynomial in (f − f₀)/content, and then put z for f.
		var outer mpoly.Poly
		for k := 0; len(p) > 0; k++ {
			p0 := p.AtZero(inX)
			outer = outer.Add(s.Mul(p0, s.Pow(mpoly.Var(X[0]), k)))
			var divides bool
			p, divides = s.Quo(p.Sub(p0), inner)
			if !divides {
				return c, false
			}
		}
		c.Outer = append(c.Outer, s.Substitute(outer, X[0], mpoly.Var(X[0]).Sub(f0), content))
	}
	return c, true
}

func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}
