package upoly

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
)

// A Root is one real root of a polynomial. It is rational exactly when Lo
// equals Hi; otherwise it lies strictly between them.
type Root struct {
	Lo, Hi       *big.Rat
	Multiplicity int
	factor       Poly // has no rational root, and just this one between Lo and Hi
}

// IsRational reports whether the root is rational, and so equal to Lo.
func (r Root) IsRational() bool { return r.factor == nil }

// Sign returns the sign of the root. Its interval never has zero inside.
func (r Root) Sign() int { return min(1, max(-1, r.Lo.Sign()+r.Hi.Sign())) }

// Cmp returns the sign of the root minus x.
func (r Root) Cmp(x *big.Rat) int {
	switch {
	case r.IsRational():
		return r.Lo.Cmp(x)
	case x.Cmp(r.Lo) <= 0:
		return 1
	case x.Cmp(r.Hi) >= 0:
		return -1
	}
	// The root is above x if the factor has not changed its sign there.
	return r.factor.SignAt(x) * r.factor.SignAt(r.Lo)
}

// RealRoots returns the distinct real roots of p in increasing order. Their
// intervals share at most an end, and none has zero inside. A constant, even
// zero, has no roots.
//
// Roots that are very close, even complex ones, are slow to tell apart, so it
// spends at most [MaxWork] on that.
func RealRoots(ctx context.Context, p Poly) ([]Root, error) { return realRoots(ctx, p, nil, MaxWork) }

// MaxWork bounds the additions of machine words in [RealRoots], to about a
// second's worth.
const MaxWork = 1 << 30

// realRoots takes the multiplicities from the square-free factors. Each loses its rational
// roots first, so that no later step can land on a root. The others are sought in the
// intervals with the given ends, and failing that on each half-line.
func realRoots(ctx context.Context, p Poly, ends []*big.Rat, limit int) ([]Root, error) {
	factors, err := SquareFree(ctx, p)
	if err != nil {
		return nil, err
	}
	meter := work.NewMeter(ctx, job.LimitError{What: "operations in isolating real roots", Limit: limit})
	var roots []Root
	for i, f := range factors {
		if f.Degree() == 0 {
			continue
		}
		multiplicity := i + 1
		rational, f, err := splitRational(ctx, f)
		if err != nil {
			return nil, err
		}
		for _, x := range rational {
			roots = append(roots, Root{x, x, multiplicity, nil})
		}
		guessed, err := rootsWithin(ctx, f, ends, multiplicity)
		if err != nil {
			return nil, err
		}
		if guessed != nil {
			roots = append(roots, guessed...)
			continue
		}
		positive := func(lo, hi *big.Rat) { roots = append(roots, Root{lo, hi, multiplicity, f}) }
		negative := func(lo, hi *big.Rat) { positive(hi.Neg(hi), lo.Neg(lo)) }
		if err := cmp.Or(isolate(meter, f.clone(), positive), isolate(meter, f.reflect(), negative)); err != nil {
			return nil, err
		}
	}
	return roots, separate(ctx, roots)
}

// separate sorts distinct roots, and narrows those whose intervals overlap.
func separate(ctx context.Context, roots []Root) error {
	for overlap := true; overlap; {
		overlap = false
		slices.SortFunc(roots, func(r, s Root) int { return cmp.Or(r.Lo.Cmp(s.Lo), r.Hi.Cmp(s.Hi)) })
		for i := 1; i < len(roots); i++ {
			if err := ctx.Err(); err != nil {
				return err
			}
			if roots[i-1].Hi.Cmp(roots[i].Lo) > 0 {
				roots[i-1], roots[i], overlap = roots[i-1].halve(), roots[i].halve(), true
			}
		}
	}
	return nil
}

// halve cuts the interval near its middle. The exact middle would have the digits of both
// ends, so it is rounded down to a multiple of a power of two, below an eighth of the width.
func (r Root) halve() Root {
	if r.IsRational() {
		return r
	}
	width := new(big.Rat).Sub(r.Hi, r.Lo)
	bits := uint(max(0, width.Denom().BitLen()-width.Num().BitLen()+3)) // 2^−bits < width/4
	sum := new(big.Rat).Add(r.Lo, r.Hi)
	top := new(big.Int).Lsh(sum.Num(), bits)
	mid := new(big.Rat).SetFrac(top.Div(top, sum.Denom()), new(big.Int).Lsh(big.NewInt(2), bits))
	if r.factor.SignAt(mid) == r.factor.SignAt(r.Lo) {
		r.Lo = mid
	} else {
		r.Hi = mid
	}
	return r
}

// Refine narrows the interval until it is no wider than 2^−bits times the
// absolute value of either end.
func (r Root) Refine(ctx context.Context, bits uint) (Root, error) {
	scale := new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), bits))
	var width, end big.Rat // the end that is nearer to zero
	for !r.IsRational() {
		if err := ctx.Err(); err != nil {
			return r, err
		}
		end.Set(r.Lo)
		if r.Sign() < 0 {
			end.Neg(r.Hi)
		}
		width.Sub(r.Hi, r.Lo)
		if width.Mul(&width, scale).Cmp(&end) <= 0 {
			break
		}
		r = r.halve()
	}
	return r, nil
}
