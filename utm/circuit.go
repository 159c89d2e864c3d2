package utm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/program"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/linlog"
	"github.com/x/sltgeo/tm"
)

// Cells are counted from the head, so a step is a lookup in the description tape
// followed by a shift of the whole working tape. A stored certificate digests the
// circuit: the labels, order and functions of its gates must never change.

var squareNames = [3]string{"write", "next state", "move"}

// A plan says which circuit to build. The builder fills in the nodes of its layout.
type plan struct {
	core.Layout
	letters core.Span // the cells in which some input has a letter
	extra   core.Span // cell 0 and the noisy cells, which are hypotheses even if no output reads them
	channel bool
}

// marked returns the cells that may be other than blank before the first step writes.
func (p plan) marked() core.Span { return p.letters.Hull(p.extra) }

// wholeTape reports whether the outputs are the state and every cell.
func (p plan) wholeTape() bool { return p.OutputState && p.OutputCells.Len() > 0 }

// needed returns the cells that have a gate after some steps: those that the head
// or an output can still reach, except, of a whole tape, those that are surely blank.
func (p plan) needed(step int) core.Span {
	if p.wholeTape() {
		return p.marked().Widen(step)
	}
	left := p.Steps - step
	return core.Span{Lo: 1 - left, Hi: left - 1}
}

// has reports whether a cell has a gate after some steps.
func (p plan) has(step, cell int) bool {
	return p.needed(step).Has(cell) || !p.wholeTape() && p.OutputCells.Widen(p.Steps-step).Has(cell)
}

// A builder writes the circuit of one relaxation.
type builder struct {
	linlog.Builder
	plan
	window  core.Span       // the cells that are hypotheses
	initial []linlog.Node   // those hypotheses
	tapes   [][]linlog.Node // the cells of the window after 0, 1, … steps; stale where nothing needs them
	sets    [3]linlog.Set   // of the three squares
	tuples  []string        // "(A, reject)"
	err     error
}

func (b *builder) cell(step, cell int) linlog.Node { return b.tapes[step][cell-b.window.Lo] }

// A lookup adds the gates of one step that consult the description tape. It
// returns the symbol now in the head's cell, the next state, and the move,
// whose values are those of tm.Move and any further ones, which also stay.
// Unless tape is set, only the state is needed.
type lookup func(prefix string, symbol, state linlog.Node, tape bool) [3]linlog.Node

// newBuilder returns a builder that holds the circuit of a plan. The hypotheses
// are the description tape, the channel, and then the cells.
func newBuilder(ctx context.Context, p plan) (*builder, error) {
	b := &builder{plan: p, window: p.needed(0).Hull(p.OutputCells.Widen(p.Steps)).Hull(p.extra)}
	if p.wholeTape() {
		b.window = p.OutputCells.Widen(1) // the last shift reads a blank on either side
	}
	if err := b.checkSize(); err != nil {
		return nil, err
	}
	b.addHypotheses()
	var look lookup
	if p.Staged {
		look = b.stagedLookup()
	} else {
		look = b.directLookup()
	}
	shift := b.shiftFunc()
	for step := 1; step <= p.Steps; step++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		b.addStep(step, look, shift)
		job.Report(ctx, "steps built", step, p.Steps)
	}
	return b, b.err
}

// checkSize refuses, before it is built, a circuit that is too large to build
// or to compile.
func (b *builder) checkSize() error {
	n, m := len(b.Machine.Symbols()), len(b.Machine.States())
	cells := b.window.Len() + 1 - b.Steps // in an average step, at most
	const hint = "use fewer steps, symbols or states"
	// A tuple has seven gates in the staged lookup.
	if b.Steps*(7*n*m+cells) > MaxGates {
		return &job.LimitError{What: "gates", Limit: MaxGates, Hint: hint}
	}
	// It compiles to about n + m + 64 terms and values, a state to m terms that say it is
	// another, and a cell to three terms for each symbol.
	if b.Steps*(n*m*(n+m+64)+m*m+3*n*cells) > program.MaxSize {
		return &job.LimitError{What: "terms in a compiled circuit", Limit: program.MaxSize, Hint: hint}
	}
	return nil
}

func (b *builder) addHypotheses() {
	symbols, states := b.Machine.Symbols(), b.Machine.States()
	b.sets = [3]linlog.Set{
		linlog.NewSet(symbols...), linlog.NewSet(states...),
		linlog.NewSet(tm.Stay.String(), tm.Left.String(), tm.Right.String()),
	}
	for _, symbol := range symbols {
		for _, state := range states {
			tuple := fmt.Sprintf("(%s, %s)", symbol, state)
			var squares [3]linlog.Node
			for i, name := range squareNames {
				squares[i] = b.Hypothesis("on "+tuple+", "+name, b.sets[i])
			}
			b.tuples, b.Code = append(b.tuples, tuple), append(b.Code, squares)
		}
	}
	var read *linlog.Func
	if b.channel {
		read = b.addChannel()
	}
	var tape []linlog.Node
	for cell := b.window.Lo; cell <= b.window.Hi; cell++ {
		label := "cell " + strconv.Itoa(cell)
		if b.channel && b.letters.Has(cell) {
			letter := b.Hypothesis("letter in "+label, staging(b.sets[core.WriteSquare]))
			b.initial = append(b.initial, letter)
			tape = append(tape, b.Gate(label, read, append([]linlog.Node{letter}, b.Channel...)...))
		} else {
			symbol := b.Hypothesis(label, b.sets[core.WriteSquare])
			b.initial, tape = append(b.initial, symbol), append(tape, symbol)
		}
	}
	b.tapes = [][]linlog.Node{tape}
	b.States = []linlog.Node{b.constant("start state", b.sets[core.StateSquare], b.Machine.Start())}
}

// addChannel adds a square for each symbol. It returns the function that reads a
// letter through its square, and gives a blank where the letter is X, for none.
func (b *builder) addChannel() *linlog.Func {
	symbols := b.sets[core.WriteSquare]
	for _, symbol := range symbols.Names() {
		b.Channel = append(b.Channel, b.Hypothesis("input letter "+symbol+", read as", symbols))
	}
	args := append([]linlog.Set{staging(symbols)}, slices.Repeat([]linlog.Set{symbols}, symbols.Len())...)
	return b.function(symbols, func(arg func(int) int) int {
		if arg(0) == symbols.Len() {
			return b.Machine.Blank()
		}
		return arg(1 + arg(0))
	}, args...)
}

// initialValue returns the value of the hypothesis for a cell on one input.
func (b *builder) initialValue(c tm.Case, cell int) int {
	if b.channel && b.letters.Has(cell) && !letters(c).Has(cell) {
		return b.sets[core.WriteSquare].Len() // X
	}
	return core.InitialCell(c, cell, b.Machine.Blank())
}

func (b *builder) addStep(step int, look lookup, shift *linlog.Func) {
	prefix := "step " + strconv.Itoa(step) + ": "
	action := look(prefix, b.cell(step-1, 0), b.States[step-1], step < b.Steps || b.OutputCells.Len() > 0)
	written := func(cell int) linlog.Node {
		if cell == 0 {
			return action[core.WriteSquare]
		}
		return b.cell(step-1, cell)
	}
	tape := slices.Clone(b.tapes[step-1])
	for i := range tape {
		if cell := b.window.Lo + i; b.has(step, cell) {
			label := prefix + "cell " + strconv.Itoa(cell)
			tape[i] = b.Gate(label, shift, action[core.MoveSquare], written(cell-1), written(cell), written(cell+1))
		}
	}
	b.States, b.tapes = append(b.States, action[core.StateSquare]), append(b.tapes, tape)
}

// outputs returns the nodes that a run is judged by.
func (b *builder) outputs() (nodes []linlog.Node) {
	if b.OutputState {
		nodes = append(nodes, b.States[b.Steps])
	}
	for cell := b.OutputCells.Lo; cell <= b.OutputCells.Hi; cell++ {
		nodes = append(nodes, b.cell(b.Steps, cell))
	}
	return nodes
}

// shiftFunc gives a cell its value after a move, from the cells to its left,
// in its place and to its right (Appendix C.4).
func (b *builder) shiftFunc() *linlog.Func {
	symbols, moves := b.sets[core.WriteSquare], b.sets[core.MoveSquare]
	if b.Staged {
		moves = staging(moves)
	}
	return b.function(symbols, func(arg func(int) int) int {
		switch tm.Move(arg(0)) {
		case tm.Left:
			return arg(1)
		case tm.Right:
			return arg(3)
		}
		return arg(2)
	}, moves, symbols, symbols, symbols)
}

func (b *builder) function(result linlog.Set, f func(arg func(int) int) int, args ...linlog.Set) *linlog.Func {
	fn, err := linlog.NewFunc(args, result, f)
	b.err = cmp.Or(b.err, err)
	return fn
}

func (b *builder) constant(label string, set linlog.Set, value int) linlog.Node {
	return b.Gate(label, b.function(set, func(func(int) int) int { return value }))
}
