package cutplane

import (
	"cmp"
	"context"
	"slices"

	"github.com/x/sltgeo/internal/linalg"
	"github.com/x/sltgeo/internal/par"
	"github.com/x/sltgeo/job"
)

const (
	cutsPerInput = 16
	cutsPerRound = 8
	patience     = 16
	firstPull    = 0.25
	decay        = 16
	lastPull     = 1.0 / (1 << 30)
)

// oracle is the state of the search for cuts.
type oracle struct {
	cuts   []Cut // all that the solver has been given
	order  []int // the classes, those that gave a cut most recently first
	pull   float64
	tariff tariff
	cursor int // the class at which the next exact sweep starts
}

func (o *oracle) reset(classes int) {
	clear(o.cuts)
	o.cuts, o.order, o.pull, o.cursor = o.cuts[:0], o.order[:0], firstPull, 0
	for class := range classes {
		o.order = append(o.order, class)
	}
}

func (s *Search) pass(worker int) *pass {
	for len(s.passes) <= worker {
		s.passes = append(s.passes, s.newPass())
	}
	return s.passes[worker]
}

// each calls f with a pass for each of the classes.
func (s *Search) each(ctx context.Context, classes []int, f func(p *pass, i int) error) error {
	price := func(worker, i int) error {
		p := s.passes[worker]
		p.setInput(s.model.Classes[classes[i]].Input, s.variables)
		return f(p, i)
	}
	if s.proving {
		s.pass(par.Workers(len(classes)) - 1)
		return par.For(ctx, "", len(classes), price)
	}
	s.pass(0)
	for i := range classes {
		if err := cmp.Or(ctx.Err(), price(0, i)); err != nil {
			return err
		}
	}
	return nil
}

// keep records the cuts of a class, except those implied by the cuts from
// first on, and moves the class to the front.
func (o *oracle) keep(class int, cuts []Cut, first int) {
	before := len(o.cuts)
	for _, cut := range cuts {
		if !slices.ContainsFunc(o.cuts[first:], func(c Cut) bool { return divides(c.Weight, cut.Weight) }) {
			o.cuts = append(o.cuts, cut)
		}
	}
	if len(o.cuts) > before {
		i := slices.Index(o.order, class)
		copy(o.order[1:], o.order[:i])
		o.order[0] = class
	}
}

// divides reports whether s ≤ t, for rows in the order of their columns.
func divides(s, t linalg.Row) bool {
	for _, e := range t {
		if len(s) > 0 && s[0].Col == e.Col && s[0].Val.Cmp(e.Val) <= 0 {
			s = s[1:]
		}
	}
	return len(s) == 0
}

func (o *oracle) rows(first int) []linalg.Row {
	rows := make([]linalg.Row, len(o.cuts)-first)
	for i := range rows {
		rows[i] = o.cuts[first+i].Weight
	}
	return rows
}

// Guess implements [lp.Oracle].
func (s *Search) Guess(ctx context.Context, a []float64) ([]linalg.Row, error) {
	first, t := len(s.cuts), &s.tariff
	for {
		t.costs, t.limit = t.costs[:0], maxLimit-maxLimit>>26
		for _, x := range a {
			if !(x > 0) {
				x = 0
			}
			t.costs = append(t.costs, uint64((min(x, 1)*(1-s.pull)+s.pull/2)*maxLimit))
		}
		for i := 0; i < min(len(s.order), patience) && len(s.cuts)-first < cutsPerRound; i++ {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			p := s.pass(0)
			p.setInput(s.model.Classes[s.order[i]].Input, s.variables)
			if p.run(t) {
				s.keep(s.order[i], p.cuts(cutsPerInput), first)
			}
		}
		if len(s.cuts) > first || s.pull == lastPull {
			return s.rows(first), nil
		}
		if s.pull /= decay; s.pull < 1e-3 {
			s.pull = lastPull
		}
	}
}

// Separate implements [lp.Oracle].
func (s *Search) Separate(ctx context.Context, points []linalg.Vector) ([]linalg.Row, error) {
	first, t, total := len(s.cuts), newTrial(points), len(s.order)
	for done, size := 0, 16; done < total && len(s.cuts) == first; size = min(2*size, 256) {
		classes, found := make([]int, min(size, total-done)), make([][]Cut, size)
		for i := range classes {
			classes[i], s.cursor = s.cursor, (s.cursor+1)%total
		}
		err := s.each(ctx, classes, func(p *pass, i int) error {
			point, err := p.violated(ctx, t)
			if point >= 0 {
				found[i], err = p.violations(ctx, points[point])
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		for i, class := range classes {
			s.keep(class, found[i], first)
		}
		done += len(classes)
		job.Report(ctx, "inputs priced", done, total)
	}
	return s.rows(first), nil
}
