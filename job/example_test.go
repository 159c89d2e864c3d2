package job_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/x/sltgeo/job"
)

func Example() {
	ctx := job.WithLimits(context.Background(), job.Limits{Terms: 1000})
	ctx = job.WithProgress(ctx, func(p job.Progress) { fmt.Printf("%d/%d %s\n", p.Done, p.Total, p.Task) })

	job.Report(ctx, "inputs expanded", 3, 6)
	job.Report(job.WithProgress(ctx, nil), "nobody listens", 4, 6)
	fmt.Printf("%+v\n", job.LimitsOf(ctx))

	var err error = &job.LimitError{What: "terms", Limit: 1000, Hint: "lower the order"}
	fmt.Println(errors.Is(err, job.ErrLimit), err)
	// Output:
	// 3/6 inputs expanded
	// {Terms:1000 Bits:1048576 Facets:1048576 Weights:65536}
	// true more than the limit of 1000 terms; lower the order
}
