package poly

import (
	"context"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/mpoly"
)

// A product that fills much of the grid of exponents within its degrees is faster by
// interpolation than term by term. This file lists that grid; [linalg.Grid] derives the
// method and does the arithmetic.

// gridPoints returns the words of all monomials within the product's degrees, in decreasing order.
func (p *packing) gridPoints(ctx context.Context) (words []uint64) {
	later := make([]uint64, len(p.highest)) // the most degree that the next variables can take
	for v := len(later) - 2; v >= 0; v-- {
		later[v] = later[v+1] + p.highest[v+1]
	}
	// fill spreads the degree rest over the variables from digit v on. The last has no digit, and takes what is left.
	var fill func(v int, word, rest uint64)
	fill = func(v int, word, rest uint64) {
		if v == len(p.places) {
			words = append(words, word)
			return
		}
		least := rest - min(rest, later[v])
		for e := min(rest, p.highest[v]) + 1; e > least; {
			e--
			fill(v+1, word+e*p.places[v], rest-e)
		}
	}
	for degree := p.highest[0] + 1; degree > 0 && ctx.Err() == nil; {
		degree--
		fill(1, degree*p.places[0], degree)
	}
	return words
}

// grid arranges the points in layers, for each variable.
func (p *packing) grid(ctx context.Context, words []uint64) (linalg.Grid, error) {
	vars := len(p.places)
	exponents := make([]int32, 0, len(words)*vars) // by point, then variable
	var powers mpoly.Monomial
	for i, word := range words {
		if i%pollEvery == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		powers = p.unpack(word, powers)
		for _, x := range powers {
			exponents = append(exponents, int32(x.Exp))
		}
	}
	grid := make(linalg.Grid, vars)
	above := make([]int32, len(words)) // each point times the variable, or −1 if that is off the grid
	for v := 0; v < vars && ctx.Err() == nil; v++ {
		// Multiplying by a variable keeps the order, so the points where it
		// occurs match, in order, those that it can multiply.
		var bottom []int32
		next := 0
		for i, word := range words {
			e := exponents[i*vars+v]
			if e == 0 {
				bottom = append(bottom, int32(i))
			}
			above[i] = -1
			belowTopDegree := word < p.highest[0]*p.places[0]
			if belowTopDegree && uint64(e) < p.highest[v+1] {
				for exponents[next*vars+v] == 0 {
					next++
				}
				above[i] = int32(next)
				next++
			}
		}
		slices.Reverse(bottom) // lines from a lower degree are longer, and must come first
		grid[v] = layers(bottom, above)
	}
	return grid, ctx.Err()
}

// layers follows lines upwards from their bottom points. No line is longer than one before it.
func layers(bottom, above []int32) (all [][]int32) {
	for layer := bottom; len(layer) > 0; {
		all = append(all, layer)
		next := make([]int32, 0, len(layer))
		for _, point := range layer {
			if above[point] < 0 {
				break
			}
			next = append(next, above[point])
		}
		layer = next
	}
	return all
}

// interpolate returns the terms of a·b, whose coefficients are below 2^bound.
func (c *calc) interpolate(p *packing, a, b *list, bound int) (list, error) {
	words := p.gridPoints(c.ctx)
	grid, err := p.grid(c.ctx, words)
	if err != nil {
		return list{}, err
	}
	row := func(l *list, packed []uint64) linalg.Row {
		r, views, at := make(linalg.Row, l.len()), make([]big.Int, l.len()), 0
		for i, word := range packed {
			for words[at] != word {
				at++
			}
			r[i] = linalg.Entry{Col: at, Val: l.coeff(i, &views[i])}
		}
		return r
	}
	coeffs, err := grid.Mul(c.ctx, row(a, p.a), row(b, p.b), bound)
	if err != nil {
		return list{}, err
	}
	out := list{
		keys:   make(key, 0, len(words)*(1+2*len(grid))), // a degree, and each variable with its exponent
		digits: make([]big.Word, 0, len(words)*(bound/64+1)),
		ends:   make([]end, 0, len(words)),
	}
	var powers mpoly.Monomial
	var k key
	for i, word := range words {
		if i%pollEvery == 0 && c.ctx.Err() != nil {
			break
		}
		powers = p.unpack(word, powers)
		k = appendKey(k[:0], powers)
		out.push(k, &coeffs[i])
	}
	return out, c.ctx.Err()
}
