package newton

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/engine/cutplane"
	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/lp"
	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/rlct/polyhedron"
)

const (
	// MaxVariables bounds the variables of a threshold's linear program, whose
	// time grows at least with their square. A coordinate on which one error
	// changes an output does not count.
	MaxVariables = lp.MaxVariables
	// MaxFaceSize bounds those variables times the dimension of an optimal face.
	// That many exact numbers take about a gibibyte.
	MaxFaceSize = lp.MaxFaceSize
	// MaxCutBytes bounds the memory of the cuts that a search for a learning coefficient keeps.
	MaxCutBytes = lp.MaxCutBytes
	// MaxPriceWords bounds the machine words of the exact prices in one pass of that search.
	MaxPriceWords = cutplane.MaxPriceWords
	// MaxWitnessSteps bounds the steps of all the witnesses in one certificate, which then
	// takes about two gibibytes.
	MaxWitnessSteps = 1 << 25
)

// newtonPair returns the Newton pair of a list of exponents under the prior
// Π |x_k|^(α_k − 1), with its certificate and as a bound. For an ideal, double
// the exponents. No exponents give (0, 1), and a zero exponent [ErrUnit].
//
// The exponents s on the face that the diagonal meets are those with
// s·Points[0] = 1 in the solution.
func newtonPair(ctx context.Context, variables []string, exponents []linalg.Row,
	alpha []*big.Rat) (Threshold, *lp.Solution, error) {
	solution, err := lp.Solve(ctx, lp.Problem{Cost: alpha, Rows: exponents})
	if errors.Is(err, lp.ErrInfeasible) {
		err = ErrUnit
	}
	if err != nil {
		return Threshold{}, nil, err
	}
	c := newCertificate(digestExponents(variables, exponents), solution.Value, variables, alpha, solution.Points)
	for _, y := range solution.Dual {
		weight := powers(variables, exponents[y.Row])
		c.Constraints = append(c.Constraints, Constraint{Weight: weight, Multiplier: num.Copy(y.Y)})
	}
	return Threshold{Lambda: num.Copy(c.Lambda), Multiplicity: c.Multiplicity, Certificate: c}, solution, nil
}

// newCertificate returns a certificate that lacks only its constraints.
func newCertificate(problem *digest, lambda *big.Rat, names []string, alpha []*big.Rat,
	costs []linalg.Vector) *Certificate {
	c := &Certificate{
		Problem: problem.sum(alpha), Lambda: num.Copy(lambda), Multiplicity: len(costs),
		Coordinates: slices.Clone(names), Prior: num.CopyAll(alpha),
	}
	for _, point := range polyhedron.Fractions(costs) {
		c.Costs = append(c.Costs, convert(point, func(x *big.Rat) *big.Rat { return new(big.Rat).Set(x) }))
	}
	return c
}

// powers names the entries of a row, in the order of the names.
func powers(names []string, r linalg.Row) []Power {
	r = slices.SortedFunc(slices.Values(r), func(a, b linalg.Entry) int { return cmp.Compare(a.Col, b.Col) })
	return convert(r, func(e linalg.Entry) Power { return Power{names[e.Col], new(big.Int).Set(e.Val)} })
}
