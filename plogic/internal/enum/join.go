package enum

import (
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/poly"
)

// A scratch is the memory that joins share. A join calls nothing that joins.
type scratch struct {
	keysA, keysB, key []uint64
	groupA, groupB    []int32
	start, members    []int32
	triples           []triple
	index             index
	shared            []column
	sum               big.Int
}

// pairsPerRow bounds the pairs of rows in a join, as a multiple of the rows that a
// table may hold, since they take no memory. By default that is minutes of work.
const pairsPerRow = 256

// multiply returns the product of tables, summed over the variables that nothing
// else mentions. It reorders the list.
func (n *network) multiply(tables []*table) *table {
	if len(tables) < 2 {
		tables = append(tables, noVariables, noVariables)[:2]
	}
	// Many tables are paired off with others of the same variables, which keeps the
	// two factors of each product of weights about equally long.
	const searched = 8
	for len(tables) > searched {
		slices.SortStableFunc(tables, func(a, b *table) int {
			return slices.CompareFunc(a.columns, b.columns, func(c, d column) int { return c.variable - d.variable })
		})
		var products []*table
		for pair := range slices.Chunk(tables, 2) {
			products = append(products, n.multiply(slices.Clone(pair)))
		}
		tables = products
	}
	for len(tables) > 2 {
		first, second, least := 0, 1, math.Inf(1)
		for j := range tables {
			for i := range j {
				if cost := n.joinCost(tables[i], tables[j]); cost < least {
					first, second, least = i, j, cost
				}
			}
		}
		tables[first] = n.join(tables[first], tables[second])
		tables = slices.Delete(tables, second, second+1)
	}
	return n.join(tables[0], tables[1])
}

// joinCost estimates the cost of a join, as if rows were spread evenly.
func (n *network) joinCost(a, b *table) float64 {
	pairs := float64(a.rows) * float64(b.rows)
	for _, c := range a.columns {
		if _, shared := b.column(c.variable); shared {
			pairs /= float64(len(n.domains[c.variable]))
		}
	}
	return max(pairs, float64(a.rows), float64(b.rows)) * float64(productCost(&a.weights, &b.weights))
}

func productCost(a, b *weights) int64 {
	const polynomialCost = 1024 // a few microseconds, for short ones
	if a.polys != nil || b.polys != nil {
		return polynomialCost
	}
	return rowCost + int64(wordsFor(a.bits))*int64(wordsFor(b.bits))
}

// layouts returns the variables that a and b share, and those that their join
// keeps. It counts the two tables as one from then on.
func (n *network) layouts(a, b *table, storage []column) (shared, kept layout) {
	shared = layout{columns: n.scratch.shared[:0], width: 1}
	kept = layout{columns: storage, width: 1}
	for x, y := a.columns, b.columns; len(x)+len(y) > 0; {
		if len(x) == 0 || len(y) > 0 && y[0].variable < x[0].variable {
			x, y = y, x
		}
		v := x[0].variable
		x = x[1:]
		if len(y) > 0 && y[0].variable == v {
			y, shared = y[1:], shared.with(v, len(n.domains[v]))
			n.uses[v]--
		}
		if n.uses[v] > 1 {
			kept = kept.with(v, len(n.domains[v]))
		}
	}
	n.scratch.shared = shared.columns
	return shared, kept
}

// match groups the rows of b by their values of the shared variables. Group g is
// members[start[g]:start[g+1]], and row i of a agrees with group groupA[i], which
// may be empty. It returns the number of pairs that agree.
func (s *scratch) match(a, b *table, shared *layout) (pairs int64) {
	s.keysA, s.keysB = a.project(shared, s.keysA), b.project(shared, s.keysB)
	s.index.reset(shared, b.rows, a.rows+b.rows)
	s.groupB = slices.Grow(s.groupB[:0], b.rows)[:b.rows]
	for j := range s.groupB {
		s.groupB[j] = s.index.add(s.keysB[j*shared.width:][:shared.width]) + 1
	}
	// This is a counting sort. Group 0 stays empty, for the rows that match none.
	s.start = slices.Grow(s.start[:0], s.index.n+2)[:s.index.n+2]
	clear(s.start)
	for _, g := range s.groupB {
		s.start[g]++
	}
	for g := 1; g < len(s.start); g++ {
		s.start[g] += s.start[g-1]
	}
	s.members = slices.Grow(s.members[:0], b.rows)[:b.rows]
	for j, g := range slices.Backward(s.groupB) {
		s.start[g]--
		s.members[s.start[g]] = int32(j)
	}
	s.groupA = slices.Grow(s.groupA[:0], a.rows)[:a.rows]
	for i := range s.groupA {
		g := *s.index.slot(s.keysA[i*shared.width:][:shared.width])
		s.groupA[i] = g
		pairs += int64(s.start[g+1] - s.start[g])
	}
	return pairs
}

// join returns the product of two tables, summed over the variables that nothing
// else mentions. It is a hash join. It recycles a and b.
func (n *network) join(a, b *table) *table {
	if a.rows < b.rows {
		a, b = b, a
	}
	s := &n.scratch
	t := n.newTable()
	shared, kept := n.layouts(a, b, t.columns)
	pairs := s.match(a, b, &shared)
	if limit := min(pairsPerRow*int64(n.limits.Terms), math.MaxInt); pairs > limit {
		const what = "joint values in one step of an enumeration"
		work.Abort(&job.LimitError{What: what, Limit: int(limit), Hint: narrower})
	}
	n.spend(a.rows + b.rows)

	expected := float64(min(pairs, int64(n.limits.Terms), 4*int64(a.rows)))
	expected = min(expected, n.jointValues(kept.columns))
	t.layout, t.weights = kept, n.productWeights(t, a, b, pairs, int(expected))
	s.keysA, s.keysB = a.project(&kept, s.keysA), b.project(&kept, s.keysB)
	s.index.reset(&kept, int(expected), int(pairs))
	s.key = slices.Grow(s.key[:0], kept.width)[:kept.width]

	// The weights are multiplied in batches of some milliseconds, between which the
	// limits are checked.
	cost := productCost(&a.weights, &b.weights)
	batch := int(min(1<<14, 1+(1<<23)/cost))
	triples := s.triples[:0]
	flush := func() {
		t.rows = s.index.n
		n.checkRows(float64(t.rows), n.limits.Terms)
		n.checkWords(t.rows, t.width+t.stride)
		t.grow(t.rows)
		n.addProducts(&t.weights, &a.weights, &b.weights, triples)
		n.spend(len(triples))
		n.tick(int(min(cost*int64(len(triples)), math.MaxInt32)))
	}
	for i, g := range s.groupA {
		for _, j := range s.members[s.start[g]:s.start[g+1]] {
			for word := range s.key {
				s.key[word] = s.keysA[i*kept.width+word] | s.keysB[int(j)*kept.width+word]
			}
			triples = append(triples, triple{s.index.add(s.key), int32(i), j})
			if len(triples) == batch {
				flush()
				triples = triples[:0]
			}
		}
	}
	flush()
	s.triples, t.keys = triples, append(t.keys, s.index.keys...)
	n.recycle(a)
	n.recycle(b)
	if t.polys == nil {
		t.measureBits(t.rows)
		n.reduceOften(&t.weights, t.rows)
	}
	return t
}

func (n *network) jointValues(columns []column) float64 {
	product := 1.0
	for _, c := range columns {
		product *= float64(len(n.domains[c.variable]))
	}
	return product
}

// productWeights returns an empty list, in which each weight has room for a sum of
// the given number of products from a and b. It uses the storage of t.
func (n *network) productWeights(t, a, b *table, pairs int64, expectedRows int) weights {
	if a.polys != nil || b.polys != nil {
		return weights{polys: []*poly.Poly{}}
	}
	length := a.bits + b.bits + bits.Len64(uint64(pairs))
	room := min(expectedRows, n.capacity()/wordsFor(length)) * wordsFor(length)
	w := newWeights(slices.Grow(t.words, room), 0, length, t.product.Mul(a.denom, b.denom))
	w.reduced = max(a.reduced, b.reduced)
	return w
}
