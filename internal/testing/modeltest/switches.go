package modeltest

import (
	"math/rand/v2"

	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/linlog"
	"github.com/x/sltgeo/syndrome"
)

// RandomSwitches returns a model on a random circuit whose gates each test their last
// argument and pass on one of the others. Most are read only by the next.
func RandomSwitches(rng *rand.Rand, gates int) *syndrome.Model {
	var b linlog.Builder
	three := linlog.Range(3)
	spec := syndrome.Spec{Noisy: map[linlog.Node]int{}, Given: []linlog.Node{b.Hypothesis("", three)}}
	shared := []linlog.Node{spec.Given[0]}
	for range 4 {
		h := b.Hypothesis("", three)
		spec.Noisy[h], shared = rng.IntN(3), append(shared, h)
	}
	last, pick := shared[1], func() linlog.Node { return shared[rng.IntN(len(shared))] }
	for range gates {
		cases := []int{rng.IntN(3), rng.IntN(3), 0}
		rng.Shuffle(3, func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
		choose := func(arg func(int) int) int { return arg(cases[arg(3)]) }
		f := fixture.Must(linlog.NewFunc([]linlog.Set{three, three, three, three}, three, choose))
		last = b.Gate("", f, last, pick(), pick(), pick())
		if rng.IntN(4) == 0 {
			shared = append(shared, last)
		}
	}
	spec.Circuit = fixture.Must(b.Circuit(last))
	spec.Inputs = []syndrome.Input{{Name: "x0", Values: []int{0}}, {Name: "x1", Values: []int{1 + rng.IntN(2)}}}
	return fixture.Must(syndrome.New(spec))
}
