package lp

import (
	"math"
	"slices"
)

// The proximal point method replaces the program by a sequence of subproblems,
//
//	minimise c·a + Σ (a_k − centre_k)²/(2·w_k)  subject to  a ≥ 0 and the rows,
//
// each centred at the solution of the one before. For multipliers y ≥ 0, the
// Lagrangian is least at
//
//	a_k = max(0, z_k),  where  z_k = centre_k + w_k·(Σ y_i·s_ik − c_k).
//
// So a variable rises while its rows carry more than its cost, and falls while they
// carry less. The dual function's slope in y_i is the row's gap, side_i − s_i·a, and
// its curvature is at most Σ w_k·s_ik². Hildreth's method sweeps over the rows and
// moves each y_i by the quotient of the two, but not below 0.
//
// A sweep costs as much as reading the rows, and a few are enough before the centre
// moves. Unlike a vertex, the point stays near where the oracle was last asked, and
// the multipliers spread over all the rows that are tight.

const (
	// The steps are w_k = step·boost_k·(centre_k + floor)/c_k, so that a variable moves
	// by a share of its size, but one at zero can still rise.
	firstStep = 0.05
	floor     = 0.01
	// Too long a step leaves the sweeps far from the subproblem's solution, and one
	// that is too short moves little. It changes by this factor in a round.
	stepChange          = 1.3
	leastStep, mostStep = 1e-7, 1e6 // beyond these, z_k loses one of its two parts to rounding
	mostBoost           = 30
	patientRounds       = 4 // in which the gaps mostly halve

	overRelaxation = 1.3 // as in successive over-relaxation; anything below 2 converges
	movesPerRound  = 4
	// A step becomes short when the sweeps lag, so there are then more of them, up to this factor.
	sweepsPerMove, mostSweepFactor = 4, 32
)

// A proximal is the state of the method.
type proximal struct {
	cost   []float64
	centre []float64
	step   float64
	boost  []float64 // by variable
	cells  []cell    // by variable
	rows   []workingRow
	terms  []term  // of the rows, in their order
	active []int32 // the rows of the next sweep

	before, moved []float64 // the centre before the last round, and its change in it
	// The Euclidean norms of the last sweep's gaps, where a multiplier moved, and of the
	// last move's reduced costs, where a variable moved.
	primalResidual, dualResidual float64
	// The rounds since the first of those was last halved or outdone by new rows, and its value then.
	waited int
	mark   float64
}

// A cell keeps together what a sweep reads of a variable.
type cell struct{ z, w float64 }

type workingRow struct {
	side, y    float64
	gain       float64 // the change of y for a gap of 1; 0 until this move needs it
	start, end int32   // of its terms
	idle       int32   // rounds without a multiplier
}

// positive returns max(x, 0) without a branch.
func positive(x float64) float64 {
	b := math.Float64bits(x)
	return math.Float64frombits(b &^ uint64(int64(b)>>63))
}

// newProximal starts without rows, at (½, …, ½).
func newProximal(cost []float64) *proximal {
	d := len(cost)
	return &proximal{
		cost: cost, centre: slices.Repeat([]float64{0.5}, d), step: firstStep,
		boost: slices.Repeat([]float64{1}, d), cells: make([]cell, d), moved: make([]float64, d),
	}
}

func (p *proximal) add(terms []term, side, y float64) {
	p.terms = append(p.terms, terms...)
	end := int32(len(p.terms))
	p.rows = append(p.rows, workingRow{side: side, y: y, start: end - int32(len(terms)), end: end})
}

// move solves one subproblem roughly, and moves the centre there.
func (p *proximal) move() {
	cells := p.cells
	for k, c := range p.cost {
		cells[k] = cell{-c, p.step * p.boost[k] * (p.centre[k] + floor) / c}
	}
	p.active = p.active[:0]
	for i := range p.rows {
		r := &p.rows[i]
		r.gain, p.active = 0, append(p.active, int32(i))
		if r.y > 0 {
			for _, t := range p.terms[r.start:r.end] {
				cells[t.col].z += r.y * t.val
			}
		}
	}
	for k := range cells {
		cells[k].z = p.centre[k] + cells[k].w*cells[k].z
	}
	for range int(sweepsPerMove * min(max(1, firstStep/p.step), mostSweepFactor)) {
		p.sweep()
	}
	squares := 0.0
	for k, c := range cells {
		residual := (positive(c.z) - p.centre[k]) / (c.w * p.cost[k])
		squares += residual * residual
		p.centre[k] = positive(c.z)
	}
	p.dualResidual = math.Sqrt(squares)
}

// sweep goes over the active rows. One that has no multiplier and wants none rests until
// the next move.
func (p *proximal) sweep() {
	cells, active, squares := p.cells, p.active[:0], 0.0
	for _, i := range p.active {
		r := &p.rows[i]
		row, gap := p.terms[r.start:r.end], r.side
		for _, t := range row {
			gap -= t.val * positive(cells[t.col].z)
		}
		if r.y == 0 && gap <= 0 {
			continue
		}
		active = append(active, i)
		if r.gain == 0 {
			curvature := 0.0
			for _, t := range row {
				curvature += t.val * t.val * cells[t.col].w
			}
			r.gain = overRelaxation / curvature
		}
		y := positive(r.y + gap*r.gain)
		change := y - r.y
		r.y = y
		squares += gap * change / r.gain
		for _, t := range row {
			c := &cells[t.col]
			c.z += change * t.val * c.w
		}
	}
	p.active, p.primalResidual = active, math.Sqrt(squares)
}

// round makes some moves and adapts the steps. depth is the norm of the gaps that
// the newest rows came with.
func (p *proximal) round(depth float64) {
	p.before = append(p.before[:0], p.centre...)
	for range movesPerRound {
		p.move()
	}
	squares := 0.0
	for k, last := range p.moved {
		move := p.centre[k] - p.before[k]
		squares += move * move
		if move*last > 0.7*last*last { // it keeps its direction and most of its speed
			p.boost[k] = min(mostBoost, p.boost[k]*stepChange)
		} else {
			p.boost[k] = max(1, p.boost[k]/2)
		}
		p.moved[k] = move
	}
	movement := math.Sqrt(squares)
	p.waited++
	if p.primalResidual <= max(depth, p.mark/2) {
		p.waited, p.mark = 0, p.primalResidual
	}
	// Either the point waits for the multipliers, or neither they nor new rows hold it back.
	// A step that has become short need not wait for the second. A point that swings to and
	// fro moves much, but then gaps that do not close show that it waits.
	lagging := p.primalResidual > movement || p.waited > patientRounds
	coasting := p.primalResidual+depth/10 < movement/10
	recovering := p.step < firstStep && p.primalResidual < movement/4
	switch {
	case lagging:
		p.step = max(p.step/stepChange, leastStep)
	case coasting, recovering:
		p.step = min(p.step*stepChange, mostStep)
	}
}

// idleRounds is how long a row is kept without a multiplier. Below about ten, the
// oracle spends its time finding the same rows again.
const idleRounds = 14

// purge drops the rows that have long been idle, and appends to stays which remain.
func (p *proximal) purge(stays []bool) []bool {
	rows, terms := p.rows[:0], p.terms[:0]
	for _, r := range p.rows {
		row := p.terms[r.start:r.end]
		r.idle++
		if r.y > 0 {
			r.idle = 0
		}
		stays = append(stays, r.idle < idleRounds)
		if r.idle < idleRounds {
			terms = append(terms, row...)
			r.start, r.end = int32(len(terms)-len(row)), int32(len(terms))
			rows = append(rows, r)
		}
	}
	p.rows, p.terms = rows, terms
	return stays
}

// support returns how many multipliers and how many variables are positive.
func (p *proximal) support() (rows, variables int) {
	for _, r := range p.rows {
		if r.y > 0 {
			rows++
		}
	}
	for _, a := range p.centre {
		if a > 0 {
			variables++
		}
	}
	return rows, variables
}
