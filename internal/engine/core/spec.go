package core

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/engine/program"
	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/linlog"
)

// A Spec is syndrome.Spec, which documents its fields, with the layout of a machine.
type Spec struct {
	Circuit *linlog.Circuit
	Noisy   map[linlog.Node]int
	Fixed   map[linlog.Node]int
	Given   []linlog.Node
	Inputs  []InputSpec
	Outputs []linlog.Node
	Layout  *Layout
	// Builder, if not nil, has just made Circuit. New then adds its own gates to that, and
	// not to a copy.
	Builder *linlog.Builder
}

// An InputSpec is syndrome.Input.
type InputSpec struct {
	Name   string
	Values []int
	Weight *big.Rat
	Want   string
	Wants  []string
}

// open is the wanted value of an output that is to be the base point's own.
const open = -1

// New returns the model that spec describes. Its base point need not be a
// solution: [Model.CheckSolution] tells.
func New(ctx context.Context, spec Spec) (*Model, error) {
	c := spec.Circuit
	if c.Len() == 0 {
		return nil, errors.New("the model has no circuit")
	}
	p := &Problem{Circuit: c, plain: c, Hypotheses: c.Hypotheses(), Layout: spec.Layout}
	base, err := p.sortHypotheses(spec)
	if err != nil {
		return nil, err
	}
	if err := p.addInputs(ctx, spec, base); err != nil {
		return nil, err
	}
	if len(spec.Outputs) > 0 {
		if err := p.addVerdict(cmp.Or(spec.Builder, c.Extend()), spec.Outputs); err != nil {
			return nil, err
		}
		base = append(base, make([]int, len(spec.Outputs))...)
	}
	p.classify()
	if err := p.compile(ctx, base); err != nil {
		return nil, err
	}
	m := p.At(Singletons(base), nil)
	if slices.ContainsFunc(p.Inputs, func(in Input) bool { return in.Want == open }) {
		results, err := m.results(ctx)
		if err != nil {
			return nil, err
		}
		for i, in := range p.Inputs {
			if in.Want == open {
				p.Inputs[i].Want = results[in.Class][0]
			}
		}
	}
	return m, nil
}

// Spec returns a description of m's problem and base point, from which [New]
// makes them again, with all their coordinates. Every wanted value is filled in.
func (m *Model) Spec() Spec {
	spec := Spec{
		Circuit: m.plain, Noisy: map[linlog.Node]int{}, Fixed: map[linlog.Node]int{},
		Outputs: slices.Clone(m.Observed), Layout: m.Layout,
	}
	for h, n := range m.plain.Hypotheses() {
		spec.Fixed[n] = m.Base[h]
	}
	for _, h := range m.Noisy {
		spec.Noisy[m.Hypotheses[h]] = m.Base[h]
		delete(spec.Fixed, m.Hypotheses[h])
	}
	for _, h := range m.Given[:len(m.Given)-len(m.Observed)] {
		spec.Given = append(spec.Given, m.Hypotheses[h])
		delete(spec.Fixed, m.Hypotheses[h])
	}
	for i := range m.Inputs {
		spec.Inputs = append(spec.Inputs, m.InputSpec(i))
	}
	return spec
}

// InputSpec describes one input.
func (p *Problem) InputSpec(input int) InputSpec {
	in, c := p.Inputs[input], p.Circuit
	values := slices.Clone(in.Values[:len(in.Values)-len(p.Observed)])
	spec := InputSpec{Name: in.Name, Values: values, Weight: num.Copy(in.Weight)}
	if p.Observed == nil {
		spec.Want = c.Set(c.Output()).Name(in.Want)
	}
	for j, v := range p.Wanted(input) {
		spec.Wants = append(spec.Wants, c.Set(p.Observed[j]).Name(v))
	}
	return spec
}

// sortHypotheses sorts the hypotheses into their three kinds and returns the base point.
func (p *Problem) sortHypotheses(spec Spec) ([]int, error) {
	given := map[linlog.Node]int{}
	for _, n := range spec.Given {
		p.Given = append(p.Given, p.Hypothesis(n))
		given[n] = 0
	}
	base := make([]int, len(p.Hypotheses))
	for h, n := range p.Hypotheses {
		kinds := 0
		for _, kind := range []map[linlog.Node]int{spec.Noisy, spec.Fixed, given} {
			if v, ok := kind[n]; ok {
				base[h] = v
				kinds++
			}
		}
		if kinds != 1 {
			return nil, fmt.Errorf("hypothesis %q must be exactly one of noisy, fixed and given", p.Circuit.Label(n))
		}
		if _, ok := spec.Noisy[n]; ok {
			p.Noisy = append(p.Noisy, h)
		}
		if err := p.CheckValue(h, base[h]); err != nil {
			return nil, err
		}
	}
	if len(spec.Noisy)+len(spec.Fixed)+len(spec.Given) != len(base) {
		return nil, errors.New("a noisy, fixed or given node is repeated or is not a hypothesis")
	}
	return base, nil
}

// addInputs checks the inputs and scales their weights to sum to one.
func (p *Problem) addInputs(ctx context.Context, spec Spec, base []int) error {
	for _, n := range spec.Outputs {
		if n < 0 || int(n) >= p.Circuit.Len() {
			return fmt.Errorf("the output %d is not a node of the circuit", n)
		}
	}
	inputs := spec.Inputs
	if len(inputs) == 0 && len(spec.Given) == 0 {
		inputs = []InputSpec{{}}
	}
	names, total := map[string]bool{}, new(big.Rat)
	for _, given := range inputs {
		if err := ctx.Err(); err != nil {
			return err
		}
		in, err := p.newInput(given, spec.Outputs, base)
		switch {
		case err != nil:
			return fmt.Errorf("input %q %w", given.Name, err)
		case in.Weight.Sign() == 0:
			continue
		case names[in.Name]:
			return fmt.Errorf("two inputs are named %q", in.Name)
		}
		names[in.Name] = true
		p.Inputs = append(p.Inputs, in)
		total.Add(total, in.Weight)
	}
	if len(p.Inputs) == 0 {
		return errors.New("there is no input of positive weight")
	}
	for _, in := range p.Inputs {
		in.Weight.Quo(in.Weight, total)
	}
	return nil
}

// newInput checks one input. Its errors continue a sentence about that input.
func (p *Problem) newInput(given InputSpec, outputs []linlog.Node, base []int) (in Input, err error) {
	in = Input{Name: given.Name, Values: slices.Clone(given.Values), Weight: big.NewRat(1, 1)}
	if given.Weight != nil {
		in.Weight = num.Copy(given.Weight)
	}
	switch {
	case in.Weight.Sign() < 0:
		return in, fmt.Errorf("has the negative weight %s", in.Weight.RatString())
	case len(in.Values) != len(p.Given):
		return in, fmt.Errorf("has %d values for %d given hypotheses", len(in.Values), len(p.Given))
	case len(given.Wants) != 0 && len(given.Wants) != len(outputs):
		return in, fmt.Errorf("has %d Wants for %d Outputs", len(given.Wants), len(outputs))
	case given.Want != "" && len(outputs) > 0:
		return in, errors.New("has a Want, but a model with Outputs takes Wants")
	}
	for i, v := range in.Values {
		if err := p.CheckValue(p.Given[i], v); err != nil {
			return in, fmt.Errorf("is wrong: %w", err)
		}
	}
	if len(outputs) == 0 {
		in.Want, err = p.wantedValue(p.Circuit.Output(), given.Want)
		return in, err
	}
	var run []int // made only if some wanted value is open
	for j, n := range outputs {
		want := open
		if len(given.Wants) > 0 {
			if want, err = p.wantedValue(n, given.Wants[j]); err != nil {
				return in, err
			}
		}
		if want == open {
			if run == nil {
				run = p.run(base, in.Values)
			}
			want = run[n]
		}
		in.Values = append(in.Values, want)
	}
	in.Want = verdictRight
	return in, nil
}

// wantedValue returns the value of a node that has this name, or open for "".
func (p *Problem) wantedValue(n linlog.Node, name string) (int, error) {
	if name == "" {
		return open, nil
	}
	set := p.Circuit.Set(n)
	if v := set.Index(name); v >= 0 {
		return v, nil
	}
	return 0, fmt.Errorf("wants %q, which is none of %q", name, set.Names())
}

// addVerdict makes the verdict on several outputs the circuit's output.
func (p *Problem) addVerdict(b *linlog.Builder, outputs []linlog.Node) error {
	if len(slices.Compact(slices.Sorted(slices.Values(outputs)))) < len(outputs) {
		return errors.New("an output is repeated")
	}
	c, wanted, err := withVerdict(b, p.Circuit, outputs)
	if err != nil {
		return err
	}
	p.Circuit, p.Hypotheses, p.Observed = c, c.Hypotheses(), slices.Clone(outputs)
	for _, n := range wanted {
		p.Given = append(p.Given, p.Hypothesis(n))
	}
	return nil
}

// classify groups the inputs that no run can tell apart and that want the same.
func (p *Problem) classify() {
	classes := map[string]int{}
	var key []byte
	for i, in := range p.Inputs {
		key = binary.AppendVarint(key[:0], int64(in.Want))
		for _, v := range in.Values {
			key = binary.AppendUvarint(key, uint64(v))
		}
		class, ok := classes[string(key)]
		if ok {
			p.Classes[class].Weight.Add(p.Classes[class].Weight, in.Weight)
		} else {
			class = len(p.Classes)
			classes[string(key)] = class
			p.Classes = append(p.Classes, Class{i, new(big.Rat).Set(in.Weight)})
		}
		p.Inputs[i].Class = class
	}
}

// compile makes the one program that serves every input, face and base point.
func (p *Problem) compile(ctx context.Context, base []int) (err error) {
	support, sources := Singletons(base), make([]Source, len(base))
	for h := range sources {
		sources[h] = Source{Hypothesis: h, Given: -1}
	}
	for _, h := range p.Noisy {
		support[h] = nil
		for v := range p.Circuit.Set(p.Hypotheses[h]).Len() {
			support[h] = append(support[h], v)
		}
	}
	for i, h := range p.Given {
		support[h], sources[h].Given = nil, i
		for _, class := range p.Classes {
			if v := p.Inputs[class.Input].Values[i]; !slices.Contains(support[h], v) {
				support[h] = append(support[h], v)
			}
		}
		slices.Sort(support[h])
	}
	possible := func(n linlog.Node) []int { return support[p.Hypothesis(n)] }
	p.Program, err = program.Compile(ctx, p.Circuit, possible, p.Circuit.Output())
	if err != nil {
		return err
	}
	for _, leaf := range p.Program.Leaves {
		p.Sources = append(p.Sources, sources[p.Hypothesis(leaf.Node)])
	}
	return nil
}
