package newton_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"os"
	"strings"
	"testing"

	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/poly"
)

func polynomial(t testing.TB, format string, args ...any) *poly.Poly {
	t.Helper()
	p, err := poly.Parse(fmt.Sprintf(format, args...))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// generatorsOf reads "<f, g>".
func generatorsOf(t testing.TB, text string) (generators []*poly.Poly) {
	t.Helper()
	for s := range strings.SplitSeq(strings.Trim(text, "<>"), ",") {
		generators = append(generators, polynomial(t, "%s", s))
	}
	return generators
}

// brief writes an exact pair as "3/4 1", and a bound as "≤ 3/4 1".
func brief(t newton.Threshold) string {
	s := fmt.Sprint(t.Lambda.RatString(), " ", t.Multiplicity)
	if !t.Exact {
		return "≤ " + s
	}
	return s
}

// checkProof verifies the proof of a threshold, if it has one, from its stored form.
func checkProof(t testing.TB, got newton.Threshold) {
	t.Helper()
	if got.Proof == nil {
		if !strings.Contains(got.Reason, "no proof is stored") {
			t.Errorf("%v has no proof, and the reason %q", got, got.Reason)
		}
		return
	}
	var stored newton.Threshold
	if err := json.Unmarshal(fixture.Must(json.Marshal(got)), &stored); err != nil {
		t.Fatal(err)
	}
	proved, err := stored.Proof.Verify(t.Context())
	if err != nil || !proved.Equal(got) || proved.String() != got.String() || !stored.Equal(got) {
		t.Errorf("the proof of %v for %v gives %v, %v", got, got.Proof.Generators(), proved, err)
	}
}

// matrixProduct returns the entries of BA, as an ideal and as a sum of squares.
func matrixProduct(n int) (ideal, squares string) {
	var entries []string
	for i := range n * n {
		var terms []string
		for k := range n {
			terms = append(terms, fmt.Sprintf("b%d*a%d", i/n*n+k, k*n+i%n))
		}
		entries = append(entries, "("+strings.Join(terms, " + ")+")")
	}
	return "<" + strings.Join(entries, ",") + ">", strings.Join(entries, "^2 + ") + "^2"
}

func TestKnownThresholds(t *testing.T) {
	ideal2, squares2 := matrixProduct(2)
	ideal3, squares3 := matrixProduct(3)
	for _, c := range []struct{ f, setting, want string }{
		// The Newton pair is the answer.
		{"x^2 + y^2", "", "1 1"},
		{"x^2*y^2", "", "1/2 2"},
		{"x^2*y^3", "", "1/3 1"},
		{"x^2 + y^4", "", "3/4 1"},
		{"x^2*y^2 + z^2*u^2", "", "1 3"},
		{"x^2", "x^2", "3/2 1"},
		{"<x^3, y^2>", "", "5/12 1"},
		{"<x*y^4*z^6, x^5*y, y^7*z, x^8*z^8>", "", "34/191 1"},
		{"<x^4, x^2*y, x*y^3, y^4>", "", "5/16 1"},
		{"<x^4, x^2*y, x*y^3, y^4>", "x", "1/2 2"},
		{"<a1, a2, b1, b2, c1*d1, c1*d2, c2*d1, c2*d2>", "", "3 2"},
		{"(x + y)^2", "orthant", "1 1"},
		{"x^3 + y", "orthant", "4/3 1"},
		{"x^2 - x*y + y^2", "", "1 1"},
		{"x + y", "orthant", "2 1"},
		{"x", "x^2", "3 1"},

		// It is not.
		{"(x + y)^2", "", "1/2 1"},
		{"(x - y)^2", "orthant", "1/2 1"},
		{"(x + y)^2 + y^4", "", "3/4 1"},
		{"y - x^2", "", "1 1"},
		{"x^2 - y^2", "", "1 2"},
		{"(x^2 - 2y^2)^2", "", "1/2 2"},
		{"(y - x^2 - x*y)^2", "", "1/2 1"},
		{"x^3 + y", "", "1 1"},
		{"y^4 + y^3 + (1 + 4x)y^2 + (2x + 3x^2)y + x^2", "", "7/10 1"},
		{squares2, "", "3/2 1"},
		{squares3, "", "7/2 2"},
		{ideal2, "", "3/2 1"},
		{ideal3, "", "7/2 2"},
		{squares2, "orthant", "2 3"},

		// Each proof, at the edges of its conditions.
		{"x^2 + y^2 + z^2 - 5x*y*z", "", "3/2 1"},
		{"x^2*y^2 + z^2 - x^3*y^2", "", "1 2"},
		{"x^2*y^2 + x^2*z^2 - 3x^3*y*z", "", "1/2 1"},
		{"x + y^2", "x", "1 1"},
		{"x + y^2", "x orthant", "5/2 1"},
		{"x + x*y^2", "x", "2 1"},
		{"x^2 - x*y + y^2", "x", "3/2 1"},
		{"x^4 - x^2*y + y^2", "x^2", "5/4 1"},
		{"x^4 - 3x^2*y + y^2", "orthant", "3/4 1"},
		{"x^4 - 3x^2*y + y^2", "x orthant", "1 2"},
		{"x^4 - 3x^2*y + y^2", "x^2 orthant", "1 1"},
		{"x^4 + 3x^2*y + y^2", "x^2 orthant", "5/4 1"},
		{"(x - y)^2*(x^3 + y^3)", "orthant", "2/5 1"},
		{"(x - y)^2*(x^2 + y^2)", "orthant", "1/2 2"},
		{"x^2 + y^2 - z^2", "", "1 1"},
		{"x^3 + y^3 + z^3", "", "1 2"},
		{"x^4 + y^4 - z^4", "", "3/4 1"},
		{"x*y - z*w", "", "1 1"},
		{"x*y + z^2*x^2 - z^2*y^2", "", "1 2"},
		{"x^2 + y^2 + z^2 - 1.999x*y + x^3 + y*z/100", "", "3/2 1"},
		{"x^4 + y^4 + z^4 - x^2*y*z - x*y^3", "", "3/4 1"},
		{"x^6 + y^4 + z^2 - x^3*z - y^2*z + x^3*y^2", "x*y", "4/3 1"},
		{"x^4 + y^4 + z^4 + (x*y + y*z + x*z)^2", "", "3/4 1"},
		{"x^2*(x - y - z)^2 + y^2*(x + y)^2 + z^2*(y - z)^2", "", "3/4 1"},
		{"x^4*y^2 + x^2*y^4 + z^6 - 3x^2*y^2*z^2", "", "1/2 1"},
		{"(x + y)^2 + y^4 + z^2", "", "5/4 1"},
		{"(x + y)^2 + y^100 + z^2", "", "101/100 1"},
		{"-(x + y)^2 - y^4 - z^2*w^2", "", "5/4 2"},
		{"(y - x^2 - x*y)^2 + (z + w)^2 + w^4", "", "5/4 1"},
		{"(x + y)^2 + y^4 - z^2", "", "1 1"},
		{"(x + y)^2 - y^4 + z^2", "", "1 1"},
		{"(x + y)^4 + y^8 - z^4", "", "5/8 1"},
		{"(x + y)^4 - y^8 + z^4", "", "5/8 1"},
		{"(x + y)^2*(z^2 - w^2)^2*(u - 1/2)", "", "1/2 3"},
		{"(x + y)^2*(u - 1) - z^2", "", "1 1"},
		{"(x + y)^2*(u - 1) + z^2", "", "1 2"},
		{"(a*b + c)^2 + 3a^2*b^4", "", "3/4 1"},
		{"(a*b + c)^2 + 3a^2*b^4", "b", "1 2"},
		{"(a*b + c)^2 + 3a^2*b^4", "c^2", "5/4 1"},
		{"(x - y)^2 + (y - z)^2", "", "1 1"},
		{"(x - y)^2 + (y - z)^2", "orthant", "1 1"},
		{"-((1 + y)*x + y*z)^2 - y^4 - z^6 - w^4", "", "7/6 1"},
		{"(x + y^2 + z^3)^12", "", "1/12 1"},
		{"-2(x*y - z*w + x^3)^3", "", "1/3 1"},
		{"<x + y, y^2>", "", "3/4 1"},
		{"<x + y>", "orthant", "1 1"},
		{"<x*y - z*w>", "", "1/2 1"},
		{"<x + x*y, y^2 - x*z, z^3 + x - y^2, 0>", "", "11/12 1"},
		{"<x + y + x^2, y + z + y^2 + z^2>", "", "1 1"},
		{"<x + y + z, x + y + z + z^2, (x + z)^3>", "", "11/12 1"},
		{"<a*b + (1 - a)*c, a*b^2 + (1 - a)*c^2>", "", "3/4 1"},
		{"<(1 + b1)*(1 + a1) + b2*a3 - 1, (1 + b1)*a2 + b2*a4, b3*(1 + a1) + b4*a3, b3*a2 + b4*a4>", "", "2 2"},
		{"<x + y^2 + z^2, x^100000 + y*z*(y - z)>", "", "≤ 5/6 1"},
		{"<x + y + z, x + y + z + z^2, (x + z)^3>", "x*y*z", "3/2 1"},

		{"0", "", "0 1"},
		{"<0, 0>", "", "0 1"},
		{"(y - x^2)^2 + y^1000000", "", "1000001/2000000 1"},
		{"(y - x^2)^2 + y^1000000 - x^2000000", "", "≤ 3/4 1"},
	} {
		opts := []newton.Option{newton.WorkLimit(1 << 20)}
		for word := range strings.FieldsSeq(c.setting) {
			if word == "orthant" {
				opts = append(opts, newton.OnOrthant())
			} else {
				opts = append(opts, newton.MonomialPrior(polynomial(t, "%s", word)))
			}
		}
		ctx, generators := job.WithLimits(t.Context(), job.Limits{Terms: 5000, Bits: 1 << 14}), generatorsOf(t, c.f)
		got, err := newton.RLCT(ctx, generators[0], opts...)
		verify := func() error { return newton.VerifyRLCT(t.Context(), generators[0], got.Certificate) }
		if c.f[0] == '<' {
			got, err = newton.IdealRLCT(ctx, generators, opts...)
			verify = func() error { return newton.VerifyIdealRLCT(t.Context(), generators, got.Certificate) }
		}
		if err != nil || brief(got) != c.want {
			t.Errorf("%.60s [%s] = %v (%s), %v; want %s", c.f, c.setting, got, got.Reason, err, c.want)
			continue
		}
		checkProof(t, got)
		if got.Certificate != nil {
			if err := verify(); err != nil || got.Certificate.Lambda.Cmp(got.Lambda) != 0 || got.Certificate.Multiplicity != got.Multiplicity {
				t.Errorf("%.60s [%s]: certificate of %v: %v", c.f, c.setting, got.Certificate, err)
			}
		}
	}
}

func TestPolynomialRefusals(t *testing.T) {
	ctx, x := t.Context(), poly.Var("x")
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	second := func(_ newton.Threshold, err error) error { return err }
	for i, c := range []struct {
		err  error
		want string
	}{
		{second(newton.RLCT(ctx, polynomial(t, "1 + x"))), newton.ErrUnit.Error()},
		{second(newton.RLCT(ctx, poly.Int(3))), newton.ErrUnit.Error()},
		{second(newton.IdealRLCT(ctx, generatorsOf(t, "<x, 1 + y>"))), newton.ErrUnit.Error()},
		{second(newton.RLCT(ctx, nil)), "nil"},
		{second(newton.IdealRLCT(ctx, []*poly.Poly{x, nil})), "generator 2 is nil"},
		{second(newton.RLCT(ctx, x, nil)), "nil"},
		{second(newton.RLCT(ctx, x, newton.MonomialPrior(nil))), "no monomial"},
		{second(newton.RLCT(ctx, x, newton.MonomialPrior(polynomial(t, "x + x^2")))), "no monomial"},
		{second(newton.RLCT(ctx, x, newton.MonomialPrior(poly.Var("y")))), `"y"`},
		{second(newton.RLCT(cancelled, polynomial(t, "(x + y + z)^2"))), "canceled"},
		{newton.VerifyRLCT(ctx, nil, nil), "nil"},
		{newton.VerifyRLCT(ctx, x, nil), newton.ErrCertificate.Error()},
	} {
		if c.err == nil || !strings.HasPrefix(c.err.Error(), "newton: ") || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("case %d: error %v, want %q", i, c.err, c.want)
		}
	}
	if got, err := newton.IdealRLCT(ctx, nil); err != nil || brief(got) != "0 1" {
		t.Errorf("no generators: %v, %v", got, err)
	}
}

func TestHugeExponents(t *testing.T) {
	if _, err := poly.Parse("x^18446744073709551617 + y^2"); !errors.Is(err, job.ErrLimit) {
		t.Errorf("an exponent past 2^64: %v", err)
	}
	const n = poly.MaxDegree
	want := new(big.Rat).Add(big.NewRat(1, n), big.NewRat(1, n-1))
	for _, f := range []string{"x^%d + y^%d", "x^%d - y^%d + x*y^%[2]d"} {
		got, err := newton.RLCT(t.Context(), polynomial(t, f, n, n-1))
		if err != nil || !got.Exact || got.Lambda.Cmp(want) != 0 {
			t.Errorf("%s: %v, %v", f, got, err)
		}
	}
	got, err := newton.RLCT(t.Context(), polynomial(t, "x^%d - y^%d + z^2", n, n-1))
	if sum := new(big.Rat).Add(want, big.NewRat(1, 2)); err != nil || !got.Exact || got.Lambda.Cmp(sum) != 0 {
		t.Errorf("three variables: %v, %v", got, err)
	}
	got, err = newton.IdealRLCT(t.Context(), []*poly.Poly{polynomial(t, "x^%d", n), polynomial(t, "y^%d", n-1)})
	if err != nil || got.Lambda.Cmp(want.Quo(want, big.NewRat(2, 1))) != 0 {
		t.Errorf("ideal: %v, %v", got, err)
	}
}

func TestStoredPolynomialCertificate(t *testing.T) {
	generators := generatorsOf(t, "<x^4, x^2*y, x*y^3, y^4>")
	found, _ := newton.IdealRLCT(t.Context(), generators, newton.MonomialPrior(poly.Var("x")))
	fresh, _ := json.Marshal(found.Certificate)
	stored, err := os.ReadFile("testdata/ideal-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, data := range [][]byte{fresh, stored} {
		var c newton.Certificate
		if err := json.Unmarshal(data, &c); err != nil {
			t.Fatal(err)
		}
		if err := newton.VerifyIdealRLCT(t.Context(), generators, &c); err != nil {
			t.Error(err)
		}
		if err := newton.VerifyIdealRLCT(t.Context(), generators[1:], &c); !errors.Is(err, newton.ErrCertificate) {
			t.Errorf("for another ideal: %v", err)
		}
		if err := newton.VerifyRLCT(t.Context(), poly.Sum(generators...), &c); !errors.Is(err, newton.ErrCertificate) {
			t.Errorf("for the sum of the generators: %v", err)
		}
		c.Lambda.SetFrac64(1, 3)
		if err := newton.VerifyIdealRLCT(t.Context(), generators, &c); !errors.Is(err, newton.ErrCertificate) {
			t.Errorf("for another λ: %v", err)
		}
	}
}

func TestLongNumbersCountAsWork(t *testing.T) {
	got, err := newton.RLCT(t.Context(), polynomial(t, "3^100000*(x^4 + y^4 + z^4 - 1.99x^2*y^2) - x^2*y*z - x*y^3"),
		newton.WorkLimit(1<<20))
	if err != nil || brief(got) != "≤ 3/4 1" || !strings.Contains(got.Reason, "limit") {
		t.Errorf("%v (%s), %v", got, got.Reason, err)
	}
}

// The search cannot afford the squares of so large a form, but its faces decide at once.
func TestDenseDefiniteForm(t *testing.T) {
	const n = 40
	var squares []string
	for i := range n {
		form := fmt.Sprint(10*n, "*x", i) // the matrix is diagonally dominant, and so regular
		for j := range n {
			form += fmt.Sprintf(" + %d*x%d", (i*i+3*j*j+i*j)%7, j)
		}
		squares = append(squares, fmt.Sprintf("(%s)^2 + x%d^3", form, i))
	}
	p := polynomial(t, "%s", strings.Join(squares, " + "))
	got := fixture.Must(newton.RLCT(t.Context(), p, newton.WorkLimit(1<<19)))
	if !got.Exact || got.Lambda.Cmp(big.NewRat(n, 2)) != 0 || got.Multiplicity != 1 {
		t.Errorf("%v (%s), want λ = %d, m = 1", got, got.Reason, n/2)
	}
}
