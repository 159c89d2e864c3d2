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
	kind  byte
	at    int // the offset in the text
	text  string
	first bool // on its line
}

const (
	tokenEnd    = 0
	tokenNumber = '0'
	tokenWord   = 'w' // letters, digits and underscores, not yet read as names
	tokenName   = 'x'
	tokenRaised = 'r' // superscript digits; the text has ordinary ones
	tokenFrac   = 'f'
)

var (
	operators = map[string]byte{"**": '^', "−": '-', "–": '-', "‐": '-', "·": '*', "⋅": '*', "∙": '*', "×": '*', "∗": '*', "÷": '/',
		`\cdot`: '*', `\times`: '*', `\frac`: tokenFrac, `\tfrac`: tokenFrac, `\dfrac`: tokenFrac}
	raised    = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")
	layout    = regexp.MustCompile(`^\\(?:[,;!\s]|(?:left|right|[bB]ig[lr]?)\b)`) // in LaTeX
	command   = regexp.MustCompile(`^\\[A-Za-z]*`)
	subscript = regexp.MustCompile(`^(?:\{[\pL\d, ]+\}|\([\d, ]+\))`)
	// sympyCall and longHex are what [Poly.SymPy] writes.
	sympyCall = regexp.MustCompile(`^(?:Add\(|Rational\(-?\d\w*, ?\d\w*\)|Symbol\((?:("(?:[^"\\]|\\.)*")|'(\w*)')\))`)
	longHex   = regexp.MustCompile(`^0x[0-9a-f]{100}[0-9a-f]*`)
)

// A lexer reads the token at an offset and moves past it.
type lexer struct {
	text  string
	at    int
	comma []byte // for each open round bracket, the operator that a comma stands for, or 0
}

// skip returns s from its next token on.
func skip(s string) string {
	for {
		s = strings.TrimLeftFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r > 0x7f && unicode.Is(unicode.Cf, r) })
		if !strings.HasPrefix(s, `\`) || !layout.MatchString(s) {
			return s
		}
		s = s[len(layout.FindString(s)):]
	}
}

func (l *lexer) next() (t token, err error) {
	s := skip(l.text[l.at:])
	t.at = len(l.text) - len(s)
	t.first = strings.Contains(l.text[l.at:t.at], "\n")
	r, n := utf8.DecodeRuneInString(s)
	if strings.HasPrefix(s, "**") {
		n = 2
	} else if r == '\\' {
		n = len(command.FindString(s))
	}
	switch {
	case s == "" || r == ';' && skip(s[1:]) == "":
	case n == 1 && strings.ContainsRune("+-*/^()[]{}", r):
		if t.kind = byte(r); r == '(' {
			l.comma = append(l.comma, 0)
		} else if r == ')' {
			l.comma = l.comma[:max(len(l.comma), 1)-1]
		}
	case r == ',' && len(l.comma) > 0 && l.comma[len(l.comma)-1] != 0:
		t.kind = l.comma[len(l.comma)-1]
	case leadingDigits(s) > 0 || r == '.':
		n = numberLength(s)
		t.kind, t.text = tokenNumber, s[:n]
	case strings.ContainsRune("ARS", r) && sympyCall.MatchString(s):
		m := sympyCall.FindStringSubmatch(s)
		if n = len(m[0]); r == 'S' {
			t.kind, t.text = tokenName, m[2]
			if m[1] != "" {
				t.text, err = strconv.Unquote(m[1])
			}
		} else {
			n = strings.IndexByte(s, '(') + 1
			t.kind, l.comma = '(', append(l.comma, map[rune]byte{'A': '+', 'R': '/'}[r])
		}
	case isLetter(r):
		t.kind = tokenWord
		t.text, n = scanWord(s)
	case r == '\\' && slices.Contains(greek, s[1:n]):
		t.kind = tokenWord
		t.text, n = scanWord(s[1:])
		n++
	case r == '"':
		quoted, _ := strconv.QuotedPrefix(s)
		t.kind, n = tokenName, len(quoted)
		t.text, err = strconv.Unquote(quoted)
	case operators[s[:n]] != 0:
		t.kind = operators[s[:n]]
	case slices.Contains(raised, r):
		n = len(s) - len(strings.TrimLeft(s, string(raised)))
		t.kind, t.text = tokenRaised, strings.Map(func(r rune) rune { return '0' + rune(slices.Index(raised, r)) }, s[:n])
	case r == '\\':
		return t, fmt.Errorf("unexpected %.40s", s[:n])
	default:
		return t, fmt.Errorf("unexpected %q", r)
	}
	if l.at = t.at + n; err != nil {
		return t, errors.New("badly quoted name")
	}
	return t, nil
}

// isLetter leaves out modifier letters, which include the superscript ones.
func isLetter(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Lm, r) }

func numberLength(s string) int {
	if strings.HasPrefix(s, "0x") && longHex.MatchString(s) {
		return len(longHex.FindString(s))
	}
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

// scanWord returns the word that starts s, and its length in s. It reads x₁ as
// x1, and x_{1,2} or x_(1,2) as x_1_2.
func scanWord(s string) (word string, n int) {
	inWord := func(r rune) bool { return '0' <= r && r <= '9' || r == '_' || isLetter(r) || '₀' <= r && r <= '₉' }
	n = len(s) - len(strings.TrimLeftFunc(s, inWord))
	word = s[:n]
	if s[n-1] == '_' {
		if indices := subscript.FindString(s[n:]); indices != "" {
			word += strings.ReplaceAll(strings.ReplaceAll(indices[1:len(indices)-1], " ", ""), ",", "_")
			n += len(indices)
		}
	}
	return strings.Map(func(r rune) rune {
		if '₀' <= r && r <= '₉' {
			return r - '₀' + '0'
		}
		return r
	}, word), n
}
