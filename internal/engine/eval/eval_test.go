package eval_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/eval"
	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/internal/testing/modeltest"
	"github.com/x/sltgeo/syndrome"
)

// The exact, interval and narrow passes are tested through package utm, against
// a plain pass over the circuit.

func atRandom(t testing.TB, model *syndrome.Model, rng *rand.Rand) (*eval.Plan, *eval.Loss, []float64) {
	m := fixture.Must(core.Of(model))
	plan := fixture.Must(eval.NewPlan(t.Context(), m))
	return plan, eval.Mean(m, eval.Squared), randomCode(t, plan, rng)
}

func randomCode(t testing.TB, plan *eval.Plan, rng *rand.Rand) []float64 {
	point, code := make([]float64, len(plan.Model.Coordinates)), make([]float64, plan.Len())
	for k := range point {
		point[k] = rng.Float64() / 8
	}
	if err := plan.Code(code, point); err != nil {
		t.Fatal(err)
	}
	return code
}

func TestWideAgainstNarrow(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-13 }
	for range 40 {
		models := []*syndrome.Model{
			modeltest.RandomMachine(rng, 1+rng.IntN(8), rng.IntN(30)),
			modeltest.RandomCircuit(rng, 10, 6),
			modeltest.Staged("detectA1", 5+rng.IntN(3), 1+rng.IntN(4)),
		}
		for _, model := range models {
			plan, loss, code := atRandom(t, model, rng)
			narrow, wide := make([]float64, plan.Len()), make([]float64, plan.Len())
			want := plan.NewTape(1).Total(t.Context(), loss, code, narrow)
			got := plan.NewTape(2).Total(t.Context(), loss, code, wide)
			if !near(got, want) || !slices.EqualFunc(wide, narrow, near) {
				t.Fatalf("%v: wide gives %v and %v, narrow %v and %v", model, got, wide, want, narrow)
			}
		}
	}
}

func BenchmarkSum(b *testing.B) {
	plan, loss, code := atRandom(b, modeltest.Staged("detectA1", 10, 3), rand.New(rand.NewPCG(1, 2)))
	for _, inputs := range []int{1, len(loss.Inputs)} {
		for i, width := range []string{"narrow", "wide"} {
			tape, gradient := plan.NewTape(i+1), make([]float64, plan.Len())
			b.Run(fmt.Sprintf("inputs=%d/%s", inputs, width), func(b *testing.B) {
				for b.Loop() {
					tape.Sum(loss, 0, inputs, code, gradient)
				}
			})
		}
	}
}

// A fine sketch must give the loss and its gradient, also at a code that it was not fitted to. A coarse
// one need not, but is shorter, and its gradient must still be that of its own value.
func TestSketch(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	models := []*syndrome.Model{modeltest.Staged("detectA1", 6, 2)}
	for range 10 {
		models = append(models, modeltest.RandomMachine(rng, 1+rng.IntN(5), rng.IntN(20)), modeltest.RandomCircuit(rng, 10, 6))
	}
	var sizes [2]int
	for _, model := range models {
		plan, loss, code := atRandom(t, model, rng)
		var codes [][]float64
		for range 16 {
			codes = append(codes, randomCode(t, plan, rng))
		}
		fine, coarse := plan.Sketch(t.Context(), loss, 1, codes, 1e-12), plan.Sketch(t.Context(), loss, 1, codes, 1e-4)
		sizes[0] += fine.Size()
		sizes[1] += coarse.Size()

		// Gradients are compared along a line in W.
		along := func(total func(code, gradient []float64) float64, by float64) (value, slope float64) {
			moved, gradient := slices.Clone(code), make([]float64, len(code))
			for i := range moved {
				moved[i] += by * (codes[0][i] - code[i])
			}
			value = total(moved, gradient)
			for i, g := range gradient {
				slope += g * (codes[0][i] - code[i])
			}
			return value, slope
		}
		truth := func(code, gradient []float64) float64 {
			return plan.NewTape(1).Total(t.Context(), loss, code, gradient)
		}
		want, wantSlope := along(truth, 0)
		got, slope := along(fine.NewTotal(t.Context()), 0)
		if !(math.Abs(got-want) < 1e-6 && math.Abs(slope-wantSlope) < 1e-6) {
			t.Errorf("%v: a fine sketch gives %v and %v, want %v and %v", model, got, slope, want, wantSlope)
		}
		const h = 1e-4
		total := coarse.NewTotal(t.Context())
		below, _ := along(total, -h)
		above, _ := along(total, h)
		_, slope = along(total, 0)
		if !(math.Abs((above-below)/(2*h)-slope) < 1e-7) {
			t.Errorf("%v: a coarse sketch has the slope %v, but its values %v", model, slope, (above-below)/(2*h))
		}
	}
	if sizes[1] >= sizes[0] {
		t.Errorf("fine and coarse sketches have the sizes %v", sizes)
	}
}
