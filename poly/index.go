package poly

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"
)

// An index numbers the monomials of one band of a product after another.
type index interface {
	// compare orders the monomials of two pairs.
	compare(s, t pair) int
	// start begins the band that has columns from[i] to to[i] in row i.
	start(from, to []int)
	// slots returns, for the columns j to end of row i, numbers that give their
	// slots when added to offset, and a bound on all slots so far.
	slots(i, j, end int) (offset uint64, slots []uint64, used int)
	// collect moves the sums to out, by decreasing monomial.
	collect(sums accumulator, out *list)
}

// A packing writes each monomial as one word, so that words add and compare as
// monomials multiply and compare. The digits are the degree, then the exponents
// of all variables but the last.
type packing struct {
	a, b   []uint64
	places []uint64 // the value of each digit
}

// pack returns nil if the monomials of the product do not fit a word.
func pack(a, b *list, vars int) *packing {
	if vars > 63 {
		return nil
	}
	var powers []Power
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
	ha, hb := highest(a), highest(b)
	places := make([]uint64, vars+1) // the last variable has the value 0
	place := uint64(1)
	for d := vars - 1; d >= 0; d-- {
		places[d] = place
		var overflow uint64
		if overflow, place = bits.Mul64(place, ha[d]+hb[d]+1); overflow != 0 {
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
	return &packing{words(a), words(b), places[:vars]}
}

// span returns the number of words from the last monomial to the first.
func (p *packing) span() uint64 { return p.a[0] + p.b[0] - p.a[len(p.a)-1] - p.b[len(p.b)-1] + 1 }

// unpack decodes word into the storage of buf.
func (p *packing) unpack(word uint64, buf []Power) []Power {
	if len(p.places) == 0 {
		return nil
	}
	buf = buf[:0]
	rest := int(word / p.places[0])
	word %= p.places[0]
	for v, place := range p.places[1:] {
		e := int(word / place)
		buf, word, rest = append(buf, Power{v, e}), word%place, rest-e
	}
	return append(buf, Power{len(buf), rest})
}

// A packedIndex addresses a dense band directly, and hashes the others.
type packedIndex struct {
	*packing
	low   uint64  // the least word of the band
	dense int     // its number of slots if it is dense, or 0
	table []entry // open addressing; index is the slot plus one
	found []entry // the words with their slots
	spare []entry
	buf   []uint64
}

func (x *packedIndex) compare(s, t pair) int {
	return cmp.Compare(x.a[s.i]+x.b[s.j], x.a[t.i]+x.b[t.j])
}

func (x *packedIndex) start(from, to []int) {
	low, high, pairs := ^uint64(0), uint64(0), 0
	for i, j := range from {
		if j < to[i] {
			low, high, pairs = min(low, x.a[i]+x.b[to[i]-1]), max(high, x.a[i]+x.b[j]), pairs+to[i]-j
		}
	}
	x.low, x.dense, x.found = low, 0, x.found[:0]
	if high-low < uint64(min(maxDense, 4*pairs)) {
		x.dense = int(high-low) + 1
	}
	clear(x.table)
}

func (x *packedIndex) slots(i, j, end int) (uint64, []uint64, int) {
	if x.dense > 0 {
		return x.a[i] - x.low, x.b[j:end], x.dense
	}
	if need := 2 * (len(x.found) + end - j); need > len(x.table) {
		x.table = make([]entry, 1<<bits.Len(uint(need)))
		for _, e := range x.found {
			*probe(x.table, e.word) = entry{e.word, e.index + 1}
		}
	}
	x.buf = slices.Grow(x.buf[:0], end-j)[:end-j]
	table, slots, row := x.table, x.buf, x.a[i]
	for n, column := range x.b[j:end] {
		e := probe(table, row+column)
		if e.index == 0 {
			x.found = append(x.found, entry{row + column, len(x.found)})
			*e = entry{row + column, len(x.found)}
		}
		slots[n] = uint64(e.index - 1)
	}
	return 0, slots, len(x.found)
}

// probe returns the entry of word in a table of 2^k entries, or the free one for it.
func probe(table []entry, word uint64) *entry {
	h, _ := bits.Mul64(word*0x9e3779b97f4a7c15, uint64(len(table)))
	for table[h].word != word && table[h].index != 0 {
		h = (h + 1) & uint64(len(table)-1)
	}
	return &table[h]
}

func (x *packedIndex) collect(sums accumulator, out *list) {
	var powers []Power
	var k key
	emit := func(word uint64, slot int) {
		if c := sums.take(slot); c != nil {
			powers = x.unpack(word, powers)
			k = appendKey(k[:0], powers)
			out.push(k, c)
		}
	}
	for slot := x.dense - 1; slot >= 0; slot-- {
		emit(x.low+uint64(slot), slot)
	}
	x.spare = slices.Grow(x.spare[:0], len(x.found))[:len(x.found)]
	x.found, x.spare = sortWords(x.found, x.spare)
	for _, e := range x.found {
		emit(e.word, e.index)
	}
}

// sortWords sorts es by decreasing word, one byte at a time. It returns the
// result, which is es or the equally long spare, and the other of the two.
func sortWords(es, spare []entry) (sorted, other []entry) {
	if len(es) < 64 {
		slices.SortFunc(es, func(x, y entry) int { return cmp.Compare(y.word, x.word) })
		return es, spare
	}
	var varies uint64
	for _, e := range es {
		varies |= e.word ^ es[0].word
	}
	for ; varies != 0; es, spare = spare, es {
		shift := bits.TrailingZeros64(varies) & 63
		varies &^= 0xff << shift
		var next [256]int
		for _, e := range es {
			next[^byte(e.word>>shift)]++
		}
		total := 0
		for d, n := range next {
			next[d], total = total, total+n
		}
		for _, e := range es {
			d := ^byte(e.word >> shift)
			spare[next[d]] = e
			next[d]++
		}
	}
	return es, spare
}

// A wideIndex serves any number of variables and any exponents.
type wideIndex struct {
	a, b   [][]Power
	slotOf map[string]int
	found  list // the monomial of each slot
	powers []Power
	k, cut key
	buf    []uint64
}

func decode(l *list) [][]Power {
	out := make([][]Power, l.len())
	for i := range out {
		out[i] = l.key(i).powers(nil)
	}
	return out
}

// key writes the monomial of s into the storage of k.
func (x *wideIndex) key(k key, s pair) key {
	out, a, b := x.powers[:0], x.a[s.i], x.b[s.j]
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].Var < b[0].Var:
			out, a = append(out, a[0]), a[1:]
		case a[0].Var > b[0].Var:
			out, b = append(out, b[0]), b[1:]
		default:
			out, a, b = append(out, Power{a[0].Var, a[0].Exp + b[0].Exp}), a[1:], b[1:]
		}
	}
	x.powers = append(append(out, a...), b...)
	return appendKey(k[:0], x.powers)
}

func (x *wideIndex) compare(s, t pair) int {
	x.k, x.cut = x.key(x.k, s), x.key(x.cut, t)
	return bytes.Compare(x.k, x.cut)
}

func (x *wideIndex) start(_, _ []int) {
	x.slotOf = make(map[string]int, len(x.slotOf))
	x.found.reset()
}

func (x *wideIndex) slots(i, j, end int) (uint64, []uint64, int) {
	for x.buf = x.buf[:0]; j < end; j++ {
		x.k = x.key(x.k, pair{i, j})
		slot, ok := x.slotOf[string(x.k)]
		if !ok {
			slot = x.found.len()
			x.slotOf[string(x.k)] = slot
			x.found.push(x.k, one)
		}
		x.buf = append(x.buf, uint64(slot))
	}
	return 0, x.buf, x.found.len()
}

func (x *wideIndex) collect(sums accumulator, out *list) {
	for _, e := range sortedOrder(&x.found) {
		if c := sums.take(e.index); c != nil {
			out.push(x.found.key(e.index), c)
		}
	}
}
