package search

import (
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/exact/upoly"
	"github.com/x/sltgeo/internal/work"
)

type factorisation struct {
	of      mpoly.Poly
	factors []mpoly.Factor
}

// factor returns coprime square-free factors of p, among them its variables and its
// linear factors. The others need not be irreducible.
func (s *Search) factor(p mpoly.Poly) []mpoly.Factor {
	var factors []mpoly.Factor
	m := p.MonomialFactor()
	for _, x := range m {
		factors = append(factors, mpoly.Factor{Poly: mpoly.Var(x.Var), Exp: x.Exp})
	}
	if len(p) == 1 {
		return factors
	}
	s.Charge(len(p), 1)
	p = p.QuoMonomial(m).Primitive()
	hash := p.Hash()
	for _, known := range s.factored[hash] {
		if known.of.Equal(p) {
			return append(factors, known.factors...)
		}
	}
	found := []mpoly.Factor{{Poly: p, Exp: 1}}
	if p[0].Mono.Degree() <= maxFactorDegree && !isPlainlyIrreducible(p) {
		found = nil
		for _, f := range s.SquareFree(p) {
			for _, q := range s.linearFactors(f.Poly) {
				found = append(found, mpoly.Factor{Poly: q, Exp: f.Exp})
			}
		}
	}
	s.factored[hash] = append(s.factored[hash], factorisation{p, found})
	return append(factors, found...)
}

// maxFactorDegree keeps polynomials with huge exponents from dense methods.
const maxFactorDegree = 1 << 10

// isPlainlyIrreducible reports whether some variable occurs in just one term of p,
// and there to the first power. p has no monomial factor.
func isPlainlyIrreducible(p mpoly.Poly) bool {
	total := map[int]int{}
	for _, t := range p {
		for _, x := range t.Mono {
			total[x.Var] += min(x.Exp, 2)
		}
	}
	for _, n := range total {
		if n == 1 {
			return true
		}
	}
	return false
}

// maxLinearDegree bounds the degree of a polynomial whose rational roots are sought.
const maxLinearDegree = 32

// linearFactors splits one of the factors that [mpoly.Ring.SquareFree] returns
// into its linear factors and the rest. A linear factor meets a general line in a
// rational point, and is the tangent plane there.
func (s *Search) linearFactors(p mpoly.Poly) []mpoly.Poly {
	vars := mpoly.Vars(p)
	x := vars[0]
	degree := p.DegreeIn(x)
	if degree > maxLinearDegree {
		return []mpoly.Poly{p}
	}
	for _, y := range vars { // a linear factor has every variable, and so has its cofactor
		if p.DegreeIn(y) < 2 {
			return []mpoly.Poly{p}
		}
	}
	values := make([]*big.Int, vars[len(vars)-1]+1)
	for _, y := range vars {
		values[y] = mpoly.Int(int64(mpoly.Mix(2, uint64(y))%61) + 2)
	}
	onLine := func(q mpoly.Poly) upoly.Poly { return s.Dense(s.specialise(q, x, values)) }
	s.Charge(degree, 32*degree)
	roots, err := upoly.RealRoots(s.ctx, onLine(p))
	work.Abort(err)
	var factors []mpoly.Poly
	for _, root := range roots {
		if !root.IsRational() || root.Multiplicity > 1 || p[0].Mono.Degree() < 2 {
			continue
		}
		constant := new(big.Rat)
		coeffs, monomials := []*big.Rat{constant}, []mpoly.Monomial{nil}
		for _, y := range vars {
			slope, at := onLine(p.Derivative(y)).At(root.Lo), root.Lo
			if y != x {
				at = new(big.Rat).SetInt(values[y])
			}
			constant.Sub(constant, new(big.Rat).Mul(slope, at))
			coeffs, monomials = append(coeffs, slope), append(monomials, mpoly.Var(y)[0].Mono)
		}
		plane, _ := mpoly.FromRats(coeffs, monomials)
		plane = plane.Primitive()
		if quotient, divides := s.Quo(p, plane); divides {
			factors, p = append(factors, plane), quotient
		}
	}
	return append(factors, p)
}

// specialise puts the values for all variables but x.
func (s *Search) specialise(p mpoly.Poly, x int, values []*big.Int) mpoly.Poly {
	s.Charge(len(p), 8)
	return p.Map(func(t mpoly.Term) mpoly.Term {
		c := new(big.Int).Set(t.Coeff)
		for _, y := range t.Mono.Without(x) {
			c.Mul(c, new(big.Int).Exp(values[y.Var], mpoly.Int(int64(y.Exp)), nil))
		}
		return mpoly.Term{Coeff: c, Mono: t.Mono.Only(func(y int) bool { return y == x })}
	})
}

// factorsOf returns the factors of each generator.
func (s *Search) factorsOf(g *goal) [][]mpoly.Factor {
	for _, p := range g.Gens[len(g.factors):] {
		g.factors = append(g.factors, s.factor(p))
	}
	return g.factors
}

// A place is a factor of a generator, other than a variable.
type place struct {
	mpoly.Factor
	gen    int
	height int // the degree of the generator's monomial factor
}

// places lists those factors, first for the generators with the least monomial
// factor, which are the largest near the fibre.
func (s *Search) places(g *goal) []place {
	var places []place
	for i, factors := range s.factorsOf(g) {
		for _, f := range factors {
			if len(f.Poly) > 1 {
				places = append(places, place{f, i, g.Gens[i].MonomialFactor().Degree()})
			}
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return a.height - b.height })
	return places
}
