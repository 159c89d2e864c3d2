package newton

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/rlct/named"
	"github.com/x/sltgeo/internal/rlct/proof"
	"github.com/x/sltgeo/poly"
)

// OnOrthant takes the threshold over the points whose coordinates are all
// non-negative, and not over a full neighbourhood. A model's threshold is always
// taken there.
func OnOrthant() Option {
	return plainOption("OnOrthant", func(o *options) { o.orthant = true })
}

// NonNegative restricts the named variables of a polynomial or ideal to be ≥ 0.
func NonNegative(names ...string) Option {
	names = slices.Clone(names)
	return plainOption("NonNegative", func(o *options) { o.nonNegative = append(o.nonNegative, names...) })
}

// Simplex restricts the named variables to be ≥ 0 and to sum to 1, as the weights
// of a mixture do. The integral is over that simplex, so [Dirichlet] gives it a
// Dirichlet prior. It may be used again for other variables.
func Simplex(names ...string) Option {
	names = slices.Clone(names)
	return plainOption("Simplex", func(o *options) { o.simplices = append(o.simplices, names) })
}

// At takes the threshold of a polynomial or ideal at a rational point. Variables
// that it does not name are 0. The domain and the prior stay where they are.
func At(point map[string]*big.Rat) Option {
	own, err := copyPoint(point)
	if err != nil {
		return refuse("%w", err)
	}
	return option("At", func(o *options) error {
		if o.point != nil {
			return errors.New("the option At is given twice")
		}
		o.point = own
		return nil
	})
}

func copyPoint(point map[string]*big.Rat) (map[string]*big.Rat, error) {
	own := map[string]*big.Rat{}
	for _, name := range slices.Sorted(maps.Keys(point)) {
		if point[name] == nil {
			return nil, fmt.Errorf("the value of %.40q is nil", name)
		}
		own[name] = num.Copy(point[name])
	}
	return own, nil
}

// Everywhere takes the least threshold over all real zeros in the domain: for a
// model, over its whole set of true parameters. A point from [At] or [MapRLCT] then
// serves as an upper bound. Without one, Lambda is nil if no zero is found.
func Everywhere() Option {
	return plainOption("Everywhere", func(o *options) { o.everywhere = true })
}

// WorkLimit sets the work that a threshold may spend on looking for a proof, in
// products of two terms and steps of like cost. The default is [MaxProofWork]. The
// result depends on the limit, and never on the clock or the number of cores.
func WorkLimit(steps int) Option {
	if steps < 1 {
		return refuse("the work limit %d is not positive", steps)
	}
	return option("WorkLimit", func(o *options) error {
		if o.limit != 0 && o.limit != steps {
			return fmt.Errorf("the option WorkLimit is given as both %d and %d", o.limit, steps)
		}
		o.limit = steps
		return nil
	})
}

// complete gives a problem its parameters and its domain. The truth, if it is not
// nil, is its point, and may name variables that the generators lack.
func (o *options) complete(problem *proof.Problem, truth map[string]*big.Rat) error {
	if i := slices.Index(problem.Generators, nil); i >= 0 {
		return fmt.Errorf("generator %d is nil", i+1)
	}
	if truth != nil {
		if o.point != nil {
			return errors.New("the option At does not apply, since the point is the truth")
		}
		o.point = truth
	}
	further := slices.Concat(append(o.simplices, slices.Collect(maps.Keys(truth)))...)
	vars := named.Vars(append(convert(further, poly.Var), problem.Generators...)...)
	alpha, err := o.prior(vars)
	if err != nil {
		return err
	}
	number := map[string]int{}
	for x, name := range vars {
		parameter := proof.Parameter{Name: name, NonNegative: o.orthant}
		parameter.Alpha.Rat, parameter.At.Rat = alpha[x], o.point[name]
		if parameter.At.Rat == nil {
			parameter.At.Rat = new(big.Rat)
		}
		number[name], problem.Parameters = x, append(problem.Parameters, parameter)
	}
	for _, name := range slices.Concat(o.nonNegative, slices.Sorted(maps.Keys(o.point))) {
		if _, known := number[name]; !known {
			return fmt.Errorf("an option names %.40q, which is not among the %d variables", name, len(vars))
		}
	}
	for _, name := range slices.Concat(append(o.simplices, o.nonNegative)...) {
		problem.Parameters[number[name]].NonNegative = true
	}
	for _, simplex := range o.simplices {
		problem.Simplices = append(problem.Simplices, convert(simplex, func(name string) int { return number[name] }))
	}
	problem.Everywhere = o.everywhere
	return nil
}
