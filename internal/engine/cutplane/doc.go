// Package cutplane finds the learning coefficient of a model by cutting planes:
//
//	2λ = min { α·a : a ≥ 0, a·s ≥ 1 for each weight s that changes an output }.
//
// A coordinate on which one error changes an output has a_k = 1, which satisfies
// every weight that contains it, so it leaves the problem; the other coordinates are
// the variables (search.go). Package lp solves the program, and this package is its
// oracle (oracle.go). The weights are far too many to list, but a min-plus pass over
// one input's graph (graph.go, pass.go) finds those that a given a violates (cuts.go).
// Passes in floats only propose cuts. That none is left is decided in integers
// (exact.go). The cuts of the solution keep their derivations, which witness.go
// restates on the literal circuit.
package cutplane
