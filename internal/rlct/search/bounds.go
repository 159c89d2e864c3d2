package search

import (
	"errors"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/lp"
	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/polyhedron"
	"github.com/x/sltgeo/internal/rlct/proof"
	"github.com/x/sltgeo/internal/text/store"
	"github.com/x/sltgeo/internal/work"
)

// What a small linear program costs, and each of its rows and columns, in the ring's units.
const programWork, rowWork, columnWork = 300, 4, 16

// solve solves the Newton program of the monomials, or returns nil if one is 1.
// It leaves out the variables that do not occur, and gives them the cost 0.
func (s *Search) solve(monomials []mpoly.Monomial, alpha []*big.Rat) *lp.Solution {
	s.Charge(programWork+len(monomials)*rowWork+len(alpha)*columnWork, 1)
	solution, err := s.solver.Solve(s.ctx, lp.Problem{Cost: alpha, Rows: polyhedron.Rows(monomials, 0)})
	if errors.Is(err, lp.ErrInfeasible) {
		return nil
	}
	work.Abort(err)
	s.Charge(len(solution.Points)-1, programWork)
	return solution
}

func flat(g *goal) []*big.Rat { return slices.Repeat([]*big.Rat{big.NewRat(1, 1)}, len(g.Vars)) }

// NewtonRule returns the upper bound that the points of a solution give.
func NewtonRule(points []linalg.Vector) proof.Rule {
	var rule proof.Newton
	for _, point := range polyhedron.Fractions(points) {
		costs := make([]store.Rat, len(point))
		for x, cost := range point {
			costs[x].Rat = cost
		}
		rule.Costs = append(rule.Costs, costs)
	}
	return rule
}

var zero = new(big.Rat)

// multipliers returns those of n generators, of which gens lists the ones that are
// rows of the solution.
func multipliers(solution *lp.Solution, gens []int, n int) []store.Rat {
	ys := slices.Repeat([]store.Rat{{Rat: zero}}, n)
	for _, y := range solution.Dual {
		ys[gens[y.Row]].Rat = y.Y
	}
	return ys
}

func indices(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

// monomialIdeal bounds an ideal of monomials from both sides with one program. The
// ends meet unless U is in the way, and then it splits on a variable.
func (s *Search) monomialIdeal(g *goal) []proof.Rule {
	if g.Size() > len(g.Gens) {
		return nil
	}
	solution := s.solve(mpoly.Monomials(g.Gens...), g.Prior())
	rules := only(proof.Monomials{Multipliers: multipliers(solution, indices(len(g.Gens)), len(g.Gens))})
	costs := func(x int) bool { return solution.Points[0].Num[x].Sign() > 0 }
	for _, u := range g.NonZero {
		if len(u.AtZero(costs)) == 0 {
			x := u[0].Mono.Only(costs)[0].Var
			return append(rules, splitOn(x, mpoly.Var(x)))
		}
	}
	return append(rules, NewtonRule(solution.Points))
}

// monomials bounds g below by its monomial generators.
func (s *Search) monomials(g *goal) []proof.Rule {
	n := slices.IndexFunc(g.Gens, func(p mpoly.Poly) bool { return len(p) > 1 }) // they come first
	if n <= 0 {
		return nil
	}
	solution := s.solve(mpoly.Monomials(g.Gens[:n]...), g.Prior())
	return only(proof.Monomials{Multipliers: multipliers(solution, indices(n), len(g.Gens))})
}

// newton bounds g above, at a point where as many variables are zero as U allows.
func (s *Search) newton(g *goal) []proof.Rule {
	vanishes := make([]bool, len(g.Vars))
	isZero := func(x int) bool { return vanishes[x] }
	for x := range vanishes {
		vanishes[x] = true
		vanishes[x] = !slices.ContainsFunc(g.NonZero, func(u mpoly.Poly) bool { return len(u.AtZero(isZero)) == 0 })
	}
	solution := s.solve(restricted(g.Gens, isZero), g.Prior())
	if solution == nil {
		return nil
	}
	return only(NewtonRule(solution.Points))
}

// restricted returns the distinct monomials of the terms, in some variables only.
func restricted(ps []mpoly.Poly, keep func(x int) bool) []mpoly.Monomial {
	monomials := mpoly.Monomials(ps...)
	for i, m := range monomials {
		monomials[i] = m.Only(keep)
	}
	slices.SortFunc(monomials, mpoly.Monomial.Compare)
	return slices.CompactFunc(monomials, slices.Equal)
}

// origin gives up a refutation if the generators plainly have a zero.
func (s *Search) origin(g *goal) []proof.Rule {
	if slices.ContainsFunc(g.Gens, hasConstant) {
		return nil
	}
	return s.newton(g)
}

// lowerBounds proposes the bounds that hold for λ alone.
func (s *Search) lowerBounds(g *goal) []proof.Rule {
	lowest := slices.MinFunc(indices(len(g.Gens)), func(i, j int) int {
		p, q := g.Gens[i], g.Gens[j]
		return p[len(p)-1].Mono.Degree() - q[len(q)-1].Mono.Degree()
	})
	rules := only(proof.Holder{Gen: lowest})
	if len(g.Gens) == 1 {
		return rules
	}
	weights := slices.Repeat([]int{1}, len(g.Vars))
	var gens []int
	var initial []mpoly.Monomial
	for i, p := range g.Gens {
		s.Charge(len(p), 4)
		m, coeff := g.InitialTerm(p, weights)
		if len(m) > 0 && g.IsUnit(s.Ring, coeff) {
			gens, initial = append(gens, i), append(initial, m)
		}
	}
	if len(gens) < 2 {
		return rules
	}
	ys := multipliers(s.solve(initial, flat(g)), gens, len(g.Gens))
	return append(rules, proof.Initial{Weights: weights, Multipliers: ys})
}

// subideals proposes the generators up to each order, from the second to the last
// but one. The higher ones seldom matter, and make every chart far longer.
func (s *Search) subideals(g *goal) []proof.Rule {
	if slices.ContainsFunc(mpoly.Vars(g.Gens...), func(x int) bool { return g.IsGlobal(x) || !g.IsFlat(x) }) {
		return nil
	}
	orders := make([]int, len(g.Gens))
	for i, p := range g.Gens {
		orders[i] = p[len(p)-1].Mono.Degree()
	}
	var rules []proof.Rule
	levels := slices.Compact(slices.Sorted(slices.Values(orders)))
	for k := 1; k < len(levels)-1; k++ {
		keep := slices.DeleteFunc(indices(len(orders)), func(i int) bool { return orders[i] > levels[k] })
		rules = append(rules, proof.Subideal{Keep: keep})
	}
	return rules
}

// maxWeightBits bounds the weights of a blow-up or a torus, so that they and their sums
// fit any int. Larger ones would make exponents that no later step can resolve.
const maxWeightBits = 24

// integerWeights returns the coprime integers that a is proportional to, or nil if
// they are too large.
func integerWeights(a linalg.Vector) []int {
	divisor := new(big.Int)
	for x := range a.Num {
		divisor.GCD(nil, nil, divisor, &a.Num[x])
	}
	weights := make([]int, len(a.Num))
	for x := range weights {
		if a.Num[x].Sign() == 0 {
			continue
		}
		w := new(big.Int).Quo(&a.Num[x], divisor)
		if w.BitLen() > maxWeightBits {
			return nil
		}
		weights[x] = int(w.Int64())
	}
	return weights
}
