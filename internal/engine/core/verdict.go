package core

import (
	"cmp"
	"slices"

	"github.com/x/sltgeo/linlog"
)

// A run with several outputs is right if each of them is. That is itself a plain
// proof with one output: compare each with a hypothesis that holds its wanted
// value, and take the conjunction. Every use of a node is a sample of its own, so
// the verdict is wrong with probability 1 − Π Pr(output j is right), and a
// syndrome changes it exactly when it changes some output. No pass, and no
// certificate, needs to know more.

// The values of a verdict.
const (
	verdictRight = iota
	verdictWrong
)

// withVerdict returns c with the verdict on the outputs as its output, and the
// new hypotheses for their wanted values. The builder must hold the nodes of c.
func withVerdict(b *linlog.Builder, c *linlog.Circuit, outputs []linlog.Node) (*linlog.Circuit, []linlog.Node, error) {
	verdicts := linlog.NewSet("right", "wrong")
	var failure error
	function := func(f func(arg func(int) int) int, args ...linlog.Set) *linlog.Func {
		fn, err := linlog.NewFunc(args, verdicts, f)
		failure = cmp.Or(failure, err)
		return fn
	}
	differ := func(arg func(int) int) int {
		if arg(0) == arg(1) {
			return verdictRight
		}
		return verdictWrong
	}
	either := function(func(arg func(int) int) int {
		if arg(0) == verdictWrong {
			return verdictWrong
		}
		return arg(1)
	}, verdicts, verdicts)

	comparisons := map[int]*linlog.Func{} // by the number of values
	var wanted []linlog.Node
	var verdict linlog.Node
	for j, n := range outputs {
		set, label := c.Set(n), c.Label(n)
		if comparisons[set.Len()] == nil {
			comparisons[set.Len()] = function(differ, set, set)
		}
		wanted = append(wanted, b.Hypothesis("wanted of "+label, set))
		compared := b.Gate("verdict on "+label, comparisons[set.Len()], wanted[j], n)
		if j == 0 {
			verdict = compared
		} else {
			verdict = b.Gate("verdict up to "+label, either, verdict, compared)
		}
	}
	joined, err := b.Circuit(verdict)
	return joined, wanted, cmp.Or(failure, err)
}

// Wanted returns the wanted value of each of the Observed nodes on one input.
func (p *Problem) Wanted(input int) []int {
	values := p.Inputs[input].Values
	return slices.Clone(values[len(values)-len(p.Observed):])
}
