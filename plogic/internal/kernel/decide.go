package kernel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/plogic/internal/term"
)

// Ψ ⊢ φ is decided by refuting Ψ ∧ ¬φ. The formula is simplified, the literals
// that it asserts outright become facts, and when there are none the search
// splits on an innermost atom. A fact replaces its atom by tt or ff, and t = c
// replaces t by the constant c. A branch is closed when the formula becomes ff,
// or when arithmetic refutes the facts that compare reals. Over finite types
// an open branch is a counterexample; otherwise it may be a gap in the method.

// A fact says that a term has a constant value.
type fact struct{ term, value *term.Term }

// facts are found by the hash of their term.
type facts map[uint64][]fact

func (f facts) add(t, value *term.Term) { f[t.Hash()] = append(f[t.Hash()], fact{t, value}) }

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

type search struct {
	simplifier
	trail []uint64 // the keys of the facts, in the order of learning
	path  []literal
	taken *term.Env // the variables in use
}

// learn records a literal, and reports whether it may hold with the others.
func (s *search) learn(l literal) bool {
	if old := s.facts.value(l.atom); old != l.atom {
		return old == term.Bool(l.holds)
	}
	record := func(t, value *term.Term) {
		s.facts.add(t, value)
		s.trail = append(s.trail, t.Hash())
	}
	s.path = append(s.path, l)
	record(l.atom, term.Bool(l.holds))
	if l.holds && l.atom.Op == term.Equals && l.atom.Args[1].Op == term.Number {
		record(l.atom.Args[0], l.atom.Args[1])
	}
	return true
}

// refute reports whether f contradicts the facts and the given literals. If it
// does not, s.path is left at the open branch.
func (s *search) refute(f *term.Term, given ...literal) (closed bool) {
	s.enter()
	defer func(trail, path int) {
		s.depth--
		if closed {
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
		if l.atom.Op == term.Forall && !l.holds { // it fails at some value, which gets a name
			x := term.Fresh(l.atom.X.Name, l.atom.X.Type, s.taken)
			s.taken = s.taken.With(x.Name, x)
			f = s.valid(term.New(term.And, f, term.New(term.Not, l.atom.At(x))))
		}
	}
	s.done = nil
	f = s.reduce(f)
	if f.Op == term.Truth {
		return f == term.False || s.absurd(s.path, true)
	} else if slices.ContainsFunc(given, literal.comparesReals) && s.absurd(s.path, false) {
		return true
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
	args := t.Args
	if t.X != nil {
		args = args[:len(args)-1] // not the body of a binder
	}
	for i := 0; i < len(args) && a == nil; i++ {
		a = s.atom(args[i], done)
	}
	if a == nil && t.Type.Kind == term.BoolKind {
		a = t
	}
	done[t] = a
	return a
}

// counter returns an open branch against Ψ ⊢ goal, and whether there is one.
func (p *prover) counter(c Context, goal *term.Term) ([]literal, bool) {
	taken := p.join(c.Free(), p.valid(goal).Free)
	denied := facts{}
	for goal.Op == term.Forall {
		denied.add(goal, term.False) // it may be assumed as it stands
		goal = p.valid(goal.At(term.Fresh(goal.X.Name, goal.X.Type, taken)))
		taken = p.join(taken, goal.Free)
	}
	goal = p.simplify(c, goal)
	if goal == term.True {
		return nil, false
	}
	s := search{simplifier: simplifier{prover: p, known: c.top().known, facts: denied}, taken: taken}
	all := []*term.Term{negate(goal)}
	for l := c.top().open; l != nil; l = l.before.top().open {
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
	const shown = 8 // literals, which fit a line or two
	var when []string
	finite := true
	for i, l := range path {
		finite = finite && independent(l.atom)
		switch {
		case i < shown && l.holds:
			when = append(when, l.atom.Brief())
		case i < shown:
			when = append(when, negate(l.atom).Brief())
		case i == shown:
			when = append(when, "…")
		}
	}
	if !finite {
		work.Abort(fmt.Errorf("%s %s %w: nothing excludes %s", what, goal.Brief(), ErrUndecided, strings.Join(when, ", ")))
	} else if len(when) > 0 {
		p.reject("%s %s fails when %s", what, goal.Brief(), strings.Join(when, ", "))
	}
	p.reject("%s %s fails", what, goal.Brief())
}
