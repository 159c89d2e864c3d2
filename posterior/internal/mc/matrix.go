package mc

import "math"

// A matrix is square, and stored by rows.
type matrix [][]float64

func newMatrix(n int) matrix {
	all, m := make([]float64, n*n), make(matrix, n)
	for i := range m {
		m[i] = all[i*n : (i+1)*n]
	}
	return m
}

func identity(n int) matrix {
	m := newMatrix(n)
	for i := range m {
		m[i][i] = 1
	}
	return m
}

func dot(x, y []float64) (sum float64) {
	y = y[:len(x)]
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

// addScaled adds c·x to dst.
func addScaled(dst []float64, c float64, x []float64) {
	x = x[:len(dst)]
	for i := range dst {
		dst[i] += c * x[i]
	}
}

// apply stores m·x. It takes four rows at a time, so that no sum waits for another.
func (m matrix) apply(dst, x []float64) {
	for ; len(m) >= 4; m, dst = m[4:], dst[4:] {
		row0, row1, row2, row3 := m[0][:len(x)], m[1][:len(x)], m[2][:len(x)], m[3][:len(x)]
		var sum0, sum1, sum2, sum3 float64
		for k, entry := range x {
			sum0 += row0[k] * entry
			sum1 += row1[k] * entry
			sum2 += row2[k] * entry
			sum3 += row3[k] * entry
		}
		dst[0], dst[1], dst[2], dst[3] = sum0, sum1, sum2, sum3
	}
	for i, row := range m {
		dst[i] = dot(row, x)
	}
}

func (m matrix) times(o matrix) matrix {
	product := newMatrix(len(m))
	for i, row := range m {
		for j, x := range row {
			addScaled(product[i], x, o[j])
		}
	}
	return product
}

func (m matrix) transpose() matrix {
	t := newMatrix(len(m))
	for i, row := range m {
		for j, x := range row {
			t[j][i] = x
		}
	}
	return t
}

// covariance returns the covariance matrix of count vectors, which at stores.
func covariance(dim, count int, at func(i int, x []float64)) matrix {
	c, x, mean := newMatrix(dim), make([]float64, dim), make([]float64, dim)
	for i := range count {
		at(i, x)
		addScaled(mean, 1/float64(count), x)
	}
	for i := range count {
		at(i, x)
		addScaled(x, -1, mean)
		for j := range c {
			addScaled(c[j][:j+1], x[j]/float64(count), x)
		}
	}
	for i := range c {
		for j := range i {
			c[j][i] = c[i][j]
		}
	}
	return c
}

// cholesky returns the lower triangular L with L·Lᵀ = m, for a positive definite m.
func (m matrix) cholesky() matrix {
	l := newMatrix(len(m))
	for i := range m {
		for j := range i {
			l[i][j] = (m[i][j] - dot(l[i][:j], l[j])) / l[j][j]
		}
		// Rounding must not make the pivot of a nearly singular matrix negative.
		l[i][i] = math.Sqrt(max(m[i][i]-dot(l[i][:i], l[i]), 1e-14*m[i][i]))
	}
	return l
}

// solve replaces x by L⁻¹·x, for a lower triangular L.
func (m matrix) solve(x []float64) {
	for i, row := range m {
		x[i] = (x[i] - dot(row[:i], x)) / row[i]
	}
}

// solveTransposed replaces x by L⁻ᵀ·x, for a lower triangular L.
func (m matrix) solveTransposed(x []float64) {
	for i := len(m) - 1; i >= 0; i-- {
		x[i] /= m[i][i]
		addScaled(x[:i], -x[i], m[i])
	}
}

// orthogonalise rotates pairs of rows until all are orthogonal (one-sided
// Jacobi). That keeps mᵀ·m, so row i ends as σᵢ·vᵢ, for the singular values σ and
// right singular vectors v of m.
func (m matrix) orthogonalise() {
	const (
		cosine    = 1e-3 // a metric needs no more
		maxSweeps = 30   // convergence is quadratic, and takes about 6
	)
	for sweep, rotated := 0, true; rotated && sweep < maxSweeps; sweep++ {
		rotated = false
		for i, x := range m {
			for _, y := range m[:i] {
				xx, yy, xy := dot(x, x), dot(y, y), dot(x, y)
				if math.Abs(xy) <= cosine*math.Sqrt(xx*yy) {
					continue
				}
				rotated = true
				sin, cos := math.Sincos(math.Atan(2*xy/(xx-yy)) / 2)
				for k := range x {
					x[k], y[k] = cos*x[k]+sin*y[k], cos*y[k]-sin*x[k]
				}
			}
		}
	}
}
