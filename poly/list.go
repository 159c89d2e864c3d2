package poly

import (
	"context"
	"math/big"
	"math/bits"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/work"
)

// A key is a monomial in bytes: its total degree, then the index and the
// exponent of each variable that occurs, by increasing index. Numbers are
// written so that bytes compare as they do, and indices are complemented, so
// bytes.Compare is the graded lexicographic order. The size of a key does not
// depend on the variables that are absent from it.
type key []byte

// oneByte is the least number that takes more than a byte: a byte that gives
// the length, then the digits in base 256. The top eight bytes stand for the eight lengths.
const oneByte = 256 - 8

// put appends a number, complemented if flip is 0xff.
func (k key) put(n int, flip byte) key {
	if n < oneByte {
		return append(k, byte(n)^flip)
	}
	last := (bits.Len(uint(n)) - 1) / 8
	k = append(k, byte(oneByte+last)^flip)
	for ; last >= 0; last-- {
		k = append(k, byte(n>>(8*last))^flip)
	}
	return k
}

// get undoes put, and returns the rest of the key.
func (k key) get(flip byte) (int, key) {
	n := int(k[0] ^ flip)
	if n < oneByte {
		return n, k[1:]
	}
	end := n - oneByte + 2
	n = 0
	for _, b := range k[1:end] {
		n = n<<8 | int(b^flip)
	}
	return n, k[end:]
}

// appendKey appends the monomial with the given powers, which are sorted by
// variable and have a total degree within MaxDegree. Zero exponents are skipped.
func appendKey(k key, powers mpoly.Monomial) key {
	k = k.put(powers.Degree(), 0)
	for _, x := range powers {
		if x.Exp > 0 {
			k = k.put(x.Var, 0xff).put(x.Exp, 0)
		}
	}
	return k
}

func (k key) degree() int {
	d, _ := k.get(0)
	return d
}

// powers decodes k into the storage of buf.
func (k key) powers(buf mpoly.Monomial) mpoly.Monomial {
	buf = slices.Grow(buf[:0], len(k)/2) // a power takes at least two bytes
	for _, k = k.get(0); len(k) > 0; {
		var x mpoly.Power
		x.Var, k = k.get(0xff)
		x.Exp, k = k.get(0)
		buf = append(buf, x)
	}
	return buf
}

// rename gives variable v the index to[v], in place.
func rename(powers mpoly.Monomial, to []int) mpoly.Monomial {
	for i, x := range powers {
		powers[i].Var = to[x.Var]
	}
	return powers
}

// A list holds terms with integer coefficients end to end, free of pointers.
type list struct {
	keys   key
	digits []big.Word
	ends   []end
}

// An end says where a term stops in keys and in digits. The lowest bit of
// signed is set for a negative coefficient, and the rest is the position.
type end struct{ key, signed int }

func (l *list) len() int { return len(l.ends) }

func (l *list) bytes() int { return len(l.keys) + 8*len(l.digits) + 16*len(l.ends) }

func (l *list) start(i int) end {
	if i == 0 {
		return end{}
	}
	return l.ends[i-1]
}

func (l *list) key(i int) key { return l.keys[l.start(i).key:l.ends[i].key] }

// coeff makes view a read-only alias of the coefficient of term i.
func (l *list) coeff(i int, view *big.Int) *big.Int {
	e := l.ends[i].signed
	view.SetBits(l.digits[l.start(i).signed>>1 : e>>1 : e>>1])
	if e&1 != 0 {
		view.Neg(view)
	}
	return view
}

// push appends the term c·k unless c is zero.
func (l *list) push(k key, c *big.Int) {
	if c.Sign() != 0 {
		l.keys = append(l.keys, k...)
		l.digits = append(l.digits, c.Bits()...)
		negative := (1 - c.Sign()) / 2
		l.ends = append(l.ends, end{len(l.keys), len(l.digits)<<1 | negative})
	}
}

// reset empties l and keeps its storage.
func (l *list) reset() { *l = list{l.keys[:0], l.digits[:0], l.ends[:0]} }

// room returns an empty list with space for all the given ones.
func room(lists ...list) list {
	var keys, digits, ends int
	for _, l := range lists {
		keys, digits, ends = keys+len(l.keys), digits+len(l.digits), ends+len(l.ends)
	}
	return list{make(key, 0, keys), make([]big.Word, 0, digits), make([]end, 0, ends)}
}

// concat copies lists into one, on all cores.
func concat(ctx context.Context, lists []list) (list, error) {
	all, parts := room(lists...), make([]list, len(lists))
	for n, l := range lists {
		parts[n] = all // appending to it fills the place of l
		all.keys = all.keys[:len(all.keys)+len(l.keys)]
		all.digits = all.digits[:len(all.digits)+len(l.digits)]
		all.ends = all.ends[:len(all.ends)+len(l.ends)]
	}
	return all, work.For(ctx, "", len(lists), func(_, n int) error {
		parts[n].extend(lists[n])
		return nil
	})
}

func (l *list) extend(m list) {
	ends := l.ends
	for _, e := range m.ends {
		ends = append(ends, end{e.key + len(l.keys), e.signed + len(l.digits)<<1})
	}
	*l = list{append(l.keys, m.keys...), append(l.digits, m.digits...), ends}
}

// maxBits returns the length of the longest coefficient.
func (l *list) maxBits() (n int) {
	var c big.Int
	for i := range l.ends {
		n = max(n, l.coeff(i, &c).BitLen())
	}
	return n
}

// scaled applies z = op(coefficient, by) to every term, where op is
// multiplication or exact division.
func (l *list) scaled(op func(z, x, y *big.Int) *big.Int, by *big.Int) list {
	if isOne(by) {
		return *l
	}
	out := room(*l)
	var c, z big.Int
	for i := range l.ends {
		out.push(l.key(i), op(&z, l.coeff(i, &c), by))
	}
	return out
}

// renamed applies rename to each term. The map increases on the variables
// that occur, so the order of the terms stays.
func (l *list) renamed(to []int) list {
	out := list{make(key, 0, len(l.keys)), l.digits, slices.Clone(l.ends)}
	var powers mpoly.Monomial
	for i := range l.ends {
		powers = rename(l.key(i).powers(powers), to)
		out.keys = appendKey(out.keys, powers)
		out.ends[i].key = len(out.keys)
	}
	return out
}

var one = big.NewInt(1)

func isOne(x *big.Int) bool { return x.Cmp(one) == 0 }
