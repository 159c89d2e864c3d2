package bayes

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
)

// A Phase is a range of sample sizes over which one candidate is [Dominant].
// It lasts until the next phase starts.
type Phase struct {
	From      float64 // the first sample size, a whole number; +Inf past the range of float64
	Candidate int     // an index into the candidates
}

// MarshalJSON writes "from" and "candidate". JSON has no +Inf, so that is null.
func (p Phase) MarshalJSON() ([]byte, error) {
	fields := map[string]any{"from": nil, "candidate": p.Candidate}
	if finite(p.From) {
		fields["from"] = p.From
	}
	return json.Marshal(fields)
}

// Phases returns the phases of the posterior from n = 3 on, in order. Each
// after the first starts at a phase transition, and the last belongs to the
// candidate that wins as n → ∞.
//
// It leaves out the bounded terms of the free energies, which can move a transition
// at small n by orders of magnitude. For machines, posterior.Masses includes them.
func Phases(candidates []Candidate, opts ...Option) ([]Phase, error) {
	beta, err := prepare(minSize, opts, candidates...)
	if err != nil {
		return nil, err
	}
	var phases []Phase
	enter := func(n float64, k int) {
		if len(phases) == 0 || phases[len(phases)-1].Candidate != k {
			phases = append(phases, Phase{n, k})
		}
	}
	for n := float64(minSize); finite(n); {
		leader := dominant(candidates, n, beta)
		enter(n, leader)
		next := math.Inf(1)
		for _, c := range candidates {
			next = min(next, c.over(candidates[leader], beta).firstNegative(n))
		}
		n = next
	}
	last := 0
	for k, c := range candidates {
		leader := candidates[last]
		if cmp.Or(cmp.Compare(c.Loss, leader.Loss), c.pair().Compare(leader.pair())) < 0 {
			last = k
		}
	}
	enter(math.Inf(1), last)
	return phases, nil
}

// firstNegative returns the first whole n > from at which g turns negative,
// or +Inf.
//
// With u = log n, the slope of g has the sign of h = loss·n·u + lambda·u −
// logLog, and dh/du = loss·n·(1 + u) + lambda is monotone. So the sign change
// of dh/du cuts the line into pieces on which h is monotone, and those of h
// into pieces on which g is.
func (g growth) firstNegative(from float64) float64 {
	cuts := []float64{from, math.MaxFloat64}
	for _, f := range []func(n float64) float64{
		func(n float64) float64 { return g.loss*n*(1+math.Log(n)) + g.lambda },
		func(n float64) float64 { return (g.loss*n+g.lambda)*math.Log(n) - g.logLog },
		g.at,
	} {
		for i := len(cuts) - 1; i > 0; i-- {
			lo, hi := cuts[i-1], cuts[i]
			if (f(lo) < 0) != (f(hi) < 0) {
				lo, hi = signChange(f, lo, hi)
				cuts = slices.Insert(cuts, i, lo, hi)
			}
		}
	}
	for _, n := range cuts {
		if n > from && g.at(n) < 0 {
			return n
		}
	}
	return math.Inf(1)
}

// signChange narrows whole numbers at which f has different signs until they
// are neighbours.
func signChange(f func(float64) float64, lo, hi float64) (float64, float64) {
	negative := f(lo) < 0
	for {
		mid := math.Floor(lo + (hi-lo)/2)
		if hi/4 > lo { // far apart, so halve the logarithm
			mid = math.Floor(math.Sqrt(lo) * math.Sqrt(hi))
		}
		switch {
		case mid <= lo || mid >= hi:
			return lo, hi
		case (f(mid) < 0) == negative:
			lo = mid
		default:
			hi = mid
		}
	}
}
