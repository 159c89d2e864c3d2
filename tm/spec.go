package tm

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/x/sltgeo/job"
)

// MaxTuples bounds the number of symbols times the number of states. The
// largest machines that people write have some ten thousand tuples.
const MaxTuples = 1 << 18

// A Rule gives, by name, the action on the symbol Read in State.
type Rule struct {
	Read, State string
	Write, Next string
	Move        Move
}

// A Spec describes a machine by name. A name is any printable text without
// white space.
type Spec struct {
	// Symbols and States fix the machine's order. If a list is empty, it holds
	// the names in use: the blank or the start first, and the rest sorted.
	Symbols, States []string
	Blank           string // "" means "_"
	Start           string
	// Halt lists states that keep the symbol and the state and stay, on every
	// symbol. They need no rules.
	Halt []string
	// Rules holds a rule for each symbol and each other state, in any order.
	Rules []Rule
}

// New returns the machine that s describes. A missing rule, two different
// rules for one tuple and an undeclared name are errors.
func New(s Spec) (*Machine, error) {
	m, err := s.build(func(i int) string { return fmt.Sprint("rule ", i+1) })
	return m, wrap(err)
}

// wrap puts the package's name before an error.
func wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("tm: %w", err)
}

// build makes the machine. Errors call rule i where(i).
func (s Spec) build(where func(i int) string) (*Machine, error) {
	n, err := s.names()
	if err != nil {
		return nil, err
	}
	m := &Machine{n, make([]Action, len(n.symbols.list)*len(n.states.list))}
	halts := make([]bool, len(n.states.list))
	for _, name := range s.Halt {
		q, err := n.states.find("halting state", name)
		if err != nil {
			return nil, err
		}
		halts[q] = true
	}
	from := make([]int, len(m.actions)) // 1 + the rule that gave each action
	for i, r := range s.Rules {
		t, a, err := n.resolve(r)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", where(i), err)
		case from[t] != 0 && m.actions[t] != a:
			return nil, fmt.Errorf("%s: the rule for %s contradicts %s", where(i), n.tuple(t), where(from[t]-1))
		case halts[t%len(halts)] && a != n.idle(t):
			return nil, fmt.Errorf("%s: the state %s is declared to halt, but this rule acts in it", where(i), r.State)
		}
		m.actions[t], from[t] = a, i+1
	}
	for t := range from {
		if from[t] != 0 {
			continue
		}
		if !halts[t%len(halts)] {
			return nil, fmt.Errorf("no rule for the symbol and state %s; add one, or declare that the state halts", n.tuple(t))
		}
		m.actions[t] = n.idle(t)
	}
	return m, nil
}

// names orders and checks the symbols and states.
func (s Spec) names() (*names, error) {
	if s.Start == "" {
		return nil, errors.New("no start state is declared")
	}
	blank := cmp.Or(s.Blank, "_")
	if len(s.Symbols) == 0 {
		var used []string
		for _, r := range s.Rules {
			used = append(used, r.Read, r.Write)
		}
		s.Symbols = ordered(blank, used)
	}
	if len(s.States) == 0 {
		used := slices.Clone(s.Halt)
		for _, r := range s.Rules {
			used = append(used, r.State, r.Next)
		}
		s.States = ordered(s.Start, used)
	}
	if len(s.Symbols) > MaxTuples/len(s.States) {
		return nil, &job.LimitError{What: "tuples (symbols times states)", Limit: MaxTuples}
	}
	var n names
	var errs [4]error
	n.symbols, errs[0] = newAlphabet("symbol", s.Symbols)
	n.states, errs[1] = newAlphabet("state", s.States)
	n.blank, errs[2] = n.symbols.find("blank symbol", blank)
	n.start, errs[3] = n.states.find("start state", s.Start)
	n.spaced = slices.ContainsFunc(s.Symbols, func(s string) bool { return utf8.RuneCountInString(s) > 1 })
	return &n, cmp.Or(errs[:]...)
}

// ordered lists first, and then the other distinct names sorted.
func ordered(first string, names []string) []string {
	set := map[string]bool{}
	for _, name := range names {
		set[name] = true
	}
	delete(set, first)
	return append([]string{first}, slices.Sorted(maps.Keys(set))...)
}

// resolve returns the tuple and the action of a rule.
func (n *names) resolve(r Rule) (tuple int, a Action, err error) {
	read, e1 := n.symbols.find("symbol", r.Read)
	state, e2 := n.states.find("state", r.State)
	write, e3 := n.symbols.find("symbol", r.Write)
	next, e4 := n.states.find("state", r.Next)
	if !r.Move.valid() {
		err = fmt.Errorf("%v is not Stay, Left or Right", r.Move)
	}
	return read*len(n.states.list) + state, Action{write, next, r.Move}, cmp.Or(e1, e2, e3, e4, err)
}

func newAlphabet(kind string, list []string) (alphabet, error) {
	a := alphabet{slices.Clone(list), make(map[string]int, len(list))}
	for i, name := range list {
		if name == "" || !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
			return a, fmt.Errorf("%.40q cannot name a %s: a name is printable text without white space", name, kind)
		}
		if _, twice := a.index[name]; twice {
			return a, fmt.Errorf("the %s %.40q is declared twice", kind, name)
		}
		a.index[name] = i
	}
	return a, nil
}

// find returns the index of a name, or an error that shows the known names.
func (a alphabet) find(kind, name string) (int, error) {
	if i, ok := a.index[name]; ok {
		return i, nil
	}
	known := strings.Join(a.list[:min(len(a.list), 12)], " ")
	if len(a.list) > 12 {
		known += " …"
	}
	return 0, fmt.Errorf("unknown %s %.40q (the machine has %.200s)", kind, name, known)
}
