package lp

import (
	"context"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/job"
)

// A constraint with a positive multiplier in an optimal y is tight on the
// whole optimal face. Call such constraints E, and their kernel N. Of the
// other constraints that are tight at the vertex a, call those open that do
// not vanish on N. To decide them, solve
//
//	minimise c·δ  subject to  n·δ ≥ 1 for n open, n·δ ≥ 0 for the other tight n.
//
// Only right-hand sides have changed, so the optimal basis of a is a warm
// start, and every y ≥ 0 of this program is optimal for the original one. As soon
// as one is positive on an open constraint, that joins E, and N shrinks. If the
// optimal y is not, then c·δ = 0: a small step from a along δ stays optimal and
// frees all the open constraints, so the face has the dimension of N. The mean of
// all the y's has support E.
//
// New rows that do not raise the value leave those y's optimal, so E is kept.

// A face is what is known about the optimal face.
type face struct {
	value  *big.Rat
	vertex *vertex      // the last optimal one
	duals  []*vertex    // whose supports make up E
	equal  []linalg.Row // some of E, which span it
	kernel []linalg.Row // a basis of N
	moves  []linalg.Row // its transpose: by variable, the entry of each vector
}

// centre returns the first point of a [Solution] for the rows so far, from an optimal vertex.
func (s *Solver) centre(ctx context.Context, v *vertex) (linalg.Vector, error) {
	f, value := &s.face, s.value(v.a)
	if !num.Equal(value, f.value) {
		*f = face{value: value, duals: []*vertex{v}}
		members := vertex{basis: basis{members: v.members}, y: v.y} // held rows mostly depend on these
		if err := s.narrow(ctx, members.support()); err != nil {
			return linalg.Vector{}, err
		}
	}
	f.vertex = v
	return s.interior(ctx, v)
}

// closeness keeps the points of a face near the first, so that an oracle finds
// few weights that are nearly tight at any of them.
const closeness = 8

// around returns a point of the face near its centre in each direction, which must lie in N.
func (s *Solver) around(ctx context.Context, centre linalg.Vector, directions []linalg.Row) ([]linalg.Vector, error) {
	if len(directions)*s.d > MaxFaceSize {
		return nil, &job.LimitError{What: "numbers in the points that span the optimal face", Limit: MaxFaceSize}
	}
	if len(directions) == 0 {
		return nil, nil
	}
	room := s.room(centre, func(e linalg.Entry) bool { return s.face.moves[e.Col] != nil })
	var points []linalg.Vector
	dense := make([]big.Int, s.d)
	for _, n := range directions {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		clear(dense)
		for _, e := range n {
			dense[e.Col].Set(e.Val)
		}
		points = append(points, s.step(centre, room, linalg.Vector{Num: dense}, closeness))
	}
	return points, nil
}

// generic returns a random direction in N. A row that does not vanish on N rises along it
// or falls, each about as often.
func (f *face) generic(seed int) (direction linalg.Row) {
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	factors := linalg.Ints(len(f.kernel))
	for i := range factors {
		factors[i].SetInt64(rng.Int64N(32)*2 - 31)
	}
	for k, column := range f.moves {
		if column != nil {
			direction = append(direction, linalg.Entry{Col: k, Val: column.Dot(new(big.Int), new(big.Int), factors)})
		}
	}
	return direction
}

// narrow adds constraints to E.
func (s *Solver) narrow(ctx context.Context, constraints []int) (err error) {
	f := &s.face
	for _, i := range constraints {
		f.equal = append(f.equal, s.rows[i].Row)
	}
	if len(f.equal) == s.d && f.moves == nil { // a whole basis
		return nil
	}
	open := make([]bool, s.d) // a variable that is zero on N stays so
	for k := range open {
		open[k] = f.moves == nil || f.moves[k] != nil
	}
	f.kernel, err = linalg.SparseKernel(ctx, f.equal, open)
	f.moves = make([]linalg.Row, s.d)
	for i, n := range f.kernel {
		for _, e := range n {
			f.moves[e.Col] = append(f.moves[e.Col], linalg.Entry{Col: i, Val: e.Val})
		}
	}
	return err
}

// interior completes E, and returns a point in the relative interior of the face.
func (s *Solver) interior(ctx context.Context, corner *vertex) (linalg.Vector, error) {
	f := &s.face
	if len(f.kernel) == 0 {
		return corner.a, nil
	}
	sides := s.tight(corner.a)
	isClosed := func(i int) bool { return sides[i] != 1 }
	narrows := func(v *vertex) bool { return len(slices.DeleteFunc(v.support(), isClosed)) > 0 }
	for v := corner; len(f.kernel) > 0; {
		s.closeVanishing(sides)
		if !narrows(v) {
			// Two gains for each dimension of N mostly find what there is to find.
			var err error
			s.unshift(sides)
			if v, err = s.optimise(ctx, sides, 10+2*len(f.kernel), narrows); err != nil {
				return linalg.Vector{}, err
			}
			if !narrows(v) {
				moves := func(e linalg.Entry) bool { return v.a.Num[e.Col].Sign() != 0 }
				return s.step(corner.a, s.room(corner.a, moves), v.a, 0), nil
			}
		}
		if !slices.Contains(f.duals, v) {
			f.duals = append(f.duals, v)
		}
		if err := s.narrow(ctx, slices.DeleteFunc(v.support(), isClosed)); err != nil {
			return linalg.Vector{}, err
		}
	}
	return corner.a, nil
}

// tight returns the side 1 for each constraint that is tight at a, and no other.
func (s *Solver) tight(a linalg.Vector) []side {
	sides := slices.Repeat([]side{1}, len(s.sides))
	var z big.Int
	for i, b := range s.sides {
		if s.slack(&z, i, b, a).Sign() != 0 {
			sides[i] = absent
		}
	}
	return sides
}

// closeVanishing gives the side 0 to the open constraints that vanish on N.
func (s *Solver) closeVanishing(sides []side) {
	moves, rates := s.face.moves, linalg.Ints(len(s.face.kernel)) // of one constraint along each vector
	for i, b := range sides {
		if b != 1 {
			continue
		}
		for _, e := range s.rows[i].Row {
			for _, n := range moves[e.Col] {
				rates[n.Col].Add(&rates[n.Col], s.product.Mul(e.Val, n.Val))
			}
		}
		sides[i] = 0
		for _, e := range s.rows[i].Row {
			for _, n := range moves[e.Col] {
				if rates[n.Col].Sign() != 0 {
					sides[i] = 1
				}
				rates[n.Col].SetInt64(0)
			}
		}
	}
}

// room returns, for each constraint, 0 if it is tight at the feasible point a or has no entry
// that moves, and otherwise a k > 0 such that its slack exceeds 2^−k.
func (s *Solver) room(a linalg.Vector, moves func(linalg.Entry) bool) []int {
	room := make([]int, len(s.rows))
	var z big.Int
	for i, b := range s.sides {
		if slices.ContainsFunc(s.rows[i].Row, moves) && s.slack(&z, i, b, a).Sign() > 0 {
			room[i] = max(1, a.Den.BitLen()-z.BitLen()+1)
		}
	}
	return room
}

// step moves from a along a direction that violates no tight constraint, by
// so little that no other constraint becomes tight. The length is a power of
// two, which keeps denominators small, and is halved extra more times.
func (s *Solver) step(a linalg.Vector, room []int, direction linalg.Vector, extra int) linalg.Vector {
	var z big.Int
	var shift uint
	for i, k := range room {
		if k > 0 && s.slack(&z, i, 0, direction).Sign() < 0 {
			shift = max(shift, uint(k+z.BitLen()+extra))
		}
	}
	out := linalg.Vector{Num: linalg.Ints(s.d), Den: new(big.Int).Lsh(a.Den, shift)}
	for k := range out.Num {
		out.Num[k].Add(z.Lsh(&a.Num[k], shift), s.product.Mul(&direction.Num[k], a.Den))
	}
	return out.Reduce()
}

// mean averages the multipliers of the rows.
func (s *Solver) mean(duals []*vertex) []Multiplier {
	den := big.NewInt(1) // a multiple of the held ones' denominators too
	for _, v := range duals {
		num.LCM(den, v.y.Den)
	}
	sums := map[int]*big.Int{}
	add := func(i int, y *big.Int) {
		if sums[i] == nil {
			sums[i] = new(big.Int)
		}
		sums[i].Add(sums[i], y)
	}
	var scale, y big.Int
	for _, v := range duals {
		scale.Quo(den, v.y.Den)
		for j, i := range v.members {
			if i >= s.d && v.y.Num[j].Sign() > 0 {
				add(i, y.Mul(&v.y.Num[j], &scale))
			}
		}
		for _, h := range v.held {
			held := h.rat()
			add(h.constraint, y.Mul(held.Num(), y.Quo(den, held.Denom())))
		}
	}
	den.Mul(den, big.NewInt(int64(len(duals))))
	dual := make([]Multiplier, 0, len(sums))
	for _, i := range slices.Sorted(maps.Keys(sums)) {
		dual = append(dual, Multiplier{i - s.d, s.rows[i], new(big.Rat).SetFrac(sums[i], den)})
	}
	return dual
}
