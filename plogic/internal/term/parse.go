package term

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/work"
	"github.com/x/sltgeo/job"
)

// Parse reads a term whose free variables are among those given.
func Parse(text string, free *Env) (*Term, error) {
	return parse(text, free, func(p *parser) *Term { return p.term(levelBind) })
}

type parser struct {
	text       string
	token      string
	start, end int
	scope      *Env
	depth      int
}

func parse[T any](text string, free *Env, read func(*parser) *T) (_ *T, err error) {
	defer work.Catch(&err)
	p := &parser{text: text, scope: free}
	p.next()
	result := read(p)
	if p.token != "" {
		p.fail("unexpected %.40q", p.token)
	}
	return result, nil
}

func (p *parser) fail(format string, args ...any) {
	before := p.text[:p.start]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	line := strings.Count(before, "\n") + 1
	work.Abort(fmt.Errorf("line %d, column %d: %w", line, column, fmt.Errorf(format, args...)))
}

// next returns the current token and moves on.
func (p *parser) next() string {
	token := p.token
	p.token, p.start, p.end = scan(p.text, p.end)
	return token
}

func (p *parser) accept(token string) bool { return p.token == token && p.next() != "" }

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail("want %q, not %.40q", token, p.token)
	}
}

func (p *parser) check(err error) {
	if err != nil {
		p.fail("%w", err)
	}
}

func (p *parser) name() string {
	p.check(CheckName(p.token))
	return p.next()
}

// enter counts one level of nesting, which the caller must take off again.
func (p *parser) enter() {
	p.depth++
	if p.depth > MaxDepth {
		p.check(&job.LimitError{What: "levels in a term", Limit: MaxDepth})
	}
}

// between reads a term and the tokens on either side of it.
func (p *parser) between(open string, level int, close string) *Term {
	p.expect(open)
	t := p.term(level)
	p.expect(close)
	return t
}

// under reads a term in which x is bound.
func (p *parser) under(x *Term, level int) *Term {
	outer := p.scope
	p.scope = outer.With(x.Name, x)
	t := p.term(level)
	p.scope = outer
	return t
}

var operators = func() map[string]Op {
	m := map[string]Op{"≥": LessEq, ">": Less, "≠": Equals}
	for op, in := range infixes {
		m[in.symbol] = op
	}
	return m
}()

// term reads as much as binds at the level or tighter.
func (p *parser) term(level int) (t *Term) {
	p.enter()
	switch second, _, _ := scan(p.text, p.end); {
	case level == levelBind && second == "←":
		t = p.draw()
	case p.token == "let" && p.defines():
		t = p.let(min(level, levelOpen))
	default:
		t = p.operand()
	}
	for compared := false; ; {
		p.check(t.Err())
		op, ok := operators[p.token]
		in := infixes[op]
		if !ok || in.level < level {
			break
		} else if in.level == levelCompare && compared {
			p.fail("comparisons do not chain: use ∧ or parentheses")
		}
		compared = in.level == levelCompare
		switch symbol, u := p.next(), p.term(in.right); symbol {
		case "≥", ">":
			t = New(op, u, t)
		case "≠":
			t = New(Not, New(op, t, u))
		default:
			t = New(op, t, u)
		}
	}
	if level == levelBind && p.accept(";") {
		t = Then(t, p.term(levelBind))
		p.check(t.Err())
	}
	p.depth--
	return t
}

func (p *parser) draw() *Term {
	name := Blank
	if !p.accept(Blank) {
		name = p.name()
	}
	from := p.between("←", levelOpen, ";")
	if from.Type.Kind != DistKind {
		p.fail("%s is drawn from %s, which is not a distribution", name, from.Brief())
	}
	x := Variable(name, from.Elem())
	return Binder(Bind, x, from, p.under(x, levelBind))
}

// defines reports whether a name and = follow. Only then is let a keyword.
func (p *parser) defines() bool {
	name, _, end := scan(p.text, p.end)
	sign, _, _ := scan(p.text, end)
	return sign == "=" && CheckName(name) == nil
}

// let reads let x = v; rest, or let x = v in rest. That is x ← return v; rest if
// rest is a program, and (λx. rest)(v) if not.
func (p *parser) let(level int) *Term {
	p.expect("let")
	name := p.name()
	value := p.after("=", levelOpen)
	if !p.accept("in") {
		p.expect(";")
	}
	x := Variable(name, value.Type)
	rest := p.under(x, level)
	if rest.Type.Kind == DistKind {
		return Binder(Bind, x, New(Return, value), rest)
	}
	return New(Apply, Binder(Lambda, x, rest), value)
}

var constructors = func() map[string]Op {
	m := map[string]Op{}
	for op, word := range keywords {
		m[word] = op
	}
	return m
}()

func (p *parser) operand() *Term {
	switch op := constructors[p.token]; {
	case p.accept("return"):
		return New(Return, p.term(levelOpen))
	case p.accept("observe"):
		return New(Observe, p.term(levelOpen))
	case p.token == "if":
		return New(If, p.between("if", levelOpen, "then"), p.term(levelBind), p.after("else", levelOpen))
	case p.accept("¬"):
		return New(Not, p.term(levelNot))
	case p.accept("−"):
		t := p.term(levelPower)
		if t.Op == Number {
			return Const(new(big.Rat).Neg(t.Num))
		}
		return New(Sub, Zero, t)
	case op == Lambda, op == Forall:
		p.next()
		name := p.name()
		p.expect(":")
		x := Variable(name, p.typ())
		p.expect(".")
		return Binder(op, x, p.under(x, levelOpen))
	}
	t := p.atom()
	for p.token == "(" {
		t = New(Apply, t, p.atom())
	}
	return t
}

func (p *parser) after(token string, level int) *Term {
	p.expect(token)
	return p.term(level)
}

func (p *parser) atom() *Term {
	token := p.token
	if token == "" {
		p.fail("the text ends where a term should begin")
	} else if x := p.scope.Get(token); x != nil && token != Blank {
		p.next()
		return x
	} else if CheckName(token) == nil && constructors[token] == Invalid {
		p.fail("the variable %s is not bound or declared; a free variable must be passed along with the text", token)
	}
	switch op := constructors[token]; {
	case token == "tt", token == "ff":
		return Bool(p.next() == "tt")
	case '0' <= token[0] && token[0] <= '9':
		x, err := num.ParseRat(token)
		p.check(err)
		p.next()
		return Const(x)
	case token == "|":
		return New(Abs, p.between("|", levelSum, "|"))
	case token == "(":
		return New(Tuple, p.list(false)...)
	case strings.HasPrefix(token, "π"):
		i, err := strconv.Atoi(strings.TrimPrefix(p.next(), "π"))
		if err != nil || i < 1 {
			p.fail("%.40s is not a projection", token)
		}
		return Part(New(Tuple, p.list(false)...), i-1, 2)
	case op != Invalid && op != Lambda && op != Forall:
		p.next()
		return p.call(op)
	}
	p.fail("unexpected %.40q", token)
	return nil
}

// list reads (a, b, …), or (a: p, b: q, …) if it is weighted.
func (p *parser) list(weighted bool) (all []*Term) {
	p.expect("(")
	for more := weighted || p.token != ")"; more; more = p.accept(",") {
		all = append(all, p.term(levelBind))
		if weighted {
			all = append(all, p.after(":", levelOpen))
		}
	}
	p.expect(")")
	return all
}

// call reads what follows the keyword of op.
func (p *parser) call(op Op) *Term {
	switch op {
	case Coin, Whole:
		return New(op, p.between("(", levelOpen, ")"))
	case Score:
		return NewScore(p.between("(", levelOpen, ")"))
	case Categorical:
		return New(Categorical, p.list(true)...)
	case Moments:
		p.expect("(")
		return Named(p.name(), p.after(",", levelOpen), p.between(",", levelOpen, ")"))
	}
	var count []*Term
	if op == Average || op == Loop {
		count = append(count, p.between("{", levelOpen, ","))
	} else {
		p.expect("{")
	}
	name := p.name()
	from := p.between("∼", levelBind, "}")
	x := Variable(name, from.Elem())
	p.expect("[")
	body := p.under(x, levelBind)
	p.expect("]")
	return Binder(op, x, append(append([]*Term{from}, count...), body)...)
}
