package newton

import (
	"context"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/check"
	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/syndrome"
)

// ErrCertificate matches the error for a certificate that does not prove its
// claim about the given problem.
var ErrCertificate = check.ErrInvalid

// Verify checks that the model has the learning coefficient and multiplicity
// that the certificate states, under the prior and at the point that it states;
// its String method prints that claim. Verify works on the literal circuit, in
// exact arithmetic, and uses neither the solver nor the compiled program. A
// certificate that is altered or is another problem's gives [ErrCertificate].
func Verify(ctx context.Context, model *syndrome.Model, c *Certificate) error {
	return failure(verifyModel(work.NonNil(ctx), model, c))
}

func verifyModel(ctx context.Context, model *syndrome.Model, c *Certificate) error {
	m, err := core.Of(model)
	if err != nil {
		return err
	}
	names := m.Names()
	if c != nil && c.Point != nil {
		m, names, err = atPoint(m, c.Point)
		if err != nil {
			return check.Invalid("%v", err)
		}
	}
	problem, err := digestModel(ctx, m)
	if err != nil {
		return err
	}
	// The monomials of H are the squares of the error weights, so V is 2λ.
	claim, err := c.claim(problem, names, 2)
	if err != nil {
		return err
	}
	witnesses := convert(c.Constraints, func(s Constraint) *check.Witness { return s.Witness.literal() })
	return claim.OfModel(ctx, literal(m), witnesses)
}

// literal restates a witness for the checker.
func (w *Witness) literal() *check.Witness {
	if w == nil {
		return nil
	}
	steps := convert(w.Steps, func(s Step) check.Step { return check.Step(s) })
	return &check.Witness{Input: w.Input, Output: w.Output, Steps: steps}
}

// literal returns what the checker needs of a model, which is nothing compiled.
func literal(m *core.Model) *check.Model {
	return &check.Model{
		Circuit: m.Circuit, Base: m.Base, Given: m.Given, Free: freeReadings(m),
		Coordinates: convert(m.Coordinates, func(c core.Coordinate) check.Reading {
			return check.Reading{Node: m.Hypotheses[c.Hypothesis], Value: c.Value}
		}),
		Inputs: convert(m.Inputs, func(in core.Input) check.Input {
			return check.Input{Name: in.Name, Values: in.Values, Want: in.Want}
		}),
	}
}

// freeReadings returns the free values of a noisy solution, other than the base values.
func freeReadings(m *core.Model) (readings []check.Reading) {
	for _, h := range m.Noisy {
		for _, v := range m.Free[h][1:] {
			readings = append(readings, check.Reading{Node: m.Hypotheses[h], Value: v})
		}
	}
	return readings
}

// verifyExponents checks that c proves the Newton pair of the exponents, which
// are the rows that [newtonPair] was given.
func verifyExponents(ctx context.Context, variables []string, exponents []linalg.Row, c *Certificate) error {
	claim, err := c.claim(digestExponents(variables, exponents), variables, 1)
	if err != nil {
		return err
	}
	if c.Point != nil || slices.ContainsFunc(c.Constraints, func(s Constraint) bool { return s.Witness != nil }) {
		return check.Invalid("it has a point or a witness, as only that of a model does")
	}
	return claim.OfExponents(ctx, exponents)
}

// claim restates a certificate for the checker, if it is one for this problem.
// The optimum of its program is scale·λ.
func (c *Certificate) claim(problem *digest, names []string, scale int64) (check.Claim, error) {
	switch {
	case c == nil || c.Lambda == nil:
		return check.Claim{}, check.Invalid("it makes no claim")
	case !check.AllPositive(c.Prior):
		return check.Claim{}, check.Invalid("its prior is not one positive number for each coordinate")
	case c.Problem != problem.sum(c.Prior) || !slices.Equal(c.Coordinates, names):
		return check.Claim{}, check.Invalid("it belongs to another problem")
	}
	claim := check.Claim{
		Optimum: new(big.Rat).Mul(c.Lambda, big.NewRat(scale, 1)), Multiplicity: c.Multiplicity,
		Coordinates: names, Prior: c.Prior, Costs: c.Costs,
	}
	number := map[string]int{} // from 1, so that an unknown name has the column −1
	for k, name := range names {
		number[name] = k + 1
	}
	for _, s := range c.Constraints {
		weight := convert(s.Weight, func(p Power) linalg.Entry {
			return linalg.Entry{Col: number[p.Coordinate] - 1, Val: p.Exponent}
		})
		claim.Weights, claim.Multipliers = append(claim.Weights, weight), append(claim.Multipliers, s.Multiplier)
	}
	return claim, nil
}
