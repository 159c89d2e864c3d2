package poly

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/x/sltgeo/internal/work"
)

// A worker holds the scratch space for a band.
type worker struct {
	index    index
	sums     accumulator
	from, to []int
	out      list
}

// sumBands sums the bands between the cuts, on all cores, and joins them.
func (m *product) sumBands(cuts []pair) (list, error) {
	workers := make([]worker, work.Workers(len(cuts)+1))
	if len(cuts) == 0 {
		err := m.band(&workers[0], nil, 0)
		return workers[0].out, err
	}
	bands := make([]list, len(cuts)+1)
	err := work.For(m.ctx, "parts of a product", len(bands), func(w, n int) error {
		err := m.band(&workers[w], cuts, n)
		bands[n] = room(workers[w].out)
		bands[n].extend(workers[w].out)
		return err
	})
	if err != nil {
		return list{}, err
	}
	return concat(m.ctx, bands)
}

// cuts returns up to n pairs, by decreasing monomial, that divide the table evenly.
// They are quantiles of a random sample, as in sample sort. The result of a product
// does not depend on them.
func (m *product) cuts(n int) []pair {
	if n == 0 {
		return nil
	}
	const (
		oversample = 8       // the sizes of the bands then vary by about 1/√8
		mostCuts   = 1 << 13 // keeps the sorting of the sample, on one core, within milliseconds
	)
	n = min(n, mostCuts)
	rng, x := rand.New(rand.NewPCG(0, 0)), m.newIndex()
	sample := make([]pair, (n+1)*oversample)
	for s := range sample {
		r := rng.IntN(m.pairs())
		i := sort.SearchInts(m.before, r+1) - 1
		sample[s] = pair{i, m.first[i] + r - m.before[i]}
	}
	slices.SortFunc(sample, func(s, t pair) int { return x.compare(t, s) })
	cuts := make([]pair, n)
	for s := range cuts {
		cuts[s] = sample[(s+1)*oversample]
	}
	return slices.CompactFunc(cuts, func(s, t pair) bool { return x.compare(s, t) == 0 })
}

// staircase returns, for each row, the first column that is not above cuts[n]. Before
// the first cut that is the row's start, and after the last its end.
func (m *product) staircase(x index, cuts []pair, n int, stairs []int) []int {
	stairs = append(stairs[:0], m.first...)
	if n < 0 {
		return stairs
	}
	j := m.b.len()
	for i, first := range m.first {
		// A lower row has smaller monomials, so its stair is no further right. Gallop
		// to the left while the pairs are not above the cut.
		for step := 1; step > 0 && n < len(cuts); {
			if j-step >= first && x.compare(pair{i, j - step}, cuts[n]) <= 0 {
				j, step = j-step, 2*step
			} else {
				step /= 2
			}
		}
		stairs[i] = j
	}
	return stairs
}

// band sums the pairs between cuts n−1 and n into w.out.
func (m *product) band(w *worker, cuts []pair, n int) error {
	if w.index == nil {
		w.index, w.sums = m.newIndex(), m.newSums()
	}
	w.from, w.to = m.staircase(w.index, cuts, n-1, w.from), m.staircase(w.index, cuts, n, w.to)
	w.out.reset()
	w.index.reset()
	const workPerCheck = 1 << 18 // a look at the context and the memory every millisecond or less
	stride, unchecked := int(workPerCheck/m.pairWork)+1, 0
	for i, to := range w.to {
		for j := w.from[i]; j < to; j += stride {
			slots, used := w.index.slots(i, j, min(to, j+stride))
			w.sums.add(i, j, slots, used)
			unchecked += len(slots)
			if unchecked >= stride {
				unchecked = 0
				if err := cmp.Or(m.ctx.Err(), m.fits(0, 0, float64(w.sums.bytes()))); err != nil {
					return err
				}
			}
		}
	}
	w.index.collect(w.sums, &w.out)
	terms, bytes := m.terms.Add(int64(w.out.len())), m.bytes.Add(int64(w.out.bytes()))
	return m.fits(float64(terms), 0, float64(bytes))
}
