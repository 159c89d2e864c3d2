// Package rlct finds the real log canonical threshold of polynomials, or an
// interval around it.
//
// Package search looks for a proof in the rules of package proof. Where it finds
// none, it is run again with a base case for the states at a single point: plane
// curves (package puiseux), and polynomials whose compact faces are not degenerate
// (package faces). Those methods are exact, but leave no proof that could be stored.
package rlct

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/faces"
	"github.com/x/sltgeo/internal/rlct/proof"
	"github.com/x/sltgeo/internal/rlct/puiseux"
	"github.com/x/sltgeo/internal/rlct/search"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
)

// A Result is an interval around a threshold.
type Result struct {
	proof.Interval
	// Proof proves the interval. It is nil if that rests on the base case.
	Proof *proof.Proof
	// Limit is one that kept the interval from closing, if any did.
	Limit *job.LimitError
}

// Prove solves a problem within a limit on work. Its Newton program may be given,
// and then the upper end is at most the Newton pair, whatever the limit.
func Prove(ctx context.Context, problem *proof.Problem, limit int, newton *Newton) (Result, error) {
	return prove(ctx, problem, limit, proof.Pair{}, newton)
}

// ProveEverywhere is Prove for a problem about the whole domain whose point is a
// zero. The pair there is an upper end, and lets the search skip what is no less.
func ProveEverywhere(ctx context.Context, problem *proof.Problem, limit int) (Result, error) {
	local, err := Prove(ctx, problem.AtPoint(), limit/2, nil)
	if err != nil {
		return Result{}, err
	}
	global, err := prove(ctx, problem, limit-limit/2, problem.Question(local.Upper), nil)
	if err != nil || global.Upper.Compare(local.Upper) <= 0 {
		return global, err
	}
	global.Upper = local.Upper
	if local.Proof == nil {
		global.Proof = nil // the upper end rests on the base case
	} else if global.Proof != nil {
		global.Proof.Point = local.Proof.Root
	}
	return global, nil
}

func prove(ctx context.Context, problem *proof.Problem, limit int, cutoff proof.Pair,
	newton *Newton) (_ Result, err error) {
	defer work.Catch(&err)
	ring := mpoly.NewRing(ctx, job.LimitError{Limit: math.MaxInt})
	var state *proof.State
	if newton != nil {
		state, err = problem.StateOf(ring, newton.Generators)
	} else {
		state, err = problem.State(ring)
	}
	if err != nil {
		return Result{}, err
	}
	proved, helped := search.New(ctx, state, limit, cutoff, nil), search.New(ctx, state, limit, cutoff, baseCase)
	if newton != nil {
		for _, rule := range newton.rules(problem, state) {
			work.Abort(proved.Offer(rule))
		}
	}
	// The search with the base case takes two short turns. Once it has the value,
	// a proof is worth only a little more work.
	for _, sixteenths := range []int{1, 8, 16} {
		work.Abort(proved.Run(limit/16*sixteenths - helped.Spent()))
		if proved.Done() || helped.Done() || sixteenths == 16 {
			break
		}
		work.Abort(helped.Run(min(limit/16*(1+sixteenths/8), limit-proved.Spent())))
		if helped.Done() {
			work.Abort(proved.Run(min(proved.Spent()+limit/16, limit-helped.Spent())))
			break
		}
	}
	best := proved
	if helped.Done() && !proved.Done() {
		best = helped
	}
	value, root := best.Result()
	result := Result{Interval: problem.Answer(value), Limit: best.Refusal}
	if !slices.ContainsFunc(proof.Steps(root), func(step *proof.Step) bool { return step.Rule == nil }) {
		result.Proof = &proof.Proof{Problem: problem, Root: root}
	}
	if !best.Exhausted() {
		result.Limit = &job.LimitError{What: "steps in the search for a proof", Limit: limit}
	}
	return result, nil
}

// maxSquaredTerms bounds the terms of an ideal that the base case studies through
// its sum of squares. The faces of a larger one are too many, and nearly always degenerate.
const maxSquaredTerms = 1 << 8

// baseCase is the [search.BaseCase].
func baseCase(r mpoly.Ring, s *proof.State) proof.Pair {
	f, power := s.Gens[0], int64(1)
	if len(s.Gens) > 1 {
		if s.Size() > maxSquaredTerms {
			return proof.Pair{}
		}
		f, power = r.Dot(s.Gens, s.Gens), 2
	}
	vars, to := mpoly.Vars(f), make([]int, len(s.Vars))
	var alpha []*big.Rat
	isFlat := true
	for k, x := range vars {
		to[x], alpha = k, append(alpha, s.Vars[x].Alpha)
		isFlat = isFlat && s.IsFlat(x)
	}
	var pair proof.Pair
	var err error
	if isFlat && len(vars) <= 2 {
		pair.Lambda, pair.M, err = puiseux.Threshold(r, f.Rename(to))
	} else {
		pair.Lambda, pair.M, err = faces.Threshold(r, f.Rename(to), alpha)
	}
	if errors.Is(err, faces.ErrDegenerate) {
		return proof.Pair{}
	}
	work.Abort(err)
	pair.Lambda = new(big.Rat).Mul(pair.Lambda, big.NewRat(power, 1))
	return pair
}
