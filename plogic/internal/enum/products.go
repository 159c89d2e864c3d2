package enum

import (
	"math/big"
	"math/bits"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/poly"
)

// addProduct adds x·y to z, which has room for the sum. It is the schoolbook method.
func addProduct(z, x, y []big.Word) {
	for shift, digit := range y {
		if digit == 0 {
			continue
		}
		rest := z[min(shift, len(z)):]
		x := x[:min(len(x), len(rest))] // the words that are cut off are zero, since the sum fits
		var carry uint
		for i, w := range x {
			high, low := bits.Mul(uint(w), uint(digit))
			low, c := bits.Add(low, uint(rest[i]), 0)
			high, _ = bits.Add(high, 0, c)
			low, c = bits.Add(low, carry, 0)
			carry, _ = bits.Add(high, 0, c)
			rest[i] = big.Word(low)
		}
		for i := len(x); carry != 0; i++ {
			var sum uint
			sum, carry = bits.Add(uint(rest[i]), carry, 0)
			rest[i] = big.Word(sum)
		}
	}
}

// A triple asks for the product of weights i and j to be added to weight to.
type triple struct{ to, i, j int32 }

const (
	// From this many products of words, math/big's assembly and Karatsuba outweigh the
	// cost of calling them.
	longProduct = 24
	// From this many products of words, which take about 0.2 ms, it pays to wake other cores.
	parallelWork = 1 << 18
	// Weights go to the cores in blocks of this many, so that they share few cache lines.
	block = 8
)

// addProducts carries out the triples, with factors from a and b.
func (m *machine) addProducts(w, a, b *weights, triples []triple) {
	if w.polys != nil {
		m.addPolynomialProducts(w, a, b, triples)
		return
	}
	lengthA, lengthB := wordsFor(a.bits), wordsFor(b.bits)
	if w.stride == 1 {
		for _, t := range triples {
			w.words[t.to] += a.words[int(t.i)*a.stride] * b.words[int(t.j)*b.stride]
		}
		return
	}
	share := func(core, cores int, sum *big.Int) {
		var viewX, viewY big.Int
		for _, t := range triples {
			if cores > 1 && uint32(t.to)/block%uint32(cores) != uint32(core) {
				continue
			}
			x, y := a.at(int(t.i))[:lengthA], b.at(int(t.j))[:lengthB]
			if lengthA < lengthB {
				x, y = y, x
			}
			z := w.at(int(t.to))
			if lengthA*lengthB < longProduct {
				addProduct(z, x, y)
				continue
			}
			sum.Mul(viewX.SetBits(x), viewY.SetBits(y))
			sum.Add(sum, viewX.SetBits(z))
			copy(z, sum.Bits())
		}
	}
	if int64(len(triples))*int64(lengthA*lengthB+8) < parallelWork {
		share(0, 1, &m.scratch.sum)
		return
	}
	cores := work.Workers(len(triples))
	work.Abort(work.For(m.meter.Context(), "", cores, func(_, core int) error {
		share(core, cores, new(big.Int))
		return nil
	}))
}

func (m *machine) addPolynomialProducts(w, a, b *weights, triples []triple) {
	terms := map[int32][]*poly.Poly{}
	for _, t := range triples {
		product := must(a.polynomial(int(t.i)).Mul(m.meter.Context(), b.polynomial(int(t.j))))
		m.tick(16 * product.Len())
		terms[t.to] = append(terms[t.to], product)
	}
	for to, products := range terms {
		if w.polys[to] != nil {
			products = append(products, w.polys[to])
		}
		w.polys[to] = poly.Sum(products...)
	}
}
