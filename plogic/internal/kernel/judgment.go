package kernel

import (
	"context"
	"slices"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/plogic/internal/term"
)

// A Judgment is Ψ ⊢ φ about no subject (PL), one (UPL) or two (RPL), with its
// derivation. Only conclude makes one; nil and the zero value prove nothing.
type Judgment struct {
	context   Context
	subjects  []*term.Term
	assertion *term.Term
	rule      string
	premises  []*Judgment
	call      Call
}

// A Call records how a judgment was made: by which function, and from which terms
// besides its own context and premises. To repeat the call is to check it.
type Call struct {
	Function string
	Terms    []*term.Term
}

// Call returns the last call of the derivation.
func (j *Judgment) Call() Call { return Call{j.call.Function, slices.Clone(j.call.Terms)} }

// Context returns Ψ.
func (j *Judgment) Context() Context { return j.context }

// Subjects returns the terms that the judgment is about.
func (j *Judgment) Subjects() []*term.Term { return slices.Clone(j.subjects) }

// Assertion returns φ, in which r, or r1 and r2, stand for the subjects.
func (j *Judgment) Assertion() *term.Term { return j.assertion }

// Rule names the last rule of the derivation.
func (j *Judgment) Rule() string { return j.rule }

// Premises returns the premises of that rule.
func (j *Judgment) Premises() []*Judgment { return slices.Clone(j.premises) }

// results names the distinguished variables for each number of subjects.
var results = [][]string{{}, {"r"}, {"r1", "r2"}}

// Result returns the variable that stands for subject i of n.
func Result(i, n int, typ *term.Type) *term.Term { return term.Variable(results[n][i], typ) }

// Variables returns Γ: the free variables, less those that stand for subjects.
func (j *Judgment) Variables() *term.Env {
	all, _ := term.Union(j.context.Free(), j.assertion.Free)
	for i, e := range j.subjects {
		all, _ = term.Union(all.Without(results[len(j.subjects)][i]), e.Free)
	}
	return all
}

// wellFormed checks that the parts of a judgment agree on the types of their
// variables, and that r occurs only in the assertion.
func (p *prover) wellFormed(c Context, subjects []*term.Term, assertion *term.Term) {
	if p.valid(assertion).Type.Kind != term.BoolKind {
		p.reject("%s is not an assertion", assertion.Brief())
	}
	work.Abort(c.Err())
	outside := c.Free()
	for _, e := range subjects {
		outside = p.join(outside, p.valid(e).Free)
	}
	p.join(outside, assertion.Free)
	for i, e := range subjects {
		r := Result(i, len(subjects), e.Type)
		p.join(r.Free, assertion.Free)
		if outside.Has(r.Name) {
			p.reject("%s stands for a subject, so it cannot be free in a subject or an assumption", r.Name)
		}
	}
}

func (p *prover) conclude(c Context, subjects []*term.Term, assertion *term.Term, premises ...*Judgment) *Judgment {
	p.wellFormed(c, subjects, assertion)
	return &Judgment{c, subjects, assertion, p.rule, slices.Clone(premises), p.call}
}

// premise checks that j was derived, and has n subjects unless n is negative.
func (p *prover) premise(j *Judgment, n int) *Judgment {
	if j == nil || j.assertion == nil {
		p.reject("a premise is the zero value, which proves nothing")
	} else if n >= 0 && len(j.subjects) != n {
		p.reject("a premise has %d subjects, not %d", len(j.subjects), n)
	}
	return j
}

// plain returns φ with the subjects in place of their variables.
func (p *prover) plain(c Context, subjects []*term.Term, assertion *term.Term) *term.Term {
	p.wellFormed(c, subjects, assertion)
	for i, e := range subjects {
		assertion = assertion.Replace(Result(i, len(subjects), e.Type), e)
	}
	return p.valid(assertion)
}

// Decide derives Ψ ⊢ φ by case analysis and arithmetic.
func Decide(ctx context.Context, c Context, assertion *term.Term) (*Judgment, error) {
	return run(ctx, "Decide", c, terms{assertion}, func(p *prover) *Judgment {
		p.require(c, p.plain(c, nil, assertion), "the assertion")
		return p.conclude(c, nil, assertion)
	})
}

// Plain is one half of Proposition 176.5: it puts the subjects into φ.
func Plain(j *Judgment) (*Judgment, error) {
	return run(context.Background(), "ToPL", Context{}, nil, func(p *prover) *Judgment {
		return p.conclude(p.premise(j, -1).context, nil, p.plain(j.context, j.subjects, j.assertion), j)
	})
}

// About is the other half: it takes one or two subjects out of φ.
func About(j *Judgment, assertion *term.Term, subjects ...*term.Term) (*Judgment, error) {
	rule := []string{"ToUPL", "ToRPL"}[len(subjects)-1]
	return run(context.Background(), rule, Context{}, append(terms{assertion}, subjects...), func(p *prover) *Judgment {
		if want := p.plain(p.premise(j, 0).context, subjects, assertion); !term.Equal(want, j.assertion) {
			p.reject("the premise proves %s, not %s", j.assertion.Brief(), want.Brief())
		}
		return p.conclude(j.context, slices.Clone(subjects), assertion, j)
	})
}

// Name repeats j, and calls that step by the name of a variable. It shows where a
// derived rule ends.
func Name(j *Judgment, name *term.Term) (*Judgment, error) {
	return run(context.Background(), "Name", Context{}, terms{name}, func(p *prover) *Judgment {
		if p.valid(name).Op != term.Var {
			p.reject("%s is not a name", name.Brief())
		}
		p.rule = name.Name
		return p.conclude(p.premise(j, -1).context, j.subjects, j.assertion, j)
	})
}

// A Goal is the weight Pr_{x ∼ Program}[q(x)] under Ψ, where Event is λx. q(x).
type Goal struct {
	Context Context
	Program *term.Term
	Event   *term.Term
}

// AtMost returns the assertion Pr_{x ∼ r}[q(x)] ≤ bound.
func (g Goal) AtMost(bound *term.Term) *term.Term {
	return term.New(term.LessEq, term.Binder(term.Pr, g.Event.X, Result(0, 1, g.Program.Type), g.Event.Body()), bound)
}

// Bound reads a UPL judgment that the weight of a goal is at most, or is, some
// term. The term is nil if the judgment has another form.
func (j *Judgment) Bound() (Goal, *term.Term) {
	if j == nil || len(j.subjects) != 1 {
		return Goal{}, nil
	}
	return readBound(j.context, j.subjects[0], j.assertion, term.Equals)
}

func readBound(c Context, subject, a *term.Term, also term.Op) (Goal, *term.Term) {
	if a.Op != term.LessEq && a.Op != also || a.Args[0].Op != term.Pr {
		return Goal{}, nil
	}
	pr, bound, r := a.Args[0], a.Args[1], results[1][0]
	event := term.Binder(term.Lambda, pr.X, pr.Body())
	if d := pr.Args[0]; d.Op != term.Var || d.Name != r || event.Free.Has(r) || bound.Free.Has(r) {
		return Goal{}, nil
	}
	return Goal{c, subject, event}, bound
}

func (p *prover) bound(j *Judgment) (Goal, *term.Term) {
	g, bound := p.premise(j, 1).Bound()
	if bound == nil {
		p.reject("the premise %s is not of the form Pr_{x ∼ r}[q] ≤ a, with r in neither q nor a", j.assertion.Brief())
	}
	return g, bound
}

// goal checks that the parts of g fit together.
func (p *prover) goal(g Goal) Goal {
	if p.valid(g.Event).Op != term.Lambda || g.Event.Free.Has(results[1][0]) {
		p.reject("%s is not an event without r", g.Event.Brief())
	}
	p.valid(g.Program)
	p.wellFormed(g.Context, []*term.Term{g.Program}, g.AtMost(term.Zero))
	return g
}

// bounded concludes that the weight of g is at most the bound.
func (p *prover) bounded(g Goal, bound *term.Term, premises ...*Judgment) *Judgment {
	return p.conclude(g.Context, []*term.Term{p.valid(g.Program)}, g.AtMost(p.simplify(Context{}, bound)), premises...)
}
