package tm_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

// The files in testdata/faults are easy to misread, or to refuse for a wrong cause.

func openFault(name string, inputs ...tm.Inputs) (tm.File, error) {
	return tm.Open("testdata/faults/"+name, "", inputs...)
}

func TestFaultsRefused(t *testing.T) {
	for name, parts := range map[string][]string{
		"typo-blank-skipped.tm":        {"line 1", "title", "declaration"},
		"typo-halt-phantom.tm":         {"line 2", `"acept"`, "states:"},
		"typo-comment-becomes-rule.tm": {"line 3", "comment", "rule"},
		"write-star.tm":                {"line 4", "unchanged", "symbols:"},
		"write-dash.md":                {"line 4", "unchanged", "symbols:"},
		"partial.tm":                   {"(_, q0), (a, q1)", "missing: halt"},
		"epsilon.dfa":                  {"line 4", "ε-edge"},
		"morphett-named.tm":            {"morphett format"},
	} {
		_, err := openFault(name)
		wantError(t, err, parts...)
	}
}

// Each error above names a line that settles it.
func TestFaultsSettled(t *testing.T) {
	for name, line := range map[string]string{
		"typo-halt-phantom.tm": "states: scan yes no acept", "write-star.tm": "symbols: _ 1 *",
		"partial.tm": "missing: halt", "epsilon.dfa": "letters: a λ",
	} {
		if _, err := read(line+"\n"+testFile("faults/"+name), ""); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestFaultsLearningCoefficients(t *testing.T) {
	for _, c := range []struct {
		name, letters, lambda string
		multiplicity          int // 0 for any
	}{
		{"header-prefixed.tm", "1", "9/2", 2},
		{"header-angle.tm", "1", "9/2", 2},
		{"missing-rule.morphett", "ab", "17", 0},
	} {
		problem := tm.Problem{Steps: 4, Inputs: tm.Words(c.letters, 1, 2)}
		model := fixture.Must(utm.Staged(fixture.Must(openFault(c.name)).Machine, problem))
		got := fixture.Must(newton.LearningCoefficient(t.Context(), model))
		if got.Lambda.RatString() != c.lambda || c.multiplicity > 0 && got.Multiplicity != c.multiplicity {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}

func TestFaultsRun(t *testing.T) {
	for _, c := range []struct {
		name, word, end string
		steps           int
		inputs          []string
	}{
		{"dfa-arrow.dfa", "aaa", "accept: aaa[_]", 4, nil},
		{"docs-parity.dfa", "AA", "reject: AA[_]", 3, nil},
		{"partial.dfa", "aab", "reject: a[a]b", 2, nil},
		{"partial.dfa", "abb", "accept: abb[_]", 4, nil},
		{"dfa-grid.dfa", "abb", "accept: abb[_]", 4, nil},
		{"from-to-symbol.dfa", "a", "accept: a[_]", 2, nil},
		{"missing-rule.morphett", "aa", "halt: a[a]", 2, nil},
		{"empty-initial-tape.morphett", "", "halt: [1]1", 2, []string{""}},
		{"wild-letters.morphett", "ab", "halt-accept: ab[_]", 3, nil},
		{"head-inside.morphett", "aa*a", "halt: aaa[_]", 2, []string{"aa*a"}},
		{"grid.csv", "011", "h: 10[0]", 4, nil},
		{"grid-compact.md", "", "H: 11[1]1", 6, nil},
		{"two-line-rules.txt", "11", "qa: 11[_]", 3, nil},
		{"spaced.bb", "", "Z: 11[1]1", 6, []string{""}},
		{"annotated.bb", "", "Z: 11[1]1", 6, []string{""}},
		{"url.bb", "", "Z: 11[1]1", 6, []string{""}},
	} {
		f, err := openFault(c.name, tm.List(tm.Input{Word: c.word}))
		if err != nil {
			t.Error(err)
			continue
		}
		end := fixture.Must(f.Machine.Run(t.Context(), c.word, 100))
		if end.String() != c.end || end.Steps() != c.steps || !slices.Equal(f.Inputs, c.inputs) {
			t.Errorf("%s has the inputs %q, and ends in %v after %d steps", c.name, f.Inputs, end, end.Steps())
		}
	}
}

func TestProblemWithByteOrderMark(t *testing.T) {
	want := tm.List(tm.Input{Word: "BA", Weight: fixture.Rat("1/3"), Want: "accept"},
		tm.Input{Word: "BB", Weight: fixture.Rat("1/2")})
	if p, err := tm.LoadProblem("testdata/faults/problem-bom.json"); err != nil || !p.Inputs.Equal(want) {
		t.Error(p, err)
	}
}

// A comment that speaks of the columns is obeyed or refused, never passed over.
func TestCommentsOnColumns(t *testing.T) {
	_, rest, _ := strings.Cut(testFile("faults/header-angle.tm"), "\n")
	for _, comment := range []string{
		"# each line has state, read, next, write and move", "// (q, s) -> (q', s', d)", "# state first, then symbol",
		"# read state write next move\n# state read next write move", "missing: halt",
	} {
		_, err := parse(comment + "\n" + rest)
		wantError(t, err, "order of the columns", "state read next write move")
	}
}

// Where missing rules halt, a misspelt name is an error, which the declaration settles.
func TestMisspeltNames(t *testing.T) {
	const table = "state read write move next\nstart: go\nhalt: done\nmissing: halt\n" +
		"go 0 1 R go\ngo 1 0 R go\ngo a a R go\ngo _ a L back\nback a 0 L back\nback 1 1 S done\n"
	const grid = "| state | 0 | 1 | _ |\n| >scan | scan,1,R | scan,0,R | back,_,L |\n" +
		"| back | back,0,L | accept,1,L | accept,_,R |\n| q0 | q0,0,L | q0,1,L | stop,_,R |\n"
	reached := strings.Replace(grid, "scan,0,R", "q0,0,R", 1)
	for _, c := range []struct{ text, right, wrong, named, declaration string }{
		{table, "back 1 1", "back l 1", `"l", which could be a symbol or a misspelling of "1"`, "symbols: _ 0 1 a l"},
		{table, "go 1 0", "go 1 O", `of "0"`, "symbols: _ 0 1 a O"},
		{table, "back a", "back A", `of "a"`, "symbols: _ 0 1 a A"},
		{table, "go a a", "go aa aa", `"aa", and the other symbols are single`, "symbols: _ 0 1 a aa"},
		{table, "back a 0 L back", "bak a 0 L bak", `nothing leads to the state "bak"`, "states: go back bak done"},
		{reached, "scan,1,R", "scn,1,R", `"scn" has no row`, "halt: scn"},
		{reached, "scan,1,R", "scann,1,R", `of "scan"`, "halt: scann"},
		{reached, "back,0,L", "bsck,0,L", `of "back"`, "halt: bsck"},
		{reached, "q0,1,L", "qO,1,L", `of "q0"`, "halt: qO"},
		{reached, "accept,_,R", "acept,_,R", `of "accept"`, "halt: acept accept"},
		{reached, "back,_,L", "rewind,_,L", `"rewind" has no row`, "halt: rewind accept stop"},
		{reached, "back,0,L", "back,O,L", `of "0"`, "symbols: _ 0 1 O"},
	} {
		if _, err := parse(c.text); err != nil {
			t.Fatal(err)
		}
		misspelt := strings.Replace(c.text, c.right, c.wrong, 1)
		_, err := parse(misspelt)
		wantError(t, err, "line ", c.named)
		if _, err := parse(c.declaration + "\n" + misspelt); err != nil {
			t.Errorf("%s: %v", c.declaration, err)
		}
	}
	// These differ from the other names on purpose.
	for _, name := range []string{"q1", "qa", "can", "back2", "back_a", "H"} {
		if _, err := parse(strings.Replace(reached, "stop", name, 1)); err != nil {
			t.Error(err)
		}
	}
	if _, err := parse(strings.Replace(table, "go 1 0", "go x Y", 1)); err != nil {
		t.Error(err)
	}
}

func TestJSONFaults(t *testing.T) {
	const problem = `{"format": "sltgeo/problem", "version": 1, "steps": 2, "words": {"letters": "A", "minLen": 1, "maxLen": 1}}`
	for want, text := range map[string]string{
		`"Steps" is given twice`:         strings.Replace(problem, `"words"`, `"Steps": 3, "words"`, 1),
		`the field "maxLen" cannot hold`: strings.Replace(problem, `1}`, `"1"}`, 1),
	} {
		wantError(t, new(tm.Problem).UnmarshalJSON([]byte(text)), want)
	}
	_, err := read(`{"format": "sltgeo/machine", "version": 1, "start": "q", "rules": [{"read": "_", "move": "S"}]}`, "")
	wantError(t, err, "rule 1 needs all of")
}
