package mc

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/x/sltgeo/internal/testing/fixture"
)

// wells has the prior N(0, 10²) on a line, and a loss with zeros at −5 and 5. The
// left well is three times as narrow, so at large n it has a quarter of the mass.
type wells struct{}

func (wells) Dim() int                              { return 1 }
func (wells) DrawPrior(rng *rand.Rand, u []float64) { u[0] = 10 * rng.NormFloat64() }

func (wells) Approximate(context.Context, float64, []Point, float64) (func() Density, float64) {
	return nil, 1
}

func (wells) NewDensity(context.Context) Density {
	return func(n float64, p *Point) {
		x, centre, curvature := p.U[0], 5.0, 1.0
		if x < -2.5 {
			centre, curvature = -5, 9
		}
		p.Loss = curvature * (x - centre) * (x - centre) / 2
		p.LogDensity, p.Gradient[0] = -x*x/200-n*p.Loss, -x/100-n*curvature*(x-centre)
	}
}

func TestChainsInTwoModesHaveNotMixed(t *testing.T) {
	_, err := NewJob(t.Context(), wells{}, 1, 1<<17).Chains(100, [][]float64{{-5}, {-5}, {5}, {5}}, Goal{})
	if !errors.Is(err, ErrNotMixed) {
		t.Error("got", err)
	}
}

func TestAnnealingWeighsTheModes(t *testing.T) {
	const n = 100
	d := fixture.Must(NewJob(t.Context(), wells{}, 1, 1<<22).Anneal([]float64{n}, Goal{}))[0]
	left := d.Mean(d.Series(func(p *Point) float64 { return (1 - math.Copysign(1, p.U[0])) / 2 }))
	free := -math.Log((1 + 1.0/3) * math.Exp(-25.0/200) / 10 / math.Sqrt(n))
	for want, e := range map[float64]Estimate{0.25: left, free: d.FreeEnergy(), 0.5: d.Energy()} {
		if !(math.Abs(e.Value-want) < 4*e.StdErr+1e-3) || e.StdErr > 0.05 {
			t.Errorf("got %+v, want %v", e, want)
		}
	}
}

// wall has the density exp(u − n·e^u), so its energy n·e^u is exponential with mean 1.
func wall(n float64, p *Point) {
	p.Loss = math.Exp(p.U[0])
	p.LogDensity, p.Gradient[0] = p.U[0]-n*p.Loss, 1-n*p.Loss
}

// Neither a guide with its wall in the wrong place, nor a force that is often cut short, may change the distribution.
func TestWrongForcesKeepTheDensity(t *testing.T) {
	wrong := &guide{newDensity: func() Density { return func(n float64, p *Point) { wall(2*n, p) } }}
	for _, k := range []kernel{{guide: wrong, step: 0.5}, {step: 1.5}} {
		k.n, k.metric, k.duration, k.maxSteps = 1, unitMetric(1), 3, maxSteps
		w, rng, p, d := newIntegrator(wall, 1), Stream(3, 0), NewPoint(1), &Draws{N: 1, Groups: make([][]Point, 1)}
		wall(1, &p)
		for range 20000 {
			w.move(&k, rng, &p)
			d.Groups[0] = append(d.Groups[0], p.clone())
		}
		for power, want := range map[float64]float64{1: 1, 2: 2} {
			e := d.precision(d.Series(func(p *Point) float64 { return math.Pow(p.Loss, power) }))
			if !(math.Abs(e.Value-want) < 4*e.StdErr) || e.ESS < 1000 {
				t.Errorf("step %v: moment %v is %+v, want %v", k.step, power, e, want)
			}
		}
	}
}

func TestAFailingGuideIsDropped(t *testing.T) {
	for factor, kept := range map[float64]bool{1.05: true, 30: false} {
		k := kernel{n: 1, metric: unitMetric(1), step: 0.3, duration: 3, maxSteps: maxSteps}
		k.guide = &guide{newDensity: func() Density { return func(n float64, p *Point) { wall(n/factor, p) } }}
		w, rng, p, trials := newIntegrator(wall, 1), Stream(4, 0), NewPoint(1), make([]trial, 200)
		wall(1, &p)
		for i := range trials {
			trials[i] = w.try(&k, rng, &p)
		}
		k.review(meanTrial(trials))
		if (k.guide != nil) != kept {
			t.Errorf("a guide that is off by the factor %v gives %+v, and is %v", factor, meanTrial(trials), k.guide)
		}
	}
}

func TestUnevenIslandsHaveNotMixed(t *testing.T) {
	if err := agree([]*Draws{{Groups: make([][]Point, 3), LogWeights: []float64{0, -9, -9}}}); !errors.Is(err, ErrNotMixed) {
		t.Error("got", err)
	}
}

// An autoregression x ↦ ρx + noise has the effective share (1 − ρ)/(1 + ρ).
func TestDiagnostics(t *testing.T) {
	const chains, length = 4, 5000
	rng := Stream(1, 0)
	for _, rho := range []float64{-0.3, 0, 0.8} {
		series := make([][]float64, chains)
		for i := range series {
			for x := 0.0; len(series[i]) < length; series[i] = append(series[i], x) {
				x = rho*x + rng.NormFloat64()
			}
		}
		if ess, want := effectiveSize(series), chains*length*(1-rho)/(1+rho); math.Abs(ess/want-1) > 0.15 || rHat(series) > 1.01 {
			t.Errorf("ρ = %v: the effective size is %v, want %v; R̂ is %v", rho, ess, want, rHat(series))
		}
		for i := range series[0] {
			series[0][i] *= 3
		}
		if r := rHat(series); r < 1.1 {
			t.Errorf("ρ = %v: a chain of another scale gives R̂ = %v", rho, r)
		}
	}
}

// For a Gaussian the metric must recover the covariance, here of u = (z₁, 3·z₁ + z₂).
func TestMetrics(t *testing.T) {
	rng, points := Stream(2, 0), make([]Point, 20000)
	for i := range points {
		a, b := rng.NormFloat64(), rng.NormFloat64()
		points[i] = Point{U: []float64{a, 3*a + b}, Gradient: []float64{3*b - a, -b}}
	}
	for _, m := range []*metric{modeMetric(points), curvatureMetric(points)} {
		column := make([]float64, 2)
		m.raise(column, []float64{0, 1})
		if math.Abs(column[0]-3) > 0.15 || math.Abs(column[1]-10) > 0.5 {
			t.Errorf("the second column of A·Aᵀ is %v, want [3 10]", column)
		}
	}
}
