package newton

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/proof"
	"github.com/x/sltgeo/internal/rlct/render"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/poly"
)

// ErrProof matches the error for a proof with a step that does not hold.
var ErrProof = proof.ErrInvalid

// A Proof shows that the threshold of a polynomial or an ideal lies in an interval,
// which is one pair if the threshold is exact. It states its own problem, with the
// point, the domain and the prior. It is immutable, and the zero value and nil
// prove nothing.
type Proof struct{ proof *proof.Proof }

var errNoProof = fmt.Errorf("%w: it is empty", ErrProof)

// checkWork bounds the work of checking a proof, unless a [WorkLimit] is given. A
// proof costs less to check than to find.
const checkWork = 16 * MaxProofWork

func checker(ctx context.Context, limit int) mpoly.Ring {
	return mpoly.NewRing(ctx, job.LimitError{What: "steps in checking a proof", Limit: limit, Hint: "raise WorkLimit"})
}

// Verify replays the proof by polynomial arithmetic, with no search, and returns the
// threshold that it proves for the problem that it states. A step that does not
// hold gives [ErrProof]. The only option that applies is [WorkLimit].
func (p *Proof) Verify(ctx context.Context, opts ...Option) (Threshold, error) {
	o, err := onlyOptions(opts, "the check of a proof", "WorkLimit")
	switch {
	case err != nil:
		return Threshold{}, failure(err)
	case p == nil || p.proof == nil:
		return Threshold{}, failure(errNoProof)
	}
	value, err := p.proof.Verify(checker(work.NonNil(ctx), cmp.Or(o.limit, checkWork)))
	if err != nil {
		return Threshold{}, failure(err)
	}
	t, err := between(value, p.proof)
	return t, failure(err)
}

// Generators returns the polynomials that the proof is about.
func (p *Proof) Generators() []*poly.Poly {
	if p == nil || p.proof == nil {
		return nil
	}
	return slices.Clone(p.proof.Problem.Generators)
}

// Text checks the proof, and writes its claim and its tree of charts.
func (p *Proof) Text(ctx context.Context) (string, error) { return p.write(ctx, render.Text) }

// LaTeX is [Proof.Text] for the body of a LaTeX document. It needs no package.
func (p *Proof) LaTeX(ctx context.Context) (string, error) { return p.write(ctx, render.LaTeX) }

func (p *Proof) write(ctx context.Context, as func(mpoly.Ring, *proof.Proof) (string, error)) (string, error) {
	if p == nil || p.proof == nil {
		return "", failure(errNoProof)
	}
	text, err := as(checker(ctx, math.MaxInt), p.proof)
	if err != nil {
		return "", failure(err)
	}
	return text, nil
}

// MarshalJSON writes the format "sltgeo/threshold-proof".
func (p Proof) MarshalJSON() ([]byte, error) {
	if p.proof == nil {
		return nil, failure(errNoProof)
	}
	data, err := proof.Marshal(p.proof)
	return data, failure(err)
}

// UnmarshalJSON reads a proof. Reading it proves nothing.
func (p *Proof) UnmarshalJSON(data []byte) error {
	read, err := proof.Unmarshal(data)
	if err == nil {
		p.proof = read
	}
	return failure(err)
}

// Equal reports whether two proofs are written the same.
func (p *Proof) Equal(q *Proof) bool {
	if p == nil || q == nil {
		return p == q
	}
	x, _ := p.MarshalJSON()
	y, _ := q.MarshalJSON()
	return bytes.Equal(x, y)
}
