package report

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/x/sltgeo/internal/text/store"
)

// matrixSize is the most columns of a matrix that fit on a page.
const matrixSize = 12

// rowNames names each distinct row of the influence matrix by its first input.
func (g *geometry) rowNames() []string {
	names, inputs := make([]string, len(g.Influence.Rows)), make([]int, len(g.Influence.Rows))
	for _, in := range slices.Backward(g.Inputs) {
		names[*in.Row] = inputName(in.Name).plain
		inputs[*in.Row]++
	}
	for i, n := range inputs {
		if n > 1 {
			names[i] += fmt.Sprintf(" (+%d)", n-1)
		}
	}
	return names
}

// A matrix is over the coordinates that have an influence. No entry is negative.
type matrix struct {
	rows    []text
	columns []string
	at      func(i, j int) *big.Rat
}

func (m matrix) section(name, title string, notes ...string) section {
	s := section{name: name, title: title, notes: notes, drawn: true}
	s.picture = func() string { return m.heatMap(title) }
	s.table = table{header: append([]text{{}}, convert(m.columns, formula)...), align: "lr", length: len(m.rows)}
	s.table.row = func(i int) []text {
		row := []text{m.rows[i]}
		for j := range m.columns {
			row = append(row, exact(m.at(i, j)))
		}
		return row
	}
	if len(m.columns) <= matrixSize {
		s.table.shown = shortList
	} else {
		size := fmt.Sprintf("It is %d × %d. JSON and CSV have the entries.", len(m.rows), len(m.columns))
		s.notes = append(s.notes, size)
	}
	return s
}

func (g *geometry) influence() section {
	p := g.Influence
	if len(p.Columns) == 0 || p.Rows == nil {
		return section{}
	}
	at := func(i, j int) *big.Rat { return new(big.Rat).SetInt(p.Rows[i][j].Int) }
	return matrix{headings(g.rowNames()...), p.Columns, at}.section("influence", "Influence matrix",
		"The paths on which one error changes the output.",
		"Zero columns are left out, and (+n) stands for n more inputs with the same row.")
}

func (g *geometry) hessian() section {
	h, columns := g.Hessian, g.Influence.Columns
	if h == nil || h.Rank == 0 {
		return section{}
	}
	if len(h.Entries) == 0 {
		note := fmt.Sprintf("It has %d nonzero rows, too many to show.", len(columns))
		return section{title: "Hessian", notes: []string{note}}
	}
	at := func(i, j int) *big.Rat { return h.Entries[i][j].Rat }
	return matrix{convert(columns, formula), columns, at}.section("hessian", "Hessian",
		"The block of the Hessian of H outside which it is zero.")
}

func (g *geometry) spectrum() section {
	h := g.Hessian
	if h == nil || h.Rank == 0 {
		return section{}
	}
	s := section{name: "spectrum", title: "Spectrum"}
	s.notes = []string{fmt.Sprintf("The eigenvalue 0 has multiplicity %d.", len(g.Coordinates)-h.Rank)}
	if h.Eigenvalues == nil {
		s.notes = append(s.notes, fmt.Sprintf("The other %d are too many to show.", h.Rank))
		return s
	}
	if h.CharPoly != "" {
		s.notes = append(s.notes, "The nonzero block has the characteristic polynomial")
		s.display = h.charPoly
	}
	s.picture = g.spectrumPicture
	header := []text{rangeHeading("eigenvalue"), words("multiplicity")}
	s.table = tabulate(header, "r", maxSpectrum, h.Eigenvalues, func(e eigenvalue) []text {
		value := approximate(e.Lo.Rat)
		if e.Lo.Cmp(e.Hi.Rat) == 0 {
			value = exact(e.Lo.Rat)
		}
		value.fields = []text{exact(e.Lo.Rat), exact(e.Hi.Rat)}
		return []text{value, integer(e.Multiplicity)}
	})
	return s
}

func (g *geometry) kernel() section {
	if g.Hessian == nil || len(g.Hessian.Kernel) == 0 || len(g.Influence.Columns) > matrixSize {
		return section{}
	}
	return section{
		name: "kernel", title: "Kernel",
		notes: []string{
			"The flat directions of the nonzero block. " +
				"They point out of the space of noisy codes, so they do not lower λ.",
		},
		table: tabulate(nil, "l", matrixSize, g.Hessian.Kernel, func(vector []store.Int) []text {
			return []text{formula(linearForm(vector, g.Influence.Columns))}
		}),
	}
}

// linearForm writes a nonzero vector as, for example, "-2*w13 + w24".
func linearForm(coefficients []store.Int, names []string) string {
	var terms []string
	for j, c := range coefficients {
		switch c.String() {
		case "0":
		case "1":
			terms = append(terms, names[j])
		case "-1":
			terms = append(terms, "-"+names[j])
		default:
			terms = append(terms, c.String()+"*"+names[j])
		}
	}
	return strings.ReplaceAll(strings.Join(terms, " + "), "+ -", "- ")
}

func (g *geometry) series() section {
	h := g.Series
	if h == nil {
		return section{}
	}
	s := section{name: "series", title: "Taylor series of H"}
	s.notes = []string{fmt.Sprintf("Terms up to order %d: %d.", h.Order, h.Len)}
	if h.Len > len(h.First) {
		s.notes[0] += fmt.Sprintf(" The report keeps the first %d.", len(h.First))
	}
	s.table = tabulate(headings("monomial", "coefficient"), "lr", 2*shortList, h.First, func(t term) []text {
		return []text{formula(t.Monomial), exact(t.Coefficient.Rat)}
	})
	return s
}

func (g *geometry) polygon() section {
	p := g.Polygon
	if p == nil {
		return section{}
	}
	x, y := p.Coordinates[0], p.Coordinates[1]
	return section{
		name: "polygon", title: "Newton polygon", picture: g.polygonPicture,
		notes: []string{
			fmt.Sprintf("On the face of %s and %s, the diagonal meets the polygon of H at %s.",
				x, y, p.distance().RatString()),
			fmt.Sprintf("Under the uniform prior that face has λ = %s with multiplicity %d.",
				p.Lambda.RatString(), p.Multiplicity),
			"Its vertices are these exponents.",
		},
		table: tabulate([]text{formula(x), formula(y)}, "r", shortList, p.Vertices, func(v [2]store.Int) []text {
			return []text{number(v[0].String()), number(v[1].String())}
		}),
	}
}

func (p *polygon) distance() *big.Rat { return new(big.Rat).Inv(p.Lambda.Rat) }
