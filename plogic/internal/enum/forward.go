package enum

import (
	"math"
	"slices"
)

// A forward runs the steps in order. It keeps the joint measure of the variables
// that later steps need, as a product of independent tables.
type forward struct {
	network
	next     int
	home     []*table   // of each variable that has a column
	finished []*table   // those that have none
	wants    int64      // the budget that the next step needs
	credit   int64      // what it may spend beyond its budget
	lists    [][]uint64 // memory that occurring reuses
}

const unlimited = math.MaxInt64

// Elimination too would have to plan for each step, and to tabulate and multiply at
// least the rows that the forward method does. So that much cost is free, and a
// program that is narrow in its own order needs no plan.
const creditPerStep, creditPerRow = 128, 12

func (m *machine) newForward(steps []step, faults *faultFilter) *forward {
	f := &forward{network: m.newNetwork(arrange(steps, nil), faults), next: 1, credit: creditPerStep}
	f.home = make([]*table, len(f.steps))
	for i := 1; i < len(f.steps); i++ {
		f.uses[i]++
		for _, v := range f.steps[i].variables() {
			f.uses[v]++
		}
	}
	f.uses[len(f.steps)-1]++ // by the caller
	return f
}

// advance runs steps while their cost stays within the budget and the credit. It
// returns the measure of the program if it gets to the end, and otherwise nil.
func (f *forward) advance(budget int64) *measure {
	var tables []*table
	for ; f.next < len(f.steps); f.next++ {
		variables := f.steps[f.next].variables()
		rows := 1.0
		tables = tables[:0]
		for _, v := range variables {
			if t := f.home[v]; t != nil && !slices.Contains(tables, t) {
				tables, rows = append(tables, t), rows*float64(t.rows)
			}
		}
		f.wants = f.cost + int64(min(rows, unlimited/2)) - f.credit
		if f.wants > budget {
			return nil
		}
		t := f.tabulate(f.next, f.occurring(variables, tables)).table
		if t.rows == 0 {
			return nothing()
		}
		f.credit += creditPerStep + creditPerRow*int64(t.rows)
		if len(tables) > 0 || f.uses[f.next] == 1 {
			tables = append(tables, t)
			t = f.multiply(tables)
		}
		for _, v := range variables {
			f.home[v] = nil
		}
		for _, c := range t.columns {
			f.home[c.variable] = t
		}
		if len(t.columns) == 0 || f.next == len(f.steps)-1 {
			f.finished = append(f.finished, t)
		}
		f.report("steps enumerated", f.next, len(f.steps)-1)
	}
	return f.result(f.finished)
}

// occurring returns the joint values of some variables that independent tables allow.
func (f *forward) occurring(variables []int, tables []*table) *table {
	if len(tables) == 0 {
		return noVariables
	}
	joint, s := f.tableOf(variables), &f.scratch
	l := &joint.layout
	f.lists = slices.Grow(f.lists[:0], len(tables))[:len(tables)]
	for i, t := range tables {
		f.spend(t.rows)
		s.keysA = t.project(l, s.keysA)
		s.index.reset(l, t.rows, t.rows)
		for row := range t.rows {
			s.index.add(s.keysA[row*l.width:][:l.width])
		}
		f.lists[i] = append(f.lists[i][:0], s.index.keys...)
	}
	return f.fill(joint, f.lists)
}
