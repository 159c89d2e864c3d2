package utm_test

import (
	"context"
	"fmt"
	"log"
	"math/big"

	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

func ExampleConfig_Trace() {
	machine := tm.DetectA0()
	start, err := utm.Initial(machine, "BA")
	if err != nil {
		log.Fatal(err)
	}
	for c := range start.Trace(utm.Period(machine)) {
		if n := c.Steps(); 20 <= n && n <= 25 || 31 <= n && n <= 34 || n == 65 {
			fmt.Println(n, c)
		}
	}
	// Output:
	// 20 compSymbol: [B] reject B reject R | X [X] X | [reject] | [B] A
	// 21 compState: B [reject] B reject R | [X] X X | [reject] | [B] A
	// 22 copySymbol: B reject [B] reject R | [X] X X | [reject] | [B] A
	// 23 copyState: B reject B [reject] R | B [X] X | [reject] | [B] A
	// 24 copyDir: B reject B reject [R] | B reject [X] | [reject] | [B] A
	// 25 compSymbol: [B] accept B accept S | B [reject] R | [reject] | [B] A
	// 31 updateSymbol: B accept B accept [S] | [B] reject R | [reject] | [B] A
	// 32 updateState: B accept B accept [S] | X [reject] R | [reject] | [B] A
	// 33 updateDir: B accept B accept [S] | X X [R] | [reject] | [B] A
	// 34 resetDescr: B accept B accept [S] | X [X] X | [reject] | B [A]
	// 65 compSymbol: [_] reject _ reject S | X [X] X | [reject] | B [A]
}

func ExampleOutput() {
	machine := tm.DetectA0()
	code, err := machine.Noisy(
		tm.NoisyRule{Read: "A", State: "reject", Next: map[string]*big.Rat{"reject": big.NewRat(1, 4)}},
		tm.NoisyRule{Read: "B", State: "reject", Move: map[tm.Move]*big.Rat{tm.Stay: big.NewRat(1, 2)}},
	)
	if err != nil {
		log.Fatal(err)
	}
	model, err := utm.Staged(machine, tm.Problem{Steps: 2, Inputs: tm.Words("AB", 1, 2)})
	if err != nil {
		log.Fatal(err)
	}
	point, err := utm.Point(model, code)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(utm.Output(context.Background(), model, "BA", point))
	// Output: [13/16 3/16] <nil>
}

func ExampleOutputInterval() {
	model, err := utm.Staged(tm.DetectA0(), tm.Problem{Steps: 20, Inputs: tm.Words("AB", 7, 7)})
	if err != nil {
		log.Fatal(err)
	}
	face, err := model.Face("w13", "w24")
	if err != nil {
		log.Fatal(err)
	}
	states, err := utm.OutputInterval(context.Background(), face, "BBBBBBA", []*big.Rat{big.NewRat(1, 4), big.NewRat(1, 2)}, 64)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(states[1])
	// Output: [0.37831950756031805914, 0.37831950756031805918]
}

func ExampleEvaluator() {
	model, err := utm.Staged(tm.DetectA0(), tm.Problem{Steps: 42, Inputs: tm.Words("AB", 1, 3)})
	if err != nil {
		log.Fatal(err)
	}
	e, err := utm.NewEvaluator(model)
	if err != nil {
		log.Fatal(err)
	}
	point, gradient := make([]float64, model.Dim()), make([]float64, model.Dim())
	point[22] = 0.001 // w23
	k, err := e.K(context.Background(), 0.01, point, gradient)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("K = %.4g, ∂K/∂w23 = %.4g\n", k, gradient[22])
	// Output: K = 9.942e-05, ∂K/∂w23 = 0.2018
}
