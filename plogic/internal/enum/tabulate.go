package enum

import (
	"slices"

	"github.com/x/sltgeo/internal/work"
)

// A factor is the table of one step.
type factor struct {
	*table
	normal bool // for each joint value of the inputs, the weights sum to 1
	full   bool // for each joint value of the inputs, every value of the output has a weight
}

// tabulate runs step i on the given joint values of its random inputs. It finds
// the domain of variable i on the way, and recycles the inputs.
func (n *network) tabulate(i int, inputs *table) factor {
	s := &n.steps[i]
	args, columns := n.args[:0], n.columns[:0]
	for _, x := range s.inputs {
		c, _ := inputs.column(x.variable)
		args, columns = append(args, x.value), append(columns, c)
	}
	n.values.reset(&layout{width: 1, length: 32}, 1, 1)
	number := func(v value) int32 { return n.values.add([]uint64{uint64(uint32(v))}) }
	outcomes, entries := slices.Grow(n.outcomes[:0], inputs.rows), n.entries[:0]
	normal := true
	for row := range inputs.rows {
		n.spend(2)
		for k, x := range s.inputs {
			if x.random() {
				args[k] = n.domains[x.variable][inputs.code(row, columns[k])]
			}
		}
		if !s.draws {
			outcomes = append(outcomes, outcome{int32(row), number(s.run(args))})
			continue
		}
		d, weighs := n.source(s, args)
		normal = normal && (d.normal || !s.weighs)
		for k, v := range d.values {
			if weighs && v.faulty() && !n.faults.admits(v) {
				normal = false
				continue
			}
			outcomes, entries = append(outcomes, outcome{int32(row), number(v)}), append(entries, entry{d, k})
		}
		n.checkRows(float64(len(outcomes)), n.stepRows())
	}
	domain := make([]value, n.values.n)
	for code, key := range n.values.keys {
		domain[code] = value(key)
	}
	n.domains[i] = domain
	n.args, n.columns, n.outcomes, n.entries = args, columns, outcomes, entries

	t := n.newTable()
	t.layout = layout{append(t.columns, inputs.columns...), inputs.width, inputs.length}.with(i, len(domain))
	t.rows = len(outcomes)
	n.spend(t.rows)
	output, _ := t.column(i)
	t.keys = work.Zeros(t.keys, t.rows*t.width)
	full := t.rows == inputs.rows*len(domain)
	for k, o := range outcomes {
		copy(t.keys[k*t.width:], inputs.keys[int(o.row)*inputs.width:][:inputs.width])
		t.keys[k*t.width+output.word] |= uint64(o.code) << output.shift
		full = full && int(o.code) == k-int(o.row)*len(domain)
	}
	if s.draws {
		t.weights = n.gather(t.words, entries)
	} else {
		t.weights = ones(t.words, t.rows)
	}
	n.recycle(inputs)
	return factor{t, normal, full}
}

// source returns the measure that a step draws from, and whether a fault in it
// makes the run fail.
func (n *network) source(s *step, args []value) (d *measure, weighs bool) {
	if s.guarded == unset {
		return n.measure(s.run(args)), s.weighs
	}
	if args[len(args)-1] != tt {
		return n.measure(s.guarded), false
	}
	return n.measure(s.run(args[:len(args)-1])), true
}
