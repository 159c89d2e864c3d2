package tm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A draft is what every reader makes of its file: a Spec, where its rules stand,
// and what a missing rule does.
type draft struct {
	Spec
	lines    []int    // of the rules, if they come from lines
	partial  bool     // a missing rule keeps the symbol and stays
	fallback string   // the state that a missing rule enters; "" halts
	inputs   []string // as in a File
}

func (d *draft) add(line int, r Rule) {
	d.Rules, d.lines = append(d.Rules, r), append(d.lines, line)
}

// where says where rule i stands.
func (d draft) where(i int) string {
	if i < len(d.lines) {
		return fmt.Sprint("line ", d.lines[i])
	}
	return fmt.Sprint("rule ", i+1)
}

// build makes the machine.
func (d draft) build() (*Machine, error) {
	n, err := d.names()
	if err != nil {
		return nil, err
	}
	halts := make([]bool, len(n.states.list))
	for _, name := range d.Halt {
		q, err := n.states.find("halting state", name)
		if err != nil {
			return nil, err
		}
		halts[q] = true
	}
	m := &Machine{n, make([]Action, len(n.symbols.list)*len(n.states.list))}
	from := make([]int, len(m.actions)) // 1 + the rule that gave each action
	for i, r := range d.Rules {
		t, a, err := n.resolve(r)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", d.where(i), err)
		case from[t] != 0 && m.actions[t] != a:
			return nil, fmt.Errorf("%s: the rule for %s contradicts %s; %w",
				d.where(i), n.tuple(t), d.where(from[t]-1), errNondeterministic)
		case halts[t%len(halts)] && a != n.idle(t):
			return nil, fmt.Errorf("%s: the state %s is declared to halt, but this rule acts in it",
				d.where(i), r.State)
		}
		m.actions[t], from[t] = a, i+1
	}
	fallback, err := n.states.find("state for missing rules", cmp.Or(d.fallback, d.Start))
	if err != nil {
		return nil, err
	}
	var missing []int
	for t := range from {
		if from[t] != 0 {
			continue
		}
		m.actions[t] = n.idle(t)
		switch {
		case halts[t%len(halts)]:
		case !d.partial:
			missing = append(missing, t)
		case d.fallback != "":
			m.actions[t].Next = fallback
		}
	}
	if len(missing) > 0 {
		return nil, d.missingError(n, missing)
	}
	return m, nil
}

var (
	errNondeterministic = errors.New("nondeterminism cannot be modelled")
	errSeveralTapes     = errors.New("several tapes cannot be modelled")
	errMissingRule      = errors.New("no rule for the symbol and state")
)

func (d draft) missingError(n *names, missing []int) error {
	var tuples []string
	for _, t := range missing[:min(len(missing), namesShown)] {
		tuples = append(tuples, n.tuple(t))
	}
	list := strings.Join(tuples, ", ")
	if len(missing) > namesShown {
		list += fmt.Sprintf(" and %d more", len(missing)-namesShown)
	}
	if cause := d.checkTargets(); cause != nil {
		list += "; " + cause.Error()
	}
	return fmt.Errorf("%w %s", errMissingRule, list)
}

// A namer turns the names of another program's states, which may hold spaces or
// repeat, into distinct names of ours.
type namer map[string]bool

// fresh returns name with _ for white space, and primes until it is new.
func (taken namer) fresh(name string) string {
	name = cmp.Or(strings.Join(strings.FieldsFunc(name, unicode.IsSpace), "_"), "_")
	if taken[name] {
		name += "'"
	}
	for stem := name; taken[name]; { // a number, since long runs of primes would cost quadratic time
		stem += "'"
		name = fmt.Sprint(stem, len(taken))
	}
	taken[name] = true
	return name
}

// blanks are the usual ways to write the blank.
var blanks = []string{"_", "□", "☐", "▢", "◻", "␣", "⊔"}

func isBlank(name string) bool { return slices.Contains(blanks, name) }

// adoptCharacters gives d the symbols in its rules and in more, for a format in
// which any character is a symbol, even a space. A blank that is a space or
// empty is named "_", or else by the first usual sign that is free. It returns
// the function that renames a symbol so.
func (d *draft) adoptCharacters(blank string, more []string) func(string) string {
	d.Symbols = append(more, blank)
	used, _ := d.used()
	renamed := map[string]string{}
	rename := func(old string, choices []string) {
		if i := slices.IndexFunc(choices, func(s string) bool { return !used[s] }); i >= 0 && used[old] {
			renamed[old], used[choices[i]] = choices[i], true
			delete(used, old)
		}
	}
	if strings.TrimSpace(blank) == "" {
		rename(blank, blanks)
	}
	rename(" ", []string{"␣", "⊔", "·"})
	name := func(symbol string) string { return cmp.Or(renamed[symbol], symbol) }
	for i, r := range d.Rules {
		d.Rules[i].Read, d.Rules[i].Write = name(r.Read), name(r.Write)
	}
	d.Blank = name(blank)
	d.Symbols = ordered(d.Blank, used)
	return name
}
