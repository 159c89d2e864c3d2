package eval

import (
	"context"
	"math"
	"slices"
)

// A Sketch is a short program that approximates a loss near the codes to which
// [Plan.Sketch] fitted it. It may guide a search, and must never decide a result.
// It is immutable.
//
// It has one list of steps for all inputs. Their coefficients are positive, so far
// from those codes it still gives probabilities, if wrong ones.
type Sketch struct {
	loss    *Loss
	initial []cell // the constant 1, the entries of a code, and the constant part of each node
	steps   []step
	wrong   []int32 // the cell of each input's error probability
}

// A cell holds a value, and the derivative of the loss by it.
type cell struct{ value, derivative float64 }

// A step adds a product to a cell.
type step struct {
	product
	to int32
}

// A product is c·a·b for two nodes a and b, or c/a if b is inverse. If either is one, b is.
type product struct {
	a, b int32
	c    float64
}

const (
	inverse    = -1
	one        = 0 // the node of the constant 1
	firstEntry = 1 // the node of a code's first entry
)

// Size returns the number of steps. Each takes about as long as one slot of a [Plan] on one input.
func (s *Sketch) Size() int { return len(s.steps) }

// NewTotal returns the sketch's counterpart of [Tape.Total], for one goroutine.
func (s *Sketch) NewTotal(ctx context.Context) func(code, gradient []float64) float64 {
	cells := make([]cell, len(s.initial))
	steps := s.bind(cells)
	return func(code, gradient []float64) (sum float64) {
		if ctx.Err() != nil {
			return math.NaN()
		}
		copy(cells, s.initial)
		for i, mass := range code {
			cells[firstEntry+i].value = mass
		}
		steps.forward()
		for i, at := range s.wrong {
			wrong := min(cells[at].value, 1)
			value, slope := s.loss.Term(i, 1-wrong, wrong)
			sum += s.loss.Weights[i] * value
			cells[at].derivative += s.loss.Weights[i] * slope
		}
		steps.backward()
		for i := range gradient {
			gradient[i] += cells[firstEntry+i].derivative
		}
		return sum
	}
}

// boundSteps are steps with pointers in place of indices, and nil for inverse. Checking
// and scaling three indices would take longer than a step's arithmetic.
type boundSteps []struct {
	to, a, b *cell
	c        float64
}

func (s *Sketch) bind(cells []cell) boundSteps {
	steps := make(boundSteps, len(s.steps))
	for i, t := range s.steps {
		steps[i].to, steps[i].a, steps[i].c = &cells[t.to], &cells[t.a], t.c
		if t.b != inverse {
			steps[i].b = &cells[t.b]
		}
	}
	return steps
}

func (steps boundSteps) forward() {
	for _, t := range steps {
		if t.b == nil {
			t.to.value = t.c / t.a.value
			continue
		}
		t.to.value += t.c * t.a.value * t.b.value
	}
}

func (steps boundSteps) backward() {
	for i := len(steps) - 1; i >= 0; i-- {
		t := steps[i]
		if t.b == nil {
			t.a.derivative -= t.to.derivative * t.to.value / t.a.value
			continue
		}
		x := t.c * t.to.derivative
		t.a.derivative += x * t.b.value
		t.b.derivative += x * t.a.value
	}
}

// newSketch lays out the nodes on which the error probabilities depend. Each
// node is a sum of products of earlier ones, or has none and is a leaf.
func newSketch(loss *Loss, nodes [][]product, leaves int, wrong []int32) *Sketch {
	// A node that is read once, and not multiplied, needs no cell: its reader adds its products.
	const needsCell = 2
	reads := make([]int, len(nodes))
	for _, n := range wrong {
		reads[n] = needsCell
	}
	for n := len(nodes) - 1; n >= leaves; n-- {
		if reads[n] == 0 {
			continue
		}
		for _, p := range nodes[n] {
			switch p.b {
			case one:
				reads[p.a]++
			case inverse:
				reads[p.a], reads[n] = needsCell, needsCell
			default:
				reads[p.a], reads[p.b] = needsCell, needsCell
			}
		}
	}

	s, cellOf := &Sketch{loss: loss}, make([]int32, len(nodes))
	var add func(to int32, scale float64, sum []product)
	add = func(to int32, scale float64, sum []product) {
		for _, p := range sum {
			switch {
			case p.b == inverse:
				s.steps = append(s.steps, step{product{cellOf[p.a], inverse, p.c}, to})
			case p.a == one:
				s.initial[to].value += scale * p.c
			case int(p.a) >= leaves && reads[p.a] < needsCell:
				add(to, scale*p.c, nodes[p.a])
			default:
				s.steps = append(s.steps, step{product{cellOf[p.a], cellOf[p.b], scale * p.c}, to})
			}
		}
	}
	for n, sum := range nodes {
		if n < leaves || reads[n] >= needsCell {
			cellOf[n] = int32(len(s.initial))
			s.initial = append(s.initial, cell{})
			add(cellOf[n], 1, sum)
		}
	}
	s.initial[one].value = 1
	s.schedule()
	for _, n := range wrong {
		s.wrong = append(s.wrong, cellOf[n])
	}
	return s
}

// schedule puts each step as early as its operands allow. Neighbours then seldom
// wait for each other, and the processor works on several at once.
func (s *Sketch) schedule() {
	var rounds [][]step
	ready := make([]int, len(s.initial)) // the round after the last that writes to a cell
	for _, t := range s.steps {
		round := max(ready[t.to], ready[t.a], ready[max(t.b, one)])
		if round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round], ready[t.to] = append(rounds[round], t), round+1
	}
	s.steps = slices.Concat(rounds...)
}
