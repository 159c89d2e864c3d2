// Package program compiles a circuit to straight-line sums of products and
// runs it in several semirings.
//
// A slot stands for one value of one node, or for a partial sum inside a gate.
// Each operation sets its slot to a sum of products of two earlier slots. The
// program assumes that the slots of every node sum to one, so an argument that
// a branch ignores drops out and a node with one possible value is [One].
//
// Different terms of a sum describe disjoint sets of error syndromes. Hence
// in a run without errors exactly one term of each reached slot is reached.
package program

import "github.com/x/sltgeo/linlog"

// A Slot is an index into the values of a pass.
type Slot int32

// The constant slots. Leaf i has slot FirstLeaf+i, and the operations follow.
const (
	Dead      Slot = -1 // not computed, because no root depends on it
	Zero      Slot = 0
	One       Slot = 1
	FirstLeaf Slot = 2
)

// A Term is the product of two slots. If either is [One], B is.
type Term struct{ A, B Slot }

// A Reading is a value of a node. Those of the uncertain hypotheses are the leaves.
type Reading struct {
	Node  linlog.Node
	Value int
}

// A Program is immutable once compiled.
type Program struct {
	Circuit *linlog.Circuit
	Leaves  []Reading // by node, then value
	Start   []int32   // operation i sums Terms[Start[i]:Start[i+1]]
	Terms   []Term

	// The compiler's record, from which witnesses are made.
	offset []int32 // node n has the slots values[offset[n]:offset[n+1]]
	values []Slot
	chains map[linlog.Node][]link // by the switch at the top
}

// FirstOp returns the slot of operation 0.
func (p *Program) FirstOp() Slot { return FirstLeaf + Slot(len(p.Leaves)) }

// Len returns the number of slots.
func (p *Program) Len() int { return int(p.FirstOp()) + len(p.Start) - 1 }

// Sum returns the terms of the operation that sets slot s.
func (p *Program) Sum(s Slot) []Term {
	i := s - p.FirstOp()
	return p.Terms[p.Start[i]:p.Start[i+1]]
}

// Slots returns the slot of each value of a node, or none if it lies inside a chain of
// switches. A root never lies inside one. The result is shared.
func (p *Program) Slots(n linlog.Node) []Slot { return p.values[p.offset[n]:p.offset[n+1]] }

// A Role says what reading a leaf means in one run: it is [Right], [Absent],
// or the error whose coordinate has this index.
type Role int32

// The roles that are not coordinates.
const (
	Right  Role = -1 // the value at the base point
	Absent Role = -2 // a value that cannot be read
)
