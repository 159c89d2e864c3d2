package poly

import "math"

// Estimates of work serve twice: to choose between two methods, and to stop [Parse].
// Neither use can change a result, so an estimate need only be right within a small
// factor. The unit is the time of one product of machine words, about a nanosecond.
const (
	callWork = 1000 // to set an operation up: to align the variables, and to allocate
	termWork = 80   // to write a term of a result: to find its slot, and to sort and encode it
	byteWork = 4    // to decode or copy one byte of a list of terms
	bigWork  = 20   // for the two calls of math/big in a product and a sum, on short numbers
	stepWork = 60   // for the three calls of math/big in one product of the recurrence, on short numbers
)

// pollEvery is the number of terms between two looks at the context, in a loop that takes termWork for each.
const pollEvery = 1 << 10

// copyWork estimates the work of a few passes over a number, or of its product by a short one.
func copyWork(bits float64) float64 {
	const passes = 4
	return passes * bits / 64
}

// mulWork estimates the work of multiplying numbers of the given lengths.
//
// The longer is cut into pieces as long as the shorter, of n words. A piece takes n²
// products by the school method and c·n^log₂3 by Karatsuba's. With c = 4 these meet
// near 30 words, which is about where math/big changes over.
func mulWork(aBits, bBits float64) float64 {
	const c, exponent = 4, 0.585 // log₂3 − 1
	long, short := max(aBits, bBits)/64+1, min(aBits, bBits)/64+1
	return long * min(short, c*math.Pow(short, exponent))
}

// lcmWork estimates the work of a least common multiple: a gcd, a division and a
// product, of which the gcd is by far the slowest.
func lcmWork(aBits, bBits float64) float64 {
	const products = 8
	return products * mulWork(aBits, bBits)
}

// gridWork estimates the work of interpolating a product with coefficients of the given
// length (dense.go), and bounds the number of its terms.
//
// The grid lies within the box of the degrees in each variable, and within the simplex
// of the total degree. For each prime, a point is swept along each variable by four
// triangular maps, and a sweep meets about as many points as lie below it on its line.
func (p *packing) gridWork(bits int) (work, points float64) {
	const (
		primeBits  = 61
		gatherWork = 8   // to gather the lines of one variable and to put them back, for each point
		sweeps     = 4   // powers to binomials, binomials to values, and back
		pointWork  = 20  // to reduce the coefficients at a point, and to multiply their values
		liftWork   = 2   // for each point and each pair of primes, in the Chinese remainder theorem
		tableWork  = 8   // for each entry of a triangular map
		primeWork  = 1e5 // to find a prime
	)
	degree, vars := float64(p.highest[0]), float64(len(p.places))
	box, simplex, sweepWork := 1.0, 1.0, 0.0
	for v, d := range p.highest[1:] {
		box *= float64(d) + 1
		simplex *= (degree + float64(v+1)) / float64(v+1)
		meanExponent := min(float64(d)/2, degree/(vars+1)) // in the box, or in the simplex
		sweepWork += gatherWork + sweeps*meanExponent
	}
	points = min(box, simplex)
	primes := float64(bits/primeBits + 1)
	return primes * (points*(sweepWork+pointWork+liftWork*primes) + tableWork*degree*degree + primeWork), points
}

// gridBytes estimates the memory of an interpolation. A point has its word, its places in
// the layers and a big.Int, and about four copies of its digits.
func gridBytes(points float64, bits int) float64 {
	const overhead, copies = 100, 4
	return points * (overhead + copies*float64(bits)/8)
}
