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

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
)

// MaxTuples bounds the number of symbols times the number of states. The
// largest machines that people write have some ten thousand tuples.
const MaxTuples = 1 << 18

var errTooManyTuples = &job.LimitError{What: "tuples (symbols times states)", Limit: MaxTuples}

// A Rule gives, by name, the action on the symbol Read in State.
type Rule struct {
	Read  string `json:"read"`
	State string `json:"state"`
	Write string `json:"write"`
	Next  string `json:"next"`
	Move  Move   `json:"move"`
}

// A Spec describes a machine by name. A name is any printable text without
// white space.
type Spec struct {
	// Symbols and States fix the machine's order. If a list is empty, it holds
	// the names in use: the blank or the start first, and the rest sorted.
	Symbols []string `json:"symbols"`
	States  []string `json:"states"`
	Blank   string   `json:"blank"` // "" means "_"
	Start   string   `json:"start"`
	// Halt lists states that keep the symbol and the state and stay, on every
	// symbol. They need no rules.
	Halt []string `json:"halt"`
	// Rules holds a rule for each symbol and each other state, in any order.
	Rules []Rule `json:"rules"`
}

// New returns the machine that s describes. A missing rule, two different
// rules for one tuple and an undeclared name are errors.
func New(s Spec) (*Machine, error) {
	m, err := draft{Spec: s}.build()
	return m, wrap(err)
}

// Spec describes m in full, with its rules in tuple order.
func (m *Machine) Spec() Spec {
	if !m.valid() {
		return Spec{}
	}
	symbols, states := m.Symbols(), m.States()
	rules := make([]Rule, len(m.actions))
	for t, a := range m.actions {
		rules[t] = Rule{symbols[t/len(states)], states[t%len(states)], symbols[a.Write], states[a.Next], a.Move}
	}
	return Spec{Symbols: symbols, States: states, Blank: symbols[m.blank], Start: states[m.start], Rules: rules}
}

// Reorder returns the same machine with its symbols and states, and so its
// tuples, in another order. Each list holds all of m's names, or is empty to keep
// m's order.
func (m *Machine) Reorder(symbols, states []string) (*Machine, error) {
	if !m.valid() {
		return nil, errNoMachine
	}
	if err := cmp.Or(m.symbols.checkOrder("symbol", symbols), m.states.checkOrder("state", states)); err != nil {
		return nil, wrap(err)
	}
	s := m.Spec()
	if len(symbols) > 0 {
		s.Symbols = symbols
	}
	if len(states) > 0 {
		s.States = states
	}
	return New(s)
}

// checkOrder checks that a list is empty or a permutation of the alphabet.
func (a alphabet) checkOrder(kind string, list []string) error {
	for _, name := range list {
		if _, err := a.find(kind, name); err != nil {
			return err
		}
	}
	order, err := newAlphabet(kind, list)
	if err != nil || len(list) == 0 {
		return err
	}
	for _, name := range a.list {
		if !order.has(name) {
			return fmt.Errorf("the new order leaves out the %s %.40q", kind, name)
		}
	}
	return nil
}

// wrap puts the package's name before an error.
func wrap(err error) error { return work.Named("tm", err) }

func errorf(format string, args ...any) error { return wrap(fmt.Errorf(format, args...)) }

// names orders and checks the symbols and states.
func (s Spec) names() (*names, error) {
	if s.Start == "" {
		return nil, errors.New("no start state is declared")
	}
	blank := cmp.Or(s.Blank, "_")
	if len(s.Symbols) == 0 || len(s.States) == 0 {
		symbols, states := s.used()
		if len(s.Symbols) == 0 {
			s.Symbols = ordered(blank, symbols)
		}
		if len(s.States) == 0 {
			s.States = ordered(s.Start, states)
		}
	}
	if len(s.Symbols) > MaxTuples/len(s.States) {
		return nil, errTooManyTuples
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

// used returns the symbols and the states that s mentions.
func (s Spec) used() (symbols, states map[string]bool) {
	symbols, states = map[string]bool{}, map[string]bool{}
	for _, r := range s.Rules {
		symbols[r.Read], symbols[r.Write], states[r.State], states[r.Next] = true, true, true, true
	}
	for _, name := range s.Symbols {
		symbols[name] = true
	}
	for _, name := range slices.Concat(s.States, s.Halt) {
		states[name] = true
	}
	if s.Start != "" {
		states[s.Start] = true
	}
	return symbols, states
}

// ordered lists first, and then the other names sorted.
func ordered[V any](first string, names map[string]V) []string {
	rest := slices.DeleteFunc(slices.Sorted(maps.Keys(names)), func(name string) bool { return name == first })
	return append([]string{first}, rest...)
}

func checkName(kind, name string) error {
	if !utf8.ValidString(name) {
		return fmt.Errorf("the %s %.40q is not UTF-8 text", kind, name)
	}
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
		return fmt.Errorf("the %s %.40q is not printable text without white space", kind, name)
	}
	return nil
}

func (r Rule) checkNames() error {
	return cmp.Or(checkName("symbol", r.Read), checkName("state", r.State),
		checkName("symbol", r.Write), checkName("state", r.Next))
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
		if err := checkName(kind, name); err != nil {
			return a, err
		}
		if a.has(name) {
			return a, fmt.Errorf("the %s %.40q is declared twice", kind, name)
		}
		a.index[name] = i
	}
	return a, nil
}

func (a alphabet) has(name string) bool {
	_, ok := a.index[name]
	return ok
}

// namesShown bounds a list in an error, so that it fits on about one line.
const namesShown = 12

// find returns the index of a name, or an error that shows the known names.
func (a alphabet) find(kind, name string) (int, error) {
	if i, ok := a.index[name]; ok {
		return i, nil
	}
	known := strings.Join(a.list[:min(len(a.list), namesShown)], " ")
	if len(a.list) > namesShown {
		known += " …"
	}
	return 0, fmt.Errorf("unknown %s %.40q (the machine has %.200s)", kind, name, known)
}
