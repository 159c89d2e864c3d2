package hull

import (
	"cmp"
	"context"
	"slices"
)

// A side lists the rays of one sign.
type side struct{ simple, degenerate []int32 }

type pair struct{ positive, negative int32 }

// A search returns some of the adjacent pairs.
type search func() []pair

// searches sorts the rays by sign, and returns searches that find every adjacent
// pair of opposite signs once. They may run in parallel.
func (c *cone) searches(ctx context.Context) ([]search, error) {
	c.classify()
	pos, neg := c.positive, c.negative
	err := cmp.Or(
		c.ridges.fill(ctx, &c.rays, neg.simple),
		c.negativeTree.build(ctx, &c.rays, neg.simple, len(pos.degenerate)),
		c.positiveTree.build(ctx, &c.rays, pos.simple, len(neg.degenerate)),
		c.degenerateTree.build(ctx, &c.rays, c.degenerate, len(neg.degenerate)),
	)
	if err != nil {
		return nil, err
	}
	var all []search
	// split cuts a list into searches, given about how many comparisons each of its rays takes.
	split := func(list []int32, comparisons int, find func(i int32, found []pair) []pair) {
		for piece := range slices.Chunk(list, pieceWork/(comparisons*c.words+1)+1) {
			all = append(all, func() (found []pair) {
				for _, i := range piece {
					found = find(i, found)
				}
				return found
			})
		}
	}
	const perLookUp, perDegenerateRay = 8, 4 // their times, in comparisons
	split(pos.simple, perLookUp*c.dim, func(p int32, found []pair) []pair {
		return c.ridges.lookUp(&c.rays, p, found)
	})
	split(pos.degenerate, len(neg.simple), func(p int32, found []pair) []pair {
		for _, n := range c.near(p, &c.negativeTree) {
			found = append(found, pair{p, n})
		}
		return found
	})
	split(neg.degenerate, len(pos.simple)+perDegenerateRay*len(c.degenerate), func(n int32, found []pair) []pair {
		for _, p := range c.near(n, &c.positiveTree) {
			found = append(found, pair{p, n})
		}
		return c.degeneratePairs(n, found)
	})
	return all, nil
}

// classify fills the lists of rays. A ray that shares fewer than dim − 2 constraints with
// all the negative rays together is neither adjacent to one nor in the way of such a pair,
// and is left out.
func (c *cone) classify() {
	c.positive = side{c.positive.simple[:0], c.positive.degenerate[:0]}
	c.negative = side{c.negative.simple[:0], c.negative.degenerate[:0]}
	c.degenerate = c.degenerate[:0]
	union := make([]uint64, c.words)
	for i, v := range c.values {
		if v < 0 {
			for w, x := range c.set(i) {
				union[w] |= x
			}
		}
	}
	for i, v := range c.values {
		if shared(c.set(i), union) < c.dim-2 {
			continue
		}
		s := &c.positive
		if v < 0 {
			s = &c.negative
		}
		list := &s.simple
		if size(c.set(i)) > c.dim-1 {
			list = &s.degenerate
			c.degenerate = append(c.degenerate, int32(i))
		}
		if v != 0 {
			*list = append(*list, int32(i))
		}
	}
}

// near returns the rays of t that share at least dim − 2 constraints with ray i.
func (c *cone) near(i int32, t *tree) []int32 {
	found, compared := t.near(c.set(int(i)), c.dim-2)
	c.work.Add(int64(compared * c.words))
	return found
}

// degeneratePairs appends the pairs of the negative ray n in which both rays are degenerate.
//
// Intersect the zero set of n with that of each other ray. A ray is adjacent to n when its
// intersection is maximal, and is no other ray's. If the large ones are taken first, each
// need only be compared with the maximal ones found before it.
func (c *cone) degeneratePairs(n int32, found []pair) []pair {
	set, near := c.set(int(n)), c.near(n, &c.degenerateTree)
	byLoss := make([][]int32, size(set)-(c.dim-2)+1) // by the constraints of n that they lack
	for _, p := range near {
		if p != n {
			loss := size(set) - shared(set, c.set(int(p)))
			byLoss[loss] = append(byLoss[loss], p)
		}
	}
	const tied = -1
	var owners []int32   // of each maximal intersection, its ray or tied
	var maximal []uint64 // those sets, end to end
	const perRay = 16    // the time to sort a ray and to intersect it, in comparisons
	common, compared := make([]uint64, c.words), perRay*c.words*len(near)
	for _, p := range slices.Concat(byLoss...) {
		for w, x := range c.set(int(p)) {
			common[w] = set[w] & x
		}
		k := 0
		for k < len(owners) && !isSubset(common, maximal[k*c.words:]) {
			k++
		}
		compared += k
		if k == len(owners) {
			owners, maximal = append(owners, p), append(maximal, common...)
		} else if slices.Equal(common, maximal[k*c.words:][:c.words]) {
			owners[k] = tied
		}
	}
	c.work.Add(int64(compared))
	for _, p := range owners {
		if p != tied && c.values[p] > 0 {
			found = append(found, pair{p, n})
		}
	}
	return found
}
