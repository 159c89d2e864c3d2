package hull

import (
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/x/sltgeo/internal/exact/num"
)

// A set of constraints has a bit for each, in a list of words.

func has(set []uint64, k int) bool { return set[k/64]>>(k%64)&1 == 1 }

func size(set []uint64) int { return shared(set, set) }

// shared counts the members of a that are in b.
func shared(a, b []uint64) (n int) {
	for w, x := range a {
		n += bits.OnesCount64(x & b[w])
	}
	return n
}

func isSubset(a, b []uint64) bool {
	for w, x := range a {
		if x&^b[w] != 0 {
			return false
		}
	}
	return true
}

// rays is a list of primitive integer vectors, each with its zero set. A vector is
// narrow if its product with any point is sure to fit an int64, and wide otherwise.
type rays struct {
	dim, words int
	narrowBits int         // the most bits in an entry of a narrow vector
	narrow     []int64     // dim for each ray
	wide       [][]big.Int // nil for a narrow ray
	tight      []uint64    // words for each ray
}

// narrowBits returns the length of the entries that keeps a product with any point below
// 2^63, given the largest [norm]. It leaves one bit spare for the rounding of that float.
func narrowBits(largest float64) int {
	_, exponent := math.Frexp(largest)
	return 62 - exponent
}

func (r *rays) len() int             { return len(r.wide) }
func (r *rays) vector(i int) []int64 { return r.narrow[i*r.dim : (i+1)*r.dim] }
func (r *rays) set(i int) []uint64   { return r.tight[i*r.words : (i+1)*r.words] }
func (r *rays) mark(i, k int)        { r.set(i)[k/64] |= 1 << (k % 64) }

func (r *rays) truncate(n int) {
	r.narrow, r.wide, r.tight = r.narrow[:n*r.dim], r.wide[:n], r.tight[:n*r.words]
}

// resetLike empties r, for rays of the same shape as those of s.
func (r *rays) resetLike(s *rays) {
	r.dim, r.words, r.narrowBits = s.dim, s.words, s.narrowBits
	r.truncate(0)
}

// remove puts the last ray in the place of ray i.
func (r *rays) remove(i int) {
	last := r.len() - 1
	copy(r.vector(i), r.vector(last))
	copy(r.set(i), r.set(last))
	r.wide[i] = r.wide[last]
	r.truncate(last)
}

func (r *rays) pushAll(s *rays) {
	r.narrow, r.wide, r.tight = extend(r.narrow, s.narrow), extend(r.wide, s.wide), extend(r.tight, s.tight)
}

// extend appends t to s. It doubles the storage, where append would add a quarter and copy more often.
func extend[T any](s, t []T) []T {
	if len(s)+len(t) > cap(s) {
		s = slices.Grow(s, len(s)+len(t))
	}
	return append(s, t...)
}

// widen makes room for 64 more constraints.
func (r *rays) widen() {
	tight := make([]uint64, 0, r.len()*(r.words+1))
	for i := range r.len() {
		tight = append(append(tight, r.set(i)...), 0)
	}
	r.tight, r.words = tight, r.words+1
}

// pushBig appends a vector, without its zero set.
func (r *rays) pushBig(v []big.Int) {
	var wide []big.Int
	for k := range v {
		r.narrow = append(r.narrow, v[k].Int64())
		if v[k].BitLen() > r.narrowBits {
			wide = v
		}
	}
	r.wide = append(r.wide, wide)
}

// big returns vector i. A wide one is not copied.
func (r *rays) big(i int) []big.Int {
	if r.wide[i] != nil {
		return r.wide[i]
	}
	v, digits := make([]big.Int, r.dim), make([]big.Word, r.dim)
	for k, x := range r.vector(i) {
		v[k].SetBits(digits[k : k : k+1]).SetInt64(x) // one allocation serves all entries
	}
	return v
}

func (r *rays) compare(i, j int) int {
	if r.wide[i] == nil && r.wide[j] == nil {
		return slices.Compare(r.vector(i), r.vector(j))
	}
	u, v := r.big(i), r.big(j)
	for k := range u {
		if c := u[k].Cmp(&v[k]); c != 0 {
			return c
		}
	}
	return 0
}

// value returns the product of vector i with a point, or its sign if i is wide.
func (r *rays) value(i int, point []int64) (sum int64) {
	if r.wide[i] != nil {
		return int64(dot(r.wide[i], point).Sign())
	}
	for k, x := range r.vector(i) {
		sum += x * point[k]
	}
	return sum
}

func dot(v []big.Int, point []int64) *big.Int {
	var sum, x, t big.Int
	for k := range v {
		sum.Add(&sum, t.Mul(&v[k], x.SetInt64(point[k])))
	}
	return &sum
}

// combine appends to out the ray between the positive ray p and the negative ray n
// at which the new constraint is tight. If their vectors are u and v, and the point is
// s, that is a·u + b·v with a = −v·s and b = u·s. An old constraint is not negative on
// either, so it is tight there when it is on both.
func (c *cone) combine(out *rays, p, n int) {
	narrow := c.wide[p] == nil && c.wide[n] == nil
	if !narrow || !out.pushNarrow(c.vector(p), c.vector(n), uint64(-c.values[n]), uint64(c.values[p])) {
		u, v := c.big(p), c.big(n)
		minusA, b := dot(v, c.point), dot(u, c.point)
		sum := make([]big.Int, c.dim)
		var g, t big.Int
		for k := range sum {
			sum[k].Sub(sum[k].Mul(b, &v[k]), t.Mul(minusA, &u[k]))
			if g.Sign() == 0 || t.Rem(&sum[k], &g).Sign() != 0 { // a remainder is cheaper than a gcd
				g.GCD(nil, nil, &g, &sum[k])
			}
		}
		for k := range sum {
			sum[k].Quo(&sum[k], &g)
		}
		out.pushBig(sum)
	}
	for w, x := range c.set(p) {
		out.tight = append(out.tight, x&c.set(n)[w])
	}
	out.mark(out.len()-1, c.constraints)
}

// pushNarrow appends the primitive multiple of a·u + b·v, if that can be found in
// machine words and is narrow.
//
// In any ray but 1 ≥ 0, the last entry is not positive and the others are not negative.
// So nothing cancels, and the sum can be taken in absolute values.
func (r *rays) pushNarrow(u, v []int64, a, b uint64) bool {
	last := len(u) - 1
	if u[last] > 0 {
		return false
	}
	var buffer [usualDim]uint64
	var g uint64
	sum := buffer[:0]
	for k := range u {
		overflowU, x := bits.Mul64(a, uint64(max(u[k], -u[k])))
		overflowV, y := bits.Mul64(b, uint64(max(v[k], -v[k])))
		x, carry := bits.Add64(x, y, 0)
		if overflowU|overflowV|carry != 0 {
			return false
		}
		sum = append(sum, x)
		if g != 1 {
			g = num.GCD(x, g)
		}
	}
	if bits.Len64(slices.Max(sum)/g) > r.narrowBits {
		return false
	}
	for _, x := range sum {
		r.narrow = append(r.narrow, int64(x/g))
	}
	r.narrow[len(r.narrow)-1] *= -1
	r.wide = append(r.wide, nil)
	return true
}
