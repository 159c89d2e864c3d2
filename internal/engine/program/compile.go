package program

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/linlog"
)

// MaxSize bounds the terms plus the node values of a program, which keeps it
// and one pass over it within about two gibibytes.
const MaxSize = 1 << 27

// The compiler works from the bottom of each gate's decision diagram up. A vertex
// that branches on an argument gives a result r with the weight
//
//	Σ over its branches of (the weight that the argument takes the branch) × (that of r below it).
//
// The first factor is the guard. Weights that are certainly 0 or 1 are folded away:
// a vertex with one possible branch is that branch, and one with one possible
// result gives it with weight 1, because the values of a node sum to one.

// Compile returns the program that computes every value of the roots.
// support returns the possible values of a hypothesis, in increasing order.
func Compile(ctx context.Context, c *linlog.Circuit, support func(linlog.Node) []int,
	roots ...linlog.Node) (*Program, error) {
	tooLarge := &job.LimitError{What: "terms in a compiled circuit", Limit: MaxSize}
	p := &Program{Circuit: c, Start: []int32{0}, offset: make([]int32, c.Len()+1), chains: map[linlog.Node][]link{}}
	k := compiler{Program: p, plans: map[*linlog.Case]*plan{}, unions: map[string]Slot{}, products: map[Term]Slot{}}
	for n, inside := range k.findInside(roots) {
		p.offset[n+1] = p.offset[n]
		if !inside {
			p.offset[n+1] += int32(c.Set(linlog.Node(n)).Len())
		}
		if p.offset[n+1] > MaxSize {
			return nil, tooLarge
		}
	}
	p.values = make([]Slot, p.offset[c.Len()])
	for _, h := range c.Hypotheses() {
		possible := support(h)
		if len(possible) == 1 {
			p.Slots(h)[possible[0]] = One
			continue
		}
		for _, v := range possible {
			p.Slots(h)[v] = p.FirstOp()
			p.Leaves = append(p.Leaves, Reading{h, v})
		}
	}
	for n := range linlog.Node(c.Len()) {
		if c.Func(n) == nil || len(p.Slots(n)) == 0 {
			continue
		}
		k.compileGate(n)
		if len(p.Terms)+len(p.values) > MaxSize {
			return nil, tooLarge
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	p.prune(roots)
	return p, nil
}

func (k *compiler) compileGate(n linlog.Node) {
	k.gate, k.entries = n, k.entries[:0]
	if short := len(k.Slots(n)) - len(k.sums); short > 0 {
		k.sums = append(k.sums, make([][]Term, short)...)
	}
	p := k.plan(n, k.Circuit.Func(n).Root())
	if p.isSwitch {
		k.compileChain(n)
		return
	}
	for _, e := range k.compile(p) {
		k.Slots(n)[e.value] = e.slot
	}
}

// A plan is a vertex of a decision diagram with its branches grouped by where
// they lead.
type plan struct {
	arg      int
	branches []branch
	isSwitch bool        // as the root of a gate
	gate     linlog.Node // the gate for which entries was last computed
	entries  []entry
}

type branch struct {
	values []int
	next   *plan
}

// isPossible reports whether an argument, whose values have these slots, can take the branch.
func (b branch) isPossible(arg []Slot) bool {
	return slices.ContainsFunc(b.values, func(v int) bool { return arg[v] != Zero })
}

func (p *plan) possibleBranches(arg []Slot) (n int) {
	for _, b := range p.branches {
		if b.isPossible(arg) {
			n++
		}
	}
	return n
}

// An entry is a possible result of a subdiagram, with the slot of its weight.
type entry struct {
	value int
	slot  Slot
}

type compiler struct {
	*Program
	plans    map[*linlog.Case]*plan
	unions   map[string]Slot // by their slots: many gates test the same values of one node
	products map[Term]Slot
	links    []link // of the current chain
	gate     linlog.Node
	entries  []entry  // storage for the entries of the current gate
	sums     [][]Term // by result value
	summands []Term   // of a union
	key      []byte
}

// plan returns that of a vertex in the diagram of a gate.
func (k *compiler) plan(gate linlog.Node, c *linlog.Case) *plan {
	if p, ok := k.plans[c]; ok {
		return p
	}
	p := &plan{arg: c.Arg(), gate: -1}
	k.plans[c] = p
	if p.arg < 0 {
		p.entries = []entry{{c.Result(), One}}
		return p
	}
	index := map[*linlog.Case]int{}
	for v := range k.Circuit.Set(k.Circuit.Arg(gate, p.arg)).Len() {
		i, ok := index[c.Next(v)]
		if !ok {
			i = len(p.branches)
			index[c.Next(v)] = i
			p.branches = append(p.branches, branch{next: k.plan(gate, c.Next(v))})
		}
		p.branches[i].values = append(p.branches[i].values, v)
	}
	computes := func(b branch) bool { return !b.next.passesOn() }
	p.isSwitch = p.arg == k.Circuit.Arity(gate)-1 && !slices.ContainsFunc(p.branches, computes)
	return p
}

// compile emits the operations of one subdiagram of the current gate.
func (k *compiler) compile(p *plan) []entry {
	if p.arg < 0 || p.gate == k.gate {
		return p.entries
	}
	p.gate = k.gate
	arg := k.Slots(k.Circuit.Arg(k.gate, p.arg))
	taken := 0
	for _, b := range p.branches {
		if b.isPossible(arg) {
			p.entries = k.compile(b.next)
			taken++
		}
	}
	if taken == 1 {
		return p.entries // those of the one possible branch
	}
	first := len(k.entries)
	for _, b := range p.branches {
		if !b.isPossible(arg) {
			continue
		}
		guard := k.union(arg, b.values)
		for _, e := range b.next.entries {
			if len(k.sums[e.value]) == 0 {
				k.entries = append(k.entries, entry{value: e.value})
			}
			k.sums[e.value] = append(k.sums[e.value], Term{guard, e.slot})
		}
	}
	p.entries = k.entries[first:]
	for i := range p.entries {
		e := &p.entries[i]
		e.slot = One // if it is the only possible result
		if len(p.entries) > 1 {
			e.slot = k.emit(k.sums[e.value])
		}
		k.sums[e.value] = k.sums[e.value][:0]
	}
	return p.entries
}

// union returns the slot for "the argument has one of these values".
func (k *compiler) union(arg []Slot, values []int) Slot {
	k.summands, k.key = k.summands[:0], k.key[:0]
	for _, v := range values {
		if arg[v] != Zero {
			k.summands = append(k.summands, Term{arg[v], One})
			k.key = binary.LittleEndian.AppendUint32(k.key, uint32(arg[v]))
		}
	}
	if len(k.summands) == 1 {
		return k.summands[0].A
	}
	s, ok := k.unions[string(k.key)]
	if !ok {
		s = k.operation(k.summands)
		k.unions[string(k.key)] = s
	}
	return s
}

// emit returns a slot for a sum, which is a new one unless the sum is a copy.
func (k *compiler) emit(sum []Term) Slot {
	if len(sum) == 1 && sum[0].B == One {
		return sum[0].A
	}
	return k.operation(sum)
}

func (k *compiler) operation(sum []Term) Slot {
	progress := float64(k.gate+1) / float64(k.Circuit.Len())
	k.Terms = append(work.Reserve(k.Terms, len(sum), progress), sum...)
	k.Start = append(work.Reserve(k.Start, 1, progress), int32(len(k.Terms)))
	return Slot(k.Len() - 1)
}

// prune removes, in place, the operations that no root depends on.
func (p *Program) prune(roots []linlog.Node) {
	// renamed first marks the slots that are needed, by any number but Dead.
	renamed := slices.Repeat([]Slot{Dead}, p.Len())
	for _, root := range roots {
		for _, s := range p.Slots(root) {
			renamed[s] = s
		}
	}
	for s := range p.Backward() {
		if renamed[s] != Dead {
			for _, t := range p.Sum(s) {
				renamed[t.A], renamed[t.B] = t.A, t.B
			}
		}
	}
	first := p.FirstOp()
	for s := range first {
		renamed[s] = s
	}
	// What is kept never overtakes what is read.
	start, terms := p.Start[:1], p.Terms[:0]
	for s, sum := range p.Forward() {
		if renamed[s] == Dead {
			continue
		}
		for _, t := range sum {
			terms = append(terms, Term{renamed[t.A], renamed[t.B]})
		}
		renamed[s] = first + Slot(len(start)-1)
		start = append(start, int32(len(terms)))
	}
	p.Start, p.Terms = start, terms
	for i, s := range p.values {
		p.values[i] = renamed[s]
	}
	for _, links := range p.chains {
		for i, l := range links {
			links[i].guard, links[i].weight = renamed[l.guard], renamed[l.weight]
		}
	}
}
