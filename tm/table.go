package tm

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// ParseFile applies [Parse] to a file.
func ParseFile(path string) (*Machine, error) {
	m, _, err := Load(path, FormatTable)
	return m, err
}

// Parse reads a machine in the table format:
//
//	# Accepts the words that contain an A.
//	symbols: _ A B
//	states: reject accept
//	start: reject
//	halt: accept
//
//	_ reject  _ reject S
//	A reject  A accept S
//	B reject  B reject R
//
// The declarations are the fields of a [Spec], and only start is required. A
// rule is the symbol read, the state, the symbol to write, the next state and
// the move, unless a header row gives another order. Tabs, commas, semicolons,
// arrows and brackets may separate them, double quotes protect a name, and
// titles may stand above the rules.
func Parse(r io.Reader) (*Machine, error) { return parseWith(r, parseTable) }

// tableKeys maps the spellings of each declaration to its name.
var tableKeys = map[string]string{
	"symbols": "symbols", "tape": "symbols", "γ": "symbols",
	"alphabet": "alphabet", "σ": "alphabet", "input alphabet": "alphabet", "input symbols": "alphabet",
	"states": "states", "q": "states", "blank": "blank",
	"start": "start", "starting": "start", "initial": "start", "init": "start",
	"halt": "halt", "halts": "halt", "halting": "halt", "final": "halt",
	"accept": "accept", "accepting": "accept", "reject": "reject", "rejecting": "reject",
	"name": "title", "title": "title", "sep": "title", "rules": "rules", "transitions": "rules",
}

// isList reports whether a key lists the symbols or the states.
func isList(key string) bool { return key == "symbols" || key == "alphabet" || key == "states" }

// blanks are the usual ways to write the blank.
var blanks = []string{"_", "□", "☐", "▢", "◻", "␣", "⊔"}

func isBlank(name string) bool { return slices.Contains(blanks, name) }

// A table holds the lines of a file, sorted by kind.
type table struct {
	declared declarations
	order    *columns // from the header row
	noted    *columns // from a comment that is a header
	sheet    *sheet   // from a header row with further columns
	rules    []ruleRow
	hashed   []ruleRow // comments, unless they are rules for the symbol #
	titles   []row     // what else stands above the header and the rules
	doubt    int       // a line that hints at an order of the columns, or 0
}

type ruleRow struct {
	line   int
	fields []string
}

func (r ruleRow) hasBlank() bool { return slices.ContainsFunc(r.fields, isBlank) }

// maxTitles is the number of lines above the rules that may be titles.
const maxTitles = 100

func parseTable(text string) (*Machine, error) {
	t := table{declared: declarations{}}
	for n, line := range lines(text) {
		if err := t.add(n, line); err != nil {
			return nil, err
		}
		if len(t.rules)+len(t.hashed) > 2*MaxTuples {
			return nil, errTooManyTuples
		}
	}
	s, err := t.spec()
	if err != nil {
		return nil, err
	}
	return s.build(func(i int) string { return fmt.Sprint("line ", t.rules[i].line) })
}

// asRule returns the five fields of a row that has the form of a rule, or nil.
func (t *table) asRule(r row) []string {
	for hashes := range 3 {
		f := r.uncommented(hashes).fields(5)
		if len(f) != 5 {
			continue
		}
		move := f[cmp.Or(t.order, &orders[0])[4]]
		begun := t.order != nil || len(t.declared)+len(t.rules) > 0 // before, "Machine for parity - 1" is a title
		if isMove(move) || begun && (move == "0" || move == "1") || t.order == nil && isMove(f[3]) && (begun || f[3] != "-") {
			return f
		}
	}
	return nil
}

// isRuler reports whether a row is empty or a line drawn with dashes or the like.
func (r row) isRuler() bool {
	return !slices.ContainsFunc(r.tokens, func(t token) bool {
		return t.kind == quoted || strings.Trim(t.text, "-=+|:─—`") != ""
	})
}

// add files one line.
func (t *table) add(n int, line string) error {
	if fields := t.sheet.rule(line); fields != nil {
		t.rules = append(t.rules, ruleRow{n, fields})
		return nil
	}
	r, err := scan(n, line)
	if err != nil {
		return err
	}
	plain, rule := r.uncommented(0), t.asRule(r)
	if len(plain.tokens) == 0 && rule != nil {
		t.hashed = append(t.hashed, ruleRow{n, rule})
		return nil
	}
	if rule == nil && len(r.tokens) > 5 && len(t.rules) == 0 && t.order == nil && (len(plain.tokens) > 0 || n <= maxTitles) {
		if t.sheet = sheetOf(line); t.sheet != nil {
			t.order = &t.sheet.order
			return nil
		}
		if order, ok := header(row{n, r.tokens[1:]}.fields(5)); ok && len(plain.tokens) == 0 {
			t.noted = &order
		}
	}
	if plain.isRuler() && (rule == nil || r.isRuler()) {
		return nil
	}
	key, values, colon := r.declaration(tableKeys)
	// A declaration may have the form of a rule, if it lists a name such as R.
	_, declared := t.declared[key]
	lead := len(r.tokens) - len(values.tokens) // the tokens of the key, with any colon
	spelled := lead > 1 && !colon || strings.EqualFold(strings.TrimSuffix(r.tokens[0].text, ":"), key)
	listed := isList(key) && spelled && !declared
	marked := key != "" && colon && r.tokens[lead-1].kind == mark && !slices.ContainsFunc(values.tokens, token.isArrow)
	if rule != nil && !listed && !marked {
		if t.sheet.spans(line) {
			return atLine(n, "each of the five columns needs one name; write the blank as _")
		}
		if r.isCall() {
			t.doubt = n // books write δ(q, A), and the paper δ(A, q)
		}
		t.rules = append(t.rules, ruleRow{n, rule})
		return nil
	}
	switch order, isHeader := header(plain.fields(5)); {
	case isHeader && !colon:
		if len(t.rules) > 0 && order != *cmp.Or(t.order, &orders[0]) {
			return atLine(n, "this header changes the order of the columns below the first rule")
		}
		t.order = &order
	case key == "title" && (colon || len(values.tokens) < 2), key == "rules" && len(values.tokens) == 0:
	case key != "" && key != "title" && key != "rules" && (colon || listed || lead > 1 || len(values.tokens) == 1 || key == "halt" && len(values.tokens) != 4):
		return t.declared.add(key, values)
	case len(t.rules) == 0 && t.order == nil && len(t.titles) < maxTitles:
		f := plain.fields(5)
		inColumns := len(f) == 5 && (len(t.declared) > 0 || strings.ContainsAny(line, ",;\t"))
		if inColumns || 5 <= len(f) && len(f) <= 15 && len(f)-len(slices.DeleteFunc(f, isHeading)) > 1 {
			t.doubt = n // a header in unknown words
		}
		t.titles = append(t.titles, row{n, slices.Clone(plain.tokens[:min(len(plain.tokens), 100)])})
	default:
		return t.notRule(plain)
	}
	return nil
}

// notRule says why a row is not a rule.
func (t *table) notRule(r row) error {
	f := r.fields(5)
	if key, _, colon := r.declaration(tableKeys); colon && key == "" {
		return atLine(r.line, "unknown declaration %.40q (there are symbols, states, blank, start and halt)", r.tokens[0].text)
	}
	if len(f) == 5 {
		_, err := parseMove(f[cmp.Or(t.order, &orders[0])[4]])
		return atLine(r.line, "%w", cmp.Or(err, errors.New("the move is out of place")))
	}
	return atLine(r.line, "a rule has 5 fields (read, state, write, next, move), not %d: %.80q; write the blank as _, quote a name that holds punctuation, and put # before a remark", len(f), strings.Join(f, " "))
}
