package mc

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/x/sltgeo/job"
)

// Annealing is sequential Monte Carlo. Particles start as exact draws from the
// prior and pass through stages of growing n. In each stage they
//
//  1. are carried along a [flow], and weighted by the new density, times the
//     Jacobian of that map, over the old density;
//  2. are resampled by those weights;
//  3. make a Hamiltonian move, which parts the copies.
//
// The product of the stages' mean weights is an unbiased estimate of
// E_prior[exp(−n·loss)], provided that the stages are fixed beforehand. So a pilot
// population chooses them and is thrown away. Then independent islands run through
// them, and their spread gives the errors. Thanks to the flow, the number of stages
// grows like log log n and not like log n.

const (
	pilotSize = 512
	// islands is the least number of them. With fewer, two standard errors would
	// cover noticeably less than 95%.
	islands = 32
	// firstIsland is the number of particles on an island, until that proves too few.
	firstIsland = 64
	// stageEvenness is the effective share of the pilot's particles that a stage must keep.
	stageEvenness = 0.8
	// islandEvenness is the effective share that the islands' weights must have.
	// Below it their distribution is too skewed for its spread to be trusted.
	islandEvenness = 0.6
	// A move lasts half a period of the narrow directions, or takes so many steps. The flow sees to the long ones.
	annealDuration, annealSteps = math.Pi, 10
	// maxStages is several times what a posterior with 200 coordinates needs at n = 10^200.
	maxStages = 2000
	// maxEnergy is the n·loss at which its rounding errors reach about 0.001.
	maxEnergy = 1e11
)

// A stage takes the particles to the density at kernel.n.
type stage struct {
	kernel kernel
	flow   flow
	time   float64 // for which the flow is followed: the growth of log n, or 0 from the prior
}

// A population is some islands of equal size, one after another.
type population struct {
	*Job
	particles, moved []Point
	weights          []float64 // logarithms, of the moved particles
	logWeights       []float64 // by island
}

func (j *Job) newPopulation(islands, size int) (*population, error) {
	count := islands * size
	p := &population{j, make([]Point, count), make([]Point, count), make([]float64, count), make([]float64, islands)}
	return p, j.each(count, func(w *integrator, rng *rand.Rand, i int) {
		p.particles[i], p.moved[i] = NewPoint(j.target.Dim()), NewPoint(j.target.Dim())
		j.target.DrawPrior(rng, p.particles[i].U)
		w.evaluate(w.density, 0, &p.particles[i])
	})
}

// carry is step 1. It leaves the particles as they are, so the pilot can try again.
func (p *population) carry(s *stage) error {
	var logJacobian float64
	for _, rate := range s.flow.rate {
		logJacobian += math.Log1p(s.time * rate)
	}
	return p.each(len(p.particles), func(w *integrator, _ *rand.Rand, i int) {
		from, to := &p.particles[i], &p.moved[i]
		copy(to.U, from.U)
		for k, rate := range s.flow.rate {
			to.U[k] += s.time * (s.flow.shift[k] + rate*from.U[k])
		}
		w.evaluate(w.density, s.kernel.n, to)
		p.weights[i] = to.LogDensity + logJacobian - from.LogDensity
	})
}

// resample is step 2. It is systematic: one random offset, then evenly spaced picks.
func (p *population) resample() {
	size, rng := len(p.particles)/len(p.logWeights), p.newStream()
	for island := range p.logWeights {
		first := island * size
		shares, logMean := normalise(p.weights[first : first+size])
		p.logWeights[island] += logMean
		offset, source, covered := rng.Float64(), 0, shares[0]
		for i := range size {
			for covered <= (float64(i)+offset)/float64(size) && source < size-1 {
				source++
				covered += shares[source]
			}
			p.particles[first+i].set(&p.moved[first+source])
		}
	}
}

// move is step 3.
func (p *population) move(k *kernel) error {
	return p.each(len(p.particles), func(w *integrator, rng *rand.Rand, i int) { w.move(k, rng, &p.particles[i]) })
}

// tune is step 3 for the pilot, which fits the kernel to its particles.
func (p *population) tune(k *kernel) error {
	k.metric = curvatureMetric(p.particles)
	p.fitGuide(k, p.particles)
	trials := make([]trial, len(p.particles))
	err := p.each(len(p.particles), func(w *integrator, rng *rand.Rand, i int) {
		trials[i] = w.try(k, rng, &p.particles[i])
	})
	tried := meanTrial(trials)
	k.review(tried)
	k.step *= math.Exp(1.5 * (tried.ideal - acceptance))
	return err
}

// plan runs the pilot through the sizes, which increase, and returns its stages.
func (j *Job) plan(sizes []float64) ([]stage, error) {
	pilot, err := j.newPopulation(1, pilotSize)
	if err != nil {
		return nil, err
	}
	var stages []stage
	last := stage{kernel: kernel{step: 0.5, duration: annealDuration, maxSteps: annealSteps}, time: 1}
	for _, size := range sizes {
		for last.kernel.n < size {
			if len(stages) == maxStages {
				return nil, stuck(last.kernel.n)
			}
			s, err := pilot.nextStage(last, size)
			if err != nil {
				return nil, err
			}
			pilot.resample()
			if err := pilot.tune(&s.kernel); err != nil {
				return nil, err
			}
			if math.Abs(s.kernel.n*pilot.particles[0].Loss) > maxEnergy {
				return nil, errTooSteep
			}
			stages, last = append(stages, s), s
			job.Report(j.ctx, "stages planned", len(stages), 0)
		}
	}
	return stages, nil
}

var errTooSteep = errors.New("the loss stays away from 0 here, and n times it passes 1e11, which float64 blurs")

func stuck(n float64) error { return fmt.Errorf("%w: annealing is stuck at n = %.3g", ErrNotMixed, n) }

// nextStage carries the pilot as far towards size as keeps its weights even.
func (p *population) nextStage(last stage, size float64) (stage, error) {
	s, from := last, last.kernel.n
	if from == 0 {
		const lift = 1e140 // keeps the square of a tiny loss from underflowing
		energies := make([]float64, len(p.particles))
		for i := range energies {
			energies[i] = p.particles[i].Loss * lift
		}
		// The weights' logarithms then have a standard deviation of 0.4, and so about stageEvenness.
		s.kernel.n, s.time = min(size, 0.4*lift/math.Sqrt(variance(energies))), 0
		return s, p.carry(&s)
	}
	s.flow = fitFlow(from, p.particles)
	s.time = max(1.5*last.time, 0.5)
	for _, rate := range s.flow.rate {
		if rate < 0 {
			s.time = min(s.time, -0.5/rate) // the map must stay invertible
		}
	}
	const maxTries = 40 // the time is then under a millionth of the first try
	for range maxTries {
		s.kernel.n = from * math.Exp(s.time)
		if s.kernel.n >= size {
			s.kernel.n, s.time = size, math.Log(size/from)
		}
		if err := p.carry(&s); err != nil {
			return s, err
		}
		if shares, _ := normalise(p.weights); evenness(shares) >= stageEvenness {
			return s, nil
		}
		s.time *= 0.7
	}
	return s, stuck(from)
}

// settle runs new islands through the stages, and adds them to the draws at each size.
func (j *Job) settle(stages []stage, count, size int, draws []*Draws) error {
	p, err := j.newPopulation(count, size)
	if err != nil {
		return err
	}
	for i := range stages {
		s := &stages[i]
		if err := p.carry(s); err != nil {
			return err
		}
		p.resample()
		if err := p.move(&s.kernel); err != nil {
			return err
		}
		if d := draws[0]; d.N == s.kernel.n {
			copies := make([]Point, len(p.particles))
			for i := range copies {
				copies[i] = p.particles[i].clone()
			}
			d.Groups = slices.AppendSeq(d.Groups, slices.Chunk(copies, size))
			d.LogWeights = append(d.LogWeights, p.logWeights...)
			draws = draws[1:]
		}
		job.Report(j.ctx, "stages annealed", i+1, len(stages))
	}
	return nil
}

// Anneal returns islands of draws at each of the sizes, which are positive and increase.
func (j *Job) Anneal(sizes []float64, goal Goal) ([]*Draws, error) {
	stages, err := j.plan(sizes)
	if err != nil {
		return nil, err
	}
	draws, cost, err := j.mixIslands(stages, sizes)
	if err != nil {
		return nil, err
	}
	for {
		var factor, now float64
		for _, d := range draws {
			f, n := goal.shortfall(d)
			factor, now = max(factor, f), max(now, n)
		}
		if factor <= 1 {
			return draws, nil
		}
		count, size := float64(len(draws[0].Groups)), len(draws[0].Groups[0])
		if err := j.afford((factor-1)*count*cost, factor*count*float64(size*len(sizes))); err != nil {
			return nil, err
		}
		if err := j.settle(stages, int(math.Ceil((now-1)*count)), size, draws); err != nil {
			return nil, err
		}
	}
}

// mixIslands tries ever larger islands until they agree. It also returns the
// evaluations that one of them takes.
func (j *Job) mixIslands(stages []stage, sizes []float64) (draws []*Draws, cost float64, err error) {
	for size := firstIsland; ; size *= 3 {
		if err := j.afford(0, float64(islands*size*len(sizes))); err != nil {
			return nil, 0, err
		}
		draws = nil
		for _, n := range sizes {
			draws = append(draws, &Draws{N: n})
		}
		before := j.Spent()
		if err := j.settle(stages, islands, size, draws); err != nil {
			return nil, 0, err
		}
		failure := agree(draws)
		if failure == nil {
			return draws, float64(j.Spent()-before) / islands, nil
		}
		if err := j.giveUp(failure, 3*(j.Spent()-before)); err != nil {
			return nil, 0, err
		}
	}
}

// agree checks that the islands have found the same weight and the same energy.
func agree(draws []*Draws) error {
	for _, d := range draws {
		if even := evenness(d.Shares()); !(even >= islandEvenness) {
			return fmt.Errorf("%w: at n = %.3g, %d islands of particles count for only %.1f",
				ErrNotMixed, d.N, len(d.Groups), even*float64(len(d.Groups)))
		}
		if err := d.FreeEnergy().Check("the loss"); err != nil {
			return err
		}
	}
	return nil
}
