// Package upoly has dense polynomials in one variable over the integers: their
// greatest common divisors, square-free factors and real roots, all exact.
//
// Package mpoly has gcds and square-free factors too. These are kept apart because a
// characteristic polynomial is dense and of high degree, where its methods are far slower.
//
// No function changes its arguments, and a result may share coefficients with
// them. The only errors are the context's and that of [MaxWork].
package upoly
