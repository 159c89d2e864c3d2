package taylor

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/exact/upoly"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/poly"
)

// CharPoly returns the characteristic polynomial det(x·I − Hessian), in the variable x.
func (h *HessianMatrix) CharPoly(ctx context.Context) (*poly.Poly, error) {
	ctx = work.NonNil(ctx)
	if err := h.check(ctx, 0); err != nil {
		return nil, err
	}
	f, err := h.integerPoly(ctx)
	if err != nil {
		return nil, fail(err)
	}
	if err := checkBits(ctx, h.rank*(max(h.scale.Num().BitLen(), h.scale.Denom().BitLen())-1)); err != nil {
		return nil, fail(err)
	}
	// Scaling a matrix by c scales the coefficient that is k places below the top by c^k.
	p, err := poly.FromTerms([]string{"x"}, func(yield func(poly.Term) bool) {
		power := big.NewRat(1, 1)
		for k := 0; k <= h.rank && ctx.Err() == nil; k++ {
			c := new(big.Rat).SetInt(f[h.rank-k])
			if !yield(poly.Term{Coeff: c.Mul(c, power), Powers: []poly.Power{{Var: 0, Exp: h.Dim() - k}}}) {
				return
			}
			power.Mul(power, h.scale)
		}
	})
	if ctx.Err() != nil {
		return nil, fail(ctx.Err())
	}
	return p, fail(err)
}

func checkBits(ctx context.Context, bits int) error {
	if limit := job.LimitsOf(ctx).Bits; bits > limit {
		const hint = "use a face or raise job.Limits.Bits"
		return &job.LimitError{What: "bits in a characteristic polynomial", Limit: limit, Hint: hint}
	}
	return nil
}

// integerPoly returns the monic polynomial whose roots are the non-zero
// eigenvalues of PᵀWP.
func (h *HessianMatrix) integerPoly(ctx context.Context) (upoly.Poly, error) {
	product := upoly.Poly{big.NewInt(1)}
	for _, b := range h.blocks {
		few, many := b.sides()
		bound := min(minorBits(ctx, few, many.Weights, b.rank), minorBits(ctx, many, few.Weights, b.rank))
		if err := checkBits(ctx, bound); err != nil {
			return nil, err
		}
		matrix, err := few.Matrix(ctx)
		if err != nil {
			return nil, err
		}
		for i, row := range matrix {
			for j := range row {
				row[j].Mul(&row[j], many.Weights[i])
			}
		}
		f, err := linalg.CharPoly(ctx, matrix, bound)
		if err != nil {
			return nil, err
		}
		// Multiply by f without its roots at 0, of which there is one for each dependent vector.
		next := zeros[big.Int](len(product) + b.rank)
		var t big.Int
		for i, c := range f[len(matrix)-b.rank:] {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for j, d := range product {
				next[i+j].Add(next[i+j], t.Mul(c, d))
			}
		}
		product = next
	}
	return product, nil
}

// minorBits bounds the length of the coefficients of the characteristic
// polynomial of diag(weights)·g. Each is a sum of at most 2^n principal minors
// of at most rank rows, and by Hadamard's inequality such a minor is at most the
// product of its diagonal. The sum over all sets of rows is also Π(1 + diagonal).
func minorBits(ctx context.Context, g linalg.Gram, weights []*big.Int, rank int) int {
	lengths, all := make([]int, len(weights)), 1
	for i := 0; i < len(lengths) && ctx.Err() == nil; i++ {
		d := g.At(i, i)
		lengths[i] = d.Mul(d, weights[i]).BitLen()
		all += lengths[i]
	}
	slices.Sort(lengths)
	longest := len(lengths) + 1
	for _, n := range lengths[len(lengths)-rank:] {
		longest += n
	}
	return min(all, longest)
}

// An Eigenvalue is a rational number if Lo equals Hi. Otherwise it is
// irrational, and the only eigenvalue strictly between them.
type Eigenvalue struct {
	Lo           *big.Rat `json:"lo"`
	Hi           *big.Rat `json:"hi"`
	Multiplicity int      `json:"multiplicity"`

	root  upoly.Root // of the integer polynomial
	scale *big.Rat
}

func newEigenvalue(r upoly.Root, scale *big.Rat) Eigenvalue {
	return Eigenvalue{new(big.Rat).Mul(r.Lo, scale), new(big.Rat).Mul(r.Hi, scale), r.Multiplicity, r, scale}
}

// eigenvalueBits is the least relative accuracy of an Eigenvalue: enough for the six digits that it prints.
const eigenvalueBits = 32

// Eigenvalues returns the distinct eigenvalues in decreasing order, zero
// included. Their multiplicities sum to the dimension. No interval is wider than
// 2^−32 times its eigenvalue.
func (h *HessianMatrix) Eigenvalues(ctx context.Context) ([]Eigenvalue, error) {
	ctx = work.NonNil(ctx)
	if err := h.check(ctx, 0); err != nil {
		return nil, err
	}
	f, err := h.integerPoly(ctx)
	if err != nil {
		return nil, fail(err)
	}
	var guesses []*big.Float // they speed the isolation of the roots, and decide nothing
	for _, b := range h.blocks {
		few, many := b.sides()
		pairs, err := few.Eigenpairs(ctx, b.rank, many.Weights)
		if err != nil {
			return nil, fail(err)
		}
		for _, pair := range pairs {
			guesses = append(guesses, pair.Value)
		}
	}
	roots, err := upoly.RealRootsNear(ctx, f, guesses)
	if err != nil {
		return nil, fail(err)
	}
	var values []Eigenvalue
	for _, root := range slices.Backward(roots) {
		r, err := root.Refine(ctx, eigenvalueBits)
		if err != nil {
			return nil, fail(err)
		}
		values = append(values, newEigenvalue(r, h.scale))
	}
	if n := h.Dim() - h.rank; n > 0 {
		values = append(values, newEigenvalue(upoly.Root{Lo: new(big.Rat), Hi: new(big.Rat), Multiplicity: n}, h.scale))
	}
	return values, nil
}

// IsRational reports whether the eigenvalue is rational, and so equal to Lo.
func (e Eigenvalue) IsRational() bool { return e.scale != nil && e.root.IsRational() }

// Refine returns the eigenvalue with an interval of at most the given width.
func (e Eigenvalue) Refine(ctx context.Context, width *big.Rat) (Eigenvalue, error) {
	switch {
	case e.scale == nil:
		return Eigenvalue{}, failf("the eigenvalue was not made by Eigenvalues")
	case width == nil || width.Sign() <= 0:
		return Eigenvalue{}, failf("the width of an interval must be positive")
	}
	// The root is refined to a relative accuracy, so it needs log₂(eigenvalue/width) bits.
	ratio := num.Copy(e.root.Hi)
	ratio.Quo(ratio.Mul(ratio, e.scale), width)
	r, err := e.root.Refine(work.NonNil(ctx), uint(max(0, ratio.Num().BitLen()-ratio.Denom().BitLen()+1)))
	if err != nil {
		return Eigenvalue{}, fail(err)
	}
	return newEigenvalue(r, e.scale), nil
}

// Float64 approximates the eigenvalue by the middle of its interval.
func (e Eigenvalue) Float64() float64 {
	x, _ := e.middle().Float64()
	return x
}

func (e Eigenvalue) middle() *big.Float {
	if e.Lo == nil || e.Hi == nil {
		return new(big.Float)
	}
	x := new(big.Float).SetRat(new(big.Rat).Add(e.Lo, e.Hi))
	return x.SetMantExp(x, -1)
}

// Equal reports whether e and f have the same ends and multiplicity.
func (e Eigenvalue) Equal(f Eigenvalue) bool {
	return num.Equal(e.Lo, f.Lo) && num.Equal(e.Hi, f.Hi) && e.Multiplicity == f.Multiplicity
}

// String returns, for example, "2/3", "≈ 2.8385" or "0 (multiplicity 26)".
func (e Eigenvalue) String() string {
	s := "≈ " + e.middle().Text('g', 6)
	if e.IsRational() && e.Lo != nil {
		s = e.Lo.RatString()
	}
	if e.Multiplicity > 1 {
		s += fmt.Sprintf(" (multiplicity %d)", e.Multiplicity)
	}
	return s
}

// An ApproxEigenvector is a unit eigenvector with its eigenvalue, in floating
// point and with no proof of accuracy.
type ApproxEigenvector struct {
	Value  float64   `json:"value"`
	Vector []float64 `json:"vector"` // by coordinate; the first of its largest entries is positive
}

// ApproxEigenvectors returns orthonormal eigenvectors for the non-zero
// eigenvalues, in decreasing order. Small eigenvalues are resolved as well as
// large ones. For the eigenvalue zero, see [HessianMatrix.Kernel].
func (h *HessianMatrix) ApproxEigenvectors(ctx context.Context) ([]ApproxEigenvector, error) {
	ctx = work.NonNil(ctx)
	if err := h.check(ctx, h.Rank()); err != nil {
		return nil, err
	}
	var all []linalg.Eigenpair
	for _, b := range h.blocks {
		pairs, err := b.columns.Eigenpairs(ctx, b.rank, b.rows.Weights)
		if err != nil {
			return nil, fail(err)
		}
		for _, pair := range pairs {
			largest := 0.0 // of entries that differ only by rounding, the first is taken
			for _, x := range pair.Vector {
				if math.Abs(x) > math.Abs(largest)*(1+1e-12) {
					largest = x
				}
			}
			v := make([]float64, h.Dim())
			for c, x := range pair.Vector {
				for _, k := range b.coordinates[c] {
					v[k] += x * math.Copysign(1, largest)
				}
			}
			all = append(all, linalg.Eigenpair{Value: pair.Value, Vector: v})
		}
	}
	slices.SortStableFunc(all, func(p, q linalg.Eigenpair) int { return q.Value.Cmp(p.Value) })
	out, scale := make([]ApproxEigenvector, len(all)), new(big.Float).SetRat(h.scale)
	for i, pair := range all {
		value, _ := pair.Value.Mul(pair.Value, scale).Float64()
		out[i] = ApproxEigenvector{value, pair.Vector}
	}
	return out, nil
}
