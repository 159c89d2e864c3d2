// Package utm runs noisy Turing machines on a universal machine.
//
// [Staged] encodes t cycles of the staged pseudo-UTM as a plain proof
// (Appendix C of Programs as Singularities) and returns it as a
// [syndrome.Model], which packages taylor and newton take. [Direct] does the
// same for a simpler relaxation. Options put noise on tape cells or read the
// output from one.
//
// The staged UTM scans the tuples by symbol, then state, in the machine's
// declared order, and the last one that matches wins. If none does, the symbol
// and the state stay and the head does not move. The order affects the
// geometry. The tape is the whole light cone, so path counts are those of any
// window h ≥ t.
//
// Away from the base point, [Output] and [H] are exact, [OutputInterval] and
// [HInterval] are rigorous enclosures, and an [Evaluator] works in float64, with
// gradients. [Trace] gives the distributions after each step. [Initial] starts
// the four-tape machine itself.
package utm
