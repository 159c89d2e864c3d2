package check

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/linlog"
)

// A Witness is newton.Witness: a syndrome that changes the output on an input. A
// syndrome can have 2^t errors, so a witness gives each wrong value of a gate one
// derivation, however many paths have it.
type Witness struct {
	Input  string
	Output int
	Steps  []Step
}

// A Step is newton.Step: the wrong arguments, as (position, value), through which
// a gate has a wrong value. A gate without a step passes its value on: see [PassedOn].
type Step struct {
	Gate  string
	Value int
	Wrong [][2]int
}

// PassedOn returns the first argument that gives a gate a wrong value by having
// that value itself, while the others are right, or −1.
func PassedOn(c *linlog.Circuit, gate linlog.Node, value int, right []int) int {
	// Only an argument that the run without errors reads can change the result alone.
	first := -1
	for vertex := c.Func(gate).Root(); vertex.Arg() >= 0; vertex = vertex.Next(right[c.Arg(gate, vertex.Arg())]) {
		below := vertex.Next(value)
		for below.Arg() >= 0 {
			below = below.Next(right[c.Arg(gate, below.Arg())])
		}
		if below.Result() == value && (first < 0 || vertex.Arg() < first) {
			first = vertex.Arg()
		}
	}
	return first
}

// checkWitnesses checks that each weight is that of its witness.
func (m *Model) checkWitnesses(ctx context.Context, weights []linalg.Row, witnesses []*Witness) error {
	index := map[string]int{}
	for i, in := range m.Inputs {
		index[in.Name] = i
	}
	inputs, order := make([]int, len(weights)), make([]int, len(weights))
	for i, w := range witnesses {
		if w == nil {
			return Invalid("weight %d has no witness", i+1)
		}
		input, ok := index[w.Input]
		if !ok {
			return Invalid("witness %d has the unknown input %.40q", i+1, w.Input)
		}
		inputs[i], order[i] = input, i
	}
	columns := m.columns()

	// In this order, neighbours can share the run without errors.
	slices.SortStableFunc(order, func(i, j int) int { return inputs[i] - inputs[j] })
	last, right := make([]int, work.Workers(len(order))), make([][]int, work.Workers(len(order)))
	return work.For(ctx, "witnesses checked", len(order), func(worker, n int) error {
		i := order[n]
		in := m.Inputs[inputs[i]]
		if right[worker] == nil || last[worker] != inputs[i] {
			run, err := m.Circuit.Eval(m.values(in))
			if err != nil {
				return err
			}
			last[worker], right[worker] = inputs[i], run
		}
		if witnesses[i].Output == in.Want {
			return Invalid("witness %d does not change the output", i+1)
		}
		weight, err := witnesses[i].weight(m.Circuit, right[worker], columns)
		if err != nil {
			return Invalid("witness %d %v", i+1, err)
		}
		same := func(a, b linalg.Entry) bool { return a.Col == b.Col && a.Val.Cmp(b.Val) == 0 }
		if !slices.EqualFunc(weight, weights[i], same) {
			return Invalid("witness %d has another weight than is claimed", i+1)
		}
		return nil
	})
}

// noColumn is the column of a free reading.
const noColumn = -1

// columns returns the column in a weight of each misreading that is allowed.
func (m *Model) columns() map[Reading]int {
	columns := map[Reading]int{}
	for k, r := range m.Coordinates {
		columns[r] = k
	}
	for _, r := range m.Free {
		columns[r] = noColumn
	}
	return columns
}

// Weight returns that of a witness on the input with this index.
func (m *Model) Weight(input int, w *Witness) (linalg.Row, error) {
	right, err := m.Circuit.Eval(m.values(m.Inputs[input]))
	if err != nil {
		return nil, err
	}
	return w.weight(m.Circuit, right, m.columns())
}

// A flow is a wrong value with the number of paths on which a syndrome has it.
type flow struct {
	Reading
	paths *big.Int
}

// A descent follows a witness from the output down to the hypotheses. Arguments
// come before their gate, so when the last pending node is taken, all the paths
// to it have been counted.
type descent struct {
	circuit *linlog.Circuit
	right   []int
	pending []flow // in increasing order
	args    []int
}

// push adds paths to a reading, and reports whether that is a wrong value of its node.
func (d *descent) push(r Reading, paths *big.Int) bool {
	i, found := slices.BinarySearchFunc(d.pending, r, flow.compare)
	if found {
		d.pending[i].paths = new(big.Int).Add(d.pending[i].paths, paths)
	} else {
		d.pending = slices.Insert(d.pending, i, flow{r, paths})
	}
	return r.Value != d.right[r.Node] && 0 <= r.Value && r.Value < d.circuit.Set(r.Node).Len()
}

// passOn goes on from a gate that has no step.
func (d *descent) passOn(at flow) error {
	j := PassedOn(d.circuit, at.Node, at.Value, d.right)
	if j < 0 || !d.push(Reading{d.circuit.Arg(at.Node, j), at.Value}, at.paths) {
		return fmt.Errorf("has no step for %q, which passes no such value on", d.circuit.Label(at.Node))
	}
	return nil
}

// derive checks that these wrong arguments give a gate its value, and goes on to them.
func (d *descent) derive(at flow, wrong [][2]int) error {
	c := d.circuit
	d.args = d.args[:0]
	for j := range c.Arity(at.Node) {
		d.args = append(d.args, d.right[c.Arg(at.Node, j)])
	}
	last := -1
	for _, arg := range wrong {
		j, value := arg[0], arg[1]
		if j <= last || j >= len(d.args) || !d.push(Reading{c.Arg(at.Node, j), value}, at.paths) {
			return fmt.Errorf("does not list wrong arguments of %q", c.Label(at.Node))
		}
		d.args[j], last = value, j
	}
	if c.Func(at.Node).Apply(func(j int) int { return d.args[j] }) != at.Value {
		return fmt.Errorf("gives %q a value that its arguments do not", c.Label(at.Node))
	}
	return nil
}

// weight returns on how many paths the witness makes each error. right holds each
// node's value without errors. An error continues a sentence about the witness.
func (w *Witness) weight(c *linlog.Circuit, right []int, columns map[Reading]int) (linalg.Row, error) {
	type step struct {
		Reading
		wrong [][2]int
	}
	steps := make([]step, len(w.Steps))
	for i, s := range w.Steps {
		n, ok := c.Find(s.Gate)
		if !ok || len(s.Wrong) == 0 {
			return nil, errors.New("has a step that is unknown or empty")
		}
		steps[i] = step{Reading{n, s.Value}, s.Wrong}
	}
	slices.SortFunc(steps, func(a, b step) int { return a.compare(b.Reading) }) // the descent meets the last one first
	d := descent{circuit: c, right: right}
	if !d.push(Reading{c.Output(), w.Output}, big.NewInt(1)) {
		return nil, errors.New("does not change the output")
	}
	var weight linalg.Row
	for len(d.pending) > 0 {
		at := d.pending[len(d.pending)-1]
		d.pending = d.pending[:len(d.pending)-1]
		if c.Func(at.Node) == nil {
			k, ok := columns[at.Reading]
			if !ok {
				return nil, fmt.Errorf("misreads %q in a way that is no coordinate", c.Label(at.Node))
			}
			if k != noColumn {
				weight = append(weight, linalg.Entry{Col: k, Val: at.paths})
			}
			continue
		}
		var err error
		if last := len(steps) - 1; last >= 0 && steps[last].Reading == at.Reading {
			steps, err = steps[:last], d.derive(at, steps[last].wrong)
		} else {
			err = d.passOn(at)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(steps) > 0 {
		return nil, errors.New("has a step that it does not use")
	}
	return sorted(weight), nil
}
