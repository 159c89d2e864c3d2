package poly

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

func parse(s string) *Poly { return must(Parse(s)) }

// A shape describes random polynomials.
type shape struct{ vars, terms, factors, exp, bits, den int }

func (s shape) random(rng *rand.Rand) *Poly {
	vars := make([]string, s.vars)
	for v := range vars {
		vars[v] = fmt.Sprint("w", v+1)
	}
	terms := make([]Term, rng.IntN(s.terms+1))
	for i := range terms {
		c := new(big.Int)
		for range s.bits { // mostly ones, to come near every overflow
			c.SetBit(c.Lsh(c, 1), 0, min(1, rng.UintN(8)))
		}
		if rng.IntN(3) == 0 {
			c.Neg(c)
		}
		terms[i].Coeff = new(big.Rat).SetFrac(c, big.NewInt(1+rng.Int64N(int64(s.den))))
		for range rng.IntN(s.factors + 1) {
			terms[i].Powers = append(terms[i].Powers, Power{rng.IntN(s.vars), rng.IntN(s.exp + 1)})
		}
	}
	return must(FromTerms(vars, slices.Values(terms)))
}

// plainMul multiplies term by term.
func plainMul(p, q *Poly) *Poly {
	vars := sortedNames(p.Vars(), q.Vars())
	toP, toQ := indices(vars, p.Vars()), indices(vars, q.Vars())
	return must(FromTerms(vars, func(yield func(Term) bool) {
		for s := range p.Terms() {
			for t := range q.Terms() {
				u := Term{Coeff: t.Coeff.Mul(s.Coeff, t.Coeff)}
				for _, x := range s.Powers {
					u.Powers = append(u.Powers, Power{toP[x.Var], x.Exp})
				}
				for _, x := range t.Powers {
					u.Powers = append(u.Powers, Power{toQ[x.Var], x.Exp})
				}
				yield(u)
			}
		}
	}))
}

func set[T any](t *testing.T, threshold *T, value T) {
	old := *threshold
	*threshold = value
	t.Cleanup(func() { *threshold = old })
}

func TestMulAgreesWithPlain(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pick := func(xs ...int) int { return xs[rng.IntN(len(xs))] }
	trials := 600
	if testing.Short() {
		trials = 100
	}
	for range trials {
		set(t, &minBand, pick(1, 1<<16))
		s := shape{pick(1, 2, 3, 8, 300), pick(1, 5, 90), pick(1, 3, 6), pick(1, 3, 40, 300, MaxDegree/16), 0, pick(1, 1, 6)}
		set(t, &hashMask, uint64(pick(-1, -1, 0xff)))
		if set(t, &gridBias, 0); s.exp <= 3 && s.vars <= 3 {
			set(t, &gridBias, float64(pick(0, 1<<30)))
		}
		random := func() *Poly {
			s.bits = pick(1, 2, 30, 57, 60, 62, 63, 64, 65, 128, 300, 700)
			return s.random(rng)
		}
		p, q := random(), random()
		want := plainMul(p, q)
		if got := must(p.Mul(t.Context(), q)); !got.Equal(want) {
			t.Fatalf("(%v)·(%v) = %v, want %v", p, q, got, want)
		}
		order := rng.IntN(want.Degree()+3) - 1
		if got := must(p.MulTrunc(t.Context(), q, order)); !got.Equal(want.Truncate(order)) {
			t.Fatalf("(%v)·(%v) to order %d = %v", p, q, order, got)
		}
		if got := parse(p.String()); !got.Equal(p) {
			t.Fatalf("%v is read back as %v", p, got)
		}
	}
}
