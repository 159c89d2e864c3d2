package newton_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"

	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

func ExampleLearningCoefficient() {
	ctx := context.Background()
	model, _ := utm.Staged(tm.DetectA1(), tm.Problem{Steps: 42, Inputs: tm.Words("AB", 1, 7)})
	t, _ := newton.LearningCoefficient(ctx, model)
	fmt.Println(t)
	fmt.Println(newton.Verify(ctx, model, t.Certificate))
	// Output:
	// λ = 1441/411, m = 5
	// <nil>
}

func ExampleCertificate() {
	ctx := context.Background()
	model, _ := utm.Staged(tm.DetectA0(), tm.Problem{Steps: 2, Inputs: tm.Words("AB", 1, 2)})
	face, _ := model.Face("w12", "w13", "w28")
	t, _ := newton.LearningCoefficient(ctx, face, newton.Dirichlet(map[string]*big.Rat{"w28": big.NewRat(1, 2)}))

	for _, name := range t.Certificate.Coordinates {
		cost, _ := t.Certificate.Cost(name)
		fmt.Println(name, "costs", cost.RatString())
	}
	for _, s := range t.Certificate.Constraints {
		fmt.Println(s.Monomial(), "has multiplier", s.Multiplier.RatString())
	}

	data, _ := json.Marshal(t.Certificate)
	var stored newton.Certificate
	if json.Unmarshal(data, &stored) == nil && newton.Verify(ctx, face, &stored) == nil {
		fmt.Println("verified:", &stored)
	}
	// Output:
	// w12 costs 0
	// w13 costs 1
	// w28 costs 1
	// w13 has multiplier 1
	// w12*w28 has multiplier 1/2
	// verified: λ = 3/4, m = 1 in dimension 3 under the prior with α(w28) = 1/2
}
