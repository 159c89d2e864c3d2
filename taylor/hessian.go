package taylor

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/syndrome"
)

// A HessianMatrix is a Hessian at a classical solution, exactly. Its rows and
// columns are the model's coordinates, counted from 0. It is immutable.
type HessianMatrix struct {
	// The matrix is scale·PᵀWP with integer weights W. It is kept as the distinct
	// columns of P, in blocks that share no row.
	scale  *big.Rat
	places []place // by coordinate
	blocks []block
	rank   int
}

// A place locates a column of P. The block of a zero column is −1.
type place struct{ block, column int }

// A block holds part of P twice. The non-zero eigenvalues of its part of PᵀWP
// are those of the Gram matrix of either side times the other side's weights.
type block struct {
	columns     linalg.Gram // weighted by W, summed over equal rows
	rows        linalg.Gram // weighted by the number of equal columns
	coordinates [][]int     // of each column, increasing
	rank        int
}

var errNoHessian = failf("the Hessian is nil or was not made by a constructor")

// Hessian returns the Hessian of H, which is 2·PᵀQP for the influence matrix P
// and the diagonal matrix Q of the inputs' probabilities. It finds the rank at
// once, and leaves all else to the methods.
func Hessian(ctx context.Context, model *syndrome.Model) (*HessianMatrix, error) {
	ctx = work.NonNil(ctx)
	p, err := InfluenceMatrix(ctx, model)
	if err != nil {
		return nil, err
	}
	return p.gram(ctx, big.NewRat(2, 1))
}

// gram returns scale·PᵀQP, for a positive scale.
func (p *Influences) gram(ctx context.Context, scale *big.Rat) (*HessianMatrix, error) {
	weights := make([]*big.Rat, len(p.rows))
	for class := range weights {
		weights[class] = p.model.Classes[class].Weight
	}
	h, err := newHessian(ctx, p.rows, weights, len(p.model.Coordinates), scale)
	return h, fail(err)
}

// Dim returns the number of rows and of columns.
func (h *HessianMatrix) Dim() int {
	if h == nil {
		return 0
	}
	return len(h.places)
}

// Rank returns the exact rank.
func (h *HessianMatrix) Rank() int {
	if h == nil {
		return 0
	}
	return h.rank
}

// Equal reports whether the two matrices have the same entries.
func (h *HessianMatrix) Equal(g *HessianMatrix) bool {
	if h.Dim() != g.Dim() || h.Rank() != g.Rank() {
		return false
	}
	// Coordinates that have equal columns in both need only one comparison.
	var kinds []int
	seen := map[[2]place]bool{}
	for i := range h.Dim() {
		if kind := [2]place{h.places[i], g.places[i]}; !seen[kind] {
			kinds, seen[kind] = append(kinds, i), true
			if slices.ContainsFunc(kinds, func(j int) bool { return h.At(i, j).Cmp(g.At(i, j)) != 0 }) {
				return false
			}
		}
	}
	return true
}

// String gives the size and the rank.
func (h *HessianMatrix) String() string {
	return fmt.Sprintf("%d×%[1]d Hessian of rank %d", h.Dim(), h.Rank())
}

// At returns one entry, or nil if there is none there. For many entries,
// [HessianMatrix.Entries] is faster.
func (h *HessianMatrix) At(i, j int) *big.Rat {
	if min(i, j) < 0 || max(i, j) >= h.Dim() {
		return nil
	}
	entry := new(big.Rat)
	if p, q := h.places[i], h.places[j]; p.block >= 0 && p.block == q.block {
		entry.Mul(entry.SetInt(h.blocks[p.block].columns.At(p.column, q.column)), h.scale)
	}
	return entry
}

// check vets a call whose result has the given number of vectors.
func (h *HessianMatrix) check(ctx context.Context, vectors int) error {
	if h == nil || h.scale == nil {
		return errNoHessian
	}
	if limit := job.LimitsOf(ctx).Terms; vectors > limit/max(1, h.Dim()) {
		return fail(tooMany("entries of a matrix", limit))
	}
	return fail(ctx.Err())
}

// zeros returns a vector of n separate zeros.
func zeros[T any](n int) []*T {
	v, cells := make([]*T, n), make([]T, n)
	for i := range v {
		v[i] = &cells[i]
	}
	return v
}

// Entries returns the whole matrix.
func (h *HessianMatrix) Entries(ctx context.Context) ([][]*big.Rat, error) {
	ctx = work.NonNil(ctx)
	if err := h.check(ctx, h.Dim()); err != nil {
		return nil, err
	}
	grams := make([][][]big.Int, len(h.blocks))
	for n, b := range h.blocks {
		gram, err := b.columns.Matrix(ctx)
		if err != nil {
			return nil, fail(err)
		}
		grams[n] = gram
	}
	entries := make([][]*big.Rat, h.Dim())
	err := work.For(ctx, "", len(entries), func(_, i int) error {
		entries[i] = zeros[big.Rat](h.Dim())
		p := h.places[i]
		if p.block < 0 {
			return nil
		}
		var entry big.Rat
		var top big.Int
		for c, coordinates := range h.blocks[p.block].coordinates {
			top.Mul(&grams[p.block][p.column][c], h.scale.Num())
			if top.Sign() == 0 {
				continue
			}
			entry.SetFrac(&top, h.scale.Denom())
			for _, j := range coordinates {
				entries[i][j].Set(&entry)
			}
		}
		return nil
	})
	if err != nil {
		return nil, fail(err)
	}
	return entries, nil
}

// Kernel returns a basis of the kernel, which is also the kernel of P. It has a
// vector for each coordinate whose column depends on earlier ones, in order.
// That coordinate is the vector's last non-zero entry, which is positive, and it
// is zero in the other vectors. The entries of a vector have no common factor.
func (h *HessianMatrix) Kernel(ctx context.Context) ([][]*big.Int, error) {
	ctx = work.NonNil(ctx)
	if err := h.check(ctx, h.Dim()-h.Rank()); err != nil {
		return nil, err
	}
	// relations[block][column] writes that column in earlier independent ones.
	relations := make([]map[int][]big.Int, len(h.blocks))
	for n, b := range h.blocks {
		vectors, err := linalg.Kernel(ctx, b.rows.Vectors, len(b.coordinates))
		if err != nil {
			return nil, fail(err)
		}
		relations[n] = map[int][]big.Int{}
		for _, v := range vectors {
			last := len(v.Num) - 1
			for v.Num[last].Sign() == 0 {
				last--
			}
			relations[n][last] = v.Num[:last+1]
		}
	}
	basis := make([][]*big.Int, 0, h.Dim()-h.rank)
	for k, p := range h.places {
		var relation []big.Int
		first := -1 // the first coordinate with the same column
		if p.block >= 0 {
			relation, first = relations[p.block][p.column], h.blocks[p.block].coordinates[p.column][0]
		}
		if relation == nil && first == k {
			continue // its column is independent of the earlier ones
		}
		v := zeros[big.Int](h.Dim())
		v[k].SetInt64(1)
		if relation != nil {
			for c := range p.column {
				v[h.blocks[p.block].coordinates[c][0]].Set(&relation[c])
			}
			v[k].Set(&relation[p.column])
		} else if first >= 0 { // it repeats a column; otherwise its own is zero
			v[first].SetInt64(-1)
		}
		basis = append(basis, v)
		if err := ctx.Err(); err != nil {
			return nil, fail(err)
		}
	}
	return basis, nil
}
