package newton

import (
	"context"
	"math/big"
	"sync/atomic"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/cutplane"
	"github.com/x/sltgeo/internal/engine/program"
	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/linlog"
	"github.com/x/sltgeo/syndrome"
)

// LearningCoefficient returns the local learning coefficient λ of a model at
// its base point, on the whole space or on a face, with its multiplicity and a
// certificate for [Verify]. The pair is always exact:
//
//	2λ = min { Σ α_k·a_k : a ≥ 0, a·s ≥ 1 for each error weight s that changes an output },
//
// and m is one more than the dimension of the set of optimal a. If no syndrome
// on the face changes an output, the pair is (0, 1).
func LearningCoefficient(ctx context.Context, model *syndrome.Model, opts ...Option) (Threshold, error) {
	a, err := Analyze(ctx, model, opts...)
	if err != nil {
		return Threshold{}, err
	}
	return a.Threshold(ctx)
}

// Distance returns the Newton distance l(M): the least l for which (l, …, l)
// lies in the Newton polyhedron of H. If H is zero there is none, and the
// error is [syndrome.ErrNeverWrong].
func Distance(ctx context.Context, model *syndrome.Model) (*big.Rat, error) {
	bound, err := DistanceBound(ctx, model)
	if err != nil {
		return nil, err
	}
	if bound.Sign() == 0 {
		return nil, failure(syndrome.ErrNeverWrong)
	}
	return bound.Inv(bound), nil
}

// DistanceBound returns 1/l(M), or 0 if H is zero. It is the upper bound on λ
// of Proposition 2.16 in Programs as Singularities, and equals the λ that
// [LearningCoefficient] proves for the uniform prior.
func DistanceBound(ctx context.Context, model *syndrome.Model) (*big.Rat, error) {
	m, err := core.Of(model)
	if err != nil {
		return nil, failure(err)
	}
	bound, _, err := new(cutplane.Search).Pair(work.NonNil(ctx), m, nil, nil)
	return bound, failure(err)
}

// openModel returns the inside of a model, the α of each coordinate, and that of
// one which the options do not name.
func openModel(model *syndrome.Model, opts []Option) (m *core.Model, alpha []*big.Rat, other *big.Rat, err error) {
	m, err = core.Of(model)
	if err != nil {
		return nil, nil, nil, err
	}
	o, err := newOptions(opts)
	if err != nil {
		return nil, nil, nil, err
	}
	alpha, err = o.prior(m.Names())
	return m, alpha, o.other(), err
}

// threshold returns the pair, and writes its certificate.
func (a *Analysis) threshold(ctx context.Context) (Threshold, error) {
	constraints, err := a.constraints(ctx)
	if err != nil {
		return Threshold{}, err
	}
	problem, err := digestModel(ctx, a.model)
	if err != nil {
		return Threshold{}, err
	}
	c := newCertificate(problem, a.proof.Lambda, a.names, a.alpha, a.proof.Points)
	c.Constraints = append(c.Constraints, constraints...)
	reason := "no error probability cancels on the orthant, so the Newton polyhedron decides"
	if c.Lambda.Sign() == 0 {
		reason = "no syndrome changes an output, so H is zero"
	}
	t := exactly(num.Copy(c.Lambda), c.Multiplicity, reason)
	t.Certificate = c
	return t, nil
}

// constraints restates the failures of the proof on the literal circuit.
func (a *Analysis) constraints(ctx context.Context) ([]Constraint, error) {
	m, constraints := a.model, make([]Constraint, len(a.proof.Cuts))
	var steps atomic.Int64
	return constraints, a.proof.Explain(ctx, func(i int, e cutplane.Explanation) (err error) {
		if steps.Add(int64(len(e.Steps))) > MaxWitnessSteps {
			return &job.LimitError{What: "steps in the witnesses of a certificate", Limit: MaxWitnessSteps}
		}
		cut := a.proof.Cuts[i]
		w := &Witness{Input: m.Inputs[cut.Input].Name, Output: e.Output, Steps: labelled(m.Circuit, e.Steps)}
		if e.Dropped {
			// The cut is tight, so what was dropped costs nothing, and the smaller weight proves as much.
			cut.Weight, err = literal(m).Weight(cut.Input, w.literal())
		}
		constraints[i] = Constraint{powers(a.names, cut.Weight), num.Copy(a.proof.Multipliers[i]), w}
		return err
	})
}

// labelled copies steps, and names their gates. A certificate can have millions, so they
// share two allocations.
func labelled(c *linlog.Circuit, steps []program.Step) []Step {
	size := 0
	for _, s := range steps {
		size += len(s.Wrong)
	}
	out, wrong := make([]Step, len(steps)), make([][2]int, size)
	for i, s := range steps {
		n := copy(wrong, s.Wrong)
		out[i], wrong = Step{c.Label(s.Node), s.Value, wrong[:n:n]}, wrong[n:]
	}
	return out
}
