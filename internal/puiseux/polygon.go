package puiseux

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
)

// A face is the part of a Newton polygon that ends at its first vertex on or
// below the diagonal: the edge from high to low. If the diagonal meets no bounded
// edge, both are the vertex next to it.
type face struct{ high, low monomial }

// principal returns the face of the polygon of f that the diagonal meets.
func (f curve) principal() face {
	points := slices.SortedFunc(maps.Keys(f), func(a, b monomial) int {
		return cmp.Or(cmp.Compare(a.i, b.i), cmp.Compare(a.j, b.j))
	})
	var vertices []monomial
	for _, c := range points {
		n := len(vertices)
		if n > 0 && c.j >= vertices[n-1].j {
			continue
		}
		for ; n > 1; n-- {
			a, b := vertices[n-2], vertices[n-1]
			if times(b.i-a.i, a.j-c.j).Cmp(times(c.i-a.i, a.j-b.j)) < 0 {
				break
			}
		}
		vertices = append(vertices[:n], c)
	}
	for n, v := range vertices {
		if v.i >= v.j {
			return face{vertices[max(n-1, 0)], v}
		}
	}
	last := vertices[len(vertices)-1]
	return face{last, last}
}

func times(a, b int) *big.Int {
	x := big.NewInt(int64(a))
	return x.Mul(x, big.NewInt(int64(b)))
}

func (e face) isEdge() bool { return e.high != e.low }

// slope returns the weight of y when x weighs 1, or 0 if that is no whole number.
func (e face) slope() int {
	run, rise := e.low.i-e.high.i, e.high.j-e.low.j
	if rise == 0 || run%rise != 0 {
		return 0
	}
	return run / rise
}

// area returns the determinant of the ends of an edge.
func (e face) area() *big.Int {
	x := times(e.low.i, e.high.j)
	return x.Sub(x, times(e.high.i, e.low.j))
}

// weight returns where the line of an edge meets j = 0.
func (e face) weight() *big.Rat {
	return new(big.Rat).SetFrac(e.area(), big.NewInt(int64(e.high.j-e.low.j)))
}

// distance returns the d at which the diagonal meets the face.
func (e face) distance() *big.Rat {
	if !e.isEdge() {
		return big.NewRat(int64(max(e.low.i, e.low.j)), 1)
	}
	sum := big.NewInt(int64(e.low.i - e.high.i))
	return new(big.Rat).SetFrac(e.area(), sum.Add(sum, big.NewInt(int64(e.high.j-e.low.j))))
}
