package syndrome

import (
	"cmp"
	"context"
	"math/big"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/program"
	"github.com/x/sltgeo/internal/engine/series"
	"github.com/x/sltgeo/internal/work"
)

// Count returns A^s(x) of Definition 5.8: how many syndromes of weight s
// change the output on the named input. It enumerates nothing.
func (m *Model) Count(ctx context.Context, input string, s Weight) (*big.Int, error) {
	inside, i, err := m.openInput(input)
	if err != nil {
		return nil, err
	}
	return count(work.NonNil(ctx), inside, i, s, inside.Wrong(i))
}

// CountOutput returns A^s_τ of (64): how many syndromes of weight s give the
// named output on the named input.
func (m *Model) CountOutput(ctx context.Context, input string, s Weight, output string) (*big.Int, error) {
	inside, i, err := m.openInput(input)
	if err != nil {
		return nil, err
	}
	outputs := inside.Circuit.Set(inside.Circuit.Output())
	tau := outputs.Index(output)
	if tau < 0 {
		return nil, failf("the output %q is none of %q", output, outputs.Names())
	}
	return count(work.NonNil(ctx), inside, i, s, inside.Outputs()[tau:tau+1])
}

func count(ctx context.Context, m *core.Model, input int, s Weight, targets []program.Slot) (*big.Int, error) {
	box, err := series.NewBox(ctx, m, s.All())
	if err != nil {
		return nil, fail(err)
	}
	counts, err := box.NewCounter(ctx, m.Circuit.Degrees()).Count(input, targets)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, fail(err)
	}
	return &counts[box.Len-1], nil
}
