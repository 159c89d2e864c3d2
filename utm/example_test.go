package utm_test

import (
	"fmt"
	"log"

	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

func ExampleStaged() {
	model, err := utm.Staged(tm.DetectA0(), tm.Problem{Steps: 2, Inputs: tm.Words("AB", 1, 2)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Dim(), "coordinates, such as", model.Coordinates()[12])
	for _, square := range model.Squares()[6:9] {
		fmt.Printf("%s: %v paths\n", square.Label, square.Paths)
	}
	// Output:
	// 30 coordinates, such as w13: on (A, reject), next state accept → reject
	// on (A, reject), write: 6 paths
	// on (A, reject), next state: 8 paths
	// on (A, reject), move: 6 paths
}
