package syndrome_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

// This machine stores its input bit three times and reads it back by majority.
// On the face where only those writes are noisy, it corrects any one error.
func ExampleModel_Correction() {
	machine := must(tm.Parse(strings.NewReader(`
		symbols: _ 0 1
		states: read zero zero2 one one2 vote saw0 saw1 tie no yes
		start: read
		halt: no yes

		_ read  _ no    S
		0 read  0 zero  R
		1 read  1 one   R
		_ zero  0 zero2 R
		_ zero2 0 vote  S
		_ one   1 one2  R
		_ one2  1 vote  S
		0 vote  0 saw0  L
		1 vote  1 saw1  L
		0 saw0  0 no    L
		1 saw0  1 tie   L
		0 saw1  0 tie   L
		1 saw1  1 yes   L
		0 tie   0 no    S
		1 tie   1 yes   S

		# Never used without errors.
		0 zero  0 zero2 R
		1 zero  0 zero2 R
		0 zero2 0 vote  S
		1 zero2 0 vote  S
		0 one   1 one2  R
		1 one   1 one2  R
		0 one2  1 vote  S
		1 one2  1 vote  S
		_ vote  _ no    S
		_ saw0  _ no    S
		_ saw1  _ no    S
		_ tie   _ no    S`)))
	ctx := context.Background()
	model := must(utm.Direct(machine, tm.Problem{Steps: 6, Inputs: tm.Words("01", 1, 1)}))

	var flips []string // a stored bit is written as the other one
	for _, tuple := range [][2]string{{"0", "read"}, {"_", "zero"}, {"_", "zero2"}, {"1", "read"}, {"_", "one"}, {"_", "one2"}} {
		for _, k := range must(model.Face(must(utm.Tuple(model, tuple[0], tuple[1]))...)).Coordinates() {
			if k.To == "0" || k.To == "1" {
				flips = append(flips, k.Name)
			}
		}
	}
	face := must(model.Face(flips...))
	c := must(face.Correction(ctx))
	fmt.Printf("%d coordinates; corrects %v error\n", face.Dim(), c.Corrects)
	fmt.Printf("%v makes the input %s give %s\n", c.Counterexample.Weight, c.Counterexample.Input, c.Counterexample.Output)
	fmt.Printf("λ ≤ %s by Corollary 7.2, and λ = %s\n", c.Bound.RatString(), must(newton.LearningCoefficient(ctx, face)).Lambda.RatString())
	// Output:
	// 6 coordinates; corrects 1 error
	// w16*w30 makes the input 0 give yes
	// λ ≤ 3/2 by Corollary 7.2, and λ = 3/2
}
