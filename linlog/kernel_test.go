package linlog

import (
	"context"
	"errors"
	"hash/maphash"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/x/sltgeo/job"
)

var (
	atomA, atomB, atomC = Atom("A"), Atom("B"), Atom("C")
	bit                 = BoolType(atomA, 2)
	background          = context.Background()
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func second[T any](_ T, err error) error { return err }

func rounds(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

func TestSeqAgainstSlices(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var balanced func(s *seq[int]) bool
	balanced = func(s *seq[int]) bool {
		return s == nil || max(s.left.depth()-s.right.depth(), s.right.depth()-s.left.depth()) <= 1 && balanced(s.left) && balanced(s.right)
	}
	var s *seq[int]
	var want []int
	for range rounds(5000) {
		i := rng.IntN(len(want) + 1)
		j, items := i+rng.IntN(len(want)-i+1)/4, rng.Perm(rng.IntN(1<<rng.IntN(8)))
		if got := slices.Collect(s.slice(i, j).all()); !slices.Equal(got, want[i:j]) {
			t.Fatalf("slice(%d, %d) = %v, want %v", i, j, got, want[i:j])
		}
		s, want = s.splice(i, j-i, seqOf(items...)), slices.Replace(want, i, j, items...)
		if !balanced(s) || !sameItems(s, seqOf(want...)) {
			t.Fatalf("splice gave %v, want %v, balanced", slices.Collect(s.all()), want)
		}
	}
}

func TestFormulas(t *testing.T) {
	a, b := atomA, atomB
	for want, f := range map[string]Formula{
		"!(A ⊗ B) ⊸ A²":       Lolli(Bang(Tensor(a, b)), With(a, a)),
		"A & B & A":           With(a, b, a),
		"A & (B & A)":         With(a, With(b, a)),
		"bool₁₃(A) ⊗ int(B)":  Tensor(BoolType(a, 13), IntType(b)),
		"A ⊸ A":               BoolType(a, 1),
		`"x ⊗ y"`:             Atom("x ⊗ y"),
		"(no formula)":        Lolli(a, Bang(Tensor())),
		"(A & A & B & A) ⊸ A": Lolli(With(a, a, b, a), a),
	} {
		if f.String() != want {
			t.Errorf("got %v, want %s", f, want)
		}
	}
	parts := []Formula{a, With(a, b), b, With(b, b, a), a}
	if f := With(parts...); !slices.Equal(f.Parts(), parts) || f != With(parts...) || f == Tensor(parts...) {
		t.Errorf("%v has parts %v", f, f.Parts())
	}
	huge := a
	for range 200 {
		huge = Lolli(huge, Tensor(huge, b))
	}
	if n := len(Axiom(huge).String()); n > 10_000 {
		t.Errorf("a shared formula takes %d bytes", n)
	}
}

func TestRules(t *testing.T) {
	a, b, c := Axiom(atomA), Axiom(atomB), Axiom(atomC)
	abc, aba := TensorRight(a, b, c), derelicted(TensorRight(a, b, a))
	ab := With(atomA, atomB)
	for want, p := range map[string]Proof{
		"A, B, C ⊢ A ⊗ B ⊗ C":           abc,
		"B, C, A ⊢ A ⊗ B ⊗ C":           Exchange(abc, 0, 2),
		"C, A, B ⊢ A ⊗ B ⊗ C":           Exchange(abc, 2, 0),
		"A, B ⊗ C ⊢ A ⊗ B ⊗ C":          TensorLeft(abc, 1, 2),
		"A, C, C ⊸ B, C ⊢ A ⊗ B ⊗ C":    LolliLeft(c, abc, 1),
		"A, A, A ⊸ B, C ⊢ A ⊗ B ⊗ C":    Cut(LolliLeft(a, b, 0), abc, 1),
		"A, C ⊢ B ⊸ (A ⊗ B ⊗ C)":        LolliRight(abc, 1),
		"A & B ⊢ B & A":                 WithRight(WithLeft(b, 0, ab, 1), WithLeft(a, 0, ab, 0)),
		"!A, !B ⊢ A ⊗ B ⊗ A":            Contraction(aba, 0, 2),
		"!B, !A ⊢ !(A ⊗ B ⊗ A)":         Promotion(Contraction(aba, 2, 0)),
		"A, !C ⊢ A":                     Weakening(a, 1, Bang(atomC)),
		"A ⊸ (B ⊸ C), A, B ⊢ C":         Apply(Axiom(Lolli(atomA, Lolli(atomB, atomC))), a, b),
		"bool₂(A), bool₃(A) ⊢ bool₂(A)": Discard(Axiom(bit), 3),
	} {
		if p.String() != want || p.Sequent().String() != want {
			t.Errorf("got %v (%v), want %s", p, p.Err(), want)
		}
	}
	wide := a
	for range 40 {
		wide = TensorRight(wide, wide)
	}
	if !errors.Is(wide.Err(), job.ErrLimit) {
		t.Errorf("2^40 hypotheses: %v", wide.Err())
	}
	for want, p := range map[string]Proof{
		"zero Proof proves nothing":                    {},
		"Promotion on [no proof]: a premise is the":    Promotion(Proof{}),
		"Axiom: the formula is malformed":              Promotion(Apply(Axiom(Atom("")), a)),
		"Cut on [A ⊢ A] and [B ⊢ B]: the first":        Cut(a, b, 0),
		"Cut on [A ⊢ A] and [A ⊢ A]: there is no":      Cut(a, a, 1),
		"Exchange on [A ⊢ A]: there is no":             Exchange(a, 0, -1),
		"cannot join 3 from position 1":                TensorLeft(abc, 1, 3),
		"cannot join 1":                                TensorLeft(abc, 1, 1),
		"TensorRight: it needs at least two":           TensorRight(),
		"is not factor 1 of a product A & B":           WithLeft(a, 0, ab, 1),
		"is not factor 2":                              WithLeft(b, 0, ab, 2),
		"is not factor 0 of a product A ⊗ B":           WithLeft(a, 0, Tensor(atomA, atomB), 0),
		"WithRight on [A ⊢ A] and [B ⊢ B]: the":        WithRight(a, b),
		"LolliRight on [A ⊢ A]: there is no":           LolliRight(a, 1),
		"hypotheses 0 and 1 are not two copies":        Contraction(aba, 0, 1),
		"hypotheses 0 and 0 are not two copies":        Contraction(aba, 0, 0),
		"Contraction on [A, A ⊢ A ⊗ A]":                Contraction(TensorRight(a, a), 0, 1),
		"Weakening on [A ⊢ A]: B is not of the form":   Weakening(a, 0, atomB),
		"there is no position 2":                       Weakening(a, 2, Bang(atomB)),
		"Promotion on [A ⊢ A]: the hypothesis A is no": Promotion(a),
		"Boolean: there is no value 2":                 Boolean(atomA, 2, 2),
		"Numeral: -1 is negative":                      Numeral(atomA, -1),
		"Cases: it needs":                              Cases(),
		"Cases on [A ⊢ A]":                             Cases(a),
		"Discard on":                                   Discard(Axiom(bit), -1),
		"does not prove an implication":                Apply(a, a),
		"the argument does not prove A²":               Apply(Axiom(bit), a),
		"0 arguments for 1 hypotheses":                 Plug(a),
	} {
		if err := p.Err(); err == nil || !strings.HasPrefix(err.Error(), "linlog: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if p.Equal(p) || p.CutFree() || p.Size() != 0 || !p.Sequent().Equal(Sequent{}) {
			t.Errorf("%s: a failure passes for a proof", want)
		}
		for i, err := range []error{
			second(p.Normalize(background)), second(p.Value(background)), second(p.Circuit(background)),
			second(p.Plain(background)), second(p.Componentwise(background)), second(NewPlain(p, nil, nil)),
			p.WriteText(background, &strings.Builder{}), p.WriteLaTeX(background, &strings.Builder{}),
		} {
			if err == nil || err.Error() != p.Err().Error() {
				t.Errorf("%s: call %d gave %v", want, i, err)
			}
		}
	}
}

// sum is m f (n f x).
func sum(m, n Proof) Proof {
	f := Axiom(Bang(Lolli(atomA, atomA)))
	return LolliRight(LolliRight(Contraction(Apply(m, f, Apply(n, f, Axiom(atomA))), 0, 1), 1), 0)
}

func product(m, n Proof) Proof {
	return LolliRight(Apply(m, Apply(n, Axiom(Bang(Lolli(atomA, atomA))))), 0)
}

// power iterates a numeral, at the type !(A ⊸ A).
func power(base, exponent int) Proof {
	f := Axiom(Bang(Lolli(atomA, atomA)))
	step := LolliRight(Promotion(Apply(Numeral(atomA, base), f)), 0)
	iterated := Apply(Numeral(f.conclusion(), exponent), step, f)
	return LolliRight(Cut(iterated, Dereliction(Axiom(Lolli(atomA, atomA)), 0), 0), 0)
}

func TestArithmetic(t *testing.T) {
	for m := range 5 {
		for n, pow := 0, 1; n < 5; n, pow = n+1, pow*m {
			x, y := Numeral(atomA, m), Numeral(atomA, n)
			for i, p := range []Proof{sum(x, y), product(x, y), power(m, n)} {
				want := []int{m + n, m * n, pow}[i]
				if got := must(p.Value(background)); got != want {
					t.Errorf("operation %d on %d and %d gives %d", i, m, n, got)
				}
				if normal := must(p.Normalize(background)); !normal.Equal(Numeral(atomA, want)) || normal.Equal(Numeral(atomA, want+1)) {
					t.Errorf("operation %d on %d and %d does not normalise to the numeral %d", i, m, n, want)
				}
			}
		}
	}
}

// The model of sets and functions, where ! is the identity, is a second
// meaning for proofs. Unknown functions are hash functions.
var hashSeed = maphash.MakeSeed()

func mix(a, b uint64) uint64 { return maphash.Comparable(hashSeed, [2]uint64{a, b}) }

func arbitrary(f Formula, seed uint64) any {
	switch f.Connective() {
	case IsAtom:
		return seed
	case IsBang:
		return arbitrary(f.part(0), seed)
	case IsLolli:
		return func(x any) any { return arbitrary(f.part(1), observe(f.part(0), x, seed)) }
	}
	var parts []any
	for i, part := range f.Parts() {
		parts = append(parts, arbitrary(part, mix(seed, uint64(i))))
	}
	return parts
}

func observe(f Formula, v any, seed uint64) uint64 {
	switch f.Connective() {
	case IsAtom:
		return mix(seed, v.(uint64))
	case IsBang:
		return observe(f.part(0), v, seed)
	case IsLolli:
		return observe(f.part(1), v.(func(any) any)(arbitrary(f.part(0), mix(seed, 1))), mix(seed, 2))
	}
	for i, part := range f.Parts() {
		seed = observe(part, v.([]any)[i], seed)
	}
	return seed
}

func interpret(s *step, env []any) any {
	i, j := s.i, s.j
	with := func(at, n int, vs ...any) any {
		return interpret(s.premises[len(s.premises)-1], slices.Concat(env[:at], vs, env[at+n:]))
	}
	switch s.rule {
	case ByAxiom:
		return env[0]
	case ByCut:
		n := int(s.premises[0].width)
		return with(i, n, interpret(s.premises[0], env[i:i+n]))
	case ByLolliLeft:
		n := int(s.premises[0].width)
		return with(i, n+1, env[i+n].(func(any) any)(interpret(s.premises[0], env[i:i+n])))
	case ByLolliRight:
		return func(x any) any { return with(i, 0, x) }
	case ByExchange:
		return interpret(s.premises[0], slices.Insert(slices.Concat(env[:j], env[j+1:]), i, env[j]))
	case ByTensorLeft:
		return with(i, 1, env[i].([]any)...)
	case ByWithLeft:
		return with(i, 1, env[i].([]any)[j])
	case ByContraction:
		premise := slices.Concat(env[:j], []any{nil}, env[j:])
		premise[j] = premise[i]
		return interpret(s.premises[0], premise)
	case ByWeakening:
		return with(i, 1)
	case ByDereliction, ByPromotion:
		return with(0, 0)
	}
	var parts []any
	for _, p := range s.premises {
		parts = append(parts, interpret(p, env[:p.width]))
		if s.rule == ByTensorRight {
			env = env[p.width:]
		}
	}
	return parts
}

func meaning(p Proof) uint64 {
	var env []any
	for i, h := range p.Sequent().Hypotheses {
		env = append(env, arbitrary(h, uint64(i)))
	}
	return observe(p.conclusion(), interpret(p.step, env), 0)
}

// randomProofs applies rules at random and keeps what is valid and small.
func randomProofs(rng *rand.Rand, n int) []Proof {
	pool := []Proof{Axiom(atomA), Axiom(atomB), Axiom(bit), Axiom(Bang(atomA)), Boolean(atomA, 2, 1), Numeral(atomA, 2)}
	pickOne := func() Proof { return pool[rng.IntN(len(pool))] }
	for len(pool) < n {
		p, q := pickOne(), pickOne()
		i, j := rng.IntN(p.width()+1), rng.IntN(p.width()+1)
		h := p.conclusion()
		if i < p.width() {
			h = p.hypotheses.at(i)
		}
		switch rng.IntN(16) {
		case 0:
			p = Axiom(h)
		case 1:
			p = Exchange(p, i, j)
		case 2:
			p = TensorLeft(p, i, 2+rng.IntN(2))
		case 3:
			p = TensorRight(p, q)
		case 4:
			p = WithLeft(p, i, With(q.conclusion(), h), 1)
		case 5:
			for k := 0; k < 100 && !sameItems(p.hypotheses, q.hypotheses); k++ {
				q = pickOne()
			}
			p = WithRight(p, q)
		case 6:
			p = LolliLeft(q, p, i)
		case 7:
			p = LolliRight(p, i)
		case 8:
			p = Dereliction(p, i)
		case 9:
			p = Weakening(p, i, Bang(q.conclusion()))
		case 10:
			p = Promotion(p)
		case 11:
			p = Contraction(Cut(derelicted(TensorRight(p, p)), Axiom(Tensor(p.conclusion(), p.conclusion())), 0), i, i+p.width())
		default:
			for k := 0; k < 300 && promotedTo(h, q).conclusion() != h; k++ {
				q = pickOne()
			}
			p = Cut(promotedTo(h, q), p, i)
		}
		if p.Err() == nil && p.width() < 6 && len(p.String()) < 150 && p.Size() < 60 {
			pool = append(pool, p)
		}
	}
	return pool
}

func TestNormalizeKeepsMeaning(t *testing.T) {
	for seed := range uint64(rounds(20)) {
		for _, p := range randomProofs(rand.New(rand.NewPCG(seed, 2)), 400) {
			normal, err := p.Normalize(background)
			if err != nil || !normal.CutFree() || !normal.Sequent().Equal(p.Sequent()) || meaning(normal) != meaning(p) {
				t.Fatalf("seed %d: %v normalises to %v, %v\n%s", seed, p, normal, err, written(p.WriteText))
			}
			var last Step
			for _, last = range p.Steps() {
			}
			if !last.Proof.Equal(p) || !last.Proof.Sequent().Equal(p.Sequent()) {
				t.Fatalf("seed %d: the steps of %v end in %v", seed, p, last.Proof)
			}
			if plain, err := p.Plain(background); err == nil {
				checkLinearPart(t, plain)
			} else if !errors.Is(err, ErrNotPlain) {
				t.Fatal(err)
			}
		}
	}
}

func TestDeepProofs(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(4 << 20))
	n := rounds(20_000)
	big := product(Numeral(atomA, n), Numeral(atomA, 1))
	if !must(big.Normalize(background)).Equal(Numeral(atomA, n)) {
		t.Error("a deep numeral changed")
	}
	not := Cases(Boolean(atomA, 2, 1), Boolean(atomA, 2, 0))
	chain := Axiom(bit)
	for range n + 1 {
		chain = Cut(chain, not, 0)
	}
	chain = Dereliction(chain, 0)
	if got := must(Plug(chain, Boolean(atomA, 2, 0)).Value(background)); got != 1 {
		t.Errorf("an odd number of negations of 0 is %d", got)
	}
	if c := must(chain.Circuit(background)); c.Len() != n+2 {
		t.Errorf("%d nodes for %d negations", c.Len(), n+1)
	}
	if size := len(written(big.WriteText)); size > 300*n {
		t.Errorf("printed %d bytes", size)
	}
}

func TestNormalizeObeysContext(t *testing.T) {
	huge := power(10, 30)
	small := job.WithLimits(background, job.Limits{Terms: 50_000})
	if _, err := huge.Normalize(small); !errors.Is(err, job.ErrLimit) {
		t.Errorf("got %v, want a limit", err)
	}
	if _, err := must(tower(60).Proof(background, atomA)).Normalize(small); !errors.Is(err, job.ErrLimit) {
		t.Errorf("2^60 reads: got %v, want a limit", err)
	}
	ctx, cancel := context.WithCancel(background)
	defer cancel()
	if _, err := huge.Value(job.WithProgress(ctx, func(job.Progress) { cancel() })); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
}
