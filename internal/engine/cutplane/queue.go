package cutplane

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// A class is what the search remembers about a class of inputs.
type class struct {
	index             int
	violation         float64 // in its last pass
	lastPass, lastCut uint64  // the batches in which it last had one; 0 for none
	penaltyBits       int     // that it last needed
	guesses           int
	special           *graph // nil if it is not specialised
	errors            int    // to which that graph is pruned
	due               bool   // it is to be specialised in this batch
	recent            bool   // it is in the queue's list of that name
}

func (c *class) isPruned() bool { return c.special != nil && c.errors != allErrors }

// byPromise puts first the class that was more violated, or gave a cut later, or has waited longer.
func byPromise(b, c *class) int {
	return cmp.Or(
		cmp.Compare(c.violation, b.violation),
		cmp.Compare(c.lastCut, b.lastCut),
		cmp.Compare(b.lastPass, c.lastPass),
	)
}

// A queue chooses the classes to look at.
type queue struct {
	classes []class
	order   []*class // shuffled, because neighbours tend to be alike
	cursor  int
	recent  []*class // some that have given cuts
}

// reset starts a queue of the classes below n that are not left out.
func (q *queue) reset(n int, leftOut []bool, errors int) {
	*q = queue{classes: resize(q.classes, n), order: q.order[:0], recent: q.recent[:0]}
	var rng rand.PCG
	for i := range q.classes {
		q.classes[i] = class{index: i, errors: errors}
		if leftOut == nil || !leftOut[i] {
			q.order = append(q.order, &q.classes[i])
			j := rng.Uint64() % uint64(len(q.order))
			q.order[j], q.order[len(q.order)-1] = &q.classes[i], q.order[j]
		}
	}
}

func (q *queue) batchSize(variables int) int {
	return min(len(q.order), mostClasses, 2+variables/variablesPerClass)
}

// note records that a class has had a pass in a batch.
func (q *queue) note(c *class, batch uint64) {
	c.lastPass = batch
	if c.violation == 0 {
		return
	}
	c.lastCut = batch
	if !c.recent {
		c.recent, q.recent = true, append(q.recent, c)
	}
}

// next returns n classes. Near the end, the cuts that matter mostly come from a few, so
// up to half are the most promising of the recent ones that prefer accepts. The others
// come in turn.
func (q *queue) next(n int, prefer func(*class) bool) []*class {
	slices.SortStableFunc(q.recent, byPromise)
	kept := min(len(q.recent), 4*mostClasses)
	for _, c := range q.recent[kept:] {
		c.recent = false
	}
	q.recent = q.recent[:kept]
	batch := make([]*class, 0, n)
	for _, c := range q.recent {
		if len(batch) < (n+1)/2 && prefer(c) {
			batch = append(batch, c)
		}
	}
	for preferred := len(batch); len(batch) < n; {
		q.cursor = (q.cursor + 1) % len(q.order)
		if c := q.order[q.cursor]; !slices.Contains(batch[:preferred], c) {
			batch = append(batch, c)
		}
	}
	return batch
}

func wasViolated(c *class) bool { return c.violation > 0 }
