package tm

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// This file reads the actions of a grid as the rules of a table.

// readGrid reads a table whose rules are a grid.
func (t *table) readGrid(g *grid, rows []row) (File, error) {
	var body []row
	for i, r := range rows {
		d := r.declaration(tableKeys)
		declares := d.colon || (d.key != "" && g.actions(r) < 0)
		switch {
		case i == g.head || g.isComment(r):
		case i > g.head && !declares:
			body = append(body, r)
		default:
			if err := t.add(r, nil); err != nil {
				return File{}, err
			}
		}
	}
	corner, entries, err := g.entries(rows[g.head], body)
	if err != nil {
		return File{}, err
	}
	d, err := t.orient(rows[g.head].line, strings.ToLower(corner), entries)
	if err != nil {
		return File{}, err
	}
	if err := d.checkRowless(); err != nil {
		return File{}, err
	}
	m, err := t.machine(d)
	return File{Machine: m, Inputs: d.inputs}, err
}

// orient reads a grid with its states down or across, as its names show or else
// as its corner says.
func (t *table) orient(line int, corner string, entries []entry) (draft, error) {
	down, errDown := t.gridDraft(entries)
	downFits := errDown == nil && fitsLabels(down)
	for i, e := range entries {
		entries[i].row, entries[i].column = e.column, e.row
	}
	across, errAcross := t.gridDraft(entries)
	acrossFits := errAcross == nil && fitsLabels(across)
	switch {
	case downFits && acrossFits && strings.HasPrefix(corner, "symbol"):
		return across, nil
	case downFits && acrossFits && !strings.HasPrefix(corner, "state"):
		return draft{}, atLine(line, `the states could label the rows or the columns: `+
			`write "state" or "symbol" in the corner, for what labels the rows`)
	case !downFits && acrossFits, errors.Is(errDown, errMarkedSymbol):
		return across, errAcross
	}
	return down, errDown
}

var errMarkedSymbol = errors.New("> and → mark the start, and @ and * an accepting state, " +
	"but both a row and a column have such a mark; put a symbol that starts with one in single quotes")

// fitsLabels reports whether the start state labels states, and every written
// symbol labels symbols.
func fitsLabels(d draft) bool {
	symbols, states := map[string]bool{}, map[string]bool{"": true}
	for _, r := range d.Rules {
		symbols[r.Read], states[r.State] = true, true
	}
	foreign := slices.ContainsFunc(d.Rules, func(r Rule) bool { return !symbols[r.Write] && !isBlank(r.Write) })
	return states[d.Start] && !foreign
}

// gridDraft reads entries whose rows are states.
func (t *table) gridDraft(entries []entry) (draft, error) {
	d := t.draft(t.expected())
	if err := d.readMarks(entries); err != nil {
		return d, err
	}
	actions := make([][]string, len(entries))
	compact := true
	for i, e := range entries {
		f, ok := actionOf(e.text)
		if !ok {
			return d, atLine(e.line, `the cell %.40q is none of "next,write,move", "1RB", "Halt" and empty; `+
				`if it has several actions, %w`, e.text, errNondeterministic)
		}
		actions[i] = f
		compact = compact && (f == nil || compactAction(e.text) != nil)
	}
	order := writeMoveNext
	if !compact {
		var err error
		order, err = cellOrderOf(entries, actions, d.Start)
		if err != nil {
			return d, err
		}
	}
	_, named := d.used()
	for i, e := range entries {
		r, f := Rule{e.column.name, e.row.name, e.column.name, e.row.name, Stay}, actions[i]
		switch {
		case f == nil && !isVacant(e.text) && named[e.text]:
			return d, atLine(e.line, "%s could halt in place or name a state: write - or the whole action", e.text)
		case f != nil && !isMove(f[order.move]):
			return d, atLine(e.line, "in the cell %.40q, %w", e.text, notMove(f[order.move]))
		case f != nil:
			r.Write, r.Next, r.Move = f[order.write], f[order.next], moveOf(f[order.move])
		}
		d.add(e.line, r)
	}
	symbols, states := d.used()
	if slices.ContainsFunc(blanks, func(blank string) bool { return symbols[blank] }) {
		return d, nil
	}
	if compact && symbols["0"] && states["A"] && d.Start == "" { // as bbchallenge has it
		d.Start, d.Blank, d.partial = "A", cmp.Or(d.Blank, "0"), true
		d.inputs = []string{""}
	}
	if symbols["blank"] {
		d.Blank = cmp.Or(d.Blank, "blank")
	}
	return d, nil
}

// readMarks takes the start and the accepting states from the labels of the rows.
func (d *draft) readMarks(entries []entry) error {
	for _, e := range entries {
		switch {
		case e.column.start || e.column.accept:
			return atLine(e.line, "%w", errMarkedSymbol)
		case e.row.start && d.Start != "" && d.Start != e.row.name:
			return atLine(e.line, "both %s and %s are the start", d.Start, e.row.name)
		case e.row.start:
			d.Start, d.partial = e.row.name, true // in tock, a state without a row halts
		}
		if e.row.accept {
			d.Halt = append(d.Halt, e.row.name)
		}
	}
	return nil
}

// A cellOrder gives the position of each part of an action among a cell's fields.
type cellOrder struct{ write, next, move int }

var (
	writeMoveNext = cellOrder{write: 0, move: 1, next: 2}
	nextWriteMove = cellOrder{next: 0, write: 1, move: 2}
	writeNextMove = cellOrder{write: 0, next: 1, move: 2}
)

// cellOrderOf chooses the order of the fields in all the actions. Those that end in
// a move start with the next state, as in the textbooks, unless the labels of the
// states appear in the middle only.
func cellOrderOf(entries []entry, actions [][]string, start string) (cellOrder, error) {
	states := map[string]bool{}
	for _, e := range entries {
		states[e.row.name] = true
	}
	actions = slices.DeleteFunc(slices.Clone(actions), func(f []string) bool { return f == nil })
	someState := func(i int) bool {
		return slices.ContainsFunc(actions, func(f []string) bool { return states[f[i]] })
	}
	allMoves := func(i int) bool {
		return !slices.ContainsFunc(actions, func(f []string) bool { return !isMove(f[i]) })
	}
	switch {
	case !allMoves(2):
		return writeMoveNext, nil
	case !states[start] || someState(0) || !someState(1):
		return nextWriteMove, nil
	case allMoves(1):
		return cellOrder{}, atLine(entries[0].line, `the cells could be "write,move,next" or "write,next,move": `+
			`write them as "next,write,move"`)
	}
	return writeNextMove, nil
}
