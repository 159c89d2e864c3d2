package lp

import (
	"context"
	"math"
	"slices"

	"github.com/x/sltgeo/job"
)

// An approach runs the proximal method with an oracle, in rounds: the oracle gives
// rows that the centre violates, and the centre moves. The rows of the proximal
// method are those of the solver, in their order.
//
// It mostly converges at a linear rate. Where it stalls, the simplex method may or may
// not be near the end, so the two take turns. Each turn of the simplex method starts
// afresh from the proximal point and may cost about as much as all rounds so far. The
// last has no limit, so the result never depends on convergence.
type approach struct {
	*proximal
	solver   *Solver
	penalty  float64 // for the oracle
	rounds   int
	turns    int
	accuracy float64 // at which a turn ends in any case

	compression
	stays []bool
}

const (
	firstAccuracy = 1e-7 // a crossover from there needs few pivots, and floats have some digits left
	// A turn also ends if the error is below roughAccuracy, but has not fallen tenfold
	// in stallRounds rounds; if it has been below coarseAccuracy, but has not fallen tenfold
	// in the later half of all rounds; and if it has taken mostRounds.
	roughAccuracy, coarseAccuracy = 1e-4, 1e-2
	stallRounds                   = 15
	mostRounds                    = 1000
	lastTurn                      = 5

	pivotsPerRound = 12  // about as dear, on programs of all sizes
	leastPivots    = 600 // that a turn allows
)

func (s *Solver) newApproach(start *Start) (*approach, error) {
	p := &approach{proximal: newProximal(s.guide.cost), solver: s, penalty: 1.0 / 4096, accuracy: firstAccuracy}
	if start == nil {
		return p, nil
	}
	if err := s.add(start.Cuts); err != nil {
		return nil, err
	}
	copy(p.centre, start.Point)
	p.takeRows()
	for i, y := range start.Y {
		p.rows[i].y = y
	}
	return p, nil
}

// takeRows adds the solver's new rows, and returns their gaps that are positive.
func (p *approach) takeRows() (gaps []float64) {
	s := p.solver
	for i := s.d + len(p.rows); i < len(s.rows); i++ {
		first := len(p.terms)
		p.add(s.guide.row(i), s.guide.constraints[i].side, 0)
		row, r := p.terms[first:], &p.rows[len(p.rows)-1]
		p.compress(row, &r.side, s.guide.constraints[i].shift)
		if gap := r.side - dot(row, p.centre); gap > 0 {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// run takes one turn, and sets the allowance for that of the simplex method.
func (p *approach) run(ctx context.Context) error {
	p.turns++
	if p.turns > 1 && !p.beginCompression() {
		p.accuracy /= 10
	}
	first, mark, markedAt := p.rounds, math.Inf(1), p.rounds
	converged := false
	for !converged && p.rounds < first+mostRounds {
		residual, err := p.advance(ctx)
		if err != nil {
			return err
		}
		if residual < mark/10 {
			mark, markedAt = residual, p.rounds
		}
		// A later turn is at least half as long as all before, so that turns are few.
		slow := residual < roughAccuracy && p.rounds > markedAt+stallRounds
		stuck := mark < coarseAccuracy && p.rounds > 2*markedAt+stallRounds
		stalled := (slow || stuck) && 2*p.rounds > 3*first
		converged = residual < p.accuracy && (p.turns == 1 || p.rounds > first+stallRounds)
		if math.IsNaN(residual) { // something has overflowed, and the oracle must not see it
			p.turns = lastTurn
			break
		}
		if stalled {
			break
		}
	}
	switch {
	case p.turns == lastTurn, converged && p.bits > 0: // more rounds would not help
		p.solver.allow(unlimited)
	case p.solver.turnPivots != 0:
		p.solver.allow(p.solver.turnPivots)
	default:
		p.solver.allow(leastPivots + pivotsPerRound*p.rounds)
	}
	return nil
}

// advance makes one round, and returns about how far the point is from an optimum.
func (p *approach) advance(ctx context.Context) (residual float64, err error) {
	p.rounds++
	job.Report(ctx, "rounds of cuts", p.rounds, 0)
	if _, err := p.solver.guess(ctx, p.centre, p.penalty); err != nil {
		return 0, err
	}
	gaps := p.takeRows()
	if p.bits > 0 && p.rounds%2 == 0 {
		if _, err := p.solver.guess(ctx, p.expand(p.centre), 0); err != nil {
			return 0, err
		}
		p.takeRows()
	}
	var sum, squares, worst float64
	for _, gap := range gaps {
		sum, squares, worst = sum+gap, squares+gap*gap, max(worst, gap)
	}
	p.round(math.Sqrt(squares))
	p.stays = p.purge(p.stays[:0])
	p.solver.retain(p.stays)
	// The penalty hides gaps of about its size, and a sum of reduced costs is a looser
	// measure than one of gaps.
	residual = max(p.primalResidual, worst, 10*p.penalty, p.dualResidual/100)

	// A penalty of a third of the usual gap admits only short rows, which gain the most.
	if len(gaps) > 0 {
		p.penalty = math.Sqrt(p.penalty * 0.3 * sum / float64(len(gaps)))
	} else {
		p.penalty = max(p.penalty/16, p.accuracy/1000)
	}
	return residual, ctx.Err()
}

// A row such as 2^40·a_1 + a_2 ≥ 1 makes a_1 tiny. Rows like a_1 + a_3 + a_4 ≥ 1 then
// pose a second program, as large as the first, in differences that floats do not show.
// Its optimal basis is the same for all large enough exponents. So once the first is
// solved, the huge entries of the variables at zero are divided by a common factor that
// brings them to about 2^compressedBits, and the rounds go on. The crossover uses only
// the multipliers of that stand-in, and the true rows.
type compression struct {
	bits int    // of the factor; 0 if there is none
	tiny []bool // by variable
}

const (
	compressedBits = 14
	hugeBits       = 24 // entries below this length need no compression
)

// beginCompression chooses the factor from the huge rows that the simplex method has
// found, and reports whether it did. It does so only once.
func (p *approach) beginCompression() bool {
	var shifts []int
	for _, c := range p.solver.guide.constraints[p.solver.d+len(p.rows):] {
		if c.shift >= hugeBits {
			shifts = append(shifts, c.shift)
		}
	}
	if p.bits > 0 || len(shifts) == 0 {
		return false
	}
	slices.Sort(shifts)
	p.bits, p.step = shifts[len(shifts)/2]-compressedBits, firstStep
	for _, a := range p.centre {
		p.tiny = append(p.tiny, a < firstAccuracy)
	}
	return true
}

// compress changes a row that has been divided by 2^shift into its stand-in.
func (c *compression) compress(row []term, side *float64, shift int) {
	bits := min(c.bits, shift-compressedBits/2)
	if bits <= 0 || shift < hugeBits {
		return
	}
	// The tiny variables keep their entries, so that the multiplier keeps its meaning.
	*side = ldexp(*side, bits)
	for n, t := range row {
		if !c.tiny[t.col] {
			row[n].val = min(ldexp(t.val, bits), 2)
		}
	}
}

// expand returns a point at which the true huge rows are in about the order of their
// stand-ins at a. The other variables rise by more than the tiny ones can have lost, so
// that no other row is violated, and the tiny ones fall a little more, so that these are.
func (c *compression) expand(a []float64) []float64 {
	const margin = 16.0 / (1 << compressedBits)
	out := slices.Clone(a)
	for k, tiny := range c.tiny {
		if tiny {
			out[k] = ldexp(a[k], -c.bits) * (1 - 4*margin)
		} else {
			out[k] += margin
		}
	}
	return out
}
