package mc

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/x/sltgeo/job"
)

// A Goal says when a run is long enough, once it has mixed.
type Goal struct {
	// Of is the estimate whose standard error must be at most StdErr, unless that is 0.
	Of     func(*Draws) Estimate
	StdErr float64
	Draws  int // the least number in all
}

// shortfall returns by what factor the draws must grow, or at most 1, and by what factor to grow them now.
func (g Goal) shortfall(d *Draws) (factor, now float64) {
	factor = float64(g.Draws) / float64(len(d.Groups)*len(d.Groups[0]))
	if g.StdErr == 0 {
		return factor, factor
	}
	stdErr := g.Of(d).StdErr
	if !(stdErr > g.StdErr) {
		return factor, factor
	}
	needed := growth(stdErr, g.StdErr)
	return max(factor, needed), max(factor, min(needed, maxGrowth))
}

const (
	// firstLength is the length of each chain at the first look at its diagnostics.
	firstLength = 128
	// The energy is what most runs are for, and is held to the customary bounds.
	energyRHat, energyESS = 1.01, 400
	// restartRHat is the R̂ above which the draws so far are only a further warm-up.
	restartRHat = 1.15
	// crossings is the duration of a trajectory, as a multiple of [metric.crossing]. A Gaussian
	// forgets its position at π/2. The energy oscillates faster, and gains from a little less.
	crossings = 1.3
	// maxSteps bounds the mean number of steps of a trajectory, far above the 50 that a ridge needs at n = 10^200.
	maxSteps = 512
	// tuneLength is the length of a window after the warm-up. It finds the step size to about 5%.
	tuneLength = 24
)

// warmUp holds the lengths of the windows after each of which the chains pool their
// draws for a new kernel. Each metric lets the next window see further. An early one
// may be far off, so a trajectory has no more steps than its window has moves.
var warmUp = []int{12, 12, 24, 48}

type chains struct {
	*Job
	kernel  kernel
	current []Point
	fitted  int // the length of the chains to which the kernel was fitted
}

// Chains samples the density at n with one Markov chain from each start.
func (j *Job) Chains(n float64, starts [][]float64, goal Goal) (*Draws, error) {
	dim := j.target.Dim()
	first := kernel{n: n, metric: unitMetric(dim), step: 0.2, duration: math.Pi}
	c := &chains{Job: j, kernel: first, current: make([]Point, len(starts))}
	err := j.each(len(starts), func(w *integrator, _ *rand.Rand, i int) {
		c.current[i] = NewPoint(dim)
		copy(c.current[i].U, starts[i])
		w.evaluate(w.density, n, &c.current[i])
	})
	if err != nil {
		return nil, err
	}
	var window [][]Point
	for _, length := range warmUp {
		window, err = c.tune(window, length, float64(length))
		if err != nil {
			return nil, err
		}
	}
	d, err := c.mix(window)
	if err != nil {
		return nil, err
	}
	return d, c.refine(d, goal)
}

// tune fits the kernel to earlier draws, if there are any, and then runs a window
// in which each chain adjusts its step size. It keeps their geometric mean.
func (c *chains) tune(earlier [][]Point, length int, maxSteps float64) ([][]Point, error) {
	c.kernel.maxSteps = maxSteps
	skipped := length / 2 // the way from the starts, which would spoil a metric
	if earlier != nil {
		points := slices.Concat(earlier...)
		c.kernel.metric = modeMetric(points)
		c.kernel.duration = crossings * c.kernel.metric.crossing(points)
		c.fitGuide(&c.kernel, points)
		c.fitted, skipped = len(earlier[0]), 0
	}
	window, logSteps := make([][]Point, len(c.current)), make([]float64, len(c.current))
	trials := make([]trial, len(c.current)*length)
	err := c.each(len(c.current), func(w *integrator, rng *rand.Rand, i int) {
		k := c.kernel
		for t := 0; t < length && c.ctx.Err() == nil; t++ {
			trials[i*length+t] = w.try(&k, rng, &c.current[i])
			// Robbins and Monro's iteration, whose gain falls so that it settles.
			k.step *= math.Exp((trials[i*length+t].ideal - acceptance) * 3 / float64(t+2))
			if t >= skipped {
				window[i] = append(window[i], c.current[i].clone())
			}
		}
		logSteps[i] = math.Log(k.step)
	})
	c.kernel.step = math.Exp(mean(logSteps))
	c.kernel.review(meanTrial(trials))
	return window, err
}

// extend runs each chain of d on to a length.
//
// If that is far, and there are twice the draws that the kernel was fitted to, it first
// fits a better one. The draws so far stay: every kernel keeps the same density, and the
// window between the two, which is thrown away, parts the chains from what was fitted.
func (c *chains) extend(d *Draws, length int) error {
	const round = 128 // the moves between two reports, and two looks at the budget
	if len(d.Groups[0]) >= 2*c.fitted && length >= len(d.Groups[0])+round {
		if _, err := c.tune(d.Groups, tuneLength, maxSteps); err != nil {
			return err
		}
	}
	for have := len(d.Groups[0]); have < length; have = len(d.Groups[0]) {
		err := c.each(len(c.current), func(w *integrator, rng *rand.Rand, i int) {
			for t := have; t < min(have+round, length) && c.ctx.Err() == nil; t++ {
				w.move(&c.kernel, rng, &c.current[i])
				d.Groups[i] = append(d.Groups[i], c.current[i].clone())
			}
		})
		if err != nil {
			return err
		}
		job.Report(c.ctx, "draws", len(d.Groups)*len(d.Groups[0]), len(d.Groups)*length)
	}
	return nil
}

// mix lengthens the chains until the energy and every coordinate have mixed.
func (c *chains) mix(window [][]Point) (*Draws, error) {
	var d *Draws
	for length := firstLength; ; length += length / 2 {
		if window != nil {
			if _, err := c.tune(window, tuneLength, maxSteps); err != nil {
				return nil, err
			}
			d, window = &Draws{N: c.kernel.n, Groups: make([][]Point, len(c.current))}, nil
		}
		before := c.Spent()
		if err := c.extend(d, length); err != nil {
			return nil, err
		}
		worst, failure := d.diagnose()
		if failure == nil {
			return d, nil
		}
		if err := c.giveUp(failure, 2*(c.Spent()-before)); err != nil {
			return nil, err
		}
		if c.afford(0, float64(2*length*len(c.current))) != nil {
			return nil, failure
		}
		if worst > restartRHat {
			window = d.Groups
		}
	}
}

// diagnose returns the largest R̂, and the first diagnostic that fails.
func (d *Draws) diagnose() (worst float64, failure error) {
	e := d.Mean(d.Series(d.EnergyAt))
	worst, failure = e.RHat, e.check("the loss", energyRHat, energyESS)
	for k := range d.Groups[0][0].U {
		e := d.Mean(d.Series(func(p *Point) float64 { return p.U[k] }))
		// The logarithm of a mass follows only the lower tail of its logit, where one long stay counts for more.
		lower := d.Series(func(p *Point) float64 { return min(p.U[k], 0) })
		e.ESS = min(e.ESS, effectiveSize(lower))
		worst = max(worst, e.RHat)
		if failure == nil {
			// Stricter than Check, so that functions of the coordinates pass that.
			failure = e.check(fmt.Sprint("the coordinate at index ", k), (1+MaxRHat)/2, 2*MinESS)
		}
	}
	return worst, failure
}

// refine lengthens chains that have mixed until they meet the goal.
func (c *chains) refine(d *Draws, goal Goal) error {
	for {
		factor, now := goal.shortfall(d)
		if factor <= 1 {
			return nil
		}
		length := float64(len(d.Groups[0]))
		// What was spent includes the warm-up, so half of it is a low guess at the cost of the draws.
		if err := c.afford((factor-1)*float64(c.Spent())/2, factor*length*float64(len(d.Groups))); err != nil {
			return err
		}
		if err := c.extend(d, int(math.Ceil(length*now))); err != nil {
			return err
		}
	}
}
