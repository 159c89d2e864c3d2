package taylor

import (
	"context"
	"crypto/sha256"
	"math/big"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/program"
	"github.com/x/sltgeo/internal/engine/series"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/syndrome"
)

// MaxOrder bounds the order of a series and of a derivative.
const MaxOrder = series.MaxOrder

func openOrder(model *syndrome.Model, order int) (*core.Model, error) {
	switch {
	case order < 0:
		return nil, failf("the order %d is negative", order)
	case order > MaxOrder:
		return nil, fail(&job.LimitError{What: "orders of a series", Limit: MaxOrder})
	}
	return open(model)
}

// Expand returns the Taylor series of H up to the given total degree.
// job.Limits.Terms bounds its terms together with those of the products that lead
// to it, and a long coefficient counts as several.
func Expand(ctx context.Context, model *syndrome.Model, order int) (*Series, error) {
	ctx = work.NonNil(ctx)
	m, err := openOrder(model, order)
	if err != nil {
		return nil, err
	}
	weights, denominator := m.ClassWeights()
	squares, err := distinct(ctx, m, order, weights)
	if err != nil {
		return nil, fail(err)
	}
	sum, err := series.SumOfSquares(ctx, m, order, squares)
	if err != nil {
		return nil, fail(err)
	}
	return newSeries(m, sum, denominator)
}

// distinct returns the inputs that Expand has to run. An error
// probability that starts in degree l is needed to l orders fewer than its
// square. Inputs often differ only where so few errors never lead, and then the
// first of them takes over the weights of the others.
func distinct(ctx context.Context, m *core.Model, order int, weights []*big.Int) ([]series.Square, error) {
	type key struct {
		terms [sha256.Size]byte
		want  int
	}
	keys, orders := make([]*key, len(weights)), make([]*program.Orders, work.Workers(len(weights)))
	err := work.For(ctx, "inputs compared", len(keys), func(worker, class int) error {
		if orders[worker] == nil {
			orders[worker] = m.Program.NewOrders()
		}
		o, input := orders[worker], m.Classes[class].Input
		if low := o.Forward(m.Roles(input, nil), m.Wrong(input)); low <= int64(order/2) {
			o.Backward(m.Wrong(input), int64(order)-low, false)
			keys[class] = &key{o.Fingerprint(), m.Inputs[input].Want}
		}
		return nil
	})
	var squares []series.Square
	first := map[key]int{}
	for class, k := range keys {
		if k == nil {
			continue
		}
		if same, ok := first[*k]; ok {
			weights[same].Add(weights[same], weights[class])
		} else {
			first[*k] = class
			squares = append(squares, series.Square{Input: m.Classes[class].Input, Weight: weights[class]})
		}
	}
	return squares, err
}

// ErrorProbability returns the Taylor series of p(y ≠ y(x) | x, w) for the
// named input, up to the given total degree. Its coefficient of w^k is g_k(x)/k!.
func ErrorProbability(ctx context.Context, model *syndrome.Model, input string, order int) (*Series, error) {
	ctx = work.NonNil(ctx)
	m, err := openOrder(model, order)
	if err != nil {
		return nil, err
	}
	i, err := m.Input(input)
	if err != nil {
		return nil, fail(err)
	}
	pass := series.NewRing(ctx, len(m.Coordinates), order, nil).Probabilities(m)
	sum, one := pass.NewSum(), big.NewInt(1)
	pass.Lowest(i, m.Wrong(i))
	sum.AddProduct(series.Constant(one), pass.Run(m.Wrong(i), order), order)
	if err := ctx.Err(); err != nil {
		return nil, fail(err)
	}
	return newSeries(m, sum, one)
}
