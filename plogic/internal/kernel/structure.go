package kernel

import (
	"context"
	"slices"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/plogic/internal/term"
)

// Cut restates j under Ψ. Each assumption of j must follow from Ψ and the lemmas,
// and each assumption of a lemma from Ψ and the lemmas before it. With no lemmas
// this is weakening of the context.
func Cut(ctx context.Context, c Context, j *Judgment, lemmas ...*Judgment) (*Judgment, error) {
	return run(ctx, "Cut", c, nil, func(p *prover) *Judgment {
		known := c
		for _, lemma := range lemmas {
			p.entail(known, p.premise(lemma, -1).context)
			known = known.Assume(p.plain(lemma.context, lemma.subjects, lemma.assertion))
			work.Abort(known.Err())
		}
		p.entail(known, p.premise(j, -1).context)
		return p.conclude(c, j.subjects, j.assertion, append([]*Judgment{j}, lemmas...)...)
	})
}

// entail rejects the rule unless every assumption of wanted follows from c.
func (p *prover) entail(c, wanted Context) {
	listed := facts{}
	for _, a := range c.Assumptions() {
		listed.add(a, term.True)
	}
	for _, a := range wanted.Assumptions() {
		if listed.value(a) != term.True {
			p.require(c, a, "the assumption")
		}
	}
}

// Instantiate puts the term v for the free variable x throughout j.
func Instantiate(ctx context.Context, j *Judgment, x, v *term.Term) (*Judgment, error) {
	return run(ctx, "Instantiate", Context{}, terms{x, v}, func(p *prover) *Judgment {
		p.valid(term.New(term.Apply, term.Binder(term.Lambda, x, x), v)) // so x is a variable of the type of v
		for _, r := range results[len(p.premise(j, -1).subjects)] {
			if x.Name == r || v.Free.Has(r) {
				p.reject("%s stands for a subject, so it can neither be replaced nor brought in", r)
			}
		}
		var c Context
		for _, a := range j.context.Assumptions() {
			c = c.Assume(a.Instantiate(x, v))
		}
		subjects := slices.Clone(j.subjects)
		for i, e := range subjects {
			subjects[i] = e.Instantiate(x, v)
		}
		return p.conclude(c, subjects, j.assertion.Instantiate(x, v), j)
	})
}

// Discharge turns Ψ, a ⊢ φ into Ψ ⊢ a ⇒ φ.
func Discharge(ctx context.Context, j *Judgment) (*Judgment, error) {
	return run(ctx, "Discharge", Context{}, nil, func(p *prover) *Judgment {
		c := p.premise(j, -1).context
		if c.link == nil {
			p.reject("the premise has no assumption")
		}
		return p.conclude(c.before, j.subjects, term.New(term.Implies, c.last, j.assertion), j)
	})
}

// Suppose turns Ψ ⊢ a ⇒ φ into Ψ, a ⊢ φ.
func Suppose(ctx context.Context, j *Judgment) (*Judgment, error) {
	return run(ctx, "Suppose", Context{}, nil, func(p *prover) *Judgment {
		a := p.premise(j, 0).assertion
		if a.Op != term.Implies {
			p.reject("%s is not an implication", a.Brief())
		}
		return p.conclude(j.context.Assume(a.Args[0]), nil, a.Args[1], j)
	})
}

// Generalize turns Ψ ⊢ φ into Ψ ⊢ ∀x. φ, if x is not free in Ψ.
func Generalize(ctx context.Context, j *Judgment, x *term.Term) (*Judgment, error) {
	return run(ctx, "Generalize", Context{}, terms{x}, func(p *prover) *Judgment {
		all := p.valid(term.Binder(term.Forall, x, p.premise(j, 0).assertion))
		p.fresh(x, j.context.Free())
		return p.conclude(j.context, nil, all, j)
	})
}

// Specialize turns Ψ ⊢ ∀x. φ into Ψ ⊢ φ[v/x].
func Specialize(ctx context.Context, j *Judgment, v *term.Term) (*Judgment, error) {
	return run(ctx, "Specialize", Context{}, terms{v}, func(p *prover) *Judgment {
		a := p.premise(j, 0).assertion
		if a.Op != term.Forall || !a.X.Type.Equal(p.valid(v).Type) {
			p.reject("%s does not begin with ∀ over the type of %s", a.Brief(), v.Brief())
		}
		return p.conclude(j.context, nil, a.Body().Instantiate(a.X, v), j)
	})
}

// Retype puts the types of the given terms for the type variables α, β, … of a PL
// judgment without assumptions.
func Retype(ctx context.Context, j *Judgment, samples ...*term.Term) (*Judgment, error) {
	return run(ctx, "Retype", Context{}, samples, func(p *prover) *Judgment {
		if p.premise(j, 0).context.link != nil {
			p.reject("the premise has assumptions")
		}
		types := make([]*term.Type, len(samples))
		for i, t := range samples {
			types[i] = p.valid(t).Type
		}
		return p.conclude(Context{}, nil, j.assertion.Retype(types), j)
	})
}

// axioms are the laws that the calculus of integrals lacks. They hold at all
// types α, β and γ.
var axioms = map[string]string{
	// The integral is monotone, and does not see an event of weight 0.
	"Monotone": `∀d:M[α]. ∀q:α → 2. ∀f:α → R. ∀g:α → R.
		Pr_{x ∼ d}[q(x)] ≤ 0 ⇒ (∀x:α. q(x) ∨ f(x) ≤ g(x)) ⇒ E_{x ∼ d}[f(x)] ≤ E_{x ∼ d}[g(x)]`,
	// Independent draws may be made in either order.
	"Fubini": `∀d:M[α]. ∀e:M[β]. ∀k:α → β → M[γ]. (x ← d; y ← e; k(x)(y)) = (y ← e; x ← d; k(x)(y))`,
	// These three define loops and averages.
	"LoopZero": `∀d:M[α]. ∀k:α → M[α]. d = loop_{0, s ∼ d}[k(s)]`,
	"LoopStep": `∀d:M[α]. ∀k:α → M[α]. ∀n:R.
		whole(n) ⇒ (s ← loop_{n, s ∼ d}[k(s)]; k(s)) = loop_{n + 1, s ∼ d}[k(s)]`,
	"Average": `∀d:M[α]. ∀h:α → R. ∀n:R. whole(n) ⇒ 0 < n ⇒
		(s ← loop_{n, s ∼ return 0}[x ← d; return s + h(x)]; return s / n) = mc_{n, x ∼ d}[h(x)]`,
	"Induction": `∀P:R → 2. ∀n:R.
		whole(n) ⇒ P(0) ⇒ (∀i:R. whole(i) ⇒ i + 1 ≤ n ⇒ P(i) ⇒ P(i + 1)) ⇒ P(n)`,
	// A power of c > 0 is positive. It rises with the exponent if c ≥ 1, and else falls.
	"Power": `∀c:R. ∀x:R. ∀y:R. 0 < c ⇒ 0 < c^x ∧ (1 ≤ c ∧ x ≤ y ∨ c ≤ 1 ∧ y ≤ x ⇒ c^x ≤ c^y)`,
	// A whole power of any base is a product.
	"PowerStep": `∀c:R. ∀n:R. whole(n) ⇒ c^(n + 1) = c · c^n`,
}

// Axiom derives the axiom of that name.
func Axiom(ctx context.Context, name string) (*Judgment, error) {
	return run(ctx, name, Context{}, nil, func(p *prover) *Judgment {
		if axioms[name] == "" {
			p.reject("there is no such rule")
		}
		assertion, err := term.Parse(axioms[name], nil)
		work.Abort(err)
		return p.conclude(Context{}, nil, assertion)
	})
}
