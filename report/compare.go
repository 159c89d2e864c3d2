package report

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/x/sltgeo/internal/text/store"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/syndrome"
)

// An Entry is a named model of a machine, from utm.Staged or utm.Direct.
type Entry struct {
	Name  string          `json:"name"`
	Model *syndrome.Model `json:"model"`
}

// Compare computes the report that compares two or more machines on one problem:
// which one the posterior prefers, by how much, where the difference lies, and
// over which steps, lengths of input and orders of the tuples that holds.
//
// The models must have the same steps, inputs, outputs and relaxation. A wanted
// state may have another name in each machine. Of the options, [Order], [Polygon]
// and [OverSteps] do not apply, and [Sweep] is implied.
func Compare(ctx context.Context, entries []Entry, opts ...Option) (*Report, error) {
	c, err := newComparison(work.NonNil(ctx), entries, opts)
	if err != nil {
		return nil, fail(err)
	}
	return &Report{c}, nil
}

// A comparison is the content of such a report, and version 1 of its JSON form.
type comparison struct {
	store.Header
	Title    string    `json:"title"`
	Question string    `json:"question"`
	Inputs   int       `json:"inputs"`
	Winners  []string  `json:"winners"`
	Machines []*rival  `json:"machines"` // the best first
	LeftOut  omissions `json:"leftOut,omitempty"`
}

func (c *comparison) json() ([]byte, error) {
	stamped := *c
	return store.Marshal("comparison", 1, &stamped)
}

// A rival is one machine of a comparison.
type rival struct {
	Name    string   `json:"name"`
	Machine *machine `json:"machine"`
	Dim     int      `json:"dimension"`
	pair
	Gap         store.Rat           `json:"gap"` // its λ minus the least
	Certificate *newton.Certificate `json:"certificate"`
	correction
	Shares *shares `json:"shares"`
	choices
	sweeps
}

// defaultOrders admits all the orders of three symbols and four states.
const defaultOrders = 144

func newComparison(ctx context.Context, entries []Entry, opts []Option) (*comparison, error) {
	names := make([]string, len(entries))
	for i, e := range entries {
		if e.Name == "" || slices.Contains(names, e.Name) {
			return nil, fmt.Errorf("machine %d needs a name of its own, not %q", i+1, e.Name)
		}
		names[i] = e.Name
	}
	o, err := collect(strings.Join(names, " against "), opts)
	switch {
	case err != nil:
		return nil, err
	case len(entries) < 2:
		return nil, fmt.Errorf("a comparison needs two machines or more, not %d", len(entries))
	case o.order != nil || o.polygon != nil || o.overSteps != nil:
		return nil, errors.New("the options Order, Polygon and OverSteps do not apply to a comparison")
	}
	subjects, err := openAll(entries, o)
	if err != nil {
		return nil, err
	}
	c := &comparison{Title: *o.title, Question: question(subjects...), Inputs: len(subjects[0].inside.Inputs)}
	for _, s := range subjects {
		if err := c.addRival(ctx, s); err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
	}
	for _, part := range []struct {
		name string
		add  func(context.Context, []*subject) error
	}{
		{"λ against t", c.addOverSteps},
		{"λ against the length of the inputs", c.addOverLengths},
		{"the orders", c.addOrders},
	} {
		if err := c.LeftOut.excuse(part.name, part.add(ctx, subjects)); err != nil {
			return nil, err
		}
	}
	c.rank()
	return c, nil
}

// openAll returns the entries' subjects, not yet solved, if they pose one problem.
func openAll(entries []Entry, o *options) ([]*subject, error) {
	subjects := make([]*subject, len(entries))
	for i, e := range entries {
		s, err := open(e.Model, o)
		if err == nil && s.source == nil {
			err = errNoMachine
		}
		if err == nil {
			err = s.checkOptions()
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.Name, err)
		}
		s.name, subjects[i] = e.Name, s
		if err := sameProblem(subjects[0], s); err != nil {
			return nil, fmt.Errorf("%s and %s are not on one problem: %w", entries[0].Name, e.Name, err)
		}
	}
	return subjects, nil
}

func sameProblem(a, b *subject) error {
	switch {
	case a.source.Steps != b.source.Steps:
		return fmt.Errorf("they run %d and %d steps", a.source.Steps, b.source.Steps)
	case a.source.Staged != b.source.Staged:
		return errors.New("only one is under the staged UTM")
	case a.outputWords() != b.outputWords():
		return fmt.Errorf("one is judged on %s, and the other on %s", a.outputWords(), b.outputWords())
	case len(a.inside.Inputs) != len(b.inside.Inputs):
		return fmt.Errorf("they have %d and %d inputs", len(a.inside.Inputs), len(b.inside.Inputs))
	}
	// Whether a word is written with spaces depends on the machine's other symbols.
	unspaced := func(word string) string { return strings.ReplaceAll(word, " ", "") }
	wantsOfB := map[string]string{}
	for i, in := range b.inside.Inputs {
		wantsOfB[unspaced(in.Name)] = b.inside.WantedWord(i)
	}
	// Two names stand for one state if each machine lacks the other's, and they always go together.
	statesA, statesB := a.source.Machine.States(), b.source.Machine.States()
	inB, inA := map[string]string{}, map[string]string{}
	renamed := func(x, y string) bool {
		if len(a.source.OutputCells) > 0 || slices.Contains(statesB, x) || slices.Contains(statesA, y) {
			return false
		}
		if inB[x] == "" && inA[y] == "" {
			inB[x], inA[y] = y, x
		}
		return inB[x] == y
	}
	for i, in := range a.inside.Inputs {
		x := a.inside.WantedWord(i)
		y, ok := wantsOfB[unspaced(in.Name)]
		if !ok {
			return fmt.Errorf("only the first has the input %.40q", in.Name)
		}
		if unspaced(x) != unspaced(y) && !renamed(x, y) {
			return fmt.Errorf("on the input %.40q they give %.40q and %.40q at t = %d; "+
				"one that is still running may need more steps", in.Name, x, y, a.source.Steps)
		}
	}
	return nil
}

func (c *comparison) addRival(ctx context.Context, s *subject) (err error) {
	if err := s.solve(ctx); err != nil {
		return err
	}
	s.allowance.ordinary *= comparisonFactor
	r := &rival{
		Name: s.name, Dim: s.model.Dim(), pair: pairOf(s.threshold),
		Certificate: s.threshold.Certificate, correction: s.correction,
	}
	r.Machine, err = s.machine(ctx)
	if err != nil {
		return err
	}
	var leftOut omissions
	r.Shares, err = s.shares(ctx, &leftOut)
	if err != nil {
		return err
	}
	err = leftOut.excuse("the direct relaxation", r.addDirect(ctx, s))
	for _, missing := range leftOut {
		c.LeftOut = append(c.LeftOut, omission{"for " + s.name + ", " + missing.Part, missing.Reason})
	}
	c.Machines = append(c.Machines, r)
	return err
}

// fewestSolves returns how many of the wanted solves every subject can afford.
func fewestSolves(subjects []*subject, wanted int) int {
	for _, s := range subjects {
		wanted = s.solves(wanted)
	}
	return wanted
}

// sweepAll gives the machines their sweeps, or none of them if one fails.
func (c *comparison) sweepAll(subjects []*subject, sweep func(*subject, *sweeps) error) error {
	found := make([]sweeps, len(subjects))
	for i, s := range subjects {
		found[i] = c.Machines[i].sweeps
		if err := sweep(s, &found[i]); err != nil {
			return err
		}
	}
	for i, r := range c.Machines {
		r.sweeps = found[i]
	}
	return nil
}

func (c *comparison) addOverSteps(ctx context.Context, subjects []*subject) error {
	steps, err := sweptSteps(ctx, subjects...)
	if err != nil {
		return err
	}
	return c.sweepAll(subjects, func(s *subject, into *sweeps) (err error) {
		into.OverSteps, err = s.sweepSteps(ctx, steps)
		return err
	})
}

func (c *comparison) addOverLengths(ctx context.Context, subjects []*subject) error {
	return c.sweepAll(subjects, func(s *subject, into *sweeps) (err error) {
		into.OverLengths, err = s.sweepLengths(ctx, fewestSolves(subjects, maxSweep))
		return err
	})
}

func (c *comparison) addOrders(ctx context.Context, subjects []*subject) error {
	for _, s := range subjects {
		if !s.source.Staged {
			return nil
		}
		if err := s.checkOrders(); err != nil {
			c.LeftOut = append(c.LeftOut, omission{"the orders", err.Error()})
			return nil
		}
	}
	const smallestSample = 8 // fewer say nothing of a range
	n, asked := fewestSolves(subjects, defaultOrders), subjects[0].orders
	if asked != nil {
		n = *asked
	} else if n < smallestSample {
		return fmt.Errorf("even for a sample of %d %w", smallestSample, errTooCostly)
	}
	for i, s := range subjects {
		if err := c.Machines[i].addOrders(ctx, s, n); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

// rank puts the machines in the order in which the posterior prefers them.
func (c *comparison) rank() {
	slices.SortStableFunc(c.Machines, func(a, b *rival) int { return a.compare(b.pair) })
	best := c.Machines[0]
	for _, r := range c.Machines {
		r.Gap = stored(new(big.Rat).Sub(r.Lambda.Rat, best.Lambda.Rat))
		if r.compare(best.pair) == 0 {
			c.Winners = append(c.Winners, r.Name)
		}
	}
}
