package tm

import (
	"regexp"
	"slices"
	"strings"
)

// A grid has a row for each state and a column for each symbol, or the reverse.
// Its cells hold a machine's actions, or an automaton's next states.
type grid struct {
	head      int  // the row that labels the columns
	delimiter rune // ' ' if the cells are only aligned
}

// alignedCell matches a cell without spaces, except in brackets or after a comma.
var alignedCell = regexp.MustCompile(`(?:\([^()]*\)|\{[^{}]*\}|,\s*|\S)+`)

// cells returns the cells of a row.
func (g grid) cells(r row) []string {
	line := strings.TrimSpace(r.text)
	switch g.delimiter {
	case ' ':
		line, _, _ = strings.Cut(line, " // ")
		return alignedCell.FindAllString(spacedMarker.ReplaceAllString(line, "$1$2"), -1)
	case '|':
		return cells(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), '|')
	}
	return cells(r.text, g.delimiter)
}

// A label heads a row or a column. That of a state may mark it, as in ">@q1".
type label struct {
	name          string
	start, accept bool
}

var (
	marked       = regexp.MustCompile(`^((?:(?:->|[>→@*])\s*)*)(\S.*)$`)
	spacedMarker = regexp.MustCompile(`^(->|[>→@*])\s+(?:([@*])\s+)?`)
)

// labelOf reads a cell. The name is "" unless the cell holds exactly one.
func labelOf(cell string) label {
	m := marked.FindStringSubmatch(cell)
	if m == nil {
		return label{}
	}
	l := label{start: strings.ContainsAny(m[1], ">→"), accept: strings.ContainsAny(m[1], "@*")}
	if tokens := scan(m[2]); len(tokens) == 1 {
		l.name = tokens[0].text
	}
	return l
}

// isVacant reports whether a cell says that there is no action or edge.
func isVacant(cell string) bool {
	return strings.Trim(cell, "-–—") == "" || cell == "∅" || cell == "{}"
}

var (
	writeFirstAction = regexp.MustCompile(`^(\S)([LRSN])(\pL[\pL\d_]*|\d+)$`) // 1RB
	nextFirstAction  = regexp.MustCompile(`^([A-Z])(\d)([LR])$`)              // B1R
)

// compactAction returns write, move and next if a cell has them without
// separators, or else nil.
func compactAction(cell string) []string {
	cell = strings.Trim(cell, "`")
	if m := writeFirstAction.FindStringSubmatch(cell); m != nil {
		return m[1:]
	}
	if m := nextFirstAction.FindStringSubmatch(cell); m != nil {
		return []string{m[2], m[3], m[1]}
	}
	return nil
}

// actionOf returns the three fields of a cell, or none if it halts. It reports
// whether the cell is either.
func actionOf(cell string) (f []string, ok bool) {
	cell = strings.Trim(cell, "`")
	if isVacant(cell) || strings.EqualFold(cell, "halt") {
		return nil, true
	}
	if f := compactAction(cell); f != nil {
		return f, true
	}
	tokens := scan(cell)
	f = fields(tokens, 3)
	if len(f) != 3 && len(tokens) == 5 { // a bracket may be a symbol inside brackets
		f = fields(tokens[1:4], 3)
	}
	return f, len(f) == 3 && (isMove(f[1]) || isMove(f[2]))
}

// actions counts the actions in a row, or returns −1 if it is no row of the grid:
// it has no label, or faulty cells and no more actions than those.
func (g grid) actions(r row) int {
	all, count, faulty := g.cells(r), 0, 0
	if len(all) < 2 || labelOf(all[0]).name == "" {
		return -1
	}
	for _, cell := range all[1:] {
		switch f, ok := actionOf(cell); {
		case strings.EqualFold(cell, "accept") || strings.EqualFold(cell, "reject"): // refused later, as a cell
		case !ok:
			faulty++
		case f != nil:
			count++
		}
	}
	if faulty > 0 && faulty >= count {
		return -1
	}
	return count
}

// findGrid returns the grid of actions among the rows, or nil. Its head is the
// nearest row above the first action that is no row of it.
func findGrid(rows []row) *grid {
	rules := 0
	for i, r := range rows {
		d := r.declaration(tableKeys)
		if r.tokens[0].kind == comment || d.colon || d.isSpelledList() { // "states,right left done" is no row
			continue
		}
		isRule := new(table).asRule(r) != nil
		for _, delimiter := range delimiters + " " {
			g := grid{i, delimiter}
			if !strings.ContainsRune(r.text, delimiter) || g.actions(r) <= 0 {
				continue
			}
			for g.head >= 0 && (g.actions(rows[g.head]) >= 0 || g.isComment(rows[g.head])) {
				g.head--
			}
			if g.head >= 0 && g.fitsHead(rows[g.head], r, isRule) {
				return &g
			}
			if !isRule {
				return nil
			}
		}
		if isRule {
			rules++
		}
		if rules > 1 { // only the head may have the form of a rule
			return nil
		}
	}
	return nil
}

// fitsHead reports whether head can be the head above the row r. If r could also be
// a rule, as "q a,b,R halt" could, the head must leave no doubt.
func (g grid) fitsHead(head, r row, isRule bool) bool {
	if order, _ := headerOf(head); order != nil || head.declaration(tableKeys).colon {
		return false
	}
	_, _, err := g.entries(head, []row{r})
	return !isRule || err == nil && new(table).asRule(head) == nil
}

// isComment reports whether a row is a comment, and not the row of the symbol #.
func (g grid) isComment(r row) bool {
	isRowOfHash := r.tokens[0] == hash && g.actions(r) >= 0 && g.cells(r)[0] == "#"
	return r.tokens[0].kind == comment && !isRowOfHash
}

// An entry is a cell with the labels of its row and its column.
type entry struct {
	line        int
	row, column label
	text        string
}

// entries returns the corner and the cells of the rows below the head.
func (g grid) entries(head row, body []row) (corner string, entries []entry, err error) {
	top := g.cells(head)
	if g.delimiter == ' ' && len(body) > 0 && len(top) == len(g.cells(body[0]))-1 {
		top = slices.Insert(top, 0, "")
	}
	for len(top) > 1 && top[len(top)-1] == "" {
		top = top[:len(top)-1]
	}
	if len(top) < 2 || len(body) == 0 {
		return "", nil, atLine(head.line, "a grid needs a row that labels its columns, and rows below it")
	}
	if len(top) > MaxTuples/len(body) {
		return "", nil, errTooManyTuples
	}
	var labels []label
	for i, cell := range top[1:] {
		labels = append(labels, labelOf(cell))
		if labels[i].name == "" {
			return "", nil, atLine(head.line, "column %d needs one name, not %.40q; write the blank as _", i+2, cell)
		}
	}
	for _, r := range body {
		all := g.cells(r)
		if len(all) < len(top) || strings.Join(all[len(top):], "") != "" {
			return "", nil, atLine(r.line, "the row has %d cells, but the grid's head on line %d has %d",
				len(all), head.line, len(top))
		}
		left := labelOf(all[0])
		if left.name == "" {
			return "", nil, atLine(r.line, "the row must start with one name, not %.40q", all[0])
		}
		for i, column := range labels {
			entries = append(entries, entry{r.line, left, column, all[i+1]})
		}
	}
	return top[0], entries, nil
}
