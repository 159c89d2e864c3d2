// Package plot draws line charts and heat maps as SVG, which stands alone as a
// file or inside an HTML page. All text that it is given stays text.
package plot

import (
	"fmt"
	"html"
	"math"
	"strings"
	"unicode"
)

// The colours of the pictures.
const (
	Ink    = "#1c2430"
	Grey   = "#8b95a3"
	Pale   = "#eef1f5"
	Blue   = "#1b4f91"
	Orange = "#c2500f"
)

// CharWidth is the width of a character in the pictures' 12 px monospace.
const CharWidth = 7.3

// A Canvas collects the elements of one picture.
type Canvas struct{ body strings.Builder }

// Add writes markup, in which every string argument is escaped.
func (c *Canvas) Add(format string, args ...any) {
	escaped := make([]any, len(args))
	for i, arg := range args {
		escaped[i] = arg
		if text, ok := arg.(string); ok {
			escaped[i] = html.EscapeString(strings.Map(printable, text))
		}
	}
	fmt.Fprintf(&c.body, format, escaped...)
}

// printable replaces the characters that XML forbids or that draw nothing.
func printable(r rune) rune {
	if unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF {
		return ' '
	}
	return r
}

// Label writes text at x, with the anchor "start", "middle" or "end".
func (c *Canvas) Label(x, y float64, anchor, colour, text string) {
	c.Add(`<text x="%.1f" y="%.1f" dy=".35em" text-anchor="%s" fill="%s">%s</text>`, x, y, anchor, colour, text)
}

// Rect fills a rectangle.
func (c *Canvas) Rect(x, y, width, height float64, colour string) {
	c.Add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`, x, y, width, height, colour)
}

// Line draws a thin line.
func (c *Canvas) Line(x1, y1, x2, y2 float64, colour string) {
	c.Add(`<path d="M%.1f %.1fL%.1f %.1f" stroke="%s"/>`, x1, y1, x2, y2, colour)
}

// Tip gives what draw draws a tooltip.
func (c *Canvas) Tip(text string, draw func()) {
	c.Add("<g><title>%s</title>", text)
	draw()
	c.Add("</g>")
}

// Dot draws a dot with a tooltip.
func (c *Canvas) Dot(x, y float64, colour, tip string) {
	c.Tip(tip, func() { c.Add(`<circle cx="%.1f" cy="%.1f" r="3.5" fill="%s"/>`, x, y, colour) })
}

// SVG returns the picture, on white. The title is for those who cannot see it.
func (c *Canvas) SVG(title string, width, height float64) string {
	var head Canvas
	head.Add(`<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="%s" width="%.0f" height="%.0f" `+
		`viewBox="0 0 %.0f %.0f" font-family="ui-monospace, monospace" font-size="12">`,
		title, width, height, width, height)
	head.Rect(0, 0, width, height, "#fff")
	return head.body.String() + c.body.String() + "</svg>"
}

// Shorten cuts a name to n characters.
func Shorten(name string, n int) string {
	if r := []rune(name); len(r) > n {
		return string(r[:n-1]) + "…"
	}
	return name
}

// Width returns the width of a text.
func Width(text string) float64 { return CharWidth * float64(len([]rune(text))) }

// An Axis maps the values Lo to Hi onto the pixels From to To.
type Axis struct {
	Name             string
	Lo, Hi, From, To float64
	Whole            bool   // ticks only at integers
	Format           string // of a tick
}

// At returns the pixel of a value.
func (a Axis) At(v float64) float64 { return a.From + (v-a.Lo)/(a.Hi-a.Lo)*(a.To-a.From) }

// ticks returns up to nine round values on the axis.
func (a Axis) ticks() (values []float64) {
	unit := math.Pow(10, math.Floor(math.Log10((a.Hi-a.Lo)/8)))
	step := unit
	for _, factor := range []float64{2, 5, 10} {
		if (a.Hi-a.Lo)/step > 8 {
			step = unit * factor
		}
	}
	if a.Whole {
		step = max(step, 1)
	}
	for i := math.Ceil(a.Lo / step); i*step <= a.Hi && len(values) < 9; i++ {
		values = append(values, i*step+0) // +0 turns −0 into 0
	}
	return values
}

// Frame draws two axes with their grid, and returns the size of the picture.
func (c *Canvas) Frame(x, y Axis) (width, height float64) {
	for _, v := range x.ticks() {
		c.Line(x.At(v), y.From, x.At(v), y.To, Pale)
		c.Label(x.At(v), y.From+12, "middle", Ink, fmt.Sprintf(x.Format, v))
	}
	for _, v := range y.ticks() {
		c.Line(x.From, y.At(v), x.To, y.At(v), Pale)
		c.Label(x.From-6, y.At(v), "end", Ink, fmt.Sprintf(y.Format, v))
	}
	c.Line(x.From, y.From, x.To, y.From, Grey)
	c.Line(x.From, y.From, x.From, y.To, Grey)
	c.Label((x.From+x.To)/2, y.From+30, "middle", Ink, x.Name)
	c.Label(x.From, y.To-14, "start", Ink, y.Name)
	return x.To + 40, y.From + 42
}
