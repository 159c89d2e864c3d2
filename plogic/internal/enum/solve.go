package enum

import (
	"errors"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/plogic/internal/term"
)

// A method says how the tables of a program are multiplied.
//
// Variable elimination (eliminate.go) costs about the joint values of w + 1
// variables for each step, where w is the width of the best order that it finds.
// That is a poor bound if the variables determine one another, as the wires of a
// circuit with five random inputs do. The forward method (forward.go) follows the
// program, and visits only joint values that can occur. Neither cost can be read
// off the program, so they run in turns, and the first to finish gives the answer.
type method int

const (
	inTurns method = iota
	onlyForward
	onlyElimination
)

// forwardShare is how many rows elimination handles for each of the forward method.
const forwardShare = 8

// solve returns the measure of a program at values of its free variables.
//
// A run fails if a draw that weighs gives a fault. The measure is first found
// without such runs. Then the kinds of fault that were met are admitted one by one.
// No weight is negative, so the mass grows just if a failing run has a positive weight.
func (m *machine) solve(program *term.Term, params []string, args []value) *measure {
	const levels = 6 // its frames on the stack are that much larger than those of eval
	m.depth += levels - 1
	m.enter()
	m.nested++
	steps := slice(m.flatten(program, params, args))
	var faults faultFilter
	d := m.race(steps, &faults)
	for fault := byZero; fault <= notPolynomial; fault += 2 {
		if !faults.met[fault>>1] {
			continue
		}
		faults.admitted = fault
		if !sameMass(d, m.race(steps, &faults)) {
			d = m.withFailure(d, fault)
			break
		}
	}
	m.nested--
	m.depth -= levels
	return d
}

// A faultFilter lets failing runs count, up to some kind of fault.
type faultFilter struct {
	admitted value
	met      [len(faults)]bool
}

func (f *faultFilter) admits(fault value) bool {
	f.met[fault>>1] = true
	return fault <= f.admitted
}

// withFailure adds a fault to the values of d. Its weight does not matter.
func (m *machine) withFailure(d *measure, fault value) *measure {
	entries := []entry{{m.measure(fault), 0}}
	for i := range d.values {
		entries = append(entries, entry{d, i})
	}
	return &measure{values: append([]value{fault}, d.values...), weights: m.gather(nil, entries)}
}

// race runs the two methods in turns. One that exceeds a limit leaves the other to go on.
func (m *machine) race(steps []step, faults *faultFilter) *measure {
	forward := m.newForward(steps, faults)
	if m.method == onlyForward {
		return forward.advance(unlimited)
	}
	var d *measure
	var forwardErr error
	yield := func(cost int64) (goOn bool) {
		if forwardErr == nil && m.method == inTurns && forward.wants <= cost/forwardShare {
			forwardErr = m.try(func() { d = forward.advance(cost / forwardShare) })
		}
		return d == nil
	}
	if !yield(0) {
		return d
	}
	e := m.newElimination(steps, faults, yield)
	err := m.try(func() {
		if result := e.run(); result != nil {
			d = result
		}
	})
	if d != nil {
		return d
	}
	if forwardErr != nil || m.method == onlyElimination || e.forwardIsHopeless {
		work.Abort(err)
	}
	return forward.advance(unlimited)
}

// try returns the error if f exceeds a limit. Any other error goes on.
func (m *machine) try(f func()) error {
	depth, nested := m.depth, m.nested
	err := func() (err error) {
		defer work.Catch(&err)
		f()
		return nil
	}()
	if !errors.Is(err, job.ErrLimit) {
		work.Abort(err)
	}
	m.depth, m.nested = depth, nested
	return err
}

// report tells of the progress of the outermost program now and then.
func (m *machine) report(task string, done, total int) {
	if m.nested == 1 && (done%64 == 0 || done == total) {
		job.Report(m.meter.Context(), task, done, total)
	}
}
