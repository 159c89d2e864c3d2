package newton

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"sync"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/cutplane"
	"github.com/x/sltgeo/internal/exact/lp"
	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/syndrome"
)

// An Analysis is the solved linear program of a model's learning coefficient. It
// keeps the error weights that were found, so further questions about it are
// quick. No answer depends on the solver or on the order of the inputs, except
// for the choice of a certificate. Its methods may be called concurrently.
type Analysis struct {
	model *core.Model
	names []string   // of the coordinates
	alpha []*big.Rat // the prior

	solver sync.Mutex // the proof answers one question at a time
	proof  *cutplane.Proof
}

var errNoAnalysis = errors.New("the analysis is nil or was not made by Analyze")

// Analyze solves the program of [LearningCoefficient], under the same options.
func Analyze(ctx context.Context, model *syndrome.Model, opts ...Option) (*Analysis, error) {
	m, alpha, _, err := openModel(model, opts)
	if err != nil {
		return nil, failure(err)
	}
	a, err := analyze(work.NonNil(ctx), m, m.Names(), alpha)
	return a, failure(err)
}

func analyze(ctx context.Context, m *core.Model, names []string, alpha []*big.Rat) (*Analysis, error) {
	proof, err := cutplane.Prove(ctx, m, alpha)
	if err != nil {
		return nil, err
	}
	return &Analysis{model: m, names: names, alpha: alpha, proof: proof}, nil
}

// Threshold returns the model's pair, with its certificate.
func (a *Analysis) Threshold(ctx context.Context) (Threshold, error) {
	if a == nil || a.model == nil {
		return Threshold{}, failure(errNoAnalysis)
	}
	a.solver.Lock()
	defer a.solver.Unlock()
	t, err := a.threshold(work.NonNil(ctx))
	return t, failure(err)
}

// A Share is the range of a group's part of λ: of ½ Σ α_k·a_k over its
// coordinates k, as a runs over all optimal costs.
type Share struct {
	Min *big.Rat `json:"min"`
	Max *big.Rat `json:"max"`
}

// Equal reports whether s and t are the same range.
func (s Share) Equal(t Share) bool { return num.Equal(s.Min, t.Min) && num.Equal(s.Max, t.Max) }

// String returns, for example, "1/2" or "1 to 3/2".
func (s Share) String() string {
	switch {
	case s.Min == nil || s.Max == nil:
		return "no share"
	case s.Min.Cmp(s.Max) == 0:
		return s.Min.RatString()
	}
	return s.Min.RatString() + " to " + s.Max.RatString()
}

// Shares returns the share of each group of coordinates in a model's learning
// coefficient. Groups are sets of names, and may overlap; utm.ByTuple and its
// kin make the usual ones. To ask more of the same model, use [Analyze].
func Shares(ctx context.Context, model *syndrome.Model, groups [][]string, opts ...Option) ([]Share, error) {
	a, err := Analyze(ctx, model, opts...)
	if err != nil {
		return nil, err
	}
	return a.Shares(ctx, groups)
}

// Shares is [Shares] for the model of a.
func (a *Analysis) Shares(ctx context.Context, groups [][]string) ([]Share, error) {
	members, err := a.coordinateSets(groups)
	if err != nil {
		return nil, failure(err)
	}
	halves := convert(a.alpha, func(alpha *big.Rat) *big.Rat { return new(big.Rat).Mul(alpha, big.NewRat(1, 2)) })
	parts := convert(members, func(in []bool) []*big.Rat {
		part := make([]*big.Rat, len(in))
		for _, k := range indicesOf(in, true) {
			part[k] = halves[k]
		}
		return part
	})
	a.solver.Lock()
	defer a.solver.Unlock()
	ranges, err := a.proof.Ranges(work.NonNil(ctx), parts)
	if err != nil {
		return nil, failure(err)
	}
	return convert(ranges, func(r lp.Range) Share { return Share{num.Copy(r.Min), num.Copy(r.Max)} }), nil
}

// A Restriction is the exact pair of a model with less noise or fewer inputs.
type Restriction struct {
	Lambda       *big.Rat `json:"lambda"`
	Multiplicity int      `json:"multiplicity"`
	Drop         *big.Rat `json:"drop"` // the whole model's λ minus Lambda; never negative
}

// Equal reports whether r and s have the same pair and drop.
func (r Restriction) Equal(s Restriction) bool { return r.String() == s.String() }

// String returns, for example, "λ = 4, m = 1, a drop of 1".
func (r Restriction) String() string {
	if r.Lambda == nil || r.Drop == nil {
		return "no pair"
	}
	return fmt.Sprintf("λ = %s, m = %d, a drop of %s", r.Lambda.RatString(), r.Multiplicity, r.Drop.RatString())
}

// Only returns, for each group, the pair when only its coordinates are noisy.
func (a *Analysis) Only(ctx context.Context, groups [][]string) ([]Restriction, error) {
	return a.onFaces(work.NonNil(ctx), groups, true)
}

// Without returns, for each group, the pair when its coordinates are fixed at 0.
func (a *Analysis) Without(ctx context.Context, groups [][]string) ([]Restriction, error) {
	return a.onFaces(work.NonNil(ctx), groups, false)
}

func (a *Analysis) onFaces(ctx context.Context, groups [][]string, keep bool) ([]Restriction, error) {
	members, err := a.coordinateSets(groups)
	if err != nil {
		return nil, failure(err)
	}
	return a.restrict(ctx, len(members), func(i int) (coordinates, classes []int) {
		return indicesOf(members[i], !keep), nil
	})
}

// restrict solves the program n times, each without some coordinates and classes of inputs.
func (a *Analysis) restrict(ctx context.Context, n int,
	without func(i int) (coordinates, classes []int)) ([]Restriction, error) {
	a.solver.Lock()
	defer a.solver.Unlock()
	all, quiet := make([]Restriction, n), job.WithProgress(ctx, nil)
	for i := range all {
		coordinates, classes := without(i)
		lambda, multiplicity, err := a.proof.Without(quiet, coordinates, classes)
		if err != nil {
			return nil, failure(err)
		}
		all[i] = Restriction{lambda, multiplicity, new(big.Rat).Sub(a.proof.Lambda, lambda)}
		job.Report(ctx, "groups left out", i+1, n)
	}
	return all, nil
}

// WithoutInputs returns, for each class of inputs, given by their names, the pair
// when those are left out. With no input left, H is zero and the pair is (0, 1).
func (a *Analysis) WithoutInputs(ctx context.Context, classes [][]string) ([]Restriction, error) {
	if a == nil || a.model == nil {
		return nil, failure(errNoAnalysis)
	}
	names := convert(a.model.Inputs, func(in core.Input) string { return in.Name })
	members, err := sets(classes, names, errors.New("unknown input"))
	if err != nil {
		return nil, failure(err)
	}
	return a.restrict(work.NonNil(ctx), len(members), func(i int) (coordinates, classes []int) {
		// Inputs that no run tells apart make the same demands, so one of them is enough.
		stays := make([]bool, len(a.model.Classes))
		for _, input := range indicesOf(members[i], false) {
			stays[a.model.Inputs[input].Class] = true
		}
		return nil, indicesOf(stays, false)
	})
}

// indicesOf returns where a list has a value.
func indicesOf(list []bool, value bool) (indices []int) {
	for i, v := range list {
		if v == value {
			indices = append(indices, i)
		}
	}
	return indices
}

// coordinateSets says which coordinates are in each group.
func (a *Analysis) coordinateSets(groups [][]string) ([][]bool, error) {
	if a == nil || a.model == nil {
		return nil, errNoAnalysis
	}
	return sets(groups, a.names, syndrome.ErrUnknownCoordinate)
}

// sets says which of the names are in each group.
func sets(groups [][]string, names []string, unknown error) ([][]bool, error) {
	index := map[string]int{}
	for k, name := range names {
		index[name] = k
	}
	members := make([][]bool, len(groups))
	for i, group := range groups {
		members[i] = make([]bool, len(names))
		for _, name := range group {
			k, ok := index[name]
			if !ok {
				return nil, fmt.Errorf("group %d: %w %.40q: it is not among the model's %d",
					i+1, unknown, name, len(names))
			}
			members[i][k] = true
		}
	}
	return members, nil
}
