package poly

import (
	"bytes"
	"math/big"
	"slices"
	"sort"

	"github.com/x/sltgeo/internal/exact/mpoly"
)

// Add returns p + q.
func (p *Poly) Add(q *Poly) *Poly {
	p, q = p.orZero(), q.orZero()
	vars, a, b := align(p, q)
	g := new(big.Int).GCD(nil, nil, p.den, q.den)
	toA, toB := new(big.Int).Quo(q.den, g), new(big.Int).Quo(p.den, g)
	a, b = a.scaled((*big.Int).Mul, toA), b.scaled((*big.Int).Mul, toB)
	out := room(a, b)
	var x, y, sum big.Int
	for i, j := 0, 0; i < a.len() || j < b.len(); {
		order := a.len() - i - (b.len() - j) // if one list is used up, the other goes on
		if i < a.len() && j < b.len() {
			order = bytes.Compare(a.key(i), b.key(j))
		}
		switch {
		case order > 0:
			out.push(a.key(i), a.coeff(i, &x))
			i++
		case order < 0:
			out.push(b.key(j), b.coeff(j, &y))
			j++
		default:
			out.push(a.key(i), sum.Add(a.coeff(i, &x), b.coeff(j, &y)))
			i, j = i+1, j+1
		}
	}
	return canonical(vars, out, g.Mul(p.den, toA))
}

// Sum returns the sum of ps, in far less time than adding them one by one.
func Sum(ps ...*Poly) *Poly {
	switch len(ps) {
	case 0:
		return zero
	case 1:
		return ps[0].orZero()
	}
	return Sum(ps[:len(ps)/2]...).Add(Sum(ps[len(ps)/2:]...))
}

// Neg returns −p.
func (p *Poly) Neg() *Poly {
	q := *p.orZero()
	q.terms.ends = slices.Clone(q.terms.ends)
	for i := range q.terms.ends {
		q.terms.ends[i].signed ^= 1
	}
	return &q
}

// Sub returns p − q.
func (p *Poly) Sub(q *Poly) *Poly { return p.Add(q.Neg()) }

// Scale returns c·p.
func (p *Poly) Scale(c *big.Rat) (*Poly, error) {
	switch {
	case p == nil:
		return nil, errNil
	case c == nil:
		return nil, errNilNumber
	}
	p = p.orZero()
	return canonical(p.vars, p.terms.scaled((*big.Int).Mul, c.Num()), new(big.Int).Mul(p.den, c.Denom())), nil
}

// above returns the number of terms of degree above order. They come first.
func (l *list) above(order int) int {
	return sort.Search(l.len(), func(i int) bool { return l.key(i).degree() <= order })
}

// Truncate returns the terms of p of total degree at most order.
func (p *Poly) Truncate(order int) *Poly {
	p = p.orZero()
	if p.Degree() <= order {
		return p
	}
	var out list
	var c big.Int
	for i := p.terms.above(order); i < p.Len(); i++ {
		out.push(p.terms.key(i), p.terms.coeff(i, &c))
	}
	return canonical(p.vars, out, p.den)
}

// Derivative returns the partial derivative of p by the named variable.
func (p *Poly) Derivative(name string) *Poly {
	v, ok := indexOf(p.orZero().vars, name)
	if !ok {
		return zero
	}
	var (
		out     list
		k       key
		powers  mpoly.Monomial
		c, e, z big.Int
	)
	for i := range p.Len() {
		powers = p.terms.key(i).powers(powers)
		if j := slices.IndexFunc(powers, func(x mpoly.Power) bool { return x.Var == v }); j >= 0 {
			z.Mul(p.terms.coeff(i, &c), e.SetInt64(int64(powers[j].Exp)))
			powers[j].Exp--
			k = appendKey(k[:0], powers)
			out.push(k, &z)
		}
	}
	return canonical(p.vars, out, p.den)
}
