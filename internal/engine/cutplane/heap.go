package cutplane

import "github.com/x/sltgeo/internal/engine/program"

// A leafHeap is a binary heap, in which each word has a leaf's slot in its low half and a
// rank in its high half. A pass takes only a few of thousands, so sorting them would be
// most of its work.
type leafHeap []uint64

// order makes a heap of the words.
func (h leafHeap) order() {
	for i := len(h)/2 - 1; i >= 0; i-- {
		h.sink(i)
	}
}

// pop removes the leaf of the highest rank.
func (h *leafHeap) pop() program.Slot {
	first, last := (*h)[0], len(*h)-1
	(*h)[0] = (*h)[last]
	*h = (*h)[:last]
	h.sink(0)
	return program.Slot(uint32(first))
}

func (h leafHeap) sink(i int) {
	for child := 2*i + 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1] > h[child] {
			child++
		}
		if h[i] >= h[child] {
			return
		}
		h[i], h[child] = h[child], h[i]
	}
}
