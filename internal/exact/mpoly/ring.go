package mpoly

import (
	"container/heap"
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
)

// A Ring does arithmetic for one goroutine, and counts it on a meter. The unit
// is one product of two short terms. Its methods stop by [work.Abort], at the
// meter's limit, at the context's limits on terms and bits, or when cancelled.
type Ring struct {
	*work.Meter
	limits job.Limits
}

// NewRing returns a ring that may do so much work.
func NewRing(ctx context.Context, limit job.LimitError) Ring {
	return Ring{work.NewMeter(ctx, limit), job.LimitsOf(ctx)}
}

// ErrDegree refuses a term whose degree is no int.
var ErrDegree = &job.LimitError{What: "for the degree of a term", Limit: math.MaxInt}

// Charge counts a·b units of work.
func (r Ring) Charge(a, b int) {
	if b > 0 && a > math.MaxInt/b {
		a, b = math.MaxInt, 1
	}
	work.Abort(r.Spend(a * b))
}

// words returns the most machine words in a coefficient of p.
func (p Poly) words() int {
	words := 0
	for _, t := range p {
		words = max(words, len(t.Coeff.Bits()))
	}
	return words
}

// wordProducts is how many products of machine words take as long as one unit.
const wordProducts = 32

// A sum adds up terms in a hash table with open addressing.
type sum struct {
	Ring
	terms   []partial
	table   []int32 // 1 + an index into terms, or 0; at most half full
	arena   Monomial
	scratch Monomial
}

// A partial is a term whose coefficient is low + high, with |low| < 2^62.
type partial struct {
	mono Monomial
	hash uint64
	low  int64
	high *big.Int // nil for zero
}

func (t *partial) coeff() *big.Int {
	if t.high == nil {
		return Int(t.low)
	}
	return new(big.Int).Add(t.high, Int(t.low))
}

// slot returns the place in the table where m is, or would be put.
func (s *sum) slot(m Monomial, hash uint64) *int32 {
	for i := hash; ; i++ {
		slot := &s.table[i&uint64(len(s.table)-1)]
		if *slot == 0 || s.terms[*slot-1].hash == hash && slices.Equal(s.terms[*slot-1].mono, m) {
			return slot
		}
	}
}

// find returns the term with the monomial m, and makes it if there is none.
func (s *sum) find(m Monomial) *partial {
	if 2*len(s.terms) >= len(s.table) {
		s.table = make([]int32, max(16, 4*len(s.table)))
		for i, t := range s.terms {
			*s.slot(t.mono, t.hash) = int32(i + 1)
		}
	}
	hash := m.Hash()
	slot := s.slot(m, hash)
	if *slot == 0 {
		if len(s.terms) >= min(s.limits.Terms, math.MaxInt32) {
			work.Abort(&job.LimitError{What: "terms", Limit: s.limits.Terms})
		}
		if cap(s.arena)-len(s.arena) < len(m) {
			s.arena = make(Monomial, 0, max(4*len(m), 2*cap(s.arena)))
		}
		s.arena = append(s.arena, m...)
		s.terms = append(s.terms, partial{mono: slices.Clip(s.arena[len(s.arena)-len(m):]), hash: hash})
		*slot = int32(len(s.terms))
	}
	return &s.terms[*slot-1]
}

// add adds t·p.
func (s *sum) add(t Term, p Poly) {
	s.admit(t, p)
	a, aShort := short(t.Coeff)
	var product big.Int
	for _, u := range p {
		s.scratch = AppendProduct(s.scratch[:0], t.Mono, u.Mono)
		target := s.find(s.scratch)
		b, bShort := short(u.Coeff)
		if total := target.low + a*b; aShort && bShort && -1<<62 < total && total < 1<<62 {
			target.low = total
			continue
		}
		if target.high == nil {
			target.high = new(big.Int)
		}
		target.high.Add(target.high, product.Mul(t.Coeff, u.Coeff))
	}
}

// admit pays for t·p, and checks its degree and the length of its numbers.
func (r Ring) admit(t Term, p Poly) {
	if len(p) == 0 {
		return
	}
	if t.Mono.Degree()+p[0].Mono.Degree() < 0 {
		work.Abort(ErrDegree)
	}
	a, b := len(t.Coeff.Bits()), p.words()
	if t.Coeff.BitLen()+(b-1)*64 > r.limits.Bits {
		work.Abort(&job.LimitError{What: "bits in a coefficient", Limit: r.limits.Bits})
	}
	r.Charge(len(p), 1+(a+b)/4+a*b/wordProducts)
}

func (s *sum) poly() Poly {
	s.Charge(len(s.terms), 2) // for sorting
	terms := make([]Term, len(s.terms))
	for i := range s.terms {
		terms[i] = Term{s.terms[i].coeff(), s.terms[i].mono}
	}
	return New(terms)
}

// Mul returns p·q.
func (r Ring) Mul(p, q Poly) Poly {
	if len(p) > len(q) {
		p, q = q, p
	}
	if len(p) != 1 {
		return r.Dot([]Poly{p}, []Poly{q})
	}
	r.admit(p[0], q)
	product := q.Scale(p[0].Coeff)
	for i := 0; i < len(product) && len(p[0].Mono) > 0; i++ {
		product[i].Mono = product[i].Mono.Mul(p[0].Mono)
	}
	return product
}

// Dot returns Σ p_i·q_i.
func (r Ring) Dot(ps, qs []Poly) Poly {
	s := sum{Ring: r}
	for i, p := range ps {
		for _, t := range p {
			s.add(t, qs[i])
		}
	}
	return s.poly()
}

// Pow returns p^k for k ≥ 0.
func (r Ring) Pow(p Poly, k int) Poly {
	switch k {
	case 0:
		return One()
	case 1:
		return p
	}
	half := r.Pow(p, k/2)
	if k%2 == 0 {
		return r.Mul(half, half)
	}
	return r.Mul(half, r.Mul(half, p))
}

// Substitute returns p with num/den put for x, times den to the degree of p in x.
func (r Ring) Substitute(p Poly, x int, num, den Poly) Poly {
	r.Charge(1+len(p)/8, 1)
	degree := p.DegreeIn(x)
	if degree == 0 {
		return p
	}
	powers, coeffs := p.Collect(func(y int) bool { return y == x })
	images := make([]Poly, len(powers))
	numPower, reached := One(), 0
	for i, m := range powers {
		numPower, reached = r.Mul(numPower, r.Pow(num, m.Degree()-reached)), m.Degree()
		images[i] = r.Mul(numPower, r.Pow(den, degree-reached))
	}
	return r.Dot(coeffs, images)
}

// A remainder is a sum with a heap of its terms, the greatest on top.
type remainder struct {
	sum
	order []int
}

func (h *remainder) Len() int      { return len(h.order) }
func (h *remainder) Swap(i, j int) { h.order[i], h.order[j] = h.order[j], h.order[i] }
func (h *remainder) Push(i any)    { h.order = append(h.order, i.(int)) }

func (h *remainder) Less(i, j int) bool {
	return h.terms[h.order[i]].mono.Compare(h.terms[h.order[j]].mono) > 0
}

func (h *remainder) Pop() any {
	last := h.order[len(h.order)-1]
	h.order = h.order[:len(h.order)-1]
	return last
}

func (h *remainder) add(t Term, p Poly) {
	known := len(h.terms)
	h.sum.add(t, p)
	for i := known; i < len(h.terms); i++ {
		heap.Push(h, i)
	}
}

// Quo returns p/q, and whether q divides p over the integers. For a primitive q
// that is the same as over the rationals, by Gauss's lemma. q must not be zero.
func (r Ring) Quo(p, q Poly) (Poly, bool) {
	if len(p) == 0 {
		return nil, true
	}
	// The first and the last term of a product are products of first and of last terms.
	r.Charge(1, 1)
	last := q[len(q)-1].Mono
	if !q[0].Mono.Divides(p[0].Mono) || !last.Divides(p[len(p)-1].Mono) {
		return nil, false
	}
	lowest := p[len(p)-1].Mono.Quo(last)
	rest := &remainder{sum: sum{Ring: r}}
	rest.add(Term{Coeff: Int(1)}, p)
	minusTail := q[1:].Neg()
	var quotient Poly
	for rest.Len() > 0 {
		r.Charge(2, 1)
		top := rest.terms[heap.Pop(rest).(int)]
		c := top.coeff()
		if c.Sign() == 0 {
			continue
		}
		ratio, left := new(big.Int).QuoRem(c, q[0].Coeff, new(big.Int))
		t := Term{ratio, top.mono.Quo(q[0].Mono)}
		if left.Sign() != 0 || !q[0].Mono.Divides(top.mono) || t.Mono.Compare(lowest) < 0 {
			return nil, false
		}
		quotient = append(quotient, t)
		rest.add(t, minusTail)
	}
	return quotient, true
}

// exact returns p/q where q is known to divide p.
func (r Ring) exact(p, q Poly) Poly {
	quotient, _ := r.Quo(p, q)
	return quotient
}
