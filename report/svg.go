package report

import (
	"fmt"
	"html"
	"math"
	"math/big"
	"strings"
)

// The colours of the pictures.
const (
	ink    = "#1c2430"
	grey   = "#8b95a3"
	pale   = "#eef1f5"
	blue   = "#1b4f91"
	orange = "#c2500f"
)

// charWidth is the width of a character at the pictures' 12 px monospace.
const charWidth = 7.3

// An svg collects the elements of one picture.
type svg struct{ strings.Builder }

// add writes markup, in which every string argument is escaped.
func (s *svg) add(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = html.EscapeString(printable(text))
		}
	}
	fmt.Fprintf(s, format, args...)
}

// label writes text that starts, is centred or ends at x, as anchor says.
func (s *svg) label(x, y float64, anchor, colour, text string) {
	s.add(`<text x="%.1f" y="%.1f" dy=".35em" text-anchor="%s" fill="%s">%s</text>`, x, y, anchor, colour, text)
}

func (s *svg) rect(x, y, width, height float64, colour string) {
	s.add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`, x, y, width, height, colour)
}

func (s *svg) line(x1, y1, x2, y2 float64, colour string) {
	s.add(`<path d="M%.1f %.1fL%.1f %.1f" stroke="%s"/>`, x1, y1, x2, y2, colour)
}

// tip gives what draw draws a tooltip.
func (s *svg) tip(text string, draw func()) {
	s.add("<g><title>%s</title>", text)
	draw()
	s.add("</g>")
}

func (s *svg) dot(x, y float64, colour, tip string) {
	s.tip(tip, func() { s.add(`<circle cx="%.1f" cy="%.1f" r="3.5" fill="%s"/>`, x, y, colour) })
}

func (s *svg) finish(title string, width, height float64) string {
	var whole svg
	whole.add(`<svg role="img" aria-label="%s" width="%.0f" height="%.0f" font-family="ui-monospace, monospace" font-size="12">`, title, width, height)
	return whole.String() + s.String() + "</svg>"
}

// shorten cuts a name to n characters.
func shorten(name string, n int) string {
	if r := []rune(name); len(r) > n {
		return string(r[:n-1]) + "…"
	}
	return name
}

func width(name string) float64 { return charWidth * float64(len([]rune(name))) }

func float(x *big.Rat) float64 { f, _ := x.Float64(); return f }

// log10 takes the logarithm of a positive number of any size.
func log10(x *big.Rat) float64 {
	var mantissa big.Float
	exponent := new(big.Float).SetRat(x).MantExp(&mantissa)
	m, _ := mantissa.Float64()
	return math.Log10(m) + float64(exponent)*math.Log10(2)
}

// An axis maps the values lo to hi onto the pixels from to to.
type axis struct {
	name             string
	lo, hi, from, to float64
	whole            bool   // ticks only at integers
	format           string // of a tick
}

func (a axis) at(v float64) float64 { return a.from + (v-a.lo)/(a.hi-a.lo)*(a.to-a.from) }

// ticks returns up to nine round values on the axis.
func (a axis) ticks() (ticks []float64) {
	unit := math.Pow(10, math.Floor(math.Log10((a.hi-a.lo)/8)))
	step := unit
	for _, factor := range []float64{2, 5, 10} {
		if (a.hi-a.lo)/step > 8 {
			step = unit * factor
		}
	}
	if a.whole {
		step = max(step, 1)
	}
	for i := math.Ceil(a.lo / step); i*step <= a.hi && len(ticks) < 9; i++ {
		ticks = append(ticks, i*step+0) // +0 turns −0 into 0
	}
	return ticks
}

// frame draws two axes with their grid, and returns the size of the picture.
func (s *svg) frame(x, y axis) (width, height float64) {
	for _, v := range x.ticks() {
		s.line(x.at(v), y.from, x.at(v), y.to, pale)
		s.label(x.at(v), y.from+12, "middle", ink, fmt.Sprintf(x.format, v))
	}
	for _, v := range y.ticks() {
		s.line(x.from, y.at(v), x.to, y.at(v), pale)
		s.label(x.from-6, y.at(v), "end", ink, fmt.Sprintf(y.format, v))
	}
	s.line(x.from, y.from, x.to, y.from, grey)
	s.line(x.from, y.from, x.from, y.to, grey)
	s.label((x.from+x.to)/2, y.from+30, "middle", ink, x.name)
	s.label(x.from, y.to-14, "start", ink, y.name)
	return x.to + 40, y.from + 42
}
