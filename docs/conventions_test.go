package docs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"math/big"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/x/sltgeo/bayes"
	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/poly"
	"github.com/x/sltgeo/posterior"
	"github.com/x/sltgeo/report"
	"github.com/x/sltgeo/syndrome"
	"github.com/x/sltgeo/taylor"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

func errOf[T any](_ T, err error) error { return err }

// exportedNames returns statements that list the exported functions and types of a
// package. A generic one is listed for Booleans.
func exportedNames(pkg string) (statements string) {
	instance := func(name *ast.Ident, parameters *ast.FieldList) string {
		if parameters == nil {
			return "_" + pkg + "." + name.Name
		}
		argument := map[string]string{"plogic": "plogic.Bool,"}[pkg]
		if argument == "" {
			argument = "int,"
		}
		return fmt.Sprintf("_%s.%s[%s]", pkg, name, strings.Repeat(argument, parameters.NumFields()))
	}
	for _, file := range fixture.Must(filepath.Glob(filepath.Join("..", pkg, "*.go"))) {
		if strings.HasSuffix(file, "_test.go") {
			continue
		}
		ast.Inspect(fixture.Must(parser.ParseFile(token.NewFileSet(), file, nil, 0)), func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				if n.Recv == nil && n.Name.IsExported() {
					statements += fmt.Sprintf("functions[`%s.%s`] = %s\n", pkg, n.Name, instance(n.Name, n.Type.TypeParams))
				}
				return false
			case *ast.TypeSpec:
				if _, abstract := n.Type.(*ast.InterfaceType); n.Name.IsExported() && !abstract {
					const format = "types[`%s.%s`] = reflect.TypeFor[%s]()\n"
					statements += fmt.Sprintf(format, pkg, n.Name, instance(n.Name, n.TypeParams))
				}
			}
			return true
		})
	}
	return statements
}

// No call panics on nil or on a zero value, each error has one prefix, and each
// type marshals with lower-case names and exact numbers as strings, or says that it cannot.
func TestEveryExportedName(t *testing.T) {
	t.Parallel()
	var imports, lists string
	for _, entry := range fixture.Must(os.ReadDir("..")) {
		if statements := exportedNames(entry.Name()); statements != "" && entry.Name() != "docs" {
			imports += fmt.Sprintf("import _%s \"%s/%[1]s\"\n", entry.Name(), library)
			lists += statements
		}
	}
	_, probe, _ := strings.Cut(string(fixture.Must(os.ReadFile("probe.go"))), "package main\n")
	if breaches := run(t, "package main\n"+imports+probe+"func init() {\n"+lists+"}\n"); breaches != "" {
		t.Error("\n" + breaches)
	}
}

// The probe sees the fields of exported types. This covers the documents behind them too.
func TestJSONNamesAreLowerCamelCase(t *testing.T) {
	otherCase := regexp.MustCompile(`json:"(?:[A-Z]|[a-zA-Z0-9]+[_-])[^"]*"`)
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			for _, tag := range otherCase.FindAll(fixture.Must(os.ReadFile(path)), -1) {
				t.Errorf("%s has the tag %s", path, tag)
			}
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestErrorsNameThePackageCalled(t *testing.T) {
	ctx := t.Context()
	dead, cancel := context.WithCancel(ctx)
	cancel()
	machine, problem := tm.DetectA0(), tm.Problem{Steps: 2, Inputs: tm.Words("AB", 1, 2)}
	model, absent := fixture.Must(utm.Staged(machine, problem)), fixture.Must(syndrome.ParseWeight("w99"))
	point, data := slices.Repeat([]*big.Rat{new(big.Rat)}, model.Dim()), fixture.Must(bayes.Sample(ctx, model, 0.5, 1, 1))
	unsolved := tm.Problem{Steps: 2, Inputs: tm.List(tm.Input{Word: "B", Want: "accept"})}
	for i, c := range []struct {
		pkg     string
		err, is error // is may be nil
	}{
		{"tm", errOf(machine.Run(dead, "A", 1)), context.Canceled},
		{"poly", errOf(poly.Var("x").Pow(dead, 2)), context.Canceled},
		{"linlog", errOf(model.Circuit().Denotation(dead)), context.Canceled},
		{"syndrome", errOf(model.Correction(dead)), context.Canceled},
		{"utm", errOf(utm.H(dead, model, point)), context.Canceled},
		{"utm", errOf(utm.Staged(machine, unsolved)), syndrome.ErrNoSolution},
		{"utm", errOf(utm.Direct(nil, problem)), nil},
		{"utm", errOf(utm.Initial(machine, "C")), nil},
		{"taylor", errOf(taylor.Expand(dead, model, 2)), context.Canceled},
		{"taylor", errOf(taylor.Derivative(ctx, model, absent)), syndrome.ErrUnknownCoordinate},
		{"taylor", errOf(taylor.FactorS(model, syndrome.Weight{}, absent)), syndrome.ErrUnknownCoordinate},
		{"newton", errOf(newton.LearningCoefficient(dead, model)), context.Canceled},
		{"bayes", errOf(bayes.Best(dead, machine, problem, utm.Staged)), context.Canceled},
		{"bayes", errOf(bayes.CountSolutions(dead, machine, problem)), context.Canceled},
		{"bayes", errOf(bayes.OverSteps(dead, machine, []int{2}, problem.Inputs, utm.Staged)), context.Canceled},
		{"bayes", errOf(bayes.Sample(dead, model, 0.5, 1, 1)), context.Canceled},
		{"bayes", errOf(data.LogLikelihoods(dead, nil)), context.Canceled},
		{"report", errOf(report.New(dead, model)), context.Canceled},
		{"report", errOf(report.New(ctx, nil)), nil},
		{"report", errOf(report.New(ctx, model, report.Polygon("w1", "w1"))), nil},
	} {
		prefix := c.pkg + ": "
		if c.err == nil || strings.LastIndex(c.err.Error(), prefix) != 0 || c.is != nil && !errors.Is(c.err, c.is) {
			t.Errorf("case %d: got %v; want the prefix %q once, and to match %v", i, c.err, prefix, c.is)
		}
	}
	if _, err := utm.Output(ctx, model, "B B", point); err == nil || !strings.Contains(err.Error(), `"BB"`) {
		t.Errorf("%v does not show how inputs are named", err)
	}
}

func TestOptionsThatDoNotApplyAreErrors(t *testing.T) {
	ctx, machine, problem := t.Context(), tm.DetectA0(), tm.Problem{Steps: 2, Inputs: tm.Words("AB", 1, 2)}
	model, square := fixture.Must(utm.Staged(machine, problem)), fixture.Must(poly.Parse("x^2"))
	proof := fixture.Must(newton.RLCT(ctx, square)).Proof
	candidate := bayes.Candidate{Lambda: big.NewRat(1, 1), Multiplicity: 1}
	pair := []report.Entry{{Name: "a", Model: model}, {Name: "b", Model: model}}
	for want, err := range map[string]error{
		"OutputTape":         errOf(utm.Staged(machine, problem, utm.OutputCell(0), utm.OutputTape())),
		"Everywhere":         errOf(newton.LearningCoefficient(ctx, model, newton.Everywhere())),
		"WorkLimit":          errOf(newton.Shares(ctx, model, nil, newton.WorkLimit(1))),
		"OnOrthant":          errOf(proof.Verify(ctx, newton.OnOrthant())),
		"Simplex":            errOf(fixture.Must(newton.PolyhedronOf(square)).Distance(ctx, newton.Simplex("x"))),
		"NonNegative":        errOf(bayes.Best(ctx, machine, problem, utm.Staged, newton.NonNegative("w1"))),
		"noise":              errOf(bayes.CountSolutions(ctx, machine, problem, utm.NoisyChannel())),
		"PopulationVariance": errOf(bayes.FreeEnergy(candidate, 10, bayes.PopulationVariance())),
		"Chains":             errOf(posterior.LeastLoss(ctx, model, posterior.Chains(2))),
		"Polygon":            errOf(report.Compare(ctx, pair, report.Polygon("w1", "w2"))),
		"option At":          errOf(report.New(ctx, model, report.Prior(newton.At(nil)))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, which does not name %s", err, want)
		}
	}
}

func TestContradictoryOptionsAreErrors(t *testing.T) {
	ctx, machine, problem := t.Context(), tm.DetectA0(), tm.Problem{Steps: 2, Inputs: tm.Words("AB", 1, 2)}
	model, x := fixture.Must(utm.Staged(machine, problem)), poly.Var("x")
	half, jeffreys := big.NewRat(1, 2), newton.SymmetricDirichlet(big.NewRat(1, 2))
	curve := report.OverSteps([]int{2}, []newton.Threshold{fixture.Must(newton.LearningCoefficient(ctx, model))})
	candidate := bayes.Candidate{Lambda: half, Multiplicity: 1}
	rlct := func(opts ...newton.Option) error { return errOf(newton.RLCT(ctx, x, opts...)) }
	newReport := func(opts ...report.Option) error { return errOf(report.New(ctx, model, opts...)) }
	for want, err := range map[string]error{
		"OutputCell(1)":      errOf(utm.Staged(machine, problem, utm.OutputCell(0), utm.OutputCell(1))),
		"2 and 1/2":          rlct(newton.MonomialPrior(x), newton.Dirichlet(map[string]*big.Rat{"x": half})),
		"SymmetricDirichlet": rlct(jeffreys, newton.SymmetricDirichlet(big.NewRat(1, 1))),
		"WorkLimit":          rlct(newton.WorkLimit(1000), newton.WorkLimit(2000)),
		"temperature":        errOf(bayes.FreeEnergy(candidate, 10, bayes.InverseTemperature(1), bayes.InverseTemperature(2))),
		"Seed":               errOf(posterior.LeastLoss(ctx, model, posterior.Seed(1), posterior.Seed(2))),
		"Title":              newReport(report.Title("a"), report.Title("b")),
		"Order is":           newReport(report.Order(2), report.Order(4)),
		"Orders":             newReport(report.Orders(2), report.Orders(4)),
		"Prior":              newReport(report.Prior(jeffreys), report.Prior()),
		"Polygon":            newReport(report.Polygon("w13", "w24"), report.Polygon("w13", "w23")),
		"OverSteps is":       newReport(curve, curve),
		"Sweep":              newReport(curve, report.Sweep()),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, which does not name %s", err, want)
		}
	}
	// To say the same twice is no contradiction.
	for _, err := range []error{
		rlct(jeffreys, jeffreys, newton.MonomialPrior(x), newton.MonomialPrior(x)),
		newReport(report.Order(2), report.Order(2), report.Polygon("w13", "w24"), report.Polygon("w24", "w13")),
	} {
		if err != nil {
			t.Error(err)
		}
	}
}

func TestWeightsAndPolynomialsSurviveJSON(t *testing.T) {
	type result struct {
		Weights []syndrome.Weight
		Polys   []*poly.Poly
	}
	want := result{
		[]syndrome.Weight{{}, fixture.Must(syndrome.ParseWeight("w2^36893488147419103232*w13"))},
		[]*poly.Poly{new(poly.Poly), fixture.Must(poly.Parse(`x^2/3 - "a b"*y`))},
	}
	var got result
	if err := json.Unmarshal(fixture.Must(json.Marshal(want)), &got); err != nil || !cmp.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	for _, text := range []string{`{"Weights": ["x"]}`, `{"Polys": ["x^"]}`} {
		if json.Unmarshal([]byte(text), new(result)) == nil {
			t.Errorf("%s was read", text)
		}
	}
}

func TestResultsHaveStableJSON(t *testing.T) {
	ctx, inputs := t.Context(), tm.Words("AB", 1, 1)
	model := fixture.Must(fixture.Must(utm.Staged(tm.DetectA0(), tm.Problem{Steps: 2, Inputs: inputs})).Face("w23"))
	correction := fixture.Must(model.Correction(ctx))
	long := new(big.Int).Lsh(big.NewInt(1), 64)
	for _, c := range []struct {
		value any
		want  string
	}{
		{inputs, `{"words":{"letters":"AB","minLen":1,"maxLen":1}}`},
		{correction,
			`{"counterexample":{"input":"B","output":"accept","weight":"w23","cost":"1"},"bound":"1/2","corrects":"0"}`},
		{fixture.Must(correction.Counterexample.Syndrome()), `[{"coordinate":"w23","path":"Λ2"}]`},
		{fixture.Must(taylor.Expand(ctx, model, 2)),
			`{"vars":["w23"],"order":2,"terms":[{"coeff":"1/2","powers":[{"var":0,"exp":2}]}]}`},
		{fixture.Must(taylor.Hessian(ctx, model)), `{"rank":1,"entries":[["1"]]}`},
		{fixture.Must(taylor.InfluenceMatrix(ctx, model)),
			`{"inputs":["A","B"],"coordinates":["w23"],"entries":[["0"],["1"]]}`},
		{fixture.Must(tm.DetectA0().Run(ctx, "BA", 1)),
			`{"state":"reject","steps":1,"head":1,"word":"BA","text":"reject: B[A]"}`},
		{newton.Share{Min: big.NewRat(1, 2), Max: big.NewRat(1, 1)}, `{"min":"1/2","max":"1"}`},
		{newton.Facet{Normal: []*big.Int{long}, Offset: long},
			`{"normal":["18446744073709551616"],"offset":"18446744073709551616"}`},
	} {
		if got := string(fixture.Must(json.Marshal(c.value))); got != c.want {
			t.Errorf("%T: got %s, want %s", c.value, got, c.want)
		}
	}
	if _, err := json.Marshal(model); err == nil || !strings.Contains(err.Error(), "marshal its Circuit") {
		t.Errorf("a model gives %v", err)
	}
	best := fixture.Must(bayes.Best(ctx, tm.DetectA0(), tm.Problem{Steps: 1, Inputs: inputs}, utm.Direct))
	var read bayes.Optimum
	if err := json.Unmarshal(fixture.Must(json.Marshal(best)), &read); err != nil || !read.Equal(best) {
		t.Errorf("%v is read as %v, %v", best, read, err)
	}
	// Go's own field names and bare numbers are read too.
	for _, text := range []string{`{"Normal":[3],"Offset":4,"Dim":1}`, `{"normal":["3"],"offset":"4","dim":1}`} {
		var face newton.Face
		if err := json.Unmarshal([]byte(text), &face); err != nil || fmt.Sprint(face.Normal, face.Offset, face.Dim) != "[3] 4 1" {
			t.Errorf("%s is read as %v, %v", text, face, err)
		}
	}
}

func TestResultsPrintAndCompare(t *testing.T) {
	ctx, problem := t.Context(), tm.Problem{Steps: 2, Inputs: tm.Words("AB", 1, 2)}
	model := fixture.Must(utm.Staged(tm.DetectA0(), problem))
	for want, value := range map[string]any{
		"words over AB of length 1 to 2, at t = 2":          problem,
		`corrects 0 errors; w23 gives accept on "B"`:        fixture.Must(fixture.Must(model.Face("w23")).Correction(ctx)),
		"corrects all errors":                               fixture.Must(fixture.Must(model.Face()).Correction(ctx)),
		"6×30 influence matrix":                             fixture.Must(taylor.InfluenceMatrix(ctx, model)),
		"data set of size 3":                                fixture.Must(bayes.Sample(ctx, model, 0.5, 3, 1)),
		"[machine 1: λ = 4, m = 2 machine 0: λ = 4, m = 1]": fixture.Must(bayes.Rank(ctx, []*tm.Machine{tm.DetectA0(), tm.DetectA1()}, problem, utm.Staged)),
	} {
		if got := fmt.Sprint(value); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	hessian := fixture.Must(taylor.Hessian(ctx, model))
	if e := fixture.Must(hessian.Eigenvalues(ctx)); !cmp.Equal(e, fixture.Must(hessian.Eigenvalues(ctx))) || e[0].Equal(e[1]) || e[0].Equal(taylor.Eigenvalue{}) {
		t.Errorf("%v compare wrongly", e)
	}
}
