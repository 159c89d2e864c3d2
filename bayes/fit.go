package bayes

import (
	"cmp"
	"math"
	"math/big"
	"slices"
)

// A Fit is a maximum-likelihood fit ŵ to N observations.
type Fit struct {
	LogLikelihood float64 `json:"logLikelihood"` // Σᵢ log p(Xᵢ|ŵ)
	N             int     `json:"n"`
}

func (f Fit) check(d int) error {
	switch {
	case !finite(f.LogLikelihood):
		return errorf("the log-likelihood of the fit is %v", f.LogLikelihood)
	case f.N < 1:
		return errorf("the fit has %d observations; it needs at least one", f.N)
	case d < 0:
		return errorf("the number of parameters is %d", d)
	}
	return nil
}

// AIC returns (−LogLikelihood + d)/N for a model with d parameters. The usual
// AIC is 2N times this.
func AIC(fit Fit, d int) (float64, error) {
	if err := fit.check(d); err != nil {
		return 0, err
	}
	return (float64(d) - fit.LogLikelihood) / float64(fit.N), nil
}

// TIC returns (−LogLikelihood + tr(IJ⁻¹))/N. I is the mean outer product of
// the scores, and J, the Hessian of the mean loss, must be positive definite.
// Both count by their symmetric parts. The usual TIC is 2N times this.
func TIC(fit Fit, I, J [][]float64) (float64, error) {
	d := len(J)
	if err := cmp.Or(fit.check(d), checkSquare("I", I, d), checkSquare("J", J, d)); err != nil {
		return 0, err
	}
	// Row operations that clear J, applied on both sides of I, keep tr(IJ⁻¹). Once J is
	// diagonal, that is the sum of the quotients of the diagonals.
	a, b := symmetricPart(I), symmetricPart(J)
	var trace float64
	for k := range d {
		// Each of up to d eliminations may have put a few units in the last place into the pivot.
		noise := float64(d) * 0x1p-50 * math.Abs(J[k][k])
		if math.IsNaN(b[k][k]) || b[k][k] <= noise {
			return 0, errorf("J is not positive definite to working precision, at row %d; "+
				"WAIC needs no regular model", k)
		}
		trace += a[k][k] / b[k][k]
		for i := k + 1; i < d; i++ {
			ci := b[k][i] / b[k][k]
			for j := i; j < d; j++ {
				cj := b[k][j] / b[k][k]
				a[i][j] += ci*(cj*a[k][k]-a[k][j]) - cj*a[k][i]
				b[i][j] -= ci * b[k][j]
			}
		}
	}
	return checked("TIC", (trace-fit.LogLikelihood)/float64(fit.N))
}

func checkSquare(name string, m [][]float64, d int) error {
	if len(m) != d || slices.ContainsFunc(m, func(row []float64) bool { return len(row) != d }) {
		return errorf("%s is not a %d×%d matrix", name, d, d)
	}
	for i, row := range m {
		for j, x := range row {
			if !finite(x) {
				return errorf("%s[%d][%d] is %v", name, i, j, x)
			}
		}
	}
	return nil
}

func symmetricPart(m [][]float64) [][]float64 {
	out := make([][]float64, len(m))
	for i, row := range m {
		out[i] = make([]float64, len(m))
		for j, x := range row {
			out[i][j] = x/2 + m[j][i]/2
		}
	}
	return out
}

// BIC returns −LogLikelihood + (d/2)·log N, an estimate of the free energy of
// a regular model with d parameters. The usual BIC is twice this.
func BIC(fit Fit, d int) (float64, error) {
	if err := fit.check(d); err != nil {
		return 0, err
	}
	return SBIC(fit, big.NewRat(int64(d), 2), 1)
}

// SBIC returns −LogLikelihood + λ·log N − (m − 1)·log log N, the singular BIC
// for a known learning coefficient. With m = 1 it is the review's formula.
func SBIC(fit Fit, lambda *big.Rat, m int) (float64, error) {
	if err := fit.check(0); err != nil {
		return 0, err
	}
	if err := (Candidate{Lambda: lambda, Multiplicity: m}).check(); err != nil {
		return 0, wrap(err)
	}
	if m > 1 && fit.N < minSize {
		return 0, errorf("the log log term needs at least %d observations, not %d", minSize, fit.N)
	}
	l, _ := lambda.Float64()
	return checked("sBIC", growth{lambda: l, logLog: float64(m - 1)}.at(float64(fit.N))-fit.LogLikelihood)
}
