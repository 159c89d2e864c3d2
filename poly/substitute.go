package poly

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
)

// Substitute replaces the named variables by their images, all at once. Other
// variables stay, and names that do not occur in p are ignored.
func (p *Poly) Substitute(ctx context.Context, images map[string]*Poly) (*Poly, error) {
	return run(ctx, func(c *calc) (*Poly, error) {
		s := substitution{calc: c, p: p.orZero(), powers: map[mpoly.Power]*power{}}
		for _, name := range s.p.vars {
			image, ok := images[name]
			if !ok {
				image = Var(name)
			} else if image == nil {
				return nil, fmt.Errorf("the image of %q is nil", name)
			}
			s.images = append(s.images, image.orZero())
			if image.Len() == 1 {
				s.vars = append(s.vars, image.vars...)
			}
		}
		s.vars = sortedNames(s.vars)
		terms := make([]int, s.p.Len())
		for i := range terms {
			terms[i] = i
		}
		return s.sum(terms, 0)
	}, p)
}

// A substitution replaces term by term the variables whose images are single
// terms, and the others by products of polynomials.
type substitution struct {
	*calc
	p      *Poly
	images []*Poly  // of each variable of p
	vars   []string // of the images that are single terms
	powers map[mpoly.Power]*power
}

// A power is a power of an image, with its monomial in vars if it is one term.
type power struct {
	*Poly
	monomial mpoly.Monomial
}

func (s *substitution) simple(x mpoly.Power) bool { return s.images[x.Var].Len() == 1 }

func (s *substitution) power(x mpoly.Power) (*power, error) {
	if known, ok := s.powers[x]; ok {
		return known, nil
	}
	p, err := s.pow(s.images[x.Var], x.Exp)
	if err != nil {
		return nil, err
	}
	result := &power{Poly: p}
	if s.simple(x) {
		result.monomial = rename(p.terms.key(0).powers(nil), indices(s.vars, p.vars))
	}
	s.powers[x] = result
	return result, nil
}

// sum adds the images of some terms, leaving out the powers before variable from
// that need a product. It groups them by the next, so that each multiplies once.
func (s *substitution) sum(terms []int, from int) (*Poly, error) {
	var done []int
	var powers mpoly.Monomial
	groups := map[mpoly.Power][]int{}
	for _, i := range terms {
		powers = s.p.terms.key(i).powers(powers)
		if j := slices.IndexFunc(powers, func(x mpoly.Power) bool { return x.Var >= from && !s.simple(x) }); j < 0 {
			done = append(done, i)
		} else {
			groups[powers[j]] = append(groups[powers[j]], i)
		}
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
	}
	first, err := s.simpleParts(done)
	if err != nil || len(groups) == 0 {
		return first, err
	}
	keys := slices.SortedFunc(maps.Keys(groups), func(x, y mpoly.Power) int { return cmp.Or(x.Var-y.Var, x.Exp-y.Exp) })
	return s.total(0, len(keys)+1, func(i int) (*Poly, error) {
		if i == len(keys) {
			return first, nil
		}
		factor, err := s.power(keys[i])
		if err != nil || factor.IsZero() {
			return zero, err
		}
		part, err := s.sum(groups[keys[i]], keys[i].Var+1)
		if err != nil {
			return nil, err
		}
		return s.mul(part, factor.Poly)
	})
}

// simpleParts sums the images of some terms, leaving out the other variables.
func (s *substitution) simpleParts(terms []int) (*Poly, error) {
	b := builder{vars: s.vars}
	var powers, image mpoly.Monomial
	var top, bottom, view big.Int
	for _, i := range terms {
		top.Set(s.p.terms.coeff(i, &view))
		bottom.Set(s.p.den)
		powers, image = s.p.terms.key(i).powers(powers), image[:0]
		for _, x := range powers {
			if !s.simple(x) {
				continue
			}
			factor, err := s.power(x)
			if err != nil {
				return nil, err
			}
			top.Mul(&top, factor.terms.coeff(0, &view))
			bottom.Mul(&bottom, factor.den)
			image = append(image, factor.monomial...)
			if err := s.fits(0, float64(max(top.BitLen(), bottom.BitLen())), 0); err != nil {
				return nil, err
			}
		}
		if err := cmp.Or(b.add(&top, &bottom, image), s.ctx.Err()); err != nil {
			return nil, err
		}
	}
	return b.sum(s.calc)
}

// total sums part(i) over from ≤ i < to in a balanced tree, within the limits.
func (c *calc) total(from, to int, part func(int) (*Poly, error)) (*Poly, error) {
	if to-from == 1 {
		return part(from)
	}
	p, err := c.total(from, (from+to)/2, part)
	if err != nil {
		return nil, err
	}
	q, err := c.total((from+to)/2, to, part)
	if err != nil {
		return nil, err
	}
	// Each numerator may grow by the length of the other polynomial's denominator.
	growth := float64(p.Len())*float64(q.den.BitLen()/8) + float64(q.Len())*float64(p.den.BitLen()/8)
	if err := c.fits(0, 0, growth); err != nil {
		return nil, err
	}
	p = p.Add(q)
	return p, cmp.Or(c.fits(float64(p.Len()), float64(p.den.BitLen()), float64(p.terms.bytes())), c.ctx.Err())
}
