package cutplane

import (
	"context"
	"slices"

	"github.com/x/sltgeo/internal/exact/lp"
	"github.com/x/sltgeo/internal/work"
)

// Tests move these thresholds, to force each kind of graph on small models.
var (
	// A program with fewer terms is not worth specialising.
	fewTerms = 5000
	// A class waits patience/d guesses more if there are d variables, but longestWait at most.
	patience, longestWait = 500, 12
	// A program is long if it has this many terms, and this many for each variable. Its
	// graphs are pruned, at first to failures with firstErrors errors.
	longTerms, longTermsPerVariable = 150_000, 1000
	firstErrors                     = 6
	// No class is specialised once the graphs have this many terms in all, some 200 MB.
	// The others make do with the program itself.
	specialTerms = 1 << 24
	// With fewer variables than this, one pass gives all the cuts of a class.
	fewVariables = 100
	// Less work than this, in terms, is not worth a goroutine.
	parallelTerms = 1 << 16
)

// A finder returns cuts from a graph of a class. All that is random or that changes in
// it belongs to that class, so the cores do not matter.
type finder func(*worker, *graph, *class) ([]lp.Cut, error)

// errorsToKeep returns to how many errors a class is pruned at first.
func (s *Search) errorsToKeep() int {
	if len(s.model.Program.Terms) < max(longTerms, longTermsPerVariable*len(s.problem.Cost)) {
		return allErrors
	}
	return firstErrors
}

// collect returns the cuts that find gives for the classes, in their order. If whole is
// set, it uses no pruned graph.
func (s *Search) collect(ctx context.Context, batch []*class, whole bool, find finder) ([]lp.Cut, error) {
	for _, c := range batch {
		c.due = !whole && s.isDue(c)
		if c.due {
			s.room -= s.estimate(c)
		}
	}
	s.batches++
	found := make([][]lp.Cut, len(batch))
	err := s.each(ctx, len(batch), func(w *worker, i int) (err error) {
		c := batch[i]
		g := c.special
		if g == nil || whole && c.isPruned() {
			g = &w.view
			s.setGraph(g, c.index)
		}
		if c.due {
			c.special = w.specialise(g, len(s.problem.Cost), c.errors)
			g = c.special
		}
		w.class = c.index
		w.rng.Seed(s.batches, uint64(i))
		found[i], err = find(w, g, c)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, c := range batch {
		if c.due {
			s.room += s.estimate(c) - c.special.size()
		}
		s.queue.note(c, s.batches)
	}
	return slices.Concat(found...), nil
}

// isDue reports whether a class should now be specialised. That costs about five passes,
// so it waits for some guesses. With few variables a class seldom has its turn again, and
// gives few cuts, which are what gains most.
func (s *Search) isDue(c *class) bool {
	if c.special != nil || s.room <= 0 || len(s.model.Program.Terms) < fewTerms {
		return false
	}
	wait := len(s.queue.order) / (4 * s.queue.batchSize(len(s.problem.Cost)))
	if c.errors == allErrors { // without pruning, there is less to gain
		wait += 1 + patience/(1+len(s.problem.Cost))
	}
	return c.guesses > min(wait, longestWait)
}

// estimate returns about how many terms a class will have when it is specialised.
func (s *Search) estimate(c *class) int {
	if c.errors != allErrors {
		return len(s.model.Program.Terms) / 8
	}
	return len(s.model.Program.Terms)
}

// setGraph makes g the model's program as a class sees it, in the variables.
func (s *Search) setGraph(g *graph, class int) {
	g.setWhole(s.model, class)
	g.rename(s.variables)
}

// each calls f for each i below n, on all cores if that is allowed and pays.
func (s *Search) each(ctx context.Context, n int, f func(w *worker, i int) error) error {
	workers := 1
	if s.parallel && n*len(s.model.Program.Terms) > parallelTerms {
		workers = work.Workers(n)
	}
	for len(s.workers) < workers {
		s.workers = append(s.workers, new(worker))
	}
	if workers > 1 {
		return work.For(ctx, "", n, func(worker, i int) error { return f(s.workers[worker], i) })
	}
	for i := range n {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := f(s.workers[0], i); err != nil {
			return err
		}
	}
	return nil
}
