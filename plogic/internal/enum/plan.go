package enum

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/x/sltgeo/plogic/internal/term"
)

// A plan computes the measure of a program from the values of its parameters.
type plan struct {
	steps  []step
	passes []pass // pass i makes table i
	result int    // the table that has the result, in column 1
	cost   int64

	// Unless its mass is 0, some table has at least this many rows, and some
	// this many cells: every choice for the draws that split, and that no later
	// step prunes, is a row.
	rows, cells int64
}

// A pass joins tables, runs one step on each row, and keeps the live columns.
// Its row is the rows of the tables side by side, then the step's value. Column
// 0 of every table holds the fault of the run, or unset.
type pass struct {
	step   *step // nil if it only joins
	slot   int   // that the step fills
	inputs []int // slots; the layout turns them into columns, or ^slot if fixed
	tables []int
	keep   []int
}

// hopeless is the cost at which estimates stop being compared.
const hopeless = 1 << 40

func (m *machine) plan(program *term.Term, params []string) *plan {
	if err := program.Err(); err != nil {
		m.abort(err)
	}
	f := flattener{m: m, scope: map[string]int{}}
	for _, name := range params {
		f.scope[name] = f.add(step{kind: param})
	}
	// A last step puts the result, even a fixed one, into a table.
	result := f.spine(program)
	f.add(step{kind: pure, inputs: []int{result}})
	f.steps[len(f.steps)-1].fixed = false
	p := cheapest(f.steps)
	if p.rows > int64(m.limits.Terms) {
		m.tooMany()
	} else if p.cells > int64(m.maxWords()) {
		m.tooWide()
	}
	return p
}

// cheapest follows the program's order, unless depth first is far cheaper.
func cheapest(steps []step) *plan {
	p := layOut(steps, schedule(steps, false), hopeless)
	if p.cost > 32*int64(len(p.passes)) {
		if q := layOut(steps, schedule(steps, true), p.cost/2); q.cost < p.cost/2 {
			return q
		}
	}
	if p.cost == hopeless { // but columns that determine each other make few rows
		p = layOut(steps, schedule(steps, false), math.MaxInt64)
	}
	return p
}

// A queue yields the least number first.
type queue []int

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i] < q[j] }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)        { *q = append(*q, x.(int)) }
func (q *queue) Pop() (x any) {
	x, *q = (*q)[len(*q)-1], (*q)[:len(*q)-1]
	return x
}

// schedule orders the steps that are neither fixed nor useless. Draws are made
// in the program's order or, if depthFirst, as soon as they are possible, those
// with the least to follow first. A fold takes each operand when it is ready,
// and keeps its partial result in its own slot.
func schedule(steps []step, depthFirst bool) (order []pass) {
	users, missing := make([][]int, len(steps)), make([]int, len(steps))
	height := make([]int, len(steps)) // the most draws on a path from the step
	var urgent, ready []int
	for i, s := range slices.Backward(steps) {
		if s.fixed || s.kind < draw && users[i] == nil && i < len(steps)-1 {
			continue
		}
		if s.kind == draw {
			height[i]++
		}
		for _, j := range s.inputs {
			if !steps[j].fixed {
				users[j], missing[i], height[j] = append(users[j], i), missing[i]+1, max(height[j], height[i])
			}
		}
		if missing[i] == 0 {
			ready = append(ready, i)
		}
	}
	first := queue(ready)
	if !depthFirst {
		heap.Init(&first)
	}
	started := make([]bool, len(steps))
	for len(urgent)+len(first) > 0 {
		var i int
		if len(urgent) > 0 {
			i, urgent = urgent[len(urgent)-1], urgent[:len(urgent)-1]
		} else if depthFirst {
			i = first.Pop().(int)
		} else {
			i = heap.Pop(&first).(int)
		}
		if steps[i].kind != fold {
			order = append(order, pass{step: &steps[i], slot: i, inputs: steps[i].inputs})
		}
		mark := len(first)
		for _, u := range users[i] {
			s := &steps[u]
			if s.kind == fold {
				inputs := []int{i, u}
				if !started[u] {
					started[u] = true
					inputs = append(slices.DeleteFunc(slices.Clone(s.inputs), func(j int) bool { return !steps[j].fixed }), i)
				}
				order = append(order, pass{step: s, slot: u, inputs: inputs})
			}
			switch missing[u]--; {
			case missing[u] > 0:
			case s.kind != draw:
				urgent = append(urgent, u)
			case depthFirst:
				first.Push(u)
			default:
				heap.Push(&first, u)
			}
		}
		if depthFirst {
			slices.SortStableFunc(first[mark:], func(a, b int) int { return cmp.Compare(height[b], height[a]) })
		}
	}
	return order
}

// layOut finds the tables and columns of each pass, and guesses the cost as if
// every column had two values. It gives up when that reaches the limit.
func layOut(steps []step, order []pass, limit int64) *plan {
	p := &plan{steps: steps, passes: order}
	result := len(steps) - 1
	last, home := make([]int, len(steps)), make([]int, len(steps))
	for k, s := range order {
		for _, j := range s.inputs {
			last[j] = k
		}
	}
	last[result] = math.MaxInt
	columns := make([][]int, len(order)) // the slots of each table that is not yet joined
	free := make([]bool, len(steps))     // the slots that double the rows
	var row []int
	for k := range order {
		s := &order[k]
		row = row[:0]
		inputs := make([]int, len(s.inputs))
		for i, j := range s.inputs {
			if inputs[i] = ^j; steps[j].fixed {
				continue
			}
			if t := home[j]; columns[t] != nil {
				s.tables, row, columns[t] = append(s.tables, t), append(row, columns[t]...), nil
			}
			inputs[i] = slices.Index(row, j)
		}
		if p.cost = min(p.cost+1<<min(len(row)-len(s.tables), 40), hopeless); p.cost >= limit {
			return p
		}
		row, s.inputs, columns[k] = append(row, s.slot), inputs, []int{-1}
		rows := int64(1)
		free[s.slot] = s.step.splits
		for c, j := range row {
			if j >= 0 && last[j] > k && (j != s.slot || c == len(row)-1) {
				s.keep, columns[k], home[j] = append(s.keep, c), append(columns[k], j), k
				if free[j] = free[j] && !s.step.prunes; free[j] {
					rows = min(2*rows, hopeless)
				}
			}
		}
		p.rows, p.cells = max(p.rows, rows), max(p.cells, rows*int64(len(columns[k])))
	}
	// The other tables that are left have only a mass, which scales the result.
	p.result = home[result]
	for t := range order {
		if columns[t] != nil && t != home[result] {
			p.passes = append(p.passes, pass{tables: []int{p.result, t}, keep: []int{1}})
			p.result = len(p.passes) - 1
		}
	}
	return p
}
