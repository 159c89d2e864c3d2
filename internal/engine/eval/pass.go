package eval

import "github.com/x/sltgeo/internal/engine/program"

// The passes here do not go through the driver of package program. They run the
// rewritten program, with its divisions; the backward pass needs every value, so
// no slot can be freed; and a sampler makes millions of passes of some
// microseconds each.
//
// They come in two widths. On many inputs the wide ones are about twice as fast,
// and on one input the narrow ones are. See BenchmarkSum.

// A pass holds the value of each slot, and a derivative by it, on the input of each lane.
type pass interface {
	width() int
	// fill sets a slot in every lane.
	fill(s program.Slot, x float64)
	value(s program.Slot, lane int) *float64
	// derivative is 0 until it is set. Its first use allocates.
	derivative(s program.Slot, lane int) *float64
	// take returns the sum over the lanes of a derivative, and clears it.
	take(s program.Slot) float64
	// forward computes the operations from the constants and the leaves, and clears their derivatives.
	forward()
	// backward takes the derivatives of some function by the slots that it reads. It
	// adds the derivative by each slot to that slot's.
	backward()
}

type narrowPass struct {
	*floatProgram
	v, d []float64
}

func newNarrowPass(f *floatProgram) *narrowPass {
	p := &narrowPass{floatProgram: f, v: make([]float64, f.len())}
	p.fill(program.One, 1)
	return p
}

func (p *narrowPass) width() int                           { return 1 }
func (p *narrowPass) fill(s program.Slot, x float64)       { p.v[s] = x }
func (p *narrowPass) value(s program.Slot, _ int) *float64 { return &p.v[s] }

func (p *narrowPass) derivative(s program.Slot, _ int) *float64 {
	if p.d == nil {
		p.d = make([]float64, len(p.v))
	}
	return &p.d[s]
}

func (p *narrowPass) take(s program.Slot) float64 {
	d := p.d[s]
	p.d[s] = 0
	return d
}

func (p *narrowPass) forward() {
	if p.d != nil {
		clear(p.d[p.first:])
	}
	ops, v := p.ops, p.v
	out := v[p.first:][:len(ops)]
	for i := range ops {
		t := &ops[i].t
		switch ops[i].n {
		case 3:
			out[i] = v[t[0].A]*v[t[0].B] + v[t[1].A]*v[t[1].B] + v[t[2].A]*v[t[2].B]
		case 2:
			out[i] = v[t[0].A]*v[t[0].B] + v[t[1].A]*v[t[1].B]
		case 1:
			out[i] = v[t[0].A] * v[t[0].B]
		default:
			out[i] = 1 / v[t[0].A]
		}
	}
}

func (p *narrowPass) backward() {
	ops, v, d := p.ops, p.v, p.d[:len(p.v)]
	out := d[p.first:][:len(ops)]
	for i := len(ops) - 1; i >= 0; i-- {
		op, x := &ops[i], out[i]
		if op.n == 0 {
			r := v[int(p.first)+i]
			d[op.t[0].A] -= x * r * r
		}
		for _, t := range op.t[:op.n] {
			d[t.A] += x * v[t.B]
			d[t.B] += x * v[t.A]
		}
	}
}
