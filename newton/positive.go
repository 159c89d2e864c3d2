package newton

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/x/sltgeo/internal/num"
	"github.com/x/sltgeo/poly"
)

// MaxPolyaDegree bounds the power of the multiplier in Pólya's certificate. It
// suffices for a form whose least value on the simplex is about a hundredth of
// its coefficients.
const MaxPolyaDegree = 128

// polya looks, in each orthant, for a power of a polynomial with positive
// coefficients whose product with the face has no negative one. Then the face is
// positive there, and so is each face inside it, since initial forms multiply.
// The multiplier is Pólya's 1 + Σ x, or else the sum of the face's own
// monomials, which suits faces that are not a standard simplex.
func (pr *prover) polya(f *cell) (bool, error) {
	orthants, err := pr.orthants(f)
	if err != nil {
		return false, err
	}
	exponents := f.reduced()
	for coeffs := range orthants {
		if hopeless, err := pr.seemsToVanish(coeffs, exponents); hopeless || err != nil {
			return false, err
		}
	}
	linear := append(convert(f.free, func(k int) exponent { return exponent{{Var: k, Exp: 1}} }), nil)
	for coeffs := range orthants {
		p, err := build(f.vars, indices(len(coeffs)), func(j int) (*big.Rat, exponent) { return coeffs[j], exponents[j] })
		if err != nil {
			return false, err
		}
		restore := pr.reserve()
		ok, err := pr.turnsPositive(p, f.vars, linear)
		if restore(); !ok && pr.tolerate(err) == nil {
			ok, err = pr.turnsPositive(p, f.vars, exponents)
		}
		if !ok {
			return false, err
		}
	}
	return true, nil
}

// turnsPositive multiplies p by the sum of the monomials until no coefficient is
// negative.
func (pr *prover) turnsPositive(p *poly.Poly, vars []string, monomials []exponent) (bool, error) {
	multiplier, err := sumOf(vars, monomials)
	for n := 0; err == nil; n++ {
		negative := false
		for t := range p.Terms() {
			if negative = t.Coeff.Sign() < 0; negative {
				break
			}
		}
		if !negative || n == MaxPolyaDegree {
			return !negative, nil
		}
		p, err = pr.mul(p, multiplier)
	}
	return false, err
}

// seemsToVanish takes Newton's steps, in floating point and logarithmic
// coordinates, towards a double zero of Σ c·x^s / Σ |c|·x^s. If it comes close,
// no certificate is worth looking for. Every exponent has an entry for each of the same variables.
func (pr *prover) seemsToVanish(coeffs []*big.Rat, exponents []exponent) (bool, error) {
	logs := convert(coeffs, func(c *big.Rat) float64 {
		var mantissa big.Float
		twos := new(big.Float).SetRat(c).MantExp(&mantissa)
		m, _ := mantissa.Float64()
		return math.Log(math.Abs(m)) + float64(twos)*math.Ln2
	})
	n, rng := len(exponents[0]), rand.New(rand.NewPCG(1, 1))
	at, slope, sizes := make([]float64, n), make([]float64, n), make([]float64, len(logs))
	const starts, steps = 48, 24
	for i := range min(starts*steps, pr.work/len(logs)) {
		if err := pr.spend(len(logs)/4+1, 1); err != nil {
			return false, err
		}
		for k := 0; k < n && i%steps == 0; k++ {
			at[k] = rng.NormFloat64()
			if i >= 4*steps { // far out, where only a face inside this one counts
				at[k] += []float64{-24, -24, 0, 0, 24}[rng.IntN(5)]
			}
		}
		for j, s := range exponents {
			sizes[j] = logs[j]
			for k, x := range s {
				sizes[j] += float64(x.Exp) * at[k]
			}
		}
		largest, value, total := slices.Max(sizes), 0.0, 0.0
		for j := range sizes {
			sizes[j] = math.Exp(sizes[j] - largest)
			value, total = value+sizes[j]*float64(coeffs[j].Sign()), total+sizes[j]
		}
		if value /= total; value < 1e-9 {
			return true, nil
		}
		square := 0.0
		for k := range slope {
			slope[k] = 0
			for j, s := range exponents {
				slope[k] += sizes[j] / total * (float64(coeffs[j].Sign()) - value) * float64(s[k].Exp)
			}
			square += slope[k] * slope[k]
		}
		for k := 0; k < n && square > 0; k++ {
			at[k] -= slope[k] * min(1.9*value/square, 1/math.Sqrt(square))
		}
	}
	return false, nil
}

// isDefinite reports whether the face is a definite quadratic form, by
// Sylvester's criterion. Its faces are then definite in their own variables.
func (pr *prover) isDefinite(f *cell) (bool, error) {
	place := map[int]int{}
	for _, i := range f.terms {
		if f.exponents[i].degree() != 2 {
			return false, nil
		}
		for _, x := range f.exponents[i] {
			if _, ok := place[x.Var]; !ok {
				place[x.Var] = len(place)
			}
		}
	}
	n := len(place)
	if err := pr.spend(n*n/6+1, n); err != nil {
		return false, err
	}
	coeffs, _ := num.Common(convert(f.terms, func(i int) *big.Rat { return f.coeffs[i] }))
	hessian := make([]big.Int, n*n) // its upper triangle
	for j, i := range f.terms {
		s := f.exponents[i]
		a, b := place[s[0].Var], place[s[len(s)-1].Var]
		hessian[min(a, b)*n+max(a, b)].Mul(coeffs[j], big.NewInt(int64(s[0].Exp*coeffs[0].Sign())))
	}
	var t, u big.Int
	minor := big.NewInt(1)
	for k := range n { // Bareiss's elimination, whose pivots are the leading minors
		pivot := &hessian[k*n+k]
		if pivot.Sign() <= 0 {
			return false, nil
		}
		for i := k + 1; i < n; i++ {
			if err := pr.ctx.Err(); err != nil {
				return false, err
			}
			for j := i; j < n; j++ {
				t.Sub(t.Mul(pivot, &hessian[i*n+j]), u.Mul(&hessian[k*n+i], &hessian[k*n+j]))
				hessian[i*n+j].Quo(&t, minor)
			}
		}
		minor = pivot
	}
	return true, nil
}
