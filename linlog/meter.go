package linlog

import (
	"context"
	"fmt"
	"runtime"

	"github.com/x/sltgeo/job"
)

// A meter lets a recursive computation obey its context and limits, give up
// from any depth, and go deeper than one goroutine's stack allows.
type meter struct {
	ctx                context.Context
	task               string
	limits             job.Limits
	ticks, used, depth int
	done               chan error
}

// metered returns the result of f, or the error with which it gives up. After
// a cancellation f runs on until its next tick.
func metered[T any](ctx context.Context, task string, f func(*meter) T) (T, error) {
	var result, zero T
	m := &meter{ctx: ctx, task: task, limits: job.LimitsOf(ctx), done: make(chan error, 1)}
	go func() {
		m.poll()
		result = f(m)
		m.done <- nil
	}()
	select {
	case <-ctx.Done(): // f may be inside one long operation of math/big
		return zero, cancelled(ctx)
	case err := <-m.done:
		if err != nil {
			return zero, err
		}
		return result, nil
	}
}

// cancelled returns the context's error, if it has one, as this package's.
func cancelled(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return fmt.Errorf("linlog: %w", err)
	}
	return nil
}

// poll gives up after a cancellation.
func (m *meter) poll() { m.check(cancelled(m.ctx)) }

// check gives up if there is an error.
func (m *meter) check(err error) {
	if err != nil {
		m.done <- err
		runtime.Goexit()
	}
}

func (m *meter) failf(format string, args ...any) { m.check(fmt.Errorf("linlog: "+format, args...)) }

func (m *meter) exceed(what string, limit int, hint string) {
	m.failf("%w", &job.LimitError{What: what, Limit: limit, Hint: hint})
}

// tick marks a short piece of work.
func (m *meter) tick() {
	if m.ticks++; m.ticks%64 == 0 {
		m.poll()
		if m.ticks%(1<<16) == 0 {
			job.Report(m.ctx, m.task, m.ticks, 0)
		}
	}
}

// spend marks n pieces of work that may each hold on to some memory.
func (m *meter) spend(n int) {
	m.tick()
	if m.used += n; m.used > m.limits.Terms {
		m.exceed(m.task, m.limits.Terms, "raise job.Limits.Terms")
	}
}

// A level of recursion is spent while it lasts. The unit of spending is about
// a hundred bytes.
const frameCost = 6

// deeper returns f(), called one level deeper and now and then on a fresh
// stack.
func deeper[T any](m *meter, f func() T) T {
	m.spend(frameCost)
	m.depth++
	var result T
	if m.depth%512 != 0 {
		result = f()
	} else {
		results := make(chan T)
		go func() {
			defer close(results)
			results <- f()
		}()
		var ok bool
		if result, ok = <-results; !ok {
			runtime.Goexit()
		}
	}
	m.depth--
	m.used -= frameCost
	return result
}
