package report

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/x/sltgeo/newton"
)

func (g *geometry) document() document {
	opening := []string{g.Question}
	if g.Machine != nil {
		opening = append(opening, "At that step "+runningWords(g.Machine.Running, len(g.Inputs))+".")
	}
	overSteps, overLengths := sweepSections(curve{sweeps: g.sweeps})
	return newDocument(g.Title, opening, g.headline(),
		g.tupleShares(), g.diagram(), g.kindShares(), g.summary(), g.stateChanges(), g.inputChanges(),
		overSteps, overLengths, g.rules(), g.inputs(), g.coordinates(),
		g.influence(), g.hessian(), g.spectrum(), g.kernel(), g.series(), g.polygon(),
		g.weights(), g.LeftOut.section())
}

func (g *geometry) headline() string {
	lambda := g.Lambda.RatString()
	if !g.Lambda.IsInt() {
		lambda += " " + approximate(g.Lambda.Rat).plain
	}
	return fmt.Sprintf("λ = %s with multiplicity %d", lambda, g.Multiplicity)
}

// tupleShares is a table of states by symbols, with the shares of whole states and
// symbols in its margins.
func (g *geometry) tupleShares() section {
	if g.Shares == nil || len(g.Shares.States) == 0 {
		return section{}
	}
	tuples := map[[2]string]*newton.Share{}
	inCode := map[string]bool{}
	for _, t := range g.Shares.Tuples {
		tuples[[2]string{t.Symbol, t.State}], inCode[t.Symbol] = t.Share, true
	}
	header := []text{words("state"), rangeHeading("share")}
	margin := []text{words("in all"), span(&newton.Share{Min: g.Lambda.Rat, Max: g.Lambda.Rat}, brief)}
	var symbols []string
	for _, group := range g.Shares.Symbols {
		if inCode[group.Label] {
			symbols = append(symbols, group.Label)
			header, margin = append(header, rangeHeading("on "+group.Label)), append(margin, span(group.Share, brief))
		}
	}
	var rows [][]text
	for _, state := range g.Shares.States {
		row := []text{words(state.Label), span(state.Share, brief)}
		for _, symbol := range symbols {
			share, noisy := tuples[[2]string{symbol, state.Label}]
			if noisy {
				row = append(row, span(share, brief))
			} else {
				row = append(row, noRange(""))
			}
		}
		rows = append(rows, row)
	}
	return section{
		name: "shares", title: "Shares by state and tuple", table: listed(header, "lr", append(rows, margin)),
		notes: []string{
			"A share is a group's part of λ. A range is over all optimal costs, so its ends need not add up.",
		},
	}
}

func (g *geometry) diagram() section {
	if g.Shares == nil {
		return section{}
	}
	picture := diagramOf(g.Machine, g.Shares, greatestShare(g.Shares.Tuples))
	return section{name: "diagram", title: "The rules, shaded by their shares", picture: picture}
}

func (g *geometry) kindShares() section {
	if g.Shares == nil {
		return section{}
	}
	header := []text{words("square"), rangeHeading("share")}
	return section{
		name: "kinds", title: "Shares by kind of square",
		table: tabulate(header, "lr", shortList, g.Shares.Kinds, func(kind groupShare) []text {
			return []text{words(kind.Label), span(kind.Share, brief)}
		}),
	}
}

func uniform(c *newton.Certificate) bool {
	one := big.NewRat(1, 1)
	return !slices.ContainsFunc(c.Prior, func(alpha *big.Rat) bool { return alpha.Cmp(one) != 0 })
}

func (g *geometry) summary() section {
	var rows [][]text
	add := func(name string, value text) { rows = append(rows, []text{words(name), value}) }
	if g.Machine != nil {
		add("relaxation", words(g.Machine.Relaxation))
		add("steps", integer(g.Machine.Steps))
	}
	add("inputs", integer(len(g.Inputs)))
	add("coordinates", integer(len(g.Coordinates)))
	if uniform(g.Certificate) {
		add("prior", words("uniform"))
	} else {
		add("prior", words("Dirichlet"))
	}
	add("learning coefficient λ", exact(g.Lambda.Rat))
	add("multiplicity", integer(g.Multiplicity))
	add("status", words("exact; certificate verified"))
	if g.Hessian != nil {
		add("rank of the Hessian", integer(g.Hessian.Rank))
	}
	add("errors always corrected", g.correction.text())
	if g.Corrects != nil && uniform(g.Certificate) {
		add("upper bound of Corollary 7.2", exact(g.Bound.Rat))
		add("Newton distance", exact(new(big.Rat).Inv(g.Lambda.Rat)))
	}
	s := section{name: "summary", title: "Summary"}
	if g.Direct != nil {
		s.notes = []string{"The staged figures depend on the order of the tuples, and the direct ones do not."}
		add("direct relaxation: λ", exact(g.Direct.Lambda.Rat))
		add("direct: multiplicity", integer(g.Direct.Multiplicity))
		add("direct: errors corrected", g.Direct.correction.text())
	}
	if g.Orders != nil {
		add("staged (λ, m) over", words(orderWords(g.Orders)))
		add("in the best of them", number(pairOfOrder(g.Orders.Min).text().plain))
		add("in the worst of them", number(pairOfOrder(g.Orders.Max).text().plain))
	}
	s.table = listed(nil, "l", rows)
	return s
}

func restricted(r newton.Restriction) text { return pair{stored(r.Lambda), r.Multiplicity}.text() }

func (g *geometry) stateChanges() section {
	if g.WhatIf.States == nil {
		return section{}
	}
	header := []text{
		words("state"), pairHeading("only it noisy", "only"), pairHeading("it fixed", "fixed"), words("drop"),
	}
	return section{
		name: "fixed-states", title: "(λ, m) with less noise",
		table: tabulate(header, "lr", longList, g.WhatIf.States, func(c stateChange) []text {
			return []text{words(c.Label), restricted(c.Only), restricted(c.Without), exact(c.Without.Drop)}
		}),
	}
}

func (g *geometry) inputChanges() section {
	if g.WhatIf.Inputs == nil {
		return section{}
	}
	header := []text{words("without those that want"), pairHeading("(λ, m)", ""), words("drop")}
	return section{
		name: "fewer-inputs", title: "(λ, m) with fewer inputs",
		table: tabulate(header, "lr", longList, g.WhatIf.Inputs, func(c inputChange) []text {
			return []text{words(c.Want), restricted(c.Without), exact(c.Without.Drop)}
		}),
	}
}

func (g *geometry) rules() section {
	m := g.Machine
	if m == nil {
		return section{}
	}
	header := headings("read", "state", "write", "next state", "move")
	note := "The machine starts in %s, and its blank is %s. The tuples are scanned in this order."
	return section{
		name: "rules", title: "Transition table", picture: g.rolePicture, drawn: true,
		notes: []string{fmt.Sprintf(note, m.Start, m.Blank)},
		table: tabulate(header, "l", longList, m.Rules, func(r rule) []text {
			return headings(r.Read, r.State, r.Action[0], r.Action[1], r.Action[2])
		}),
	}
}

func (g *geometry) inputs() section {
	return section{
		name: "inputs", title: "Inputs",
		table: tabulate(headings("input", "probability", "wanted"), "lrl", shortList, g.Inputs, func(in input) []text {
			want := in.Want
			if in.WantState != "" {
				want += " in the state " + in.WantState
			}
			return []text{inputName(in.Name), exact(in.Weight.Rat), words(want)}
		}),
	}
}

// allListed is the most coordinates that are all shown, some pages of them.
const allListed = 400

func (g *geometry) coordinates() section {
	if len(g.Coordinates) == 0 {
		return section{}
	}
	s := section{name: "coordinates", title: "Coordinates", notes: []string{
		"A single coordinate changes an output with one error, and a joint one only with others.",
		"The free ones can all be fixed without changing λ or its multiplicity; no other one can be as well.",
		"A cost is the coordinate's value in the solutions of the linear program for λ.",
	}}
	if !g.CanonicalRoles {
		s.notes[1] = "The free ones can all be fixed without changing λ or its multiplicity, by this certificate."
	}
	if g.Machine == nil {
		s.picture = g.rolePicture
	}
	coordinates, shown := g.Coordinates, allListed
	if len(coordinates) > allListed {
		isFree := func(c coordinate) bool { return c.Role == free }
		needed := slices.DeleteFunc(slices.Clone(coordinates), isFree)
		others := slices.DeleteFunc(slices.Clone(coordinates), func(c coordinate) bool { return !isFree(c) })
		coordinates, shown = append(needed, others...), min(len(needed), allListed)
		s.notes = append(s.notes, fmt.Sprintf("Free coordinates, which cost 0, are left out: %d.", len(others)))
	}
	header := []text{words("coordinate"), words("role"), rangeHeading("cost")}
	s.table = tabulate(header, "l", shown, coordinates, func(c coordinate) []text {
		return []text{words(c.words), words(string(c.Role)), span(c.CostRange, brief)}
	})
	return s
}

// weights is the appendix: the weights of the certificate. Those in several coordinates
// come first, since the roles already show the single ones, and then the heaviest.
func (g *geometry) weights() section {
	if len(g.Certificate.Constraints) == 0 {
		return section{}
	}
	const shown = 8
	constraints := slices.Clone(g.Certificate.Constraints)
	slices.SortStableFunc(constraints, func(a, b newton.Constraint) int {
		return cmp.Or(min(len(b.Weight), 2)-min(len(a.Weight), 2), b.Multiplier.Cmp(a.Multiplier))
	})
	return section{
		name: "weights", title: "Appendix: the error weights of the certificate",
		notes: []string{
			"Each set of errors changes the output on the input shown, and the multipliers sum to 2λ.",
			"They prove λ but do not explain it: another certificate may have others.",
		},
		table: tabulate(headings("weight", "multiplier", "input"), "lrl", shown, constraints,
			func(c newton.Constraint) []text {
				weight := formula(c.Monomial())
				weight.plain = strings.ReplaceAll(weight.plain, "*", " ") // so that it can wrap
				return []text{weight, brief(c.Multiplier), inputName(c.Witness.Input)}
			}),
	}
}
