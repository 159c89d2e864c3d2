package utm

import (
	"context"
	"maps"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/eval"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/syndrome"
	"github.com/x/sltgeo/tm"
)

// A Snapshot holds the distributions of the state and of each tape cell of the
// simulated machine after some number of steps.
type Snapshot[T any] struct {
	State []T   `json:"state"` // by state
	First int   `json:"first"` // the place of Cells[0], counted from the head
	Cells [][]T `json:"cells"` // by cell, then symbol; all other cells are certainly blank
}

// Trace returns the exact snapshots after 0 to t steps on the named input, for
// a model from [Staged] or [Direct]. It refuses like [Output].
func Trace(ctx context.Context, model *syndrome.Model, input string, point []*big.Rat) ([]Snapshot[*big.Rat], error) {
	ctx = work.NonNil(ctx)
	w, err := atPoint(model, point)
	if err != nil {
		return nil, fail(err)
	}
	return trace(ctx, w.Model, input, w.Laws, func(q eval.Query[*big.Int]) ([][]*big.Rat, error) {
		return w.Exact(ctx, q, "TraceInterval")
	})
}

// TraceInterval encloses each probability of [Trace] in an interval of width at
// most 2^−bits.
func TraceInterval(ctx context.Context, model *syndrome.Model, input string, point []*big.Rat,
	bits int) ([]Snapshot[Interval], error) {
	ctx = work.NonNil(ctx)
	w, err := atPoint(model, point)
	if err != nil {
		return nil, fail(err)
	}
	return trace(ctx, w.Model, input, w.Laws, func(q eval.Query[*big.Int]) ([][]Interval, error) {
		return intervals(ctx, w, q, bits)
	})
}

// Trace is [Trace] in float64. It allocates, and builds a circuit of its own.
func (e *Evaluator) Trace(ctx context.Context, input string, point []float64) ([]Snapshot[float64], error) {
	ctx = work.NonNil(ctx)
	if err := e.moveTo(point, nil); err != nil {
		return nil, err
	}
	return trace(ctx, e.plan.Model, input, e.plan.Laws(e.code), func(q eval.Query[float64]) ([][]float64, error) {
		return eval.InFloat64(ctx, q)
	})
}

// trace asks for every state and cell. The model's own circuit has only the
// cells that its output depends on, so it builds one with all that can change.
func trace[T, R any](ctx context.Context, m *core.Model, input string, noisy map[int]eval.Law[T],
	answer func(eval.Query[T]) ([][]R, error)) ([]Snapshot[R], error) {
	if m.Layout == nil {
		return nil, fail(core.ErrNoLayout)
	}
	if _, err := m.Input(input); err != nil {
		return nil, fail(err)
	}
	b, q, err := traceQuery(ctx, m, input, noisy)
	if err != nil {
		return nil, fail(err)
	}
	results, err := answer(q)
	if err != nil {
		return nil, fail(err)
	}
	snapshots := make([]Snapshot[R], b.Steps+1)
	for step := range snapshots {
		cells := b.needed(step)
		end := 1 + cells.Len()
		snapshots[step], results = Snapshot[R]{results[0], cells.Lo, results[1:end:end]}, results[end:]
	}
	return snapshots, nil
}

// traceQuery builds the circuit of the whole tape on one input, and asks for the
// state and the needed cells after each step.
func traceQuery[T any](ctx context.Context, m *core.Model, input string,
	noisy map[int]eval.Law[T]) (*builder, eval.Query[T], error) {
	q, old := eval.Query[T]{Laws: map[int]eval.Law[T]{}}, m.Layout
	cases, err := tm.Problem{Steps: old.Steps, Inputs: tm.List(tm.Input{Word: input})}.Cases(old.Machine)
	if err != nil {
		return nil, q, err
	}
	o := options{channel: old.Channel != nil, output: output{name: wholeTape, state: true}}
	o.noisyCells = slices.Collect(maps.Keys(old.NoisyCells))
	b, err := newBuilder(ctx, o.plan(old.Machine, old.Staged, old.Steps, cases))
	if err != nil {
		return nil, q, err
	}
	q.Circuit, err = b.Circuit(b.States[b.Steps])
	if err != nil {
		return nil, q, err
	}

	// The squares of the code and the noisy ones have the same labels in both circuits.
	hypotheses := q.Circuit.Hypotheses()
	q.Values = make([]int, len(hypotheses))
	for i, n := range b.initial {
		h, _ := slices.BinarySearch(hypotheses, n)
		q.Values[h] = b.initialValue(cases[0], b.window.Lo+i)
	}
	squares := slices.Clone(m.Noisy)
	for _, tuple := range old.Code {
		for _, n := range tuple {
			squares = append(squares, m.Hypothesis(n))
		}
	}
	for _, square := range squares {
		n, _ := q.Circuit.Find(m.Circuit.Label(m.Hypotheses[square]))
		h, _ := slices.BinarySearch(hypotheses, n)
		q.Values[h] = m.Base[square]
		if law, ok := noisy[square]; ok {
			q.Laws[h] = law
		}
	}
	for step, state := range b.States {
		q.Roots = append(q.Roots, state)
		for cell := b.needed(step).Lo; cell <= b.needed(step).Hi; cell++ {
			q.Roots = append(q.Roots, b.cell(step, cell))
		}
	}
	return b, q, nil
}
