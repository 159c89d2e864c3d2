package cutplane

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/program"
	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/internal/testing/modeltest"
	"github.com/x/sltgeo/job"
)

// plainPrice returns the least cost of a failure, or nil if there is none.
func plainPrice(g *graph, costs []big.Int) (least *big.Int) {
	prices := make([]*big.Int, g.Len())
	prices[program.One] = new(big.Int)
	for i, role := range g.roles {
		if role >= 0 {
			prices[int(program.FirstLeaf)+i] = &costs[role]
		} else if role == program.Right {
			prices[int(program.FirstLeaf)+i] = new(big.Int)
		}
	}
	offer := func(least **big.Int, price *big.Int) {
		if price != nil && (*least == nil || price.Cmp(*least) < 0) {
			*least = price
		}
	}
	for s, terms := range g.Forward() {
		for _, t := range terms {
			if prices[t.A] != nil && prices[t.B] != nil {
				offer(&prices[s], new(big.Int).Add(prices[t.A], prices[t.B]))
			}
		}
	}
	for _, s := range g.wrong {
		offer(&least, prices[s])
	}
	return least
}

// A point whose cheapest failure costs exactly 1 is feasible, and with a denominator that is
// larger by one it is not, however long the numbers are.
func TestSeparationIsExact(t *testing.T) {
	rng, tested := rand.New(rand.NewPCG(12, 13)), 0
	for i, m := range smallModels(60, 6) {
		var s Search
		if err := s.pose(t.Context(), m, nil); err != nil {
			t.Fatal(err)
		}
		a := linalg.Vector{Num: linalg.Ints(len(s.problem.Cost))}
		for k := range a.Num {
			a.Num[k].Lsh(big.NewInt(rng.Int64N(4)), []uint{8, 58, 130, 1100}[i%4])
			a.Num[k].Add(&a.Num[k], big.NewInt(1+rng.Int64N(3)))
		}
		for class := range m.Classes {
			var g graph
			s.setGraph(&g, class)
			if price := plainPrice(&g, a.Num); price != nil && (a.Den == nil || price.Cmp(a.Den) < 0) {
				a.Den = price
			}
		}
		if a.Den == nil {
			continue
		}
		tested++
		lower := linalg.Vector{Num: a.Num, Den: new(big.Int).Add(a.Den, big.NewInt(1))}
		if cuts := fixture.Must(s.Separate(t.Context(), []linalg.Vector{a}, true)); len(cuts) > 0 {
			t.Fatalf("model %d: a feasible point has the cut %v", i, cuts[0].Row)
		}
		cuts := fixture.Must(s.Separate(t.Context(), []linalg.Vector{a, lower}, true))
		if len(cuts) == 0 || cuts[0].Row.Dot(new(big.Int), new(big.Int), a.Num).Cmp(a.Den) != 0 {
			t.Fatalf("model %d: the first of the cuts %v is not the cheapest failure", i, cuts)
		}
	}
	if tested < 20 {
		t.Errorf("only %d models had a failure", tested)
	}
}

func TestExactPricesHaveALimit(t *testing.T) {
	if testing.Short() {
		t.Skip("it reserves half a gibibyte")
	}
	n := numbers{table: table{words: make([]big.Word, MaxPriceWords+1)}}
	if err := n.check(t.Context()); !errors.Is(err, job.ErrLimit) {
		t.Errorf("got %v", err)
	}
}

// Exact prices stop at the limit, and with a tiny penalty floats cannot tell such a price
// from one just below it. With these seeds, that difference decides where a cut goes.
func TestCutsAreFailuresWhenPricesReachTheLimit(t *testing.T) {
	ForceGraphs(t, 0, 0)
	for _, seed := range []uint64{969, 3725, 4083, 4925} {
		rng := rand.New(rand.NewPCG(seed, 1))
		var s Search
		if err := s.pose(t.Context(), fixture.Must(core.Of(modeltest.RandomMachine(rng, 3+rng.IntN(3), 30))), nil); err != nil {
			t.Fatal(err)
		}
		for range 30 {
			a := linalg.Vector{Num: linalg.Ints(len(s.problem.Cost)), Den: big.NewInt(1<<60 + rng.Int64N(1<<60))}
			for k := range a.Num {
				switch rng.IntN(4) {
				case 0:
				case 1:
					a.Num[k].Set(a.Den)
				default:
					a.Num[k].SetInt64(rng.Int64N(a.Den.Int64()))
				}
			}
			for i := range s.queue.classes {
				s.queue.classes[i].penaltyBits = 1024
			}
			for _, cut := range fixture.Must(s.Separate(t.Context(), []linalg.Vector{a}, true)) {
				// A failure is free if its own errors are, and all others cost 1.
				costs := linalg.Ints(len(a.Num))
				for k := range costs {
					costs[k].SetInt64(1)
				}
				for _, e := range cut.Row {
					costs[e.Col].SetInt64(0)
				}
				var g graph
				s.setGraph(&g, cut.Witness.(*witness).class)
				if plainPrice(&g, costs).Sign() != 0 {
					t.Fatalf("seed %d: no failure has only the errors %v", seed, cut.Row)
				}
			}
		}
	}
}
