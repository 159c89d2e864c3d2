package syndrome

import (
	"context"
	"iter"
	"slices"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/series"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/linlog"
)

// Syndromes yields the A^s(x) syndromes of weight s that change the output on
// the named input. It never tries one that does not, so the first come quickly
// even when there are too many to finish. After an error it stops.
func (m *Model) Syndromes(ctx context.Context, input string, s Weight) iter.Seq2[Syndrome, error] {
	ctx = work.NonNil(ctx)
	return func(yield func(Syndrome, error) bool) {
		inside, x, err := m.openInput(input)
		if err != nil {
			yield(Syndrome{}, err)
			return
		}
		box, err := series.NewBox(ctx, inside, s.All())
		if err != nil {
			yield(Syndrome{}, fail(err))
			return
		}
		e := enumerator{
			ctx: ctx, limit: job.LimitsOf(ctx).Terms, box: box, Model: box.Face, right: inside.Run(x),
			possible: map[[2]int][]int{}, below: map[int][]int{},
		}
		output, all := e.Circuit.Output(), box.Len-1
		wanted := true // by the caller's loop
		emit := func() bool {
			wanted = yield(Syndrome{slices.Clone(e.faults), s}, nil)
			return wanted
		}
		for _, v := range e.values(output, all) {
			if v != e.right[output] && !e.place(output, all, v, nil, emit) {
				break
			}
		}
		if e.err != nil && wanted {
			yield(Syndrome{}, fail(e.err))
		}
	}
}

// An enumerator spreads a weight over the paths of the literal circuit. A syndrome
// below a gate is one syndrome below each argument, and their weights add up. So it
// tries the ways to split the weight, and remembers which values each node can take
// with each weight, so that no split is followed that leads to no syndrome.
// Weights are indices in the box, so their sums and differences are those of integers.
type enumerator struct {
	*core.Model
	ctx      context.Context
	limit    int
	err      error
	box      *series.Box
	right    []int
	possible map[[2]int][]int // by node and weight
	below    map[int][]int
	faults   []Fault
}

// values returns the values that n takes under the syndromes of a weight on its paths.
func (e *enumerator) values(n linlog.Node, weight int) []int {
	if weight == 0 {
		return e.right[n : n+1]
	}
	key := [2]int{int(n), weight}
	values, ok := e.possible[key]
	if ok || e.err != nil {
		return values
	}
	if e.Circuit.Func(n) == nil {
		// A square is read once, so the weight must be one error, and of that square.
		if k := slices.Index(e.box.Stride, weight); k >= 0 && e.Hypotheses[e.Coordinates[k].Hypothesis] == n {
			values = []int{e.Coordinates[k].Value}
		}
	} else {
		e.splits(n, weight, func(_, _ []int, v int) bool {
			if !slices.Contains(values, v) {
				values = append(values, v)
			}
			return true
		})
	}
	e.possible[key] = values
	if len(e.possible) > e.limit {
		e.err = &job.LimitError{What: "pairs of a node and a weight", Limit: e.limit}
	}
	return values
}

// splits visits each possible way to give a gate's arguments weights, with
// the given sum, and values. It reports whether it got to the end.
func (e *enumerator) splits(n linlog.Node, weight int, visit func(weights, values []int, result int) bool) bool {
	c := e.Circuit
	weights, values := make([]int, c.Arity(n)), make([]int, c.Arity(n))
	var choose func(i, rest int) bool
	choose = func(i, rest int) bool {
		if e.err == nil {
			e.err = e.ctx.Err()
		}
		if e.err != nil {
			return false
		}
		if i == len(weights) {
			return rest != 0 || visit(weights, values, c.Func(n).Apply(func(i int) int { return values[i] }))
		}
		parts := []int{rest} // the last argument takes all that is left
		if i < len(weights)-1 {
			if e.below[rest] == nil {
				e.below[rest] = e.box.Below(rest)
			}
			parts = e.below[rest]
		}
		for _, part := range parts {
			for _, value := range e.values(c.Arg(n, i), part) {
				weights[i], values[i] = part, value
				if !choose(i+1, rest-part) {
					return false
				}
			}
		}
		return true
	}
	return choose(0, weight)
}

// A trail is the start of a path, from its last turn back to the output.
type trail struct {
	arg    int
	before *trail
}

func (t *trail) appendTo(turns []byte) []byte {
	if t == nil {
		return turns
	}
	return appendTurn(t.before.appendTo(turns), t.arg)
}

// place calls next once for each syndrome of the weight, below a trail,
// that gives n the value, with its faults appended to e.faults.
func (e *enumerator) place(n linlog.Node, weight, value int, at *trail, next func() bool) bool {
	if weight == 0 {
		return next()
	}
	if e.Circuit.Func(n) == nil {
		coordinate := e.Coordinates[slices.Index(e.box.Stride, weight)]
		e.faults = append(e.faults, Fault{coordinate.Name(), Path{e.Problem, string(at.appendTo(nil))}})
		defer func() { e.faults = e.faults[:len(e.faults)-1] }()
		return next()
	}
	return e.splits(n, weight, func(weights, values []int, result int) bool {
		var from func(i int) bool
		from = func(i int) bool {
			for i < len(weights) && weights[i] == 0 {
				i++
			}
			if i == len(weights) {
				return next()
			}
			laterArgs := func() bool { return from(i + 1) }
			return e.place(e.Circuit.Arg(n, i), weights[i], values[i], &trail{i, at}, laterArgs)
		}
		return result != value || from(0)
	})
}
