package proof

import (
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/text/store"
	"github.com/x/sltgeo/internal/work"
)

// The pair of monomials x^e at the origin is their Newton pair:
//
//	λ = min { α·a : a ≥ 0, a·e ≥ 1 for each e },   m = 1 + the dimension of the optimal set.
//
// Points of this linear program bound the pair above, and multipliers below.

// bitsPerUnit is the length of a number whose product by a short one is a unit of work.
const bitsPerUnit = 512

// Newton bounds the value above by the Newton pair of all terms, since these
// dominate G. It takes a point of the fibre where the variables of positive cost
// are zero and the others are general, so no member of U may vanish there.
//
// The costs are m affinely independent feasible points with the same α·a. Either
// that is the optimum, and the multiplicity is at least m, or the optimum is less.
type Newton struct {
	Costs [][]store.Rat `json:"costs"`
}

func (rule Newton) apply(at site) Inference {
	require(len(rule.Costs) > 0, "there are no costs")
	alpha, alphaScale := at.overOneDenominator(at.Prior())
	terms := mpoly.Monomials(at.Gens...)
	zero := make([]bool, len(at.Vars))
	var lambda *big.Rat
	var lifted []linalg.Row
	for _, costs := range rule.Costs {
		a, scale := at.nonNegative(costs, len(at.Vars))
		at.requireFeasible(terms, a, scale)
		var total, product big.Int
		for x := range a {
			zero[x] = zero[x] || a[x].Sign() > 0
			total.Add(&total, product.Mul(a[x], alpha[x]))
		}
		value := new(big.Rat).SetFrac(&total, product.Mul(scale, alphaScale))
		require(lambda == nil || lambda.Cmp(value) == 0, "the costs have different totals")
		lambda, lifted = value, append(lifted, linalg.Sparse(append(a, scale)))
	}
	for _, u := range at.NonZero {
		require(len(u.AtZero(func(x int) bool { return zero[x] })) > 0, "the costs lead out of the fibre")
	}
	require(at.rank(lifted) == len(lifted), "the costs are not affinely independent")
	return outright(atMost(Pair{lambda, len(lifted)}))
}

// requireFeasible requires a·e ≥ scale for the exponents e of each term.
//
// Most terms pass by a margin, and machine words show that: making the costs or the
// exponents smaller can only lower a·e. So the costs are rounded down to multiples of
// 1/unit, and both factors of each product are capped at unit, which rules out overflow.
func (at site) requireFeasible(terms []mpoly.Monomial, a []*big.Int, scale *big.Int) {
	at.Charge(len(terms), 1+scale.BitLen()/bitsPerUnit)
	const unit = 1 << 30
	var sum, product big.Int
	rounded := make([]int64, len(a))
	for x := range a {
		rounded[x] = unit
		if a[x].Cmp(scale) < 0 {
			rounded[x] = sum.Quo(product.Mul(a[x], big.NewInt(unit)), scale).Int64()
		}
	}
	for _, m := range terms {
		var least int64
		for _, x := range m {
			least = min(unit, least+rounded[x.Var]*int64(min(x.Exp, unit)))
		}
		if least == unit {
			continue
		}
		sum.SetInt64(0)
		for _, x := range m {
			sum.Add(&sum, product.Mul(a[x.Var], mpoly.Int(int64(x.Exp))))
		}
		require(sum.Cmp(scale) >= 0, "a term costs less than 1")
	}
}

// nonNegative requires n numbers ≥ 0, and puts them over one denominator.
func (at site) nonNegative(xs []store.Rat, n int) ([]*big.Int, *big.Int) {
	require(len(xs) == n, "a list of numbers has the wrong length")
	rats := make([]*big.Rat, n)
	for i, x := range xs {
		require(x.Rat != nil && x.Sign() >= 0, "a number is missing or negative")
		rats[i] = x.Rat
	}
	return at.overOneDenominator(rats)
}

// overOneDenominator is [num.Common], paid for as the denominator grows.
func (at site) overOneDenominator(xs []*big.Rat) ([]*big.Int, *big.Int) {
	denominator := big.NewInt(1)
	for _, x := range xs {
		if !x.IsInt() {
			at.Charge(1+denominator.BitLen()/bitsPerUnit, 1+x.Denom().BitLen()/bitsPerUnit)
			num.LCM(denominator, x.Denom())
		}
	}
	at.Charge(len(xs), 1+denominator.BitLen()/bitsPerUnit)
	return num.Over(xs, denominator), denominator
}

func (at site) rank(rows []linalg.Row) int {
	at.Charge(len(rows), len(at.Vars))
	rank, err := linalg.Rank(at.Context(), rows, len(at.Vars)+1)
	work.Abort(err)
	return rank
}

// dual bounds a Newton pair below, from multipliers y ≥ 0 with Σ y·e ≤ α.
//
// Any feasible a has α·a ≥ Σ y·(a·e) ≥ Σ y. If that is the optimum, then an optimal
// a has a·e = 1 where y > 0, and a_x = 0 where Σ y·e_x < α_x. The rank of these
// equations bounds the dimension of the optimal set. A generator has the exponent
// that the given function returns, which is called only if its y is positive.
func (at site) dual(multipliers []store.Rat, alpha func(x int) *big.Rat,
	exponent func(mpoly.Poly) mpoly.Monomial) Pair {
	y, scale := at.nonNegative(multipliers, len(at.Gens))
	var used []mpoly.Monomial
	var total, product big.Int
	load := make([]big.Int, len(at.Vars))
	for i, g := range at.Gens {
		if y[i].Sign() == 0 {
			continue
		}
		e := exponent(g)
		for _, x := range e {
			load[x.Var].Add(&load[x.Var], product.Mul(y[i], mpoly.Int(int64(x.Exp))))
		}
		used = append(used, e)
		total.Add(&total, y[i])
	}
	tight, unknowns := make([]bool, len(at.Vars)), 0
	for x := range load {
		order := load[x].Mul(&load[x], alpha(x).Denom()).Cmp(product.Mul(alpha(x).Num(), scale))
		require(order <= 0, "the multipliers overload a variable")
		if order == 0 {
			tight[x] = true
			unknowns++
		}
	}
	equations := make([]linalg.Row, len(used))
	for i, e := range used {
		for _, x := range e.Only(func(x int) bool { return tight[x] }) {
			equations[i] = append(equations[i], linalg.Entry{Col: x.Var, Val: mpoly.Int(int64(x.Exp))})
		}
	}
	return Pair{new(big.Rat).SetFrac(&total, scale), unknowns - at.rank(equations) + 1}
}

// Monomials bounds the value below by the Newton pair of the generators that are
// monomials. Fewer generators have a larger volume, and by [Torus] the least pair
// of monomials is at the origin.
type Monomials struct {
	Multipliers []store.Rat `json:"multipliers"`
}

func (rule Monomials) apply(at site) Inference {
	alpha := func(x int) *big.Rat { return at.Vars[x].Alpha }
	return outright(atLeast(at.dual(rule.Multipliers, alpha, func(g mpoly.Poly) mpoly.Monomial {
		require(len(g) == 1, "a generator with a multiplier is no monomial")
		return g[0].Mono
	})))
}

// Subideal bounds the value below by that of some of the generators.
type Subideal struct {
	Keep []int `json:"keep"`
}

func (rule Subideal) apply(at site) Inference {
	s := at.with()
	for _, i := range rule.Keep {
		s.Gens = append(s.Gens, element(at.Gens, i))
	}
	return equal(s).onlyLower()
}

// lambdaAtLeast turns a bound on λ alone into one on the pair. No multiplicity
// exceeds the number of variables.
func (at site) lambdaAtLeast(lambda *big.Rat) Inference {
	if lambda.Sign() == 0 {
		return outright(Unknown)
	}
	return outright(atLeast(Pair{lambda, max(1, len(mpoly.Vars(at.Gens...)))}))
}

// discount returns the least α of the generators' variables, or 1 if that is
// less. By Hölder's inequality, λ is at least that times λ for the flat prior,
// since the prior is in L^p for every p < 1/(1 − α).
func (at site) discount() *big.Rat {
	least := one
	for _, x := range mpoly.Vars(at.Gens...) {
		if at.Vars[x].Alpha.Cmp(least) < 0 {
			least = at.Vars[x].Alpha
		}
	}
	return least
}

// Initial bounds λ below by the Newton λ of one initial term of each generator,
// under the flat prior.
//
// Write a generator as a polynomial in the local variables, which have positive
// weights. Its initial monomial has the least weight, with ties broken by one
// monomial order, and its coefficient must be a unit. At any point of the fibre,
// scaling then degenerates the ideal to one that holds those monomials. The real
// threshold is at least the complex one, and that is lower semicontinuous.
type Initial struct {
	Weights     []int       `json:"weights"`
	Multipliers []store.Rat `json:"multipliers"`
}

// InitialTerm returns the initial monomial of g, and its coefficient.
func (s *State) InitialTerm(g mpoly.Poly, weights []int) (mpoly.Monomial, mpoly.Poly) {
	monomials, coeffs := g.Collect(s.IsLocal)
	best := 0
	for i, m := range monomials {
		if weight(m, weights).Cmp(weight(monomials[best], weights)) < 0 {
			best = i
		}
	}
	return monomials[best], coeffs[best]
}

func (rule Initial) apply(at site) Inference {
	for x := range at.Vars {
		require(element(rule.Weights, x) > 0, "a weight is not positive")
	}
	flat := at.dual(rule.Multipliers, func(int) *big.Rat { return one }, func(g mpoly.Poly) mpoly.Monomial {
		m, coeff := at.InitialTerm(g, rule.Weights)
		at.requireUnit(coeff)
		return m
	})
	return at.lambdaAtLeast(flat.Lambda.Mul(flat.Lambda, at.discount()))
}

// Holder bounds λ below from one generator μ·f, where μ is its monomial factor.
//
// If c·x^e is a term of f in the local variables, then some derivative of f of an
// order k ≤ |e| + deg c is not zero at any point of the fibre; for a unit c, order
// |e| will do. So f has λ ≥ 1/k under the flat prior. By Hölder's inequality,
// 1/λ(μ·f) ≤ 1/λ(μ) + 1/λ(f).
type Holder struct {
	Gen int `json:"generator"`
}

func (rule Holder) apply(at site) Inference {
	g := element(at.Gens, rule.Gen)
	require(!g.IsConst(), "the generator is constant")
	mu := g.MonomialFactor()
	monomials, coeffs := g.QuoMonomial(mu).Collect(at.IsLocal)
	orders := make([]int, len(monomials))
	for i, m := range monomials {
		orders[i] = m.Degree()
		if !at.IsUnit(at.Ring, coeffs[i]) {
			orders[i] += coeffs[i][0].Mono.Degree()
		}
	}
	inverse := new(big.Rat) // 1/λ(μ), and then 1/λ
	for _, x := range mu {
		ratio := new(big.Rat).Quo(big.NewRat(int64(x.Exp), 1), at.Vars[x.Var].Alpha)
		if ratio.Cmp(inverse) > 0 {
			inverse = ratio
		}
	}
	inverse.Add(inverse, new(big.Rat).Quo(big.NewRat(int64(slices.Min(orders)), 1), at.discount()))
	if inverse.Sign() == 0 { // the generator is a unit
		return outright(Interval{})
	}
	return at.lambdaAtLeast(inverse.Inv(inverse))
}
