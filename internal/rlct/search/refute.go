package search

import (
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/proof"
)

// The tactics in this file show that polynomials have no common zero on the fibre.

// radical removes the multiplicities of the factors of one generator.
func (s *Search) radical(g *goal) []proof.Rule {
	for i, factors := range s.factorsOf(g) {
		root, power := mpoly.One(), 1
		for _, f := range factors {
			root, power = s.Mul(root, f.Poly), max(power, f.Exp)
		}
		if power > 1 {
			return only(proof.Radical{Gen: i, Root: root, Power: power})
		}
	}
	return nil
}

// groebner replaces the generators by a Gröbner basis. The graded order is the
// faster. The lexicographic one then yields polynomials in few variables, whose real
// roots can be counted.
func (s *Search) groebner(g *goal) []proof.Rule {
	c := &combiner{Ring: s.Ring, gens: slices.Clone(g.Gens)}
	switch g.purpose {
	case refuteGraded:
		c.buchberger(mpoly.Monomial.Compare)
	case refuteLex:
		c.buchberger(mpoly.Monomial.CompareLex)
	default:
		return nil
	}
	return only(proof.Combine{Steps: c.steps})
}

// buchberger makes the generators a reduced Gröbner basis, with zeros among them.
// It keeps them reduced by one another throughout, and takes the pair with the least
// common multiple next.
func (c *combiner) buchberger(order func(m, n mpoly.Monomial) int) {
	byOrder := func(s, t mpoly.Term) int { return order(s.Mono, t.Mono) }
	leads := make([]mpoly.Term, len(c.gens))
	var basis []int // the generators that are reduced
	var pairs [][2]int
	lcm := func(pair [2]int) mpoly.Monomial {
		m, n := leads[pair[0]].Mono, leads[pair[1]].Mono
		return m.Mul(n.Quo(m))
	}
	pending := indices(len(c.gens))
	for len(pending) > 0 || len(pairs) > 0 {
		mark := len(c.steps)
		isNew := len(pending) == 0
		if isNew {
			c.Charge(len(pairs), 4)
			next := slices.MinFunc(pairs, func(a, b [2]int) int { return lcm(a).Compare(lcm(b)) })
			pairs = slices.DeleteFunc(pairs, func(pair [2]int) bool { return pair == next })
			i, j := next[0], next[1]
			shift, place := lcm(next).Quo(leads[i].Mono).Poly(), len(c.gens)
			// The S-polynomial is a multiple of generator i, whose lead that of j then cancels.
			multiple := []proof.Multiple{{Gen: i, Times: shift}}
			c.steps = append(c.steps, proof.Combination{Target: place, Multiples: multiple})
			c.gens, leads = append(c.gens, c.Mul(shift, c.gens[i]).Primitive()), append(leads, mpoly.Term{})
			c.cancelTerm(place, slices.MaxFunc(c.gens[place], byOrder), j, leads[j])
			pending = []int{place}
		}
		i := pending[0]
		pending = pending[1:]
		c.reduceBy(i, basis, leads, byOrder)
		if len(c.gens[i]) == 0 {
			if isNew {
				c.steps, c.gens, leads = c.steps[:mark], c.gens[:i], leads[:i]
			}
			continue
		}
		if c.gens[i].IsConst() {
			return
		}
		leads[i] = slices.MaxFunc(c.gens[i], byOrder)
		isReducible := func(j int) bool { return leads[i].Mono.Divides(leads[j].Mono) }
		for _, j := range basis {
			switch {
			case isReducible(j):
				pending = append(pending, j)
			case len(leads[i].Mono.GCD(leads[j].Mono)) > 0: // coprime leads need no pair
				pairs = append(pairs, [2]int{i, j})
			}
		}
		isPending := func(j int) bool { return slices.Contains(pending, j) }
		pairs = slices.DeleteFunc(pairs, func(pair [2]int) bool { return isPending(pair[0]) || isPending(pair[1]) })
		basis = append(slices.DeleteFunc(basis, isReducible), i)
	}
}

// reduceBy cancels every term of generator i that a lead of the basis divides.
func (c *combiner) reduceBy(i int, basis []int, leads []mpoly.Term, byOrder func(s, t mpoly.Term) int) {
	for {
		c.Charge(1+len(c.gens[i]), 2+len(basis)/4)
		var greatest mpoly.Term
		divisor := -1
		for _, t := range c.gens[i] {
			if divisor >= 0 && byOrder(t, greatest) < 0 {
				continue
			}
			if k := slices.IndexFunc(basis, func(j int) bool { return leads[j].Mono.Divides(t.Mono) }); k >= 0 {
				greatest, divisor = t, basis[k]
			}
		}
		if divisor < 0 {
			return
		}
		c.cancelTerm(i, greatest, divisor, leads[divisor])
	}
}

// splitZeros splits on a factor of a generator.
func (s *Search) splitZeros(g *goal) []proof.Rule {
	for _, p := range g.Gens {
		if rule := s.splitFactor(g, p); rule != nil {
			return only(rule)
		}
	}
	return nil
}

// locus returns polynomials that vanish at the common zeros of the given ones on the
// fibre, the shortest first, or nil if it finds that there are none. It alternates
// Gröbner bases with dropping multiplicities and units.
func (s *Search) locus(g *goal, ps []mpoly.Poly) []mpoly.Poly {
	c := &combiner{Ring: s.Ring}
	for _, p := range ps {
		c.gens = append(c.gens, g.OnFibre(p))
	}
	graded, lex := mpoly.Monomial.Compare, mpoly.Monomial.CompareLex
	for _, order := range []func(m, n mpoly.Monomial) int{graded, graded, lex} {
		c.buchberger(order)
		c.gens = slices.DeleteFunc(c.gens, func(p mpoly.Poly) bool { return len(p) == 0 })
		for i, p := range c.gens {
			c.gens[i] = mpoly.One()
			for _, f := range s.factor(p) {
				if !g.IsUnit(s.Ring, f.Poly) {
					c.gens[i] = s.Mul(c.gens[i], f.Poly)
				}
			}
			if c.gens[i].IsConst() {
				return nil
			}
		}
	}
	slices.SortFunc(c.gens, mpoly.Poly.Compare)
	return c.gens
}
