// Package enum computes the exact measure of a closed program.
//
// A chain of binds is flattened into steps on numbered slots, and an expression
// in many random variables is cut into small steps too, with ∧, ∨, + and · free
// to take their operands in any order. The monad is commutative, so the steps
// may run in any order that respects their inputs. A pure step or a score runs
// as early as it can, since it adds no states; draws follow the program, or a
// depth-first order if that keeps far fewer slots alive.
//
// The state is a product of independent tables. A step joins the tables of its
// inputs, drops the slots that are dead after it, and merges equal rows. The
// weights of a table are integers over one denominator, so there is no gcd in
// the inner loop.
//
// A fault, such as a division by zero, is a value. It is reported only if it
// reaches a result, a draw or a score in a run of positive weight, which does
// not depend on the order of the steps.
package enum
