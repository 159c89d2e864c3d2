package bayes

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/tm"
)

// MaxSteps bounds the steps of a problem whose solutions are searched. One run
// of that length takes milliseconds, and a search makes many.
const MaxSteps = 1 << 20

// A table is a partial code. Square 3j + k holds the write (k = 0), the next
// state (k = 1) or the move (k = 2) of tuple j, or is undecided.
type table []int32

const undecided = -1

func tableOf(m *tm.Machine) (t table) {
	for _, a := range m.Actions() {
		t = append(t, int32(a.Write), int32(a.Next), int32(a.Move))
	}
	return t
}

// A space holds the codes over one machine's symbols and states, and a
// problem with all its wanted states filled in.
type space struct {
	machine *tm.Machine
	values  [3]int // of a write, a next state and a move
	steps   int
	cases   []tm.Case
	want    []int
}

func newSpace(ctx context.Context, m *tm.Machine, p tm.Problem) (*space, error) {
	cases, err := p.Cases(m)
	if err != nil {
		return nil, fmt.Errorf("bayes: %w", err)
	}
	if p.Steps > MaxSteps {
		return nil, fmt.Errorf("bayes: %w", &job.LimitError{What: "steps", Limit: MaxSteps})
	}
	// Short inputs come first: they refute a table with the fewest decisions.
	slices.SortStableFunc(cases, func(a, b tm.Case) int { return len(a.Tape) - len(b.Tape) })
	states := m.States()
	s := &space{machine: m, values: [3]int{len(m.Symbols()), len(states), 3}, steps: p.Steps, cases: cases}
	r, own := s.runner(ctx), tableOf(m)
	for i, c := range cases {
		want := slices.Index(states, c.Want)
		if c.Want == "" {
			if want, _ = r.run(own, c.Tape); r.err != nil {
				return nil, r.err
			}
			cases[i].Want = states[want]
		} else if want < 0 {
			return nil, fmt.Errorf("bayes: input %q wants %q, which is not a state of the machine", c.Word, c.Want)
		}
		s.want = append(s.want, want)
	}
	return s, nil
}

// problem returns the problem with no wanted state left open.
func (s *space) problem() tm.Problem {
	inputs := make([]tm.Input, len(s.cases))
	for i, c := range s.cases {
		inputs[i] = tm.Input{Word: c.Word, Weight: c.Weight, Want: c.Want}
	}
	return tm.Problem{Steps: s.steps, Inputs: tm.List(inputs...)}
}

// size returns the number of values of a square.
func (s *space) size(square int) int32 { return int32(s.values[square%3]) }

// empty returns the table with nothing decided.
func (s *space) empty() table { return slices.Repeat(table{undecided}, 3*s.values[0]*s.values[1]) }

// count returns the number of completions of t.
func (s *space) count(t table) *big.Int {
	var open [3]int64
	for square, v := range t {
		if v == undecided {
			open[square%3]++
		}
	}
	n := big.NewInt(1)
	for k, e := range open {
		n.Mul(n, new(big.Int).Exp(big.NewInt(int64(s.values[k])), big.NewInt(e), nil))
	}
	return n
}

// completions yields the machines that agree with t, in lexicographic order,
// and reports whether yield always asked for more.
func (s *space) completions(t table, yield func(*tm.Machine) bool) bool {
	code := make(table, len(t))
	for square, v := range t {
		code[square] = max(v, 0)
	}
	actions := make([]tm.Action, len(t)/3)
	for square := 0; square >= 0; {
		for j := range actions {
			actions[j] = tm.Action{Write: int(code[3*j]), Next: int(code[3*j+1]), Move: tm.Move(code[3*j+2])}
		}
		m, _ := s.machine.WithActions(actions) // every value is in range
		if !yield(m) {
			return false
		}
		for square = len(t) - 1; square >= 0; square-- {
			if t[square] == undecided {
				if code[square] = (code[square] + 1) % s.size(square); code[square] > 0 {
					break
				}
			}
		}
	}
	return true
}

// A runner runs partial tables. After its context ends, err is set and every
// table is refuted, so that a search unwinds.
type runner struct {
	*space
	ctx  context.Context
	tape []int32 // a symbol, or ^square for what that square writes
	work int
	err  error
}

func (s *space) runner(ctx context.Context) *runner {
	return &runner{space: s, ctx: ctx, err: ctx.Err(), tape: slices.Repeat([]int32{int32(s.machine.Blank())}, 2*s.steps+1)}
}

// run returns the final state on an input, or else the first undecided square
// that the run needs. A write is needed only when its cell is read again.
func (r *runner) run(t table, input []int) (state, blocked int) {
	tape, head := r.tape, r.steps
	input = input[:min(len(input), r.steps)]
	for i, symbol := range input {
		tape[head+i] = int32(symbol)
	}
	lo, hi := head, head+len(input)
	state, blocked = r.machine.Start(), undecided
	for left := r.steps; left > 0; left-- {
		r.work++
		symbol := tape[head]
		if symbol < 0 {
			if symbol = t[^symbol]; symbol == undecided {
				blocked = int(^tape[head])
				break
			}
		}
		write := 3 * (int(symbol)*r.values[1] + state)
		next, move := int(t[write+1]), t[write+2]
		if next == undecided {
			blocked = write + 1
			break
		}
		still := next == state && t[write] == symbol && tm.Move(move) == tm.Stay
		if state = next; left == 1 || still {
			break
		}
		if move == undecided {
			blocked = write + 2
			break
		}
		tape[head] = ^int32(write)
		head += tm.Move(move).Offset()
		lo, hi = min(lo, head), max(hi, head)
	}
	for i, blank := lo, int32(r.machine.Blank()); i <= hi; i++ {
		tape[i] = blank
	}
	if r.work += 1 + len(input); r.work > 1<<14 {
		r.work, r.err = 0, r.ctx.Err()
	}
	return state, blocked
}

// A node is a table that is right on the inputs before input, and whose run
// on that one needs square. If it is right on them all, square is undecided,
// and every completion is a classical solution.
type node struct {
	table  table
	input  int
	square int
}

// advance runs t from the given input on. It reports false if t is refuted.
func (r *runner) advance(t table, input int) (node, bool) {
	for ; input < len(r.cases) && r.err == nil; input++ {
		state, blocked := r.run(t, r.cases[input].Tape)
		if blocked != undecided {
			return node{t, input, blocked}, true
		}
		if state != r.want[input] {
			return node{}, false
		}
	}
	return node{t, input, undecided}, r.err == nil
}

// branch visits the unrefuted children of n until visit returns false. They
// share n's table, which is restored afterwards.
func (r *runner) branch(n node, visit func(child node) bool) bool {
	more := true
	for v := int32(0); more && v < r.size(n.square); v++ {
		n.table[n.square] = v
		if child, ok := r.advance(n.table, n.input); ok {
			more = visit(child)
		}
	}
	n.table[n.square] = undecided
	return more
}
