package cutplane

import "testing"

// ForceGraphs makes even small classes specialised, within room terms, and pruned to so
// many errors unless that is 0, and gives them later passes, until the test ends.
func ForceGraphs(t *testing.T, room, errors int) {
	thresholds := []*int{&fewTerms, &parallelTerms, &specialTerms, &longTerms, &longTermsPerVariable, &firstErrors, &longestWait, &fewVariables}
	values := []int{0, 0, room, 0, 0, errors, 1, 0}
	if errors == 0 {
		values[3] = allErrors
	}
	for i, threshold := range thresholds {
		before := *threshold
		*threshold = values[i]
		t.Cleanup(func() { *threshold = before })
	}
}
