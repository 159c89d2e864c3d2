package kernel

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/x/sltgeo/plogic/internal/term"
)

// Ψ ⊢ φ is decided by refuting Ψ ∧ ¬φ. The formula is simplified, the literals
// that it asserts outright become facts, and when there are none the search
// splits on an innermost atom. A fact replaces its atom by tt or ff, and t = c
// replaces t by the constant c. A branch is closed when the formula becomes ff,
// or when the facts put a real term into an empty interval. Over finite types
// an open branch is a counterexample; otherwise it may be a gap in the method.

// A fact says that a term has a constant value.
type fact struct{ term, value *term.Term }

// facts are found by the hash of their term, or of its real operand.
type facts map[uint64][]fact

// value returns the constant that t is known to equal, or t.
func (f facts) value(t *term.Term) *term.Term {
	if len(f) > 0 {
		for _, known := range f[t.Hash()] {
			if term.Equal(known.term, t) {
				return known.value
			}
		}
	}
	return t
}

// A limit says sign·(t − at) ≥ 0, or > 0 if it is strict.
type limit struct {
	t      *term.Term
	at     *big.Rat
	sign   int
	strict bool
}

// limits returns what the fact says about a real term against a constant.
func (f fact) limits() []limit {
	t, holds := f.term, f.value == term.True
	if t.Op != term.LessEq && (t.Op != term.Equals || !holds) {
		return nil
	}
	l := limit{t.Args[0], t.Args[1].Num, -1, !holds}
	if l.at == nil {
		l.t, l.at, l.sign = t.Args[1], t.Args[0].Num, 1
	}
	if !holds {
		l.sign = -l.sign
	}
	if l.at == nil {
		return nil
	} else if t.Op == term.Equals {
		return []limit{l, {l.t, l.at, -l.sign, false}}
	}
	return []limit{l}
}

func (l limit) excludes(m limit) bool {
	gap := l.sign * l.at.Cmp(m.at)
	return l.sign != m.sign && (gap > 0 || gap == 0 && (l.strict || m.strict)) && term.Equal(l.t, m.t)
}

type search struct {
	simplifier
	trail []uint64 // the keys of the facts, in the order of learning
	path  []literal
}

// learn records a literal, and reports whether it may hold with the others.
func (s *search) learn(l literal) bool {
	f := fact{l.atom, term.Bool(l.holds)}
	if old := s.facts.value(l.atom); old != l.atom {
		return old == f.value
	}
	record := func(t *term.Term, f fact) {
		s.facts[t.Hash()], s.trail = append(s.facts[t.Hash()], f), append(s.trail, t.Hash())
	}
	s.path = append(s.path, l)
	record(l.atom, f)
	limits := f.limits()
	for _, l := range limits {
		for _, old := range s.facts[l.t.Hash()] {
			if s.tick(); slices.ContainsFunc(old.limits(), l.excludes) {
				return false
			}
		}
	}
	if len(limits) > 0 {
		record(limits[0].t, f)
	}
	if len(limits) == 2 {
		record(limits[0].t, fact{limits[0].t, term.Const(limits[0].at)})
	}
	return true
}

// refute reports whether f contradicts the facts and the given literals. If it
// does not, s.path is left at the open branch.
func (s *search) refute(f *term.Term, given ...literal) (closed bool) {
	s.enter()
	defer func(trail, path int) {
		if s.depth--; closed {
			for _, key := range s.trail[trail:] {
				s.facts[key] = s.facts[key][:len(s.facts[key])-1]
			}
			s.trail, s.path = s.trail[:trail], s.path[:path]
		}
	}(len(s.trail), len(s.path))
	for _, l := range given {
		if !s.learn(l) {
			return true
		}
	}
	s.done = nil
	if f = s.reduce(f); f.Op == term.Truth {
		return f == term.False
	}
	atoms := map[*term.Term]*term.Term{}
	units := slices.DeleteFunc(literals(f, true), func(l literal) bool { return s.atom(l.atom, atoms) != l.atom })
	if len(units) > 0 {
		return s.refute(f, units...)
	}
	a := s.atom(f, atoms)
	return s.refute(f, literal{a, true}) && s.refute(f, literal{a, false})
}

// atom returns an undecided boolean part of t that has no such part itself, or
// nil. It looks where the simplifier does.
func (s *search) atom(t *term.Term, done map[*term.Term]*term.Term) *term.Term {
	a, ok := done[t]
	if ok || inert(t) {
		return a
	}
	for i := 0; i < len(t.Args) && a == nil && (t.X == nil || i < len(t.Args)-1); i++ {
		a = s.atom(t.Args[i], done)
	}
	if a == nil && t.Type.Kind == term.BoolKind {
		a = t
	}
	done[t] = a
	return a
}

// counter returns an open branch against Ψ ⊢ goal, and whether there is one.
func (p *prover) counter(c Context, goal *term.Term) ([]literal, bool) {
	p.join(c.Free(), p.valid(goal).Free)
	for goal.Op == term.Forall {
		goal = p.valid(goal.At(term.Fresh(goal.X.Name, goal.X.Type, c.Free(), goal.Free)))
	}
	if goal = p.simplify(c, goal); goal == term.True {
		return nil, false
	}
	s := search{simplifier: simplifier{prover: p, known: c.values(), facts: facts{}}}
	all := []*term.Term{negate(goal)}
	for l := c.lastOpen(); l != nil; l = l.before.lastOpen() {
		all = append(all, l.last)
	}
	closed := s.refute(term.Fold(term.And, all))
	return s.path, !closed
}

func (p *prover) holds(c Context, goal *term.Term) bool {
	_, open := p.counter(c, goal)
	return !open
}

// independent reports whether a reduced atom may hold or fail whatever the others
// do: it is reached from a variable by projections and listed arguments.
func independent(t *term.Term) bool {
	for t.Op == term.Proj || t.Op == term.Apply && t.Args[1].Type.Values() != nil {
		t = t.Args[0]
	}
	return t.Op == term.Var
}

// require rejects the rule unless Ψ ⊢ goal.
func (p *prover) require(c Context, goal *term.Term, what string) {
	path, open := p.counter(c, goal)
	if !open {
		return
	}
	var when []string
	finite := true
	for i, l := range path {
		finite = finite && independent(l.atom)
		if !l.holds {
			l.atom = negate(l.atom)
		}
		if i < 8 {
			when = append(when, l.atom.Brief())
		} else if i == 8 {
			when = append(when, "…")
		}
	}
	if !finite {
		p.abort(fmt.Errorf("%s %s %w: nothing excludes %s", what, goal.Brief(), ErrUndecided, strings.Join(when, ", ")))
	} else if len(when) > 0 {
		p.reject("%s %s fails when %s", what, goal.Brief(), strings.Join(when, ", "))
	}
	p.reject("%s %s fails", what, goal.Brief())
}
