package cutplane

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/x/sltgeo/internal/engine/program"
	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/lp"
)

// One pass gives many cuts: for each violated leaf, a cheap failure that reads it.
// Very many failures cost nearly the same, and if the same ones won every tie, the
// cuts would all share a few variables and raise the bound very little. So the terms
// below the way to the leaf are drawn at random from those that are nearly cheapest.

// A worker is one goroutine's memory.
type worker struct {
	pass
	near
	tracer program.Tracer
	rng    rand.PCG

	class int
	view  graph     // the whole program as the class sees it
	costs []float64 // by variable

	leaves  []rankedLeaf
	covered []bool // by variable: whether a cut of this pass has it
	forced  []use  // the way from a leaf up to the output
	weight  linalg.Row
	terms   []byte // of a witness

	tolerance float64 // the reduced cost up to which terms tie
	ties      []tie   // of each slot that a cut has met; the first is unused
	tiesAt    []int32 // by slot: where its ties begin, or 0
}

// A tie is a term with what a cut needs of it, so that a slot's second cut reads little memory.
type tie struct {
	reduced float64
	term    int32
	count   int32 // of the slot's ties, in the first
}

// A rankedLeaf has a leaf's slot in its low half and a rank in its high half. As a plain
// integer it sorts several times faster.
type rankedLeaf uint64

// uniform returns a random number in [0, 1).
func (w *worker) uniform() float64 { return float64(w.rng.Uint64()>>11) / (1 << 53) }

// beginCuts prepares to trace the failures of the last pass.
func (w *worker) beginCuts(tolerance float64) {
	w.tolerance, w.ties, w.tiesAt = tolerance, append(w.ties[:0], tie{}), resize(w.tiesAt, w.Len())
	clear(w.tiesAt)
}

// cuts returns at most n failures of the last pass, each through a leaf that the
// earlier ones have left out. The first is the cheapest.
func (w *worker) cuts(ctx context.Context, n int, tolerance float64) (cuts []lp.Cut) {
	w.leaves = w.leaves[:0]
	for i, role := range w.roles {
		s := program.FirstLeaf + program.Slot(i)
		if role >= 0 && w.violations[s] > 0 {
			// Within a factor of two the order is random, so that inputs that are alike
			// give different cuts.
			rank := math.Float64bits(w.violations[s]*(1+w.uniform())) >> 32
			w.leaves = append(w.leaves, rankedLeaf(rank<<32|uint64(s)))
		}
	}
	slices.Sort(w.leaves)
	clear(w.covered)
	w.beginCuts(tolerance)
	cuts = append(cuts, w.cheapest())
	for i := len(w.leaves) - 1; i >= 0 && len(cuts) < n && ctx.Err() == nil; i-- {
		leaf := program.Slot(uint32(w.leaves[i]))
		if !w.covered[w.roles[leaf-program.FirstLeaf]] {
			cuts = append(cuts, w.through(leaf))
		}
	}
	return cuts
}

// cheapest returns a failure that has only terms with a reduced cost of 0.
func (w *worker) cheapest() lp.Cut {
	top := slices.MaxFunc(w.wrong, func(s, t program.Slot) int { return cmp.Compare(w.violations[s], w.violations[t]) })
	w.forced = w.forced[:0]
	return w.trace(top, 0)
}

// through returns a failure that reads the leaf. It keeps half of the leaf's
// violation, unless the way to the leaf lies on several of its paths.
func (w *worker) through(leaf program.Slot) lp.Cut {
	top := leaf
	for w.forced = w.forced[:0]; w.via[top].slot != program.Dead; top = w.via[top].slot {
		w.forced = append(w.forced, w.via[top])
	}
	return w.trace(top, w.violations[leaf]/2)
}

// trace follows the forced terms down from a wrong output, and elsewhere ties whose
// reduced costs add up to no more than the allowance.
func (w *worker) trace(top program.Slot, allowance float64) lp.Cut {
	choose := func(s program.Slot) int32 {
		switch {
		case w.tiesAt[s] == 0 && w.isErrorFree(s):
			return program.Free
		case s < w.FirstOp():
			return 0
		}
		last := len(w.forced) - 1
		if last < 0 || w.forced[last].slot != s {
			return w.draw(s, &allowance).term
		}
		term := w.forced[last].term
		w.forced = w.forced[:last]
		return term
	}
	w.weight = w.weight[:0]
	d := w.tracer.Trace(&w.Program, top, choose, func(leaf int, count *big.Int) {
		w.weight = append(w.weight, linalg.Entry{Col: int(w.roles[leaf]), Val: count})
		w.covered[w.roles[leaf]] = true
	})
	slices.Reverse(w.weight)
	w.terms = w.appendTerms(w.terms[:0], d)
	failure := &witness{w.class, slices.Index(w.wrong, top), slices.Clone(w.terms)}
	return lp.Cut{Row: slices.Clone(w.weight), Witness: failure}
}

// fewPaths bounds the paths of a slot whose term is drawn at random. Random choices
// on many paths give ever new rows with huge entries, which are nearly parallel.
const fewPaths = 4

// draw returns a term of s that ties, and charges its reduced cost to the allowance.
func (w *worker) draw(s program.Slot, allowance *float64) tie {
	ties, paths := w.tiesOf(s), w.tracer.Paths(s)
	if len(ties) == 1 || paths > fewPaths {
		return ties[0]
	}
	drawn := ties[int(w.uniform()*float64(len(ties)))]
	loss := drawn.reduced * float64(paths)
	if loss > *allowance {
		return ties[0]
	}
	*allowance -= loss
	return drawn
}

// tiesOf returns the terms of s that tie, with a cheapest one first.
func (w *worker) tiesOf(s program.Slot) []tie {
	if first := w.tiesAt[s]; first != 0 {
		return w.ties[first:][:w.ties[first].count]
	}
	first := len(w.ties)
	for j, end := w.span(s); j < end; j++ {
		reduced := w.reducedCost(s, j)
		if reduced > w.tolerance {
			continue
		}
		t := tie{reduced: reduced, term: j}
		w.ties = append(w.ties, t)
		if reduced == 0 {
			w.ties[len(w.ties)-1], w.ties[first] = w.ties[first], t
		}
	}
	w.tiesAt[s], w.ties[first].count = int32(first), int32(len(w.ties)-first)
	return w.ties[first:]
}
