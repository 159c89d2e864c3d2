package check

import (
	"context"
	"slices"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/linlog"
)

// A right or free value of a hypothesis costs 0, and a wrong one what its
// coordinate does. Every use of a node is a copy of its own, so a value of a gate
// costs the least sum of the costs along a path to it in the gate's decision
// diagram. An argument that the path skips can be right, for nothing. All costs
// from 1 up are alike, and are called infinite.
//
// This file writes that recursion out as a list of instructions. It leaves out the sums
// that a lower bound shows to be infinite on all inputs and under all cost vectors.

// A register holds a cost.
type register int32

// The constant registers. Those of the hypotheses follow, and then those that instructions set.
const (
	zero register = iota
	infinite
)

// An instruction sets to = min(old, a + b).
type instruction struct{ to, old, a, b register }

// A costProgram computes the cost of each value of the output.
type costProgram struct {
	instructions []instruction
	registers    int
	low          []bound      // by register, while the circuit is being unfolded
	loaded       int          // the registers before those that instructions set
	progress     float64      // the share of the circuit that has been unfolded
	coordinates  []register   // by coordinate
	given        [][]register // by given hypothesis, then value
	outputs      []register   // by value
}

// newRegister returns a register that nothing else uses.
func (p *costProgram) newRegister() register {
	p.registers++
	return register(p.registers - 1)
}

// relaxBounded is [costProgram.relax], but it skips a sum whose bound is infinite.
func (p *costProgram) relaxBounded(old, a, b register) register {
	sum := p.low[a] + p.low[b]
	if sum >= one {
		return old
	}
	to := p.relax(old, a, b)
	if int(to) == len(p.low) {
		p.low = append(work.Reserve(p.low, 1, p.progress), min(p.low[old], sum))
	}
	return to
}

// relax returns a register for min(old, a + b). It adds no instruction if the
// constants decide which that is.
func (p *costProgram) relax(old, a, b register) register {
	switch {
	case old == zero || a == infinite || b == infinite:
		return old
	case a == zero && b == zero:
		return zero
	case old == infinite && a == zero:
		return b
	case old == infinite && b == zero:
		return a
	}
	to := p.newRegister()
	p.instructions = append(work.Reserve(p.instructions, 1, p.progress), instruction{to, old, a, b})
	return to
}

// unfold writes out the recursion for the cost of each value of each node.
func (m *Model) unfold(ctx context.Context, costs []vector, bounds []bound) (*costProgram, error) {
	c, p := m.Circuit, &costProgram{registers: int(infinite) + 1}
	first := make([]int, c.Len()+1)
	for n := range linlog.Node(c.Len()) {
		first[n+1] = first[n] + c.Set(n).Len()
	}
	all := slices.Repeat([]register{infinite}, first[c.Len()])
	values := func(n linlog.Node) []register { return all[first[n]:first[n+1]] }
	m.unfoldHypotheses(p, costs, values)
	p.loaded = p.registers
	p.low = make([]bound, p.loaded)
	for k, low := range bounds {
		p.low[p.coordinates[k]] = low
	}
	p.low[zero], p.low[infinite] = 0, one

	diagrams := map[*linlog.Func][]Edge{}
	var vertices []register // the cost of reaching each vertex of one gate's diagram
	for n := range linlog.Node(c.Len()) {
		f := c.Func(n)
		if f == nil {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		edges, ok := diagrams[f]
		if !ok {
			edges = Edges(f)
			diagrams[f] = edges
		}
		if p.registers+len(edges) > maxInstructions {
			return nil, &job.LimitError{What: "instructions in the check of a certificate", Limit: maxInstructions}
		}
		p.progress = float64(n+1) / float64(c.Len())
		vertices = append(vertices[:0], zero)
		for range edges {
			vertices = append(vertices, infinite)
		}
		results := values(n)
		for _, e := range edges {
			step := zero
			if e.Arg >= 0 {
				step = values(c.Arg(n, e.Arg))[e.Value]
			}
			if e.To < 0 {
				results[^e.To] = p.relaxBounded(results[^e.To], vertices[e.From], step)
			} else {
				vertices[e.To] = p.relaxBounded(vertices[e.To], vertices[e.From], step)
			}
		}
	}
	p.outputs, p.low = slices.Clone(values(c.Output())), nil
	return p, nil
}

// maxInstructions keeps a program within four gibibytes. It is twice what a model may compile to.
const maxInstructions = 1 << 28

// unfoldHypotheses gives a register to each value of a hypothesis that has a finite
// cost. That is a constant if it is the same for all inputs and cost vectors.
func (m *Model) unfoldHypotheses(p *costProgram, costs []vector, values func(linlog.Node) []register) {
	hypotheses := m.Circuit.Hypotheses()
	for h, v := range m.values(m.Inputs[0]) {
		values(hypotheses[h])[v] = zero
	}
	for i, h := range m.Given {
		given := values(hypotheses[h])
		if slices.ContainsFunc(m.Inputs, func(in Input) bool { return in.Values[i] != m.Inputs[0].Values[i] }) {
			for _, in := range m.Inputs {
				if given[in.Values[i]] <= infinite {
					given[in.Values[i]] = p.newRegister()
				}
			}
		}
		p.given = append(p.given, slices.Clone(given))
	}
	for _, free := range m.Free {
		values(free.Node)[free.Value] = zero
	}
	for k, w := range m.Coordinates {
		r := infinite
		if !slices.ContainsFunc(costs, func(a vector) bool { return a.numerators[k].Sign() > 0 }) {
			r = zero
		} else if slices.ContainsFunc(costs, func(a vector) bool { return a.numerators[k].Cmp(a.denominator) < 0 }) {
			r = p.newRegister()
		}
		values(w.Node)[w.Value], p.coordinates = r, append(p.coordinates, r)
	}
}

// reuseRegisters drops the instructions that no output needs, and lets the others
// share registers, so that a run holds one step of a machine and not all. Read from
// the end, a register is taken at its last use and is free again above the
// instruction that sets it. The loaded ones stay as they are.
func (p *costProgram) reuseRegisters() {
	renamed := make([]register, p.registers) // zero until it is taken
	p.registers = p.loaded
	var free []register
	take := func(r register) register {
		if int(r) < p.loaded {
			return r
		}
		if renamed[r] == zero {
			if len(free) == 0 {
				free = append(free, p.newRegister())
			}
			renamed[r], free = free[len(free)-1], free[:len(free)-1]
		}
		return renamed[r]
	}
	for value, r := range p.outputs {
		p.outputs[value] = take(r)
	}
	kept := len(p.instructions)
	for _, s := range slices.Backward(p.instructions) {
		to := renamed[s.to]
		if to == zero {
			continue
		}
		free = append(free, to)
		kept--
		p.instructions[kept] = instruction{to, take(s.old), take(s.a), take(s.b)}
	}
	p.instructions = p.instructions[kept:]
}
