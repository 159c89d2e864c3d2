package report

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/x/sltgeo/internal/text/escape"
)

// WriteLaTeX writes a document for pdflatex, which aligns long tables on its
// second run. They need only the package longtable, and can be copied out one by one.
func (r *Report) WriteLaTeX(w io.Writer) error { return r.write(w, renderLaTeX) }

// longestWord is the most characters of a name or a number that stay on one line.
const longestWord = 12

var (
	longDigits = regexp.MustCompile(fmt.Sprintf(`\d{%d}`, longestWord))
	longWord   = regexp.MustCompile(fmt.Sprintf(`\S{%d,}`, 2*longestWord))
)

// prose escapes a text, and gives a very long word, such as an input, places to break.
func prose(s string) string {
	var b strings.Builder
	done := 0
	for _, word := range longWord.FindAllStringIndex(s, -1) {
		b.WriteString(escape.LaTeX(s[done:word[0]]))
		for piece := range slices.Chunk([]rune(s[word[0]:word[1]]), longestWord) {
			b.WriteString(escape.LaTeX(string(piece)) + `\allowbreak{}`)
		}
		done = word[1]
	}
	return b.String() + escape.LaTeX(s[done:])
}

func (t text) latex() string {
	if t.math == "" {
		return prose(t.plain)
	}
	// Give a long number or product places to break, where its column wraps.
	math := longDigits.ReplaceAllString(t.math, `$0\allowbreak `)
	return "$" + strings.ReplaceAll(math, `\,w`, `\,\allowbreak w`) + "$"
}

// LaTeX would leave a heading at the foot of a page if a long table follows it. The two
// skips cancel, unless the page breaks between them, and so invite a break near its foot.
const preamble = `\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{longtable}
\setlength{\parindent}{0pt}
\newcommand{\makeroom}{\par\vskip 0pt plus 3cm\penalty-200\vskip 0pt plus -3cm\relax}
\begin{document}
\raggedright
`

func renderLaTeX(c content) ([]byte, error) {
	d := c.document()
	b := bytes.NewBufferString(preamble)
	fmt.Fprintf(b, "\\section*{%s}\n", prose(d.title))
	fmt.Fprintf(b, "%s\n\n%s.\n", prose(strings.Join(d.opening, " ")), prose(d.headline))
	for _, s := range d.sections {
		if s.onlyPicture() {
			continue
		}
		fmt.Fprintf(b, "\n\\makeroom\\subsection*{%s}\n", prose(s.title))
		for _, note := range s.notes {
			b.WriteString(prose(note) + "\n")
		}
		if s.display.plain != "" {
			b.WriteString(s.display.latex() + ".\n")
		}
		s.table.writeLaTeX(b)
	}
	b.WriteString("\\end{document}\n")
	return b.Bytes(), nil
}

// Widths are in characters.
const (
	lineLength = 100 // about what fits on a line
	columnGap  = 3
)

// printedWidth counts a character that is printed as its code point, such as [U+732B], in full.
func printedWidth(s string) int {
	return utf8.RuneCountInString(s) + len("[U+732B]")*strings.Count(escape.LaTeX(s), "[U+")
}

// A latexColumn has the widths, gap included, at which its cells need no wrapping and can just be wrapped.
type latexColumn struct{ index, natural, least int }

func measureColumns(rows [][]text) []latexColumn {
	columns := make([]latexColumn, len(rows[0]))
	for j := range columns {
		natural, least := 0, 0
		for _, row := range rows {
			natural = max(natural, printedWidth(row[j].plain))
			for word := range strings.FieldsSeq(row[j].plain) {
				least = max(least, min(printedWidth(word), 2*longestWord))
			}
		}
		columns[j] = latexColumn{j, natural + columnGap, least + columnGap}
	}
	return columns
}

// splitColumns returns runs of columns that each fit a line. All of them start with
// the first column, which names the rows.
func splitColumns(columns []latexColumn) [][]latexColumn {
	first := columns[0]
	parts, used := [][]latexColumn{{first}}, first.least
	for _, c := range columns[1:] {
		if used+c.least > lineLength {
			parts, used = append(parts, []latexColumn{first}), first.least
		}
		last := len(parts) - 1
		parts[last], used = append(parts[last], c), used+c.least
	}
	return parts
}

// columnSpec fits columns to a line. It finds the greatest width at which they fit if
// all wider ones wrap, though none below its least width.
func (t *table) columnSpec(columns []latexColumn) string {
	widthUnder := func(bound int, c latexColumn) int { return max(c.least, min(c.natural, bound)) }
	total := func(bound int) (sum int) {
		for _, c := range columns {
			sum += widthUnder(bound, c)
		}
		return sum
	}
	bound := lineLength
	for bound > 0 && total(bound) > lineLength {
		bound--
	}
	var spec string
	for _, c := range columns {
		width := widthUnder(bound, c)
		if width < c.natural {
			spec += fmt.Sprintf(`p{%.2f\linewidth}`, float64(width-columnGap)/lineLength)
		} else {
			spec += string(t.alignment(c.index))
		}
	}
	return spec
}

func (t *table) writeLaTeX(b *bytes.Buffer) {
	rows := t.rows()
	if rows == nil {
		return
	}
	if t.header != nil {
		rows = slices.Insert(rows, 0, t.header)
	}
	for _, columns := range splitColumns(measureColumns(rows)) {
		fmt.Fprintf(b, "\\begin{longtable}{%s}\n\\hline\n", t.columnSpec(columns))
		for i, row := range rows {
			cells := convert(columns, func(c latexColumn) string { return row[c.index].latex() })
			b.WriteString(strings.Join(cells, " & ") + " \\\\\n")
			if i == 0 && t.header != nil {
				b.WriteString("\\hline\n\\endhead\n")
			}
		}
		b.WriteString("\\hline\n\\end{longtable}\n")
	}
	b.WriteString(prose(t.remark()) + "\n")
}
