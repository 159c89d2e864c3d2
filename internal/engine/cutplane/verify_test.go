package cutplane_test

import (
	"bytes"
	"fmt"
	"math/big"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/x/sltgeo/internal/engine/cutplane"
	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/internal/testing/modeltest"
	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/syndrome"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

func binaryWords(steps, maxLen int) tm.Problem {
	return tm.Problem{Steps: steps, Inputs: tm.Words("01", 1, maxLen)}
}

// verified returns the pair of a model once the checker has accepted its certificate.
func verified(t *testing.T, model *syndrome.Model) newton.Threshold {
	t.Helper()
	pair := fixture.Must(newton.LearningCoefficient(t.Context(), model))
	if err := newton.Verify(t.Context(), model, pair.Certificate); err != nil {
		t.Fatal(err)
	}
	return pair
}

func TestEveryKindOfGraphGivesACertificate(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 9))
	oneInput := tm.Problem{Steps: 9, Inputs: tm.List(tm.Input{Word: "0110"})}
	models := []*syndrome.Model{
		fixture.Must(utm.Staged(fixture.RandomAutomaton(rng, 4), oneInput)),
		fixture.Must(utm.Direct(fixture.RandomAutomaton(rng, 3), binaryWords(7, 3))),
		fixture.Must(utm.Staged(fixture.Machine("detectA1"), tm.Problem{Steps: 20, Inputs: tm.Words("AB", 1, 3)})),
	}
	if !testing.Short() {
		models = append(models, fixture.Must(utm.Staged(fixture.Modulo(3), binaryWords(75, 2)))) // exponents beyond a word
	}
	for i, model := range models {
		want := verified(t, model)
		for _, c := range []struct{ room, errors int }{{1 << 24, 0}, {1, 0}, {1 << 24, 1}, {1 << 24, 3}} {
			t.Run(fmt.Sprint(i, c), func(t *testing.T) {
				cutplane.ForceGraphs(t, c.room, c.errors)
				if got := verified(t, model); got.Compare(want) != 0 {
					t.Errorf("got %v, want %v", got, want)
				}
			})
		}
	}
}

func TestChainsOfSwitchesGiveCertificates(t *testing.T) {
	rng := rand.New(rand.NewPCG(10, 11))
	for range 400 {
		verified(t, modeltest.RandomSwitches(rng, 5+rng.IntN(20)))
	}
}

func TestPriorsOfAllSizesOnALargeProgram(t *testing.T) {
	model := fixture.Must(utm.Staged(fixture.Modulo(4), binaryWords(8, 3)))
	rng := rand.New(rand.NewPCG(14, 15))
	priors := [][]string{{"1/3", "1", "7/2"}, {"1e-9"}, {"1e-6", "1", "1e6"}, {"1e-400", "1", "1", "1e400"}}
	if testing.Short() {
		priors = priors[:1]
	}
	for _, values := range priors {
		alpha := map[string]*big.Rat{}
		for _, c := range model.Coordinates() {
			alpha[c.Name] = fixture.Rat(values[rng.IntN(len(values))])
		}
		pair := fixture.Must(newton.LearningCoefficient(t.Context(), model, newton.Dirichlet(alpha)))
		if err := newton.Verify(t.Context(), model, pair.Certificate); err != nil {
			t.Errorf("%v: %v", values, err)
		}
	}
}

func TestTheCoresDoNotMatter(t *testing.T) {
	cutplane.ForceGraphs(t, 1<<14, 0)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	model := fixture.Must(utm.Staged(fixture.Modulo(5), binaryWords(9, 4)))
	var certificates [][]byte
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		certificates = append(certificates, fixture.Must(verified(t, model).Certificate.MarshalJSON()))
	}
	if !bytes.Equal(certificates[0], certificates[1]) {
		t.Error("the certificates differ")
	}
}

func TestAutomataWithStepsToSpare(t *testing.T) {
	fixture.Slow(t)
	for _, c := range []struct {
		n, steps int
		want     string
	}{
		{20, 10, "λ = 1197/4, m = 1"},
		{20, 20, "λ = 4556589/16384, m = 22"},
		{10, 42, "λ = 62672162774141/549755813808, m = 6"},
	} {
		if got := verified(t, fixture.Must(utm.Staged(fixture.Modulo(c.n), binaryWords(c.steps, 6)))); got.String() != c.want {
			t.Errorf("modulo %d at %d steps: got %v, want %s", c.n, c.steps, got, c.want)
		}
	}
	rng := rand.New(rand.NewPCG(10, 11))
	for range 20 {
		machine := fixture.RandomAutomaton(rng, 4+rng.IntN(12))
		verified(t, fixture.Must(utm.Staged(machine, binaryWords(8+rng.IntN(50), 2+rng.IntN(4)))))
	}
}

// BenchmarkAutomata times λ, m and the certificate for machines that halt with steps to spare.
func BenchmarkAutomata(b *testing.B) {
	for _, c := range []struct {
		n, steps, maxLen int
		direct           bool
	}{
		{20, 10, 6, false}, {20, 20, 6, true}, {20, 20, 6, false}, {10, 42, 6, false}, {10, 100, 6, false}, {5, 300, 4, false},
	} {
		b.Run(fmt.Sprintf("mod%d,t=%d,direct=%v", c.n, c.steps, c.direct), func(b *testing.B) {
			relax := utm.Staged
			if c.direct {
				relax = utm.Direct
			}
			model := fixture.Must(relax(fixture.Modulo(c.n), binaryWords(c.steps, c.maxLen)))
			for b.Loop() {
				fixture.Must(newton.LearningCoefficient(b.Context(), model))
			}
		})
	}
}
