package eval

import (
	"context"
	"slices"

	"github.com/x/sltgeo/internal/engine/program"
)

// Where a posterior lives, most of a program does next to nothing: a value is
// always near 1, or one term outweighs the rest of its sum, or an input goes
// through much the same values as an earlier one.
//
// Let d be the derivative of the loss by a slot. To first order, putting x in place
// of the slot's value y changes the loss by d·(x − y). Call x close to y if the root
// mean square of that, over some typical codes, is within a tolerance. The sketcher
// goes through the program on each input, and takes for each slot the first that applies:
//
//  1. a constant, if one is close;
//  2. a multiple of one of its operands, or of the same slot on an earlier input, if one is close;
//  3. a new node, with those terms of the sum that a multiple of the others cannot stand in for.
//
// Constants and multiples come from least squares. None is rounded to 0, because
// first order is blind to a factor that a later division cancels. The value y is
// computed from the sketch so far, so a division stays where it corrects the
// sketch's own errors. Those would otherwise grow as rounding errors do.

const (
	// maxSketched bounds the vectors in a sketcher's derivatives, and those in its nodes, to 128 MiB each.
	maxSketched = 1 << 22
	// maxRelatives is the number of earlier nodes of a slot that rule 2 tries.
	maxRelatives = 16
)

// A column holds one quantity at each of the typical codes.
type column []vector

// A multiple is c times a node.
type multiple struct {
	node int32
	c    float64
}

func (m multiple) times(o multiple) product {
	return product{max(m.node, o.node), min(m.node, o.node), m.c * o.c}
}

type sketcher struct {
	*Tape
	loss  *Loss
	scale float64
	bound float64 // on the sum of the squares of d·(x − y)

	nodes  [][]product
	values []column // by node

	// These are by slot.
	derivatives []column   // on the current input
	standIns    []multiple // on the current input
	relatives   [][]int32  // the nodes that it became on earlier inputs

	y, x column
}

// Sketch fits a sketch to some codes, of which there must be at least four. No single
// simplification changes scale·loss there by more than the tolerance, in root mean
// square. It returns nil if the fit would take too much memory, or ctx is cancelled.
func (p *Plan) Sketch(ctx context.Context, loss *Loss, scale float64, codes [][]float64, tolerance float64) *Sketch {
	height := len(codes) / lanes
	if height*p.Size() > maxSketched {
		return nil
	}
	k := &sketcher{
		Tape: &Tape{plan: p, pass: newWidePass(p.program)}, loss: loss, scale: scale,
		bound:       tolerance * tolerance * float64(height*lanes),
		derivatives: slices.Collect(slices.Chunk(make(column, height*p.Size()), height)),
		standIns:    make([]multiple, p.Size()), relatives: make([][]int32, p.Size()),
		y: slices.Repeat(column{repeat(1)}, height), x: make(column, height),
	}
	k.standIns[program.One] = k.newNode(nil, k.y)
	for entry, s := range p.leaves {
		for i := range height * lanes {
			*k.y[i/lanes].lane(i % lanes) = codes[i][entry]
		}
		k.standIns[s] = k.newNode(nil, k.y)
	}
	wrong := make([]int32, len(loss.Inputs))
	for i := range wrong {
		if ctx.Err() != nil || height*len(k.nodes) > maxSketched {
			return nil
		}
		k.differentiate(i)
		wrong[i] = k.sketchInput(i)
	}
	return newSketch(loss, k.nodes, firstEntry+p.Len(), wrong)
}

func (k *sketcher) newNode(sum []product, values column) multiple {
	k.nodes, k.values = append(k.nodes, slices.Clone(sum)), append(k.values, slices.Clone(values))
	return multiple{int32(len(k.nodes) - 1), 1}
}

// differentiate finds the derivatives of scale times a term of the loss, with one code in each lane.
func (k *sketcher) differentiate(term int) {
	pass, input := k.pass.(*widePass), k.loss.Inputs[term]
	want := k.plan.Model.Inputs[input].Want
	for row := range k.y {
		for entry, s := range k.plan.leaves {
			pass.v[s] = k.values[firstEntry+entry][row]
		}
		k.run([]int{input})
		for lane := range lanes {
			right, wrong := k.outcome(lane, want)
			_, slope := k.loss.Term(term, right, wrong)
			k.seed(lane, want, false, k.scale*k.loss.Weights[term]*slope)
		}
		pass.backward()
		for s, d := range pass.d {
			k.derivatives[s][row] = d
		}
	}
}

// sketchInput returns the node of the error probability in a term of the loss.
func (k *sketcher) sketchInput(term int) int32 {
	input, f := k.plan.Model.Inputs[k.loss.Inputs[term]], k.plan.program
	for _, g := range k.plan.given {
		k.standIns[g.slot] = multiple{one, g.mass(input.Values)}
	}
	var sum []product
	include := func(a, b program.Slot) {
		p := k.standIns[a].times(k.standIns[b])
		if p.c != 0 {
			sum = append(sum, p)
		}
	}
	for i, op := range f.ops {
		sum = sum[:0]
		if op.n == 0 {
			divisor := k.standIns[op.t[0].A]
			sum = append(sum, product{divisor.node, inverse, 1 / divisor.c})
		}
		for _, t := range op.t[:op.n] {
			include(t.A, t.B)
		}
		s := f.first + program.Slot(i)
		k.standIns[s] = k.simplify(s, sum)
	}
	sum = sum[:0]
	for v, s := range k.plan.outputs {
		if v != input.Want {
			include(s, program.One)
		}
	}
	return k.newNode(sum, nil).node
}

// simplify applies the three rules to a slot, which is a sum of products.
func (k *sketcher) simplify(s program.Slot, sum []product) multiple {
	switch {
	case len(sum) == 0:
		return multiple{}
	case len(sum) == 1 && sum[0].b == one:
		return multiple{sum[0].a, sum[0].c}
	}
	d := k.derivatives[s]
	k.evaluate(k.y, sum)
	constant, miss := fit(d, k.values[one], k.y)
	if miss <= k.bound {
		return multiple{one, constant}
	}

	best, least := multiple{}, k.bound
	try := func(node int32) {
		if node < firstEntry {
			return
		}
		c, miss := fit(d, k.values[node], k.y)
		if miss <= least {
			best, least = multiple{node, c}, miss
		}
	}
	for _, p := range sum {
		try(p.a)
		try(p.b)
	}
	for _, node := range k.relatives[s][max(0, len(k.relatives[s])-maxRelatives):] {
		try(node)
	}
	if best.node != one {
		return best
	}

	for i := len(sum) - 1; i >= 0 && len(sum) > 1; i-- {
		others := slices.Concat(sum[:i], sum[i+1:])
		k.evaluate(k.x, others)
		c, miss := fit(d, k.x, k.y)
		if miss <= k.bound {
			sum = others
			for j := range sum {
				sum[j].c *= c
			}
		}
	}
	k.evaluate(k.y, sum)
	m := k.newNode(sum, k.y)
	k.relatives[s] = append(k.relatives[s], m.node)
	return m
}

// evaluate stores the values of a sum of products.
func (k *sketcher) evaluate(dst column, sum []product) {
	clear(dst)
	for _, p := range sum {
		a, c := k.values[p.a], repeat(p.c)
		if p.b == inverse {
			for i := range dst {
				dst[i] = c.times(a[i].reciprocal())
			}
			continue
		}
		for i, b := range k.values[p.b] {
			dst[i] = dst[i].plus(c.times(a[i]).times(b))
		}
	}
}

// fit returns the c > 0 that makes Σ (d·(c·x − y))² least, and that sum.
func fit(d, x, y column) (c, miss float64) {
	var xx, xy, yy float64
	for i, weight := range d {
		p, q := weight.times(x[i]), weight.times(y[i])
		xx, xy, yy = xx+p.times(p).total(), xy+p.times(q).total(), yy+q.times(q).total()
	}
	if xy == 0 {
		return 1, xx + yy // nothing to fit to
	}
	c = xy / xx
	return c, yy - c*xy
}
