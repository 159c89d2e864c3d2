package newton

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/rlct"
	"github.com/x/sltgeo/internal/rlct/faces"
	"github.com/x/sltgeo/internal/rlct/named"
	"github.com/x/sltgeo/internal/rlct/polyhedron"
	"github.com/x/sltgeo/internal/rlct/proof"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/poly"
)

const (
	// MaxProofWork is the default of [WorkLimit]. It takes a second or two.
	MaxProofWork = 1 << 23
	// MaxPolyaDegree bounds the power of the multiplier in Pólya's certificate
	// that a face has no zero.
	MaxPolyaDegree = faces.MaxPolyaDegree
	// MaxEdgeDegree bounds the degree of an edge whose real roots are counted.
	MaxEdgeDegree = faces.MaxEdgeDegree
)

// RLCT returns the real log canonical threshold of p at the origin: the first
// pole of ∫|p|^(−z)·prior over a small neighbourhood, and its order.
//
// It looks for a [Proof] by blow-ups. If it finds none within the [WorkLimit], the
// result is an interval, and not an error. Its upper end is then at most the Newton
// pair, and has a Certificate if it is that pair.
//
// The zero polynomial has (0, 1), and one that does not vanish gives [ErrUnit].
func RLCT(ctx context.Context, p *poly.Poly, opts ...Option) (Threshold, error) {
	if p == nil {
		return Threshold{}, failure(errNilPolynomial)
	}
	t, err := threshold(work.NonNil(ctx), &proof.Problem{Generators: []*poly.Poly{p}}, nil, opts)
	return t, failure(err)
}

var errNilPolynomial = errors.New("the polynomial is nil")

// IdealRLCT returns the threshold of an ideal at the origin, which is that of
// the sum of the squares of its generators. Some authors give twice this λ. In
// all else it is like [RLCT]. An ideal of monomials is always exact.
func IdealRLCT(ctx context.Context, generators []*poly.Poly, opts ...Option) (Threshold, error) {
	ctx = work.NonNil(ctx)
	t, err := threshold(ctx, &proof.Problem{Generators: slices.Clone(generators), Ideal: true}, nil, opts)
	return t, failure(err)
}

// threshold completes a problem from the options and solves it. The truth, if it is
// not nil, is its point.
func threshold(ctx context.Context, problem *proof.Problem, truth map[string]*big.Rat,
	opts []Option) (Threshold, error) {
	o, err := readOptions(opts)
	if err != nil {
		return Threshold{}, err
	}
	if err := o.complete(problem, truth); err != nil {
		return Threshold{}, err
	}
	limit := cmp.Or(o.limit, MaxProofWork)
	var pair Threshold // the Newton pair, which is about the origin
	var result rlct.Result
	switch {
	case o.everywhere && o.point != nil:
		result, err = rlct.ProveEverywhere(ctx, problem, limit)
	case o.everywhere || o.point != nil || len(o.simplices) > 0:
		result, err = rlct.Prove(ctx, problem, limit, nil)
	default:
		var program *rlct.Newton
		pair, program, err = newtonProgram(ctx, problem)
		if err == nil {
			result, err = rlct.Prove(ctx, problem, limit, program)
		}
	}
	if err != nil {
		return Threshold{}, err
	}
	t, err := between(result.Interval, result.Proof)
	switch {
	case err != nil:
		return Threshold{}, err
	case t.Exact && t.Proof == nil:
		t.Reason = "the compact faces or Newton–Puiseux steps, for which no proof is stored"
	case !t.Exact && result.Limit != nil:
		t.Reason = fmt.Sprintf("no proof was found within the limit of %d %s", result.Limit.Limit, result.Limit.What)
	}
	if !t.Exact && t.Proof == nil {
		t.Reason += "; no proof is stored for the interval"
	}
	if t.Compare(pair) == 0 {
		t.Certificate = pair.Certificate
	}
	return t, nil
}

// newtonProgram returns the Newton pair of a problem, with its certificate.
func newtonProgram(ctx context.Context, problem *proof.Problem) (Threshold, *rlct.Newton, error) {
	vars := problem.Names()
	numbered, err := named.Numbered(ctx, vars, problem.Generators...)
	if err != nil {
		return Threshold{}, nil, err
	}
	terms, shift := mpoly.Monomials(numbered...), uint(0)
	if problem.Ideal {
		shift = 1
	}
	alpha := convert(problem.Parameters, func(x proof.Parameter) *big.Rat { return x.Alpha.Rat })
	pair, solution, err := newtonPair(ctx, vars, polyhedron.Rows(terms, shift), alpha)
	return pair, &rlct.Newton{Generators: numbered, Solution: solution}, err
}

// between returns the threshold that lies in an interval.
func between(v proof.Interval, p *proof.Proof) (Threshold, error) {
	if v.IsInfinite() {
		return Threshold{}, ErrUnit
	}
	t := Threshold{
		Multiplicity: v.Upper.M, Lower: num.Copy(v.Lower.Lambda), LowerMultiplicity: v.Lower.M, Exact: v.IsExact(),
		Reason: "no further rule applies",
	}
	if !v.Upper.IsInfinite() {
		t.Lambda = num.Copy(v.Upper.Lambda)
	}
	if p != nil {
		t.Proof = &Proof{p}
	}
	if t.Exact {
		t.Reason = "a stored proof"
	}
	return t, nil
}

// supportOf returns the variables of the generators, in their natural order, and
// the monomials of all their terms.
func supportOf(ctx context.Context, generators []*poly.Poly) ([]string, []mpoly.Monomial, error) {
	if i := slices.Index(generators, nil); i >= 0 {
		return nil, nil, fmt.Errorf("generator %d is nil", i+1)
	}
	vars := named.Vars(generators...)
	numbered, err := named.Numbered(ctx, vars, generators...)
	return vars, mpoly.Monomials(numbered...), err
}

// VerifyRLCT checks, without a solver, that the pair which c claims is the
// Newton pair of p under the prior that c states. That proves the claimed λ to
// be an upper bound, on a full neighbourhood and on the orthant. That it is exact
// is for a [Proof] to show. A certificate that fails gives [ErrCertificate].
func VerifyRLCT(ctx context.Context, p *poly.Poly, c *Certificate) error {
	if p == nil {
		return failure(errNilPolynomial)
	}
	return failure(verifyNewtonPair(work.NonNil(ctx), []*poly.Poly{p}, 0, c))
}

// VerifyIdealRLCT is [VerifyRLCT] for a certificate from [IdealRLCT], with the
// generators in the same order. If they are monomials, it proves the pair exact.
func VerifyIdealRLCT(ctx context.Context, generators []*poly.Poly, c *Certificate) error {
	return failure(verifyNewtonPair(work.NonNil(ctx), generators, 1, c))
}

func verifyNewtonPair(ctx context.Context, generators []*poly.Poly, shift uint, c *Certificate) error {
	vars, terms, err := supportOf(ctx, generators)
	if err != nil {
		return err
	}
	return verifyExponents(ctx, vars, polyhedron.Rows(terms, shift), c)
}
