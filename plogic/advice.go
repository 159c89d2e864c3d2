package plogic

import (
	"errors"
	"slices"

	"github.com/x/sltgeo/plogic/internal/kernel"
	"github.com/x/sltgeo/plogic/internal/term"
)

// This file holds the steps that the checker finds by itself: passing over draws
// that do not matter, and choosing an assumption.

// idle returns how many draws at the start of e do not matter: the event and the
// later scores do not depend on them, and they do not weigh the run themselves. It
// is a guess from the form of e, and the kernel checks the masses.
func (c *checker) idle(e, event *term.Term) (int, error) {
	if c.event != event {
		c.event, c.live = event, map[*term.Term]*term.Env{}
	}
	var draws []*term.Term
	live, known := c.live[e]
	for ; !known && e.Op == term.Bind; live, known = c.live[e] {
		draws, e = append(draws, e), e.Body()
	}
	if !known && e.Op == term.Return {
		happens, err := kernel.Head(c.ctx, kernel.Context{}, event.At(e.Args[0]))
		if err != nil {
			return 0, err
		}
		live, c.live[e] = happens.Free, happens.Free
	} else if !known {
		live = e.Free
	}
	first := len(draws)
	for i, draw := range slices.Backward(draws) {
		d := draw.Args[0]
		unknown := d.Op == term.Var || d.Op == term.Apply // its mass may be assumed
		if live.Has(draw.X.Name) || d.Mass != term.MassOne && !unknown {
			live, _ = term.Union(live.Without(draw.X.Name), d.Free) // only the names count
			first, c.live[draw] = i, live
		}
	}
	return first, nil
}

// passIdle applies s after the idle draws at the start of the goal, which the
// monad laws may first have to bring out of a nested bind. It returns nil if there
// is no such draw.
func (c *checker) passIdle(g goal, head *term.Term, s *step) (j *kernel.Judgment, err error) {
	if head.Op != term.Bind {
		return nil, nil
	}
	e := head
	n, err := c.idle(e, g.Event)
	if err == nil && n == 0 && s.rule != "assumption" && s.rule != "bind" && e.Args[0].Outcomes() == nil {
		e, err = kernel.First(c.ctx, g.Context, g.Program)
		if err == nil {
			n, err = c.idle(e, g.Event)
		}
	}
	if err != nil || n == 0 {
		return nil, err
	}
	c.passed = true
	for range n {
		s = &step{rule: "bind", premises: []*step{ret, s}}
	}
	if e == head {
		return c.bind(g, e, s)
	}
	flat := g
	flat.Program = e
	j, err = c.bind(flat, e, s)
	if err != nil {
		return nil, err
	}
	return kernel.Reassociate(c.ctx, g.Program, j)
}

// assumedBounds returns the judgments d | Pr[φ] ≤ a that the assumptions state.
func (c *checker) assumedBounds(psi kernel.Context, d *term.Term) (all []*kernel.Judgment, err error) {
	for _, assumption := range psi.Assumptions() {
		for _, a := range assumption.Operands(term.And, nil) {
			if a.Op != term.LessEq && a.Op != term.Less && a.Op != term.Equals {
				continue
			}
			pr, bound := a.Args[0], a.Args[1]
			if a.Op == term.Equals && pr.Op != term.Pr {
				pr, bound = bound, pr
			}
			if pr.Op != term.Pr || !term.Equal(pr.Args[0], d) {
				continue
			}
			j, err := kernel.Decide(c.ctx, psi, term.New(term.LessEq, pr, bound))
			if err == nil {
				g := kernel.Goal{Program: d, Event: term.Binder(term.Lambda, pr.X, pr.Body())}
				j, err = kernel.About(j, g.AtMost(bound), d)
			}
			if err != nil {
				return nil, err
			}
			all = append(all, j)
		}
	}
	return all, nil
}

// assumption bounds the goal by an assumption about its program, or about its first
// draw. Of those whose event covers the goal's, it takes the smallest bound.
func (c *checker) assumption(g goal, head *term.Term) (best *kernel.Judgment, err error) {
	try := func(d *term.Term, apply func(assumed *kernel.Judgment) (*kernel.Judgment, error)) error {
		all, err := c.assumedBounds(g.Context, d)
		for _, assumed := range all {
			j, err := apply(assumed)
			if err == nil {
				best = sharper(best, j)
			} else if !errors.Is(err, ErrRejected) {
				return err
			}
		}
		return err
	}
	err = try(g.Program, func(assumed *kernel.Judgment) (*kernel.Judgment, error) {
		_, bound := assumed.Bound()
		return kernel.Weaken(c.ctx, assumed, g.AtMost(bound))
	})
	if err == nil && best == nil && head.Op == term.Bind {
		err = try(head.Args[0], func(assumed *kernel.Judgment) (*kernel.Judgment, error) {
			return c.unless(g, head, assumed)
		})
	}
	if err == nil && best == nil {
		return reject("Assumption",
			"no assumption Pr[φ] ≤ a covers the event %s of %s, or of its first draw with masses at most 1",
			g.Event.Brief(), g.Program.Brief())
	}
	return best, err
}

// unless applies Bind, where the goal's event cannot happen unless the first draw of
// e has the event that is assumed to be rare.
func (c *checker) unless(g goal, e *term.Term, assumed *kernel.Judgment) (*kernel.Judgment, error) {
	bad, _ := assumed.Bound()
	rest, x := g.pass(e, nil)
	rest.Context = g.Context.Assume(term.New(term.Not, bad.Event.At(x)))
	j, err := kernel.Trivial(c.ctx, rest.Goal)
	if err != nil {
		return nil, err
	} else if _, bound := j.Bound(); !term.Equal(bound, term.Zero) {
		return nil, ErrRejected
	}
	return kernel.Bind(c.ctx, g.Program, x, assumed, j)
}

// sharper returns k if j is nil or has a larger constant bound, and else j.
func sharper(j, k *kernel.Judgment) *kernel.Judgment {
	_, a := j.Bound()
	_, b := k.Bound()
	if a == nil {
		return k
	}
	if a.Op == term.Number && b.Op == term.Number && b.Num.Cmp(a.Num) < 0 {
		return k
	}
	return j
}
