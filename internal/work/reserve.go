package work

import "slices"

// Reserve makes room for n more elements in a list that is being filled, when the
// given share of that job is done. append would copy a list of a gibibyte dozens of
// times, and leave four times its size as garbage. Reserve extrapolates the final
// length, though by a factor of at most 16, since the start of a job may mislead.
func Reserve[T any](list []T, n int, done float64) []T {
	needed := len(list) + n
	if needed <= cap(list) {
		return list
	}
	const margin = 1.25
	factor := margin * min(1/done, 16)
	return append(make([]T, 0, int(factor*float64(needed))), list...)
}

// Zeros returns n zeros, in the storage of s if that is enough.
func Zeros[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
