package posterior

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/syndrome"
	"github.com/x/sltgeo/tm"
)

// A Competition holds the posterior mass near some machines as n grows.
type Competition struct {
	Sizes []float64 `json:"sizes"`
	// FreeEnergy[k][i] is −(1/β)·log ∫ exp(−nβ·loss)·prior over the neighbourhood of
	// machine k, at size i. The prior is that on all of W, so this exceeds the result
	// of [FreeEnergy] by −(1/β)·log of the neighbourhood's prior mass.
	FreeEnergy [][]Estimate `json:"freeEnergy"`
	// Mass[k][i] is that neighbourhood's share of the mass of them all, or with [OfWhole] of W.
	Mass        [][]Estimate `json:"mass"`
	Transitions []Transition `json:"transitions"`
}

// A Transition is a change of the machine whose neighbourhood has the most mass.
// At n = After the free energy of From is below that of To by more than three
// standard errors, and at n = Before the reverse holds.
type Transition struct {
	From   int     `json:"from"` // an index into the machines
	To     int     `json:"to"`
	After  float64 `json:"after"`
	Before float64 `json:"before"`
}

// significant is the lead, in standard errors, that counts as one. Many pairs are
// compared, so two would let chance make transitions.
const significant = 3

// Masses compares the neighbourhoods of different machines, solutions or not, at
// each of the sizes, which must increase. The [Radius] is at most ½, so that they
// do not overlap. [Within] applies to the free energies.
//
// Where the lead changes hands between two sizes, further runs narrow the change
// down. A lead that is won and lost between two sizes is not seen.
func Masses(
	ctx context.Context, model *syndrome.Model, machines []*tm.Machine, sizes []float64, opts ...Option,
) (Competition, error) {
	ctx = work.NonNil(ctx)
	s, err := settle(opts, densityTopics|effortTopics|wholeTopic)
	if err != nil {
		return Competition{}, fail(err)
	}
	c, err := (&contest{settings: s, model: model, machines: machines}).run(ctx, sizes)
	if err != nil {
		return Competition{}, fail(err)
	}
	return c, nil
}

type contest struct {
	*settings
	model    *syndrome.Model
	machines []*tm.Machine
	runs     int // so far; each has its own seed
}

func (c *contest) check(ctx context.Context, sizes []float64) error {
	if len(c.machines) == 0 {
		return errors.New("there are no machines")
	}
	if c.radius > 0.5 {
		return fmt.Errorf("neighbourhoods of radius %v overlap; the most is 1/2", c.radius)
	}
	if err := c.checkSizes(sizes); err != nil {
		return err
	}
	t, err := newTarget(ctx, c.model, sizes[0], c.settings)
	if err != nil {
		return err
	}
	for k, machine := range c.machines {
		if machine == nil {
			return fmt.Errorf("machine %d is nil", k)
		}
		if _, err := vertex(c.model, t.plan, machine); err != nil {
			return fmt.Errorf("machine %d: %w", k, err)
		}
		sameCode := func(m *tm.Machine) bool { return slices.Equal(m.Actions(), machine.Actions()) }
		if j := slices.IndexFunc(c.machines[:k], sameCode); j >= 0 {
			return fmt.Errorf("machines %d and %d are the same", j, k)
		}
	}
	return nil
}

func (c *contest) run(ctx context.Context, sizes []float64) (Competition, error) {
	out := Competition{Sizes: slices.Clone(sizes), Transitions: []Transition{}}
	if err := c.check(ctx, sizes); err != nil {
		return out, err
	}
	for k := range c.machines {
		energies, err := c.energies(ctx, k, sizes)
		if err != nil {
			return out, err
		}
		out.FreeEnergy = append(out.FreeEnergy, energies)
		job.Report(ctx, "neighbourhoods", k+1, len(c.machines))
	}
	out.Mass = c.shares(out.FreeEnergy)
	if c.has(wholeTopic) {
		if err := c.divideByWhole(ctx, &out); err != nil {
			return out, err
		}
	}
	for _, t := range transitions(sizes, out.FreeEnergy) {
		t, err := c.narrow(ctx, t)
		if err != nil {
			return out, err
		}
		out.Transitions = append(out.Transitions, t)
	}
	return out, nil
}

// energies returns the free energies near machine k, under the prior on all of W.
func (c *contest) energies(ctx context.Context, k int, sizes []float64) ([]Estimate, error) {
	c.runs++
	s := c.branch(c.runs)
	s.machine = c.machines[k]
	energies, logMass, err := freeEnergies(ctx, c.model, sizes, s)
	if err != nil {
		return nil, fmt.Errorf("machine %d: %w", k, err)
	}
	for i := range energies {
		energies[i].Value -= logMass / c.beta
	}
	return energies, nil
}

// shares returns p_k = exp(−βF_k)/Σ exp(−βF_j). The F_j are independent, and
// ∂ log p_k/∂(βF_j) = p_j − δ_jk gives the errors.
func (c *contest) shares(energies [][]Estimate) [][]Estimate {
	shares := make([][]Estimate, len(energies))
	for i := range energies[0] {
		logTotal := math.Inf(-1)
		for _, f := range energies {
			logTotal = logAdd(logTotal, -c.beta*f[i].Value)
		}
		share := func(k int) float64 { return math.Exp(-c.beta*energies[k][i].Value - logTotal) }
		for k := range energies {
			e := Estimate{Value: share(k), ESS: math.Inf(1)}
			for j, f := range energies {
				slope := share(j)
				if j == k {
					slope--
				}
				e.include(f[i], e.Value*c.beta*slope)
			}
			shares[k] = append(shares[k], e)
		}
	}
	return shares
}

// include accounts for an independent estimate on which e depends with a slope:
// for its error, and for its diagnostics if they are worse.
func (e *Estimate) include(o Estimate, slope float64) {
	e.StdErr, e.ESS, e.RHat = math.Hypot(e.StdErr, slope*o.StdErr), min(e.ESS, o.ESS), max(e.RHat, o.RHat)
}

func (c *contest) divideByWhole(ctx context.Context, out *Competition) error {
	s := c.branch(0)
	s.radius = 1
	whole, _, err := freeEnergies(ctx, c.model, out.Sizes, s)
	if err != nil {
		return fmt.Errorf("on all of W: %w", err)
	}
	for k, energies := range out.FreeEnergy {
		for i, f := range energies {
			e := Estimate{Value: min(1, math.Exp(c.beta*(whole[i].Value-f.Value))), ESS: math.Inf(1)}
			e.include(f, e.Value*c.beta)
			e.include(whole[i], e.Value*c.beta)
			out.Mass[k][i] = e
		}
	}
	return nil
}

// leads reports whether the free energy f is significantly below g.
func leads(f, g Estimate) bool { return g.Value-f.Value > significant*math.Hypot(f.StdErr, g.StdErr) }

// transitions finds the changes of the lead among free energies by machine and size.
func transitions(sizes []float64, energies [][]Estimate) (found []Transition) {
	leader, since := 0, 0
	for i := range sizes {
		best := leader
		for k, f := range energies {
			if f[i].Value < energies[best][i].Value {
				best = k
			}
		}
		if i > 0 && !leads(energies[best][i], energies[leader][i]) {
			continue
		}
		// It is a transition only if the old leader was ever clearly ahead of the new one.
		for last := i - 1; last >= since; last-- {
			if leads(energies[leader][last], energies[best][last]) {
				found = append(found, Transition{leader, best, sizes[last], sizes[i]})
				break
			}
		}
		leader, since = best, i
	}
	return found
}

// narrow divides the range of a transition, again and again while that halves it.
func (c *contest) narrow(ctx context.Context, t Transition) (Transition, error) {
	const (
		parts  = 8
		enough = 0.3 // in log n: one division of a decade reaches it
	)
	for width := math.Log(t.Before / t.After); width > enough; {
		var sizes []float64
		for i := 1; i < parts; i++ {
			n := t.After * math.Exp(width*float64(i)/parts)
			if c.data != nil {
				n = math.Round(n)
			}
			sizes = append(sizes, n)
		}
		sizes = slices.Compact(sizes)
		from, err := c.energies(ctx, t.From, sizes)
		if err != nil {
			return t, err
		}
		to, err := c.energies(ctx, t.To, sizes)
		if err != nil {
			return t, err
		}
		for i, n := range sizes {
			if n < t.Before && leads(from[i], to[i]) {
				t.After = n
			}
			if n > t.After && leads(to[i], from[i]) {
				t.Before = min(t.Before, n)
			}
		}
		narrowed := math.Log(t.Before / t.After)
		if narrowed > width/2 {
			break
		}
		width = narrowed
	}
	return t, nil
}
