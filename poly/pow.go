package poly

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
)

// Pow returns p^k for k ≥ 0, with 0^0 = 1. It refuses at once a power whose
// size, if no terms cancel, is beyond the limits.
func (p *Poly) Pow(ctx context.Context, k int) (*Poly, error) {
	return run(ctx, func(c *calc) (*Poly, error) { return c.pow(p, k) }, p)
}

func (c *calc) pow(p *Poly, k int) (*Poly, error) {
	switch {
	case k < 0:
		return nil, fmt.Errorf("negative exponent %d", k)
	case k == 0:
		return Int(1), nil
	case k == 1 || p.IsZero():
		return p.orZero(), nil
	case p.Degree() > MaxDegree/k:
		return nil, errDegree
	}
	terms, bits := p.powerSize(k)
	if err := c.fits(terms, max(bits, float64(k)*log2(p.den)), terms*bits/16); err != nil {
		return nil, err
	}
	// Squaring costs len(h)² pairs, against about k·len(p)·len(h) for
	// multiplying by p again and again.
	h, err := c.pow(p, k/2)
	done := k / 2
	if err == nil && h.Len() <= k*p.Len() && (p.Len() == 1 || bits < 256) {
		h, err = c.mul(h, h)
		done *= 2
	}
	for ; err == nil && done < k; done++ {
		h, err = c.mul(h, p)
	}
	return h, err
}

// powerSize returns a number of terms that p^k has if nothing cancels, and a
// bound on the bits of its numerators.
func (p *Poly) powerSize(k int) (terms, bits float64) {
	// The terms that bring a new variable are affinely independent, and r+1
	// such terms have binomial(k+r, r) different products.
	var norm, c big.Int
	var powers []Power
	seen, r := make([]bool, len(p.vars)), 0
	for i := p.Len() - 1; i >= 0; i-- {
		norm.Add(&norm, c.Abs(p.terms.coeff(i, &c)))
		fresh := false
		powers = p.terms.key(i).powers(powers)
		for _, x := range powers {
			fresh, seen[x.Var] = fresh || !seen[x.Var], true
		}
		if fresh && i < p.Len()-1 {
			r++
		}
	}
	terms = 1
	for n := 1; n <= max(r, min(1, p.Len()-1)); n++ {
		terms = terms * (float64(k) + float64(n)) / float64(n)
	}
	return terms, float64(k) * log2(&norm)
}

// log2 approximates the logarithm of |x|, and is 0 for 0.
func log2(x *big.Int) float64 {
	shift := max(0, x.BitLen()-53)
	top, _ := new(big.Int).Rsh(x, uint(shift)).Float64()
	return math.Log2(max(1, math.Abs(top))) + float64(shift)
}

// powInt returns x^k for k ≥ 0, within the limit on bits.
func (c *calc) powInt(x *big.Int, k int) (*big.Int, error) {
	bits := float64(k) * log2(x)
	if err := cmp.Or(c.fits(0, bits, 0), c.spend(mulWork(bits, bits))); err != nil {
		return nil, err
	}
	return new(big.Int).Exp(x, big.NewInt(int64(k)), nil), nil
}
