package search

import (
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/rlct/polyhedron"
	"github.com/x/sltgeo/internal/rlct/proof"
)

// The tactics in this file simplify the generators in the same coordinates.

func (s *Search) unit(g *goal) []proof.Rule {
	for i, p := range g.Gens {
		if g.IsUnit(s.Ring, p) {
			return only(proof.Unit{Gen: i})
		}
	}
	return nil
}

// refactor splits the members of U, and drops the factors that have no real zero.
func (s *Search) refactor(g *goal) []proof.Rule {
	var members []mpoly.Poly
	whole := &proof.State{Vars: g.Vars}
	for _, u := range g.NonZero {
		for _, f := range s.factor(u) {
			if !whole.IsUnit(s.Ring, f.Poly) && !slices.ContainsFunc(members, f.Equal) {
				members = append(members, f.Poly)
			}
		}
	}
	if slices.EqualFunc(members, g.NonZero, mpoly.Poly.Equal) {
		return nil
	}
	return only(proof.Refactor{NonZero: members})
}

// divide strips the factors that are evidently units.
func (s *Search) divide(g *goal) []proof.Rule {
	units, found := make([]mpoly.Poly, len(g.Gens)), false
	for i, p := range g.Gens {
		units[i] = mpoly.One()
		if len(p) == 1 {
			continue
		}
		for _, f := range s.factorsOf(g)[i] {
			if len(f.Poly) > 1 && g.IsUnit(s.Ring, f.Poly) {
				units[i], found = s.Mul(units[i], s.Pow(f.Poly, f.Exp)), true
			}
		}
	}
	if !found {
		return nil
	}
	return only(proof.Divide{Units: units})
}

// monomialsOf returns the generators that are monomials. None is 1.
func monomialsOf(g *goal) polyhedron.Set {
	set := polyhedron.Set{}
	for _, p := range g.Gens {
		if len(p) == 1 {
			set.Add(p[0].Mono)
		}
	}
	return set
}

func (s *Search) absorb(g *goal) []proof.Rule {
	set := monomialsOf(g)
	for _, p := range g.Gens {
		if len(p) > 1 && slices.ContainsFunc(p, func(t mpoly.Term) bool { return set.Divides(t.Mono) }) {
			return only(proof.Absorb{})
		}
	}
	return nil
}

// A combiner records changes of generators as it makes them.
type combiner struct {
	mpoly.Ring
	gens  []mpoly.Poly
	steps []proof.Combination
}

// cancelTerm subtracts a multiple of generator j from generator i, so that the
// term pivot of the former cancels the term t of the latter.
func (c *combiner) cancelTerm(i int, t mpoly.Term, j int, pivot mpoly.Term) {
	ratio := new(big.Rat).SetFrac(t.Coeff, pivot.Coeff)
	scale := mpoly.Const(ratio.Denom())
	multiple := mpoly.Poly{{Coeff: ratio.Neg(ratio).Num(), Mono: t.Mono.Quo(pivot.Mono)}}
	c.gens[i] = c.Mul(scale, c.gens[i]).Add(c.Mul(multiple, c.gens[j])).Primitive()
	c.steps = append(c.steps, proof.Combination{
		Target: i, Multiples: []proof.Multiple{{Gen: i, Times: scale}, {Gen: j, Times: multiple}},
	})
}

func (c *combiner) size() int { return (&proof.State{Gens: c.gens}).Size() }

// reduce shortens the generators by subtracting multiples of one another.
func (s *Search) reduce(g *goal) []proof.Rule {
	c := &combiner{Ring: s.Ring, gens: slices.Clone(g.Gens)}
	c.echelon()
	if c.size() >= g.Size() {
		c.gens, c.steps = slices.Clone(g.Gens), nil
	}
	for i := range c.gens {
		for j := range c.gens {
			for i != j && c.shorten(i, j) {
			}
		}
	}
	if len(c.steps) == 0 {
		return nil
	}
	return only(proof.Combine{Steps: c.steps})
}

// echelon is Gauss–Jordan elimination on the coefficients, with the lowest terms as
// pivots. It turns probabilities into moments, and moments into centred ones.
func (c *combiner) echelon() {
	done := make([]bool, len(c.gens))
	lowest := func(i int) mpoly.Term { return c.gens[i][len(c.gens[i])-1] }
	for {
		j := -1
		for i, p := range c.gens {
			if done[i] || len(p) == 0 {
				continue
			}
			if j < 0 || lowest(i).Mono.Compare(lowest(j).Mono) < 0 {
				j = i
			}
		}
		if j < 0 {
			return
		}
		done[j] = true
		c.Charge(len(c.gens), 1)
		for i, p := range c.gens {
			if coeff := p.Coeff(lowest(j).Mono); i != j && coeff.Sign() != 0 {
				c.cancelTerm(i, mpoly.Term{Coeff: coeff, Mono: lowest(j).Mono}, j, lowest(j))
			}
		}
	}
}

// shorten looks for a multiple of generator j by one term that shortens generator i.
func (c *combiner) shorten(i, j int) bool {
	p, q := c.gens[i], c.gens[j]
	if len(q) == 0 || len(q) >= 2*len(p) {
		return false
	}
	c.Charge(1+len(p)/8, 1)
	for _, pivot := range []mpoly.Term{q[len(q)-1], q[0]} {
		for _, t := range p {
			if pivot.Mono.Divides(t.Mono) && c.gains(p, t, q, pivot) {
				c.cancelTerm(i, t, j, pivot)
				return true
			}
		}
	}
	return false
}

// gains reports whether p gets shorter if t/pivot times q is subtracted.
func (c *combiner) gains(p mpoly.Poly, t mpoly.Term, q mpoly.Poly, pivot mpoly.Term) bool {
	shift, gain := t.Mono.Quo(pivot.Mono), 0
	var left, right big.Int
	for k, u := range q {
		c.Charge(2, 1)
		switch coeff := p.Coeff(u.Mono.Mul(shift)); {
		case coeff.Sign() == 0:
			gain--
		case left.Mul(coeff, pivot.Coeff).Cmp(right.Mul(t.Coeff, u.Coeff)) == 0:
			gain++
		}
		if gain+len(q)-1-k <= 0 {
			return false
		}
	}
	return true
}

func (s *Search) sum(g *goal) []proof.Rule {
	if len(g.Groups()) < 2 {
		return nil
	}
	return only(proof.Sum{})
}

// product splits off the common factors that are linked to one of them, if they are
// not linked to the rest.
func (s *Search) product(g *goal) []proof.Rule {
	factors := s.factorsOf(g)
	var common, others []mpoly.Poly
	for _, f := range factors[0] {
		if !slices.ContainsFunc(factors, func(list []mpoly.Factor) bool { return !hasFactor(list, f) }) {
			common = append(common, s.Pow(f.Poly, f.Exp))
		}
	}
	if len(common) == 0 {
		return nil
	}
	for _, list := range factors {
		for _, f := range list {
			if !slices.ContainsFunc(common, s.Pow(f.Poly, f.Exp).Equal) {
				others = append(others, f.Poly)
			}
		}
	}
	for i := range common {
		factor, rest := common[i], slices.Delete(slices.Clone(common), i, i+1)
		for k := 0; k < len(rest); k++ {
			if !g.AreUnlinked(factor, rest[k:k+1]) {
				factor, rest, k = s.Mul(factor, rest[k]), slices.Delete(rest, k, k+1), -1
			}
		}
		if len(rest)+len(others) > 0 && g.AreUnlinked(factor, others) {
			return only(proof.Product{Factor: factor})
		}
	}
	return nil
}

func hasFactor(list []mpoly.Factor, f mpoly.Factor) bool {
	return slices.ContainsFunc(list, func(h mpoly.Factor) bool { return h.Exp == f.Exp && h.Equal(f.Poly) })
}

func (s *Search) power(g *goal) []proof.Rule {
	k := 0
	for _, f := range slices.Concat(s.factorsOf(g)...) {
		k = num.GCD(k, f.Exp)
	}
	if k < 2 {
		return nil
	}
	rule := proof.Power{K: k}
	for _, factors := range s.factorsOf(g) {
		root := mpoly.One()
		for _, f := range factors {
			root = s.Mul(root, s.Pow(f.Poly, f.Exp/k))
		}
		rule.Roots = append(rule.Roots, root)
	}
	return only(rule)
}
