package taylor

import (
	"context"
	"math"
	"math/big"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/series"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/syndrome"
)

// openBox returns the weights s ≤ k.
func openBox(ctx context.Context, model *syndrome.Model, k syndrome.Weight) (*series.Box, error) {
	m, err := open(model)
	if err != nil {
		return nil, err
	}
	box, err := series.NewBox(ctx, m, k.All())
	return box, fail(err)
}

// falling returns n·(n − 1)⋯, with the given number of factors.
func falling(n *big.Int, factors int) *big.Int {
	product := big.NewInt(1)
	for j := range int64(factors) {
		product.Mul(product, new(big.Int).Sub(n, big.NewInt(j)))
	}
	return product
}

// factorS is (65), for multi-indices by coordinate of the face. On a square with n
// paths, a syndrome of weight s has the probability w^s·(1 − Σw)^(n − |s|). Its k-th
// derivative at 0 must spend s on the first factor, in Π k!/(k − s)! ways, and the
// other |k| − |s| on the second, each of which brings down an exponent and a sign.
func factorS(face *core.Model, degrees []*big.Int, k, s []int) *big.Int {
	product := big.NewInt(1)
	for v := 0; v < len(face.Coordinates); {
		square, sumK, sumS := face.Coordinates[v].Hypothesis, 0, 0
		for ; v < len(face.Coordinates) && face.Coordinates[v].Hypothesis == square; v++ {
			if s[v] > k[v] {
				return new(big.Int)
			}
			product.Mul(product, falling(big.NewInt(int64(k[v])), s[v]))
			sumK, sumS = sumK+k[v], sumS+s[v]
		}
		if degrees[square].Cmp(big.NewInt(int64(sumK))) < 0 {
			return new(big.Int) // the probability has degree n in this square
		}
		rightPaths := new(big.Int).Sub(degrees[square], big.NewInt(int64(sumS)))
		product.Mul(product, falling(rightPaths, sumK-sumS))
		if (sumK-sumS)%2 == 1 {
			product.Neg(product)
		}
	}
	return product
}

// FactorS returns S^k_s of (65), the k-th derivative at the base point of the
// probability of one syndrome of weight s. It is 0 unless s ≤ k.
func FactorS(model *syndrome.Model, k, s syndrome.Weight) (*big.Int, error) {
	unlimited := job.WithLimits(context.Background(), job.Limits{Terms: math.MaxInt})
	box, err := openBox(unlimited, model, k)
	if err != nil {
		return nil, err
	}
	below := make([]int, len(box.Top))
	for name, count := range s.All() {
		if _, err := model.Index(name); err != nil {
			return nil, fail(err)
		}
		v, err := box.Face.IndexOf(name)
		if err != nil || count.Cmp(big.NewInt(int64(box.Top[v]))) > 0 {
			return new(big.Int), nil
		}
		below[v] = int(count.Int64())
	}
	return factorS(box.Face, box.Face.Circuit.Degrees(), box.Top, below), nil
}

// FactorC returns C(i, j) of Lemma 3.3, the product over the coordinates of
// the binomial coefficients (i + j choose i).
func FactorC(i, j syndrome.Weight) (*big.Int, error) {
	if degree := i.Degree(); degree.Add(degree, j.Degree()).Cmp(big.NewInt(MaxOrder)) > 0 {
		return nil, fail(&job.LimitError{What: "errors in a weight or multi-index", Limit: MaxOrder})
	}
	product := big.NewInt(1)
	for name, count := range i.All() {
		product.Mul(product, new(big.Int).Binomial(count.Int64()+j.Count(name).Int64(), count.Int64()))
	}
	return product, nil
}

// A corollary is Corollary 6.1 for one multi-index i: the weights s ≤ i, by
// their index in a box, with their factors S^i_s.
type corollary struct {
	weights []int
	factors []*big.Int
}

// checkFactors refuses to hold more factors S than the limit on terms, where a
// long one counts once for each 512 bits. Each is about a product of path counts,
// for a third of the errors on average.
func checkFactors(ctx context.Context, box *series.Box, degrees []*big.Int, factors float64) error {
	bits := 0
	for v, top := range box.Top {
		bits += top * degrees[box.Face.Coordinates[v].Hypothesis].BitLen() / 3
	}
	if limit := job.LimitsOf(ctx).Terms; factors*float64(1+bits/512) > float64(limit) {
		return fail(tooMany("terms in Corollary 6.1", limit))
	}
	return nil
}

func newCorollary(ctx context.Context, box *series.Box, degrees []*big.Int, i int) (c corollary, err error) {
	c.weights = box.Below(i)
	top := box.Exponents(i)
	for _, s := range c.weights {
		if err := ctx.Err(); err != nil {
			return c, err
		}
		c.factors = append(c.factors, factorS(box.Face, degrees, top, box.Exponents(s)))
	}
	return c, nil
}

// influence sets g to g_i(x) = Σ S^i_s·A^s(x).
func (c corollary) influence(g *big.Int, counts []big.Int) *big.Int {
	var term big.Int
	g.SetInt64(0)
	for n, s := range c.weights {
		g.Add(g, term.Mul(c.factors[n], &counts[s]))
	}
	return g
}

// eachCount calls f with the counts A^s(x), for s in the box, of each class of inputs.
func eachCount(ctx context.Context, box *series.Box, degrees []*big.Int,
	f func(class int, counts []big.Int) error) error {
	m := box.Face
	counters := make([]*series.Counter, work.Workers(len(m.Classes)))
	return fail(work.For(ctx, "inputs counted", len(m.Classes), func(worker, class int) error {
		if counters[worker] == nil {
			counters[worker] = box.NewCounter(ctx, degrees)
		}
		input := m.Classes[class].Input
		counts, err := counters[worker].Count(input, m.Wrong(input))
		if err != nil {
			return err
		}
		return f(class, counts)
	}))
}

// Influence returns the influence function g_k of Definition 3.2, the k-th
// derivative of the error probability, at each of the model's inputs. It
// works from syndrome counts, by Corollary 6.1.
func Influence(ctx context.Context, model *syndrome.Model, k syndrome.Weight) ([]*big.Int, error) {
	ctx = work.NonNil(ctx)
	box, err := openBox(ctx, model, k)
	if err != nil {
		return nil, err
	}
	degrees := box.Face.Circuit.Degrees()
	if err := checkFactors(ctx, box, degrees, float64(box.Len)); err != nil {
		return nil, err
	}
	c, err := newCorollary(ctx, box, degrees, box.Len-1)
	if err != nil {
		return nil, fail(err)
	}
	byClass := make([]big.Int, len(box.Face.Classes))
	err = eachCount(ctx, box, degrees, func(class int, counts []big.Int) error {
		c.influence(&byClass[class], counts)
		return nil
	})
	if err != nil {
		return nil, err
	}
	g := make([]*big.Int, len(box.Face.Inputs))
	for i, in := range box.Face.Inputs {
		g[i] = new(big.Int).Set(&byClass[in.Class])
	}
	return g, nil
}

// Derivative returns ∂^k H at the base point, from syndrome counts by
// Theorem 6.3. The Taylor coefficient of w^k is this divided by k!.
func Derivative(ctx context.Context, model *syndrome.Model, k syndrome.Weight) (*big.Rat, error) {
	ctx = work.NonNil(ctx)
	box, err := openBox(ctx, model, k)
	if err != nil {
		return nil, err
	}
	degrees, pairs := box.Face.Circuit.Degrees(), 1.0 // s ≤ i ≤ k
	for _, top := range box.Top {
		pairs *= float64((top + 1) * (top + 2) / 2)
	}
	if err := checkFactors(ctx, box, degrees, pairs); err != nil {
		return nil, err
	}
	corollaries, factorC := make([]corollary, box.Len), make([]*big.Int, box.Len)
	for i := range box.Len {
		corollaries[i], err = newCorollary(ctx, box, degrees, i)
		if err != nil {
			return nil, fail(err)
		}
		factorC[i] = big.NewInt(1)
		for v, top := range box.Top {
			factorC[i].Mul(factorC[i], new(big.Int).Binomial(int64(top), int64(box.Exponent(i, v))))
		}
	}
	weights, denominator := box.Face.ClassWeights()
	err = eachCount(ctx, box, degrees, func(class int, counts []big.Int) error {
		g := make([]big.Int, box.Len)
		for i := range g {
			if err := ctx.Err(); err != nil {
				return err
			}
			corollaries[i].influence(&g[i], counts)
		}
		var sum, term big.Int // Leibniz's rule: ∂^k(g²) = Σ C(i, k − i)·g_i·g_(k − i)
		for i := range g {
			sum.Add(&sum, term.Mul(term.Mul(&g[i], &g[len(g)-1-i]), factorC[i]))
		}
		weights[class].Mul(weights[class], &sum)
		return nil
	})
	if err != nil {
		return nil, err
	}
	total := new(big.Int)
	for _, weighted := range weights {
		total.Add(total, weighted)
	}
	return new(big.Rat).SetFrac(total, denominator), nil
}
