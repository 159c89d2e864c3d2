// Package stored writes terms and derivations as JSON, and reads them back. It is
// not trusted: a term is rebuilt by its constructors, which check its types, and a
// judgment by the kernel's rules.
//
// A document lists each part once, after the parts that it is made of, and refers
// to it by its position. It is therefore neither deep nor larger than what it holds.
package stored

import (
	"errors"
	"fmt"
	"slices"

	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/text/store"
	"github.com/x/sltgeo/plogic/internal/term"
)

const version = 1

// A node is one constructor of a term.
type node struct {
	Op    string `json:"op"`
	Name  string `json:"name,omitempty"`  // of a variable, or of a distribution known by its moments
	Type  string `json:"type,omitempty"`  // of a variable
	Value string `json:"value,omitempty"` // of a number
	Part  int    `json:"part,omitempty"`  // of a projection, from 1
	Binds *int   `json:"binds,omitempty"`
	Args  []int  `json:"args,omitempty"`
}

// many stands for any number of arguments.
const many = -1

// A form gives the stored name of a constructor and its number of arguments.
type form struct {
	name  string
	arity int
}

var forms = map[term.Op]form{
	term.Var: {"var", 0}, term.Number: {"number", 0}, term.Tuple: {"tuple", many}, term.Proj: {"project", 1},
	term.Apply: {"apply", 2}, term.If: {"if", 3}, term.Not: {"not", 1}, term.And: {"and", 2}, term.Or: {"or", 2},
	term.Implies: {"implies", 2}, term.Equals: {"eq", 2}, term.LessEq: {"le", 2}, term.Less: {"lt", 2},
	term.Add: {"add", 2}, term.Sub: {"sub", 2}, term.Mul: {"mul", 2}, term.Div: {"div", 2}, term.Abs: {"abs", 1},
	term.Pow: {"pow", 2}, term.Whole: {"whole", 1}, term.Return: {"return", 1}, term.Coin: {"coin", 1},
	term.Categorical: {"categorical", many}, term.Moments: {"moments", 2}, term.Score: {"score", 1},
	term.Observe: {"observe", 1}, term.Lambda: {"lambda", 1}, term.Forall: {"forall", 1}, term.Bind: {"bind", 2},
	term.Pr: {"pr", 2}, term.Expect: {"expect", 2}, term.Variance: {"variance", 2}, term.Average: {"average", 3},
	term.Loop: {"loop", 3},
}

var ops = func() map[string]term.Op {
	all := map[string]term.Op{"true": term.Truth, "false": term.Truth}
	for op, f := range forms {
		all[f.name] = op
	}
	return all
}()

// A termWriter lists nodes. Equal ones are listed once, so that a document does not
// depend on which parts of a term share their memory.
type termWriter struct {
	nodes     []node
	byPointer map[*term.Term]int
	byContent map[string]int
}

func newTermWriter() *termWriter {
	return &termWriter{byPointer: map[*term.Term]int{}, byContent: map[string]int{}}
}

func (w *termWriter) all(terms []*term.Term) (positions []int) {
	for _, t := range terms {
		positions = append(positions, w.term(t))
	}
	return positions
}

func (w *termWriter) term(t *term.Term) int {
	if i, ok := w.byPointer[t]; ok {
		return i
	}
	n, bound := node{Op: forms[t.Op].name, Name: t.Name}, -1
	switch t.Op {
	case term.Var:
		n.Type = t.Type.String()
	case term.Truth:
		n.Op = fmt.Sprint(t == term.True)
	case term.Number:
		n.Value = t.Num.RatString()
	case term.Proj:
		n.Part = t.Index + 1
	}
	if t.X != nil {
		bound = w.term(t.X)
		n.Binds = &bound
	}
	n.Args = w.all(t.Args)
	content := fmt.Sprintf("%s;%s;%s;%s;%d;%d;%d", n.Op, n.Name, n.Type, n.Value, n.Part, bound, n.Args)
	i, ok := w.byContent[content]
	if !ok {
		i = len(w.nodes)
		w.nodes, w.byContent[content] = append(w.nodes, n), i
	}
	w.byPointer[t] = i
	return i
}

// earlier returns the items at the given positions.
func earlier[T any](items []T, what string, positions ...int) (found []T, err error) {
	for _, i := range positions {
		if i < 0 || i >= len(items) {
			return nil, fmt.Errorf("there is no earlier %s %d", what, i)
		}
		found = append(found, items[i])
	}
	return found, nil
}

// operands is like earlier, but refuses the blank, which only a bind may bind.
func operands(terms []*term.Term, positions ...int) ([]*term.Term, error) {
	found, err := earlier(terms, "term", positions...)
	if slices.ContainsFunc(found, isBlank) {
		return nil, errors.New("the variable _ has no value")
	}
	return found, err
}

func isBlank(t *term.Term) bool { return t.Op == term.Var && t.Name == term.Blank }

func readTerms(nodes []node) (terms []*term.Term, err error) {
	for i, n := range nodes {
		t, err := n.read(terms)
		if err == nil {
			err = t.Err()
		}
		if err != nil {
			return nil, fmt.Errorf("term %d: %w", i, err)
		}
		terms = append(terms, t)
	}
	return terms, nil
}

// check refuses a node whose fields are not those of its constructor.
func (n node) check(op term.Op) error {
	arity, count := forms[op].arity, len(n.Args)
	if op == term.Invalid {
		return fmt.Errorf("there is no constructor %.40q", n.Op)
	}
	fits := arity == many || count == arity
	if op == term.Categorical {
		fits = fits && count > 0 && count%2 == 0 // values and weights
	}
	if !fits {
		return fmt.Errorf("%s cannot have %d arguments", n.Op, count)
	}
	for _, field := range []struct {
		name        string
		has, wanted bool
	}{
		{"name", n.Name != "", op == term.Var || op == term.Moments},
		{"type", n.Type != "", op == term.Var},
		{"value", n.Value != "", op == term.Number},
		{"part", n.Part != 0, op == term.Proj},
		{"binds", n.Binds != nil, op >= term.Lambda},
	} {
		if field.has && !field.wanted {
			return fmt.Errorf("%s has no field %q", n.Op, field.name)
		} else if field.wanted && !field.has {
			return fmt.Errorf("%s needs the field %q", n.Op, field.name)
		}
	}
	if n.Part < 0 {
		return fmt.Errorf("there is no part %d", n.Part)
	} else if n.Name == "" || n.Name == term.Blank && op == term.Var {
		return nil
	}
	return term.CheckName(n.Name)
}

func (n node) read(terms []*term.Term) (*term.Term, error) {
	op := ops[n.Op]
	if err := n.check(op); err != nil {
		return nil, err
	}
	args, err := operands(terms, n.Args...)
	if err != nil {
		return nil, err
	}
	switch op {
	case term.Var:
		typ, err := term.ParseType(n.Type)
		return term.Variable(n.Name, typ), err
	case term.Truth:
		return term.Bool(n.Op == "true"), nil
	case term.Number:
		x, err := num.ParseRat(n.Value)
		if err != nil {
			return nil, err
		}
		return term.Const(x), nil
	case term.Proj:
		return term.Part(args[0], n.Part-1, 2), nil
	case term.Moments:
		return term.Named(n.Name, args[0], args[1]), nil
	}
	if n.Binds == nil {
		return term.New(op, args...), nil
	}
	x, err := earlier(terms, "term", *n.Binds)
	if err != nil {
		return nil, err
	} else if isBlank(x[0]) && op != term.Bind {
		return nil, errors.New("only a bind may bind _")
	}
	return term.Binder(op, x[0], args...), nil
}

type termDocument struct {
	store.Header
	Terms []node `json:"terms"`
}

// WriteTerm writes the format sltgeo/plogic-term, whose last node is the term.
func WriteTerm(t *term.Term) ([]byte, error) {
	if err := t.Err(); err != nil {
		return nil, err
	}
	w := newTermWriter()
	w.term(t)
	return store.Marshal("plogic-term", version, &termDocument{Terms: w.nodes})
}

// ReadTerm is the inverse of [WriteTerm].
func ReadTerm(data []byte) (*term.Term, error) {
	var doc termDocument
	if err := store.Unmarshal(data, "plogic-term", version, &doc); err != nil {
		return nil, err
	} else if len(doc.Terms) == 0 {
		return nil, errors.New("the document has no terms")
	}
	terms, err := readTerms(doc.Terms)
	if err != nil {
		return nil, err
	}
	last, err := operands(terms, len(terms)-1)
	if err != nil {
		return nil, err
	}
	return last[0], nil
}
