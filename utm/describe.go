package utm

import (
	"fmt"
	"maps"
	"slices"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/linlog"
	"github.com/x/sltgeo/syndrome"
	"github.com/x/sltgeo/tm"
)

// A Description says what a model from [Staged] or [Direct] is a model of.
type Description struct {
	Machine *tm.Machine      `json:"machine"` // at the model's base point
	Steps   int              `json:"steps"`
	Staged  bool             `json:"staged"`  // false for the direct relaxation
	Squares [][3]linlog.Node `json:"squares"` // write, next state and move of each tuple, in tuple order

	// Inputs are the model's, each with its wanted output filled in.
	Inputs tm.Inputs `json:"inputs"`
	// OutputState says that the final state is an output, and OutputCells lists the
	// final cells that are. Under [OutputTape] there are both.
	OutputState bool  `json:"outputState"`
	OutputCells []int `json:"outputCells"`
	// Places says where each of the model's coordinates is.
	Places []Place `json:"places"`
	// Options make the same kind of model of another machine, problem or
	// relaxation. They do not include a face.
	Options []Option `json:"-"`
}

// A Kind is a kind of noisy square.
type Kind string

// The three squares of a tuple, the square of a symbol under [NoisyChannel], and
// one of the [NoisyCells].
const (
	KindWrite   Kind = "write"
	KindState   Kind = "next state"
	KindMove    Kind = "move"
	KindChannel Kind = "channel"
	KindCell    Kind = "cell"
)

// A Place is the square that a coordinate misreads.
type Place struct {
	Kind   Kind   `json:"kind"`
	Symbol string `json:"symbol,omitempty"` // of the tuple, or the letter of the channel
	State  string `json:"state,omitempty"`  // of the tuple
}

func open(model *syndrome.Model) (*core.Model, error) {
	m, err := core.Of(model)
	if err == nil && m.Layout == nil {
		err = core.ErrNoLayout
	}
	return m, fail(err)
}

// Describe returns what a model, or a face of one, was made from.
func Describe(model *syndrome.Model) (Description, error) {
	m, err := open(model)
	if err != nil {
		return Description{}, err
	}
	machine, err := m.Machine()
	if err != nil {
		return Description{}, fail(err)
	}
	l, inputs := m.Layout, make([]tm.Input, len(m.Inputs))
	for i, in := range m.Inputs {
		inputs[i] = tm.Input{Word: in.Name, Weight: in.Weight, Want: m.WantedWord(i)}
	}
	d := Description{
		Machine: machine, Steps: l.Steps, Staged: l.Staged, Squares: slices.Clone(l.Code),
		Inputs: tm.List(inputs...), OutputState: l.OutputState, Places: places(m), Options: optionsOf(m),
	}
	for cell := l.OutputCells.Lo; cell <= l.OutputCells.Hi; cell++ {
		d.OutputCells = append(d.OutputCells, cell)
	}
	return d, nil
}

func optionsOf(m *core.Model) (opts []Option) {
	l := m.Layout
	if !slices.Contains(m.Noisy, m.Hypothesis(l.Code[0][core.WriteSquare])) {
		opts = append(opts, ExactCode())
	}
	if l.Channel != nil {
		opts = append(opts, NoisyChannel())
	}
	if len(l.NoisyCells) > 0 {
		opts = append(opts, NoisyCells(slices.Sorted(maps.Keys(l.NoisyCells))...))
	}
	switch {
	case !l.OutputState:
		opts = append(opts, OutputCells(l.OutputCells.Lo, l.OutputCells.Hi))
	case l.OutputCells.Len() > 0:
		opts = append(opts, OutputTape())
	}
	return opts
}

// places returns the place of each coordinate.
func places(m *core.Model) []Place {
	l, bySquare := m.Layout, map[linlog.Node]Place{}
	symbols, states := l.Machine.Symbols(), l.Machine.States()
	for j, squares := range l.Code {
		for i, square := range squares {
			bySquare[square] = Place{Kind(squareNames[i]), symbols[j/len(states)], states[j%len(states)]}
		}
	}
	for symbol, square := range l.Channel {
		bySquare[square] = Place{Kind: KindChannel, Symbol: symbols[symbol]}
	}
	for _, square := range l.NoisyCells {
		bySquare[square] = Place{Kind: KindCell}
	}
	all := make([]Place, len(m.Coordinates))
	for k, c := range m.Coordinates {
		all[k] = bySquare[m.Hypotheses[c.Hypothesis]]
	}
	return all
}

// Tuple returns the names of the model's coordinates that belong to the tuple
// for a symbol and a state, to pass to its Face or Without.
func Tuple(model *syndrome.Model, symbol, state string) ([]string, error) {
	m, err := open(model)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(m.Layout.Machine.Symbols(), symbol) || !slices.Contains(m.Layout.Machine.States(), state) {
		return nil, fail(fmt.Errorf("the machine has no tuple for the symbol %q and the state %q", symbol, state))
	}
	var names []string
	for k, place := range places(m) {
		if place.Symbol == symbol && place.State == state {
			names = append(names, m.Coordinates[k].Name())
		}
	}
	return names, nil
}

// A Grouping divides a model's coordinates into groups, none of them empty, in
// the order of their first coordinates. Groups is what newton.Shares takes.
type Grouping struct {
	Labels []string   `json:"labels"`
	Groups [][]string `json:"groups"`
}

// ByTuple groups the coordinates by tuple, with labels such as "(A, reject)".
// Here, in [ByState] and in [BySymbol], noise on the input is one last group.
func ByTuple(model *syndrome.Model) (Grouping, error) {
	return groupTuples(model, func(p Place) string { return fmt.Sprintf("(%s, %s)", p.Symbol, p.State) })
}

// ByState groups the coordinates by the state of their tuple.
func ByState(model *syndrome.Model) (Grouping, error) {
	return groupTuples(model, func(p Place) string { return p.State })
}

// BySymbol groups the coordinates by the symbol of their tuple.
func BySymbol(model *syndrome.Model) (Grouping, error) {
	return groupTuples(model, func(p Place) string { return p.Symbol })
}

// ByKind groups the coordinates by the [Kind] of their square.
func ByKind(model *syndrome.Model) (Grouping, error) {
	return group(model, func(p Place) string { return string(p.Kind) })
}

// inputNoise labels the coordinates outside the code. A name of a state or a symbol has no space.
const inputNoise = "noise on the input"

func groupTuples(model *syndrome.Model, label func(Place) string) (Grouping, error) {
	return group(model, func(p Place) string {
		if p.Kind == KindChannel || p.Kind == KindCell {
			return inputNoise
		}
		return label(p)
	})
}

func group(model *syndrome.Model, label func(Place) string) (Grouping, error) {
	m, err := open(model)
	if err != nil {
		return Grouping{}, err
	}
	var g Grouping
	index := map[string]int{}
	for k, place := range places(m) {
		name := label(place)
		if _, ok := index[name]; !ok {
			index[name] = len(g.Labels)
			g.Labels, g.Groups = append(g.Labels, name), append(g.Groups, nil)
		}
		g.Groups[index[name]] = append(g.Groups[index[name]], m.Coordinates[k].Name())
	}
	return g, nil
}
