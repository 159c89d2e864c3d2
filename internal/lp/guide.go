package lp

import (
	"context"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/x/sltgeo/internal/linalg"
)

// A guide is the dual simplex method in floating point. It keeps the inverse
// of the basis, so that a = inverse·(the basis's right-hand sides).
//
// Entries range over hundreds of binary orders, so no tolerance is absolute:
// a sum counts as zero when it is tiny beside its own terms. That also keeps
// the inverse as sparse as it truly is. The cost is perturbed, which removes
// ties and with them stalling.
type guide struct {
	d       int
	cost    []float64
	cutoff  float64
	terms   []term
	start   []int     // constraint i is terms[start[i]:start[i+1]]
	scale   []float64 // 1/length of each constraint
	basis   []int
	inverse []float64 // d×d, a row for each variable
	a, y    []float64

	rates, sizes []float64 // the entering constraint in terms of the basis
	support      []int     // where rates is not zero
	cursor       int       // where pricing resumes
}

type term struct {
	col int
	val float64
}

const (
	noise        = 1e-10 // of a sum, relative to its terms
	tolerance    = 1e-9  // of a violation, likewise
	perturbation = 1e-7
)

func zeros(s []float64, n int) []float64 {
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
	g.d, g.cursor, g.cutoff = len(cost), 0, math.Inf(1)
	if cutoff != nil {
		g.cutoff = approximate(cutoff) * (1 + 10*perturbation)
	}
	g.cost, g.terms, g.start, g.scale = g.cost[:0], g.terms[:0], append(g.start[:0], 0), g.scale[:0]
	state := uint64(1)
	for _, c := range cost {
		state = state*6364136223846793005 + 1442695040888963407
		g.cost = append(g.cost, approximate(c)*(1+perturbation*float64(state>>11)/(1<<53)))
	}
	g.a, g.rates, g.sizes = zeros(g.a, g.d), zeros(g.rates, g.d), zeros(g.sizes, g.d)
	g.restart()
}

// restart returns to the basis of the bounds.
func (g *guide) restart() {
	g.inverse, g.y, g.basis = zeros(g.inverse, g.d*g.d), append(g.y[:0], g.cost...), g.basis[:0]
	for k := range g.d {
		g.inverse[k*g.d+k], g.basis = 1, append(g.basis, k)
	}
}

func (g *guide) add(r linalg.Row) {
	square := 0.0
	for _, e := range r {
		v, _ := e.Val.Float64()
		g.terms, square = append(g.terms, term{e.Col, v}), square+v*v
	}
	g.start, g.scale = append(g.start, len(g.terms)), append(g.scale, 1/math.Sqrt(min(square, math.MaxFloat64)))
}

func (g *guide) row(i int) []term { return g.terms[g.start[i]:g.start[i+1]] }

func (g *guide) hash(i int) (h uint64) {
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

// optimise pivots until nothing seems violated, and says whether it got there.
func (g *guide) optimise(ctx context.Context, sides []side) bool {
	for k := range g.a {
		sum, size := 0.0, 0.0
		for j, v := range g.inverse[k*g.d : (k+1)*g.d] {
			if v != 0 && sides[g.basis[j]] == 1 {
				sum, size = sum+v, size+math.Abs(v)
			}
		}
		if g.a[k] = 0; math.Abs(sum) > noise*size {
			g.a[k] = sum
		}
	}
	for pivots := 0; pivots < 1000+100*g.d && ctx.Err() == nil; pivots++ {
		i, violation := g.price(sides)
		if i < 0 {
			return !math.IsNaN(g.value())
		}
		g.express(i)
		p, least := -1, math.Inf(1)
		for _, j := range g.support {
			if r := g.rates[j]; r > 0 && g.y[j]/r < least {
				p, least = j, g.y[j]/r
			}
		}
		if p < 0 {
			break
		}
		g.pivot(i, p, violation)
	}
	return false
}

// price returns a much violated constraint and its violation, or −1. Once it
// has one, it looks no further than a window of the constraints.
func (g *guide) price(sides []side) (worst int, violation float64) {
	worst, most, window := -1, 0.0, 200+2*g.d
	for seen := 0; seen < len(sides) && (worst < 0 || seen < window); seen++ {
		if g.cursor++; g.cursor >= len(sides) {
			g.cursor = 0
		}
		i := g.cursor
		if sides[i] == absent {
			continue
		}
		gap, size := float64(sides[i]), 0.0
		for _, t := range g.row(i) {
			v := t.val * g.a[t.col]
			gap, size = gap-v, size+math.Abs(v)
		}
		if gap*g.scale[i] > most && gap > tolerance*size {
			worst, most, violation = i, gap*g.scale[i], gap
		}
	}
	return worst, violation
}

// express writes constraint i in terms of the basis.
func (g *guide) express(i int) {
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
			g.support = append(g.support, j)
		}
	}
}

// pivot puts the constraint just expressed, i, at place p of the basis.
func (g *guide) pivot(i, p int, violation float64) {
	eliminate := func(row []float64) float64 {
		f := row[p] / g.rates[p]
		for _, j := range g.support {
			row[j] = minus(row[j], f*g.rates[j])
		}
		row[p] = f
		return f
	}
	eliminate(g.y)
	for k := range g.a {
		if row := g.inverse[k*g.d : (k+1)*g.d]; row[p] != 0 {
			g.a[k] = minus(g.a[k], -violation*eliminate(row))
		}
	}
	g.basis[p] = i
}

// load inverts a basis afresh, as well as floating point can.
func (g *guide) load(ctx context.Context, basis []int) {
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
}
