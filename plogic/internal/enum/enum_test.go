package enum

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/plogic/internal/term"
)

// The types of random programs, as they are written.
const (
	boolType, realType = "2", "R"
	wideType           = "2 × 2 × R × 2"
	funcType           = "2 → 2"
	kernelType         = "R → M[2]"
	distType           = "M[2]"
	wideDistType       = "M[2 × 2 × R × 2]"
)

// A generator writes programs whose expressions have many random variables, so that
// they are flattened. It reuses a few names, so that any mistake about scope shows.
type generator struct {
	*rand.Rand
	scope  map[string]string
	faults bool
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) with(typ string) (generator, string) {
	name := fmt.Sprint("v", g.IntN(12))
	g.scope = maps.Clone(g.scope)
	g.scope[name] = typ
	return g, name
}

func (g generator) variable(typ string) string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(g.scope)) {
		if g.scope[name] == typ {
			names = append(names, name)
		}
	}
	if names == nil {
		return ""
	}
	return g.pick(names...)
}

func (g generator) expression(typ string, depth int) string {
	sub := func(typ string) string { return g.expression(typ, depth-1) }
	if name := g.variable(typ); name != "" && (depth <= 0 || len(typ) > 1 && g.IntN(2) == 0) {
		return name
	}
	if depth > 0 && g.IntN(6) == 0 {
		return fmt.Sprintf("(if %s then %s else %s)", sub(boolType), sub(typ), sub(typ))
	}
	switch typ {
	case wideType:
		return fmt.Sprintf("(%s, %s, %s, %s)", sub(boolType), sub(boolType), sub(realType), sub(boolType))
	case funcType, kernelType:
		from, to, _ := strings.Cut(typ, " → ")
		inner, name := g.with(from)
		return fmt.Sprintf("(λ%s:%s. %s)", name, from, inner.expression(to, depth-1))
	case distType, wideDistType:
		return "(" + g.program(typ[2:len(typ)-1], max(depth-1, 0)) + ")"
	case realType:
		switch {
		case depth <= 0:
			return g.pick("0", "1", "2", "(1/2)")
		case g.IntN(8) == 0:
			return "π3(" + sub(wideType) + ")"
		case g.faults && g.IntN(4) == 0:
			return "(1 / " + sub(realType) + ")"
		}
		return "(" + sub(realType) + g.pick(" + ", " + ", " − ", " · ") + sub(realType) + ")"
	}
	if depth <= 0 {
		return g.pick("tt", "ff")
	}
	switch g.IntN(12) {
	case 0:
		return "(¬" + sub(boolType) + ")"
	case 1:
		return g.pick("π1(", "π2(", "π4(") + sub(wideType) + ")"
	case 2:
		return sub(funcType) + "(" + sub(boolType) + ")"
	case 3, 4:
		return "(" + sub(realType) + g.pick(" < ", " = ") + sub(realType) + ")"
	case 5:
		return "(" + sub(wideType) + " = " + sub(wideType) + ")"
	}
	return "(" + sub(boolType) + g.pick(" ∨ ", " ∨ ", " ∧ ", " = ") + sub(boolType) + ")"
}

// draw writes a program without binds.
func (g generator) draw(typ string) string {
	switch {
	case typ == boolType && g.IntN(4) == 0:
		return g.expression(kernelType, 2) + "(" + g.expression(realType, 1) + ")"
	case typ == boolType && g.IntN(3) > 0:
		return fmt.Sprintf("if %s then coin(%s) else coin(1/3)", g.expression(boolType, 1), g.pick("0", "1", "0.123456789"))
	case g.variable("M["+typ+"]") != "":
		return g.variable("M[" + typ + "]")
	case typ == realType && g.IntN(2) == 0:
		return "categorical(0: 1/6, 1: 1/3, 3: 1/2)"
	case g.IntN(2) == 0:
		return fmt.Sprintf("categorical(%s: 1/4, %s: 3/4)", g.expression(typ, 1), g.expression(typ, 2))
	}
	return "return " + g.expression(typ, 3)
}

func (g generator) program(typ string, size int) string {
	if size <= 0 {
		if g.IntN(3) > 0 {
			return "return " + g.expression(typ, g.IntN(3))
		}
		return g.draw(typ)
	}
	drawn := g.pick(boolType, boolType, boolType, realType, realType, wideType, funcType, kernelType, distType, wideDistType)
	inner, name := g.with(drawn)
	switch g.IntN(12) {
	case 0:
		return fmt.Sprintf("if %s then (%s) else (%s)", g.expression(boolType, 2), g.program(typ, size-1), g.program(typ, size/2))
	case 1:
		return fmt.Sprintf("observe(%s ∨ %s); %s", g.expression(boolType, 2), g.expression(boolType, 1), g.program(typ, size-1))
	case 2:
		score := "1 + " + g.expression(realType, 2)
		if !g.faults {
			score = fmt.Sprintf("(%s) · (%[1]s)", score)
		}
		return fmt.Sprintf("score(1 · (%s)); %s", score, g.program(typ, size-1))
	case 3, 4:
		return fmt.Sprintf("%s ← (%s); %s", name, g.program(drawn, size/2), inner.program(typ, size-1))
	case 5:
		loop := fmt.Sprintf("loop_{2, %s ∼ (%s)}[%s]", name, g.program(drawn, 0), inner.program(drawn, size/4))
		return fmt.Sprintf("%s ← %s; %s", name, loop, inner.program(typ, size-1))
	}
	return fmt.Sprintf("%s ← (%s); %s", name, g.draw(drawn), inner.program(typ, size-1))
}

func randomProgram(seed uint64) *term.Term {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 15)), faults: seed%3 == 0}
	g.scope = map[string]string{"v0": boolType, "v1": boolType, "v2": boolType, "v3": realType, "v4": realType}
	const start = `v0 ← coin(1/2); v1 ← coin(1/3); v2 ← if v0 then coin(1/5) else return v1;
		v3 ← categorical(0: 1/2, 1: 1/4, 2: 1/4); v4 ← categorical(v3: 1/2, 1: 1/4, 2: 1/4); `
	return fixture.Must(term.Parse(start+g.program(g.pick(boolType, realType), 1+g.IntN(6)), nil))
}

func enumerateBy(t *testing.T, how method, program *term.Term) (map[string]string, error) {
	d, err := run(job.WithLimits(t.Context(), job.Limits{Terms: 1 << 12}), program, func(m *machine) Measure {
		m.method = how
		return m.enumerate(program)
	})
	weights := map[string]string{}
	for _, o := range d.Outcomes {
		key := fmt.Sprint(o.Value == term.True)
		if o.Value.Op == term.Number {
			key = o.Value.Num.String()
		}
		weights[key] = new(big.Rat).SetFrac(o.Weight, d.Denom).String()
	}
	if len(weights) != len(d.Outcomes) {
		t.Errorf("%v has an outcome twice", program)
	}
	return weights, err
}

func TestEachMethodAgreesWithListingEveryRun(t *testing.T) {
	if testing.Short() {
		compareWithListing(t, 0, 40)
	} else {
		compareWithListing(t, 0, 300)
	}
}

func TestManyMoreRandomPrograms(t *testing.T) {
	fixture.Slow(t)
	compareWithListing(t, 300, 5000)
}

func compareWithListing(t *testing.T, from, to uint64) {
	for seed := from; seed < to; seed++ {
		program, p := randomProgram(seed), new(plain)
		sums, fails := map[string]*big.Rat{}, false
		for _, run := range p.paths(program, nil) {
			key := fmt.Sprint(run.value)
			if sums[key] == nil {
				sums[key] = new(big.Rat)
			}
			sums[key].Add(sums[key], run.weight)
			fails = fails || run.failed || run.value == failed{}
		}
		if p.gaveUp() {
			continue
		}
		want := map[string]string{}
		for key, sum := range sums {
			want[key] = sum.String()
		}
		for _, how := range []method{inTurns, onlyForward, onlyElimination} {
			got, err := enumerateBy(t, how, program)
			if how == onlyElimination && errors.Is(err, job.ErrLimit) {
				continue // arithmetic on values that never occur together can swell the domains
			}
			if err != nil && !p.metFault || err == nil && (fails || !maps.Equal(got, want)) {
				t.Fatalf("seed %d, method %d: %v\ngot %v, %v; want %v", seed, how, program, got, err, want)
			}
		}
	}
}

// Here a row has several words, and so has a weight.
func TestLongRowsAndWeights(t *testing.T) {
	rest := "0." + strings.Repeat("9", 500)
	text, sum := "x0 ← categorical(0: 1e-500, 1: "+rest+"); ", "0"
	for i := 1; i <= 50; i++ {
		text += fmt.Sprintf("x%d ← categorical(x%d: 1/2, x%[2]d + 0: 1/2); ", i, i-1)
	}
	text += "y ← categorical(0: 1e-500, 2: " + rest + "); "
	for i := 1; i <= 50; i++ {
		text += fmt.Sprintf("z%d ← return x%[1]d + y; ", i)
		sum += fmt.Sprint(" + z", i)
	}
	got, err := enumerateBy(t, onlyForward, fixture.Must(term.Parse(text+"return E_{u ∼ coin(1)}["+sum+"]", nil)))
	tiny, large := fixture.Rat("1e-500"), fixture.Rat(rest)
	product := func(x, y *big.Rat) string { return new(big.Rat).Mul(x, y).String() }
	want := map[string]string{
		"0/1": product(tiny, tiny), "50/1": product(tiny, large), "100/1": product(tiny, large), "150/1": product(large, large),
	}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %.40v, %v", got, err)
	}
}

func TestAddProduct(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	number := func() *big.Int {
		words := make([]big.Word, rng.IntN(5))
		for i := range words {
			words[i] = []big.Word{0, 1, ^big.Word(0), big.Word(rng.Uint())}[rng.IntN(4)]
		}
		return new(big.Int).SetBits(words)
	}
	for range 5000 {
		x, y, z := number(), number(), number()
		want := new(big.Int).Mul(x, y)
		want.Add(want, z)
		sum := make([]big.Word, wordsFor(want.BitLen()))
		copy(sum, z.Bits())
		addProduct(sum, append(slices.Clip(x.Bits()), 0), append(slices.Clip(y.Bits()), 0))
		if got := new(big.Int).SetBits(sum); got.Cmp(want) != 0 {
			t.Fatalf("%v·%v + %v is not %v", x, y, z, got)
		}
	}
}

// The lengths reach each way of multiplying: in one word, by hand, by math/big, and on all cores.
func TestAddProducts(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	const rows, count = 50, 2000
	for _, length := range []int{20, 100, 1000} {
		numbers, want := make([]*big.Int, rows), make([]big.Int, rows)
		for i := range numbers {
			numbers[i] = new(big.Int).Lsh(bigOne, uint(length))
			numbers[i].Quo(numbers[i], big.NewInt(1+rng.Int64N(100)))
		}
		triples := make([]triple, count)
		for k := range triples {
			to, i, j := rng.Int32N(rows), rng.Int32N(rows), rng.Int32N(rows)
			triples[k] = triple{to, i, j}
			want[to].Add(&want[to], new(big.Int).Mul(numbers[i], numbers[j]))
		}
		factors := weightsOf(numbers, bigOne)
		sums := newWeights(nil, rows, 2*factors.bits+11, bigOne)
		fixture.Must(run(t.Context(), term.True, func(m *machine) bool {
			m.addProducts(&sums, &factors, &factors, triples)
			return true
		}))
		for i := range want {
			if got := sums.numerator(i, new(big.Int)); got.Cmp(&want[i]) != 0 {
				t.Fatalf("length %d: sum %d is %v, want %v", length, i, got, &want[i])
			}
		}
	}
}
