// Package modular is arithmetic modulo word-sized primes, and Chinese remaindering.
package modular

import (
	"context"
	"math/big"
	"math/bits"
)

// A Field is the integers modulo an odd prime p < 2^62, with Montgomery's
// multiplication: Mul(Scaled(a), b) is a·b, without a division.
type Field struct {
	P       uint64
	inverse uint64 // 1/p modulo 2^64
	square  uint64 // 2^128 modulo p
}

// Largest returns the field of the largest prime.
func Largest() Field { return New(1<<62 - 57) }

// New returns the field of the odd prime p.
func New(p uint64) Field {
	// Each of Newton's steps doubles the correct bits of 1/p, and p·p = 1 modulo 8.
	inverse := p
	for range 5 {
		inverse *= 2 - p*inverse
	}
	return Field{p, inverse, bits.Rem64(bits.Rem64(1, 0, p), 0, p)}
}

// Next returns the field of another prime.
func (f Field) Next() Field { return Below(f.P) }

// Below returns the field of the last odd prime below the odd number n, or the
// largest if there is none.
func Below(n uint64) Field {
	for p := n - 2; p > 2; p -= 2 {
		if new(big.Int).SetUint64(p).ProbablyPrime(0) { // exact below 2^64
			return New(p)
		}
	}
	return Largest()
}

// Sub returns a − b. It adds p if the difference is negative, by a mask and not a branch.
func (f Field) Sub(a, b uint64) uint64 {
	d := a - b
	return d + f.P&uint64(int64(d)>>63)
}

// Mul returns a·b/2^64. It subtracts the multiple of p that has the low word of a·b, and
// keeps the high word.
func (f Field) Mul(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	carry, _ := bits.Mul64(lo*f.inverse, f.P)
	return f.Sub(hi, carry)
}

// Scaled returns a·2^64.
func (f Field) Scaled(a uint64) uint64 { return f.Mul(a, f.square) }

// Inv returns 1/a for a ≠ 0, by the extended Euclidean algorithm: each r is t·a modulo p.
func (f Field) Inv(a uint64) uint64 {
	r0, r1, t0, t1 := int64(f.P), int64(a), int64(0), int64(1)
	for r1 > 1 {
		q := r0 / r1
		r0, r1, t0, t1 = r1, r0-q*r1, t1, t0-q*t1
	}
	return f.Sub(uint64(t1), 0)
}

// Residue returns x modulo p.
func (f Field) Residue(x *big.Int) uint64 {
	var r uint64
	for words, i := x.Bits(), len(x.Bits())-1; i >= 0; i-- {
		hi, lo := r, uint64(words[i])
		if bits.UintSize == 32 {
			hi, lo = r>>32, r<<32|lo
		}
		r = lo
		if hi != 0 || lo >= f.P {
			_, r = bits.Div64(hi, lo, f.P)
		}
	}
	if x.Sign() < 0 {
		return f.Sub(0, r)
	}
	return r
}

// Trim drops the leading zeros of a polynomial, which lists its constant first.
func Trim(p []uint64) []uint64 {
	for len(p) > 0 && p[len(p)-1] == 0 {
		p = p[:len(p)-1]
	}
	return p
}

// GCD returns a greatest common divisor of two trimmed polynomials. It runs Euclid's
// algorithm in their storage.
func (f Field) GCD(ctx context.Context, a, b []uint64) ([]uint64, error) {
	for ; len(b) > 0; a, b = b, a {
		inverse := f.Scaled(f.Inv(b[len(b)-1]))
		for len(a) >= len(b) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			top, ratio := a[len(a)-len(b):], f.Scaled(f.Mul(inverse, a[len(a)-1]))
			for i, c := range b {
				top[i] = f.Sub(top[i], f.Mul(ratio, c))
			}
			a = Trim(a)
		}
	}
	return a, nil
}

// A Joiner extends integers that are known modulo a product of primes to one
// more prime. It keeps them balanced around zero, so that signs come out right.
type Joiner struct {
	field          Field
	inverse        uint64 // of the modulus, scaled
	modulus, digit big.Int
	term           big.Int
}

// Use moves on to another prime. The zero Joiner starts from the modulus 1.
func (j *Joiner) Use(f Field) {
	if j.field.P == 0 {
		j.modulus.SetInt64(1)
	} else {
		j.modulus.Mul(&j.modulus, j.digit.SetUint64(j.field.P))
	}
	j.field, j.inverse = f, f.Scaled(f.Inv(f.Residue(&j.modulus)))
}

// Join gives x the residue image modulo the current prime, and reports whether
// that changed it. It adds d times the modulus so far, which keeps the earlier residues.
func (j *Joiner) Join(x *big.Int, image uint64) bool {
	f := j.field
	d := int64(f.Mul(j.inverse, f.Sub(image, f.Residue(x))))
	if d > int64(f.P/2) {
		d -= int64(f.P)
	}
	x.Add(x, j.term.Mul(&j.modulus, j.digit.SetInt64(d)))
	return d != 0
}
