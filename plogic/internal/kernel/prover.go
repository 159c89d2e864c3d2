package kernel

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/work"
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
func (e *RuleError) Error() string {
	if e == nil {
		return ErrRejected.Error()
	}
	return fmt.Sprintf("rule %s: %v", e.Rule, e.Err)
}

// Unwrap returns the cause and [ErrRejected].
func (e *RuleError) Unwrap() []error {
	if e == nil {
		return []error{ErrRejected}
	}
	return []error{e.Err, ErrRejected}
}

// terms are the arguments of a rule, besides its assumptions and premises.
type terms = []*term.Term

// A prover applies one rule. It leaves by work.Abort, so no failed check can be
// overlooked.
type prover struct {
	call    Call
	rule    string // the name that the user sees
	meter   *work.Meter
	maxBits int
	depth   int
}

func run[T any](ctx context.Context, rule string, c Context, args terms, f func(*prover) T) (result T, err error) {
	ctx = work.NonNil(ctx)
	defer func() {
		if err != nil && err != ctx.Err() && !errors.Is(err, job.ErrLimit) {
			err = &RuleError{rule, err}
		}
	}()
	defer work.Catch(&err)
	limits := job.LimitsOf(ctx)
	meter := work.NewMeter(ctx, job.LimitError{What: "terms in applying a rule", Limit: limits.Terms})
	p := &prover{call: Call{rule, slices.Clone(args)}, rule: rule, meter: meter, maxBits: limits.Bits}
	work.Abort(ctx.Err())
	work.Abort(c.Err())
	return f(p), nil
}

func (p *prover) reject(format string, args ...any) { work.Abort(fmt.Errorf(format, args...)) }

func (p *prover) valid(t *term.Term) *term.Term {
	work.Abort(t.Err())
	return t
}

// join unites sets of variables that must agree on types.
func (p *prover) join(sets ...*term.Env) *term.Env {
	all, err := term.Union(sets...)
	work.Abort(err)
	return all
}

func (p *prover) spend(n int) { work.Abort(p.meter.Spend(n)) }

func (p *prover) tick() { p.spend(1) }

// enter counts one level of recursion, which the caller must take off again.
func (p *prover) enter() {
	p.tick()
	p.depth++
	if p.depth > 2*term.MaxDepth {
		work.Abort(&job.LimitError{What: "levels in a term", Limit: term.MaxDepth})
	}
}

func bits(x *big.Rat) int { return max(x.Num().BitLen(), x.Denom().BitLen()) }

// arithmetic applies a binary operation to constants, within the limit on bits.
func (p *prover) arithmetic(op term.Op, x, y *big.Rat) *big.Rat {
	p.tick()
	work.Abort(p.meter.Tick((bits(x) + bits(y)) / 64)) // long numbers must not delay a cancellation
	switch {
	case op == term.Mul && x == one:
		return y
	case op == term.Mul && y == one:
		return x
	}
	z := term.Arithmetic[op](new(big.Rat), x, y)
	if bits(z) > p.maxBits {
		work.Abort(&job.LimitError{What: "bits in a number", Limit: p.maxBits})
	}
	return z
}

// evaluatePower returns xⁿ, or nil if that is unknown, irrational or too long.
func (p *prover) evaluatePower(x, n *big.Rat) *big.Rat {
	if !n.IsInt() || x.Sign() == 0 && n.Sign() < 0 {
		return nil
	}
	z := term.Power(x, n.Num(), p.maxBits)
	if z == nil || bits(z) > p.maxBits {
		return nil
	}
	p.spend(bits(z) / 64)
	return z
}
