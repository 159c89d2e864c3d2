// Package antichain finds the minimal error weights of a model.
package antichain

import (
	"cmp"
	"slices"
)

// Saturated stands for any exponent or degree from there up. Saturation keeps
// sums and the order of weights, so a minimal set without it is the true one.
const Saturated = 1 << 61

// A Power is a coordinate, by its index, with a positive number of errors.
type Power struct {
	Coordinate int
	Errors     int64
}

// A Weight is immutable.
type Weight struct {
	Powers []Power // by coordinate
	Degree int64
	mask   uint64 // bit k mod 64 for each coordinate k
}

func (a Weight) plus(b Weight) Weight {
	if a.Degree == 0 {
		return b
	} else if b.Degree == 0 {
		return a
	}
	x, y, sum := a.Powers, b.Powers, make([]Power, 0, len(a.Powers)+len(b.Powers))
	for len(x) > 0 && len(y) > 0 {
		switch {
		case x[0].Coordinate < y[0].Coordinate:
			sum, x = append(sum, x[0]), x[1:]
		case x[0].Coordinate > y[0].Coordinate:
			sum, y = append(sum, y[0]), y[1:]
		default:
			sum, x, y = append(sum, Power{x[0].Coordinate, min(x[0].Errors+y[0].Errors, Saturated)}), x[1:], y[1:]
		}
	}
	return Weight{append(append(sum, x...), y...), min(a.Degree+b.Degree, Saturated), a.mask | b.mask}
}

func (a *Weight) atMost(b *Weight) bool {
	y := b.Powers
	for _, p := range a.Powers {
		for len(y) > 0 && y[0].Coordinate < p.Coordinate {
			y = y[1:]
		}
		if len(y) == 0 || y[0].Coordinate != p.Coordinate || y[0].Errors < p.Errors {
			return false
		}
	}
	return true
}

// byDegree is a total order in which a weight comes after those below it,
// also when degrees are saturated.
func byDegree(a, b Weight) int {
	if a.Degree != b.Degree {
		return cmp.Compare(a.Degree, b.Degree)
	}
	return slices.CompareFunc(a.Powers, b.Powers, func(p, q Power) int {
		return cmp.Or(cmp.Compare(q.Coordinate, p.Coordinate), cmp.Compare(p.Errors, q.Errors))
	})
}

// An index holds weights other than 0, each under its first coordinate.
type index [][]Weight

func (x index) add(w Weight) { k := w.Powers[0].Coordinate; x[k] = append(x[k], w) }

// covers reports whether some weight in x is at most w.
func (x index) covers(w *Weight) bool {
	for _, p := range w.Powers {
		bucket := x[p.Coordinate]
		for i := range bucket {
			if bucket[i].mask&^w.mask == 0 && bucket[i].atMost(w) {
				return true
			}
		}
	}
	return false
}

// remove empties the buckets of these weights.
func (x index) remove(weights []Weight) {
	for _, w := range weights {
		k := w.Powers[0].Coordinate
		x[k] = x[k][:0]
	}
}
