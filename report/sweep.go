package report

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

const (
	maxSweep = 16 // points of one sweep, enough for a curve
	// Once a machine has halted, a sweep goes on to at least this many spare steps,
	// over which λ does most of its falling.
	spareSteps = 8
	// They are counted as this many solves.
	spareSolves = 4 * maxSweep
)

var errNoMachine = errors.New("the model is not that of a machine, so it has no steps, tuples or orders")

func (g *geometry) addOverSteps(ctx context.Context, s *subject) error {
	if !s.sweep {
		return nil
	}
	steps, err := sweptSteps(ctx, s)
	if err != nil {
		return err
	}
	g.OverSteps, err = s.sweepSteps(ctx, steps)
	return err
}

func (g *geometry) addOverLengths(ctx context.Context, s *subject) (err error) {
	if s.sweep {
		g.OverLengths, err = s.sweepLengths(ctx, s.solves(maxSweep))
	}
	return err
}

// sweptSteps chooses numbers of steps at which every subject gives its model's outputs.
func sweptSteps(ctx context.Context, subjects ...*subject) ([]int, error) {
	own, points := subjects[0].source.Steps, fewestSolves(subjects, maxSweep)
	last := own
	for _, s := range subjects {
		halted, err := s.source.Machine.HaltingTime(ctx, s.source.Inputs, own)
		if err != nil && !errors.Is(err, tm.ErrNoHalt) {
			return nil, err
		}
		// Spare steps make the linear program far harder, so only a quick λ gets them.
		if err == nil && fewestSolves(subjects, spareSolves) == spareSolves {
			last = max(last, min(halted+spareSteps, utm.MaxSteps))
		}
	}
	wrong := make([]bool, last+1)
	for _, s := range subjects {
		if err := s.markWrong(ctx, wrong); err != nil {
			return nil, err
		}
	}
	var steps []int
	for t := min(1, own); t <= last; t++ {
		if !wrong[t] {
			steps = append(steps, t)
		}
	}
	return thin(steps, own, points)
}

// markWrong sets wrong[t] if after t steps the machine has other outputs than the model's.
func (s *subject) markWrong(ctx context.Context, wrong []bool) error {
	machine := s.source.Machine
	for _, in := range s.inside.Inputs {
		wanted, err := machine.Run(ctx, in.Name, s.source.Steps)
		if err != nil {
			return err
		}
		config, err := machine.Initial(in.Name)
		if err != nil {
			return err
		}
		for t := range wrong {
			wrong[t] = wrong[t] || !s.sameOutputs(config, wanted)
			config = config.Next()
		}
	}
	return nil
}

func (s *subject) sameOutputs(a, b tm.Config) bool {
	cells := s.source.OutputCells
	switch {
	case len(cells) == 0:
		return a.State() == b.State()
	case s.source.OutputState:
		return a.Equal(b)
	}
	return !slices.ContainsFunc(cells, func(cell int) bool { return a.Cell(cell) != b.Cell(cell) })
}

// thin returns own, and at most n − 1 other values evenly spaced from the first to the last.
func thin(values []int, own, n int) ([]int, error) {
	if len(values) <= n {
		return values, nil
	}
	if n < 3 {
		return nil, fmt.Errorf("with %s %w", count(len(values), "point"), errTooCostly)
	}
	kept := []int{own}
	for i := range n - 1 {
		kept = append(kept, values[i*(len(values)-1)/(n-2)])
	}
	slices.Sort(kept)
	return slices.Compact(kept), nil
}

// solveSweep returns the pair on the problem of each value. That of own is the subject's.
func solveSweep[P storedPoint](
	ctx context.Context, s *subject, task string, values []int, own int, problemAt func(value int) tm.Problem,
) ([]P, error) {
	points, quiet := make([]P, len(values)), job.WithProgress(ctx, nil)
	err := work.For(ctx, task, len(values), func(_, i int) (err error) {
		p := point{values[i], pairOf(s.threshold)}
		if p.Value != own {
			p.pair, err = s.pairOn(quiet, problemAt(p.Value))
		}
		points[i] = P(p)
		return err
	})
	if err != nil {
		return nil, err
	}
	return points, nil
}

func (s *subject) sweepSteps(ctx context.Context, steps []int) ([]stepPoint, error) {
	problemAt := func(t int) tm.Problem { return tm.Problem{Steps: t, Inputs: s.source.Inputs} }
	return solveSweep[stepPoint](ctx, s, "numbers of steps swept", steps, s.source.Steps, problemAt)
}

// sweepLengths returns the pair on the inputs of at most each length, for up to n
// lengths. It returns nothing if the inputs are all as long.
func (s *subject) sweepLengths(ctx context.Context, n int) ([]lengthPoint, error) {
	cases, err := s.problem().Cases(s.source.Machine)
	if err != nil {
		return nil, err
	}
	length := func(c tm.Case) int { return len(c.Left) + len(c.Tape) }
	var lengths []int
	for _, c := range cases {
		lengths = append(lengths, length(c))
	}
	slices.Sort(lengths)
	lengths = slices.Compact(lengths)
	if len(lengths) < 2 {
		return nil, nil
	}
	longest := lengths[len(lengths)-1]
	lengths, err = thin(lengths, longest, n)
	if err != nil {
		return nil, err
	}
	problemAt := func(bound int) tm.Problem {
		var inputs []tm.Input
		for _, c := range cases {
			if length(c) <= bound {
				inputs = append(inputs, tm.Input{Word: c.Word, Want: c.Want})
			}
		}
		return tm.Problem{Steps: s.source.Steps, Inputs: tm.List(inputs...)}
	}
	return solveSweep[lengthPoint](ctx, s, "lengths swept", lengths, longest, problemAt)
}
