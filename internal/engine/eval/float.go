package eval

import (
	"slices"

	"github.com/x/sltgeo/internal/engine/program"
	"github.com/x/sltgeo/linlog"
)

// Rounding leaves the slots of a node with a sum of 1 + δ. A product of nodes
// adds their δs, so δ grows with the number of paths: about 20-fold with each
// step of the staged UTM. Dividing a node by its sum removes δ and, in exact
// arithmetic, changes nothing. So newFloatProgram tracks for each slot a bound
// on δ, in roundings, and divides a node once that bound times its number of
// uses passes maxDrift. That picks the few nodes on which a step turns, and a
// tape cell once in many steps.
//
// The divisions are operations like any other, so the backward pass
// differentiates them too. Without that, the adjoints would grow like δ along
// the direction that scales a node, and drown the gradient.
const maxDrift = 256

// A floatProgram is a program rewritten for float64, with divisions and with
// sums of a fixed length. The constants and leaves keep their slots.
type floatProgram struct {
	first program.Slot
	ops   []floatOp      // op i sets slot first+i
	moved []program.Slot // the latest version of each slot of the original
}

// A floatOp sums its first n terms. If n is 0, it is the reciprocal of t[0].A.
type floatOp struct {
	n int32
	t [3]program.Term
}

// newFloatProgram rewrites p. The roots are always renormalised.
func newFloatProgram(p *program.Program, roots ...linlog.Node) *floatProgram {
	uses, ends := nodeUses(p, roots)
	f := &floatProgram{
		first: p.FirstOp(),
		moved: make([]program.Slot, p.Len()),
		ops:   make([]floatOp, 0, p.Len()+p.Len()/8),
	}
	drift := make([]int, p.Len())
	for s := range p.FirstOp() {
		f.moved[s] = s
		if s >= program.FirstLeaf {
			drift[s] = 1
		}
	}
	var sum []program.Term
	for s := p.FirstOp(); int(s) < p.Len(); s++ {
		sum = sum[:0]
		for _, t := range p.Sum(s) {
			sum = append(sum, program.Term{A: f.moved[t.A], B: f.moved[t.B]})
			drift[s] = max(drift[s], min(drift[t.A]+drift[t.B]+1, maxDrift))
		}
		f.moved[s] = f.sum(sum)
		n := ends[s]
		if n < 0 {
			continue
		}
		drifted := func(v program.Slot) bool { return drift[v] > maxDrift/(uses[n]+1) }
		if slices.ContainsFunc(p.Slots(n), drifted) {
			f.renormalise(p.Slots(n), drift)
		}
	}
	return f
}

// nodeUses returns how often each node is read, and for each slot the most read
// node whose last slot it is, or −1.
func nodeUses(p *program.Program, roots []linlog.Node) (uses []int, ends []linlog.Node) {
	c := p.Circuit
	uses, ends = make([]int, c.Len()), slices.Repeat([]linlog.Node{-1}, p.Len())
	for _, n := range roots {
		uses[n] = maxDrift
	}
	for n := linlog.Node(c.Len() - 1); n >= 0; n-- {
		slots := p.Slots(n)
		if slices.Contains(slots, program.Dead) {
			continue
		}
		for i := range c.Arity(n) {
			uses[c.Arg(n, i)]++
		}
		if len(slots) == 0 { // it lies inside a chain
			continue
		}
		last := slices.Max(slots)
		if ends[last] < 0 || uses[n] >= uses[ends[last]] {
			ends[last] = n
		}
	}
	return uses, ends
}

// renormalise divides the slots of a node by their sum.
func (f *floatProgram) renormalise(node []program.Slot, drift []int) {
	var buffer [16]program.Term
	total := buffer[:0]
	for _, s := range node {
		if s != program.Zero {
			total = append(total, program.Term{A: f.moved[s], B: program.One})
		}
	}
	scale := f.emit(floatOp{t: [3]program.Term{{A: f.sum(total)}}})
	for _, s := range node {
		if s != program.Zero {
			f.moved[s], drift[s] = f.sum([]program.Term{{A: f.moved[s], B: scale}}), 1
		}
	}
}

func (f *floatProgram) emit(op floatOp) program.Slot {
	f.ops = append(f.ops, op)
	return program.Slot(f.len() - 1)
}

// sum emits a sum three terms at a time. It overwrites terms.
func (f *floatProgram) sum(terms []program.Term) program.Slot {
	for ; len(terms) > 3; terms = terms[2:] {
		terms[2] = program.Term{A: f.sum(terms[:3]), B: program.One}
	}
	var op floatOp
	op.n = int32(copy(op.t[:], terms))
	return f.emit(op)
}

// len returns the number of slots.
func (f *floatProgram) len() int { return int(f.first) + len(f.ops) }
