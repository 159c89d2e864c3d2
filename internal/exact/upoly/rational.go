package upoly

import (
	"context"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/modular"
)

// splitRational returns the rational roots of a primitive square-free p, and p
// without their linear factors.
//
// This is Loos's p-adic method. The denominator of a rational root divides lead(p), so the
// root times lead(p) is an integer, and [rootBound] bounds it. Take a prime modulo which
// all roots are simple. The rational root is one of those, and by Hensel's lemma each of
// Newton's steps squares the modulus to which it is known. Once that exceeds twice the
// bound, the integer is the least residue in absolute value. A division confirms it.
func splitRational(ctx context.Context, p Poly) (roots []*big.Rat, rest Poly, err error) {
	f, residues, err := simpleResidues(ctx, p)
	if err != nil {
		return nil, nil, err
	}
	rootBits := max(0, rootBound(p), rootBound(p.reflect()))
	for _, residue := range residues {
		x, modulus := new(big.Int).SetUint64(residue), new(big.Int).SetUint64(f.P)
		derivative := p.Derivative()
		for modulus.BitLen() < p.Lead().BitLen()+rootBits+2 {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			step := derivative.atMod(x, modulus)
			step.ModInverse(step, modulus)
			modulus.Mul(modulus, modulus)
			x.Sub(x, step.Mul(step, p.atMod(x, modulus))).Mod(x, modulus)
		}
		x.Mul(x, p.Lead()).Mod(x, modulus)
		if x.Cmp(new(big.Int).Rsh(modulus, 1)) > 0 {
			x.Sub(x, modulus)
		}
		root := new(big.Rat).SetFrac(x, p.Lead())
		if q, ok := p.quo(Poly{new(big.Int).Neg(root.Num()), root.Denom()}); ok {
			roots, p = append(roots, root), q
		}
	}
	return roots, p, nil
}

// simpleResidues returns a small prime modulo which the square-free p keeps its
// degree and has only simple roots, and those roots. Only the finitely many primes that
// divide the leading coefficient or the discriminant can fail.
func simpleResidues(ctx context.Context, p Poly) (f modular.Field, roots []uint64, err error) {
	// Every residue is tried, so the primes start small. Many roots seldom stay apart modulo
	// a small prime, so each is about a quarter larger than the last, up to a step of 2^10.
	const first, longestStep = 13, 1 << 10
	derivative := p.Derivative()
primes:
	for above := uint64(first); ; above += min(above/8*2, longestStep) {
		f = modular.Below(above)
		if f.Residue(p.Lead()) == 0 {
			continue
		}
		image, slope := p.modulo(f), derivative.modulo(f)
		roots = roots[:0]
		for x := range f.P {
			if err := ctx.Err(); err != nil {
				return f, nil, err
			}
			if !vanishes(f, image, x) {
				continue
			}
			if vanishes(f, slope, x) {
				continue primes
			}
			roots = append(roots, x)
		}
		return f, roots, nil
	}
}

// vanishes reports whether p(x) = 0 in a field, by Horner's rule.
func vanishes(f modular.Field, p []uint64, x uint64) bool {
	minusX, sum := f.Scaled(f.Sub(0, x)), uint64(0)
	for _, c := range slices.Backward(p) {
		sum = f.Sub(c, f.Mul(minusX, sum))
	}
	return sum == 0
}

// atMod returns p(x) modulo m.
func (p Poly) atMod(x, m *big.Int) *big.Int {
	sum, t := new(big.Int), new(big.Int)
	for i := len(p) - 1; i >= 0; i-- {
		sum.Mod(t.Mul(sum, x).Add(t, p[i]), m)
	}
	return sum
}
