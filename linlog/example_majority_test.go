package linlog_test

import (
	"context"
	"fmt"
	"log"

	"github.com/x/sltgeo/linlog"
	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/poly"
	"github.com/x/sltgeo/syndrome"
)

// A majority vote on three reads of one noisy bit corrects any single error.
// The proof uses only the rules of the kernel.
func Example_majority() {
	ctx, a := context.Background(), linlog.Atom("A")

	// A boolean A & A ⊸ A is used by offering it two branches: from two proofs
	// of Γ ⊢ A, read proves Γ, bool ⊢ A.
	read := func(if0, if1 linlog.Proof) linlog.Proof {
		return linlog.LolliLeft(linlog.WithRight(if0, if1), linlog.Axiom(a), 0)
	}
	zero := linlog.WithLeft(linlog.Axiom(a), 0, linlog.With(a, a), 0)
	one := linlog.WithLeft(linlog.Axiom(a), 0, linlog.With(a, a), 1)
	tie := read(zero, one)
	linear := linlog.LolliRight(read(read(read(zero, zero), tie), read(tie, read(one, one))), 0)

	vote := linlog.Dereliction(linlog.Dereliction(linlog.Dereliction(linear, 0), 1), 2)
	vote = linlog.Contraction(linlog.Contraction(vote, 0, 1), 0, 1)
	fmt.Println(linear)
	fmt.Println(vote)

	circuit, err := vote.Circuit(ctx, "bit")
	if err != nil {
		log.Fatal(err)
	}
	f, err := circuit.Denotation(ctx)
	if err != nil {
		log.Fatal(err)
	}
	w := poly.Var("w")
	wrong, err := f[1].Substitute(ctx, map[string]*poly.Poly{
		linlog.Variable(0, 0): poly.Int(1).Sub(w),
		linlog.Variable(0, 1): w,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("error:", wrong)

	bit := circuit.Hypotheses()[0]
	model, err := syndrome.New(syndrome.Spec{Circuit: circuit, Noisy: map[linlog.Node]int{bit: 0}})
	if err != nil {
		log.Fatal(err)
	}
	t, err := newton.LearningCoefficient(ctx, model)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("λ =", t.Lambda, "with multiplicity", t.Multiplicity)
	// Output:
	// bool₂(A), bool₂(A), bool₂(A) ⊢ bool₂(A)
	// !bool₂(A) ⊢ bool₂(A)
	// error: -2*w^3 + 3*w^2
	// λ = 1/4 with multiplicity 1
}
