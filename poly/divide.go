package poly

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
)

// ErrNotDivisible reports a division that leaves a remainder.
var ErrNotDivisible = errors.New("the division is not exact")

// A ring holds polynomials in common variables, as package mpoly needs them.
type ring struct {
	mpoly.Ring
	vars []string
}

// inRing runs f in the ring of the operands. Dense steps take time and memory in
// proportion to a degree, so a degree counts against the limit on terms.
func inRing[T any](ctx context.Context, f func(ring) *T, operands ...*Poly) (*T, error) {
	return run(ctx, func(c *calc) (result *T, err error) {
		defer work.Catch(&err)
		var vars []string
		for _, p := range operands {
			if p.Degree() > c.limits.Terms {
				return nil, tooMany("for the degree in a division", c.limits.Terms)
			}
			vars = sortedNames(vars, p.Vars())
		}
		return f(ring{mpoly.NewRing(ctx, job.LimitError{What: "steps of a division", Limit: math.MaxInt}), vars}), nil
	}, operands...)
}

// split returns p as a number times a primitive polynomial.
func (r ring) split(p *Poly) (*big.Rat, mpoly.Poly) {
	p = p.orZero()
	to, q := indices(r.vars, p.vars), make(mpoly.Poly, p.Len())
	var scratch big.Int
	for i := range q {
		q[i].Coeff = new(big.Int).Set(p.terms.coeff(i, &scratch))
		q[i].Mono = rename(p.terms.key(i).powers(nil), to)
	}
	return new(big.Rat).SetFrac(q.Content(), p.den), q.Primitive()
}

// join returns c·q.
func (r ring) join(c *big.Rat, q mpoly.Poly) *Poly {
	var terms list
	var product big.Int
	for _, t := range q {
		terms.push(appendKey(nil, t.Mono), product.Mul(c.Num(), t.Coeff))
	}
	return canonical(r.vars, terms, c.Denom())
}

// monic returns q divided by its first coefficient, or zero.
func (r ring) monic(q mpoly.Poly) *Poly {
	if len(q) == 0 {
		return zero
	}
	return r.join(new(big.Rat).SetFrac(one, q[0].Coeff), q)
}

// Quo returns p/q, or [ErrNotDivisible] if that is no polynomial.
func (p *Poly) Quo(ctx context.Context, q *Poly) (*Poly, error) {
	return inRing(ctx, func(r ring) *Poly {
		if q.IsZero() {
			work.Abort(errors.New("division by zero"))
		}
		a, f := r.split(p)
		b, g := r.split(q)
		quotient, divides := r.Quo(f, g)
		if !divides {
			work.Abort(ErrNotDivisible)
		}
		return r.join(a.Quo(a, b), quotient)
	}, p, q)
}

// GCD returns the greatest common divisor of p and q whose first coefficient is 1, or
// zero if both are zero.
func (p *Poly) GCD(ctx context.Context, q *Poly) (*Poly, error) {
	return inRing(ctx, func(r ring) *Poly {
		_, f := r.split(p)
		_, g := r.split(q)
		return r.monic(r.GCD(f, g))
	}, p, q)
}

// A Factor is a polynomial with its multiplicity.
type Factor struct {
	Poly         *Poly `json:"poly"`
	Multiplicity int   `json:"multiplicity"`
}

// SquareFree returns the square-free decomposition of p, which must not be zero: p is
// its first coefficient times the product of the powers of the factors. These are
// coprime, square-free and not constant, and have the first coefficient 1. Their
// multiplicities increase.
func (p *Poly) SquareFree(ctx context.Context) ([]Factor, error) {
	factors, err := inRing(ctx, func(r ring) *[]Factor {
		if p.IsZero() {
			work.Abort(errors.New("zero has no square-free decomposition"))
		}
		_, f := r.split(p)
		parts := r.SquareFree(f)
		slices.SortStableFunc(parts, func(a, b mpoly.Factor) int { return a.Exp - b.Exp })
		var factors []Factor
		for i, part := range parts {
			if i+1 < len(parts) && parts[i+1].Exp == part.Exp {
				parts[i+1].Poly = r.Mul(parts[i+1].Poly, part.Poly)
			} else {
				factors = append(factors, Factor{r.monic(part.Poly), part.Exp})
			}
		}
		return &factors
	}, p)
	if err != nil {
		return nil, err
	}
	return *factors, nil
}

// Resultant returns the determinant of the Sylvester matrix of p and q, as polynomials
// in the named variable. It is zero exactly if one of them is, or they share a factor
// with that variable.
func (p *Poly) Resultant(ctx context.Context, q *Poly, name string) (*Poly, error) {
	return inRing(ctx, func(r ring) *Poly {
		x, _ := indexOf(r.vars, name)
		a, f := r.split(p)
		b, g := r.split(q)
		// The matrix has deg g rows of the coefficients of p, and deg f of those of q.
		scale := func(a, b *big.Int) *big.Int {
			return r.Mul(r.Pow(mpoly.Const(a), g.DegreeIn(x)), r.Pow(mpoly.Const(b), f.DegreeIn(x)))[0].Coeff
		}
		return r.join(new(big.Rat).SetFrac(scale(a.Num(), b.Num()), scale(a.Denom(), b.Denom())), r.Resultant(f, g, x))
	}, p, q, Var(name))
}
