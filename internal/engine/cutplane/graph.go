package cutplane

import (
	"math"
	"slices"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/program"
)

// A graph is the model's program, or a part of it, as one input sees it.
type graph struct {
	program.Program
	roles   []program.Role // of the leaves, with a variable's index for an error
	wrong   []program.Slot // by value of the output; Zero for the right one
	origins []int32        // by term: its index in the model's program; nil if this is the whole

	// A part may be priced from where an exact pass stopped. Each term then costs its reduced
	// cost in that pass, besides its factors, and each wrong output has a limit of its own.
	reduced []float64
	limits  []float64
}

// setWhole makes g the model's program as a class sees it, with a coordinate's index for an error.
func (g *graph) setWhole(m *core.Model, class int) {
	input := m.Classes[class].Input
	g.Program, g.roles, g.wrong = *m.Program, m.Roles(input, g.roles), append(g.wrong[:0], m.Outputs()...)
	g.wrong[m.Inputs[input].Want] = program.Zero
}

// rename gives each error of index k the role renamed[k].
func (g *graph) rename(renamed []program.Role) {
	for i, role := range g.roles {
		if role >= 0 {
			g.roles[i] = renamed[role]
		}
	}
}

// span returns the range of the terms of operation s.
func (g *graph) span(s program.Slot) (from, to int32) {
	i := s - g.FirstOp()
	return g.Start[i], g.Start[i+1]
}

// origin returns the index of term j in the model's program.
func (g *graph) origin(j int32) int32 {
	if g.origins == nil {
		return j
	}
	return g.origins[j]
}

// size returns the number of terms, which is 0 for nil.
func (g *graph) size() int {
	if g == nil {
		return 0
	}
	return len(g.Terms)
}

// Most of a program does nothing on a given input, whatever the costs are: a slot that is
// reached without errors is One, one that is never reached is Zero, and a product x·One is
// x. What is left is the input's specialised graph.
//
// Over a long horizon, most terms carry cells far from the head, which only a failure
// with very many errors can read. A graph may then be pruned to the terms that occur in
// some failure with few errors. It still has long failures, made of such terms, and it
// mostly has all that matter; but only the whole can prove that none is left.

// allErrors stands for no bound on the errors.
const allErrors = math.MaxInt

// specialise returns the part of g that holds the failures with at most so many errors.
func (w *worker) specialise(g *graph, variables, errors int) *graph {
	cost := 1 / (float64(errors) + 0.5)
	if errors == allErrors {
		cost = 0
	}
	w.price(g, slices.Repeat([]float64{cost}, variables))
	w.spread(1)
	part := new(graph)
	w.keep(part, nil)
	return part
}

// isInSkeleton reports whether term j, which has this reduced cost, is the best way to or from
// some slot, or has a factor without errors. Those terms are a small share of a graph, and they
// hold each leaf's cheapest failure with all the ways in which its wrong value can spread.
func (p *pass) isInSkeleton(j int32, reduced float64) bool {
	t := p.Terms[j]
	isBest := reduced == 0 || p.via[t.A].term == j || p.via[t.B].term == j
	return isBest || p.isErrorFree(t.A) || p.isErrorFree(t.B)
}

// A filter says which terms to keep, given their reduced costs. It accepts those where that is 0.
type filter func(j int32, reduced float64) bool

// keep makes part the graph of the failures that the pass has found below its limit. If
// wanted is not nil, it has only the terms that wanted accepts.
func (p *pass) keep(part *graph, wanted filter) {
	part.Leaves, part.roles, part.wrong = part.Leaves[:0], part.roles[:0], part.wrong[:0]
	part.Start = append(part.Start[:0], 0)
	part.Terms = resize(part.Terms, p.violated)[:0]
	part.origins = resize(part.origins, p.violated+1)[:0] // never nil, which would mean the whole
	part.reduced, part.limits = part.reduced[:0], p.limits
	p.place = resize(p.place, p.Len())
	for i, violation := range p.violations {
		s := program.Slot(i)
		switch {
		case violation == 0:
			p.place[s] = program.Zero
		case p.isErrorFree(s):
			p.place[s] = program.One
		case s < p.FirstOp():
			p.place[s] = part.FirstOp()
			part.Leaves = append(part.Leaves, p.Leaves[s-program.FirstLeaf])
			part.roles = append(part.roles, p.roles[s-program.FirstLeaf])
		default:
			p.place[s] = p.keepSum(part, s, wanted)
		}
	}
	for _, s := range p.wrong {
		part.wrong = append(part.wrong, p.place[s])
	}
}

// keepSum copies the terms of operation s that lie on such failures, and returns its new slot.
func (p *pass) keepSum(part *graph, s program.Slot, wanted filter) program.Slot {
	from, to := p.span(s)
	for j := from; j < to; j++ {
		reduced := p.reducedCost(s, j)
		if reduced >= p.violations[s] || wanted != nil && !wanted(j, reduced) {
			continue
		}
		// Zero and One are the two least slots.
		a, b := p.place[p.Terms[j].A], p.place[p.Terms[j].B]
		a, b = max(a, b), min(a, b)
		if b == program.One && p.origins == nil && to == from+1 { // a derivation need not name this term
			return a
		}
		part.Terms, part.origins = append(part.Terms, program.Term{A: a, B: b}), append(part.origins, p.origin(j))
		if p.limits != nil {
			part.reduced = append(part.reduced, p.reduced[j])
		}
	}
	part.Start = append(part.Start, int32(len(part.Terms)))
	return program.Slot(part.Len() - 1)
}

// resize returns a slice of length n, in the storage of s if that is enough. Its
// contents are arbitrary.
func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/16)
	}
	return s[:n]
}
