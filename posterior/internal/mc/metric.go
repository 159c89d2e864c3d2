package mc

import (
	"math"
	"slices"
)

// A metric is a linear change of variables u = A·z under which the density is nearly round.
type metric struct {
	scale        []float64 // the diagonal of A, if it has nothing else
	root, square matrix    // otherwise A and A·Aᵀ
	force        float64   // the usual length of the gradient by z
}

// maxDense is the largest dimension with dense matrices. Beyond it their d³
// operations outweigh the draws that they are fitted to.
const maxDense = 256

func unitMetric(dim int) *metric {
	return &metric{scale: slices.Repeat([]float64{1}, dim), force: math.Sqrt(float64(dim))}
}

// newMetric returns the metric of some points with A = diag(scale)·rowsᵀ, or diag(scale) if rows is nil.
func newMetric(points []Point, scale []float64, rows matrix) *metric {
	m := &metric{scale: scale}
	if rows != nil {
		root := rows.transpose()
		for k, row := range root {
			for i := range row {
				row[i] *= scale[k]
			}
		}
		m = &metric{root: root, square: root.times(root.transpose())}
	}
	raised, squares := make([]float64, len(scale)), 0.0
	for _, p := range points {
		m.raise(raised, p.Gradient)
		squares += dot(raised, p.Gradient)
	}
	m.force = math.Sqrt(squares / float64(len(points)))
	return m
}

// push stores A·z.
func (m *metric) push(u, z []float64) {
	m.root.apply(u, z)
	for k, s := range m.scale {
		u[k] = s * z[k]
	}
}

// raise stores A·Aᵀ·g, which is the gradient by z as a vector in u.
func (m *metric) raise(u, g []float64) {
	m.square.apply(u, g)
	for k, s := range m.scale {
		u[k] = s * s * g[k]
	}
}

// crossing returns the longest time that a coordinate takes to cross its standard
// deviation among some points, if each entry of z changes at a rate of about 1.
func (m *metric) crossing(points []Point) (longest float64) {
	_, deviations := moments(points, position)
	for k, row := range m.square {
		longest = max(longest, deviations[k]/math.Sqrt(row[k]))
	}
	for k, s := range m.scale {
		longest = max(longest, deviations[k]/s)
	}
	return longest
}

// moments returns the mean and the standard deviation of each entry of a vector.
func moments(points []Point, of func(p *Point) []float64) (mean, deviation []float64) {
	dim, share := len(points[0].U), 1/float64(len(points))
	mean, deviation = make([]float64, dim), make([]float64, dim)
	for i := range points {
		addScaled(mean, share, of(&points[i]))
	}
	for i := range points {
		for k, x := range of(&points[i]) {
			deviation[k] += share * (x - mean[k]) * (x - mean[k])
		}
	}
	for k, variance := range deviation {
		deviation[k] = max(math.Sqrt(variance), 1e-12) // not zero, even if no point has moved
	}
	return mean, deviation
}

func position(p *Point) []float64 { return p.U }
func gradient(p *Point) []float64 { return p.Gradient }

// scaledCovariance returns the covariance of a vector whose entries are
// multiplied by scale^power. It adds to the diagonal the size of the noise in the
// eigenvalues, so that a direction with too few points keeps the diagonal metric.
func scaledCovariance(points []Point, of func(p *Point) []float64, scale []float64, power float64) matrix {
	factors := make([]float64, len(scale))
	for k, s := range scale {
		factors[k] = math.Pow(s, power)
	}
	c := covariance(len(scale), len(points), func(i int, x []float64) {
		for k, entry := range of(&points[i]) {
			x[k] = entry * factors[k]
		}
	})
	for k := range c {
		c[k][k] += 2 * float64(len(c)) / float64(len(points))
	}
	return c
}

// modeMetric fits a metric to points of one mode.
//
// Let C and G be the covariances of the positions and of the gradients. For a
// Gaussian, C = G⁻¹ is the ideal A·Aᵀ. Along a flat stretch of length L between two
// walls, C is about L² and G⁻¹ about L; steps fit for C would all end deep in a wall.
// This takes their geometric mean Σ, the solution of Σ·G·Σ = C, which gives the
// positions and the gradients in z the same covariance.
//
// With G = L·Lᵀ and Lᵀ·C·L = V·S²·Vᵀ it is A = L⁻ᵀ·V·S^½.
func modeMetric(points []Point) *metric {
	_, scale := moments(points, position)
	_, steepness := moments(points, gradient)
	for k := range scale {
		scale[k] = math.Sqrt(scale[k] / steepness[k])
	}
	if len(scale) > maxDense {
		return newMetric(points, scale, nil)
	}
	l := scaledCovariance(points, gradient, scale, 1).cholesky()
	rows := scaledCovariance(points, position, scale, -1).cholesky().transpose().times(l)
	rows.orthogonalise()
	for _, row := range rows { // from σ·v to σ^½·L⁻ᵀ·v
		shrink := math.Pow(dot(row, row), -0.25)
		for k := range row {
			row[k] *= shrink
		}
		l.solveTransposed(row)
	}
	return newMetric(points, scale, rows)
}

// curvatureMetric fits A·Aᵀ = G⁻¹ to points of any number of modes. G is the mean
// Hessian of −log density, which does not see the distances between the modes.
func curvatureMetric(points []Point) *metric {
	_, scale := moments(points, gradient)
	for k := range scale {
		scale[k] = 1 / scale[k]
	}
	if len(scale) > maxDense {
		return newMetric(points, scale, nil)
	}
	l, rows := scaledCovariance(points, gradient, scale, 1).cholesky(), identity(len(scale))
	for _, row := range rows {
		l.solveTransposed(row)
	}
	return newMetric(points, scale, rows)
}
