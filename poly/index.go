package poly

import (
	"bytes"
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
)

// An index numbers the monomials of one band of a product after another.
type index interface {
	// compare orders the monomials of two pairs.
	compare(s, t pair) int
	// reset begins a band.
	reset()
	// slots returns those of the columns j to end of row i, and how many the band has so far.
	slots(i, j, end int) (slots []int32, used int)
	// collect moves the sums to out, by decreasing monomial.
	collect(sums accumulator, out *list)
}

// A packing writes each monomial as one word, so that words add and compare as
// monomials multiply and compare. The digits are the degree, then the exponents
// of all variables but the last.
type packing struct {
	a, b    []uint64
	places  []uint64 // the value of each digit
	highest []uint64 // the degree of the product, then its degree in each variable
}

// pack returns nil if the monomials of a^k·b do not fit a word.
func pack(a *list, k int, b *list, vars int) *packing {
	if vars > 63 { // each digit takes at least a bit
		return nil
	}
	var powers mpoly.Monomial
	highest := func(l *list) []uint64 {
		digits := make([]uint64, vars+1)
		digits[0] = uint64(l.key(0).degree())
		for i := range l.ends {
			powers = l.key(i).powers(powers)
			for _, x := range powers {
				digits[x.Var+1] = max(digits[x.Var+1], uint64(x.Exp))
			}
		}
		return digits
	}
	top := highest(b)
	for d, h := range highest(a) {
		top[d] += uint64(k) * h
	}
	places := make([]uint64, vars+1) // the last variable has the value 0
	place := uint64(1)
	for d := vars - 1; d >= 0; d-- {
		places[d] = place
		var overflow uint64
		overflow, place = bits.Mul64(place, top[d]+1)
		if overflow != 0 {
			return nil
		}
	}
	words := func(l *list) []uint64 {
		out := make([]uint64, l.len())
		for i := range out {
			powers = l.key(i).powers(powers)
			for _, x := range powers {
				out[i] += uint64(x.Exp) * (places[0] + places[x.Var+1])
			}
		}
		return out
	}
	return &packing{words(a), words(b), places[:vars], top}
}

// span returns the number of words from the last monomial to the first.
func (p *packing) span() uint64 { return p.a[0] + p.b[0] - p.a[len(p.a)-1] - p.b[len(p.b)-1] + 1 }

// unpack decodes word into the storage of buf.
func (p *packing) unpack(word uint64, buf mpoly.Monomial) mpoly.Monomial {
	if len(p.places) == 0 {
		return nil
	}
	buf = buf[:0]
	rest := int(word / p.places[0])
	word %= p.places[0]
	for v, place := range p.places[1:] {
		e := int(word / place)
		buf, word, rest = append(buf, mpoly.Power{Var: v, Exp: e}), word%place, rest-e
	}
	return append(buf, mpoly.Power{Var: len(buf), Exp: rest})
}

// A packedIndex finds a monomial by its word.
type packedIndex struct {
	*packing
	hashTable
	spare []entry
}

func (x *packedIndex) compare(s, t pair) int {
	return cmp.Compare(x.a[s.i]+x.b[s.j], x.a[t.i]+x.b[t.j])
}

func (x *packedIndex) slots(i, j, end int) ([]int32, int) {
	slots, row := x.reserve(end-j), x.a[i]
	for n, column := range x.b[j:end] {
		slots[n] = int32(x.slot(row + column))
	}
	return slots, len(x.words)
}

func (x *packedIndex) collect(sums accumulator, out *list) {
	var powers mpoly.Monomial
	var k key
	x.words, x.spare = sortWords(x.words, x.spare)
	for _, e := range x.words {
		powers = x.unpack(e.word, powers)
		k = appendKey(k[:0], powers)
		out.push(k, sums.take(e.index))
	}
}

// A wideIndex serves any number of variables and any exponents. It finds a
// monomial by a hash that adds under multiplication, and then compares it.
type wideIndex struct {
	a, b         []mpoly.Monomial
	hashA, hashB []uint64
	hashTable
	found  mpoly.Monomial // the monomials of the slots, end to end
	ends   []int
	keys   list
	powers mpoly.Monomial
	k, cut key
}

// hashMask lets tests force collisions.
var hashMask = ^uint64(0)

// decode returns the monomials of l and their hashes: Σ exponent·(a random word for the variable).
func decode(l *list) ([]mpoly.Monomial, []uint64) {
	monomials, hashes := make([]mpoly.Monomial, l.len()), make([]uint64, l.len())
	for i := range monomials {
		monomials[i] = l.key(i).powers(nil)
		for _, x := range monomials[i] {
			hashes[i] += uint64(x.Exp) * rand.NewPCG(1, uint64(x.Var)).Uint64() & hashMask
		}
	}
	return monomials, hashes
}

// product returns the monomial of s, valid until the next call.
func (x *wideIndex) product(s pair) mpoly.Monomial {
	x.powers = mpoly.AppendProduct(x.powers[:0], x.a[s.i], x.b[s.j])
	return x.powers
}

func (x *wideIndex) compare(s, t pair) int {
	x.k = appendKey(x.k[:0], x.product(s))
	x.cut = appendKey(x.cut[:0], x.product(t))
	return bytes.Compare(x.k, x.cut)
}

func (x *wideIndex) reset() {
	x.hashTable.reset()
	x.found, x.ends = x.found[:0], append(x.ends[:0], 0)
}

func (x *wideIndex) monomial(slot int) mpoly.Monomial { return x.found[x.ends[slot]:x.ends[slot+1]] }

func (x *wideIndex) slots(i, j, end int) ([]int32, int) {
	slots := x.reserve(end - j)
	for n := range slots {
		powers := x.product(pair{i, j + n})
		// If another monomial has taken the hash, try the next one.
		for hash := x.hashA[i] + x.hashB[j+n]; ; hash++ {
			slot := x.slot(hash)
			if slot == len(x.ends)-1 {
				x.found = append(x.found, powers...)
				x.ends = append(x.ends, len(x.found))
			} else if !slices.Equal(x.monomial(slot), powers) {
				continue
			}
			slots[n] = int32(slot)
			break
		}
	}
	return slots, len(x.words)
}

func (x *wideIndex) collect(sums accumulator, out *list) {
	x.keys.reset()
	for slot := range x.words {
		x.k = appendKey(x.k[:0], x.monomial(slot))
		x.keys.push(x.k, one)
	}
	for _, e := range sortedOrder(&x.keys) {
		out.push(x.keys.key(e.index), sums.take(e.index))
	}
}
