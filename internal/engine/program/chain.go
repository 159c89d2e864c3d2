package program

import (
	"slices"

	"github.com/x/sltgeo/linlog"
)

// A switch is a gate that tests its last argument, and then passes on the value of
// one of the others: its case. The staged UTM's walk along its tuples is a chain of
// switches, each of which is read only as a case of the next. With the guards g_j for
// "tuple j matches" and h_j for "it does not", the value v has the weight
//
//	staged_j(v) = g_j·code_j(v) + h_j·staged_{j−1}(v).
//
// That takes two terms and a slot for each tuple and value. Multiplied out, it is
//
//	staged_n(v) = Σ_j (h_n ⋯ h_{j+1}·g_j)·code_j(v) + (h_n ⋯ h_1)·staged_0(v),
//
// and the brackets do not depend on v. So a chain is compiled from its top down, to one
// term for each tuple and value. The gates inside it have no slots.

// A link is one case of a switch in a chain.
type link struct {
	gate, source linlog.Node // source is the argument that the gate passes on
	above        int32       // the link whose source is the gate, or −1 at the top
	guard        Slot        // that the gate takes this case
	weight       Slot        // the product of the guards from the top down to here
}

// isSwitch reports whether a node is one.
func (k *compiler) isSwitch(n linlog.Node) bool {
	f := k.Circuit.Func(n)
	return f != nil && k.plan(n, f.Root()).isSwitch
}

// passesOn reports whether a subdiagram gives just the value of an argument.
func (p *plan) passesOn() bool {
	changes := func(b branch) bool {
		return len(b.values) > 1 || b.next.arg >= 0 || b.next.entries[0].value != b.values[0]
	}
	return p.arg >= 0 && !slices.ContainsFunc(p.branches, changes)
}

// findInside returns which nodes lie inside chains: the switches that are read once, as a case.
func (k *compiler) findInside(roots []linlog.Node) []bool {
	c := k.Circuit
	inside, reads := make([]bool, c.Len()), make([]uint8, c.Len())
	const many = 2
	for _, root := range roots {
		reads[root] = many
	}
	for n := range linlog.Node(c.Len()) {
		for i := range c.Arity(n) {
			reads[c.Arg(n, i)] = min(reads[c.Arg(n, i)]+1, many)
		}
	}
	for n := range linlog.Node(c.Len()) {
		if !k.isSwitch(n) {
			continue
		}
		for _, b := range k.plan(n, c.Func(n).Root()).branches {
			source := c.Arg(n, b.next.arg)
			inside[source] = reads[source] == 1 && k.isSwitch(source)
		}
	}
	return inside
}

// compileChain emits the operations of the chain that has this switch at its top. A value
// has its own sum, with one term for each link that can give it, in their order.
func (k *compiler) compileChain(top linlog.Node) {
	k.links = k.links[:0]
	k.addLinks(top, -1, One)
	k.chains[top] = slices.Clone(k.links)
	slots, possible := k.Slots(top), 0
	for _, l := range k.links {
		for v, s := range k.Slots(l.source) {
			if s == Zero {
				continue
			}
			if len(k.sums[v]) == 0 {
				possible++
			}
			k.sums[v] = append(k.sums[v], times(l.weight, s))
		}
	}
	for v := range slots {
		switch {
		case len(k.sums[v]) == 0:
		case possible == 1:
			slots[v] = One
		default:
			slots[v] = k.operation(k.sums[v])
		}
		k.sums[v] = k.sums[v][:0]
	}
}

// addLinks adds the links of a switch that is reached with a weight, and those below them.
func (k *compiler) addLinks(gate linlog.Node, above int32, weight Slot) {
	c := k.Circuit
	p := k.plan(gate, c.Func(gate).Root())
	tested := k.Slots(c.Arg(gate, p.arg))
	forks := p.possibleBranches(tested) > 1
	for _, b := range p.branches {
		if !b.isPossible(tested) {
			continue
		}
		l := link{gate: gate, source: c.Arg(gate, b.next.arg), above: above, guard: One}
		if forks {
			l.guard = k.union(tested, b.values)
		}
		l.weight = k.product(weight, l.guard)
		k.links = append(k.links, l)
		if len(k.Slots(l.source)) == 0 {
			k.addLinks(l.source, int32(len(k.links)-1), l.weight)
		}
	}
}

// product returns the slot for a·b. The three chains of a step have the same guards, and share these.
func (k *compiler) product(a, b Slot) Slot {
	t := times(a, b)
	if t.B == One {
		return t.A
	}
	s, ok := k.products[t]
	if !ok {
		s = k.operation([]Term{t})
		k.products[t] = s
	}
	return s
}

func times(a, b Slot) Term {
	if a == One {
		return Term{b, a}
	}
	return Term{a, b}
}
