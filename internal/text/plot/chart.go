package plot

import (
	"fmt"
	"math"
)

// A Point of a chart has a bar from Y − Bar to Y + Bar.
type Point struct {
	X, Y, Bar float64
	Tip       string // by default X and Y
}

// A Style says how a series is drawn.
type Style int

// The styles. The last two are for reference curves, and have no dots.
const (
	Dots   Style = iota // dots with their bars, joined by a line
	Dashed              // cut off where it leaves the range of the others
	Level               // a thin line across the chart, at the Y of the first point
)

// A Series is one curve. It is in the legend if it has a name.
type Series struct {
	Name   string
	Colour int // an index into the palette, which repeats
	Style  Style
	Points []Point
}

// A Chart is some series on common axes. Points that are not finite are left out.
type Chart struct {
	Title, X, Y string // the title, and the names of the axes
	WholeX      bool   // ticks only at integers
	Series      []Series
}

var palette = []string{Blue, Orange, "#2a7d46", "#7b3fa0", "#a3213d", "#5c6673"}

func (s Series) colour() string { return palette[uint(s.Colour)%uint(len(palette))] }

func (s Series) finite() (points []Point) {
	for _, p := range s.Points {
		if math.Abs(p.X)+math.Abs(p.Y)+math.Abs(p.Bar) < math.MaxFloat64/4 {
			points = append(points, p)
		}
	}
	return points
}

// axes returns axes that hold the dots, their bars and the levels.
func (c Chart) axes() (x, y Axis) {
	x = Axis{c.X, math.Inf(1), math.Inf(-1), 64, 584, c.WholeX, "%.6g"}
	y = Axis{c.Y, math.Inf(1), math.Inf(-1), 330, 30, false, "%.6g"}
	for _, s := range c.Series {
		for _, p := range s.finite() {
			if s.Style == Dots {
				x.Lo, x.Hi = min(x.Lo, p.X), max(x.Hi, p.X)
			}
			if s.Style != Dashed {
				y.Lo, y.Hi = min(y.Lo, p.Y-p.Bar), max(y.Hi, p.Y+p.Bar)
			}
		}
	}
	for _, a := range []*Axis{&x, &y} {
		if a.Lo > a.Hi {
			a.Lo, a.Hi = 0, 1
		}
		margin := (a.Hi - a.Lo) / 25
		if margin <= 1e-6*math.Abs(a.Hi) { // the ticks could not be told apart
			margin = max(1, math.Abs(a.Hi)/10)
		}
		a.Lo, a.Hi = a.Lo-margin, a.Hi+margin
	}
	return x, y
}

// SVG draws the chart, with its legend below.
func (c Chart) SVG() string {
	var canvas Canvas
	x, y := c.axes()
	width, height := canvas.Frame(x, y)
	// An inner picture clips what is drawn in it, and needs no identifier that a page could repeat.
	w, h := x.To-x.From, y.From-y.To
	canvas.Add(`<svg x="%g" y="%g" width="%g" height="%g" viewBox="%g %g %g %g">`,
		x.From, y.To, w, h, x.From, y.To, w, h)
	for _, s := range c.Series {
		s.draw(&canvas, x, y)
	}
	canvas.Add("</svg>")
	for _, s := range c.Series {
		if s.Name == "" {
			continue
		}
		height += 18
		s.stroke(&canvas, fmt.Sprintf("%g,%g %g,%g", x.From, height-12, x.From+28, height-12))
		if s.Style == Dots {
			canvas.Dot(x.From+14, height-12, s.colour(), s.Name)
		}
		canvas.Label(x.From+36, height-12, "start", Ink, Shorten(s.Name, 70))
	}
	return canvas.SVG(c.Title, width, height)
}

func (s Series) draw(c *Canvas, x, y Axis) {
	points := s.finite()
	if s.Style == Level && len(points) > 0 {
		points = []Point{{X: x.Lo, Y: points[0].Y}, {X: x.Hi, Y: points[0].Y}}
	}
	var path []byte
	for _, p := range points {
		path = fmt.Appendf(path, "%.1f,%.1f ", x.At(p.X), y.At(p.Y))
	}
	s.stroke(c, string(path))
	if s.Style != Dots {
		return
	}
	for _, p := range points {
		if p.Bar > 0 {
			c.Add(`<path d="M%.1f %.1fh10m-5 0V%.1fm-5 0h10" stroke="%s" fill="none"/>`,
				x.At(p.X)-5, y.At(p.Y-p.Bar), y.At(p.Y+p.Bar), s.colour())
		}
		if p.Tip == "" {
			p.Tip = fmt.Sprintf("%.6g, %.6g", p.X, p.Y)
		}
		c.Dot(x.At(p.X), y.At(p.Y), s.colour(), p.Tip)
	}
}

func (s Series) stroke(c *Canvas, points string) {
	width, dashes := 1.5, "none"
	switch s.Style {
	case Dashed:
		dashes = "6 4"
	case Level:
		width = 0.75
	}
	c.Add(`<polyline points="%s" fill="none" stroke="%s" stroke-width="%g" stroke-dasharray="%s"/>`,
		points, s.colour(), width, dashes)
}
