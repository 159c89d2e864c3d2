package search

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/proof"
)

// blowUp proposes centres. Any is sound, and no one kind always helps.
func (s *Search) blowUp(g *goal) []proof.Rule {
	var vanishing []mpoly.Poly // the factors that are zero on the fibre
	for _, f := range s.places(g) {
		if len(g.OnFibre(f.Poly)) == 0 {
			vanishing = append(vanishing, f.Poly)
		}
	}
	colours := s.colours(g)
	candidates := append([][]int{s.nonlinear(g)}, s.gradings(g, colours)...)
	hitting := s.hittingSet(g, vanishing, g.IsLocal)
	if len(g.Gens) > 1 && hitting != nil && isGrading(g, hitting) {
		candidates = append(candidates, hitting)
	}
	candidates = append(candidates, s.newtonWeights(g, g.Gens))
	if len(vanishing) > 0 {
		candidates = append(candidates, s.newtonWeights(g, vanishing[:1]), hitting)
	}
	ordinary := make([]int, len(g.Vars))
	for _, x := range mpoly.Vars(vanishing...) {
		ordinary[x] = boolToInt(g.IsLocal(x))
	}
	var rules []proof.Rule
	candidates = append(candidates, ordinary)
	for i, weights := range candidates {
		isRepeat := slices.ContainsFunc(candidates[:i], func(w []int) bool { return slices.Equal(w, weights) })
		if weights != nil && !isRepeat && separates(g, weights) {
			rules = append(rules, centre(g, weights, colours))
		}
	}
	return rules
}

// separates reports whether the centre has two variables that occur in one
// generator, not as factors. Otherwise a blow-up brings nothing to light.
func separates(g *goal, weights []int) bool {
	for _, p := range g.Gens {
		vars := mpoly.Vars(p.QuoMonomial(p.MonomialFactor()))
		if len(slices.DeleteFunc(vars, func(x int) bool { return weights[x] == 0 })) > 1 {
			return true
		}
	}
	return false
}

// centre orders the variables of positive weight. The first chart has the most
// global variables, so it goes to the variable of the most terms outside the initial
// forms, which become simple there.
func centre(g *goal, weights []int, colours []uint64) proof.BlowUp {
	var rule proof.BlowUp
	outside := make([]int, len(g.Vars))
	for _, p := range g.Gens {
		p = p.QuoMonomial(p.MonomialFactor())
		least := math.Inf(1)
		for _, t := range p {
			least = min(least, weigh(t.Mono, weights))
		}
		for _, t := range p {
			for _, x := range t.Mono {
				outside[x.Var] += boolToInt(weigh(t.Mono, weights) > least)
			}
		}
	}
	for x, w := range weights {
		if w > 0 {
			rule.Centre = append(rule.Centre, x)
		}
	}
	slices.SortStableFunc(rule.Centre, func(x, y int) int { return outside[y] - outside[x] })
	classes := map[uint64]bool{}
	for _, x := range rule.Centre {
		rule.Weights = append(rule.Weights, weights[x])
		classes[colours[x]] = true
	}
	rule.Overlap = 2*len(classes) <= len(rule.Centre)
	return rule
}

// weigh returns the weight of m, roughly if it is huge.
func weigh(m mpoly.Monomial, weights []int) float64 {
	sum := 0.0
	for _, x := range m {
		sum += float64(x.Exp) * float64(weights[x.Var])
	}
	return sum
}

// nonlinear returns a centre for generators that are linear forms in some variables,
// as those of a mixture are in its weights. It lies in the other variables, and
// brings a coefficient of the largest generators closer to being a unit.
func (s *Search) nonlinear(g *goal) []int {
	places := s.places(g)
	if len(g.Gens) < 2 || len(places) == 0 {
		return nil
	}
	var factors, largest []mpoly.Poly
	for _, f := range places {
		factors = append(factors, f.Poly)
		if f.height == places[0].height {
			largest = append(largest, f.Poly)
		}
	}
	// No term has two of the linear variables, or one of them twice.
	monomials, isLinear := mpoly.Monomials(factors...), make([]bool, len(g.Vars))
	linear := func(x int) bool { return isLinear[x] }
	for _, x := range mpoly.Vars(factors...) {
		s.Charge(1+len(monomials)/4, 1)
		isLinear[x] = g.IsLocal(x) && g.IsFlat(x) && !slices.ContainsFunc(monomials, func(m mpoly.Monomial) bool {
			return m.Exp(x) > 1 || m.Exp(x) == 1 && m.Has(linear)
		})
	}
	if slices.ContainsFunc(monomials, func(m mpoly.Monomial) bool { return !m.Has(linear) }) {
		return nil
	}
	hasPower := make([]bool, len(g.Vars))
	for _, x := range slices.Concat(monomials...) {
		hasPower[x.Var] = hasPower[x.Var] || x.Exp > 1
	}
	return s.hittingSet(g, largest, func(x int) bool { return g.IsLocal(x) && hasPower[x] })
}

// isGrading reports whether every generator is homogeneous for the weights.
func isGrading(g *goal, weights []int) bool {
	for _, p := range g.Gens {
		degree := weigh(p[0].Mono, weights)
		if slices.ContainsFunc(p, func(t mpoly.Term) bool { return weigh(t.Mono, weights) != degree }) {
			return false
		}
	}
	return true
}

// gradings returns the colour classes of local variables in which every generator is
// homogeneous, such as the entries of one matrix in a product. A blow-up of such a
// class only splits off a power of t. Those that occur to higher powers come first,
// which keeps the generators linear in the others. Then come those that touch the
// fewest generators, such as the outer matrices, whose charts have the most symmetry.
func (s *Search) gradings(g *goal, colours []uint64) [][]int {
	type grading struct {
		weights                []int
		degree, graded, spread int
	}
	var found []grading
	for x, colour := range colours {
		if g.IsGlobal(x) || slices.Index(colours, colour) < x {
			continue
		}
		s.Charge(g.Size(), 1)
		class := grading{weights: make([]int, len(g.Vars))}
		for y := range colours {
			class.weights[y] = boolToInt(colours[y] == colour)
		}
		for _, p := range g.Gens {
			p = p.QuoMonomial(p.MonomialFactor())
			class.degree = max(class.degree, min(p.DegreeIn(x), 2))
			class.spread += min(p.DegreeIn(x), 1)
			class.graded += boolToInt(weigh(p[0].Mono, class.weights) > 0)
		}
		if isGrading(g, class.weights) && separates(g, class.weights) {
			found = append(found, class)
		}
	}
	slices.SortStableFunc(found, func(a, b grading) int {
		return cmp.Or(b.degree-a.degree, a.graded-b.graded, a.spread-b.spread)
	})
	var weights [][]int
	for _, class := range found[:min(len(found), 2)] {
		weights = append(weights, class.weights)
	}
	return weights
}

// newtonWeights returns the normal of a facet through the principal face of the
// polynomials, at a general point of the fibre. If there are several, the program is
// tilted both ways to reach two of them, and the one with more variables is taken.
func (s *Search) newtonWeights(g *goal, ps []mpoly.Poly) []int {
	monomials := restricted(ps, g.IsLocal)
	solution := s.solve(monomials, g.Prior())
	if solution == nil {
		return nil
	}
	if len(solution.Points) == 1 {
		return integerWeights(solution.Points[0])
	}
	var best []int
	support := func(weights []int) int {
		return len(slices.DeleteFunc(slices.Clone(weights), func(w int) bool { return w == 0 }))
	}
	for _, sign := range []int64{1, -1} {
		const tilt = 1 << 30 // the inverse of a change in cost that is too small to leave the face
		costs := g.Prior()
		for x, alpha := range costs {
			costs[x] = new(big.Rat).Mul(alpha, big.NewRat(tilt+sign*int64(mpoly.Mix(3, uint64(x))%256), tilt))
		}
		if weights := integerWeights(s.solve(monomials, costs).Points[0]); support(weights) > support(best) {
			best = weights
		}
	}
	return best
}

// hittingSet returns the weight 1 for a minimal set of local variables of which every
// term has one. It drops the variables of the fewest terms first.
// It takes only variables that are eligible, and returns nil if those are too few.
func (s *Search) hittingSet(g *goal, ps []mpoly.Poly, eligible func(x int) bool) []int {
	monomials := restricted(ps, eligible)
	if len(monomials) == 0 || len(monomials[0]) == 0 {
		return nil
	}
	weights, count := make([]int, len(g.Vars)), make([]int, len(g.Vars))
	for _, x := range slices.Concat(monomials...) {
		weights[x.Var] = 1
		count[x.Var]++
	}
	order := indices(len(g.Vars))
	slices.SortStableFunc(order, func(x, y int) int { return count[x] - count[y] })
	for _, x := range order {
		s.Charge(1+len(monomials)/4, 1)
		weights[x] = 0
		missed := func(m mpoly.Monomial) bool { return weigh(m, weights) == 0 }
		weights[x] = boolToInt(slices.ContainsFunc(monomials, missed))
	}
	return weights
}
