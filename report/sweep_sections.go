package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/x/sltgeo/internal/text/plot"
)

// A curve is the sweeps of one machine. In a report of one machine it has no name.
type curve struct {
	name string
	sweeps
}

// A sweep is the pair of each machine at each value of a variable.
type sweep struct {
	variable string // as in a formula
	axis     string // in words
	names    []string
	values   []int
	pairs    [][]pair // by value, then machine
}

// addCurve adds a machine's points. All machines have the same values.
func addCurve[P storedPoint](s *sweep, name string, points []P) {
	s.names = append(s.names, name)
	for i, stored := range points {
		p := point(stored)
		if i == len(s.values) {
			s.values, s.pairs = append(s.values, p.Value), append(s.pairs, nil)
		}
		s.pairs[i] = append(s.pairs[i], p.pair)
	}
}

func sweepSections(curves ...curve) (overSteps, overLengths section) {
	steps := &sweep{variable: "t", axis: "steps t"}
	lengths := &sweep{variable: "length", axis: "length of the longest input"}
	for _, c := range curves {
		addCurve(steps, c.name, c.OverSteps)
		addCurve(lengths, c.name, c.OverLengths)
	}
	return steps.section("steps", "λ against t"), lengths.section("lengths", "λ against the "+lengths.axis)
}

func (s *sweep) section(name, title string) section {
	if s.values == nil {
		return section{}
	}
	out := section{name: name, title: title, picture: func() string { return s.chart(title).SVG() }}
	if len(s.names) > 1 {
		out.notes = []string{s.outcomes()}
	}
	header := headings(s.variable)
	for _, name := range s.names {
		header = append(header, pairHeading(cmp.Or(name, "(λ, m)"), name))
	}
	var rows [][]text
	for i, value := range s.values {
		rows = append(rows, append([]text{integer(value)}, convert(s.pairs[i], pair.text)...))
	}
	out.table = listed(header, "r", rows)
	out.table.across = true
	return out
}

// outcomes says who wins where. It speaks only of the values that were tried.
func (s *sweep) outcomes() string {
	var outcomes []string
	where := map[string][]string{}
	for i, value := range s.values {
		o := outcome(s.names, s.pairs[i])
		if where[o] == nil {
			outcomes = append(outcomes, o)
		}
		where[o] = append(where[o], fmt.Sprint(value))
	}
	if len(outcomes) == 1 {
		return fmt.Sprintf("%s at each %s shown.", outcomes[0], s.variable)
	}
	for i, o := range outcomes {
		outcomes[i] = fmt.Sprintf("%s at %s = %s", o, s.variable, strings.Join(where[o], ", "))
	}
	return strings.Join(outcomes, "; ") + "."
}

func (s *sweep) chart(title string) plot.Chart {
	chart := plot.Chart{Title: title, X: s.axis, Y: "λ", WholeX: true}
	for machine, name := range s.names {
		series := plot.Series{Name: name, Colour: machine}
		for i, value := range s.values {
			p := s.pairs[i][machine]
			tip := fmt.Sprintf("%s = %d: λ = %s, m = %d", s.variable, value, p.Lambda.RatString(), p.Multiplicity)
			series.Points = append(series.Points, plot.Point{X: float64(value), Y: float(p.Lambda.Rat), Tip: tip})
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}
