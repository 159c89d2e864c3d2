package tm

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// This file finds out which column of a table holds which part of a rule.

// The parts of a rule.
const (
	partRead = iota
	partState
	partWrite
	partNext
	partMove
)

// columns gives the position of each part among the fields of a rule.
type columns [5]int

// orders lists the column orders in common use, the table format's own first.
var orders = []columns{{0, 1, 2, 3, 4}, {1, 0, 3, 2, 4}, {1, 0, 2, 4, 3}, {1, 0, 2, 3, 4}, {0, 1, 2, 4, 3}}

// rule reads five fields. Its move is not valid if the field names none.
func (c columns) rule(f []string) Rule {
	return Rule{f[c[partRead]], f[c[partState]], f[c[partWrite]], f[c[partNext]], moveOf(f[c[partMove]])}
}

// String returns a header for the order.
func (c columns) String() string {
	var titles [5]string
	for part, title := range []string{"read", "state", "write", "next", "move"} {
		titles[c[part]] = title
	}
	return strings.Join(titles[:], " ")
}

const (
	aSymbol = `(tape)?(symbol|sym|char|letter)`
	anOld   = `(current|cur|old|from|in|input|present)?`
	aNew    = `(new|next|to|out|output|target)`
)

var (
	// headings match the title of each part, in lower case and without headingNoise.
	headings = []*regexp.Regexp{
		whole(`(read|reads|scanned|input|σ|sigma)(` + aSymbol + `)?|` + anOld + aSymbol + `(read|in)?`),
		whole(anOld + `state|q|from|current`),
		whole(`(write|writes|written|print|output|(σ|sigma)['′’])(` + aSymbol + `)?|` +
			aNew + aSymbol + `|` + aSymbol + `(['′’]|out|written|(to)?write)`),
		whole(aNew + `state|stateout|(state|q)['′’]|next|to|goto`),
		whole(`(head)?(move|moves|movement|direction|dir|shift)(direction|head)?|d`),
	}
	headingNoise = regexp.MustCompile(`\(.*\)|[\pZ\s_.*<>-]`)
)

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(` + pattern + `)$`) }

// partOf returns the part that a title names, or −1.
func partOf(title string) int {
	title = headingNoise.ReplaceAllString(strings.ToLower(title), "")
	return slices.IndexFunc(headings, func(h *regexp.Regexp) bool { return h.MatchString(title) })
}

// header reads words as the titles of the five columns, of up to three words
// each. It returns nil unless there is exactly one way to do so.
func header(words []string) *columns {
	const longest = 3 // as in "symbol to write"
	if len(words) < 5 || len(words) > 5*longest {
		return nil
	}
	var found []columns
	var assign func(rest []string, column int, c columns)
	assign = func(rest []string, column int, c columns) {
		if column == 5 && len(rest) == 0 && !slices.Contains(found, c) {
			found = append(found, c)
		}
		for n := 1; n <= min(longest, len(rest)); n++ {
			title := strings.ToLower(strings.Join(rest[:n], ""))
			part := partOf(title)
			if (title == "symbol" || title == "state") && c[part] >= 0 {
				part += partWrite - partRead // the second one is the new one
			}
			if part >= 0 && c[part] < 0 {
				with := c
				with[part] = column
				assign(rest[n:], column+1, with)
			}
		}
	}
	assign(words, 0, columns{-1, -1, -1, -1, -1})
	if len(found) != 1 {
		return nil
	}
	return &found[0]
}

// A sheet is a delimited table. Its further columns, such as notes, are ignored.
type sheet struct {
	delimiter rune
	keep      []int // the cells that hold a rule
}

// headerOf returns the order that a row gives if it is a header, or nil. Titles in
// cells also give a sheet.
func headerOf(r row) (*columns, *sheet) {
	for _, delimiter := range delimiters {
		s, all := sheet{delimiter: delimiter}, cells(r.text, delimiter)
		if len(all) < 5 {
			continue
		}
		var titles []string
		for i, cell := range all {
			if partOf(cell) >= 0 {
				s.keep, titles = append(s.keep, i), append(titles, cell)
			}
		}
		isComment := r.tokens[0].kind == comment && all[0] != "#" // a first column # numbers the rows
		if len(titles) != 5 || isComment {
			continue
		}
		if order := header(titles); order != nil {
			return order, &s
		}
	}
	return header(fields(uncommented(r.tokens, 0), 5)), nil
}

// fields returns the names in a row that should have five, with so many lone #s
// among them. A sheet's cell counts only if it holds exactly one.
func (s *sheet) fields(r row, hashes int) (names []string) {
	var all []string
	if s != nil {
		all = cells(r.text, s.delimiter)
	}
	if s == nil || len(all) <= s.keep[4] {
		return fields(uncommented(r.tokens, hashes), 5)
	}
	for _, i := range s.keep {
		if tokens := scan(all[i]); len(tokens) == 1 || len(uncommented(tokens, 0)) == 1 {
			names = append(names, tokens[0].text)
		}
	}
	return names
}

// settleOrder chooses the order of a table without a header. The names decide, if
// just one common order keeps the symbols apart from the states. Otherwise it is
// that of a comment that is a header or else, unless a line casts doubt on it, the
// format's own.
func (t *table) settleOrder() error {
	for _, r := range t.remarks {
		var noted *columns
		if r.tokens[0].kind == comment {
			noted = header(fields(r.remark(), 0))
		}
		switch {
		case noted != nil && (t.order == nil || *t.order == *noted):
			t.order, t.doubt = noted, 0
		case noted != nil: // two comments disagree
			t.doubt = r.line
		case t.order == nil && resemblesHeader(r):
			t.doubt = r.line
		}
	}
	expected := t.expected()
	t.order = &expected
	if t.hasMoves(expected) && !t.mixesNames(expected) {
		return nil
	}
	lacksMoves := func(c columns) bool { return !t.hasMoves(c) }
	possible := slices.Compact(slices.DeleteFunc(append([]columns{expected}, orders...), lacksMoves))
	if apart := slices.DeleteFunc(slices.Clone(possible), t.mixesNames); len(apart) == 1 {
		t.order = &apart[0]
		return nil
	}
	if len(possible) > 1 && (t.doubt > 0 || possible[0] != expected) {
		return atLine(cmp.Or(t.doubt, t.rules[0].line), "the names do not show the order of the columns, "+
			"which could be %q or %q: put the right one above the rules, as a header", possible[0], possible[1])
	}
	return nil
}

// resemblesHeader reports whether a remark names two parts of a rule, or is a
// title of five words.
func resemblesHeader(r row) bool {
	words, parts := fields(r.tokens, 5), map[int]bool{}
	for _, w := range words {
		if part := partOf(strings.TrimLeft(w, "#")); part >= 0 && w != "to" && w != "from" {
			parts[part] = true
		}
	}
	return len(parts) >= 2 || len(words) == 5 && r.tokens[0].kind != comment
}

func (t *table) hasMoves(c columns) bool {
	return !slices.ContainsFunc(t.rules, func(r ruleRow) bool { return !isMove(r.fields[c[partMove]]) })
}

// mixesNames reports whether an order makes some name both a symbol and a state.
func (t *table) mixesNames(c columns) bool {
	symbols, states := t.draft(c).used()
	return slices.ContainsFunc(slices.Collect(maps.Keys(states)), func(name string) bool { return symbols[name] })
}
