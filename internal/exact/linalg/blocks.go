package linalg

import (
	"context"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/disjoint"
)

// SparseKernel returns a basis, in integers, of the x with Ax = 0 that are zero in the
// columns that are not open. It takes the blocks of columns that no row joins one at a
// time, so a kernel of many small blocks costs little time and memory.
func SparseKernel(ctx context.Context, rows []Row, open []bool) ([]Row, error) {
	open = slices.Clone(open)
	for _, r := range rows {
		if len(r) == 1 {
			open[r[0].Col] = false
		}
	}
	isOpen := func(e Entry) bool { return open[e.Col] }
	sets := disjoint.New(len(open))
	for _, r := range rows {
		first := slices.IndexFunc(r, isOpen)
		for _, e := range r {
			if isOpen(e) {
				sets.Merge(e.Col, r[first].Col)
			}
		}
	}
	// Each block is kept at its root, with its columns numbered anew.
	columns, place := make([][]int, len(open)), make([]int, len(open))
	for k := range open {
		if root := sets.Root(k); open[k] {
			place[k], columns[root] = len(columns[root]), append(columns[root], k)
		}
	}
	blocks := make([][]Row, len(open))
	for _, r := range rows {
		var local Row
		root := -1
		for _, e := range r {
			if isOpen(e) {
				local, root = append(local, Entry{place[e.Col], e.Val}), sets.Root(e.Col)
			}
		}
		if root >= 0 {
			blocks[root] = append(blocks[root], local)
		}
	}
	var basis []Row
	for root, block := range blocks {
		if columns[root] == nil {
			continue
		}
		kernel, err := Kernel(ctx, block, len(columns[root]))
		if err != nil {
			return nil, err
		}
		for _, x := range kernel {
			var sparse Row
			for j, k := range columns[root] {
				if x.Num[j].Sign() != 0 {
					sparse = append(sparse, Entry{k, new(big.Int).Set(&x.Num[j])})
				}
			}
			basis = append(basis, sparse)
		}
	}
	return basis, nil
}
