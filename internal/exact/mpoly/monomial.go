package mpoly

import (
	"cmp"
	"slices"
)

// A Power is a variable, given by its number, with a positive exponent.
type Power struct{ Var, Exp int }

// A Monomial lists its powers by increasing variable. The empty one is 1.
type Monomial []Power

// Degree returns the sum of the exponents.
func (m Monomial) Degree() int {
	degree := 0
	for _, x := range m {
		degree += x.Exp
	}
	return degree
}

// Overflows reports whether the degree is too large for an int.
func (m Monomial) Overflows() bool {
	degree := 0
	for _, x := range m {
		degree += x.Exp
		if degree < 0 || x.Exp < 0 {
			return true
		}
	}
	return false
}

// Compare is the graded lexicographic order, with variable 0 the greatest.
func (m Monomial) Compare(n Monomial) int {
	if order := cmp.Compare(m.Degree(), n.Degree()); order != 0 {
		return order
	}
	return m.CompareLex(n)
}

// CompareLex is the lexicographic order, with variable 0 the greatest.
func (m Monomial) CompareLex(n Monomial) int {
	for i := range min(len(m), len(n)) {
		if m[i].Var != n[i].Var {
			return cmp.Compare(n[i].Var, m[i].Var)
		}
		if m[i].Exp != n[i].Exp {
			return cmp.Compare(m[i].Exp, n[i].Exp)
		}
	}
	return cmp.Compare(len(m), len(n))
}

// Exp returns the exponent of the variable x.
func (m Monomial) Exp(x int) int {
	for _, p := range m {
		if p.Var == x {
			return p.Exp
		}
	}
	return 0
}

// Dense returns the exponents of the variables below n, which must be all.
func (m Monomial) Dense(n int) []int {
	exponents := make([]int, n)
	for _, x := range m {
		exponents[x.Var] = x.Exp
	}
	return exponents
}

// Mul returns m·n. It does not check the degree.
func (m Monomial) Mul(n Monomial) Monomial {
	return AppendProduct(make(Monomial, 0, len(m)+len(n)), m, n)
}

// AppendProduct appends the powers of m·n to out. It does not check the degree.
func AppendProduct(out, m, n Monomial) Monomial {
	for len(m) > 0 && len(n) > 0 {
		switch {
		case m[0].Var < n[0].Var:
			out, m = append(out, m[0]), m[1:]
		case m[0].Var > n[0].Var:
			out, n = append(out, n[0]), n[1:]
		default:
			out = append(out, Power{m[0].Var, m[0].Exp + n[0].Exp})
			m, n = m[1:], n[1:]
		}
	}
	return append(append(out, m...), n...)
}

// Divides reports whether m divides n.
func (m Monomial) Divides(n Monomial) bool {
	for _, x := range m {
		for len(n) > 0 && n[0].Var < x.Var {
			n = n[1:]
		}
		if len(n) == 0 || n[0].Var != x.Var || n[0].Exp < x.Exp {
			return false
		}
	}
	return true
}

// Quo returns m/gcd(m, n), which is m/n if n divides m.
func (m Monomial) Quo(n Monomial) Monomial {
	out := make(Monomial, 0, len(m))
	for _, x := range m {
		x.Exp -= n.Exp(x.Var)
		if x.Exp > 0 {
			out = append(out, x)
		}
	}
	return out
}

// GCD returns the greatest monomial that divides m and n.
func (m Monomial) GCD(n Monomial) Monomial {
	if m.Divides(n) {
		return m
	}
	return m.Quo(m.Quo(n))
}

// Only returns the powers of m whose variables satisfy keep.
func (m Monomial) Only(keep func(x int) bool) Monomial {
	return slices.DeleteFunc(slices.Clone(m), func(p Power) bool { return !keep(p.Var) })
}

// Without returns m with 1 put for x.
func (m Monomial) Without(x int) Monomial {
	if m.Exp(x) == 0 {
		return m
	}
	return m.Only(func(y int) bool { return y != x })
}

// Has reports whether some variable of m satisfies is.
func (m Monomial) Has(is func(x int) bool) bool {
	for _, p := range m {
		if is(p.Var) {
			return true
		}
	}
	return false
}

// Odd returns the variables whose exponent is odd.
func (m Monomial) Odd() []int {
	var vars []int
	for _, x := range m {
		if x.Exp%2 == 1 {
			vars = append(vars, x.Var)
		}
	}
	return vars
}

// Rename returns m with the variable to[x] for each x. These must be distinct.
func (m Monomial) Rename(to []int) Monomial {
	out := make(Monomial, len(m))
	for i, x := range m {
		out[i] = Power{to[x.Var], x.Exp}
	}
	slices.SortFunc(out, func(a, b Power) int { return cmp.Compare(a.Var, b.Var) })
	return out
}

// Hash returns a number that depends only on m, and seldom is another's.
func (m Monomial) Hash() uint64 {
	var h uint64
	for _, x := range m {
		h = Mix(h, uint64(x.Var)<<32+uint64(x.Exp))
	}
	return h
}

// Mix folds a word into a hash. The multiplier is 2^64 over the golden ratio.
func Mix(h, word uint64) uint64 {
	const multiplier = 0x9e3779b97f4a7c15
	h = (h ^ word + 1) * multiplier
	h = (h ^ h>>32) * multiplier
	return h ^ h>>29
}
