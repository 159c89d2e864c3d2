package cutplane

import (
	"context"
	"math"
	"math/big"
	"math/bits"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
)

// Exact prices are integers up to a limit, which stands for the cost 1 or more. Long ones
// are kept once, in a table, and a slot has only an index. Most slots copy a price, and
// far cells add the same two again and again, so the table stays far shorter than a graph.

// MaxPriceWords bounds the table of one pass: half a gibibyte.
const MaxPriceWords = 1 << 26

// A table holds numbers of equally many words, the lowest word first, with a bit to
// spare: zero, the limit, the cost of each variable, and then any others.
type table struct {
	width int
	words []big.Word
}

// The places in a table.
const (
	limitAt     = 1
	firstCostAt = 2
)

// costTable returns the costs a + penalty/(2^shift·a.Den).
func costTable(a linalg.Vector, shift uint, penalty *big.Int) table {
	var limit, cost big.Int
	limit.Lsh(a.Den, shift)
	t := table{width: limit.BitLen()/bits.UintSize + 1}
	t.words = make([]big.Word, t.width*(firstCostAt+len(a.Num)))
	copy(t.at(limitAt), limit.Bits())
	for k := range a.Num {
		cost.Add(cost.Lsh(&a.Num[k], shift), penalty)
		if cost.Cmp(&limit) > 0 {
			cost.Set(&limit)
		}
		copy(t.at(price(firstCostAt+k)), cost.Bits())
	}
	return t
}

func (t *table) at(i price) []big.Word { return t.words[int(i)*t.width:][:t.width] }

// A price is a number itself if the width is one word, and else its index. Zero is 0.
type price big.Word

// numbers does arithmetic on prices.
type numbers struct {
	table
	sums    []knownSum // a cache, by a hash of the two terms
	scratch []big.Word
}

type knownSum struct{ a, b, sum uint32 }

// reset starts from a table of costs, for a graph with so many terms.
func (n *numbers) reset(costs table, terms int) {
	n.table, n.scratch = table{costs.width, append(n.words[:0], costs.words...)}, resize(n.scratch, costs.width)
	if n.width > 1 {
		n.sums = work.Zeros(n.sums, 1<<min(bits.Len(uint(terms/8)), 16)) // which fits the processor's cache
	}
}

// check returns an error if the pass must stop.
func (n *numbers) check(ctx context.Context) error {
	if len(n.words) > MaxPriceWords {
		return &job.LimitError{What: "words in the exact prices of one input", Limit: MaxPriceWords}
	}
	return ctx.Err()
}

func (n *numbers) limit() price { return n.entry(limitAt) }

func (n *numbers) cost(variable int) price { return n.entry(firstCostAt + variable) }

func (n *numbers) entry(i int) price {
	if n.width == 1 {
		return price(n.words[i])
	}
	return price(i)
}

// sum returns a + b, or the limit if that is less, for a width above one.
func (n *numbers) sum(a, b price) price {
	if a == 0 || b == 0 {
		return a + b
	}
	known := &n.sums[(uint64(a)<<32|uint64(b))*0x9e3779b97f4a7c15>>40&uint64(len(n.sums)-1)]
	if price(known.a) == a && price(known.b) == b {
		return price(known.sum)
	}
	sum := price(limitAt)
	add(n.scratch, n.at(a), n.at(b))
	if less(n.scratch, n.at(limitAt)) {
		sum = price(len(n.words) / n.width)
		n.words = append(n.words, n.scratch...)
	}
	*known = knownSum{uint32(a), uint32(b), uint32(sum)}
	return sum
}

func (n *numbers) min(a, b price) price {
	switch {
	case n.width == 1:
		return min(a, b)
	case a != b && less(n.at(b), n.at(a)):
		return b
	}
	return a
}

// difference returns the words of a + b − c ≥ 0, which last until the next call.
func (n *numbers) difference(a, b, c price) []big.Word {
	switch {
	case n.width == 1:
		n.scratch[0] = big.Word(a + b - c)
	case a+b == c && (a == 0 || b == 0):
		return nil
	default:
		add(n.scratch, n.at(a), n.at(b))
		subtract(n.scratch, n.at(c))
	}
	return n.scratch
}

func add(z, x, y []big.Word) {
	var sum, carry uint
	for i := range z {
		sum, carry = bits.Add(uint(x[i]), uint(y[i]), carry)
		z[i] = big.Word(sum)
	}
}

func subtract(z, x []big.Word) {
	var difference, borrow uint
	for i := range z {
		difference, borrow = bits.Sub(uint(z[i]), uint(x[i]), borrow)
		z[i] = big.Word(difference)
	}
}

func less(x, y []big.Word) bool {
	for i := len(x) - 1; i >= 0; i-- {
		if x[i] != y[i] {
			return x[i] < y[i]
		}
	}
	return false
}

// scaled returns about x/2^shift, and zero only for zero.
func scaled(x []big.Word, shift int) float64 {
	var z big.Int
	f, exponent := linalg.Mantissa(z.SetBits(x))
	return math.Ldexp(f, max(exponent-shift, -1000))
}
