package bayes_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/big"

	"github.com/x/sltgeo/bayes"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

func ExampleBest() {
	problem := tm.Problem{Steps: 3, Inputs: tm.Words("AB", 1, 1)}
	best, err := bayes.Best(context.Background(), tm.DetectA0(), problem, utm.Staged)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(best)
	for machine := range best.Machines() {
		fmt.Print(machine)
		break
	}
	// Output:
	// λ = 10/3, m = 2, number of machines 13122
	// symbols: _ A B
	// states: reject accept
	// start: reject
	//
	// _ reject  _ reject S
	// _ accept  _ accept L
	// A reject  _ accept S
	// A accept  _ accept S
	// B reject  B reject S
	// B accept  _ accept S
}

func ExampleCountSolutions() {
	problem := tm.Problem{Steps: 4, Inputs: tm.Words("AB", 1, 3)}
	fmt.Println(bayes.CountSolutions(context.Background(), tm.DetectA0(), problem))
	// Output: 227283 <nil>
}

func ExampleRank() {
	problem := tm.Problem{Steps: 4, Inputs: tm.Words("AB", 1, 2)}
	ranking, err := bayes.Rank(context.Background(), []*tm.Machine{tm.DetectA0(), tm.DetectA1()}, problem, utm.Staged)
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range ranking {
		fmt.Printf("detectA%d: %v\n", r.Index, r.Threshold)
	}
	// Output:
	// detectA1: λ = 31/7, m = 3
	// detectA0: λ = 29/6, m = 1
}

func ExampleSample() {
	ctx := context.Background()
	model, err := utm.Staged(tm.DetectA0(), tm.Problem{Steps: 2, Inputs: tm.Words("AB", 1, 2)})
	if err != nil {
		log.Fatal(err)
	}
	data, err := bayes.Sample(ctx, model, 0.1, 1000, 42)
	if err != nil {
		log.Fatal(err)
	}
	point := make([]float64, model.Dim())
	for _, w13 := range []float64{0, 0.5} {
		point[12] = w13
		loss, err := data.Loss(ctx, point)
		fmt.Printf("%.4f %v\n", loss, err)
	}
	// Output:
	// 0.1867 <nil>
	// 0.3478 <nil>
}

// A simple machine that is slightly wrong leads until there is enough data.
func ExamplePhases() {
	phases, err := bayes.Phases([]bayes.Candidate{
		{Loss: 0, Lambda: big.NewRat(4, 1), Multiplicity: 1},
		{Loss: 0.01, Lambda: big.NewRat(3, 1), Multiplicity: 1},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range phases {
		fmt.Println("candidate", p.Candidate, "from n =", p.From)
	}
	// Output:
	// candidate 1 from n = 3
	// candidate 0 from n = 648
}

func ExampleWAIC() {
	logLik := [][]float64{ // four draws, two observations
		{math.Log(0.5), math.Log(0.25)},
		{math.Log(0.25), math.Log(0.25)},
		{math.Log(0.125), math.Log(0.5)},
		{math.Log(0.5), math.Log(0.125)},
	}
	waic, err := bayes.WAIC(logLik)
	fmt.Printf("%.4f %v\n", waic, err)
	// Output: 1.5485 <nil>
}
