package upoly

import (
	"math/big"
	"slices"
)

// A Poly holds the coefficient of x^i at index i. Its last one is not zero, so
// the zero polynomial is empty.
type Poly []*big.Int

// New returns the polynomial with the given coefficients, the constant first.
func New(coeffs ...*big.Int) Poly {
	n := len(coeffs)
	for n > 0 && coeffs[n-1].Sign() == 0 {
		n--
	}
	return coeffs[:n:n]
}

// zeros returns n separate zeros.
func zeros(n int) Poly {
	p, cells := make(Poly, n), make([]big.Int, n)
	for i := range p {
		p[i] = &cells[i]
	}
	return p
}

func (p Poly) clone() Poly {
	q := zeros(len(p))
	for i, c := range p {
		q[i].Set(c)
	}
	return q
}

// Degree returns the degree of p, or −1 if p is zero.
func (p Poly) Degree() int { return len(p) - 1 }

// Lead returns the leading coefficient of p, which must not be zero.
func (p Poly) Lead() *big.Int { return p[len(p)-1] }

// Primitive divides p by the gcd of its coefficients, signed like the leading one.
func (p Poly) Primitive() Poly {
	if len(p) == 0 {
		return p
	}
	g := new(big.Int).Abs(p.Lead())
	for i := 0; i < len(p) && g.BitLen() > 1; i++ {
		g.GCD(nil, nil, g, p[i])
	}
	if p.Lead().Sign() < 0 {
		g.Neg(g)
	}
	q := zeros(len(p))
	for i, c := range p {
		q[i].Quo(c, g)
	}
	return q
}

// Derivative returns p′.
func (p Poly) Derivative() Poly {
	q := zeros(max(len(p)-1, 0))
	for i, c := range q {
		c.Mul(p[i+1], c.SetInt64(int64(i+1)))
	}
	return q
}

// reflect returns p(−x).
func (p Poly) reflect() Poly {
	q := p.clone()
	for i := 1; i < len(q); i += 2 {
		q[i].Neg(q[i])
	}
	return q
}

// reversed returns x^deg(p)·p(1/x), whose roots are the inverses of those of p. The constant
// of p must not be zero.
func (p Poly) reversed() Poly {
	q := slices.Clone(p)
	slices.Reverse(q)
	return q
}

func (p Poly) sub(q Poly) Poly {
	r := append(p.clone(), zeros(max(len(q)-len(p), 0))...)
	for i, c := range q {
		r[i].Sub(r[i], c)
	}
	return New(r...)
}

// quo returns p/q if q, which must not be zero, divides p over the integers.
func (p Poly) quo(q Poly) (Poly, bool) {
	r, out := p.clone(), zeros(max(len(p)-q.Degree(), 0))
	var t big.Int
	for i := len(out) - 1; i >= 0; i-- {
		top := r[i+q.Degree()]
		if top.Sign() == 0 {
			continue
		}
		out[i].QuoRem(top, q.Lead(), &t)
		if t.Sign() != 0 {
			return nil, false
		}
		for j, c := range q {
			r[i+j].Sub(r[i+j], t.Mul(out[i], c))
		}
	}
	return out, len(New(r...)) == 0
}

// homogeneous returns p(a/b)·b^deg(p), by Horner's rule. The ends of intervals mostly have
// a power of two for b, so that factor of its powers is a shift.
func (p Poly) homogeneous(a, b *big.Int) *big.Int {
	twos := b.TrailingZeroBits()
	odd := new(big.Int).Rsh(b, twos)
	sum, oddPower := new(big.Int), big.NewInt(1)
	var term, product big.Int
	for i := range p {
		term.Lsh(product.Mul(p[len(p)-1-i], oddPower), twos*uint(i))
		sum.Add(product.Mul(sum, a), &term)
		oddPower.Mul(oddPower, odd)
	}
	return sum
}

// SignAt returns the sign of p(x).
func (p Poly) SignAt(x *big.Rat) int { return p.homogeneous(x.Num(), x.Denom()).Sign() }

// At returns p(x).
func (p Poly) At(x *big.Rat) *big.Rat {
	denominator := new(big.Int).Exp(x.Denom(), big.NewInt(int64(p.Degree())), nil)
	return new(big.Rat).SetFrac(p.homogeneous(x.Num(), x.Denom()), denominator)
}
