// Package job gives every long call in sltgeo its progress callback and its
// size limits.
//
// Both travel in the call's context, beside its cancellation, so they reach
// the calls that it makes in turn and no signature has to mention them.
package job

import (
	"context"
	"sync"
)

// Progress says how far one task of a long call has come.
type Progress struct {
	Task  string // what is being counted, such as "inputs expanded"
	Done  int
	Total int // 0 when it is not known in advance
}

type progressKey struct{}

// WithProgress returns a context under which long calls report to f. Reports
// may come from any goroutine, but never two at once. A nil f turns them off.
func WithProgress(ctx context.Context, f func(Progress)) context.Context {
	if f == nil {
		return context.WithValue(ctx, progressKey{}, nil)
	}
	var mu sync.Mutex
	return context.WithValue(ctx, progressKey{}, func(p Progress) {
		mu.Lock()
		defer mu.Unlock()
		f(p)
	})
}

// Report passes one Progress to the callback of ctx, if it has one.
func Report(ctx context.Context, task string, done, total int) {
	if f, ok := ctx.Value(progressKey{}).(func(Progress)); ok {
		f(Progress{task, done, total})
	}
}
