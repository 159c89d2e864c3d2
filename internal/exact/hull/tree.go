package hull

import (
	"context"
	"math/bits"
	"slices"
)

// A tree finds the rays of a list that share many constraints with a given one. Each
// node splits its rays by whether one constraint is tight. On degenerate polyhedra it
// saves two thirds of the comparisons or more, and so decides what is within their limit.
type tree struct {
	words int
	rays  []int32  // in the order of the leaves
	sets  []uint64 // their zero sets
	nodes []node   // each before its children
	masks []uint64 // for each node, the union of its zero sets, and then their intersection
}

type node struct {
	lo, hi  int32 // its rays
	next    int32 // the first later node that is not below it
	largest int32 // the size of its largest zero set
}

// Tests lower these.
var (
	leafSize = 32  // so many rays are faster to scan than to split
	minCalls = 256 // fewer searches do not pay for splitting at all
)

func (t *tree) set(i int) []uint64 { return t.sets[i*t.words : (i+1)*t.words] }

func (t *tree) mask(node int) (union, intersection []uint64) {
	both := t.masks[2*node*t.words:]
	return both[:t.words], both[t.words : 2*t.words]
}

// build makes t the tree of a list, for so many calls of near.
func (t *tree) build(ctx context.Context, r *rays, list []int32, calls int) error {
	if calls == 0 {
		return nil
	}
	*t = tree{r.words, append(t.rays[:0], list...), t.sets[:0], t.nodes[:0], t.masks[:0]}
	for _, i := range list {
		t.sets = append(t.sets, r.set(int(i))...)
	}
	t.grow(ctx, 0, len(list), calls >= minCalls)
	return ctx.Err()
}

// grow adds the node of a range of rays, and those below it.
func (t *tree) grow(ctx context.Context, lo, hi int, split bool) {
	at, largest := len(t.nodes), 0
	t.masks = slices.Grow(t.masks, 2*t.words)[:2*(at+1)*t.words]
	union, intersection := t.mask(at)
	for w := range union {
		union[w], intersection[w] = 0, ^uint64(0)
	}
	for i := lo; i < hi; i++ {
		for w, x := range t.set(i) {
			union[w] |= x
			intersection[w] &= x
		}
		largest = max(largest, size(t.set(i)))
	}
	t.nodes = append(t.nodes, node{lo: int32(lo), hi: int32(hi), largest: int32(largest)})
	if split && hi-lo > leafSize && ctx.Err() == nil {
		mid := t.partition(lo, hi)
		t.grow(ctx, lo, mid, split)
		t.grow(ctx, mid, hi, split)
	}
	t.nodes[at].next = int32(len(t.nodes))
}

// partition moves to the front the rays with the constraint that best halves a
// sample, and returns where the others start. No two rays have the same zero set,
// so neither part is empty.
func (t *tree) partition(lo, hi int) (mid int) {
	counts, sampled := make([]int, 64*t.words), 0
	for i := lo; i < hi; i += (hi - lo) / leafSize {
		sampled++
		for w, x := range t.set(i) {
			for ; x != 0; x &= x - 1 {
				counts[64*w+bits.TrailingZeros64(x)]++
			}
		}
	}
	best := 0
	for k, count := range counts {
		if count*(sampled-count) > counts[best]*(sampled-counts[best]) {
			best = k
		}
	}
	mid = lo
	for i := lo; i < hi; i++ {
		a, b := t.set(i), t.set(mid)
		if has(a, best) {
			t.rays[i], t.rays[mid] = t.rays[mid], t.rays[i]
			for w := range a {
				a[w], b[w] = b[w], a[w]
			}
			mid++
		}
	}
	return mid
}

// near returns the rays that have at least need of the constraints in set, and the
// work that this took, in comparisons of rays.
func (t *tree) near(set []uint64, need int) (found []int32, compared int) {
	const perNode = 4
	for at := 0; at < len(t.nodes); compared += perNode {
		// A ray of the node shares no more than the union does. And of its at most
		// n.largest constraints, those of the intersection outside set are not shared.
		n := t.nodes[at]
		union, intersection := t.mask(at)
		inUnion, unshared := 0, 0
		for w, x := range set {
			inUnion += bits.OnesCount64(union[w] & x)
			unshared += bits.OnesCount64(intersection[w] &^ x)
		}
		if min(inUnion, int(n.largest)-unshared) < need {
			at = int(n.next)
			continue
		}
		at++
		if at == int(n.next) { // a leaf
			rays, sets := t.rays[n.lo:n.hi], t.sets[int(n.lo)*len(set):]
			compared += len(rays)
			for j, ray := range rays {
				if shared(set, sets[j*len(set):]) >= need {
					found = append(found, ray)
				}
			}
		}
	}
	return found, compared
}
