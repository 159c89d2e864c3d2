package lp

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/linalg"
)

// MaxVariables bounds the variables of a program. Even on the sparsest rows,
// the time to solve it grows with their square.
const MaxVariables = 1 << 15

// MaxFaceSize bounds the variables times the dimension of a face that is
// explored. That many exact numbers take about a gibibyte.
const MaxFaceSize = 1 << 23

// MaxCutBytes bounds the memory of the rows that are kept from an oracle.
const MaxCutBytes = 1 << 30

var (
	// ErrInfeasible reports a row without entries.
	ErrInfeasible = errors.New("a row is zero, so no point is feasible")
	// ErrAbove reports that the value is proved to exceed [Problem.Cutoff].
	ErrAbove = errors.New("the value exceeds the cutoff")
)

// A Problem is a covering program. Solving changes none of it.
type Problem struct {
	Cost   []*big.Rat   // c, one positive number for each variable
	Rows   []linalg.Row // with positive entries
	Oracle Oracle       // if not nil, it stands for the rows, and Rows is ignored
	Start  *Start       // may be nil; it needs an oracle
	Cutoff *big.Rat     // if not nil, a larger value gives ErrAbove
}

// A Start is a hint, from the solution of a similar problem.
type Start struct {
	Cuts  []Cut     // rows of the oracle
	Y     []float64 // their multipliers, each times 2^b if the largest entry has b + 1 bits
	Point []float64 // one number ≥ 0 for each variable
}

// An Oracle stands for a finite set of rows. It must not keep or change the
// points that it is shown.
type Oracle interface {
	// Guess returns rows that seem violated at a ≥ 0. It may miss any of them. It
	// adds about penalty to each a_k, which favours rows with small entries; for 0,
	// it takes the largest penalty that leaves a violation.
	Guess(ctx context.Context, a []float64, penalty float64) ([]Cut, error)
	// Separate returns no rows if all the points are feasible. Otherwise it returns
	// rows of which at least one is violated by one of the points. Unless it must be
	// sure, it may give up early and return none.
	Separate(ctx context.Context, points []linalg.Vector, sure bool) ([]Cut, error)
}

// A Cut is a row from an oracle.
type Cut struct {
	Row     linalg.Row
	Witness Witness // may be nil
}

// A Witness is what an oracle wants back with a row that is part of a solution.
type Witness interface {
	// Bytes returns the memory that the witness takes.
	Bytes() int
}

// A Solution describes the optimal face and proves it.
type Solution struct {
	Value *big.Rat
	// Points are affinely independent and span the optimal face, whose
	// dimension is therefore len(Points) − 1. Points[0] is in the relative
	// interior of the face that the rows seen cut out: a listed row or a bound
	// is tight there exactly if it is tight on the whole face.
	Points []linalg.Vector
	// Dual has Σ y = Value and Σ y·s ≤ c. It is strictly complementary in the
	// sense that its rows, with the unit vectors e_k where Σ y·s_k < c_k, have
	// rank d − len(Points) + 1.
	Dual []Multiplier
}

// A Multiplier is a positive entry of a dual solution.
type Multiplier struct {
	Row int // its index in Problem.Rows, or among the rows that the solver has kept
	Cut Cut
	Y   *big.Rat
}

// Solve solves one problem.
func Solve(ctx context.Context, p Problem) (*Solution, error) { return new(Solver).Solve(ctx, p) }

// A Solver solves one problem after another and reuses its memory. The zero
// value is ready to use.
type Solver struct {
	d      int
	cost   linalg.Vector
	oracle Oracle
	rowStore

	guide     guide
	frame     frame
	safe      basis // whose multipliers are proved non-negative
	allowance int   // the guide's count of pivots at which the simplex method gives up
	inOut     inOut
	face      face
	product   big.Int

	// Tests set these, to force a method on small problems.
	unguided    bool // leave all pivots to exact arithmetic
	alwaysLarge bool
	turnPivots  int // if not 0, the allowance of each turn but the last
	levels      int // if not 0, in place of firstLevels
}

// fewVariables is the size below which the simplex method alone is the faster.
const fewVariables = 100

// errAllowance says that the simplex method has used up its allowance.
var errAllowance = errors.New("too many pivots")

// Solve solves p. The solution shares no memory with s.
func (s *Solver) Solve(ctx context.Context, p Problem) (*Solution, error) {
	if err := s.reset(p); err != nil {
		return nil, err
	}
	if p.Start == nil && !s.isLarge() {
		return s.finish(ctx, p.Cutoff)
	}
	near, err := s.newApproach(p.Start)
	if err != nil {
		return nil, err
	}
	if p.Start != nil { // the simplex method then has the first turn
		s.crossOver(ctx, near.centre, near.multipliers())
		s.allow(leastPivots)
	}
	for approached := p.Start == nil; ; approached = true {
		if approached {
			if err := near.run(ctx); err != nil {
				return nil, err
			}
			s.crossOver(ctx, near.centre, s.thin(ctx, near.proximal))
		}
		solution, err := s.finish(ctx, p.Cutoff)
		if err != errAllowance {
			return solution, err
		}
		s.restart()
	}
}

func (s *Solver) isLarge() bool { return s.oracle != nil && (s.d >= fewVariables || s.alwaysLarge) }

// finish goes from the guide's basis to the solution.
func (s *Solver) finish(ctx context.Context, cutoff *big.Rat) (*Solution, error) {
	for {
		v, err := s.descend(ctx, cutoff)
		if err != nil {
			return nil, err
		}
		if cutoff != nil && s.value(v.a).Cmp(cutoff) > 0 {
			return nil, ErrAbove
		}
		solution, cuts, err := s.conclude(ctx, v)
		if err != nil || len(cuts) == 0 {
			return solution, err
		}
		if err := s.add(cuts); err != nil {
			return nil, err
		}
		s.resume(ctx, v)
	}
}

// The oracle sees a vertex that is not optimal after firstLevels exact ones, which most programs
// never reach, and after leastLevels if it last had new rows.
const firstLevels, leastLevels = 6, 3

// descend returns an optimal vertex of the known rows, to which it may add. Each exact vertex
// settles one more level of tiny differences, and the deep ones are wasted if a row that is
// still unknown decides a level above. So the oracle is asked on the way, though ever more
// seldom while it has nothing new.
func (s *Solver) descend(ctx context.Context, cutoff *big.Rat) (*vertex, error) {
	for levels := cmp.Or(s.levels, firstLevels); ; {
		if err := s.explore(ctx, cutoff); err != nil {
			return nil, err
		}
		vertices := 0
		isDue := func() bool { return s.isLarge() && vertices == levels }
		v, err := s.optimise(ctx, s.sides, unlimited, func(*vertex) bool {
			vertices++
			return isDue()
		})
		if err != nil || !isDue() || s.entering(v, s.sides, true) < 0 {
			return v, err
		}
		cuts, err := s.oracle.Separate(ctx, []linalg.Vector{positivePart(v.a)}, false)
		if err != nil {
			return nil, err
		}
		cuts = slices.DeleteFunc(cuts, func(c Cut) bool { return s.known[hash(c.Row)] })
		if len(cuts) == 0 {
			levels *= 2
		} else {
			levels = min(levels, leastLevels)
		}
		if err := s.add(cuts); err != nil {
			return nil, err
		}
		s.resume(ctx, v)
	}
}

// positivePart returns a with 0 for its negative entries.
func positivePart(a linalg.Vector) linalg.Vector {
	part := linalg.Vector{Num: linalg.Ints(len(a.Num)), Den: a.Den}
	for k := range a.Num {
		if a.Num[k].Sign() > 0 {
			part.Num[k].Set(&a.Num[k])
		}
	}
	return part
}

// conclude returns the solution that an optimal vertex of the known rows leads to,
// or else rows that refute it.
func (s *Solver) conclude(ctx context.Context, v *vertex) (*Solution, []Cut, error) {
	if s.isLarge() { // a face is then dear enough to be worth a quick test of the vertex
		cuts, err := s.oracle.Separate(ctx, []linalg.Vector{v.a}, false)
		if err != nil || len(cuts) > 0 {
			return nil, cuts, err
		}
	}
	// Pivots that look for the face are not those that a better start would save.
	left := s.allowance - s.guide.pivots
	s.allowance = unlimited
	centre, err := s.centre(ctx, v)
	if err != nil {
		return nil, nil, err
	}
	s.allow(left)
	if dimension := len(s.face.kernel); s.isLarge() && dimension > 1 {
		// One point finds the rows that cut the face down in many directions at once.
		probe, err := s.around(ctx, centre, []linalg.Row{s.face.generic(len(s.rows))})
		if err != nil {
			return nil, nil, err
		}
		cuts, err := s.oracle.Separate(ctx, probe, dimension*s.d > MaxFaceSize)
		if err != nil || len(cuts) > 0 {
			return nil, cuts, err
		}
	}
	points, err := s.around(ctx, centre, s.face.kernel)
	if err != nil {
		return nil, nil, err
	}
	points = slices.Insert(points, 0, centre)
	if s.oracle != nil {
		cuts, err := s.oracle.Separate(ctx, points, true)
		if err != nil || len(cuts) > 0 {
			return nil, cuts, err
		}
	}
	return &Solution{new(big.Rat).Set(s.face.value), points, s.mean(s.face.duals)}, nil, nil
}

// allow lets the simplex method make n more pivots.
func (s *Solver) allow(n int) { s.allowance = s.guide.pivots + min(n, unlimited-s.guide.pivots) }

// value returns c·a.
func (s *Solver) value(a linalg.Vector) *big.Rat { return s.dot(s.cost, a) }

func (s *Solver) dot(c, a linalg.Vector) *big.Rat {
	var sum big.Int
	for k := range a.Num {
		sum.Add(&sum, s.product.Mul(&c.Num[k], &a.Num[k]))
	}
	return new(big.Rat).SetFrac(&sum, s.product.Mul(c.Den, a.Den))
}
