package cutplane

import (
	"context"
	"math"
	"slices"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/lp"
	"github.com/x/sltgeo/job"
)

// The cheapest failure may pile up errors that are nearly free. Such a weight is a weak
// cut, and the next is only a little smaller. So each error pays a penalty on top of its
// cost. That admits only failures with fewer errors than their violation over the penalty.

const (
	// A guess looks at two classes, one more for each variablesPerClass, and at most mostClasses.
	variablesPerClass = 16
	mostClasses       = 32
	// It goes on while it finds nothing, but not beyond this many: the exact test has the last word.
	triedClasses = 16

	// A guess returns up to leastCuts for each class, and cutsPerVariable besides.
	leastCuts       = 4
	cutsPerVariable = 0.25

	// guessLimit is below 1 by more than a guess's usual rounding.
	guessLimit = 1 - 1e-10
	// The first penalty that is tried is a quarter of the violation.
	firstPenaltyBits = 2
)

// Guess implements [lp.Oracle].
func (s *Search) Guess(ctx context.Context, a []float64, penalty float64) (cuts []lp.Cut, err error) {
	n := s.queue.batchSize(len(a))
	prefer, before := wasViolated, s.batches
	for tried := 0; tried < min(triedClasses, len(s.queue.order)) && len(cuts) == 0 && err == nil; tried += n {
		batch, total := s.queue.next(n, prefer), math.SmallestNonzeroFloat64
		if only := batch[0]; len(s.queue.order) == 1 && only.special.size() > parallelTerms {
			twin := *only // so that a second core has work, with other random choices
			twin.recent, batch = true, append(batch, &twin)
		}
		for _, c := range batch {
			total += c.violation
			c.guesses++
		}
		cuts, err = s.collect(ctx, batch, false, func(w *worker, g *graph, c *class) ([]lp.Cut, error) {
			// Half of the cuts are shared equally, and half by the classes' last violations.
			share := (1/float64(len(batch)) + c.violation/total) / 2
			return w.guess(ctx, g, c, a, penalty, leastCuts+int(share*cutsPerVariable*float64(len(a)))), ctx.Err()
		})
		prefer = func(c *class) bool { return c.lastPass <= before }
	}
	return cuts, err
}

// guess returns at most n failures of a class that seem to cost less than 1.
func (w *worker) guess(ctx context.Context, g *graph, c *class, a []float64, penalty float64, n int) []lp.Cut {
	if c.violation > 0 { // the solver's penalty suits the usual class, which this may not be
		penalty = math.Sqrt(penalty * c.violation / 5)
	}
	c.violation = 0
	var found bool
	if penalty > 0 {
		found = w.penalise(g, a, penalty)
	} else {
		found = w.findPenalty(g, c, a)
	}
	if !found {
		return nil
	}
	c.violation = w.worst()
	return w.cuts(ctx, n)
}

// penalise runs a pass with random penalties of the given mean, which break ties anew
// each time. It reports whether some failure is below the limit.
func (w *worker) penalise(g *graph, a []float64, penalty float64) bool {
	w.costs = resize(w.costs, len(a))
	for k, cost := range a {
		w.costs[k] = cost + penalty*(0.5+w.uniform())
	}
	return w.below(g, w.costs, guessLimit)
}

// findPenalty tries ever smaller penalties, and reports whether the pass of one finds a
// failure below the limit.
func (w *worker) findPenalty(g *graph, c *class, a []float64) bool {
	const mostBits = 1000 // floats end soon after
	violation := guessLimit - w.price(g, a)
	for bits := max(firstPenaltyBits, c.penaltyBits/4); violation > 0 && bits < 4*mostBits; bits *= 4 {
		if w.penalise(g, a, math.Ldexp(violation, -min(bits, mostBits))) {
			c.penaltyBits = bits
			return true
		}
	}
	return false
}

// Separate implements [lp.Oracle].
func (s *Search) Separate(ctx context.Context, points []linalg.Vector, sure bool) ([]lp.Cut, error) {
	t := newTrial(points)
	n := s.queue.batchSize(len(t.least))
	most := leastCuts + int(cutsPerVariable*float64(len(t.least)))/max(n, 1)
	find := func(w *worker, g *graph, c *class) ([]lp.Cut, error) {
		cuts, err := w.separate(ctx, g, c, t, most)
		c.violation = float64(len(cuts)) * (1 - guessLimit) // small, or a guess would have seen it
		return cuts, err
	}
	if !sure {
		return s.collect(ctx, s.queue.next(n, wasViolated), false, find)
	}
	// The likeliest to fail come first, and the pruned graphs before the whole.
	all := slices.SortedStableFunc(slices.Values(s.queue.order), byPromise)
	pruned := slices.DeleteFunc(slices.Clone(all), func(c *class) bool { return !c.isPruned() })
	cuts, err := s.sweep(ctx, pruned, n, false, find)
	if len(cuts) > 0 || err != nil {
		return cuts, err
	}
	cuts, err = s.sweep(ctx, all, n, true, find)
	for _, c := range pruned {
		if c.violation > 0 { // it has lost too much
			s.room += c.special.size()
			c.special, c.errors = nil, 4*min(c.errors, allErrors/8)
		}
	}
	// A large batch can give far more than a round of the simplex method can use.
	return cuts[:min(len(cuts), mostClasses*most)], err
}

// sweep takes the classes in growing batches from size n on, which do not depend on the
// number of cores, and stops after the first that gives a cut.
func (s *Search) sweep(ctx context.Context, classes []*class, n int, whole bool, find finder) ([]lp.Cut, error) {
	const largestBatch = 512 // progress is reported after each
	for done := 0; done < len(classes); done += n {
		n = min(max(n, done), len(classes)-done, largestBatch)
		cuts, err := s.collect(ctx, classes[done:done+n], whole, find)
		if len(cuts) > 0 || err != nil {
			return cuts, err
		}
		job.Report(ctx, "inputs priced", done+n, len(classes))
	}
	return nil, nil
}
