package search

import (
	"errors"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/proof"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
)

// conclude draws the conclusion of a move from what is known of its premises.
func (g *goal) conclude(m *move) {
	values, step := make([]proof.Interval, len(m.premises)), &proof.Step{Rule: m.rule}
	for i, premise := range m.premises {
		values[i], step.Premises = premise.value, append(step.Premises, premise.step)
	}
	v := m.conclude(values)
	raises, lowers := v.Lower.Compare(g.value.Lower), g.value.Upper.Compare(v.Upper)
	if raises <= 0 && lowers <= 0 {
		return
	}
	if raises >= 0 {
		g.value.Lower, g.lower = v.Lower, step
	}
	if lowers >= 0 {
		g.value.Upper, g.upper = v.Upper, step
	}
	g.step = step
	if g.lower != g.upper {
		g.step = &proof.Step{Rule: proof.Both{}, Premises: []*proof.Step{g.lower, g.upper}}
	}
}

// canAdvance reports whether g may get further moves.
func (g *goal) canAdvance() bool { return len(g.proposed) > 0 || g.tried < len(g.tactics()) }

// advance makes the next proposed rule a move, or else runs the next tactic.
func (s *Search) advance(g *goal) {
	if len(g.proposed) == 0 {
		t := g.tactics()[g.tried]
		g.tried++
		share := tacticShare
		if t.kind == unproved {
			share = baseCaseShare
		}
		s.within(share, func() {
			s.Charge(1+g.Size()/8, 1)
			g.proposed, g.kind = t.propose(s, g), t.kind
		})
		return
	}
	rule := g.proposed[0]
	g.proposed = g.proposed[1:]
	s.within(ruleShare, func() { s.addMove(g, rule) })
}

// One piece of work may use the limit divided by its share, and is given up if that
// is not enough. A tactic that needs more is nearly always in a swelling computation.
const (
	tacticShare   = 16
	ruleShare     = 8
	baseCaseShare = 2
)

// within runs f with a ring of its own. A limit or a rule that does not hold ends only f.
func (s *Search) within(share int, f func()) {
	allowance := min(max(s.limit/share, firstBudget), s.limit-s.spent)
	s.Ring = mpoly.NewRing(s.ctx, job.LimitError{What: "steps in one move of the search for a proof", Limit: allowance})
	err := func() (err error) {
		defer work.Catch(&err)
		f()
		return nil
	}()
	s.spent += allowance - s.Left()
	var refusal *job.LimitError
	switch {
	case errors.As(err, &refusal):
		if s.Refusal == nil {
			s.Refusal = refusal
		}
	case !errors.Is(err, proof.ErrInvalid):
		work.Abort(err)
	}
}

func (s *Search) addMove(g *goal, rule proof.Rule) {
	inference, err := proof.Apply(s.Ring, rule, g.State)
	work.Abort(err)
	m := &move{rule: rule, conclude: inference.Conclude, detours: g.detours}
	for i, state := range inference.Premises {
		premise := s.goalOf(state, g.purposeOf(rule, i))
		if _, is := rule.(proof.Rename); is {
			premise.renamed = true
		}
		m.premises = append(m.premises, premise)
	}
	if slices.Contains(m.premises, g) {
		return
	}
	g.moves = append(g.moves, m)
	switch g.kind {
	case safe:
		g.tried = len(g.tactics())
	case plan:
		next := m.premises[0]
		if len(g.proposed) > 0 && len(next.moves) == 0 {
			next.proposed, next.kind = g.proposed, plan
		}
		g.proposed, g.tried = nil, len(g.tactics())
	case risky:
		if _, isUpperBound := rule.(proof.SimpleZero); !isUpperBound {
			g.detours++
		}
	}
}

// purposeOf returns the purpose of premise i of a rule.
func (g *goal) purposeOf(rule proof.Rule, i int) purpose {
	if g.purpose == evaluate && !(hasProviso(rule) && i == 0) {
		return evaluate
	}
	if _, is := rule.(proof.Combine); is {
		return min(g.purpose+1, refuteLast)
	}
	return refuteGraded
}

// depthOf returns what a rule adds to the depth. Only those count that can be
// repeated for ever, and a blow-up most, since it branches.
func depthOf(rule proof.Rule) int {
	switch rule.(type) {
	case proof.BlowUp:
		return blowUpDepth
	case proof.Change:
		return 1
	}
	return 0
}

// blowUpDepth lets a path have about three changes of coordinates for each blow-up.
const blowUpDepth = 4

// hasProviso reports whether the first premise of a rule must have the value ∞.
func hasProviso(rule proof.Rule) bool {
	switch rule.(type) {
	case proof.Cancel, proof.Hypersurface, proof.Radical:
		return true
	}
	return false
}

// cutoff returns the lower end that premise i must reach for the move to reach c.
// A multiplicity of 0 asks for a greater λ.
func (m *move) cutoff(i int, c proof.Pair) proof.Pair {
	if c.IsInfinite() || m.premises[i].purpose != evaluate {
		return proof.Pair{}
	}
	switch rule := m.rule.(type) {
	case proof.Power:
		c.Lambda = new(big.Rat).Mul(c.Lambda, big.NewRat(int64(rule.K), 1))
	case proof.Product:
		other := m.premises[1-i].value.Lower
		if other.IsInfinite() || other.Lambda.Cmp(c.Lambda) <= 0 {
			c.M = 0
		}
	case proof.Sum:
		for j, other := range m.premises {
			if lower := other.value.Lower; j != i && !lower.IsInfinite() {
				c = proof.Pair{Lambda: new(big.Rat).Sub(c.Lambda, lower.Lambda), M: c.M - lower.M + 1}
			}
		}
	}
	return c
}
