package poly

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A token has one of the kinds below, or is one of + - * / ^ ( ) [ ] { }.
type token struct {
	kind byte
	at   int // the offset in the text
	text string
}

const (
	tokenEnd    = 0
	tokenNumber = '0'
	tokenWord   = 'w' // letters, digits and underscores, not yet read as names
	tokenName   = 'x'
	tokenRaised = 'r' // superscript digits; the text has ordinary ones
)

var (
	operators = map[rune]byte{'−': '-', '–': '-', '·': '*', '⋅': '*', '×': '*', '∗': '*', '÷': '/'}
	raised    = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")
	greek     = strings.Fields(`alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho
		sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega`)
	functions = strings.Fields("abs cos exp ln log sin tan max min mod inf")
	// nameForm is a stem with its subscripts, and factorForm a name within a word.
	nameForm   = regexp.MustCompile(`^(\pL|` + strings.Join(greek, "|") + `)(\d*(?:_(?:\d+|\pL[\pL\d]*))*)$`)
	factorForm = regexp.MustCompile(`(?:` + strings.Join(greek, "|") + `|\pL)\d*(?:_\d+)*`)
)

// A lexer reads the token at an offset and moves past it.
type lexer struct {
	text string
	at   int
}

func (l *lexer) next() (t token, err error) {
	s := strings.TrimLeftFunc(l.text[l.at:], func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
	t.at = len(l.text) - len(s)
	r, n := utf8.DecodeRuneInString(s)
	switch {
	case s == "":
	case strings.HasPrefix(s, "**"):
		t.kind, n = '^', 2
	case strings.ContainsRune("+-*/^()[]{}", r):
		t.kind = byte(r)
	case leadingDigits(s) > 0 || r == '.':
		n = numberLength(s)
		t.kind, t.text = tokenNumber, s[:n]
	case isLetter(r):
		t.kind = tokenWord
		t.text, n = scanWord(s)
	case r == '"':
		quoted, err := strconv.QuotedPrefix(s)
		if err != nil {
			return t, errors.New("badly quoted name")
		}
		t.kind, n = tokenName, len(quoted)
		t.text, _ = strconv.Unquote(quoted)
	case operators[r] != 0:
		t.kind = operators[r]
	case slices.Contains(raised, r):
		n = len(s) - len(strings.TrimLeft(s, string(raised)))
		t.kind, t.text = tokenRaised, strings.Map(func(r rune) rune { return '0' + rune(slices.Index(raised, r)) }, s[:n])
	default:
		return t, fmt.Errorf("unexpected %q", r)
	}
	l.at = t.at + n
	return t, nil
}

// isLetter leaves out modifier letters, which include the superscript ones.
func isLetter(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Lm, r) }

func numberLength(s string) int {
	n := leadingDigits(s)
	if strings.HasPrefix(s[n:], ".") {
		n += 1 + leadingDigits(s[n+1:])
	}
	if e := n + 1; e < len(s) && s[n]|0x20 == 'e' {
		if s[e] == '+' || s[e] == '-' {
			e++
		}
		if d := leadingDigits(s[e:]); d > 0 {
			return e + d
		}
	}
	return n
}

// scanWord returns the word that starts s, with x₁ as x1 and x_{1} as x_1, and its length in s.
func scanWord(s string) (word string, n int) {
	inWord := func(r rune) bool { return '0' <= r && r <= '9' || r == '_' || isLetter(r) || '₀' <= r && r <= '₉' }
	n = len(s) - len(strings.TrimLeftFunc(s, inWord))
	word = s[:n]
	if s[n-1] == '_' && strings.HasPrefix(s[n:], "{") {
		if rest := strings.TrimLeftFunc(s[n+1:], inWord); strings.HasPrefix(rest, "}") {
			end := len(s) - len(rest)
			word, n = word+s[n+1:end], end+1
		}
	}
	return strings.Map(func(r rune) rune {
		if '₀' <= r && r <= '₉' {
			return r - '₀' + '0'
		}
		return r
	}, word), n
}

// isPlainName reports whether s, written without quotes, is read as the one name s.
func isPlainName(s string) bool {
	return nameForm.MatchString(s) && !strings.ContainsFunc(s, func(r rune) bool { return unicode.Is(unicode.Lm, r) })
}

// splitWord returns the names whose product a word would be, or nil, and
// whether its form leaves no doubt about that.
func splitWord(word string) (names []string, sure bool) {
	if isPlainName(word) {
		return []string{word}, true
	}
	names = factorForm.FindAllString(word, -1)
	if strings.Join(names, "") != word || slices.Contains(functions, strings.ToLower(word)) {
		return nil, false
	}
	for i, name := range names[1:] {
		// A subscript ends a name; otherwise single letters must ascend.
		last := names[i]
		if leadingDigits(last[len(last)-1:]) == 0 && (utf8.RuneCountInString(last) > 1 || last >= name || strings.HasPrefix(name, last)) {
			return names, false
		}
	}
	return names, true
}
