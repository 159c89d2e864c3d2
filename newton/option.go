package newton

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/poly"
)

// An Option chooses the prior, the domain or the point of a threshold. By default
// the prior is smooth and positive. An option that does not apply to a call is an
// error, and so are two points, two different limits, and two different priors for
// one variable.
type Option func(*options) error

type options struct {
	given []string // the names of the options
	// The prior is Π |w_k|^(α_k − 1), with the α_k named in alpha and
	// otherAlpha, or else 1, for the rest.
	alpha       map[string]*big.Rat
	otherAlpha  *big.Rat
	orthant     bool
	nonNegative []string
	simplices   [][]string
	point       map[string]*big.Rat // nil for the origin
	everywhere  bool
	limit       int // 0 for the default of the call
}

func option(name string, set func(*options) error) Option {
	return func(o *options) error {
		o.given = append(o.given, name)
		return set(o)
	}
}

// plainOption returns an option that no other can contradict.
func plainOption(name string, set func(*options)) Option {
	return option(name, func(o *options) error {
		set(o)
		return nil
	})
}

// readOptions accepts every option.
func readOptions(opts []Option) (*options, error) {
	o := &options{alpha: map[string]*big.Rat{}}
	for _, opt := range opts {
		if opt == nil {
			return nil, errors.New("an option is nil")
		}
		if err := opt(o); err != nil {
			return nil, err
		}
	}
	return o, nil
}

// newOptions reads the options of a model, whose domain is the orthant.
func newOptions(opts []Option) (*options, error) {
	return onlyOptions(opts, "a model", "Dirichlet", "OnOrthant")
}

// onlyOptions reads the options of a subject, to which the named ones apply.
func onlyOptions(opts []Option, subject string, names ...string) (*options, error) {
	o, err := readOptions(opts)
	if err != nil {
		return nil, err
	}
	for _, name := range o.given {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("the option %s does not apply to %s", name, subject)
		}
	}
	return o, nil
}

// MonomialPrior chooses the prior |m|, for a polynomial m with one term. Its
// variables must be among those of the problem. For exponents that are negative
// or fractions, use [Dirichlet].
func MonomialPrior(m *poly.Poly) Option {
	if m.Len() != 1 {
		return refuse("the prior has %d terms, so it is no monomial", m.Len())
	}
	alpha, vars := map[string]*big.Rat{}, m.Vars()
	for t := range m.Terms() {
		for _, x := range t.Powers {
			alpha[vars[x.Var]] = new(big.Rat).SetUint64(uint64(x.Exp) + 1)
		}
	}
	return Dirichlet(alpha)
}

// Dirichlet chooses the prior Π w_k^(α_k − 1), with a positive α_k for each
// named coordinate. The others keep α_k = 1, or that of [SymmetricDirichlet].
// The parameter of a square's right value does not affect the threshold.
func Dirichlet(alpha map[string]*big.Rat) Option {
	own := map[string]*big.Rat{}
	for _, name := range slices.Sorted(maps.Keys(alpha)) {
		if a := alpha[name]; a == nil || a.Sign() <= 0 {
			return refuse("the Dirichlet parameter of %.40q is nil or not positive", name)
		}
		own[name] = num.Copy(alpha[name])
	}
	return option("Dirichlet", func(o *options) error {
		for _, name := range slices.Sorted(maps.Keys(own)) {
			if old := o.alpha[name]; old != nil && old.Cmp(own[name]) != 0 {
				return fmt.Errorf("two priors give %.40q the Dirichlet parameters %s and %s",
					name, old.RatString(), own[name].RatString())
			}
			o.alpha[name] = own[name]
		}
		return nil
	})
}

// SymmetricDirichlet chooses the same positive α for every coordinate that
// [Dirichlet] does not name. Jeffreys's prior has α = 1/2.
func SymmetricDirichlet(alpha *big.Rat) Option {
	if alpha == nil || alpha.Sign() <= 0 {
		return refuse("the Dirichlet parameter is nil or not positive")
	}
	alpha = num.Copy(alpha)
	return option("Dirichlet", func(o *options) error {
		if old := o.otherAlpha; old != nil && old.Cmp(alpha) != 0 {
			return fmt.Errorf("the option SymmetricDirichlet is given as both %s and %s",
				old.RatString(), alpha.RatString())
		}
		o.otherAlpha = alpha
		return nil
	})
}

// refuse returns an option that fails.
func refuse(format string, args ...any) Option {
	return func(*options) error { return fmt.Errorf(format, args...) }
}

// other returns the α of the variables that no option names.
func (o *options) other() *big.Rat { return cmp.Or(o.otherAlpha, big.NewRat(1, 1)) }

// prior returns α_k for each variable. The numbers are shared.
func (o *options) prior(variables []string) ([]*big.Rat, error) {
	alpha, unused := slices.Repeat([]*big.Rat{o.other()}, len(variables)), maps.Clone(o.alpha)
	for k, name := range variables {
		if a, ok := o.alpha[name]; ok {
			alpha[k] = a
			delete(unused, name)
		}
	}
	if len(unused) > 0 {
		first := slices.Min(slices.Collect(maps.Keys(unused)))
		return nil, fmt.Errorf("the prior names %.40q, which is not among the %d coordinates", first, len(variables))
	}
	return alpha, nil
}
