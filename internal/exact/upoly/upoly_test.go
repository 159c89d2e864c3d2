package upoly

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/x/sltgeo/internal/exact/modular"
	"github.com/x/sltgeo/job"
)

func ints(coeffs ...int64) Poly {
	p := zeros(len(coeffs))
	for i, c := range coeffs {
		p[i].SetInt64(c)
	}
	return New(p...)
}

func product(factors ...Poly) Poly {
	p := ints(1)
	for _, q := range factors {
		r := zeros(len(p) + len(q) - 1)
		for i, a := range p {
			for j, b := range q {
				r[i+j].Add(r[i+j], new(big.Int).Mul(a, b))
			}
		}
		p = r
	}
	return p
}

func random(rng *rand.Rand, degree int, size int64) Poly {
	p := zeros(degree + 1)
	for _, c := range p {
		c.SetInt64(rng.Int64N(2*size+1) - size)
	}
	p.Lead().SetInt64(1 + rng.Int64N(size))
	return p
}

// sturm counts the distinct real roots of p by Sturm's theorem.
func sturm(p Poly) int {
	var top, bottom Poly
	for q := p.Derivative(); len(p) > 0; p, q = q, ints().sub(p) {
		top, bottom = append(top, p.Lead()), append(bottom, p.reflect().Lead())
		for len(q) > 0 && len(p) >= len(q) {
			factor := append(zeros(len(p)-len(q)), new(big.Int).Mul(p.Lead(), q.Lead()))
			if p = product(p, q[len(q)-1:], q[len(q)-1:]).sub(product(q, factor)); len(p) > 0 {
				p = product(p.Primitive(), ints(int64(p.Lead().Sign())))
			}
		}
	}
	return signChanges(bottom) - signChanges(top)
}

func TestRandomProducts(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		var factors []Poly
		var rational []*big.Rat
		for range 1 + rng.IntN(4) {
			f := random(rng, 1+rng.IntN(3), 1<<rng.IntN(40))
			factors = append(factors, slices.Repeat([]Poly{f}, 1+rng.IntN(2))...)
			if f.Degree() == 1 {
				rational = append(rational, new(big.Rat).SetFrac(new(big.Int).Neg(f[0]), f[1]))
			}
		}
		p := product(factors...)
		parts, _ := SquareFree(t.Context(), p)
		back := ints(1)
		for i, f := range parts {
			back = product(back, product(slices.Repeat([]Poly{f}, i+1)...))
		}
		if len(back.sub(p.Primitive())) != 0 {
			t.Fatalf("%v has square-free factors %v", p, parts)
		}
		roots, _ := RealRoots(t.Context(), p)
		if want := sturm(p); len(roots) != want {
			t.Fatalf("%v has %d roots, want %d", p, len(roots), want)
		}
		for i, r := range roots {
			if i > 0 && roots[i-1].Hi.Cmp(r.Lo) > 0 {
				t.Fatalf("%v: intervals overlap", p)
			}
			r, _ = r.Refine(t.Context(), 200)
			f := parts[r.Multiplicity-1]
			if s := f.SignAt(r.Lo) * f.SignAt(r.Hi); s > 0 || (s == 0) != r.IsRational() {
				t.Fatalf("%v has no root in [%v, %v]", p, r.Lo, r.Hi)
			}
			rational = slices.DeleteFunc(rational, func(x *big.Rat) bool { return x.Cmp(r.Lo) == 0 })
		}
		if len(rational) > 0 {
			t.Fatalf("%v: missed the rational roots %v", p, rational)
		}
	}
}

func TestGCDPastUnluckyPrimes(t *testing.T) {
	first, second := ints(int64(modular.Largest().P)), ints(int64(modular.Largest().Next().P))
	for _, bad := range []Poly{first, second, product(first, second)} {
		common := ints(-7, 1<<62, 3)
		g, _, _, _ := GCD(t.Context(), product(common, ints(0, 1)), product(common, Poly{bad[0], big.NewInt(1)}))
		if len(g.sub(common)) != 0 {
			t.Errorf("gcd = %v, want %v", g, common)
		}
	}
}

func TestCloseRoots(t *testing.T) {
	// x^40 − 2(1000x − 1)² has two roots within 10^−60 of 1/1000.
	p := append(zeros(40), big.NewInt(1)).sub(product(ints(2), ints(-1, 1000), ints(-1, 1000)))
	roots, _ := RealRoots(t.Context(), p)
	var signs []int
	for _, r := range roots {
		signs = append(signs, r.Sign())
	}
	if !slices.Equal(signs, []int{-1, 1, 1, 1}) {
		t.Errorf("signs of the roots = %v", signs)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := RealRoots(ctx, p); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancellation: %v", err)
	}
}

func BenchmarkRealRoots200(b *testing.B) {
	rng := rand.New(rand.NewPCG(3, 4))
	p := ints(1)
	for range 100 {
		p = product(p, ints(-1-rng.Int64N(1<<30), rng.Int64N(1<<rng.IntN(40)), 1+rng.Int64N(1<<30)))
	}
	for b.Loop() {
		roots, _ := RealRoots(b.Context(), p)
		for _, r := range roots {
			r.Refine(b.Context(), 53)
		}
	}
}

func TestCloseRootsRunOutOfWork(t *testing.T) {
	p := zeros(101) // x^100 + (2·10^6·x² − 1)², with four roots close to the real line
	p[100].SetInt64(1)
	p[4].SetInt64(4e12)
	p[2].SetInt64(-4e6)
	p[0].SetInt64(1)
	if _, err := realRoots(t.Context(), p, nil, 1<<20); !errors.Is(err, job.ErrLimit) {
		t.Errorf("error %v", err)
	}
}
