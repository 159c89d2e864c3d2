package cutplane

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/linalg"
	"github.com/x/sltgeo/internal/program"
)

// maxLimit bounds the word that stands for cost 1, so that sums of two prices
// cannot overflow.
const maxLimit = 1 << 61

// A tariff prices errors in machine words. Only syndromes that cost less than
// limit are of interest, so prices saturate there.
type tariff struct {
	costs []uint64 // by variable
	limit uint64
	// blurred says that some cost has been rounded down to zero, so that a
	// price of zero is not exact.
	blurred bool
}

// A pass is one goroutine's min-plus pass over one input.
type pass struct {
	*Search
	input  int
	tariff *tariff // of the last run
	roles  []program.Role
	prices []uint64 // of the cheapest syndrome that reaches each slot

	// A syndrome that reaches s for less than budgets[s] extends to a failure
	// below the limit, through the term via[s] of a later slot.
	budgets []uint64
	via     []program.Use
	near    []program.Use // the terms of those failures, last slot first

	tracer  *program.Tracer
	forced  []int32 // by slot: 1 + the term that a cut must use, or 0
	covered []bool  // by leaf: whether a cut of this pass has it
	leaves  []program.Slot
	entries linalg.Row
	exact   subprogram
}

// growPasses makes sure that there are n passes.
func (s *Search) growPasses(n int) {
	for p := s.model.Program; len(s.passes) < n; {
		s.passes = append(s.passes, &pass{
			Search: s, tracer: p.NewTracer(), covered: make([]bool, len(p.Leaves)),
			prices: make([]uint64, p.Len()), budgets: make([]uint64, p.Len()),
			via: make([]program.Use, p.Len()), forced: make([]int32, p.Len()),
		})
	}
}

// setInput gives each leaf its role: as in the model, but with the index of a
// variable for a coordinate, and absent if it has none.
func (p *pass) setInput(input int, variables []program.Role) {
	p.input, p.roles = input, p.model.Roles(input, p.roles)
	for i, role := range p.roles {
		if role >= 0 {
			p.roles[i] = variables[role]
		}
	}
}

// run prices the input and reports whether it has a failure below the limit.
// If so, it also fills budgets, via and near.
func (p *pass) run(t *tariff) bool {
	prog := p.model.Program
	prices, first := p.prices, prog.FirstOp()
	p.tariff = t
	prices[program.Zero], prices[program.One] = t.limit, 0
	for i, role := range p.roles {
		switch price := &prices[program.FirstLeaf+program.Slot(i)]; role {
		case program.Right:
			*price = 0
		case program.Absent:
			*price = t.limit
		default:
			*price = t.costs[role]
		}
	}
	forward(prog, prices, t.limit)

	found := false
	for value, s := range p.model.Outputs() {
		if value != p.model.Inputs[p.input].Want && prices[s] < t.limit {
			if !found {
				clear(p.budgets)
			}
			found, p.budgets[s], p.via[s] = true, t.limit, program.Use{Slot: program.Dead}
		}
	}
	p.near = p.near[:0]
	for s := program.Slot(len(prices) - 1); found && s >= first; s-- {
		budget := p.budgets[s]
		if budget == 0 || prices[s] == 0 && !t.blurred {
			continue
		}
		for j := prog.Start[s-first]; j < prog.Start[s-first+1]; j++ {
			if a, b := prog.Terms[j].A, prog.Terms[j].B; prices[a]+prices[b] < budget {
				use := program.Use{Slot: s, Term: j}
				p.near = append(p.near, use)
				if budget-prices[b] > p.budgets[a] {
					p.budgets[a], p.via[a] = budget-prices[b], use
				}
				if budget-prices[a] > p.budgets[b] {
					p.budgets[b], p.via[b] = budget-prices[a], use
				}
			}
		}
	}
	return found
}

// forward prices the operations.
func forward(p *program.Program, prices []uint64, limit uint64) {
	out, terms, j := prices[p.FirstOp():], p.Terms, 0
	for i, end := range p.Start[1:] {
		least := limit
		for ; j < int(end); j++ {
			least = min(least, prices[terms[j].A]+prices[terms[j].B])
		}
		out[i] = least
	}
}

// cuts returns failures below the limit, for a tariff with positive costs.
//
// The cheapest may pile up errors that are nearly free, and such weights make
// the program ill-conditioned for no gain. A toll of 2^−b on each error admits
// only failures with under 2^b of them, so those are preferred if there are any.
func (p *pass) cuts(t *tariff) []Cut {
	if !p.run(t) {
		return nil
	}
	cuts, size := p.cheapest(), 0
	for _, cut := range cuts {
		for _, e := range cut.Weight {
			size = max(size, e.Val.BitLen())
		}
	}
	for b := 10; b+2 < min(size, 60); b *= 2 {
		tolled := &tariff{limit: t.limit}
		for _, cost := range t.costs {
			tolled.costs = append(tolled.costs, cost+t.limit>>b)
		}
		if p.run(tolled) {
			return p.cheapest()
		}
	}
	return cuts
}

// cheapest returns failures of the last run. Each is the cheapest through some
// leaf that the cheaper ones have left out.
func (p *pass) cheapest() (cuts []Cut) {
	p.leaves = p.leaves[:0]
	for i, role := range p.roles {
		if s := program.FirstLeaf + program.Slot(i); role >= 0 && p.budgets[s] > 0 {
			p.leaves = append(p.leaves, s)
		}
	}
	slices.SortStableFunc(p.leaves, func(a, b program.Slot) int {
		return cmp.Compare(p.budgets[b]-p.prices[b], p.budgets[a]-p.prices[a])
	})
	clear(p.covered)
	for _, leaf := range p.leaves {
		if len(cuts) < cutsPerInput && !p.covered[leaf-program.FirstLeaf] {
			p.through(leaf)
			cuts = append(cuts, Cut{Weight: p.weight(), Input: p.input, tariff: p.tariff, leaf: leaf})
		}
	}
	return cuts
}

// through traces the cheapest failure of the last run that reads the leaf.
func (p *pass) through(leaf program.Slot) program.Derivation {
	top := leaf
	for ; p.via[top].Slot != program.Dead; top = p.via[top].Slot {
		p.forced[p.via[top].Slot] = 1 + p.via[top].Term
	}
	prog := p.model.Program
	first := prog.FirstOp()
	return p.trace(top, func(s program.Slot) int32 {
		if p.prices[s] == 0 {
			return program.Free
		} else if s < first {
			return 0
		} else if j := p.forced[s]; j != 0 {
			p.forced[s] = 0
			return j - 1
		}
		j := prog.Start[s-first]
		for p.prices[prog.Terms[j].A]+p.prices[prog.Terms[j].B] != p.prices[s] {
			j++
		}
		return j
	})
}

// trace follows the choices from a slot of the output.
func (p *pass) trace(top program.Slot, choose func(program.Slot) int32) program.Derivation {
	p.entries = p.entries[:0]
	return p.tracer.Trace(top, choose, func(leaf int, count *big.Int) {
		p.entries, p.covered[leaf] = append(p.entries, linalg.Entry{Col: int(p.roles[leaf]), Val: count}), true
	})
}

// weight returns the weight of the last trace.
func (p *pass) weight() linalg.Row {
	w := slices.Clone(p.entries)
	slices.Reverse(w)
	return w
}
