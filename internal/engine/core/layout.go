package core

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/x/sltgeo/linlog"
	"github.com/x/sltgeo/tm"
)

// The three squares of a tuple, in their order on the description tape.
const (
	WriteSquare = iota
	StateSquare
	MoveSquare
)

// A Span is the cells Lo to Hi, counted from the head. It is empty if Lo > Hi.
type Span struct{ Lo, Hi int }

// NoCells is an empty span.
var NoCells = Span{0, -1}

// Len returns the number of cells.
func (s Span) Len() int { return max(0, s.Hi-s.Lo+1) }

// Has reports whether a cell is in the span.
func (s Span) Has(cell int) bool { return s.Lo <= cell && cell <= s.Hi }

// Widen returns the cells within n of the span.
func (s Span) Widen(n int) Span {
	if s.Len() == 0 {
		return s
	}
	return Span{s.Lo - n, s.Hi + n}
}

// Hull returns the least span that holds s and t.
func (s Span) Hull(t Span) Span {
	switch {
	case s.Len() == 0:
		return t
	case t.Len() == 0:
		return s
	}
	return Span{min(s.Lo, t.Lo), max(s.Hi, t.Hi)}
}

// A Layout says what the nodes mean in a circuit that simulates a machine.
type Layout struct {
	Machine *tm.Machine // as the circuit was first given it; see [Model.Machine]
	Staged  bool        // false for the direct relaxation
	Steps   int

	Code       [][3]linlog.Node    // the squares of each tuple
	Channel    []linlog.Node       // the square of each symbol, if the input has a noisy channel
	NoisyCells map[int]linlog.Node // by cell of the initial tape

	// The outputs are the final state if OutputState is set, and then the final
	// OutputCells. With both, those are all the cells that can be other than blank.
	OutputState bool
	OutputCells Span

	States  []linlog.Node // after 0, 1, … steps
	Matches []linlog.Node // the comparison with each tuple in the last staged step
}

// ErrNoLayout is the error for a model that does not simulate a machine.
var ErrNoLayout = errors.New("the model was not made by utm.Staged or utm.Direct")

// Machine returns the machine at the base point of a model with a layout.
func (m *Model) Machine() (*tm.Machine, error) {
	actions := make([]tm.Action, len(m.Layout.Code))
	for j, squares := range m.Layout.Code {
		value := func(square int) int { return m.Base[m.Hypothesis(squares[square])] }
		actions[j] = tm.Action{Write: value(WriteSquare), Next: value(StateSquare), Move: tm.Move(value(MoveSquare))}
	}
	return m.Layout.Machine.WithActions(actions)
}

// SetWanted fills in what an input wants of the outputs, from the Want of its
// case. What that leaves open is the machine's own.
func (l *Layout) SetWanted(ctx context.Context, in *InputSpec, machine *tm.Machine, c tm.Case) error {
	cells := l.OutputCells
	if cells.Len() == 0 && c.Want != "" && !slices.Contains(machine.States(), c.Want) {
		const format = "input %.40q wants %.40q, which is no state (the machine has %.200s); " +
			"to want a word on the tape, use utm.OutputTape"
		return fmt.Errorf(format, c.Word, c.Want, strings.Join(machine.States(), " "))
	}
	if cells.Len() == 0 || cells.Len() == 1 && !l.OutputState {
		in.Want = c.Want
		return nil
	}
	symbols := machine.Symbols()
	word, err := machine.Tape(c.Want)
	if err != nil {
		return fmt.Errorf("input %.40q wants no word: %w", c.Word, err)
	}
	in.Wants = nil
	if c.Want != "" && !l.OutputState {
		if len(word) != cells.Len() {
			return fmt.Errorf("input %.40q wants %d symbols in the %d cells %d to %d; write each blank too",
				c.Word, len(word), cells.Len(), cells.Lo, cells.Hi)
		}
		for _, symbol := range word {
			in.Wants = append(in.Wants, symbols[symbol])
		}
		return nil
	}
	end, err := machine.Run(ctx, c.Word, l.Steps)
	if err != nil {
		return err
	}
	if l.OutputState {
		// A word says neither the state nor where the head is, so the machine must.
		if got, _ := machine.Tape(end.Word()); c.Want != "" && !slices.Equal(got, trimBlanks(word, machine.Blank())) {
			const format = "%w: input %q leaves %q on the tape, but %q is wanted"
			return fmt.Errorf(format, ErrNoSolution, c.Word, end.Word(), c.Want)
		}
		in.Wants = []string{end.State()}
	}
	for cell := cells.Lo; cell <= cells.Hi; cell++ {
		in.Wants = append(in.Wants, end.Cell(cell))
	}
	return nil
}

func trimBlanks(word []int, blank int) []int {
	for len(word) > 0 && word[0] == blank {
		word = word[1:]
	}
	for len(word) > 0 && word[len(word)-1] == blank {
		word = word[:len(word)-1]
	}
	return word
}

// WantedWord returns what one input of a model with a layout wants, as tm.Input.Want.
func (p *Problem) WantedWord(input int) string {
	if p.Observed == nil {
		return p.InputSpec(input).Want
	}
	machine, word := p.Layout.Machine, p.Wanted(input)
	if p.Layout.OutputState {
		word = trimBlanks(word[1:], machine.Blank())
	}
	if len(word) == 0 {
		word = []int{machine.Blank()}
	}
	symbols, gap := machine.Symbols(), ""
	if slices.ContainsFunc(symbols, func(name string) bool { return len([]rune(name)) > 1 }) {
		gap = " "
	}
	text := []byte(symbols[word[0]])
	for _, symbol := range word[1:] {
		text = append(append(text, gap...), symbols[symbol]...)
	}
	return string(text)
}

// Unsolved returns the model of a problem at a machine that need not solve it.
// relax makes the model of that machine for a given problem, on any face. It is
// asked for the one that every machine solves: to give its own outputs.
func Unsolved(ctx context.Context, machine *tm.Machine, problem tm.Problem,
	relax func(tm.Problem) (*Model, error)) (*Model, error) {
	cases, err := problem.Cases(machine)
	if err != nil {
		return nil, err
	}
	inputs := make([]tm.Input, len(cases))
	for i, c := range cases {
		inputs[i] = tm.Input{Word: c.Word, Weight: c.Weight}
	}
	own, err := relax(tm.Problem{Steps: problem.Steps, Inputs: tm.List(inputs...)})
	if err != nil {
		return nil, err
	}
	if own.Layout == nil {
		return nil, ErrNoLayout
	}
	sameWord := func(in Input, c tm.Case) bool { return in.Name == c.Word }
	if base, err := own.Machine(); err != nil || !base.Equal(machine) {
		return nil, errors.New("the relaxation changes the machine")
	}
	if own.Layout.Steps != problem.Steps || !slices.EqualFunc(own.Inputs, cases, sameWord) {
		return nil, errors.New("the relaxation changes the problem")
	}
	spec := own.Spec()
	for i, c := range cases {
		if c.Want == "" {
			continue
		}
		if err := own.Layout.SetWanted(ctx, &spec.Inputs[i], machine, c); err != nil {
			return nil, err
		}
	}
	m, err := New(ctx, spec)
	if err != nil {
		return nil, err
	}
	return m.Face(func(k int) bool {
		_, ok := own.Index(m.Coordinates[k].Number)
		return ok
	}), nil
}

// PathName gives the paths of the staged UTM at two steps their names from
// Section 6.2. It returns "" for any other path, which is a list of nodes from
// the output down.
func (l *Layout) PathName(nodes []linlog.Node) string {
	if l == nil || !l.Staged || l.Steps != 2 || nodes[0] != l.States[2] {
		return ""
	}
	square := -1
	for _, squares := range l.Code {
		square = max(square, slices.Index(squares[:], nodes[len(nodes)-1]))
	}
	if square < 0 {
		return ""
	}
	for j, match := range l.Matches {
		if slices.Contains(nodes, match) {
			return [3]string{"Γ", "Λ", "Θ"}[square] + strconv.Itoa(j+1)
		}
	}
	if nodes[1] == l.States[1] {
		return "Ξ"
	}
	return "Ω"
}

// InitialCell returns the symbol that an input puts in a cell, counted from the head.
func InitialCell(c tm.Case, cell, blank int) int {
	half := c.Tape
	if cell < 0 {
		half, cell = c.Left, -1-cell
	}
	if cell >= len(half) {
		return blank
	}
	return half[cell]
}
