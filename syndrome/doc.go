// Package syndrome counts and finds the error syndromes of a plain proof.
//
// A [Model] is a plain proof with a base point and weighted inputs. Its noisy
// hypotheses are its squares. Each use of a square is a computation [Path] with
// a sample of its own, and a [Syndrome] says which paths misread their square,
// and as what. There can be 10⁵³ paths to a square, so nothing here enumerates
// them unless asked to: counts, cheapest errors and minimal weights are passes
// over the shared circuit.
//
// Inputs are referred to by name, which for a Turing machine is the word.
// Definitions and equations are numbered as in Programs as Singularities.
package syndrome
