package program

import (
	"math/big"
	"math/bits"
)

// A Derivation is a syndrome of the program. For each operation that it reaches with
// errors, it has the index in Terms of the one term through which it does. It may leave
// out the operations that have no other.
type Derivation []int32

// A Tracer is the scratch space for following syndromes. Its work is proportional to
// the syndrome, not to the program. The zero value is ready to use.
type Tracer struct {
	pending []uint64 // a bit for each slot
	counts  []uint64 // of the pending slots: the number, or large + its index in spill
	spill   []big.Int
	spilt   int
	scratch [2]big.Int
	terms   Derivation
}

// smallCounts spares the usual counts an allocation.
var smallCounts = func() (table [256]big.Int) {
	for i := range table {
		table[i].SetInt64(int64(i))
	}
	return table
}()

// large marks a count that is kept in the tracer's spill. Counts double with each step of a machine.
const large = 1 << 63

// count returns the number that a word of counts stands for, perhaps in scratch.
func (t *Tracer) count(word uint64, scratch *big.Int) *big.Int {
	if word < large {
		return scratch.SetUint64(word)
	}
	return &t.spill[word-large]
}

func (t *Tracer) add(a, b uint64) uint64 {
	if a|b|(a+b) < large {
		return a + b
	}
	t.spilt++
	if t.spilt > len(t.spill) {
		t.spill = append(t.spill, big.Int{})
	}
	t.spill[t.spilt-1].Add(t.count(a, &t.scratch[0]), t.count(b, &t.scratch[1]))
	return large + uint64(t.spilt-1)
}

// Trace follows the choices down from target, which is not free. It tells
// read, last leaf first, on how many paths each leaf is an error: that is the
// syndrome's weight. The counts must not be changed, and the result lasts
// until the next call.
func (t *Tracer) Trace(p *Program, target Slot, choose func(Slot) int32,
	read func(leaf int, count *big.Int)) Derivation {
	if n := p.Len(); len(t.counts) < n {
		t.pending, t.counts = make([]uint64, n/64+1), make([]uint64, n)
	}
	t.terms, t.spilt = t.terms[:0], 0
	t.pending[target/64], t.counts[target] = 1<<(target%64), 1
	// Factors come before their sum, so when the highest pending slot is taken, all
	// the paths to it have been counted.
	for word := target / 64; word >= 0; word-- {
		for t.pending[word] != 0 {
			s := word*64 + Slot(bits.Len64(t.pending[word])-1)
			t.pending[word] &^= 1 << (s % 64)
			choice := choose(s)
			if choice == Free {
				continue
			}
			if s < p.FirstOp() {
				if n := t.counts[s]; n < uint64(len(smallCounts)) {
					read(int(s-FirstLeaf), &smallCounts[n])
				} else {
					read(int(s-FirstLeaf), new(big.Int).Set(t.count(n, &t.scratch[0])))
				}
				continue
			}
			t.terms = append(t.terms, choice)
			for _, f := range [2]Slot{p.Terms[choice].A, p.Terms[choice].B} {
				if bit := uint64(1) << (f % 64); t.pending[f/64]&bit == 0 {
					t.pending[f/64] |= bit
					t.counts[f] = t.counts[s]
				} else if f != One {
					t.counts[f] = t.add(t.counts[f], t.counts[s])
				}
			}
		}
	}
	return t.terms
}
