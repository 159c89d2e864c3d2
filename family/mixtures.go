package family

import "math/big"

// mixture adds the weights ah, and the parameters ph_i of each component h.
//
// True component c, counted from 0, has the value(c) in each coordinate, and the
// true weights are equal. The surplus components are copies of the first. In one
// dimension they share its weight equally, and in more they have none: those are the
// more singular points under the uniform prior.
func (b *builder) mixture(dimension, components, trueComponents int, value func(c int) *big.Rat) ([]int, [][]int) {
	b.size("components", components)
	within("the number of true components", trueComponents, 1, components)
	weights, points := make([]int, components), make([][]int, components)
	for h := range components {
		c, weight := h, big.NewRat(1, int64(trueComponents))
		if h >= trueComponents {
			c = 0
		}
		if dimension == 1 && c == 0 {
			weight.Quo(weight, integer(components-trueComponents+1))
		} else if h >= trueComponents {
			weight = integer(0)
		}
		weights[h] = b.parameter(weight, "a", h)
		b.Weights = append(b.Weights, b.names[weights[h]])
		for i := range dimension {
			indices := []int{h, i}
			points[h] = append(points[h], b.parameter(value(c), "p", indices[:min(dimension, 2)]...))
		}
	}
	return weights, points
}

// probabilities spreads the true components evenly over (0, 1).
func probabilities(trueComponents int) func(c int) *big.Rat {
	return func(c int) *big.Rat { return big.NewRat(int64(c+1), int64(trueComponents+1)) }
}

// BinomialMixture is the mixture Σ_h ah·Binomial(trials, ph), when the truth has
// fewer components. The outputs are the moments Σ a·p^k for k ≤ trials, which are
// linear coordinates for the probabilities. At the truth, the surplus components are
// copies of the first, and share its weight.
func BinomialMixture(trials, components, trueComponents int) (*Model, error) {
	return build(func(b *builder) {
		b.size("trials", min(trials, 1))
		weights, points := b.mixture(1, components, trueComponents, probabilities(trueComponents))
		for k := 1; k <= min(trials, components+trueComponents-1); k++ { // a recurrence gives the others
			b.moments(weights, points, k, false)
		}
	})
}

// PoissonMixture is a mixture, with the weights ah, of vectors of independent Poisson
// counts with the rates ph_i, or ph in one dimension. The outputs are the factorial
// moments of degree below components + true components; a recurrence gives the
// others. At the truth, the surplus components are copies of the first. In one
// dimension they share its weight, and in more they have none.
func PoissonMixture(dimension, components, trueComponents int) (*Model, error) {
	return build(func(b *builder) {
		b.size("dimensions", dimension)
		mean := func(c int) *big.Rat { return integer(c + 1) }
		weights, points := b.mixture(dimension, components, trueComponents, mean)
		for degree := 1; degree < components+trueComponents; degree++ {
			b.moments(weights, points, degree, false)
		}
	})
}

// NaiveBayes is a mixture, with the weights ah, of classes in which binary features
// are independent, with the probabilities ph_i. The outputs are the probabilities
// that all features of a set are 1. At the truth, the surplus classes are copies of
// the first, and have no weight.
func NaiveBayes(features, classes, trueClasses int) (*Model, error) {
	return build(func(b *builder) {
		b.size("features", features)
		weights, points := b.mixture(features, classes, trueClasses, probabilities(trueClasses))
		for size := 1; size <= features; size++ {
			b.moments(weights, points, size, true)
		}
	})
}
