package poly

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/mpoly"
)

// Pow returns p^k for k ≥ 0, with 0^0 = 1. It refuses at once a power whose
// size, if no terms cancel, is beyond the limits.
func (p *Poly) Pow(ctx context.Context, k int) (*Poly, error) {
	return run(ctx, func(c *calc) (*Poly, error) { return c.pow(p, k) }, p)
}

func (c *calc) pow(p *Poly, k int) (*Poly, error) {
	switch {
	case k < 0:
		return nil, fmt.Errorf("negative exponent %d", k)
	case k == 0:
		return Int(1), nil
	case k == 1 || p.IsZero():
		return p.orZero(), nil
	case p.Degree() > MaxDegree/k:
		return nil, errDegree
	}
	// No numerator of p^k exceeds the k-th power of the sum of those of p, in absolute value.
	var norm, view big.Int
	for i := range p.Len() {
		norm.Add(&norm, view.Abs(p.terms.coeff(i, &view)))
	}
	bits := float64(k) * log2(&norm)
	terms, err := c.powerTerms(p, k)
	if err != nil {
		return nil, err
	}
	bytes := terms * (bits / 2) / 8 // a typical coefficient is at least half as long as the longest
	if err := c.fits(terms, max(bits, float64(k)*log2(p.den)), bytes); err != nil {
		return nil, err
	}
	if k >= minRecurrence && p.Len() > 1 {
		if packed := pack(&p.terms, k-1, &p.terms, len(p.vars)); packed != nil {
			if err := c.spend(terms * recurrenceWork(p, bits)); err != nil {
				return nil, err
			}
			return c.recurrence(p, k, packed, terms)
		}
	}
	h, err := c.pow(p, k/2)
	if err != nil {
		return nil, err
	}
	// Squaring h costs len(h)² pairs, against about k·len(p)·len(h) for multiplying by p again
	// and again. But there each pair has a short factor, which decides once the others are long.
	const longBits = 256
	done := k / 2
	if h.Len() <= k*p.Len() && (p.Len() == 1 || bits < longBits) {
		h, err = c.mul(h, h)
		done *= 2
	}
	for ; err == nil && done < k; done++ {
		h, err = c.mul(h, p)
	}
	return h, err
}

// minRecurrence is the least exponent for which the recurrence beats products. For each
// term of p and each of the result it takes one step in math/big, where the products
// take a number of steps in machine words that grows with the exponent.
var minRecurrence = 24

// recurrenceWork estimates the work of the recurrence for one term of a power of f.
func recurrenceWork(f *Poly, bits float64) float64 {
	return float64(f.Len()) * (stepWork + copyWork(bits))
}

// recurrence finds each term of g = f^k from earlier ones, by J. C. P. Miller's
// formula. Packed into words, both are polynomials in one variable. Count the
// exponents down from the leading terms, so that f = Σ f_d·x^d with f_0 ≠ 0.
// Differentiating g = f^k gives f·g′ = k·f′·g, whose coefficients of x^(n−1) say that
//
//	n·f_0·g_n = Σ (k·d − m)·f_d·g_m, over d + m = n and d > 0.
//
// So g_n can be other than zero only if n is some d + m with f_d·g_m ≠ 0. Each term of f
// walks along the terms of g, and the least such sum that is not yet done is the next n.
//
// The work of the first paid terms is accounted for already.
func (c *calc) recurrence(f *Poly, k int, packed *packing, paid float64) (*Poly, error) {
	var lead, view, sum, s, t, u big.Int
	first, errFirst := c.powInt(f.terms.coeff(0, &lead), k)
	den, errDen := c.powInt(f.den, k)
	if err := cmp.Or(errFirst, errDen); err != nil {
		return nil, err
	}
	var (
		g      list
		found  []uint64               // the exponent m of each term of g
		next   = make([]int, f.Len()) // for each term of f, the first of g that it has not met
		last   = uint64(k) * (packed.a[0] - packed.a[f.Len()-1])
		powers mpoly.Monomial
		word   key
	)
	// meeting returns d and m for term j of f and the next term of g, if there is one and d + m ≤ last.
	meeting := func(j int) (d, m uint64, ok bool) {
		if next[j] == len(found) {
			return 0, 0, false
		}
		d, m = packed.a[0]-packed.a[j], found[next[j]]
		return d, m, m <= last-d
	}
	sum.Set(first)
	for n, steps := uint64(0), 0.0; ; steps++ {
		if sum.Sign() != 0 { // it is g_n
			powers = packed.unpack(uint64(k)*packed.a[0]-n, powers)
			word = appendKey(word[:0], powers)
			g.push(word, &sum)
			found = append(found, n)
		}
		if n == last { // by Gauss's lemma, nothing cancels with den
			return &Poly{f.vars, g, den}, nil
		}
		work := 0.0
		if steps > paid {
			work = recurrenceWork(f, float64(sum.BitLen()))
		}
		if err := cmp.Or(c.fits(float64(g.len()), 0, float64(g.bytes())), c.spend(work), c.ctx.Err()); err != nil {
			return nil, err
		}
		n = last
		for j := 1; j < f.Len(); j++ {
			if d, m, ok := meeting(j); ok {
				n = min(n, d+m)
			}
		}
		sum.SetInt64(0)
		for j := 1; j < f.Len(); j++ {
			if d, m, ok := meeting(j); ok && d+m == n {
				s.Sub(s.SetUint64(uint64(k)*d), t.SetUint64(m))
				t.Mul(&s, f.terms.coeff(j, &view))
				sum.Add(&sum, u.Mul(&t, g.coeff(next[j], &view)))
				next[j]++
			}
		}
		sum.QuoRem(&sum, t.Mul(s.SetUint64(n), &lead), &u) // exact, since g has integer coefficients
	}
}

// powerTerms returns a number of terms that p^k has if nothing cancels: r + 1
// affinely independent exponents have binomial(k + r, r) different sums.
func (c *calc) powerTerms(p *Poly, k int) (float64, error) {
	const sample = 64 // a few terms show nearly every explosion
	n := min(p.Len(), sample)
	rank := min(n, 2)
	if n > 2 && len(p.vars) > 1 {
		rows := make([]linalg.Row, 1+len(p.vars)) // a column is 1 and then the exponents of a term
		for i := range n {
			rows[0] = append(rows[0], linalg.Entry{Col: i, Val: one})
			for _, x := range p.terms.key(i * p.Len() / n).powers(nil) {
				rows[1+x.Var] = append(rows[1+x.Var], linalg.Entry{Col: i, Val: big.NewInt(int64(x.Exp))})
			}
		}
		var err error
		rank, err = linalg.Rank(c.ctx, rows, n)
		if err != nil {
			return 0, err
		}
	}
	terms := 1.0
	for r := 1; r < rank; r++ {
		terms = terms * (float64(k) + float64(r)) / float64(r)
	}
	return terms, c.spend(callWork * float64(n))
}

// log2 approximates the logarithm of |x|, and is 0 for 0.
func log2(x *big.Int) float64 {
	shift := max(0, x.BitLen()-53) // keep what a float64 holds
	top, _ := new(big.Int).Rsh(x, uint(shift)).Float64()
	return math.Log2(max(1, math.Abs(top))) + float64(shift)
}

// powInt returns x^k for k ≥ 0, within the limit on bits.
func (c *calc) powInt(x *big.Int, k int) (*big.Int, error) {
	bits := float64(k) * log2(x)
	if err := cmp.Or(c.fits(0, bits, 0), c.spend(mulWork(bits, bits))); err != nil {
		return nil, err
	}
	return new(big.Int).Exp(x, big.NewInt(int64(k)), nil), nil
}
