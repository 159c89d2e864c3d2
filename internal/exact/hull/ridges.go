package hull

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A ridgeTable finds simple rays by their zero sets less one constraint. As a ray is a
// facet of the polyhedron, such a subset is one of its ridges.
//
// A set hashes to the exclusive or of a random word for each member, so one operation
// takes a member out. The table uses linear probing. The low bits of a hash choose the
// slot, and the high ones are kept to tell it from others there.
type ridgeTable struct {
	keys  []uint64 // by constraint
	slots []ridge
	// Most ridges that are looked up are absent. The filter has the bit [filterBit] set for
	// each hash at its first slot, which dismisses them without a walk through the slots.
	filter []uint16
}

type ridge struct {
	check uint32 // the hash's high half
	ray   int32  // plus one, so that an empty slot is zero
}

func filterBit(hash uint64) uint16 { return 1 << (hash >> 60) }

// members appends the constraints in set to buffer, and returns its hash too.
func (t *ridgeTable) members(set []uint64, buffer []int) (members []int, hash uint64) {
	for w, x := range set {
		for ; x != 0; x &= x - 1 {
			k := 64*w + bits.TrailingZeros64(x)
			buffer, hash = append(buffer, k), hash^t.keys[k]
		}
	}
	return buffer, hash
}

// fill makes t the table of the listed rays.
func (t *ridgeTable) fill(ctx context.Context, r *rays, list []int32) error {
	for k := len(t.keys); k < 64*r.words; k++ {
		t.keys = append(t.keys, rand.NewPCG(1, uint64(k)).Uint64())
	}
	slots := 1 << bits.Len(uint(len(list)*r.dim*5/4)) // a power of two, with a fifth or more left empty
	t.slots, t.filter = slices.Grow(t.slots[:0], slots)[:slots], slices.Grow(t.filter[:0], slots)[:slots]
	clear(t.slots)
	clear(t.filter)
	mask := uint64(slots - 1)
	var buffer [usualDim]int
	for n, i := range list {
		if n%pollEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		members, hash := t.members(r.set(int(i)), buffer[:0])
		for _, k := range members {
			h := hash ^ t.keys[k]
			at := h & mask
			t.filter[at] |= filterBit(h)
			for t.slots[at].ray != 0 {
				at = (at + 1) & mask
			}
			t.slots[at] = ridge{uint32(h >> 32), i + 1}
		}
	}
	return nil
}

// lookUp appends the pairs of the simple ray p with the rays in the table.
func (t *ridgeTable) lookUp(r *rays, p int32, found []pair) []pair {
	var buffer [usualDim]int
	set, mask := r.set(int(p)), uint64(len(t.slots)-1)
	members, hash := t.members(set, buffer[:0])
	for _, k := range members {
		h := hash ^ t.keys[k]
		if t.filter[h&mask]&filterBit(h) == 0 {
			continue
		}
		for at := h & mask; t.slots[at].ray != 0; at = (at + 1) & mask {
			if t.slots[at].check != uint32(h>>32) {
				continue
			}
			// Hashes may collide, so the sets decide: n must have all members but k.
			n := t.slots[at].ray - 1
			other := r.set(int(n))
			if !has(other, k) && shared(set, other) == r.dim-2 {
				found = append(found, pair{p, n})
				break // a two-dimensional face has only two rays
			}
		}
	}
	return found
}
