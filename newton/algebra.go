package newton

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/rlct/proof"
)

// Compare orders thresholds as their free energies λ·log n − (m − 1)·log log n
// are ordered for large n: by increasing λ, then by decreasing m. It returns
// −1, 0 or 1, and ignores whether they are exact. The zero value, like a unit,
// comes after every threshold.
func (t Threshold) Compare(u Threshold) int { return t.upper().Compare(u.upper()) }

func (t Threshold) upper() proof.Pair { return proof.Pair{Lambda: t.Lambda, M: t.Multiplicity} }

// lower returns the lower end, also of a threshold that a user made without one.
func (t Threshold) lower() proof.Pair {
	switch {
	case t.Exact:
		return t.upper()
	case t.Lower == nil:
		return proof.Least
	}
	return proof.Pair{Lambda: t.Lower, M: t.LowerMultiplicity}
}

// SumRule returns the threshold of a sum of functions in disjoint variables,
// (Σ λ, 1 + Σ (m − 1)), under the product of their priors. It holds only if
// the functions all keep the same sign. The result is exact if every part is.
func SumRule(parts ...Threshold) (Threshold, error) {
	return combine("a sum in disjoint variables", proof.Pair.Sum, proof.Least, parts)
}

// ProductRule returns the threshold of a product of functions in disjoint
// variables, under the product of their priors: the least λ, with the sum of
// the multiplicities that attain it. The result is exact if every part is. An
// empty product gives [ErrUnit].
func ProductRule(parts ...Threshold) (Threshold, error) {
	return combine("a product in disjoint variables", proof.Pair.Product, proof.Pair{}, parts)
}

// combine applies a rule to the lower and to the upper ends of the parts.
func combine(name string, rule func(p, q proof.Pair) proof.Pair, start proof.Pair,
	parts []Threshold) (Threshold, error) {
	v, exact, total := proof.Interval{Lower: start, Upper: start}, true, 0
	for i, part := range parts {
		lower, upper := part.lower(), part.upper()
		if upper.Lambda == nil || min(lower.Lambda.Sign(), upper.Lambda.Sign()) < 0 || min(lower.M, upper.M) < 1 {
			return Threshold{}, failure(fmt.Errorf("part %d needs λ ≥ 0 and m ≥ 1", i+1))
		}
		total += max(lower.M, upper.M)
		if total < 0 {
			return Threshold{}, failure(errors.New("the sum of the multiplicities overflows"))
		}
		v = proof.Interval{Lower: rule(v.Lower, lower), Upper: rule(v.Upper, upper)}
		exact = exact && part.Exact
	}
	t, err := between(v, nil)
	if err != nil {
		return Threshold{}, failure(err)
	}
	t.Exact, t.Reason = exact, name
	if !exact {
		t.Reason += ", with a part that is only a bound"
	}
	return t, nil
}

// Regular returns (d/2, 1), the threshold of a function of d variables whose
// Hessian is positive definite, under a positive prior.
func Regular(d int) (Threshold, error) {
	if d < 0 {
		return Threshold{}, failure(fmt.Errorf("the dimension %d is negative", d))
	}
	return exactly(big.NewRat(int64(d), 2), 1, "the regular case"), nil
}

// A Chart is a local coordinate system u in which a function is Π u_j^(2·K[j]),
// and the prior times the Jacobian is a positive multiple of Π |u_j|^H[j].
type Chart struct {
	K []int `json:"k"`
	H []int `json:"h"`
}

// FromCharts returns the threshold that the normal-crossing charts of a
// resolution give, by (12) and (13) in Watanabe's review: λ is the least
// (h_j + 1)/(2·k_j), and m is the most indices of one chart that attain it. The
// charts must cover the zeros. If every k_j is 0, the error is [ErrUnit].
func FromCharts(charts ...Chart) (Threshold, error) {
	var least Threshold
	for i, c := range charts {
		if len(c.K) != len(c.H) {
			err := fmt.Errorf("chart %d has %d exponents k and %d exponents h", i+1, len(c.K), len(c.H))
			return Threshold{}, failure(err)
		}
		var axes []Threshold
		for j, k := range c.K {
			if k < 0 || c.H[j] < 0 {
				return Threshold{}, failure(fmt.Errorf("chart %d has a negative exponent", i+1))
			}
			if k > 0 {
				h1, k2 := new(big.Int).SetUint64(uint64(c.H[j])+1), new(big.Int).SetUint64(2*uint64(k))
				axes = append(axes, exactly(new(big.Rat).SetFrac(h1, k2), 1, ""))
			}
		}
		if t, _ := ProductRule(axes...); t.Compare(least) < 0 { // a unit's is the zero value
			least = t
		}
	}
	if least.Lambda == nil {
		return Threshold{}, failure(ErrUnit)
	}
	least.Reason = "normal-crossing charts"
	return least, nil
}

// ReducedRank returns the learning coefficient of reduced-rank regression, by
// the formula of Aoyagi and Watanabe: the threshold of ‖BA − C‖² over all its
// zeros, where A is hidden × inputs, B is outputs × hidden, and C has the given
// rank.
func ReducedRank(inputs, outputs, hidden, rank int) (Threshold, error) {
	if rank < 0 || rank > min(inputs, outputs, hidden) {
		const format = "the rank %d is not between 0 and the least of the sizes %d, %d and %d"
		return Threshold{}, failure(fmt.Errorf(format, rank, inputs, outputs, hidden))
	}
	// The rank takes r(M + N − r) regular directions, and leaves the problem of rank 0
	// with every size smaller by r. That one is symmetric in its sizes a ≤ b ≤ c. With the
	// excess e = max(0, a + b − c) it has λ = ab/2 − ⌊e²/4⌋/2, and m = 2 if e is odd.
	sizes := []int{inputs - rank, outputs - rank, hidden - rank}
	slices.Sort(sizes)
	a, b, c := sizes[0], sizes[1], sizes[2]
	excess := max(0, a-(c-b))
	product := func(x, y int) *big.Int { return new(big.Int).Mul(big.NewInt(int64(x)), big.NewInt(int64(y))) }
	twice := new(big.Int).Add(product(rank, inputs), product(rank, outputs-rank))
	twice.Add(twice, product(a, b))
	twice.Sub(twice, product(excess/2, excess-excess/2)) // ⌊e²/4⌋
	lambda := new(big.Rat).SetFrac(twice, big.NewInt(2))
	return exactly(lambda, 1+excess%2, "the formula for reduced-rank regression"), nil
}
