// Package docs tests what the manual says: that its code runs as printed, and
// that every package keeps the common conventions.
package docs

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/x/sltgeo/internal/testing/fixture"
)

// An example is a block of Go in a page. A block of text right after it is what it prints.
type example struct{ code, output string }

var exampleBlock = regexp.MustCompile("(?s)```go\n(.*?)```(?:\\s*```text\n(.*?)```)?")

func examples(page string) (found []example) {
	for _, match := range exampleBlock.FindAllStringSubmatch(string(fixture.Must(os.ReadFile(page))), -1) {
		found = append(found, example{match[1], match[2]})
	}
	return found
}

const library = "github.com/x/sltgeo"

// run runs a program in a module of its own, as a user would, and returns what it prints.
func run(t *testing.T, source string) string {
	if testing.Short() {
		t.Skip("builds a program")
	}
	dir, root := t.TempDir(), fixture.Must(filepath.Abs(".."))
	module := fmt.Sprintf("module user\ngo 1.25\nrequire %s v0.0.0\nreplace %[1]s => %q\n", library, root)
	for name, content := range map[string]string{"main.go": source, "go.mod": module} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), "go", "run", ".")
	cmd.Dir, cmd.Stderr = dir, &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &complaints)
	}
	return string(out)
}

func TestREADME(t *testing.T) {
	program := examples("../README.md")[0]
	if diff := cmp.Diff(program.output, run(t, program.code)); diff != "" {
		t.Error(diff)
	}
}

// preamble returns what the code of every page may take for granted.
func preamble() string {
	// Each package comes with one of its names, so that it counts as used.
	const standard = `bytes.Equal context.Background encoding/json.Marshal errors.Is fmt.Println io.Discard log.Println
		math.Pi math/big.NewRat os.Stdout strings.Join`
	const own = `bayes.Best family.Tanh examples/machines.Files job.Report linlog.Range newton.Verify plogic.ErrUndecided poly.Var
		posterior.Sample report.New syndrome.New taylor.Expand tm.Words utm.Staged`
	var imports, uses string
	for prefix, names := range map[string]string{"": standard, library + "/": own} {
		for name := range strings.FieldsSeq(names) {
			imports += fmt.Sprintf("import %q\n", prefix+strings.TrimSuffix(name, path.Ext(name)))
			uses += "var _ = " + path.Base(name) + "\n"
		}
	}
	return "package main\n" + imports + uses + `
		func must[T any](v T, err error) T {
			if err != nil {
				panic(err)
			}
			return v
		}
	`
}

// The blocks of Go in a page, in order, are the body of one function.
func TestManualRuns(t *testing.T) {
	for _, page := range fixture.Must(filepath.Glob("*.md")) {
		all := examples(page)
		if len(all) == 0 {
			continue
		}
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			const separator = "\f"
			source := preamble() + "var ctx = context.Background()\nfunc main() {\n"
			for i, e := range all {
				source += fmt.Sprintf("//line block %d:1\n%sfmt.Print(%q)\n", i+1, e.code, separator)
			}
			outputs := strings.Split(run(t, source+"}\n"), separator)
			for i, e := range all {
				if diff := cmp.Diff(e.output, outputs[i]); e.output != "" && diff != "" {
					t.Errorf("block %d prints otherwise:\n%s", i+1, diff)
				}
			}
		})
	}
}

// Every name such as `newton.Verify` in the manual is declared in that package.
func TestNames(t *testing.T) {
	for _, page := range pages() {
		for _, name := range regexp.MustCompile("`([a-z]+)\\.([A-Z]\\w*)").FindAllStringSubmatch(string(fixture.Must(os.ReadFile(page))), -1) {
			files := fixture.Must(filepath.Glob(filepath.Join("..", name[1], "*.go")))
			declaration := regexp.MustCompile(`(?m)^(func |type |var |const |\t)` + name[2] + `\b`)
			if files != nil && !slices.ContainsFunc(files, func(file string) bool { return declaration.Match(fixture.Must(os.ReadFile(file))) }) {
				t.Errorf("%s: there is no %s.%s", page, name[1], name[2])
			}
		}
	}
}

// The manual shows every exported function and error. One that it has no use for is not exported.
func TestEveryFunctionIsShown(t *testing.T) {
	shown := map[string]bool{}
	code, word := regexp.MustCompile("(?s)```.*?```|`[^`]+`"), regexp.MustCompile(`\w+`)
	for _, page := range pages() {
		for _, snippet := range code.FindAllString(string(fixture.Must(os.ReadFile(page))), -1) {
			for _, name := range word.FindAllString(snippet, -1) {
				shown[name] = true
			}
		}
	}
	declaration := regexp.MustCompile(`(?m)^(?:func ([A-Z]\w*)|(?:var |\t)(Err\w+) += )`)
	for _, file := range fixture.Must(filepath.Glob("../*/*.go")) {
		if strings.HasSuffix(file, "_test.go") {
			continue
		}
		for _, match := range declaration.FindAllStringSubmatch(string(fixture.Must(os.ReadFile(file))), -1) {
			if name := match[1] + match[2]; !shown[name] {
				t.Errorf("%s: the manual does not show %s", file, name)
			}
		}
	}
}

func pages() []string { return append(fixture.Must(filepath.Glob("*.md")), "../README.md") }

func TestLinks(t *testing.T) {
	for _, page := range pages() {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)(#[\w-]+)?\)`).FindAllStringSubmatch(string(fixture.Must(os.ReadFile(page))), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
