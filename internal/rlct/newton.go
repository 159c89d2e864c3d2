package rlct

import (
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/lp"
	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/proof"
	"github.com/x/sltgeo/internal/rlct/search"
	"github.com/x/sltgeo/internal/text/store"
)

// A Newton is the solved Newton program of a problem at the origin, without
// simplices. Its rows are the exponents of the terms, doubled for an ideal.
type Newton struct {
	Generators []mpoly.Poly // numbered like the parameters
	Solution   *lp.Solution
}

// rules restates the solution as bounds on the state of the problem. There the
// exponents are not doubled, but those of the non-negative variables are.
func (n *Newton) rules(problem *proof.Problem, state *proof.State) []proof.Rule {
	scale := int64(1)
	if problem.Ideal {
		scale = 2
	}
	isSquared := func(x int) bool { return problem.Parameters[x].NonNegative }
	restated := make([]linalg.Vector, len(n.Solution.Points))
	for i, a := range n.Solution.Points {
		restated[i] = linalg.Vector{Num: make([]big.Int, len(a.Num)), Den: new(big.Int).Lsh(a.Den, 1)}
		for x := range a.Num {
			factor := 2 * scale
			if isSquared(x) {
				factor = scale
			}
			restated[i].Num[x].Mul(&a.Num[x], mpoly.Int(factor))
		}
	}
	upper, terms := search.NewtonRule(restated), mpoly.Monomials(n.Generators...)
	lower := proof.Monomials{Multipliers: slices.Repeat([]store.Rat{{Rat: new(big.Rat)}}, len(state.Gens))}
	for _, y := range n.Solution.Dual {
		m := terms[y.Row]
		i, isGenerator := slices.BinarySearchFunc(state.Gens, m.Mul(m.Only(isSquared)).Poly(), mpoly.Poly.Compare)
		if !isGenerator {
			return []proof.Rule{upper}
		}
		multiplier := new(big.Rat).Mul(y.Y, big.NewRat(scale, 1))
		lower.Multipliers[i].Rat = multiplier.Add(multiplier, lower.Multipliers[i].Rat)
	}
	return []proof.Rule{upper, lower}
}
