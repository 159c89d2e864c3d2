package linlog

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
	"github.com/x/sltgeo/poly"
)

// bruteDenotation is (43) as it stands, with π run by the kernel's evaluator.
func bruteDenotation(p *Plain) []*poly.Poly {
	out, owner := slices.Repeat([]*poly.Poly{poly.Int(0)}, p.Proof().conclusion().values()), owners(p.Degrees())
	assignments(must(p.Linear(background)), func(values []int, result int) {
		monomial := poly.Int(1)
		for path, v := range values {
			monomial = must(monomial.Mul(background, poly.Var(Variable(owner[path], v))))
		}
		out[result] = out[result].Add(monomial)
	})
	return out
}

func plainOf(c *Circuit) *Plain { return must(must(c.Proof(background, atomA)).Plain(background)) }

func randomVector(rng *rand.Rand, n int) Vector {
	v := make(Vector, n)
	for i := range v {
		v[i] = big.NewRat(rng.Int64N(7)-3, 1+rng.Int64N(3))
	}
	return v
}

func TestDenotation(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	for range rounds(150) {
		c := randomCircuit(rng, 5)
		got, want := must(c.Denotation(background)), bruteDenotation(plainOf(c))
		if !slices.EqualFunc(got, want, (*poly.Poly).Equal) {
			t.Fatalf("got %v, want %v", got, want)
		}
		var point []Vector
		named, fixed := map[string]*big.Rat{}, map[Node]int{}
		var rest []Vector
		for i, h := range c.Hypotheses() {
			v := randomVector(rng, c.Set(h).Len())
			if rng.IntN(3) == 0 {
				fixed[h] = rng.IntN(len(v))
				v = Basis(len(v), fixed[h])
			} else {
				rest = append(rest, v)
			}
			point = append(point, v)
			for value, x := range v {
				named[Variable(i, value)] = x
			}
		}
		var value Vector
		for _, f := range want {
			value = append(value, must(f.Eval(background, named)))
		}
		if all, some := must(c.At(background, point...)), must(must(c.Fix(fixed)).At(background, rest...)); !all.Equal(value) || !some.Equal(value) {
			t.Fatalf("F is %v, and %v with constants; want %v", all, some, value)
		}
	}
}

// copies returns the terms of d^⊗n Δ^(n−1) k, or of the counit for n = 0.
func copies(k Ket, n int) (terms [][]Vector) {
	if n == 0 {
		return make([][]Vector, k.Counit().Num().Int64())
	}
	for first, rest := range k.Comultiply() {
		for _, term := range copies(rest, n-1) {
			terms = append(terms, append([]Vector{first.Derelict()}, term...))
		}
	}
	return terms
}

func TestKetsAgainstCoalgebra(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	for range rounds(100) {
		c := randomCircuit(rng, 4)
		var kets []Ket
		terms := [][]Vector{nil}
		for i, h := range c.Hypotheses() {
			n := c.Set(h).Len()
			choices := []Vector{randomVector(rng, n), randomVector(rng, n)}
			var entries []Vector
			for range rng.Int64N(c.Degrees()[i].Int64()+1) + rng.Int64N(12)/11 {
				entries = append(entries, choices[rng.IntN(2)])
			}
			kets = append(kets, must(NewKet(randomVector(rng, n), entries...)))
			var longer [][]Vector
			for _, term := range copies(kets[i], int(c.Degrees()[i].Int64())) {
				for _, before := range terms {
					longer = append(longer, slices.Concat(before, term))
				}
			}
			terms = longer
		}
		want := zeros(c.Set(c.Output()).Len())
		assignments(must(plainOf(c).Linear(background)), func(values []int, result int) {
			for _, term := range terms {
				x := big.NewRat(1, 1)
				for path := 0; path < len(values) && x.Sign() != 0; path++ {
					x.Mul(x, term[path][values[path]])
				}
				want[result].Add(want[result], x)
			}
		})
		if got := must(c.OnKets(background, kets...)); !got.Equal(want) {
			t.Fatalf("on %v: got %v, want %v", kets, got, want)
		}
	}
}

func TestTheorem4_7(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	for range rounds(100) {
		n, m := rng.IntN(6), 2+rng.IntN(3)
		linear := must(randomFunc(rng, slices.Repeat([]Set{Range(2)}, n), Range(m)).Proof(background, atomA))
		psi := must(NewPlain(linear, []Formula{bit}, []int{n})).Proof()
		right, want := must(Plug(psi, Boolean(atomA, 2, 0)).Value(background)), zeros(m)
		for i := range n {
			args := slices.Repeat([]Proof{Boolean(atomA, 2, 0)}, n)
			args[i] = Boolean(atomA, 2, 1)
			for k, x := range Tangent(m, right, must(Plug(linear, args...).Value(background))) {
				want[k].Add(want[k], x)
			}
		}
		ket := must(NewKet(Basis(2, 0), Tangent(2, 0, 1)))
		if got := must(must(psi.Circuit(background)).OnKets(background, ket)); !got.Equal(want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestTheorem4_10(t *testing.T) {
	rng := rand.New(rand.NewPCG(10, 10))
	falling := func(n, k int) *big.Int { return new(big.Int).MulRange(int64(n-k+1), int64(n)) }
	nonzero := 0
	for range rounds(200) {
		c := randomCircuit(rng, 5)
		var kets []Ket
		var orders [][]int
		for i, h := range c.Hypotheses() {
			n := c.Set(h).Len()
			k := make([]int, n)
			var entries []Vector
			for range min(n-1, 1) * (rng.IntN(int(c.Degrees()[i].Int64())+1) + rng.IntN(12)/11) {
				j := 1 + rng.IntN(n-1)
				k[j]++
				entries = append(entries, Tangent(n, 0, j))
			}
			kets, orders = append(kets, must(NewKet(Basis(n, 0), entries...))), append(orders, k)
		}
		// Each syndrome adds the factor (65) for its weight. A falling
		// factorial is zero exactly where the theorem leaves a term out.
		want, owner := zeros(c.Set(c.Output()).Len()), owners(c.Degrees())
		assignments(must(plainOf(c).Linear(background)), func(values []int, result int) {
			factor := big.NewInt(1)
			for i, k := range orders {
				s := make([]int, len(k))
				for path, v := range values {
					if owner[path] == i {
						s[v]++
					}
				}
				missing := 0
				for j := 1; j < len(k); j++ {
					factor.Mul(factor, falling(k[j], s[j]))
					missing += k[j] - s[j]
				}
				if factor.Mul(factor, falling(s[0], missing)); missing%2 != 0 {
					factor.Neg(factor)
				}
			}
			want[result].Add(want[result], new(big.Rat).SetInt(factor))
		})
		if got := must(c.OnKets(background, kets...)); !got.Equal(want) {
			t.Fatalf("on %v: got %v, want %v", kets, got, want)
		}
		if slices.ContainsFunc(want, func(x *big.Rat) bool { return x.Sign() < 0 }) {
			nonzero++
		}
	}
	if nonzero < rounds(50) {
		t.Errorf("only %d derivatives are not zero", nonzero)
	}
}

// tower is the conjunction of 2^height reads of one bit.
func tower(height int) *Circuit {
	var b Builder
	two := Range(2)
	and := must(NewFunc([]Set{two, two}, two, func(arg func(int) int) int { return arg(0) & arg(1) }))
	n := b.Hypothesis("x", two)
	for range height {
		n = b.Gate("", and, n, n)
	}
	return must(b.Circuit(n))
}

func TestHugeDegrees(t *testing.T) {
	c, half := tower(2000), big.NewRat(1, 2)
	got := must(c.OnKets(background, must(NewKet(Basis(2, 1), Tangent(2, 1, 0)))))
	if n := new(big.Rat).SetInt(c.Degrees()[0]); !got.Equal(Vector{n, new(big.Rat).Neg(n)}) || n.Num().BitLen() != 2001 {
		t.Errorf("the derivative is %v", got)
	}
	for i, err := range []error{
		second(c.Denotation(background)), second(tower(19).Denotation(background)),
		second(c.Propagate(background, Vector{half, half})), second(c.At(background, Vector{big.NewRat(2, 1), big.NewRat(3, 1)})),
		second(tower(4).Denotation(job.WithLimits(background, job.Limits{Terms: 16}))),
	} {
		if !errors.Is(err, job.ErrLimit) {
			t.Errorf("call %d: got %v, want a limit", i, err)
		}
	}
	must(tower(4).Denotation(job.WithLimits(background, job.Limits{Terms: 17})))
}

func TestBadCircuitsAndVectors(t *testing.T) {
	c, two, one := tower(1), Range(2), big.NewRat(1, 1)
	build := func(f func(b *Builder) Node) error {
		var b Builder
		return second(b.Circuit(f(&b)))
	}
	for want, err := range map[string]error{
		"must have 1 to":           build(func(b *Builder) Node { return b.Hypothesis("x", Range(0)) }),
		`the value "a" twice`:      build(func(b *Builder) Node { return b.Hypothesis("x", NewSet("a", "a")) }),
		"the label is taken":       build(func(b *Builder) Node { b.Hypothesis("x", two); return b.Hypothesis("x", two) }),
		"has no function":          build(func(b *Builder) Node { return b.Gate("g", nil) }),
		"takes 2 arguments, not 0": build(func(b *Builder) Node { return b.Gate("g", c.Func(1)) }),
		"argument 0 is not a node": build(func(b *Builder) Node { return b.Gate("g", c.Func(1), 0, 0) }),
		"argument 0 has 3 values":  build(func(b *Builder) Node { return b.Gate("g", c.Func(1), b.Hypothesis("x", Range(3)), 0) }),
		"the output 0 is not":      build(func(*Builder) Node { return 0 }),
		"nil function":             second(NewFunc(nil, two, nil)),
		"returns 2, outside":       second(NewFunc(nil, two, func(func(int) int) int { return 2 })),
		"reads argument 1 of 0":    second(NewFunc(nil, two, func(arg func(int) int) int { return arg(1) })),
		"0 values for 1":           second(c.Eval(nil)),
		"has no value 2":           second(c.Fix(map[Node]int{0: 2})),
		"node 1 is not a hypoth":   second(c.Fix(map[Node]int{1: 0})),
		"nil or empty":             second(new(Circuit).Denotation(background)),
		"0 vectors or kets for 1":  second(c.At(background)),
		"its vector has 3 entries": second(c.At(background, Basis(3, 0))),
		"its vector has 0 entries": second(c.OnKets(background, Ket{})),
		"has no entries":           second(c.At(background, Basis(2, 2))),
		"(1, nil) has a nil entry": second(c.At(background, Vector{one, nil})),
		"sums to 2, not 1":         second(c.Propagate(background, Vector{one, one})),
		"negative or nil":          second(c.Propagate(background, Vector{big.NewRat(2, 1), big.NewRat(-1, 1)})),
		"has an entry of length 0": second(NewKet(Basis(2, 0), Tangent(2, -1, 0))),
		"linlog: nil writer":       c.WriteDOT(background, nil),
	} {
		if err == nil || !strings.HasPrefix(err.Error(), "linlog: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	ctx, cancel := context.WithCancel(background)
	cancel()
	if _, err := c.Denotation(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
}

func TestAccessors(t *testing.T) {
	c, s := tower(1), NewSet("no", "yes")
	if n, ok := c.Find("x"); !ok || n != c.Arg(1, 1) || c.Arity(1) != 2 || c.Label(1) != "node 1" || c.Func(1).Result().Len() != 2 {
		t.Errorf("x is node %d, %v, of a gate %q", n, ok, c.Label(1))
	}
	if s.Name(1) != "yes" || s.Name(2) != "" || s.Index("no") != 0 || s.Index("maybe") != -1 {
		t.Errorf("the set is %v", s.Names())
	}
	if got := fmt.Sprint(c, s); got != `circuit (hypotheses: 1, gates: 1, output: "node 1") {no, yes}` || s.Equal(Range(2)) || !c.Set(0).Equal(Range(2)) {
		t.Errorf("got %s", got)
	}
}

func TestAccessorsOutOfRange(t *testing.T) {
	for _, c := range []*Circuit{nil, {}, tower(1)} {
		for _, n := range []Node{-1, 2} {
			f := c.Func(n)
			if c.Label(n) != "" || c.Set(n).Len() != 0 || c.Arity(n) != 0 || c.Arg(n, 0) != -1 || c.Arg(1, 2) != -1 {
				t.Errorf("%v has a node %d", c, n)
			}
			if f.Args() != nil || f.Result().Len() != 0 || f.Root().Next(0).Arg() != -1 || f.Apply(nil) != -1 {
				t.Errorf("%v has a function at %d", c, n)
			}
		}
		if _, ok := c.Find("y"); ok || len(c.Degrees()) != len(c.Hypotheses()) {
			t.Errorf("%v has the degrees %v", c, c.Degrees())
		}
	}
	for _, arg := range []func(int) int{nil, func(int) int { return 2 }, func(int) int { return -1 }} {
		if got := tower(1).Func(1).Apply(arg); got != -1 {
			t.Errorf("an argument outside its set gives %d", got)
		}
	}
}

func TestKetsAreValues(t *testing.T) {
	p, u, v := Basis(2, 0), Basis(2, 1), Tangent(2, 0, 1)
	k := must(NewKet(p, u, v))
	if !k.Equal(must(NewKet(p, v, u))) || k.Equal(must(NewKet(p, u, u))) {
		t.Error("kets are not compared as multisets")
	}
	for _, x := range slices.Concat(p, u, k.Point(), k.Entries()[1]) {
		x.SetInt64(9)
	}
	if got, want := fmt.Sprint(k), "|(0, 1), (-1, 1)⟩_(1, 0)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
