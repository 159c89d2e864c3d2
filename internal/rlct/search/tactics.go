package search

import (
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/proof"
)

// A tactic proposes rules for a goal, the most promising first.
type tactic struct {
	kind    kind
	propose func(*Search, *goal) []proof.Rule
}

type kind int

const (
	safe     kind = iota // its move never hurts, so no later tactic is tried
	free                 // its moves are cheap, and are no reason not to go on
	risky                // its moves may lead astray, and make the later ones detours
	plan                 // it is safe, and its rules are to be applied one after another
	unproved             // it is the base case
)

// evaluation lists the tactics for a value, in order. First come those that only simplify,
// the cheapest first, then changes of coordinates, and last those that branch.
var evaluation = []tactic{
	{safe, (*Search).unit},
	{safe, (*Search).refactor},
	{safe, (*Search).monomialIdeal},
	{safe, (*Search).absorb},
	{safe, (*Search).dominantTerms},
	{safe, (*Search).rename},
	{safe, (*Search).divide},
	{safe, (*Search).reduce},
	{safe, (*Search).sum},
	{safe, (*Search).product},
	{safe, (*Search).power},
	{free, (*Search).monomials},
	{safe, (*Search).slice},
	{safe, (*Search).torus},
	{safe, (*Search).definiteForm},
	{plan, (*Search).regularPart},
	{unproved, (*Search).baseCase},
	{risky, (*Search).eliminate},
	{risky, (*Search).implicit},
	{free, (*Search).newton},
	{free, (*Search).lowerBounds},
	{free, (*Search).subideals},
	{risky, (*Search).squares},
	{risky, (*Search).split},
	{risky, (*Search).shift},
	{risky, (*Search).completeSquare},
	{free, (*Search).cancel},
	{risky, (*Search).hypersurface},
	{risky, (*Search).splitSingularities},
	{risky, (*Search).blowUp},
	{risky, (*Search).splitAny},
	{risky, (*Search).singularHypersurface},
}

// refutation lists the tactics that show a value to be ∞.
var refutation = []tactic{
	{safe, (*Search).unit},
	{safe, (*Search).refactor},
	{safe, (*Search).divide},
	{safe, (*Search).radical},
	{safe, (*Search).dominantTerms},
	{free, (*Search).origin},
	{safe, (*Search).groebner},
	{safe, (*Search).squares},
	{safe, (*Search).splitZeros},
}

func (g *goal) tactics() []tactic {
	switch {
	case len(g.Gens) == 0:
		return []tactic{{safe, (*Search).newton}}
	case g.Gens[0].IsConst():
		return []tactic{{safe, (*Search).unit}}
	case g.purpose == evaluate:
		return evaluation
	}
	return refutation
}

func only(rule proof.Rule) []proof.Rule { return []proof.Rule{rule} }

// baseCase proposes no rule, but adds a move without one.
func (s *Search) baseCase(g *goal) []proof.Rule {
	if s.base == nil || len(g.Gens) == 0 || !g.isPoint() || slices.ContainsFunc(g.Gens, hasConstant) {
		return nil
	}
	if pair := s.base(s.Ring, g.State); !pair.IsInfinite() {
		exact := func([]proof.Interval) proof.Interval { return proof.Interval{Lower: pair, Upper: pair} }
		g.moves = append(g.moves, &move{conclude: exact, detours: g.detours})
	}
	return nil
}

func hasConstant(p mpoly.Poly) bool { return len(p[len(p)-1].Mono) == 0 }

// isPoint reports whether the generators have only local variables.
func (g *goal) isPoint() bool { return !slices.ContainsFunc(mpoly.Vars(g.Gens...), g.IsGlobal) }
