package bayes

import (
	"context"
	"slices"

	"github.com/x/sltgeo/tm"
)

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
	if r.clash != nil {
		return node{}, false
	}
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

// split cuts the search tree into enough parts to keep many cores busy. They
// own their tables and come in the order of the search.
func (s *space) split(ctx context.Context) ([]node, error) {
	r := s.runner(ctx)
	root, ok := r.advance(s.empty(), 0)
	if !ok {
		return nil, r.err
	}
	parts, enough := []node{root}, min(1<<10, 1<<22/len(root.table))
	for grew := true; grew && len(parts) < enough; {
		var next []node
		grew = false
		for i, n := range parts {
			if n.square == undecided || len(next)+len(parts)-i+int(s.size(n.square)) > 4*enough {
				next = append(next, n)
				continue
			}
			grew = true
			r.branch(n, func(child node) bool {
				child.table = slices.Clone(child.table)
				next = append(next, child)
				return true
			})
		}
		parts = next
	}
	return parts, r.err
}
