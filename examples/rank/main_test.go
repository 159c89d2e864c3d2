package main

import (
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	var out, progress strings.Builder
	if err := run(t.Context(), &out, &progress); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"obvious:   λ = 6, m = 1", "preferred: λ = 4, m = 2, number of machines 72", "preferred 3", "100%"} {
		if got := progress.String() + out.String(); !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}
