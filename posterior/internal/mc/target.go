// Package mc is the Monte Carlo behind package posterior. It knows densities on
// ℝ^d of the form prior(u)·exp(−n·loss(u)), and nothing of machines.
//
// [Job.Chains] samples one mode by Hamiltonian Monte Carlo. [Job.Anneal] carries
// particles from the prior to the posterior, which weighs the modes against each
// other and gives the normalising constant. Both yield [Draws], which estimate
// means with their errors.
//
// Every chain and particle has its own stream of random numbers, so a result
// depends on the seed and not on the number of cores.
package mc

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
)

// A Point is a position with what the density says there.
type Point struct {
	U          []float64
	Gradient   []float64 // of LogDensity
	LogDensity float64   // log prior − n·Loss, up to a constant that does not depend on n
	Loss       float64
}

// NewPoint returns the origin of ℝ^dim, not yet evaluated.
func NewPoint(dim int) Point {
	both := make([]float64, 2*dim)
	return Point{U: both[:dim:dim], Gradient: both[dim:]}
}

func (p *Point) set(q *Point) {
	copy(p.U, q.U)
	copy(p.Gradient, q.Gradient)
	p.LogDensity, p.Loss = q.LogDensity, q.Loss
}

func (p *Point) clone() Point {
	q := NewPoint(len(p.U))
	q.set(p)
	return q
}

// A Density fills in a point from its position. It serves one goroutine.
type Density func(n float64, p *Point)

// A Target is a family of densities, one for each n ≥ 0.
type Target interface {
	Dim() int
	// NewDensity returns a density, which may give NaN once ctx is cancelled.
	NewDensity(ctx context.Context) Density
	// Approximate returns a maker of densities that are close to the one at n near some
	// points, and the more so the lower the tolerance. It also returns their cost, as a
	// share of the true one's. The maker is nil if there is no approximation.
	Approximate(ctx context.Context, n float64, points []Point, tolerance float64) (func() Density, float64)
	// DrawPrior stores an exact draw from the density at n = 0.
	DrawPrior(rng *rand.Rand, u []float64)
}

// ErrNotMixed is the error of a run whose diagnostics fail.
var ErrNotMixed = errors.New("the run has not mixed")

// MaxNumbers bounds the numbers in the draws of one run, which then take 1 GiB.
const MaxNumbers = 1 << 27

// A Job is what the samplers of one call share: its target, its seed and its budget.
type Job struct {
	ctx     context.Context
	target  Target
	seed    uint64
	streams uint64 // handed out so far
	meter   *work.Meter
	budget  int
	workers []*integrator
}

// NewJob returns a job that may evaluate the density budget times.
func NewJob(ctx context.Context, target Target, seed uint64, budget int) *Job {
	limit := job.LimitError{What: "gradients", Limit: budget, Hint: "ask for less precision or raise posterior.Budget"}
	return &Job{ctx: ctx, target: target, seed: seed, meter: work.NewMeter(ctx, limit), budget: budget}
}

// Spent returns how often the density, or a guide, was evaluated in moves and stages.
func (j *Job) Spent() int { return j.budget - j.meter.Left() }

// Stream returns the generator of random numbers with this index.
func Stream(seed, index uint64) *rand.Rand {
	// PCG takes its state as given, so neighbouring seeds are scattered first.
	scatter := rand.NewPCG(seed, index)
	scatter.Uint64()
	return rand.New(rand.NewPCG(scatter.Uint64(), scatter.Uint64()))
}

func (j *Job) newStream() *rand.Rand {
	j.streams++
	return Stream(j.seed, j.streams)
}

// each calls f for i in [0, n) on all cores, each with a new stream, and charges
// the budget afterwards, so that a refusal does not depend on the order.
func (j *Job) each(n int, f func(w *integrator, rng *rand.Rand, i int)) error {
	for len(j.workers) < work.Workers(n) {
		j.workers = append(j.workers, newIntegrator(j.target.NewDensity(j.ctx), j.target.Dim()))
	}
	first := j.streams + 1
	j.streams += uint64(n)
	err := work.For(j.ctx, "", n, func(worker, i int) error {
		f(j.workers[worker], Stream(j.seed, first+uint64(i)), i)
		return nil
	})
	if err != nil {
		return err
	}
	spent := 0
	for _, w := range j.workers {
		spent += w.evaluations
		w.evaluations = 0
	}
	return j.meter.Spend(spent)
}

// afford refuses work that is expected to pass the budget, before it starts.
func (j *Job) afford(evaluations, draws float64) error {
	if evaluations > float64(j.meter.Left()) {
		return j.meter.Spend(j.meter.Left() + 1)
	}
	if draws*float64(2*j.target.Dim()+8) > MaxNumbers { // a Point's own fields take 8 words
		return &job.LimitError{What: "numbers in the draws", Limit: MaxNumbers, Hint: "ask for less precision"}
	}
	return nil
}

// patience is the share of the budget, as its inverse, after which a run that
// still shows no sign of mixing is given up.
const patience = 4

// giveUp returns the failure of a diagnostic, unless the job can afford to try
// again with this many evaluations.
func (j *Job) giveUp(failure error, evaluations int) error {
	if j.Spent()+evaluations <= j.budget/patience {
		return nil
	}
	return fmt.Errorf("%w, after %d gradients; a larger posterior.Budget may help", failure, j.Spent())
}

// growth returns by what factor a sample must grow for its standard error to
// fall to the goal, with a tenth to spare.
func growth(stdErr, goal float64) float64 { return 1.1 * (stdErr / goal) * (stdErr / goal) }

// maxGrowth bounds one enlargement of a sample, since the error that asks for it is itself an estimate.
const maxGrowth = 4
