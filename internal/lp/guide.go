package lp

import (
	"context"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/x/sltgeo/internal/linalg"
)

// A guide is the dual simplex method in floating point. It keeps the inverse
// of the basis, so that a = inverse·(the basis's right-hand sides).
//
// Entries range over hundreds of binary orders, so no tolerance is absolute:
// a sum counts as zero when it is tiny beside its own terms. That also keeps
// the inverse as sparse as it truly is. Ties in y, which would make it stall,
// are broken by a random infinitesimal part.
type guide struct {
	d           int
	cost        []float64
	cutoff      float64
	terms       []term
	constraints []constraint
	basis       []int
	inverse     []float64 // d×d, a row for each variable
	a, y        []float64
	tiny        []float64 // the infinitesimal part of y
	pivots      int       // so far
	inverted    int       // pivots when the inverse was last made afresh

	rates, sizes []float64 // the entering constraint in terms of the basis
	support      []int     // where rates is not zero
	moves        []move    // by variable

	candidates, violators []candidate
}

// A constraint is terms[start:end]. It has been multiplied by scale, so that
// its largest entry is 1.
type constraint struct {
	start, end       int
	scale            float64
	basic, candidate bool
}

type term struct {
	col int
	val float64
}

const (
	noise     = 1e-11 // a sum this small beside its terms is zero
	drift     = 1e-10 // a residual this large calls for a fresh inverse
	tolerance = 1e-9  // a violation or a difference this small is ignored
)

func zeros[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// minus returns x − y, or 0 if that is only noise.
func minus(x, y float64) float64 {
	if d := x - y; math.Abs(d) > noise*math.Abs(x) {
		return d
	}
	return 0
}

func approximate(x *big.Rat) float64 {
	if x.IsInt() && x.Num().IsInt64() {
		return float64(x.Num().Int64())
	}
	f, _ := x.Float64()
	return f
}

func (g *guide) reset(cost []*big.Rat, cutoff *big.Rat) {
	g.d, g.pivots, g.cutoff = len(cost), 0, math.Inf(1)
	if cutoff != nil {
		g.cutoff = approximate(cutoff) * (1 + tolerance)
	}
	g.cost, g.terms, g.constraints = g.cost[:0], g.terms[:0], g.constraints[:0]
	for k, c := range cost {
		g.cost = append(g.cost, approximate(c))
		g.add(linalg.Row{{Col: k, Val: one}})
	}
	g.a, g.rates, g.sizes, g.moves = zeros(g.a, g.d), zeros(g.rates, g.d), zeros(g.sizes, g.d), zeros(g.moves, g.d)
	g.restart()
	g.shake()
}

// shake renews the infinitesimal part of y, the same way every time.
func (g *guide) shake() {
	var rng rand.PCG
	g.tiny = g.tiny[:0]
	for range g.d {
		g.tiny = append(g.tiny, 1+float64(rng.Uint64())/(1<<64))
	}
}

// restart returns to the basis of the bounds.
func (g *guide) restart() {
	g.inverse, g.y, g.basis = zeros(g.inverse, g.d*g.d), append(g.y[:0], g.cost...), g.basis[:0]
	for k := range g.d {
		g.inverse[k*g.d+k], g.basis = 1, append(g.basis, k)
	}
	for i := range g.constraints {
		g.constraints[i].basic, g.constraints[i].candidate = i < g.d, false
	}
	g.candidates, g.inverted = g.candidates[:0], g.pivots
}

func (g *guide) add(r linalg.Row) {
	start, largest := len(g.terms), 0.0
	for _, e := range r {
		v, _ := e.Val.Float64()
		g.terms, largest = append(g.terms, term{e.Col, v}), max(largest, v)
	}
	for j := range g.terms[start:] {
		g.terms[start+j].val /= largest
	}
	g.constraints = append(g.constraints, constraint{start: start, end: len(g.terms), scale: 1 / largest})
}

func (g *guide) row(i int) []term { return g.terms[g.constraints[i].start:g.constraints[i].end] }

func (g *guide) hash(i int) uint64 {
	h := math.Float64bits(g.constraints[i].scale)
	for _, t := range g.row(i) {
		h = bits.RotateLeft64((h^math.Float64bits(t.val)+uint64(t.col))*0x9e3779b97f4a7c15, 29)
	}
	return h
}

func (g *guide) value() (sum float64) {
	for k, c := range g.cost {
		sum += c * g.a[k]
	}
	return sum
}

// gap returns by how much a misses constraint i, and the size of its terms.
func (g *guide) gap(i int, b side) (gap, size float64) {
	gap = float64(b) * g.constraints[i].scale
	for _, t := range g.row(i) {
		v := t.val * g.a[t.col]
		gap, size = gap-v, size+math.Abs(v)
	}
	return gap, size
}

// locate sets a from the basis.
func (g *guide) locate(sides []side) {
	for j, i := range g.basis {
		g.rates[j] = float64(sides[i]) * g.constraints[i].scale
	}
	for k := range g.a {
		if g.constraints[k].basic {
			g.a[k] = float64(sides[k])
			continue
		}
		sum, size := 0.0, 0.0
		for j, v := range g.inverse[k*g.d:][:g.d] {
			sum, size = sum+v*g.rates[j], size+math.Abs(v*g.rates[j])
		}
		if g.a[k] = 0; math.Abs(sum) > noise*size {
			g.a[k] = sum
		}
	}
}

// drifted reports whether rounding has moved a off the basis's constraints.
func (g *guide) drifted(sides []side) bool {
	return slices.ContainsFunc(g.basis, func(i int) bool {
		gap, size := g.gap(i, sides[i])
		return math.Abs(gap) > drift*size
	})
}

// express writes constraint i in terms of the basis, and returns the squared
// length of the edge along which the multipliers move when it enters.
func (g *guide) express(i int) (length float64) {
	rates, sizes := g.rates, g.sizes[:len(g.rates)]
	clear(rates)
	clear(sizes)
	for _, t := range g.row(i) {
		for j, v := range g.inverse[t.col*g.d:][:len(rates)] {
			rates[j] += t.val * v
			sizes[j] += math.Abs(t.val * v)
		}
	}
	g.support = g.support[:0]
	for j, r := range rates {
		if math.Abs(r) > noise*sizes[j] {
			g.support, length = append(g.support, j), length+r*r
		}
	}
	return 1 + length
}

// eliminate updates a row of the inverse, or y, for a pivot at place p. It
// returns the row's new entry there and its old product with the rates.
func (g *guide) eliminate(row []float64, p int) move {
	m, rates := move{step: row[p] / g.rates[p]}, g.rates[:len(row)]
	if m.step == 0 {
		for _, j := range g.support {
			m.product += row[j] * rates[j]
		}
		return m
	}
	for _, j := range g.support {
		m.product += row[j] * rates[j]
		row[j] = minus(row[j], m.step*rates[j])
	}
	row[p] = m.step
	return m
}

// A move is what a pivot did to a row of the inverse.
type move struct{ step, product float64 }

// pivot puts the constraint just expressed, i, at place p of the basis.
func (g *guide) pivot(i, p int, gap float64) {
	g.eliminate(g.y, p)
	g.eliminate(g.tiny, p)
	g.constraints[g.basis[p]].basic = false
	for j, k := range g.basis {
		if k < g.d {
			g.moves[k] = move{0, g.rates[j]} // the row of a basic bound is a unit vector
		}
	}
	for k := range g.a {
		if !g.constraints[k].basic {
			g.moves[k] = g.eliminate(g.inverse[k*g.d:][:g.d], p)
			g.a[k] = minus(g.a[k], -gap*g.moves[k].step)
		}
	}
	if g.basis[p], g.constraints[i].basic = i, true; i < g.d {
		clear(g.inverse[i*g.d:][:g.d])
		g.inverse[i*g.d+p] = 1
	}
}

// load inverts a basis afresh, as well as floating point can.
func (g *guide) load(ctx context.Context, basis []int) {
	basis = slices.Clone(basis)
	slices.SortFunc(basis, func(i, j int) int { return len(g.row(i)) - len(g.row(j)) })
	g.restart()
	kept := make([]bool, g.d)
	for _, i := range basis {
		if i < g.d {
			kept[i] = true
		}
	}
	for _, i := range basis {
		if i < g.d || ctx.Err() != nil {
			continue
		}
		g.express(i)
		p, best := -1, 0.0
		for _, j := range g.support {
			if r := math.Abs(g.rates[j]); !kept[j] && r > best {
				p, best = j, r
			}
		}
		if p >= 0 {
			g.pivot(i, p, 0)
			kept[p] = true
		}
	}
	for j, y := range g.y {
		g.y[j] = max(y, 0)
	}
	g.shake()
}
