package bayes

import (
	"context"
	"iter"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/par"
	"github.com/x/sltgeo/tm"
)

// Solutions yields every classical solution of the problem (Definition 2.6)
// once, in a fixed order. The machine gives the symbols, the states, the start
// and the wanted states that the problem leaves open; it need not be a
// solution. An error comes last, with a nil machine.
func Solutions(ctx context.Context, machine *tm.Machine, problem tm.Problem) iter.Seq2[*tm.Machine, error] {
	return func(yield func(*tm.Machine, error) bool) {
		s, err := newSpace(ctx, machine, problem)
		if err != nil {
			yield(nil, err)
			return
		}
		r := s.runner(ctx)
		emit := func(m *tm.Machine) bool {
			r.err = ctx.Err()
			return r.err == nil && yield(m, nil)
		}
		var walk func(node) bool
		walk = func(n node) bool {
			if n.square == undecided {
				return s.completions(n.table, emit)
			}
			return r.branch(n, walk)
		}
		if root, ok := r.advance(s.empty(), 0); ok {
			walk(root)
		}
		if r.err != nil {
			yield(nil, r.err)
		}
	}
}

// CountSolutions returns the number of machines that [Solutions] yields. It
// never branches on a square that no run needs.
func CountSolutions(ctx context.Context, machine *tm.Machine, problem tm.Problem) (*big.Int, error) {
	s, err := newSpace(ctx, machine, problem)
	if err != nil {
		return nil, err
	}
	parts, err := s.split(ctx)
	if err != nil {
		return nil, err
	}
	counts := make([]*big.Int, len(parts))
	err = par.For(ctx, "parts of the code space counted", len(parts), func(_, i int) error {
		r := s.runner(ctx)
		counts[i] = r.solutions(parts[i])
		return r.err
	})
	if err != nil {
		return nil, err
	}
	total := new(big.Int)
	for _, n := range counts {
		total.Add(total, n)
	}
	return total, nil
}

// solutions counts the classical solutions below n.
func (r *runner) solutions(n node) *big.Int {
	// One table stands for all those with as many undecided squares of each kind.
	type class struct {
		size   *big.Int
		tables uint64
	}
	var (
		classes = map[[3]int]*class{}
		decided [3]int
		walk    func(node) bool
	)
	walk = func(n node) bool {
		if n.square != undecided {
			decided[n.square%3]++
			r.branch(n, walk)
			decided[n.square%3]--
		} else if c := classes[decided]; c != nil {
			c.tables++
		} else {
			classes[decided] = &class{r.count(n.table), 1}
		}
		return true
	}
	walk(n)
	total := new(big.Int)
	for _, c := range classes {
		total.Add(total, c.size.Mul(c.size, new(big.Int).SetUint64(c.tables)))
	}
	return total
}

// split cuts the search tree into enough parts to keep many cores busy. They
// own their tables and come in the order of the search.
func (s *space) split(ctx context.Context) ([]node, error) {
	r := s.runner(ctx)
	root, ok := r.advance(s.empty(), 0)
	if !ok {
		return nil, r.err
	}
	parts, enough := []node{root}, min(1<<10, 1<<22/len(root.table))
	for grew := true; grew && len(parts) < enough; {
		var next []node
		grew = false
		for i, n := range parts {
			if n.square == undecided || len(next)+len(parts)-i+int(s.size(n.square)) > 4*enough {
				next = append(next, n)
				continue
			}
			grew = true
			r.branch(n, func(child node) bool {
				child.table = slices.Clone(child.table)
				next = append(next, child)
				return true
			})
		}
		parts = next
	}
	return parts, r.err
}
