// Package sltgeo computes the geometry of programs exactly.
//
// A Turing machine is a point [M] in a space W of noisy machines. Given inputs
// and a number of steps, the mean squared error probability H has a singularity
// there, and its learning coefficient λ says how strongly a Bayesian posterior
// prefers that machine. The theory is that of "Programs as Singularities" by
// Murfet and Troiani, whose numbering the documentation follows.
//
// This package holds only the tour. The main job takes four calls:
//
//	machine, err := tm.ParseFile("detectA0.tm")
//	model, err := utm.Staged(machine, tm.Problem{Steps: 42, Inputs: tm.Words("AB", 1, 7)})
//	t, err := newton.LearningCoefficient(ctx, model) // t.Lambda, t.Multiplicity
//	err = newton.Verify(ctx, model, t.Certificate)
//
// # Packages
//
//   - [github.com/x/sltgeo/tm]: machines, runs, problems and file formats.
//   - [github.com/x/sltgeo/utm]: the universal machine that runs noisy codes, and its models.
//   - [github.com/x/sltgeo/syndrome]: models of any plain proof, their faces and error syndromes.
//   - [github.com/x/sltgeo/taylor]: the Taylor series of H, its derivatives and its Hessian.
//   - [github.com/x/sltgeo/newton]: learning coefficients, and thresholds of any polynomial.
//   - [github.com/x/sltgeo/family]: standard statistical models, for those thresholds.
//   - [github.com/x/sltgeo/bayes]: the best solutions of a problem, free energies and information criteria.
//   - [github.com/x/sltgeo/posterior]: the posterior at a finite sample size, by Monte Carlo.
//   - [github.com/x/sltgeo/report]: a model's geometry, or a comparison of machines, for people to read.
//   - [github.com/x/sltgeo/linlog]: checked proofs of linear logic, and plain proofs as circuits.
//   - [github.com/x/sltgeo/plogic]: a probabilistic language, with exact inference and a logic of bounds.
//   - [github.com/x/sltgeo/poly]: polynomials over Q.
//   - [github.com/x/sltgeo/job]: progress and limits for every long call.
//
// # Conventions
//
// Exact numbers are *big.Rat and *big.Int. They are copied in and out, so a
// result is the caller's own. A float64 is always an approximation, and a bound
// is called a bound. Machines, models, polynomials and proofs are immutable
// and safe to share between goroutines.
//
// A long call takes a context first, uses all cores, and gives the same result
// on any number of them. A choice that changes the mathematics is a trailing
// option. One that does not apply, or contradicts another, is an error.
//
// Bad input is an error that names the cause, and outcomes that a caller may
// expect are values for [errors.Is]. A nil pointer or context is such an error,
// and an error starts with the name of the package that was called.
//
// Results marshal to JSON, as docs/formats.md describes. A value that has no such
// form is an error that says what to marshal instead.
package sltgeo
