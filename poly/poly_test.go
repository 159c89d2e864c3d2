package poly

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/x/sltgeo/job"
)

func plainEval(p *Poly, point map[string]*big.Rat) *big.Rat {
	sum, vars := new(big.Rat), p.Vars()
	for t := range p.Terms() {
		for _, x := range t.Powers {
			for range x.Exp {
				t.Coeff.Mul(t.Coeff, point[vars[x.Var]])
			}
		}
		sum.Add(sum, t.Coeff)
	}
	return sum
}

func TestRandomIdentities(t *testing.T) {
	rng, ctx := rand.New(rand.NewPCG(3, 4)), t.Context()
	for trial := range 150 {
		s := shape{4, 6, 3, 2, 1 + trial%3*40, 1 + trial%5}
		p, q, r := s.random(rng), s.random(rng), s.random(rng)
		point := map[string]*big.Rat{}
		for v := range 4 {
			point[fmt.Sprint("w", v+1)] = big.NewRat(rng.Int64N(9)-4, 1+rng.Int64N(4))
		}
		at := func(p *Poly) *big.Rat { return must(p.Eval(ctx, point)) }
		mul := func(p, q *Poly) *Poly { return must(p.Mul(ctx, q)) }
		set(t, &minRecurrence, 2+trial%2*100)
		k, power := rng.IntN(7), Int(1)
		for range k {
			power = plainMul(power, p)
		}
		moved := map[string]*big.Rat{"w1": at(q), "w2": point["w2"], "w3": at(r), "w4": point["w4"]}
		for name, holds := range map[string]bool{
			"value":        at(p).Cmp(plainEval(p, point)) == 0,
			"sum":          at(p.Add(q)).Cmp(new(big.Rat).Add(at(p), at(q))) == 0,
			"cancellation": Sum(p, q, r).Sub(q).Add(r.Neg()).Equal(p) && p.Sub(p).IsZero(),
			"distribution": mul(p.Add(q), p.Sub(q)).Equal(mul(p, p).Sub(mul(q, q))),
			"scale":        must(p.Scale(point["w1"])).Equal(mul(p, must(Const(point["w1"])))),
			"power":        must(p.Pow(ctx, k)).Equal(power),
			"Leibniz":      mul(p, q).Derivative("w2").Equal(mul(p.Derivative("w2"), q).Add(mul(p, q.Derivative("w2")))),
			"substitution": at(must(p.Substitute(ctx, map[string]*Poly{"w1": q, "w3": r}))).Cmp(plainEval(p, moved)) == 0,
			"coefficient": p.Coeff(map[string]int{"w1": 1, "w2": 0, "w4": 1}).Cmp(
				p.Derivative("w1").Derivative("w4").Truncate(0).Coeff(nil)) == 0,
		} {
			if !holds {
				t.Fatalf("%s fails for p = %v, q = %v, r = %v, k = %d", name, p, q, r, k)
			}
		}
	}
}

func TestNumbersAreCopied(t *testing.T) {
	c := big.NewRat(2, 3)
	term := Term{c, []Power{{1, 1}, {0, 0}, {1, 1}}}
	p := Sum(must(Const(c)), must(FromTerms([]string{"y", "x"}, slices.Values([]Term{term}))), must(Var("z").Scale(c)))
	c.SetFrac64(5, 7)
	p.Coeff(nil).SetInt64(9)
	p.Vars()[0] = "other"
	for u := range p.Terms() {
		u.Coeff.SetFrac64(1, 9)
		clear(u.Powers)
	}
	if p.String() != "2/3*x^2 + 2/3*z + 2/3" || len(term.Powers) != 3 || term.Powers[0] != (Power{1, 1}) {
		t.Errorf("p = %v and the term is %v", p, term)
	}
}

func failure[T any](_ T, err error) error { return err }

func TestBadInput(t *testing.T) {
	ctx, x := t.Context(), Var("x")
	from := func(vars []string, term Term) error { return failure(FromTerms(vars, slices.Values([]Term{term}))) }
	for i, err := range []error{
		failure(Const(nil)), failure(x.Scale(nil)), failure(x.Mul(ctx, nil)), failure((*Poly)(nil).Pow(ctx, 2)),
		failure(x.Pow(ctx, -1)), failure(x.Eval(ctx, nil)), failure(x.Substitute(ctx, map[string]*Poly{"x": nil})),
		failure(FromTerms(nil, nil)), from(nil, Term{}), from([]string{"x", "x"}, Term{Coeff: ratOne}),
		from(nil, Term{ratOne, []Power{{0, 1}}}), from([]string{"x"}, Term{ratOne, []Power{{0, -1}}}),
	} {
		if err == nil || !strings.HasPrefix(err.Error(), "poly: ") {
			t.Errorf("bad call %d: %v", i, err)
		}
	}
	for _, z := range []*Poly{nil, {}} {
		if !z.Equal(Int(0)) || !z.Add(x).Equal(x) || z.Degree() != -1 || z.Neg().Derivative("x").Truncate(1).String() != "0" {
			t.Errorf("%#v is not zero", z)
		}
	}
}

func TestLimits(t *testing.T) {
	ctx, x := t.Context(), Var("x")
	top := must(x.Pow(ctx, MaxDegree))
	if got := must(top.Add(x).MulTrunc(ctx, top.Add(Int(1)), MaxDegree)); !got.Equal(top.Add(x)) || top.Degree() != MaxDegree {
		t.Errorf("at the greatest degree: %v", got)
	}
	if got := must(top.Derivative("x").Eval(ctx, map[string]*big.Rat{"x": big.NewRat(-1, 1)})); got.Cmp(big.NewRat(MaxDegree, 1)) != 0 {
		t.Errorf("the derivative at −1 is %v", got)
	}
	small := job.WithLimits(ctx, job.Limits{Terms: 10, Bits: 64})
	p, long := parse("(x+y+1)^3"), parse("2^40")
	for i, err := range []error{
		failure(top.Mul(ctx, x)), failure(top.Pow(ctx, 2)), failure(top.Eval(ctx, map[string]*big.Rat{"x": big.NewRat(1, 2)})),
		failure(p.Mul(small, p)), failure(long.Mul(small, long)), failure(p.Pow(small, 2)), failure(p.Pow(ctx, 1e6)),
		failure(p.Substitute(small, map[string]*Poly{"x": parse("a+b")})), failure(ParseContext(small, "(x+1)^10")),
		failure(parse("a+b+c+d").Substitute(small, map[string]*Poly{"a": p, "b": parse("u+v")})),
	} {
		if !errors.Is(err, job.ErrLimit) {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

func TestCancelFromProgress(t *testing.T) {
	p := parse("(1+x+y+z)^16")
	for _, bias := range []float64{0, 1e9} {
		set(t, &gridBias, bias)
		ctx, cancel := context.WithCancel(t.Context())
		if _, err := p.Mul(job.WithProgress(ctx, func(job.Progress) { cancel() }), p); !errors.Is(err, context.Canceled) {
			t.Errorf("bias %v: %v", bias, err)
		}
		cancel()
	}
}

// BenchmarkManyVariables works on half a million terms of degree three.
func BenchmarkManyVariables(b *testing.B) {
	for _, n := range []int{240, 2000} {
		rng, vars, point := rand.New(rand.NewPCG(1, 2)), make([]string, n), map[string]*big.Rat{}
		for v := range vars {
			vars[v] = fmt.Sprint("w", v+1)
			point[vars[v]] = big.NewRat(1, 1+rng.Int64N(9))
		}
		terms := make([]Term, 500_000)
		for i := range terms {
			terms[i] = Term{big.NewRat(rng.Int64N(1e12), 30), []Power{{rng.IntN(n), 1}, {rng.IntN(n), 1}, {rng.IntN(n), 1}}}
		}
		p := must(FromTerms(vars, slices.Values(terms)))
		text, images := p.String(), map[string]*Poly{"w7": parse("1 - w8")}
		for _, c := range []struct {
			name string
			f    func()
		}{
			{"FromTerms", func() { must(FromTerms(vars, slices.Values(terms))) }},
			{"Add", func() { p.Add(p) }},
			{"Mul", func() { must(p.Mul(b.Context(), images["w7"])) }},
			{"Eval", func() { must(p.Eval(b.Context(), point)) }},
			{"Substitute", func() { must(p.Substitute(b.Context(), images)) }},
			{"String", func() { text = p.String() }},
			{"Parse", func() { parse(text) }},
		} {
			b.Run(fmt.Sprint(n, "/", c.name), func(b *testing.B) {
				for b.Loop() {
					c.f()
				}
				b.ReportMetric(float64(p.terms.bytes())/float64(p.Len()), "B/term")
			})
		}
	}
}
