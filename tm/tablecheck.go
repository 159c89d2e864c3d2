package tm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// This file completes the symbols of a table, and refuses whatever could mean
// another machine.

// machine checks the draft of a table, and builds it.
func (t *table) machine(d draft) (*Machine, error) {
	if len(d.Rules)+len(d.Halt) == 0 {
		return nil, cmp.Or(t.checkTitles(d), errors.New(`no rules: a rule is a line "read state write next move"`))
	}
	d.partial = d.partial || t.declared.has("missing")
	errHash := t.settleListedHash(&d)
	t.completeSymbols(&d)
	err := cmp.Or(errHash, t.checkTitles(d), t.checkRules(d), t.checkDeclarations(d), t.checkSpelling(d))
	if err != nil {
		return nil, err
	}
	m, err := d.build()
	if errors.Is(err, errMissingRule) {
		return nil, fmt.Errorf(`%w; to make every missing rule halt, add the line "missing: halt"`, err)
	}
	return m, err
}

// settleListedHash decides whether a lone # in the list of symbols is one of them or
// starts a comment. It is a symbol if a rule has it, or if it ends the list of a
// partial table. There no missing rule would betray a comment taken for symbols, so
// the rules must have all that follow it.
func (t *table) settleListedHash(d *draft) error {
	list := t.symbols()
	i := slices.Index(list.values, hash)
	if i < 0 || slices.Contains(d.Symbols, "#") {
		return nil
	}
	used, _ := d.used()
	endsList := i == len(list.values)-1
	if !used["#"] && !(d.partial && endsList) {
		return nil
	}
	list.values[i].kind = quoted
	d.Symbols = list.names()
	isUnused := func(name string) bool { return !used[name] && name != "#" && !isBlank(name) }
	if d.partial && slices.ContainsFunc(d.Symbols, isUnused) {
		return atLine(list.line, `what follows # could be symbols or a comment: write "#" for the symbol`)
	}
	return nil
}

// completeSymbols adds the blank to an alphabet of inputs. It gives the blank one
// name, unless the list tells its usual spellings apart.
func (t *table) completeSymbols(d *draft) {
	used, _ := d.used()
	list, blank := t.symbols(), cmp.Or(d.Blank, "_")
	unify := func(name string) string {
		apart := func() bool { return slices.Contains(d.Symbols, blank) && slices.Contains(d.Symbols, name) }
		if isBlank(name) && isBlank(blank) && !apart() {
			return blank
		}
		return name
	}
	for i, r := range d.Rules {
		d.Rules[i].Read, d.Rules[i].Write = unify(r.Read), unify(r.Write)
		used[d.Rules[i].Read] = true
	}
	for i, name := range d.Symbols {
		d.Symbols[i] = unify(name)
	}
	if list.key == "alphabet" && used[blank] && !slices.Contains(d.Symbols, blank) {
		d.Symbols = slices.Insert(d.Symbols, 0, blank)
	}
}

// checkTitles refuses a title that could be a mistyped rule, since half of it would
// fit one, or a mistyped declaration, since it ends in a name.
func (t *table) checkTitles(d draft) error {
	symbols, states := d.used()
	isName := func(w string) bool { return symbols[w] || states[w] || isBlank(w) }
	isField := func(w string) bool { return isName(w) || isMove(w) || utf8.RuneCountInString(w) <= 1 }
	isProse := func(w string) bool { return w == "-" || !isField(w) }
	for _, r := range t.remarks {
		words := fields(uncommented(r.tokens, 0), 5)
		switch fit := slices.DeleteFunc(slices.Clone(words), isProse); {
		case len(words) >= 3 && 2*len(fit) >= len(words):
			return t.notRule(r)
		case len(words) > 0 && isName(words[len(words)-1]):
			return atLine(r.line, "%.60q could be a title or a mistyped declaration: %s", r.text, declareOrRemark)
		}
	}
	return nil
}

// checkRules refuses bad fields, and the signs that other notations use for "any",
// "unchanged" or a comment, unless they are listed as names.
func (t *table) checkRules(d draft) error {
	listed := slices.Concat(d.Symbols, d.States, []string{d.Blank})
	symbols, _ := d.used()
	for i, r := range d.Rules {
		for _, name := range []string{r.Read, r.State, r.Write, r.Next} {
			stem, percent := strings.CutPrefix(name, "%")
			if percent && d.partial && symbols[stem] && !slices.Contains(listed, name) {
				return atLine(d.lines[i], "%.40s could be a symbol, or start a comment: "+
					"list it under symbols:, or write # for the %%", name)
			}
			if slices.Contains([]string{"*", "-", "–", "—"}, name) && !slices.Contains(listed, name) {
				return atLine(d.lines[i], `%s could be a name, or stand for "any" or "unchanged": `+
					`list it under symbols: or states:, or write the names that it stands for`, name)
			}
		}
		if !r.Move.valid() {
			return atLine(d.lines[i], "%w, or give a header row", notMove(t.rules[i].fields[t.expected()[partMove]]))
		}
		if err := r.checkNames(); err != nil {
			return atLine(d.lines[i], "%w", err)
		}
	}
	return nil
}

// checkDeclarations refuses a declared name that neither a rule nor a list has.
func (t *table) checkDeclarations(d draft) error {
	symbols, states := Spec{Symbols: d.Symbols, States: d.States, Rules: d.Rules}.used()
	_, errSymbols := newAlphabet("symbol", d.Symbols)
	switch missing := strings.Join(t.declared.list("missing"), " "); {
	case d.Start == "":
		return errors.New(`no start state: add a line such as "start: q0"`)
	case errSymbols != nil:
		return atLine(t.symbols().line, "%w", errSymbols)
	case t.declared.has("missing") && !strings.EqualFold(missing, "halt"):
		return atLine(t.declared["missing"].line, `a missing rule can only halt: write "missing: halt"`)
	case len(d.Rules) == 0:
		return nil
	case d.Blank == "" && !symbols["_"]:
		return errors.New(`no symbol is _, the usual blank: add a line such as "blank: 0", "blank: B" or "blank: _"`)
	case d.Blank != "" && !symbols[d.Blank] && !isBlank(d.Blank):
		return atLine(t.declared["blank"].line, "unknown symbol %.40q, which no rule has", d.Blank)
	}
	for _, key := range []string{"start", "halt", "accept", "reject"} {
		for _, name := range t.declared.list(key) {
			if !states[name] {
				return atLine(t.declared[key].line, "unknown state %.40q, which no rule has, could be misspelt or "+
					"unused: correct it, or list it under states:", name)
			}
		}
	}
	return nil
}

// checkSpelling refuses, in a partial table, a name that only a misspelling may have made.
func (t *table) checkSpelling(d draft) error {
	if t.declared.has("missing") && len(d.States) == 0 {
		if err := cmp.Or(d.checkTargets(), d.checkSources()); err != nil {
			return err
		}
	}
	if d.partial && len(d.Symbols) == 0 {
		return d.checkRareSymbols()
	}
	return nil
}
