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
	"github.com/x/sltgeo/internal/work"
)

// One pass gives many cuts: for each violated leaf, the cheapest failure that reads it.
// But these mostly share the few variables that are furthest too cheap, so together they
// raise the bound hardly more than one does, and they hide all other violations.
//
// So after each cut, the costs of its variables rise until it holds. A later cut counts
// only if it is still violated then. When few are, the graph is priced again at the risen
// costs, which shows the next violations. The result is much like a blocking flow: a set of
// cuts that meets every violated failure. The later passes see only a skeleton of the graph
// (graph.go), so dozens of them take as long as the first.

const (
	// A cut's cost rises by overshoot times its violation. At 1, the failures that differ from it
	// only a little would nearly all still count.
	overshoot = 2
	// A pass is over when the cuts that do not count outnumber the others by this many.
	spareCuts = 4
	// The later passes may together take as long as this many first ones.
	laterPasses = 4
)

// A worker is one goroutine's memory.
type worker struct {
	pass
	near
	tracer program.Tracer
	rng    rand.PCG

	class    int
	view     graph     // the whole program as the class sees it
	skeleton graph     // for the later passes
	costs    []float64 // of the last pass, by variable

	leaves   leafHeap
	rises    []float64 // by variable: since the last pass
	covered  []bool    // by variable: whether a cut of this pass has it
	forced   []use     // the way from a leaf up to the output
	cheapest []int32   // by slot: 1 + its cheapest term, or 0 until a cut needs that
	weight   linalg.Row
	terms    []byte // of a witness
}

// uniform returns a random number in [0, 1).
func (w *worker) uniform() float64 { return float64(w.rng.Uint64()>>11) / (1 << 53) }

// cuts returns at most n failures that are below the limit of the last pass, which must have
// found one. The first is the cheapest.
func (w *worker) cuts(ctx context.Context, n int) (cuts []lp.Cut) {
	effort := laterPasses * w.size()
	for passes := 0; w.worst() > 0; passes++ {
		cuts = w.appendCuts(ctx, cuts, n)
		if w.hasFewVariables() || len(cuts) >= n || effort < 0 || ctx.Err() != nil {
			break
		}
		if passes == 0 {
			w.keep(&w.skeleton, w.isInSkeleton)
		}
		effort -= len(w.costs) + w.skeleton.size()
		for k, rise := range w.rises {
			w.costs[k] += rise
		}
		w.price(&w.skeleton, w.costs)
		w.spread(guessLimit)
	}
	return cuts
}

// hasFewVariables reports whether a round of the simplex method is so cheap that every cut
// counts, and no later pass pays.
func (w *worker) hasFewVariables() bool { return len(w.costs) < fewVariables }

// appendCuts appends those of one pass, each through a leaf that the earlier ones have
// left out, until there are n.
func (w *worker) appendCuts(ctx context.Context, cuts []lp.Cut, n int) []lp.Cut {
	w.rankLeaves()
	w.rises, w.covered = work.Zeros(w.rises, len(w.costs)), work.Zeros(w.covered, len(w.costs))
	w.beginTraces()
	worst := slices.MaxFunc(w.wrong, func(s, t program.Slot) int { return cmp.Compare(w.violations[s], w.violations[t]) })
	top, d := w.through(worst)
	w.raise(w.violations[worst])
	cuts = append(cuts, w.cut(top, d))
	spare := spareCuts
	for len(w.leaves) > 0 && len(cuts) < n && spare > 0 && ctx.Err() == nil {
		leaf := w.leaves.pop()
		if w.covered[w.roles[leaf-program.FirstLeaf]] {
			continue
		}
		top, d := w.through(leaf)
		if w.raise(w.violations[leaf]) || w.hasFewVariables() {
			cuts = append(cuts, w.cut(top, d))
			spare++
		} else {
			spare--
		}
	}
	return cuts
}

// rankLeaves puts the violated leaves in the heap, the most violated first. Within a factor of
// two the order is random, so that inputs that are alike give different cuts.
func (w *worker) rankLeaves() {
	w.leaves = w.leaves[:0]
	for i, role := range w.roles {
		s := program.FirstLeaf + program.Slot(i)
		if role >= 0 && w.violations[s] > 0 {
			rank := math.Float64bits(w.violations[s]*(1+w.uniform())) >> 32
			w.leaves = append(w.leaves, rank<<32|uint64(s))
		}
	}
	w.leaves.order()
}

// raise reports whether the last weight, which had this violation in the pass, is still
// violated. If so, its variables share the rise equally.
func (w *worker) raise(violation float64) bool {
	errors := func(e linalg.Entry) float64 {
		count, _ := e.Val.Float64()
		return min(count, math.MaxFloat64)
	}
	for _, e := range w.weight {
		w.covered[e.Col] = true
		violation -= errors(e) * w.rises[e.Col]
	}
	if violation <= 0 {
		return false
	}
	for _, e := range w.weight {
		w.rises[e.Col] += overshoot * violation / float64(len(w.weight)) / errors(e)
	}
	return true
}

// beginTraces prepares to follow the failures of the last pass.
func (w *worker) beginTraces() { w.cheapest = work.Zeros(w.cheapest, w.Len()) }

// through finds the cheapest failure that goes through a slot, and leaves its weight in
// w.weight. It costs what the pass says, unless the slot lies on several of its paths.
func (w *worker) through(s program.Slot) (top program.Slot, d program.Derivation) {
	top, w.forced = s, w.forced[:0]
	for ; w.via[top].slot != program.Dead; top = w.via[top].slot {
		w.forced = append(w.forced, w.via[top])
	}
	w.weight = w.weight[:0]
	d = w.tracer.Trace(&w.Program, top, w.choose, func(leaf int, count *big.Int) {
		w.weight = append(w.weight, linalg.Entry{Col: int(w.roles[leaf]), Val: count})
	})
	slices.Reverse(w.weight)
	return top, d
}

// choose returns the forced term of a slot if it has one, and otherwise its cheapest.
func (w *worker) choose(s program.Slot) int32 {
	last := len(w.forced) - 1
	switch {
	case last >= 0 && w.forced[last].slot == s:
		term := w.forced[last].term
		w.forced = w.forced[:last]
		return term
	case w.cheapest[s] != 0:
		return w.cheapest[s] - 1
	case w.isErrorFree(s):
		return program.Free
	case s < w.FirstOp():
		return 0
	}
	first, end := w.span(s)
	j := end - 1
	for j > first && w.reducedCost(s, j) != 0 {
		j--
	}
	w.cheapest[s] = 1 + j
	return j
}

// cut returns the last weight, with the witness for its derivation.
func (w *worker) cut(top program.Slot, d program.Derivation) lp.Cut {
	w.terms = w.appendTerms(w.terms[:0], d)
	failure := &witness{w.class, slices.Index(w.wrong, top), slices.Clone(w.terms)}
	return lp.Cut{Row: slices.Clone(w.weight), Witness: failure}
}
