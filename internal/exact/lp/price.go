package lp

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// The guide pivots on the steepest edge: it brings in the constraint with the
// largest violation per unit of movement in y. Violations and the lengths of
// edges are kept up to date only for a short list of candidates, which a scan
// of all the constraints renews now and then.

type candidate struct {
	constraint int
	gap        float64
	length     float64 // squared
	wanted     int     // the pivot at which it was last violated
}

// patience is how many pivots pass between two scans, and how many candidates a
// scan admits. A scan costs about as much as d/8 pivots.
func (g *guide) patience() int { return 20 + g.d/8 }

// optimise pivots until nothing seems violated, and says whether it got there. It
// starts from a located point. It stops early when its count of pivots reaches last,
// or after so many pivots that move y.
func (g *guide) optimise(ctx context.Context, last, gains int) bool {
	g.gains = gains
	last = min(last, g.pivots+200+20*g.d) // far more than an optimum takes, unless rounding leads in circles
	for g.pivots < last && ctx.Err() == nil {
		g.refresh(ctx)
		g.renew(ctx)
		best := g.price()
		if best == nil && !g.widen() {
			return ctx.Err() == nil && !slices.ContainsFunc(g.a, math.IsNaN)
		}
		scan := min(last, g.pivots+g.patience())
		for ; best != nil && g.pivots < scan; best = g.price() {
			if ctx.Err() != nil || g.gains == 0 || !g.enter(best) {
				return false
			}
			g.refresh(ctx)
		}
	}
	return false
}

// refresh shortens the inverse if that is due, and then finds the point again if it has drifted.
func (g *guide) refresh(ctx context.Context) {
	if !g.inverse.stale() {
		return
	}
	drifted := g.drifted()
	if !g.refactor(ctx) {
		g.load(ctx, g.basis)
		drifted = true
	}
	if drifted {
		g.locate()
	}
}

// violation returns the gap of a constraint, or 0 if that is only noise: beside its
// own terms, or beside the numbers from which a has been computed.
func (g *guide) violation(i int) float64 {
	gap, size := g.gap(i)
	if math.Abs(gap) > tolerance*size+noise*g.extent {
		return gap
	}
	return 0
}

// wants reports whether constraint i should enter when it has this gap: it is
// violated, or it is slack and yet has a multiplier.
func (g *guide) wants(i int, gap float64) bool {
	return gap > 0 || gap < 0 && g.constraints[i].held > 0
}

// renew drops the candidates that have long been satisfied, and admits the
// most violated constraints.
func (g *guide) renew(ctx context.Context) {
	kept := g.candidates[:0]
	for _, c := range g.candidates {
		constraint := &g.constraints[c.constraint]
		constraint.candidate = !constraint.absent && g.pivots-c.wanted < g.patience()
		if constraint.candidate {
			c.gap = g.violation(c.constraint)
			kept = append(kept, c)
		}
	}
	g.candidates = kept
	for i := range g.constraints {
		if c := &g.constraints[i]; c.absent || c.basic || c.candidate {
			continue
		}
		if gap := g.violation(i); g.wants(i, gap) {
			g.candidates = append(g.candidates, candidate{constraint: i, gap: gap, wanted: g.pivots})
		}
	}
	if most := len(kept) + g.patience(); len(g.candidates) > most {
		slices.SortFunc(g.candidates[len(kept):], func(a, b candidate) int {
			return cmp.Compare(math.Abs(b.gap), math.Abs(a.gap))
		})
		g.candidates = g.candidates[:most]
	}
	for n := len(kept); n < len(g.candidates) && ctx.Err() == nil; n++ {
		c := &g.candidates[n]
		g.constraints[c.constraint].candidate, c.length = true, g.express(c.constraint)
	}
}

// price returns the candidate with the steepest edge that wants to enter, or nil.
func (g *guide) price() *candidate {
	for {
		var best *candidate
		steepest := 0.0
		for n := range g.candidates {
			c := &g.candidates[n]
			if !g.wants(c.constraint, c.gap) {
				continue
			}
			c.wanted = g.pivots
			if slope := math.Abs(c.gap) / math.Sqrt(c.length); best == nil || slope > steepest {
				best, steepest = c, slope
			}
		}
		if best == nil {
			return nil
		}
		best.gap = g.violation(best.constraint) // the updates have left some error in it
		if g.wants(best.constraint, best.gap) {
			return best
		}
	}
}

// enter moves the multiplier of a candidate, up if it is violated and down if it is
// slack, until some multiplier is zero. It reports whether that happens.
func (g *guide) enter(c *candidate) bool {
	i, gap, length := c.constraint, c.gap, g.express(c.constraint)
	direction := math.Copysign(1, gap)
	p, step := g.leaving(direction)
	for p >= 0 && !g.trusted(i, p) {
		g.rates[p] = 0
		p, step = g.leaving(direction)
	}
	if gap < 0 && step >= ldexp(g.constraints[i].held, g.dualZoom) {
		g.release(i)
		return true
	}
	if p < 0 {
		return false
	}
	if step > 0 {
		g.gains--
	}
	leaving := g.basis[p]
	g.pivot(i, p, gap)
	for n := range g.candidates {
		other, step, product := &g.candidates[n], 0.0, 0.0
		for _, t := range g.row(other.constraint) {
			step, product = step+t.val*g.edge[t.col], product+t.val*g.product[t.col]
		}
		if step != 0 {
			other.gap = minus(other.gap, gap*step)
			other.length = max(other.length-2*step*product+step*step*length, 1+step*step)
		}
	}
	g.constraints[i].candidate, g.constraints[leaving].candidate = false, true
	*c = candidate{leaving, g.violation(leaving), length / (g.rates[p] * g.rates[p]), g.pivots}
	return true
}

// leaving is the ratio test for the constraint just expressed. It returns the place
// whose multiplier is zero first, or −1, and the length of that step.
func (g *guide) leaving(direction float64) (p int, step float64) {
	step = math.Inf(1)
	for _, t := range g.support {
		if r := direction * g.rates[t.col]; r*g.sign(t.col) > 0 {
			step = min(step, g.y[t.col]/r)
		}
	}
	p, tiniest := -1, math.Inf(1)
	for _, t := range g.support {
		j, r := t.col, direction*g.rates[t.col]
		if r*g.sign(j) <= 0 || g.y[j]/r > step*(1+tolerance) {
			continue
		}
		if g.tiny[j]/r < tiniest {
			p, tiniest = j, g.tiny[j]/r
		}
	}
	return p, step
}

// trusted finds the edge of place p, and reports whether the rate there stands
// clear of its own error, which one step of iterative refinement estimates. A
// pivot on noise would make the basis singular.
func (g *guide) trusted(i, p int) bool {
	clear(g.edge)
	g.edge[p] = 1
	copy(g.product, g.rates)
	g.inverse.right(g.edge, g.product)
	var correction, size float64
	add := func(constraint int, factor float64) {
		for _, t := range g.row(constraint) {
			v := factor * t.val * g.edge[t.col]
			correction, size = correction+v, size+math.Abs(v)
		}
	}
	add(i, 1)
	for _, t := range g.support {
		add(g.basis[t.col], -t.val)
	}
	return math.Abs(correction)+1e-15*size < 1e-3*math.Abs(g.rates[p])
}

// widen enlarges the box if any member belongs to it, and reports whether it did.
func (g *guide) widen() bool {
	boxed := false
	for j, i := range g.basis {
		c := &g.constraints[i]
		boxed = boxed || c.flipped || c.anchor > g.reach
		if c.flipped && g.y[j] == 0 { // nothing pushes it up, so it can go back to its side
			c.flipped, c.anchor, g.tiny[j] = false, c.anchor+g.reach, -g.tiny[j]
		}
	}
	if !boxed || g.reach > lastReach {
		return false
	}
	g.reach *= reachGrowth
	g.locate()
	return true
}
