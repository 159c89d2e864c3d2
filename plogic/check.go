package plogic

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/plogic/internal/kernel"
	"github.com/x/sltgeo/plogic/internal/term"
)

// MaxSteps bounds the rules that one certificate may apply. A certificate that
// shares its parts can ask for exponentially many, and the derivation keeps each.
const MaxSteps = 1 << 20

func tooManySteps() error {
	return &job.LimitError{What: "steps in checking a certificate", Limit: MaxSteps}
}

// A Claim says that, under the assumptions, Pr_{x ∼ Program}[Event(x)] ≤ Bound.
type Claim[A Type] struct {
	Given   Context             `json:"given"`
	Program Term[Dist[A]]       `json:"program"`
	Event   Term[Func[A, Bool]] `json:"event"` // may be left out if A is Bool: the result is tt
	Bound   *big.Rat            `json:"bound"`
}

// A BoundError rejects a certificate that is valid but proves too little.
type BoundError struct{ Derived, Requested *big.Rat }

// Error gives both bounds.
func (e *BoundError) Error() string {
	if e == nil {
		return "the derived bound exceeds the requested bound"
	}
	derived, requested := constant(e.Derived).Brief(), constant(e.Requested).Brief()
	return fmt.Sprintf("the derived bound %s exceeds the requested bound %s", derived, requested)
}

// Unwrap returns [ErrRejected].
func (e *BoundError) Unwrap() error { return ErrRejected }

// Check derives the claim, as a UPL judgment, by the rules that the certificate
// names (Exercise 176.11). It rejects with a [RuleError] or a [BoundError].
func Check[A Type](ctx context.Context, claim Claim[A], c Certificate) (Judgment, error) {
	ctx = work.NonNil(ctx)
	if claim.Bound == nil {
		return Judgment{}, wrap(errors.New("the claim has no bound; use Derive to find one"))
	}
	j, err := Derive(ctx, claim, c)
	if err != nil {
		return Judgment{}, err
	}
	requested := num.Copy(claim.Bound)
	if derived, err := j.Bound(); err == nil && derived.Cmp(requested) > 0 {
		return Judgment{}, wrap(&BoundError{derived, requested})
	}
	return judgment(raise(ctx, j.j, term.Const(requested)))
}

// Derive is like [Check], but ignores the claim's bound and concludes the one
// that the certificate gives. [Judgment.Bound] returns it.
func Derive[A Type](ctx context.Context, claim Claim[A], c Certificate) (Judgment, error) {
	ctx = work.NonNil(ctx)
	event, identity := claim.Event.t, Identity[A]().t
	if event == nil && typeOf[A]() == term.BoolType {
		event = identity
	} else if event == nil {
		return Judgment{}, wrap(errors.New("the claim has no event"))
	}
	g := goal{result: identity}
	g.Goal = kernel.Goal{Context: claim.Given.c, Program: claim.Program.t, Event: abstraction(event)}
	for _, err := range []error{g.Context.Err(), g.Program.Err(), g.Event.Err(), c.s.fault()} {
		if err != nil {
			return Judgment{}, wrap(err)
		}
	}
	if c.s.size > MaxSteps {
		return Judgment{}, wrap(tooManySteps())
	}
	j, err := readBothWays(ctx, g, c.s)
	if err != nil {
		return Judgment{}, wrap(err)
	}
	h, _ := j.Bound()
	if !h.Context.Equal(g.Context) || !term.Equal(h.Program, g.Program) || !term.Equal(h.Event, g.Event) {
		return judgment(reject(j.Rule(), "the conclusion is not the claim"))
	}
	return Judgment{j}, nil
}

// readBothWays reads a certificate as one that has no steps for idle draws, and as
// one that has. It returns the smaller bound, or else the second reading's error.
func readBothWays(ctx context.Context, g goal, s *step) (*kernel.Judgment, error) {
	brief := checker{ctx: ctx, brief: true}
	j, err := brief.derive(g, s)
	if !brief.passed && (err == nil || errors.Is(err, ErrRejected)) {
		return j, err // the readings agree
	}
	full, fullErr := (&checker{ctx: ctx}).derive(g, s)
	switch {
	case err != nil, ctx.Err() != nil:
		return full, fullErr
	case fullErr != nil:
		return j, nil
	}
	return sharper(full, j), nil
}

// raise weakens the bound of j, unless it is that bound already.
func raise(ctx context.Context, j *kernel.Judgment, to *term.Term) (*kernel.Judgment, error) {
	g, bound := j.Bound()
	if term.Equal(bound, to) {
		return j, nil
	}
	return kernel.Weaken(ctx, j, g.AtMost(to))
}

// A checker works back from a goal to find the premises of each rule, and has
// the kernel apply it. It is not trusted.
type checker struct {
	ctx    context.Context
	steps  int
	brief  bool // the certificate has no steps for idle draws
	passed bool // some draw was passed over for that reason

	// The variables that matter to one event, before each draw that itself matters.
	event *term.Term
	live  map[*term.Term]*term.Env
}

// A goal also knows what the names in a certificate's events mean.
type goal struct {
	kernel.Goal
	result  *term.Term // a λ from the goal's values to the claim's
	renamed *term.Env  // the draws that were passed under fresh names
}

// r is the name of a result in events, which no draw may keep.
var r = kernel.Result(0, 1, term.UnitType)

func reject(rule, format string, args ...any) (*kernel.Judgment, error) {
	return nil, &RuleError{Rule: rule, Err: fmt.Errorf(format, args...)}
}

func (c *checker) count() error {
	c.steps++
	if c.steps > MaxSteps {
		return tooManySteps()
	} else if c.steps%256 == 0 {
		job.Report(c.ctx, "certificate steps checked", c.steps, 0)
	}
	return c.ctx.Err()
}

func (c *checker) derive(g goal, s *step) (*kernel.Judgment, error) {
	if err := c.count(); err != nil {
		return nil, err
	}
	switch s.rule {
	case "ret":
		return kernel.Trivial(c.ctx, g.Goal)
	case "weaken":
		j, err := c.derive(g, s.premises[0])
		for i := 0; i < len(s.numbers) && err == nil; i++ {
			j, err = raise(c.ctx, j, s.numbers[i])
		}
		return j, err
	}
	head, err := kernel.Head(c.ctx, g.Context, g.Program)
	if err != nil {
		return nil, err
	}
	if c.brief && s.examinesDraw() {
		if j, err := c.passIdle(g, head, s); j != nil || err != nil {
			return j, err
		}
	}
	switch {
	case s.rule == "assumption":
		j, err := c.assumption(g, head)
		if !errors.Is(err, ErrRejected) {
			return j, err
		} else if later, laterErr := c.passIdle(g, head, s); later != nil || laterErr != nil {
			return later, laterErr
		}
		return nil, err
	case s.rule == "bind":
		return c.bind(g, head, s)
	case s.rule == "union", s.rule == "event":
		return c.union(g, head, s)
	case s.rule == "if" && head.Op == term.If:
		return c.branch(g, head.Args[0], s)
	}
	e, err := kernel.First(c.ctx, g.Context, head)
	if err != nil {
		return nil, err
	}
	switch d := e.Args[0]; {
	case s.rule == "cases":
	case d.Op == term.Return && head.Op == term.Bind:
		return c.choice(g, e, []*step{s}) // a definition needs no step of its own
	case s.rule == "if" && d.Op == term.If, s.rule == "if" && d.Op == term.Observe && d.Outcomes() == nil:
		return c.branch(g, d.Args[0], s)
	case s.rule == "if":
		return reject("If", "%s does not begin with an undecided conditional", head.Brief())
	case d.Op != term.Coin || !term.Equal(d.Args[0], s.numbers[0]):
		return reject("Choice", "the certificate has coin(%s) where the program has %s",
			s.numbers[0].Brief(), d.Brief())
	}
	return c.choice(g, e, s.premises)
}

// taken returns the names that a draw must avoid. If they disagree on a type,
// the kernel will say so.
func (g goal) taken() *term.Env {
	all, _ := term.Union(g.Context.Free(), g.Event.Free, g.result.Free, r.Free)
	return all
}

// pass returns the goal for what follows the first draw of e, and the variable
// that holds the draw.
func (g goal) pass(e *term.Term, taken *term.Env) (goal, *term.Term) {
	x := term.Fresh(e.X.Name, e.X.Type, g.taken(), e.Free, taken)
	g.Program, g.renamed = e.At(x), g.renamed.Without(e.X.Name)
	if x.Name != e.X.Name {
		g.renamed = g.renamed.With(e.X.Name, x)
	}
	return g, x
}

func (c *checker) choice(g goal, e *term.Term, steps []*step) (j *kernel.Judgment, err error) {
	outcomes := e.Args[0].Outcomes()
	rest, x := g.pass(e, nil)
	premises := make([]*kernel.Judgment, len(steps))
	for i := 0; i < len(steps) && len(steps) == len(outcomes); i++ { // or else the kernel says what is wrong
		rest.Context = g.Context.Given(x, outcomes[i].Value)
		premises[i], err = c.derive(rest, steps[i])
		if err != nil {
			return nil, err
		}
	}
	return kernel.Choice(c.ctx, g.Context, g.Program, x, premises...)
}

func (c *checker) branch(g goal, condition *term.Term, s *step) (j *kernel.Judgment, err error) {
	var premises [2]*kernel.Judgment
	for i, assumption := range []*term.Term{term.New(term.Not, condition), condition} {
		side := g
		side.Context = g.Context.Assume(assumption)
		premises[i], err = c.derive(side, s.premises[i])
		if err != nil {
			return nil, err
		}
	}
	return kernel.If(c.ctx, g.Context, g.Program, condition, premises[0], premises[1])
}

func (c *checker) bind(g goal, e *term.Term, s *step) (*kernel.Judgment, error) {
	if e.Op != term.Bind {
		return reject("Bind", "%s is not a bind", e.Brief())
	}
	// Draws that are merely passed over take one rule between them.
	rest, n, taken := g, 0, g.taken()
	for rest.Program = e; s.skips(); n++ {
		e := rest.Program
		if e.Op != term.Bind || taken.Has(e.X.Name) {
			break
		}
		rest.Program, rest.renamed, s = e.Body(), rest.renamed.Without(e.X.Name), s.premises[1]
	}
	if n > 0 {
		j, err := c.derive(rest, s)
		if err != nil {
			return nil, err
		}
		return kernel.Skip(c.ctx, g.Program, n, j)
	}
	bad := term.False
	if s.event != nil {
		bad = s.event
	}
	// The draw's own name may be taken, but no other name in the event.
	rest, x := g.pass(e, bad.Free.Without(e.X.Name))
	bad = bad.Subst(rest.renamed.With(r.Name, x))
	first := goal{result: term.Binder(term.Lambda, x, x), renamed: g.renamed}
	first.Goal = kernel.Goal{Context: g.Context, Program: e.Args[0], Event: term.Binder(term.Lambda, x, bad)}
	if err := first.Event.Err(); err != nil {
		return reject("Bind", "%w", err)
	}
	j1, err := c.derive(first, s.premises[0])
	if err != nil {
		return nil, err
	}
	rest.Context = g.Context.Assume(term.New(term.Not, bad))
	j2, err := c.derive(rest, s.premises[1])
	if err != nil {
		return nil, err
	}
	return kernel.Bind(c.ctx, g.Program, x, j1, j2)
}
