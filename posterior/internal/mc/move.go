package mc

import (
	"math"
	"math/rand/v2"
)

// The transition is Hamiltonian Monte Carlo with a trajectory of random length.
//
// In the metric's variables z, a momentum p is drawn from N(0, I). Leapfrog steps then
// follow the energy |p|²/2 − log density: a kick adds force·time to p, and a drift adds
// p·time to z. The end is accepted with the probability min(1, exp(−rise in energy)).
//
// That is exact for any map that keeps volume, and that is undone by running it with
// the momentum reversed. Kicks and drifts are shears, so they keep volume, and a sequence
// of them that reads the same backwards is undone so. Neither fact needs the force to be
// the gradient of the log density: any function of the position will do, and a wrong
// one only lowers the acceptance. We take two liberties.
//
//   - Between the two ends the force comes from a [guide], which is cheaper.
//   - A large force is cut short. The walls of a posterior rise exponentially in the
//     logits, and a full kick from high on one would give far more energy than the wall
//     holds. A chain would seldom get there, and then stay for long.

const (
	// acceptance is the mean acceptance probability at which the step size is aimed.
	acceptance = 0.83
	// maxKick is about the momentum that a wall may give in one step, which is enough to
	// turn most points round. From 2 to 3 it makes little difference.
	maxKick = 2.5
	// unguided is the share of moves that ignore the guide. They take a chain into, and out
	// of, any region where it is wrong. So however bad the guide, the chain's spectral gap is
	// at least this share of that of a chain without it.
	unguided = 1.0 / 16
)

// A kernel is a transition that leaves the density at n invariant.
type kernel struct {
	n        float64
	metric   *metric
	guide    *guide // or nil, to use the true force throughout
	step     float64
	duration float64 // of a trajectory, on average
	maxSteps float64 // cuts that short if the step is small
}

// steps returns the mean number of steps of a trajectory.
func (k *kernel) steps() float64 { return min(k.duration/k.step, k.maxSteps) }

// An integrator is the working storage of one goroutine.
type integrator struct {
	density     Density
	evaluations int

	guide  *guide
	guided Density // made by that guide

	end                    Point     // of the trajectory so far
	velocity, acceleration []float64 // of u, so A·p and A·force
}

func newIntegrator(density Density, dim int) *integrator {
	return &integrator{
		density: density, end: NewPoint(dim), velocity: make([]float64, dim), acceleration: make([]float64, dim),
	}
}

func (w *integrator) evaluate(density Density, n float64, p *Point) {
	w.evaluations++
	density(n, p)
}

// densityOf returns this goroutine's density for a guide, or the true one for nil.
func (w *integrator) densityOf(g *guide) Density {
	if g == nil {
		return w.density
	}
	if w.guide != g {
		w.guide, w.guided = g, g.newDensity()
	}
	return w.guided
}

// move replaces p by the next point of its chain.
func (w *integrator) move(k *kernel, rng *rand.Rand, p *Point) {
	between := w.densityOf(k.guide)
	if rng.Float64() < unguided {
		between = w.density
	}
	w.moveBy(k, between, rng, p)
}

// moveBy is a move whose force between the ends is that of the given density. It returns
// the rise in energy of its proposal, which it leaves in w.end, or NaN if there is none.
func (w *integrator) moveBy(k *kernel, between Density, rng *rand.Rand, p *Point) (rise float64) {
	momentum := w.acceleration
	for i := range momentum {
		momentum[i] = rng.NormFloat64()
	}
	k.metric.push(w.velocity, momentum)
	// A fixed length would bring some direction back to where it began.
	steps := int(k.steps()*(0.5+rng.Float64()) + rng.Float64())

	w.end.set(p)
	kinetic := w.kick(k, k.step/2)
	for range steps - 1 {
		addScaled(w.end.U, k.step, w.velocity)
		w.evaluate(between, k.n, &w.end)
		if math.IsNaN(w.end.LogDensity) {
			return math.NaN() // as would the move back, so detailed balance holds
		}
		kinetic += w.kick(k, k.step)
	}
	addScaled(w.end.U, k.step, w.velocity)
	w.evaluate(w.density, k.n, &w.end)
	kinetic += w.kick(k, k.step/2)

	rise = kinetic + (p.LogDensity - w.end.LogDensity)
	if rise < rng.ExpFloat64() {
		p.set(&w.end)
	}
	return rise
}

// kick applies the force at w.end for a time t, and returns the rise in |p|²/2.
//
// For the gradient g by u, the force is f = Aᵀ·g, and the rise is t·p·f + t²·|f|²/2.
// Since p·f = velocity·g and |f|² = acceleration·g, one product with a matrix gives all.
func (w *integrator) kick(k *kernel, t float64) float64 {
	g := w.end.Gradient
	k.metric.raise(w.acceleration, g)
	force := math.Sqrt(dot(w.acceleration, g))
	// A wall's force comes on top of the usual one, and in many dimensions at right angles to it.
	limit := math.Hypot(k.metric.force, maxKick/k.step)
	if force > limit {
		t *= limit / force
	}
	rise := t*dot(w.velocity, g) + (t*force)*(t*force)/2
	addScaled(w.velocity, t, w.acceleration)
	return rise
}

// A trial holds the acceptance probability of a move, or the mean of several.
type trial struct {
	actual float64
	// ideal is what it would be if the guide were the true density. The step size is
	// tuned by it, since no smaller step makes up for a guide's errors.
	ideal float64
}

func meanTrial(trials []trial) (mean trial) {
	for _, t := range trials {
		mean.actual += t.actual / float64(len(trials))
		mean.ideal += t.ideal / float64(len(trials))
	}
	return mean
}

// try makes a move for tuning, which never ignores the guide.
func (w *integrator) try(k *kernel, rng *rand.Rand, p *Point) trial {
	between := w.densityOf(k.guide)
	if k.guide == nil {
		accepted := acceptanceOf(w.moveBy(k, between, rng, p))
		return trial{accepted, accepted}
	}
	w.end.set(p)
	before := excess(between, k.n, &w.end)
	rise := w.moveBy(k, between, rng, p)
	after := excess(between, k.n, &w.end)
	return trial{acceptanceOf(rise), acceptanceOf(rise - after + before)}
}

// acceptanceOf returns the probability of accepting a rise in energy, which is 0 for NaN.
func acceptanceOf(rise float64) float64 {
	if math.IsNaN(rise) {
		return 0
	}
	return math.Exp(-max(rise, 0))
}
