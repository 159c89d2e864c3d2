package proof

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/named"
	"github.com/x/sltgeo/internal/text/store"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/poly"
)

// A Problem asks for the threshold of polynomials on a domain, under a prior.
type Problem struct {
	Generators []*poly.Poly `json:"generators"`
	// Ideal asks about the sum of their squares, and not about max |G|.
	Ideal      bool        `json:"ideal"`
	Parameters []Parameter `json:"parameters"`
	// Simplices lists disjoint sets of non-negative parameters that sum to 1.
	Simplices [][]int `json:"simplices,omitempty"`
	// Everywhere asks for the least pair on the domain, and not for that at the point.
	Everywhere bool `json:"everywhere,omitempty"`
}

// A Parameter is a variable of a problem.
type Parameter struct {
	Name        string    `json:"name"`
	Alpha       store.Rat `json:"alpha"` // the prior has the factor |x|^(α − 1)
	At          store.Rat `json:"at"`    // its value at the point
	NonNegative bool      `json:"nonnegative,omitempty"`
}

// Names returns those of the parameters.
func (p *Problem) Names() []string {
	names := make([]string, len(p.Parameters))
	for x, parameter := range p.Parameters {
		names[x] = parameter.Name
	}
	return names
}

// AtPoint returns the problem at its point.
func (p Problem) AtPoint() *Problem {
	p.Everywhere = false
	return &p
}

// State returns the state whose value gives the answer, through [Problem.Answer].
func (p *Problem) State(r mpoly.Ring) (*State, error) {
	if err := p.validate(); err != nil {
		return nil, err
	}
	gens, err := named.Numbered(r.Context(), p.Names(), p.Generators...)
	if err != nil {
		return nil, err
	}
	return p.StateOf(r, gens)
}

// StateOf is [Problem.State] for a valid problem whose generators have been numbered.
//
// A parameter that is not zero at the point is moved there, and both the prior
// and the boundary are then far away. For any other x ≥ 0, putting x = u² covers
// the half-line twice, and doubles α. A simplex adds the generator s = Σ x − 1.
// Some x is positive at each of its zeros, so s is a coordinate there, and the
// other generators differ by multiples of s from their values on the simplex.
func (p *Problem) StateOf(r mpoly.Ring, numbered []mpoly.Poly) (s *State, err error) {
	defer work.Catch(&err)
	gens := slices.Clone(numbered)
	for _, simplex := range p.Simplices {
		sum := mpoly.One().Neg()
		for _, x := range simplex {
			r.Charge(len(sum), 1)
			sum = sum.Add(mpoly.Var(x))
		}
		gens = append(gens, sum)
	}
	s = &State{Gens: gens}
	isMoved := func(x int) bool { return !p.Everywhere && p.Parameters[x].At.Sign() != 0 }
	for x, parameter := range p.Parameters {
		v := Variable{!p.Everywhere, parameter.Alpha.Rat}
		switch {
		case isMoved(x):
			denominator := mpoly.Const(parameter.At.Denom())
			moved := r.Mul(denominator, mpoly.Var(x)).Add(mpoly.Const(parameter.At.Num()))
			s.transform(func(g mpoly.Poly) mpoly.Poly { return r.Substitute(g, x, moved, denominator) })
			v.Alpha = one
		case parameter.NonNegative:
			v.Alpha = new(big.Rat).Add(v.Alpha, v.Alpha)
		}
		s.Vars = append(s.Vars, v)
	}
	squared := func(x int) bool { return p.Parameters[x].NonNegative && !isMoved(x) }
	s.transform(func(g mpoly.Poly) mpoly.Poly {
		if !g.Has(squared) {
			return g
		}
		return g.Map(func(t mpoly.Term) mpoly.Term {
			t.Mono = t.Mono.Mul(t.Mono.Only(squared))
			if t.Mono.Overflows() {
				work.Abort(mpoly.ErrDegree)
			}
			return t
		})
	})
	s.tidy()
	return s, nil
}

func (p *Problem) validate() error {
	for _, x := range p.Parameters {
		switch {
		case x.Alpha.Rat == nil || x.Alpha.Sign() <= 0:
			return fmt.Errorf("the Dirichlet parameter of %.40q is missing or not positive", x.Name)
		case x.At.Rat == nil:
			return fmt.Errorf("%.40q has no value", x.Name)
		case x.At.Sign() < 0 && x.NonNegative:
			return fmt.Errorf("the point is outside the domain: %.40q is negative", x.Name)
		}
	}
	taken := make([]bool, len(p.Parameters))
	for i, simplex := range p.Simplices {
		sum := new(big.Rat)
		for _, x := range simplex {
			if x < 0 || x >= len(taken) || taken[x] || !p.Parameters[x].NonNegative {
				return fmt.Errorf("simplex %d is not a set of non-negative variables of its own", i+1)
			}
			taken[x] = true
			sum.Add(sum, p.Parameters[x].At.Rat)
		}
		if len(simplex) == 0 || sum.Cmp(one) != 0 && !p.Everywhere {
			return fmt.Errorf("the point is outside the domain: the weights of simplex %d do not sum to 1", i+1)
		}
	}
	if i := slices.Index(p.Generators, nil); i >= 0 {
		return fmt.Errorf("generator %d is nil", i+1)
	}
	return nil
}

// Answer turns an interval around the value of the state into one around the
// threshold. The generator of each simplex has added 1 to λ, by the sum rule, and
// a sum of squares has half the λ of max |G|.
func (p *Problem) Answer(v Interval) Interval {
	answer := func(pair Pair) Pair {
		if pair.IsInfinite() {
			return pair
		}
		pair.Lambda = new(big.Rat).Sub(pair.Lambda, big.NewRat(int64(len(p.Simplices)), 1))
		if pair.Lambda.Sign() <= 0 {
			return Least
		}
		if p.Ideal {
			return pair.Power(2)
		}
		return pair
	}
	return Interval{answer(v.Lower), answer(v.Upper)}
}

// Question is the inverse of [Problem.Answer], for one pair.
func (p *Problem) Question(pair Pair) Pair {
	if pair.IsInfinite() {
		return pair
	}
	lambda := big.NewRat(int64(len(p.Simplices)), 1)
	lambda.Add(lambda, pair.Lambda)
	if p.Ideal {
		lambda.Add(lambda, pair.Lambda)
	}
	return Pair{lambda, pair.M}
}
