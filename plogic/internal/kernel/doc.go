// Package kernel creates every judgment of the probabilistic program logic.
// To trust a judgment is to trust this package and package term. Neither one
// enumerates a program.
//
// The rules are sound for this reading. A term of type M[τ] denotes a measure,
// which need not have mass 1; Pr and E integrate against it as it is. The
// quotient x/0 is x times some real about which nothing is known, and
// score(s) weighs |s|; the enumerator refuses a program whose answer depends on
// either choice. Every type has a value, so a judgment's variables are simply
// those that are free in it.
package kernel
