package antichain

import (
	"context"
	"math/big"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/x/sltgeo/internal/engine/core"
	"github.com/x/sltgeo/internal/engine/program"
	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
)

// Minimal returns the minimal weights s with A^s(x) > 0 for some input, up to
// a degree below program.MaxLow, or all for program.Unbounded.
//
// It runs the program on antichains, where a sum is the minimal elements of a
// union and a product adds weights. The antichains inside the circuit are far
// larger than the answer, so it goes in rounds of growing degree, and each
// round drops at once whatever lies above a weight already found.
func Minimal(ctx context.Context, m *core.Model, degree int64) ([]linalg.Row, error) {
	var found []packed
	var formed atomic.Int64
	passes := make([]*pass, work.Workers(len(m.Classes)))
	for i := range passes {
		passes[i] = &pass{
			meter: work.NewTicker(ctx), limits: job.LimitsOf(ctx), formed: &formed, model: m,
			orders: m.Program.NewOrders(), values: make([][]packed, m.Program.Len()),
			kept: newIndex(len(m.Coordinates)), scratch: make([]int, len(m.Coordinates)),
		}
	}
	lows := make([]int64, len(m.Classes)) // no class has a new weight of lower degree
	// Most minimal weights have a low degree, so the rounds start close together.
	for _, order := range []int64{1, 2, 3, 4, 6, 8, 16, degree} {
		order = min(order, degree)
		// Batches of a fixed size keep the outcome independent of the number of cores.
		for first := 0; first < len(m.Classes); first += core.Lanes {
			known := newIndex(len(m.Coordinates))
			for _, w := range found {
				known.add(w)
			}
			results := make([][]packed, min(core.Lanes, len(m.Classes)-first))
			err := work.For(ctx, "", len(results), func(worker, i int) (err error) {
				if class := first + i; lows[class] <= order {
					results[i], err = passes[worker].run(m.Classes[class].Input, order, known, &lows[class])
				}
				return err
			})
			if err != nil {
				return nil, err
			}
			found, err = passes[0].minimise(append(slices.Concat(results...), found...))
			if err != nil {
				return nil, err
			}
			job.Report(ctx, "minimal weights found", len(found), 0)
		}
		if order == degree {
			break
		}
	}
	return unpack(found)
}

// unpack restates the weights in exact numbers.
func unpack(found []packed) ([]linalg.Row, error) {
	rows := make([]linalg.Row, len(found))
	for i, w := range found {
		for _, p := range w.Powers {
			if p.Exp == maxExponent {
				const hint = "bound the degree or use Cheapest"
				const limit = bits.UintSize - 3
				return nil, &job.LimitError{What: "bits in an exponent of a minimal weight", Limit: limit, Hint: hint}
			}
			rows[i] = append(rows[i], linalg.Entry{Col: p.Var, Val: big.NewInt(int64(p.Exp))})
		}
	}
	return rows, nil
}

type pass struct {
	meter   *work.Meter
	limits  job.Limits
	formed  *atomic.Int64 // by all passes together, beyond freeSums an operation
	model   *core.Model
	roles   []program.Role
	orders  *program.Orders
	values  [][]packed // each by degree
	kept    *index     // empty between calls
	scratch []int
	sums    []packed
}

const hint = "use a smaller face or degree, or raise job.Limits."

var noErrors = []packed{{}}

// run returns the minimal weights on one input that are above none in known.
// It sets low to a lower bound on their degrees at any order.
func (p *pass) run(input int, order int64, known *index, low *int64) ([]packed, error) {
	p.roles = p.model.Roles(input, p.roles)
	p.values[program.One] = noErrors
	for i, role := range p.roles {
		leaf := noErrors
		if role >= 0 {
			leaf = []packed{{mpoly.Monomial{{Var: int(role), Exp: 1}}, 1}}
			if known.covers(leaf[0], p.scratch) {
				p.roles[i] = program.Absent
			}
		}
		p.values[program.FirstLeaf+program.Slot(i)] = leaf
	}
	targets, o := p.model.Wrong(input), p.orders
	*low = o.Forward(p.roles, targets)
	if *low > order {
		return nil, nil
	}
	o.Backward(targets, order, true)
	sum := func(s program.Slot, terms []program.Term) ([]packed, error) {
		if o.Low[s] == 0 {
			return noErrors, nil // every other weight lies above 0
		}
		return p.evaluate(terms, o.Need[s], known)
	}
	antichains := program.Semiring[[]packed]{Sum: sum}
	if err := program.Evaluate(p.meter.Context(), &o.Schedule, p.values, antichains); err != nil {
		return nil, err
	}
	var weights []packed
	for _, s := range targets {
		if o.Low[s] <= order {
			weights = append(weights, p.values[s]...)
		}
	}
	return weights, nil
}

// evaluate returns the sum of the terms up to a degree.
func (p *pass) evaluate(terms []program.Term, need int64, known *index) ([]packed, error) {
	if need > program.MaxLow {
		need = saturated
	}
	// One term with a factor {0} is a copy of the other factor.
	if t := terms[0]; len(terms) == 1 && min(p.orders.Low[t.A], p.orders.Low[t.B]) == 0 {
		other := p.values[t.A]
		if p.orders.Low[t.A] == 0 {
			other = p.values[t.B]
		}
		for len(other) > 0 && other[len(other)-1].Degree > need {
			other = other[:len(other)-1]
		}
		return other, nil
	}
	if err := p.charge(terms, need); err != nil {
		return nil, err
	}
	sums := p.sums[:0]
	for _, t := range terms {
		for _, a := range p.values[t.A] {
			for _, b := range p.values[t.B] {
				if min(a.Degree+b.Degree, saturated) > need {
					break
				}
				sum := a.plus(b) // if either is 0, the other has been compared with known before
				if a.Degree == 0 || b.Degree == 0 || !known.covers(sum, p.scratch) {
					sums = append(sums, sum)
				}
				if err := p.meter.Tick(1); err != nil {
					return nil, err
				}
			}
			if len(sums)/2 > p.limits.Weights { // keeps the memory within twice the limit
				var err error
				sums, err = p.minimise(sums)
				if err != nil {
					return nil, err
				}
			}
		}
	}
	p.sums = sums
	sums, err := p.minimise(sums)
	return slices.Clone(sums), err
}

// freeSums is how many sums an operation may form uncharged, so that what is
// refused is large antichains, not a long circuit or many inputs.
const freeSums = 64

// charge counts the sums that [pass.evaluate] is about to form. Their number
// explodes long before any one antichain reaches the limit on weights.
func (p *pass) charge(terms []program.Term, need int64) error {
	sums := int64(-freeSums)
	for _, t := range terms {
		if p.orders.Low[t.A] == 0 || p.orders.Low[t.B] == 0 {
			continue // it forms nothing new
		}
		b := p.values[t.B]
		for _, a := range p.values[t.A] {
			for len(b) > 0 && min(a.Degree+b[len(b)-1].Degree, saturated) > need {
				b = b[:len(b)-1]
			}
			sums += int64(len(b))
		}
	}
	if sums > 0 && p.formed.Add(sums) > int64(p.limits.Terms) {
		return &job.LimitError{What: "candidates for minimal weights", Limit: p.limits.Terms, Hint: hint + "Terms"}
	}
	return nil
}

// minimise reduces weights, none of them 0, to its minimal elements by degree.
func (p *pass) minimise(weights []packed) ([]packed, error) {
	slices.SortFunc(weights, byDegree)
	minimal := weights[:0]
	defer p.kept.clear()
	for _, w := range weights {
		if !p.kept.covers(w, p.scratch) {
			p.kept.add(w)
			minimal = append(minimal, w)
		}
		if len(minimal) > p.limits.Weights {
			return nil, &job.LimitError{What: "minimal weights", Limit: p.limits.Weights, Hint: hint + "Weights"}
		}
		if err := p.meter.Tick(1); err != nil {
			return nil, err
		}
	}
	return minimal, nil
}
