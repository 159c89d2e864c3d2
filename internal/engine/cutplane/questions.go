package cutplane

import (
	"context"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/engine/program"
	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/lp"
)

// Ranges returns the least and the greatest value of each function Σ f_k·a_k over the
// optimal costs a. A function has a coefficient for each coordinate, and nil means 0.
func (p *Proof) Ranges(ctx context.Context, functions [][]*big.Rat) ([]lp.Range, error) {
	s, zero := p.search, new(big.Rat)
	restricted, constants := make([][]*big.Rat, len(functions)), make([]big.Rat, len(functions))
	for i, f := range functions {
		restricted[i] = slices.Repeat([]*big.Rat{zero}, len(s.problem.Cost))
		for k, variable := range s.variables {
			switch {
			case f[k] == nil:
			case variable == program.Absent: // a single error, whose cost is 1
				constants[i].Add(&constants[i], f[k])
			default:
				restricted[i][variable] = f[k]
			}
		}
	}
	ranges, err := s.solver.Ranges(ctx, s.problem, p.solution, restricted)
	for i, r := range ranges {
		r.Min.Add(r.Min, &constants[i])
		r.Max.Add(r.Max, &constants[i])
	}
	return ranges, err
}

// Without returns λ and m when the coordinates with these indices are never misread and
// these classes of inputs are left out. It starts from the cuts of p that still hold.
func (p *Proof) Without(ctx context.Context, coordinates, classes []int) (*big.Rat, int, error) {
	old, m := p.search, p.search.model
	if p.smaller == nil {
		p.smaller = &Search{parallel: true}
	}
	s := p.smaller
	s.removed, s.leftOut = indicator(coordinates, len(m.Coordinates)), indicator(classes, len(m.Classes))
	if err := s.pose(ctx, m, p.alpha); err != nil {
		return nil, 0, err
	}
	hint, gained := old.solver.Start(p.solution), false
	start := &lp.Start{Point: slices.Repeat([]float64{0.5}, len(s.problem.Cost))}
	renamed := make([]program.Role, len(old.problem.Cost))
	for k, variable := range s.variables {
		before := old.variables[k]
		if before == program.Absent {
			gained = gained || variable != program.Absent
			continue
		}
		renamed[before] = variable
		if variable != program.Absent {
			start.Point[variable] = hint.Point[before]
		}
	}
	isRemoved := func(e linalg.Entry) bool { return renamed[e.Col] == program.Absent }
	for i, cut := range hint.Cuts {
		if s.leftOut[cut.Witness.(*witness).class] || slices.ContainsFunc(cut.Row, isRemoved) {
			continue
		}
		row := slices.Clone(cut.Row)
		for n := range row {
			row[n].Col = int(renamed[row[n].Col])
		}
		start.Cuts, start.Y = append(start.Cuts, lp.Cut{Row: row}), append(start.Y, hint.Y[i])
	}
	s.problem.Start, s.room = start, old.room
	if !gained { // the specialised graphs lack only the coordinates that were single
		for i := range s.queue.classes {
			c, before := &s.queue.classes[i], &old.queue.classes[i]
			c.errors = before.errors
			if before.special != nil {
				special := *before.special
				special.roles = slices.Clone(special.roles)
				special.rename(renamed)
				c.special = &special
			}
		}
	}
	s.workers = old.workers
	lambda, solution, err := s.run(ctx)
	old.workers = s.workers
	if err != nil {
		return nil, 0, err
	}
	return lambda, len(solution.Points), nil
}

func indicator(members []int, n int) []bool {
	is := make([]bool, n)
	for _, i := range members {
		is[i] = true
	}
	return is
}
