package utm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/linlog"
	"github.com/x/sltgeo/syndrome"
	"github.com/x/sltgeo/tm"
)

// MaxSteps bounds the steps of a model, whose circuit grows with their
// square, and the distance from the head of a cell named in an option.
const MaxSteps = 2500

// MaxGates bounds the gates of a model's circuit.
const MaxGates = 1 << 23

// Staged returns the model of a machine under the staged pseudo-UTM: the
// plain proof ψ of Definition 5.1 at the code [M]. If the machine is no
// classical solution of the problem, the error matches [syndrome.ErrNoSolution].
func Staged(machine *tm.Machine, problem tm.Problem, opts ...Option) (*syndrome.Model, error) {
	model, err := newModel(machine, problem, true, opts)
	return model, fail(err)
}

// Direct is [Staged] for the direct relaxation, which samples the symbol and
// the state once for each of write, next state and move, and looks the tuple up.
func Direct(machine *tm.Machine, problem tm.Problem, opts ...Option) (*syndrome.Model, error) {
	model, err := newModel(machine, problem, false, opts)
	return model, fail(err)
}

func newModel(machine *tm.Machine, problem tm.Problem, staged bool, opts []Option) (*syndrome.Model, error) {
	o, err := newOptions(opts)
	if err != nil {
		return nil, err
	}
	if problem.Steps > MaxSteps {
		return nil, &job.LimitError{What: "steps", Limit: MaxSteps}
	}
	cases, err := problem.Cases(machine)
	if err != nil {
		return nil, err
	}
	b, err := newBuilder(o.ctx, o.plan(machine, staged, problem.Steps, cases))
	if err != nil {
		return nil, err
	}
	spec, err := b.spec(cases, o)
	if err != nil {
		return nil, err
	}
	m, err := core.New(o.ctx, spec)
	if err != nil {
		return nil, err
	}
	err = m.CheckSolution(o.ctx)
	if errors.Is(err, syndrome.ErrNoSolution) { // too few steps are the usual cause
		return nil, fmt.Errorf("%w, at t = %d", err, problem.Steps)
	}
	if err != nil {
		return nil, err
	}
	return core.Wrap[syndrome.Model](m), nil
}

// letters returns the cells in which some input has a letter.
func letters(cases ...tm.Case) core.Span {
	all := core.NoCells
	for _, c := range cases {
		all = all.Hull(core.Span{Lo: -len(c.Left), Hi: len(c.Tape) - 1})
	}
	return all
}

// plan says which circuit the options ask for.
func (o *options) plan(machine *tm.Machine, staged bool, steps int, cases []tm.Case) plan {
	p := plan{letters: letters(cases...), channel: o.channel}
	p.Layout = core.Layout{
		Machine: machine, Staged: staged, Steps: steps,
		OutputState: o.output.state, OutputCells: o.output.cells,
	}
	for _, cell := range o.noisyCells {
		p.extra = p.extra.Hull(core.Span{Lo: cell, Hi: cell})
	}
	if o.output.name == wholeTape {
		p.OutputCells = p.marked().Widen(steps)
	}
	return p
}

// spec puts the machine's code and the inputs on the hypotheses of the circuit.
func (b *builder) spec(cases []tm.Case, o *options) (core.Spec, error) {
	layout := b.Layout
	layout.NoisyCells = map[int]linlog.Node{}
	spec := core.Spec{Noisy: map[linlog.Node]int{}, Fixed: map[linlog.Node]int{}, Layout: &layout}
	spec.Builder = &b.Builder
	code := spec.Noisy
	if o.exactCode {
		code = spec.Fixed
	}
	for j, a := range b.Machine.Actions() {
		code[b.Code[j][core.WriteSquare]] = a.Write
		code[b.Code[j][core.StateSquare]] = a.Next
		code[b.Code[j][core.MoveSquare]] = int(a.Move)
	}
	for symbol, square := range b.Channel {
		spec.Noisy[square] = symbol
	}
	var given []int
	for cell := b.window.Lo; cell <= b.window.Hi; cell++ {
		node, first := b.initial[cell-b.window.Lo], b.initialValue(cases[0], cell)
		switch {
		case slices.Contains(o.noisyCells, cell):
			if err := b.checkNoisyCell(cell, cases); err != nil {
				return spec, err
			}
			spec.Noisy[node], layout.NoisyCells[cell] = first, node
		case b.letters.Has(cell):
			spec.Given, given = append(spec.Given, node), append(given, cell)
		default:
			spec.Fixed[node] = first
		}
	}
	for _, c := range cases {
		in := core.InputSpec{Name: c.Word, Values: make([]int, len(given)), Weight: c.Weight}
		for i, cell := range given {
			in.Values[i] = b.initialValue(c, cell)
		}
		if err := layout.SetWanted(o.ctx, &in, b.Machine, c); err != nil {
			return spec, err
		}
		spec.Inputs = append(spec.Inputs, in)
	}
	outputs := b.outputs()
	if len(outputs) > 1 {
		spec.Outputs = outputs
	}
	var err error
	spec.Circuit, err = b.Circuit(outputs[0])
	return spec, err
}

// checkNoisyCell refuses a noisy cell that has no one right value.
func (b *builder) checkNoisyCell(cell int, cases []tm.Case) error {
	if b.channel && b.letters.Has(cell) {
		return fmt.Errorf("cell %d holds a letter that NoisyChannel already misreads, "+
			"so it cannot be in NoisyCells", cell)
	}
	for _, c := range cases {
		if b.initialValue(c, cell) != b.initialValue(cases[0], cell) {
			return fmt.Errorf("cell %d is noisy, but the inputs %q and %q differ there; "+
				"NoisyChannel misreads any letter", cell, cases[0].Word, c.Word)
		}
	}
	return nil
}
