// Package eval evaluates any model at noisy codes: the probabilities of its
// nodes, its losses, and their gradients.
//
// There are three arithmetics. A [Rational] point gives exact values and
// rigorous enclosures, from a program compiled for that point and one input. A
// [Plan] works in float64 with one program for all points and inputs, which a
// [Tape] runs on several inputs at once. A [Sketch] is a cheap approximation of a
// plan's loss, which guides a sampler.
package eval
