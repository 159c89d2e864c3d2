package plogic

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/plogic/internal/term"
)

// A Certificate tells [Check] which rules to apply (Exercise 176.11). It is only
// advice: it names no program, and a wrong one is rejected. It is immutable and
// may share its parts. A mistake in building it is returned by Check.
//
// A step is about the first draw that is left. A certificate may instead leave out
// the steps for all draws of mass 1 that the event does not depend on. It is read in
// both ways, and gives the smaller bound.
type Certificate struct{ s *step }

type step struct {
	rule     string
	numbers  []*term.Term // p of a choice; from and to of a weaken
	event    *term.Term
	premises []*step
	depth    int
	size     int // about how many steps checking takes; it stops growing past MaxSteps
	err      error
}

// forms gives, for each rule, how many premises and numbers it has, whether it
// has many premises instead, and whether it may or must have an event.
var forms = map[string]struct {
	premises, numbers int
	many, may, must   bool
}{
	"ret":        {},
	"assumption": {},
	"bind":       {premises: 2, may: true},
	"choice":     {premises: 2, numbers: 1},
	"cases":      {many: true},
	"if":         {premises: 2},
	"union":      {many: true},
	"weaken":     {premises: 1, numbers: 2},
	"event":      {premises: 1, may: true, must: true},
}

func (s *step) fault() error {
	if s == nil {
		return errors.New("a certificate is the zero value")
	}
	return s.err
}

// by completes and validates a step.
func by(s step, premises ...Certificate) Certificate {
	for _, c := range premises {
		s.err = c.s.fault()
		if s.err != nil {
			return Certificate{&s}
		}
		s.premises, s.depth = append(s.premises, c.s), max(s.depth, c.s.depth+1)
		s.size = min(s.size+c.s.size, MaxSteps+1)
	}
	s.size++
	if len(premises) == 2 && s.skips() {
		s.size = s.premises[1].size
	}
	form, known := forms[s.rule]
	switch n := len(premises); {
	case !known:
		s.err = fmt.Errorf("there is no rule %.40q", s.rule)
	case form.many && n == 0, !form.many && n != form.premises:
		s.err = fmt.Errorf("%s cannot have %d premises", s.rule, n)
	case len(s.numbers) != form.numbers:
		s.err = fmt.Errorf("%s takes %d numbers, not %d", s.rule, form.numbers, len(s.numbers))
	case s.event == nil && form.must, s.event != nil && !form.may:
		s.err = errors.New("an event is needed by the rule event, and allowed only there and in bind")
	case s.depth > MaxDepth:
		s.err = &job.LimitError{What: "levels in a certificate", Limit: MaxDepth}
	}
	for _, t := range s.arguments() {
		if s.err == nil {
			s.err = t.Err()
		}
	}
	return Certificate{&s}
}

// skips reports whether s merely passes over a draw.
func (s *step) skips() bool { return s.rule == "bind" && s.event == nil && s.premises[0].rule == "ret" }

// examinesDraw reports whether s is about the values of the first draw.
func (s *step) examinesDraw() bool {
	if s.rule == "bind" {
		return s.event != nil
	}
	return s.rule == "choice" || s.rule == "cases" || s.rule == "if"
}

func (s *step) arguments() []*term.Term {
	if s.event != nil {
		return []*term.Term{s.event}
	}
	return s.numbers
}

// given turns the zero Term into one that holds its error.
func given(event Term[Bool]) *term.Term {
	if event.t == nil {
		return term.Fail("%w", event.t.Err())
	}
	return event.t
}

// ByRet gives the bound 0 if the event cannot happen under the choices made so
// far, and else 1. It applies [RuleTrivial], so the program need not be a return.
func ByRet() Certificate { return Certificate{ret} }

var ret = &step{rule: "ret", size: 1}

// ByAssumption gives the bound a of an assumption Pr_{x ∼ d}[φ] ≤ a, or = a. Either d
// is the program and the event implies φ, or d is its first draw that matters and the
// event cannot happen unless that draw has φ. Then the masses must be at most 1.
func ByAssumption() Certificate { return by(step{rule: "assumption"}) }

// ByChoice applies [RuleChoice] to the first draw, which must be from coin(p).
func ByChoice(p *big.Rat, ifFalse, ifTrue Certificate) Certificate {
	return by(step{rule: "choice", numbers: []*term.Term{constant(p)}}, ifFalse, ifTrue)
}

// ByCases applies [RuleChoice] to the first draw, with a premise for each of its
// outcomes: it may also be categorical, a return, a score or an observation.
func ByCases(premises ...Certificate) Certificate { return by(step{rule: "cases"}, premises...) }

// ByIf applies [RuleIf] to a conditional that earlier choices have not decided:
// the program, or what it draws from or observes first.
func ByIf(ifFalse, ifTrue Certificate) Certificate { return by(step{rule: "if"}, ifFalse, ifTrue) }

// ByBind applies [RuleBind] with φ = ff. So ByBind(ByRet(), rest) passes over the
// first draw, and rest must hold whatever its value.
func ByBind(first, rest Certificate) Certificate { return by(step{rule: "bind"}, first, rest) }

// ByBindUnless applies [RuleBind] with φ = bad, which names the first draw or
// calls it r. The certificate first bounds bad, and rest may assume that it fails.
func ByBindUnless(bad Term[Bool], first, rest Certificate) Certificate {
	return by(step{rule: "bind", event: given(bad)}, first, rest)
}

// ByUnion applies [RuleUnion]. The event is written in terms of the draws and
// split into its disjuncts, and the premises take one each, in order; the last
// takes all that remain. A premise made by [ByEvent] has its own event instead.
// Nested unions count as one.
func ByUnion(premises ...Certificate) Certificate { return by(step{rule: "union"}, premises...) }

// ByEvent bounds a larger event in place of the one that is asked for. It may
// name draws, and calls the program's result r. A name means the next draw of
// that name, or else the last one that was passed.
func ByEvent(event Term[Bool], c Certificate) Certificate {
	return by(step{rule: "event", event: given(event)}, c)
}

// ByWeaken raises the bound that c gives, which must be at most from, to to.
func ByWeaken(from, to *big.Rat, c Certificate) Certificate {
	return by(step{rule: "weaken", numbers: []*term.Term{constant(from), constant(to)}}, c)
}

// Equal reports whether c and d apply the same rules with the same arguments.
func (c Certificate) Equal(d Certificate) bool {
	same := map[[2]*step]bool{}
	var equal func(s, t *step) bool
	equal = func(s, t *step) bool {
		key := [2]*step{s, t}
		if s != t && !same[key] && s.fault() == nil && t.fault() == nil && s.rule == t.rule {
			same[key] = slices.EqualFunc(s.arguments(), t.arguments(), term.Equal) &&
				slices.EqualFunc(s.premises, t.premises, equal)
		}
		return s == t || same[key]
	}
	return equal(c.s, d.s)
}

// String returns, for example, "choice(1/4, ret, ret)".
func (c Certificate) String() string {
	if err := c.s.fault(); err != nil {
		return "<" + err.Error() + ">"
	}
	var b strings.Builder
	c.s.write(&b)
	if b.Len() > MaxPrinted {
		b.WriteString("…")
	}
	return b.String()
}

func (s *step) write(b *strings.Builder) {
	b.WriteString(s.rule)
	separator := "("
	for _, t := range s.arguments() {
		b.WriteString(separator + t.String())
		separator = ", "
	}
	for _, p := range s.premises {
		if b.Len() > MaxPrinted {
			return
		}
		b.WriteString(separator)
		p.write(b)
		separator = ", "
	}
	if s.premises != nil {
		b.WriteString(")")
	}
}
