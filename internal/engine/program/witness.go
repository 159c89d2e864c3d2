package program

import (
	"math/bits"
	"slices"

	"github.com/x/sltgeo/internal/check"
	"github.com/x/sltgeo/linlog"
)

// A derivation speaks of slots, and a certificate of the gates of the literal
// circuit. The compiler's record leads from one to the other. It keeps the slot
// of every value of every node outside a chain, and the links of every chain. It
// compiles each vertex of any other gate's decision diagram in one of two ways:
//
//   - If the argument can take only one branch, the vertex has the slot of that
//     branch. The argument is then left as it is.
//   - Otherwise its slot is the sum, over the branches, of guard × rest. The
//     guard is the slot of the argument's value, or the sum of those of the values
//     that share the branch. A sum that is just guard × 1 is the guard itself.
//
// So the term that the derivation chose at a vertex names the branch, the term
// that it chose in the guard names the value, and the rest goes on below.

// A Step says how a gate takes a wrong value: it has the position and the value of each
// argument that is wrong, by increasing position.
type Step struct {
	Reading
	Wrong [][2]int
}

// An Explainer restates derivations on the literal circuit, for one run after another.
type Explainer struct {
	p       *Program
	right   []int    // by node: its value in the run
	reached []uint64 // by slot: byRight and byFree

	chosen  []uint64 // a bit for each term of the derivation
	seen    []bool   // by place in p.values
	queue   []Reading
	path    []link
	steps   []Step
	wrong   [][2]int // of the steps
	dropped bool
}

// A slot may be reached by reading only right values, or only values that cost nothing.
// The two differ if a hypothesis has several free values, of which the run takes one.
const (
	byRight = 1 << iota
	byFree
)

// NewExplainer returns one for p, which needs a run before it can explain.
func (p *Program) NewExplainer() *Explainer {
	return &Explainer{
		p: p, reached: make([]uint64, p.Len()),
		chosen: make([]uint64, len(p.Terms)/64+1), seen: make([]bool, len(p.values)),
	}
}

// SetRun gives the roles of the leaves on an input, and the value of each node without errors.
func (e *Explainer) SetRun(roles []Role, right []int) {
	e.right = right
	leaves := e.reached[FirstLeaf:]
	for i, leaf := range e.p.Leaves {
		switch {
		case leaf.Value == right[leaf.Node]:
			leaves[i] = byRight | byFree
		case roles[i] == Right:
			leaves[i] = byFree
		default:
			leaves[i] = 0
		}
	}
	e.p.Reach(e.reached)
}

// Explain returns the steps by which a derivation gives the output a wrong value. It leaves
// out those that [check.PassedOn] supplies. They last until the next call.
//
// Inside a chain, a derivation can spend errors on a value that a gate has anyway. The
// steps never do, and dropped reports that they may therefore have a smaller weight.
func (e *Explainer) Explain(d Derivation, value int) (steps []Step, dropped bool) {
	for _, j := range d {
		e.chosen[j/64] |= 1 << (j % 64)
	}
	e.queue, e.steps, e.wrong, e.dropped = e.queue[:0], e.steps[:0], e.wrong[:0], false
	c := e.p.Circuit
	e.enqueue(Reading{c.Output(), value})
	for next := 0; next < len(e.queue); next++ {
		at := e.queue[next]
		if links := e.p.chains[at.Node]; links != nil {
			e.explainChain(at, links)
		} else if c.Func(at.Node) != nil {
			e.explainGate(at)
		}
	}
	for _, j := range d {
		e.chosen[j/64] = 0
	}
	for _, at := range e.queue {
		e.seen[e.p.place(at)] = false
	}
	return e.steps, e.dropped
}

// place returns the index in p.values of a reading.
func (p *Program) place(at Reading) int { return int(p.offset[at.Node]) + at.Value }

func (e *Explainer) enqueue(at Reading) {
	if place := e.p.place(at); !e.seen[place] {
		e.seen[place], e.queue = true, append(e.queue, at)
	}
}

func (e *Explainer) isRight(s Slot) bool { return e.reached[s]&byRight != 0 }

// offset returns the index in its sum of the term by which the derivation reaches an operation.
func (e *Explainer) offset(s Slot) int {
	sum := e.p.Sum(s)
	if len(sum) == 1 {
		return 0
	}
	if e.reached[s]&byFree != 0 {
		return slices.IndexFunc(sum, func(t Term) bool { return e.reached[t.A]&e.reached[t.B]&byFree != 0 })
	}
	first := int(e.p.Start[s-e.p.FirstOp()])
	j := first
	for e.chosen[j/64]>>(j%64) == 0 {
		j += 64 - j%64
	}
	return j + bits.TrailingZeros64(e.chosen[j/64]>>(j%64)) - first
}

func (e *Explainer) term(s Slot) Term { return e.p.Sum(s)[e.offset(s)] }

// addStep ends the step of a reading, whose wrong arguments are those from first on.
func (e *Explainer) addStep(at Reading, first int) {
	c, wrong := e.p.Circuit, e.wrong[first:]
	for _, arg := range wrong {
		if below := c.Arg(at.Node, arg[0]); len(e.p.Slots(below)) > 0 {
			e.enqueue(Reading{below, arg[1]})
		}
	}
	if len(wrong) == 1 && wrong[0][1] == at.Value && wrong[0][0] == check.PassedOn(c, at.Node, at.Value, e.right) {
		e.wrong = e.wrong[:first]
		return
	}
	slices.SortFunc(wrong, func(a, b [2]int) int { return a[0] - b[0] })
	e.steps = append(e.steps, Step{at, wrong})
}

// explainGate walks down the diagram of a gate along the derivation.
func (e *Explainer) explainGate(at Reading) {
	p, c, first := e.p, e.p.Circuit, len(e.wrong)
	vertex := c.Func(at.Node).Root()
	for s := p.values[p.place(at)]; !e.isRight(s); {
		arg := c.Arg(at.Node, vertex.Arg())
		value := e.right[arg]
		if slots := p.Slots(arg); forks(vertex, slots, value) {
			guard := s
			if slices.Contains(slots, s) {
				s = One
			} else {
				t := e.term(s)
				guard, s = t.A, t.B
			}
			if !e.isRight(guard) {
				value = e.valueOf(guard, slots)
				e.wrong = append(e.wrong, [2]int{vertex.Arg(), value})
			}
		}
		vertex = vertex.Next(value)
	}
	e.addStep(at, first)
}

// forks reports whether an argument, whose values have these slots, can leave a
// vertex by another branch than that of its right value.
func forks(vertex *linlog.Case, slots []Slot, right int) bool {
	for value, s := range slots {
		if s != Zero && vertex.Next(value) != vertex.Next(right) {
			return true
		}
	}
	return false
}

// valueOf returns the value of an argument through which the derivation passes a guard.
func (e *Explainer) valueOf(guard Slot, slots []Slot) int {
	if value := slices.Index(slots, guard); value >= 0 {
		return value
	}
	return slices.Index(slots, e.term(guard).A)
}

// explainChain follows the value of a switch down to the source that the derivation chose.
// Where a guard is right the gate passes the value on, since the tested argument is its last.
func (e *Explainer) explainChain(top Reading, links []link) {
	p, c := e.p, e.p.Circuit
	last := e.chosenLink(links, top)
	// Above the first wrong guard, each gate has the same right value as the top.
	e.path = e.path[:0]
	for i := last; i >= 0 && !e.isRight(links[i].weight); i = links[i].above {
		e.path = append(e.path, links[i])
	}
	for i, l := range slices.Backward(e.path) {
		sourceIsRight := e.right[l.source] == top.Value
		if !e.isRight(l.guard) {
			root, first := c.Func(l.gate).Root(), len(e.wrong)
			tested := e.valueOf(l.guard, p.Slots(c.Arg(l.gate, root.Arg())))
			e.wrong = append(e.wrong, [2]int{root.Arg(), tested})
			if !sourceIsRight {
				e.wrong = append(e.wrong, [2]int{root.Next(tested).Arg(), top.Value})
			}
			e.addStep(Reading{l.gate, top.Value}, first)
		}
		if sourceIsRight {
			hasErrors := func(l link) bool { return !e.isRight(l.guard) }
			sourceIsWrong := e.right[links[last].source] != top.Value
			e.dropped = e.dropped || sourceIsWrong || slices.ContainsFunc(e.path[:i], hasErrors)
			return
		}
	}
	e.enqueue(Reading{links[last].source, top.Value})
}

// chosenLink returns the link whose term the derivation has for a value of a chain.
func (e *Explainer) chosenLink(links []link, top Reading) int32 {
	before := e.offset(e.p.values[e.p.place(top)])
	for i := 0; ; i++ {
		slots := e.p.Slots(links[i].source)
		if top.Value >= len(slots) || slots[top.Value] == Zero {
			continue
		}
		if before == 0 {
			return int32(i)
		}
		before--
	}
}
