package tm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// This file reads the sorted lines of a table as a whole.

// spec reads the declarations and the rules.
func (t *table) spec() (Spec, error) {
	d := t.declared
	s := Spec{States: d.list("states"), Halt: slices.Concat(d.list("halt"), d.list("accept"), d.list("reject"))}
	var e1, e2 error
	s.Start, e1 = d.one("start")
	s.Blank, e2 = d.one("blank")
	if err := cmp.Or(e1, e2); err != nil {
		return s, err
	}
	if r, ok := d["alphabet"]; ok && d["symbols"].line == 0 { // it may be the alphabet of the inputs
		d["symbols"] = r
		if s.Blank == "" && !slices.ContainsFunc(d.list("symbols"), isBlank) && slices.ContainsFunc(t.rules, ruleRow.hasBlank) {
			s.Symbols = []string{"_"}
		}
	}
	implied := slices.Clip(s.Symbols)
	s.Symbols = append(implied, d.list("symbols")...)
	t.signMoves()
	guessed := t.order == nil && t.noted == nil
	if t.order == nil {
		order := orderOf(t.rules, s, *cmp.Or(t.noted, &orders[0]))
		t.order = &order
	}
	for _, r := range t.rules {
		s.Rules = append(s.Rules, t.order.rule(r.fields))
	}
	symbols, states := s.used()
	for _, r := range t.hashed {
		if rule := t.order.rule(r.fields); rule.Read == "#" && isMove(r.fields[t.order[4]]) && states[rule.State] && states[rule.Next] {
			t.rules, s.Rules, symbols["#"] = append(t.rules, r), append(s.Rules, rule), true
		}
	}
	if list := d["symbols"].tokens; symbols["#"] && !slices.Contains(s.Symbols, "#") {
		if i := slices.Index(list, token{"#", comment}); i >= 0 {
			list[i].kind = quoted
			s.Symbols = append(implied, d.list("symbols")...)
		}
	}
	for _, r := range t.titles {
		if !r.isTitle(symbols, states) {
			return s, t.notRule(r)
		}
	}
	if t.doubt > 0 && guessed && overlap(symbols, states) {
		return s, atLine(t.doubt, `the names do not show the order of the columns: give a header such as "state read next write move"`)
	}
	for i, r := range t.rules {
		_, err := parseMove(r.fields[t.order[4]])
		if err := cmp.Or(err, s.Rules[i].checkNames()); err != nil {
			return s, atLine(r.line, "%w", err)
		}
	}
	switch {
	case len(s.Rules)+len(s.Halt) == 0:
		if len(t.titles) > 0 {
			return s, fmt.Errorf("no line is a rule; %w", t.notRule(t.titles[len(t.titles)-1]))
		}
		return s, errors.New(`no rules: a rule is a line "read state write next move"`)
	case s.Start == "":
		return s, errors.New(`no start state: add a line such as "start: q0"`)
	}
	s.unifyBlanks()
	return s, t.checkDeclarations(s)
}

// isTitle reports whether a line above the rules is safe to skip. It is not if
// it may be a mistyped rule, or a declaration in unknown words.
func (r row) isTitle(symbols, states map[string]bool) bool {
	isState := func(s string) bool { return states[s] || states[strings.ToLower(s)] }
	isName := func(s string) bool { return isState(s) || symbols[s] || isBlank(s) }
	f := r.fields(5)
	names, short := 0, 0 // the fields that are known, and those that could be symbols or moves
	for _, s := range f {
		if isName(s) {
			names++
		} else if utf8.RuneCountInString(s) == 1 && s != "-" || len(s) > 1 && isMove(s) {
			short++
		}
	}
	likeRule := 3 <= len(f) && len(f) <= 6 && (names+short >= max(2, len(f)-3) && slices.ContainsFunc(f, isState) || short > 2 || f[0] == f[2])
	key, _, _ := r.declaration(tableKeys)
	colon := slices.IndexFunc(r.tokens, func(t token) bool { return t.text == ":" || t.text == "=" })
	lists := colon > 0 && colon+1 < len(r.tokens) && isName(r.tokens[colon+1].text) && (names > 1 || colon+2 == len(r.tokens))
	return !likeRule && !lists && (names < 2 || 2*names < len(f)) && (key == "" || names == 0 || len(f) > 3)
}

// unifyBlanks gives the blank one name, if it is written in several usual ways
// that the list of symbols does not tell apart.
func (s *Spec) unifyBlanks() {
	blank := cmp.Or(s.Blank, "_")
	if !isBlank(blank) {
		return
	}
	var aliases []string
	for _, name := range blanks {
		if !slices.Contains(s.Symbols, blank) || !slices.Contains(s.Symbols, name) {
			aliases = append(aliases, name)
		}
	}
	unify := func(name *string) {
		if slices.Contains(aliases, *name) {
			*name = blank
		}
	}
	for i := range s.Symbols {
		unify(&s.Symbols[i])
	}
	for i := range s.Rules {
		unify(&s.Rules[i].Read)
		unify(&s.Rules[i].Write)
	}
}

// checkDeclarations finds the faults in the declarations, to give their lines.
func (t *table) checkDeclarations(s Spec) error {
	symbols, states := Spec{Rules: s.Rules, Halt: s.Halt}.used()
	if s.Blank == "" && !slices.Contains(s.Symbols, "_") && (len(s.Symbols) > 0 || !symbols["_"] && len(s.Rules) > 0) {
		return errors.New(`no symbol is _, the usual blank: add a line such as "blank: 0"`)
	}
	for _, key := range []string{"symbols", "states", "blank", "start", "halt", "accept", "reject"} {
		kind, list, used := "state", s.States, states
		if key == "symbols" || key == "blank" {
			kind, list, used = "symbol", s.Symbols, symbols
		}
		if len(list) == 0 {
			list = ordered("", used)[1:]
		}
		known, err := newAlphabet(kind, list)
		for _, name := range t.declared.list(key) {
			if err == nil && key != "symbols" {
				_, err = known.find(kind, name)
			}
			if err != nil {
				return atLine(t.declared[key].line, "%w", err)
			}
		}
	}
	return nil
}

// signMoves reads the moves 1 and 0 where there is also a −1, since a
// spreadsheet drops the sign of +1. Without it, 0 might mean left.
func (t *table) signMoves() {
	at := cmp.Or(t.order, &orders[0])[4]
	if !slices.ContainsFunc(t.rules, func(r ruleRow) bool { return moveNames[r.fields[at]] == Left && strings.HasSuffix(r.fields[at], "1") }) {
		return
	}
	for _, r := range slices.Concat(t.rules, t.hashed) {
		r.fields[at] = cmp.Or(map[string]string{"1": "R", "0": "S"}[r.fields[at]], r.fields[at])
	}
}
