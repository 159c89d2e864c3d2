package kernel

import (
	"context"
	"errors"
	"fmt"

	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/plogic/internal/term"
)

var (
	// ErrRejected matches every refusal of a rule for a reason of logic.
	ErrRejected = errors.New("rejected")
	// ErrUndecided reports a side condition that is neither proved nor refuted.
	ErrUndecided = errors.New("cannot be decided")
)

// A RuleError says that a rule does not apply.
type RuleError struct {
	Rule string // such as "Union"
	Err  error  // the cause
}

// Error names the rule and gives the cause.
func (e *RuleError) Error() string { return fmt.Sprintf("rule %s: %v", e.Rule, e.Err) }

// Unwrap returns the cause and [ErrRejected].
func (e *RuleError) Unwrap() []error { return []error{e.Err, ErrRejected} }

// A prover applies one rule. It leaves by a panic that only run recovers, so no
// failed check can be overlooked.
type prover struct {
	ctx          context.Context
	rule         string
	limits       job.Limits
	steps, depth int
}

type failure struct{ error }

func run[T any](ctx context.Context, rule string, c Context, f func(*prover) T) (result T, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			if err = r.error; err != ctx.Err() && !errors.Is(err, job.ErrLimit) {
				err = &RuleError{rule, err}
			}
		default:
			panic(r)
		}
	}()
	p := &prover{ctx: ctx, rule: rule, limits: job.LimitsOf(ctx)}
	p.abort(ctx.Err())
	p.abort(c.Err())
	return f(p), nil
}

// abort ends the rule, unless err is nil.
func (p *prover) abort(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func (p *prover) reject(format string, args ...any) { p.abort(fmt.Errorf(format, args...)) }

func (p *prover) valid(t *term.Term) *term.Term {
	p.abort(t.Err())
	return t
}

// join unites sets of variables that must agree on types.
func (p *prover) join(sets ...*term.Env) *term.Env {
	all, err := term.Union(sets...)
	p.abort(err)
	return all
}

func (p *prover) tick() {
	if p.steps++; p.steps > p.limits.Terms {
		p.abort(&job.LimitError{What: "terms in deciding a side condition", Limit: p.limits.Terms})
	}
	p.abort(p.ctx.Err())
}

// enter counts one level of recursion, which the caller must take off again.
func (p *prover) enter() {
	p.tick()
	if p.depth++; p.depth > 2*term.MaxDepth {
		p.abort(&job.LimitError{What: "levels in a term", Limit: term.MaxDepth})
	}
}
