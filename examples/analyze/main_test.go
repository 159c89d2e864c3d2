package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/x/sltgeo/tm"
)

func TestRun(t *testing.T) {
	file := func(name, content string) string {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	detectA1 := file("detectA1.tm", tm.DetectA1().String())
	problem := file("p.json", `{"format": "sltgeo/problem", "version": 1, "steps": 2, "inputs": [{"word": "BBA", "want": "accept"}]}`)
	for _, c := range []struct {
		args []string
		want string // in the report or the error
	}{
		{nil, "w13: on (A, reject), next state accept → reject"},
		{[]string{"-steps", "42", detectA1, "-maxlen", "7"}, "λ = 1441/411 ≈ 3.50608 with multiplicity 5"},
		{[]string{"-face", "w12, w28"}, "λ = 1/2 with multiplicity 2"},
		{[]string{"-direct", "-steps", "4", "-out", "json"}, `"relaxation":"direct"`},
		{[]string{"-steps", "4", "-out", "html"}, "t = 3: λ = 5, m = 2"},
		{[]string{"-letters", "A", "-out", "latex"}, `inputs & $2$`},
		{[]string{file("beaver.bb", "1RB1LB_1LA1RZ")}, "on (1, B), next state Z → A"},
		{[]string{file("flip.txt", "0 0 1 r 0\n0 1 0 r 0 ; $INITIAL_TAPE: 0110\n")}, "0110 "},
		{[]string{file("odd.dfa", "start: even\naccept: odd\neven A odd\nodd A even\n")}, "on (A, even), next state odd → even"},
		{[]string{"-problem", problem}, `input "BBA" gives reject, but accept is wanted`},
		{[]string{"-problem", problem, "-steps", "3"}, "BBA "},
		{[]string{"-problem", problem, "-maxlen", "3"}, "-problem gives the inputs"},
		{[]string{"-problem", file("cut.json", "{")}, "cut.json: unexpected end"},
		{[]string{"-format", "json"}, "-out chooses"},
		{[]string{"-out", "pdf"}, "must be text"},
		{[]string{detectA1, detectA1}, "give one"},
	} {
		var out strings.Builder
		if err := run(t.Context(), parse(c.args, flag.PanicOnError), &out); err != nil {
			out.WriteString(err.Error())
		}
		if !strings.Contains(out.String(), c.want) {
			t.Errorf("analyze %q lacks %q in:\n%.2000s", c.args, c.want, &out)
		}
	}
}
