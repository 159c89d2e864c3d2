package report

import (
	"context"
	"math/big"
	"slices"

	"github.com/x/sltgeo/newton"
)

// A role says what part a coordinate has in the learning coefficient.
type role string

const (
	single role = "single" // one error changes an output
	joint  role = "joint"  // it is in a larger weight that determines λ
	free   role = "free"   // all of these can be fixed, which changes neither λ nor m
)

func (g *geometry) addCoordinates(s *subject) {
	c := s.threshold.Certificate
	for k, at := range s.model.Coordinates() {
		entry := coordinate{Name: at.Name, Square: at.Square, From: at.From, To: at.To, words: at.String()}
		entry.Cost, entry.UniqueCost = stored(c.Costs[0][k]), s.constantShare([]string{at.Name}) != nil
		if s.source != nil {
			entry.Place = &s.source.Places[k]
		}
		g.Coordinates = append(g.Coordinates, entry)
	}
	g.setRoles(s, support(c))
}

// setRoles makes every coordinate free that is not needed.
func (g *geometry) setRoles(s *subject, needed map[string]bool) {
	for k, c := range g.Coordinates {
		g.Coordinates[k].Role = free
		if needed[c.Name] {
			g.Coordinates[k].Role = joint
		}
	}
	for _, name := range g.Influence.Columns {
		g.Coordinates[s.index[name]].Role = single
	}
}

// support returns the coordinates of the weights that determine λ.
func support(c *newton.Certificate) map[string]bool {
	names := map[string]bool{}
	for _, constraint := range c.Constraints {
		for _, p := range constraint.Weight {
			names[p.Coordinate] = true
		}
	}
	return names
}

// addCostRanges gives each coordinate the range of its cost over all optimal
// costs. That is its share, times 2/α.
func (g *geometry) addCostRanges(ctx context.Context, s *subject) error {
	var groups [][]string
	for k, c := range g.Coordinates {
		if c.UniqueCost {
			g.Coordinates[k].CostRange = &newton.Share{Min: c.Cost.Rat, Max: c.Cost.Rat}
		} else {
			groups = append(groups, []string{c.Name})
		}
	}
	table := &rangeTable{part: "the ranges of the costs that vary", groups: groups}
	err := s.findRanges(ctx, &g.LeftOut, table)
	for i, share := range table.shares {
		if share == nil {
			continue
		}
		k := s.index[groups[i][0]]
		scale := new(big.Rat).Quo(big.NewRat(2, 1), g.Certificate.Prior[k])
		g.Coordinates[k].CostRange = &newton.Share{
			Min: new(big.Rat).Mul(share.Min, scale), Max: new(big.Rat).Mul(share.Max, scale),
		}
	}
	return err
}

// addCanonicalRoles frees the roles from the choice of a certificate.
//
// A coordinate that has a positive cost in some optimum is in a weight of every
// certificate, by complementary slackness. One that always costs 0 may be needed
// all the same, because fixing it removes the weights that it is in, and
// certificates differ in which of these they use. So we go through them from the
// last to the first, and fix each one whose loss leaves (λ, m) as it is.
//
// Each decision depends only on the pair of a face, and so neither on the solver
// nor on the order of the inputs. Fixing more only removes constraints, so a
// coordinate that could not be fixed in its turn cannot be fixed later either: it
// is in a weight of every certificate of the face that remains.
func (g *geometry) addCanonicalRoles(ctx context.Context, s *subject) error {
	p := &pruning{subject: s, used: support(g.Certificate), needed: map[string]bool{}}
	var costless []string
	for _, c := range slices.Backward(g.Coordinates) {
		if c.UniqueCost && c.Cost.Sign() == 0 {
			costless = append(costless, c.Name)
		} else {
			p.needed[c.Name] = true
		}
	}
	// Often none of them is needed, and one solve shows it.
	all, err := p.tryToFix(ctx, costless)
	if err != nil {
		return err
	}
	if !all {
		if err := p.fixInTurn(ctx, costless); err != nil {
			return err
		}
	}
	g.setRoles(s, p.needed)
	g.CanonicalRoles = true
	return nil
}

// A pruning fixes coordinates for as long as the pair stays.
type pruning struct {
	*subject
	used   map[string]bool // by the certificate
	needed map[string]bool
	fixed  []string
	solved int
}

func (p *pruning) affordMore(solves int) error {
	solves += p.solved
	return within(p.allowance.roles, float64(solves)*pruningWork*p.solveWork(), count(solves, "more linear program"))
}

// fixInTurn gives the result of trying each coordinate in turn, in fewer solves. Those
// that the certificate uses are likely to be needed, and the runs between them are not.
func (p *pruning) fixInTurn(ctx context.Context, names []string) error {
	var blocks [][]string
	for i, name := range names {
		if i == 0 || p.used[name] || p.used[names[i-1]] {
			blocks = append(blocks, nil)
		}
		blocks[len(blocks)-1] = append(blocks[len(blocks)-1], name)
	}
	if err := p.affordMore(len(blocks)); err != nil {
		return err
	}
	for len(blocks) > 0 {
		block := blocks[0]
		blocks = blocks[1:]
		ok, err := p.tryToFix(ctx, block)
		switch {
		case err != nil:
			return err
		case ok:
		case len(block) == 1:
			p.needed[block[0]] = true
		default:
			half := len(block) / 2
			blocks = slices.Insert(blocks, 0, block[:half], block[half:])
		}
	}
	return nil
}

// tryToFix fixes the named coordinates too, if that leaves the pair as it is.
func (p *pruning) tryToFix(ctx context.Context, names []string) (bool, error) {
	trial := slices.Concat(p.fixed, names)
	// While the certificate uses none of them, it proves the pair of their face too.
	if slices.ContainsFunc(trial, func(name string) bool { return p.used[name] }) {
		if err := p.affordMore(1); err != nil {
			return false, err
		}
		p.solved++
		without, err := p.analysis.Without(ctx, [][]string{trial})
		if err != nil {
			return false, err
		}
		if without[0].Drop.Sign() != 0 || without[0].Multiplicity != p.threshold.Multiplicity {
			return false, nil
		}
	}
	p.fixed = trial
	return true, nil
}
