package newton

import (
	"context"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/check"
	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/cutplane"
	"github.com/x/sltgeo/internal/engine/program"
	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/work"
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
	} else if bound.Sign() == 0 {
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
	if m, err = core.Of(model); err != nil {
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
	witnesses, err := witnesses(ctx, a.model, a.proof)
	if err != nil {
		return Threshold{}, err
	}
	problem, err := digestModel(ctx, a.model)
	if err != nil {
		return Threshold{}, err
	}
	c := newCertificate(problem, a.proof.Lambda, a.names, a.alpha, a.proof.Points)
	for i, cut := range a.proof.Cuts {
		s := Constraint{powers(a.names, cut.Weight), num.Copy(a.proof.Multipliers[i]), witnesses[i]}
		c.Constraints = append(c.Constraints, s)
	}
	reason := "no error probability cancels on the orthant, so the Newton polyhedron decides"
	if c.Lambda.Sign() == 0 {
		reason = "no syndrome changes an output, so H is zero"
	}
	t := exactly(num.Copy(c.Lambda), c.Multiplicity, reason)
	t.Certificate = c
	return t, nil
}

// witnesses restates the failures of a proof on the literal circuit.
func witnesses(ctx context.Context, m *core.Model, proof *cutplane.Proof) ([]*Witness, error) {
	c, out := m.Circuit, make([]*Witness, len(proof.Cuts))
	return out, proof.Explain(ctx, func(i, output int, right []int) program.Visit {
		w := &Witness{Input: m.Inputs[proof.Cuts[i].Input].Name, Output: output, Steps: []Step{}}
		out[i] = w
		return func(at program.Reading, wrong [][2]int) (routine bool) {
			if len(wrong) == 1 && wrong[0][1] == at.Value && wrong[0][0] == check.PassedOn(c, at.Node, at.Value, right) {
				return true
			}
			w.Steps = append(w.Steps, Step{c.Label(at.Node), at.Value, slices.Clone(wrong)})
			return false
		}
	})
}
