package report

import (
	"context"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/text/store"
	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/syndrome"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

// A subject is a model that a report is about.
type subject struct {
	*options
	name   string // in a comparison
	model  *syndrome.Model
	inside *core.Model
	source *utm.Description // nil for a model of another plain proof
	index  map[string]int   // of each coordinate

	// What solve finds:
	analysis   *newton.Analysis
	threshold  newton.Threshold
	singles    []string // the coordinates of which one error changes an output
	correction correction
	allowance  allowance
}

func open(model *syndrome.Model, o *options) (*subject, error) {
	inside, err := core.Of(model)
	if err != nil {
		return nil, err
	}
	s := &subject{options: o, model: model, inside: inside, index: map[string]int{}}
	for k, c := range inside.Coordinates {
		s.index[c.Name()] = k
	}
	if inside.Layout != nil {
		source, err := utm.Describe(model)
		if err != nil {
			return nil, err
		}
		s.source = &source
	}
	return s, nil
}

// solve finds what no report leaves out: λ, verified, and the errors that are corrected.
func (s *subject) solve(ctx context.Context) (err error) {
	s.analysis, err = newton.Analyze(ctx, s.model, s.prior...)
	if err != nil {
		return err
	}
	s.threshold, err = s.analysis.Threshold(ctx)
	if err != nil {
		return err
	}
	if err := newton.Verify(ctx, s.model, s.threshold.Certificate); err != nil {
		return err
	}
	s.allowance = s.chooseAllowance()
	s.singles, err = singles(ctx, s.model)
	if err != nil {
		return err
	}
	s.correction, err = correctionOf(ctx, s.model, s.singles)
	return err
}

func (s *subject) problem() tm.Problem {
	return tm.Problem{Steps: s.source.Steps, Inputs: s.source.Inputs}
}

// variant returns the subject's machine on another problem or under the other
// relaxation, with the same outputs, noise and face.
func (s *subject) variant(ctx context.Context, problem tm.Problem, staged bool) (*syndrome.Model, error) {
	relax := utm.Direct
	if staged {
		relax = utm.Staged
	}
	model, err := relax(s.source.Machine, problem, append(slices.Clone(s.source.Options), utm.WithContext(ctx))...)
	if err != nil {
		return nil, err
	}
	return model.Face(s.threshold.Certificate.Coordinates...)
}

// pairOn returns the pair of the subject's machine on another problem.
func (s *subject) pairOn(ctx context.Context, problem tm.Problem) (pair, error) {
	model, err := s.variant(ctx, problem, s.source.Staged)
	if err != nil {
		return pair{}, err
	}
	t, err := newton.LearningCoefficient(ctx, model, s.prior...)
	if err != nil {
		return pair{}, err
	}
	return pairOf(t), nil
}

// singles returns the coordinates of which one error changes an output.
func singles(ctx context.Context, model *syndrome.Model) ([]string, error) {
	flow, err := model.ControlFlow(ctx)
	if err != nil {
		return nil, err
	}
	blocks, err := flow.Blocks(func(string) int { return 0 }) // one block, of all that have an influence
	if err != nil {
		return nil, err
	}
	return append([]string{}, blocks.Paths[0].Coordinates...), nil
}

// correctionOf returns what a model with these singles corrects.
func correctionOf(ctx context.Context, model *syndrome.Model, singles []string) (correction, error) {
	if len(singles) > 0 {
		// C = 0, and the search for a counterexample can be saved.
		return correction{&store.Int{Int: new(big.Int)}, stored(big.NewRat(int64(model.Dim()), 2))}, nil
	}
	c, err := model.Correction(ctx)
	if err != nil || c.Corrects == nil {
		return correction{Bound: stored(c.Bound)}, err
	}
	return correction{&store.Int{Int: c.Corrects}, stored(c.Bound)}, nil
}
