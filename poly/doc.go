// Package poly provides sparse polynomials over Q in named variables.
//
// A [Poly] is immutable and safe to share. Its variables are those that occur
// in it, in natural order (w2 before w10), so operands need no common ring and
// equal polynomials have equal variables. Any string is a name. Numbers are
// copied in and out.
//
// The zero value is the zero polynomial. A nil *Poly is an error in a call that
// can return one, and counts as zero in the others.
//
// Calls whose result can be far larger than their operands take a context and
// obey its limits on terms and bits (see package job), as well as [MaxDegree]
// and [MaxBytes].
package poly
