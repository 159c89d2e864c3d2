package linlog

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/x/sltgeo/job"
)

// randomFunc reads its arguments in an order that depends on their values, and
// often stops early.
func randomFunc(rng *rand.Rand, args []Set, result Set) *Func {
	seed := rng.Uint64()
	return must(NewFunc(args, result, func(arg func(int) int) int {
		r := rand.New(rand.NewPCG(seed, 0))
		for read := 0; read < 2*len(args) && r.IntN(8) > 0; read++ {
			r = rand.New(rand.NewPCG(r.Uint64(), uint64(arg(r.IntN(len(args))))))
		}
		return r.IntN(result.Len())
	}))
}

// randomCircuit has at most the given number of computation paths, and is
// seldom constant.
func randomCircuit(rng *rand.Rand, paths int) *Circuit {
	for {
		var b Builder
		var sets []Set
		for hypotheses, nodes := 1+rng.IntN(3), 4+rng.IntN(5); len(sets) < nodes; {
			set := Range([]int{1, 2, 2, 2, 3, 3}[rng.IntN(6)])
			if len(sets) < hypotheses || rng.IntN(10) == 0 {
				b.Hypothesis("", set)
			} else {
				var args []Node
				var argSets []Set
				for range []int{0, 1, 2, 2, 2, 3, 3}[rng.IntN(7)] {
					a := rng.IntN(len(sets))
					args, argSets = append(args, Node(a)), append(argSets, sets[a])
				}
				b.Gate("", randomFunc(rng, argSets, set), args...)
			}
			sets = append(sets, set)
		}
		c := must(b.Circuit(Node(len(sets) - 1)))
		outputs := map[int]bool{}
		for range 8 {
			var values []int
			for _, h := range c.Hypotheses() {
				values = append(values, rng.IntN(c.Set(h).Len()))
			}
			outputs[must(c.Eval(values))[c.Output()]] = true
		}
		if n := len(owners(c.Degrees())); n <= paths && (n > 1 && len(outputs) > 1 || rng.IntN(50) == 0) {
			return c
		}
	}
}

// owners returns the hypothesis of each computation path.
func owners(degrees []*big.Int) (owners []int) {
	for i, n := range degrees {
		owners = append(owners, slices.Repeat([]int{i}, int(n.Int64()))...)
	}
	return owners
}

// assignments calls f with every list of values for the hypotheses of p, which
// are booleans or their exponentials, and the value that p then computes.
func assignments(p Proof, f func(values []int, result int)) {
	hypotheses := p.Sequent().Hypotheses
	var extend func(values []int, args []Proof)
	extend = func(values []int, args []Proof) {
		if len(values) == len(hypotheses) {
			f(values, must(Plug(p, args...).Value(background)))
			return
		}
		h := hypotheses[len(values)]
		if h.is(IsBang) {
			h = h.part(0)
		}
		for v := range h.values() {
			extend(append(values, v), append(args, Boolean(atomA, h.values(), v)))
		}
	}
	extend(nil, nil)
}

// checkLinearPart puts the linear part back in the form of Definition 4.1.
func checkLinearPart(t *testing.T, p *Plain) {
	t.Helper()
	var inputs []Formula
	var degrees []int
	for i, n := range p.Degrees() {
		inputs, degrees = append(inputs, p.Proof().hypotheses.at(i).part(0)), append(degrees, int(n.Int64()))
	}
	again := must(NewPlain(must(p.Linear(background)), inputs, degrees)).Proof()
	if !again.Sequent().Equal(p.Proof().Sequent()) || meaning(again) != meaning(p.Proof()) && p.circuit == nil {
		t.Fatalf("the linear part of %v is that of another proof", p)
	}
}

func TestEncodeFunctions(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range rounds(200) {
		var args []Set
		for range rng.IntN(5) {
			args = append(args, Range(1+rng.IntN(3)))
		}
		f := randomFunc(rng, args, Range(1+rng.IntN(4)))
		p := must(f.Proof(background, atomA))
		assignments(p, func(values []int, got int) {
			if want := f.Apply(func(i int) int { return values[i] }); got != want || len(values) != len(args) || !p.CutFree() {
				t.Fatalf("%v gives %d on %v, want %d", p, got, values, want)
			}
		})
	}
}

// A branch consumes all the arguments that it ignores, yet pays for few.
func TestWideFunctionsHaveLinearProofs(t *testing.T) {
	const k, side = 64, 8
	sets := func(n, values int) []Set { return slices.Repeat([]Set{Range(values)}, n) }
	rng := rand.New(rand.NewPCG(7, 7))
	for name, f := range map[string]*Func{
		"selection": must(NewFunc(append(sets(1, k), sets(k, 3)...), Range(3), func(arg func(int) int) int { return arg(1 + arg(0)) })),
		"table": must(NewFunc(append(sets(2, side), sets(k, 3)...), Range(3), func(arg func(int) int) int {
			return arg(2 + side*arg(0) + arg(1))
		})),
		"conditions": must(NewFunc(slices.Repeat([]Set{Range(2), Range(3)}, k/2), Range(3), func(arg func(int) int) int {
			for i := 0; i < k; i += 2 {
				if arg(i) == 1 {
					return arg(i + 1)
				}
			}
			return 0
		})),
	} {
		p := must(f.Proof(background, atomA))
		if p.Size() > 12*k || !p.CutFree() {
			t.Errorf("%s: %d steps for %d arguments", name, p.Size(), k)
		}
		for range 8 {
			var values []int
			var args []Proof
			for i, set := range f.Args() {
				values = append(values, rng.IntN(set.Len()))
				args = append(args, Boolean(atomA, set.Len(), values[i]))
			}
			if got, want := must(Plug(p, args...).Value(background)), f.Apply(func(i int) int { return values[i] }); got != want {
				t.Errorf("%s gives %d on %v, want %d", name, got, values, want)
			}
		}
	}
}

func TestRoundTrip(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for range rounds(300) {
		c := randomCircuit(rng, 12)
		p := must(c.Proof(background, atomA))
		assignments(p, func(values []int, got int) {
			if want := must(c.Eval(values))[c.Output()]; got != want {
				t.Fatalf("the proof gives %d on %v, want %d", got, values, want)
			}
		})
		back := must(p.Circuit(background))
		if back.Len() > c.Len() {
			t.Fatalf("%d nodes became %d", c.Len(), back.Len())
		}
		for _, other := range []*Circuit{back, must(must(p.Normalize(background)).Circuit(background))} {
			if got, want := summary(other), summary(c); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
}

func summary(c *Circuit) string { return fmt.Sprint(c.Degrees(), must(c.Denotation(background))) }

// randomProgram proves !bool, !bool ⊢ bool, with branches that may or may not
// read their hypotheses equally often.
func randomProgram(rng *rand.Rand, depth int) Proof {
	merged := func(p Proof) Proof { return Contraction(Contraction(p, 1, 3), 0, 2) }
	if depth == 0 {
		if i := rng.IntN(5); i < 4 {
			return Weakening(Dereliction(Axiom(bit), 0), i%2, Bang(bit))
		}
		return Weakening(Weakening(Boolean(atomA, 2, rng.IntN(2)), 0, Bang(bit)), 0, Bang(bit))
	}
	p, q, r := randomProgram(rng, depth-1), randomProgram(rng, rng.IntN(depth)), randomProgram(rng, rng.IntN(depth))
	switch rng.IntN(5) {
	case 0:
		return merged(Cut(r, Cases(p, q), 2))
	case 1:
		return merged(Plug(p, q, r))
	case 2: // one branch reads r through a gate
		not := Cut(r, Cases(Boolean(atomA, 2, 1), Boolean(atomA, 2, 0)), 0)
		return merged(Cut(p, Cases(not, r), 2))
	case 3: // the second test makes up for the first
		zero, one := Weakening(Boolean(atomA, 2, 0), 0, Bang(bit)), Dereliction(Discard(Boolean(atomA, 2, 1), 2), 0)
		both := Contraction(Cut(Cases(zero, one), Cases(one, zero), 1), 0, 1)
		return merged(Plug(both, p, q))
	}
	return merged(Plug(must(randomFunc(rng, []Set{Range(2), Range(2)}, Range(2)).Proof(background, atomA)), p, q))
}

// A hypothesis that is no boolean sends Plain through the normaliser, which
// shares no decision with the compiler.
func TestCompilerAgainstNormalizer(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	plain, refused := 0, 0
	for range rounds(1500) {
		p := randomProgram(rng, 1+rng.IntN(3))
		c, err := p.Circuit(background)
		want, wantErr := Weakening(p, 2, Bang(atomB)).Plain(background)
		if wantErr != nil {
			if refused++; !errors.Is(err, ErrNotPlain) || !errors.Is(wantErr, ErrNotPlain) {
				t.Fatalf("got %v, want %v", err, wantErr)
			}
			continue
		}
		if err != nil || fmt.Sprint(c.Degrees()) != fmt.Sprint(want.Degrees()[:2]) {
			t.Fatalf("got %v, want %v\n%s", err, want, written(p.WriteText))
		}
		if len(owners(c.Degrees())) <= 5 {
			plain++
			if got, want := fmt.Sprint(must(c.Denotation(background))), fmt.Sprint(bruteDenotation(want)); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
	if plain < 20 || refused < 20 {
		t.Errorf("only %d plain proofs and %d others", plain, refused)
	}
}

func TestSharingSurvives(t *testing.T) {
	zero, one := Boolean(atomA, 2, 0), Boolean(atomA, 2, 1)
	even, odd := zero, one
	for range 60 {
		even, odd = Cases(even, odd), Cases(odd, even)
	}
	parity := must(NewPlain(even, []Formula{bit}, []int{60})).Proof()
	for _, p := range []Proof{parity, must(parity.Normalize(background))} {
		got := must(must(p.Circuit(background)).At(background, Vector{big.NewRat(2, 1), big.NewRat(1, 1)}))
		three := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(3), big.NewInt(60), nil))
		if new(big.Rat).Add(got[0], got[1]).Cmp(three) != 0 || new(big.Rat).Sub(got[0], got[1]).Cmp(big.NewRat(1, 1)) != 0 {
			t.Errorf("the parity of 60 reads is %v", got)
		}
	}

	// A Church numeral iterates a step that reads its input twice.
	twice := must(NewPlain(Cases(Axiom(bit), Discard(one, 2)), []Formula{bit}, []int{2})).Proof()
	iterated := Apply(Numeral(Bang(bit), 100), LolliRight(Promotion(twice), 0), Axiom(Bang(bit)))
	p := Cut(iterated, Dereliction(Axiom(bit), 0), 0)
	plain := must(p.Plain(background))
	if n := plain.Degrees()[0]; n.Cmp(new(big.Int).Lsh(big.NewInt(1), 100)) != 0 {
		t.Errorf("the degree is %v, want 2^100", n)
	}
	if _, err := plain.Linear(background); !errors.Is(err, job.ErrLimit) {
		t.Errorf("the linear part: %v", err)
	}
	uneven := Contraction(Dereliction(Cases(p, Dereliction(Axiom(bit), 0)), 1), 0, 1)
	if _, err := uneven.Circuit(background); !errors.Is(err, ErrNotPlain) {
		t.Errorf("branches of degrees 2^100 and 1: %v", err)
	}
}

func TestRefusals(t *testing.T) {
	read, box := Dereliction(Axiom(bit), 0), Axiom(Bang(bit))
	lazy := Dereliction(Cases(read, Weakening(Boolean(atomA, 2, 1), 0, Bang(bit))), 1)
	plain := must(read.Plain(background))
	pair := must(NewComponentwise(plain, plain))
	for want, err := range map[string]error{
		"not plain: how often it reads hypothesis 0":   second(lazy.Circuit(background)),
		"use hypothesis 1 unequally often":             second(Weakening(lazy, 0, Bang(atomB)).Plain(background)),
		"not plain: its hypothesis bool₂(A) is not of": second(Axiom(bit).Circuit(background)),
		"NewPlain makes a linear proof plain":          second(Axiom(bit).Plain(background)),
		"hypothesis 0 is passed on":                    second(box.Plain(background)),
		"hypothesis 0 is used under a promotion":       second(Promotion(read).Plain(background)),
		"the conclusion !bool₂(A) is not a boolean":    second(box.Circuit(background)),
		"the hypothesis !B is not":                     second(Weakening(read, 0, Bang(atomB)).Circuit(background)),
		"2 labels for 1":                               second(read.Circuit(background, "x", "y")),
		"is not a boolean or a numeral":                second(read.Value(background)),
		"outside the promotions":                       second(Dereliction(box, 0).Componentwise(background)),
		"bool₂(A), in its conclusion":                  second(read.Componentwise(background)),
		"does not have 2 copies":                       second(NewPlain(Axiom(bit), []Formula{bit}, []int{2})),
		"does not have 1 copies of B":                  second(NewPlain(Axiom(bit), []Formula{atomB}, []int{1})),
		"the degrees sum to 0":                         second(NewPlain(Axiom(bit), []Formula{bit}, []int{0})),
		"0 degrees for 1":                              second(NewPlain(Axiom(bit), []Formula{bit}, nil)),
		"needs a component":                            second(NewComponentwise()),
		"the plain proof is nil":                       second(NewComponentwise(plain, nil)),
		"plain proof is nil or zero":                   second(new(Plain).Linear(background)),
		"component-wise plain proof is nil":            second(plain.After(background, nil)),
		"the zero Proof":                               second((*Componentwise)(nil).After(background, pair)),
		"different hypotheses":                         second(NewComponentwise(plain, must(Numeral(atomA, 2).Plain(background)))),
		"Cut on":                                       second(plain.After(background, pair)),
		"no function":                                  second((*Func)(nil).Proof(background, atomA)),
		"must be an atom":                              second(plain.circuit.Proof(background, bit)),
		"the circuit is nil":                           second((*Circuit)(nil).Proof(background, atomA)),
	} {
		if err == nil || !strings.HasPrefix(err.Error(), "linlog: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNumeralsArePlain(t *testing.T) {
	for m := range 4 {
		plain := must(Apply(Numeral(atomA, m), Axiom(Bang(Lolli(atomA, atomA)))).Plain(background))
		if checkLinearPart(t, plain); plain.Degrees()[0].Int64() != int64(m) {
			t.Errorf("the numeral %d is %v", m, plain)
		}
	}
}

func TestComponentwiseCuts(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	layer := func(inputs, outputs int) *Componentwise {
		var components []*Plain
		for range outputs {
			degrees, args := make([]int, inputs), slices.Repeat([]Set{Range(2)}, rng.IntN(3))
			for range args {
				degrees[rng.IntN(inputs)]++
			}
			linear := must(randomFunc(rng, args, Range(2)).Proof(background, atomA))
			components = append(components, must(NewPlain(linear, slices.Repeat([]Formula{bit}, inputs), degrees)))
		}
		return must(NewComponentwise(components...))
	}
	for range rounds(60) {
		r, s, u := 1+rng.IntN(3), 1+rng.IntN(3), 1+rng.IntN(3)
		cut := must(layer(u, 2).After(background, must(layer(s, u).After(background, layer(r, s)))))
		found := must(cut.Proof().Componentwise(background)).Components()
		for k, p := range cut.Components() {
			checkLinearPart(t, p)
			want := summary(must(found[k].Proof().Circuit(background)))
			if got := fmt.Sprint(p.Degrees(), bruteDenotation(p)); got != want || summary(must(p.Proof().Circuit(background))) != want {
				t.Fatalf("component %d is %s, want %s", k, got, want)
			}
		}
	}
}
