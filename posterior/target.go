package posterior

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/eval"
	"github.com/x/sltgeo/posterior/internal/mc"
	"github.com/x/sltgeo/syndrome"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

// A target is a prior on a neighbourhood and a loss, as a density on the logits.
type target struct {
	*settings
	model   *syndrome.Model
	plan    *eval.Plan
	squares []simplex
	loss    *eval.Loss
	labels  *eval.Labels // of a likelihood, else nil
}

// newTarget returns the target at n, which matters only to a likelihood.
func newTarget(ctx context.Context, model *syndrome.Model, n float64, s *settings) (*target, error) {
	m, err := core.Of(model)
	if err != nil {
		return nil, err
	}
	t := &target{settings: s, model: model}
	if err := t.setLoss(m, n); err != nil {
		return nil, err
	}
	t.plan, err = eval.NewPlan(ctx, m)
	if err != nil {
		return nil, err
	}
	return t, t.setSquares()
}

func (s *settings) checkSize(n float64) error {
	switch {
	case !(n > 0 && n <= maxSize):
		return fmt.Errorf("n is %v, but must be positive and at most %v", n, maxSize)
	case !(n*s.beta > 0 && n*s.beta <= maxSize):
		return fmt.Errorf("nβ is %v, but must be positive and at most %v", n*s.beta, maxSize)
	case s.mu > 0 && n*s.beta/s.mu > maxSize:
		return fmt.Errorf("nβ/μ is %v, but must be at most %v", n*s.beta/s.mu, maxSize)
	case s.data != nil && (n != math.Floor(n) || n > float64(s.data.Len())):
		return fmt.Errorf("n is %v, but must be a whole number up to the data set's %d observations", n, s.data.Len())
	}
	return nil
}

func (t *target) setLoss(m *core.Model, n float64) error {
	if err := t.checkSize(n); err != nil {
		return err
	}
	switch {
	case t.data != nil:
		counts, err := t.data.Counts(int(n))
		if err != nil {
			return err
		}
		index := make(map[string]int, len(m.Inputs))
		for i, in := range m.Inputs {
			index[in.Name] = i
		}
		t.labels = eval.NewLabels(m, t.data.Mu())
		for _, c := range counts {
			input, ok := index[c.Input]
			if !ok {
				return fmt.Errorf("the data set has the input %.40q, and the model has not", c.Input)
			}
			t.labels.Add(input, c.Kept, c.Flipped)
		}
		t.loss = t.labels.Loss()
	case t.mu > 0:
		mu := t.mu
		t.loss = eval.Mean(m, func(_ int, right, wrong float64) (float64, float64) {
			return eval.Divergence(mu, right, wrong)
		})
	default:
		t.loss = eval.Mean(m, eval.Squared)
	}
	return nil
}

// vertex returns, for each square, the entry of a code that a machine has. For
// nil it is that of the model's own.
func vertex(model *syndrome.Model, plan *eval.Plan, machine *tm.Machine) ([]int, error) {
	entries := make([]int, len(plan.Squares))
	for i, square := range plan.Squares {
		entries[i] = square.Start
	}
	if machine == nil {
		return entries, nil
	}
	code, err := machine.Noisy()
	if err != nil {
		return nil, err
	}
	point, err := utm.Point(model, code)
	if err != nil {
		return nil, err
	}
	for i, square := range plan.Squares {
		for k := square.From; k < square.To; k++ {
			if point[k].Sign() != 0 {
				entries[i] = square.Entry(k)
			}
		}
	}
	return entries, nil
}

func (t *target) setSquares() error {
	centres, err := vertex(t.model, t.plan, t.machine)
	if err != nil {
		return err
	}
	alpha, err := t.alphas()
	if err != nil {
		return err
	}
	t.squares = nil
	for i, square := range t.plan.Squares {
		s := simplex{from: square.From, centre: centres[i], alpha0: alpha[centres[i]], radius: t.radius}
		for entry := square.Start; entry < square.End; entry++ {
			if entry != s.centre {
				s.others, s.alpha = append(s.others, entry), append(s.alpha, alpha[entry])
				s.sum += alpha[entry]
			}
		}
		s.logMass = logBetaCDF(math.Log(s.radius), s.sum, s.alpha0)
		t.squares = append(t.squares, s)
	}
	return nil
}

// alphas returns the prior's parameter for each entry of a code.
func (t *target) alphas() ([]float64, error) {
	alpha, unused := slices.Repeat([]float64{float(t.other)}, t.plan.Len()), maps.Clone(t.alpha)
	for _, square := range t.plan.Squares {
		if t.own != nil {
			alpha[square.Start] = float(t.own)
		}
		for k := square.From; k < square.To; k++ {
			name := t.plan.Model.Coordinates[k].Name()
			if a, ok := t.alpha[name]; ok {
				alpha[square.Entry(k)] = float(a)
				delete(unused, name)
			}
		}
	}
	if len(unused) > 0 {
		name := slices.Min(slices.Collect(maps.Keys(unused)))
		return nil, fmt.Errorf("the prior names %.40q, which is not among the %d coordinates", name, t.Dim())
	}
	return alpha, nil
}

func float(x *big.Rat) float64 {
	f, _ := x.Float64()
	return f
}

// local reports whether to expect one mode, at the model's own machine.
//
// H is a polynomial with positive coefficients in the masses, so it is convex in
// their logarithms, and so is −log prior. Up to r = ½ the centre's mass, which is
// tied to the others, stays within a factor of two. High powers of it can still
// make modes at the edge, and then the chains' diagnostics must catch them.
func (t *target) local() bool { return t.centred() && t.radius <= 0.5 }

// centred reports whether the neighbourhood is that of the model's own machine.
func (t *target) centred() bool {
	for i, s := range t.squares {
		if s.centre != t.plan.Squares[i].Start {
			return false
		}
	}
	return true
}

// logMass returns the logarithm of the prior's mass on the neighbourhood.
func (t *target) logMass() (sum float64) {
	for _, s := range t.squares {
		sum += s.logMass
	}
	return sum
}

// Dim returns the number of logits, which is that of the coordinates.
func (t *target) Dim() int { return len(t.plan.Model.Coordinates) }

// DrawPrior stores the logits of a draw from the prior.
func (t *target) DrawPrior(rng *rand.Rand, u []float64) {
	for i := range t.squares {
		t.squares[i].draw(rng, u)
	}
}

func (t *target) newTape() *eval.Tape { return t.plan.NewTape(len(t.loss.Inputs)) }

// place stores the code that some logits stand for.
func (t *target) place(code, u []float64) {
	for i := range t.squares {
		t.squares[i].place(code, u)
	}
}

// NewDensity returns the density on the logits.
func (t *target) NewDensity(ctx context.Context) mc.Density {
	tape := t.newTape()
	return t.density(func(code, gradient []float64) float64 { return tape.Total(ctx, t.loss, code, gradient) })
}

// Approximate returns densities in which a sketch stands in for the loss.
func (t *target) Approximate(
	ctx context.Context, n float64, points []mc.Point, tolerance float64,
) (newDensity func() mc.Density, cost float64) {
	codes := make([][]float64, len(points))
	for i, p := range points {
		codes[i] = make([]float64, t.plan.Len())
		t.place(codes[i], p.U)
	}
	sketch := t.plan.Sketch(ctx, t.loss, n, codes, tolerance)
	if sketch == nil {
		return nil, 1
	}
	// The prior and the metric cost about as much as 20 slots for each coordinate. The 1 keeps 0/0 away.
	rest := 20*t.Dim() + 1
	cost = float64(sketch.Size()+rest) / float64(t.plan.Size()*len(t.loss.Inputs)+rest)
	return func() mc.Density { return t.density(sketch.NewTotal(ctx)) }, cost
}

// density returns the density for a loss that adds its gradient by the code to its second argument.
func (t *target) density(loss func(code, gradient []float64) float64) mc.Density {
	code, byCode := make([]float64, t.plan.Len()), make([]float64, t.plan.Len())
	y0, logY0 := make([]float64, len(t.squares)), make([]float64, len(t.squares))
	return func(n float64, p *mc.Point) {
		for i := range t.squares {
			y0[i], logY0[i] = t.squares[i].place(code, p.U)
		}
		clear(byCode)
		p.Loss = loss(code, byCode)
		p.LogDensity = -n * p.Loss
		for i := range t.squares {
			p.LogDensity += t.squares[i].logPrior(p.U, code, y0[i], logY0[i], n, byCode, p.Gradient)
		}
	}
}

var errNoSizes = errors.New("there are no sample sizes")

// checkSizes refuses a list of sample sizes that does not increase.
func (s *settings) checkSizes(sizes []float64) error {
	if len(sizes) == 0 {
		return errNoSizes
	}
	for i, n := range sizes {
		if err := s.checkSize(n); err != nil {
			return err
		}
		if i > 0 && n*s.beta <= sizes[i-1]*s.beta {
			return fmt.Errorf("the sample sizes must increase, but %v follows %v", n, sizes[i-1])
		}
	}
	return nil
}
