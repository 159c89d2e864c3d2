package poly

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// This file decides which variables the words of a text stand for.

var (
	greek = strings.Fields(`alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau
		upsilon phi chi psi omega varepsilon vartheta varphi
		Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega`)
	// stems are the names without a subscript. SymPy spells λ "lamda", as Python reserves the word.
	stems = strings.Join(greek, "|") + `|lamda|Lamda|\pL`
	// notProducts are words whose letters ascend, or may all be variables.
	notProducts = strings.Fields("abs cos exp ln log sin tan max min mod inf eps cost del dim " +
		"cot acos acot erf det sgn nan zoo")
	// nameForm is a stem with its subscripts, and factorForm a name within a word.
	nameForm   = regexp.MustCompile(`^(` + stems + `)(\d*(?:_(?:\d+|\pL[\pL\d]*))*)$`)
	factorForm = regexp.MustCompile(`(?:` + stems + `)\d*(?:_\d+)*`)
	notOneName = regexp.MustCompile(`\p{Lm}|_\pL\pL_`) // as in x_ix_j
	// usualFactors are one name, or several of the letters that usually are variables.
	usualFactors = regexp.MustCompile(`^(?:(?:` + stems + `)\d*|(?:[u-z]\d*)+)$`)
)

// resemblesFactor reports whether what follows the first letter of a subscript could
// be a factor of its own: the x of a_nx could, and the "ccept" of p_accept not.
func resemblesFactor(s string) bool { return usualFactors.MatchString(s) }

// isOneName reports whether a word is a stem with subscripts.
func isOneName(word string) bool { return nameForm.MatchString(word) && !notOneName.MatchString(word) }

// isPlainName reports whether s, written without quotes, is read as the one name s.
func isPlainName(s string) bool {
	m := letterIndex.FindStringSubmatch(s)
	return isOneName(s) && (m == nil || !resemblesFactor(m[1]))
}

// splitWord returns the names whose product a word would be, or nil, and
// whether its form leaves no doubt about that.
func splitWord(word string) (names []string, sure bool) {
	if front, suffix, ok := strings.Cut(word, suffixMark); ok {
		names, sure = splitWord(front)
		if len(names) == 0 || !nameForm.MatchString(names[len(names)-1]+suffix) {
			return nil, false
		}
		names[len(names)-1] += suffix
		return names, sure
	}
	if isOneName(word) {
		return []string{word}, true
	}
	names = factorForm.FindAllString(word, -1)
	if len(names) == 0 || strings.Join(names, "") != word || slices.Contains(notProducts, strings.ToLower(word)) {
		return nil, false
	}
	for i, name := range names[1:] {
		last := names[i]
		subscripted := leadingDigits(last[len(last)-1:]) > 0
		ascends := utf8.RuneCountInString(last) == 1 && last < name && !strings.HasPrefix(name, last)
		if !subscripted && !ascends {
			return names, false
		}
	}
	return names, true
}

// A survey is what a first pass finds in the tokens.
type survey struct {
	doubtful   map[string]int   // words that may not be products, with their offsets
	scientific map[string]token // a number such as 2e-3, by its letter
}

// findNames is a first pass that checks the tokens and settles the variables.
func (p *parser) findNames() (err error) {
	s := survey{map[string]int{}, map[string]token{}}
	for n := 0; n == 0 || p.token.kind != tokenEnd; n++ {
		p.token, err = p.next()
		if err != nil {
			return err
		}
		if err := p.note(s, p.token); err != nil {
			return err
		}
	}
	for word, names := range p.words {
		if _, doubted := s.doubtful[word]; !doubted {
			for _, name := range names {
				p.index[name] = 0
			}
		}
	}
	p.vars = slices.SortedFunc(maps.Keys(p.index), compareNames)
	for v, name := range p.vars {
		p.index[name] = v
	}
	return p.checkNames(s)
}

// note adds a token to the survey.
func (p *parser) note(s survey, t token) error {
	switch t.kind {
	case tokenName:
		p.index[t.text] = 0
	case tokenNumber:
		if i := strings.IndexAny(t.text, "xeE"); i >= 0 && t.text[i] != 'x' {
			s.scientific[t.text[i:i+1]] = t
		}
		if strings.Contains(t.text, ".") && period.MatchString(p.text[p.at:]) {
			return errors.New("the digits in brackets could repeat or multiply; write a fraction or *")
		}
	case '^':
		if m := doubtfulExponent.FindString(p.text[p.at:]); m != "" {
			return fmt.Errorf("^%.40s could be a power, or hold an upper index or the variable e; "+
				"write the exponent in plain digits, and * before a factor", m)
		}
	case tokenWord:
		names, seen := p.words[t.text]
		if !seen {
			var sure bool
			names, sure = splitWord(t.text)
			p.words[t.text] = names
			if !sure {
				s.doubtful[t.text] = t.at
			}
		}
		rest := p.text[p.at:]
		opens := strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, "[")
		isCall := opens && (argument.MatchString(rest) || shortFunction.MatchString(t.text))
		switch {
		case opens && len(names) == 1 && argument.MatchString(rest):
			return fmt.Errorf("%.40s%s could be a subscript or a product; write it with _ or *",
				names[0], argument.FindString(rest))
		case isCall && len(names) > 1:
			s.doubtful[t.text] = t.at
		}
		// Who writes dx*dy, with a sign, does not mean d·x·d·y.
		if _, doubted := s.doubtful[t.text]; len(names) > 1 && !doubted && starred.MatchString(rest) {
			s.doubtful[t.text] = t.at
		}
	}
	return p.ctx.Err()
}

// checkNames refuses what has a second reading, now that the variables are known.
func (p *parser) checkNames(s survey) error {
	for _, name := range p.vars {
		if number, ok := s.scientific[strings.TrimRight(name, "0123456789")]; ok {
			p.token = number
			return fmt.Errorf("%.40s could be a number or hold the variable %.40s; write it with *", number.text, name)
		}
	}
	isUnknown := func(name string) bool {
		_, known := p.index[name]
		return !known
	}
	byOffset := func(a, b string) int { return s.doubtful[a] - s.doubtful[b] }
	for _, word := range slices.SortedFunc(maps.Keys(s.doubtful), byOffset) {
		if p.words[word] == nil || slices.ContainsFunc(p.words[word], isUnknown) {
			p.token.at = s.doubtful[word]
			if strings.HasPrefix(p.text[p.token.at:], word+"(") {
				return fmt.Errorf("%.40s(…) looks like a function, and a polynomial has none; "+
					"write its Taylor polynomial, or * for a product", word)
			}
			return fmt.Errorf("%.40s is not a known name or a clear product; write a product with * and a long name "+
				"in quotes, as %.40[1]q", strings.ReplaceAll(word, suffixMark, ""))
		}
	}
	bare := strings.TrimSpace(p.text)
	if len(p.vars) > 1 && short.MatchString(bare) && shortPower.MatchString(bare) && !firstIndex.MatchString(bare) {
		p.token.at = 0
		return errors.New("the digits could be subscripts or Singular's short exponents; " +
			"write * or spaces, or set short=0 in Singular")
	}
	return nil
}

var (
	argument = regexp.MustCompile(`^[(\[][\pL\d, ]{1,20}[)\]]`)
	// shortFunction matches the functions that would otherwise pass for products.
	shortFunction = regexp.MustCompile(`^(?:Re|Im|im|Tr)$`)
	period        = regexp.MustCompile(`^\(\d+\)`) // as in 0.1(6)
	// doubtfulExponent matches what follows ^ in W^{(2)} and x^2e1.
	doubtfulExponent = regexp.MustCompile(`^(?:\{(?:\\left)?\(\d+(?:\\right)?\)\}|\d+[eE]\d)`)
	starred          = regexp.MustCompile(`^ ?\*[^*]`)
	// Singular prints x²y³ + z⁴ as x2y3+z4: no spaces, and no exponent 0 or 1.
	short      = regexp.MustCompile(`^[\dA-Za-z+/-]*;?$`)
	shortPower = regexp.MustCompile(`[A-Za-z][2-9](\D|$)`)
	firstIndex = regexp.MustCompile(`[A-Za-z](0|1(\D|$))`)
)
