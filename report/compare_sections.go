package report

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/x/sltgeo/bayes"
	"github.com/x/sltgeo/newton"
)

func (c *comparison) document() document {
	sections := []section{
		c.ranking(),
		c.difference("state", func(s *shares) []groupShare { return s.States }, shortList),
		c.difference("tuple", func(s *shares) []groupShare { return s.Tuples }, mostTuples),
	}
	curves := convert(c.Machines, func(r *rival) curve { return curve{r.Name, r.sweeps} })
	// The diagrams share one scale.
	most := greatestShare(slices.Concat(convert(c.Machines, func(r *rival) []groupShare { return r.Shares.Tuples })...))
	for i, r := range c.Machines {
		sections = append(sections, section{
			name: fmt.Sprint("diagram-", i+1), title: "The rules of " + r.Name + ", shaded by their shares",
			picture: diagramOf(r.Machine, r.Shares, most),
		})
	}
	overSteps, overLengths := sweepSections(curves...)
	sections = append(sections, overSteps, overLengths, c.orders(), c.LeftOut.section())
	return newDocument(c.Title, []string{c.Question, c.runningWords()}, c.headline(), sections...)
}

// mostTuples is how many tuples are shown, so that a comparison fits on a screen.
const mostTuples = 6

func (c *comparison) runningWords() string {
	var parts []string
	for _, r := range c.Machines {
		if r.Machine.Running > 0 {
			parts = append(parts, "for "+r.Name+" "+runningWords(r.Machine.Running, c.Inputs))
		}
	}
	if parts == nil {
		parts = []string{runningWords(0, c.Inputs)}
	}
	return "At that step " + strings.Join(parts, ", and ") + "."
}

func (c *comparison) headline() string {
	best, next := c.Machines[0], c.Machines[1]
	lambda := best.Lambda.RatString()
	switch {
	case len(c.Winners) > 1:
		return fmt.Sprintf("%s tie, at λ = %s with multiplicity %d",
			strings.Join(c.Winners, " and "), lambda, best.Multiplicity)
	case next.Gap.Sign() == 0:
		return fmt.Sprintf("%s wins by multiplicity alone: %d against %d for %s, at λ = %s",
			best.Name, best.Multiplicity, next.Multiplicity, next.Name, lambda)
	}
	return fmt.Sprintf("%s wins by %s: λ = %s against %s for %s",
		best.Name, next.Gap.RatString(), lambda, next.Lambda.RatString(), next.Name)
}

func (c *comparison) ranking() section {
	s := section{name: "ranking", title: "Ranking"}
	prior := "the uniform prior"
	if slices.ContainsFunc(c.Machines, func(r *rival) bool { return !uniform(r.Certificate) }) {
		prior = "a Dirichlet prior"
	}
	s.notes = []string{"Under " + prior + " the posterior prefers the smaller λ, then the larger multiplicity m."}
	header := []text{words("machine"), words("coordinates"), pairHeading("(λ, m)", ""), words("gap")}
	header = append(header, words("errors corrected"))
	direct := !slices.ContainsFunc(c.Machines, func(r *rival) bool { return r.Direct == nil })
	if direct {
		header = append(header, pairHeading("direct (λ, m)", "direct"), words("direct errors corrected"))
		pairs := convert(c.Machines, func(r *rival) pair { return r.Direct.pair })
		s.notes = append(s.notes, fmt.Sprintf("Under the direct relaxation, which no order of the tuples affects, %s.",
			outcome(convert(c.Machines, func(r *rival) string { return r.Name }), pairs)))
	}
	s.table = tabulate(header, "lr", longList, c.Machines, func(r *rival) []text {
		row := []text{words(r.Name), integer(r.Dim), r.pair.text(), exact(r.Gap.Rat), r.correction.text()}
		if direct {
			row = append(row, r.Direct.pair.text(), r.Direct.correction.text())
		}
		return row
	})
	return s
}

// outcome says whose pair is the best: "a wins" or "a and b tie".
func outcome(names []string, pairs []pair) string {
	best := slices.MinFunc(pairs, pair.compare)
	var winners []string
	for i, p := range pairs {
		if p.compare(best) == 0 {
			winners = append(winners, names[i])
		}
	}
	if len(winners) == 1 {
		return winners[0] + " wins"
	}
	return strings.Join(winners, " and ") + " tie"
}

// A contrast is the share of one group in each machine, the best machine first.
type contrast struct {
	label  string
	shares []*newton.Share
}

// gap returns the range of a machine's share minus that of the best. The two
// optima are chosen independently, so both ends are attained.
func (c contrast) gap(machine int) *newton.Share {
	a, b := c.shares[0], c.shares[machine]
	if a == nil || b == nil {
		return nil
	}
	return &newton.Share{Min: new(big.Rat).Sub(b.Min, a.Max), Max: new(big.Rat).Sub(b.Max, a.Min)}
}

// size returns the greatest distance from 0 of the middle of a gap.
func (c contrast) size() *big.Rat {
	most := new(big.Rat)
	for machine := 1; machine < len(c.shares); machine++ {
		gap := c.gap(machine)
		if gap == nil {
			continue
		}
		size := middleOf(gap)
		if size.Abs(size).Cmp(most) > 0 {
			most = size
		}
	}
	return most
}

// contrasts matches the machines' groups by label, with the greatest gaps first.
func (c *comparison) contrasts(groups func(*shares) []groupShare) []contrast {
	var all []contrast
	index := map[string]int{}
	none := []*newton.Share{{Min: new(big.Rat), Max: new(big.Rat)}}
	for i, r := range c.Machines {
		for _, group := range groups(r.Shares) {
			if _, ok := index[group.Label]; !ok {
				index[group.Label] = len(all)
				all = append(all, contrast{group.Label, slices.Repeat(none, len(c.Machines))})
			}
			all[index[group.Label]].shares[i] = group.Share
		}
	}
	slices.SortStableFunc(all, func(a, b contrast) int { return b.size().Cmp(a.size()) })
	return all
}

func (c *comparison) difference(by string, groups func(*shares) []groupShare, shown int) section {
	s := section{name: by + "s", title: "Where the difference lies: shares of λ by " + by}
	if by == "state" {
		s.notes = []string{"A range is over all optimal costs."}
		if !c.sameNames() {
			s.notes[0] += " Groups are matched by name, and one that a machine lacks counts as 0."
		}
	}
	header := headings(by)
	for _, r := range c.Machines {
		header = append(header, rangeHeading(r.Name))
	}
	for _, r := range c.Machines[1:] {
		if len(c.Machines) == 2 {
			header = append(header, rangeHeading("gap"))
		} else {
			header = append(header, rangeHeading("gap of "+r.Name))
		}
	}
	s.table = tabulate(header, "lr", shown, c.contrasts(groups), func(group contrast) []text {
		row := headings(group.label)
		for _, share := range group.shares {
			row = append(row, span(share, exact))
		}
		for machine := 1; machine < len(group.shares); machine++ {
			row = append(row, span(group.gap(machine), exact))
		}
		return row
	})
	return s
}

// sameNames reports whether all the machines have the same symbols and states.
func (c *comparison) sameNames() bool {
	tuples := func(r *rival) []string {
		names := convert(r.Machine.Rules, func(r rule) string { return r.Read + " " + r.State })
		slices.Sort(names)
		return names
	}
	first := tuples(c.Machines[0])
	return !slices.ContainsFunc(c.Machines, func(r *rival) bool { return !slices.Equal(tuples(r), first) })
}

func (c *comparison) orders() section {
	if slices.ContainsFunc(c.Machines, func(r *rival) bool { return r.Orders == nil }) {
		return section{}
	}
	s := section{name: "orders", title: "Over the orders of the symbols and states"}
	best := c.Machines[0]
	for _, r := range c.Machines[1:] {
		if c.sameNames() {
			s.notes = append(s.notes, orderByOrder(best, r))
		} else {
			s.notes = append(s.notes, rangeAgainstRange(best, r))
		}
	}
	header := []text{words("machine"), words("over"), pairHeading("best", "best"), pairHeading("worst", "worst")}
	s.table = tabulate(header, "llr", longList, c.Machines, func(r *rival) []text {
		o := r.Orders
		return []text{words(r.Name), words(orderWords(o)), pairOfOrder(o.Min).text(), pairOfOrder(o.Max).text()}
	})
	return s
}

// orderByOrder compares two machines with the same names, whose orders are the same list.
func orderByOrder(a, b *rival) string {
	signs := map[int]int{}
	for i, o := range a.Orders.Orders {
		signs[o.Lambda.Cmp(b.Orders.Orders[i].Lambda)]++
	}
	return fmt.Sprintf("With both in one order, %s has a smaller λ than %s in %s, a larger in %d and the same in %d.",
		a.Name, b.Name, count(signs[-1], "order"), signs[1], signs[0])
}

func rangeAgainstRange(a, b *rival) string {
	if bayes.Order.Compare(a.Orders.Max, b.Orders.Min) < 0 {
		return fmt.Sprintf("%s beats %s whichever of these orders each has.", a.Name, b.Name)
	}
	return fmt.Sprintf("For some choice of an order for each, %s does not beat %s.", a.Name, b.Name)
}

func convert[From, To any](items []From, f func(From) To) []To {
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}
