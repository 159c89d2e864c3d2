package upoly

import (
	"context"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/modular"
)

// GCD returns the primitive greatest common divisor g of p and q, which must
// not both be zero, and the cofactors p/g and q/g.
//
// This is Brown's modular algorithm. Modulo a prime that divides neither leading
// coefficient, g divides the gcd of the images, and equals it for all but finitely many
// primes. So only the images of least degree count. They are known up to a constant, which
// is fixed thus: lead(g) divides l = gcd(lead p, lead q), so an integer multiple of g leads
// with l. Its images are joined by Chinese remainders until they stop changing. The
// candidate has at least the degree of g, so if it divides p and q, it is g.
func GCD(ctx context.Context, p, q Poly) (g, pOverG, qOverG Poly, err error) {
	if len(p) == 0 || len(q) == 0 {
		g = slices.Concat(p, q).Primitive() // the one that is not zero
		pOverG, _ = p.quo(g)
		qOverG, _ = q.quo(g)
		return g, pOverG, qOverG, nil
	}
	lead := new(big.Int).GCD(nil, nil, p.Lead(), q.Lead())
	var joined Poly
	var joiner modular.Joiner
	for f := modular.Largest(); ; f = f.Next() {
		if f.Residue(p.Lead()) == 0 || f.Residue(q.Lead()) == 0 {
			continue
		}
		image, err := f.GCD(ctx, p.modulo(f), q.modulo(f))
		switch {
		case err != nil:
			return nil, nil, nil, err
		case len(image) == 1:
			return Poly{big.NewInt(1)}, p, q, nil
		case joined == nil || len(image) < len(joined): // all earlier primes were unlucky
			joined, joiner = zeros(len(image)), modular.Joiner{}
		case len(image) > len(joined): // this one is
			continue
		}
		ratio := f.Mul(f.Scaled(f.Residue(lead)), f.Inv(image[len(image)-1]))
		scale, stable := f.Scaled(ratio), true
		joiner.Use(f)
		for i, c := range joined {
			if joiner.Join(c, f.Mul(scale, image[i])) {
				stable = false
			}
		}
		if !stable {
			continue
		}
		g = joined.Primitive()
		pOverG, dividesP := p.quo(g)
		qOverG, dividesQ := q.quo(g)
		if dividesP && dividesQ {
			return g, pOverG, qOverG, nil
		}
	}
}

// SquareFree returns primitive, square-free, coprime polynomials f such that p
// is a constant times Π f[i]^(i+1). The last is not constant, so a constant p
// has none.
//
// This is Yun's algorithm. Let p = Π f_i^i. In round k, the polynomial b is the product of
// the f_i with i ≥ k, and c − b′ = b·Σ (i − k)·f_i′/f_i. That sum lacks the term of f_k,
// so gcd(b, c − b′) = f_k, and the cofactors are the next b and c.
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

// modulo returns the coefficients of p in a field.
func (p Poly) modulo(f modular.Field) []uint64 {
	image := make([]uint64, len(p))
	for i, c := range p {
		image[i] = f.Residue(c)
	}
	return image
}
