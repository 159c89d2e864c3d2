package tm

import (
	"encoding/csv"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/x/sltgeo/job"
)

// This file normalises tables, grids and automata. It turns each line into
// tokens, so that their grammars see no separators, quotes or rulers.

// marks are the characters that people put around and between the fields of a
// rule. They are symbols where a rule is incomplete without them.
const marks = "()[]{}⟨⟩|=:/"

const openingQuotes = "\"“‘'`"

var (
	arrows   = []string{"-->", "->", "=>", "–>", "—>", "−>", "→", "↦", "⇒", "⟶", "⟼", "⟹", "➔", "➜"}
	brackets = map[rune]rune{'(': ')', '[': ']'}
	// quotation stops at a space where the quote could be a prime or an apostrophe.
	quotation = regexp.MustCompile(`^(?:"(?:[^"]|"")*"|“[^“”]+”|‘[^‘’ ]+’|'[^' ]+'|` + "`[^` ]+`)")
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

// hash is a lone #, which starts a comment or is a symbol.
var hash = token{"#", comment}

func (t token) isArrow() bool { return t.kind == arrow }

// A row is a line and its tokens.
type row struct {
	line   int
	text   string
	tokens []token
}

// remark returns the tokens of a comment after its sign, or after a label such as
// "# format:".
func (r row) remark() []token {
	colon := slices.Index(r.tokens, token{":", mark})
	return r.tokens[max(colon, 0)+1:]
}

// maxTokens bounds the memory of the rows. It leaves 16 tokens for each rule.
const maxTokens = 16 * MaxTuples

// scanRows returns the rows of a text, without those that are empty or rulers.
func scanRows(text string) (rows []row, err error) {
	isContent := func(t token) bool { return t.kind == quoted || strings.Trim(t.text, "-=+|:─—`") != "" }
	count := 0
	for n, line := range lines(text) {
		line = withoutMarkdown(line)
		r := row{n, line, scan(line)}
		count += len(r.tokens)
		if count >= maxTokens {
			return nil, &job.LimitError{What: "words in a table", Limit: maxTokens}
		}
		if slices.ContainsFunc(r.tokens, isContent) {
			rows = append(rows, r)
		}
	}
	return rows, nil
}

var (
	markdownEscapes = strings.NewReplacer(`\*`, "*", `\_`, "_", `\#`, "#")
	markdownBold    = regexp.MustCompile(`\*\*([^*|]+)\*\*`)
	// markdownKey matches the start of a declaration in a list or in bold.
	markdownKey = regexp.MustCompile(`(?i)^\s*(?:[-*] +|[-*] +\*\*|\*\*)` +
		`((?:start|initial|halt|final|accept|reject|blank|states|symbols|tape|input|missing)[a-z ]*)\**:(?:\*\*)? `)
)

// withoutMarkdown drops the emphasis and escapes in a row of a Markdown table, and
// the bullet and emphasis of a declaration.
func withoutMarkdown(line string) string {
	switch first := strings.TrimSpace(line)[0]; {
	case first == '|' && strings.ContainsAny(line, `*\`):
		return markdownEscapes.Replace(markdownBold.ReplaceAllString(line, "$1"))
	case first == '-' || first == '*':
		return markdownKey.ReplaceAllString(line, "$1: ")
	}
	return line
}

var (
	semicolonComment = regexp.MustCompile(`^\s*;+\s*[^;\s"]+[ \t,]+[^;\s][^;]*($|\s;)`)
	errSemicolon     = errors.New("the first ; could start a comment or be a separator: write # for it, or remove it")
)

// startsWithSemicolon reports whether a row may be commented out, as in Morphett's
// format. A spreadsheet's row with an empty first cell has ; between its names too.
func (r row) startsWithSemicolon() bool {
	return strings.Contains(r.text, ";") && semicolonComment.MatchString(r.text)
}

// scan splits a text into tokens. Quoted text with spaces in it is a spreadsheet's
// cell, not a name, and is split in turn.
func scan(s string) []token {
	tokens := make([]token, 0, 5)
	for s = strings.TrimLeftFunc(s, separates); s != "" && len(tokens) < maxTokens; {
		t, length := tokenAt(s)
		if t.kind == quoted && (t.text == "" || strings.ContainsFunc(t.text, unicode.IsSpace)) {
			tokens = append(tokens, scan(t.text)...)
		} else {
			tokens = append(tokens, t)
		}
		s = strings.TrimLeftFunc(s[length:], separates)
	}
	return tokens
}

// separates reports whether r is a comma, a semicolon, a space or invisible.
func separates(r rune) bool { return r == ',' || r == ';' || r == ' ' || !unicode.IsPrint(r) }

// tokenAt returns the token that s starts with, and its length in s.
func tokenAt(s string) (t token, length int) {
	first, size := utf8.DecodeRuneInString(s)
	switch {
	case strings.ContainsRune(openingQuotes, first) && quotation.MatchString(s):
		all := quotation.FindString(s)
		content := all[size : len(all)-size]
		if first == '"' {
			content = strings.ReplaceAll(content, `""`, `"`)
		}
		return token{strings.TrimSpace(content), quoted}, len(all)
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
	return t, len(t.text)
}

func arrowAt(s string) string {
	for _, a := range arrows {
		if s[0] == a[0] && strings.HasPrefix(s, a) {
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
		case unicode.IsLetter(r) || unicode.IsDigit(r):
		case closer != 0 && r == closer:
			closer, end = 0, len(s)
		case closer == 0 && i > 0 && brackets[r] != 0:
			closer, end = brackets[r], i
		case separates(r) || strings.ContainsRune(marks, r) || arrowAt(s[i:]) != "":
			return s[:min(i, end)]
		}
	}
	return s[:end]
}

// uncommented cuts off a comment. Up to the given number of lone #s are symbols.
func uncommented(tokens []token, hashes int) []token {
	for i, t := range tokens {
		if t == hash && hashes > 0 {
			hashes--
		} else if t.kind == comment {
			return tokens[:i]
		}
	}
	return tokens
}

// isCall reports whether tokens start like δ(q, A) = ….
func isCall(tokens []token) bool {
	deltas := []string{"δ", "𝛿", "delta", `\delta`, "d"}
	return len(tokens) > 1 && tokens[1] == token{"(", mark} && slices.Contains(deltas, tokens[0].text)
}

// fields returns the names among tokens that should hold n. It drops arrows and
// marks, but if that leaves too few, an arrow is a move and marks are symbols.
func fields(tokens []token, n int) []string {
	if len(tokens) > n && isCall(tokens) {
		tokens = tokens[1:]
	}
	all, bare := make([]string, 0, n), make([]string, 0, n)
	move := -1 // where an arrow would be a move
	for i, t := range tokens {
		switch {
		case t.kind == mark:
			all = append(all, t.text)
		case t.kind != arrow:
			all, bare = append(all, t.text), append(bare, t.text)
		case move < 0:
			// The arrow between the two halves of a rule follows two names, and is never last.
			inSecondHalf := t.text == "→" && len(bare) > 2
			if inSecondHalf || i == len(tokens)-1 {
				move = len(bare)
			}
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

// delimiters part the cells of Markdown and of spreadsheets.
const delimiters = "|\t;,"

// cells splits a line at a delimiter, as CSV, and trims the cells.
func cells(line string, delimiter rune) []string {
	record := strings.Split(line, string(delimiter))
	if strings.Contains(line, `"`) {
		r := csv.NewReader(strings.NewReader(line))
		r.Comma, r.LazyQuotes, r.TrimLeadingSpace = delimiter, true, delimiter != '\t'
		record, _ = r.Read() // a line that is not CSV has no cells
	}
	for i := range record {
		record[i] = strings.TrimSpace(record[i])
	}
	return record
}
