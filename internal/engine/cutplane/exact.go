package cutplane

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/engine/program"
	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/lp"
	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/work"
)

// Exact points are tested in two stages. A pass in floats, at the least cost that
// any of the points gives each variable, finds the terms of all failures that cost
// less than 1 + margin. Those terms are then priced for each point in integers.
//
// The first stage loses no failure that costs less than 1. A price in floats is a
// sum of non-negative numbers, nested less than 2^31 deep since slots are int32, so
// it is too large by a factor of at most 1 + 2^−22; and the violation at the end of
// a path is off by at most 2^31 roundings of numbers below 2, which is 2^−20.
const margin = 1.0 / (1 << 19)

// If the points have a common denominator below this, their numerators over it are the
// costs instead. Floats then add exactly up to twice the limit, and need no margin.
const exactBits = 52

// A trial is a list of points to be tested.
type trial struct {
	points []linalg.Vector
	exact  []table   // the costs of each point
	least  []float64 // the costs of the first stage
	limit  float64
}

func newTrial(points []linalg.Vector) *trial {
	den := big.NewInt(1)
	for _, a := range points {
		if den.BitLen() <= exactBits {
			num.LCM(den, a.Den)
		}
	}
	t := &trial{points: points, least: slices.Repeat([]float64{math.Inf(1)}, len(points[0].Num)), limit: 1 + margin}
	whole := den.BitLen() <= exactBits
	if whole {
		t.limit = float64(den.Int64())
	}
	for _, a := range points {
		t.exact = append(t.exact, costTable(a, 0, new(big.Int)))
		for k := range t.least {
			if whole {
				numerator, _ := a.Num[k].Float64()
				t.least[k] = min(t.least[k], numerator*float64(den.Int64()/a.Den.Int64()))
			} else {
				t.least[k] = min(t.least[k], roughly(&a.Num[k], a.Den))
			}
		}
	}
	return t
}

// roughly returns x/y, but 0 near underflow, where rounding up would not be by a small factor.
func roughly(x, y *big.Int) float64 {
	if ratio := linalg.Ratio(x, y); ratio > 0x1p-1000 {
		return ratio
	}
	return 0
}

// near is the part of a graph that the first stage keeps, with its exact prices.
type near struct {
	part    graph
	numbers numbers
	exact   []price   // by slot
	floats  []float64 // storage for reduced costs
	needed  []bool    // by slot: whether its terms need them
}

// violation prices the part in integers, and returns the limit less the least
// price of a wrong output. That is zero if no failure is below the limit.
func (n *near) violation(ctx context.Context, costs table) (*big.Int, error) {
	g, numbers := &n.part, &n.numbers
	numbers.reset(costs, len(g.Terms))
	n.exact = resize(n.exact, g.Len())
	prices, limit := n.exact, numbers.limit()
	prices[program.Zero], prices[program.One] = limit, 0
	for i, role := range g.roles {
		prices[int(program.FirstLeaf)+i] = numbers.cost(int(role))
	}
	for s, terms := range g.Forward() {
		least := limit
		if numbers.width == 1 { // the usual case, which is far quicker on its own
			for _, t := range terms {
				least = min(least, prices[t.A]+prices[t.B])
			}
			prices[s] = least
			continue
		}
		if s%256 == 0 {
			if err := numbers.check(ctx); err != nil {
				return nil, err
			}
		}
		for _, t := range terms {
			least = numbers.min(least, numbers.sum(prices[t.A], prices[t.B]))
		}
		prices[s] = least
	}
	least := limit
	for _, s := range g.wrong {
		least = numbers.min(least, prices[s])
	}
	return new(big.Int).SetBits(slices.Clone(numbers.difference(limit, 0, least))), nil
}

// reduce hands the last exact prices to a pass, as reduced costs in units of about
// the greatest violation. Floats then tell apart all that matters.
func (n *near) reduce(p *pass, violation *big.Int) {
	g, prices, limit, unit := &n.part, n.exact, n.numbers.limit(), violation.BitLen()
	n.floats = resize(n.floats, len(g.Terms))
	n.needed = work.Zeros(n.needed, g.Len())
	for _, s := range g.wrong {
		n.needed[s] = true
	}
	for s := range g.Backward() {
		for j, end := g.span(s); j < end && n.needed[s]; j++ {
			t := g.Terms[j]
			n.floats[j] = scaled(n.numbers.difference(prices[t.A], prices[t.B], prices[s]), unit)
			if prices[t.A] == limit || prices[t.B] == limit { // that stands for any price from there up
				n.floats[j] = math.Inf(1)
			}
			if n.floats[j] <= 1 { // no violation is greater, so no cut goes below another term
				n.needed[t.A], n.needed[t.B] = true, true
			}
		}
	}
	p.graph = *g
	p.reduced, p.limits = n.floats, make([]float64, len(g.wrong))
	for i, s := range g.wrong {
		p.limits[i] = scaled(n.numbers.difference(limit, 0, prices[s]), unit)
	}
	p.prices = work.Zeros(p.prices, g.Len())
	p.prices[program.One] = errorFree
	p.spread(0)
}

// separate returns failures in g of which one violates one of the points, or nil
// if there is no such failure.
func (w *worker) separate(ctx context.Context, g *graph, c *class, t *trial, most int) ([]lp.Cut, error) {
	if !w.below(g, t.least, t.limit) {
		return nil, nil
	}
	w.keep(&w.part, nil)
	for i, a := range t.points {
		gap, err := w.violation(ctx, t.exact[i])
		if err != nil {
			return nil, err
		}
		if gap.Sign() == 0 {
			continue
		}
		// A penalty of gap/2^shift on each error favours failures with few of them. It
		// hides the violation no more once the cheapest failure has under 2^shift.
		for shift := max(firstPenaltyBits, c.penaltyBits/8); ; shift *= 4 {
			violation, err := w.violation(ctx, costTable(a, uint(shift), gap))
			if err != nil {
				return nil, err
			}
			if violation.Sign() > 0 {
				c.penaltyBits = shift
				w.reduce(&w.pass, violation)
				w.costs = work.Zeros(w.costs, len(t.least))
				return w.cuts(ctx, most), ctx.Err()
			}
		}
	}
	return nil, nil
}
