package kernel

import (
	"encoding/binary"
	"maps"
	"math/big"
	"slices"

	"github.com/x/sltgeo/plogic/internal/term"
)

// An atom is the number of a real term that is not a sum or a product.
type atom uint32

func (x atom) polynomial() polynomial { return polynomial{product(x): one} }

// A monomial lists its atoms in increasing order, with repeats, in four bytes
// each. The empty one is 1.
type monomial string

func product(atoms ...atom) monomial {
	var m []byte
	for _, x := range atoms {
		m = binary.BigEndian.AppendUint32(m, uint32(x))
	}
	return monomial(m)
}

func (m monomial) atoms() (all []atom) {
	for ; m != ""; m = m[4:] {
		all = append(all, atom(binary.BigEndian.Uint32([]byte(m[:4]))))
	}
	return all
}

// split returns the product of the atoms of m that fail the test, and those that pass.
func (m monomial) split(test func(atom) bool) (rest monomial, passed []atom) {
	for _, x := range m.atoms() {
		if test(x) {
			passed = append(passed, x)
		} else {
			rest += product(x)
		}
	}
	return rest, passed
}

// A polynomial has no zero coefficient. Only the function that makes one changes it.
// Package poly would do, but its fast methods would then have to be trusted too.
type polynomial map[monomial]*big.Rat

var (
	one, minusOne = big.NewRat(1, 1), big.NewRat(-1, 1)
	unity         = polynomial{"": one}
)

func scalar(c *big.Rat) polynomial {
	if c.Sign() == 0 {
		return polynomial{}
	}
	return polynomial{"": c}
}

// constant returns the value of p, or nil if it has an atom.
func (p polynomial) constant() *big.Rat {
	switch len(p) {
	case 0:
		return new(big.Rat)
	case 1:
		return p[""]
	}
	return nil
}

func (p polynomial) monomials() []monomial { return slices.Sorted(maps.Keys(p)) }

// An algebra writes real terms as polynomials in atoms, by laws that hold for all
// values of the variables. A quotient a/b is a times the atom 1/b.
type algebra struct {
	*prover
	terms   []*term.Term // of the atoms; the parts of an atom come before it
	index   map[uint64][]atom
	done    map[*term.Term]polynomial
	squares []polynomial
	leaf    func(*term.Term) polynomial // converts a term that is not arithmetic
}

func (p *prover) newAlgebra() *algebra {
	a := &algebra{prover: p, index: map[uint64][]atom{}, done: map[*term.Term]polynomial{}}
	a.leaf = a.atom
	return a
}

// atom returns t as a polynomial of one atom.
func (a *algebra) atom(t *term.Term) polynomial {
	hash := a.valid(t).Hash()
	for _, x := range a.index[hash] {
		a.tick()
		if term.Equal(a.terms[x], t) {
			return x.polynomial()
		}
	}
	x := atom(len(a.terms))
	a.terms, a.index[hash] = append(a.terms, t), append(a.index[hash], x)
	return x.polynomial()
}

// add adds c·p to sum.
func (a *algebra) add(sum polynomial, c *big.Rat, p polynomial) {
	for m, d := range p {
		a.addTerm(sum, m, a.arithmetic(term.Mul, c, d))
	}
}

func (a *algebra) addTerm(sum polynomial, m monomial, c *big.Rat) {
	if old := sum[m]; old != nil {
		c = a.arithmetic(term.Add, old, c)
	}
	sum[m] = c
	if c.Sign() == 0 {
		delete(sum, m)
	}
}

// plus returns p + c·q.
func (a *algebra) plus(p polynomial, c *big.Rat, q polynomial) polynomial {
	a.spend(len(p))
	sum := polynomial{}
	maps.Copy(sum, p)
	a.add(sum, c, q)
	return sum
}

func (a *algebra) minus(p, q polynomial) polynomial { return a.plus(p, minusOne, q) }

func (a *algebra) negative(p polynomial) polynomial { return a.minus(nil, p) }

func (a *algebra) times(p, q polynomial) polynomial {
	result := polynomial{}
	for m, c := range p {
		for n, d := range q {
			atoms := (m + n).atoms()
			a.spend(len(atoms))
			slices.Sort(atoms)
			// An indicator is its own square.
			atoms = slices.CompactFunc(atoms, func(x, y atom) bool { return x == y && isIndicator(a.terms[x]) })
			a.addTerm(result, product(atoms...), a.arithmetic(term.Mul, c, d))
		}
	}
	return result
}

func indicator(q *term.Term) *term.Term { return term.New(term.If, q, term.One, term.Zero) }

func isIndicator(t *term.Term) bool {
	return t.Op == term.If && term.Equal(t.Args[1], term.One) && term.Equal(t.Args[2], term.Zero)
}

func (a *algebra) raise(p polynomial, n int) polynomial {
	result := unity
	for range n {
		result = a.times(result, p)
	}
	return result
}

// substitute returns p with value(k) in place of each xᵏ, also for k = 0.
func (a *algebra) substitute(p polynomial, x atom, value func(k int) polynomial) polynomial {
	result := polynomial{}
	for m, c := range p {
		rest, powers := m.split(func(y atom) bool { return y == x })
		a.add(result, c, a.times(polynomial{rest: one}, value(len(powers))))
	}
	return result
}

// degree returns the highest power of x in p.
func (p polynomial) degree(x atom) (k int) {
	for m := range p {
		_, powers := m.split(func(y atom) bool { return y == x })
		k = max(k, len(powers))
	}
	return k
}

// polynomial converts a real term.
func (a *algebra) polynomial(t *term.Term) polynomial {
	if p, ok := a.done[t]; ok {
		return p
	}
	a.enter()
	p := a.convert(a.valid(t))
	a.depth--
	a.done[t] = p
	return p
}

func (a *algebra) convert(t *term.Term) polynomial {
	arg := func(i int) polynomial { return a.polynomial(t.Args[i]) }
	switch t.Op {
	case term.Number:
		return scalar(t.Num)
	case term.Add:
		return a.plus(arg(0), one, arg(1))
	case term.Sub:
		return a.minus(arg(0), arg(1))
	case term.Mul:
		p := a.times(arg(0), arg(1))
		if term.Equal(t.Args[0], t.Args[1]) {
			a.squares = append(a.squares, p)
		}
		return p
	case term.Div:
		if c := arg(1).constant(); c != nil && c.Sign() != 0 {
			return a.plus(nil, new(big.Rat).Inv(c), arg(0))
		}
		return a.times(arg(0), a.atom(term.New(term.Div, term.One, a.term(arg(1)))))
	case term.Abs:
		if c := arg(0).constant(); c != nil {
			return scalar(new(big.Rat).Abs(c))
		}
		return a.atom(term.New(term.Abs, a.term(arg(0))))
	case term.Pow:
		return a.power(arg(0), arg(1))
	}
	return a.leaf(t)
}

// maxExpanded is the highest power that is multiplied out. Moments and polynomial
// bounds stay far below it.
const maxExpanded = 64

func (a *algebra) power(base, exponent polynomial) polynomial {
	c, n := base.constant(), exponent.constant()
	switch {
	case c != nil && n != nil:
		if z := a.evaluatePower(c, n); z != nil {
			return scalar(z)
		}
	case n != nil && term.IsWhole(n) && n.Cmp(big.NewRat(maxExpanded, 1)) <= 0:
		k := int(n.Num().Int64())
		p := a.raise(base, k)
		if k%2 == 0 {
			a.squares = append(a.squares, p)
		}
		return p
	case c != nil && c.Sign() > 0 && len(exponent) > 1: // c^(u + v) = c^u·c^v
		p := unity
		for _, m := range exponent.monomials() {
			p = a.times(p, a.power(base, polynomial{m: exponent[m]}))
		}
		return p
	case c != nil && c.Cmp(one) == 0:
		return unity
	}
	return a.atom(term.New(term.Pow, a.term(base), a.term(exponent)))
}

// termCost is the work that one factor of a term counts for. It takes about as much
// memory as eight steps on a polynomial, and is kept until the rule ends.
const termCost = 8

// term is the inverse of [algebra.polynomial].
func (a *algebra) term(p polynomial) *term.Term {
	if len(p) == 0 {
		return term.Zero
	}
	var sum []*term.Term
	for _, m := range p.monomials() {
		var factors []*term.Term
		if m == "" || p[m].Cmp(one) != 0 {
			factors = append(factors, term.Const(p[m]))
		}
		for _, x := range m.atoms() {
			factors = append(factors, a.terms[x])
		}
		a.spend(termCost * len(factors))
		sum = append(sum, term.Fold(term.Mul, factors))
	}
	t := a.valid(term.Fold(term.Add, sum))
	a.done[t] = p
	return t
}
