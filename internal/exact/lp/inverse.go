package lp

import (
	"context"
	"math"
	"math/bits"
	"slices"
)

// An inverse is that of a basis, in product form. The bounds have the identity,
// and each exchange multiplies it by a matrix that differs from the identity in
// one row. A fresh inverse is a sparse LU factorisation written in that form.
type inverse struct {
	exchanges []exchange
	terms     []term

	fresh  int // the size after the last factorisation
	effort int // its work, less what later exchanges have added to solving
}

// An exchange replaces the member at a place by a vector which has the rate
// there and the terms elsewhere.
type exchange struct {
	place int
	rate  float64
	terms []term
}

func (v *inverse) push(place int, rate float64, terms []term) exchange {
	v.terms = append(v.terms, terms...)
	e := exchange{place, rate, v.terms[len(v.terms)-len(terms):]}
	v.exchanges = append(v.exchanges, e)
	return e
}

func (v *inverse) size() int { return len(v.terms) + len(v.exchanges) }

// stale reports whether it is time to factor again.
func (v *inverse) stale() bool { return v.effort < 0 }

// left restates a combination of the members before e as one of those after it.
func (e *exchange) left(x []float64) {
	f := x[e.place] / e.rate
	for _, t := range e.terms {
		x[t.col] = minus(x[t.col], f*t.val)
	}
	x[e.place] = f
}

// left replaces x by x·inverse: it writes x in terms of the basis.
func (v *inverse) left(x []float64) {
	for i := range v.exchanges {
		if e := &v.exchanges[i]; x[e.place] != 0 {
			e.left(x)
		}
	}
}

// right replaces x by inverse·x, the point at which the basis has the values x.
// It does the same for z, but leaves its noise in.
func (v *inverse) right(x, z []float64) {
	z = z[:len(x)]
	for i := len(v.exchanges) - 1; i >= 0; i-- {
		e := &v.exchanges[i]
		sum, size, other := x[e.place], 0.0, z[e.place]
		for _, t := range e.terms {
			term := t.val * x[t.col]
			sum, size, other = sum-term, size+math.Abs(term), other-t.val*z[t.col]
		}
		if math.Abs(sum) < noise*size {
			sum = 0
		}
		x[e.place], z[e.place] = sum/e.rate, other/e.rate
	}
	v.effort -= 2 * (v.size() - v.fresh)
}

// factor inverts a basis, with its shortest rows first. A row that seems to
// depend on the others is left out, so a bound stays in its stead.
func (g *guide) factor(ctx context.Context, basis []int) {
	e := g.eliminate(basis)
	slices.SortFunc(e.rows, func(i, j int) int { return e.width(i) - e.width(j) })
	for _, i := range e.rows {
		if ctx.Err() == nil {
			e.insert(i, 0)
		}
	}
	e.finish()
}

// An elimination builds a fresh inverse, one row at a time.
type elimination struct {
	*guide
	rows         []int  // on offer
	closed       []bool // by place: whether it has its member
	open         int    // places
	uses         []int  // by place: the rows on offer that have an entry there
	exchangeAt   []int  // by place: 1 + the index of its exchange of L, or 0
	touched, due bitSet // places and exchanges
	upper        []exchange
	lower, rest  []term
}

// eliminate starts from the bounds among the constraints, and offers the others.
func (g *guide) eliminate(constraints []int) elimination {
	e := elimination{guide: g, closed: make([]bool, g.d), open: g.d, uses: make([]int, g.d)}
	e.exchangeAt, e.touched, e.due = make([]int, g.d), make(bitSet, g.d/64+1), make(bitSet, g.d/64+1)
	clear(g.rates)
	for _, i := range constraints {
		if i < g.d {
			e.closed[i] = true
			e.open--
			continue
		}
		e.rows = append(e.rows, i)
		for _, t := range g.row(i) {
			e.uses[t.col]++
		}
	}
	for k, i := range g.basis {
		g.constraints[i].basic, g.basis[k] = false, k
	}
	g.inverse = inverse{exchanges: g.inverse.exchanges[:0], terms: g.inverse.terms[:0]}
	return e
}

// width returns how many entries row i has at open places.
func (e *elimination) width(i int) (n int) {
	for _, t := range e.row(i) {
		if !e.closed[t.col] {
			n++
		}
	}
	return n
}

// insert gives row i a place that few later rows use, unless no pivot exceeds
// least. What the row has at the places still open gives an exchange of L, and the
// rest one of U.
func (e *elimination) insert(i int, least float64) {
	for _, t := range e.row(i) {
		e.uses[t.col]--
	}
	e.reduce(i)
	lower, rest, largest := e.lower[:0], e.rest[:0], 0.0
	for j := range e.touched.drain {
		r := e.rates[j]
		e.rates[j] = 0
		switch {
		case r == 0:
		case e.closed[j]:
			rest = append(rest, term{j, r})
		default:
			lower, largest = append(lower, term{j, r}), max(largest, math.Abs(r))
		}
	}
	e.lower, e.rest = lower, rest
	best := -1
	for n, t := range lower {
		stable := math.Abs(t.val) >= largest/16 // threshold pivoting, which bounds the growth of entries
		if stable && (best < 0 || e.uses[t.col] < e.uses[lower[best].col]) {
			best = n
		}
	}
	if best < 0 || largest <= least {
		return
	}
	pivot := lower[best]
	e.inverse.push(pivot.col, pivot.val, slices.Delete(lower, best, best+1))
	e.exchangeAt[pivot.col] = len(e.inverse.exchanges)
	e.closed[pivot.col], e.basis[pivot.col] = true, i
	e.open--
	if len(rest) > 0 {
		e.upper, e.rest = append(e.upper, exchange{pivot.col, 1, rest}), rest[len(rest):]
	}
}

// reduce is [inverse.left] on row i, for rates that are zero before. It visits only the
// places and the exchanges that the row reaches, each of which reaches only later ones.
func (e *elimination) reduce(i int) {
	touch := func(terms []term) {
		for _, t := range terms {
			e.touched.add(t.col)
			if n := e.exchangeAt[t.col]; n > 0 {
				e.due.add(n - 1)
			}
		}
		e.inverse.effort += len(terms)
	}
	for _, t := range e.row(i) {
		e.rates[t.col] = t.val
	}
	touch(e.row(i))
	for n := range e.due.drain {
		if x := &e.inverse.exchanges[n]; e.rates[x.place] != 0 {
			x.left(e.rates)
			touch(x.terms)
		}
	}
}

// A bitSet has a bit for each number.
type bitSet []uint64

func (s bitSet) add(n int) { s[n/64] |= 1 << (n % 64) }

// drain removes the least member and yields it, until there is none. Larger ones may be added meanwhile.
func (s bitSet) drain(yield func(int) bool) {
	for word := range s {
		for s[word] != 0 {
			bit := bits.TrailingZeros64(s[word])
			s[word] &^= 1 << bit
			if !yield(64*word + bit) {
				return
			}
		}
	}
}

// finish appends the exchanges of U, in reverse.
func (e *elimination) finish() {
	v := &e.inverse
	for _, u := range slices.Backward(e.upper) {
		v.push(u.place, u.rate, u.terms)
	}
	for _, i := range e.basis {
		e.constraints[i].basic = true
	}
	v.fresh = v.size()
	v.effort += 2000 + 100*e.d // about the rest of its work, in sorting and in maps
}
