package linalg

import (
	"context"
	"math/big"

	"github.com/x/sltgeo/job"
)

// Systems are solved by Dixon's p-adic lifting. If A·x₀ ≡ b modulo p, then
// x = x₀ + p·x′ where A·x′ = (b − A·x₀)/p, so one factorisation modulo p gives
// the digits of x one after another. Once p^k exceeds twice the square of x's
// numerators and denominator, Euclid's algorithm recovers them from x modulo
// p^k. Nothing estimates that moment: candidates are tried as the digits
// come, and the first that satisfies A·x = b exactly is the answer. The work
// so follows the size of the solution, which is often far below the
// determinant's.

// Solve returns the x, in lowest terms, with Ax = b.
func (lu *LU) Solve(ctx context.Context, b []big.Int) (Vector, error) {
	return lu.lift(ctx, b, false)
}

// SolveLeft returns the x, in lowest terms, with xA = b.
func (lu *LU) SolveLeft(ctx context.Context, b []big.Int) (Vector, error) {
	return lu.lift(ctx, b, true)
}

// lift solves the equations of the pivots, with the other unknowns zero. Only
// an invertible matrix may be transposed.
func (lu *LU) lift(ctx context.Context, b []big.Int, transposed bool) (Vector, error) {
	n := lu.cols
	residues, z := make([]uint64, len(b)), make([]uint64, len(lu.pivots))
	digit, rest, product := Ints(n), Ints(len(b)), Ints(len(b))
	var t, remainder big.Int
	x, expansion := Vector{Ints(n), new(big.Int)}, newExpansion(lu.P, n)
	for i := range b {
		rest[i].Set(&b[i])
	}
	for k, attempt := 1, 1; ; k++ {
		if err := ctx.Err(); err != nil {
			return Vector{}, err
		}
		for i := range rest {
			residues[i] = lu.Residue(&rest[i])
		}
		words := expansion.grow()
		lu.solveMod(words, residues, z, transposed)
		if k == attempt {
			attempt += 1 + k/8
			if expansion.reconstruct(ctx, x) {
				lu.multiply(product, x.Num, &t, transposed)
				if lu.all(transposed, func(i int) bool { return product[i].Cmp(t.Mul(&b[i], x.Den)) == 0 }) {
					return x, nil
				}
			}
			if limit := job.LimitsOf(ctx).Bits; expansion.modulus.BitLen()/2 > limit {
				return Vector{}, &job.LimitError{What: "bits in one number", Limit: limit}
			}
		}
		for i, v := range words {
			digit[i].SetUint64(v)
		}
		lu.multiply(product, digit, &t, transposed)
		lu.all(transposed, func(i int) bool {
			if t.Sub(&rest[i], &product[i]).Sign() == 0 {
				rest[i].SetInt64(0)
			} else {
				rest[i].QuoRem(&t, expansion.p, &remainder)
			}
			return true
		})
	}
}

// all reports whether f holds for the equation of each pivot.
func (lu *LU) all(transposed bool, f func(equation int) bool) bool {
	for i := range lu.pivots {
		if p := &lu.pivots[i]; transposed && !f(p.col) || !transposed && !f(p.row) {
			return false
		}
	}
	return true
}

// multiply sets z to Ax or xA, on the rows of the pivots.
func (lu *LU) multiply(z, x []big.Int, scratch *big.Int, transposed bool) {
	for i := range z {
		z[i].SetInt64(0)
	}
	for j := range lu.pivots {
		if i := lu.pivots[j].row; !transposed {
			lu.rows[i].Dot(&z[i], scratch, x)
		} else if x[i].Sign() != 0 {
			for _, e := range lu.rows[i] {
				z[e.Col].Add(&z[e.Col], scratch.Mul(e.Val, &x[i]))
			}
		}
	}
}

// An expansion is a vector modulo a power of p, as its digits.
type expansion struct {
	p, modulus *big.Int
	n          int
	digits     []uint64 // the lowest of all entries first
	hardest    int      // the entry at which the last reconstruction failed
}

func newExpansion(p uint64, n int) *expansion {
	return &expansion{p: new(big.Int).SetUint64(p), modulus: big.NewInt(1), n: n}
}

// grow adds a digit to each entry, and returns those to be filled in.
func (e *expansion) grow() []uint64 {
	e.modulus.Mul(e.modulus, e.p)
	e.digits = append(e.digits, make([]uint64, e.n)...)
	return e.digits[len(e.digits)-e.n:]
}

// entry sets z to entry i, by Horner's rule. It overwrites scratch.
func (e *expansion) entry(z, scratch *big.Int, i int) *big.Int {
	z.SetInt64(0)
	for at := len(e.digits) - e.n + i; at >= 0; at -= e.n {
		scratch.Mul(z, e.p)
		z.Add(scratch, z.SetUint64(e.digits[at]))
	}
	return z
}

// reconstruct looks for the vector v with these residues whose numerators and denominator
// have under half the bits of the modulus. Most entries need no new factor in the
// denominator, and so no run of Euclid's algorithm. It goes round from the entry at which
// the last attempt failed, which is where this one will fail soonest.
func (e *expansion) reconstruct(ctx context.Context, v Vector) bool {
	half := e.modulus.BitLen()/2 - 1
	s := Ints(7)
	q, t := &s[0], &s[1]
	v.Den.SetInt64(1)
	first, factors := e.hardest, map[int]*big.Int{} // by which an entry has multiplied the denominator
	for done := range e.n {
		i := (first + done) % e.n
		e.hardest = i
		r0, r1, r2, d0, d1 := &s[2], &s[3], &s[4], &s[5], &s[6]
		if e.entry(r0, t, i).Sign() == 0 {
			v.Num[i].SetInt64(0)
			continue
		}
		q.QuoRem(t.Mul(r0, v.Den), e.modulus, r1)
		r0.Set(e.modulus)
		d0.SetInt64(0)
		d1.SetInt64(1)
		for steps := 1; r1.BitLen() > half; steps++ { // r1 ≡ d1·Den·residue throughout
			q.QuoRem(r0, r1, r2)
			r0, r1, r2 = r1, r2, r0
			d0, d1 = d1, d0.Sub(d0, t.Mul(q, d1))
			if d1.BitLen()+v.Den.BitLen() > half+1 || steps%256 == 0 && ctx.Err() != nil {
				return false
			}
		}
		v.Num[i].Set(r1)
		if d1.Sign() < 0 {
			v.Num[i].Neg(r1)
		}
		if d1.Abs(d1).BitLen() > 1 {
			factors[i] = new(big.Int).Set(d1)
			v.Den.Set(t.Mul(v.Den, d1))
		}
		if ctx.Err() != nil {
			return false
		}
	}
	// Each numerator still lacks the factors that were found after it.
	later := big.NewInt(1)
	for done := e.n - 1; done >= 0; done-- {
		i := (first + done) % e.n
		v.Num[i].Set(t.Mul(&v.Num[i], later))
		if factors[i] != nil {
			later.Mul(later, factors[i])
		}
	}
	return true
}
