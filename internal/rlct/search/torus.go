package search

import (
	"slices"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/proof"
	"github.com/x/sltgeo/internal/work"
)

// kernel returns that of a sparse matrix.
func (s *Search) kernel(rows []linalg.Row, columns int) []linalg.Vector {
	entries := 0
	for _, row := range rows {
		entries += len(row)
	}
	s.Charge(100+entries+columns*min(columns, 64)/4, 2)
	kernel, err := linalg.Kernel(s.ctx, rows, columns)
	work.Abort(err)
	return kernel
}

// torus looks for weights that make global variables local. The weights for which
// the generators are homogeneous are a kernel. With the global variables last, the
// basis of the kernel is as free as it can be in them. The candidates are the sum
// of that basis, and its members.
func (s *Search) torus(g *goal) []proof.Rule {
	fixed, vars := mpoly.Vars(g.NonZero...), mpoly.Vars(g.Gens...)
	vars = slices.DeleteFunc(vars, func(x int) bool { return slices.Contains(fixed, x) })
	locals := slices.DeleteFunc(slices.Clone(vars), g.IsGlobal)
	if len(locals) == len(vars) {
		return nil
	}
	vars = append(locals, slices.DeleteFunc(vars, g.IsLocal)...)
	var rows []linalg.Row
	for _, p := range g.Gens {
		s.Charge(len(p), 1+len(vars)/8)
		first := p[0].Mono.Dense(len(g.Vars))
		for _, t := range p[1:] {
			var row linalg.Row
			exponents := t.Mono.Dense(len(g.Vars))
			for k, x := range vars {
				if exponents[x] != first[x] {
					row = append(row, linalg.Entry{Col: k, Val: mpoly.Int(int64(exponents[x] - first[x]))})
				}
			}
			rows = append(rows, row)
		}
	}
	var candidates [][]int
	sum := make([]int, len(g.Vars))
	for _, v := range s.kernel(rows, len(vars)) {
		weights := make([]int, len(g.Vars))
		for k, w := range integerWeights(v) {
			weights[vars[k]] = w
			sum[vars[k]] += w
		}
		candidates = append(candidates, weights)
	}
	for _, weights := range append([][]int{sum}, candidates...) {
		least, most := 0, 0
		for _, x := range vars[len(locals):] {
			least, most = min(least, weights[x]), max(most, weights[x])
		}
		if least == 0 && most > 0 {
			return only(proof.Torus{Weights: weights})
		}
	}
	return nil
}
