// Package antichain finds the minimal error weights of a model.
package antichain

import (
	"cmp"
	"math"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
)

// A degree stays at saturated once it gets there, and an exponent at maxExponent, so no sum
// overflows. That keeps sums and the order of weights, so a minimal set that has no such
// exponent is the true one.
const (
	saturated   = 1 << 61
	maxExponent = math.MaxInt/4 + 1
)

// A packed weight has its exponents in machine words, which the millions of
// candidates need. Its variables are the indices of coordinates. It is immutable.
type packed struct {
	Powers mpoly.Monomial
	Degree int64
}

func (a packed) plus(b packed) packed {
	switch {
	case a.Degree == 0:
		return b
	case b.Degree == 0:
		return a
	}
	sum := a.Powers.Mul(b.Powers)
	for i := range sum {
		sum[i].Exp = min(sum[i].Exp, maxExponent)
	}
	return packed{sum, min(a.Degree+b.Degree, saturated)}
}

// byDegree is a total order in which a weight comes after those below it,
// also when degrees are saturated.
func byDegree(a, b packed) int {
	if a.Degree != b.Degree {
		return cmp.Compare(a.Degree, b.Degree)
	}
	return a.Powers.CompareLex(b.Powers)
}

// An index holds weights other than 0, none of them at most another, as a trie
// of their powers. So the weights are the paths to the nodes without a child.
type index struct {
	first []int32 // by coordinate, a list of siblings
	nodes []node  // 0 stands for none
}

type node struct {
	mpoly.Power
	child, sibling int32
}

func newIndex(coordinates int) *index { return &index{make([]int32, coordinates), make([]node, 1)} }

func (x *index) add(w packed) {
	x.nodes = slices.Grow(x.nodes, len(w.Powers)) // so that list stays valid
	list := &x.first[w.Powers[0].Var]
	for _, p := range w.Powers {
		n := *list
		for n != 0 && x.nodes[n].Power != p {
			n = x.nodes[n].sibling
		}
		if n == 0 {
			n, x.nodes = int32(len(x.nodes)), append(x.nodes, node{p, 0, *list})
			*list = n
		}
		list = &x.nodes[n].child
	}
}

// covers reports whether some weight in x is at most w. scratch has a zero for
// each coordinate.
func (x *index) covers(w packed, scratch []int) bool {
	for _, p := range w.Powers {
		scratch[p.Var] = p.Exp
	}
	covered := false
	for _, p := range w.Powers {
		covered = covered || x.below(x.first[p.Var], scratch)
		scratch[p.Var] = 0 // the other lists have only greater coordinates
	}
	return covered
}

// below reports whether some path from a list of siblings stays within the errors.
func (x *index) below(list int32, errors []int) bool {
	for list != 0 {
		n := &x.nodes[list]
		if n.Exp <= errors[n.Var] && (n.child == 0 || x.below(n.child, errors)) {
			return true
		}
		list = n.sibling
	}
	return false
}

func (x *index) clear() {
	for _, n := range x.nodes[1:] {
		x.first[n.Var] = 0
	}
	x.nodes = x.nodes[:1]
}
