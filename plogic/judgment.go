package plogic

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/plogic/internal/kernel"
	"github.com/x/sltgeo/plogic/internal/term"
)

// A Context is an immutable list Ψ of assumptions; the zero value has none. The
// variables Γ are not listed: they carry their types, so Γ is whatever is free
// in a judgment.
type Context struct{ c kernel.Context }

// Assume returns the context with these assumptions.
func Assume(assumptions ...Assertion) Context { return Context{}.Assume(assumptions...) }

// Assume returns c followed by more assumptions.
func (c Context) Assume(assumptions ...Assertion) Context {
	for _, a := range assumptions {
		c.c = c.c.Assume(a.t)
	}
	return c
}

// Assumptions lists Ψ in order.
func (c Context) Assumptions() (all []Assertion) {
	for _, a := range c.c.Assumptions() {
		all = append(all, Assertion{t: a})
	}
	return all
}

// Equal reports whether c and d have the same assumptions in the same order.
func (c Context) Equal(d Context) bool { return c.c.Equal(d.c) }

// String lists the assumptions.
func (c Context) String() string {
	return list(c.c.Assumptions(), ", ", MaxPrinted, (*term.Term).Format)
}

// list writes the items in about limit bytes.
func list[T any](items []T, separator string, limit int, format func(T, int) string) string {
	var parts []string
	for _, item := range items {
		if limit <= 0 {
			parts = append(parts, "…")
			break
		}
		s := format(item, limit)
		parts, limit = append(parts, s), limit-len(s)-len(separator)
	}
	return strings.Join(parts, separator)
}

// Result returns r, which stands for the subject in the assertion of a UPL
// judgment. For a program, A is a [Dist].
func Result[A Type]() Term[A] { return result[A](0, 1) }

// Results returns r1 and r2, which stand for the subjects of an RPL judgment.
func Results[A, B Type]() (Term[A], Term[B]) { return result[A](0, 2), result[B](1, 2) }

func result[A Type](i, n int) Term[A] {
	return typed[A](func(typ *term.Type) *term.Term { return kernel.Result(i, n, typ) })
}

// AtMost returns Pr_{x ∼ r}[event(x)] ≤ bound, the assertion that the rules for
// bounds take and give.
func AtMost[A Type](event Term[Func[A, Bool]], bound Term[Real]) Assertion {
	return LessEq(Pr(Result[Dist[A]](), event), bound)
}

// A Kind tells the three judgments of Definition 176.4 apart.
type Kind int

// The kinds of judgment.
const (
	Unproved Kind = iota // the zero Judgment
	PL                   // Γ | Ψ ⊢ φ
	UPL                  // Γ | Ψ ⊢ e : τ | φ
	RPL                  // Γ | Ψ ⊢ e1 : τ1 ∼ e2 : τ2 | φ
)

// String returns the name of the constant.
func (k Kind) String() string {
	if k < PL || k > RPL {
		return "Unproved"
	}
	return [...]string{PL: "PL", UPL: "UPL", RPL: "RPL"}[k]
}

// A Judgment is a statement together with its derivation. Only the rules make
// one, so to hold it is to know that it is true. It is immutable. The zero value
// proves nothing, and every rule refuses it.
type Judgment struct{ j *kernel.Judgment }

func judgment(j *kernel.Judgment, err error) (Judgment, error) { return Judgment{j}, wrap(err) }

// parts lets the zero value be read as a judgment with no parts.
func (j Judgment) parts() *kernel.Judgment {
	if j.j == nil {
		return new(kernel.Judgment)
	}
	return j.j
}

// Kind returns PL, UPL or RPL, or Unproved for the zero value.
func (j Judgment) Kind() Kind {
	if j.j == nil {
		return Unproved
	}
	return PL + Kind(len(j.j.Subjects()))
}

// Context returns Ψ. A judgment says nothing where its assumptions fail.
func (j Judgment) Context() Context { return Context{j.parts().Context()} }

// Assertion returns φ.
func (j Judgment) Assertion() Assertion { return Assertion{t: j.parts().Assertion()} }

// Subject returns subject i of j, counted from 0, if there is one of type A.
func Subject[A Type](j Judgment, i int) (Term[A], error) {
	all := j.parts().Subjects()
	if i < 0 || i >= len(all) {
		return Term[A]{}, wrap(fmt.Errorf("the judgment has no subject %d", i))
	}
	return as[A](all[i])
}

// Bound returns a, if j is a UPL judgment that Pr_{x ∼ r}[q] ≤ a, or = a, for a
// constant a. It is an upper bound, and may exceed 1.
func (j Judgment) Bound() (*big.Rat, error) {
	if _, a := j.j.Bound(); a != nil && a.Op == term.Number {
		return num.Copy(a.Num), nil
	}
	return nil, wrap(errors.New("the judgment does not bound a probability by a constant"))
}

// Range returns the constants between which j puts a real quantity, if its assertion
// is t ≤ b, a ≤ t or t = a. A side that it leaves open is nil.
func (j Judgment) Range() (lower, upper *big.Rat, err error) {
	if phi := j.parts().Assertion(); phi != nil && (phi.Op == term.LessEq || phi.Op == term.Equals) {
		if left := phi.Args[0]; left.Op == term.Number {
			lower = num.Copy(left.Num)
		}
		if right := phi.Args[1]; right.Op == term.Number {
			upper = num.Copy(right.Num)
		}
		if either := cmp.Or(lower, upper); either != nil && phi.Op == term.Equals {
			return either, num.Copy(either), nil
		} else if either != nil {
			return lower, upper, nil
		}
	}
	return nil, nil, wrap(errors.New("the judgment does not compare a quantity with a constant"))
}

// Rule names the last rule of the derivation, such as "Union". A rule that the
// kernel does not have, such as "Markov", has one premise: the same statement, with
// the kernel's steps that prove it.
func (j Judgment) Rule() string { return j.parts().Rule() }

// Premises returns the premises of that rule, without its side conditions.
func (j Judgment) Premises() (all []Judgment) {
	for _, p := range j.parts().Premises() {
		all = append(all, Judgment{p})
	}
	return all
}

// Equal reports whether j and k state the same thing, up to the names of bound
// variables, however they were derived.
func (j Judgment) Equal(k Judgment) bool {
	if j == k {
		return true
	}
	a, b := j.parts(), k.parts()
	return term.Equal(a.Assertion(), b.Assertion()) && a.Context().Equal(b.Context()) &&
		slices.EqualFunc(a.Subjects(), b.Subjects(), term.Equal)
}

// String writes the statement, as in "x : 2 | ¬x ⊢ return x : M[2] | Pr_{y ∼ r}[y] ≤ 0".
func (j Judgment) String() string { return j.format(MaxPrinted) }

// format writes the statement with about limit bytes for each part.
func (j Judgment) format(limit int) string {
	if j.j == nil {
		return "unproved"
	}
	typed := func(t *term.Term, limit int) string { return t.Format(limit) + " : " + t.Type.Format(limit) }
	var variables []*term.Term
	for _, x := range j.j.Variables().All() {
		variables = append(variables, x)
		if len(variables) > limit {
			break
		}
	}
	s := list(variables, ", ", limit, typed)
	if psi := list(j.j.Context().Assumptions(), ", ", limit, (*term.Term).Format); psi != "" {
		s += " | " + psi
	}
	s += " ⊢ "
	for i, e := range j.j.Subjects() {
		s += typed(e, limit) + []string{" | ", " ∼ "}[len(j.j.Subjects())-1-i]
	}
	return strings.TrimLeft(s, " |") + j.j.Assertion().Format(limit)
}

// Tree writes the derivation with one rule on each line, above its premises.
// It shortens long terms with "…", and gives the premises of a shared step once.
func (j Judgment) Tree() string {
	if j.j == nil {
		return j.String()
	}
	var b strings.Builder
	written := map[Judgment]bool{}
	var write func(j Judgment, first, rest string) bool
	write = func(j Judgment, first, rest string) bool {
		fmt.Fprintf(&b, "%s%s: %s\n", first, j.Rule(), j.format(240))
		premises := j.Premises()
		if written[j] {
			return true
		}
		written[j] = true
		for i, p := range premises {
			branch, indent := "├─ ", "│  "
			if i == len(premises)-1 {
				branch, indent = "└─ ", "   "
			}
			if b.Len() > MaxPrinted || !write(p, rest+branch, rest+indent) {
				return false
			}
		}
		return true
	}
	if !write(j, "", "") {
		b.WriteString("…\n")
	}
	return b.String()
}
