package tm

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A table in which every tuple needs a rule betrays a misspelt name, whose tuples have
// none. Where missing rules halt, the misspelling would silently be one more symbol or
// state. This file refuses the names that could be one, and a declaration settles each.

// checkTargets refuses a dead end.
func (d draft) checkTargets() error {
	i := d.deadEnd()
	if i < 0 {
		return nil
	}
	return fmt.Errorf("%s leads to the state %.40q, which has no rules: correct it if it is misspelt, "+
		"or list it under halt: if it halts", d.where(i), d.Rules[i].Next)
}

// deadEnd returns the first rule that leads to a state which has no rules and is
// not declared to halt, or −1.
func (d draft) deadEnd() int {
	acts := map[string]bool{}
	for _, name := range d.Halt {
		acts[name] = true
	}
	for _, r := range d.Rules {
		acts[r.State] = true
	}
	return slices.IndexFunc(d.Rules, func(r Rule) bool { return !acts[r.Next] })
}

// checkSources refuses a state with rules that nothing leads to.
func (d draft) checkSources() error {
	i := d.unreached()
	if i < 0 {
		return nil
	}
	return fmt.Errorf("%s: nothing leads to the state %.40q, which could be misspelt or unused: "+
		"list all the states under states:, or correct it", d.where(i), d.Rules[i].State)
}

// unreached returns the first rule in a state that is not the start, and that no
// other state leads to, or −1.
func (d draft) unreached() int {
	entered := map[string]bool{d.Start: true}
	for _, r := range d.Rules {
		if r.Next != r.State {
			entered[r.Next] = true
		}
	}
	return slices.IndexFunc(d.Rules, func(r Rule) bool { return !entered[r.State] })
}

// checkRowless is for a grid, where an undeclared state without a row may halt. It refuses
// one that resembles another state, and any if there is also a row that nothing leads to.
func (d draft) checkRowless() error {
	if len(d.States) > 0 {
		return nil // any other name is unknown
	}
	known, states := map[string]bool{}, spellings{}
	for _, name := range d.Halt {
		known[name] = true
		states.add(name)
	}
	for _, r := range d.Rules {
		if !known[r.State] {
			known[r.State] = true
			states.add(r.State)
		}
	}
	unreached := d.unreached()
	for i, r := range d.Rules {
		if known[r.Next] {
			continue
		}
		meant := states.resembling(r.Next)
		if meant == "" && unreached >= 0 {
			meant = d.Rules[unreached].State
		}
		if meant != "" {
			return atLine(d.lines[i], "%.40q has no row, and could be a halting state or a misspelling of %.40q: "+
				"list it under halt:, or correct it", r.Next, meant)
		}
		known[r.Next] = true
		states.add(r.Next)
	}
	return nil
}

// checkRareSymbols is for a partial table that lists no symbols. It refuses a symbol that only
// one rule has, if it resembles one that several have, or if no other is longer than a character.
func (d draft) checkRareSymbols() error {
	rules := map[string]int{} // how many have each symbol
	for _, r := range d.Rules {
		rules[r.Read]++
		if r.Write != r.Read {
			rules[r.Write]++
		}
	}
	common, long := spellings{}, 0
	for _, symbol := range ordered(d.Blank, rules) {
		if rules[symbol] > 1 {
			common.add(symbol)
		}
		if utf8.RuneCountInString(symbol) > 1 && symbol != d.Blank {
			long++
		}
	}
	const settle = "list all the symbols under symbols:, or correct it"
	for i, r := range d.Rules {
		for _, symbol := range []string{r.Read, r.Write} {
			if rules[symbol] > 1 || symbol == d.Blank {
				continue
			}
			if meant := common.resembling(symbol); meant != "" {
				return atLine(d.lines[i], "no other rule has %.40q, which could be a symbol or "+
					"a misspelling of %.40q: %s", symbol, meant, settle)
			}
			if long == 1 && utf8.RuneCountInString(symbol) > 1 {
				return atLine(d.lines[i], "no other rule has %.40q, and the other symbols are single characters, "+
					"so it could be misspelt: %s", symbol, settle)
			}
		}
	}
	return nil
}

// spellings holds names under their [slips].
type spellings map[slip]string

func (s spellings) add(name string) {
	for _, key := range slips(name) {
		s[key] = name
	}
}

// resembling returns a name that has a slip in common with the given one, or "".
func (s spellings) resembling(name string) string {
	for _, key := range slips(name) {
		if s[key] != "" {
			return s[key]
		}
	}
	return ""
}

// A slip is what is left of a name when one kind of typing error is disregarded.
type slip struct{ kind, text string }

var lookAlikes = strings.NewReplacer("O", "0", "o", "0", "I", "1", "l", "1")

// slips returns keys that two names share if they differ only in the case or order of their
// characters, in O for 0 or l for 1, or in one letter that is added, dropped or changed.
func slips(name string) []slip {
	sorted := slices.Sorted(slices.Values([]rune(strings.ToLower(name))))
	keys := []slip{{"order", string(sorted)}, {"shape", lookAlikes.Replace(name)}, {"letter", name}}
	const (
		shortest = 4  // shorter names, such as qa and qr, differ in one letter by design
		longest  = 40 // the keys of a name take the square of its length
	)
	runes := []rune(name)
	if len(runes) < shortest || len(runes) > longest {
		return keys
	}
	// Only a letter inside a word counts: "one" and "done" are different names, as are
	// "go_a" and "go_b", and "halt1" and "halt2".
	for i := 1; i < len(runes); i++ {
		if unicode.IsLower(runes[i]) && unicode.IsLetter(runes[i-1]) {
			keys = append(keys, slip{"letter", string(runes[:i]) + string(runes[i+1:])})
		}
	}
	return keys
}
