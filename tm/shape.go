package tm

import (
	"regexp"
	"slices"
	"strings"
)

// This file tells the format of a text that has no telling extension.

var (
	jsonStart = regexp.MustCompile(`^\s*\{\s*"`)
	xmlStart  = regexp.MustCompile(`^\s*<(\?xml|!--|structure)`)
	yamlKey   = regexp.MustCompile(`^(source code *:|\s*table *:\s*(#.*|\{.*)?$)`)
	startLine = regexp.MustCompile(`(?i)^[\s"]*(start|init)`)
	// twoHeads matches a grid in tock's CSV whose columns have a second row of labels,
	// for the top of a stack or for another tape.
	twoHeads = regexp.MustCompile(`^(?: *,.*[^\s,].*\n){2}(?:.*\n)*? *@?>`)
)

// shapeOf returns the format that a text plainly has, or else FormatTable.
func shapeOf(text string) Format {
	switch {
	case jsonStart.MatchString(text):
		return FormatJSON
	case xmlStart.MatchString(text):
		return FormatJFLAP
	case strings.Contains(text, "start state") && hasLine(text, yamlKey.MatchString):
		return FormatYAML
	case isBeaver(text):
		return FormatBBChallenge
	case isSimulatorProgram(text):
		return FormatSimulator
	case isMorphett(text):
		return FormatMorphett
	case isAutomaton(text):
		return FormatDFA
	}
	return FormatTable
}

func hasLine(text string, matches func(line string) bool) bool {
	for _, line := range lines(text) {
		if matches(line) {
			return true
		}
	}
	return false
}

// isBeaver reports whether the first line after any comments starts with triples.
func isBeaver(text string) bool {
	for _, line := range lines(text) {
		if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "//") {
			return beaverStart.MatchString(strings.ToUpper(line))
		}
	}
	return false
}

// isMorphett reports whether a text is nothing but Morphett's rules, or has one for
// the start state 0 and does not declare a start state as a table must.
func isMorphett(text string) bool {
	rules, others, starts := 0, 0, false
	for _, line := range lines(text) {
		code, _, _ := strings.Cut(line, ";")
		switch r, err := morphettRule(code); {
		case err != nil && startLine.MatchString(line):
			return false
		case err != nil:
			others++
		case r.State != "":
			rules++
			starts = starts || r.State == "0" || r.State == wildcard
		}
	}
	return starts || rules > 0 && others == 0
}

// isAutomaton reports whether a text has no rules or actions, but accepting
// states, declared or marked.
func isAutomaton(text string) bool {
	rows, err := scanRows(text)
	if err != nil || findGrid(rows) != nil {
		return false
	}
	var t table
	var body []row
	accepts := false
	for _, r := range rows {
		d := r.declaration(dfaKeys)
		isMarked := strings.IndexAny(strings.TrimLeft(r.text, " \t|\"-*"), "@>→") == 0
		accepts = accepts || d.key == "accept" || isMarked
		declares := d.colon || (d.key != "" && len(d.values) <= 1)
		if !declares && r.tokens[0].kind != comment {
			body = append(body, r)
		}
	}
	if !accepts || len(body) == 0 {
		return false
	}
	isRule := func(r row) bool { return t.asRule(r) != nil }
	return !slices.ContainsFunc(body, isRule) && (isEdge(body[len(body)-1]) || findEdgeGrid(body) != nil)
}
