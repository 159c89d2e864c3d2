package linlog_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/big"
	"os"

	"github.com/x/sltgeo/linlog"
)

func ExampleProof_WriteText() {
	a := linlog.Atom("A")
	zero, one := linlog.Boolean(a, 2, 0), linlog.Boolean(a, 2, 1)
	not := linlog.Cases(one, zero)

	ctx := context.Background()
	normal, err := not.Normalize(ctx)
	if err != nil {
		log.Fatal(err)
	}
	if err := normal.WriteText(ctx, os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// bool₂(A) ⊢ bool₂(A)   [LolliRight 0]
	// A², bool₂(A) ⊢ A   [LolliLeft 0]
	// ├─ A² ⊢ A²   [WithRight]
	// │  ├─ A² ⊢ A   [WithLeft 0 1]
	// │  │  A ⊢ A   [Axiom]
	// │  └─ A² ⊢ A   [WithLeft 0 0]
	// │     A ⊢ A   [Axiom]
	// └─ A ⊢ A   [Axiom]
}

func ExampleProof_Err() {
	x := linlog.Axiom(linlog.Atom("A"))
	twice := linlog.LolliRight(linlog.Contraction(linlog.TensorRight(x, x), 0, 1), 0)
	fmt.Println(twice.Err())
	// Output:
	// linlog: Contraction on [A, A ⊢ A ⊗ A]: hypotheses 0 and 1 are not two copies of one formula !A
}

// Church numerals multiply by composition.
func ExampleApply() {
	a := linlog.Atom("A")
	n, f := linlog.Axiom(linlog.IntType(a)), linlog.Axiom(linlog.Bang(linlog.Lolli(a, a)))
	times7 := linlog.LolliRight(linlog.Apply(n, linlog.Apply(linlog.Numeral(a, 7), f)), 1)
	fmt.Println(times7)
	fmt.Println(linlog.Plug(times7, linlog.Numeral(a, 6)).Value(context.Background()))
	// Output:
	// int(A) ⊢ int(A)
	// 42 <nil>
}

// A branch that ignores an input must still read it for the proof to be plain.
func ExampleCases() {
	ctx, a := context.Background(), linlog.Atom("A")
	bit := linlog.BoolType(a, 2)
	zero, y := linlog.Boolean(a, 2, 0), linlog.Axiom(bit)

	and := linlog.Cases(linlog.Discard(zero, 2), y)
	fmt.Println(linlog.NewPlain(and, []linlog.Formula{bit}, []int{2}))

	lazy := linlog.Cases(linlog.Weakening(zero, 0, linlog.Bang(bit)), linlog.Dereliction(y, 0))
	_, err := linlog.Dereliction(lazy, 1).Circuit(ctx)
	fmt.Println(errors.Is(err, linlog.ErrNotPlain), err)
	// Output:
	// !bool₂(A) ⊢ bool₂(A), of degrees [2] <nil>
	// true linlog: the proof is not plain: how often it reads hypothesis 0 depends on the values that it reads
}

// and returns the circuit x ∧ x.
func and() *linlog.Circuit {
	bit := linlog.NewSet("no", "yes")
	f, err := linlog.NewFunc([]linlog.Set{bit, bit}, bit, func(arg func(int) int) int { return arg(0) & arg(1) })
	if err != nil {
		log.Fatal(err)
	}
	var b linlog.Builder
	x := b.Hypothesis("x", bit)
	c, err := b.Circuit(b.Gate("x and x", f, x, x))
	if err != nil {
		log.Fatal(err)
	}
	return c
}

func ExampleCircuit_Denotation() {
	ctx, c := context.Background(), and()
	fmt.Println(c.Denotation(ctx))
	fmt.Println(c.Propagate(ctx, linlog.Vector{big.NewRat(1, 3), big.NewRat(2, 3)}))

	// Each of the two errors of weight one turns yes into no (Theorem 4.7).
	ket, err := linlog.NewKet(linlog.Basis(2, 1), linlog.Tangent(2, 1, 0))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.OnKets(ctx, ket))
	// Output:
	// [x1_0^2 + 2*x1_0*x1_1 x1_1^2] <nil>
	// (5/9, 4/9) <nil>
	// (2, -2) <nil>
}

func ExampleCircuit_WriteDOT() {
	if err := and().WriteDOT(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// digraph circuit {
	// 	edge [fontsize=9, arrowsize=0.6];
	// 	n0 [label="x", shape=box, style=filled, fillcolor=gray90];
	// 	n1 [label="x and x", peripheries=2];
	// 	n0 -> n1 [label=0];
	// 	n0 -> n1 [label=1];
	// }
}
