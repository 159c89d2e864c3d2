package linlog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Set is a finite list of named values. Value i stands for the i-th
// projection among the proofs of the generalised boolean type of that size.
type Set struct{ names []string }

// NewSet returns the set with the given names, in order.
func NewSet(names ...string) Set { return Set{slices.Clone(names)} }

// Range returns the set 0, …, n−1. It is empty, and so refused wherever it is
// used, unless 1 ≤ n ≤ [MaxValues].
func Range(n int) Set {
	var names []string
	for i := 0; i < n && n <= MaxValues; i++ {
		names = append(names, strconv.Itoa(i))
	}
	return Set{names}
}

// MaxValues bounds the size of a [Set].
const MaxValues = 1 << 16

// Len returns the number of values.
func (s Set) Len() int { return len(s.names) }

// Name returns the name of value i, or "" if there is no such value.
func (s Set) Name(i int) string {
	if i < 0 || i >= len(s.names) {
		return ""
	}
	return s.names[i]
}

// Index returns the value with the given name, or −1.
func (s Set) Index(name string) int { return slices.Index(s.names, name) }

// Names returns the names of the values, in order.
func (s Set) Names() []string { return slices.Clone(s.names) }

// Equal reports whether s and t have the same names in the same order.
func (s Set) Equal(t Set) bool { return slices.Equal(s.names, t.names) }

// String writes s as in {no, yes}.
func (s Set) String() string { return "{" + strings.Join(s.names, ", ") + "}" }

func (s Set) check() error {
	if len(s.names) == 0 || len(s.names) > MaxValues {
		return fmt.Errorf("a set must have 1 to %d values", MaxValues)
	}
	sorted := slices.Sorted(slices.Values(s.names))
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return fmt.Errorf("a set has the value %q twice", sorted[i])
		}
	}
	return nil
}
