package tm

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

// ParseDFA reads an automaton and applies [FromDFA]. A line is an edge, "from
// letter to", or a declaration of "start:", "accept:", "letters:" or "states:".
// A header may give another order of the three, and a grid of states by letters
// may stand in place of the edges. Comments, separators and quotes are those of
// [Parse].
func ParseDFA(r io.Reader) (*Machine, error) { return readMachine(r, FormatDFA) }

var dfaKeys = map[string]string{
	"letters": "letters", "alphabet": "letters", "symbols": "letters", "σ": "letters", "input": "letters",
	"states": "states", "start": "start", "initial": "start", "init": "start",
	"accept": "accept", "accepting": "accept", "final": "accept", "transitions": "remark",
}

var (
	errEpsilon = errors.New("an ε-edge cannot be modelled")
	epsilons   = []string{"ε", "ϵ", "λ", "Λ", "&", "eps", "epsilon", "lambda"}
	// labelledArrow matches the middle of "p -a-> q" and "p --a--> q".
	labelledArrow  = regexp.MustCompile(`(?m)^([ \t]*[^\s#]+?)[ \t]*-+[ \t]*([^\s>-]+)[ \t]*-+>`)
	severalLetters = regexp.MustCompile(`^(\*|\w(-|\.\.)\w)$`)
	gridCorner     = regexp.MustCompile(`(?i)^(states?|δ|delta)([/\\].*)?$`)
)

// An automaton is a DFA as it is being read.
type automaton struct {
	DFA
	lines []int // of the edges
}

func parseDFA(text string) (*Machine, error) {
	rows, err := scanRows(labelledArrow.ReplaceAllStringFunc(text, plainEdge))
	if err != nil {
		return nil, err
	}
	uses := map[string]int{}
	for _, r := range rows {
		for _, t := range uncommented(r.tokens, 0) {
			uses[t.text]++
		}
	}
	declared, order := declarations{}, [3]int{0, 1, 2}
	var body []row
	for _, r := range rows {
		code, d := uncommented(r.tokens, 0), r.declaration(dfaKeys)
		// A key without a colon is the name of a state below its own declaration, and
		// in what may be an edge if another line has that name too.
		isState := declared.has(d.key) || isEdge(r) && uses[r.tokens[0].text] > 1
		needsNoColon := d.spelled || d.key == "accept" || len(d.values) == 1
		bare := needsNoColon && !isState
		switch {
		case len(code) == 0:
			noted, ok := edgeHeader(row{tokens: r.remark()})
			if ok && len(body) == 0 {
				order = noted
			}
		case r.startsWithSemicolon():
			return nil, atLine(r.line, "%w", errSemicolon)
		case d.key != "" && (d.colon || bare):
			if err := declared.add(d); err != nil {
				return nil, err
			}
		case d.colon:
			return nil, atLine(r.line, "unknown declaration %.40q: write start, accept, letters or states",
				code[0].text)
		default:
			body = append(body, r)
		}
	}
	a := automaton{DFA: DFA{Letters: declared.list("letters"), States: declared.list("states")}}
	a.Accept = declared.list("accept")
	a.Start = strings.Join(declared.list("start"), " ")
	if g := findEdgeGrid(body); g != nil {
		err = a.readGrid(*g, body)
	} else {
		err = a.readEdges(body, order)
	}
	if err != nil {
		return nil, err
	}
	return a.machine(declared)
}

// plainEdge rewrites "p -a->" as "p a", if a space shows where the state ends.
func plainEdge(edge string) string {
	m := labelledArrow.FindStringSubmatch(edge)
	if !strings.ContainsAny(edge[len(m[1]):][:1], " \t") && strings.ContainsAny(strings.TrimSpace(edge), " \t,") {
		return edge // as in "not-yet a -> q"
	}
	return m[1] + " " + m[2] + " "
}

// machine refuses what a missing edge would hide, and builds the machine.
func (a automaton) machine(declared declarations) (*Machine, error) {
	listed, _ := Spec{Symbols: a.Letters}.used()
	for i, e := range a.Edges {
		switch {
		case listed[e.Letter]:
		case slices.Contains(epsilons, e.Letter):
			return nil, atLine(a.lines[i], "%w; if %s is a letter, list it under letters:", errEpsilon, e.Letter)
		case severalLetters.MatchString(e.Letter):
			return nil, atLine(a.lines[i], "%s could be one letter or stand for several: "+
				"list it under letters:, or write an edge for each", e.Letter)
		}
	}
	hasEdge := slices.ContainsFunc(a.Edges, func(e Edge) bool { return e.From == a.Start })
	if declared.has("start") && len(a.Edges) > 0 && !hasEdge && !slices.Contains(a.States, a.Start) {
		return nil, atLine(declared["start"].line, "no edge leaves the start state %.40q: "+
			"correct it, or list it under states:", a.Start)
	}
	m, err := a.build(a.lines, len(a.Accept) > 0)
	if err != nil || len(a.States) > 0 {
		return m, err
	}
	return m, a.checkStates()
}

// checkStates refuses a partial automaton with a state that no edge enters, or with
// one that no edge leaves and that does not accept. A misspelling, a header in
// unknown words and another order of the columns all make such states.
func (a automaton) checkStates() error {
	d := draft{Spec: Spec{Start: a.Start, Halt: a.Accept}, lines: a.lines}
	edges := map[[2]string]bool{}
	for _, e := range a.Edges {
		d.Rules = append(d.Rules, Rule{e.Letter, e.From, e.Letter, e.To, Right})
		edges[[2]string{e.From, e.Letter}] = true
	}
	letters, states := d.used()
	if len(edges) == len(letters)*len(states) {
		return nil
	}
	if i := d.deadEnd(); i >= 0 {
		return atLine(a.lines[i], "no edge leaves %.40q, which could be a dead end, misspelt, or in another column: "+
			`list all the states under states:, correct it, or give a header such as "from to letter"`, a.Edges[i].To)
	}
	return d.checkSources()
}

func (a *automaton) add(line int, e Edge) {
	a.Edges, a.lines = append(a.Edges, e), append(a.lines, line)
}

func isEdge(r row) bool { return len(fields(uncommented(r.tokens, 0), 3)) == 3 }

// edgeHeader returns the positions of from, letter and to, if a row names them.
func edgeHeader(r row) (order [3]int, ok bool) {
	titles := fields(uncommented(r.tokens, 0), 3)
	for _, delimiter := range delimiters {
		if all := (grid{delimiter: delimiter}).cells(r); len(all) == 3 {
			titles = all
		}
	}
	for i, part := range []int{partState, partRead, partNext} {
		order[i] = slices.IndexFunc(titles, func(title string) bool { return len(title) > 1 && partOf(title) == part })
	}
	return order, len(titles) == 3 && !slices.Contains(order[:], -1)
}

// readEdges reads one edge a row, in the given order unless the first is a header.
func (a *automaton) readEdges(body []row, order [3]int) error {
	for i, r := range body {
		if i == 0 {
			if given, ok := edgeHeader(r); ok {
				order = given
				continue
			}
		}
		f := fields(uncommented(r.tokens, 0), 3)
		if len(f) != 3 {
			return atLine(r.line, `expected an edge "from letter to", a declaration, or # before a remark`)
		}
		e := Edge{f[order[0]], f[order[1]], f[order[2]]}
		if t := r.tokens; len(t) >= 5 && t[1].isArrow() && t[3] == (token{":", mark}) { // as in "p -> q : a"
			e = Edge{From: f[0], To: f[1], Letter: f[2]}
		}
		a.add(r.line, e)
	}
	return nil
}

// findEdgeGrid returns the grid that the rows form, or nil if they are edges. The
// corner of a grid is a word such as "state", or empty.
func findEdgeGrid(body []row) *grid {
	if len(body) < 2 {
		return nil
	}
	if _, ok := edgeHeader(body[0]); ok {
		return nil
	}
	for _, delimiter := range delimiters + " " {
		g := grid{delimiter: delimiter}
		top, first := g.cells(body[0]), g.cells(body[1])
		if len(first) < 2 || len(top) == 0 || first[0] == "" {
			continue
		}
		if len(top) == len(first) && (top[0] == "" || gridCorner.MatchString(top[0])) {
			return &g
		}
		indented := strings.TrimLeft(body[0].text, " \t") != body[0].text
		lacksCorner := delimiter == ' ' && indented && len(top) == len(first)-1
		bothEdges := isEdge(body[0]) && isEdge(body[1])
		if lacksCorner && !bothEdges {
			return &g
		}
	}
	return nil
}

func (a *automaton) readGrid(g grid, body []row) error {
	_, entries, err := g.entries(body[0], body[1:])
	if err != nil {
		return err
	}
	isStart := func(l label) bool { return l.start || l.name == a.Start }
	if !slices.ContainsFunc(entries, func(e entry) bool { return isStart(e.row) }) {
		for i, e := range entries { // the states label the columns
			entries[i].row, entries[i].column = e.column, e.row
		}
	}
	letters, states := map[string]bool{}, map[string]bool{}
	for _, e := range entries {
		if name, starred := strings.CutSuffix(e.row.name, "*"); starred && name != "" {
			e.row.name, e.row.accept = name, true
		}
		if e.row.start && cmp.Or(a.Start, e.row.name) != e.row.name {
			return atLine(e.line, "both %s and %s are the start", a.Start, e.row.name)
		}
		if e.row.start {
			a.Start = e.row.name
		}
		if e.row.accept {
			a.Accept = append(a.Accept, e.row.name)
		}
		states[e.row.name] = true
		if !slices.Contains(epsilons, e.column.name) {
			letters[e.column.name] = true
		}
		if isVacant(e.text) {
			continue
		}
		to := fields(scan(e.text), 1)
		if len(to) != 1 {
			return atLine(e.line, "the cell %.40q is not one state; %w", e.text, errNondeterministic)
		}
		a.add(e.line, Edge{e.row.name, e.column.name, cmp.Or(strings.TrimSuffix(to[0], "*"), to[0])})
	}
	if len(a.States) == 0 && a.Start != "" {
		a.States = ordered(a.Start, states)
	}
	if len(a.Letters) == 0 {
		a.Letters = ordered("", letters)[1:]
	}
	return nil
}
