package program

import (
	"errors"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/x/sltgeo/linlog"
)

// Uses returns how many times the chosen syndrome for target passes through
// each slot that it reaches with errors. At the leaves, that is its weight.
func (p *Program) Uses(target Slot, choices Choices) map[Slot]*big.Int {
	uses := map[Slot]*big.Int{target: big.NewInt(1)}
	marked := make([]bool, target+1)
	marked[target] = true
	for s := target; s >= p.FirstOp(); s-- {
		if !marked[s] {
			continue
		}
		t := p.Terms[choices[s]]
		for _, factor := range [2]Slot{t.A, t.B} {
			if choices[factor] == Free {
				continue
			}
			if !marked[factor] {
				marked[factor], uses[factor] = true, new(big.Int)
			}
			uses[factor].Add(uses[factor], uses[s])
		}
	}
	return uses
}

// A Witness describes an error syndrome on the literal circuit, however many
// errors it has. For each wrong value that a gate takes on some path, it gives
// the values of the gate's arguments there. Below a node that has its right
// value there are no errors.
type Witness map[Leaf][]int

// Witness translates the chosen syndrome that gives the output a wrong value
// back to the literal circuit. right holds each node's value without errors.
//
// The compiler has merged and split gates, so the arguments are found again
// by their weights, compared by a linear hash. The result is always a true
// syndrome, but a collision could give it another weight than the chosen one:
// callers take the weight from [Witness.Reads].
func (p *Program) Witness(value int, choices Choices, right []int) (Witness, error) {
	const prime = 1<<61 - 1
	c, rng := p.Circuit, rand.New(rand.NewPCG(1, 1))
	hash := map[Slot]uint64{}
	for _, s := range slices.Sorted(maps.Keys(p.Uses(p.Slots(c.Output())[value], choices))) {
		if s < p.FirstOp() {
			hash[s] = rng.Uint64N(prime)
		} else {
			t := p.Terms[choices[s]]
			hash[s] = (hash[t.A] + hash[t.B]) % prime
		}
	}
	w := Witness{}
	for todo := []Leaf{{c.Output(), value}}; len(todo) > 0; {
		at := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if at.Value == right[at.Node] || c.Func(at.Node) == nil || w[at] != nil {
			continue
		}
		args := make([]int, c.Arity(at.Node))
		for i := range args {
			args[i] = right[c.Arg(at.Node, i)]
		}
		var search func(vertex *linlog.Case, sum uint64) bool
		search = func(vertex *linlog.Case, sum uint64) bool {
			i := vertex.Arg()
			if i < 0 {
				return vertex.Result() == at.Value && sum == hash[p.Slots(at.Node)[at.Value]]
			}
			arg := c.Arg(at.Node, i)
			for v, s := range p.Slots(arg) {
				if h, used := hash[s]; (used || v == right[arg]) && search(vertex.Next(v), (sum+h)%prime) {
					args[i] = v
					return true
				}
			}
			return false
		}
		if !search(c.Func(at.Node).Root(), 0) {
			return nil, errors.New("internal error: a compiled syndrome has no counterpart in the circuit")
		}
		w[at] = args
		for i, v := range args {
			todo = append(todo, Leaf{c.Arg(at.Node, i), v})
		}
	}
	return w, nil
}

// Reads returns on how many paths the syndrome reads each wrong value of each
// hypothesis, when the output has the given wrong value.
func (w Witness) Reads(c *linlog.Circuit, value int, right []int) map[Leaf]*big.Int {
	reads := map[Leaf]*big.Int{{c.Output(), value}: big.NewInt(1)}
	for _, at := range slices.SortedFunc(maps.Keys(w), func(a, b Leaf) int { return int(b.Node - a.Node) }) {
		for i, v := range w[at] {
			if below := (Leaf{c.Arg(at.Node, i), v}); v != right[below.Node] {
				if reads[below] == nil {
					reads[below] = new(big.Int)
				}
				reads[below].Add(reads[below], reads[at])
			}
		}
		delete(reads, at)
	}
	return reads
}
