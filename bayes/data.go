package bayes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"
	"sync"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/eval"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/syndrome"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

// MaxEntries bounds the observations of a data set and the entries of a matrix
// of log-likelihoods, which then takes 2 GiB.
const MaxEntries = 1 << 28

// chunkSize is the observations between two looks at the context: a few milliseconds.
const chunkSize = 1 << 16

// An Observation is an input with a label in Z₂ (Section 2.2).
type Observation struct {
	Input   string `json:"input"`
	Flipped bool   `json:"flipped"` // the label is the opposite of the wanted output
}

// Data is a data set for one model. It is immutable.
//
// Its methods take a code as a point, with one number for each of the model's
// coordinates; [Data.Point] makes one. Where the code is wrong on x with
// probability g, a flipped label has the likelihood μ/2 + (1 − μ)·g.
type Data struct {
	model        *syndrome.Model
	inside       *core.Model
	mu           float64
	observations []int32 // 2·input, plus 1 if flipped
	labels       *eval.Labels
	plan         *eval.Plan
	sums         sync.Pool // of idle *eval.Parallel, for Lₙ
}

var errNoData = wrap(errors.New("the data set is nil or was not made by Sample"))

// Sample draws n independent observations from q_μ: an input of the model by
// its weight, with a label that is flipped with probability μ/2, for 0 < μ < 1.
// The same seed gives the same data, and a longer sample extends a shorter one.
func Sample(ctx context.Context, model *syndrome.Model, mu float64, n int, seed uint64) (*Data, error) {
	d, err := sample(work.NonNil(ctx), model, mu, n, seed)
	return d, wrap(err)
}

func sample(ctx context.Context, model *syndrome.Model, mu float64, n int, seed uint64) (*Data, error) {
	inside, err := core.Of(model)
	if err := cmp.Or(err, eval.CheckMu(mu)); err != nil {
		return nil, err
	}
	if n < 1 {
		return nil, fmt.Errorf("a data set needs at least one observation, not %d", n)
	}
	if n > MaxEntries {
		return nil, &job.LimitError{What: "observations", Limit: MaxEntries}
	}
	cumulative, total := make([]float64, len(inside.Inputs)), 0.0
	for i, in := range inside.Inputs {
		weight, _ := in.Weight.Float64()
		total += weight
		cumulative[i] = total
	}
	d := &Data{model: model, inside: inside, mu: mu, observations: make([]int32, n), labels: eval.NewLabels(inside, mu)}
	rng := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		if i%chunkSize == 0 {
			job.Report(ctx, "observations drawn", i, n)
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
		input, label := sort.SearchFloat64s(cumulative, rng.Float64()*total), 0
		if rng.Float64() < mu/2 {
			label = 1
		}
		d.observations[i] = int32(2*input + label)
	}
	job.Report(ctx, "observations drawn", n, n)
	for input, count := range d.tally(n) {
		if count != [2]int{} {
			d.labels.Add(input, count[0], count[1])
		}
	}
	d.plan, err = eval.NewPlan(ctx, inside)
	if err != nil {
		return nil, err
	}
	return d, nil
}

// Len returns the number of observations.
func (d *Data) Len() int {
	if d == nil {
		return 0
	}
	return len(d.observations)
}

// String gives the number of observations.
func (d *Data) String() string { return fmt.Sprintf("data set of size %d", d.Len()) }

// Observations returns the observations, in the order drawn.
func (d *Data) Observations() []Observation {
	out := make([]Observation, d.Len())
	for i := range out {
		o := d.observations[i]
		out[i] = Observation{d.inside.Inputs[o/2].Name, o%2 == 1}
	}
	return out
}

// Mu returns the μ that the data set was drawn with.
func (d *Data) Mu() float64 {
	if d == nil {
		return 0
	}
	return d.mu
}

// A Count says how often an input was observed with each label.
type Count struct {
	Input   string `json:"input"`
	Kept    int    `json:"kept"`
	Flipped int    `json:"flipped"`
}

// Counts returns the inputs among the first n observations, in the model's
// order. The likelihood depends on nothing else.
func (d *Data) Counts(n int) ([]Count, error) {
	if d.Len() == 0 {
		return nil, errNoData
	}
	if n < 0 || n > d.Len() {
		return nil, wrap(fmt.Errorf("the data set has %d observations, not %d", d.Len(), n))
	}
	var counts []Count
	for input, count := range d.tally(n) {
		if count != [2]int{} {
			counts = append(counts, Count{d.inside.Inputs[input].Name, count[0], count[1]})
		}
	}
	return counts, nil
}

// tally counts the first n observations by input and label.
func (d *Data) tally(n int) [][2]int {
	counts := make([][2]int, len(d.inside.Inputs))
	for _, o := range d.observations[:n] {
		counts[o/2][o%2]++
	}
	return counts
}

// Point is [utm.Point] for the data's model, in float64. For the code of a
// machine, which need not be a solution, pass its Noisy with no rules.
func (d *Data) Point(code tm.NoisyCode) ([]float64, error) {
	if d.Len() == 0 {
		return nil, errNoData
	}
	exact, err := utm.Point(d.model, code)
	if err != nil {
		return nil, wrap(err)
	}
	point := make([]float64, len(exact))
	for k, w := range exact {
		point[k], _ = w.Float64()
	}
	return point, nil
}

// Loss returns Lₙ = −(1/n) Σᵢ log p_μ(yᵢ|xᵢ, w) at a point. It runs each
// distinct input once.
func (d *Data) Loss(ctx context.Context, point []float64) (float64, error) {
	return d.Gradient(ctx, point, nil)
}

// Gradient is [Data.Loss], and also stores the gradient of Lₙ unless that is nil.
func (d *Data) Gradient(ctx context.Context, point, gradient []float64) (float64, error) {
	if d.Len() == 0 {
		return 0, errNoData
	}
	code := make([]float64, d.plan.Len())
	if err := d.plan.Code(code, point); err != nil {
		return 0, wrap(err)
	}
	var byCode []float64
	if gradient != nil {
		if err := eval.CheckLength(d.inside, "gradient", len(gradient)); err != nil {
			return 0, wrap(err)
		}
		byCode = make([]float64, len(code))
	}
	sum, ok := d.sums.Get().(*eval.Parallel)
	if !ok {
		sum = d.plan.NewParallel(d.labels.Loss())
	}
	defer d.sums.Put(sum)
	excess, err := sum.Sum(work.NonNil(ctx), code, byCode)
	if err != nil {
		return 0, wrap(err)
	}
	if gradient != nil {
		d.plan.PointGradient(gradient, byCode)
	}
	return d.labels.Baseline() + excess, nil
}

// LogLikelihoods returns log p_μ(yᵢ|xᵢ, w), with a row for each point and a
// column for each observation, as [WAIC] and [LOO] take them.
func (d *Data) LogLikelihoods(ctx context.Context, points [][]float64) ([][]float64, error) {
	ctx = work.NonNil(ctx)
	if d.Len() == 0 {
		return nil, errNoData
	}
	if len(points) > MaxEntries/d.Len() {
		return nil, wrap(&job.LimitError{What: "log-likelihoods", Limit: MaxEntries, Hint: "thin the draws"})
	}
	matrix := make([][]float64, len(points))
	tapes := make([]*eval.Tape, work.Workers(len(points)))
	for i := range tapes {
		tapes[i] = d.plan.NewTape(len(d.labels.Counts))
	}
	err := work.For(ctx, "codes evaluated", len(points), func(worker, s int) error {
		logs, err := d.logs(ctx, tapes[worker], points[s])
		if err != nil {
			return fmt.Errorf("point %d: %w", s, err)
		}
		row := make([]float64, 0, d.Len())
		for chunk := range slices.Chunk(d.observations, chunkSize) {
			if err := ctx.Err(); err != nil {
				return err
			}
			for _, o := range chunk {
				row = append(row, logs[o])
			}
		}
		matrix[s] = row
		return nil
	})
	if err != nil {
		return nil, wrap(err)
	}
	return matrix, nil
}

// logs returns the log-likelihood of each observation that occurs, indexed as they are stored.
func (d *Data) logs(ctx context.Context, tape *eval.Tape, point []float64) ([]float64, error) {
	code := make([]float64, d.plan.Len())
	if err := d.plan.Code(code, point); err != nil {
		return nil, err
	}
	ratios := make([][2]float64, len(d.labels.Counts))
	record := func(i int, right, wrong float64) { ratios[i] = d.labels.LogRatios(right, wrong) }
	tape.Total(ctx, d.labels.Loss().Observe(record), code, nil)
	logs, truth := make([]float64, 2*len(d.inside.Inputs)), d.labels.LogTruth()
	for o := range logs {
		logs[o] = truth[o%2] + ratios[d.labels.Index(o/2)][o%2]
	}
	return logs, ctx.Err()
}

// MarshalJSON writes the fields mu and observations.
func (d *Data) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Mu           float64       `json:"mu"`
		Observations []Observation `json:"observations"`
	}{d.Mu(), d.Observations()})
}
