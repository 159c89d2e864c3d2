package syndrome

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/check"
	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/program"
	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
)

// ErrNeverWrong is the outcome when no syndrome on the face changes any output.
var ErrNeverWrong = errors.New("no syndrome changes the output")

// A Failure is a syndrome that changes the output on an input. It may have far
// too many faults to list, so it holds them shared, as the circuit does its paths.
type Failure struct {
	Input  string   `json:"input"`
	Output string   `json:"output"` // the wrong output
	Weight Weight   `json:"weight"`
	Cost   *big.Rat `json:"cost"`

	model *core.Model
	input int
	value int // of the output
	steps []program.Step
}

// String returns, for example, `w13 gives reject on "A"`.
func (f *Failure) String() string {
	if f == nil {
		return "no failure"
	}
	return fmt.Sprintf("%v gives %s on %q", f.Weight, f.Output, f.Input)
}

// Cheapest returns the failure of least cost, when each error of coordinate k
// costs costs[k] ≥ 0. On a tie it takes fewer errors, then the earlier input.
func (m *Model) Cheapest(ctx context.Context, costs []*big.Rat) (*Failure, error) {
	ctx = work.NonNil(ctx)
	inside, err := m.open()
	if err != nil {
		return nil, err
	}
	if len(costs) != len(inside.Coordinates) {
		return nil, failf("%d costs for %d coordinates", len(costs), len(inside.Coordinates))
	}
	if k := slices.IndexFunc(costs, func(c *big.Rat) bool { return c == nil || c.Sign() < 0 }); k >= 0 {
		return nil, failf("the cost of %s is %v, but it must be 0 or more", inside.Coordinates[k].Name(), costs[k])
	}
	scaled, _ := num.Common(num.CopyAll(costs))
	classes, err := cheapestClasses(ctx, inside, scaled)
	if err != nil {
		return nil, fail(err)
	}
	f, weight, err := cheapestOf(ctx, inside, classes, scaled)
	if err != nil {
		return nil, fail(err)
	}
	f.Weight, f.Cost = weightOf(inside, weight), new(big.Rat)
	for _, e := range weight {
		f.Cost.Add(f.Cost, new(big.Rat).Mul(costs[e.Col], new(big.Rat).SetInt(e.Val)))
	}
	return f, nil
}

// coordinateOf returns the index of the coordinate for a wrong read.
func coordinateOf(m *core.Model, read program.Reading) int {
	k, _ := slices.BinarySearchFunc(m.Coordinates, read, func(c core.Coordinate, read program.Reading) int {
		if n := m.Hypotheses[c.Hypothesis]; n != read.Node {
			return int(n - read.Node)
		}
		return c.Value - read.Value
	})
	return k
}

// In machine words, ceiling stands for any cost from there up, and infinity for
// no failure at all. A word can also hold a cost in its upper half and a number of
// errors in the lower.
const (
	ceiling  = 1 << 60
	infinity = 1 << 62
	halfWord = 30
)

// cheapestClasses narrows the inputs down in machine words: to one, unless
// the least cost or its number of errors is too large for them.
func cheapestClasses(ctx context.Context, m *core.Model, costs []*big.Int) ([]core.Class, error) {
	words := make([]uint64, len(costs))
	for k, c := range costs {
		words[k] = ceiling
		if c.Cmp(big.NewInt(ceiling)) < 0 {
			words[k] = c.Uint64()
		}
	}
	classes, cost, err := leastClasses(ctx, m, m.Classes, func(k int) uint64 { return words[k] })
	switch {
	case err != nil:
		return nil, err
	case cost == infinity:
		return nil, ErrNeverWrong
	case len(classes) == 1 || cost >= 1<<halfWord:
		return classes, nil
	case slices.Min(words) == slices.Max(words) && cost > 0:
		return classes[:1], nil // the cost counts the errors
	}
	// Break the tie by the number of errors, which is counted in the lower half of the word.
	both := func(k int) uint64 { return min(min(words[k], 1<<halfWord)<<halfWord+1, ceiling) }
	fewest, word, err := leastClasses(ctx, m, classes, both)
	if err != nil || word>>halfWord != cost {
		return classes, err // the errors have spilt into the upper half
	}
	return fewest[:1], nil
}

// leastClasses returns those of the classes that have the cheapest failure, and its cost.
func leastClasses(ctx context.Context, m *core.Model, classes []core.Class,
	cost func(k int) uint64) ([]core.Class, uint64, error) {
	scratch, least := make([][]uint64, work.Workers(len(classes))), make([]uint64, len(classes))
	err := work.For(ctx, "inputs priced", len(classes), func(worker, i int) error {
		if scratch[worker] == nil {
			scratch[worker] = make([]uint64, m.Program.Len())
		}
		input := classes[i].Input
		program.MinPlus(m.Program, m.Roles(input, nil), cost, ceiling, infinity, scratch[worker])
		least[i] = infinity
		for _, wrong := range m.Wrong(input) {
			least[i] = min(least[i], scratch[worker][wrong])
		}
		return nil
	})
	var cheapest []core.Class
	best := slices.Min(least)
	for i, class := range classes {
		if least[i] == best {
			cheapest = append(cheapest, class)
		}
	}
	return cheapest, best, err
}

// cheapestOf finds the cheapest failure on the given classes, which all have
// one, and its weight.
func cheapestOf(ctx context.Context, m *core.Model, classes []core.Class,
	costs []*big.Int) (*Failure, linalg.Row, error) {
	// To break ties, a cost is shifted up and an error adds 1 below it. No syndrome has more
	// errors than there are paths, so their number never reaches the cost.
	paths := new(big.Int)
	for _, degree := range m.Circuit.Degrees() {
		paths.Add(paths, degree)
	}
	for _, c := range costs {
		c.Lsh(c, uint(paths.BitLen())).SetBit(c, 0, 1)
	}
	f := &Failure{model: m}
	choices := make(program.Choices, m.Program.Len())
	var bestChoices program.Choices
	var best *big.Int
	for _, class := range classes {
		least, err := m.Program.MinPlusBig(ctx, m.Roles(class.Input, nil), costs, m.Outputs(), choices)
		if err != nil {
			return nil, nil, err
		}
		for value, cost := range least {
			isFailure := cost != nil && cost.Sign() > 0 // only the right value needs no error
			if isFailure && (best == nil || cost.Cmp(best) < 0) {
				best, f.input, f.value = cost, class.Input, value
				bestChoices = append(bestChoices[:0], choices...)
			}
		}
	}
	f.Input, f.Output = m.Inputs[f.input].Name, m.Circuit.Set(m.Circuit.Output()).Name(f.value)

	var weight linalg.Row
	roles := m.Roles(f.input, nil)
	choose := func(s program.Slot) int32 { return bestChoices[s] }
	derivation := new(program.Tracer).Trace(m.Program, m.Outputs()[f.value], choose, func(leaf int, count *big.Int) {
		weight = append(weight, linalg.Entry{Col: int(roles[leaf]), Val: count})
	})
	slices.Reverse(weight)
	explainer := m.Program.NewExplainer()
	explainer.SetRun(roles, m.Run(f.input))
	f.steps, _ = explainer.Explain(derivation, f.value) // a cheapest failure has no error to spare
	return f, weight, nil
}

// MaxListed bounds the total length of the paths that [Failure.Syndrome] lists.
const MaxListed = 1 << 22

// Syndrome lists the failure's faults.
func (f *Failure) Syndrome() (Syndrome, error) {
	if f == nil || f.model == nil {
		return Syndrome{}, failf("the failure was not found by a model")
	}
	right, steps := f.model.Run(f.input), map[program.Reading][][2]int{}
	for _, s := range f.steps {
		steps[s.Reading] = s.Wrong
	}
	var faults []Fault
	listed := 0
	var walk func(at program.Reading, turns []byte)
	walk = func(at program.Reading, turns []byte) {
		c := f.model.Circuit
		if listed > MaxListed {
			return
		}
		if c.Func(at.Node) == nil {
			name := f.model.Coordinates[coordinateOf(f.model, at)].Name()
			faults = append(faults, Fault{name, Path{f.model.Problem, string(turns)}})
			listed += 1 + len(turns)/turnSize
			return
		}
		wrong, ok := steps[at]
		if !ok {
			wrong = [][2]int{{check.PassedOn(c, at.Node, at.Value, right), at.Value}}
		}
		for _, arg := range wrong {
			walk(program.Reading{Node: c.Arg(at.Node, arg[0]), Value: arg[1]}, appendTurn(turns, arg[0]))
		}
	}
	walk(program.Reading{Node: f.model.Circuit.Output(), Value: f.value}, nil)
	if listed > MaxListed {
		return Syndrome{}, fail(&job.LimitError{What: "nodes on the paths of a listed syndrome", Limit: MaxListed})
	}
	return NewSyndrome(faults...)
}
