package tm

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// ParseBBChallenge reads the one-line format of the Busy Beaver Challenge, such
// as "1RB1LB_1LA1RZ". The symbols are 0, 1, … with the blank 0, and the states
// are A, B, …. A letter past the last row is a state that halts. An undefined
// action, "---", halts in place, without taking a step.
func ParseBBChallenge(r io.Reader) (*Machine, error) { return parseWith(r, parseBBChallenge) }

func parseBBChallenge(text string) (*Machine, error) {
	text = strings.ToUpper(strings.TrimSpace(text))
	if text == "" || strings.Contains(text, "\n") {
		return nil, errors.New("expected one line with one machine, such as 1RB1LB_1LA1RZ")
	}
	rows := strings.SplitN(text, "_", 27)
	if len(rows) > 26 {
		return nil, errors.New("more rows than the 26 letters can name")
	}
	s := Spec{Blank: "0", Start: "A"}
	symbols := len(strings.Join(strings.Fields(rows[0]), "")) / 3
	for i := range min(symbols, 10) {
		s.Symbols = append(s.Symbols, fmt.Sprint(i))
	}
	for q, row := range rows {
		state := string(rune('A' + q))
		if row = strings.TrimSpace(row); row == "" || len(row) != 3*len(s.Symbols) {
			return nil, fmt.Errorf("row %s, %.40q: each row has the same number of triples, from 1 to 10, and _ separates the rows", state, row)
		}
		for i, read := range s.Symbols {
			t := row[3*i:][:3]
			rule := Rule{read, state, t[:1], t[2:], Move(strings.IndexByte("SLR", t[1]))}
			switch {
			case t == "---":
				rule = Rule{read, state, read, state, Stay}
			case !slices.Contains(s.Symbols, rule.Write) || rule.Move < Left || t[2] < 'A' || t[2] > 'Z':
				return nil, fmt.Errorf("row %s, symbol %s: %q is neither --- nor a digit below %d, L or R, and a letter", state, read, t, symbols)
			case int(t[2]-'A') >= len(rows):
				s.Halt = append(s.Halt, rule.Next)
			}
			s.Rules = append(s.Rules, rule)
		}
	}
	return s.build(nthRule)
}
