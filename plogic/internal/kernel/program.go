package kernel

import (
	"context"
	"slices"

	"github.com/x/sltgeo/plogic/internal/term"
)

// Head returns a program that equals e under Ψ, with the applications and the
// decided conditionals at its top reduced.
func Head(ctx context.Context, c Context, e *term.Term) (*term.Term, error) {
	return run(ctx, "If", c, nil, func(p *prover) *term.Term { return p.head(c, e) })
}

func (p *prover) head(c Context, e *term.Term) *term.Term {
	for e = p.simplify(c, p.valid(e)); e.Op == term.If || e.Op == term.Observe; {
		holds := p.holds(c, e.Args[0])
		switch {
		case !holds && !p.holds(c, negate(e.Args[0])):
			return e
		case e.Op == term.Observe:
			return term.New(term.Observe, term.Bool(holds))
		case holds:
			e = e.Args[1]
		default:
			e = e.Args[2]
		}
	}
	return e
}

// First returns a program x ← d; rest that equals e under Ψ by the monad laws,
// where d is reduced and is not a bind.
func First(ctx context.Context, c Context, e *term.Term) (*term.Term, error) {
	return run(ctx, "Choice", c, nil, func(p *prover) *term.Term { return p.first(c, e) })
}

func (p *prover) first(c Context, e *term.Term) *term.Term {
	e = p.head(c, e)
	if e.Op != term.Bind {
		x := term.Fresh("x", e.Elem(), c.Free(), e.Free)
		return p.valid(term.Binder(term.Bind, x, e, term.New(term.Return, x)))
	}
	for {
		p.tick()
		d := p.head(c, e.Args[0])
		if d.Op != term.Bind {
			return p.valid(e.With(e.X, d, e.Body()))
		}
		y := term.Fresh(d.X.Name, d.X.Type, e.Free, d.Free)
		e = p.valid(term.Binder(term.Bind, y, d.Args[0], e.With(e.X, d.At(y), e.Body())))
	}
}

// hasMass reports whether e is shown to have mass 1, or at most 1, under Ψ.
func (p *prover) hasMass(c Context, e *term.Term, want term.Mass) bool {
	if e.Mass <= want {
		return true
	}
	p.enter()
	defer func() { p.depth-- }()
	e = p.head(c, e)
	switch {
	case e.Mass <= want:
		return true
	case e.Op == term.Score && want == term.MassAtMostOne:
		return p.holds(c, term.New(term.LessEq, term.Zero, e.Args[0])) &&
			p.holds(c, term.New(term.LessEq, e.Args[0], term.One))
	case e.Op == term.Score:
		return p.holds(c, term.New(term.Equals, e.Args[0], term.One))
	case e.Op == term.Average:
		return p.hasMass(c, e.Args[0], want)
	case e.Op == term.If:
		if p.hasMass(c.Assume(e.Args[0]), e.Args[1], want) && p.hasMass(c.Assume(negate(e.Args[0])), e.Args[2], want) {
			return true
		}
	case e.Op == term.Bind:
		x, d, inner := term.Fresh(e.X.Name, e.X.Type, c.Free(), e.Free), e.Args[0], c
		if d.Op == term.Return {
			inner = c.Given(x, d.Args[0])
		}
		if p.hasMass(c, d, want) && p.hasMass(inner, p.valid(e.At(x)), want) {
			return true
		}
	}
	return p.holds(c, massIs(e, want))
}

// massIs returns the assertion E_{x ∼ e}[1] = 1, or ≤ 1.
func massIs(e *term.Term, m term.Mass) *term.Term {
	mass := term.Binder(term.Expect, term.Variable("x", e.Elem()), e, term.One)
	if m == term.MassOne {
		return term.New(term.Equals, mass, term.One)
	}
	return term.New(term.LessEq, mass, term.One)
}

func (p *prover) requireMass(c Context, e *term.Term, want term.Mass) {
	if !p.hasMass(c, e, want) {
		p.reject("the mass condition %s is not shown", massIs(e, want).Brief())
	}
}

// Mass derives Ψ ⊢ E_{x ∼ e}[1] = 1 from the form of e, and the masses of its parts.
func Mass(ctx context.Context, c Context, e *term.Term) (*Judgment, error) {
	return run(ctx, "Mass", c, terms{e}, func(p *prover) *Judgment {
		assertion := p.valid(massIs(e, term.MassOne))
		p.requireMass(c, e, term.MassOne)
		return p.conclude(c, nil, assertion)
	})
}

// Slice derives Ψ ⊢ e ∼ e′ | r1 = r2, where e′ is e without its first draw of
// the variable x (Proposition 176.10).
func Slice(ctx context.Context, c Context, program, x *term.Term) (*Judgment, error) {
	return run(ctx, "Slice", c, terms{program, x}, func(p *prover) *Judgment {
		var before []term.Draw
		e, usable := p.valid(program), c
		for p.valid(x); e.Op == term.Bind && !term.Equal(e.X, x); e = e.Body() {
			before = append(before, term.Draw{X: e.X, From: e.Args[0]})
			if c.Free().Has(e.X.Name) {
				usable = Context{} // from here on, Ψ is about another variable of that name
			}
		}
		if e.Op != term.Bind {
			p.reject("the program does not draw %s", x.Brief())
		} else if e.Body().Free.Has(x.Name) {
			p.reject("%s is free in the rest of the program, %s", x.Name, e.Body().Brief())
		}
		p.requireMass(usable, e.Args[0], term.MassOne)
		same := term.New(term.Equals, Result(0, 2, program.Type), Result(1, 2, program.Type))
		return p.conclude(c, terms{program, term.Prefix(before, e.Body())}, same)
	})
}

// fresh rejects the rule if the bound variable x is in one of the sets.
func (p *prover) fresh(x *term.Term, sets ...*term.Env) {
	if slices.ContainsFunc(sets, func(e *term.Env) bool { return e.Has(x.Name) }) {
		p.reject("the bound variable %s is not fresh: it is free in an assumption, the program, the event or a bound",
			x.Name)
	}
}

// happens returns an assertion that holds, under Ψ, in just the runs where the
// event of g does. Its variables are those of g and the random draws, whose names
// are not in Ψ.
func (p *prover) happens(g Goal) *term.Term {
	taken := p.join(g.Context.Free(), g.Event.Free)
	if end := g.Program.End(); end.Op == term.Return {
		// Usually no draw needs renaming, and no definition matters.
		e, defined := g.Program, false
		for ; e.Op == term.Bind && !taken.Has(e.X.Name); e = e.Body() {
			defined = defined || e.Args[0].Op == term.Return
		}
		if e == end {
			if a := p.simplify(g.Context, g.Event.At(end.Args[0])); !defined || a.Op == term.Truth {
				return a
			}
		}
		if v := p.propagate(g.Context, g.Program); v.Free == nil {
			return g.Event.At(v)
		}
	}
	s := g.Program.Open(taken)
	return g.Event.At(s.Result).Subst(s.Definitions())
}

// propagate carries constants through the definitions of a program that ends in
// a return. If what it then returns is closed, every run returns that.
func (p *prover) propagate(c Context, e *term.Term) *term.Term {
	s := simplifier{prover: p}
	set := func(name string, v *term.Term) {
		if !isConstant(v) {
			s.known = s.known.Without(name)
		} else if s.known.Get(name) != v {
			s.known = s.known.With(name, v)
		}
		clear(s.done)
	}
	for name, x := range e.Free.All() {
		set(name, p.simplify(c, x))
	}
	for ; e.Op == term.Bind; e = e.Body() {
		v := e.Args[0]
		if v.Op == term.Return {
			v = s.reduce(v.Args[0])
		}
		set(e.X.Name, v)
	}
	return s.reduce(e.Args[0])
}
