package hull

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"
	"sync/atomic"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
)

// A Facet is the inequality Normal·x ≥ Offset, in coprime integers.
type Facet struct {
	Normal []*big.Int
	Offset *big.Int
}

// Facets returns the facets of conv(points) + orthant, ordered by their normals.
// There must be a point, and all must be non-negative and equally long. The
// limit on facets also holds for the polyhedra of the points taken so far.
func Facets(ctx context.Context, points [][]int64) ([]Facet, error) {
	points = slices.Clone(points)
	// Points near the origin or an axis are likely to be vertices. Taking them first
	// keeps the cones on the way small, and most later points then cut nothing.
	slices.SortStableFunc(points, func(s, t []int64) int {
		order := cmp.Compare(norm(s), norm(t))
		if order != 0 || len(s) == 0 {
			return order
		}
		return cmp.Compare(slices.Max(t), slices.Max(s))
	})
	limits := job.LimitsOf(ctx)
	dim := len(points[0]) + 1
	inMemory := min(limits.Terms/dim, math.MaxInt/entriesPerTerm) * entriesPerTerm
	limit := min(limits.Facets, inMemory)
	if dim-1 > limit {
		return nil, tooMany(limit)
	}
	c := newCone(points[0], norm(points[len(points)-1]))
	const fewFacets = 1 << 14 // their work takes under 0.1 s, so a lower limit need not cut it
	c.maxWork = int(min(float64(max(limits.Facets, fewFacets))*MaxWorkPerFacet, math.MaxInt/2))
	for i, s := range points[1:] {
		if err := c.add(ctx, s, limit); err != nil {
			return nil, err
		}
		job.Report(ctx, "points added to the hull", i+2, len(points))
	}
	return c.facets(ctx)
}

// MaxWorkPerFacet bounds the comparisons of rays, for each facet that the limit
// allows. Sparse points in many variables make every ray close to every other, so
// that reaching the limit on facets itself would take minutes or more.
const MaxWorkPerFacet = 1 << 12

// entriesPerTerm is how many entries of facets take the memory of one term of a
// polynomial. In many variables that bounds the facets before their own limit.
const entriesPerTerm = 4

const (
	// pieceWork is the comparisons in one parallel piece, which take about a millisecond.
	pieceWork = 1 << 19
	// pollEvery is the number of rays between two looks at the context.
	pollEvery = 1 << 8
	// usualDim is the dimension up to which the buffers for one ray stay on the stack.
	usualDim = 32
)

func tooMany(limit int) error {
	return &job.LimitError{What: "facets", Limit: limit, Hint: "no threshold needs the facets"}
}

// norm returns about 1 + Σs.
func norm(s []int64) float64 {
	sum := 1.0
	for _, x := range s {
		sum += float64(x)
	}
	return sum
}

// A cone holds its extreme rays, and their state during one step.
type cone struct {
	rays
	constraints int          // those that have a bit in the zero sets
	work        atomic.Int64 // comparisons of rays
	maxWork     int

	point              []int64 // the constraint being added, with a final 1
	values             []int64 // of each ray there; only the sign, for a wide ray
	positive, negative side
	degenerate         []int32 // of any sign
	ridges             ridgeTable
	created            []rays // by search

	positiveTree, negativeTree tree // of the simple rays
	degenerateTree             tree
}

// newCone returns the cone of the orthant at s, for points of at most that norm.
// Constraint k < n is a_k ≥ 0, and constraint n is that of s. Ray k is tight on all but
// constraint k: it is x_k ≥ s_k, or 1 ≥ 0 for k = n.
func newCone(s []int64, largest float64) *cone {
	n := len(s)
	c := &cone{rays: rays{dim: n + 1, words: n/64 + 1, narrowBits: narrowBits(largest)}, constraints: n + 1}
	for k := range n + 1 {
		v := make([]big.Int, n+1)
		v[k].SetInt64(1)
		if k < n {
			v[n].SetInt64(-s[k])
		}
		c.pushBig(v)
		c.tight = append(c.tight, make([]uint64, c.words)...)
		for j := range n + 1 {
			if j != k {
				c.mark(k, j)
			}
		}
	}
	return c
}

// add cuts the cone with the constraint of one more point.
func (c *cone) add(ctx context.Context, s []int64, limit int) error {
	c.point = append(append(c.point[:0], s...), 1)
	c.values = slices.Grow(c.values[:0], c.len())[:c.len()]
	err := inPieces(ctx, c.len(), pieceWork/c.dim+1, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			c.values[i] = c.value(i, c.point)
		}
	})
	if err != nil || slices.Min(c.values) >= 0 {
		return err
	}
	if c.constraints == 64*c.words {
		c.widen()
	}
	searches, err := c.searches(ctx)
	if err != nil {
		return err
	}
	for len(c.created) < len(searches) {
		c.created = append(c.created, rays{})
	}
	// The facets are the rays that stay, except 1 ≥ 0, and one for each pair.
	var facets atomic.Int64
	facets.Store(int64(c.len() - len(c.negative.simple) - len(c.negative.degenerate) - 1))
	err = work.For(ctx, "", len(searches), func(_, i int) error {
		pairs := searches[i]()
		if facets.Add(int64(len(pairs))) > int64(limit) {
			return tooMany(limit)
		}
		if c.work.Load() > int64(c.maxWork) {
			const hint = "it grows with job.Limits.Facets, but no threshold needs the facets"
			return &job.LimitError{What: "comparisons of facets", Limit: c.maxWork, Hint: hint}
		}
		c.created[i].resetLike(&c.rays)
		for j, p := range pairs {
			if j%pollEvery == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			c.combine(&c.created[i], int(p.positive), int(p.negative))
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i := c.len() - 1; i >= 0; i-- {
		if c.values[i] < 0 {
			c.remove(i)
		} else if c.values[i] == 0 {
			c.mark(i, c.constraints)
		}
	}
	for i := range searches {
		c.pushAll(&c.created[i])
	}
	c.constraints++
	return nil
}

// inPieces covers [0, n) with parallel calls on ranges of the given size.
func inPieces(ctx context.Context, n, size int, f func(lo, hi int)) error {
	return work.For(ctx, "", (n+size-1)/size, func(_, i int) error {
		f(i*size, min(n, (i+1)*size))
		return nil
	})
}

// facets returns the rays in order, without the first, which is 1 ≥ 0.
func (c *cone) facets(ctx context.Context) ([]Facet, error) {
	order := make([]int, c.len())
	for i := range order {
		order[i] = i
	}
	calls, stopped := 0, false // a sort cannot be left, but it ends soon once all is equal
	slices.SortFunc(order, func(i, j int) int {
		calls++
		if calls%pollEvery == 0 {
			stopped = ctx.Err() != nil
		}
		if stopped {
			return 0
		}
		return c.compare(i, j)
	})
	facets := make([]Facet, c.len()-1)
	const perEntry = 32 // the time to make a big.Int, in comparisons
	err := inPieces(ctx, len(facets), pieceWork/perEntry/c.dim+1, func(lo, hi int) {
		pointers := make([]*big.Int, (hi-lo)*c.dim)
		for i := lo; i < hi; i++ {
			v, n := c.big(order[i+1]), c.dim-1
			for k := range v {
				pointers[k] = &v[k]
			}
			facets[i] = Facet{pointers[:n:n], v[n].Neg(&v[n])}
			pointers = pointers[c.dim:]
		}
	})
	if err != nil {
		return nil, err
	}
	return facets, nil
}
