package tm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file splits the lines of a table into tokens.

// marks are the characters that people put around and between the fields of a
// rule. They are symbols where a rule is incomplete without them.
const marks = "()[]{}⟨⟩|=:/"

var (
	arrows = []string{"-->", "->", "=>", "–>", "—>", "−>", "→", "↦", "⇒", "⟶", "⟼", "⟹", "➔", "➜"}
	quotes = map[rune]string{'"': `"`, '“': "”", '‘': "’", '\'': "'", '`': "`"}
)

type tokenKind int8

const (
	word tokenKind = iota
	quoted
	mark
	arrow
	comment // starts with # or //, so that a comment may start here
)

type token struct {
	text string
	kind tokenKind
}

func (t token) isArrow() bool { return t.kind == arrow }

// A row is the tokens of one line.
type row struct {
	line   int
	tokens []token
}

// separates reports whether r is a comma, a semicolon, a space or invisible.
func separates(r rune) bool {
	return r == ',' || r == ';' || r == ' ' || !unicode.IsPrint(r)
}

func arrowAt(s string) string {
	for _, a := range arrows {
		if strings.HasPrefix(s, a) {
			return a
		}
	}
	return ""
}

// wordAt returns the name that s starts with. It may hold an index, as in q[1].
func wordAt(s string) string {
	closer := rune(0)
	end := len(s) // where the word ends if the open bracket is not closed
	for i, r := range s {
		switch {
		case r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		case closer != 0 && r == closer:
			closer, end = 0, len(s)
		case closer == 0 && i > 0 && (r == '(' || r == '['):
			closer, end = map[rune]rune{'(': ')', '[': ']'}[r], i
		case separates(r) || strings.ContainsRune(marks, r) || arrowAt(s[i:]) != "":
			return s[:min(i, end)]
		}
	}
	return s[:end]
}

// quoteAt returns the content and the length of the quotation that s starts
// with, or a length of 0. Inside double quotes, "" stands for one.
func quoteAt(s string) (content string, n int) {
	open, size := utf8.DecodeRuneInString(s)
	closer, ok := quotes[open]
	if !ok {
		return "", 0
	}
	if open != '"' {
		content, _, closed := strings.Cut(s[size:min(len(s), 256)], closer)
		if !closed || content == "" || open != '“' && strings.Contains(content, " ") {
			return "", 0 // a prime or an apostrophe
		}
		return content, size + len(content) + len(closer)
	}
	for n = 1; ; n++ {
		i := strings.IndexByte(s[n:], '"')
		if i < 0 {
			return "", 0
		}
		if n += i + 1; !strings.HasPrefix(s[n:], `"`) {
			return strings.ReplaceAll(s[1:n-1], `""`, `"`), n
		}
	}
}

// scan splits a line. Quoted text with spaces in it is a spreadsheet's cell,
// not a name, and is split in turn.
func scan(n int, s string) (row, error) {
	r := row{line: n}
	for s = strings.TrimLeftFunc(s, separates); s != ""; s = strings.TrimLeftFunc(s, separates) {
		if len(r.tokens) > MaxTuples+2 {
			return r, atLine(n, "%w", errTooManyTuples)
		}
		first, size := utf8.DecodeRuneInString(s)
		if content, length := quoteAt(s); length > 0 {
			if content = strings.TrimSpace(content); content != "" && !strings.ContainsFunc(content, unicode.IsSpace) {
				r.tokens = append(r.tokens, token{content, quoted})
			} else if cell, err := scan(n, content); err != nil {
				return r, err
			} else {
				r.tokens = append(r.tokens, cell.tokens...)
			}
			s = s[length:]
			continue
		}
		var t token
		switch {
		case strings.HasPrefix(s, "//"):
			t = token{"//", comment}
		case first == '#':
			t = token{wordAt(s), comment}
		case arrowAt(s) != "":
			t = token{arrowAt(s), arrow}
		case strings.ContainsRune(marks, first):
			t = token{s[:size], mark}
		default:
			t = token{wordAt(s), word}
		}
		r.tokens, s = append(r.tokens, t), s[len(t.text):]
	}
	return r, nil
}

// uncommented cuts off a comment. Up to the given number of lone #s are symbols.
func (r row) uncommented(hashes int) row {
	for i, t := range r.tokens {
		if t.text == "#" && t.kind == comment && hashes > 0 {
			hashes--
		} else if t.kind == comment {
			return row{r.line, r.tokens[:i]}
		}
	}
	return r
}

// isCall reports whether a row starts like δ(q, A) = ….
func (r row) isCall() bool {
	return len(r.tokens) > 1 && slices.Contains([]string{"δ", "𝛿", "delta"}, r.tokens[0].text) && r.tokens[1] == token{"(", mark}
}

// fields returns the names of a row that should have n. It drops arrows, except
// as a move, and drops marks unless there are n fields with them.
func (r row) fields(n int) []string {
	tokens := r.tokens
	if len(tokens) > n && r.isCall() {
		tokens = tokens[1:]
	}
	all, bare := make([]string, 0, n), make([]string, 0, n)
	move := -1 // where an arrow would be a move
	for i, t := range tokens {
		if t.isArrow() {
			if move < 0 && (t.text == "→" && len(bare) > 2 || i == len(tokens)-1) {
				move = len(bare)
			}
		} else if all = append(all, t.text); t.kind != mark {
			bare = append(bare, t.text)
		}
	}
	switch {
	case move >= 0 && len(bare) == n-1:
		return slices.Insert(bare, move, "→")
	case len(all) == n:
		return all
	case move >= 0 && len(all) == n-1:
		return append(all, "→")
	}
	return bare
}

// declaration reads a row as "key: values". The key is "" if it is not in keys;
// colon reports a leading word or two followed by ":" or "=".
func (r row) declaration(keys map[string]string) (key string, values row, colon bool) {
	if len(r.tokens) == 0 || r.tokens[0].kind > quoted {
		return "", r, false
	}
	name, colon := strings.CutSuffix(strings.ToLower(r.tokens[0].text), ":")
	rest, noun := r.tokens[1:], ""
	if i := strings.IndexAny(name, "_-"); i > 0 && slices.Contains(nouns, name[i+1:]) {
		name, noun = name[:i], name[i+1:]
	} else if len(rest) > 1 && rest[0].kind == word && slices.Contains(nouns, strings.ToLower(rest[0].text)) {
		noun, rest = strings.ToLower(rest[0].text), rest[1:]
	}
	if len(rest) > 0 && rest[0].kind == mark && strings.Contains(":=", rest[0].text) {
		rest, colon = rest[1:], true
	}
	return cmp.Or(keys[name+" "+noun], keys[name]), row{r.line, rest}, colon
}

// nouns may follow a key, as in "start state" and "tape_symbols".
var nouns = []string{"state", "states", "symbol", "symbols", "alphabet"}

// declarations holds the values of each key.
type declarations map[string]row

func (d declarations) add(key string, values row) error {
	if old, twice := d[key]; twice {
		return atLine(values.line, "%s is already declared on line %d", key, old.line)
	}
	if len(values.tokens) == 0 && isList(key) {
		return atLine(values.line, "the %s must follow on the same line", key)
	}
	d[key] = values
	return nil
}

// list returns the names declared for key, without brackets around them.
func (d declarations) list(key string) []string {
	t := d[key].uncommented(0).tokens
	if n := len(t); n > 1 && t[0].kind == mark && slices.Contains([]string{"()", "[]", "{}"}, t[0].text+t[n-1].text) {
		t = t[1 : n-1]
	}
	names := make([]string, len(t))
	for i := range t {
		names[i] = t[i].text
	}
	return names
}

// one returns the only name declared for key, or "" if key is not declared.
func (d declarations) one(key string) (string, error) {
	r, ok := d[key]
	if !ok {
		return "", nil
	}
	names := d.list(key)
	if len(names) != 1 {
		return "", atLine(r.line, "%s takes one name, not %d", key, len(names))
	}
	return names[0], nil
}

var moveNames = map[string]Move{
	"l": Left, "left": Left, "<": Left, "<-": Left, "←": Left, "⟵": Left, "⇐": Left, "-1": Left, "−1": Left, "–1": Left,
	"r": Right, "right": Right, ">": Right, "→": Right, "+1": Right,
	"s": Stay, "stay": Stay, "n": Stay, "none": Stay, "-": Stay, "*": Stay,
}

func parseMove(s string) (Move, error) {
	d, ok := moveNames[strings.ToLower(s)]
	if !ok {
		return 0, fmt.Errorf("%.40q is not a move: write L, R or S", s)
	}
	return d, nil
}

func isMove(s string) bool {
	_, ok := moveNames[strings.ToLower(s)]
	return ok
}
