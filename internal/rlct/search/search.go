// Package search looks for proofs of thresholds. It proposes rules, and only
// [proof.Apply] draws conclusions from them, so a mistake here can cost time or
// exactness, but cannot give a wrong interval.
//
// The states that have been met form a graph of goals. A goal keeps the best
// interval proved so far, and the moves that its tactics have proposed, each a rule
// with a goal for every premise. Equal states share a goal, and states are renamed
// to a canonical form so that symmetric charts are equal.
//
// The graph is searched depth first, in passes with growing budgets. A goal is left
// when it is exact, or when its lower end reaches the cutoff, a pair above which
// its value does not matter to the root. The tactics are ordered by how often they
// are right, and a pass limits the detours on a path: the moves that are taken
// although an earlier one exists.
package search

import (
	"context"
	"math"
	"slices"

	"github.com/x/sltgeo/internal/exact/lp"
	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/proof"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
)

// A Search holds the graph for one problem.
type Search struct {
	mpoly.Ring // of the tactic that is running
	ctx        context.Context
	limit      int
	spent      int
	root       *goal
	goals      map[uint64][]*goal
	factored   map[uint64][]factorisation
	solver     lp.Solver
	passes     int
	exhausted  bool
	cutoff     proof.Pair
	base       BaseCase
	// Refusal is the first limit that stopped a tactic.
	Refusal *job.LimitError
}

type goal struct {
	*proof.State
	purpose      purpose
	value        proof.Interval
	lower, upper *proof.Step // prove the ends of the value
	step         *proof.Step // proves both
	moves        []*move
	tried        int          // how many tactics have run
	proposed     []proof.Rule // by the last of them, and not yet applied
	kind         kind         // of that tactic
	detours      int          // what the next move will cost
	active       bool
	renamed      bool
	failure      *failure // the last one
	factors      [][]mpoly.Factor
}

// A purpose selects the tactics of a goal.
type purpose int

const (
	evaluate purpose = iota
	// The other goals ask only whether the value is ∞. They differ in which
	// Gröbner basis comes next.
	refuteGraded
	refuteLex
	refuteLast
)

type move struct {
	rule     proof.Rule
	conclude func([]proof.Interval) proof.Interval
	premises []*goal
	detours  int
}

// A visit is the effort that a goal is given.
type visit struct {
	cutoff         proof.Pair
	depth, detours int
	until          int  // the value of Search.spent at which it ends
	orNothing      bool // a value below the cutoff is of no use
}

// An outcome says why a visit left its goal open.
type outcome struct {
	starved bool // its budget ended
	pruned  bool // it reached its limit on depth or on detours
}

// A failure is a visit that left its goal open, although its budget was enough.
type failure struct {
	visit
	outcome
	pass int
}

// covers reports whether a visit would fail likewise. A greater depth counts only in
// a later pass, or a goal would be searched again on every shorter path to it.
func (f *failure) covers(v visit, pass int) bool {
	if f == nil || f.cutoff.Compare(v.cutoff) > 0 {
		return false
	}
	return !f.pruned || f.pass == pass && f.detours >= v.detours
}

// A BaseCase finds the value of some states whose variables are all local, by means
// that leave no proof. It returns ∞ for the others.
type BaseCase func(mpoly.Ring, *proof.State) proof.Pair

// New returns a search from a state, with the work that it may do in all. It ends
// early if the value is at least the cutoff. With a base case, which may be nil, it
// reaches more states, but its steps may lack a rule.
func New(ctx context.Context, state *proof.State, limit int, cutoff proof.Pair, base BaseCase) *Search {
	s := &Search{
		ctx: ctx, limit: limit, cutoff: cutoff, base: base,
		goals: map[uint64][]*goal{}, factored: map[uint64][]factorisation{},
	}
	s.root = s.goalOf(state, evaluate)
	return s
}

// Offer applies a rule without premises to the root, outside the limit.
func (s *Search) Offer(rule proof.Rule) error {
	inference, err := proof.Apply(mpoly.NewRing(s.ctx, job.LimitError{Limit: math.MaxInt}), rule, s.root.State)
	if err == nil {
		s.root.conclude(&move{rule: rule, conclude: inference.Conclude})
	}
	return err
}

// Done reports whether the root is exact, or has reached the cutoff.
func (s *Search) Done() bool { return s.root.settles(s.cutoff) }

// Result returns the interval proved so far, and its proof.
func (s *Search) Result() (proof.Interval, *proof.Step) { return s.root.value, s.root.step }

// Spent returns the work done so far.
func (s *Search) Spent() int { return s.spent }

// firstBudget is that of the first pass, which settles most problems.
const firstBudget = 1 << 17

// Run searches until the root is exact, no move is left, or the work done in all
// reaches until. Its only error is the context's.
func (s *Search) Run(until int) (err error) {
	defer work.Catch(&err)
	if s.passes == 0 && s.spent < until {
		// On a large state, such as a dense definite form, the tactics that come before the
		// base case can use up all the work. So the root tries it first.
		s.within(baseCaseShare, func() { s.baseCase(s.root) })
	}
	for ; !s.Done() && !s.exhausted && s.spent < until; s.passes++ {
		// Each round has a pass with no detour, one with a few on half the budget, and one with
		// more on a quarter. The next round doubles the budgets, and allows one more blow-up.
		const firstBlowUps, lastRound = 3, 30 // no budget overflows
		round, kind := min(s.passes/3, lastRound), s.passes%3
		budget := min(int64(firstBudget)<<round>>kind, int64(until-s.spent))
		result := s.improve(s.root, visit{
			cutoff:  s.cutoff,
			depth:   blowUpDepth*(firstBlowUps+round) + len(s.root.Vars),
			detours: kind * (1 + round/2),
			until:   s.spent + int(budget),
		})
		s.exhausted = result == outcome{}
		s.spent++
		job.Report(s.ctx, "steps in the search for a proof", min(s.spent, s.limit), s.limit)
	}
	return s.ctx.Err()
}

func (s *Search) goalOf(state *proof.State, p purpose) *goal {
	hash := uint64(p)
	for _, g := range slices.Concat(state.Gens, state.NonZero) {
		hash = mpoly.Mix(hash, g.Hash())
	}
	for x := range state.Vars {
		hash = mpoly.Mix(hash, colourOf(state, x))
	}
	for _, g := range s.goals[hash] {
		if g.purpose == p && g.Equal(state) {
			return g
		}
	}
	g := &goal{State: state, purpose: p, value: proof.Unknown}
	s.goals[hash] = append(s.goals[hash], g)
	return g
}

// settles reports whether nothing more needs to be known about g.
func (g *goal) settles(cutoff proof.Pair) bool {
	if g.purpose != evaluate && !g.value.Upper.IsInfinite() {
		return true
	}
	return g.value.Lower.Compare(cutoff.Min(g.value.Upper)) >= 0
}

// ends reports whether a visit to g has nothing left to do.
func (g *goal) ends(v visit) bool {
	return g.settles(v.cutoff) || v.orNothing && g.value.Upper.Compare(v.cutoff) < 0
}

// improve narrows the interval of g, and proposes moves as it needs them.
func (s *Search) improve(g *goal, v visit) (result outcome) {
	if g.active || g.ends(v) {
		return result
	}
	if g.failure.covers(v, s.passes) {
		return outcome{pruned: g.failure.pruned}
	}
	g.active = true
	defer func() { g.active = false }()
	for i := 0; !g.ends(v); i++ {
		s.spent += visitWork
		for i == len(g.moves) && g.canAdvance() {
			if s.spent >= v.until {
				return outcome{starved: true}
			}
			if g.detours > v.detours {
				result.pruned = true
				break
			}
			s.advance(g)
		}
		if i == len(g.moves) {
			break
		}
		m, share := g.moves[i], v
		share.detours -= m.detours
		if share.detours < 0 {
			result.pruned = true
			break
		}
		if v.detours > m.detours && g.canAdvance() {
			share.until = s.part(v, 3, 4) // leave something for the next move
		}
		result.add(s.follow(g, m, share))
	}
	if g.ends(v) {
		return outcome{}
	}
	if !result.starved {
		g.failure = &failure{v, result, s.passes}
	}
	return result
}

// leastShare is the budget that is not divided further, since a smaller one would go
// on the way down to the open goals.
const leastShare = 1 << 15

// part returns the end of a visit that gets a fraction of what is left of v.
func (s *Search) part(v visit, numerator, denominator int) int {
	return min(v.until, s.spent+max(leastShare, (v.until-s.spent)/denominator*numerator))
}

// visitWork is the cost of looking at a move or at a premise.
const visitWork = 2

func (o *outcome) add(other outcome) {
	o.starved, o.pruned = o.starved || other.starved, o.pruned || other.pruned
}

// follow improves the premises of a move. Each gets half of what is left, so that
// an endless one does not starve the others, and they are visited again for as long
// as one is starved or the cutoff falls.
func (s *Search) follow(g *goal, m *move, v visit) (result outcome) {
	g.conclude(m)
	v.depth -= depthOf(m.rule)
	_, isSubideal := m.rule.(proof.Subideal)
	if v.depth < 0 || isSubideal && v.cutoff.Min(g.value.Upper).IsInfinite() {
		return outcome{pruned: true}
	}
	for again := true; again; {
		result = outcome{}
		before := g.value.Upper
		for i, premise := range m.premises {
			s.spent += visitWork
			if s.spent >= v.until {
				return outcome{starved: true}
			}
			share := v
			share.cutoff = m.cutoff(i, v.cutoff.Min(g.value.Upper))
			isOtherOpen := func(p *goal) bool { return p.alias() != premise.alias() && !p.settles(share.cutoff) }
			if slices.ContainsFunc(m.premises[i+1:], isOtherOpen) {
				share.until = s.part(v, 1, 2)
			}
			switch m.rule.(type) {
			case proof.Subideal:
				share.orNothing = true
			case proof.Sum, proof.Product, proof.Hypersurface:
				share.orNothing = false
			}
			result.add(s.improve(premise, share))
			g.conclude(m)
			if g.ends(v) {
				return outcome{}
			}
			if hasProviso(m.rule) && i == 0 && !premise.value.IsInfinite() {
				break
			}
		}
		cutoffFell := g.value.Upper.Compare(before) < 0
		mayGain := result.starved || cutoffFell
		again = mayGain && len(m.premises) > 1 && s.spent < v.until
	}
	return result
}

// alias returns the goal to which g has been renamed, or g.
func (g *goal) alias() *goal {
	if len(g.moves) > 0 {
		if _, is := g.moves[0].rule.(proof.Rename); is {
			return g.moves[0].premises[0]
		}
	}
	return g
}

// Exhausted reports whether more work would be of no use.
func (s *Search) Exhausted() bool { return s.exhausted }
