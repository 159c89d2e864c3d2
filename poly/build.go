package poly

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/exact/num"
)

// FromTerms returns the sum of the terms, whose powers index vars. Terms and
// powers may come in any order, repeat, or be zero, and the sequence may reuse
// their storage. The result has its own [Poly.Vars]: those that occur, sorted.
func FromTerms(vars []string, terms iter.Seq[Term]) (*Poly, error) {
	if terms == nil {
		return nil, fail(errors.New("nil sequence of terms"))
	}
	b := builder{vars: sortedNames(vars)}
	to, seen := indices(b.vars, vars), make([]bool, len(vars))
	for v, i := range to {
		if seen[i] {
			return nil, fail(fmt.Errorf("variable %q is listed twice", vars[v]))
		}
		seen[i] = true
	}
	return run(context.Background(), func(c *calc) (*Poly, error) {
		c.limits.Terms, c.limits.Bits = math.MaxInt, math.MaxInt // the caller has the terms already
		var powers mpoly.Monomial
		for t := range terms {
			if t.Coeff == nil {
				return nil, errors.New("a term has a nil coefficient")
			}
			powers = powers[:0]
			for _, x := range t.Powers {
				if x.Var < 0 || x.Var >= len(vars) {
					return nil, fmt.Errorf("a term has variable %d, but there are %d variables", x.Var, len(vars))
				}
				if x.Exp < 0 {
					return nil, fmt.Errorf("variable %q has the negative exponent %d", vars[x.Var], x.Exp)
				}
				powers = append(powers, mpoly.Power{Var: to[x.Var], Exp: x.Exp})
			}
			if err := b.add(t.Coeff.Num(), denominator(t.Coeff), powers); err != nil {
				return nil, err
			}
		}
		return b.sum(c)
	})
}

// denominator is x.Denom(), which allocates for some integers.
func denominator(x *big.Rat) *big.Int {
	if x.IsInt() {
		return one
	}
	return x.Denom()
}

// tidy sorts powers in place and joins those of the same variable.
func tidy(powers mpoly.Monomial) (mpoly.Monomial, error) {
	slices.SortFunc(powers, func(x, y mpoly.Power) int { return x.Var - y.Var })
	out, degree := powers[:0], 0
	for _, x := range powers {
		if x.Exp > MaxDegree-degree {
			return nil, errDegree
		}
		degree += x.Exp
		if n := len(out) - 1; n >= 0 && out[n].Var == x.Var {
			out[n].Exp += x.Exp
		} else {
			out = append(out, x)
		}
	}
	return out, nil
}

// A builder sums terms that come in any order.
type builder struct {
	vars    []string
	terms   list
	denOf   []int32 // for each term, the index of its denominator in dens
	dens    []*big.Int
	known   map[string]int32 // indexes dens by their bytes
	scratch []byte
}

// add adds the term num/den · Π powers, and overwrites powers.
func (b *builder) add(num, den *big.Int, powers mpoly.Monomial) error {
	powers, err := tidy(powers)
	if err != nil || num.Sign() == 0 {
		return err
	}
	if b.terms.bytes() > MaxBytes {
		return tooMany("bytes in a polynomial", MaxBytes)
	}
	b.scratch = appendKey(b.scratch[:0], powers)
	b.terms.push(b.scratch, num)
	b.denOf = append(b.denOf, b.intern(den))
	return nil
}

func (b *builder) intern(den *big.Int) int32 {
	if n := len(b.denOf); n > 0 && b.dens[b.denOf[n-1]].Cmp(den) == 0 {
		return b.denOf[n-1]
	}
	b.scratch = b.scratch[:0]
	for _, w := range den.Bits() {
		b.scratch = binary.LittleEndian.AppendUint64(b.scratch, uint64(w))
	}
	i, ok := b.known[string(b.scratch)]
	if !ok {
		if b.known == nil {
			b.known = map[string]int32{}
		}
		i = int32(len(b.dens))
		b.known[string(b.scratch)], b.dens = i, append(b.dens, new(big.Int).Set(den))
	}
	return i
}

// addPoly adds p, whose variables are among those of b.
func (b *builder) addPoly(p *Poly) error {
	to := indices(b.vars, p.vars)
	var powers mpoly.Monomial
	var c big.Int
	for i := range p.Len() {
		powers = rename(p.terms.key(i).powers(powers), to)
		if err := b.add(p.terms.coeff(i, &c), p.den, powers); err != nil {
			return err
		}
	}
	return nil
}

// sum returns the sum of the terms added.
func (b *builder) sum(c *calc) (*Poly, error) {
	var view, t, total big.Int
	den := big.NewInt(1)
	// Over the common denominator, each numerator may grow by its length, in bytes.
	grown := func() float64 { return float64(den.BitLen()/8) * float64(b.terms.len()) }
	for _, d := range b.dens {
		num.LCM(den, d)
		length := float64(den.BitLen())
		if err := cmp.Or(c.fits(0, length, grown()), c.spend(lcmWork(length, float64(d.BitLen())))); err != nil {
			return nil, err
		}
	}
	if err := c.spend(grown()); err != nil {
		return nil, err
	}
	factors := make([]big.Int, len(b.dens))
	for i, d := range b.dens {
		factors[i].Quo(den, d)
	}
	out, order := room(b.terms), sortedOrder(&b.terms)
	for n, e := range order {
		total.Add(&total, t.Mul(b.terms.coeff(e.index, &view), &factors[b.denOf[e.index]]))
		k := b.terms.key(e.index)
		if n+1 == len(order) || !bytes.Equal(k, b.terms.key(order[n+1].index)) {
			out.push(k, &total)
			total.SetInt64(0)
		}
		if n%pollEvery == 0 && c.ctx.Err() != nil {
			return nil, c.ctx.Err()
		}
	}
	return canonical(b.vars, out, den), c.fits(float64(out.len()), 0, 0)
}
