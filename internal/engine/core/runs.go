package core

import (
	"context"
	"errors"
	"fmt"
	"math/bits"

	"github.com/x/sltgeo/internal/engine/program"
)

// Lanes is the number of classes that [Model.Reach] runs at once: one for each bit of a word.
const Lanes = 64

// Reach runs up to [Lanes] classes, from first on, reading only free values. It
// fills reached, which has a word for each slot, and returns the classes.
func (m *Model) Reach(first int, reached []uint64) []Class { return m.reach(m.roles, first, reached) }

func (m *Model) reach(roles []program.Role, first int, reached []uint64) []Class {
	classes := m.Classes[first:min(first+Lanes, len(m.Classes))]
	for i, source := range m.Sources {
		var runs uint64
		if roles[i] == program.Right {
			runs = ^runs
		} else if source.Given >= 0 {
			for lane, class := range classes {
				if m.Inputs[class.Input].Values[source.Given] == m.Program.Leaves[i].Value {
					runs |= 1 << lane
				}
			}
		}
		reached[program.FirstLeaf+program.Slot(i)] = runs
	}
	m.Program.Reach(reached)
	return classes
}

// results returns, for each class, the outputs that free values alone can give.
func (m *Model) results(ctx context.Context) ([][]int, error) {
	results, reached := make([][]int, len(m.Classes)), make([]uint64, m.Program.Len())
	for first := 0; first < len(results); first += Lanes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		count := len(m.Reach(first, reached))
		for value, s := range m.Outputs() {
			for runs := reached[s] & lowBits(count); runs != 0; runs &= runs - 1 {
				class := first + bits.TrailingZeros64(runs)
				results[class] = append(results[class], value)
			}
		}
	}
	return results, nil
}

// lowBits returns the word whose lowest n bits are set.
func lowBits(n int) uint64 { return ^uint64(0) >> (Lanes - n) }

// ErrNoSolution matches the error of [Model.CheckSolution].
var ErrNoSolution = errors.New("not a classical solution")

// CheckSolution returns an error that names an input, unless free values alone
// never give a wrong output.
func (m *Model) CheckSolution(ctx context.Context) error {
	results, err := m.results(ctx)
	if err != nil {
		return err
	}
	for i, in := range m.Inputs {
		for _, got := range results[in.Class] {
			if got != in.Want {
				return fmt.Errorf("%w: input %q gives %s", ErrNoSolution, in.Name, m.mismatch(i, got))
			}
		}
	}
	return nil
}

// mismatch describes the wrong value got of the output on an input.
func (m *Model) mismatch(input, got int) string {
	c := m.Circuit
	describe := func(n int, names []string, want int) string {
		return fmt.Sprintf("%s, but %s is wanted", names[n], names[want])
	}
	if m.Observed == nil {
		return describe(got, c.Set(c.Output()).Names(), m.Inputs[input].Want)
	}
	run := m.Run(input)
	for j, want := range m.Wanted(input) {
		if n := m.Observed[j]; run[n] != want {
			return fmt.Sprintf("%q the value %s", c.Label(n), describe(run[n], c.Set(n).Names(), want))
		}
	}
	return "a wrong output"
}

// SingleErrors returns, for each coordinate, the classes on which one error
// of that coordinate can change the output: bit i stands for class first+i.
// scratch has two words for each slot.
func (m *Model) SingleErrors(first int, scratch []uint64) []uint64 {
	reached, critical := scratch[:m.Program.Len()], scratch[m.Program.Len():]
	clear(critical)
	for lane, class := range m.Reach(first, reached) {
		for value, s := range m.Outputs() {
			if value != m.Inputs[class.Input].Want {
				critical[s] |= 1 << lane
			}
		}
	}
	m.Program.Sensitive(reached, critical)
	classes := make([]uint64, len(m.Coordinates))
	for i, role := range m.roles {
		if role >= 0 {
			classes[role] = critical[program.FirstLeaf+program.Slot(i)]
		}
	}
	return classes
}
