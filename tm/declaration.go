package tm

import (
	"cmp"
	"slices"
	"strings"
)

// A declaration is a line "key: values" of a table, a grid or an automaton.
type declaration struct {
	line             int
	key              string // in its first spelling; "" if the line starts with no known key
	values           []token
	colon, bareColon bool // ":" or "=" follows the first word or two; and is not in quotes
	spelled          bool // the key has its first spelling or two words, so is hardly a name
}

var (
	keyNouns   = strings.Fields("state states symbol symbols alphabet") // as in "start state" and "tape_symbols"
	remarkKeys = strings.Fields("name title author description date source note notes comment version sep")
	// textbookSets are keys only as in "F = {…}", since states have these names too.
	textbookSets = map[string]string{"F": "final", "Q": "states"}
)

// declaration reads the start of a row as a key, in any of the given spellings.
func (r row) declaration(keys map[string]string) declaration {
	if r.tokens[0].kind != word && r.tokens[0].kind != quoted {
		return declaration{}
	}
	name, colon := strings.CutSuffix(strings.ToLower(r.tokens[0].text), ":")
	rest, noun := r.tokens[1:], ""
	if len(rest) > 1 && rest[0].text == "=" && rest[1].text == "{" {
		name = cmp.Or(textbookSets[r.tokens[0].text], name)
	}
	if i := strings.IndexAny(name, "_-"); i > 0 && slices.Contains(keyNouns, name[i+1:]) {
		name, noun = name[:i], name[i+1:]
	} else if len(rest) > 1 && rest[0].kind == word && slices.Contains(keyNouns, strings.ToLower(rest[0].text)) {
		noun, rest = strings.ToLower(rest[0].text), rest[1:]
	}
	d := declaration{line: r.line, key: cmp.Or(keys[name+" "+noun], keys[name]), values: rest, colon: colon}
	usualState := name == "accept" || name == "reject"
	d.spelled = noun != "" || (name == d.key && !usualState)
	if len(rest) > 0 && (rest[0] == token{":", mark} || rest[0] == token{"=", mark}) {
		d.values, d.colon, d.bareColon = rest[1:], true, true
	}
	if slices.Contains(remarkKeys, name) && (d.colon || len(rest) < 2) {
		d.key = "remark"
	}
	return d
}

// standsBare reports whether the row needs no colon to be told from a faulty rule.
func (d declaration) standsBare() bool {
	if len(d.values) == 1 || d.isSpelledList() {
		return true
	}
	return d.spelled && len(d.values) != 4 // with the key, four values are as many fields as a rule has
}

// isSpelledList reports whether the row starts with a plain word for the symbols or the states.
func (d declaration) isSpelledList() bool { return d.spelled && isList(d.key) }

// names returns the values without a comment, or brackets around them.
func (d declaration) names() (names []string) {
	t := uncommented(d.values, 0)
	if n := len(t); n > 1 && t[0].kind == mark && slices.Contains([]string{"()", "[]", "{}"}, t[0].text+t[n-1].text) {
		t = t[1 : n-1]
	}
	for _, name := range t {
		names = append(names, name.text)
	}
	return names
}

// declarations holds the declaration of each key.
type declarations map[string]declaration

func (ds declarations) has(key string) bool      { return ds[key].line > 0 }
func (ds declarations) list(key string) []string { return ds[key].names() }

func (ds declarations) add(d declaration) error {
	switch n := len(d.names()); {
	case ds.has(d.key) && d.key != "remark":
		return atLine(d.line, "%s is already declared on line %d", d.key, ds[d.key].line)
	case (d.key == "start" || d.key == "blank") && n != 1:
		return atLine(d.line, "%s takes one name, not %d", d.key, n)
	case isList(d.key) && len(d.values) == 0:
		return atLine(d.line, "the %s must follow on the same line", d.key)
	}
	ds[d.key] = d
	return nil
}

// isList reports whether a key lists the symbols or the states.
func isList(key string) bool { return key == "symbols" || key == "alphabet" || key == "states" }
