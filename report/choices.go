package report

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/x/sltgeo/bayes"
	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/syndrome"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

// The choices show how much of a staged model's geometry is owed to the order of
// its tuples, which is no part of the algorithm.
type choices struct {
	Direct *directResult     `json:"direct,omitempty"`
	Orders *bayes.OrderRange `json:"orders,omitempty"`
}

// A directResult is that of the direct relaxation, which no order affects.
type directResult struct {
	pair
	correction
}

func (c *choices) addDirect(ctx context.Context, s *subject) error {
	if s.source == nil || !s.source.Staged {
		return nil
	}
	if err := s.affordSlots(); err != nil {
		return err
	}
	model, err := s.variant(ctx, s.problem(), false)
	if err != nil {
		return err
	}
	direct, err := open(model, s.options)
	if err != nil {
		return err
	}
	if err := direct.solve(ctx); err != nil {
		return err
	}
	c.Direct = &directResult{pairOf(direct.threshold), direct.correction}
	return nil
}

// orderSeed chooses the sample of orders. It is fixed so that a report can be made again.
const orderSeed = 1

// checkOrders says why the orders of a subject cannot be gone through, if so.
func (s *subject) checkOrders() error {
	switch {
	case s.source == nil:
		return errNoMachine
	case !s.source.Staged:
		return errors.New("no order affects the direct relaxation")
	case len(s.inside.At(s.inside.Free, nil).Coordinates) != s.model.Dim():
		return errors.New("the names of a face's coordinates change with the order; use bayes.OverOrders")
	}
	return nil
}

// addOrders finds the pair in every order, or in a sample of n of them.
func (c *choices) addOrders(ctx context.Context, s *subject, n int) error {
	relax := func(m *tm.Machine, p tm.Problem, opts ...utm.Option) (*syndrome.Model, error) {
		return utm.Staged(m, p, slices.Concat(s.source.Options, opts)...)
	}
	orders, err := bayes.OverOrders(ctx, s.source.Machine, s.problem(), relax, n, orderSeed, s.prior...)
	if err != nil {
		return err
	}
	c.Orders = &orders
	return nil
}

func (g *geometry) addGivenOrders(ctx context.Context, s *subject) error {
	if s.orders == nil {
		return nil
	}
	return g.addOrders(ctx, s, *s.orders)
}

func pairOfOrder(o bayes.Order) pair { return pair{stored(o.Lambda), o.Multiplicity} }

// compare returns −1 if the posterior prefers p to q, 0 if they are equal, and otherwise +1.
func (p pair) compare(q pair) int {
	first := newton.Threshold{Lambda: p.Lambda.Rat, Multiplicity: p.Multiplicity}
	return first.Compare(newton.Threshold{Lambda: q.Lambda.Rat, Multiplicity: q.Multiplicity})
}

// orderWords says which orders were tried.
func orderWords(r *bayes.OrderRange) string {
	if r.All {
		return "all " + count(len(r.Orders), "order")
	}
	return fmt.Sprintf("a sample of %d of the %s orders", len(r.Orders), brief(new(big.Rat).SetInt(r.Total)).plain)
}
