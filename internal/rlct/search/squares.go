package search

import (
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/rlct/polyhedron"
	"github.com/x/sltgeo/internal/rlct/proof"
)

// A sumOfSquares is Σ weights[j]·roots[j]².
type sumOfSquares struct {
	weights []*big.Rat
	roots   []mpoly.Poly
}

// squares replaces a factor that is a sum of squares by those squares.
func (s *Search) squares(g *goal) []proof.Rule {
	for _, f := range s.places(g) {
		sum := s.peelSquares(f.Poly)
		if sum == nil {
			continue
		}
		weights, scale := num.Common(sum.weights)
		cofactor, _ := s.Quo(g.Gens[f.gen], f.Poly)
		part := proof.Part{
			Gen: f.gen, Unit: mpoly.Const(scale), Factor: cofactor, Weights: stored(weights), Roots: sum.roots,
		}
		return only(proof.Squares{Parts: []proof.Part{part}})
	}
	return nil
}

func isSquare(t mpoly.Term) bool { return t.Coeff.Sign() > 0 && t.Mono.Odd() == nil }

// A reading says which terms m·n are taken as cross terms of a square (m + n + …)².
type reading int

const (
	ifNeeded  reading = iota // n² is a term, and m·n is no square itself
	ifPresent                // n² is a term
	always
)

// peelSquares tries to write p as a sum of squares by Cholesky's method. A term can
// be a product of monomials in several ways, so it tries some readings of them, from
// either end of p. That finds most sums of squares that were merely expanded.
func (s *Search) peelSquares(p mpoly.Poly) *sumOfSquares {
	if !isSquare(p[0]) || !isSquare(p[len(p)-1]) {
		return nil
	}
	for _, r := range []reading{ifNeeded, ifPresent, always} {
		for _, fromTop := range []bool{false, true} {
			if sum := s.peel(p, r, fromTop); sum != nil {
				return sum
			}
		}
	}
	return s.binomialSquares(p)
}

// binomialSquares pays for each term that is no square by the inequality of the means.
// It writes the term as ±2c·m·n, with m and n of half its degree, and subtracts
// c·(m ± n)². That leaves terms closer to the pure powers, which must pay in the end.
func (s *Search) binomialSquares(p mpoly.Poly) *sumOfSquares {
	var sum sumOfSquares
	scale := big.NewRat(1, 1) // what is left is scale·p
	for range 4 * len(p) {    // the steps need not end, so each term gets a few
		s.Charge(len(p), 2)
		i := slices.IndexFunc(p, func(t mpoly.Term) bool { return !isSquare(t) })
		if i < 0 {
			for _, t := range p {
				weight := new(big.Rat).SetInt(t.Coeff)
				sum.weights = append(sum.weights, weight.Mul(weight, scale))
				sum.roots = append(sum.roots, half(t.Mono).Poly())
			}
			return &sum
		}
		t := p[i]
		if len(t.Mono) < 2 || t.Mono.Degree()%2 == 1 {
			return nil
		}
		var m mpoly.Monomial
		for _, x := range t.Mono {
			x.Exp = min(x.Exp, t.Mono.Degree()/2-m.Degree())
			if x.Exp > 0 {
				m = append(m, x)
			}
		}
		root := m.Poly().Add(t.Mono.Quo(m).Poly().Scale(mpoly.Int(int64(t.Coeff.Sign()))))
		c := new(big.Int).Abs(t.Coeff)
		scale.Quo(scale, big.NewRat(2, 1))
		sum.weights = append(sum.weights, new(big.Rat).Mul(scale, new(big.Rat).SetInt(c)))
		sum.roots = append(sum.roots, root)
		p = p.Scale(mpoly.Int(2)).Sub(s.Mul(root, root).Scale(c))
	}
	return nil
}

// peel subtracts the square that completes the first or the last term, again and again. It
// gives up, with nil, when what is left cannot be a sum of squares or has doubled in length.
func (s *Search) peel(p mpoly.Poly, r reading, fromTop bool) *sumOfSquares {
	var sum sumOfSquares
	scale := big.NewRat(1, 1) // what is left is scale·p
	for most := len(p); len(p) > 0; {
		pivot := p[len(p)-1]
		if fromTop {
			pivot = p[0]
		}
		if !isSquare(p[0]) || !isSquare(p[len(p)-1]) || len(p) > 2*most || len(sum.roots) > most {
			return nil
		}
		s.Charge(len(p), 2)
		m := half(pivot.Mono)
		cross := p.Select(func(product mpoly.Monomial) bool {
			if !m.Divides(product) || slices.Equal(product, pivot.Mono) {
				return false
			}
			n := product.Quo(m)
			present := p.Coeff(n.Mul(n)).Sign() > 0
			switch r {
			case ifNeeded:
				return present && !isSquare(mpoly.Term{Coeff: p.Coeff(product), Mono: product})
			case ifPresent:
				return present
			}
			return true
		}).QuoMonomial(m)
		// c·m² + m·cross = (2c·m + cross)²/4c − cross²/4c.
		fourC := new(big.Int).Lsh(pivot.Coeff, 2)
		root := m.Poly().Scale(new(big.Int).Lsh(pivot.Coeff, 1)).Add(cross)
		scale.Quo(scale, new(big.Rat).SetInt(fourC))
		content := new(big.Rat).SetInt(root.Content())
		sum.weights = append(sum.weights, content.Mul(content, content).Mul(content, scale))
		sum.roots = append(sum.roots, root.Primitive())
		p = p.Scale(fourC).Sub(s.Mul(root, root))
		if len(p) > 0 && p[0].Coeff.Sign() < 0 {
			return nil
		}
		scale.Mul(scale, new(big.Rat).SetInt(p.Content()))
		p = p.Primitive()
	}
	return &sum
}

// definiteForm replaces a generator by squares if its initial form stays a sum of
// squares when a small multiple of its own square terms is taken away. Those terms
// are then among the new generators, and the higher ones are negligible beside them.
func (s *Search) definiteForm(g *goal) []proof.Rule {
	for i, p := range g.Gens {
		factor := p.MonomialFactor()
		f := p.QuoMonomial(factor)
		if len(f) < 3 || f[len(f)-1].Mono.Odd() != nil || f.Has(g.IsGlobal) || len(f[len(f)-1].Mono) == 0 {
			continue
		}
		sign := mpoly.Int(int64(f[len(f)-1].Coeff.Sign()))
		f = f.Scale(sign)
		if slices.ContainsFunc(mpoly.Vars(f), func(x int) bool { return !hasSquareWith(f, x) }) {
			continue
		}
		a := s.solve(mpoly.Monomials(f), flat(g)).Points[0]
		form := f.Select(func(m mpoly.Monomial) bool { return polyhedron.IsTight(a, m) })
		own := slices.DeleteFunc(slices.Clone(form), func(t mpoly.Term) bool { return !isSquare(t) })
		for _, margin := range []int64{1 << 3, 1 << 12} { // the inverses of the small multiple
			sum := s.peelSquares(form.Scale(mpoly.Int(margin)).Sub(own))
			if sum == nil || len(own) == 0 {
				continue
			}
			set := polyhedron.Set{}
			for _, t := range own {
				set.Add(t.Mono.Mul(factor))
				sum.weights = append(sum.weights, new(big.Rat).SetInt(t.Coeff))
				sum.roots = append(sum.roots, half(t.Mono).Poly())
			}
			means, ok := s.negligible(g, s.Mul(f.Sub(form), factor.Poly()), set)
			if !ok {
				break
			}
			weights, scale := num.Common(sum.weights)
			unit := mpoly.Const(scale).Scale(sign).Scale(mpoly.Int(margin))
			part := proof.Part{Gen: i, Unit: unit, Factor: factor.Poly(), Weights: stored(weights), Roots: sum.roots}
			return only(proof.Squares{Parts: []proof.Part{part}, Means: means})
		}
	}
	return nil
}

func hasSquareWith(p mpoly.Poly, x int) bool {
	return slices.ContainsFunc(p, func(t mpoly.Term) bool { return t.Mono.Exp(x) > 0 && isSquare(t) })
}
