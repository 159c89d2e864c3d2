package cutplane

import (
	"math"

	"github.com/x/sltgeo/internal/engine/program"
)

// The price of a slot is the least cost of a syndrome that reaches it: the
// minimum, over its terms, of the sum of the two factors' prices. The reduced cost
// of a term is that sum less the slot's price, so it is never negative.
//
// The violation of a slot is the limit less the cost of the cheapest failure that
// goes through it. At a wrong output that is the limit less its price, and it falls
// by the reduced cost along each term on the way down. The slots with a positive
// violation, and the terms that keep it positive, hold every failure below the limit.

// errorFree is the price of a slot that is reached without errors. Sums keep the
// sign of a zero only if both terms have it, so it differs from the price +0 of
// errors that cost nothing.
var errorFree = math.Copysign(0, -1)

// A pass is one goroutine's memory for pricing a graph.
type pass struct {
	graph
	prices     []float64
	violations []float64      // by slot
	via        []use          // by slot: the term above it in its cheapest failure
	violated   int            // the number of terms that keep the violation positive
	place      []program.Slot // by slot: its number in the last graph that was kept
}

// A use is a term with the slot whose sum has it.
type use struct {
	slot program.Slot
	term int32
}

// price finds the prices when an error of variable k costs costs[k], and returns
// the least of those of the wrong outputs.
func (p *pass) price(g *graph, costs []float64) float64 {
	p.graph, p.prices = *g, resize(p.prices, g.Len())
	prices, never := p.prices, math.Inf(1)
	prices[program.Zero], prices[program.One] = never, errorFree
	leaves := prices[program.FirstLeaf:]
	for i, role := range g.roles {
		switch role {
		case program.Right:
			leaves[i] = errorFree
		case program.Absent:
			leaves[i] = never
		default:
			leaves[i] = costs[role]
		}
	}
	if g.limits == nil {
		priceOperations(prices, g.Start, g.Terms)
	} else {
		priceFurther(prices, g.Start, g.Terms, g.reduced)
	}
	least := never
	for _, s := range g.wrong {
		least = min(least, prices[s])
	}
	return least
}

// priceOperations fills the last of the prices. It is the search's innermost loop, and
// takes a third less time on its own than under [program.Program.Forward].
func priceOperations(prices []float64, start []int32, terms []program.Term) {
	const never = 0x7ff << 52 // the bits of +Inf
	out, j := prices[len(prices)-len(start)+1:], 0
	for i, end := range start[1:] {
		// Prices are ordered as their bits are, and integers compare faster.
		least := int64(never)
		for ; j < int(end); j++ {
			least = min(least, int64(math.Float64bits(prices[terms[j].A]+prices[terms[j].B])))
		}
		out[i] = math.Float64frombits(uint64(least))
	}
}

// priceFurther is [priceOperations] for terms that have costs of their own.
func priceFurther(prices []float64, start []int32, terms []program.Term, costs []float64) {
	out, j := prices[len(prices)-len(start)+1:], 0
	for i, end := range start[1:] {
		least := math.Inf(1)
		for ; j < int(end); j++ {
			if price := prices[terms[j].A] + prices[terms[j].B] + costs[j]; price < least {
				least = price
			}
		}
		out[i] = least
	}
}

// reducedCost returns that of term j of slot s.
func (p *pass) reducedCost(s program.Slot, j int32) float64 {
	price := p.prices[p.Terms[j].A] + p.prices[p.Terms[j].B]
	if p.limits != nil {
		price += p.reduced[j]
	}
	return price - p.prices[s]
}

// isErrorFree reports whether a slot is reached without errors.
func (p *pass) isErrorFree(s program.Slot) bool { return math.Signbit(p.prices[s]) }

// spread finds the violations of all slots below a limit, or below the graph's own limits if it has any.
func (p *pass) spread(limit float64) {
	p.violations, p.via = resize(p.violations, p.Len()), resize(p.via, p.Len())
	violations, via := p.violations, p.via
	clear(violations)
	for i, s := range p.wrong {
		if p.limits != nil {
			limit = p.limits[i]
		}
		violations[s], via[s] = max(0, limit-p.prices[s]), use{slot: program.Dead}
	}
	prices, terms, violated := p.prices, p.Terms, 0
	own, hasOwn := p.reduced, p.limits != nil
	for s := range p.Backward() {
		above, price := violations[s], prices[s]
		if above == 0 || p.isErrorFree(s) {
			continue
		}
		for j, end := p.span(s); j < end; j++ {
			term := terms[j]
			cost := prices[term.A] + prices[term.B]
			if hasOwn {
				cost += own[j]
			}
			below := above - (cost - price)
			if below <= 0 {
				continue
			}
			violated++
			if below > violations[term.A] {
				violations[term.A], via[term.A] = below, use{s, j}
			}
			if below > violations[term.B] {
				violations[term.B], via[term.B] = below, use{s, j}
			}
		}
	}
	p.violated = violated
}

// worst returns the greatest violation.
func (p *pass) worst() (violation float64) {
	for _, s := range p.wrong {
		violation = max(violation, p.violations[s])
	}
	return violation
}

// below prices a graph and reports whether a failure costs less than limit. If so,
// it also finds the violations.
func (p *pass) below(g *graph, costs []float64, limit float64) bool {
	if p.price(g, costs) >= limit {
		return false
	}
	p.spread(limit)
	return true
}
