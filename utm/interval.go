package utm

import (
	"context"
	"fmt"
	"math/big"

	"github.com/x/sltgeo/internal/engine/eval"
	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/syndrome"
)

// An Interval holds an exact value between Lo and Hi, both included.
type Interval struct {
	Lo *big.Rat `json:"lo"`
	Hi *big.Rat `json:"hi"`
}

// Contains reports whether Lo ≤ x ≤ Hi.
func (i Interval) Contains(x *big.Rat) bool {
	if i.Lo == nil || i.Hi == nil || x == nil {
		return false
	}
	return i.Lo.Cmp(x) <= 0 && x.Cmp(i.Hi) <= 0
}

// Equal reports whether the two have the same ends.
func (i Interval) Equal(o Interval) bool { return num.Equal(i.Lo, o.Lo) && num.Equal(i.Hi, o.Hi) }

// String shows the ends as decimals, rounded outwards just past the place where
// they part. An interval of width zero shows its fraction.
func (i Interval) String() string {
	if i.Lo == nil || i.Hi == nil {
		return "no interval"
	}
	width := new(big.Rat).Sub(i.Hi, i.Lo)
	if width.Sign() == 0 {
		return fmt.Sprintf("[%s, %[1]s]", i.Lo.RatString())
	}
	zeroBits := max(0, width.Denom().BitLen()-width.Num().BitLen())
	places := 1 + zeroBits*30103/100000 // times log₁₀ 2
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil)
	round := func(x *big.Rat, sign int64) string { // down for 1, up for −1
		n := big.NewInt(sign)
		n.Mul(n, x.Num()).Mul(n, scale).Div(n, x.Denom()).Mul(n, big.NewInt(sign))
		return new(big.Rat).SetFrac(n, scale).FloatString(places)
	}
	return "[" + round(i.Lo, 1) + ", " + round(i.Hi, -1) + "]"
}

// OutputInterval encloses each probability of [Output] in an interval of width
// at most 2^−bits. Its numbers grow by only a few bits with each step.
func OutputInterval(
	ctx context.Context, model *syndrome.Model, input string, point []*big.Rat, bits int,
) ([]Interval, error) {
	ctx = work.NonNil(ctx)
	w, q, err := askOutput(model, input, point)
	if err != nil {
		return nil, fail(err)
	}
	out, err := intervals(ctx, w, q, bits)
	if err != nil {
		return nil, fail(err)
	}
	return out[0], nil
}

// HInterval encloses [H] in an interval of width at most 2^−bits.
func HInterval(ctx context.Context, model *syndrome.Model, point []*big.Rat, bits int) (Interval, error) {
	w, err := atPoint(model, point)
	if err != nil {
		return Interval{}, fail(err)
	}
	h, err := w.HInterval(work.NonNil(ctx), bits)
	return Interval(h), fail(err)
}

func intervals(ctx context.Context, w *eval.Rational, q eval.Query[*big.Int], bits int) ([][]Interval, error) {
	roots, err := w.Intervals(ctx, q, bits)
	out := make([][]Interval, len(roots))
	for i, root := range roots {
		out[i] = make([]Interval, len(root))
		for v, p := range root {
			out[i][v] = Interval(p)
		}
	}
	return out, err
}
