package kernel

import (
	"context"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/plogic/internal/term"
)

// A calculus rewrites a term, also under its binders, to one that has the same
// value for all values of the variables. It uses no assumption, so it has nothing
// to capture. Reals become polynomials, and integrals are worked out by
//
//	Pr_{x ∼ d}[q]                    = E_{x ∼ d}[if q then 1 else 0]
//	Var_{x ∼ d}[h]                   = E_{x ∼ d}[(h − E_{x ∼ d}[h])²]
//	E_{x ∼ (y ← d; e)}[h]            = E_{y ∼ d}[E_{x ∼ e}[h]]
//	E_{x ∼ if c then d else e}[h]    = if c then E_{x ∼ d}[h] else E_{x ∼ e}[h]
//	E_{x ∼ d}[h]                     = Σ weight(v)·h[v/x]       if d has few values v
//	E_{x ∼ d}[a·g + h]               = a·E_{x ∼ d}[g] + E_{x ∼ d}[h]   if x is not in a
//
// and two measures are equal if all their integrals are. A program is thus read
// from its end, as a weakest pre-expectation, and equal terms merge at each draw.
type calculus struct {
	*algebra
	logic   simplifier
	normals map[*term.Term]*term.Term
}

const (
	// maxUnrolled is the most rounds of a loop or an average that are written out.
	// A longer one is left whole, as lemmas about it expect.
	maxUnrolled = 32
	// maxListed is the most values of a type over which an unknown measure is
	// written as a sum. Each one is an unknown for the arithmetic.
	maxListed = 16
)

func (p *prover) newCalculus() *calculus {
	c := &calculus{algebra: p.newAlgebra(), logic: simplifier{prover: p}, normals: map[*term.Term]*term.Term{}}
	c.leaf = c.real
	return c
}

// Calculate derives Ψ ⊢ φ as Decide does, after working out the integrals in both.
func Calculate(ctx context.Context, psi Context, assertion *term.Term) (*Judgment, error) {
	return run(ctx, "Calculate", psi, terms{assertion}, func(p *prover) *Judgment {
		p.wellFormed(psi, nil, assertion)
		c := p.newCalculus()
		var normal Context
		for _, a := range psi.Assumptions() {
			normal = normal.Assume(c.normal(a))
		}
		work.Abort(normal.Err())
		goal := c.normal(assertion)
		if (literal{assertion, true}).comparesReals() {
			goal = c.inside(assertion) // a refusal then shows both sides
		}
		p.require(normal, goal, "the assertion "+assertion.Brief()+" worked out as")
		return p.conclude(psi, nil, assertion)
	})
}

// Normal returns t with its integrals worked out.
func Normal(ctx context.Context, t *term.Term) (*term.Term, error) {
	return run(ctx, "Calculate", Context{}, nil, func(p *prover) *term.Term {
		return p.newCalculus().normal(p.valid(t))
	})
}

func (c *calculus) normal(t *term.Term) *term.Term {
	if u := c.normals[t]; u != nil {
		return u
	}
	c.enter()
	var u *term.Term
	switch c.valid(t).Type.Kind {
	case term.RealKind:
		u = c.term(c.polynomial(t))
	case term.BoolKind:
		u = c.logic.reduce(c.valid(c.assertion(c.expose(t))))
	default:
		u = c.inside(c.expose(t))
	}
	c.depth--
	c.normals[t], c.normals[u] = u, u
	return u
}

// inside rewrites the arguments of t.
func (c *calculus) inside(t *term.Term) *term.Term {
	args := make([]*term.Term, len(t.Args))
	for i, a := range t.Args {
		args[i] = c.normal(a)
	}
	return c.valid(t.With(t.X, args...))
}

// expose reduces the applications, projections and conditionals at the top of t.
func (c *calculus) expose(t *term.Term) *term.Term {
	if c.valid(t).Op != term.If && t.Op != term.Apply && t.Op != term.Proj {
		return t
	}
	c.enter()
	defer func() { c.depth-- }()
	if t.Op == term.If {
		switch condition := c.normal(t.Args[0]); condition {
		case term.True:
			return c.expose(t.Args[1])
		case term.False:
			return c.expose(t.Args[2])
		default:
			return c.valid(t.With(nil, condition, t.Args[1], t.Args[2]))
		}
	}
	on := func(head *term.Term) *term.Term { return c.valid(t.With(nil, append(terms{head}, t.Args[1:]...)...)) }
	switch head := c.expose(t.Args[0]); head.Op {
	case term.Lambda:
		return c.expose(head.At(t.Args[1]))
	case term.Tuple:
		return c.expose(head.Args[t.Index])
	case term.If:
		return c.valid(term.New(term.If, head.Args[0], on(head.Args[1]), on(head.Args[2])))
	default:
		return on(head)
	}
}

func (c *calculus) assertion(t *term.Term) *term.Term {
	if t.Op != term.Equals && t.Op != term.LessEq && t.Op != term.Less {
		return c.inside(t)
	}
	left, right := t.Args[0], t.Args[1]
	switch left.Type.Kind {
	case term.RealKind: // the constant goes to the right, and all else to the left
		gap := c.minus(c.polynomial(left), c.polynomial(right))
		constant := polynomial{}
		if gap[""] != nil {
			constant = c.negative(scalar(gap[""]))
		}
		return term.New(t.Op, c.term(c.plus(gap, one, constant)), c.term(constant))
	case term.DistKind:
		if term.Equal(left, right) {
			return term.True
		}
		return c.sameMeasure(left, right)
	}
	return c.inside(t)
}

// sameMeasure says that d and e give each value the same weight or, if there are
// many values, each function the same integral.
func (c *calculus) sameMeasure(d, e *term.Term) *term.Term {
	x := term.Variable("x", d.Elem())
	agree := func(op term.Op, body *term.Term) *term.Term {
		return c.normal(term.New(term.Equals, term.Binder(op, x, d, body), term.Binder(op, x, e, body)))
	}
	if values := listed(x.Type); values != nil {
		for i, v := range values {
			values[i] = agree(term.Pr, term.New(term.Equals, x, v))
		}
		return term.Fold(term.And, values)
	}
	h := term.Fresh("h", term.NewType(term.FuncKind, x.Type, term.RealType), d.Free, e.Free)
	return term.Binder(term.Forall, h, agree(term.Expect, term.New(term.Apply, h, x)))
}

// listed returns the values of a first-order type that has few, and otherwise nil.
func listed(typ *term.Type) []*term.Term {
	if !typ.FirstOrder() || len(typ.Values()) > maxListed {
		return nil
	}
	return typ.Values()
}

// real converts a real term that is not arithmetic.
func (c *calculus) real(t *term.Term) polynomial {
	switch u := c.expose(t); {
	case u.Op == term.If:
		return c.branch(u.Args[0], c.polynomial(u.Args[1]), c.polynomial(u.Args[2]))
	case u.Op == term.Var, u.Op == term.Apply, u.Op == term.Proj:
		return c.atom(c.inside(u))
	case u != t:
		return c.polynomial(u)
	case t.Op == term.Pr:
		return c.integrate(t.X, t.Args[0], indicator(t.Body()))
	case t.Op == term.Variance:
		mean := c.normal(term.Binder(term.Expect, t.X, t.Args...))
		x := term.Fresh(t.X.Name, t.X.Type, t.Free)
		gap := term.New(term.Sub, t.At(x), mean)
		return c.integrate(x, t.Args[0], term.New(term.Mul, gap, gap))
	}
	return c.integrate(t.X, t.Args[0], t.Body())
}

// branch returns if q then yes else no, for a q in normal form.
func (c *calculus) branch(q *term.Term, yes, no polynomial) polynomial {
	switch {
	case q == term.True:
		return yes
	case q == term.False:
		return no
	case q.Op == term.Not:
		return c.branch(q.Args[0], no, yes)
	}
	return c.plus(no, one, c.times(c.atom(indicator(q)), c.minus(yes, no)))
}
