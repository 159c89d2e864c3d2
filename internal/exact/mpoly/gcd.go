package mpoly

import (
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/modular"
	"github.com/x/sltgeo/internal/work"
)

// GCD returns the primitive greatest common divisor of the polynomials, or zero
// if all are zero.
func (r Ring) GCD(ps ...Poly) Poly {
	var g Poly
	for _, p := range slices.SortedFunc(slices.Values(ps), Poly.Compare) {
		g = r.gcd(g, p)
		if len(g) == 1 && g.IsConst() {
			break
		}
	}
	return g
}

// ContentIn returns the gcd of the coefficients of p as a polynomial in x.
func (r Ring) ContentIn(p Poly, x int) Poly { return r.GCD(r.coefficients(p, x)...) }

func (r Ring) coefficients(p Poly, x int) []Poly {
	r.Charge(len(p), 3)
	_, coeffs := p.Collect(func(y int) bool { return y == x })
	return coeffs
}

func (r Ring) gcd(p, q Poly) Poly {
	if len(p) == 0 || len(q) == 0 {
		return p.Add(q).Primitive()
	}
	r.Charge(len(p)+len(q), 1)
	m, n := p.MonomialFactor(), q.MonomialFactor()
	return r.Mul(m.GCD(n).Poly(), r.reducedGCD(p.QuoMonomial(m).Primitive(), q.QuoMonomial(n).Primitive()))
}

// reducedGCD is gcd for primitive polynomials without monomial factors. It tries
// the cheap methods first; only the last always succeeds.
func (r Ring) reducedGCD(p, q Poly) Poly {
	if len(p) == 1 || len(q) == 1 {
		return One()
	}
	if p[0].Mono.Compare(q[0].Mono) < 0 {
		p, q = q, p
	}
	if _, divides := r.Quo(p, q); divides {
		return q
	}
	vars := Vars(p, q)
	for _, x := range vars {
		if r.coprimeIn(p, q, x) {
			// The gcd is free of x, so it divides every coefficient.
			return r.GCD(append(r.coefficients(p, x), r.coefficients(q, x)...)...)
		}
	}
	if g, ok := r.heuristicGCD(p, q); ok {
		return g.Primitive()
	}
	x := slices.MinFunc(vars, func(x, y int) int { return q.DegreeIn(x) - q.DegreeIn(y) })
	last, _ := r.subresultants(p, q, x)
	content := r.gcd(r.ContentIn(p, x), r.ContentIn(q, x))
	return r.Mul(content, r.exact(last, r.ContentIn(last, x))).Primitive()
}

var field = modular.Largest()

// coprimeIn is true only if the gcd of p and q is free of x. Give the other
// variables values modulo a prime at which p keeps its degree in x. Then so does
// every divisor of p, and the gcd divides both images.
func (r Ring) coprimeIn(p, q Poly, x int) bool {
	m, n := p.DegreeIn(x), q.DegreeIn(x)
	if m == 0 || n == 0 {
		return true
	}
	r.Charge(m, 1+n/wordProducts)
	r.Charge(n+len(p)+len(q), 1)
	a, b := image(p, x, m), image(q, x, n)
	if len(a) <= m {
		return false
	}
	g, err := field.GCD(r.Context(), a, b)
	work.Abort(err)
	return len(g) == 1
}

// image returns the coefficients of −p in x, the constant first, at a fixed
// point modulo the prime.
func image(p Poly, x, degree int) []uint64 {
	coeffs := make([]uint64, degree+1)
	for _, t := range p {
		value := field.Residue(t.Coeff)
		for _, y := range t.Mono {
			base := Mix(1, uint64(y.Var)) % field.P // in Montgomery's form
			for e := y.Exp; e > 0 && y.Var != x; e /= 2 {
				if e%2 == 1 {
					value = field.Mul(base, value)
				}
				base = field.Mul(base, base)
			}
		}
		e := t.Mono.Exp(x)
		coeffs[e] = field.Sub(coeffs[e], value)
	}
	return modular.Trim(coeffs)
}

// maxHeuristicBits bounds the integers of heuristicGCD, whose own gcd takes
// quadratic time: about a second at this length. Tests lower it.
var maxHeuristicBits = 1 << 20

// heuristicGCD is the method of Char, Geddes and Gonnet. It puts an integer
// ξ ≥ 2·‖p‖ + 2 for one variable, takes the gcd of the images, and reads its
// coefficients as digits in base ξ. The primitive part of that is the gcd if it
// divides p and q. The result includes the gcd of the contents.
func (r Ring) heuristicGCD(p, q Poly) (Poly, bool) {
	r.Charge(p.words(), 1+q.words()/wordProducts)
	content := new(big.Int).GCD(nil, nil, p.Content(), q.Content())
	if p.IsConst() || q.IsConst() {
		return Const(content), true
	}
	p, q = p.Primitive(), q.Primitive()
	bits := 0
	for _, t := range slices.Concat(p, q) {
		bits = max(bits, t.Coeff.BitLen())
	}
	vars := Vars(p, q)
	size := float64(bits + 8)
	for _, x := range vars {
		size *= float64(max(p.DegreeIn(x), q.DegreeIn(x))) + 1
	}
	if size > float64(min(maxHeuristicBits, r.limits.Bits/2)) {
		return nil, false
	}
	// The images may share a small factor by chance, and then a larger ξ helps.
	for _, spare := range []int{4, 16} {
		base := new(big.Int).Lsh(Int(1), uint(bits+spare))
		base.Add(base, Int(int64(1+2*len(vars))))
		at := func(f Poly) Poly { return r.Substitute(f, vars[0], Const(base), One()) }
		packed, ok := r.heuristicGCD(at(p), at(q))
		if !ok {
			return nil, false
		}
		g := digits(packed, vars[0], base).Primitive()
		_, dividesP := r.Quo(p, g)
		_, dividesQ := r.Quo(q, g)
		if dividesP && dividesQ {
			return g.Scale(content), true
		}
	}
	return nil, false
}

// digits returns the polynomial with coefficients of at most half the base that
// gives p when the base is put for x.
func digits(p Poly, x int, base *big.Int) Poly {
	var terms []Term
	half := new(big.Int).Rsh(base, 1)
	for _, t := range p {
		for rest := new(big.Int).Set(t.Coeff); rest.Sign() != 0; t.Mono = t.Mono.Mul(Monomial{{x, 1}}) {
			digit := new(big.Int)
			rest.DivMod(rest.Add(rest, half), base, digit)
			terms = append(terms, Term{digit.Sub(digit, half), t.Mono})
		}
	}
	return New(terms)
}

// A Factor is a polynomial with its multiplicity.
type Factor struct {
	Poly
	Exp int
}

// SquareFree returns primitive, square-free and coprime polynomials, none of
// them constant, such that p is a constant times the product of their powers.
// Each irreducible factor of one of them has all the variables of that one.
func (r Ring) SquareFree(p Poly) []Factor {
	var factors []Factor
	m := p.MonomialFactor()
	for _, x := range m {
		factors = append(factors, Factor{Var(x.Var), x.Exp})
	}
	p = p.QuoMonomial(m).Primitive()
	if p.IsConst() {
		return factors
	}
	vars := Vars(p)
	r.Charge(len(vars), 1+len(p)/8)
	slices.SortStableFunc(vars, func(x, y int) int { return p.DegreeIn(x) - p.DegreeIn(y) })
	for _, x := range vars {
		content := r.ContentIn(p, x)
		if !content.IsConst() {
			return slices.Concat(factors, r.SquareFree(content), r.SquareFree(r.exact(p, content)))
		}
		if p.DegreeIn(x) == 1 { // so p is irreducible
			return append(factors, Factor{p, 1})
		}
	}
	// Yun's algorithm. If p = Π f_i^i, then in round k the rest is the product of
	// the f_i with i ≥ k, and d = rest·Σ (i − k)·f_i′/f_i, so their gcd is f_k.
	x := vars[0]
	repeated := r.gcd(p, p.Derivative(x))
	rest, d := r.exact(p, repeated), r.exact(p.Derivative(x), repeated)
	for k := 1; !rest.IsConst(); k++ {
		d = d.Sub(rest.Derivative(x))
		f := r.gcd(rest, d)
		if !f.IsConst() {
			factors = append(factors, Factor{f, k})
		}
		rest, d = r.exact(rest, f), r.exact(d, f)
	}
	return factors
}
