package posterior

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/posterior/internal/mc"
	"github.com/x/sltgeo/syndrome"
)

// ErrNotMixed matches, under [errors.Is], the error of a run or an estimate whose
// diagnostics fail.
var ErrNotMixed = mc.ErrNotMixed

// An Estimate is a Monte Carlo estimate. None is returned whose R̂ is above 1.05,
// or whose effective sample size is below 100.
type Estimate struct {
	Value  float64 `json:"value"`
	StdErr float64 `json:"stdErr"` // one standard error
	ESS    float64 `json:"ess"`    // the effective sample size of the draws behind it
	RHat   float64 `json:"rHat"`   // near 1 if the independent chains or islands agree
}

// String returns, for example, "3.565 ± 0.010".
func (e Estimate) String() string {
	if !(e.StdErr > 0) {
		return fmt.Sprintf("%g ± 0", e.Value)
	}
	places := max(0, 1-int(math.Floor(math.Log10(e.StdErr)))) // two digits of the error
	if places > 12 {
		return fmt.Sprintf("%.6g ± %.2g", e.Value, e.StdErr)
	}
	return fmt.Sprintf("%.*f ± %.*f", places, e.Value, places, e.StdErr)
}

// checked returns scale·e + shift, unless its diagnostics fail.
func checked(what string, e mc.Estimate, scale, shift float64) (Estimate, error) {
	if err := e.Check(what); err != nil {
		return Estimate{}, err
	}
	return Estimate{scale*e.Value + shift, math.Abs(scale) * e.StdErr, e.ESS, e.RHat}, nil
}

// A Run holds draws from one posterior. It is immutable.
type Run struct {
	target    *target
	n         float64
	draws     *mc.Draws
	gradients int
}

var errNoRun = errors.New("the run is nil or was not made by Sample")

// Sample draws from the posterior at sample size n, whose density is
// exp(−nβ·loss) times the prior on a neighbourhood. By default the loss is H, β is
// 1, the prior is uniform, and the neighbourhood has r = ½ about the model's machine.
//
// There the posterior mostly has one mode, and Markov chains sample it. With [Near]
// another machine or a [Radius] above ½, particles are annealed from the prior.
// Either way the run tunes itself, and lasts until it has mixed or gives [ErrNotMixed].
func Sample(ctx context.Context, model *syndrome.Model, n float64, opts ...Option) (*Run, error) {
	ctx = work.NonNil(ctx)
	s, err := settle(opts, sampleTopics)
	if err != nil {
		return nil, fail(err)
	}
	t, err := newTarget(ctx, model, n, s)
	if err != nil {
		return nil, fail(err)
	}
	r, err := t.sample(ctx, n, nil, t.goal((*mc.Draws).Energy))
	return r, fail(err)
}

// LearningCoefficient returns λ̂(n) = nβ·E[loss], from a run of [Sample]. Near a
// solution it approaches the exact λ like λ − (m − 1)/log n.
func LearningCoefficient(ctx context.Context, model *syndrome.Model, n float64, opts ...Option) (Estimate, error) {
	r, err := Sample(ctx, model, n, opts...)
	if err != nil {
		return Estimate{}, err
	}
	return r.LearningCoefficient()
}

func (s *settings) goal(of func(*mc.Draws) mc.Estimate) mc.Goal {
	return mc.Goal{Of: of, StdErr: s.within, Draws: s.draws}
}

// sample makes a run. Chains start from the exact threshold, which is found here if it is nil.
func (t *target) sample(ctx context.Context, n float64, exact *newton.Threshold, goal mc.Goal) (*Run, error) {
	j, strength := mc.NewJob(ctx, t, t.seed, t.budget), n*t.beta
	if !t.local() || t.has(annealTopic) {
		if t.has(chainsTopic) {
			return nil, errors.New("the option Chains does not apply to a run that anneals")
		}
		draws, err := j.Anneal([]float64{strength}, goal)
		if err != nil {
			return nil, err
		}
		return &Run{t, n, draws[0], j.Spent()}, nil
	}
	if exact == nil {
		var err error
		if exact, err = t.threshold(ctx); err != nil {
			return nil, err
		}
	}
	draws, err := j.Chains(strength, t.starts(ctx, strength, exact.Certificate.Costs), goal)
	if err != nil {
		return nil, err
	}
	return &Run{t, n, draws, j.Spent()}, nil
}

// threshold returns the exact pair at the model's machine, under the target's prior.
func (t *target) threshold(ctx context.Context) (*newton.Threshold, error) {
	exact, err := newton.LearningCoefficient(ctx, t.model,
		newton.SymmetricDirichlet(t.other), newton.Dirichlet(t.alpha))
	return &exact, err
}

// starts returns the logits at which the chains start.
//
// The mass lies near w_k = n^(−a_k/2) for the optimal costs a. Each chain takes a
// random mixture a of the given ones, so that they start apart, and its own draw
// from the prior. It moves that draw along −a for as long as the density grows.
func (t *target) starts(ctx context.Context, strength float64, costs [][]*big.Rat) [][]float64 {
	rng, density, p := mc.Stream(t.seed, 0), t.NewDensity(ctx), mc.NewPoint(t.Dim())
	starts := make([][]float64, t.chains)
	for chain := range starts {
		a, total := make([]float64, t.Dim()), 0.0
		for _, vertex := range costs {
			weight := rng.ExpFloat64()
			total += weight
			for k, cost := range vertex {
				a[k] += weight * float(cost)
			}
		}
		u := make([]float64, t.Dim())
		t.DrawPrior(rng, u)
		// The slope along the line is nearly monotone, and negative by 1,000, where every w^a is 0.
		near, far := 0.0, 1000.0
		for range 16 {
			middle := (near + far) / 2
			for k := range u {
				p.U[k] = u[k] - middle*a[k]/total
			}
			density(strength, &p)
			slope := 0.0
			for k, g := range p.Gradient {
				slope -= a[k] * g
			}
			if slope <= 0 {
				far = middle
			} else {
				near = middle
			}
		}
		for k := range u {
			u[k] -= far * a[k] / total
		}
		starts[chain] = u
	}
	return starts
}

// Len returns the number of draws.
func (r *Run) Len() int {
	if r == nil || r.draws == nil {
		return 0
	}
	return len(r.draws.Groups) * len(r.draws.Groups[0])
}

// Gradients returns how often the run evaluated the loss and its gradient, or a cheap approximation of them.
func (r *Run) Gradients() int {
	if r == nil {
		return 0
	}
	return r.gradients
}

// String gives the numbers of draws, and of chains or islands.
func (r *Run) String() string {
	if r.Len() == 0 {
		return "no run"
	}
	groups := "chains"
	if r.draws.LogWeights != nil {
		groups = "islands"
	}
	return fmt.Sprintf("%d draws in %d %s at n = %g", r.Len(), len(r.draws.Groups), groups, r.n)
}

// LearningCoefficient returns λ̂(n) = nβ·E[loss], the slope of βF in log n. Control
// variates make its error smaller than its effective sample size alone would.
//
// It estimates λ only where the loss reaches 0. Elsewhere see [Run.HeatCapacity].
func (r *Run) LearningCoefficient() (Estimate, error) {
	if r.Len() == 0 {
		return Estimate{}, fail(errNoRun)
	}
	e, err := checked("the loss", r.draws.Energy(), 1, 0)
	return e, fail(err)
}

// HeatCapacity returns Var[nβ·loss]. It tends to the λ at the least loss of the
// neighbourhood, whatever that loss is, but is noisier than λ̂.
func (r *Run) HeatCapacity() (Estimate, error) {
	if r.Len() == 0 {
		return Estimate{}, fail(errNoRun)
	}
	energy := r.draws.EnergyAt
	mean := r.draws.Average(r.draws.Series(energy))
	squares := r.draws.Series(func(p *mc.Point) float64 { return (energy(p) - mean) * (energy(p) - mean) })
	e, err := checked("the variance of the loss", r.draws.Mean(squares), 1, 0)
	return e, fail(err)
}

// Mean returns the posterior mean of a function of the point, which has one
// number for each of the model's coordinates. f must not keep its argument.
func (r *Run) Mean(f func(point []float64) float64) (Estimate, error) {
	if r.Len() == 0 {
		return Estimate{}, fail(errNoRun)
	}
	if f == nil {
		return Estimate{}, fail(errors.New("the function is nil"))
	}
	at, largest := r.points(), 0.0
	series := r.draws.Series(func(p *mc.Point) float64 {
		value := f(at(p))
		largest = max(largest, math.Abs(value))
		return value
	})
	if !(largest <= math.MaxFloat64) {
		return Estimate{}, fail(errors.New("the function is NaN or infinite at some draw"))
	}
	// At large n the values may be so small that their squares underflow.
	_, exponent := math.Frexp(largest)
	for _, group := range series {
		for i, x := range group {
			group[i] = math.Ldexp(x, 1-exponent)
		}
	}
	e, err := checked("the function", r.draws.Mean(series), math.Ldexp(1, exponent-1), 0)
	return e, fail(err)
}

// points returns a function that gives the point of a draw, always in the same storage.
func (r *Run) points() func(*mc.Point) []float64 {
	code, point := make([]float64, r.target.plan.Len()), make([]float64, r.target.Dim())
	return func(p *mc.Point) []float64 {
		r.target.place(code, p.U)
		r.target.plan.Point(point, code)
		return point
	}
}

// Costs returns −2·E[log w_k]/log(nβ) for each coordinate. Near a solution each
// approaches the range of the optimal costs a_k, with a gap of order 1/log n.
func (r *Run) Costs() ([]Estimate, error) {
	if r.Len() == 0 {
		return nil, fail(errNoRun)
	}
	if r.draws.N <= 1 {
		return nil, fail(errors.New("costs need nβ > 1"))
	}
	t := r.target
	costs, code := make([]Estimate, t.Dim()), make([]float64, t.plan.Len())
	for i, square := range t.plan.Squares {
		for k := square.From; k < square.To; k++ {
			entry, name := square.Entry(k), t.plan.Model.Coordinates[k].Name()
			logs := r.draws.Series(func(p *mc.Point) float64 { return t.squares[i].logEntry(code, p.U, entry) })
			var err error
			costs[k], err = checked("log "+name, r.draws.Mean(logs), -2/math.Log(r.draws.N), 0)
			if err != nil {
				return nil, fail(err)
			}
		}
	}
	return costs, nil
}
