package syndrome_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/internal/testing/modeltest"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/linlog"
	"github.com/x/sltgeo/syndrome"
)

// tower is a bit that must be misread on all of 2^height paths to change the output.
func tower(height int) syndrome.Spec {
	var b linlog.Builder
	bit := linlog.Range(2)
	and := fixture.Must(linlog.NewFunc([]linlog.Set{bit, bit}, bit, func(arg func(int) int) int { return arg(0) & arg(1) }))
	x, y := b.Hypothesis("x", bit), b.Hypothesis("y", bit)
	top := x
	for range height {
		top = b.Gate("", and, top, top)
	}
	return syndrome.Spec{
		Circuit: fixture.Must(b.Circuit(b.Gate("", and, top, y))), Noisy: map[linlog.Node]int{x: 0}, Given: []linlog.Node{y},
		Inputs: []syndrome.Input{{Name: "off", Values: []int{0}}, {Name: "on", Values: []int{1}, Weight: big.NewRat(3, 1)}},
	}
}

func TestHugeWeights(t *testing.T) {
	for _, height := range []uint{40, 100} {
		model, errs := fixture.Must(syndrome.New(tower(int(height)))), new(big.Int).Lsh(big.NewInt(1), height)
		for _, cost := range []int64{0, 1} {
			f := fixture.Must(model.Cheapest(t.Context(), []*big.Rat{big.NewRat(cost, 1)}))
			if f.Weight.Degree().Cmp(errs) != 0 || f.Input != "on" {
				t.Errorf("the cheapest failure is %+v", f)
			}
			if _, err := f.Syndrome(); !errors.Is(err, job.ErrLimit) {
				t.Errorf("listing 2^%d faults gave %v", height, err)
			}
		}
		weights, err := model.AllMinimalWeights(t.Context())
		if height == 40 && fmt.Sprint(weights) != fmt.Sprintf("[w1^%v]", errs) || height == 100 && !errors.Is(err, job.ErrLimit) {
			t.Errorf("height %d: the minimal weights are %v, %v", height, weights, err)
		}
	}
}

func TestSpecErrors(t *testing.T) {
	for want, spoil := range map[string]func(*syndrome.Spec){
		"no circuit":          func(s *syndrome.Spec) { s.Circuit = nil },
		`"x" must be exactly`: func(s *syndrome.Spec) { s.Noisy = nil },
		`"y" must be exactly`: func(s *syndrome.Spec) { s.Fixed = map[linlog.Node]int{1: 0} },
		"not a hypothesis":    func(s *syndrome.Spec) { s.Given = append(s.Given, 99) },
		"has no value 2":      func(s *syndrome.Spec) { s.Noisy[0] = 2 },
		"has no value -1":     func(s *syndrome.Spec) { s.Inputs[0].Values[0] = -1 },
		"0 values for 1":      func(s *syndrome.Spec) { s.Inputs[0].Values = nil },
		"no input":            func(s *syndrome.Spec) { s.Inputs = nil },
		"negative":            func(s *syndrome.Spec) { s.Inputs[1].Weight.SetInt64(-1) },
		"two inputs":          func(s *syndrome.Spec) { s.Inputs[1].Name = "off" },
		"classical solution":  func(s *syndrome.Spec) { s.Inputs[1].Want = "1" },
	} {
		spec := tower(1)
		spoil(&spec)
		if model, err := syndrome.New(spec); model != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWeightsAreNormalisedAndCopied(t *testing.T) {
	spec := tower(1)
	spec.Inputs = append(spec.Inputs, syndrome.Input{Name: "ignored", Values: []int{1}, Weight: new(big.Rat), Want: "1"})
	model := fixture.Must(syndrome.New(spec))
	spec.Inputs[1].Weight.SetInt64(9)
	model.Inputs()[0].Weight.SetInt64(9)
	if got, want := fmt.Sprint(model.Inputs()), "[{off [0] 1/4 0 []} {on [1] 3/4 0 []}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func second[T any](_ T, err error) error { return err }

func TestCallErrors(t *testing.T) {
	ctx, model := t.Context(), modeltest.Staged("detectA0", 3, 2)
	face, s := fixture.Must(model.Face("w13", "w23")), modeltest.Weight("w13")
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	listing := func(ctx context.Context, m *syndrome.Model, s syndrome.Weight) error {
		for _, err := range m.Syndromes(ctx, "BA", s) {
			return err
		}
		return nil
	}
	output := func(m *syndrome.Model, faults ...syndrome.Fault) error {
		gamma, err := syndrome.NewSyndrome(faults...)
		if err != nil {
			return err
		}
		return second(m.Output("BA", gamma))
	}
	path := fixture.Must(model.PathAt("w1", big.NewInt(0)))
	for i, c := range []struct{ got, want error }{
		{second(model.Face("w31")), syndrome.ErrUnknownCoordinate},
		{second(model.Face("w013")), syndrome.ErrUnknownCoordinate},
		{second(face.Without("w1")), syndrome.ErrUnknownCoordinate},
		{second(face.Count(ctx, "BA", modeltest.Weight("w3"))), syndrome.ErrUnknownCoordinate},
		{listing(ctx, face, modeltest.Weight("w3")), syndrome.ErrUnknownCoordinate},
		{output(face, syndrome.Fault{Coordinate: "w1", Path: path}), syndrome.ErrUnknownCoordinate},
		{second(model.Count(cancelled, "BA", s)), context.Canceled},
		{second(model.Correction(cancelled)), context.Canceled},
		{second(model.AllMinimalWeights(cancelled)), context.Canceled},
		{second(model.ControlFlow(cancelled)), context.Canceled},
		{listing(cancelled, model, s), context.Canceled},
		{second(model.Count(ctx, "BA", modeltest.Weight("w13^99999"))), job.ErrLimit},
		{second(model.AllMinimalWeights(job.WithLimits(ctx, job.Limits{Weights: 5}))), job.ErrLimit},
		{second(modeltest.Staged("detectA0", 42, 2).AllMinimalWeights(job.WithLimits(ctx, job.Limits{Terms: 50_000}))), job.ErrLimit},
		// The 2,601 counts are few, but each has thousands of digits.
		{second(modeltest.Staged("detectA0", 42, 2).Count(job.WithLimits(ctx, job.Limits{Terms: 20_000}), "BA", modeltest.Weight("w13^50*w23^50"))), job.ErrLimit},
		{second(model.Count(ctx, "ABBA", s)), nil},
		{second(model.CountOutput(ctx, "BA", s, "maybe")), nil},
		{second(model.MinimalWeights(ctx, -1)), nil},
		{second(face.Cheapest(ctx, nil)), nil},
		{second(face.Cheapest(ctx, []*big.Rat{nil, nil})), nil},
		{second(face.Cheapest(ctx, []*big.Rat{big.NewRat(-1, 1), new(big.Rat)})), nil},
		{second(model.ParsePath("w1", "Ω")), nil},
		{second(model.ParsePath("w1", "/0/9")), nil},
		{output(model, syndrome.Fault{Coordinate: "w13", Path: path}), nil},
		{output(model, syndrome.Fault{Coordinate: "w1"}), nil},
		{output(model, syndrome.Fault{Coordinate: "w1", Path: path}, syndrome.Fault{Coordinate: "w2", Path: path}), nil},
		{second(new(syndrome.Model).Face()), nil},
		{second((*syndrome.Flow)(nil).Inputs("w1")), nil},
		{second((*syndrome.Model)(nil).Correction(ctx)), nil},
	} {
		if c.got == nil || c.want != nil && !errors.Is(c.got, c.want) {
			t.Errorf("case %d: got %v, want an error matching %v", i, c.got, c.want)
		}
	}
	if (*syndrome.Flow)(nil).Components() != nil || face.String() != "model (coordinates: 2, inputs: 6)" {
		t.Errorf("a nil flow has blocks, or the face prints as %v", face)
	}
	if face.Admits(modeltest.Weight("w13*w3")) || !face.Admits(s) {
		t.Error("admissibility does not follow the face")
	}
}

func FuzzParseWeight(f *testing.F) {
	for _, s := range []string{"1", "w13*w23^2", "w8·w11 w11", "w1**3", "w1^-1", "w0", "w1^", ""} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if w, err := syndrome.ParseWeight(s); err == nil && w.Degree().BitLen() < 1<<16 && !modeltest.Weight(w.String()).Equal(w) {
			t.Errorf("%q does not read back from %v", s, w)
		}
	})
}

func FuzzParsePath(f *testing.F) {
	model := modeltest.Staged("detectA0", 2, 1)
	for path := range fixture.Must(model.Paths("w24")) {
		f.Add(path.String())
	}
	f.Add("/0/1/-1")
	f.Fuzz(func(t *testing.T, name string) {
		path, err := model.ParsePath("w24", name)
		if err == nil && !slices.Equal(fixture.Must(model.ParsePath("w24", path.String())).Nodes(), path.Nodes()) {
			t.Errorf("%q does not read back from %v", name, path)
		}
	})
}

func BenchmarkModel(b *testing.B) {
	for _, size := range []struct {
		machine       string
		steps, length int
	}{{"detectA0", 42, 7}, {"balanced", 42, 5}} {
		ctx, model := b.Context(), modeltest.Staged(size.machine, size.steps, size.length)
		costs, s := slices.Repeat([]*big.Rat{big.NewRat(1, 3)}, model.Dim()), modeltest.Weight("w13*w23^2*w24")
		for name, call := range map[string]func() error{
			"Count":          func() error { return second(model.Count(ctx, "BA", s)) },
			"Cheapest":       func() error { return second(model.Cheapest(ctx, costs)) },
			"MinimalWeights": func() error { return second(model.MinimalWeights(ctx, 3)) },
			"ControlFlow":    func() error { return second(model.ControlFlow(ctx)) },
		} {
			b.Run(name+"/"+size.machine, func(b *testing.B) {
				for b.Loop() {
					if err := call(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
