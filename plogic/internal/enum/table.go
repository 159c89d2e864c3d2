package enum

import (
	"math"
	"math/big"
	"slices"

	"github.com/x/sltgeo/job"
)

// A scale is a list of integer weights over one denominator.
type scale struct {
	weights []big.Int
	denom   big.Int
	reduced int // the bits of denom when common factors were last taken out
}

// A table is a measure on distinct rows of values.
type table struct {
	width int
	cells []value
	scale
	index []int32 // open addressing: 1 + the number of a row, or 0
}

// maxWords bounds the values and digits in one table, so that wide states and
// long weights are refused in time too. A raised limit on states raises it.
func (m *machine) maxWords() int { return 4 * min(max(m.limits.Terms, 1<<23), math.MaxInt/8) }

func (m *machine) tooWide() {
	m.abort(&job.LimitError{What: "words in the states of an enumeration", Limit: m.maxWords(), Hint: "keep fewer variables alive at once, or raise job.Limits.Terms"})
}

// newTable returns an empty table, in the memory of an old one if there is one.
// It is expected to have about the given number of rows.
func (m *machine) newTable(width, rows int) *table {
	t, spare := &table{}, &m.spare[min(rows/largeTable, 1)]
	if n := len(*spare); n > 0 {
		t, *spare = (*spare)[n-1], (*spare)[:n-1]
	}
	t.width, t.cells, t.weights, t.reduced = width, t.cells[:0], t.weights[:0], 0
	t.denom.SetInt64(1)
	t.rehash(8)
	return t
}

// largeTable is the number of rows from which tables are reused apart.
const largeTable = 32

func (m *machine) release(t *table) {
	spare := &m.spare[min(len(t.weights)/largeTable, 1)]
	*spare = append(*spare, t)
}

func (t *table) row(i int) []value { return t.cells[i*t.width : (i+1)*t.width] }

// probe returns the place of a row in the index.
func (t *table) probe(row []value) *int32 {
	var h uint64
	for _, v := range row {
		h = (h ^ h>>32 ^ uint64(v)) * 0x9e3779b97f4a7c15
	}
	for i := int(h >> 33); ; i++ {
		if at := &t.index[i&(len(t.index)-1)]; *at == 0 || slices.Equal(row, t.row(int(*at-1))) {
			return at
		}
	}
}

func (t *table) rehash(size int) {
	t.index = slices.Grow(t.index[:0], size)[:size]
	clear(t.index)
	for i := range t.weights {
		*t.probe(t.row(i)) = int32(i + 1)
	}
}

// find returns the weight of a row, and adds the row with weight 0 if it is new.
func (t *table) find(row []value) (weight *big.Int, isNew bool) {
	at := t.probe(row)
	if *at != 0 {
		return &t.weights[*at-1], false
	}
	n := len(t.weights)
	t.cells, t.weights, *at = append(room(t.cells, len(row)), row...), room(t.weights, 1)[:n+1], int32(n+1)
	if 2*n >= len(t.index) {
		t.rehash(4 * len(t.index))
	}
	return t.weights[n].SetInt64(0), true
}

// room makes room for n more items by doubling, which leaves a quarter of the
// garbage that append would.
func room[T any](s []T, n int) []T {
	if len(s)+n > cap(s) {
		return slices.Grow(s, max(len(s), n))
	}
	return s
}

// reduce takes common factors out whenever the denominator has doubled in
// length, which keeps the numbers short at a bounded share of the time.
func (m *machine) reduce(s *scale) {
	if bits := s.denom.BitLen(); bits <= 2*s.reduced+256 && bits <= m.limits.Bits {
		return
	}
	g := new(big.Int).Set(&s.denom)
	for i := 0; i < len(s.weights) && g.BitLen() > 1; i++ {
		m.tick(len(g.Bits()) * len(s.denom.Bits()))
		g.GCD(nil, nil, g, &s.weights[i])
	}
	for i := 0; i < len(s.weights) && g.BitLen() > 1; i++ {
		s.weights[i].Quo(&s.weights[i], g)
	}
	m.checkBits(s.denom.Quo(&s.denom, g))
	s.reduced = s.denom.BitLen()
}

// execute runs a plan.
func (m *machine) execute(p *plan, args []value) *measure {
	const levels = 4 // its frames on the stack are that much larger than eval's
	m.enter(levels)
	r := &runner{machine: m, fixed: make([]value, len(p.steps))}
	copy(r.fixed, args)
	for i := len(args); i < len(p.steps); i++ {
		if s := &p.steps[i]; s.fixed {
			r.frame = r.frame[:0]
			for _, j := range s.inputs {
				r.frame = append(r.frame, r.fixed[j])
			}
			r.fixed[i] = r.evaluate(s)
			r.report(i, len(p.steps), m.depth == levels)
		}
	}
	tables := make([]*table, len(p.passes))
	for k := range p.passes {
		r.pass, r.in = &p.passes[k], r.in[:0]
		for _, t := range r.tables {
			r.in, tables[t] = append(r.in, tables[t]), nil
		}
		tables[k] = r.run()
		for _, t := range r.in {
			m.release(t)
		}
		r.report(k+1, len(p.passes), m.depth == levels)
	}
	m.depth -= levels
	result, out := tables[p.result], m.newTable(1, 0)
	for i := range result.weights {
		row := result.row(i)
		if row[0] == unset {
			row = row[1:]
		}
		sum, _ := out.find(row[:1])
		sum.Add(sum, &result.weights[i])
	}
	out.denom.Set(&result.denom)
	out.reduced = result.reduced
	m.release(result)
	return &measure{values: out.cells, scale: out.scale}
}

// A runner runs the passes of one plan.
type runner struct {
	*machine
	*pass
	fixed           []value
	in              []*table
	out             *table
	row, kept       []value
	frame           []value
	partial         []big.Int // the product of the weights of the rows chosen so far
	product, factor big.Int
	common          big.Int // denominator of the measures drawn from in this pass
	stamp, words    int
}

func (r *runner) report(done, total int, outermost bool) {
	if outermost && (done%64 == 0 || done == total) && r.ctx.Err() == nil {
		job.Report(r.ctx, "steps enumerated", done, total)
	}
}

// evaluate returns the value of a step whose inputs are in r.frame.
func (r *runner) evaluate(s *step) value {
	if s.expr == nil {
		v := r.frame[0]
		for _, x := range r.frame[1:] {
			v = r.binary(s.op, nil, v, x)
		}
		return v
	}
	r.frame = append(r.frame, make([]value, s.expr.size-len(r.frame))...)
	return r.eval(s.expr.root, r.frame)
}

var one = big.NewInt(1)

// A step may visit this many times more rows than a table may hold, since they
// take no memory once merged. At the default limits that is minutes of work.
const joinFactor = 256

func (r *runner) run() *table {
	rows, joined, limit := 0, int64(1), min(joinFactor*int64(r.limits.Terms), math.MaxInt)
	for _, t := range r.in {
		if n := int64(len(t.weights)); n > 0 && joined > limit/n {
			joined = limit + 1
		} else {
			joined *= n
		}
		rows += len(t.weights)
	}
	if joined > limit {
		r.abort(&job.LimitError{What: "joint values in one step of an enumeration", Limit: int(limit), Hint: "use fewer variables in one step"})
	}
	r.out, r.row, r.words = r.newTable(1+len(r.keep), rows), r.row[:0], 0
	r.partial = slices.Grow(r.partial[:0], len(r.in))[:len(r.in)]
	r.common.SetInt64(1)
	r.restamp()
	if joined > 0 {
		r.join(0, unset, one)
	}
	r.out.denom.Set(&r.common)
	for _, t := range r.in {
		r.out.denom.Set(r.product.Mul(&r.out.denom, &t.denom))
		r.out.reduced = max(r.out.reduced, t.reduced)
	}
	r.reduce(&r.out.scale)
	return r.out
}

func (r *runner) restamp() { r.stamps++; r.stamp = r.stamps }

// times returns x·y, in z unless one of them is 1.
func (r *runner) times(z, x, y *big.Int) *big.Int {
	a, b := x.Bits(), y.Bits()
	r.tick(len(a)*len(b) + 8)
	if len(a) == 1 && a[0] == 1 {
		return y
	} else if len(b) == 1 && b[0] == 1 {
		return x
	}
	return z.Mul(x, y)
}

// join extends r.row by each row of the tables from k on, and runs the step.
func (r *runner) join(k int, fault value, weight *big.Int) {
	if k < len(r.in) {
		t, n := r.in[k], len(r.row)
		for i := range t.weights {
			r.row = append(r.row[:n], t.row(i)...)
			r.join(k+1, max(fault, r.row[n]), r.times(&r.partial[k], weight, &t.weights[i]))
		}
		return
	}
	if r.step == nil {
		r.emit(fault, unset, weight)
		return
	}
	r.frame = r.frame[:0]
	for _, c := range r.inputs {
		if c < 0 {
			r.frame = append(r.frame, r.fixed[^c])
		} else {
			r.frame = append(r.frame, r.row[c])
		}
	}
	v := r.evaluate(r.step)
	if r.step.kind < draw {
		r.emit(fault, v, weight)
		return
	}
	d := r.measure(v)
	weights := r.rescale(d)
	for i, v := range d.values {
		failed := fault
		if v.faulty() {
			failed = max(fault, v)
		}
		r.emit(failed, v, r.times(&r.product, weight, &weights[i]))
	}
}

// rescale returns the weights of d over the common denominator, which it first
// enlarges if it must.
func (r *runner) rescale(d *measure) []big.Int {
	if r.out.reduced = max(r.out.reduced, d.reduced); len(r.out.weights) == 0 && r.common.Cmp(&d.denom) != 0 {
		r.common.Set(&d.denom)
		r.restamp()
	}
	if d.stamp == r.stamp {
		return d.scaled
	} else if r.common.Cmp(&d.denom) == 0 {
		return d.weights
	}
	f := &r.factor
	r.tick(len(r.common.Bits()) * len(d.denom.Bits()))
	if f.Quo(&d.denom, f.GCD(nil, nil, &r.common, &d.denom)).Cmp(one) != 0 {
		r.checkBits(r.common.Mul(&r.common, f))
		r.restamp()
		for i := range r.out.weights {
			w := &r.out.weights[i]
			w.Set(r.times(&r.product, w, f))
		}
	}
	f.Quo(&r.common, &d.denom)
	d.stamp, d.scaled = r.stamp, slices.Grow(d.scaled[:0], len(d.weights))[:len(d.weights)]
	for i := range d.weights {
		d.scaled[i].Mul(&d.weights[i], f)
	}
	return d.scaled
}

// emit adds weight to the live part of r.row, followed by v.
func (r *runner) emit(fault, v value, weight *big.Int) {
	r.kept = append(r.kept[:0], fault)
	for _, c := range r.keep {
		if c < len(r.row) {
			r.kept = append(r.kept, r.row[c])
		} else {
			r.kept = append(r.kept, v)
		}
	}
	sum, isNew := r.out.find(r.kept)
	if sum.Add(sum, weight); isNew {
		r.checkBits(sum)
		if len(r.out.weights) > r.limits.Terms {
			r.tooMany()
		} else if r.words += len(r.kept) + len(sum.Bits()); r.words > r.maxWords() {
			r.tooWide()
		}
	}
}
