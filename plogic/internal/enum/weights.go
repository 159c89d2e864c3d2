package enum

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/poly"
)

// A weights is a list of natural numbers over one denominator, so that sums and
// products need no gcd. The numbers lie side by side in one array, which costs the
// garbage collector nothing. In a program with parameters it may be a list of
// polynomials instead.
type weights struct {
	words   []big.Word // stride words for each numerator, the least significant first
	stride  int
	bits    int      // no numerator is longer
	denom   *big.Int // shared, and not changed while the list is in use
	reduced int      // the length of denom when common factors were last taken out

	polys []*poly.Poly // if not nil, the other fields are not used
}

var bigOne = big.NewInt(1)

func wordsFor(length int) int { return max(1, (length+bits.UintSize-1)/bits.UintSize) }

// newWeights returns n zeros, with room for numerators of the given length. It may reuse the storage.
func newWeights(storage []big.Word, n, length int, denom *big.Int) weights {
	return weights{words: work.Zeros(storage, n*wordsFor(length)), stride: wordsFor(length), bits: length, denom: denom}
}

func weightsOf(numerators []*big.Int, denom *big.Int) weights {
	length := 0
	for _, x := range numerators {
		length = max(length, x.BitLen())
	}
	w := newWeights(nil, len(numerators), length, denom)
	for i, x := range numerators {
		copy(w.at(i), x.Bits())
	}
	return w
}

// shortWeights is weightsOf for positive fractions up to 1 whose least common denominator
// fits a word, as do the rows of a Bayesian network. It reports whether they are such.
func shortWeights(fractions []*big.Rat) (weights, bool) {
	parts := func(x *big.Rat) (top, bottom uint, ok bool) {
		a, b := x.Num().Bits(), bigOne.Bits()
		if !x.IsInt() {
			b = x.Denom().Bits()
		}
		return uint(a[0]), uint(b[0]), len(a) == 1 && len(b) == 1 && a[0] <= b[0]
	}
	common := uint(1)
	for _, x := range fractions {
		_, bottom, ok := parts(x)
		if !ok {
			return weights{}, false
		}
		overflow, lcm := bits.Mul(common, bottom/num.GCD(common, bottom))
		if overflow != 0 {
			return weights{}, false
		}
		common = lcm
	}
	words := make([]big.Word, len(fractions)+1)
	for i, x := range fractions {
		top, bottom, _ := parts(x)
		words[i] = big.Word(top * (common / bottom))
	}
	words[len(fractions)] = big.Word(common)
	denom := new(big.Int).SetBits(words[len(fractions):])
	return weights{words: slices.Clip(words[:len(fractions)]), stride: 1, bits: bits.Len(common), denom: denom}, true
}

func ones(storage []big.Word, n int) weights {
	w := newWeights(storage, n, 1, bigOne)
	for i := range w.words {
		w.words[i] = 1
	}
	return w
}

func (w *weights) at(i int) []big.Word { return w.words[i*w.stride : (i+1)*w.stride : (i+1)*w.stride] }

// numerator makes view share the digits of numerator i. It must only be read.
func (w *weights) numerator(i int, view *big.Int) *big.Int { return view.SetBits(w.at(i)) }

func (w *weights) polynomial(i int) *poly.Poly {
	if w.polys != nil {
		return w.polys[i]
	}
	return must(poly.Const(new(big.Rat).SetFrac(w.numerator(i, new(big.Int)), w.denom)))
}

// polynomials returns all n weights.
func (w *weights) polynomials(n int) []*poly.Poly {
	all := make([]*poly.Poly, n)
	for i := range all {
		all[i] = w.polynomial(i)
	}
	return all
}

// move overwrites weight to with weight from.
func (w *weights) move(to, from int) {
	if w.polys != nil {
		w.polys[to] = w.polys[from]
	} else {
		copy(w.at(to), w.at(from))
	}
}

// An entry is weight i of a measure.
type entry struct {
	of *measure
	i  int
}

// lcm returns the least common multiple, which may be one of its arguments.
func lcm(a, b *big.Int) *big.Int {
	switch {
	case a == bigOne:
		return b
	case a.IsUint64() && b.IsUint64() && a.Uint64()%b.Uint64() == 0:
		return a
	}
	a = new(big.Int).Set(a)
	num.LCM(a, b)
	return a
}

// gather puts weights of several measures over their least common denominator.
func (m *machine) gather(storage []big.Word, entries []entry) weights {
	denom, excess, reduced := bigOne, -m.limits.Bits, 0
	var last *measure
	for _, e := range entries {
		if e.of.polys != nil {
			w := weights{polys: make([]*poly.Poly, len(entries))}
			for k, e := range entries {
				m.tick(16)
				w.polys[k] = e.of.polynomial(e.i)
			}
			return w
		}
		if e.of != last {
			last = e.of
			denom = lcm(denom, last.denom)
			m.tick(len(denom.Bits()) * len(last.denom.Bits()))
			m.checkBits(denom.BitLen())
			excess, reduced = max(excess, last.bits-last.denom.BitLen()), max(reduced, last.reduced)
		}
	}
	// If a has at most excess more bits than b, then a/b < 2^(excess+1).
	length := max(denom.BitLen()+excess+1, 0)
	m.checkWords(len(entries), wordsFor(length))
	w := newWeights(storage, len(entries), length, denom)
	w.reduced, last = reduced, nil
	var factor big.Int
	for k, e := range entries {
		if e.of != last {
			last = e.of
			factor.Quo(denom, last.denom)
		}
		m.tick(last.stride * len(factor.Bits()))
		addProduct(w.at(k), last.at(e.i)[:wordsFor(last.bits)], factor.Bits())
	}
	w.measureBits(len(entries))
	return w
}

// grow makes the list n long, with zeros.
func (w *weights) grow(n int) {
	if w.polys != nil {
		w.polys = append(w.polys, make([]*poly.Poly, n-len(w.polys))...)
		return
	}
	size := n * w.stride
	if size > cap(w.words) {
		w.words = append(make([]big.Word, 0, max(size, 2*cap(w.words))), w.words...)
	}
	clear(w.words[len(w.words):size])
	w.words = w.words[:size]
}

// measureBits lowers w.bits to the length of the longest of the n numerators.
func (w *weights) measureBits(n int) {
	for top := wordsFor(w.bits) - 1; top >= 0; top-- {
		var any big.Word
		for i := range n {
			any |= w.words[i*w.stride+top]
		}
		w.bits = top*bits.UintSize + bits.Len(uint(any))
		if any != 0 {
			return
		}
	}
}

// reduceOften takes common factors out whenever the denominator has doubled in
// length, which keeps the numbers short at a bounded share of the time.
func (m *machine) reduceOften(w *weights, n int) {
	const slack = 256 // shorter numbers are not worth a gcd
	if length := w.denom.BitLen(); length > 2*w.reduced+slack || max(length, w.bits) > m.limits.Bits {
		m.reduce(w, n)
	}
	m.checkBits(max(w.bits, w.denom.BitLen()))
}

// reduce divides the n numerators and the denominator by their gcd.
func (m *machine) reduce(w *weights, n int) {
	var view, quotient big.Int
	gcd := new(big.Int).Set(w.denom)
	for i := 0; i < n && gcd.BitLen() > 1; i++ {
		m.tick(len(gcd.Bits()) * w.stride)
		if quotient.Rem(w.numerator(i, &view), gcd).Sign() != 0 {
			gcd.GCD(nil, nil, gcd, &quotient)
		}
	}
	if gcd.BitLen() > 1 {
		for i := range n {
			m.tick(len(gcd.Bits()) * w.stride)
			quotient.Quo(w.numerator(i, &view), gcd)
			clear(w.at(i))
			copy(w.at(i), quotient.Bits())
		}
		w.denom = new(big.Int).Quo(w.denom, gcd)
		w.measureBits(n)
	}
	w.reduced = w.denom.BitLen()
}
