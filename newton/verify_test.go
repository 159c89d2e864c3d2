package newton_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/syndrome"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

func certificateOf(t testing.TB, model *syndrome.Model, opts ...newton.Option) *newton.Certificate {
	return fixture.Must(newton.LearningCoefficient(t.Context(), model, opts...)).Certificate
}

func copyCertificate(t *testing.T, c *newton.Certificate) *newton.Certificate {
	var out newton.Certificate
	if err := json.Unmarshal(fixture.Must(json.Marshal(c)), &out); err != nil || !out.Equal(c) {
		t.Fatalf("the certificate does not survive JSON: %v", err)
	}
	return &out
}

// eachEdit calls f with every document that differs from v in one number or
// string, or lacks one element or field, or has one element twice.
func eachEdit(v any, path string, f func(edited any, path string)) {
	switch v := v.(type) {
	case float64:
		f(v+1, path)
		f(v-1, path)
	case string:
		if r, ok := new(big.Rat).SetString(v); ok {
			f(r.Add(r, big.NewRat(1, 1)).RatString(), path)
			f(r.Sub(r, fixture.Rat("1.000000000000000000000000000001")).RatString(), path)
		} else {
			f(v+"x", path)
		}
	case []any:
		for i, old := range v {
			at := fmt.Sprint(path, "/", i)
			if _, pair := old.(float64); !pair {
				f(slices.Delete(slices.Clone(v), i, i+1), at+" deleted")
				f(slices.Insert(slices.Clone(v), i, old), at+" doubled")
			}
			eachEdit(old, at, func(edited any, path string) { v[i] = edited; f(v, path) })
			v[i] = old
		}
	case map[string]any:
		for key, old := range v {
			if list, ok := old.([]any); !ok || len(list) > 0 {
				v[key] = nil
				f(v, path+"/"+key+" removed")
			}
			eachEdit(old, path+"/"+key, func(edited any, path string) { v[key] = edited; f(v, path) })
			v[key] = old
		}
	}
}

func TestEveryEditOfACertificateIsRejected(t *testing.T) {
	model := fixture.Must(stagedModel("detectA0", 2, 2).Face("w1", "w8", "w11", "w12", "w13", "w14", "w28"))
	c := certificateOf(t, model, newton.Dirichlet(map[string]*big.Rat{"w13": big.NewRat(1, 2), "w8": big.NewRat(1, 2)}))
	var document any
	if err := json.Unmarshal(fixture.Must(json.Marshal(c)), &document); err != nil {
		t.Fatal(err)
	}
	edits := 0
	eachEdit(document, "", func(edited any, path string) {
		var d newton.Certificate
		if json.Unmarshal(fixture.Must(json.Marshal(edited)), &d) != nil || d.Equal(c) { // null reads as 0
			return
		}
		if edits++; !errors.Is(newton.Verify(t.Context(), model, &d), newton.ErrCertificate) {
			t.Errorf("an edit at %s passes", path)
		}
	})
	if edits < 300 {
		t.Errorf("only %d edits were tried", edits)
	}
}

// These keep the certificate consistent, so that each meets one check only.
func TestForgedCertificatesAreRejected(t *testing.T) {
	model := stagedModel("detectA1", 3, 2)
	genuine := certificateOf(t, model)
	scale := func(factor string) func(*newton.Certificate) {
		return func(c *newton.Certificate) {
			numbers := append(slices.Concat(c.Costs...), c.Lambda)
			for _, s := range c.Constraints {
				numbers = append(numbers, s.Multiplier)
			}
			for _, x := range numbers {
				x.Mul(x, fixture.Rat(factor))
			}
		}
	}
	for want, forge := range map[string]func(*newton.Certificate){
		"for less than 1":     scale("0." + strings.Repeat("9", 60)),
		"overload":            scale("1." + strings.Repeat("0", 60) + "1"),
		"larger multiplicity": func(c *newton.Certificate) { c.Multiplicity, c.Costs = 3, c.Costs[:3] },
		"affinely independent": func(c *newton.Certificate) {
			var middle []*big.Rat
			for k, x := range c.Costs[1] {
				sum := new(big.Rat).Add(x, c.Costs[2][k])
				middle = append(middle, sum.Mul(sum, big.NewRat(1, 2)))
			}
			c.Multiplicity, c.Costs = 5, append(c.Costs, middle)
		},
		"another weight": func(c *newton.Certificate) { c.Constraints[0].Witness = c.Constraints[1].Witness },
		"does not use": func(c *newton.Certificate) {
			w := c.Constraints[0].Witness
			w.Steps = append(w.Steps, newton.Step{Gate: "start state", Value: 1, Wrong: [][2]int{{0, 0}}})
		},
		"makes no claim":   func(c *newton.Certificate) { *c = newton.Certificate{} },
		"non-negative":     func(c *newton.Certificate) { c.Costs[3][7] = nil },
		"its prior":        func(c *newton.Certificate) { c.Prior[0] = nil },
		"is not positive":  func(c *newton.Certificate) { c.Constraints[2].Multiplier = nil },
		"positive powers":  func(c *newton.Certificate) { c.Constraints[2].Weight[0].Exponent = nil },
		"belongs to anoth": func(c *newton.Certificate) { c.Prior[0] = big.NewRat(2, 1) },
	} {
		c := copyCertificate(t, genuine)
		forge(c)
		if err := newton.Verify(t.Context(), model, c); !errors.Is(err, newton.ErrCertificate) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := newton.Verify(t.Context(), model, nil); !errors.Is(err, newton.ErrCertificate) {
		t.Errorf("a nil certificate: %v", err)
	}
}

// With the digest transplanted, only the mathematics is left to tell problems
// apart, and it may pass only a claim that is true.
func TestAnotherProblemsCertificateIsRejected(t *testing.T) {
	a0 := fixture.Machine("detectA0")
	weighted := func(w int64) *syndrome.Model {
		inputs := tm.List(tm.Input{Word: "BA", Weight: big.NewRat(w, 1)}, tm.Input{Word: "B"})
		return fixture.Must(utm.Staged(a0, tm.Problem{Steps: 2, Inputs: inputs}))
	}
	models := []*syndrome.Model{
		stagedModel("detectA0", 2, 2), stagedModel("detectA1", 2, 2), stagedModel("detectA0", 3, 2), stagedModel("detectA1", 3, 2),
		stagedModel("detectA0", 2, 1), stagedModel("detectA0", 2, 3), fixture.Must(utm.Direct(a0, wordsUpTo(2, 2))),
		fixture.Must(stagedModel("detectA0", 2, 2).Without("w1")), weighted(1), weighted(2),
	}
	var certificates []*newton.Certificate
	for _, model := range models {
		certificates = append(certificates, certificateOf(t, model))
	}
	for i, model := range models {
		own := certificates[i]
		for j := range models {
			c := new(newton.Certificate)
			*c = *certificates[j]
			if err := newton.Verify(t.Context(), model, c); (err == nil) != (i == j) {
				t.Errorf("certificate %d on model %d: %v", j, i, err)
			}
			if c.Problem = own.Problem; newton.Verify(t.Context(), model, c) == nil && c.String() != own.String() {
				t.Errorf("model %d has %v, but passes %v", i, own, c)
			}
		}
	}
}

// Moving some cost from one coordinate to another changes nothing but
// feasibility, which the plain pass decides too.
func TestVerifyPricesLikeThePlainPass(t *testing.T) {
	rng, verdicts := rand.New(rand.NewPCG(9, 10)), map[bool]int{}
	for i := range fewerIfShort(300) {
		model, _ := towerModel(rng, []int{1, 70}[i/2%2])
		if i%2 == 0 {
			model = withoutSingleErrors(t, fixture.Must(utm.Staged(fixture.Random(rng, 3, 2), wordsUpTo(3, 1))))
		}
		c := certificateOf(t, model)
		a := c.Costs[rng.IntN(len(c.Costs))]
		from, to := a[rng.IntN(len(a))], a[rng.IntN(len(a))]
		amount := new(big.Rat).Mul(from, fixture.Rat([]string{"1", "1/1000", "1e-40"}[i%3]))
		from.Sub(from, amount)
		to.Add(to, amount)
		feasible := !slices.ContainsFunc(model.Inputs(), func(in syndrome.Input) bool {
			s := plainCheapest(model, in, a)
			return s != nil && s.cost.Cmp(big.NewRat(1, 1)) < 0
		})
		err := newton.Verify(t.Context(), model, c)
		if verdicts[feasible]++; feasible != (err == nil) && (err == nil || !strings.Contains(err.Error(), "independent")) {
			t.Fatalf("case %d: feasible is %v, but Verify says %v", i, feasible, err)
		}
	}
	if verdicts[true] < fewerIfShort(30) || verdicts[false] < fewerIfShort(30) {
		t.Errorf("the verdicts are one-sided: %v", verdicts)
	}
}

func TestStoredModelCertificate(t *testing.T) {
	data := fixture.Must(os.ReadFile("testdata/model-v1.json"))
	var c newton.Certificate
	if err := json.Unmarshal(data, &c); err != nil {
		t.Fatal(err)
	}
	if err := newton.Verify(t.Context(), stagedModel("detectA1", 2, 2), &c); err != nil || c.String() != "λ = 4, m = 2 in dimension 30 under the uniform prior" {
		t.Errorf("%v: %v", &c, err)
	}
	for _, edit := range []string{`"version":2`, `"version":1,"extra":0`} {
		if json.Unmarshal(bytes.Replace(data, []byte(`"version":1`), []byte(edit), 1), &c) == nil {
			t.Errorf("%s is accepted", edit)
		}
	}
}

// No text proves a false claim: about a face, a model with several outputs, a noisy solution or an ideal.
func FuzzCertificate(f *testing.F) {
	ctx := f.Context()
	face := fixture.Must(stagedModel("detectA0", 2, 2).Face("w12", "w13", "w28"))
	tape := fixture.Must(utm.Staged(tm.DetectA1(), wordsUpTo(3, 1), utm.OutputTape()))
	tape = fixture.Must(tape.Face("w1", "w3", "w12", "w16", "w26"))
	noisy := fixture.Must(stagedModel("detectA0", 3, 2).Face("w12", "w22", "w27", "w28"))
	point := []*big.Rat{new(big.Rat), big.NewRat(1, 3), new(big.Rat), new(big.Rat)}
	ideal := generatorsOf(f, "x^2*y, y^3*z, x*z^2")
	ofModel := func(model *syndrome.Model) func(*newton.Certificate) error {
		return func(c *newton.Certificate) error { return newton.Verify(ctx, model, c) }
	}
	problems := []struct {
		genuine *newton.Certificate
		verify  func(*newton.Certificate) error
	}{
		{certificateOf(f, face), ofModel(face)},
		{certificateOf(f, tape), ofModel(tape)},
		{fixture.Must(newton.LearningCoefficientAt(ctx, noisy, point)).Certificate, ofModel(noisy)},
		{fixture.Must(newton.IdealRLCT(ctx, ideal)).Certificate, func(c *newton.Certificate) error {
			return newton.VerifyIdealRLCT(ctx, ideal, c)
		}},
	}
	for _, p := range problems {
		f.Add(fixture.Must(json.Marshal(p.genuine)))
	}
	f.Add([]byte(`{"format":"sltgeo/newton-certificate","version":1,"lambda":"1","costs":[[]],"constraints":[{"weight":[{}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var c newton.Certificate
		if c.UnmarshalJSON(data) != nil {
			return
		}
		c.Cost("w12")
		claim := c.String()
		for _, p := range problems {
			if p.verify(&c) == nil && (c.Lambda.Cmp(p.genuine.Lambda) != 0 || c.Multiplicity != p.genuine.Multiplicity) {
				t.Errorf("the false claim %s passes", claim)
			}
		}
	})
}

// A certificate digests the circuit, so each released form of it must stay as it is.
func TestStoredCertificatesUnderEachOption(t *testing.T) {
	var stored map[string]*newton.Certificate
	if err := json.Unmarshal(fixture.Must(os.ReadFile("testdata/options-v1.json")), &stored); err != nil {
		t.Fatal(err)
	}
	m := tm.DetectA1()
	for name, model := range map[string]*syndrome.Model{
		"one step":         fixture.Must(utm.Staged(m, wordsUpTo(1, 3))),
		"direct":           fixture.Must(utm.Direct(m, wordsUpTo(4, 3))),
		"cell to the left": fixture.Must(utm.Staged(m, wordsUpTo(3, 3), utm.OutputCell(-1))),
		"far cell":         fixture.Must(utm.Direct(m, wordsUpTo(2, 3), utm.OutputCell(5), utm.NoisyCells(4, 5, 6))),
		"noisy cells":      fixture.Must(utm.Staged(m, wordsUpTo(3, 3), utm.ExactCode(), utm.NoisyCells(-1, -7))),
	} {
		if err := newton.Verify(t.Context(), model, stored[name]); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
