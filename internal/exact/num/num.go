// Package num reads, copies and rescales exact numbers.
package num

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"

	"github.com/x/sltgeo/job"
)

// MaxDigits bounds the length of a written number and its decimal exponent.
// It admits every fraction within the default limit on bits.
const MaxDigits = 700_000

var number = regexp.MustCompile(`^([+-]?)(?:(\d+)/(\d+)|(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?)$`)

// ParseRat reads an integer, a fraction a/b or a decimal with an optional
// exponent. It reads base ten only, and exactly.
func ParseRat(s string) (*big.Rat, error) {
	tooLong := &job.LimitError{What: "digits in a number", Limit: MaxDigits}
	if len(s) > MaxDigits {
		return nil, tooLong
	}
	m := number.FindStringSubmatch(s)
	if m == nil || m[2]+m[4]+m[5] == "" {
		return nil, fmt.Errorf("%.40q is not a number", s)
	}
	sign, top, bottom, whole, fraction, exponent := m[1], m[2], m[3], m[4], m[5], m[6]
	a, _ := new(big.Int).SetString(sign+top+whole+fraction, 10)
	if bottom != "" {
		b, _ := new(big.Int).SetString(bottom, 10)
		if b.Sign() == 0 {
			return nil, fmt.Errorf("%.40q divides by zero", s)
		}
		return new(big.Rat).SetFrac(a, b), nil
	}
	shift := 0
	if exponent != "" {
		var err error
		shift, err = strconv.Atoi(exponent)
		if err != nil || shift > MaxDigits || shift < -MaxDigits {
			return nil, tooLong
		}
	}
	shift -= len(fraction)
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(shift, -shift))), nil)
	if shift < 0 {
		return new(big.Rat).SetFrac(a, scale), nil
	}
	return new(big.Rat).SetInt(a.Mul(a, scale)), nil
}

// ParseInt reads an integer in one of the forms of [ParseRat].
func ParseInt(s string) (*big.Int, error) {
	r, err := ParseRat(s)
	if err != nil {
		return nil, err
	}
	if !r.IsInt() {
		return nil, fmt.Errorf("%.40q is not an integer", s)
	}
	return r.Num(), nil
}

// Copy returns x in lowest terms, sharing no digits with it. A caller can leave
// a big.Rat unreduced by writing through its Num or Denom, and then IsInt, its
// text and any hash of its digits mislead.
func Copy(x *big.Rat) *big.Rat {
	z := new(big.Rat).Set(x)
	if z.IsInt() {
		return z
	}
	top, bottom := z.Num(), z.Denom()
	bottom.Abs(bottom) // as in math/big's arithmetic, the numerator alone has a sign
	if top.BitLen() < 64 && bottom.IsUint64() && GCD(uint64(max(top.Int64(), -top.Int64())), bottom.Uint64()) == 1 {
		return z // far faster than the gcd of math/big
	}
	return new(big.Rat).SetFrac(top, bottom)
}

// CopyAll applies [Copy] to each number.
func CopyAll(xs []*big.Rat) []*big.Rat {
	out := make([]*big.Rat, len(xs))
	for i, x := range xs {
		out[i] = Copy(x)
	}
	return out
}

// Equal reports whether x and y are the same number, or both nil.
func Equal(x, y *big.Rat) bool {
	if x == nil || y == nil {
		return x == y
	}
	return x.Cmp(y) == 0
}

// LCM sets z to the least common multiple of z and d, which are positive.
func LCM(z, d *big.Int) {
	var rest big.Int
	if rest.Rem(z, d).Sign() != 0 {
		z.Mul(z, rest.Quo(d, rest.GCD(nil, nil, &rest, d)))
	}
}

// Common writes xs over their least common denominator.
func Common(xs []*big.Rat) (numerators []*big.Int, denominator *big.Int) {
	denominator = big.NewInt(1)
	for _, x := range xs {
		if !x.IsInt() {
			LCM(denominator, x.Denom())
		}
	}
	return Over(xs, denominator), denominator
}

// Over returns the numerators of xs over a common denominator.
func Over(xs []*big.Rat, denominator *big.Int) []*big.Int {
	numerators := make([]*big.Int, len(xs))
	var factor big.Int
	for i, x := range xs {
		if x.IsInt() {
			numerators[i] = new(big.Int).Mul(x.Num(), denominator)
		} else {
			numerators[i] = new(big.Int).Mul(x.Num(), factor.Quo(denominator, x.Denom()))
		}
	}
	return numerators
}

// GCD returns the greatest common divisor of two integers that are not negative.
func GCD[T int | uint | uint64](a, b T) T {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
