package report_test

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/internal/testing/modeltest"
	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/report"
	"github.com/x/sltgeo/syndrome"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

type renderings struct {
	text, json, latex, html string
	files                   map[string]string
}

// render writes a report in every format, and checks that each is well formed.
func render(t *testing.T, model *syndrome.Model, opts ...report.Option) renderings {
	t.Helper()
	r, err := report.New(t.Context(), model, opts...)
	if err != nil {
		t.Fatal(err)
	}
	out := renderAll(t, r)
	verify(t, model, []byte(out.json))
	return out
}

func renderAll(t *testing.T, r *report.Report) renderings {
	t.Helper()
	into := func(write func(io.Writer) error) string {
		var b strings.Builder
		if err := write(&b); err != nil {
			t.Fatal(err)
		}
		if bad := regexp.MustCompile(`%!|NaN|Inf\b|<nil>`).FindString(b.String()); bad != "" {
			t.Errorf("the report has %q", bad)
		}
		return b.String()
	}
	out := renderings{into(r.WriteText), into(r.WriteJSON), into(r.WriteLaTeX), into(r.WriteHTML), map[string]string{}}
	for _, name := range r.Pictures() {
		picture := into(func(w io.Writer) error { return r.WriteSVG(w, name) })
		var root struct{ XMLName xml.Name }
		err := xml.Unmarshal([]byte(picture), &root)
		if err != nil || root.XMLName.Space != "http://www.w3.org/2000/svg" {
			t.Errorf("the picture %s is no SVG file: %v", name, err)
		}
		if !strings.Contains(out.html, strings.TrimSpace(picture)) {
			t.Errorf("the page lacks the picture %s", name)
		}
		out.files[name+".svg"] = picture
	}
	for _, name := range r.Tables() {
		table := into(func(w io.Writer) error { return r.WriteCSV(w, name) })
		_, err := csv.NewReader(strings.NewReader(table)).ReadAll() // it also refuses ragged rows
		if err != nil || strings.Contains(table, "≈") {
			t.Errorf("the table %s is malformed or rounded: %v", name, err)
		}
		out.files[name+".csv"] = table
	}
	return out
}

// verify checks the certificate in a JSON report.
func verify(t *testing.T, model *syndrome.Model, data []byte) {
	t.Helper()
	var stored struct {
		Format, Lambda string
		Certificate    *newton.Certificate
	}
	if err := json.Unmarshal(data, &stored); err != nil {
		t.Fatal(err)
	}
	err := newton.Verify(t.Context(), model, stored.Certificate)
	if err != nil || stored.Format != "sltgeo/report" || stored.Lambda != stored.Certificate.Lambda.RatString() {
		t.Errorf("the stored report has %+v: %v", stored, err)
	}
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	squeezed := strings.Join(strings.Fields(text), " ")
	for _, want := range wants {
		if !strings.Contains(squeezed, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
}

func TestDetectA0(t *testing.T) {
	model := modeltest.Staged("detectA0", 2, 2)
	threshold := fixture.Must(newton.LearningCoefficient(t.Context(), model))
	out := render(t, model, report.Order(4), report.Polygon("w24", "w13"),
		report.OverSteps([]int{2}, []newton.Threshold{threshold}))
	contains(t, out.text, "w13: on (A, reject), next state accept → reject single 1", "λ = 4 with multiplicity 1",
		"rank of the Hessian 4", "BA 0 1 0 1 2 1", "w24 0 2/3 0 2/3 4/3 2/3", "-2*w13 + w24", "Terms up to order 4: 238.",
		"≈ 2.83897", "face of w13 and w24, the diagonal meets the polygon of H at 1.")
	contains(t, out.files["hessian.svg"], ">1/3</text><rect") // the scale rounds nothing
	contains(t, out.latex, `$w_{13}\,\allowbreak w_{24}$ & $2/3$`, `\end{document}`)
	if regexp.MustCompile(`<script|src=|href=`).MatchString(out.html) {
		t.Error("the page is not self-contained")
	}
}

// A stored report still verifies, and today's has all that it had, but for what
// depends on the choice of a certificate.
func TestStoredReport(t *testing.T) {
	model, data := modeltest.Staged("detectA0", 2, 2), fixture.Must(os.ReadFile("testdata/report-v1.json"))
	verify(t, model, data)
	var stored, today any
	fresh := render(t, model, report.Title("The geometry of detectA0")).json
	if err := errors.Join(json.Unmarshal(data, &stored), json.Unmarshal([]byte(fresh), &today)); err != nil {
		t.Fatal(err)
	}
	var check func(path string, stored, today any)
	check = func(path string, stored, today any) {
		chosen := path == ".certificate" || path == ".polygon" || strings.HasSuffix(path, ".role") && stored != "single"
		if chosen && today != nil {
			return
		}
		switch stored := stored.(type) {
		case map[string]any:
			fields, _ := today.(map[string]any)
			for name, value := range stored {
				check(path+"."+name, value, fields[name])
			}
		case []any:
			items, _ := today.([]any)
			if len(items) != len(stored) {
				t.Fatalf("%s has %d items, not %d", path, len(items), len(stored))
			}
			for i, value := range stored {
				check(path, value, items[i])
			}
		default:
			if stored != today {
				t.Errorf("%s is %v, not %v", path, today, stored)
			}
		}
	}
	check("", stored, today)
}

func TestAnyModel(t *testing.T) {
	seeds := 12
	if testing.Short() {
		seeds = 3
	}
	for seed := range seeds {
		rng := rand.New(rand.NewPCG(uint64(seed), 5))
		render(t, modeltest.RandomCircuit(rng, rng.IntN(9), rng.IntN(6)))
		jeffreys := report.Prior(newton.SymmetricDirichlet(fixture.Rat("1/2")))
		render(t, modeltest.RandomMachine(rng, 1+rng.IntN(5), rng.IntN(30)), jeffreys, report.Sweep())
	}
}

func TestPageIsSmall(t *testing.T) {
	fixture.Slow(t)
	out := render(t, modeltest.Staged("balanced", 20, 4))
	if len(out.html) > 1<<20 {
		t.Errorf("the page for 240 coordinates has %d bytes", len(out.html))
	}
}

func TestWideMachine(t *testing.T) {
	fixture.Slow(t)
	spec := fixture.Random(rand.New(rand.NewPCG(1, 2)), 8, 12).Spec()
	spec.Blank = "G"
	problem := tm.Problem{Steps: 3, Inputs: tm.Words("AB", 1, 3)}
	out := render(t, fixture.Must(utm.Staged(fixture.Must(tm.New(spec)), problem, utm.OutputCell(-1))))
	contains(t, out.text, "coordinates 1920", "its blank is G.",
		"the right symbol in cell -1 from the head after 3 steps", "Free coordinates, which cost 0, are left out")
	if regexp.MustCompile(`free +0`).MatchString(out.text) {
		t.Error("the free coordinates are listed")
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `=<b>&"\x{$%_^~#`
	spec := tm.Spec{Symbols: []string{"_", name}, States: []string{name + "1", name + "2"}, Start: name + "1"}
	for _, symbol := range spec.Symbols {
		for _, state := range spec.States {
			spec.Rules = append(spec.Rules, tm.Rule{Read: symbol, State: state, Write: name, Next: name + "2", Move: tm.Right})
		}
	}
	model := fixture.Must(utm.Staged(fixture.Must(tm.New(spec)), tm.Problem{Steps: 3, Inputs: tm.Words(name, 0, 2)}))
	out := render(t, model, report.Title(name+"\x1b\n"))
	if strings.Contains(out.html+out.latex, "<b>") || strings.Contains(out.latex, `\x`) || strings.Contains(out.text, "\x1b") {
		t.Error("a name became markup")
	}
	contains(t, out.html, "&lt;b&gt;&amp;")
	contains(t, out.files["rules.csv"], `_,"'=<b>`)
}

func TestLaTeXFitsThePage(t *testing.T) {
	long := strings.Repeat("q", 200)
	spec := tm.Spec{Symbols: []string{"_"}, Start: long, Halt: []string{long}}
	for i := range 30 {
		spec.Symbols = append(spec.Symbols, fmt.Sprint("s", i))
	}
	out := render(t, fixture.Must(utm.Direct(fixture.Must(tm.New(spec)), tm.Problem{Steps: 1, Inputs: tm.Words("s1", 1, 1)})))
	contains(t, out.latex, "& on s0 &", "& on s29 \\\\")
	for line := range strings.Lines(out.latex) {
		if strings.Count(line, "&") > 20 || strings.Contains(line, long[:30]) {
			t.Errorf("%.80s… cannot fit on a line", line)
		}
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestErrors(t *testing.T) {
	model := modeltest.Staged("detectA0", 2, 2)
	for i, opt := range []report.Option{
		nil, report.Order(-1), report.Polygon("w1", "w99"), report.Polygon("w13", "w13"), report.Polygon("w1", "w2"),
		report.OverSteps([]int{1}, nil), report.OverSteps([]int{1}, make([]newton.Threshold, 1)), report.Orders(0),
	} {
		if _, err := report.New(t.Context(), model, opt); err == nil {
			t.Errorf("option %d gave no error", i)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := report.New(cancelled, model); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancellation", err)
	}
	if _, err := report.New(t.Context(), nil); err == nil || new(report.Report).WriteHTML(io.Discard) == nil {
		t.Error("nothing has a report")
	}
	r := fixture.Must(report.New(t.Context(), model))
	if r.WriteCSV(io.Discard, "diagram") == nil || r.WriteSVG(io.Discard, "summary") == nil || r.WriteText(nil) == nil {
		t.Error("a table or a picture that does not exist was written")
	}
	if err := r.WriteText(brokenWriter{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v from a broken writer", err)
	}
}

func BenchmarkReport(b *testing.B) {
	for _, machine := range []string{"detectA1", "balanced"} {
		model := modeltest.Staged(machine, 42, 5)
		b.Run(fmt.Sprint(machine, "/t=42"), func(b *testing.B) {
			for b.Loop() {
				if err := fixture.Must(report.New(b.Context(), model)).WriteHTML(io.Discard); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
