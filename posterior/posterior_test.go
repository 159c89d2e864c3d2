package posterior_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/x/sltgeo/bayes"
	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/internal/testing/modeltest"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/posterior"
	"github.com/x/sltgeo/syndrome"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

// agrees checks an estimate against a value with an error of its own, to four standard errors.
func agrees(t *testing.T, what string, e posterior.Estimate, want, wantErr float64) {
	t.Helper()
	t.Logf("%s: %v, against %.6g ± %.2g", what, e, want, wantErr)
	if !(math.Abs(e.Value-want) <= 4*math.Hypot(e.StdErr, wantErr)) {
		t.Errorf("%s is %v, want %v ± %v", what, e, want, wantErr)
	}
}

func long(t *testing.T) {
	if testing.Short() {
		t.Skip("takes some tenths of a second")
	}
}

func rat(x *big.Rat) float64 {
	f, _ := x.Float64()
	return f
}

// The values of λ̂ are from long plain Hamiltonian chains, and those of F from
// millions of weighted draws from the prior.
func TestReferenceValues(t *testing.T) {
	for _, c := range []struct {
		machine              string
		steps, length        int
		r, n, lambda, err, f float64
		quick                bool
	}{
		{"detectA0", 2, 2, 0.5, 10, 1.155, 0.001, 1.244, true},
		{"detectA0", 2, 2, 0.5, 100, 3.957, 0.006, 7.297, false},
		{"detectA0", 2, 2, 0.5, 1e4, 3.991, 0.007, 0, false},
		{"detectA0", 2, 2, 0.5, 1e12, 4.005, 0.006, 0, true},
		{"detectA0", 2, 2, 1, 10, 2.283, 0.002, 2.533, true},
		{"detectA0", 4, 3, 0.5, 1e3, 4.947, 0.007, 0, false},
		{"detectA0", 4, 3, 0.5, 1e12, 5.001, 0.010, 0, false},
		{"detectA1", 4, 3, 0.5, 1e3, 4.373, 0.008, 0, false},
		{"detectA1", 4, 3, 0.5, 1e6, 4.512, 0.008, 0, false},
		{"detectA1", 4, 3, 0.5, 1e12, 4.739, 0.010, 0, false},
		{"detectA1", 4, 3, 0.5, 1e60, 4.867, 0.009, 0, false},
		{"detectA1", 10, 3, 0.5, 1e3, 3.449, 0.010, 0, false},
		{"detectA1", 10, 3, 0.5, 1e12, 3.565, 0.010, 0, true},
	} {
		t.Run(fmt.Sprint(c.machine, " t=", c.steps, " r=", c.r, " n=", c.n), func(t *testing.T) {
			long(t)
			within := 0.05
			if !c.quick {
				fixture.Slow(t)
				within = 0.01
			}
			model := modeltest.Staged(c.machine, c.steps, c.length)
			opts := []posterior.Option{posterior.Radius(c.r), posterior.Within(within), posterior.Seed(1)}
			agrees(t, "λ̂", fixture.Must(posterior.LearningCoefficient(t.Context(), model, c.n, opts...)), c.lambda, c.err)
			if c.f != 0 {
				agrees(t, "F", fixture.Must(posterior.FreeEnergy(t.Context(), model, c.n, opts...)), c.f, 0.002)
			}
		})
	}
}

// meetsExact checks λ̂ and the costs at a size at which they are close to their limits.
func meetsExact(t *testing.T, model *syndrome.Model) {
	t.Helper()
	const n = 1e200
	exact := fixture.Must(newton.LearningCoefficient(t.Context(), model))
	run := fixture.Must(posterior.Sample(t.Context(), model, n))
	// The next term of the expansion is of the order (m − 1)/log² n, with a constant that can be large.
	gap := float64(exact.Multiplicity-1) / math.Log(n)
	agrees(t, fmt.Sprint(model, ", ", exact), fixture.Must(run.LearningCoefficient()), rat(exact.Lambda)-gap, 1e-4+gap/4)
	var singles [][]string
	for _, c := range model.Coordinates() {
		singles = append(singles, []string{c.Name})
	}
	if exact.Lambda.Sign() == 0 {
		return
	}
	shares, worst := fixture.Must(newton.Shares(t.Context(), model, singles)), 0.0
	for k, cost := range fixture.Must(run.Costs()) {
		// A share is a_k/2. The mass is within some units of log w_k = −(a_k/2)·log n.
		lo, hi := 2*rat(shares[k].Min), 2*rat(shares[k].Max)
		worst = max(worst, lo-cost.Value, cost.Value-hi)
		if cost.Value < lo-0.04 || cost.Value > hi+0.04 {
			t.Errorf("%s has the cost %v, outside [%v, %v]", singles[k][0], cost, lo, hi)
		}
	}
	t.Logf("the costs are at most %.4f outside their ranges", worst)
}

func TestMeetsExact(t *testing.T) {
	long(t)
	rng := rand.New(rand.NewPCG(1, 2))
	for range 3 {
		meetsExact(t, modeltest.RandomMachine(rng, 3, 8))
		meetsExact(t, modeltest.RandomCircuit(rng, 6, 4))
	}
	problem := tm.Problem{Steps: 2, Inputs: tm.Words("AB", 1, 1)}
	for _, option := range []utm.Option{utm.OutputTape(), utm.OutputCells(-1, 1), utm.NoisyChannel()} {
		model := fixture.Must(utm.Staged(tm.DetectA1(), problem, option))
		var last []string
		for _, c := range model.Coordinates()[model.Dim()-16:] {
			last = append(last, c.Name)
		}
		meetsExact(t, fixture.Must(model.Face(last...)))
	}
}

const anbn = `
symbols: _ A B
states: next right test back reject accept
start: next
halt: reject accept

_ next  _ accept S
A next  _ right  R
B next  B reject S
A right A right  R
B right B right  R
_ right _ test   L
B test  _ back   L
A test  A reject S
_ test  _ reject S
A back  A back   L
B back  B back   L
_ back  _ next   R
`

func TestMeetsExactOnWholeMachines(t *testing.T) {
	fixture.Slow(t)
	rng := rand.New(rand.NewPCG(3, 4))
	problem := tm.Problem{Steps: 6, Inputs: tm.Words("AB", 1, 2)}
	for range 5 {
		meetsExact(t, fixture.Must(utm.Staged(fixture.Random(rng, 3, 2+rng.IntN(2)), problem)))
	}
	problem.Steps = 8
	meetsExact(t, fixture.Must(utm.Staged(fixture.Must(tm.Parse(strings.NewReader(anbn))), problem)))
}

func TestMeetsBest(t *testing.T) {
	fixture.Slow(t)
	const n = 1e60
	problem := tm.Problem{Steps: 4, Inputs: tm.Words("AB", 1, 3)}
	best := fixture.Must(bayes.Best(t.Context(), tm.DetectA0(), problem, utm.Staged))
	e := fixture.Must(posterior.LearningCoefficient(t.Context(), modeltest.Staged("detectA0", 4, 3), n, posterior.Radius(1)))
	agrees(t, "λ̂ on W", e, rat(best.Lambda)-float64(best.Multiplicity-1)/math.Log(n), 0.002)
}

func TestDirichletScalesLambda(t *testing.T) {
	model := small("w13", "w18", "w23", "w24")
	half, two := big.NewRat(1, 2), map[string]*big.Rat{"w13": big.NewRat(2, 1)}
	exact := fixture.Must(newton.LearningCoefficient(t.Context(), model, newton.SymmetricDirichlet(half), newton.Dirichlet(two)))
	curve := fixture.Must(posterior.Calibrate(t.Context(), model, []float64{1e100},
		posterior.SymmetricDirichlet(half), posterior.Dirichlet(two), posterior.Favour(big.NewRat(9, 1))))
	if curve.Lambda.Cmp(exact.Lambda) != 0 {
		t.Errorf("the curve has λ = %v, want %v", curve.Lambda, exact.Lambda)
	}
	agrees(t, "λ̂", curve.Estimates[0], curve.Asymptote(1e100), 0.001)
}

// small returns a face of detectA0 at two steps.
func small(names ...string) *syndrome.Model {
	return fixture.Must(modeltest.Staged("detectA0", 2, 2).Face(names...))
}

func TestSeedFixesTheResult(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	model := small("w13", "w24")
	for _, r := range []float64{0.5, 1} {
		estimate := func(cores int, seed uint64) posterior.Estimate {
			runtime.GOMAXPROCS(cores)
			return fixture.Must(posterior.LearningCoefficient(t.Context(), model, 3, posterior.Radius(r), posterior.Seed(seed)))
		}
		if one, three, other := estimate(1, 7), estimate(3, 7), estimate(3, 8); one != three || one == other {
			t.Errorf("r = %v: %#v on one core, %#v on three, %#v with another seed", r, one, three, other)
		}
	}
}

// This model is large enough to get a guide, which every core has its own copy of.
func TestSeedFixesAGuidedRun(t *testing.T) {
	long(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	estimate := func(cores int) posterior.Estimate {
		runtime.GOMAXPROCS(cores)
		return fixture.Must(posterior.LearningCoefficient(t.Context(), modeltest.Staged("detectA1", 4, 3), 1e12))
	}
	if one, three := estimate(1), estimate(3); one != three {
		t.Errorf("%#v on one core, %#v on three", one, three)
	}
}

func TestWithinAndDraws(t *testing.T) {
	long(t)
	model := small("w13", "w24")
	run := fixture.Must(posterior.Sample(t.Context(), model, 30, posterior.Draws(3000), posterior.Chains(4)))
	if run.Len() < 3000 || !strings.Contains(run.String(), "in 4 chains") || run.Gradients() < run.Len() {
		t.Errorf("got %v from %d gradients", run, run.Gradients())
	}
	for _, f := range []func(context.Context, *syndrome.Model, float64, ...posterior.Option) (posterior.Estimate, error){
		posterior.LearningCoefficient, posterior.FreeEnergy,
	} {
		goal := fixture.Must(f(t.Context(), model, 30)).StdErr * 0.6
		if e := fixture.Must(f(t.Context(), model, 30, posterior.Within(goal))); e.StdErr > goal {
			t.Errorf("%v is not within %v", e, goal)
		}
		if _, err := f(t.Context(), model, 30, posterior.Within(1e-9)); !errors.Is(err, job.ErrLimit) {
			t.Errorf("an unreachable precision gives %v", err)
		}
	}
}

func TestTinyNeighbourhood(t *testing.T) {
	// There H is a constant times w², so only n·r² matters.
	model := small("w13")
	tiny := fixture.Must(posterior.FreeEnergy(t.Context(), model, 1e204, posterior.Radius(1e-100)))
	want, _ := integrate(rule(0, 1e-9), energyOf(t, model, 1e22, 0))
	agrees(t, "F", tiny, want, 0)
}

func TestNothingToEstimate(t *testing.T) {
	for _, model := range []*syndrome.Model{small(), small("w6")} { // no coordinate, and one that never matters
		lambda := fixture.Must(posterior.LearningCoefficient(t.Context(), model, 1e9))
		f := fixture.Must(posterior.FreeEnergy(t.Context(), model, 1e9))
		if lambda.String() != "0 ± 0" || f.String() != "0 ± 0" {
			t.Errorf("%v has λ̂ = %v and F = %v", model, lambda, f)
		}
	}
}

func TestOutputs(t *testing.T) {
	model := small("w13", "w24")
	for _, r := range []float64{0.5, 1} {
		run := fixture.Must(posterior.Sample(t.Context(), model, 5, posterior.Radius(r)))
		var out bytes.Buffer
		if err := run.WriteCSV(&out); err != nil {
			t.Fatal(err)
		}
		rows, mean := fixture.Must(csv.NewReader(&out).ReadAll()), 0.0
		for _, row := range rows[1:] {
			mean += fixture.Must(strconv.ParseFloat(row[2], 64)) * fixture.Must(strconv.ParseFloat(row[5], 64))
		}
		want := fixture.Must(run.Mean(func(w []float64) float64 { return w[1] })).Value
		if strings.Join(rows[0], ",") != "chain,draw,weight,energy,w13,w24" || len(rows) != run.Len()+1 || math.Abs(mean-want) > 1e-12 {
			t.Errorf("%d rows under %v have the mean %v, want %v", len(rows), rows[0], mean, want)
		}
	}

	curve := posterior.Curve{
		Name: "<b>", Sizes: []float64{10}, Estimates: []posterior.Estimate{{Value: 1.5, StdErr: 0.25, ESS: 400, RHat: 1}},
		Beta: 1, Lambda: big.NewRat(3, 2), Multiplicity: 2,
	}
	const want = `"sizes":[10],"estimates":[{"value":1.5,"stdErr":0.25,"ess":400,"rHat":1}],"beta":1,"lambda":"3/2"`
	if got := string(fixture.Must(json.Marshal(curve))); !strings.Contains(got, want) {
		t.Errorf("the JSON is %s", got)
	}
	var svg strings.Builder
	if err := posterior.WriteSVG(&svg, curve); err != nil || strings.Contains(svg.String(), "<b>") || !strings.Contains(svg.String(), "1.50 ± 0.25") {
		t.Errorf("got %v and %s", err, &svg)
	}
}

func second[T any](_ T, err error) error { return err }

func TestErrors(t *testing.T) {
	ctx, model, machine := t.Context(), small("w13", "w24"), tm.DetectA0()
	sample := func(n float64, opts ...posterior.Option) error {
		return second(posterior.Sample(ctx, model, n, opts...))
	}
	masses := func(machines ...*tm.Machine) error {
		return second(posterior.Masses(ctx, model, machines, []float64{1}))
	}
	data := fixture.Must(bayes.Sample(ctx, modeltest.Staged("detectA0", 2, 3), 0.1, 100, 1))
	run := fixture.Must(posterior.Sample(ctx, model, 1))
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	problem := tm.Problem{Steps: 1, Inputs: tm.Words("AB", 1, 1)}
	channel := func(m *tm.Machine, p tm.Problem, _ ...utm.Option) (*syndrome.Model, error) {
		return utm.Staged(m, p, utm.NoisyChannel())
	}
	for cause, err := range map[string]error{
		"model is nil":               second(posterior.FreeEnergy(ctx, nil, 1)),
		"n is 0":                     sample(0),
		"n is NaN":                   sample(math.NaN()),
		"nβ is":                      sample(1e200, posterior.InverseTemperature(1e200)),
		"zero Option":                sample(1, posterior.Option{}),
		"Radius: 2":                  sample(1, posterior.Radius(2)),
		"Within: -1":                 sample(1, posterior.Within(-1)),
		"μ is 1":                     sample(1, posterior.Divergence(1)),
		"Divergence and Likelihood":  sample(1, posterior.Divergence(0.1), posterior.Likelihood(data)),
		"data set is nil":            sample(1, posterior.Likelihood(nil)),
		"100 observations":           sample(101, posterior.Likelihood(data)),
		"and the model has not":      sample(100, posterior.Likelihood(data)),
		"Near no machine":            sample(1, posterior.Near(machine), posterior.Radius(1)),
		"off the model's face":       sample(1, posterior.Near(tm.DetectA1())),
		"parameter is nil":           sample(1, posterior.SymmetricDirichlet(nil)),
		`names "w1"`:                 sample(1, posterior.Dirichlet(map[string]*big.Rat{"w1": big.NewRat(1, 1)})),
		"too few":                    sample(1, posterior.Chains(1)),
		"to a run that anneals":      sample(1, posterior.Chains(4), posterior.Anneal()),
		"OfWhole does not apply":     sample(1, posterior.OfWhole()),
		"limit of 1 gradients":       sample(1, posterior.Budget(1)),
		"canceled":                   second(posterior.Sample(cancelled, model, 1)),
		"must increase":              second(posterior.Calibrate(ctx, model, []float64{2, 1})),
		"no sample sizes":            second(posterior.Calibrate(ctx, model, nil)),
		"no machines":                masses(),
		"machine 1 is nil":           masses(machine, nil),
		"0 and 1 are the same":       masses(machine, machine),
		"no groups":                  second(posterior.Susceptibilities(ctx, model, 1, nil)),
		"group 0":                    second(posterior.Susceptibilities(ctx, model, 1, [][]string{{"w1"}})),
		"machine is nil":             second(posterior.Descents(ctx, model, nil)),
		"Within does not apply":      second(posterior.LeastLoss(ctx, model, posterior.Within(1))),
		"relaxation is nil":          second(posterior.Synthesise(ctx, machine, problem, nil, 1)),
		"at least one start":         second(posterior.Synthesise(ctx, machine, problem, utm.Staged, 0)),
		"noise on the input":         second(posterior.Synthesise(ctx, machine, problem, channel, 1)),
		"nil":                        second(posterior.Synthesise(ctx, nil, problem, utm.Staged, 1)),
		"run is nil":                 second((*posterior.Run)(nil).WAIC(ctx)),
		"not made by Sample":         new(posterior.Run).WriteCSV(nil),
		"with the option Likelihood": second(run.WBIC()),
		"nβ > 1":                     second(run.Costs()),
		"NaN or infinite":            second(run.Mean(func([]float64) float64 { return math.NaN() })),
		"writer is nil":              posterior.WriteSVG(nil),
		"no matrix":                  posterior.Response{Groups: []string{"a"}}.WriteSVG(nil),
	} {
		if err == nil || !strings.Contains(err.Error(), cause) || strings.LastIndex(err.Error(), "posterior: ") != 0 {
			t.Errorf("got the error %v, want one with %q", err, cause)
		}
	}
}

func BenchmarkLearningCoefficient(b *testing.B) {
	model := modeltest.Staged("detectA1", 10, 3)
	for _, n := range []float64{1e3, 1e12, 1e200} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			for b.Loop() {
				fixture.Must(posterior.LearningCoefficient(b.Context(), model, n, posterior.Within(0.01)))
			}
		})
	}
}

func BenchmarkFreeEnergy(b *testing.B) {
	model := modeltest.Staged("detectA1", 4, 3)
	for _, r := range []float64{0.5, 1} {
		b.Run(fmt.Sprint("r=", r), func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(fixture.Must(posterior.FreeEnergy(b.Context(), model, 1e6, posterior.Radius(r))).StdErr, "error")
			}
		})
	}
}
