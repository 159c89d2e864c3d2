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
	tokenWord   = 'w' // not yet read as names: see scanWord
	tokenName   = 'x'
	tokenRaised = 'r' // an exponent of digits alone
	tokenFrac   = 'f'
)

var (
	operators = map[string]byte{
		"**": '^', "//": '/', "÷": '/', "−": '-', "–": '-', "‐": '-',
		"·": '*', "⋅": '*', "∙": '*', "×": '*', "∗": '*', `\cdot`: '*', `\times`: '*',
		`\frac`: tokenFrac, `\tfrac`: tokenFrac, `\dfrac`: tokenFrac,
	}
	raised  = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")
	layout  = regexp.MustCompile(`^\\(?:[,;!\s]|(?:left|right|[bB]ig[lr]?)\b)`) // in LaTeX
	command = regexp.MustCompile(`^\\[A-Za-z]*`)
	// sympyCall and longHex are what [Poly.SymPy] writes.
	sympyCall   = regexp.MustCompile(`^(?:Add\(|Rational\(-?\d\w*, ?\d\w*\))`)
	sympySymbol = regexp.MustCompile(`^Symbol\((?:("(?:[^"\\]|\\.)*")|'(\w*)')\)`)
	longHex     = regexp.MustCompile(`^0x[0-9a-f]{100}[0-9a-f]*`)
	identifier  = regexp.MustCompile(`^[@A-Za-z]\w*`) // in Singular
	// landau matches the start of an error term.
	landau = regexp.MustCompile(`^(?:[Oo𝒪]|\\(?:math\w+|operatorname) ?\{?[Oo]\}?)` +
		`\s*(?:\\(?:left|[bB]igl?|[,!])\s*)*[(\[]`)
	quotedName = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

	errBadQuote = errors.New("badly quoted name")
	errSeries   = errors.New("O(…) is the error term of a series, and a series is no polynomial; " +
		"drop the term, or write O*(…) if O is a variable")
)

// A lexer reads the token at an offset and moves past it.
type lexer struct {
	text  string
	at    int
	latex bool              // the text has a command, or braces after ^ or _
	ring  map[string]string // the variables that Singular's preamble declares, and their names

	comma     []byte // for each open round bracket, the operator that a comma stands for, or 0
	arguments int    // how many a \frac still awaits
	resume    []int  // for each open brace, the value of arguments after it closes
	exponent  string // read before a subscript, and due as the next token
}

func newLexer(text string) (lexer, error) {
	l := lexer{text: text}
	bare := text
	if strings.Contains(text, `"`) {
		bare = quotedName.ReplaceAllString(text, "")
	}
	l.latex = strings.Contains(bare, `\`) || strings.Contains(bare, "^{") || strings.Contains(bare, "_{")
	return l, l.skipRing()
}

var (
	ringPreamble = regexp.MustCompile(`^((?:\s*//.*\n)*)\s*ring \w+ ?= ?0, ?\(([^()]*)\),[^;]*;\s*poly \w+ ?=`)
	ringRenaming = regexp.MustCompile(`// (@\d+) is (".*")`)
)

// skipRing reads the statements that [Poly.Singular] writes before a polynomial.
func (l *lexer) skipRing() (err error) {
	m := ringPreamble.FindStringSubmatch(l.text)
	if m == nil {
		return nil
	}
	l.at, l.ring = len(m[0]), map[string]string{}
	for name := range strings.SplitSeq(m[2], ",") {
		l.ring[strings.TrimSpace(name)] = strings.TrimSpace(name)
	}
	for _, renaming := range ringRenaming.FindAllStringSubmatch(m[1], -1) {
		l.ring[renaming[1]], err = strconv.Unquote(renaming[2])
		if err != nil {
			return errBadQuote
		}
	}
	return nil
}

// skip returns s from its next token on.
func skip(s string) string {
	invisible := func(r rune) bool { return unicode.IsSpace(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) }
	for {
		s = strings.TrimLeftFunc(s, invisible)
		if !strings.HasPrefix(s, `\`) || !layout.MatchString(s) {
			return s
		}
		s = s[len(layout.FindString(s)):]
	}
}

func (l *lexer) next() (token, error) {
	if l.exponent != "" {
		t := token{kind: tokenRaised, at: l.at, text: l.exponent}
		l.exponent = ""
		return t, nil
	}
	s := skip(l.text[l.at:])
	at := len(l.text) - len(s)
	t, length, err := l.scan(s)
	t.at, t.first = at, strings.Contains(l.text[l.at:at], "\n")
	l.at = at + length
	l.track(t)
	return t, err
}

// track follows the brackets, and the arguments of \frac.
func (l *lexer) track(t token) {
	awaited := max(l.arguments-1, 0)
	l.arguments = awaited
	switch t.kind {
	case tokenFrac:
		l.arguments = 2
	case '(':
		l.comma = append(l.comma, map[string]byte{"Add": '+', "Rational": '/'}[t.text])
	case ')':
		l.comma = l.comma[:max(len(l.comma)-1, 0)]
	case '{':
		l.arguments, l.resume = 0, append(l.resume, awaited)
	case '}':
		if last := len(l.resume) - 1; last >= 0 {
			l.arguments, l.resume = l.resume[last], l.resume[:last]
		}
	}
}

// scan returns the token that s starts with, and its length.
func (l *lexer) scan(s string) (t token, n int, err error) {
	r, n := utf8.DecodeRuneInString(s)
	switch {
	case strings.HasPrefix(s, "**") || strings.HasPrefix(s, "//"):
		n = 2
	case r == '\\':
		n = len(command.FindString(s))
	}
	isDigit := '0' <= r && r <= '9'
	switch {
	case s == "" || r == ';' && skip(s[1:]) == "":
		return token{kind: tokenEnd}, n, nil
	case l.arguments > 0 && isDigit: // as in \frac12
		return token{kind: tokenNumber, text: s[:1]}, 1, nil
	case l.arguments > 0 && isLetter(r):
		return token{kind: tokenName, text: s[:n]}, n, nil
	case l.ring != nil && identifier.MatchString(s):
		name, declared := l.ring[identifier.FindString(s)]
		if !declared {
			err = fmt.Errorf("%.40s is no variable of the ring; set short=0 in Singular", identifier.FindString(s))
		}
		return token{kind: tokenName, text: name}, len(identifier.FindString(s)), err
	case r == '{' && l.arguments == 0 && bracedStem.MatchString(s):
		return l.scanWord(s)
	case n == 1 && strings.ContainsRune("+-*/^()[]{}", r):
		return token{kind: byte(r)}, 1, nil
	case r == ',' && len(l.comma) > 0 && l.comma[len(l.comma)-1] != 0:
		return token{kind: l.comma[len(l.comma)-1]}, 1, nil
	case isDigit || r == '.':
		n = numberLength(s)
		return token{kind: tokenNumber, text: s[:n]}, n, nil
	case strings.ContainsRune(`Oo𝒪\`, r) && landau.MatchString(s):
		return t, 0, errSeries
	case (r == 'A' || r == 'R') && sympyCall.MatchString(s):
		function, _, _ := strings.Cut(s, "(")
		return token{kind: '(', text: function}, len(function) + 1, nil
	case r == '"', r == 'S' && sympySymbol.MatchString(s), strings.HasPrefix(s, textOpen):
		t.kind = tokenName
		t.text, n, err = scanQuoted(s)
		return t, n, err
	case isLetter(r), r == '\\' && slices.Contains(greek, s[1:n]), strings.HasPrefix(s, letterOpen):
		return l.scanWord(s)
	case operators[s[:n]] != 0:
		return token{kind: operators[s[:n]]}, n, nil
	case slices.Contains(raised, r):
		n = len(s) - len(strings.TrimLeft(s, string(raised)))
		lower := func(r rune) rune { return '0' + rune(slices.Index(raised, r)) }
		return token{kind: tokenRaised, text: strings.Map(lower, s[:n])}, n, nil
	case r == '\\':
		return t, 0, fmt.Errorf("unexpected %.40s", s[:n])
	}
	return t, 0, fmt.Errorf("unexpected %q", r)
}

// scanQuoted reads a name in double quotes, in SymPy's Symbol(…) or as LaTeX text.
func scanQuoted(s string) (name string, n int, err error) {
	if strings.HasPrefix(s, textOpen) {
		return scanLaTeXText(s)
	}
	quoted, _ := strconv.QuotedPrefix(s)
	n = len(quoted)
	if m := sympySymbol.FindStringSubmatch(s); m != nil {
		if m[1] == "" {
			return m[2], len(m[0]), nil
		}
		quoted, n = m[1], len(m[0])
	}
	name, err = strconv.Unquote(quoted)
	if err != nil {
		return "", 0, errBadQuote
	}
	return name, n, nil
}

func numberLength(s string) int {
	if strings.HasPrefix(s, "0x") && longHex.MatchString(s) {
		return len(longHex.FindString(s))
	}
	n := leadingDigits(s)
	if strings.HasPrefix(s[n:], ".") {
		n += 1 + leadingDigits(s[n+1:])
	}
	if n+1 >= len(s) || s[n] != 'e' && s[n] != 'E' {
		return n
	}
	exponent := n + 1
	if s[exponent] == '+' || s[exponent] == '-' {
		exponent++
	}
	if digits := leadingDigits(s[exponent:]); digits > 0 {
		return exponent + digits
	}
	return n
}

var (
	numberLine = regexp.MustCompile(`^\s*\d+\s*$`)
	barLine    = regexp.MustCompile(`(^|[-+−–])\s*[-−–]\s*$`)
	minusLine  = regexp.MustCompile(`^\s*[-−–]`)
)

// findPicture refuses a formula that is drawn in two dimensions, and returns its
// offset. Most pictures are no sum at all, and the grammar refuses them. Two kinds
// would pass: an exponent alone above a line that starts with a sign, and the bar
// of a fraction at the end of a line.
func findPicture(text string) (at int, err error) {
	var above string
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			at += len(line)
			continue
		}
		indent := func(s string) int { return len(s) - len(strings.TrimLeft(s, " \t")) }
		switch {
		case numberLine.MatchString(above) && (minusLine.MatchString(line) || indent(above) > indent(line)):
			return at, errors.New("the number above could be a term or a drawn exponent; write the formula on one line")
		case barLine.MatchString(above):
			return at, errors.New("the dashes above could be signs or a drawn fraction; write the formula on one line")
		}
		above, at = line[max(0, len(line)-pictureWidth):], at+len(line)
	}
	return 0, nil
}

// pictureWidth is how much of the end of a line findPicture looks at: more than
// any terminal shows, and little of a long sum.
const pictureWidth = 1000
