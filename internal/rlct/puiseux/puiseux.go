package puiseux

import (
	"errors"
	"math"
	"math/big"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/exact/upoly"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
)

// The numbers of the two variables.
const x, y = 0, 1

const (
	// stepWork is what a step pays for its polygon and roots.
	stepWork = 1 << 7
	// firstPrecision exceeds the weights of nearly all curves that are met.
	firstPrecision = 32
)

// Threshold returns λ and m for f, which has only the variables 0 and 1, is not
// zero and vanishes at the origin.
func Threshold(r mpoly.Ring, f mpoly.Poly) (lambda *big.Rat, m int, err error) {
	defer work.Catch(&err)
	if f[len(f)-1].Mono.Degree() == 1 {
		return big.NewRat(1, 1), 1, nil
	}
	e := principal(f)
	if e.low.i-e.high.i < e.high.j-e.low.j {
		f = f.Rename([]int{y, x})
		e = principal(f)
	}
	s := &search{r, firstPrecision, map[int]mpoly.Poly{}}
	if e.isEdge() && e.weight().IsInt() && e.weight().Num().BitLen() < 31 {
		s.precision += int(e.weight().Num().Int64()) // so the first step needs no gcd
	}
	end, err := s.adapt(f, nil)
	for err != nil {
		end, err = s.adaptHead(f)
		if err == nil {
			break
		}
		if s.precision == math.MaxInt {
			return nil, 0, &job.LimitError{What: "as an exponent in a Newton–Puiseux step", Limit: math.MaxInt}
		}
		s.precision += min(s.precision, math.MaxInt-s.precision)
		end, err = s.adaptWithRepeated(f)
	}
	return end.distance.Inv(end.distance), end.m, nil
}

// errPrecision is the only error that the steps return. They abort on any other.
var errPrecision = errors.New("too many terms were dropped")

type search struct {
	mpoly.Ring
	precision int                // the greatest weight that a step keeps
	repeated  map[int]mpoly.Poly // of the polynomial and its heads, by their number of terms
}

// An ending is the result of the steps.
type ending struct {
	distance *big.Rat
	m        int
	branch   *point // the last vertex, if they found a repeated branch
}

// maxGCDDegree keeps a polynomial with huge exponents from the gcd. Without it the
// steps only fail to end on a repeated branch.
const maxGCDDegree = 1 << 12

func (s *search) adaptWithRepeated(f mpoly.Poly) (ending, error) {
	if s.repeated[len(f)] == nil && f[0].Mono.Degree() <= maxGCDDegree {
		common := s.GCD(f, f.Derivative(y))
		s.repeated[len(f)] = common.QuoMonomial(common.MonomialFactor().Without(y))
	}
	return s.adapt(f, s.repeated[len(f)])
}

// adapt takes steps until the polygon of f gives the threshold. The branches of
// repeated must be common to f and ∂f/∂y.
func (s *search) adapt(f, repeated mpoly.Poly) (ending, error) {
	for exact := true; ; {
		if len(f) == 0 {
			return ending{}, errPrecision
		}
		s.Charge(stepWork+len(f), 2)
		e := principal(f)
		precise := e.isEdge() && e.weight().Cmp(big.NewRat(int64(s.precision), 1)) <= 0
		if !exact && !precise {
			return ending{}, errPrecision
		}
		d := e.distance()
		if e.low.i == e.low.j {
			return ending{d, 2, nil}, nil
		}
		c, k := s.heavyRoot(f, e)
		switch {
		case k == 0:
			return ending{d, 1, nil}, nil
		case d.Cmp(big.NewRat(int64(k), 1)) == 0:
			return ending{d, 2, nil}, nil
		case !precise:
			return ending{}, errPrecision
		}
		p := e.slope()
		repeated, _ = s.step(repeated, c, p)
		if branchesAbove(repeated, p) == k-1 {
			return ending{big.NewRat(int64(k), 1), 1, &point{e.low.i + p*(e.low.j-k), k}}, nil
		}
		var whole bool
		f, whole = s.step(f, c, p)
		exact = exact && whole
	}
}

// heavyRoot returns a real root c ≠ 0 of the polynomial of e whose multiplicity k
// is at least the distance, or k = 0. If k exceeds the distance, c is exact.
func (s *search) heavyRoot(f mpoly.Poly, e face) (c *big.Rat, k int) {
	if e.slope() == 0 {
		return nil, 0
	}
	edge, d := e.polynomial(f), e.distance()
	// A root's multiplicity is below the number of terms. Past this test the
	// degree is at most twice that number, however large the exponents are.
	if d.Cmp(big.NewRat(int64(len(edge)), 1)) >= 0 {
		return nil, 0
	}
	factors, err := upoly.SquareFree(s.Context(), s.Dense(edge))
	work.Abort(err)
	k = len(factors)
	if d.Cmp(big.NewRat(int64(k), 1)) > 0 {
		return nil, 0
	}
	roots, err := upoly.RealRoots(s.Context(), factors[k-1])
	work.Abort(err)
	if len(roots) == 0 {
		return nil, 0
	}
	return roots[0].Lo, k
}

// step returns a multiple of f(x, y + c·x^p) up to the precision, and whether that
// is all of it. The substitution keeps the weight of each term.
func (s *search) step(f mpoly.Poly, c *big.Rat, p int) (g mpoly.Poly, whole bool) {
	g = f.Select(func(m mpoly.Monomial) bool {
		at := pointOf(m)
		return at.i <= s.precision && at.j <= (s.precision-at.i)/p
	})
	image := mpoly.Var(y).Scale(c.Denom()).Add(mpoly.Monomial{{Var: x, Exp: p}}.Poly().Scale(c.Num()))
	return s.Substitute(g, y, image, mpoly.Const(c.Denom())).Primitive(), len(g) == len(f)
}

// branchesAbove returns how many branches of f have an order above p: the least j
// among the terms of least weight i + p·j. It is 0 if f has no terms.
func branchesAbove(f mpoly.Poly, p int) (j int) {
	least := -1
	for _, t := range f {
		at := pointOf(t.Mono)
		w := at.i + p*at.j
		switch {
		case least < 0 || w < least:
			least, j = w, at.j
		case w == least:
			j = min(j, at.j)
		}
	}
	return j
}
