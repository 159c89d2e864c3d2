package sltgeo_test

import (
	"context"
	"fmt"
	"log"

	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/poly"
	"github.com/x/sltgeo/taylor"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// From a machine to its certified learning coefficient, at 42 steps.
func Example() {
	ctx := context.Background()
	model := must(utm.Staged(tm.DetectA1(), tm.Problem{Steps: 42, Inputs: tm.Words("AB", 1, 7)}))
	fmt.Println(must(taylor.Expand(ctx, model, 2)))
	fmt.Println("the Hessian has rank", must(taylor.Hessian(ctx, model)).Rank(), "of", model.Dim())

	t := must(newton.LearningCoefficient(ctx, model))
	fmt.Println(t)
	fmt.Println("verified:", newton.Verify(ctx, model, t.Certificate) == nil)
	// Output:
	// 5068/127*w3^2 + 1036/127*w3*w23 + 247/254*w8^2 + 70/127*w23^2 + O(w^3)
	// the Hessian has rank 3 of 30
	// λ = 1441/411, m = 5
	// verified: true
}

// The threshold of a polynomial, where its Newton polygon would suggest 1.
func Example_polynomial() {
	fmt.Println(must(newton.RLCT(context.Background(), must(poly.Parse("(x + y)^2 + y^4")))))
	// Output: λ = 3/4, m = 1
}
