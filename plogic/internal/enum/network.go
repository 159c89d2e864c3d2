package enum

import (
	"math"
	"math/big"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
)

// A network holds what one method knows about the variables of a list of steps.
type network struct {
	*machine
	steps   []step
	domains [][]value // the values of each variable, by number
	uses    []int     // how many tables, and steps that have none yet, mention each variable
	faults  *faultFilter
	cost    int64 // the rows that it has handled so far

	spare []*table // see recycle

	// Memory that tabulate reuses.
	values   index
	args     []value
	columns  []column
	outcomes []outcome
	entries  []entry
}

// An outcome is a row of a step's inputs, and the number of a value of its output.
type outcome struct{ row, code int32 }

// rowCost is the work of handling a row, in words of arithmetic, apart from its weight.
const rowCost = 16

func (m *machine) newNetwork(steps []step, faults *faultFilter) network {
	return network{
		machine: m, steps: steps, faults: faults,
		domains: make([][]value, len(steps)), uses: make([]int, len(steps)),
	}
}

func (n *network) spend(rows int) {
	n.cost += int64(rows)
	n.tick(rowCost * min(rows, math.MaxInt32/rowCost))
}

const narrower = "the variables that must be remembered at once have too many joint values"

func (m *machine) checkRows(rows float64, limit int) {
	if rows > float64(limit) {
		work.Abort(&job.LimitError{What: "states in an enumeration", Limit: limit, Hint: narrower})
	}
}

// checkWords bounds the memory of one table, to a gigabyte by default.
func (m *machine) checkWords(rows, wordsPerRow int) {
	limit := min(16*int64(m.capacity()), math.MaxInt)
	if int64(rows)*int64(wordsPerRow) > limit {
		hint := "raise job.Limits.Terms if there is memory for more"
		work.Abort(&job.LimitError{What: "words in the states of an enumeration", Limit: int(limit), Hint: hint})
	}
}

// stepRows bounds the rows of a single step. They are cheaper than other rows,
// since their weights are short.
func (m *machine) stepRows() int { return 4 * m.limits.Terms }

// recycle keeps the storage of a table that nothing will read again. A long narrow program
// makes three tiny tables for each step, and would spend most of its time allocating them.
func (n *network) recycle(t *table) {
	const mostTables, mostWords = 8, 1 << 13 // more than one step needs, and little to hold on to
	if t != noVariables && len(n.spare) < mostTables && cap(t.keys)+cap(t.words) <= mostWords {
		n.spare = append(n.spare, t)
	}
}

// newTable returns a table without columns or rows, which may have storage for them.
func (n *network) newTable() *table {
	if len(n.spare) == 0 {
		return &table{layout: layout{width: 1}, product: new(big.Int)}
	}
	t := n.spare[len(n.spare)-1]
	n.spare = n.spare[:len(n.spare)-1]
	t.layout, t.weights = layout{columns: t.columns[:0], width: 1}, weights{words: t.words[:0]}
	t.rows, t.keys = 0, t.keys[:0]
	return t
}

// tableOf returns a table without rows, of variables that are in increasing order.
func (n *network) tableOf(variables []int) *table {
	t := n.newTable()
	for _, v := range variables {
		t.layout = t.with(v, len(n.domains[v]))
	}
	return t
}

// fill gives t the rows, without weights, that take one key from each list. The lists
// have its layout, and use different columns of it.
func (n *network) fill(t *table, lists [][]uint64) *table {
	l := &t.layout
	rows := 1.0
	for _, list := range lists {
		rows *= float64(len(list) / l.width)
	}
	n.checkRows(rows, n.stepRows())
	n.checkWords(int(rows), l.width)
	t.rows, t.keys = int(rows), work.Zeros(t.keys, int(rows)*l.width)
	if t.rows == 0 {
		return t
	}
	filled := l.width
	for _, list := range lists {
		// Each key of the list gets a copy of the rows so far. The first copy is made
		// last, since it overwrites them.
		copies := len(list) / l.width
		for k := copies - 1; k >= 0; k-- {
			for row := 0; row < filled; row += l.width {
				for word, bits := range list[k*l.width : (k+1)*l.width] {
					t.keys[k*filled+row+word] = t.keys[row+word] | bits
				}
			}
		}
		filled *= copies
	}
	return t
}

// noVariables is the table whose one row has weight 1. It is only read.
var noVariables = &table{layout: layout{width: 1}, rows: 1, keys: []uint64{0}, weights: ones(nil, 1)}

// nothing returns the measure 0.
func nothing() *measure { return &measure{weights: ones(nil, 0)} }

// result returns the measure of the last variable. The tables mention no other,
// except alone.
func (n *network) result(tables []*table) *measure {
	t, last := n.multiply(tables), len(n.steps)-1
	output, _ := t.column(last)
	d := &measure{values: make([]value, t.rows), weights: t.weights}
	for row := range d.values {
		d.values[row] = n.domains[last][t.code(row, output)]
	}
	d.normal = sameMass(d, n.measure(n.point(zero, one)))
	return d
}
