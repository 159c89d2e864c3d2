package poly

import (
	"math/big"
	"math/bits"
)

// An accumulator sums the coefficients of a product in numbered slots.
type accumulator interface {
	// add adds a[i]·b[j+n] to slots[n], which is below used.
	add(i, j int, slots []int32, used int)
	// take empties a slot. It returns the sum, valid until the next call.
	take(slot int) *big.Int
	// bytes bounds the memory of the slots in use.
	bytes() int
}

// inWords reports whether the coefficients fit an int64, and no sum of their products
// overflows an int128. A slot gets at most one product from each row.
func (m *product) inWords() bool {
	return bits.UintSize == 64 && max(m.aBits, m.bBits) < 64 && m.sumBits() < 128
}

// sumBits bounds the length of a coefficient of the product.
func (m *product) sumBits() int { return m.aBits + m.bBits + bits.Len(uint(m.a.len())) }

// accumulators returns a maker of accumulators for the product.
func (m *product) accumulators() func() accumulator {
	if !m.inWords() {
		words := m.sumBits()/bits.UintSize + 2 // one for rounding up, and one that big.Int's Add asks for
		return func() accumulator { return &bigSums{a: &m.a, b: &m.b, words: words} }
	}
	a, b := int64s(&m.a), int64s(&m.b)
	return func() accumulator { return &wordSums{a: a, b: b} }
}

func int64s(l *list) []int64 {
	out := make([]int64, l.len())
	var c big.Int
	for i := range out {
		out[i] = l.coeff(i, &c).Int64()
	}
	return out
}

// An int128 is in two's complement.
type int128 struct{ lo, hi uint64 }

// wordSums holds each sum in an int128.
type wordSums struct {
	a, b []int64
	sums []int128
	z    big.Int
}

func (s *wordSums) add(i, j int, slots []int32, used int) {
	s.sums = append(s.sums, make([]int128, max(0, used-len(s.sums)))...)
	a := s.a[i]
	for n, b := range s.b[j : j+len(slots)] {
		// Read as unsigned, a negative factor is 2^64 too large, which adds the other to the high word.
		hi, lo := bits.Mul64(uint64(a), uint64(b))
		hi -= uint64(a>>63&b + b>>63&a)
		sum := &s.sums[slots[n]]
		lo, carry := bits.Add64(sum.lo, lo, 0)
		*sum = int128{lo, sum.hi + hi + carry}
	}
}

func (s *wordSums) take(slot int) *big.Int {
	x := s.sums[slot]
	s.sums[slot] = int128{}
	negative := int64(x.hi) < 0
	if negative {
		var borrow uint64
		x.lo, borrow = bits.Sub64(0, x.lo, 0)
		x.hi = -x.hi - borrow
	}
	s.z.SetBits(append(s.z.Bits()[:0], big.Word(x.lo), big.Word(x.hi)))
	if negative {
		s.z.Neg(&s.z)
	}
	return &s.z
}

func (s *wordSums) bytes() int { return 16 * len(s.sums) }

// bigSums holds each sum in a big.Int.
type bigSums struct {
	a, b    *list
	sums    []big.Int
	words   int // the room in each
	x, y, z big.Int
}

func (s *bigSums) add(i, j int, slots []int32, used int) {
	for digits := make([]big.Word, s.words*max(0, used-len(s.sums))); len(digits) > 0; digits = digits[s.words:] {
		s.sums = append(s.sums, big.Int{})
		s.sums[len(s.sums)-1].SetBits(digits[:0:s.words])
	}
	s.a.coeff(i, &s.x)
	for n, slot := range slots {
		sum := &s.sums[slot]
		sum.Add(sum, s.z.Mul(&s.x, s.b.coeff(j+n, &s.y)))
	}
}

func (s *bigSums) take(slot int) *big.Int {
	s.z.Set(&s.sums[slot])
	s.sums[slot].SetInt64(0)
	return &s.z
}

func (s *bigSums) bytes() int { return 8 * len(s.sums) * s.words }
