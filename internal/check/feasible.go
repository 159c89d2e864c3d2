package check

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/work"
)

// A cost vector is feasible if on every input each wrong output costs at least 1.
// [costProgram.feasible] decides that, exactly, by running the program.
//
// Exact numbers are slow, so for each input the program is first cut down. Give each
// coordinate a lower bound on its cost under all the vectors. A failure that costs
// less than 1 has a bound below 1, so a term that lies on no such failure can be
// dropped, and a run of what is left finds a cost below 1 if the whole would.

func (m *Model) checkFeasible(ctx context.Context, costs []vector) error {
	bounds := lowerBounds(costs)
	p, err := m.unfold(ctx, costs, bounds)
	if err != nil {
		return err
	}
	var inputs []Input
	seen := map[string]bool{}
	for _, in := range m.Inputs {
		key := fmt.Sprint(in.Want, in.Values)
		if !seen[key] {
			seen[key], inputs = true, append(inputs, in)
		}
	}
	slicers := make([]slicer, work.Workers(len(inputs)))
	return work.For(ctx, "inputs checked", len(inputs), func(worker, n int) error {
		slice := slicers[worker].slice(p, inputs[n], bounds)
		return work.For(ctx, "", len(costs), func(_, i int) error {
			ok, err := slice.feasible(ctx, costs[i])
			if err == nil && !ok {
				const format = "under cost vector %d a syndrome changes the output on %.40q for less than 1"
				return Invalid(format, i+1, inputs[n].Name)
			}
			return err
		})
	})
}

// feasible reports whether each output of a slice costs at least 1.
func (p *costProgram) feasible(ctx context.Context, a vector) (bool, error) {
	costs := linalg.Ints(p.registers) // over the denominator of a
	for k, r := range p.coordinates {
		costs[r].Set(a.numerators[k])
	}
	costs[zero].SetInt64(0)
	costs[infinite].Set(a.denominator)
	var sum big.Int
	for i, s := range p.instructions {
		if i%256 == 0 && ctx.Err() != nil {
			return false, ctx.Err()
		}
		least := &costs[s.old]
		if sum.Add(&costs[s.a], &costs[s.b]).Cmp(least) < 0 {
			least = &sum
		}
		costs[s.to].Set(least)
	}
	return !slices.ContainsFunc(p.outputs, func(r register) bool { return costs[r].Cmp(a.denominator) < 0 }), nil
}

// A bound is a lower bound on a cost, in fixed point.
type bound uint32

// one is the bound of an infinite cost. A sum of two does not overflow.
const one bound = 1 << 30

// lowerBounds returns a bound on each coordinate's cost under all the vectors.
func lowerBounds(costs []vector) []bound {
	bounds := slices.Repeat([]bound{one}, len(costs[0].numerators))
	var floor big.Int
	for _, a := range costs {
		for k, cost := range a.numerators {
			if cost.Cmp(a.denominator) < 0 {
				floor.Mul(cost, big.NewInt(int64(one)))
				bounds[k] = min(bounds[k], bound(floor.Quo(&floor, a.denominator).Uint64()))
			}
		}
	}
	return bounds
}

// A slicer holds one goroutine's tables, by register of the whole program.
type slicer struct {
	low     []bound    // on its cost
	free    []bool     // its cost is 0 under every vector, which a bound of 0 does not show
	ceiling []bound    // a cost from there up gives no wrong output for less than 1
	renamed []register // its register in the slice
}

// slice returns the part of p that can give a wrong output for less than 1 on an
// input. Its outputs are the wrong ones, and the input is built in.
func (t *slicer) slice(p *costProgram, in Input, bounds []bound) *costProgram {
	if t.low == nil {
		n := p.registers
		*t = slicer{make([]bound, n), make([]bool, n), make([]bound, n), make([]register, n)}
	}
	t.load(p, in, bounds)
	wrong := slices.Delete(slices.Clone(p.outputs), in.Want, in.Want+1)
	t.bound(p, wrong)

	slice := &costProgram{registers: p.loaded, loaded: p.loaded, coordinates: p.coordinates}
	slice.progress = 0.5 // its length cannot be foreseen, so its room doubles
	for _, s := range p.instructions {
		to := infinite
		if ceiling := t.ceiling[s.to]; t.free[s.to] {
			to = zero
		} else if t.low[s.to] < ceiling {
			if t.low[s.old] < ceiling {
				to = t.renamed[s.old]
			}
			if t.low[s.a]+t.low[s.b] < ceiling {
				to = slice.relax(to, t.renamed[s.a], t.renamed[s.b])
			}
		}
		t.renamed[s.to] = to
	}
	for _, r := range wrong {
		slice.outputs = append(slice.outputs, t.renamed[r])
	}
	slice.reuseRegisters()
	return slice
}

// load fills in the tables for the constants and the hypotheses.
func (t *slicer) load(p *costProgram, in Input, bounds []bound) {
	set := func(r register, low bound, renamed register) {
		t.low[r], t.free[r], t.renamed[r] = low, renamed == zero, renamed
	}
	for k, r := range p.coordinates {
		set(r, bounds[k], r)
	}
	for i, values := range p.given {
		for _, r := range values {
			set(r, one, infinite)
		}
		set(values[in.Values[i]], 0, zero)
	}
	set(zero, 0, zero)
	set(infinite, one, infinite)
}

// bound runs the program forward on bounds, and then backward: if a sum matters below
// some ceiling, then one of its terms matters below that ceiling less the other's bound.
func (t *slicer) bound(p *costProgram, wrong []register) {
	low, free, ceilings := t.low, t.free, t.ceiling
	for _, s := range p.instructions {
		low[s.to] = min(low[s.old], low[s.a]+low[s.b])
		free[s.to] = low[s.to] == 0 && (free[s.old] || free[s.a] && free[s.b])
	}
	clear(ceilings)
	for _, r := range wrong {
		ceilings[r] = one
	}
	for _, s := range slices.Backward(p.instructions) {
		ceiling := ceilings[s.to]
		if ceiling <= low[s.to] || free[s.to] {
			continue
		}
		ceilings[s.old] = max(ceilings[s.old], ceiling)
		if low[s.a]+low[s.b] < ceiling {
			ceilings[s.a] = max(ceilings[s.a], ceiling-low[s.b])
			ceilings[s.b] = max(ceilings[s.b], ceiling-low[s.a])
		}
	}
}
