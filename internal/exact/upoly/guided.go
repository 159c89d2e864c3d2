package upoly

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/work"
)

// guessBits is the relative accuracy that is hoped of a guess: the 53 bits of a float64,
// less what rounding loses in the eigenvalues of a large matrix.
const guessBits = 36

// RealRootsNear is [RealRoots], but much faster if all roots are real and
// positive and each is close to one of the guesses. Wrong guesses cost only time,
// on which there is no limit.
func RealRootsNear(ctx context.Context, p Poly, guesses []*big.Float) ([]Root, error) {
	var ends []*big.Rat // of disjoint intervals around the guesses
	for _, x := range slices.SortedFunc(slices.Values(guesses), (*big.Float).Cmp) {
		if x.Sign() <= 0 {
			continue
		}
		slack := new(big.Float).SetMantExp(x, -guessBits)
		lo, _ := new(big.Float).SetPrec(guessBits+2).Sub(x, slack).Rat(nil)
		hi, _ := new(big.Float).SetPrec(guessBits+2).Add(x, slack).Rat(nil)
		if n := len(ends); n > 0 && ends[n-1].Cmp(lo) >= 0 {
			ends[n-1] = hi
		} else {
			ends = append(ends, lo, hi)
		}
	}
	return realRoots(ctx, p, ends, math.MaxInt)
}

// rootsWithin returns the roots of a square-free p without rational roots, if
// they all lie in the intervals with the given ends, and otherwise nil.
//
// A change of sign proves a root. Once there are deg p such intervals, each has
// exactly one, and there are no others.
func rootsWithin(ctx context.Context, p Poly, ends []*big.Rat, multiplicity int) ([]Root, error) {
	if len(ends) == 0 || p.Degree() < 1 {
		return nil, nil
	}
	signs := make([]int, len(ends))
	err := work.For(ctx, "", len(ends), func(_, i int) error {
		signs[i] = p.SignAt(ends[i])
		return nil
	})
	var roots []Root
	for i := 0; i < len(ends); i += 2 {
		if signs[i] != signs[i+1] {
			roots = append(roots, Root{ends[i], ends[i+1], multiplicity, p})
		}
	}
	if err != nil || len(roots) < p.Degree() {
		return nil, err
	}
	return roots, nil
}
