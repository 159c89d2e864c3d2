package taylor_test

import (
	"context"
	"fmt"
	"log"

	"github.com/x/sltgeo/syndrome"
	"github.com/x/sltgeo/taylor"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

func ExampleExpand() {
	model, err := utm.Staged(tm.DetectA0(), tm.Problem{Steps: 2, Inputs: tm.Words("AB", 1, 2)})
	if err != nil {
		log.Fatal(err)
	}
	face, err := model.Face("w13", "w24")
	if err != nil {
		log.Fatal(err)
	}
	h, err := taylor.Expand(context.Background(), face, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(h)
	// Output: 1/6*w13^2 + 2/3*w13*w24 + 2/3*w24^2 + O(w^3)
}

func ExampleDerivative() {
	model, err := utm.Staged(tm.DetectA0(), tm.Problem{Steps: 2, Inputs: tm.Words("AB", 1, 2)})
	if err != nil {
		log.Fatal(err)
	}
	k, err := syndrome.ParseWeight("w13*w23^2*w24")
	if err != nil {
		log.Fatal(err)
	}
	d, err := taylor.Derivative(context.Background(), model, k)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(d.RatString())
	// Output: 20
}
