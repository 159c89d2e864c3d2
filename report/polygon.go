package report

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/text/store"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/syndrome"
)

// maxPolygonPoints bounds the minimal weights, at any gate, on a face that the
// report chose itself. A picture could not tell more of them apart.
const maxPolygonPoints = 256

// polygonCoordinates picks two coordinates: those of the determining weight of
// least degree in just two, or else the first two of any such weights.
func (g *geometry) polygonCoordinates() []string {
	var best, first []string
	var least *big.Int
	for _, c := range g.Certificate.Constraints {
		w := c.Weight
		for _, p := range w {
			if len(first) < 2 && !slices.Contains(first, p.Coordinate) {
				first = append(first, p.Coordinate)
			}
		}
		if len(w) != 2 {
			continue
		}
		degree := new(big.Int).Add(w[0].Exponent, w[1].Exponent)
		if least == nil || degree.Cmp(least) < 0 {
			best, least = []string{w[0].Coordinate, w[1].Coordinate}, degree
		}
	}
	if best == nil {
		return first
	}
	return best
}

func (g *geometry) addPolygon(ctx context.Context, s *subject) error {
	var names []string
	if s.polygon != nil {
		names = s.polygon[:]
	} else {
		names = g.polygonCoordinates()
		if len(names) < 2 {
			return nil
		}
		if err := s.affordSlots(); err != nil {
			return err
		}
		limits := job.LimitsOf(ctx)
		limits.Weights = min(limits.Weights, maxPolygonPoints)
		ctx = job.WithLimits(ctx, limits)
	}
	face, err := s.model.Face(names...)
	if err != nil {
		return err
	}
	weights, err := face.AllMinimalWeights(ctx)
	switch {
	case err != nil:
		return err
	case len(weights) > 0:
		g.Polygon, err = newPolygon(ctx, face, weights)
		return err
	case s.polygon != nil:
		return fmt.Errorf("on the face of %s and %s, H has no polygon: %w", names[0], names[1], syndrome.ErrNeverWrong)
	}
	return nil
}

func newPolygon(ctx context.Context, face *syndrome.Model, weights []syndrome.Weight) (*polygon, error) {
	names := [2]string{face.Coordinates()[0].Name, face.Coordinates()[1].Name}
	var exponents [][]int
	for _, w := range weights {
		x, y := w.Count(names[0]).Int64(), w.Count(names[1]).Int64() // minimal weights are below 2^61
		exponents = append(exponents, []int{2 * int(x), 2 * int(y)})
	}
	polyhedron, err := newton.PolyhedronOfExponents(names[:], exponents)
	if err != nil {
		return nil, err
	}
	vertices, err := polyhedron.Vertices(ctx)
	if err != nil {
		return nil, err
	}
	t, err := newton.LearningCoefficient(ctx, face)
	if err != nil {
		return nil, err
	}
	return &polygon{names, leftToRight(exponents), leftToRight(vertices), pairOf(t)}, nil
}

func leftToRight(points [][]int) [][2]store.Int {
	out := make([][2]store.Int, len(points))
	for i, p := range points {
		out[i] = [2]store.Int{storedInt(big.NewInt(int64(p[0]))), storedInt(big.NewInt(int64(p[1])))}
	}
	slices.SortFunc(out, func(a, b [2]store.Int) int { return a[0].Cmp(b[0].Int) })
	return out
}
