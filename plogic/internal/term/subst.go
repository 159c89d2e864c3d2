package term

import (
	"slices"
	"strconv"
	"strings"

	"github.com/x/sltgeo/job"
)

// prime separates the stem of a fresh name from its number.
const prime = "′"

// Stem returns the name that a fresh name was made from.
func Stem(name string) string {
	stem, _, _ := strings.Cut(name, prime)
	return stem
}

func numbered(name string, k int) string { return Stem(name) + prime + strconv.Itoa(k) }

// Fresh returns a variable whose name is in none of the sets: the name given,
// if possible.
func Fresh(name string, typ *Type, taken ...*Env) *Term {
	k := 0
	for _, e := range taken {
		k += e.Len()
	}
	for name == Blank || slices.ContainsFunc(taken, func(e *Env) bool { return e.Has(name) }) {
		name = numbered(name, k)
		k++
	}
	return Variable(name, typ)
}

// Replace returns t[v/x].
func (t *Term) Replace(x, v *Term) *Term {
	if !t.Free.Has(x.Name) || v.Op == Var && v.Name == x.Name && v.Type.Equal(x.Type) {
		return t
	}
	return t.Subst(single(x.Name, v))
}

// At returns the body of a binder with v in place of the bound variable.
func (t *Term) At(v *Term) *Term { return t.Body().Replace(t.X, v) }

// Subst replaces free variables, all at once. It renames the binders that
// would capture.
func (t *Term) Subst(values *Env) *Term {
	return (&substitution{values: values}).apply(t)
}

// Instantiate is like [Term.Replace], but where that would apply the λ which v is,
// or returns, it puts the argument into the body.
func (t *Term) Instantiate(x, v *Term) *Term {
	return (&substitution{values: single(x.Name, v), beta: true}).apply(t)
}

// Retype puts types[i] for the type variable i throughout t.
func (t *Term) Retype(types []*Type) *Term {
	done := map[*Term]*Term{nil: nil}
	var retype func(t *Term) *Term
	retype = func(t *Term) *Term {
		if u, ok := done[t]; ok {
			return u
		} else if t.Op == Var {
			done[t] = Variable(t.Name, t.Type.instance(types))
			if done[t].Type.size > MaxDepth {
				done[t] = Fail("%w", &job.LimitError{What: "levels in a term", Limit: MaxDepth})
			}
			return done[t]
		}
		args := make([]*Term, len(t.Args))
		for i, a := range t.Args {
			args[i] = retype(a)
		}
		if x := retype(t.X); x != nil && x.Op == Invalid {
			return x
		}
		done[t] = t.With(done[t.X], args...)
		return done[t]
	}
	return retype(t)
}

type substitution struct {
	beta   bool
	values *Env
	free   *Env // of the values in use; found at the outermost binder
	done   map[*Term]*Term
	outer  *substitution // differs only at the name bound, so its results can be shared
	bound  string
}

func (s *substitution) apply(t *Term) *Term {
	if !t.Free.Meets(s.values) {
		return t
	}
	for s.outer != nil && t.Op != Var && !t.Free.Has(s.bound) {
		s = s.outer
	}
	if t.Op == Var {
		v := s.values.Get(t.Name)
		if v.Op != Invalid && !v.Type.Equal(t.Type) {
			return Fail("%s has the type %v and cannot stand for a value of type %v", t.Name, t.Type, v.Type)
		}
		return v
	}
	if u := s.done[t]; u != nil {
		return u
	}
	x, args := t.X, make([]*Term, len(t.Args))
	for i, a := range t.Args {
		scope := s
		if x != nil && i == len(args)-1 {
			scope, x = s.under(t)
		}
		args[i] = scope.apply(a)
	}
	if s.done == nil {
		s.done = map[*Term]*Term{}
	}
	u := t.With(x, args...)
	if s.beta && u.Op == Apply && args[0].Op == Lambda && t.Args[0].Op != Lambda {
		u = args[0].At(args[1])
	}
	s.done[t] = u
	return u
}

// under returns the substitution for the body of t, and the variable to bind.
func (s *substitution) under(t *Term) (*substitution, *Term) {
	x, body := t.X, t.Body()
	inner := &substitution{beta: s.beta, values: s.values.Without(x.Name), free: s.free}
	if s.free == nil {
		// A blank, which is never free, marks the set as found.
		inner.free = single(Blank, Unit)
		for name := range body.Free.All() {
			if v := inner.values.Get(name); v != nil {
				inner.free = union(inner.free, v.Free, new(error))
			}
		}
	}
	if x.Name != Blank && inner.free.Has(x.Name) && body.Free.Meets(inner.values) {
		x = Fresh(x.Name, x.Type, inner.free, body.Free)
		inner.values, inner.free = inner.values.With(t.X.Name, x), inner.free.With(x.Name, x)
	}
	if s.free != nil {
		if inner.values == s.values {
			return s, x
		}
		inner.outer, inner.bound = s, t.X.Name
	}
	return inner, x
}

// Equal reports whether a and b are the same term up to the names of bound
// variables. An Invalid term equals nothing.
func Equal(a, b *Term) bool {
	if a == nil || b == nil || a.Op == Invalid || b.Op == Invalid {
		return false
	}
	return a == b || a.Hash() == b.Hash() && (&comparison{}).equal(a, b, unbound)
}

// A scope maps the names that are bound on each side to one token for each
// pair of binders. Until two binders differ in name, both maps are empty.
type scope struct {
	left, right *Env
	x, y        string // the innermost names
	outer       *scope // without them
}

var unbound = &scope{}

type comparison struct{ same map[comparand]bool }

type comparand struct {
	a, b *Term
	s    *scope
}

func (c *comparison) equal(a, b *Term, s *scope) bool {
	// Leave the binders that do not matter, so that shared parts are met again
	// in the same scope.
	if a.Free == nil && b.Free == nil {
		s = unbound
	}
	for s != unbound && a.Op != Var && !a.Free.Has(s.x) && !b.Free.Has(s.y) {
		s = s.outer
	}
	if a == b && s == unbound {
		return true
	}
	if a.shape != b.shape || a.Op != b.Op || a.Index != b.Index || len(a.Args) != len(b.Args) {
		return false
	}
	switch a.Op {
	case Var:
		token := s.left.Get(a.Name)
		if token != s.right.Get(b.Name) {
			return false
		}
		isBound := token != nil
		return isBound || a.Name == b.Name && a.Type.Equal(b.Type)
	case Number:
		return a.Num.Cmp(b.Num) == 0
	}
	key := comparand{a, b, s}
	if c.same[key] {
		return true
	}
	for i := range a.Args {
		if a.X != nil && i == len(a.Args)-1 {
			if !a.X.Type.Equal(b.X.Type) {
				return false
			} else if a.X.Name != b.X.Name || s != unbound {
				token := new(Term)
				s = &scope{s.left.With(a.X.Name, token), s.right.With(b.X.Name, token), a.X.Name, b.X.Name, s}
			}
		}
		if !c.equal(a.Args[i], b.Args[i], s) {
			return false
		}
	}
	if a.Name == b.Name && a.depth > 3 {
		if c.same == nil {
			c.same = map[comparand]bool{}
		}
		c.same[key] = true
	}
	return a.Name == b.Name
}
