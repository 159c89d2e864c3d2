package kernel

import (
	"context"
	"math/big"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/plogic/internal/term"
)

// Ret derives Ψ ⊢ return v | φ by deciding φ[return v/r].
func Ret(ctx context.Context, c Context, v, assertion *term.Term) (*Judgment, error) {
	return run(ctx, "Ret", c, terms{v, assertion}, func(p *prover) *Judgment {
		subjects := []*term.Term{term.New(term.Return, v)}
		p.require(c, p.plain(c, subjects, assertion), "the premise")
		return p.conclude(c, subjects, assertion)
	})
}

// Coin derives Ψ ⊢ coin(p) | Pr_{x ∼ r}[x] = p.
func Coin(ctx context.Context, c Context, bias *term.Term) (*Judgment, error) {
	return run(ctx, "Coin", c, terms{bias}, func(p *prover) *Judgment {
		coin, x := p.valid(term.New(term.Coin, bias)), term.Variable("x", term.BoolType)
		if coin.Parametric() {
			p.reject("the bias %s is not a constant", bias.Brief())
		}
		pr := term.Binder(term.Pr, x, Result(0, 1, coin.Type), x)
		return p.conclude(c, []*term.Term{coin}, term.New(term.Equals, pr, bias))
	})
}

// Trivial bounds a goal by 0 if its event fails whatever is drawn, and else by
// 1 if its mass is at most 1. On a return, both are instances of Ret.
func Trivial(ctx context.Context, g Goal) (*Judgment, error) {
	return run(ctx, "Trivial", g.Context, terms{g.Program, g.Event}, func(p *prover) *Judgment {
		reduced := p.goal(g)
		reduced.Program = p.head(g.Context, g.Program)
		if reduced.Program.Op == term.Return {
			p.rule = "Ret"
		}
		if p.holds(g.Context, term.New(term.Not, p.happens(reduced))) {
			return p.bounded(g, term.Zero)
		}
		p.requireMass(g.Context, g.Program, term.MassAtMostOne)
		return p.bounded(g, term.One)
	})
}

// branch checks that j bounds the weight that e gives to the event wherever the
// assumptions inner hold. They are those of outer and at most one more; so are
// the assumptions of j. It returns the bound.
func (p *prover) branch(j *Judgment, outer, inner Context, event *term.Term, e ...*term.Term) *term.Term {
	work.Abort(inner.Err())
	g, bound := p.bound(j)
	if c := g.Context; !c.Equal(inner) && !c.Equal(outer) {
		if c.link == nil || !c.before.Equal(outer) {
			p.reject("a premise has other assumptions than the conclusion")
		}
		p.require(inner, c.last, "the premise's assumption")
	}
	if !term.Equal(g.Event, event) {
		p.reject("the premises are about different events, %s and %s", event.Brief(), g.Event.Brief())
	}
	if term.Equal(g.Program, e[0]) {
		return bound
	}
	for _, e := range e {
		if term.Equal(p.head(inner, g.Program), p.head(inner, e)) {
			return bound
		}
	}
	p.reject("a premise is about %s, not %s", g.Program.Brief(), e[len(e)-1].Brief())
	return nil
}

// Choice bounds x ← d; rest, where d is primitive, by Σ wᵢ·aᵢ. Premise i bounds
// rest by aᵢ when x is outcome i, of weight wᵢ. The premises call the draw x,
// or use the program's name for it if x is nil.
func Choice(ctx context.Context, c Context, program, x *term.Term, premises ...*Judgment) (*Judgment, error) {
	return run(ctx, "Choice", c, terms{program, x}, func(p *prover) *Judgment {
		e := p.first(c, program)
		outcomes := e.Args[0].Outcomes()
		if outcomes == nil {
			p.reject("the first draw is from %s, whose outcomes are not listed", e.Args[0].Brief())
		} else if len(outcomes) != len(premises) {
			p.reject("%s has %d outcomes, for %d premises", e.Args[0].Brief(), len(outcomes), len(premises))
		}
		g, _ := p.bound(premises[0])
		x = p.eigenvariable(x, e, c.Free(), g.Event.Free)
		rest, sum := p.valid(e.At(x)), make([]*term.Term, len(outcomes))
		for i, o := range outcomes {
			forms := []*term.Term{rest}
			if h, _ := p.bound(premises[i]); h.Program != rest {
				forms = append(forms, p.valid(rest.Replace(x, o.Value)))
			}
			bound := p.branch(premises[i], c, c.Given(x, o.Value), g.Event, forms...)
			p.fresh(x, bound.Free)
			sum[i] = term.New(term.Mul, o.Weight, bound)
		}
		return p.bounded(Goal{c, program, g.Event}, term.Fold(term.Add, sum), premises...)
	})
}

// eigenvariable returns the variable by which the premises know the draw of e.
func (p *prover) eigenvariable(x, e *term.Term, taken ...*term.Env) *term.Term {
	if x == nil {
		x = e.X
		if x.Name == term.Blank {
			x = term.Fresh(x.Name, x.Type, append(taken, e.Free)...)
		}
	} else if x.Op != term.Var || x.Name == term.Blank || !x.Type.Equal(e.X.Type) {
		p.reject("%s is not a variable of the type %v", x.Brief(), e.X.Type)
	}
	p.fresh(x, append(taken, e.Free)...)
	return x
}

// Bind bounds x ← e1; e2 by a1 + a2, from Pr_{e1}[φ] ≤ a1 and the bound a2 on e2
// when ¬φ(x). The runs with φ weigh at most a1 if e2 has mass at most 1, and
// the others at most a2 if e1 has and a2 ≥ 0. The variable x is as in Choice.
func Bind(ctx context.Context, program, x *term.Term, first, second *Judgment) (*Judgment, error) {
	return run(ctx, "Bind", Context{}, terms{program, x}, func(p *prover) *Judgment {
		g1, a1 := p.bound(first)
		g2, a2 := p.bound(second)
		c := g1.Context
		e := p.bind(p.head(c, program))
		p.branch(first, c, c, g1.Event, e.Args[0])
		x = p.eigenvariable(x, e, c.Free(), g1.Event.Free, g2.Event.Free, a2.Free)
		bad, rest := p.valid(g1.Event.At(x)), p.valid(e.At(x))
		p.branch(second, c, c.Assume(term.New(term.Not, bad)), g2.Event, rest)
		p.requireMass(c, e.Args[0], term.MassAtMostOne)
		if bad != term.False {
			p.requireMass(c.Assume(bad), rest, term.MassAtMostOne)
		}
		p.require(c, term.New(term.LessEq, term.Zero, a2), "the side condition")
		return p.bounded(Goal{c, program, g2.Event}, term.New(term.Add, a1, a2), first, second)
	})
}

func (p *prover) bind(e *term.Term) *term.Term {
	if e.Op != term.Bind {
		p.reject("%s is not a bind", e.Brief())
	}
	return e
}

// Skip is Bind with φ = ff, n times over: a bound that holds for every value of
// the first n draws, each of mass at most 1, holds for the program.
func Skip(ctx context.Context, program *term.Term, n int, rest *Judgment) (*Judgment, error) {
	count := term.Const(big.NewRat(int64(n), 1))
	return run(ctx, "Bind", Context{}, terms{program, count}, func(p *prover) *Judgment {
		p.call.Function = "Skip"
		g, bound := p.bound(rest)
		c, taken := g.Context, p.join(g.Context.Free(), g.Event.Free, bound.Free)
		e := p.head(c, program)
		for range n {
			p.bind(e)
			if taken != nil {
				p.fresh(e.X, taken)
			}
			p.requireMass(c, e.Args[0], term.MassAtMostOne)
			e = e.Body()
		}
		p.branch(rest, c, c, g.Event, e)
		return p.bounded(Goal{c, program, g.Event}, bound, rest)
	})
}

// Reassociate carries a UPL judgment about [First] of a program to the program.
func Reassociate(ctx context.Context, program *term.Term, j *Judgment) (*Judgment, error) {
	return run(ctx, "Reassociate", Context{}, terms{program}, func(p *prover) *Judgment {
		if e := p.first(p.premise(j, 1).context, program); !term.Equal(e, j.subjects[0]) {
			p.reject("the premise is about %s, not %s", j.subjects[0].Brief(), e.Brief())
		}
		return p.conclude(j.context, terms{program}, j.assertion, j)
	})
}

// If bounds a program by the larger of its bounds when a condition fails and
// when it holds.
func If(ctx context.Context, c Context, program, condition *term.Term, ifFalse, ifTrue *Judgment) (*Judgment, error) {
	return run(ctx, "If", c, terms{program, condition}, func(p *prover) *Judgment {
		g, _ := p.bound(ifFalse)
		a0 := p.branch(ifFalse, c, c.Assume(term.New(term.Not, condition)), g.Event, p.valid(program))
		a1 := p.branch(ifTrue, c, c.Assume(condition), g.Event, program)
		larger := term.New(term.If, term.New(term.LessEq, a0, a1), a1, a0)
		return p.bounded(Goal{c, program, g.Event}, larger, ifFalse, ifTrue)
	})
}

// Union bounds a disjunction of events by the sum of their bounds.
func Union(ctx context.Context, premises ...*Judgment) (*Judgment, error) {
	return run(ctx, "Union", Context{}, nil, func(p *prover) *Judgment {
		if len(premises) == 0 {
			p.reject("there is no premise")
		}
		g, _ := p.bound(premises[0])
		events, bounds := make([]*term.Term, len(premises)), make([]*term.Term, len(premises))
		var taken *term.Env
		for i, j := range premises {
			h, bound := p.bound(j)
			if !term.Equal(h.Program, g.Program) {
				p.reject("the premises are about different programs, %s and %s", g.Program.Brief(), h.Program.Brief())
			} else if !h.Context.Equal(g.Context) {
				p.reject("the premises have different assumptions")
			}
			events[i], bounds[i], taken = h.Event, bound, p.join(taken, h.Event.Free)
		}
		x := term.Fresh(g.Event.X.Name, g.Event.X.Type, taken)
		for i, q := range events {
			events[i] = q.At(x)
		}
		g.Event = p.valid(term.Binder(term.Lambda, x, term.Fold(term.Or, events)))
		return p.bounded(g, term.Fold(term.Add, bounds), premises...)
	})
}

// Weaken replaces the assertion of a judgment by one that it implies: a bound
// by a larger one on a smaller event, or by any consequence that is decided.
func Weaken(ctx context.Context, j *Judgment, assertion *term.Term) (*Judgment, error) {
	return run(ctx, "Weaken", Context{}, terms{assertion}, func(p *prover) *Judgment {
		c := p.premise(j, -1).context
		p.wellFormed(c, j.subjects, assertion)
		if g, bound := j.Bound(); bound != nil {
			if h, larger := readBound(c, g.Program, assertion, term.LessEq); larger != nil {
				x := term.Fresh(h.Event.X.Name, h.Event.X.Type, c.Free(), g.Event.Free, h.Event.Free)
				if !term.Equal(g.Event, h.Event) {
					p.require(c, term.New(term.Implies, h.Event.At(x), g.Event.At(x)), "the inclusion of events")
				}
				p.require(c, term.New(term.LessEq, bound, larger), "the comparison of bounds")
				return p.conclude(c, j.subjects, assertion, j)
			}
		}
		p.require(c, term.New(term.Implies, j.assertion, assertion), "the implication")
		return p.conclude(c, j.subjects, assertion, j)
	})
}

// Pushforward carries a bound to a program that makes the same draws and
// returns something else, if its event implies the premise's in every run.
func Pushforward(ctx context.Context, j *Judgment, program, event *term.Term) (*Judgment, error) {
	return run(ctx, "Pushforward", Context{}, terms{program, event}, func(p *prover) *Judgment {
		from, bound := p.bound(j)
		c := from.Context
		to := p.goal(Goal{c, program, event})
		e, f := p.head(c, program), p.head(c, from.Program)
		differ := func() { p.reject("%s does not make the same draws as %s", program.Brief(), from.Program.Brief()) }
		s := e.Open(p.join(c.Free(), f.Free, event.Free, from.Event.Free))
		t := f.OpenAs(func(i int, x *term.Term) *term.Term {
			if i >= len(s.Draws) || !x.Type.Equal(s.Draws[i].X.Type) {
				differ()
			}
			return s.Draws[i].X
		})
		for i, d := range s.Draws {
			if i >= len(t.Draws) || !term.Equal(d.From, t.Draws[i].From) {
				differ()
			}
		}
		implication := term.New(term.Implies, event.At(s.Result), from.Event.At(t.Result))
		p.require(c, implication.Subst(s.Definitions()), "the inclusion of events")
		return p.bounded(to, bound, j)
	})
}
