package report

import (
	"fmt"
	"math"
	"math/big"

	"github.com/x/sltgeo/internal/text/plot"
	"github.com/x/sltgeo/internal/text/store"
)

const white = "#fff"

var shades = []string{"#d6e6f8", "#b3d0f0", "#8bb6e4", "#6199d3", "#3f7bbd", "#275ea0", "#17437c", "#0b2a55"}

// shadeOf returns the shade of a fraction of the greatest value, and a colour
// that can be read on it.
func shadeOf(fraction float64) (fill, ink string) {
	i := min(max(int(math.Round(fraction*float64(len(shades)-1))), 0), len(shades)-1)
	if i < len(shades)/2 {
		return shades[i], plot.Ink
	}
	return shades[i], white
}

// drawScale draws the shades along the top, from x, and returns where it ends.
func drawScale(c *plot.Canvas, x float64, least, most string) float64 {
	c.Label(x, 10, "start", plot.Ink, least)
	x += plot.Width(least) + 6
	for _, colour := range shades {
		c.Rect(x, 3, 18, 14, colour)
		x += 18
	}
	c.Label(x+6, 10, "start", plot.Ink, most)
	return x + plot.Width(most) + 12
}

func float(x *big.Rat) float64 {
	f, _ := x.Float64()
	return f
}

// log10 takes the logarithm of a positive number of any size.
func log10(x *big.Rat) float64 {
	var mantissa big.Float
	exponent := new(big.Float).SetRat(x).MantExp(&mantissa)
	m, _ := mantissa.Float64()
	return math.Log10(m) + float64(exponent)*math.Log10(2)
}

// extremes returns the least and the greatest positive entry, and the width of the longest.
func (m matrix) extremes() (least, most *big.Rat, longest float64) {
	for i := range m.rows {
		for j := range m.columns {
			x := m.at(i, j)
			if x.Sign() == 0 {
				continue
			}
			if least == nil || x.Cmp(least) < 0 {
				least = x
			}
			if most == nil || x.Cmp(most) > 0 {
				most = x
			}
			longest = max(longest, plot.Width(x.RatString()))
		}
	}
	return least, most, longest
}

// heatMap draws the top left of the matrix on a logarithmic scale, since counts of
// paths can pass the range of a float. A small one has its exact entries written in.
func (m matrix) heatMap(title string) string {
	const (
		mostDrawn = 400 // rows or columns
		// In pixels:
		pageWidth, pageHeight = 1000, 400
		thinnest, widest      = 4, 26 // cells without their entries
		lineHeight            = 14
		top                   = 76 // room for the scale and the names of the columns
	)
	caption := "logarithmic; zero is blank"
	if len(m.rows) > mostDrawn || len(m.columns) > mostDrawn {
		m.rows, m.columns = m.rows[:min(len(m.rows), mostDrawn)], m.columns[:min(len(m.columns), mostDrawn)]
		caption += fmt.Sprintf("; the first %d rows and %d columns", len(m.rows), len(m.columns))
	}
	var c plot.Canvas
	least, most, longest := m.extremes()
	if least == nil {
		c.Label(0, 10, "start", plot.Ink, caption)
		return c.SVG(title, plot.Width(caption), 20)
	}
	rows, columns := float64(len(m.rows)), float64(len(m.columns))
	across := max(thinnest, min(widest, math.Floor(pageWidth/columns)))
	down := max(across, min(lineHeight, math.Floor(pageHeight/rows))) // a few rows need not be as thin as many columns
	withEntry := max(longest+10, 36)
	written := withEntry*columns <= pageWidth
	if written {
		across = withEntry
	}
	names := convert(m.rows, func(name text) string { return plot.Shorten(name.plain, 24) })
	left := 0.0
	for _, name := range names {
		left = max(left, plot.Width(name)+8)
	}
	c.Rect(left, top, across*columns, down*rows, "#f7f8fa")
	every := func(size float64) int { return int(math.Ceil(12 / size)) } // so that the names do not overlap
	for j := 0; j < len(m.columns); j += every(across) {
		c.Add(`<text transform="translate(%.1f %d) rotate(-90)" dy=".35em" fill="%s">%s</text>`,
			left+across*(float64(j)+.5), top-4, plot.Ink, m.columns[j])
	}
	for i := 0; i < len(names); i += every(down) {
		c.Label(left-4, top+down*(float64(i)+.5), "end", plot.Ink, names[i])
	}

	lo, spread := log10(least), max(log10(most)-log10(least), 1e-9) // not 0, even if all entries are equal
	fraction := func(entry *big.Rat) float64 { return (log10(entry) - lo) / spread }
	m.drawCells(&c, cellLayout{left, top, across, down, written}, fraction)
	scale := drawScale(&c, 0, brief(least).plain, brief(most).plain+" ("+caption+")")
	return c.SVG(title, max(left+across*columns+2, scale), top+down*rows+2)
}

// A cellLayout gives the corner of a heat map and the size of a cell, in pixels.
type cellLayout struct {
	left, top, across, down float64
	written                 bool // the cells show their entries
}

// drawCells shades each entry that is not zero by its fraction of the scale.
func (m matrix) drawCells(c *plot.Canvas, at cellLayout, fraction func(*big.Rat) float64) {
	paths := map[string][]byte{} // one for each shade, which is far shorter than a rectangle for each entry
	var labels []func()          // they go on top
	for i := range m.rows {
		for j := range m.columns {
			entry, x, y := m.at(i, j), at.left+at.across*float64(j), at.top+at.down*float64(i)
			if entry.Sign() == 0 {
				continue
			}
			fill, ink := shadeOf(fraction(entry))
			paths[fill] = fmt.Appendf(paths[fill], "M%.0f %.0fh%.0fv%.0fh-%.0fz", x, y, at.across, at.down, at.across)
			if at.written {
				x, y = x+at.across/2, y+at.down/2
				labels = append(labels, func() { c.Label(x, y, "middle", ink, entry.RatString()) })
			}
		}
	}
	for _, fill := range shades {
		c.Add(`<path d="%s" fill="%s"/>`, string(paths[fill]), fill)
	}
	for _, draw := range labels {
		draw()
	}
}

func (g *geometry) spectrumPicture() string {
	var dots plot.Series
	for _, e := range g.Hessian.Eigenvalues {
		for range e.Multiplicity {
			place := float64(len(dots.Points) + 1)
			dot := plot.Point{X: place, Y: log10(e.Hi.Rat), Tip: approximate(e.Hi.Rat).plain}
			dots.Points = append(dots.Points, dot)
		}
	}
	return plot.Chart{
		Title: "The spectrum of the Hessian",
		X:     "the nonzero eigenvalues, from the largest", Y: "log₁₀ of the eigenvalue",
		WholeX: true, Series: []plot.Series{dots},
	}.SVG()
}

func (g *geometry) polygonPicture() string {
	p := g.Polygon
	distance := float(p.distance())
	place := func(point [2]store.Int) (x, y float64) {
		x, _ = point[0].Float64()
		y, _ = point[1].Float64()
		return x, y
	}
	right, up := distance, distance
	for _, point := range p.Points {
		u, v := place(point)
		right, up = max(right, u), max(up, v)
	}
	axis := func(coordinate string, reach, from, to float64) plot.Axis {
		name := "exponent of " + coordinate
		return plot.Axis{Name: name, Hi: 1.25*reach + 1, From: from, To: to, Whole: true, Format: "%.4g"}
	}
	x, y := axis(p.Coordinates[0], right, 70, 430), axis(p.Coordinates[1], up, 390, 30)
	var c plot.Canvas
	width, height := c.Frame(x, y)

	// The boundary comes down from the top, passes the vertices, and leaves to the right.
	first, _ := place(p.Vertices[0])
	_, last := place(p.Vertices[len(p.Vertices)-1])
	boundary := fmt.Sprintf("M%.1f %.1f", x.At(first), y.To)
	for _, vertex := range p.Vertices {
		u, v := place(vertex)
		boundary += fmt.Sprintf("L%.1f %.1f", x.At(u), y.At(v))
	}
	boundary += fmt.Sprintf("L%.1f %.1f", x.To, y.At(last))
	c.Add(`<path d="%sV%.1fz" fill="%s" opacity=".6"/>`, boundary, y.To, shades[0])
	c.Add(`<path d="%s" fill="none" stroke="%s" stroke-width="2"/>`, boundary, plot.Blue)

	end := min(x.Hi, y.Hi)
	c.Line(x.From, y.From, x.At(end), y.At(end), plot.Orange)
	for _, point := range p.Points {
		u, v := place(point)
		c.Dot(x.At(u), y.At(v), plot.Blue, fmt.Sprintf("(%v, %v)", point[0].Int, point[1].Int))
	}
	label := "distance " + p.distance().RatString()
	c.Dot(x.At(distance), y.At(distance), plot.Orange, label)
	c.Label(x.At(distance)+12, y.At(distance)-9, "start", plot.Orange, plot.Shorten(label, 24))
	return c.SVG("The Newton polygon", width+140, height)
}
