package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/x/sltgeo/newton"
)

// BenchmarkFacets lists the facets of the Newton polyhedron of random exponents.
// Both programs use all cores.
func BenchmarkFacets(b *testing.B) {
	for _, c := range []struct{ generators, variables, largest int }{
		{100, 8, 10}, {100, 10, 10}, {100, 8, 1000}, {100, 11, 2}, {60, 14, 1}, {2000, 6, 100},
	} {
		b.Run(fmt.Sprintf("generators=%d/variables=%d/largest=%d", c.generators, c.variables, c.largest), func(b *testing.B) {
			rng := rand.New(rand.NewPCG(2, 2))
			var vars []string
			var exponents [][]int
			input := fmt.Sprintf("amb_space %d\ncone %d\n", c.variables+1, c.generators+c.variables)
			for k := range c.variables {
				vars = append(vars, fmt.Sprint("x", k))
				input += strings.Repeat("0 ", k) + "1" + strings.Repeat(" 0", c.variables-k) + "\n"
			}
			for range c.generators {
				s := make([]int, c.variables)
				for k := range s {
					s[k] = rng.IntN(c.largest + 1)
				}
				exponents, input = append(exponents, s), input+strings.Trim(fmt.Sprint(s), "[]")+" 1\n"
			}
			project := filepath.Join(b.TempDir(), "cone")
			if err := os.WriteFile(project+".in", []byte(input+"SupportHyperplanes\n"), 0o600); err != nil {
				b.Fatal(err)
			}
			var facets []newton.Facet
			compare(b, func() time.Duration {
				_, took := run(b, "normaliz", project)
				return took
			}, func() {
				p, err := newton.PolyhedronOfExponents(vars, exponents)
				if err == nil {
					facets, err = p.Facets(b.Context())
				}
				if err != nil {
					b.Fatal(err)
				}
			})
			// The cone over the polyhedron has one more facet, at infinity.
			output, err := os.ReadFile(project + ".out")
			if m := regexp.MustCompile(`(\d+) support hyperplanes`).FindSubmatch(output); m == nil || string(m[1]) != strconv.Itoa(len(facets)+1) {
				b.Fatalf("%d facets, but Normaliz has %q (%v)", len(facets), m, err)
			}
			b.ReportMetric(float64(len(facets)), "facets")
		})
	}
}
