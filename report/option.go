package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/x/sltgeo/newton"
)

// An Option adds to a report or changes what it computes. One that does not apply is
// an error, and so is a second one that would replace the first.
type Option func(*options) error

// In the options, nil stands for one that was not given.
type options struct {
	title      *string
	order      *int
	prior      []newton.Option
	polygon    *[2]string
	overSteps  []stepPoint
	sweep      bool
	orders     *int
	exhaustive bool
}

func collect(defaultTitle string, opts []Option) (*options, error) {
	o := new(options)
	for _, opt := range opts {
		if opt == nil {
			return nil, errors.New("nil option")
		}
		if err := opt(o); err != nil {
			return nil, err
		}
	}
	if o.sweep && o.overSteps != nil {
		return nil, errors.New("both Sweep and OverSteps give λ against t; choose one")
	}
	o.title = cmp.Or(o.title, &defaultTitle)
	return o, nil
}

// setOnce gives a setting its value, unless the named option has given it another.
func setOnce[T comparable](setting **T, value T, name string) error {
	if *setting != nil && **setting != value {
		return fmt.Errorf("the option %s is given as both %v and %v", name, **setting, value)
	}
	*setting = &value
	return nil
}

// Title names the report.
func Title(title string) Option {
	return func(o *options) error { return setOnce(&o.title, title, "Title") }
}

// Order sets the order of the Taylor series of H. The default is 2.
func Order(order int) Option {
	return func(o *options) error {
		if order < 0 {
			return fmt.Errorf("the order %d of the Taylor series is negative", order)
		}
		return setOnce(&o.order, order, "Order")
	}
}

// Prior sets the prior of the learning coefficient, such as [newton.Dirichlet].
// The Newton polygon stays under the uniform prior.
func Prior(prior ...newton.Option) Option {
	prior = slices.Clone(prior)
	return func(o *options) error {
		if len(o.prior) > 0 {
			return errors.New("the option Prior is given twice; pass all the parts of the prior to one")
		}
		o.prior = prior
		return nil
	}
}

// Polygon chooses the two coordinates of the Newton polygon. By default they
// are from an error weight that determines λ.
func Polygon(a, b string) Option {
	return func(o *options) error {
		if a == b {
			return fmt.Errorf("a polygon needs two different coordinates, not %s twice", a)
		}
		// A face has its coordinates in the model's order, whatever theirs is here.
		return setOnce(&o.polygon, [2]string{min(a, b), max(a, b)}, "Polygon")
	}
}

// OverSteps adds λ against t, from an exact threshold for each number of
// steps, such as those of bayes.OverSteps.
func OverSteps(steps []int, thresholds []newton.Threshold) Option {
	return func(o *options) error {
		if o.overSteps != nil {
			return errors.New("the option OverSteps is given twice; pass all the steps to one")
		}
		if len(steps) != len(thresholds) {
			return fmt.Errorf("%d thresholds for %d numbers of steps", len(thresholds), len(steps))
		}
		for i, t := range thresholds {
			if t.Lambda == nil || !t.Exact || steps[i] < 1 {
				return fmt.Errorf("there is no exact threshold for %d steps", steps[i])
			}
			o.overSteps = append(o.overSteps, stepPoint{steps[i], pairOf(t)})
		}
		slices.SortStableFunc(o.overSteps, func(a, b stepPoint) int { return a.Value - b.Value })
		return nil
	}
}

// Sweep adds λ against t and against the length of the inputs, for a model of
// a machine. It takes only those t at which the machine gives the model's outputs.
func Sweep() Option {
	return func(o *options) error {
		o.sweep = true
		return nil
	}
}

// Orders adds the range of a staged machine's (λ, m) over all orders of its symbols
// and states, or over a fixed sample of n of them if there are more. By default
// [New] tries none, and [Compare] up to 144, or as many as are quick.
func Orders(n int) Option {
	return func(o *options) error {
		if n < 1 {
			return fmt.Errorf("the number of orders must be positive, not %d", n)
		}
		return setOnce(&o.orders, n, "Orders")
	}
}

// Exhaustive keeps the parts that a report would leave out because they take
// far longer than λ. The limits of package job still hold.
func Exhaustive() Option {
	return func(o *options) error {
		o.exhaustive = true
		return nil
	}
}

// checkOptions refuses those that do not apply to the subject, before any long work.
func (s *subject) checkOptions() error {
	if s.sweep && s.source == nil {
		return fmt.Errorf("the option Sweep does not apply: %w", errNoMachine)
	}
	if s.orders != nil {
		if err := s.checkOrders(); err != nil {
			return fmt.Errorf("the option Orders does not apply: %w", err)
		}
	}
	if s.polygon != nil {
		if _, err := s.model.Face(s.polygon[:]...); err != nil {
			return fmt.Errorf("the option Polygon: %w", err)
		}
	}
	return nil
}
