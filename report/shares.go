package report

import (
	"context"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/syndrome"
	"github.com/x/sltgeo/utm"
)

// The shares say how λ divides among the parts of a machine.
type shares struct {
	States  []groupShare `json:"states"`
	Tuples  []groupShare `json:"tuples"`
	Symbols []groupShare `json:"symbols"`
	Kinds   []groupShare `json:"kinds"`
}

type groupShare struct {
	Label  string        `json:"label"`
	Symbol string        `json:"symbol,omitempty"`
	State  string        `json:"state,omitempty"`
	Share  *newton.Share `json:"share,omitempty"` // nil if it varies, and its range was left out
}

// A whatIf is the pair of the model with less noise or fewer inputs.
type whatIf struct {
	States []stateChange `json:"states,omitempty"`
	Inputs []inputChange `json:"inputs,omitempty"`
}

type stateChange struct {
	Label   string             `json:"label"`
	Only    newton.Restriction `json:"only"`
	Without newton.Restriction `json:"without"`
}

type inputChange struct {
	Want    string             `json:"want"`
	Without newton.Restriction `json:"without"`
}

// A further question to a solved program starts from the weights that are known.
// As fractions of the work of λ:
const (
	rangeWork       = 1. / 16 // both ends of a share, which lie on the optimal face
	restrictionWork = 0.25    // the pair on a face
	pruningWork     = 0.5     // the same on nearly the whole space
)

// rangePasses is the least work of a range: each end is checked on every input.
const rangePasses = 5

// spendOnRanges takes the work of n ranges from what all the ranges of a report may
// take together. So the first tables are the last to lose theirs.
func (s *subject) spendOnRanges(n int) error {
	work := float64(n) * max(rangeWork*s.solveWork(), rangePasses*s.pass())
	if err := within(s.allowance.ranges, work, count(n, "range")); err != nil {
		return err
	}
	s.allowance.ranges -= work
	return nil
}

// constantShare returns a group's share if that is the same at all optimal costs, and
// otherwise nil. The certificate's cost vectors span the optimal face, so they decide.
func (s *subject) constantShare(group []string) *newton.Share {
	c := s.threshold.Certificate
	parts := make([]big.Rat, len(c.Costs))
	var product big.Rat
	for _, name := range group {
		k := s.index[name]
		for i, costs := range c.Costs {
			parts[i].Add(&parts[i], product.Mul(c.Prior[k], costs[k]))
		}
	}
	for i := range parts {
		if parts[i].Cmp(&parts[0]) != 0 {
			return nil
		}
	}
	share := new(big.Rat).Quo(&parts[0], big.NewRat(2, 1))
	return &newton.Share{Min: share, Max: share}
}

// A rangeTable is a list of groups whose shares are found, or left out, together.
type rangeTable struct {
	part   string // its name, if it is left out
	groups [][]string
	shares []*newton.Share // of each group; nil if it varies and was left out
}

// findRanges fills in the shares of the tables. It asks the solver once for all of them,
// since many groups take their extremes at the same points of the optimal face.
func (s *subject) findRanges(ctx context.Context, leftOut *omissions, tables ...*rangeTable) error {
	var varying [][]string
	var places []**newton.Share // where the share of each of those goes
	var parts []string
	for _, t := range tables {
		t.shares = convert(t.groups, s.constantShare)
		var open []int
		for i, share := range t.shares {
			if share == nil {
				open = append(open, i)
			}
		}
		if open == nil {
			continue
		}
		if err := s.spendOnRanges(len(open)); err != nil {
			*leftOut = append(*leftOut, omission{t.part, err.Error()})
			continue
		}
		parts = append(parts, t.part)
		for _, i := range open {
			varying, places = append(varying, t.groups[i]), append(places, &t.shares[i])
		}
	}
	if varying == nil {
		return nil
	}
	found, err := s.analysis.Shares(ctx, varying)
	if err != nil {
		return leftOut.excuse(strings.Join(parts, " and "), err)
	}
	for i, place := range places {
		*place = &found[i]
	}
	return nil
}

func (s *subject) shares(ctx context.Context, leftOut *omissions) (*shares, error) {
	var tables []*rangeTable
	var labels [][]string
	for _, by := range []struct {
		name     string
		grouping func(*syndrome.Model) (utm.Grouping, error)
	}{{"state", utm.ByState}, {"tuple", utm.ByTuple}, {"symbol", utm.BySymbol}, {"kind", utm.ByKind}} {
		grouping, err := by.grouping(s.model)
		if err != nil {
			return nil, err
		}
		tables = append(tables, &rangeTable{part: "the shares by " + by.name + " that vary", groups: grouping.Groups})
		labels = append(labels, grouping.Labels)
	}
	if err := s.findRanges(ctx, leftOut, tables...); err != nil {
		return nil, err
	}
	labelled := func(table int) []groupShare {
		groups := make([]groupShare, len(labels[table]))
		for i, label := range labels[table] {
			groups[i] = groupShare{Label: label, Share: tables[table].shares[i]}
		}
		return groups
	}
	all := &shares{States: labelled(0), Tuples: labelled(1), Symbols: labelled(2), Kinds: labelled(3)}
	for i, tuple := range tables[1].groups {
		place := s.source.Places[s.index[tuple[0]]]
		if place.State != "" { // else it is the noise on the input
			all.Tuples[i].Symbol, all.Tuples[i].State = place.Symbol, place.State
		}
	}
	return all, nil
}

func (g *geometry) addShares(ctx context.Context, s *subject) (err error) {
	if s.source != nil {
		g.Shares, err = s.shares(ctx, &g.LeftOut)
	}
	return err
}

func (s *subject) affordRestrictions(n int) error {
	return s.afford(float64(n)*restrictionWork*s.solveWork(), count(n, "more linear program"))
}

func (g *geometry) addStateChanges(ctx context.Context, s *subject) error {
	if s.source == nil {
		return nil
	}
	states, err := utm.ByState(s.model)
	if err != nil || len(states.Groups) < 2 {
		return err
	}
	if err := s.affordRestrictions(2 * len(states.Groups)); err != nil {
		return err
	}
	only, err := s.analysis.Only(ctx, states.Groups)
	if err != nil {
		return err
	}
	// Of two groups, to fix one is to leave only the other noisy.
	without := []newton.Restriction{only[1], only[0]}
	if len(only) > 2 {
		without, err = s.analysis.Without(ctx, states.Groups)
		if err != nil {
			return err
		}
	}
	for i, label := range states.Labels {
		g.WhatIf.States = append(g.WhatIf.States, stateChange{label, only[i], without[i]})
	}
	return nil
}

// addInputChanges leaves out, in turn, the inputs that want each output.
func (g *geometry) addInputChanges(ctx context.Context, s *subject) error {
	wanting := map[string][]string{}
	for _, in := range g.Inputs {
		wanting[in.Want] = append(wanting[in.Want], in.Name)
	}
	if len(wanting) < 2 || len(wanting) > shortList { // so many outputs are values, not classes
		return nil
	}
	if err := s.affordRestrictions(len(wanting)); err != nil {
		return err
	}
	wants := slices.Sorted(maps.Keys(wanting))
	classes := make([][]string, len(wants))
	for i, want := range wants {
		classes[i] = wanting[want]
	}
	without, err := s.analysis.WithoutInputs(ctx, classes)
	for i, r := range without {
		g.WhatIf.Inputs = append(g.WhatIf.Inputs, inputChange{wants[i], r})
	}
	return err
}
