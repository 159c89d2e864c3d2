package enum

import (
	"math/big"
	"math/bits"
	"slices"
)

// A table gives weights to the joint values of some variables. It lists only the
// rows whose weight is not zero.
//
// A variable's values are numbered from 0, and a row is a key of one or more
// words, in which each variable has a field of bits. So two rows that agree on
// their shared variables are merged by OR.
type table struct {
	layout
	rows int
	keys []uint64
	weights
	product *big.Int // storage for the denominator of a join
}

// A layout places variables, in increasing order, in a key.
type layout struct {
	columns []column
	width   int // in words
	length  int // in bits, if the width is 1
}

// A column is the field of one variable. It lies within one word.
type column struct {
	variable   int
	word       int
	shift, len uint8
}

// with returns l with a last column, for a variable that takes the given number of
// values. A variable with one value needs none.
func (l layout) with(variable, values int) layout {
	l.width = max(l.width, 1)
	if values <= 1 {
		return l
	}
	length := bits.Len(uint(values - 1))
	if l.length+length > 64 {
		l.width, l.length = l.width+1, 0
	}
	l.columns = append(l.columns, column{variable, l.width - 1, uint8(l.length), uint8(length)})
	l.length += length
	return l
}

// column returns the column of a variable, and whether it has one.
func (l *layout) column(variable int) (column, bool) {
	i, ok := slices.BinarySearchFunc(l.columns, variable, func(c column, v int) int { return c.variable - v })
	if !ok {
		return column{}, false
	}
	return l.columns[i], true
}

// code returns the number of the value that a row has in a column.
func (t *table) code(row int, c column) int {
	return int(t.keys[row*t.width+c.word] >> c.shift & (1<<c.len - 1))
}

// project returns the keys of t in another layout, in the memory of buffer. The
// variables that t lacks are 0 there.
func (t *table) project(to *layout, buffer []uint64) []uint64 {
	keys := slices.Grow(buffer[:0], t.rows*to.width)[:t.rows*to.width]
	clear(keys)
	from, rest := t.columns, to.columns
	for len(from) > 0 && len(rest) > 0 {
		source, target := from[0], rest[0]
		if source.variable != target.variable {
			if source.variable < target.variable {
				from = from[1:]
			} else {
				rest = rest[1:]
			}
			continue
		}
		// Columns that are neighbours on both sides move as one field.
		n, length := 1, source.len
		for ; n < min(len(from), len(rest)) && from[n].variable == rest[n].variable; n++ {
			if from[n].word != source.word || rest[n].word != target.word {
				break
			}
			length += from[n].len
		}
		mask := uint64(1)<<length - 1
		i, j := source.word, target.word
		for range t.rows {
			keys[j] |= t.keys[i] >> (source.shift & 63) & mask << (target.shift & 63)
			i, j = i+t.width, j+to.width
		}
		from, rest = from[n:], rest[n:]
	}
	return keys
}

// An index numbers distinct keys as they come.
type index struct {
	width  int
	keys   []uint64
	n      int
	slots  []int32 // 1 + the number of a key, or 0
	direct bool    // a key is its own slot; otherwise this is a hash table with linear probing
}

// reset empties the index, for keys of the layout l. It is expected to hold about
// the given number of them, and to be asked about as often as lookups says.
func (x *index) reset(l *layout, expected, lookups int) {
	// Clearing a slot costs about a sixteenth of hashing a key.
	const maxDirectBits = 26
	x.width, x.keys, x.n = l.width, x.keys[:0], 0
	x.direct = l.width == 1 && l.length <= maxDirectBits && 1<<l.length/16 <= lookups
	if x.direct {
		x.resize(1 << l.length)
	} else {
		x.resize(4 << bits.Len(uint(expected)))
	}
}

func (x *index) resize(slots int) {
	x.slots = slices.Grow(x.slots[:0], slots)[:slots]
	clear(x.slots)
	for i := range x.n {
		*x.probe(x.keys[i*x.width : (i+1)*x.width]) = int32(i + 1)
	}
}

// slot returns the place of a key.
func (x *index) slot(key []uint64) *int32 {
	if x.direct {
		return &x.slots[key[0]]
	}
	return x.probe(key)
}

func (x *index) probe(key []uint64) *int32 {
	var hash uint64
	for _, word := range key {
		hash = (hash ^ hash>>32 ^ word ^ word>>32) * 0x9e3779b97f4a7c15 // 2⁶⁴ over the golden ratio
	}
	for i := int(hash >> 33); ; i++ {
		slot := &x.slots[i&(len(x.slots)-1)]
		if *slot == 0 {
			return slot
		}
		if stored := x.keys[int(*slot-1)*x.width:]; stored[0] == key[0] && slices.Equal(stored[1:x.width], key[1:]) {
			return slot
		}
	}
}

// add returns the number of a key, which may be new.
func (x *index) add(key []uint64) int32 {
	slot := x.slot(key)
	if *slot != 0 {
		return *slot - 1
	}
	if len(x.keys)+len(key) > cap(x.keys) {
		x.keys = slices.Grow(x.keys, len(x.keys)+len(key)) // doubling leaves less garbage than append
	}
	x.keys = append(x.keys, key...)
	x.n++
	*slot = int32(x.n)
	if !x.direct && 2*x.n > len(x.slots) {
		x.resize(4 * len(x.slots))
	}
	return int32(x.n - 1)
}
