package kernel

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/x/sltgeo/plogic/internal/term"
)

// integrate returns E_{x ∼ d}[h].
func (c *calculus) integrate(x, d, h *term.Term) polynomial {
	return c.polynomial(term.Fold(term.Mul, c.integrateProduct(x, d, terms{c.normal(h)})))
}

// integrateProduct returns E_{x ∼ d}[h₁·…·hₙ], again as a list of factors in normal
// form. A factor without x goes outside the integral. So the weights that separate
// draws receive are not multiplied out, which would take exponentially many terms.
func (c *calculus) integrateProduct(x, d *term.Term, factors terms) terms {
	c.enter()
	defer func() { c.depth-- }()
	c.spend(len(factors) / 16) // most factors are only looked at
	d = c.expose(d)
	varies := func(h *term.Term) bool { return h.Free.Has(x.Name) }
	if d.Mass == term.MassOne && !slices.ContainsFunc(factors, varies) {
		return factors
	}
	if d.Op != term.Bind {
		var outside terms
		inside := unity
		for _, h := range factors {
			if h.Free == nil || varies(h) { // constants go in, to keep the list short
				inside = c.times(inside, c.polynomial(h))
			} else {
				outside = append(outside, h)
			}
		}
		return append(outside, c.term(c.integrateDraw(x, d, c.term(inside))))
	}
	first := c.expose(d.Args[0])
	if first.Op == term.Return && !d.X.Type.FirstOrder() { // a function is needed before it is called
		return c.integrateProduct(x, d.At(first.Args[0]), factors)
	}
	y := d.X
	captured := func(h *term.Term) bool { return y.Name != x.Name && h.Free.Has(y.Name) }
	if slices.ContainsFunc(factors, captured) {
		y = term.Fresh(y.Name, y.Type, c.valid(term.Fold(term.Mul, factors)).Free, d.Free)
	}
	return c.integrateProduct(y, first, c.integrateProduct(x, d.At(y), factors))
}

// integrateDraw returns E_{x ∼ d}[h], where d is exposed and is not a bind.
func (c *calculus) integrateDraw(x, d, h *term.Term) polynomial {
	at := func(v *term.Term) polynomial { return c.polynomial(h.Replace(x, v)) }
	switch d.Op {
	case term.If:
		return c.branch(d.Args[0], c.integrate(x, d.Args[1], h), c.integrate(x, d.Args[2], h))
	case term.Score:
		return c.times(c.polynomial(term.New(term.Abs, d.Args[0])), at(term.Unit))
	case term.Observe:
		return c.branch(c.normal(d.Args[0]), at(term.Unit), polynomial{})
	case term.Loop, term.Average:
		n := c.normal(d.Args[1])
		if n.Op == term.Number && n.Num.Cmp(big.NewRat(maxUnrolled, 1)) <= 0 {
			return c.integrate(x, c.valid(d.With(d.X, d.Args[0], n, d.Body())).Unroll(), h)
		}
	}
	outcomes, proper := d.Outcomes(), term.True
	if d.Parametric() {
		outcomes, proper = parametric(d)
	} else if outcomes == nil {
		return c.unknown(x, c.normal(d), h)
	}
	sum := polynomial{}
	for _, o := range outcomes {
		c.add(sum, one, c.times(c.polynomial(o.Weight), at(o.Value)))
	}
	return c.branch(c.normal(proper), sum, polynomial{})
}

// parametric lists the outcomes of a draw whose weights are not constants, with the
// condition that they are probabilities. Where that fails, the draw has mass 0.
func parametric(d *term.Term) (outcomes []term.Outcome, proper *term.Term) {
	args := d.Args
	if d.Op == term.Coin {
		args = terms{term.False, term.New(term.Sub, term.One, args[0]), term.True, args[0]}
	}
	var weights, conditions terms
	for i := 0; i < len(args); i += 2 {
		outcomes = append(outcomes, term.Outcome{Value: args[i], Weight: args[i+1]})
		weights = append(weights, args[i+1])
		conditions = append(conditions, term.New(term.LessEq, term.Zero, args[i+1]))
	}
	conditions = append(conditions, term.New(term.Equals, term.Fold(term.Add, weights), term.One))
	return outcomes, term.Fold(term.And, conditions)
}

// unknown integrates against a measure that cannot be taken apart.
func (c *calculus) unknown(x, d, h *term.Term) polynomial {
	// One name for all bound variables lets equal integrands sort alike.
	y := term.Variable("ξ", x.Type)
	for k := 1; h.Free.Without(x.Name).Has(y.Name) || d.Free.Has(y.Name); k++ {
		y = term.Variable("ξ"+strconv.Itoa(k), x.Type)
	}
	if values := listed(x.Type); values != nil {
		return c.overValues(y, d, values, func(v *term.Term) polynomial { return c.polynomial(h.Replace(x, v)) })
	}
	sum, integrand := polynomial{}, c.separate(c.polynomial(h.Replace(x, y)))
	for _, m := range integrand.monomials() {
		constant, varying := m.split(func(z atom) bool { return c.terms[z].Free.Has(y.Name) })
		// The simplifier knows the mass of some measures, and the moments of others.
		integral := c.valid(term.Binder(term.Expect, y, d, c.term(polynomial{product(varying...): one})))
		value := c.logic.reduce(integral)
		if value.Op == term.Number {
			c.add(sum, integrand[m], c.times(polynomial{constant: one}, scalar(value.Num)))
		} else {
			c.add(sum, integrand[m], c.times(polynomial{constant: one}, c.atom(integral)))
		}
	}
	return sum
}

// overValues returns Σ Pr_{y ∼ d}[y = v]·h(v). If the mass is 1, it is taken as
// h(v₀) + Σ Pr_{y ∼ d}[y = v]·(h(v) − h(v₀)), in which one weight does not occur.
func (c *calculus) overValues(y, d *term.Term, values []*term.Term, h func(*term.Term) polynomial) polynomial {
	base := polynomial{}
	if d.Mass == term.MassOne {
		base = h(values[0])
	}
	sum := base
	for _, v := range values {
		weight := c.atom(term.Binder(term.Pr, y, d, c.normal(term.New(term.Equals, y, v))))
		sum = c.plus(sum, one, c.times(weight, c.minus(h(v), base)))
	}
	return sum
}

// separate writes the indicators of ∧ and ∨ in p by those of their operands, so
// that the integral of a product of independent events is a product.
func (c *calculus) separate(p polynomial) polynomial {
	for _, m := range p.monomials() {
		for _, x := range m.atoms() {
			if !isIndicator(c.terms[x]) {
				continue
			}
			q, value := c.terms[x].Args[0], polynomial(nil)
			switch q.Op {
			case term.And:
				value = c.branch(q.Args[0], c.branch(q.Args[1], unity, polynomial{}), polynomial{})
			case term.Or:
				value = c.branch(q.Args[0], unity, c.branch(q.Args[1], unity, polynomial{}))
			default:
				continue
			}
			return c.separate(c.substitute(p, x, func(k int) polynomial { return c.raise(value, k) }))
		}
	}
	return p
}
