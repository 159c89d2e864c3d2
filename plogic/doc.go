// Package plogic is the logic of the chapter "Probabilistic Program Logics",
// whose numbering it uses: a small probabilistic language, rules that bound the
// probability of an event, and an exact enumerator to compare the bounds with.
// There is no floating point anywhere.
//
// # Programs
//
// A program with results in A is a Term[Dist[A]]. Build it with constructors,
// so that an ill-typed one does not compile, or [Parse] it:
//
//	b := plogic.Var[plogic.Bool]("b")
//	bad1 := plogic.Bind(b, plogic.Coin(big.NewRat(1, 4)), plogic.Return(b))
//	bad1, err := plogic.Parse[plogic.Dist[plogic.Bool]]("b <- coin(1/4); return b")
//
// [Enumerate] gives its exact [Measure]. Scores and observations weigh its runs,
// and nothing is normalised until [Measure.Normalize]. [FromCircuit] and
// [FromModel] turn plain proofs and noisy Turing machines into programs.
//
// # Bounds
//
// A [Judgment] can only come from the rules, which check every side condition
// and never enumerate a program. The short way to one is to [Check] a [Claim]
// with a [Certificate], made by the functions named By…; the long way is to
// apply the functions named Rule… one at a time. Some rules are unsound as
// printed, and docs/plogic.md says how these differ.
//
// # Notation
//
// Terms print as on the left. Parse also reads the forms on the right.
//
//	x ← e1; e2    e1; e2    return v       x <- e1; e2
//	coin(1/4)    categorical(v: 1/3, w: 2/3)    coin(0.25)
//	score(s)    observe(b)    moments(d, mean, variance)
//	tt  ff  ()  (a, b)  π1(p)  π2(p)       true  false  fst(p)  snd(p)
//	λx:τ. e    f(a)    ∀x:τ. φ             fun x:τ. e    forall x:τ. φ
//	if c then a else b
//	⇒  ∨  ∧  ¬                             =>  or  and  not
//	=  ≤  <                                !=  <=  >=  >  ≠  ≥
//	+  −  ·  /  |a|                        -  *
//	Pr_{x ∼ d}[q]    E_{x ∼ d}[h]          ~
//	Var_{x ∼ d}[h]    mc_{n, x ∼ d}[h]
//	1  2  R  A × B  A → B  M[A]            A * B    A -> B
//
// A semicolon ends an else branch, a λ or the right side of ←, so a program of
// several steps needs parentheses there.
package plogic
