package newton

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/work"
)

// ErrUnit reports a function that does not vanish at the point. Its integral
// has no pole, so it has no threshold.
var ErrUnit = errors.New("a unit has no threshold")

// A Threshold is a real log canonical threshold λ with its multiplicity m, or an
// interval of such pairs in the order of [Threshold.Compare].
type Threshold struct {
	// Lambda and Multiplicity are the pair or, if it is not exact, the upper end:
	// λ ≤ Lambda, and if they are equal then m ≥ Multiplicity.
	Lambda       *big.Rat `json:"lambda"`
	Multiplicity int      `json:"multiplicity"`
	// Exact says that the pair is proved, and so the ends meet.
	Exact bool `json:"exact"`
	// Lower and LowerMultiplicity are the lower end: λ ≥ Lower, and if they are
	// equal then m ≤ LowerMultiplicity.
	Lower             *big.Rat `json:"lower,omitempty"`
	LowerMultiplicity int      `json:"lowerMultiplicity,omitempty"`
	// Reason says why the pair is exact, or why it may not be.
	Reason string `json:"reason,omitempty"`
	// Certificate proves that the pair is the Newton pair. It is nil if the
	// pair was found in another way.
	Certificate *Certificate `json:"certificate,omitempty"`
	// Proof proves both ends, for a polynomial or an ideal. It is nil if they rest
	// on a method that stores no proof, and then Reason says so.
	Proof *Proof `json:"proof,omitempty"`
}

// exactly returns an exact threshold, which takes over lambda.
func exactly(lambda *big.Rat, m int, reason string) Threshold {
	return Threshold{
		Lambda: lambda, Multiplicity: m, Exact: true, Lower: num.Copy(lambda), LowerMultiplicity: m, Reason: reason,
	}
}

// Equal reports whether t and u have the same pair and are both exact or both
// bounds.
func (t Threshold) Equal(u Threshold) bool {
	return num.Equal(t.Lambda, u.Lambda) && t.Multiplicity == u.Multiplicity && t.Exact == u.Exact
}

// String returns, for example, "λ = 3/4, m = 1", or "λ = 1, 1 ≤ m ≤ 3" if only m is
// open, or "1/2 ≤ λ ≤ 1".
func (t Threshold) String() string {
	switch {
	case t.Lambda == nil && t.Lower == nil:
		return "no threshold"
	case t.Lambda == nil:
		return "λ ≥ " + t.Lower.RatString()
	case t.Exact:
		return fmt.Sprintf("λ = %s, m = %d", t.Lambda.RatString(), t.Multiplicity)
	case t.Lower == nil:
		return fmt.Sprintf("λ ≤ %s (if equal, m ≥ %d)", t.Lambda.RatString(), t.Multiplicity)
	case num.Equal(t.Lower, t.Lambda):
		return fmt.Sprintf("λ = %s, %d ≤ m ≤ %d", t.Lambda.RatString(), t.Multiplicity, t.LowerMultiplicity)
	}
	return fmt.Sprintf("%s ≤ λ ≤ %s", t.Lower.RatString(), t.Lambda.RatString())
}

// failure puts the package's name before an error, if there is one.
func failure(err error) error { return work.Named("newton", err) }
