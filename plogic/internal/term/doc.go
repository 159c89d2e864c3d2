// Package term is the syntax of HPProg and of its assertions, with types
// checked at run time: construction, substitution, comparison up to renaming,
// printing and parsing.
//
// Terms and types are immutable and may share their parts. A variable is its
// name, and no term uses a free name at two types.
package term
