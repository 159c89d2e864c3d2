package lp

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/work"
)

// A guide is the dual simplex method in floating point. It keeps the inverse
// of the basis, so that a = inverse·(the basis's right-hand sides).
//
// Entries range over hundreds of binary orders, so no tolerance is absolute:
// a sum counts as zero when it is tiny beside its own terms. That also keeps
// vectors as sparse as they truly are. Ties in y, which would make it stall,
// are broken by a random infinitesimal part.
//
// The method needs y ≥ 0, which a basis from elsewhere may just miss. A member with
// a negative multiplier is therefore flipped: it stands for the opposite constraint
// "at most reach above the side", whose multiplier is positive. Likewise a bound
// can be anchored at a point above it, and then stands reach below that point. These
// constraints form a box around the start. Whenever the optimum in the box is found,
// the box grows, until none of them is in the basis (the box-step method).
type guide struct {
	d           int
	cost        []float64
	terms       []term
	constraints []constraint
	basis       []int
	inverse     inverse
	a, y        []float64
	tiny        []float64 // the infinitesimal part of y
	dualZoom    int       // y is 2^dualZoom times the multipliers
	reach       float64   // of the box
	extent      float64   // the largest entry of a since it was located
	pivots      int       // so far
	gains       int       // how many more of them may move y

	rates   []float64 // the entering constraint in terms of the basis
	support []term    // the same, without its zeros
	edge    []float64 // along which a leaves the outgoing constraint
	product []float64 // all the edges, combined by the rates

	candidates []candidate
}

// A constraint is terms[start:end]·a ≥ side. It has been divided by 2^shift, so
// that its largest entry lies in [1, 2).
type constraint struct {
	start, end int
	shift      int
	side       float64
	held       float64 // its multiplier while it is outside the basis
	anchor     float64 // for a member: the middle of its box, above side

	absent, basic, flipped, candidate bool
}

type term struct {
	col int
	val float64
}

const (
	noise     = 1e-11 // a sum this small beside its terms is zero
	drift     = 1e-10 // a residual this large calls for a fresh inverse
	tolerance = 1e-9  // a violation or a difference this small is ignored

	// The box starts at about the error of a proximal point. It grows slowly enough
	// that each optimum is a few pivots from the last.
	firstReach  = 1e-6
	reachGrowth = 4
	lastReach   = 1e30
)

// minus returns x − y, or 0 if that is only noise.
func minus(x, y float64) float64 {
	d := x - y
	if math.Abs(d) < noise*math.Abs(x) {
		return 0
	}
	return d
}

func approximate(x *big.Rat) float64 {
	if x.IsInt() && x.Num().IsInt64() {
		return float64(x.Num().Int64())
	}
	f, _ := x.Float64()
	return f
}

func (g *guide) reset(d int) {
	g.d, g.pivots = d, 0
	g.terms, g.constraints = g.terms[:0], g.constraints[:0]
	g.a, g.rates = work.Zeros(g.a, d), work.Zeros(g.rates, d)
	g.edge, g.product = work.Zeros(g.edge, d), work.Zeros(g.product, d)
	g.basis = g.basis[:0]
	for k := range d {
		g.basis = append(g.basis, k)
	}
}

// load starts afresh from a basis, as far as floating point can invert it.
func (g *guide) load(ctx context.Context, basis []int) {
	g.factor(ctx, basis)
	g.y, g.dualZoom = append(g.y[:0], g.cost...), 0
	for i := range g.constraints {
		if held := g.constraints[i].held; held > 0 {
			for _, t := range g.row(i) {
				g.y[t.col] -= held * t.val
			}
		}
	}
	g.inverse.left(g.y)
	for j, y := range g.y {
		if y < 0 && y > -noise {
			g.y[j] = 0
		}
	}
	g.restart()
}

// restart forgets the candidates, and makes a new box.
func (g *guide) restart() {
	for i := range g.constraints {
		c := &g.constraints[i]
		c.candidate, c.flipped, c.anchor = false, false, 0
	}
	g.candidates, g.tiny, g.reach = g.candidates[:0], g.tiny[:0], firstReach
	var rng rand.PCG
	for j, y := range g.y {
		g.constraints[g.basis[j]].flipped = y < 0
		g.tiny = append(g.tiny, g.sign(j)*(1+float64(rng.Uint64())/(1<<64)))
	}
}

// sign returns the sign that the multiplier at place j must keep.
func (g *guide) sign(j int) float64 {
	if g.constraints[g.basis[j]].flipped {
		return -1
	}
	return 1
}

// refactor shortens the inverse and keeps the rest, and reports whether it could.
func (g *guide) refactor(ctx context.Context) bool {
	type multiplier struct{ y, tiny float64 }
	old := make(map[int]multiplier, g.d)
	for j, i := range g.basis {
		old[i] = multiplier{g.y[j], g.tiny[j]}
	}
	g.factor(ctx, g.basis)
	for j, i := range g.basis {
		m, ok := old[i]
		if !ok {
			return false
		}
		g.y[j], g.tiny[j] = m.y, m.tiny
	}
	return true
}

func (g *guide) add(r linalg.Row) {
	start, shift := len(g.terms), 0
	for _, e := range r {
		shift = max(shift, e.Val.BitLen()-1)
	}
	for _, e := range r {
		f, exponent := linalg.Mantissa(e.Val)
		g.terms = append(g.terms, term{e.Col, ldexp(f, exponent-shift)})
	}
	g.constraints = append(g.constraints, constraint{start: start, end: len(g.terms), shift: shift})
}

// ldexp returns f·2^exponent, and is quick for the usual exponents.
func ldexp(f float64, exponent int) float64 {
	if -1000 < exponent && exponent < 1000 {
		return f * math.Float64frombits(uint64(1023+exponent)<<52)
	}
	return math.Ldexp(f, exponent)
}

func (g *guide) row(i int) []term { return g.terms[g.constraints[i].start:g.constraints[i].end] }

// dot returns row·a.
func dot(row []term, a []float64) (sum float64) {
	for _, t := range row {
		sum += t.val * a[t.col]
	}
	return sum
}

// gap returns by how much a misses constraint i, and the size of its terms.
func (g *guide) gap(i int) (gap, size float64) {
	gap = g.target(i)
	for _, t := range g.row(i) {
		v := t.val * g.a[t.col]
		gap, size = gap-v, size+math.Abs(v)
	}
	return gap, size
}

// target returns the value that constraint i has as a member of the basis.
func (g *guide) target(i int) float64 {
	c := &g.constraints[i]
	switch {
	case c.flipped:
		return c.side + c.anchor + g.reach
	case c.anchor > g.reach:
		return c.side + c.anchor - g.reach
	}
	return c.side
}

// locate sets a from the basis.
func (g *guide) locate() {
	for j, i := range g.basis {
		g.a[j] = g.target(i)
	}
	g.inverse.right(g.a, g.product)
	g.extent = 0
	for _, x := range g.a {
		g.extent = max(g.extent, math.Abs(x))
	}
}

// drifted reports whether rounding has moved a off the basis's constraints.
func (g *guide) drifted() bool {
	return slices.ContainsFunc(g.basis, func(i int) bool {
		gap, size := g.gap(i)
		return math.Abs(gap) > drift*size+noise*g.extent/10
	})
}

// express writes constraint i in terms of the basis, and returns the squared
// length of the edge along which the multipliers move when it enters.
func (g *guide) express(i int) (length float64) {
	g.scatter(i)
	g.inverse.left(g.rates)
	g.support = g.support[:0]
	for j, r := range g.rates {
		if r != 0 {
			g.support, length = append(g.support, term{j, r}), length+r*r
		}
	}
	return 1 + length
}

func (g *guide) scatter(i int) {
	clear(g.rates)
	for _, t := range g.row(i) {
		g.rates[t.col] = t.val
	}
}

// pivot puts the constraint just expressed, i, at place p of the basis. The
// edge is that of p, and becomes that of i.
func (g *guide) pivot(i, p int, gap float64) {
	rate := g.rates[p]
	others := slices.DeleteFunc(g.support, func(t term) bool { return t.col == p || g.rates[t.col] == 0 })
	change := g.inverse.push(p, rate, others)
	change.left(g.y)
	change.left(g.tiny)
	g.keepSigns(change.terms)
	entering, leaving := &g.constraints[i], &g.constraints[g.basis[p]]
	if entering.held > 0 {
		g.y[p], g.tiny[p] = max(0, g.y[p]+ldexp(entering.held, g.dualZoom)), math.Abs(g.tiny[p])
	}
	for k, v := range g.edge {
		if v != 0 {
			g.edge[k] = v / rate
			g.a[k] = minus(g.a[k], -gap*g.edge[k])
			g.extent = max(g.extent, math.Abs(g.a[k]))
		}
	}
	leaving.basic, leaving.flipped, leaving.anchor = false, false, 0
	entering.basic, entering.held = true, 0
	g.basis[p] = i
	g.pivots++
}

// release lowers the held multiplier of the constraint just expressed, i, to zero.
func (g *guide) release(i int) {
	held := ldexp(g.constraints[i].held, g.dualZoom)
	for _, t := range g.support {
		g.y[t.col] = minus(g.y[t.col], -held*g.rates[t.col])
	}
	g.keepSigns(g.support)
	g.constraints[i].held = 0
	g.pivots++
}

// keepSigns undoes what rounding has done to the signs of the multipliers at these places.
func (g *guide) keepSigns(places []term) {
	for _, t := range places {
		j, sign := t.col, g.sign(t.col)
		if sign*g.y[j] <= 0 {
			g.y[j], g.tiny[j] = 0, sign*math.Abs(g.tiny[j])
		}
	}
}
