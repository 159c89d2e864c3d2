package posterior

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A simplex is the part of one square's distributions in which the centre value
// has at least the mass 1 − r, with a Dirichlet prior on it.
//
// It is the image of the standard simplex under x_j = r·y_j for the other values
// j ≥ 1, and x_0 = 1 − r + r·y_0. The samplers move the logits u_j = log(y_j/y_0),
// which range over all of ℝ. The Jacobian of u ↦ y is Π y_j over all j, so in u the
// prior Π x_j^(α_j − 1) has the density
//
//	y_0 · x_0^(α_0 − 1) · Π_{j≥1} y_j^α_j,
//
// up to a constant.
type simplex struct {
	from    int       // its logits are u[from : from+len(others)]
	centre  int       // the entry of the centre value in a code
	others  []int     // the entries of the other values
	alpha   []float64 // of the other values
	alpha0  float64
	sum     float64 // of alpha
	radius  float64
	logMass float64 // the prior's mass on the neighbourhood
}

func (s *simplex) logits(u []float64) []float64 { return u[s.from : s.from+len(s.others)] }

// place stores the square's masses in a code. It returns y_0 and its logarithm.
func (s *simplex) place(code, u []float64) (y0, logY0 float64) {
	top := 0.0 // is taken out of every exponent, so that none overflows
	for _, x := range s.logits(u) {
		top = max(top, x)
	}
	y0 = 1
	if top > 0 {
		y0 = math.Exp(-top)
	}
	total := y0
	for j, x := range s.logits(u) {
		code[s.others[j]] = math.Exp(x - top)
		total += code[s.others[j]]
	}
	for _, entry := range s.others {
		code[entry] *= s.radius / total
	}
	y0 /= total
	code[s.centre] = 1 - s.radius + s.radius*y0
	return y0, -top - math.Log(total)
}

// logCentre returns log x_0, which on all of W may be below the range of x_0.
func (s *simplex) logCentre(code []float64, logY0 float64) float64 {
	if s.radius == 1 {
		return logY0
	}
	return math.Log(code[s.centre])
}

// logEntry returns the logarithm of one entry of the code, even if that underflows.
func (s *simplex) logEntry(code, u []float64, entry int) float64 {
	_, logY0 := s.place(code, u)
	if entry == s.centre {
		return s.logCentre(code, logY0)
	}
	return math.Log(s.radius) + logY0 + s.logits(u)[slices.Index(s.others, entry)]
}

// logPrior returns the logarithm of the prior's density in u, given what place
// gave. It stores the gradient in u of that less n·loss, given the gradient of the
// loss by the code. Both use ∂ log y_i/∂u_j = δ_ij − y_j.
func (s *simplex) logPrior(u, code []float64, y0, logY0, n float64, byCode, gradient []float64) float64 {
	// The derivative of the whole by log y_0, and the sum of those by every log y_i.
	byCentre := 1 - n*(s.radius*y0*byCode[s.centre])
	density := (1 + s.sum) * logY0
	if s.alpha0 != 1 {
		logX0 := s.logCentre(code, logY0)
		density += (s.alpha0 - 1) * logX0
		byCentre += (s.alpha0 - 1) * s.radius * math.Exp(logY0-logX0)
	}
	total, own := byCentre, s.logits(gradient)
	for j, entry := range s.others {
		density += s.alpha[j] * u[s.from+j]
		own[j] = s.alpha[j] - n*(code[entry]*byCode[entry])
		total += own[j]
	}
	for j, entry := range s.others {
		own[j] -= code[entry] / s.radius * total
	}
	return density
}

// draw stores the logits of a draw from the prior. The other values share their
// total mass e in Dirichlet proportions, and e is Beta(Σα, α_0), cut off at r.
func (s *simplex) draw(rng *rand.Rand, u []float64) {
	logits, total := s.logits(u), math.Inf(-1)
	for j, alpha := range s.alpha {
		logits[j] = logGammaDraw(rng, alpha)
		total = logAdd(total, logits[j])
	}
	shift := -logGammaDraw(rng, s.alpha0)
	if s.radius < 1 {
		shift = s.quantile(math.Log(1-rng.Float64())) - total
	}
	for j := range logits {
		logits[j] += shift
	}
}

// quantile returns log(e/(r − e)) for the e below which the cut-off Beta
// distribution has the mass exp(logP).
func (s *simplex) quantile(logP float64) float64 {
	logR := math.Log(s.radius)
	// With α_0 = 1 the mass below e is (e/r)^Σα.
	logShare := logP / s.sum
	if s.alpha0 != 1 {
		// Bisection on log(−log(e/r)), which resolves both e near 0 and e near r.
		lo, hi := -40.0, 12.0
		for range 50 {
			middle := (lo + hi) / 2
			if logBetaCDF(logR-math.Exp(middle), s.sum, s.alpha0)-s.logMass > logP {
				lo = middle
			} else {
				hi = middle
			}
		}
		logShare = -math.Exp(lo)
	}
	logShare = min(logShare, -1e-17)
	return logShare - math.Log(-math.Expm1(logShare))
}

func logAdd(a, b float64) float64 { return max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b))) }

// logGammaDraw returns the logarithm of a draw from Gamma(α, 1), by the rejection
// method of Marsaglia and Tsang for Gamma(α + 1, 1), times U^(1/α).
func logGammaDraw(rng *rand.Rand, alpha float64) float64 {
	d := alpha + 2.0/3
	for {
		x := rng.NormFloat64()
		root := 1 + x/math.Sqrt(9*d)
		v := root * root * root
		if v > 0 && -rng.ExpFloat64() < x*x/2+d*(1-v+math.Log(v)) {
			return math.Log(d*v) - rng.ExpFloat64()/alpha
		}
	}
}

// logBetaCDF returns log P(X ≤ x) for X ~ Beta(a, b), given log x. It sums
//
//	P = x^a (1 − x)^b / (a·B(a, b)) · Σ_k x^k (a + b)_k/(a + 1)_k,
//
// whose terms fall from the start if x is below about the mean. Above that it
// takes the complement, from 1 − X ~ Beta(b, a).
func logBetaCDF(logX, a, b float64) float64 {
	below := func(logX, logRest, a, b float64) float64 {
		x, sum := math.Exp(logX), 0.0
		for k, term := 0.0, 1.0; term > 1e-17*sum; k++ {
			sum += term
			term *= x * (a + b + k) / (a + 1 + k)
		}
		return a*logX + b*logRest + logGamma(a+b) - logGamma(a+1) - logGamma(b) + math.Log(sum)
	}
	logRest := math.Log(-math.Expm1(logX))
	if math.Exp(logX) <= (a+1)/(a+b+2) {
		return below(logX, logRest, a, b)
	}
	return math.Log1p(-math.Exp(below(logRest, logX, b, a)))
}

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}
