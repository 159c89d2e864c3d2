package linlog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
)

// A cut-free proof of a boolean from booleans is a decision tree: it reads a
// hypothesis, branches on the value, and at last returns a projection. It is
// plain exactly when all paths read each hypothesis equally often.
//
// To keep sharing, the compiler evaluates the proof and makes every boolean
// that arises a source, which later trees read as if it were a hypothesis. A
// tree whose paths all read the same sources is a gate. If two paths differ in
// their sources but not in their degrees, the latest source in which they
// differ is replaced by its own tree, until none does. If they differ in their
// degrees the boolean is not plain. That is an error only at the output, since
// a later branch may make up the difference.

// ErrNotPlain says that a proof is not equivalent to one in the form of
// Definition 4.1.
var ErrNotPlain = errors.New("the proof is not plain")

// Circuit compiles a plain proof of !A₁, …, !Aᵣ ⊢ B, where all are boolean
// types over atoms. The proof may be in any form and have cuts of any type.
// The booleans that it computes on the way become gates, so sharing is kept.
//
// The hypotheses get the labels, or x1, …, xr if there are none, and every set
// is a [Range]. The error for a proof that is not plain is [ErrNotPlain].
func (p Proof) Circuit(ctx context.Context, labels ...string) (*Circuit, error) {
	return metered(ctx, evaluation, func(m *meter) *Circuit { return compile(m, p, labels) })
}

// booleanSequent says why p does not have the sequent of a circuit.
func (p Proof) booleanSequent() error {
	for h := range p.hypotheses.all() {
		if !h.is(IsBang) || h.part(0).values() == 0 {
			return fmt.Errorf("linlog: the hypothesis %v is not !B for a boolean type B over an atom", h)
		}
	}
	if p.conclusion().values() == 0 {
		return fmt.Errorf("linlog: the conclusion %v is not a boolean type over an atom", p.conclusion())
	}
	return nil
}

// A source is a hypothesis, a gate, or a boolean that is not plain.
type source struct {
	id       int
	possible []bool // the values that it can take
	f        *Func
	args     []*source
	uneven   *tree // if it is not plain
	why      error
}

// A tree is a result or a read of a source.
type tree struct {
	value  int
	source *source
	next   []*tree
	reads  []reads // along the first path, in the order of the sources
	clash  *tree   // a vertex whose branches read different sources
}

type reads struct {
	*source
	times int
}

type compiler struct {
	*evaluator
	diagrams  diagrams
	sources   []*source
	trees     map[*value]*tree
	templates map[*step]*Func
	sets      map[int]Set
}

func compile(m *meter, p Proof, labels []string) *Circuit {
	m.check(p.Err())
	m.check(p.plainSequent())
	m.check(p.booleanSequent())
	if len(labels) != 0 && len(labels) != p.width() {
		m.failf("%d labels for %d hypotheses", len(labels), p.width())
	}
	c := &compiler{newEvaluator(m, p), diagrams{}, nil, map[*value]*tree{}, map[*step]*Func{}, map[int]Set{}}
	c.boolean = c.gate
	var b Builder
	env := c.variables(p)
	for i, box := range env {
		c.tick()
		box.parts = []*value{c.input(box.formula.part(0))}
		label := fmt.Sprint("x", i+1)
		if len(labels) > 0 {
			label = labels[i]
		}
		b.Hypothesis(label, c.set(box.formula.part(0).values()))
	}
	m.check(b.err)
	output := c.sources[c.eval(p.step, seqOf(env...)).index]
	m.check(output.why)

	needed, nodes := make([]bool, len(c.sources)), make([]Node, len(c.sources))
	needed[output.id] = true
	for _, s := range slices.Backward(c.sources) {
		for _, a := range s.args {
			needed[a.id] = needed[a.id] || needed[s.id]
		}
	}
	for id, s := range c.sources {
		if c.tick(); id < len(env) {
			nodes[id] = Node(id)
		} else if needed[id] {
			args := make([]Node, len(s.args))
			for i, a := range s.args {
				args[i] = nodes[a.id]
			}
			nodes[id] = b.Gate("", s.f, args...)
		}
	}
	circuit, err := b.Circuit(nodes[output.id])
	m.check(err)
	return circuit
}

func (c *compiler) set(n int) Set {
	if c.sets[n].Len() == 0 {
		c.sets[n] = Range(n)
	}
	return c.sets[n]
}

// add returns a variable whose index is the number of the new source.
func (c *compiler) add(t Formula, s *source) *value {
	c.spend(1 + len(s.possible)/256)
	s.id, c.sources = len(c.sources), append(c.sources, s)
	return c.new(value{kind: variable, formula: t, index: int32(s.id)})
}

func (c *compiler) input(t Formula) *value {
	return c.add(t, &source{possible: slices.Repeat([]bool{true}, t.values())})
}

// gate makes a source of a suspended boolean.
func (c *compiler) gate(v *value) *value {
	s := &source{possible: make([]bool, v.formula.values())}
	if !v.step.cuts && v.env.every(func(a *value) bool { return a.formula.values() > 0 && c.sources[a.index].uneven == nil }) {
		s.f = c.template(v)
		for a := range v.env.all() {
			s.args = append(s.args, c.sources[a.index])
		}
	} else if t, why := c.balance(c.probe(v)); why != nil {
		s.uneven, s.why = t, why
		return c.add(v.formula, s)
	} else {
		s.f, s.args = c.function(t, len(s.possible))
	}
	vertices := c.diagrams.of(c.meter, s.f).vertices
	reached := make([]bool, len(vertices))
	reached[len(vertices)-1] = true
	for k, x := range slices.Backward(vertices) {
		if x.arg < 0 {
			s.possible[x.value] = reached[k]
		}
		for _, e := range x.edges {
			taken := slices.ContainsFunc(e.values, func(i int) bool { return s.args[x.arg].possible[i] })
			reached[e.to] = reached[e.to] || reached[k] && taken
		}
	}
	return c.add(v.formula, s)
}

// template returns the function of a cut-free proof from linear booleans,
// which is the same wherever that proof is used.
func (c *compiler) template(v *value) *Func {
	if c.templates[v.step] == nil {
		var inputs []*value
		for a := range v.env.all() {
			inputs = append(inputs, c.input(a.formula))
		}
		t := c.probe(&value{formula: v.formula, step: v.step, env: seqOf(inputs...)})
		c.templates[v.step], _ = c.function(t, v.formula.values())
	}
	return c.templates[v.step]
}

// probe returns the tree of a suspended boolean.
func (c *compiler) probe(v *value) *tree { return c.tree(c.apply(v, c.variable(v.formula.part(0)))) }

// tree reads a value of atomic type: a source applied to its branches, or a
// factor of the variable of probe.
func (c *compiler) tree(v *value) *tree {
	if v.kind != applied {
		return &tree{value: int(v.index)}
	}
	if c.trees[v] == nil {
		s := c.sources[v.head.index]
		branch := func(k int) *tree {
			return deeper(c.meter, func() *tree { return c.tree(c.branch(v.head.formula, v.arg, k)) })
		}
		if s.uneven != nil {
			c.trees[v] = c.graft(s.uneven, branch)
		} else {
			c.trees[v] = c.read(s, branch)
		}
	}
	return c.trees[v]
}

// read returns the tree that reads s and goes on with branch(value). A value
// that s never takes has no branch in the normal form, and so borrows one.
func (c *compiler) read(s *source, branch func(value int) *tree) *tree {
	first := branch(slices.Index(s.possible, true))
	t := &tree{source: s, next: slices.Repeat([]*tree{first}, len(s.possible)), clash: first.clash}
	for k := slices.Index(s.possible, true) + 1; k < len(s.possible); k++ {
		if !s.possible[k] {
			continue
		}
		next := branch(k)
		t.next[k], t.clash = next, cmp.Or(t.clash, next.clash)
		if t.clash == nil && next != first && !slices.Equal(next.reads, first.reads) {
			t.clash = t
		}
	}
	c.spend(1 + (len(first.reads)+len(t.next))/16)
	t.reads = append(make([]reads, 0, len(first.reads)+1), first.reads...)
	i, found := find(t.reads, s)
	if !found {
		t.reads = slices.Insert(t.reads, i, reads{s, 0})
	}
	t.reads[i].times++
	return t
}

func find(rs []reads, s *source) (int, bool) {
	return slices.BinarySearchFunc(rs, s.id, func(r reads, id int) int { return r.id - id })
}

// rewrite applies f once to each vertex that it asks for, starting at t.
func (c *compiler) rewrite(t *tree, f func(t *tree, next func(int) *tree) *tree) *tree {
	done := map[*tree]*tree{}
	var visit func(t *tree) *tree
	visit = func(t *tree) *tree {
		if done[t] == nil {
			done[t] = deeper(c.meter, func() *tree { return f(t, func(k int) *tree { return visit(t.next[k]) }) })
		}
		return done[t]
	}
	return visit(t)
}

// graft replaces each result of t by branch(result).
func (c *compiler) graft(t *tree, branch func(value int) *tree) *tree {
	return c.rewrite(t, func(t *tree, next func(int) *tree) *tree {
		if t.source == nil {
			return branch(t.value)
		}
		return c.read(t.source, next)
	})
}

// balance returns an equivalent tree with no clash, or why there is none.
func (c *compiler) balance(t *tree) (*tree, error) {
	for t.clash != nil {
		g, why := c.culprit(t.clash)
		if why != nil {
			return t, why
		}
		body := fold(c.meter, g.f, c.diagrams.of(c.meter, g.f),
			func(value int) *tree { return &tree{value: value} },
			func(arg int, next []*tree, _ []int) *tree {
				return c.read(g.args[arg], func(k int) *tree { return next[k] })
			})
		t = c.rewrite(t, func(t *tree, next func(int) *tree) *tree {
			switch t.source {
			case nil:
				return t
			case g:
				return c.graft(body, next)
			}
			return c.read(t.source, next)
		})
	}
	return t, nil
}

// culprit returns the latest gate in which two branches of t differ, or an
// error if they differ in the degree of a hypothesis.
func (c *compiler) culprit(t *tree) (*source, error) {
	a := t.next[0]
	b := t.next[slices.IndexFunc(t.next, func(b *tree) bool { return !slices.Equal(a.reads, b.reads) })]
	excess := map[int]*big.Int{}
	add := func(s *source, n *big.Int) {
		sum := new(big.Int).Add(cmp.Or(excess[s.id], new(big.Int)), n)
		if excess[s.id] = sum; sum.Sign() == 0 {
			delete(excess, s.id)
		}
	}
	for _, r := range a.reads {
		add(r.source, big.NewInt(int64(r.times)))
	}
	for _, r := range b.reads {
		add(r.source, big.NewInt(-int64(r.times)))
	}
	latest := slices.Max(slices.Collect(maps.Keys(excess)))
	for id := latest; len(excess) > 0; id-- {
		c.tick()
		n := excess[id]
		if n == nil {
			continue
		}
		if c.sources[id].f == nil {
			return nil, fmt.Errorf("linlog: %w: how often it reads hypothesis %d depends on the values that it reads", ErrNotPlain, id)
		}
		delete(excess, id)
		for _, arg := range c.sources[id].args {
			add(arg, n)
		}
	}
	return c.sources[latest], nil
}

// function returns the gate of a tree with no clash. The k-th read of a source
// on any path is the k-th of the arguments that are that source.
func (c *compiler) function(root *tree, values int) (*Func, []*source) {
	x := explorer{Func: Func{result: c.set(values)}, shared: map[string]*Case{}}
	var args []*source
	end := map[*source]int{}
	for _, r := range root.reads {
		c.spend(r.times)
		for range r.times {
			args, x.args = append(args, r.source), append(x.args, c.set(len(r.possible)))
		}
		end[r.source] = len(args)
	}
	cases := map[*tree]*Case{}
	var visit func(t *tree) *Case
	visit = func(t *tree) *Case {
		if cases[t] == nil {
			v := &Case{arg: -1, value: t.value}
			if t.source != nil {
				i, _ := find(t.reads, t.source)
				v.arg = end[t.source] - t.reads[i].times
			}
			for _, next := range t.next {
				v.next = append(v.next, deeper(c.meter, func() *Case { return visit(next) }))
			}
			cases[t] = x.share(v)
		}
		return cases[t]
	}
	return &Func{x.args, x.result, visit(root)}, args
}
