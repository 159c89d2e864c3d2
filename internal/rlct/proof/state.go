package proof

import (
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/disjoint"
	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/exact/upoly"
	"github.com/x/sltgeo/internal/work"
)

// A State is a set of generators with a prior and a fibre. It is not changed
// once it has been made.
type State struct {
	Gens    []mpoly.Poly // G
	Vars    []Variable
	NonZero []mpoly.Poly // U
}

// A Variable x has the factor |x|^(Alpha − 1) in the prior, with Alpha > 0.
type Variable struct {
	Local bool
	Alpha *big.Rat
}

var one = big.NewRat(1, 1)

// IsLocal reports whether x is zero on the fibre.
func (s *State) IsLocal(x int) bool { return s.Vars[x].Local }

// IsGlobal reports whether x ranges over the fibre.
func (s *State) IsGlobal(x int) bool { return !s.Vars[x].Local }

// IsFlat reports whether the prior is constant in x.
func (s *State) IsFlat(x int) bool {
	alpha := s.Vars[x].Alpha
	return alpha.IsInt() && alpha.Num().BitLen() == 1
}

// Prior returns the α of each variable.
func (s *State) Prior() []*big.Rat {
	alpha := make([]*big.Rat, len(s.Vars))
	for x, v := range s.Vars {
		alpha[x] = v.Alpha
	}
	return alpha
}

// IsNonZero reports whether x itself is a member of U.
func (s *State) IsNonZero(x int) bool {
	return slices.ContainsFunc(s.NonZero, func(u mpoly.Poly) bool { return len(u) == 1 && u[0].Mono[0].Var == x })
}

// OnFibre returns p with 0 put for the local variables.
func (s *State) OnFibre(p mpoly.Poly) mpoly.Poly { return p.AtZero(s.IsLocal) }

// Equal reports whether two states are written the same.
func (s *State) Equal(t *State) bool {
	same := func(x, y Variable) bool { return x.Local == y.Local && x.Alpha.Cmp(y.Alpha) == 0 }
	return slices.EqualFunc(s.Gens, t.Gens, mpoly.Poly.Equal) &&
		slices.EqualFunc(s.NonZero, t.NonZero, mpoly.Poly.Equal) &&
		slices.EqualFunc(s.Vars, t.Vars, same)
}

// Size returns the number of terms of the generators.
func (s *State) Size() int {
	size := 0
	for _, g := range s.Gens {
		size += len(g)
	}
	return size
}

// IsUnit reports whether p is evidently a unit: on the fibre, it is a product of
// members of U and a polynomial that is a constant, or has one variable and no
// real root, or is a positive sum of even monomials of which one is a unit.
func (s *State) IsUnit(r mpoly.Ring, p mpoly.Poly) bool {
	r.Charge(1+len(p)/8, 1)
	q := s.OnFibre(p).Primitive()
	if len(q) == 0 {
		return false
	}
	for _, u := range s.NonZero {
		for !q.IsConst() {
			quotient, divides := r.Quo(q, u)
			if !divides {
				break
			}
			q = quotient
		}
	}
	mayBeNegative := func(t mpoly.Term) bool { return t.Coeff.Sign() < 0 || t.Mono.Odd() != nil }
	isUnit := func(t mpoly.Term) bool { return !t.Mono.Has(func(x int) bool { return !s.IsNonZero(x) }) }
	if !slices.ContainsFunc(q, mayBeNegative) {
		return slices.ContainsFunc(q, isUnit)
	}
	if len(mpoly.Vars(q)) > 1 || q[0].Mono.Degree()%2 == 1 || mayBeNegative(q[len(q)-1]) {
		return false
	}
	return !hasRealRoot(r, r.Dense(q))
}

func hasRealRoot(r mpoly.Ring, p upoly.Poly) bool {
	r.Charge(len(p), 16*len(p))
	roots, err := upoly.RealRoots(r.Context(), p)
	work.Abort(err)
	return len(roots) > 0
}

// with returns a state with other generators, whose lists may be changed.
func (s *State) with(gens ...mpoly.Poly) *State {
	return &State{slices.Clone(gens), slices.Clone(s.Vars), slices.Clone(s.NonZero)}
}

// clone returns a copy whose lists may be changed.
func (s *State) clone() *State { return s.with(s.Gens...) }

// transform replaces each generator and each member of U by its image.
func (s *State) transform(image func(mpoly.Poly) mpoly.Poly) {
	for _, list := range [][]mpoly.Poly{s.Gens, s.NonZero} {
		for i, p := range list {
			list[i] = image(p)
		}
	}
}

// excluding returns the state of the points where q is not zero.
func (s *State) excluding(q mpoly.Poly) *State {
	t := s.clone()
	t.NonZero = append(t.NonZero, q)
	return t
}

// zeros returns a state whose value is ∞ exactly if the polynomials have no
// common zero on the fibre.
func (s *State) zeros(ps ...mpoly.Poly) *State {
	t := s.with(ps...)
	t.transform(s.OnFibre)
	for x := range t.Vars {
		t.Vars[x].Alpha = one
	}
	return t
}

// tidy brings a new state to its normal form, which keeps its value:
//
//   - The members of U are restricted to the fibre, and their monomial factors
//     are listed by variable. A zero member leaves no point, like the generator 1.
//   - A variable in U is a unit, so it leaves the prior and the generators.
//   - Both lists are sets of primitive polynomials.
//   - Members that are not linked to G belong to a factor of the fibre on which
//     nothing depends, and which is not empty. They are dropped.
func (s *State) tidy() {
	var members []mpoly.Poly
	for _, u := range s.NonZero {
		u = s.OnFibre(u)
		if len(u) == 0 {
			s.Gens = append(s.Gens, mpoly.One())
		}
		m := u.MonomialFactor()
		for _, x := range m {
			members = append(members, mpoly.Var(x.Var))
			s.Vars[x.Var].Alpha = one
		}
		members = append(members, u.QuoMonomial(m))
	}
	s.NonZero = asSet(slices.DeleteFunc(members, mpoly.Poly.IsConst))
	for i := 0; i < len(s.Gens) && len(s.NonZero) > 0; i++ {
		s.Gens[i] = s.Gens[i].QuoMonomial(s.Gens[i].MonomialFactor().Only(s.IsNonZero))
	}
	s.Gens = asSet(s.Gens)
	if len(s.Gens) > 0 && s.Gens[0].IsConst() {
		s.Gens = s.Gens[:1]
	}
	if len(s.NonZero) > 0 {
		linked := s.links(s.Gens...)
		used := map[int]bool{}
		for _, x := range mpoly.Vars(s.Gens...) {
			used[linked.Root(x)] = true
		}
		s.NonZero = slices.DeleteFunc(s.NonZero, func(u mpoly.Poly) bool { return !used[linked.Root(firstVar(u))] })
	}
}

// asSet sorts the primitive parts of the polynomials that are not zero.
func asSet(ps []mpoly.Poly) []mpoly.Poly {
	ps = slices.DeleteFunc(ps, func(p mpoly.Poly) bool { return len(p) == 0 })
	for i, p := range ps {
		ps[i] = p.Primitive()
	}
	slices.SortFunc(ps, mpoly.Poly.Compare)
	return slices.CompactFunc(ps, mpoly.Poly.Equal)
}

// firstVar returns a variable of p, which is not constant.
func firstVar(p mpoly.Poly) int { return p[0].Mono[0].Var }

// links joins the variables that share a member of U or one of the polynomials.
func (s *State) links(ps ...mpoly.Poly) disjoint.Sets {
	linked := disjoint.New(len(s.Vars))
	for _, p := range slices.Concat(ps, s.NonZero) {
		for _, t := range p {
			for _, x := range t.Mono {
				linked.Merge(x.Var, firstVar(p))
			}
		}
	}
	return linked
}
