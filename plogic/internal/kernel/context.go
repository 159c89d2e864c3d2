package kernel

import (
	"fmt"
	"slices"

	"github.com/x/sltgeo/plogic/internal/term"
)

// A Context is an immutable list Ψ of assumptions. The zero value is empty.
type Context struct{ *link }

type link struct {
	before Context
	last   *term.Term
	free   *term.Env
	known  *term.Env // values that the assumptions give to variables
	open   *link     // the last assumption that says more than known does
	err    error
}

// Assume returns c with one more assumption.
func (c Context) Assume(a *term.Term) Context {
	if c.Err() != nil {
		return c
	}
	l := &link{before: c, last: a, known: c.top().known, open: c.top().open, err: a.Err()}
	if l.err == nil && a.Type.Kind != term.BoolKind {
		l.err = fmt.Errorf("the assumption %s is not an assertion", a.Brief())
	}
	if l.err != nil {
		return Context{l}
	}
	l.free, l.err = term.Union(c.Free(), a.Free)
	all := literals(a, true)
	for _, lit := range all {
		x, v := lit.atom, term.Bool(lit.holds)
		if x.Op == term.Equals && lit.holds {
			x, v = x.Args[0], x.Args[1]
			if x.Op != term.Var {
				x, v = v, x
			}
		}
		// Only a new variable takes a value that is not constant, so that
		// replacing variables by their values comes to an end.
		defines := len(all) == 1 && !c.Free().Has(x.Name) && !v.Free.Has(x.Name)
		isUnknown := x.Op == term.Var && !l.known.Has(x.Name)
		if isUnknown && (isConstant(v) || defines) {
			l.known = l.known.With(x.Name, v)
		} else {
			l.open = l
		}
	}
	return Context{l}
}

func isConstant(t *term.Term) bool { return t.Op == term.Truth || t.Op == term.Number }

// Given returns c with the assumption that x has the value v.
func (c Context) Given(x, v *term.Term) Context {
	switch v {
	case term.Unit:
		return c
	case term.True:
		return c.Assume(x)
	case term.False:
		return c.Assume(term.New(term.Not, x))
	}
	return c.Assume(term.New(term.Equals, x, v))
}

// top returns the last link, which is all zero for the empty context.
func (c Context) top() link {
	if c.link == nil {
		return link{}
	}
	return *c.link
}

// Err returns the first fault in the assumptions.
func (c Context) Err() error { return c.top().err }

// Free returns the variables of the assumptions.
func (c Context) Free() *term.Env { return c.top().free }

// Split returns c without its last assumption, and that assumption or nil.
func (c Context) Split() (Context, *term.Term) { return c.top().before, c.top().last }

// Assumptions lists the assumptions in order.
func (c Context) Assumptions() (all []*term.Term) {
	for ; c.link != nil; c = c.before {
		all = append(all, c.last)
	}
	slices.Reverse(all)
	return all
}

// Equal reports whether c and d have the same assumptions in the same order.
func (c Context) Equal(d Context) bool {
	for ; c != d; c, d = c.before, d.before {
		if c.link == nil || d.link == nil || !term.Equal(c.last, d.last) {
			return false
		}
	}
	return true
}

// A literal says that an assertion holds, or that it fails.
type literal struct {
	atom  *term.Term
	holds bool
}

// literals splits "a is v" into a conjunction, as far as its form allows.
func literals(a *term.Term, v bool) (all []literal) {
	var seen map[literal]bool
	for stack := []literal{{a, v}}; len(stack) > 0; {
		l := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch op, args := l.atom.Op, l.atom.Args; {
		case seen[l]:
		case op == term.Not:
			stack = append(stack, literal{args[0], !l.holds})
		case op == term.And && l.holds, op == term.Or && !l.holds:
			if seen == nil {
				seen = map[literal]bool{}
			}
			seen[l], stack = true, append(stack, literal{args[1], l.holds}, literal{args[0], l.holds})
		default:
			all = append(all, l)
		}
	}
	return all
}
