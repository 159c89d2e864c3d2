package plogic_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math/big"

	"github.com/x/sltgeo/plogic"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

// The acceptance test of Exercise 176.11.
func Example_certificate() {
	ctx := context.Background()
	quarter, half := big.NewRat(1, 4), big.NewRat(1, 2)
	coin := plogic.Coin(quarter)
	b1, b2 := plogic.Var[plogic.Bool]("b1"), plogic.Var[plogic.Bool]("b2")
	bad1 := plogic.Bind(b1, coin, plogic.Return(b1))
	bad2 := plogic.Bind(b1, coin, plogic.Bind(b2, coin, plogic.Return(plogic.Or(b1, b2))))

	choice := plogic.ByChoice(quarter, plogic.ByRet(), plogic.ByRet())
	both := plogic.ByChoice(quarter, choice, choice)
	union := plogic.ByUnion(plogic.ByEvent(b1, both), plogic.ByEvent(b2, both))

	try := func(name string, claim plogic.Claim[plogic.Bool], by string, c plogic.Certificate) {
		fmt.Printf("Pr[%s] ≤ %v by %s: ", name, claim.Bound, by)
		if _, err := plogic.Check(ctx, claim, c); err != nil {
			fmt.Println("rejected:", err)
		} else {
			fmt.Println("accepted")
		}
	}
	try("bad1", plogic.Claim[plogic.Bool]{Program: bad1, Bound: quarter}, "choice", choice)
	try("bad2", plogic.Claim[plogic.Bool]{Program: bad2, Bound: half}, "union", union)
	try("bad2", plogic.Claim[plogic.Bool]{Program: bad2, Bound: quarter}, "union", union)

	measure, err := plogic.Enumerate(ctx, bad2)
	if err != nil {
		log.Fatal(err)
	}
	exact, _ := measure.Weight(plogic.True())
	fmt.Println("Pr[bad2] =", exact)
	// Output:
	// Pr[bad1] ≤ 1/4 by choice: accepted
	// Pr[bad2] ≤ 1/2 by union: accepted
	// Pr[bad2] ≤ 1/4 by union: rejected: plogic: the derived bound 1/2 exceeds the requested bound 1/4
	// Pr[bad2] = 7/16
}

func ExampleEnumerate() {
	type outcome = plogic.Pair[plogic.Bool, plogic.Bool]
	coins, err := plogic.Parse[plogic.Dist[outcome]]("a <- coin(0.5); b <- coin(0.5); observe not (a and b); return (a, b)")
	if err != nil {
		log.Fatal(err)
	}
	measure, err := plogic.Enumerate(context.Background(), coins)
	if err != nil {
		log.Fatal(err)
	}
	posterior, _ := measure.Normalize()
	fmt.Println(coins)
	fmt.Println("evidence", measure.Mass())
	for value, weight := range posterior.All() {
		fmt.Println(value.First, value.Second, weight)
	}
	// Output:
	// a ← coin(1/2); b ← coin(1/2); observe(¬(a ∧ b)); return (a, b)
	// evidence 3/4
	// false false 1/3
	// false true 1/3
	// true false 1/3
}

func ExampleJudgment_Tree() {
	bad2, _ := plogic.Parse[plogic.Dist[plogic.Bool]]("b1 <- coin(1/4); b2 <- coin(1/4); return b1 or b2")
	first := plogic.ByChoice(big.NewRat(1, 4), plogic.ByRet(), plogic.ByRet())
	second := plogic.ByBind(plogic.ByRet(), first)
	j, err := plogic.Derive(context.Background(), plogic.Claim[plogic.Bool]{Program: bad2}, plogic.ByUnion(first, second))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(j.Tree())
	// Output:
	// Pushforward: ⊢ b1 ← coin(1/4); b2 ← coin(1/4); return (b1 ∨ b2) : M[2] | Pr_{x ∼ r}[x] ≤ 1/2
	// └─ Union: ⊢ b1 ← coin(1/4); b2 ← coin(1/4); return (b1, b2) : M[2 × 2] | Pr_{z ∼ r}[π1(z) ∨ π2(z)] ≤ 1/2
	//    ├─ Choice: ⊢ b1 ← coin(1/4); b2 ← coin(1/4); return (b1, b2) : M[2 × 2] | Pr_{z ∼ r}[π1(z)] ≤ 1/4
	//    │  ├─ Trivial: b1 : 2 | ¬b1 ⊢ b2 ← coin(1/4); return (b1, b2) : M[2 × 2] | Pr_{z ∼ r}[π1(z)] ≤ 0
	//    │  └─ Trivial: b1 : 2 | b1 ⊢ b2 ← coin(1/4); return (b1, b2) : M[2 × 2] | Pr_{z ∼ r}[π1(z)] ≤ 1
	//    └─ Bind: ⊢ b1 ← coin(1/4); b2 ← coin(1/4); return (b1, b2) : M[2 × 2] | Pr_{z ∼ r}[π2(z)] ≤ 1/4
	//       └─ Choice: b1 : 2 ⊢ b2 ← coin(1/4); return (b1, b2) : M[2 × 2] | Pr_{z ∼ r}[π2(z)] ≤ 1/4
	//          ├─ Ret: b1 : 2, b2 : 2 | ¬b2 ⊢ return (b1, b2) : M[2 × 2] | Pr_{z ∼ r}[π2(z)] ≤ 0
	//          └─ Ret: b1 : 2, b2 : 2 | b2 ⊢ return (b1, b2) : M[2 × 2] | Pr_{z ∼ r}[π2(z)] ≤ 1
}

// Exercise 176.1, one rule at a time.
func ExampleRuleChoice() {
	ctx := context.Background()
	b, fails := plogic.Var[plogic.Bool]("b"), plogic.Identity[plogic.Bool]()
	bad1 := plogic.Bind(b, plogic.Coin(big.NewRat(1, 4)), plogic.Return(b))

	// A rule refuses the result of one that failed, so one test of err is enough.
	never, _ := plogic.RuleRet(ctx, plogic.Assume(), plogic.False(), plogic.AtMost(fails, plogic.Int(0)))
	always, _ := plogic.RuleRet(ctx, plogic.Assume(), plogic.True(), plogic.AtMost(fails, plogic.Int(1)))
	j, err := plogic.RuleChoice(ctx, plogic.Assume(), bad1, never, always)
	fmt.Println(j, err)
	_, err = plogic.RuleChoice(ctx, plogic.Assume(), bad1, always, never)
	fmt.Println(err)
	// Output:
	// ⊢ b ← coin(1/4); return b : M[2] | Pr_{x ∼ r}[x] ≤ 1/4 <nil>
	// plogic: rule Choice: a premise is about return tt, not return ff
}

// Exercise 176.9.
func ExampleRuleSlice() {
	e1, x := plogic.Var[plogic.Dist[plogic.Real]]("e1"), plogic.Var[plogic.Real]("x")
	program := plogic.Bind(x, e1, plogic.Coin(big.NewRat(1, 3)))
	j, _ := plogic.RuleSlice(context.Background(), plogic.Assume(plogic.Eq(plogic.Mass(e1), plogic.Int(1))), program, x)
	fmt.Println(j)
	_, err := plogic.RuleSlice(context.Background(), plogic.Assume(), program, x)
	fmt.Println(err)
	// Output:
	// e1 : M[R] | E_{x ∼ e1}[1] = 1 ⊢ x ← e1; coin(1/3) : M[2] ∼ coin(1/3) : M[2] | r1 = r2
	// plogic: rule Slice: the mass condition E_{x ∼ e1}[1] = 1 is not shown
}

// Example 176.14, and then a sample size for a distribution of variance 4.
func ExampleRuleMonteCarlo() {
	ctx := context.Background()
	d, h := plogic.Var[plogic.Dist[plogic.Real]]("d"), plogic.Var[plogic.Func[plogic.Real, plogic.Real]]("h")
	mean, variance, epsilon := plogic.Var[plogic.Real]("μ"), plogic.Var[plogic.Real]("σ²"), plogic.Var[plogic.Real]("ε")
	psi := plogic.Assume(
		plogic.Eq(plogic.Mass(d), plogic.Int(1)),
		plogic.Eq(variance, plogic.Variance(d, h)),
		plogic.Eq(mean, plogic.Expect(d, h)),
		plogic.Less(plogic.Int(0), epsilon))
	j, _ := plogic.RuleMonteCarlo(ctx, psi, plogic.MonteCarlo(d, h, 100), mean, variance, epsilon)
	fmt.Println(j.Context())
	fmt.Println(j.Assertion())

	n, _ := plogic.SampleSize(big.NewRat(4, 1), big.NewRat(1, 10), big.NewRat(1, 20))
	mc := plogic.MonteCarlo(plogic.Moments("d", big.NewRat(3, 1), big.NewRat(4, 1)), plogic.Identity[plogic.Real](), n)
	j, _ = plogic.RuleMonteCarlo(ctx, plogic.Assume(), mc, plogic.Int(3), plogic.Int(4), plogic.Frac(1, 10))
	fmt.Println(j)
	// Output:
	// E_{x ∼ d}[1] = 1, σ² = Var_{x ∼ d}[h(x)], μ = E_{x ∼ d}[h(x)], 0 < ε
	// Pr_{v ∼ r}[ε ≤ |v − μ|] ≤ σ² / (100 · (ε · ε))
	// ⊢ mc_{8000, x ∼ moments(d, 3, 4)}[x] : M[R] | Pr_{v ∼ r}[1/10 ≤ |v − 3|] ≤ 1/20
}

func ExampleCertificate_MarshalJSON() {
	data, err := json.Marshal(plogic.ByChoice(big.NewRat(1, 4), plogic.ByRet(), plogic.ByRet()))
	if err != nil {
		log.Fatal(err)
	}
	var c plogic.Certificate
	if err := json.Unmarshal(data, &c); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n%v\n", data, c)
	// Output:
	// {"format":"sltgeo/plogic-certificate","version":1,"steps":[{"rule":"ret"},{"rule":"choice","numbers":["1/4"],"premises":[0,0]}]}
	// choice(1/4, ret, ret)
}

func ExampleGaussian() {
	one := big.NewRat(1, 1)
	prior := plogic.Gaussian{Mean: new(big.Rat), Variance: one}
	posterior, _ := prior.Learn(one, big.NewRat(1, 1), big.NewRat(2, 1), big.NewRat(3, 1))
	shift, divergence, _ := prior.Stability(one, 3, one)
	fmt.Println(posterior, shift, divergence)
	// Output: N(3/2, 1/4) 1/4 1/8
}

// The final state of detectA0 on the input BA, when w13 is 1/10.
func ExampleFromModel() {
	model, err := utm.Staged(tm.DetectA0(), tm.Problem{Steps: 2, Inputs: tm.Words("AB", 1, 2)})
	if err != nil {
		log.Fatal(err)
	}
	face, _ := model.Face("w13")
	program, err := plogic.FromModel(face, "BA", []*big.Rat{big.NewRat(1, 10)})
	if err != nil {
		log.Fatal(err)
	}
	measure, _ := plogic.Enumerate(context.Background(), program)
	fmt.Println(model.Circuit().Set(model.Circuit().Output()).Names(), measure)
	// Output:
	// [reject accept] {0: 1/10, 1: 9/10}
}
