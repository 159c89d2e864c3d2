package tm

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
)

// This file finds out which column of a table holds which part of a rule.

// columns gives the positions of read, state, write, next and move, in this
// order, among the fields of a row.
type columns [5]int

// orders lists the column orders in common use, the table format's own first.
var orders = []columns{
	{0, 1, 2, 3, 4}, // symbol state write next move
	{1, 0, 3, 2, 4}, // state symbol next write move
	{1, 0, 2, 4, 3}, // state symbol write move next
	{1, 0, 2, 3, 4}, // state symbol write next move
	{0, 1, 2, 4, 3}, // symbol state write move next
}

// rule arranges five fields. Its move is Stay if the field names none.
func (c columns) rule(f []string) Rule {
	move, _ := parseMove(f[c[4]])
	return Rule{f[c[0]], f[c[1]], f[c[2]], f[c[3]], move}
}

// headings match the titles of the five columns, in lower case and without
// spaces or punctuation.
var headings = func() (out [5]*regexp.Regexp) {
	const symbol, old, next = `(tape)?(symbol|sym|char|letter)`, `(current|cur|old|from|in|input|present)`, `(new|next|to|out|output|target)`
	for i, pattern := range []string{
		`(read|reads|scanned|input|σ|sigma)(` + symbol + `)?|` + old + `?` + symbol + `(read|in)?`,
		old + `?state|q|from|current`,
		`(write|writes|written|print|output|σ'|sigma')(` + symbol + `)?|` + next + symbol + `|` + symbol + `('|out|written|(to)?write)`,
		next + `state|state('|out)|q'|next|to|goto`,
		`(head)?(move|moves|movement|direction|dir|shift)(direction)?|d`,
	} {
		out[i] = regexp.MustCompile(`^(` + pattern + `)$`)
	}
	return out
}()

var headingNoise = regexp.MustCompile(`\(.*\)|[\pZ\s_.*-]`)

var primes = strings.NewReplacer("′", "'", "’", "'")

func plainHeading(s string) string {
	return primes.Replace(headingNoise.ReplaceAllString(strings.ToLower(s), ""))
}

func isHeading(s string) bool {
	s = plainHeading(s)
	return slices.ContainsFunc(headings[:], func(h *regexp.Regexp) bool { return h.MatchString(s) })
}

// header reads fields as the titles of the five columns, of up to three words
// each. Titles that can be read in two ways are no header.
func header(fields []string) (c columns, ok bool) {
	if len(fields) < 5 || len(fields) > 15 {
		return c, false
	}
	var found []columns
	var assign func(rest []string, column int, c columns)
	assign = func(rest []string, column int, c columns) {
		if column == 5 && len(rest) == 0 && !slices.Contains(found, c) {
			found = append(found, c)
		}
		for n := 1; n <= min(3, len(rest)); n++ {
			title := plainHeading(strings.Join(rest[:n], ""))
			for part, heading := range headings {
				again := part == 2 && c[0] >= 0 && title == "symbol" || part == 3 && c[1] >= 0 && title == "state"
				if c[part] < 0 && (again || heading.MatchString(title)) {
					with := c
					with[part] = column
					assign(rest[n:], column+1, with)
				}
			}
		}
	}
	assign(fields, 0, columns{-1, -1, -1, -1, -1})
	if len(found) != 1 {
		return c, false
	}
	return found[0], true
}

// A sheet is a delimited table with further columns, such as notes or row
// numbers, which are ignored.
type sheet struct {
	comma rune
	keep  []int // the cells that hold a rule
	order columns
}

func (s *sheet) cells(line string) []string {
	r := csv.NewReader(strings.NewReader(line))
	r.Comma, r.LazyQuotes = s.comma, true
	cells, _ := r.Read() // a line that is not CSV has no cells
	return cells
}

// sheetOf returns the sheet that line is the header of, or nil.
func sheetOf(line string) *sheet {
	for _, comma := range ",;\t|" {
		s := &sheet{comma: comma}
		var titles []string
		for i, cell := range s.cells(line[:min(len(line), 4096)]) {
			if isHeading(cell) {
				s.keep, titles = append(s.keep, i), append(titles, cell)
			}
		}
		if order, ok := header(titles); ok && len(titles) == 5 {
			s.order = order
			return s
		}
	}
	return nil
}

// spans reports whether a line has a cell in each column of the sheet.
func (s *sheet) spans(line string) bool { return s != nil && len(s.cells(line)) > s.keep[4] }

// rule returns the five fields of a line, or nil if it is no rule of the sheet.
func (s *sheet) rule(line string) []string {
	if s == nil {
		return nil
	}
	cells := s.cells(line)
	var fields []string
	for _, i := range s.keep {
		if i >= len(cells) {
			return nil
		}
		r, _ := scan(0, cells[i])
		if len(r.tokens) != 1 {
			return nil
		}
		fields = append(fields, r.tokens[0].text)
	}
	first := strings.TrimSpace(cells[0])
	commented := strings.HasPrefix(first, "//") || strings.HasPrefix(first, "#") && (first != "#" || s.keep[0] > 0)
	if move := fields[s.order[4]]; commented || isList(strings.ToLower(strings.TrimSuffix(first, ":"))) || !isMove(move) && move != "0" && move != "1" {
		return nil
	}
	return fields
}

// fits reports whether this order finds a move in every rule, and no name that
// is both a symbol and a state.
func (c columns) fits(rules []ruleRow, s Spec) bool {
	s.Rules = make([]Rule, len(rules))
	for i, r := range rules {
		if !isMove(r.fields[c[4]]) {
			return false
		}
		s.Rules[i] = c.rule(r.fields)
	}
	return !overlap(s.used())
}

// overlap reports whether some name is both a symbol and a state.
func overlap(symbols, states map[string]bool) bool {
	for name := range states {
		if symbols[name] {
			return true
		}
	}
	return false
}

// orderOf returns the column order of rules without a header: the expected one,
// unless it does not fit them and exactly one other order does.
func orderOf(rules []ruleRow, s Spec, expected columns) columns {
	if !expected.fits(rules, s) {
		others := slices.DeleteFunc(slices.Clone(orders), func(c columns) bool { return !c.fits(rules, s) })
		if len(others) == 1 {
			return others[0]
		}
	}
	return expected
}
