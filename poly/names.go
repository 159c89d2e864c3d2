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
	greek = strings.Fields(`alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon
		phi chi psi omega varepsilon vartheta varphi Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega`)
	// notProducts are words whose letters ascend, or may all be variables.
	notProducts = strings.Fields("abs cos exp ln log sin tan max min mod inf eps cost del dim")
	// nameForm is a stem with its subscripts, and factorForm a name within a word.
	nameForm   = regexp.MustCompile(`^(\pL|` + strings.Join(greek, "|") + `)(\d*(?:_(?:\d+|\pL[\pL\d]*))*)$`)
	factorForm = regexp.MustCompile(`(?:` + strings.Join(greek, "|") + `|\pL)\d*(?:_\d+)*`)
	notOneName = regexp.MustCompile(`\p{Lm}|_\pL\pL_`) // as in x_ix_j
)

// isPlainName reports whether s, written without quotes, is read as the one name s.
func isPlainName(s string) bool {
	return nameForm.MatchString(s) && !notOneName.MatchString(s)
}

// splitWord returns the names whose product a word would be, or nil, and
// whether its form leaves no doubt about that.
func splitWord(word string) (names []string, sure bool) {
	if isPlainName(word) {
		return []string{word}, true
	}
	names = factorForm.FindAllString(word, -1)
	if strings.Join(names, "") != word || slices.Contains(notProducts, strings.ToLower(word)) {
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

// findNames is a first pass that checks the tokens and settles the variables.
func (p *parser) findNames() (err error) {
	doubtful := map[string]int{}     // words that may not be products, with their offsets
	scientific := map[string]token{} // a number such as 2e-3, by its letter
	for n := 0; n == 0 || p.token.kind != tokenEnd; n++ {
		if p.token, err = p.next(); err != nil {
			return err
		}
		switch t := p.token; t.kind {
		case tokenName:
			p.index[t.text] = 0
		case tokenNumber:
			if i := strings.IndexAny(t.text, "xeE"); i >= 0 && t.text[i] != 'x' {
				scientific[t.text[i:i+1]] = t
			}
		case tokenWord:
			rest := p.text[p.at:]
			if rest != "" && (rest[0] == '(' || rest[0] == '[') && isPlainName(t.text) && argument.MatchString(rest) {
				return fmt.Errorf("%.40s%s could be a subscript or a product; write it with _ or *", t.text, argument.FindString(rest))
			}
			names, seen := p.words[t.text]
			if !seen {
				var sure bool
				if names, sure = splitWord(t.text); !sure {
					doubtful[t.text] = t.at
				}
				p.words[t.text] = names
			}
			// Who writes dx*dy, with a sign, does not mean d·x·d·y.
			if len(names) > 1 && doubtful[t.text] == 0 && starred.MatchString(rest) {
				doubtful[t.text] = t.at
			}
		}
		if err := p.ctx.Err(); err != nil {
			return err
		}
	}
	for word, names := range p.words {
		if _, ok := doubtful[word]; !ok {
			for _, name := range names {
				p.index[name] = 0
			}
		}
	}
	p.vars = slices.SortedFunc(maps.Keys(p.index), compareNames)
	for v, name := range p.vars {
		p.index[name] = v
		if letter := strings.TrimRight(name, "0123456789"); scientific[letter].text != "" {
			p.token = scientific[letter]
			return fmt.Errorf("%.40s could be a number or hold the variable %.40s; write it with *", p.token.text, name)
		}
	}
	for _, word := range slices.SortedFunc(maps.Keys(doubtful), func(a, b string) int { return doubtful[a] - doubtful[b] }) {
		names := p.words[word]
		p.token.at = doubtful[word]
		if names == nil || slices.ContainsFunc(names, func(name string) bool { _, ok := p.index[name]; return !ok }) {
			return fmt.Errorf("%.40s is not a known name or a clear product; write a product with * and a long name in quotes, as %.40[1]q", word)
		}
	}
	if bare := strings.TrimSpace(p.text); len(p.vars) > 1 && short.MatchString(bare) && shortPower.MatchString(bare) && !firstIndex.MatchString(bare) {
		p.token.at = 0
		return errors.New("the digits could be subscripts or Singular's short exponents; write * or spaces, or set short=0 in Singular")
	}
	return nil
}

var (
	argument = regexp.MustCompile(`^[(\[][\pL\d, ]{1,20}[)\]]`)
	starred  = regexp.MustCompile(`^ ?\*[^*]`)
	// Singular prints x²y³ + z⁴ as x2y3+z4: no spaces, and no exponent 0 or 1.
	short      = regexp.MustCompile(`^[\dA-Za-z+/-]*;?$`)
	shortPower = regexp.MustCompile(`[A-Za-z][2-9](\D|$)`)
	firstIndex = regexp.MustCompile(`[A-Za-z](0|1(\D|$))`)
)
