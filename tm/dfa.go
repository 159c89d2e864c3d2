package tm

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

// A DFA describes a deterministic finite automaton by name.
type DFA struct {
	// Letters and States fix the order. If a list is empty, it holds the names
	// in use, sorted, with the start first.
	Letters, States []string
	Start           string
	Accept          []string
	Edges           []Edge // one for each state and letter
}

// An Edge leads from a state to a state on a letter.
type Edge struct{ From, Letter, To string }

// FromDFA returns the machine that moves right over its input, which it leaves
// as it is, in the states of d. On the blank "_" it enters one of two further
// states, "reject" and "accept", and halts; a name that d uses itself gets a
// prime. So a word of n letters needs n + 1 steps. If d has no accepting states,
// the machine halts on the blank in d's own state instead, after n steps.
func FromDFA(d DFA) (*Machine, error) {
	m, err := d.build(func(i int) string { return fmt.Sprint("edge ", i+1) })
	return m, wrap(err)
}

func (d DFA) build(where func(int) string) (*Machine, error) {
	s := Spec{States: d.States, Start: d.Start}
	if len(d.Letters) > 0 {
		s.Symbols = append([]string{"_"}, d.Letters...)
	}
	for i, e := range d.Edges {
		if e.Letter == "_" {
			return nil, fmt.Errorf("%s: _ is the blank and cannot be a letter", where(i))
		}
		s.Rules = append(s.Rules, Rule{e.Letter, e.From, e.Letter, e.To, Right})
	}
	n, err := s.names()
	if err != nil {
		return nil, err
	}
	if len(d.Accept) > 0 {
		for _, name := range []string{"reject", "accept"} {
			for n.states.has(name) {
				name += "'"
			}
			s.Halt = append(s.Halt, name)
		}
	}
	s.States = slices.Concat(n.states.list, s.Halt)
	verdict := make([]int, len(n.states.list))
	for _, name := range d.Accept {
		q, err := n.states.find("accepting state", name)
		if err != nil {
			return nil, err
		}
		verdict[q] = 1
	}
	for q, state := range n.states.list {
		next := state
		if s.Halt != nil {
			next = s.Halt[verdict[q]]
		}
		s.Rules = append(s.Rules, Rule{"_", state, "_", next, Stay})
	}
	m, err := s.build(where)
	if missing := new(missingRule); errors.As(err, missing) {
		return nil, fmt.Errorf("no edge for the letter and state %s", missing.tuple)
	}
	return m, err
}

// ParseDFA reads an automaton and applies [FromDFA]. A line is an edge, "from
// letter to", or a declaration of "start:", "accept:", "letters:" or "states:".
// Comments, separators and quotes are those of [Parse].
func ParseDFA(r io.Reader) (*Machine, error) { return parseWith(r, parseDFA) }

var dfaKeys = map[string]string{
	"letters": "letters", "alphabet": "letters", "symbols": "letters", "states": "states",
	"start": "start", "initial": "start", "init": "start", "accept": "accept", "accepting": "accept", "final": "accept",
}

// isEdgeHeader reports whether three fields are titles such as "from letter to".
func isEdgeHeader(f []string) bool {
	is := func(field, part int) bool {
		return len(f[field]) > 1 && headings[part].MatchString(plainHeading(f[field]))
	}
	return is(0, 1) && is(1, 0) && is(2, 3)
}

func parseDFA(text string) (*Machine, error) {
	var d DFA
	var at []int
	declared := declarations{}
	for n, line := range lines(text) {
		row, err := scan(n, line)
		if err != nil {
			return nil, err
		}
		row = row.uncommented(0)
		key, values, colon := row.declaration(dfaKeys)
		switch f := row.fields(3); {
		case len(row.tokens) == 0:
		case key != "" && (colon || len(f) != 3):
			if err := declared.add(key, values); err != nil {
				return nil, err
			}
		case len(f) != 3 || colon:
			return nil, atLine(n, `expected an edge "from letter to", or start:, accept:, letters: or states:`)
		case len(at) == 0 && isEdgeHeader(f):
		case len(at) == MaxTuples:
			return nil, errTooManyTuples
		default:
			d.Edges, at = append(d.Edges, Edge{f[0], f[1], f[2]}), append(at, n)
		}
	}
	d.Letters, d.States, d.Accept = declared.list("letters"), declared.list("states"), declared.list("accept")
	var err error
	if d.Start, err = declared.one("start"); err != nil {
		return nil, err
	}
	return d.build(func(i int) string { return fmt.Sprint("line ", at[i]) })
}
