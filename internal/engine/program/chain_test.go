package program_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/x/sltgeo/internal/check"
	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/program"
	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/internal/testing/modeltest"
	"github.com/x/sltgeo/linlog"
)

// Any derivation, however wasteful, becomes steps that the checker accepts. They have its
// weight, unless the explainer says that it dropped errors.
func TestEveryDerivationIsExplained(t *testing.T) {
	rng, tested, dropped := rand.New(rand.NewPCG(1, 2)), 0, 0
	for range 600 {
		m := fixture.Must(core.Of(modeltest.RandomSwitches(rng, 12)))
		input := rng.IntN(len(m.Inputs))
		p, roles := m.Program, m.Roles(input, nil)
		errors := make([]int64, p.Len())
		const never = 1 << 40
		program.MinPlus(p, roles, func(int) int64 { return 1 }, 1<<30, never, errors)
		anyTerm := func(s program.Slot) int32 {
			if errors[s] == 0 {
				return program.Free
			}
			for s >= p.FirstOp() {
				j := rng.IntN(len(p.Sum(s)))
				if term := p.Sum(s)[j]; errors[term.A]+errors[term.B] < never {
					return p.Start[s-p.FirstOp()] + int32(j)
				}
			}
			return 0
		}
		explainer := p.NewExplainer()
		explainer.SetRun(roles, m.Run(input))
		for value, s := range m.Outputs() {
			if errors[s] == 0 || errors[s] == never {
				continue
			}
			want := make([]int64, len(m.Coordinates))
			d := new(program.Tracer).Trace(p, s, anyTerm, func(leaf int, count *big.Int) { want[roles[leaf]] = count.Int64() })
			steps, smaller := explainer.Explain(d, value)
			got := make([]int64, len(want))
			for _, e := range checkedWeight(t, m, input, value, steps) {
				got[e.Col] = e.Val.Int64()
			}
			for k := range got {
				if got[k] > want[k] || got[k] < want[k] && !smaller {
					t.Fatalf("the steps %v have the weight %v, and their derivation %v", steps, got, want)
				}
			}
			tested++
			if !slices.Equal(got, want) {
				dropped++
			}
		}
	}
	if tested < 500 || dropped < 20 {
		t.Errorf("only %d derivations, of which %d lost errors", tested, dropped)
	}
}

func checkedWeight(t *testing.T, m *core.Model, input, output int, steps []program.Step) linalg.Row {
	literal := &check.Model{Circuit: m.Circuit, Base: m.Base, Given: m.Given, Inputs: []check.Input{{Values: m.Inputs[input].Values}}}
	for _, c := range m.Coordinates {
		literal.Coordinates = append(literal.Coordinates, check.Reading{Node: m.Hypotheses[c.Hypothesis], Value: c.Value})
	}
	w := &check.Witness{Output: output}
	for _, s := range steps {
		w.Steps = append(w.Steps, check.Step{Gate: m.Circuit.Label(s.Node), Value: s.Value, Wrong: s.Wrong})
	}
	weight, err := literal.Weight(0, w)
	if err != nil {
		t.Fatalf("the witness %v %v", w, err)
	}
	return weight
}

// With every node as a root, no gate lies inside a chain.
func TestChainsChangeNoCost(t *testing.T) {
	rng, shorter := rand.New(rand.NewPCG(3, 4)), 0
	for range 300 {
		m := fixture.Must(core.Of(modeltest.RandomSwitches(rng, 12)))
		var nodes []linlog.Node
		for n := range linlog.Node(m.Circuit.Len()) {
			nodes = append(nodes, n)
		}
		support := func(n linlog.Node) (values []int) {
			for v, s := range m.Program.Slots(n) {
				if s != program.Zero {
					values = append(values, v)
				}
			}
			return values
		}
		plain := fixture.Must(program.Compile(t.Context(), m.Circuit, support, nodes...))
		cost := rng.Perm(len(m.Coordinates))
		outputs := func(p *program.Program) (least []int64) {
			costs := make([]int64, p.Len())
			program.MinPlus(p, m.Roles(0, nil), func(k int) int64 { return int64(cost[k]) }, 1<<30, 1<<40, costs)
			for _, s := range p.Slots(m.Circuit.Output()) {
				least = append(least, costs[s])
			}
			return least
		}
		if got, want := outputs(m.Program), outputs(plain); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		if slices.ContainsFunc(nodes, func(n linlog.Node) bool { return len(m.Program.Slots(n)) == 0 }) {
			shorter++
		}
	}
	if shorter < 200 {
		t.Errorf("only %d circuits had a chain", shorter)
	}
}
