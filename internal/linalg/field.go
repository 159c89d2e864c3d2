package linalg

import (
	"math/big"
	"math/bits"
)

// A field is the integers modulo an odd prime p < 2^62, with Montgomery's
// multiplication: mul(scaled(a), b) is a·b, without a division.
type field struct {
	p       uint64
	inverse uint64 // 1/p modulo 2^64
	square  uint64 // 2^128 modulo p
}

// firstField is where every search for a good prime starts. Tests shrink it
// to meet bad primes.
var firstField = newField(1<<62 - 57)

func newField(p uint64) field {
	inverse := p
	for range 5 {
		inverse *= 2 - p*inverse
	}
	return field{p, inverse, bits.Rem64(bits.Rem64(1, 0, p), 0, p)}
}

// next returns the field of another prime: the one before p, or the largest
// after the smallest.
func (f field) next() field {
	for p := f.p - 2; p > 2; p -= 2 {
		if new(big.Int).SetUint64(p).ProbablyPrime(0) { // exact below 2^64
			return newField(p)
		}
	}
	return newField(1<<62 - 57)
}

func (f field) sub(a, b uint64) uint64 {
	d := a - b
	return d + f.p&uint64(int64(d)>>63)
}

// mul returns a·b/2^64.
func (f field) mul(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	carry, _ := bits.Mul64(lo*f.inverse, f.p)
	return f.sub(hi, carry)
}

// scaled returns a·2^64.
func (f field) scaled(a uint64) uint64 { return f.mul(a, f.square) }

// inv returns 1/a for a ≠ 0.
func (f field) inv(a uint64) uint64 {
	r0, r1, t0, t1 := int64(f.p), int64(a), int64(0), int64(1)
	for r1 > 1 {
		q := r0 / r1
		r0, r1, t0, t1 = r1, r0-q*r1, t1, t0-q*t1
	}
	return f.sub(uint64(t1), 0)
}

// residue returns x modulo p.
func (f field) residue(x *big.Int) uint64 {
	var r uint64
	for words, i := x.Bits(), len(x.Bits())-1; i >= 0; i-- {
		hi, lo := r, uint64(words[i])
		if bits.UintSize == 32 {
			hi, lo = r>>32, r<<32|lo
		}
		if r = lo; hi != 0 || lo >= f.p {
			_, r = bits.Div64(hi, lo, f.p)
		}
	}
	if x.Sign() < 0 {
		return f.sub(0, r)
	}
	return r
}
