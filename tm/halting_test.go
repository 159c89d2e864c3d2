package tm_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/tm"
)

func TestHaltingAgainstSingleSteps(t *testing.T) {
	const limit = 12
	rng := rand.New(rand.NewPCG(1, 2))
	words := []string{"", "A", "B*A", "AB*", "A_*_B"}
	var inputs []tm.Input
	for _, word := range words {
		inputs = append(inputs, tm.Input{Word: word})
	}
	halting := 0
	for range 500 {
		m := fixture.Random(rng, 3, 2)
		want, time := tm.Outcome{Inputs: len(words), States: map[string]int{}}, 0
		for _, word := range words {
			c := fixture.Must(m.Initial(word))
			for range limit {
				c = c.Next()
			}
			if fast := fixture.Must(m.Run(t.Context(), word, limit)); !fast.Equal(c) || fast.Head() != c.Head() {
				t.Fatalf("%v on %q: Run gives %v, Next gives %v", m, word, fast, c)
			}
			want.States[c.State()]++
			time = max(time, c.Steps())
			if !c.Halted() {
				want.Running++
			}
		}
		got := fixture.Must(m.Outcome(t.Context(), tm.Problem{Steps: limit, Inputs: tm.List(inputs...)}))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(m, diff)
		}
		steps, err := m.HaltingTime(t.Context(), tm.List(inputs...), limit)
		if errors.Is(err, tm.ErrNoHalt) != (want.Running > 0) || err == nil && steps != time {
			t.Fatalf("%v: halting time %d, %v; want %d with %d running", m, steps, err, time, want.Running)
		}
		if err == nil {
			halting++
		}
	}
	if halting == 0 {
		t.Error("no machine halted")
	}
}

func TestHaltingAtTheLimit(t *testing.T) {
	m, words := tm.DetectA0(), tm.Words("AB", 1, 5)
	if steps, err := m.HaltingTime(t.Context(), words, 5); steps != 5 || err != nil {
		t.Errorf("got %d, %v; want 5", steps, err)
	}
	_, err := m.HaltingTime(t.Context(), words, 4)
	wantError(t, err, `does not halt on the input "BBBBA" within 4 steps`)
	if got := m.HaltingStates(); !slices.Equal(got, []string{"accept"}) {
		t.Errorf("halting states %v", got)
	}
}

func TestHeadMark(t *testing.T) {
	m := tm.DetectA0()
	inputs := tm.List(tm.Input{Word: "_AB*A_"}, tm.Input{Word: "A B * A"}, tm.Input{Word: "__*AB"})
	cases := fixture.Must(tm.Problem{Steps: 1, Inputs: inputs}.Cases(m))
	if len(cases) != 2 || cases[0].Word != "AB*A" || cases[1].Word != "AB" {
		t.Fatalf("got %v", cases)
	}
	if c := cases[0]; !slices.Equal(c.Left, []int{2, 1}) || !slices.Equal(c.Tape, []int{1}) {
		t.Errorf("the halves are %v and %v", c.Left, c.Tape)
	}
	_, err := m.Tape("A*B")
	wantError(t, err, "only an input")
	_, err = m.Initial("A*B*")
	wantError(t, err, "twice")
}

func TestReorder(t *testing.T) {
	m := tm.DetectA1()
	other := fixture.Must(m.Reorder([]string{"B", "_", "A"}, []string{"accept", "reject"}))
	if other.Blank() != 1 || other.Start() != 1 || !fixture.Must(other.Reorder(m.Symbols(), m.States())).Equal(m) {
		t.Errorf("got %v", other)
	}
	if got := fixture.Must(other.Reorder(nil, m.States())); !slices.Equal(got.Symbols(), other.Symbols()) {
		t.Errorf("an empty list changed the order: %v", got)
	}
	for cause, symbols := range map[string][]string{
		"leaves out": {"A", "_"}, "unknown": {"A", "B", "C"}, "twice": {"A", "A", "_"},
	} {
		_, err := m.Reorder(symbols, nil)
		wantError(t, err, cause)
	}
}
