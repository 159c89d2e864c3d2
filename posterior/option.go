package posterior

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/x/sltgeo/bayes"
	"github.com/x/sltgeo/internal/engine/eval"
	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/posterior/internal/mc"
	"github.com/x/sltgeo/tm"
)

// An Option chooses the posterior, or how it is sampled. A call refuses an
// option that does not apply to it, and two that set the same thing.
type Option struct {
	name  string
	topic topic
	apply func(*settings) error
}

// A topic is what an option sets. A set of topics is their sum.
type topic uint

const (
	lossTopic topic = 1 << iota
	temperatureTopic
	priorTopic
	symmetricTopic
	favourTopic
	centreTopic
	radiusTopic
	seedTopic
	withinTopic
	budgetTopic
	drawsTopic
	chainsTopic
	annealTopic
	wholeTopic

	// densityTopics choose the density, but not its centre.
	densityTopics = lossTopic | temperatureTopic | priorTopic | symmetricTopic | favourTopic | radiusTopic
	effortTopics  = seedTopic | withinTopic | budgetTopic | drawsTopic
	sampleTopics  = densityTopics | centreTopic | effortTopics | chainsTopic | annealTopic
)

type settings struct {
	given topic

	mu      float64 // of K_μ; 0 for another loss
	data    *bayes.Data
	beta    float64
	alpha   map[string]*big.Rat
	other   *big.Rat // the α of the values that nothing else names
	own     *big.Rat // the α of the model's own values, or nil
	machine *tm.Machine
	radius  float64

	seed   uint64
	within float64
	budget int
	draws  int
	chains int
}

const (
	// defaultBudget is some minutes of one core on the paper's machines.
	defaultBudget = 1 << 25
	// defaultChains is fixed, so that a result does not depend on the number of cores.
	defaultChains = 8
	maxChains     = 1 << 10
	// maxSize leaves room in float64 for n times a gradient, and for H near 1/n.
	maxSize = 1e250
)

func defaults() *settings {
	return &settings{beta: 1, other: big.NewRat(1, 1), radius: 0.5, budget: defaultBudget, chains: defaultChains}
}

func settle(opts []Option, allowed topic) (*settings, error) {
	s, names := defaults(), map[topic]string{}
	for _, o := range opts {
		switch {
		case o.apply == nil:
			return nil, errors.New("an option is the zero Option")
		case o.topic&allowed == 0:
			return nil, fmt.Errorf("the option %s does not apply to this call", o.name)
		case o.topic&s.given != 0:
			return nil, fmt.Errorf("the options %s and %s set the same thing", names[o.topic], o.name)
		}
		if err := o.apply(s); err != nil {
			return nil, fmt.Errorf("%s: %w", o.name, err)
		}
		s.given |= o.topic
		names[o.topic] = o.name
	}
	if s.has(centreTopic) && s.radius == 1 {
		return nil, errors.New("Radius(1) is all of W, which is Near no machine")
	}
	return s, nil
}

func (s *settings) has(t topic) bool { return s.given&t != 0 }

// branch returns a copy with a seed of its own, for the i-th of a call's independent runs.
func (s *settings) branch(i int) *settings {
	other := *s
	other.seed = mc.Stream(s.seed, uint64(i)).Uint64()
	return &other
}

func fail(err error) error { return work.Named("posterior", err) }

func positive(x float64) error {
	if !(x > 0) || math.IsInf(x, 1) {
		return fmt.Errorf("%v is not positive and finite", x)
	}
	return nil
}

// Divergence makes the loss K_μ in place of H, for 0 < μ < 1.
func Divergence(mu float64) Option {
	return Option{"Divergence", lossTopic, func(s *settings) error {
		s.mu = mu
		return eval.CheckMu(mu)
	}}
}

// Likelihood makes the loss Lₙ(w) − Lₙ(truth), for the first n observations of a
// data set. The truth is any solution. The model must have the data's inputs. A
// step of the sampler costs by the distinct inputs, and not by n.
func Likelihood(data *bayes.Data) Option {
	return Option{"Likelihood", lossTopic, func(s *settings) error {
		s.data = data
		if data.Len() == 0 {
			return errors.New("the data set is nil or was not made by bayes.Sample")
		}
		return nil
	}}
}

// InverseTemperature sets the β > 0 of the density exp(−nβ·loss). The default is 1.
func InverseTemperature(beta float64) Option {
	return Option{"InverseTemperature", temperatureTopic, func(s *settings) error {
		s.beta = beta
		return positive(beta)
	}}
}

// Radius keeps the codes in which each square differs from the machine with
// probability at most r, for 0 < r ≤ 1. The default is ½, and 1 is all of W.
func Radius(r float64) Option {
	return Option{"Radius", radiusTopic, func(s *settings) error {
		s.radius = r
		if !(1e-100 <= r && r <= 1) {
			return fmt.Errorf("%v is not between 1e-100 and 1", r)
		}
		return nil
	}}
}

// Near centres the neighbourhood on a machine, which need not be a solution, in
// place of the model's own. It must have that one's symbols and states, and lie
// on the model's face. Points keep the model's coordinates.
func Near(machine *tm.Machine) Option {
	return Option{"Near", centreTopic, func(s *settings) error {
		s.machine = machine
		if machine == nil {
			return errors.New("the machine is nil")
		}
		return nil
	}}
}

// checkAlpha keeps a parameter in the range in which float64 resolves the prior's draws and mass.
func checkAlpha(alpha *big.Rat) error {
	if alpha == nil || alpha.Cmp(big.NewRat(1, 100)) < 0 || alpha.Cmp(big.NewRat(10000, 1)) > 0 {
		return errors.New("a Dirichlet parameter is nil or not between 1/100 and 10000")
	}
	return nil
}

// copyAlpha takes a caller's number in, and keeps nil.
func copyAlpha(alpha *big.Rat) *big.Rat {
	if alpha == nil {
		return nil
	}
	return num.Copy(alpha)
}

// SymmetricDirichlet gives each square the prior Π x_v^(α − 1) over all its
// values v. The default is the uniform prior, α = 1.
func SymmetricDirichlet(alpha *big.Rat) Option {
	alpha = copyAlpha(alpha)
	return Option{"SymmetricDirichlet", symmetricTopic, func(s *settings) error {
		s.other = alpha
		return checkAlpha(alpha)
	}}
}

// Dirichlet sets the α of the named coordinates. The others keep 1, or that of
// [SymmetricDirichlet].
func Dirichlet(alpha map[string]*big.Rat) Option {
	own := map[string]*big.Rat{}
	for name, a := range alpha {
		own[name] = copyAlpha(a)
	}
	return Option{"Dirichlet", priorTopic, func(s *settings) error {
		s.alpha = own
		for _, name := range slices.Sorted(maps.Keys(own)) {
			if err := checkAlpha(own[name]); err != nil {
				return fmt.Errorf("%.40q: %w", name, err)
			}
		}
		return nil
	}}
}

// Favour sets the α of the value that the model's machine has in each square.
// It does not change λ there.
func Favour(alpha *big.Rat) Option {
	alpha = copyAlpha(alpha)
	return Option{"Favour", favourTopic, func(s *settings) error {
		s.own = alpha
		return checkAlpha(alpha)
	}}
}

// Seed chooses the random numbers. The default is 0. A seed fixes the result on
// one kind of processor, whatever the number of cores.
func Seed(seed uint64) Option {
	return Option{"Seed", seedTopic, func(s *settings) error {
		s.seed = seed
		return nil
	}}
}

// Within runs until the standard error of each number that the call estimates
// is at most stdErr. For [Sample] that number is λ̂.
func Within(stdErr float64) Option {
	return Option{"Within", withinTopic, func(s *settings) error {
		s.within = stdErr
		return positive(stdErr)
	}}
}

// Draws asks for at least this many draws in all. A run takes 1,024 or more anyway.
func Draws(count int) Option {
	return Option{"Draws", drawsTopic, func(s *settings) error {
		s.draws = count
		return positive(float64(count))
	}}
}

// Budget bounds the gradients of the loss, true or approximate, in one run. The
// default is 2^25. A run that would need more is refused with a *job.LimitError,
// and one that has not mixed within a quarter of it gives [ErrNotMixed].
// For [Synthesise] it bounds each start.
func Budget(gradients int) Option {
	return Option{"Budget", budgetTopic, func(s *settings) error {
		s.budget = gradients
		return positive(float64(gradients))
	}}
}

// Chains sets the number of Markov chains, and so the cores that they can use.
// The default is 8, and the least is 4. It does not apply to a run that anneals.
func Chains(count int) Option {
	return Option{"Chains", chainsTopic, func(s *settings) error {
		s.chains = count
		if count < 4 {
			return fmt.Errorf("%d are too few to compare; the least is 4", count)
		}
		if count > maxChains {
			return &job.LimitError{What: "chains", Limit: maxChains}
		}
		return nil
	}}
}

// Anneal samples by annealing from the prior even near the model's own machine,
// where Markov chains are the default. It is slower, and shares no start or
// tuning with them, so it serves as a check.
func Anneal() Option { return Option{"Anneal", annealTopic, func(*settings) error { return nil }} }

// OfWhole makes [Masses] give shares of the mass of all of W, and not of the
// machines that it compares.
func OfWhole() Option { return Option{"OfWhole", wholeTopic, func(*settings) error { return nil }} }
