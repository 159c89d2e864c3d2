package codesearch

import (
	"context"
	"fmt"
	"slices"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/tm"
)

// MaxSteps bounds the steps of a problem whose solutions are searched. One run
// of that length takes milliseconds, and a search makes many.
const MaxSteps = 1 << 20

// A Space is the codes over one machine's symbols and states, with a problem.
type Space struct {
	codes
	steps       int
	outputState bool
	outputCells core.Span // counted from the head's final place
	goals       []goal    // one for each tape that a run can tell apart

	// clash, if not nil, names two inputs that no run tells apart and that want
	// different outputs. There is then no solution.
	clash error
}

// A goal is an input with what it wants.
type goal struct {
	word  string
	first int     // the cell in which tape starts
	tape  []int32 // the cells in reach, without the blanks at either end
	want  []int   // the state if it is an output, and then the output cells
	depth int     // see [Space.sortByDepth]
}

// NewSpace returns the space of a problem whose output is the final state. An
// input that wants none wants the machine's own.
func NewSpace(ctx context.Context, machine *tm.Machine, problem tm.Problem) (*Space, error) {
	cases, err := problem.Cases(machine)
	if err != nil {
		return nil, err
	}
	if problem.Steps > MaxSteps {
		return nil, &job.LimitError{What: "steps", Limit: MaxSteps}
	}
	s := &Space{codes: codesOf(machine), steps: problem.Steps, outputState: true, outputCells: core.NoCells}
	r, own, states := s.runner(ctx), tableOf(machine), machine.States()
	goals := make([]goal, len(cases))
	for i, c := range cases {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		goals[i] = s.goalOf(c)
		want := slices.Index(states, c.Want)
		if c.Want == "" {
			want = r.run(own, &goals[i]).state
		} else if want < 0 {
			return nil, fmt.Errorf("input %q wants %q, which is not a state of the machine", c.Word, c.Want)
		}
		goals[i].want = []int{want}
	}
	s.setGoals(goals)
	return s, nil
}

// SpaceOf returns the space of a model's problem, with whatever outputs it has.
// The model must have a layout.
func SpaceOf(model *core.Model) (*Space, error) {
	l := model.Layout
	s := &Space{codes: codesOf(l.Machine), steps: l.Steps, outputState: l.OutputState, outputCells: l.OutputCells}
	goals := make([]goal, len(model.Inputs))
	for i, in := range model.Inputs {
		left, right, err := l.Machine.Halves(in.Name)
		if err != nil {
			return nil, err
		}
		goals[i] = s.goalOf(tm.Case{Word: in.Name, Left: left, Tape: right})
		goals[i].want = model.WantedValues(i)
	}
	s.setGoals(goals)
	return s, nil
}

// reach returns the cells of the initial tape on which an output can depend:
// those that the head can read, and those that can end as an output.
func (s *Space) reach() core.Span {
	return core.Span{Lo: 1 - s.steps, Hi: s.steps - 1}.Hull(s.outputCells.Widen(s.steps))
}

// goalOf returns a goal that wants nothing yet.
func (s *Space) goalOf(c tm.Case) goal {
	reach, blank := s.reach(), s.machine.Blank()
	lo, hi := max(reach.Lo, -len(c.Left)), min(reach.Hi, len(c.Tape)-1)
	for lo <= hi && core.InitialCell(c, hi, blank) == blank {
		hi--
	}
	for lo <= hi && core.InitialCell(c, lo, blank) == blank {
		lo++
	}
	g := goal{word: c.Word}
	if lo <= hi {
		g.first, g.tape = lo, make([]int32, hi-lo+1)
	}
	for i := range g.tape {
		g.tape[i] = int32(core.InitialCell(c, lo+i, blank))
	}
	return g
}

// setGoals keeps one goal for each tape.
func (s *Space) setGoals(goals []goal) {
	// Sort the tapes as a dictionary does, which brings equal ones together.
	slices.SortStableFunc(goals, func(g, h goal) int {
		_, order := s.difference(&g, &h)
		return order
	})
	s.goals = goals[:1]
	for _, g := range goals[1:] {
		last := &s.goals[len(s.goals)-1]
		_, order := s.difference(last, &g)
		switch {
		case order != 0:
			s.goals = append(s.goals, g)
		case s.clash == nil && !slices.Equal(g.want, last.want):
			s.clash = fmt.Errorf("inputs %.60q and %.60q want different outputs, "+
				"but agree on the cells in reach at t = %d", last.word, g.word, s.steps)
		}
	}
	s.sortByDepth()
}
