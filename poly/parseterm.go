package poly

import (
	"cmp"
	"errors"
	"math/big"

	"github.com/x/sltgeo/internal/exact/mpoly"
)

// This file does the arithmetic on the terms that the parser reads.

// A factored is coeff · Π powers · rest. Most terms of a text have no rest, and
// are read without any arithmetic on polynomials.
type factored struct {
	coeff  *big.Rat // nil for 1
	powers mpoly.Monomial
	rest   *Poly // nil for 1
}

func (p *parser) add(b *builder, f factored) (err error) {
	c := cmp.Or(f.coeff, ratOne)
	if f.rest == nil {
		return cmp.Or(b.add(c.Num(), denominator(c), f.powers), p.ctx.Err())
	}
	if f.coeff != nil || f.powers != nil {
		f.powers, err = tidy(f.powers)
		if err != nil {
			return err
		}
		names := make([]string, len(f.powers))
		for i, x := range f.powers {
			names[i], f.powers[i].Var = p.vars[x.Var], i
		}
		f.rest, err = p.mul(f.rest, monomial(names, c, f.powers...))
		if err != nil {
			return err
		}
	}
	if err := p.spend(byteWork * float64(f.rest.terms.bytes())); err != nil {
		return err
	}
	return b.addPoly(f.rest)
}

var ratOne = big.NewRat(1, 1)

func (p *parser) times(f, g factored) (_ factored, err error) {
	if f.coeff != nil && g.coeff != nil {
		a, b := float64(ratBits(f.coeff)), float64(ratBits(g.coeff))
		cost := mulWork(a, b)
		if !f.coeff.IsInt() || !g.coeff.IsInt() {
			top := float64(f.coeff.Num().BitLen() + g.coeff.Num().BitLen())
			bottom := float64(denominator(f.coeff).BitLen() + denominator(g.coeff).BitLen())
			cost += top * bottom / (64 * 64) // a gcd, in words
		}
		if err := p.spend(cost); err != nil {
			return f, err
		}
		g.coeff = new(big.Rat).Mul(f.coeff, g.coeff)
		err = p.fits(0, float64(ratBits(g.coeff)), 0)
	}
	if err == nil && f.rest != nil && g.rest != nil {
		g.rest, err = p.mul(f.rest, g.rest)
	}
	return factored{cmp.Or(g.coeff, f.coeff), append(f.powers, g.powers...), cmp.Or(g.rest, f.rest)}, err
}

func ratBits(x *big.Rat) int { return max(x.Num().BitLen(), denominator(x).BitLen()) }

func (p *parser) inverse(f factored) (factored, error) {
	c := cmp.Or(f.coeff, ratOne)
	switch {
	case f.powers != nil || f.rest != nil:
		return f, errors.New("only a constant can divide or have a negative exponent")
	case c.Sign() == 0:
		return f, errors.New("division by zero")
	}
	return factored{coeff: new(big.Rat).Inv(c)}, nil
}

// power raises an atom, which has at most one variable.
func (p *parser) power(f, e factored) (_ factored, err error) {
	exponent := cmp.Or(e.coeff, ratOne)
	if e.powers != nil || e.rest != nil || !exponent.IsInt() {
		return f, errors.New("an exponent must be a whole number")
	}
	size := new(big.Int).Abs(exponent.Num())
	if !size.IsInt64() || size.Int64() > MaxDegree {
		return f, errDegree
	}
	if exponent.Sign() < 0 {
		f, err = p.inverse(f)
		if err != nil {
			return f, err
		}
	}
	k := int(size.Int64())
	if f.powers != nil {
		f.powers[0].Exp = k
	}
	if f.coeff != nil {
		top, errTop := p.powInt(f.coeff.Num(), k)
		bottom, errBottom := p.powInt(f.coeff.Denom(), k)
		if err := cmp.Or(errTop, errBottom); err != nil {
			return f, err
		}
		f.coeff = new(big.Rat).SetInt(top)
		f.coeff.Denom().Set(bottom) // already in lowest terms
	}
	if f.rest != nil {
		f.rest, err = p.pow(f.rest, k)
	}
	return f, err
}
