package tm

import (
	"cmp"
	"slices"
	"strings"
)

// tableKeys maps the spellings of each declaration to the first.
var tableKeys = map[string]string{
	"symbols": "symbols", "tape": "symbols", "γ": "symbols",
	"alphabet": "alphabet", "σ": "alphabet", "input alphabet": "alphabet", "input symbols": "alphabet",
	"states": "states", "q": "states", "blank": "blank", "missing": "missing",
	"start": "start", "starting": "start", "initial": "start", "init": "start",
	"halt": "halt", "halts": "halt", "halting": "halt", "final": "halt",
	"accept": "accept", "accepting": "accept", "reject": "reject", "rejecting": "reject",
	"rules": "rules", "transitions": "rules",
}

// A table holds the rows of a file, sorted by this grammar, in which declarations
// and comments may stand anywhere:
//
//	table       = {title} (grid | [header] {rule})
//	header      = five titles of columns
//	rule        = five names, of which one is a move
//	declaration = key [":" | "="] {name}
type table struct {
	declared declarations
	order    *columns // nil until a header or settleOrder gives it
	sheet    *sheet
	rules    []ruleRow
	hashed   []ruleRow // comments, unless they are rules for the symbol #
	remarks  []row     // comments and titles
	doubt    int       // a line that casts doubt on the format's own order, or 0
}

type ruleRow struct {
	line   int
	fields []string
}

func parseTable(text string, _ []string) (File, error) {
	rows, err := scanRows(text)
	if err != nil {
		return File{}, err
	}
	t := table{declared: declarations{}}
	if g := findGrid(rows); g != nil {
		return t.readGrid(g, rows)
	}
	for _, r := range rows {
		if err := t.add(r, t.asRule(r)); err != nil {
			return File{}, err
		}
	}
	t.signMoves()
	if t.order == nil && len(t.rules) > 0 {
		err = t.settleOrder()
	}
	if err := cmp.Or(err, t.settleHashes()); err != nil {
		return File{}, err
	}
	m, err := t.machine(t.draft(t.expected()))
	return File{Machine: m}, err
}

// expected returns the order of the columns, which is the format's own while it is open.
func (t *table) expected() columns { return *cmp.Or(t.order, &orders[0]) }

// asRule returns the five fields of a row, if a move stands where one may.
func (t *table) asRule(r row) []string {
	for hashes := range 3 { // # may be read and written
		f := t.sheet.fields(r, hashes)
		if len(f) == 5 && t.hasMove(f) {
			return f
		}
	}
	return nil
}

// hasMove reports whether five fields have a move in its column or, while the order
// is open, in the fourth.
func (t *table) hasMove(f []string) bool {
	move := f[t.expected()[partMove]]
	if isMove(move) || move == "0" || move == "1" { // signMoves judges the numbers
		return true
	}
	isTitle := f[3] == "-" && len(t.declared)+len(t.rules) == 0 // as in "Machine for parity - v2"
	return t.order == nil && isMove(f[3]) && !isTitle
}

// add sorts a row, which has the given fields if it has the form of a rule.
func (t *table) add(r row, rule []string) error {
	d, isComment := r.declaration(tableKeys), r.tokens[0].kind == comment
	declares := d.colon && d.key != "" && d.key != "remark"
	if r.startsWithSemicolon() && (rule != nil || declares) {
		return atLine(r.line, "%w", errSemicolon)
	}
	inCell := rule != nil && rule[0] == "#" && strings.HasPrefix(r.text, "#,")
	commentedOut := isComment && !inCell
	if rule != nil && !commentedOut && !t.outranksRule(d) {
		t.rules = append(t.rules, ruleRow{r.line, rule})
		if isCall(r.tokens) {
			t.doubt = r.line // books write δ(q, A), and the paper δ(A, q)
		}
		return nil
	}
	order, sheet := headerOf(r)
	hasKey := d.key != "" && d.key != "rules"
	switch {
	case order != nil && !d.colon:
		if len(t.rules) > 0 && *order != t.expected() {
			return atLine(r.line, "this header changes the order of the columns below the first rule")
		}
		t.order, t.sheet = order, sheet
	case rule != nil && r.tokens[0] == hash:
		t.hashed = append(t.hashed, ruleRow{r.line, rule})
	case d.key == "rules" && len(d.values) == 0:
	case hasKey && (d.colon || d.standsBare()):
		if d.key == "missing" {
			t.doubt = r.line // no missing rule would betray a wrong order
		}
		return t.declared.add(d)
	case d.colon && d.key == "" && len(t.rules) == 0:
		return atLine(r.line, "unknown declaration %.40q: %s", r.tokens[0].text, declareOrRemark)
	case isComment || len(t.rules) == 0 && t.order == nil:
		t.remarks = append(t.remarks, r)
	default:
		return t.notRule(r)
	}
	return nil
}

const declareOrRemark = "write symbols, states, blank, start, halt or missing, or put # before a remark"

// outranksRule reports whether a row with the form of a rule is a declaration that
// lists a name such as R: its key has a colon, or starts the first such list.
func (t *table) outranksRule(d declaration) bool {
	if d.key == "" || slices.ContainsFunc(d.values, token.isArrow) {
		return false
	}
	if d.bareColon && t.sheet == nil {
		return true
	}
	listed := t.declared.has(d.key) || d.key == "alphabet" && t.declared.has("symbols")
	return d.isSpelledList() && !listed
}

// notRule says why a row is not a rule.
func (t *table) notRule(r row) error {
	f := t.sheet.fields(r, 0)
	if len(f) == 5 {
		return atLine(r.line, "%w, or put # before a remark", notMove(f[t.expected()[partMove]]))
	}
	return atLine(r.line, "a rule has 5 fields (%v), not %d: %.80q; write the blank as _, quote a name that holds "+
		"punctuation, and put # before a remark", t.expected(), len(f), strings.Join(f, " "))
}

// signMoves reads the moves 1 and 0 where there is also a −1, since a
// spreadsheet drops the sign of +1. Without it, 0 might mean left.
func (t *table) signMoves() {
	at := t.expected()[partMove]
	isMinusOne := func(r ruleRow) bool { return moveOf(r.fields[at]) == Left && strings.HasSuffix(r.fields[at], "1") }
	if !slices.ContainsFunc(t.rules, isMinusOne) {
		return
	}
	for _, r := range slices.Concat(t.rules, t.hashed) {
		switch r.fields[at] {
		case "0":
			r.fields[at] = "S"
		case "1":
			r.fields[at] = "R"
		}
	}
}

// settleHashes decides on the comments that read as rules for the symbol #, in
// known states. They are rules if # is a symbol elsewhere.
func (t *table) settleHashes() error {
	c := t.expected()
	symbols, states := t.draft(c).used()
	for _, r := range t.hashed {
		rule := c.rule(r.fields)
		if rule.Read != "#" || !rule.Move.valid() || !states[rule.State] || !states[rule.Next] {
			continue
		}
		if !symbols["#"] && !slices.Contains(t.symbols().values, hash) {
			return atLine(r.line, `this could be a comment or a rule for the symbol #: start with // or with "#"`)
		}
		t.rules = append(t.rules, r)
	}
	return nil
}

// draft returns the declarations, and the rules as an order of the columns reads them.
func (t *table) draft(c columns) (d draft) {
	list := t.declared.list
	d.Symbols, d.States, d.Start = t.symbols().names(), list("states"), strings.Join(list("start"), " ")
	d.Blank, d.Halt = strings.Join(list("blank"), " "), slices.Concat(list("halt"), list("accept"), list("reject"))
	d.Rules = make([]Rule, 0, len(t.rules))
	for _, r := range t.rules {
		d.add(r.line, c.rule(r.fields))
	}
	return d
}

// symbols returns the declaration that lists the symbols.
func (t *table) symbols() declaration {
	if t.declared.has("symbols") {
		return t.declared["symbols"]
	}
	return t.declared["alphabet"]
}
