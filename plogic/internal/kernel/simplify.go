package kernel

import (
	"math/big"
	"slices"

	"github.com/x/sltgeo/plogic/internal/term"
)

// A simplifier rewrites terms to others that have the same value wherever its
// known values and facts hold. It never looks under a binder or inside a
// distribution, so it cannot capture a variable.
type simplifier struct {
	*prover
	known *term.Env
	facts facts
	done  map[*term.Term]*term.Term
}

func (p *prover) simplify(c Context, t *term.Term) *term.Term {
	return (&simplifier{prover: p, known: c.top().known}).reduce(t)
}

// inert reports whether t is left as it is. The parts of a tuple are reduced
// when they are taken out.
func inert(t *term.Term) bool {
	switch t.Op {
	case term.Truth, term.Number, term.Tuple, term.Lambda,
		term.Bind, term.Return, term.Coin, term.Categorical, term.Moments, term.Average, term.Loop:
		return true
	}
	return false
}

func (s *simplifier) reduce(t *term.Term) *term.Term {
	if inert(t) {
		return t
	} else if t.Op == term.Var && !s.known.Has(t.Name) {
		return s.facts.value(t)
	}
	if u := s.done[t]; u != nil {
		return u
	}
	s.enter()
	u := s.facts.value(s.valid(s.step(s.valid(t))))
	s.depth--
	if s.done == nil {
		s.done = map[*term.Term]*term.Term{}
	}
	s.done[t] = u
	return u
}

func (s *simplifier) step(t *term.Term) *term.Term {
	a := t.Args
	switch t.Op {
	case term.Var:
		return s.reduce(t.Replace(t, s.known.Get(t.Name)))
	case term.Forall:
		if t.Body() == term.True {
			return term.True
		}
		return s.or(t.Instances(), t)
	case term.Pr, term.Expect, term.Variance:
		t = s.valid(t.With(t.X, s.reduce(a[0]), a[1]))
		if t.Op == term.Pr && t.Args[0].Mass == term.MassOne && a[1] == term.True {
			return term.One
		} else if t.Op == term.Expect && t.Args[0].Mass == term.MassOne && !a[1].Free.Has(t.X.Name) {
			return s.reduce(a[1])
		}
		return s.or(t.Integrate(), t)
	}
	x := s.reduce(a[0])
	switch {
	case x == term.True && t.Op == term.Or, x == term.False && t.Op == term.And:
		return x
	case x == term.True && t.Op == term.If:
		return s.reduce(a[1])
	case x == term.False && t.Op == term.If:
		return s.reduce(a[2])
	case t.Op == term.If:
		return choose(t, x, s.reduce(a[1]), s.reduce(a[2]))
	case t.Op == term.Proj && x.Op == term.Tuple:
		return s.reduce(x.Args[t.Index])
	case t.Op == term.Apply && x.Op == term.Lambda:
		return s.reduce(x.At(a[1]))
	case t.Op == term.Not && (x.Op == term.Truth || x.Op == term.Not):
		return negate(x)
	case t.Op == term.Abs && x.Op == term.Number:
		return term.Const(new(big.Rat).Abs(x.Num))
	case t.Op == term.Whole && x.Op == term.Number:
		return term.Bool(term.IsWhole(x.Num))
	case t.Op == term.Score:
		s.valid(term.NewScore(x))
	}
	if len(a) == 1 {
		return t.With(nil, x)
	}
	return s.binary(t, x, s.reduce(a[1]))
}

// choose reduces the conditional t, whose parts reduce to an undecided c, yes and no.
func choose(t, c, yes, no *term.Term) *term.Term {
	if term.Equal(yes, no) {
		return yes
	} else if yes == term.True && no == term.False {
		return c
	}
	return t.With(nil, c, yes, no)
}

// or reduces t, unless it is nil.
func (s *simplifier) or(t, otherwise *term.Term) *term.Term {
	if t == nil {
		return otherwise
	}
	return s.reduce(t)
}

func negate(t *term.Term) *term.Term {
	switch t.Op {
	case term.Truth:
		return term.Bool(t == term.False)
	case term.Not:
		return t.Args[0]
	}
	return term.New(term.Not, t)
}

// binary reduces t, whose arguments reduce to x and y.
func (s *simplifier) binary(t, x, y *term.Term) *term.Term {
	numbers := x.Op == term.Number && y.Op == term.Number
	switch op := t.Op; op {
	case term.And, term.Or:
		neutral := term.Bool(op == term.And)
		if x == neutral || y == negate(neutral) {
			return y
		} else if y == neutral {
			return x
		}
	case term.Apply:
		// An unknown function on a finite type is applied to listed values only.
		values := y.Type.Values()
		if values != nil && !slices.ContainsFunc(values, func(v *term.Term) bool { return term.Equal(v, y) }) {
			cases := t.With(nil, x, values[0])
			for _, v := range values[1:] {
				cases = term.New(term.If, term.New(term.Equals, y, v), t.With(nil, x, v), cases)
			}
			return s.reduce(cases)
		}
	case term.Implies:
		return s.reduce(term.New(term.Or, negate(x), y))
	case term.Less:
		return s.reduce(term.New(term.Not, term.New(term.LessEq, y, x)))
	case term.LessEq:
		if numbers {
			return term.Bool(x.Num.Cmp(y.Num) <= 0)
		}
		nonpositive := x.Op == term.Number && x.Num.Sign() <= 0
		if term.Equal(x, y) || nonpositive && nonnegative(y, signLevels) {
			return term.True
		}
	case term.Pow:
		if !numbers {
			break
		}
		if z := s.evaluatePower(x.Num, y.Num); z != nil {
			return term.Const(z)
		}
	case term.Equals:
		return s.equals(x, y)
	case term.Add, term.Sub, term.Mul, term.Div:
		unit := term.Zero
		if op == term.Mul || op == term.Div {
			unit = term.One
		}
		switch {
		case numbers && (op != term.Div || y.Num.Sign() != 0):
			return term.Const(s.arithmetic(op, x.Num, y.Num))
		case term.Equal(y, unit), op == term.Mul && term.Equal(x, term.Zero):
			return x
		case op == term.Add && term.Equal(x, unit), op == term.Mul && term.Equal(x, unit):
			return y
		case op == term.Mul && term.Equal(y, term.Zero):
			return y
		}
	}
	return t.With(nil, x, y)
}

// signLevels is how deep nonnegative looks. It does not remember shared parts.
const signLevels = 8

func positiveNumber(t *term.Term) bool { return t.Op == term.Number && t.Num.Sign() > 0 }

// nonnegative reports whether the top levels of t show that t ≥ 0.
func nonnegative(t *term.Term, levels int) bool {
	switch a := t.Args; t.Op {
	case term.Number:
		return t.Num.Sign() >= 0
	case term.Abs, term.Pr, term.Variance:
		return true
	case term.Pow:
		return positiveNumber(a[0])
	case term.Expect:
		return levels > 0 && nonnegative(a[1], levels-1)
	case term.Add, term.Mul, term.If:
		x, y := a[len(a)-2], t.Body()
		if t.Op == term.Mul && term.Equal(x, y) {
			return true
		}
		return levels > 0 && nonnegative(x, levels-1) && nonnegative(y, levels-1)
	}
	return false
}

// equals reduces x = y. Between values of a finite type it leaves only boolean
// operations.
func (s *simplifier) equals(x, y *term.Term) *term.Term {
	if term.Equal(x, y) {
		return term.True
	}
	all := []*term.Term{term.True}
	switch typ := x.Type; {
	case x.Op == term.Number && y.Op == term.Number:
		return term.Bool(x.Num.Cmp(y.Num) == 0)
	case typ.Kind == term.BoolKind:
		return s.reduce(term.New(term.If, x, y, negate(y)))
	case typ.Kind == term.ProductKind:
		for i := range typ.Args {
			all = append(all, term.New(term.Equals, term.Part(x, i, len(typ.Args)), term.Part(y, i, len(typ.Args))))
		}
	case typ.Kind == term.FuncKind && typ.Args[0].Values() != nil:
		for _, v := range typ.Args[0].Values() {
			all = append(all, term.New(term.Equals, term.New(term.Apply, x, v), term.New(term.Apply, y, v)))
		}
	case x.Op == term.Number, y.Op != term.Number && x.Hash() > y.Hash():
		return term.New(term.Equals, y, x)
	default:
		return term.New(term.Equals, x, y)
	}
	return s.reduce(term.Fold(term.And, all))
}
