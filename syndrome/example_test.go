package syndrome_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/x/sltgeo/syndrome"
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

// Tables 2 to 7 of the paper: every single error that changes the output of
// detectA0 at two steps.
func Example_tables() {
	model := must(utm.Staged(tm.DetectA0(), tm.Problem{Steps: 2, Inputs: tm.Words("AB", 1, 2)}))
	for _, k := range model.Coordinates() {
		for _, input := range model.Inputs() {
			var paths []string
			for gamma, err := range model.Syndromes(context.Background(), input.Name, must(syndrome.ParseWeight(k.Name))) {
				paths = append(paths, must(gamma, err).Faults()[0].Path.String())
			}
			if slices.Sort(paths); paths != nil {
				fmt.Printf("%-3s %-2s %s\n", k.Name, input.Name, strings.Join(paths, " "))
			}
		}
	}
	// Output:
	// w3  B  Ω
	// w13 BA Ω
	// w18 A  Ω
	// w18 AA Ω
	// w18 AB Ω
	// w23 B  Λ2
	// w23 BA Λ3
	// w23 BB Λ6 Ω
	// w24 BA Θ3 Θ5
	// w25 BA Θ3
}

// Two errors that are harmless alone (Section 7.4).
func ExampleModel_Output() {
	model := must(utm.Staged(tm.DetectA0(), tm.Problem{Steps: 2, Inputs: tm.Words("AB", 1, 2)}))
	write := syndrome.Fault{Coordinate: "w12", Path: must(model.ParsePath("w12", "Γ6"))}
	state := syndrome.Fault{Coordinate: "w28", Path: must(model.ParsePath("w28", "Ω"))}
	for _, faults := range [][]syndrome.Fault{{write}, {state}, {write, state}} {
		gamma := must(syndrome.NewSyndrome(faults...))
		fmt.Printf("%v: %s\n", gamma, must(model.Output("A", gamma)))
	}
	// Output:
	// w12 on Γ6: accept
	// w28 on Ω: accept
	// w28 on Ω, w12 on Γ6: reject
}

func ExampleModel_Count() {
	model := must(utm.Staged(tm.DetectA0(), tm.Problem{Steps: 42, Inputs: tm.Words("AB", 1, 2)}))
	for _, s := range []string{"w23", "w23^2"} {
		fmt.Println(must(model.Count(context.Background(), "BB", must(syndrome.ParseWeight(s)))))
	}
	// Output:
	// 2
	// 271011702265040052635812639362962693313353815760545245
}

// A machine that compares two letters takes one control path after an A and
// another after a B, and both end in the same halting states. The Hessian is
// zero between the two paths, as in (95).
func ExampleFlow_Blocks() {
	machine := must(tm.Parse(strings.NewReader(`
		symbols: _ A B
		states: first sawA sawB same other
		start: first
		halt: same other

		_ first  _ other S
		A first  A sawA  R
		B first  B sawB  R
		_ sawA   _ other S
		A sawA   A same  R
		B sawA   B other R
		_ sawB   _ other S
		A sawB   A other R
		B sawB   B same  R`)))
	ctx := context.Background()
	model := must(utm.Direct(machine, tm.Problem{Steps: 3, Inputs: tm.Words("AB", 2, 2)}))
	blocks := must(must(model.ControlFlow(ctx)).Blocks(func(input string) int { return int(input[0]) }))
	for _, path := range blocks.Paths {
		fmt.Println(path.Inputs, len(path.Coordinates), "coordinates")
	}
	fmt.Println(len(blocks.Shared), "shared,", len(blocks.Inert), "inert")

	some := slices.Concat(blocks.Paths[0].Coordinates[:2], blocks.Paths[1].Coordinates[:2], blocks.Shared[:1])
	hessian := must(taylor.Hessian(ctx, model))
	for _, a := range some {
		fmt.Printf("%-4s", a)
		for _, b := range some {
			fmt.Printf("%5s", hessian.At(must(model.Index(a)), must(model.Index(b))).RatString())
		}
		fmt.Println()
	}
	// Output:
	// [AA AB] 11 coordinates
	// [BA BB] 11 coordinates
	// 8 shared, 90 inert
	// w43   1/2  1/2    0    0  1/2
	// w44   1/2    1    0    0  1/2
	// w62     0    0  1/2    0    0
	// w83     0    0    0  1/2  1/2
	// w27   1/2  1/2    0  1/2    1
}
