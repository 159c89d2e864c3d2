package utm

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/job"
)

// An Option changes what is noisy in a model, or what its output is. Options
// that contradict each other are an error.
type Option func(*options) error

type options struct {
	ctx        context.Context
	exactCode  bool
	channel    bool
	noisyCells []int
	output     output
}

// An output is the final state, some final cells, or both.
type output struct {
	name  string // of the option that chose it; "" for the default
	state bool
	cells core.Span // for the whole tape, unknown until the inputs are
}

func newOptions(opts []Option) (*options, error) {
	o := &options{ctx: context.Background(), output: output{state: true, cells: core.NoCells}}
	for _, opt := range opts {
		if opt == nil {
			return nil, errors.New("nil option")
		}
		if err := opt(o); err != nil {
			return nil, err
		}
	}
	return o, nil
}

// WithContext lets a context cancel the making of a model, which takes seconds
// for thousands of steps. The model does not keep it. Of several the last counts,
// so a call that takes a relaxation can add its own.
func WithContext(ctx context.Context) Option {
	return func(o *options) error {
		if ctx == nil {
			return errors.New("nil context")
		}
		o.ctx = ctx
		return nil
	}
}

// ExactCode takes the noise off the description tape.
func ExactCode() Option {
	return func(o *options) error {
		o.exactCode = true
		return nil
	}
}

// NoisyCells makes these cells of the initial tape noisy. The head starts on
// cell 0, the first of the input. All inputs must agree on them. Their
// coordinates follow those of the code, from left to right.
func NoisyCells(cells ...int) Option {
	cells = slices.Clone(cells)
	return func(o *options) error {
		o.noisyCells = append(o.noisyCells, cells...)
		return checkCells(cells...)
	}
}

// NoisyChannel lets each letter of the input be misread, anew on every path. The
// channel has a square for each symbol, whose coordinates, such as "A is read as
// B", follow those of the code. The blanks around the word are not read through it.
func NoisyChannel() Option {
	return func(o *options) error {
		o.channel = true
		return nil
	}
}

// OutputCell makes the output the final symbol in this cell, counted from the
// head's final place, instead of the final state. Inputs then want symbols.
func OutputCell(cell int) Option { return outputCells(fmt.Sprintf("OutputCell(%d)", cell), cell, cell) }

// OutputCells makes the outputs the final symbols in the cells lo to hi, counted
// from the head's final place, instead of the final state. A run is right if each
// of them is. An input then wants a word with one symbol for each cell.
func OutputCells(lo, hi int) Option {
	return outputCells(fmt.Sprintf("OutputCells(%d, %d)", lo, hi), lo, hi)
}

func outputCells(name string, lo, hi int) Option {
	return func(o *options) error {
		if lo > hi {
			return fmt.Errorf("%s has no cells", name)
		}
		if err := checkCells(lo, hi); err != nil {
			return err
		}
		return o.setOutput(output{name: name, cells: core.Span{Lo: lo, Hi: hi}})
	}
}

// OutputTape makes the outputs the final state and every cell, counted from the
// head's final place. A run is right if each of them is. An input then wants the
// word that is left on the tape, without the blanks around it; the state and the
// head's place in the word are the machine's own.
func OutputTape() Option {
	return func(o *options) error { return o.setOutput(output{wholeTape, true, core.NoCells}) }
}

const wholeTape = "OutputTape()"

func (o *options) setOutput(out output) error {
	if old := o.output; old.name != "" && (old.state != out.state || old.cells != out.cells) {
		return fmt.Errorf("%s contradicts %s: a model has one choice of outputs", out.name, old.name)
	}
	o.output = out
	return nil
}

func checkCells(cells ...int) error {
	for _, cell := range cells {
		if cell < -MaxSteps || cell > MaxSteps {
			return fmt.Errorf("cell %d: %w", cell, &job.LimitError{What: "cells from the head", Limit: MaxSteps})
		}
	}
	return nil
}
