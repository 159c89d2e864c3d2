package tm

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/x/sltgeo/job"
)

// MaxFileBytes bounds a machine file. It leaves 128 bytes for each of
// [MaxTuples] rules.
const MaxFileBytes = 1 << 25

// A Format names a way to write a machine.
type Format string

// The formats that [Load] reads.
const (
	FormatTable       Format = "table"       // see [Parse]
	FormatJSON        Format = "json"        // see [Machine.UnmarshalJSON]
	FormatMorphett    Format = "morphett"    // see [ParseMorphett]
	FormatBBChallenge Format = "bbchallenge" // see [ParseBBChallenge]
	FormatDFA         Format = "dfa"         // see [ParseDFA]
)

// Load reads a machine from a file, with the input that a Morphett file may
// give. If format is "", the file's extension decides: .tm, .csv and .tsv are
// tables, .bb is bbchallenge's format, and a format's name is that format.
// Any other file is a table unless it plainly has the shape of JSON or of
// Morphett's or bbchallenge's format.
func Load(path string, format Format) (m *Machine, input string, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, "", wrap(err)
	}
	defer f.Close()
	text, err := readText(f)
	where := path
	if format == "" && err == nil {
		if format = extensions[strings.ToLower(filepath.Ext(path))]; format == "" {
			format = shapeOf(text)
			where = fmt.Sprintf("%s (read in the %s format)", path, format)
		}
	}
	switch {
	case err != nil:
	case format == FormatTable:
		m, err = parseTable(text)
	case format == FormatJSON:
		m, err = parseJSON(text)
	case format == FormatMorphett:
		m, input, err = parseMorphett(text, "")
	case format == FormatBBChallenge:
		m, err = parseBBChallenge(text)
	case format == FormatDFA:
		m, err = parseDFA(text)
	default:
		err = fmt.Errorf("unknown format %.40q (the formats are table, json, morphett, bbchallenge and dfa)", format)
	}
	if err != nil {
		return nil, "", fmt.Errorf("tm: %s: %w", where, err)
	}
	return m, input, nil
}

var extensions = map[string]Format{
	".tm": FormatTable, ".table": FormatTable, ".csv": FormatTable, ".tsv": FormatTable, ".json": FormatJSON,
	".morphett": FormatMorphett, ".bb": FormatBBChallenge, ".bbchallenge": FormatBBChallenge, ".dfa": FormatDFA,
}

// Every table declares its start state, and every Morphett program has a rule
// for the state 0.
var (
	startLine    = regexp.MustCompile(`(?i)^[\s"]*(start|init)`)
	morphettLine = regexp.MustCompile(`^\s*[0*]\s+\S\s+\S\s+[lrLR*]\s+\S`)
)

func shapeOf(text string) Format {
	trimmed := strings.TrimSpace(text)
	if rest, ok := strings.CutPrefix(trimmed, "{"); ok && strings.HasPrefix(strings.TrimSpace(rest), `"`) {
		return FormatJSON
	}
	if trimmed != "" && !strings.ContainsAny(trimmed, " \t\n") {
		return FormatBBChallenge
	}
	shape := FormatTable
	for _, line := range lines(text) {
		if startLine.MatchString(line) {
			code, _, _ := strings.Cut(line, ";")
			if _, err := morphettRule(code); err != nil {
				return FormatTable
			}
		}
		if morphettLine.MatchString(line) {
			shape = FormatMorphett
		}
	}
	return shape
}

// parseWith applies a parser to all that r holds.
func parseWith(r io.Reader, parse func(string) (*Machine, error)) (*Machine, error) {
	text, err := readText(r)
	if err != nil {
		return nil, wrap(err)
	}
	m, err := parse(text)
	return m, wrap(err)
}

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "")

// readText reads UTF-8 text, with plain line ends and no byte-order mark.
func readText(r io.Reader) (string, error) {
	if r == nil {
		return "", errors.New("the reader is nil")
	}
	data, err := io.ReadAll(io.LimitReader(r, MaxFileBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > MaxFileBytes {
		return "", &job.LimitError{What: "bytes in a machine file", Limit: MaxFileBytes}
	}
	text := lineEnds.Replace(string(data))
	if strings.Contains(text, "\x00") {
		return "", errors.New("the file is not UTF-8 text; save it as plain text or CSV, in UTF-8")
	}
	return text, nil
}

// lines yields the lines that are not empty, with their numbers.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		n := 0
		for line := range strings.SplitSeq(text, "\n") {
			if n++; strings.TrimSpace(line) != "" && !yield(n, line) {
				return
			}
		}
	}
}

// atLine says on which line an error is.
func atLine(n int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", n, fmt.Errorf(format, args...))
}
