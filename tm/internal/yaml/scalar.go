package yaml

import (
	"slices"
	"strconv"
	"strings"
)

// plain reads a scalar without quotes. It ends at the line's end, at ": " or " #",
// and inside brackets at a comma or a bracket.
func (p *parser) plain(inside bool) *Node {
	if strings.IndexByte("!|>%@`", p.peek()) >= 0 || p.atSign('?') {
		p.fail("%c has a meaning in YAML: put it in quotes", p.peek())
	}
	endsItem := func(c byte) bool { return inside && isFlowSign(c) }
	start := p.at
	for ; p.peek() != '\n' && p.peek() != end; p.at++ {
		c, next := p.peek(), p.byteAt(p.at+1)
		endsKey := c == ':' && (isSpace(next) || endsItem(next))
		startsComment := isSpace(c) && next == '#'
		if endsKey || startsComment || endsItem(c) {
			break
		}
	}
	n := &Node{Kind: Scalar, Line: p.line, Text: strings.TrimRight(p.text[start:p.at], " \t")}
	if slices.Contains([]string{"", "~", "null", "Null", "NULL"}, n.Text) {
		n.Kind = Null
	}
	return n
}

// escapes holds those that YAML has and Go lacks.
var escapes = map[byte]string{
	' ': " ", '/': "/", '\t': "\t", '0': "\x00", 'e': "\x1b",
	'_': "\u00a0", 'N': "\u0085", 'L': "\u2028", 'P': "\u2029",
}

// quoted reads a scalar in single or double quotes. A line break in it is a space.
func (p *parser) quoted() *Node {
	n, quote := &Node{Kind: Scalar, Line: p.line}, p.peek()
	var text strings.Builder
	p.at++
	for {
		c, next := p.peek(), p.byteAt(p.at+1)
		switch {
		case c == end:
			p.line = n.Line
			p.fail("the quotation is not closed")
		case c == '\'' && quote == c && next == c:
			text.WriteByte(c)
			p.at += 2
		case c == quote:
			p.at++
			n.Text = text.String()
			return n
		case c == '\\' && quote == '"':
			text.WriteString(p.escape())
		case c == '\n':
			text.WriteByte(' ')
			p.skipBreak()
		default:
			text.WriteByte(c)
			p.at++
		}
	}
}

// skipBreak skips a line break and the indentation after it.
func (p *parser) skipBreak() {
	p.advance()
	for p.peek() == ' ' || p.peek() == '\t' {
		p.at++
	}
}

// escape reads a backslash and what it escapes.
func (p *parser) escape() string {
	next := p.byteAt(p.at + 1)
	if next == '\n' {
		p.at++
		p.skipBreak()
		return ""
	}
	if text, ok := escapes[next]; ok {
		p.at += 2
		return text
	}
	c, _, tail, err := strconv.UnquoteChar(p.text[p.at:], '"')
	if err != nil {
		p.fail("unknown escape %.2s", p.text[p.at:])
	}
	p.at = len(p.text) - len(tail)
	return string(c)
}

// literal reads the lines after "|" or ">" that are indented further than their
// key. They are not folded, and the last line break is dropped.
func (p *parser) literal(parent int) *Node {
	indent := -1 // until the header or the first line gives it
	for p.at++; strings.IndexByte("+-123456789", p.peek()) >= 0; p.at++ {
		if p.peek() != '+' && p.peek() != '-' {
			indent = parent + int(p.peek()-'0')
		}
	}
	if !p.skipSpace() {
		p.fail("| and > have a meaning in YAML: put them in quotes")
	}
	n := &Node{Kind: Scalar, Line: p.line + 1}
	var lines []string
	for p.peek() != end {
		p.advance()
		line := p.restOfLine()
		spaces := len(line) - len(strings.TrimLeft(line, " "))
		if strings.TrimSpace(line) != "" {
			if indent < 0 {
				indent = max(spaces, parent+1)
			}
			if spaces < indent {
				break
			}
		}
		lines = append(lines, line[min(spaces, max(indent, 0)):])
		p.at += len(line)
	}
	n.Text = strings.TrimRight(strings.Join(lines, "\n"), "\n")
	return n
}
