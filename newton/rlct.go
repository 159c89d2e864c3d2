package newton

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/x/sltgeo/poly"
)

// OnOrthant takes the threshold over the points whose coordinates are all
// non-negative, and not over a full neighbourhood of the origin. A model's
// threshold is always taken there.
func OnOrthant() Option {
	return func(o *options) error {
		o.orthant = true
		return nil
	}
}

// MonomialPrior chooses the prior |m|, for a polynomial m with one term. Its
// variables must be among those of the problem. For exponents that are negative
// or fractions, use [Dirichlet].
func MonomialPrior(m *poly.Poly) Option {
	if m.Len() != 1 {
		return refuse("the prior has %d terms, so it is no monomial", m.Len())
	}
	alpha, vars := map[string]*big.Rat{}, m.Vars()
	for t := range m.Terms() {
		for _, x := range t.Powers {
			alpha[vars[x.Var]] = new(big.Rat).SetUint64(uint64(x.Exp) + 1)
		}
	}
	return Dirichlet(alpha)
}

// RLCT returns the real log canonical threshold of p at the origin: the first
// pole of ∫|p|^(−z)·prior over a small neighbourhood, and its order.
//
// The result is exact if one of the proofs in docs/thresholds.md applies, as one
// does to any polynomial in two variables on the plane under a constant prior,
// short of a few seconds' work. Otherwise it is the Newton pair, which is never
// before the true pair in the order of [Threshold.Compare]. The Reason says
// which. There is a Certificate whenever the pair is the Newton pair.
//
// The zero polynomial has (0, 1), and one with a constant term gives [ErrUnit].
func RLCT(ctx context.Context, p *poly.Poly, opts ...Option) (Threshold, error) {
	g, err := newGerm(ctx, p)
	if err != nil {
		return Threshold{}, failure(err)
	}
	t, err := threshold(ctx, g.vars, g.exponents, 0, opts, func(pr *prover, newton Threshold) (*proof, error) {
		g.newton = newton
		return pr.decide(g, false)
	})
	return t, failure(err)
}

// IdealRLCT returns the threshold of an ideal at the origin, which is that of
// the sum of the squares of its generators. Some authors give twice this λ. In
// all else it is like [RLCT]. An ideal of monomials is always exact.
func IdealRLCT(ctx context.Context, generators []*poly.Poly, opts ...Option) (Threshold, error) {
	vars, exponents, err := supportOf(ctx, generators)
	if err != nil {
		return Threshold{}, failure(err)
	}
	t, err := threshold(ctx, vars, exponents, 1, opts, func(pr *prover, newton Threshold) (*proof, error) {
		if !slices.ContainsFunc(generators, func(p *poly.Poly) bool { return p.Len() > 1 }) {
			return proved(newton, "the generators are monomials", 1), nil
		}
		return pr.ideal(generators)
	})
	return t, failure(err)
}

// threshold finds the Newton pair of the exponents times 2^shift, and then
// lets prove, which may return nil, confirm or replace it.
func threshold(ctx context.Context, vars []string, exponents []exponent, shift uint, opts []Option,
	prove func(*prover, Threshold) (*proof, error)) (Threshold, error) {
	o, err := newOptions(opts)
	if err != nil {
		return Threshold{}, err
	}
	alpha, err := o.prior(vars)
	if err != nil {
		return Threshold{}, err
	}
	t, _, err := newtonPair(ctx, vars, rowsOf(exponents, shift), alpha)
	if err != nil {
		return Threshold{}, err
	}
	if len(exponents) == 0 {
		t.Exact, t.Reason = true, "the function is zero, which has (0, 1) by convention"
		return t, nil
	}
	pr := &prover{ctx: ctx, options: o, work: MaxProofWork}
	found, err := prove(pr, t)
	switch {
	case pr.tolerate(err) != nil:
		return Threshold{}, err
	case found == nil:
		t.Reason = "terms may cancel on a compact face, and no proof applies"
		if pr.limit != nil {
			t.Reason += fmt.Sprintf(" within the limit of %d %s", pr.limit.Limit, pr.limit.What)
		}
		return t, nil
	case found.Compare(t) == 0:
		found.Certificate = t.Certificate
	default:
		found.Certificate = nil
	}
	return found.Threshold, nil
}

// supportOf returns the variables of the generators, in their natural order, and
// the exponents of all their terms.
func supportOf(ctx context.Context, generators []*poly.Poly) ([]string, []exponent, error) {
	index, exponents := map[string]int{}, make([]exponent, 0, len(generators))
	var seen []*poly.Poly
	var names []string
	var to []int
	for i, p := range generators {
		if p == nil {
			return nil, nil, fmt.Errorf("generator %d is nil", i+1)
		}
		to = to[:0]
		for _, name := range p.Vars() {
			k, ok := index[name]
			if !ok {
				k, index[name] = len(names), len(names)
				names, seen = append(names, name), append(seen, poly.Var(name))
			}
			to = append(to, k)
		}
		for t := range p.Terms() {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			exponents = append(exponents, exponent(t.Powers).renumber(to))
		}
	}
	vars := poly.Sum(seen...).Vars()
	to = make([]int, len(vars))
	for k, name := range vars {
		to[index[name]] = k
	}
	for _, s := range exponents {
		s.renumber(to)
	}
	return vars, exponents, nil
}

// renumber changes s in place, and returns it.
func (s exponent) renumber(to []int) exponent {
	for j := range s {
		s[j].Var = to[s[j].Var]
	}
	return s
}

// VerifyRLCT checks, without a solver, that the pair which c claims is the
// Newton pair of p under the prior that c states. That proves the claimed λ to
// be an upper bound, on a full neighbourhood and on the orthant. It does not
// prove the bound exact, which depends on the coefficients. A certificate that
// fails gives [ErrCertificate].
func VerifyRLCT(ctx context.Context, p *poly.Poly, c *Certificate) error {
	g, err := newGerm(ctx, p)
	if err != nil {
		return failure(err)
	}
	return failure(verifyExponents(ctx, g.vars, rowsOf(g.exponents, 0), c))
}

// VerifyIdealRLCT is [VerifyRLCT] for a certificate from [IdealRLCT], with the
// generators in the same order. If they are monomials, it proves the pair exact.
func VerifyIdealRLCT(ctx context.Context, generators []*poly.Poly, c *Certificate) error {
	vars, exponents, err := supportOf(ctx, generators)
	if err != nil {
		return failure(err)
	}
	return failure(verifyExponents(ctx, vars, rowsOf(exponents, 1), c))
}
