package poly

import (
	"bytes"
	"cmp"
	"errors"
	"iter"
	"math/big"
	"slices"
	"sort"
	"strings"

	"github.com/x/sltgeo/internal/exact/mpoly"
)

// A Poly is a polynomial with rational coefficients.
type Poly struct {
	vars  []string // those that occur, in natural order
	terms list     // the numerators, by decreasing key
	den   *big.Int // their least common denominator; nil in the zero value
}

// A Power is a variable, given by its index in a list of names, with an exponent.
type Power struct {
	Var int `json:"var"`
	Exp int `json:"exp"`
}

// A Term is a coefficient times a product of powers.
type Term struct {
	Coeff  *big.Rat `json:"coeff"`
	Powers []Power  `json:"powers"`
}

var (
	zero         = &Poly{den: one}
	errNil       = fail(errors.New("nil polynomial"))
	errNilNumber = fail(errors.New("nil number"))
)

// orZero returns p, or a zero with a denominator if p is nil or the zero value.
func (p *Poly) orZero() *Poly {
	if p.IsZero() {
		return zero
	}
	return p
}

// canonical makes a Poly of sorted terms over den: it cancels their common
// factor and drops the variables that do not occur.
func canonical(vars []string, terms list, den *big.Int) *Poly {
	if terms.len() == 0 {
		return zero
	}
	var c big.Int
	g := new(big.Int).Set(den)
	for i := 0; i < terms.len() && !isOne(g); i++ {
		g.GCD(nil, nil, g, terms.coeff(i, &c))
	}
	p := &Poly{vars, terms.scaled((*big.Int).Quo, g), new(big.Int).Quo(den, g)}

	to, missing := make([]int, len(vars)), len(vars) // first 1 for a variable that occurs, then its new index
	var powers mpoly.Monomial
	for i := 0; i < terms.len() && missing > 0; i++ {
		powers = terms.key(i).powers(powers)
		for _, x := range powers {
			missing -= 1 - to[x.Var]
			to[x.Var] = 1
		}
	}
	if missing > 0 {
		p.vars = nil
		for v, name := range vars {
			if to[v] > 0 {
				to[v] = len(p.vars)
				p.vars = append(p.vars, name)
			}
		}
		p.terms = p.terms.renamed(to)
	}
	return p
}

// monomial returns the polynomial with the one term c·Π powers.
func monomial(vars []string, c *big.Rat, powers ...mpoly.Power) *Poly {
	var l list
	l.push(appendKey(nil, powers), c.Num())
	return canonical(vars, l, c.Denom())
}

// Int returns the constant n.
func Int(n int64) *Poly { return monomial(nil, big.NewRat(n, 1)) }

// Const returns the constant c.
func Const(c *big.Rat) (*Poly, error) {
	if c == nil {
		return nil, errNilNumber
	}
	return monomial(nil, c), nil
}

// Var returns the variable with the given name.
func Var(name string) *Poly {
	return monomial([]string{name}, big.NewRat(1, 1), mpoly.Power{Var: 0, Exp: 1})
}

// Vars returns the variables that occur in p, in natural order.
func (p *Poly) Vars() []string { return slices.Clone(p.orZero().vars) }

// IsZero reports whether p is the zero polynomial.
func (p *Poly) IsZero() bool { return p == nil || p.terms.len() == 0 }

// Len returns the number of terms.
func (p *Poly) Len() int { return p.orZero().terms.len() }

// Degree returns the greatest total degree of a term, or −1 if p is zero.
func (p *Poly) Degree() int {
	if p.IsZero() {
		return -1
	}
	return p.terms.key(0).degree()
}

// Terms yields the non-zero terms in decreasing graded lexicographic order.
// Their powers have positive exponents and increasing indices into [Poly.Vars].
// Each term is the caller's own.
func (p *Poly) Terms() iter.Seq[Term] {
	return func(yield func(Term) bool) {
		var powers mpoly.Monomial
		for i := range p.Len() {
			powers = p.terms.key(i).powers(powers)
			t := Term{p.coeff(i), slices.Grow([]Power(nil), len(powers))}
			for _, x := range powers {
				t.Powers = append(t.Powers, Power(x))
			}
			if !yield(t) {
				return
			}
		}
	}
}

func (p *Poly) coeff(i int) *big.Rat {
	var c big.Int
	if isOne(p.den) {
		return new(big.Rat).SetInt(p.terms.coeff(i, &c))
	}
	return new(big.Rat).SetFrac(p.terms.coeff(i, &c), p.den)
}

// Coeff returns the coefficient of the monomial with the given exponents. A nil
// map gives the constant term.
func (p *Poly) Coeff(exponents map[string]int) *big.Rat {
	p = p.orZero()
	var powers mpoly.Monomial
	for name, e := range exponents {
		if e != 0 {
			v, ok := indexOf(p.vars, name)
			if !ok || e < 0 {
				return new(big.Rat)
			}
			powers = append(powers, mpoly.Power{Var: v, Exp: e})
		}
	}
	powers, err := tidy(powers)
	if err != nil {
		return new(big.Rat)
	}
	k := appendKey(nil, powers)
	i, found := sort.Find(p.Len(), func(i int) int { return bytes.Compare(p.terms.key(i), k) })
	if !found {
		return new(big.Rat)
	}
	return p.coeff(i)
}

// Equal reports whether p and q are the same polynomial.
func (p *Poly) Equal(q *Poly) bool {
	p, q = p.orZero(), q.orZero()
	return slices.Equal(p.vars, q.vars) && p.den.Cmp(q.den) == 0 && bytes.Equal(p.terms.keys, q.terms.keys) &&
		slices.Equal(p.terms.ends, q.terms.ends) && slices.Equal(p.terms.digits, q.terms.digits)
}

// compareNames is the natural order: runs of digits compare as numbers.
func compareNames(a, b string) int {
	for s, t := a, b; ; {
		if s == "" || t == "" {
			return cmp.Or(cmp.Compare(len(s), len(t)), strings.Compare(a, b))
		}
		i, j := leadingDigits(s), leadingDigits(t)
		c := cmp.Compare(s[0], t[0])
		if i > 0 && j > 0 {
			m, n := strings.TrimLeft(s[:i], "0"), strings.TrimLeft(t[:j], "0")
			c = cmp.Or(cmp.Compare(len(m), len(n)), strings.Compare(m, n))
		}
		if c != 0 {
			return c
		}
		s, t = s[max(i, 1):], t[max(j, 1):]
	}
}

func leadingDigits(s string) (n int) {
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}

func indexOf(vars []string, name string) (int, bool) {
	return slices.BinarySearchFunc(vars, name, compareNames)
}

// sortedNames returns the distinct names of the lists in natural order.
func sortedNames(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.SortFunc(all, compareNames)
	return slices.Compact(all)
}

// indices returns the index of each name in the sorted list vars.
func indices(vars, names []string) []int {
	to := make([]int, len(names))
	for v, name := range names {
		to[v], _ = indexOf(vars, name)
	}
	return to
}

// align returns the variables of p and q together, and the terms of each in them.
func align(p, q *Poly) (vars []string, a, b list) {
	if slices.Equal(p.vars, q.vars) {
		return p.vars, p.terms, q.terms
	}
	vars = sortedNames(p.vars, q.vars)
	in := func(r *Poly) list {
		if slices.Equal(r.vars, vars[:len(r.vars)]) {
			return r.terms
		}
		return r.terms.renamed(indices(vars, r.vars))
	}
	return vars, in(p), in(q)
}
