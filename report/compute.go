package report

import (
	"context"
	"strings"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/linlog"
	"github.com/x/sltgeo/syndrome"
)

// New computes the report of a model or a face. A part other than λ that is too
// large, or would take far longer than λ, is left out, and the report says so.
func New(ctx context.Context, model *syndrome.Model, opts ...Option) (*Report, error) {
	g, err := newGeometry(work.NonNil(ctx), model, opts)
	if err != nil {
		return nil, fail(err)
	}
	return &Report{g}, nil
}

func newGeometry(ctx context.Context, model *syndrome.Model, opts []Option) (*geometry, error) {
	o, err := collect("The geometry of a program", opts)
	if err != nil {
		return nil, err
	}
	s, err := open(model, o)
	if err != nil {
		return nil, err
	}
	if err := s.checkOptions(); err != nil {
		return nil, err
	}
	if err := s.solve(ctx); err != nil {
		return nil, err
	}
	g := &geometry{Title: *o.title, sweeps: sweeps{OverSteps: o.overSteps}}
	return g, g.fill(ctx, s)
}

// fill adds all that the report says of a solved subject.
func (g *geometry) fill(ctx context.Context, s *subject) error {
	g.Question, g.pair, g.Certificate = question(s), pairOf(s.threshold), s.threshold.Certificate
	g.correction, g.Influence.Columns = s.correction, s.singles
	g.addInputs(s)
	g.addCoordinates(s)
	if err := g.addMachine(ctx, s); err != nil {
		return err
	}
	for _, part := range []struct {
		name string
		add  func(context.Context, *subject) error
	}{
		// These two start from the cuts found so far, and those that the ranges add would slow them.
		{"λ with each state fixed or alone", g.addStateChanges},
		{"λ with fewer inputs", g.addInputChanges},
		{"the shares", g.addShares},
		{"the ranges of the costs", g.addCostRanges},
		{"the roles that do not depend on the certificate", g.addCanonicalRoles},
		{"the direct relaxation", g.addDirect},
		{"the orders", g.addGivenOrders},
		{"the influence matrix", g.addInfluence},
		{"the Hessian", g.addHessian},
		{"the Taylor series", g.addSeries},
		{"the Newton polygon", g.addPolygon},
		{"λ against t", g.addOverSteps},
		{"λ against the length of the inputs", g.addOverLengths},
	} {
		if err := g.LeftOut.excuse(part.name, part.add(ctx, s)); err != nil {
			return err
		}
	}
	return nil
}

func (g *geometry) addInputs(s *subject) {
	for i, in := range s.model.Inputs() {
		entry := input{Name: in.Name, Weight: stored(in.Weight), Want: in.Want}
		switch {
		case len(in.Wants) == 0:
		case s.source == nil:
			entry.Want = strings.Join(in.Wants, " ")
		case s.source.OutputState:
			entry.Want, entry.WantState = s.inside.WantedWord(i), in.Wants[0]
		default:
			entry.Want = s.inside.WantedWord(i)
		}
		g.Inputs = append(g.Inputs, entry)
	}
}

func (g *geometry) addMachine(ctx context.Context, s *subject) (err error) {
	if s.source != nil {
		g.Machine, err = s.machine(ctx)
	}
	return err
}

func (s *subject) machine(ctx context.Context) (*machine, error) {
	d := s.source
	outcome, err := d.Machine.Outcome(ctx, s.problem())
	if err != nil {
		return nil, err
	}
	symbols, states, circuit := d.Machine.Symbols(), d.Machine.States(), s.model.Circuit()
	m := &machine{
		Relaxation: "direct", Steps: d.Steps, Running: outcome.Running,
		Start: states[d.Machine.Start()], Blank: symbols[d.Machine.Blank()],
		Output: circuit.Label(circuit.Output()), OutputState: d.OutputState,
	}
	if d.Staged {
		m.Relaxation = "staged"
	}
	if cells := d.OutputCells; len(cells) > 0 {
		m.OutputCells = []int{cells[0], cells[len(cells)-1]}
	}
	noisy := map[linlog.Node][]int{}
	for k, c := range s.model.Coordinates() {
		noisy[c.Node] = append(noisy[c.Node], k)
	}
	for j, a := range d.Machine.Actions() {
		r := rule{Read: symbols[j/len(states)], State: states[j%len(states)]}
		r.Action = [3]string{symbols[a.Write], states[a.Next], a.Move.String()}
		for i, square := range d.Squares[j] {
			r.noisy[i] = noisy[square]
		}
		m.Rules = append(m.Rules, r)
	}
	return m, nil
}
