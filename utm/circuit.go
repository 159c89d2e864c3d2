package utm

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/x/sltgeo/linlog"
	"github.com/x/sltgeo/tm"
)

// The three squares of a tuple, in their order on the description tape.
const (
	writeSquare = iota
	stateSquare
	moveSquare
)

var squareNames = [3]string{"write", "next state", "move"}

// A span is the cells lo to hi, counted from the head. It is empty if lo > hi.
type span struct{ lo, hi int }

func (s span) has(cell int) bool { return s.lo <= cell && cell <= s.hi }

// A layout says what the nodes of a relaxation's circuit mean.
type layout struct {
	machine *tm.Machine
	staged  bool
	steps   int
	window  span             // the cells that are hypotheses
	code    [][3]linlog.Node // by tuple
	states  []linlog.Node    // after 0, 1, … steps
	tapes   [][]linlog.Node  // likewise, from window.lo on; −1 where nothing needs the cell
	matches []linlog.Node    // the comparison with each tuple in the last staged step
}

func (l *layout) cell(step, cell int) linlog.Node { return l.tapes[step][cell-l.window.lo] }

// A builder writes the circuit of one relaxation.
type builder struct {
	linlog.Builder
	layout
	sets   [3]linlog.Set // of the three squares
	tuples []string      // "(A, reject)"
	err    error
}

// A lookup adds the gates of one step that consult the description tape. It
// returns the symbol now in the head's cell, the next state, and the move,
// whose values are those of tm.Move and any further ones, which also stay.
// Unless tape is set, only the state is needed.
type lookup func(prefix string, symbol, state linlog.Node, tape bool) [3]linlog.Node

// newCircuit returns the circuit that computes the state after the given
// steps, which is its output, and the final cells. Its hypotheses are the
// description tape, then the cells that can matter together with the extra ones.
func newCircuit(ctx context.Context, machine *tm.Machine, staged bool, steps int, final, extra span) (*linlog.Circuit, *layout, error) {
	b := &builder{layout: layout{machine: machine, staged: staged, steps: steps, window: span{1 - steps, steps - 1}}}
	if final.lo <= final.hi {
		b.window = span{min(b.window.lo, final.lo-steps), max(b.window.hi, final.hi+steps)}
	}
	b.window = span{min(b.window.lo, extra.lo), max(b.window.hi, extra.hi)}
	if err := b.checkSize(); err != nil {
		return nil, nil, err
	}
	b.addHypotheses()
	var look lookup
	if staged {
		look = b.stagedLookup()
	} else {
		look = b.directLookup()
	}
	var shift *linlog.Func
	for step := 1; step <= steps; step++ {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		left := steps - step
		prefix := "step " + strconv.Itoa(step) + ": "
		action := look(prefix, b.cell(step-1, 0), b.states[step-1], left > 0 || final.lo <= final.hi)
		before := func(cell int) linlog.Node {
			if cell == 0 {
				return action[writeSquare]
			}
			return b.cell(step-1, cell)
		}
		if shift == nil {
			shift = b.shiftFunc()
		}
		tape := make([]linlog.Node, len(b.tapes[0]))
		for i := range tape {
			cell := b.window.lo + i
			tape[i] = -1
			if (span{1 - left, left - 1}).has(cell) || final.lo <= final.hi && (span{final.lo - left, final.hi + left}).has(cell) {
				tape[i] = b.Gate(prefix+"cell "+strconv.Itoa(cell), shift, action[moveSquare], before(cell-1), before(cell), before(cell+1))
			}
		}
		b.states, b.tapes = append(b.states, action[stateSquare]), append(b.tapes, tape)
	}
	c, err := b.Circuit(b.states[steps])
	if err = cmp.Or(b.err, err); err != nil {
		return nil, nil, err
	}
	l := b.layout
	return c, &l, nil
}

func (b *builder) addHypotheses() {
	symbols, states := b.machine.Symbols(), b.machine.States()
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
			b.tuples, b.code = append(b.tuples, tuple), append(b.code, squares)
		}
	}
	var tape []linlog.Node
	for cell := b.window.lo; cell <= b.window.hi; cell++ {
		tape = append(tape, b.Hypothesis("cell "+strconv.Itoa(cell), b.sets[writeSquare]))
	}
	b.tapes = [][]linlog.Node{tape}
	b.states = []linlog.Node{b.constant("start state", b.sets[stateSquare], b.machine.Start())}
}

// shiftFunc gives a cell its value after a move, from the cells to its left,
// in its place and to its right (Appendix C.4).
func (b *builder) shiftFunc() *linlog.Func {
	symbols, moves := b.sets[writeSquare], b.sets[moveSquare]
	if b.staged {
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
