package linalg

import (
	"context"
	"math/big"
	"math/bits"

	"github.com/x/sltgeo/internal/par"
)

// fromImages returns the n integers below 2^bound in absolute value whose
// residues modulo any prime are given by image.
func fromImages(ctx context.Context, task string, n, bound int, image func(field) ([]uint64, error)) ([]big.Int, error) {
	fields := []field{firstField}
	for f, have := firstField, bits.Len64(firstField.p)-1; have <= bound; have += bits.Len64(f.p) - 1 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		f = f.next()
		fields = append(fields, f)
	}
	images := make([][]uint64, len(fields))
	err := par.For(ctx, task, len(fields), func(_, i int) (err error) {
		images[i], err = image(fields[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	const chunk = 64
	out, room := make([]big.Int, n), bound/bits.UintSize+3
	return out, par.For(ctx, "", (n+chunk-1)/chunk, func(_, c int) error {
		xs, words := out[c*chunk:min(n, (c+1)*chunk)], make([]big.Word, chunk*room)
		for k := range xs {
			xs[k].SetBits(words[k*room : k*room : (k+1)*room])
		}
		modulus := big.NewInt(1)
		var digit, t big.Int
		for i := 0; i < len(fields) && ctx.Err() == nil; i++ {
			f := fields[i]
			inverse := f.scaled(f.inv(f.residue(modulus)))
			for k := range xs { // balanced digits, so that signs come out right
				d := int64(f.mul(inverse, f.sub(images[i][c*chunk+k], f.residue(&xs[k]))))
				if d > int64(f.p/2) {
					d -= int64(f.p)
				}
				xs[k].Add(&xs[k], t.Mul(modulus, digit.SetInt64(d)))
			}
			modulus.Mul(modulus, digit.SetUint64(f.p))
		}
		return nil
	})
}
