package poly

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"math/bits"

	"github.com/x/sltgeo/internal/exact/mpoly"
)

// Eval returns the value of p at a point that gives each of its variables a
// value. Other names in the point are ignored.
func (p *Poly) Eval(ctx context.Context, point map[string]*big.Rat) (*big.Rat, error) {
	return run(ctx, func(c *calc) (*big.Rat, error) { return c.eval(p.orZero(), point) }, p)
}

// An evaluation works in integers, since big.Rat would take a gcd after every step. Each
// term keeps its own denominator, and terms are added in a balanced tree, so that most
// sums are short.
type evaluation struct {
	*calc
	p      *Poly
	values []*big.Rat                  // by variable
	known  map[mpoly.Power][2]*big.Int // the numerators and denominators of some powers

	powers        mpoly.Monomial
	g, s, t, view big.Int
}

// mostKnown bounds the powers that are kept, and so their memory at 2·mostKnown·job.Limits.Bits.
const mostKnown = 1 << 10

// A fraction need not be in lowest terms.
type fraction struct{ num, den big.Int }

func (c *calc) eval(p *Poly, point map[string]*big.Rat) (*big.Rat, error) {
	e := &evaluation{calc: c, p: p, known: map[mpoly.Power][2]*big.Int{}}
	for _, name := range p.vars {
		if point[name] == nil {
			return nil, fmt.Errorf("no value for variable %q", name)
		}
		e.values = append(e.values, point[name])
	}
	if p.IsZero() {
		return new(big.Rat), nil
	}
	stack := make([]fraction, bits.Len(uint(p.Len()))+1) // one for each level of the tree
	if err := e.sum(0, p.Len(), stack); err != nil {
		return nil, err
	}
	return new(big.Rat).SetFrac(&stack[0].num, e.s.Mul(&stack[0].den, p.den)), nil
}

// sum sets stack[0] to the sum of the terms from ≤ i < to, but for the denominator of p.
func (e *evaluation) sum(from, to int, stack []fraction) error {
	if to-from == 1 {
		return e.term(from, &stack[0])
	}
	if err := e.sum(from, (from+to)/2, stack); err != nil {
		return err
	}
	if err := e.sum((from+to)/2, to, stack[1:]); err != nil {
		return err
	}
	x, y := &stack[0], &stack[1]
	if x.den.Cmp(&y.den) != 0 { // bring both to the least common denominator
		e.g.GCD(nil, nil, &x.den, &y.den)
		e.scale(&y.num, e.t.Quo(&x.den, &e.g))
		e.scale(&x.num, e.t.Quo(&y.den, &e.g))
		e.scale(&x.den, &e.t)
	}
	x.num.Add(&x.num, &y.num)
	return e.fits(0, float64(x.den.BitLen()), 0)
}

// scale multiplies z by a factor. In place, big.Int would allocate.
func (e *evaluation) scale(z, factor *big.Int) { z.Set(e.s.Mul(z, factor)) }

// term sets z to the value of term i.
func (e *evaluation) term(i int, z *fraction) error {
	z.num.Set(e.p.terms.coeff(i, &e.view))
	z.den.SetInt64(1)
	e.powers = e.p.terms.key(i).powers(e.powers)
	for _, x := range e.powers {
		num, den, err := e.power(x)
		if err != nil {
			return err
		}
		e.scale(&z.num, num)
		e.scale(&z.den, den)
		if err := e.fits(0, float64(max(z.num.BitLen(), z.den.BitLen())), 0); err != nil {
			return err
		}
	}
	return e.ctx.Err()
}

// power returns the value of a power of a variable. The numbers are shared.
func (e *evaluation) power(x mpoly.Power) (num, den *big.Int, err error) {
	value := e.values[x.Var]
	if x.Exp == 1 {
		return value.Num(), denominator(value), nil
	}
	if known, ok := e.known[x]; ok {
		return known[0], known[1], nil
	}
	num, errNum := e.powInt(value.Num(), x.Exp)
	den, errDen := e.powInt(denominator(value), x.Exp)
	if len(e.known) < mostKnown {
		e.known[x] = [2]*big.Int{num, den}
	}
	return num, den, cmp.Or(errNum, errDen)
}
