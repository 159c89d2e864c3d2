package lp

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/job"
)

func uniform(d int) []*big.Rat { return slices.Repeat([]*big.Rat{big.NewRat(1, 1)}, d) }

// random returns n rows, each in lo to hi of the d variables.
func random(rng *rand.Rand, d, n, lo, hi int, entry func() *big.Int) Problem {
	p := Problem{Cost: uniform(d), Rows: make([]linalg.Row, n)}
	for i := range p.Rows {
		for _, k := range rng.Perm(d)[:min(d, lo+rng.IntN(hi-lo+1))] {
			p.Rows[i] = append(p.Rows[i], linalg.Entry{Col: k, Val: entry()})
		}
	}
	return p
}

// certify checks, by duality and rank, that s is the whole truth about p.
func certify(t *testing.T, p Problem, s *Solution) {
	t.Helper()
	d := len(p.Cost)
	var lifted, equations []linalg.Row
	var z, scratch big.Int
	for _, a := range s.Points {
		sum, row := new(big.Rat), linalg.Row{{Col: d, Val: a.Den}}
		for k, x := range a.Rats() {
			if x.Sign() < 0 || x.Sign() > 0 && s.Points[0].Num[k].Sign() == 0 {
				t.Fatalf("%v: cost %d is %v", p, k, x)
			} else if x.Sign() > 0 {
				row = append(row, linalg.Entry{Col: k, Val: &a.Num[k]})
			}
			sum.Add(sum, x.Mul(x, p.Cost[k]))
		}
		if sum.Cmp(s.Value) != 0 || slices.ContainsFunc(p.Rows, func(r linalg.Row) bool { return r.Dot(&z, &scratch, a.Num).Cmp(a.Den) < 0 }) {
			t.Fatalf("%v: the point %v is not feasible with value %v", p, a.Rats(), s.Value)
		}
		lifted = append(lifted, row)
	}
	sum, loads := new(big.Rat), make([]big.Rat, d)
	for _, y := range s.Dual {
		if y.Y.Sign() <= 0 {
			t.Fatalf("%v: multiplier %v", p, y)
		}
		sum.Add(sum, y.Y)
		for _, e := range y.Cut.Row {
			loads[e.Col].Add(&loads[e.Col], new(big.Rat).Mul(y.Y, new(big.Rat).SetInt(e.Val)))
		}
		equations = append(equations, y.Cut.Row)
	}
	for k, c := range p.Cost {
		if order := loads[k].Cmp(c); order > 0 {
			t.Fatalf("%v: the dual overloads %d", p, k)
		} else if order < 0 {
			equations = append(equations, linalg.Row{{Col: k, Val: one}})
		}
	}
	m := len(s.Points)
	primal, dual := fixture.Must(linalg.Rank(t.Context(), lifted, d+1)), fixture.Must(linalg.Rank(t.Context(), equations, d))
	if sum.Cmp(s.Value) != 0 || primal != m || dual != d-m+1 {
		t.Fatalf("%v: value %v with dual %v; %d points of rank %d; equations of rank %d", p, s.Value, sum, m, primal, dual)
	}
}

// A stingy oracle hands out the first violated row of its list, and guesses at random.
type stingy struct {
	rows []linalg.Row
	rng  *rand.Rand
}

func (o *stingy) Guess(context.Context, []float64, float64) ([]Cut, error) {
	if len(o.rows) == 0 {
		return nil, nil
	}
	return []Cut{{Row: o.rows[o.rng.IntN(len(o.rows))]}}, nil
}

func (o *stingy) Separate(_ context.Context, points []linalg.Vector, _ bool) ([]Cut, error) {
	for _, r := range o.rows {
		for _, a := range points {
			if r.Dot(new(big.Int), new(big.Int), a.Num).Cmp(a.Den) < 0 {
				return []Cut{{Row: r}}, nil
			}
		}
	}
	return nil, nil
}

func TestRandomProgramsHaveCertifiedSolutions(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 3))
	near := func(bits ...uint) func() *big.Int {
		return func() *big.Int {
			x := new(big.Int).Lsh(one, bits[rng.IntN(len(bits))])
			return x.Add(x, big.NewInt(rng.Int64N(3)))
		}
	}
	guided, plain := new(Solver), &Solver{unguided: true}
	for _, family := range []struct {
		name   string
		trials int
		entry  func() *big.Int
	}{
		{"zeros and ones", 300, func() *big.Int { return one }},
		{"small", 300, near(0)},
		{"near ties", 150, near(42)},
		{"ties beyond float64", 150, near(70)},
		{"many scales", 100, near(0, 0, 42, 64, 420)},
		{"beyond the range of float64", 15, near(0, 1100)},
	} {
		t.Run(family.name, func(t *testing.T) {
			if testing.Short() {
				family.trials /= 8
			}
			for i := range family.trials {
				d := 1 + rng.IntN(9)
				p := random(rng, d, rng.IntN(3*d), 1+i%2, 4, family.entry)
				for k := 0; k < d && i%3 == 0; k++ {
					p.Cost[k] = big.NewRat(1+rng.Int64N(3), 1+rng.Int64N(3))
				}
				for _, solver := range []*Solver{guided, plain} {
					s := fixture.Must(solver.Solve(t.Context(), p))
					certify(t, p, s)
					for _, r := range p.Rows {
						tight := func(a linalg.Vector) bool { return r.Dot(new(big.Int), new(big.Int), a.Num).Cmp(a.Den) == 0 }
						if tight(s.Points[0]) && slices.ContainsFunc(s.Points, func(a linalg.Vector) bool { return !tight(a) }) {
							t.Fatalf("%v: the first point is not in the relative interior", p)
						}
					}
				}
				// The simplex method alone, after the proximal method, after all its turns, and in exact pivots
				// between which the oracle is asked.
				for n, solver := range []*Solver{
					guided, {alwaysLarge: true}, {alwaysLarge: true, turnPivots: 1}, {alwaysLarge: true, unguided: true, levels: 1},
				} {
					if i%(1+7*n*n) == 0 {
						certify(t, p, fixture.Must(solver.Solve(t.Context(), Problem{Cost: p.Cost, Oracle: &stingy{p.Rows, rng}})))
					}
				}
			}
		})
	}
}

// The exact method must recover from whatever basis the guide has, be it singular or far
// from y ≥ 0, and whatever multipliers it holds.
func TestExactMethodStartsAnywhere(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 5))
	for trial := range 600 {
		d := 1 + rng.IntN(6)
		p := random(rng, d, 3*d, 1, 4, func() *big.Int { return big.NewInt(1 + rng.Int64N(3)) })
		want := fixture.Must(Solve(t.Context(), p)).Value
		s := Solver{unguided: trial%2 == 0}
		if err := s.reset(p); err != nil {
			t.Fatal(err)
		}
		g, order := &s.guide, rng.Perm(4*d)
		for _, i := range order[d:] {
			if i >= d && rng.IntN(2) == 0 {
				g.constraints[i].held = 1.0 / 64 // so little that the bounds keep y ≥ 0
			}
		}
		s.safe = g.proposal()
		if trial%4 == 1 {
			g.load(t.Context(), order[:d])
			g.locate()
		} else { // rounding has hidden from the guide what its basis is
			copy(g.basis, order[:d])
			for i := range g.constraints {
				g.constraints[i].absent = true
			}
		}
		v := fixture.Must(s.optimise(t.Context(), s.sides, unlimited, nil))
		if got := s.value(v.a); got.Cmp(want) != 0 {
			t.Fatalf("%v: value %v, want %v", p, got, want)
		}
	}
}

// All products of k out of d variables are tight at the one optimum 1/k, and
// each pair in a complete bipartite graph on a whole segment.
func TestDegeneratePrograms(t *testing.T) {
	subsets, bipartite := Problem{Cost: uniform(10)}, Problem{Cost: uniform(24)}
	for set := range 1 << 10 {
		var r linalg.Row
		for k := range 10 {
			if set>>k&1 != 0 {
				r = append(r, linalg.Entry{Col: k, Val: one})
			}
		}
		if len(r) == 4 {
			subsets.Rows = append(subsets.Rows, r, r)
		}
	}
	for i := range 144 {
		bipartite.Rows = append(bipartite.Rows, linalg.Row{{Col: i / 12, Val: one}, {Col: 12 + i%12, Val: one}})
	}
	for want, p := range map[string]Problem{"5/2 1": subsets, "12 2": bipartite, "0 1": {}} {
		for _, solver := range []*Solver{{}, {unguided: true}} {
			s := fixture.Must(solver.Solve(t.Context(), p))
			certify(t, p, s)
			if got := fmt.Sprint(s.Value.RatString(), " ", len(s.Points)); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

// A heavy oracle gives a row with a witness that is too large to keep.
type heavy struct{ stingy }

func (heavy) Bytes() int { return MaxCutBytes }

func (o heavy) Guess(context.Context, []float64, float64) ([]Cut, error) {
	return []Cut{{o.rows[0], o}}, nil
}

// An eager oracle guesses all the rows that are violated.
type eager struct{ stingy }

func (o *eager) Guess(_ context.Context, a []float64, penalty float64) (cuts []Cut, err error) {
	for _, r := range o.rows {
		sum := 0.0
		for _, e := range r {
			sum += linalg.Ratio(e.Val, one) * (a[e.Col] + penalty)
		}
		if sum < 1-1e-10 {
			cuts = append(cuts, Cut{Row: r})
		}
	}
	return cuts, nil
}

// Pairs of the first variables must cost 1. Each of the others is tiny, because of one
// huge row, and takes a little off some pairs.
func TestTwoLevelsOfPrograms(t *testing.T) {
	const pairs, tiny = 40, 20
	rng := rand.New(rand.NewPCG(6, 7))
	p := random(rng, pairs, 4*pairs, 2, 2, func() *big.Int { return one })
	p.Cost = uniform(pairs + tiny)
	for k := pairs; k < pairs+tiny; k++ {
		huge := new(big.Int).Lsh(big.NewInt(1+rng.Int64N(3)), 80)
		p.Rows = append(p.Rows, linalg.Row{{Col: rng.IntN(pairs), Val: one}, {Col: k, Val: huge}})
		p.Rows[k] = append(p.Rows[k], linalg.Entry{Col: k, Val: one})
	}
	for _, solver := range []*Solver{{alwaysLarge: true}, {alwaysLarge: true, levels: 1}, {alwaysLarge: true, turnPivots: 2 * pivotsPerGuess}} {
		certify(t, p, fixture.Must(solver.Solve(t.Context(), Problem{Cost: p.Cost, Oracle: &eager{stingy{rows: p.Rows}}})))
	}
}

// On the segment a_0 + a_1 = 1, the costs differ by so little that a first tilt leaves the optimum.
func TestRangesOnAFaceAndBesideIt(t *testing.T) {
	rows := []linalg.Row{{{Col: 0, Val: one}, {Col: 1, Val: one}, {Col: 2, Val: one}}}
	p := Problem{Cost: uniform(3), Rows: rows}
	p.Cost[2] = fixture.Rat("1.000000000000000000000000000001")
	f := []*big.Rat{big.NewRat(2, 1), big.NewRat(3, 1), big.NewRat(-5, 1)}
	for _, oracle := range []Oracle{nil, &stingy{rows, rand.New(rand.NewPCG(1, 1))}} {
		var s Solver
		p.Oracle = oracle
		got := fixture.Must(s.Ranges(t.Context(), p, fixture.Must(s.Solve(t.Context(), p)), [][]*big.Rat{f, uniform(3)}))
		if fmt.Sprint(got) != "[{2/1 3/1} {1/1 1/1}]" {
			t.Errorf("got %v", got)
		}
	}
}

// The optimal face of a_0 + a_1 + a_2 ≥ 1 is a triangle, from which the oracle cuts corners.
func TestRangesAskTheOracle(t *testing.T) {
	two := big.NewInt(2)
	rows := []linalg.Row{{{Col: 0, Val: one}, {Col: 1, Val: one}, {Col: 2, Val: one}}}
	for k := range 3 {
		rows = append(rows, linalg.Row{{Col: k, Val: two}, {Col: (k + 1) % 3, Val: big.NewInt(5)}})
	}
	functions := [][]*big.Rat{{big.NewRat(1, 1), {}, {}}, {{}, big.NewRat(1, 1), big.NewRat(-1, 1)}}
	var got []string
	for _, oracle := range []Oracle{nil, &silent{stingy{rows: rows}}} {
		var s Solver
		p := Problem{Cost: uniform(3), Rows: rows, Oracle: oracle}
		got = append(got, fmt.Sprint(fixture.Must(s.Ranges(t.Context(), p, fixture.Must(s.Solve(t.Context(), p)), functions))))
	}
	if got[0] != got[1] || !strings.HasPrefix(got[0], "[{0/1 4/5}") {
		t.Errorf("got %v", got)
	}
}

// A silent oracle never guesses.
type silent struct{ stingy }

func (*silent) Guess(context.Context, []float64, float64) ([]Cut, error) { return nil, nil }

// When the basis is singular in floats, the guide goes on from one that is not.
func TestTheGuideRecovers(t *testing.T) {
	row := linalg.Row{{Col: 0, Val: one}, {Col: 1, Val: one}}
	var s Solver
	if err := s.reset(Problem{Cost: uniform(2), Rows: []linalg.Row{row, row}}); err != nil {
		t.Fatal(err)
	}
	g := &s.guide
	g.basis[0], g.basis[1], g.inverse.effort = 2, 3, -1
	if !g.optimise(t.Context(), unlimited, unlimited) || g.a[0]+g.a[1] != 1 {
		t.Errorf("it ends at %v", g.a)
	}
}

func TestOutcomes(t *testing.T) {
	x := []linalg.Row{{{Col: 0, Val: big.NewInt(3)}}}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx  context.Context
		p    Problem
		want error
	}{
		{t.Context(), Problem{Cost: uniform(1), Rows: x, Cutoff: big.NewRat(1, 3)}, nil},
		{t.Context(), Problem{Cost: uniform(1), Rows: x, Cutoff: big.NewRat(1e15-1, 3e15)}, ErrAbove},
		{t.Context(), Problem{Cost: uniform(1), Rows: []linalg.Row{{}}}, ErrInfeasible},
		{t.Context(), Problem{Cost: uniform(MaxVariables + 1)}, job.ErrLimit},
		{t.Context(), Problem{Cost: uniform(3000), Rows: []linalg.Row{linalg.Sparse(slices.Repeat([]*big.Int{one}, 3000))}}, job.ErrLimit},
		{t.Context(), Problem{Cost: uniform(1), Oracle: &heavy{stingy{rows: x}}}, job.ErrLimit},
		{cancelled, Problem{Cost: uniform(1), Rows: x}, context.Canceled},
	} {
		if _, err := Solve(c.ctx, c.p); !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
	for _, p := range []Problem{{Cost: []*big.Rat{nil}}, {Cost: []*big.Rat{{}}}, {Rows: x}} {
		if _, err := Solve(t.Context(), p); err == nil {
			t.Errorf("%v was accepted", p)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, size := range [][2]int{{15, 30}, {100, 2000}, {100, 20000}, {1000, 20000}} {
		b.Run(fmt.Sprint(size[0], "x", size[1]), func(b *testing.B) {
			rng := rand.New(rand.NewPCG(1, 1))
			p := random(rng, size[0], size[1], 2, 6, func() *big.Int { return big.NewInt(1 + rng.Int64N(6)) })
			var s Solver
			for b.Loop() {
				fixture.Must(s.Solve(b.Context(), p))
			}
		})
	}
}
