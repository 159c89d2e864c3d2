package series

import (
	"math/big"

	"github.com/x/sltgeo/internal/core"
	"github.com/x/sltgeo/internal/program"
)

// A Pass runs a model's program on series whose variables are its coordinates.
//
// Most of a program cannot affect the first few orders. A forward min-plus
// pass finds the lowest degree of each slot, which is exact because nothing
// cancels there, and a backward one the highest degree that is needed of it.
// Only what lies between is computed, and it is dropped after its last use.
type Pass struct {
	*Ring
	model  *core.Model
	leaves []Series // of the noisy hypotheses

	roles     []program.Role
	low, need []int16
	lastUse   []program.Slot
	values    []Series
}

// Probabilities returns the pass in which an error of coordinate k weighs w_k,
// and a right read one minus those of its square.
func (r *Ring) Probabilities(m *core.Model) *Pass {
	return r.newPass(m, func(_ int, errors Series) (right, unit Series) {
		return r.polynomial(errors, big.NewInt(1), big.NewInt(-1)), one
	})
}

// newPass sets up the leaves. Given a hypothesis and the sum of its variables,
// weigh returns the weight of a right read, and of a wrong one per unit of its variable.
func (r *Ring) newPass(m *core.Model, weigh func(hypothesis int, errors Series) (right, unit Series)) *Pass {
	n := m.Program.Len()
	p := &Pass{Ring: r, model: m, leaves: make([]Series, len(m.Sources)), roles: m.Roles(0, nil)}
	p.low, p.need, p.lastUse, p.values = make([]int16, n), make([]int16, n), make([]program.Slot, n), make([]Series, n)
	for first, end := 0, 0; first < len(p.leaves); first = end {
		for ; end < len(p.leaves) && m.Sources[end] == m.Sources[first]; end++ {
			p.leaves[end] = one
			if k := p.roles[end]; k >= 0 && r.order > 0 {
				p.leaves[end] = Series{{}, {IDs: []int32{r.times(0, unit, int32(k))}, small: one[0].small, peak: 1}}
				r.sum.AddProduct(p.leaves[end], one, 1)
			}
		}
		if errors := r.sum.Take(r.order); len(errors) > 0 {
			right, unit := weigh(m.Sources[first].Hypothesis, errors)
			for i := first; i < end; i++ {
				if p.roles[i] >= 0 {
					p.leaves[i] = r.Mul(p.leaves[i], unit)
				} else {
					p.leaves[i] = right
				}
			}
		}
	}
	return p
}

// polynomial returns Σ coefficients[j]·xʲ.
func (r *Ring) polynomial(x Series, coefficients ...*big.Int) Series {
	sum, power := r.NewSum(), one
	for j, c := range coefficients {
		if j > 0 {
			power = r.Mul(power, x)
		}
		if c.Sign() != 0 {
			sum.AddProduct(Constant(c), power, r.order)
		}
	}
	return sum.Take(r.order)
}

// Lowest returns the least degree in the sum of the targets on one input, or
// more than the ring's order. It prepares [Pass.Run].
func (p *Pass) Lowest(input int, targets []program.Slot) int {
	prog, never := p.model.Program, int16(p.order+1)
	p.roles = p.model.Roles(input, p.roles)
	p.low[program.Zero], p.low[program.One] = never, 0
	for i, role := range p.roles {
		switch s := program.FirstLeaf + program.Slot(i); role {
		case program.Right:
			p.low[s] = 0
		case program.Absent:
			p.low[s] = never
		default:
			p.low[s] = 1
		}
	}
	ops := p.low[prog.FirstOp():]
	for i := range ops {
		low := never
		for _, t := range prog.Terms[prog.Start[i]:prog.Start[i+1]] {
			low = min(low, p.low[t.A]+p.low[t.B])
		}
		ops[i] = low
	}
	for _, s := range targets {
		never = min(never, p.low[s])
	}
	return int(never)
}

// Run returns the sum of the targets, up to the given order, on the input of
// the last call to [Pass.Lowest].
func (p *Pass) Run(targets []program.Slot, order int) Series {
	prog, first := p.model.Program, p.model.Program.FirstOp()
	end := program.Slot(prog.Len())
	for s := range p.need {
		p.need[s] = -1
	}
	for _, s := range targets {
		p.need[s], p.lastUse[s] = int16(order), end
	}
	use := func(factor, other, s program.Slot) {
		if p.need[factor] < 0 {
			p.lastUse[factor] = s
		}
		p.need[factor] = max(p.need[factor], p.need[s]-p.low[other])
	}
	for s := end - 1; s >= first; s-- {
		if p.need[s] <= 0 {
			continue
		}
		for _, t := range prog.Sum(s) {
			if p.low[t.A]+p.low[t.B] <= p.need[s] {
				use(t.A, t.B, s)
				use(t.B, t.A, s)
			}
		}
	}

	p.values[program.One] = one
	copy(p.values[program.FirstLeaf:], p.leaves)
	for s := first; s < end && p.err == nil; s++ {
		if p.need[s] >= p.low[s] {
			p.values[s] = p.evaluate(s)
			p.reserve(p.values[s].size())
		}
	}
	for _, s := range targets {
		if int(p.low[s]) <= order {
			p.sum.AddProduct(one, p.values[s], order)
			p.release(s, end)
		}
	}
	return p.sum.Take(order)
}

// evaluate computes one operation from the terms that can matter.
func (p *Pass) evaluate(s program.Slot) Series {
	need := p.need[s]
	if need == 0 {
		return one
	}
	var buffer [8]program.Term
	live := buffer[:0]
	for _, t := range p.model.Program.Sum(s) {
		if p.low[t.A]+p.low[t.B] <= need {
			live = append(live, t)
		}
	}
	value, copied := Series(nil), false
	if len(live) == 1 { // a factor that is 1 as far as it matters makes this a copy
		for _, t := range [2]program.Term{live[0], {A: live[0].B, B: live[0].A}} {
			if p.low[t.A] == 0 && (p.low[t.B] == need || len(p.values[t.A]) == 1) {
				value, copied = p.values[t.B], true
			}
		}
	}
	if !copied {
		for _, t := range live {
			p.sum.AddProduct(p.values[t.A], p.values[t.B], int(need))
		}
		value = p.sum.Take(int(need))
	}
	for _, t := range live {
		p.release(t.A, s)
		p.release(t.B, s)
	}
	return value
}

func (p *Pass) release(factor, user program.Slot) {
	if p.lastUse[factor] == user && factor >= p.model.Program.FirstOp() {
		p.reserve(-p.values[factor].size())
		p.values[factor] = nil
	}
}

// size estimates the bytes that s holds.
func (s Series) size() (bytes int) {
	for i := range s {
		if bytes += 12 * len(s[i].IDs); s[i].large != nil {
			bytes += len(s[i].large) * (24 + 8*len(s[i].large[0].Bits()))
		}
	}
	return bytes
}
