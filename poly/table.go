package poly

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
)

// An entry is the index of a monomial with a word that sorts or finds it.
type entry struct {
	word  uint64
	index int
}

// A hashTable numbers words as they come. It uses linear probing, and is at most half full.
type hashTable struct {
	cells []entry // 2^k of them; the index is the number plus one
	words []entry
	buf   []int32
}

func (t *hashTable) reset() {
	clear(t.cells)
	t.words = t.words[:0]
}

// reserve makes room for n more words, and returns space for their numbers.
func (t *hashTable) reserve(n int) []int32 {
	if need := 2 * (len(t.words) + n); need > len(t.cells) {
		t.cells = make([]entry, 1<<bits.Len(uint(need)))
		for _, e := range t.words {
			*probe(t.cells, e.word) = entry{e.word, e.index + 1}
		}
	}
	t.buf = slices.Grow(t.buf[:0], n)[:n]
	return t.buf
}

func (t *hashTable) slot(word uint64) int {
	e := probe(t.cells, word)
	if e.index == 0 {
		t.words = append(t.words, entry{word, len(t.words)})
		*e = entry{word, len(t.words)}
	}
	return e.index - 1
}

// probe returns the cell of word, or the free one for it.
func probe(cells []entry, word uint64) *entry {
	const golden = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio, which spreads arithmetic progressions evenly
	h, _ := bits.Mul64(word*golden, uint64(len(cells)))
	for cells[h].word != word && cells[h].index != 0 {
		h = (h + 1) & uint64(len(cells)-1)
	}
	return &cells[h]
}

// sortWords sorts es by decreasing word: a radix sort from the lowest byte up, which
// skips the bits that all words share. It saves a sparse product a third of its time. It
// returns the result, which is es or spare, and the other of the two.
func sortWords(es, spare []entry) (sorted, other []entry) {
	const few = 64 // too few to repay a table of 256 counts for each byte
	if len(es) < few {
		slices.SortFunc(es, func(x, y entry) int { return cmp.Compare(y.word, x.word) })
		return es, spare
	}
	spare = slices.Grow(spare[:0], len(es))[:len(es)]
	var varies uint64
	for _, e := range es {
		varies |= e.word ^ es[0].word
	}
	for ; varies != 0; es, spare = spare, es {
		shift := bits.TrailingZeros64(varies) & 63 // the mask only spares the compiler a test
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

// sortedOrder lists the terms of l by decreasing key. The first eight bytes decide most comparisons.
func sortedOrder(l *list) []entry {
	order := make([]entry, l.len())
	for i := range order {
		var head [8]byte
		copy(head[:], l.key(i))
		order[i] = entry{binary.BigEndian.Uint64(head[:]), i}
	}
	slices.SortFunc(order, func(x, y entry) int {
		if x.word != y.word {
			return cmp.Compare(y.word, x.word)
		}
		return bytes.Compare(l.key(y.index), l.key(x.index))
	})
	return order
}
