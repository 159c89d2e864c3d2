package mc

// A guide is a cheap approximation of the density at one n. It steers trajectories,
// and has no say in which are accepted. It stays fixed while draws are kept.
type guide struct {
	newDensity func() Density
	tolerance  float64
}

const (
	// A guide is fitted to at least and at most this many points, and tested on as many others.
	minGuidePoints, maxGuidePoints = 32, 256
	// Tolerances are tried from the first down to the last, each finer by a factor. On
	// Turing machines the first mostly does, and half or twice that is about as fast.
	firstTolerance, lastTolerance, finer = 2e-3, 1e-7, 2.5
	// minAgreement is the acceptance that a guide's errors alone must leave.
	minAgreement = 0.88
	// maxGuidedCost is the share of a move's time above which a guide saves less than its errors lose.
	maxGuidedCost = 0.7
	// minGuidedShare is the share of the ideal acceptance below which a guide has failed in use.
	minGuidedShare = 0.75
)

// fitGuide gives a kernel the coarsest guide that agrees with the density on some
// points, or none if that would save too little.
func (j *Job) fitGuide(k *kernel, points []Point) {
	tolerance := firstTolerance
	if k.guide != nil {
		tolerance = k.guide.tolerance
	}
	k.guide = nil
	// Neighbours in the list are alike, so the test takes its other half.
	half := len(points) / 2
	if half < minGuidePoints {
		return
	}
	count := min(half, maxGuidePoints)
	fitted, others := make([]Point, count), make([]Point, count)
	for i := range count {
		fitted[i], others[i] = points[i*half/count], points[half+i*half/count]
	}
	// A move takes the true density once, and the guide at its other steps.
	affordable := func(cost float64) bool { return 1+(k.steps()-1)*cost <= maxGuidedCost*k.steps() }
	for ; tolerance >= lastTolerance && affordable(0); tolerance /= finer {
		newDensity, cost := j.target.Approximate(j.ctx, k.n, fitted, tolerance)
		if newDensity == nil || !affordable(cost) {
			return
		}
		if agreement(newDensity(), k.n, others) >= minAgreement {
			k.guide = &guide{newDensity, tolerance}
			return
		}
	}
}

// agreement returns the mean acceptance probability of moves between some points,
// if the errors of an approximation were the only ones.
func agreement(approximation Density, n float64, points []Point) (mean float64) {
	p, excesses := NewPoint(len(points[0].U)), make([]float64, len(points))
	for i := range points {
		p.set(&points[i])
		excesses[i] = excess(approximation, n, &p)
	}
	for _, before := range excesses {
		for _, after := range excesses {
			mean += acceptanceOf(after-before) / float64(len(points)*len(points))
		}
	}
	return mean
}

// excess evaluates an approximation at a point, and returns by how much that raises its log density.
func excess(approximation Density, n float64, p *Point) float64 {
	truth := p.LogDensity
	approximation(n, p)
	return p.LogDensity - truth
}

// review drops a guide that lost too many moves in a trial. It may lack a wall that none of its points was near.
func (k *kernel) review(t trial) {
	if t.actual < minGuidedShare*t.ideal {
		k.guide = nil
	}
}
