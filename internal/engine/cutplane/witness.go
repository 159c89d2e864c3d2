package cutplane

import (
	"context"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/x/sltgeo/internal/engine/program"
	"github.com/x/sltgeo/internal/work"
)

// A witness is a failure: a derivation of a wrong output on a class.
type witness struct {
	class, output int
	// terms has the derivation in the model's program. Its terms fall, so each is
	// kept as a varint of its distance from the one before, at first from 0.
	terms []byte
}

// Bytes implements [lp.Witness].
func (w *witness) Bytes() int { return len(w.terms) }

// appendTerms appends a derivation in g, as a witness keeps it.
func (g *graph) appendTerms(terms []byte, d program.Derivation) []byte {
	var last int32
	for _, j := range d {
		terms, last = binary.AppendVarint(terms, int64(g.origin(j)-last)), g.origin(j)
	}
	return terms
}

// derivation returns that of the witness, in the storage of d.
func (w *witness) derivation(d program.Derivation) program.Derivation {
	d = d[:0]
	var last int32
	for terms := w.terms; len(terms) > 0; {
		distance, size := binary.Varint(terms)
		last, terms = last+int32(distance), terms[size:]
		d = append(d, last)
	}
	return d
}

// An Explanation is a cut's failure on the literal circuit, as [program.Explainer.Explain]
// gives it.
type Explanation struct {
	Output  int
	Steps   []program.Step
	Dropped bool
}

// cutsPerTask is enough to pay for the run on their input.
const cutsPerTask = 256

// Explain calls use for each cut, on all cores. The steps last only for that call.
func (p *Proof) Explain(ctx context.Context, use func(cut int, e Explanation) error) error {
	m := p.search.model
	if err := p.witnessSingles(ctx); err != nil {
		return err
	}
	p.search.workers = nil // their memory is of more use here
	var tasks [][]int
	for _, cuts := range p.byClass(func(Cut) bool { return true }) {
		tasks = slices.AppendSeq(tasks, slices.Chunk(cuts, cutsPerTask))
	}
	explainers, classes := make([]*program.Explainer, work.Workers(len(tasks))), make([]int, work.Workers(len(tasks)))
	return work.For(ctx, "witnesses written", len(tasks), func(worker, n int) error {
		if explainers[worker] == nil {
			explainers[worker], classes[worker] = m.Program.NewExplainer(), -1
		}
		input := p.Cuts[tasks[n][0]].Input
		if class := m.Inputs[input].Class; classes[worker] != class {
			explainers[worker].SetRun(m.Roles(input, nil), m.Run(input))
			classes[worker] = class
		}
		var d program.Derivation
		for _, i := range tasks[n] {
			w := p.Cuts[i].witness
			d = w.derivation(d)
			steps, dropped := explainers[worker].Explain(d, w.output)
			if err := use(i, Explanation{w.output, steps, dropped}); err != nil {
				return err
			}
		}
		return nil
	})
}

// byClass returns the indices of the cuts that are wanted, in one list for each class that has any.
func (p *Proof) byClass(wanted func(Cut) bool) (lists [][]int) {
	cuts := map[int][]int{}
	for i, cut := range p.Cuts {
		if wanted(cut) {
			class := p.search.model.Inputs[cut.Input].Class
			cuts[class] = append(cuts[class], i)
		}
	}
	for _, class := range slices.Sorted(maps.Keys(cuts)) {
		lists = append(lists, cuts[class])
	}
	return lists
}

// witnessSingles finds a failure for each cut that is a single error. When every
// error costs 1, those are the failures that cost less than 2.
func (p *Proof) witnessSingles(ctx context.Context) error {
	s, m := p.search, p.search.model
	lists := p.byClass(func(cut Cut) bool { return cut.witness == nil })
	ones := slices.Repeat([]float64{1}, len(m.Coordinates))
	return s.each(ctx, len(lists), func(w *worker, n int) error {
		w.class = m.Inputs[p.Cuts[lists[n][0]].Input].Class
		w.view.setWhole(m, w.class)
		leaves := make([]program.Slot, len(m.Coordinates))
		for i, role := range w.view.roles {
			if role >= 0 {
				leaves[role] = program.FirstLeaf + program.Slot(i)
			}
		}
		w.below(&w.view, ones, 2)
		w.beginTraces()
		for _, i := range lists[n] {
			cut := &p.Cuts[i]
			cut.witness = w.cut(w.through(leaves[cut.Weight[0].Col])).Witness.(*witness)
		}
		return nil
	})
}
