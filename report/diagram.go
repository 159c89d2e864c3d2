package report

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/text/plot"
	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/tm"
)

// The state diagram draws each state as a box with a line for each of its rules.
// The boxes stand in two columns, and an arrow runs through the space between them
// from a rule to its next state. So no arrow crosses a box and no labels overlap,
// however many states there are. Lengths are in pixels.
const (
	lineHeight = 20
	boxGap     = 18  // between the boxes of a column
	sideMargin = 36  // for the loops, and the arrow to the start
	legendRoom = 34  // above the boxes
	mostRules  = 800 // drawn; more would be a strip many pages long
)

type diagram struct {
	start  string
	boxes  []*box
	byName map[string]*box
	width  float64  // of a box
	middle float64  // between the columns
	most   *big.Rat // the share of the darkest shade
}

type box struct {
	state string
	share shownShare
	rules []rule
	lines []shownShare // of each rule
	x, y  float64
	left  bool // its column
}

// A shownShare is the share of a group, if the group is noisy.
type shownShare struct {
	noisy bool
	share *newton.Share
}

func (s shownShare) String() string {
	if !s.noisy {
		return ""
	}
	return span(s.share, brief).plain
}

func middleOf(share *newton.Share) *big.Rat {
	sum := new(big.Rat).Add(share.Min, share.Max)
	return sum.Quo(sum, big.NewRat(2, 1))
}

func greatestShare(groups []groupShare) *big.Rat {
	most := new(big.Rat)
	for _, group := range groups {
		if group.Share != nil && middleOf(group.Share).Cmp(most) > 0 {
			most = middleOf(group.Share)
		}
	}
	return most
}

// fraction places a positive share on the scale from 0 to 1.
func (d *diagram) fraction(share *newton.Share) float64 {
	return float(middleOf(share)) / float(d.most)
}

// diagramOf returns what draws a machine, or nil if it has too many rules.
func diagramOf(m *machine, s *shares, most *big.Rat) func() string {
	if len(m.Rules) > mostRules {
		return nil
	}
	return func() string {
		d := &diagram{start: m.Start, byName: map[string]*box{}, most: most}
		d.collect(m, s)
		d.order()
		return d.draw(d.place())
	}
}

func (d *diagram) collect(m *machine, s *shares) {
	states, tuples := map[string]shownShare{}, map[[2]string]shownShare{}
	for _, group := range s.States {
		states[group.Label] = shownShare{true, group.Share}
	}
	for _, group := range s.Tuples {
		tuples[[2]string{group.Symbol, group.State}] = shownShare{true, group.Share}
	}
	for _, r := range m.Rules {
		b := d.byName[r.State]
		if b == nil {
			b = &box{state: r.State, share: states[r.State]}
			d.boxes, d.byName[r.State] = append(d.boxes, b), b
		}
		b.rules, b.lines = append(b.rules, r), append(b.lines, tuples[[2]string{r.Read, r.State}])
	}
}

// order sorts the boxes breadth first from the start, so that most arrows are short.
// Those that no run can reach come last.
func (d *diagram) order() {
	var ordered []*box
	visit := func(b *box) {
		if !slices.Contains(ordered, b) {
			ordered = append(ordered, b)
		}
	}
	visit(d.byName[d.start])
	for i := 0; i < len(ordered); i++ {
		for _, r := range ordered[i].rules {
			visit(d.byName[r.next()])
		}
	}
	for _, b := range d.boxes {
		visit(b)
	}
	d.boxes = ordered
}

func (r rule) next() string { return r.Action[1] }

func (r rule) halts() bool { return r.Action == [3]string{r.Read, r.State, tm.Stay.String()} }

// label is the usual one of an arrow: what is read, what is written, and the move.
// Where the arrows are too many to follow, it names the next state too.
func (d *diagram) label(r rule) string {
	const longestName, fewStates = 10, 6
	read := plot.Shorten(r.Read, longestName)
	if r.halts() {
		return read + " halts"
	}
	label := fmt.Sprintf("%s → %s, %s", read, plot.Shorten(r.Action[0], longestName), r.Action[2][:1])
	if len(d.boxes) > fewStates {
		label += ", " + plot.Shorten(r.next(), 2*longestName)
	}
	return label
}

func (b *box) title() string { return plot.Shorten(b.state, 24) }

// place gives the boxes their positions, and returns the height of the picture.
func (d *diagram) place() float64 {
	const padding = 30 // at the ends of a line, and between its two parts
	for _, b := range d.boxes {
		d.width = max(d.width, plot.Width(b.title()+b.share.String())+padding)
		for i, r := range b.rules {
			d.width = max(d.width, plot.Width(d.label(r)+b.lines[i].String())+padding)
		}
	}
	rows := (len(d.boxes) + 1) / 2
	pitch := float64(lineHeight*(len(d.boxes[0].rules)+1) + boxGap)
	d.middle = min(90+24*float64(rows), 340) // a longer arrow needs more room to bend
	for i, b := range d.boxes {
		b.x, b.y, b.left = sideMargin, legendRoom+float64(i/2)*pitch, i%2 == 0
		if !b.left {
			b.x += d.width + d.middle
		}
	}
	return legendRoom + float64(rows)*pitch - boxGap + 4
}

// shade returns the colours of a rule and of its text.
func (d *diagram) shade(s shownShare) (fill, ink string) {
	switch {
	case s.noisy && s.share == nil:
		return plot.Pale, plot.Ink
	case !s.noisy || s.share.Max.Sign() == 0:
		return white, plot.Ink
	}
	return shadeOf(d.fraction(s.share))
}

func (d *diagram) draw(height float64) string {
	var c plot.Canvas
	legend := drawScale(&c, sideMargin, "0", brief(d.most).plain+" (share of λ; the middle of a range)")
	for _, b := range d.boxes {
		for i, r := range b.rules {
			if !r.halts() {
				d.drawArrow(&c, b, i)
			}
		}
	}
	for _, b := range d.boxes {
		d.drawBox(&c, b)
	}
	start := d.byName[d.start]
	c.Line(start.x-28, start.y+lineHeight/2, start.x-6, start.y+lineHeight/2, plot.Ink)
	drawArrowhead(&c, start.x, start.y+lineHeight/2, 1, plot.Ink)
	width := 2*(sideMargin+d.width) + d.middle
	return c.SVG("The state diagram, with each rule shaded by its share", max(width, legend), height)
}

func (d *diagram) drawBox(c *plot.Canvas, b *box) {
	const inset = 7
	c.Add(`<g font-weight="bold">`)
	c.Label(b.x+inset, b.y+lineHeight/2, "start", plot.Ink, b.title())
	c.Label(b.x+d.width-inset, b.y+lineHeight/2, "end", plot.Ink, b.share.String())
	c.Add("</g>")
	for i, r := range b.rules {
		y := b.y + float64(i+1)*lineHeight
		fill, ink := d.shade(b.lines[i])
		c.Tip(fmt.Sprintf("(%s, %s) goes to %s", r.Read, r.State, r.next()), func() {
			c.Rect(b.x, y, d.width, lineHeight, fill)
			c.Label(b.x+inset, y+lineHeight/2, "start", ink, d.label(r))
			c.Label(b.x+d.width-inset, y+lineHeight/2, "end", ink, b.lines[i].String())
		})
	}
	c.Line(b.x, b.y+lineHeight, b.x+d.width, b.y+lineHeight, plot.Ink)
	c.Add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%d" rx="3" fill="none" stroke="%s"/>`,
		b.x, b.y, d.width, lineHeight*(len(b.rules)+1), plot.Ink)
}

// inner returns the side of a box that faces the other column, and the direction away from it.
func (d *diagram) inner(b *box) (x, direction float64) {
	if b.left {
		return b.x + d.width, 1
	}
	return b.x, -1
}

// drawArrow draws the arrow of a box's rule, thicker for a greater share.
func (d *diagram) drawArrow(c *plot.Canvas, from *box, rule int) {
	colour, thickness := plot.Grey, 1.0
	share := from.lines[rule].share
	if share != nil && share.Max.Sign() > 0 {
		colour, thickness = plot.Blue, 1+d.fraction(share)
	}
	to := d.byName[from.rules[rule].next()]
	x, out := d.inner(from)
	y := from.y + (float64(rule)+1.5)*lineHeight
	endX, back := d.inner(to)
	endY, reach := to.y+lineHeight/2, d.middle/2
	switch {
	case to == from: // a loop, on the outer side
		x, out = x-out*d.width, -out
		endX, back, y, endY, reach = x, out, y+5, y-4, 22
	case to.left == from.left: // the farther it goes, the wider it swings
		reach = min(28+math.Abs(endY-y)/5, 0.6*d.middle)
	}
	c.Add(`<path d="M%.1f %.1fC%.1f %.1f %.1f %.1f %.1f %.1f" `+
		`fill="none" stroke="%s" stroke-width="%.1f" opacity=".7"/>`,
		x, y, x+out*reach, y, endX+back*(reach+arrowLength), endY, endX+back*arrowLength, endY, colour, thickness)
	drawArrowhead(c, endX, endY, -back, colour)
}

const arrowLength = 7

// drawArrowhead draws one with its tip at (x, y), which points right for the direction 1 and left for −1.
func drawArrowhead(c *plot.Canvas, x, y, direction float64, colour string) {
	c.Add(`<path d="M%.1f %.1fl%.1f -3.5v7z" fill="%s"/>`, x, y, -direction*arrowLength, colour)
}
