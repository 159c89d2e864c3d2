package series

import "slices"

// A monomial here is one number, and not a list of powers as in package mpoly, so that a
// product of two is a look-up.

// A Level lists monomials of one degree. Monomial i is Parent[i], of the level
// below, times the variable Last[i], and has no greater variable.
type Level struct{ Parent, Last []int32 }

// Factors appends the variables of a monomial, in increasing order.
func Factors(dst []int32, levels []Level, degree int, id int32) []int32 {
	dst = slices.Grow(dst, degree)[:len(dst)+degree]
	for i := len(dst) - 1; degree > 0; i, degree = i-1, degree-1 {
		dst[i], id = levels[degree].Last[id], levels[degree].Parent[id]
	}
	return dst
}

// Monomials are numbered from 1 within each degree, as they turn up, and 1 is
// also the monomial of degree 0. Number 0 is for all those outside the box: it
// absorbs products, and its coefficient is thrown away.
const (
	outside = 0
	unit    = 1
	unknown = -1
)

// row returns the products by variable v of the monomials of one degree, as
// far as they are known.
func (r *Ring) row(degree int, v int32) []int32 {
	if r.products[degree] == nil {
		r.products[degree] = make([][]int32, r.vars)
	}
	row := r.products[degree][v]
	if known, need := len(row), len(r.levels[degree].Last); known < need {
		row = append(row, make([]int32, need+need/4-known)...)
		for i := max(known, unit); i < len(row); i++ {
			row[i] = unknown
		}
		r.products[degree][v] = row
		r.reserve(4 * (len(row) - known))
	}
	return row
}

// times returns the product of a monomial and a variable. It needs no hashing:
// either v is the product's greatest variable, which makes a new monomial, or
// the product is (parent·v)·last.
func (r *Ring) times(degree int, id, v int32) int32 {
	if product := r.row(degree, v)[id]; product != unknown {
		return product
	}
	product, level := int32(outside), r.levels[degree]
	if last := level.Last[id]; v < last {
		product = r.times(degree, r.times(degree-1, level.Parent[id], v), last)
	} else if r.box == nil || r.trailing(degree, id, v) < r.box[v] {
		above := &r.levels[degree+1]
		product = int32(len(above.Last))
		above.Parent, above.Last = append(above.Parent, id), append(above.Last, v)
		r.reserve(bytesPerMonomial)
	}
	r.products[degree][v][id] = product
	return product
}

// trailing returns the exponent of v in a monomial that has no greater variable.
func (r *Ring) trailing(degree int, id, v int32) (n int) {
	for ; degree > 0 && r.levels[degree].Last[id] == v; degree-- {
		id = r.levels[degree].Parent[id]
		n++
	}
	return n
}

// shift returns ids, monomials of degree j, each multiplied by monomial id of
// degree i. The result is valid until the next call.
func (r *Ring) shift(ids []int32, j int, id int32, i int) []int32 {
	r.shifted = slices.Grow(r.shifted[:0], len(ids))[:len(ids)]
	r.factors = Factors(r.factors[:0], r.levels, i, id)
	for n, v := range r.factors {
		row, out := r.row(j+n, v), r.shifted[:len(ids)]
		for k, m := range ids {
			out[k] = row[m]
			if out[k] == unknown {
				out[k] = r.times(j+n, m, v)
			}
		}
		ids = out
	}
	return ids
}
