package bayes

import (
	"errors"
	"fmt"
	"math"
)

// An Option changes a convention of the free energy or of a criterion.
type Option func(*settings)

type settings struct {
	beta       float64
	population bool
}

// InverseTemperature sets the β > 0 of the posterior φ(w)·∏ p(Xᵢ|w)^β. The
// default is 1.
func InverseTemperature(beta float64) Option { return func(s *settings) { s.beta = beta } }

// PopulationVariance divides a variance over S draws by S, as ArviZ does. The
// default is S − 1, as in R's loo.
func PopulationVariance() Option { return func(s *settings) { s.population = true } }

func settle(opts []Option) (settings, error) {
	s := settings{beta: 1}
	for _, o := range opts {
		if o == nil {
			return s, errors.New("bayes: nil option")
		}
		o(&s)
	}
	if !finite(s.beta) || s.beta <= 0 {
		return s, fmt.Errorf("bayes: the inverse temperature is %v; it must be positive and finite", s.beta)
	}
	return s, nil
}

// wrap gives an error the package's name.
func wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("bayes: %w", err)
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// checked refuses a result that overflowed although its arguments were finite.
func checked(what string, x float64) (float64, error) {
	if !finite(x) {
		return 0, fmt.Errorf("bayes: %s overflows float64", what)
	}
	return x, nil
}

// logSumExp returns log Σ exp(c·x).
func logSumExp(c float64, xs []float64) float64 {
	top := math.Inf(-1)
	for _, x := range xs {
		top = max(top, c*x)
	}
	var sum float64
	for _, x := range xs {
		sum += math.Exp(c*x - top)
	}
	return top + math.Log(sum)
}
