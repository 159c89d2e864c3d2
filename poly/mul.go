package poly

// The product of a and b is a table of pairs (i, j), each standing for the
// product of two terms. The term order respects multiplication, so monomials
// decrease along each row and down each column, and the pairs above a given
// monomial form a staircase. Staircases at sampled monomials cut the table into
// bands of similar size that share no monomial. Each band is summed apart, in
// cache and on any core, and the results are joined end to end (bands.go).
//
// Within a band, an index gives each monomial a slot (index.go), and an
// accumulator sums the coefficients in the slots (accumulate.go). A dense product
// is interpolated instead (dense.go), if the estimates of cost.go favour that.
//
// Each of these stays for a measured gain. Bands make a product with millions of terms
// four times faster even on one core, and interpolation makes a dense one two to eight
// times faster. Package mpoly has a plain product of its own: it is for the checker of
// proofs, which must stay short, and whose operands are tiny.

import (
	"context"
	"math/big"
	"sync/atomic"
)

// Mul returns p·q.
func (p *Poly) Mul(ctx context.Context, q *Poly) (*Poly, error) {
	return run(ctx, func(c *calc) (*Poly, error) { return c.mul(p, q) }, p, q)
}

// MulTrunc returns the terms of p·q of total degree at most order, without
// computing the others.
func (p *Poly) MulTrunc(ctx context.Context, q *Poly, order int) (*Poly, error) {
	return run(ctx, func(c *calc) (*Poly, error) {
		return c.mulTrunc(p.Truncate(order), q.Truncate(order), order)
	}, p, q)
}

func (c *calc) mul(p, q *Poly) (*Poly, error) {
	if p.Degree() > MaxDegree-max(q.Degree(), 0) {
		return nil, errDegree
	}
	return c.mulTrunc(p, q, MaxDegree)
}

// Tests move these to force each path on small operands.
var (
	// minBand is the least number of pairs worth a band: some 100 µs of work on
	// short coefficients, against a few to hand the band to a core.
	minBand = 1 << 16
	// gridBias scales the work of the table before it is compared with that of interpolation.
	gridBias = 1.0
)

type pair struct{ i, j int }

// A product is what the bands of one multiplication share.
type product struct {
	*calc
	a, b         list  // a is the shorter, and gives the rows
	aBits, bBits int   // of their longest coefficients
	first        []int // where each row starts, after truncation
	before       []int // the number of pairs in the rows before each, and then in all
	newIndex     func() index
	newSums      func() accumulator
	pairWork     float64
	terms, bytes atomic.Int64 // of the bands finished
}

func (c *calc) mulTrunc(p, q *Poly, order int) (*Poly, error) {
	if p.IsZero() || q.IsZero() {
		return zero, nil
	}
	if p.Len() > q.Len() {
		p, q = q, p
	}
	vars, a, b := align(p, q)
	m := newProduct(c, a, b, order)
	if m.pairs() == 0 {
		return zero, nil
	}
	terms := 0
	if len(vars) == len(p.vars)+len(q.vars) { // no variable is shared, so each pair gives a term
		terms = m.pairs()
	}
	den := new(big.Int).Mul(p.den, q.den)
	if err := c.fits(float64(terms), float64(max(m.aBits+m.bBits-1, den.BitLen())), 0); err != nil {
		return nil, err
	}
	if err := c.spend(callWork + byteWork*float64(a.bytes()+b.bytes())); err != nil {
		return nil, err
	}
	out, err := m.multiply(len(vars))
	if err != nil {
		return nil, err
	}
	return canonical(vars, out, den).Truncate(order), nil // interpolation finds all the terms
}

// newProduct returns the table of the pairs whose degree is at most order.
func newProduct(c *calc, a, b list, order int) *product {
	m := &product{calc: c, a: a, b: b, aBits: a.maxBits(), bBits: b.maxBits()}
	m.first, m.before = make([]int, a.len()), make([]int, a.len()+1)
	for i := range m.first {
		m.first[i] = b.above(order - a.key(i).degree())
		m.before[i+1] = m.before[i] + b.len() - m.first[i]
	}
	m.pairWork = mulWork(float64(m.aBits), float64(m.bBits))
	if !m.inWords() {
		m.pairWork += bigWork
	}
	return m
}

func (m *product) pairs() int { return m.before[m.a.len()] }

// multiply returns the terms of the product by the method that should be fastest.
func (m *product) multiply(vars int) (list, error) {
	packed := pack(&m.a, 1, &m.b, vars)
	if packed == nil {
		var shared wideIndex
		shared.a, shared.hashA = decode(&m.a)
		shared.b, shared.hashB = decode(&m.b)
		m.newIndex = func() index {
			own := shared
			return &own
		}
		m.pairWork += byteWork * float64(len(m.a.keys)/m.a.len()+len(m.b.keys)/m.b.len()) // to merge two monomials
		return m.sumTable(m.pairs())
	}
	length := m.sumBits()
	gridWork, points := packed.gridWork(length)
	faster := vars > 0 && gridWork < gridBias*float64(m.pairs())*m.pairWork
	if faster && m.fits(points, 0, gridBytes(points, length)) == nil {
		if err := m.spend(gridWork + points*termWork); err != nil {
			return list{}, err
		}
		return m.interpolate(packed, &m.a, &m.b, length)
	}
	m.newIndex = func() index { return &packedIndex{packing: packed} }
	return m.sumTable(int(min(float64(m.pairs()), float64(packed.span()), points)))
}

// sumTable sums the pairs, which have at most the given number of different monomials.
func (m *product) sumTable(monomials int) (list, error) {
	resultWork := float64(monomials) * (termWork + copyWork(float64(m.aBits+m.bBits)))
	if err := m.spend(float64(m.pairs())*m.pairWork + resultWork); err != nil {
		return list{}, err
	}
	m.newSums = m.accumulators()
	return m.sumBands(m.cuts(m.pairs() / m.bandSize(monomials)))
}

// bandSize returns how many pairs a band should have.
func (m *product) bandSize(monomials int) int {
	// Fewer pairs are enough if each takes longer than finding its slot does.
	const slotWork = 16
	size := int(float64(minBand) / max(1, m.pairWork/slotWork))

	// A band must repay its two staircases. One takes a comparison for each row and
	// each column or, by galloping, a few for each row.
	const gallop, pairsPerComparison = 8, 16
	size = max(size, pairsPerComparison*min(m.a.len()+m.b.len(), gallop*m.a.len()))

	// It is the slots that must fit the cache, so a band grows if many pairs share
	// one. It grows only so far, to leave enough bands for all cores.
	const sharing, mostGrowth = 4, 8
	return size * min(mostGrowth, 1+m.pairs()/monomials/sharing)
}
