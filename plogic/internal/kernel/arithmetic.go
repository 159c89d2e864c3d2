package kernel

import (
	"math/big"
	"slices"

	"github.com/x/sltgeo/plogic/internal/farkas"
	"github.com/x/sltgeo/plogic/internal/term"
)

// Comparisons of reals are refuted in four stages. Each replaces a system of
// constraints by consequences of it, or by cases that cover it.
//
//  1. |u| and 1/u are removed by cases on the sign of u.
//  2. p ≠ 0 has the cases p > 0 and p < 0.
//  3. An equation that gives an atom its value is substituted into the rest.
//  4. A combination of the inequalities with multipliers ≥ 0 is sought that reads
//     0 > 0. Monomials count as unknowns. If that fails and some are not linear,
//     their signs are added, and then the products of two inequalities.
//
// This is complete for linear arithmetic with absolute values.

// A relation compares a polynomial with 0.
type relation uint8

const (
	atLeastZero relation = iota
	aboveZero
	isZero
	notZero
)

type constraint struct {
	p polynomial
	relation
}

type system []constraint

func (s system) with(p polynomial, r relation) system {
	return append(slices.Clip(s), constraint{p, r})
}

// comparesReals reports whether the literal says something that arithmetic can use.
func (l literal) comparesReals() bool {
	switch l.atom.Op {
	case term.LessEq, term.Equals:
		return l.atom.Args[0].Type.Kind == term.RealKind
	}
	return l.atom.Op == term.Whole && l.holds
}

// system converts the literals, and adds what is known of the atoms by their form.
func (a *algebra) system(path []literal) (s system) {
	for _, l := range path {
		if !l.comparesReals() {
			continue
		}
		gap := a.polynomial(l.atom.Body())
		if l.atom.Op != term.Whole {
			gap = a.minus(gap, a.polynomial(l.atom.Args[0]))
		}
		switch {
		case l.atom.Op == term.Equals && l.holds:
			s = append(s, constraint{gap, isZero})
		case l.atom.Op == term.Equals:
			s = append(s, constraint{gap, notZero})
		case l.holds:
			s = append(s, constraint{gap, atLeastZero})
		default:
			s = append(s, constraint{a.negative(gap), aboveZero})
		}
	}
	for _, p := range a.squares {
		s = append(s, constraint{p, atLeastZero})
	}
	for x, t := range a.terms {
		p := polynomial{product(atom(x)): one}
		if t.Op == term.Pow && positiveNumber(t.Args[0]) {
			s = append(s, constraint{p, aboveZero})
		} else if nonnegative(t, signLevels) {
			s = append(s, constraint{p, atLeastZero})
		}
		if t.Op == term.Pr || t.Op == term.Expect && isIndicator(t.Body()) { // an event weighs at most the mass
			mass := a.atom(term.Binder(term.Expect, t.X, t.Args[0], term.One))
			s = append(s, constraint{a.minus(mass, p), atLeastZero})
			if t.Args[0].Mass <= term.MassAtMostOne {
				s = append(s, constraint{a.minus(unity, mass), atLeastZero})
			}
		}
	}
	return s
}

// absurd reports whether the comparisons on a path are shown to have no solution.
// Unless it is thorough, it tries only a combination of them as they stand.
func (p *prover) absurd(path []literal, thorough bool) bool {
	if !slices.ContainsFunc(path, literal.comparesReals) {
		return false
	}
	a := p.newAlgebra()
	s := a.system(path)
	if !thorough {
		return a.combines(s)
	}
	return a.bySigns(s, atom(len(a.terms)))
}

// bySigns refutes s by cases on the atoms |u| and 1/u before end, outermost first,
// and then on its disequations.
func (a *algebra) bySigns(s system, end atom) bool {
	if a.infeasible(a.solve(s)) {
		return true
	}
	for x := end; x > 0; {
		x--
		t := a.terms[x]
		if t.Op != term.Abs && t.Op != term.Div {
			continue
		}
		u := a.polynomial(t.Body())
		minusU := a.negative(u)
		if t.Op == term.Abs {
			self := x.polynomial()
			return a.bySigns(s.with(u, atLeastZero).with(a.minus(self, u), isZero), x) &&
				a.bySigns(s.with(minusU, aboveZero).with(a.plus(self, one, u), isZero), x)
		}
		return a.bySigns(s.with(u, isZero), x) &&
			a.bySigns(a.clear(s, x, u, unity).with(u, aboveZero), x) &&
			a.bySigns(a.clear(s, x, minusU, scalar(minusOne)).with(minusU, aboveZero), x)
	}
	// A convex set that lies in finitely many hyperplanes lies in one of them, so
	// it is enough to split one disequation at a time.
	return slices.ContainsFunc(s, func(c constraint) bool {
		return c.relation == notZero &&
			a.infeasible(a.solve(s.with(c.p, aboveZero))) &&
			a.infeasible(a.solve(s.with(a.negative(c.p), aboveZero)))
	})
}

// clear removes the atom x = sign/size, where size > 0. A constraint of degree n in
// x is multiplied by sizeⁿ, so that xᵏ becomes signᵏ·sizeⁿ⁻ᵏ.
func (a *algebra) clear(s system, x atom, size, sign polynomial) system {
	s = slices.Clone(s)
	for i, c := range s {
		n := c.p.degree(x)
		s[i].p = a.substitute(c.p, x, func(k int) polynomial { return a.times(a.raise(sign, k), a.raise(size, n-k)) })
	}
	return s
}

// solve eliminates each atom that an equation gives as a polynomial in the others.
func (a *algebra) solve(s system) system {
	s = slices.Clone(s)
	for again := true; again; {
		again = false
		for i := range s {
			x, value := a.definition(s[i])
			if value == nil {
				continue
			}
			again = true
			for k, c := range s {
				a.tick()
				if c.p.degree(x) > 0 {
					s[k].p = a.substitute(c.p, x, func(n int) polynomial { return a.raise(value, n) })
				}
			}
		}
	}
	return s
}

// definition reads c as x = value, where the value is free of x, or returns nil.
func (a *algebra) definition(c constraint) (x atom, value polynomial) {
	if c.relation != isZero {
		return 0, nil
	}
	for _, m := range slices.Backward(c.p.monomials()) {
		if atoms := m.atoms(); len(atoms) == 1 {
			factor := new(big.Rat).Quo(minusOne, c.p[m])
			value = a.plus(polynomial{m: one}, factor, c.p)
			if value.degree(atoms[0]) == 0 {
				return atoms[0], value
			}
		}
	}
	return 0, nil
}

// maxMultiplied bounds the inequalities that are multiplied in pairs, since the
// search for a combination then has quadratically many to choose from.
const maxMultiplied = 24

// infeasible is the fourth stage.
func (a *algebra) infeasible(s system) bool {
	if a.combines(s) {
		return true
	}
	products := polynomial{}
	for _, c := range s {
		for m := range c.p {
			if len(m.atoms()) > 1 {
				products[m] = one
			}
		}
	}
	if len(products) == 0 {
		return false
	}
	s = append(s, a.signs(s, products.monomials())...)
	if a.combines(s) {
		return true
	}
	factors := a.inequalities(s)
	if len(factors) > maxMultiplied {
		return false
	}
	for i, c := range factors {
		for _, d := range factors[i:] {
			s = append(s, constraint{a.times(c.p, d.p), min(c.relation, d.relation)})
		}
	}
	return a.combines(s)
}

// signs returns what follows about the monomials from the signs of their atoms.
func (a *algebra) signs(s system, monomials []monomial) (found system) {
	known := map[atom]*constraint{}
	for _, m := range monomials {
		// The product of the factors so far is ≥ 0, or > 0.
		whole, atoms := &constraint{unity, aboveZero}, m.atoms()
		for len(atoms) > 0 && whole != nil {
			x := atoms[0]
			if _, ok := known[x]; !ok {
				known[x] = a.sign(s, x)
			}
			switch factor := known[x]; {
			case factor != nil:
				whole, atoms = &constraint{a.times(whole.p, factor.p), min(whole.relation, factor.relation)}, atoms[1:]
			case len(atoms) > 1 && atoms[1] == x:
				square := polynomial{product(x, x): one}
				whole, atoms = &constraint{a.times(whole.p, square), atLeastZero}, atoms[2:]
			default:
				whole = nil
			}
		}
		if whole != nil {
			found = append(found, *whole)
		}
	}
	return found
}

// sign returns the strongest of ±x > 0 and ±x ≥ 0 that follows from s, or nil.
func (a *algebra) sign(s system, x atom) *constraint {
	for _, c := range []*big.Rat{one, minusOne} {
		p := polynomial{product(x): c}
		if !a.combines(s.with(a.negative(p), aboveZero)) {
			continue
		}
		if a.combines(s.with(a.negative(p), atLeastZero)) {
			return &constraint{p, aboveZero}
		}
		return &constraint{p, atLeastZero}
	}
	return nil
}

// inequalities writes an equation as two inequalities. A disequation is dropped,
// unless it is 0 ≠ 0, which becomes 0 > 0.
func (a *algebra) inequalities(s system) (all system) {
	for _, c := range s {
		switch {
		case len(c.p) == 0 && (c.relation == notZero || c.relation == aboveZero):
			all = append(all, constraint{c.p, aboveZero})
		case len(c.p) == 0, c.relation == notZero:
		case c.relation == isZero:
			all = append(all, constraint{c.p, atLeastZero}, constraint{a.negative(c.p), atLeastZero})
		default:
			all = append(all, c)
		}
	}
	return all
}

// combines reports whether a combination of the inequalities reads 0 > 0. The
// multipliers come from outside the kernel, so the sum is checked here.
func (a *algebra) combines(s system) bool {
	s = a.inequalities(s).with(unity, aboveZero)
	forms, strict := make([]map[monomial]*big.Rat, len(s)), make([]bool, len(s))
	for i, c := range s {
		a.spend(len(c.p))
		forms[i], strict[i] = c.p, c.relation == aboveZero
	}
	sum, positive := polynomial{}, false
	for i, y := range farkas.Multipliers(forms, strict, a.spend) {
		if y.Sign() <= 0 {
			return false
		}
		a.add(sum, y, s[i].p)
		positive = positive || s[i].relation == aboveZero
	}
	return positive && len(sum) == 0
}
