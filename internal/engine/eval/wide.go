package eval

import "github.com/x/sltgeo/internal/engine/program"

// lanes is the number of inputs in one wide pass.
const lanes = 4

// A vector holds the value of one slot on each input of a pass. It is a struct,
// and has four fields, because the compiler keeps no more, and no array, in
// registers.
type vector struct{ a, b, c, d float64 }

func repeat(x float64) vector { return vector{x, x, x, x} }

func (v vector) plus(w vector) vector  { return vector{v.a + w.a, v.b + w.b, v.c + w.c, v.d + w.d} }
func (v vector) times(w vector) vector { return vector{v.a * w.a, v.b * w.b, v.c * w.c, v.d * w.d} }
func (v vector) total() float64        { return v.a + v.b + v.c + v.d }
func (v vector) reciprocal() vector    { return vector{1 / v.a, 1 / v.b, 1 / v.c, 1 / v.d} }

func (v *vector) lane(l int) *float64 { return [lanes]*float64{&v.a, &v.b, &v.c, &v.d}[l] }

// A widePass is a narrowPass in vectors.
type widePass struct {
	*floatProgram
	v, d []vector
}

func newWidePass(f *floatProgram) *widePass {
	p := &widePass{floatProgram: f, v: make([]vector, f.len())}
	p.fill(program.One, 1)
	return p
}

func (p *widePass) width() int                              { return lanes }
func (p *widePass) fill(s program.Slot, x float64)          { p.v[s] = repeat(x) }
func (p *widePass) value(s program.Slot, lane int) *float64 { return p.v[s].lane(lane) }

func (p *widePass) derivative(s program.Slot, lane int) *float64 {
	if p.d == nil {
		p.d = make([]vector, len(p.v))
	}
	return p.d[s].lane(lane)
}

func (p *widePass) take(s program.Slot) float64 {
	d := p.d[s]
	p.d[s] = vector{}
	return d.total()
}

func (p *widePass) forward() {
	if p.d != nil {
		clear(p.d[p.first:])
	}
	ops, v := p.ops, p.v
	out := v[p.first:][:len(ops)]
	for i := range ops {
		t := &ops[i].t
		switch ops[i].n {
		case 2:
			out[i] = v[t[0].A].times(v[t[0].B]).plus(v[t[1].A].times(v[t[1].B]))
		case 3:
			out[i] = v[t[0].A].times(v[t[0].B]).plus(v[t[1].A].times(v[t[1].B])).plus(v[t[2].A].times(v[t[2].B]))
		case 1:
			out[i] = v[t[0].A].times(v[t[0].B])
		default:
			out[i] = v[t[0].A].reciprocal()
		}
	}
}

func (p *widePass) backward() {
	ops, v, d := p.ops, p.v, p.d[:len(p.v)]
	out := d[p.first:][:len(ops)]
	for i := len(ops) - 1; i >= 0; i-- {
		op, x := &ops[i], out[i]
		if op.n == 0 {
			r, a := v[int(p.first)+i], op.t[0].A
			d[a] = d[a].plus(x.times(r).times(r).times(repeat(-1)))
			continue
		}
		for _, t := range op.t[:op.n] {
			if t.B == program.One {
				d[t.A] = d[t.A].plus(x)
				continue
			}
			d[t.A] = d[t.A].plus(x.times(v[t.B]))
			d[t.B] = d[t.B].plus(x.times(v[t.A]))
		}
	}
}
