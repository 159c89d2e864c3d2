package linalg

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSparseKernelIsTheKernelOfTheOpenColumns(t *testing.T) {
	rng := rand.New(rand.NewPCG(21, 22))
	for range 300 {
		cols := 1 + rng.IntN(12)
		open := make([]bool, cols)
		var rows, closed []Row
		for k := range open {
			open[k] = rng.IntN(5) > 0
			if !open[k] {
				closed = append(closed, Row{{k, big.NewInt(1)}})
			}
		}
		for range rng.IntN(cols) {
			var r Row
			for _, k := range rng.Perm(cols)[:min(cols, 1+rng.IntN(3))] {
				r = append(r, Entry{k, big.NewInt(1 + rng.Int64N(3))})
			}
			rows = append(rows, r)
		}
		basis, err := SparseKernel(t.Context(), rows, open)
		if err != nil {
			t.Fatal(err)
		}
		equations := slices.Concat(rows, closed)
		rank, _ := Rank(t.Context(), equations, cols)
		if independent, _ := Rank(t.Context(), basis, cols); independent != len(basis) || len(basis) != cols-rank {
			t.Fatalf("%v has the rank %d, but the basis %v", equations, rank, basis)
		}
		for _, n := range basis {
			x := Ints(cols)
			for _, e := range n {
				x[e.Col].Set(e.Val)
			}
			if slices.ContainsFunc(equations, func(r Row) bool { return r.Dot(new(big.Int), new(big.Int), x).Sign() != 0 }) {
				t.Fatalf("%v is not in the kernel of %v", n, equations)
			}
		}
	}
}
