package upoly

import (
	"math"
	"math/big"

	"github.com/x/sltgeo/internal/work"
)

// isolate reports an interval around each positive root of p, which is square-free, has
// no rational root, and is overwritten.
//
// This is the method of continued fractions, of Vincent, Akritas and Strzeboński. By
// Descartes' rule, a polynomial has no positive root if its coefficients never change sign,
// and exactly one if they do so once. Otherwise its roots t > 1 are the positive roots of
// p(t + 1), and those with t < 1 give the positive roots of p(1/(t + 1)). No root is lost
// at t = 1, since none is rational. By Vincent's theorem the splitting ends. To reach a
// distant root in few steps, a lower bound of the roots is first scaled to 1.
func isolate(meter *work.Meter, p Poly, found func(lo, hi *big.Rat)) error {
	stack := []*piece{{p, big.NewInt(1), new(big.Int), new(big.Int), big.NewInt(1)}}
	for len(stack) > 0 {
		s := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		changes := signChanges(s.p)
		if changes == 0 {
			continue
		}
		least := -rootBound(s.p.reversed()) // the positive roots exceed 2^least
		if changes == 1 {
			lo, hi := s.at(least), s.at(rootBound(s.p))
			if lo.Cmp(hi) > 0 {
				lo, hi = hi, lo
			}
			found(lo, hi)
			continue
		}
		if least >= 0 {
			s.scale(uint(least)) // so no root is below 1
		} else {
			below := s.inverted()
			if err := below.shift(meter); err != nil {
				return err
			}
			stack = append(stack, below)
		}
		if err := s.shift(meter); err != nil {
			return err
		}
		stack = append(stack, s)
	}
	return nil
}

// A piece is a polynomial with a Möbius transformation: its positive roots t give the
// roots (at + b)/(ct + d) of the original that lie between b/d and a/c.
type piece struct {
	p          Poly
	a, b, c, d *big.Int
}

// at returns (at + b)/(ct + d) at t = 2^k.
func (s *piece) at(k int) *big.Rat {
	form := func(u, v *big.Int) *big.Int { // u·2^k + v, times 2^−k if k is negative
		x := new(big.Int).Lsh(u, uint(max(k, 0)))
		return x.Add(x, new(big.Int).Lsh(v, uint(max(-k, 0))))
	}
	return new(big.Rat).SetFrac(form(s.a, s.b), form(s.c, s.d))
}

// inverted returns a copy with 1/t put for t.
func (s *piece) inverted() *piece {
	m := Poly{s.b, s.a, s.d, s.c}.clone()
	return &piece{s.p.reversed().clone(), m[0], m[1], m[2], m[3]}
}

// scale puts 2^k·t for t.
func (s *piece) scale(k uint) {
	for i, c := range s.p {
		c.Lsh(c, k*uint(i))
	}
	s.a.Lsh(s.a, k)
	s.c.Lsh(s.c, k)
}

// shift puts t + 1 for t. It is Horner's Taylor shift: each sweep divides by t − 1, and
// leaves the remainder as the next coefficient.
func (s *piece) shift(meter *work.Meter) error {
	const callWork = 8 // a call of big.Int.Add takes as long as adding so many words
	for i := range s.p {
		words := 0
		for j := len(s.p) - 2; j >= i; j-- {
			s.p[j].Add(s.p[j], s.p[j+1])
			words += callWork + len(s.p[j].Bits())
		}
		if err := meter.Spend(words); err != nil {
			return err
		}
	}
	s.b.Add(s.b, s.a)
	s.d.Add(s.d, s.c)
	return nil
}

// signChanges counts the changes of sign along the coefficients of p.
func signChanges(p Poly) (n int) {
	last := 0
	for _, c := range p {
		if c.Sign() == 0 {
			continue
		}
		if c.Sign() == -last {
			n++
		}
		last = c.Sign()
	}
	return n
}

// rootBound returns a k such that every positive root of p is below 2^k.
//
// It is Hong's bound. Match each term i of the wrong sign with a higher term j of the
// leading sign. If x ≥ 2·|p_i/p_j|^(1/(j − i)), then term i is at most 2^(i−j) times term j.
// These fractions sum to less than 1, so term j outweighs all that were matched with it.
func rootBound(p Poly) int {
	bound := math.MinInt32
	for i, c := range p {
		if c.Sign() != -p.Lead().Sign() {
			continue
		}
		least := math.MaxInt
		for j := i + 1; j < len(p); j++ {
			if p[j].Sign() == -c.Sign() {
				ratioBits := c.BitLen() - p[j].BitLen() + 1 // |p_i/p_j| < 2^ratioBits
				least = min(least, 1+quoUp(ratioBits, j-i))
			}
		}
		bound = max(bound, least)
	}
	return bound
}

// quoUp returns a/b rounded up, for b > 0. Go rounds towards zero.
func quoUp(a, b int) int {
	if a > 0 {
		a += b - 1
	}
	return a / b
}
