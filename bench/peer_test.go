// Package bench times sltgeo beside other programs. The script bench/run
// installs them and runs it.
package bench

import (
	"os/exec"
	"testing"
	"time"
)

// compare times ours and reports, as "×peer", how many times faster it is
// than the best of three runs of peer, which returns its own duration. A peer
// that takes over five seconds runs once.
func compare(b *testing.B, peer func() time.Duration, ours func()) {
	best := peer()
	for i := 0; i < 2 && best < 5*time.Second; i++ {
		best = min(best, peer())
	}
	for b.Loop() {
		ours()
	}
	b.ReportMetric(best.Seconds(), "peer-s")
	b.ReportMetric(best.Seconds()*float64(b.N)/b.Elapsed().Seconds(), "×peer")
}

// run runs an installed peer and returns its output and the time it took.
func run(b *testing.B, program string, args ...string) (string, time.Duration) {
	if _, err := exec.LookPath(program); err != nil {
		b.Skipf("%s is not installed; use bench/run", program)
	}
	start := time.Now()
	out, err := exec.CommandContext(b.Context(), program, args...).CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out), time.Since(start)
}
