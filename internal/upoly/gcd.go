package upoly

import (
	"context"
	"math/big"
	"math/bits"
)

// GCD returns the primitive greatest common divisor g of p and q, which must
// not both be zero, and the cofactors p/g and q/g.
//
// Modulo a prime that divides neither leading coefficient, the gcd has at least
// the degree of g, and only finitely many primes give more. The images of least
// degree, scaled to lead with gcd(lead p, lead q), are joined by Chinese
// remainders until they stop changing. A candidate of that degree which divides
// p and q is g.
func GCD(ctx context.Context, p, q Poly) (g, pOverG, qOverG Poly, err error) {
	if len(p) == 0 || len(q) == 0 {
		g = append(p[:len(p):len(p)], q...).Primitive()
		pOverG, _ = p.quo(g)
		qOverG, _ = q.quo(g)
		return g, pOverG, qOverG, nil
	}
	lead := new(big.Int).GCD(nil, nil, p.Lead(), q.Lead())
	var joined Poly
	var modulus, t big.Int
	for f := field(1<<31 - 1); ; f = f.next() {
		if f.reduce(p.Lead()) == 0 || f.reduce(q.Lead()) == 0 {
			continue
		}
		image, err := f.gcd(ctx, f.reduceAll(p), f.reduceAll(q))
		switch {
		case err != nil:
			return nil, nil, nil, err
		case len(image) == 1:
			return Poly{big.NewInt(1)}, p, q, nil
		case joined == nil || len(image) < len(joined):
			joined = zeros(len(image))
			modulus.SetInt64(1)
		case len(image) > len(joined):
			continue
		}
		scale := f.mul(f.reduce(lead), f.inverse(image[len(image)-1]))
		inverse, stable := f.inverse(f.reduce(&modulus)), true
		for i, c := range joined {
			digit := int64(f.mul(f.sub(f.mul(image[i], scale), f.reduce(c)), inverse))
			if digit > int64(f/2) {
				digit -= int64(f)
			}
			stable = stable && digit == 0
			c.Add(c, t.Mul(&modulus, big.NewInt(digit)))
		}
		modulus.Mul(&modulus, big.NewInt(int64(f)))
		if !stable {
			continue
		}
		g = joined.Primitive()
		if pOverG, ok := p.quo(g); ok {
			if qOverG, ok := q.quo(g); ok {
				return g, pOverG, qOverG, nil
			}
		}
	}
}

// SquareFree returns primitive, square-free, coprime polynomials f such that p
// is a constant times Π f[i]^(i+1). The last is not constant, so a constant p
// has none. It uses Yun's algorithm.
func SquareFree(ctx context.Context, p Poly) ([]Poly, error) {
	if p.Degree() < 1 {
		return nil, nil
	}
	var factors []Poly
	_, b, c, err := GCD(ctx, p, p.Derivative())
	for err == nil && b.Degree() > 0 {
		var f Poly
		f, b, c, err = GCD(ctx, b, c.sub(b.Derivative()))
		factors = append(factors, f)
	}
	return factors, err
}

// A field is a prime below 2^32, for arithmetic on its residues.
type field uint64

// next returns the least odd prime above f.
func (f field) next() field {
	for f = (f + 1) | 1; !f.passes(2) || !f.passes(7) || !f.passes(61); f += 2 {
	}
	return f
}

// passes is Miller's test of an odd f. Below 2^32 only primes pass it for all of
// 2, 7 and 61.
func (f field) passes(base uint64) bool {
	twos := bits.TrailingZeros64(uint64(f - 1))
	x := f.pow(base, uint64(f-1)>>twos)
	if x == 1 || base == uint64(f) {
		return true
	}
	for ; twos > 1 && x != uint64(f-1); twos-- {
		x = f.mul(x, x)
	}
	return x == uint64(f-1)
}

func (f field) pow(base, e uint64) uint64 {
	x := uint64(1)
	for ; e > 0; e, base = e/2, f.mul(base, base) {
		if e%2 == 1 {
			x = f.mul(x, base)
		}
	}
	return x
}

func (f field) mul(a, b uint64) uint64 { return a * b % uint64(f) }
func (f field) sub(a, b uint64) uint64 { return (a + uint64(f) - b) % uint64(f) }

func (f field) inverse(a uint64) uint64 { return f.pow(a, uint64(f-2)) }

func (f field) reduce(x *big.Int) uint64 {
	return new(big.Int).Mod(x, big.NewInt(int64(f))).Uint64()
}

func (f field) reduceAll(p Poly) []uint64 {
	out := make([]uint64, len(p))
	for i, c := range p {
		out[i] = f.reduce(c)
	}
	return out
}

func (f field) eval(p []uint64, x uint64) (sum uint64) {
	for i := len(p) - 1; i >= 0; i-- {
		sum = (sum*x + p[i]) % uint64(f)
	}
	return sum
}

// gcd runs Euclid's algorithm in the storage of a and b.
func (f field) gcd(ctx context.Context, a, b []uint64) ([]uint64, error) {
	for ; len(b) > 0; a, b = b, a {
		inverse := f.inverse(b[len(b)-1])
		for len(a) >= len(b) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			top, k := a[len(a)-len(b):], f.sub(0, f.mul(a[len(a)-1], inverse))
			for i, c := range b {
				top[i] = (top[i] + k*c) % uint64(f)
			}
			for len(a) > 0 && a[len(a)-1] == 0 {
				a = a[:len(a)-1]
			}
		}
	}
	return a, nil
}
