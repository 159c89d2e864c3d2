package poly

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file reads a word with its subscripts.

// isLetter leaves out modifier letters, which include the superscript ones.
func isLetter(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Lm, r) }

func inWord(r rune) bool {
	r = lowerDigit(r)
	isDigit := '0' <= r && r <= '9'
	return isDigit || r == '_' || isLetter(r)
}

// suffixMark stands in a word's text before a subscript that brackets have set
// apart. What follows it ends the word's last name, whatever its letters are.
const suffixMark = "\x00"

var (
	bracedStem    = regexp.MustCompile(`^\{(\pL|\\(?:` + strings.Join(greek, "|") + `))\}_`)
	letterStem    = regexp.MustCompile(`^` + regexp.QuoteMeta(letterOpen) + `(\\?[A-Za-z]+)\}`)
	exponentFirst = regexp.MustCompile(`^\^(?:(\d+)|\{(\d+)\})_`)
	// In braces, a subscript may start with the digits of the stem, as w_{{13},2} for w13_2.
	bracketed = regexp.MustCompile(`^(?:\{(?:\{(\d+)\},?)?((?:[\pL\d, ]|\\mathrm\{[\pL\d]+\})*)\}|\(([\d, ]+)\))`)
	upright   = strings.NewReplacer(`\mathrm{`, "", "}", "")
	// letterIndex matches a subscript of a letter, and what follows it in the word.
	letterIndex = regexp.MustCompile(`_\pL([\pL\d]*)(_?)`)
)

// scanWord reads the letters, digits and subscripts that s starts with. It reads x₁
// as x1, x_{1,2} or x_(1,2) as x_1_2, and x^2_1 as x_1 with the exponent next.
func (l *lexer) scanWord(s string) (t token, n int, err error) {
	word, n, isCommand := scanStem(s)
	run := func() string { // of word characters
		from := n
		n = len(s) - len(strings.TrimLeftFunc(s[n:], inWord))
		return s[from:n]
	}
	word += run()
	if strings.HasPrefix(s[n:], "^") && !strings.Contains(word, "_") && hasLateSubscript(s[n:]) {
		m := exponentFirst.FindStringSubmatch(s[n:])
		l.exponent, n = m[1]+m[2], n+len(m[0])-len("_")
		tail := run()
		if digits := leadingDigits(tail[1:]); digits > 0 { // the exponent is not for the y of x^2_1y
			n, tail = n-len(tail[1+digits:]), tail[:1+digits]
		}
		word += tail
	}
	if strings.Contains(word, "_") {
		if m := letterIndex.FindStringSubmatchIndex(word); m != nil && m[3] > m[2] {
			// In LaTeX, a subscript without braces is one character.
			after, more := word[m[2]:m[3]], m[5] > m[4]
			switch {
			case l.latex && resemblesFactor(after):
				word, n = word[:m[2]], n-len(word[m[2]:])
			case resemblesFactor(after) && (!more || utf8.RuneCountInString(after) == 1), isCommand:
				return t, 0, fmt.Errorf("%.40s could be one name, or %.40s times %.40s; "+
					"put the subscript in braces, write *, or put the name in quotes", word, word[:m[2]], word[m[2]:])
			}
		}
	}
	if strings.HasSuffix(word, "_") {
		if m := bracketed.FindStringSubmatch(s[n:]); m != nil {
			// Spaces part indices as commas do: SymPy prints x_1_12 as x_{1 12}.
			indices := strings.Fields(strings.ReplaceAll(upright.Replace(m[2]+m[3]), ",", " "))
			suffix := strings.Join(append([]string{m[1]}, indices...), "_")
			word, n = strings.TrimSuffix(word, "_")+suffixMark+suffix, n+len(m[0])
		}
	}
	return token{kind: tokenWord, text: strings.Map(lowerDigit, word)}, n, nil
}

// hasLateSubscript reports whether s, which starts with ^, matches exponentFirst.
// It spares the usual exponent the regular expression.
func hasLateSubscript(s string) bool {
	return strings.HasPrefix(strings.TrimLeft(s, "^{}0123456789"), "_") && exponentFirst.MatchString(s)
}

// scanStem reads what LaTeX may put before the plain characters of a word.
func scanStem(s string) (stem string, n int, isCommand bool) {
	switch {
	case s[0] == '{':
		m := bracedStem.FindStringSubmatch(s)
		return strings.TrimPrefix(m[1], `\`), len(m[0]) - len("_"), true
	case strings.HasPrefix(s, letterOpen):
		if m := letterStem.FindStringSubmatch(s); m != nil {
			return fromLaTeX(`\ensuremath{` + m[1] + `}`), len(m[0]), true
		}
	}
	if s[0] == '\\' {
		return "", 1, true
	}
	return "", 0, false
}

func lowerDigit(r rune) rune {
	if '₀' <= r && r <= '₉' {
		return r - '₀' + '0'
	}
	return r
}
