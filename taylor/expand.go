package taylor

import (
	"context"
	"fmt"
	"math/big"

	"github.com/x/sltgeo/internal/core"
	"github.com/x/sltgeo/internal/num"
	"github.com/x/sltgeo/internal/par"
	"github.com/x/sltgeo/internal/series"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/syndrome"
)

// MaxOrder bounds the order of a series and of a derivative.
const MaxOrder = series.MaxOrder

func openOrder(model *syndrome.Model, order int) (*core.Model, error) {
	switch {
	case order < 0:
		return nil, fmt.Errorf("taylor: the order %d is negative", order)
	case order > MaxOrder:
		return nil, wrap(&job.LimitError{What: "orders of a series", Limit: MaxOrder})
	}
	return open(model)
}

// classWeights writes the weights of the classes of inputs over one denominator.
func classWeights(m *core.Model) (numerators []*big.Int, denominator *big.Int) {
	weights := make([]*big.Rat, len(m.Classes))
	for i, class := range m.Classes {
		weights[i] = class.Weight
	}
	return num.Common(weights)
}

// Expand returns the Taylor series of H up to the given total degree.
func Expand(ctx context.Context, model *syndrome.Model, order int) (*Series, error) {
	m, err := openOrder(model, order)
	if err != nil {
		return nil, err
	}
	weights, denominator := classWeights(m)
	passes := make([]*series.Pass, par.Workers(len(weights)))
	sums := make([]*series.Sum, len(passes))
	for i := range passes {
		passes[i] = series.NewRing(ctx, len(m.Coordinates), order, nil).Probabilities(m)
		sums[i] = passes[i].NewSum()
	}
	err = par.For(ctx, "inputs expanded", len(weights), func(worker, class int) error {
		pass, input := passes[worker], m.Classes[class].Input
		wrong := m.Wrong(input)
		// If the error probability starts in degree l, its square needs l orders fewer of it.
		if low := pass.Lowest(input, wrong); 2*low <= order {
			sums[worker].AddSquare(weights[class], pass.Run(wrong, order-low))
		}
		return pass.Err()
	})
	if err != nil {
		return nil, wrap(err)
	}
	for _, other := range sums[1:] {
		sums[0].Absorb(other)
	}
	return newSeries(m, sums[0], denominator)
}

// ErrorProbability returns the Taylor series of p(y ≠ y(x) | x, w) for the
// named input, up to the given total degree. Its coefficient of w^k is g_k(x)/k!.
func ErrorProbability(ctx context.Context, model *syndrome.Model, input string, order int) (*Series, error) {
	m, err := openOrder(model, order)
	if err != nil {
		return nil, err
	}
	i, err := m.Input(input)
	if err != nil {
		return nil, wrap(err)
	}
	pass := series.NewRing(ctx, len(m.Coordinates), order, nil).Probabilities(m)
	sum, one := pass.NewSum(), big.NewInt(1)
	pass.Lowest(i, m.Wrong(i))
	sum.AddProduct(series.Constant(one), pass.Run(m.Wrong(i), order), order)
	if err := ctx.Err(); err != nil {
		return nil, wrap(err)
	}
	return newSeries(m, sum, one)
}
