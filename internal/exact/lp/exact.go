package lp

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/work"
)

// The guide's basis is solved exactly. If it is not optimal, the guide is shown
// what it missed (refine.go) and tries again. If that does not soon succeed, the
// dual simplex method goes on in exact arithmetic, from the last basis that was
// proved to have y ≥ 0. After a few pivots the guide has another turn, but each exact
// turn is longer than the last, so one of them reaches the end if the guide never does.
//
// An exact pivot takes the most violated constraint, but after one that gained nothing
// the first. A cycle would therefore consist of Bland's pivots alone, and there is
// none; held multipliers only ever become fewer.

// A basis has d independent constraints. Other constraints may have a multiplier
// too, which is held at a given number.
type basis struct {
	members []int
	held    []heldMultiplier
}

// isLike reports whether two bases have the same members, and equally many held multipliers.
func (b basis) isLike(c basis) bool {
	sorted := func(b basis) []int { return slices.Sorted(slices.Values(b.members)) }
	return len(b.held) == len(c.held) && slices.Equal(sorted(b), sorted(c))
}

// A heldMultiplier is mantissa·2^exponent, and positive.
type heldMultiplier struct {
	constraint int
	mantissa   int64
	exponent   int
}

// A vertex is an exactly solved basis. The multipliers y of its members, with
// those that are held, combine the normals to the cost.
type vertex struct {
	basis
	lu   *linalg.LU
	a, y linalg.Vector
}

// refinements is how often in a row the guide may miss the optimum. Each attempt
// reveals one more level of tiny differences, and more than ten are rare.
const refinements = 40

// unlimited is a number of pivots that is never reached.
const unlimited = math.MaxInt

// optimise returns an optimal vertex for the right-hand sides. If enough is not nil,
// it also stops at a vertex with y ≥ 0 that enough accepts, for which it looks
// whenever the guide has made so many pivots that move y.
func (s *Solver) optimise(ctx context.Context, sides []side, gains int, enough func(*vertex) bool) (*vertex, error) {
	isEnd := func(v *vertex) bool { return (enough != nil && enough(v)) || s.entering(v, sides, true) < 0 }
	for pivots := 2; ; pivots *= 2 {
		v, err := s.follow(ctx, sides, gains, isEnd)
		if v != nil || err != nil {
			return v, err
		}
		v, err = s.pivotExactly(ctx, sides, pivots)
		if err != nil {
			return nil, err
		}
		s.refine(ctx, v, sides)
		if isEnd(v) {
			return v, nil
		}
	}
}

// follow is a turn of the guide. It returns a vertex with y ≥ 0 that isEnd accepts, or nil.
func (s *Solver) follow(ctx context.Context, sides []side, gains int, isEnd func(*vertex) bool) (*vertex, error) {
	for attempt := 0; attempt < refinements && !s.unguided; attempt++ {
		before := s.guide.pivots
		s.guide.optimise(ctx, s.allowance, gains)
		if s.guide.pivots >= s.allowance {
			return nil, errAllowance
		}
		if attempt > 1 && s.guide.pivots == before {
			break
		}
		v := &vertex{basis: s.guide.proposal()}
		// Rounding can leave the guide with a bound that this program lacks, or with rows
		// that depend on each other.
		if slices.ContainsFunc(v.members, func(i int) bool { return sides[i] == absent }) {
			v.basis = s.safe
		}
		err := s.solve(ctx, v, sides)
		if errors.Is(err, linalg.ErrSingular) {
			v.basis = s.safe
			err = s.solve(ctx, v, sides)
		}
		if err != nil {
			return nil, err
		}
		if v.isDualFeasible() {
			circling := attempt > 1 && v.isLike(s.safe)
			s.safe = v.basis
			if isEnd(v) {
				return v, nil
			}
			if circling {
				break
			}
		}
		s.refine(ctx, v, sides)
	}
	return nil, nil
}

// pivotExactly goes from the safe basis to an optimal one, or as far as so many pivots lead.
func (s *Solver) pivotExactly(ctx context.Context, sides []side, pivots int) (*vertex, error) {
	v := &vertex{basis: basis{slices.Clone(s.safe.members), slices.Clone(s.safe.held)}}
	for stalled := false; ; pivots-- {
		if err := s.solve(ctx, v, sides); err != nil {
			return nil, err
		}
		i := s.entering(v, sides, stalled)
		if i < 0 || pivots == 0 {
			s.safe = v.basis
			return v, nil
		}
		gained, err := s.pivot(ctx, v, i, sides[i])
		if err != nil {
			return nil, err
		}
		stalled = !gained
	}
}

// solve finds the point and the multipliers of a basis.
func (s *Solver) solve(ctx context.Context, v *vertex, sides []side) (err error) {
	rows, b := make([]linalg.Row, s.d), linalg.Ints(s.d)
	for j, i := range v.members {
		rows[j] = s.rows[i].Row
		b[j].SetInt64(int64(sides[i]))
	}
	if v.lu, err = linalg.Factor(ctx, rows); err != nil {
		return err
	}
	rest := s.costLess(v.held)
	half := func(_, i int) (err error) {
		if i == 0 {
			v.a, err = v.lu.Solve(ctx, b)
		} else {
			v.y, err = v.lu.SolveLeft(ctx, rest.Num)
		}
		return err
	}
	if s.isLarge() {
		err = work.For(ctx, "", 2, half)
	} else {
		err = cmp.Or(half(0, 0), half(0, 1))
	}
	if err == nil {
		v.y.Den.Mul(v.y.Den, rest.Den)
	}
	return err
}

// costLess returns what the held multipliers leave of the cost.
func (s *Solver) costLess(held []heldMultiplier) linalg.Vector {
	if len(held) == 0 {
		return s.cost
	}
	shift := 0
	for _, h := range held {
		shift = max(shift, -h.exponent)
	}
	rest := linalg.Vector{Num: linalg.Ints(s.d), Den: new(big.Int).Lsh(s.cost.Den, uint(shift))}
	for k := range rest.Num {
		rest.Num[k].Lsh(&s.cost.Num[k], uint(shift))
	}
	var y big.Int
	for _, h := range held {
		y.Mul(y.SetInt64(h.mantissa), s.cost.Den)
		y.Lsh(&y, uint(shift+h.exponent))
		for _, e := range s.rows[h.constraint].Row {
			rest.Num[e.Col].Sub(&rest.Num[e.Col], s.product.Mul(&y, e.Val))
		}
	}
	return rest
}

func (h heldMultiplier) rat() *big.Rat {
	top, bottom := big.NewInt(h.mantissa), big.NewInt(1)
	top.Lsh(top, uint(max(h.exponent, 0)))
	return new(big.Rat).SetFrac(top, bottom.Lsh(bottom, uint(max(-h.exponent, 0))))
}

func (v *vertex) isDualFeasible() bool {
	for j := range v.y.Num {
		if v.y.Num[j].Sign() < 0 {
			return false
		}
	}
	return true
}

// support returns the constraints with a positive multiplier.
func (v *vertex) support() (constraints []int) {
	for j, i := range v.members {
		if v.y.Num[j].Sign() > 0 {
			constraints = append(constraints, i)
		}
	}
	for _, h := range v.held {
		constraints = append(constraints, h.constraint)
	}
	return constraints
}

// slack sets z to the numerator of the slack of constraint i at a.
func (s *Solver) slack(z *big.Int, i int, b side, a linalg.Vector) *big.Int {
	s.rows[i].Row.Dot(z, &s.product, a.Num)
	if b == 1 {
		z.Sub(z, a.Den)
	}
	return z
}

// entering returns a constraint that keeps v from being optimal, or −1: one that
// has a held multiplier and is not tight, or the first or the most violated one.
func (s *Solver) entering(v *vertex, sides []side, first bool) int {
	var z, least big.Int
	for _, h := range v.held {
		if s.slack(&z, h.constraint, sides[h.constraint], v.a).Sign() != 0 {
			return h.constraint
		}
	}
	worst := -1
	for i, b := range sides {
		if b == absent || s.slack(&z, i, b, v.a).Cmp(&least) >= 0 {
			continue
		}
		if first {
			return i
		}
		worst = i
		least.Set(&z)
	}
	return worst
}

// pivot moves the multiplier of constraint i, up if it is violated and down if it
// is slack, until some multiplier is zero. On the way up one will be, because the
// program is feasible. It reports whether the move had any length.
func (s *Solver) pivot(ctx context.Context, v *vertex, i int, b side) (gained bool, err error) {
	normal := linalg.Ints(s.d)
	for _, e := range s.rows[i].Row {
		normal[e.Col].Set(e.Val)
	}
	rates, err := v.lu.SolveLeft(ctx, normal)
	if err != nil {
		return false, err
	}
	direction := -s.slack(new(big.Int), i, b, v.a).Sign()
	leaving := -1
	var step *big.Rat
	for j, member := range v.members {
		if rates.Num[j].Sign() != direction {
			continue
		}
		ratio := new(big.Rat).Quo(v.y.At(j), rates.At(j))
		ratio.Abs(ratio)
		if leaving < 0 || cmp.Or(ratio.Cmp(step), member-v.members[leaving]) < 0 {
			leaving, step = j, ratio
		}
	}
	n := slices.IndexFunc(v.held, func(h heldMultiplier) bool { return h.constraint == i })
	if n >= 0 {
		held := v.held[n].rat()
		v.held = slices.Delete(v.held, n, n+1)
		if direction < 0 && (leaving < 0 || held.Cmp(step) <= 0) {
			return true, nil
		}
	}
	v.members[leaving] = i
	return step.Sign() > 0, nil
}
