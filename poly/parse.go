package poly

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/exact/num"
)

// Parse reads a polynomial as any method of [Poly] prints it, or a person writes it:
//
//	x^2*y**3 - 1/2*z     2x(y + 0.25)     3x²y − x y     "any name"^2
//	Rational(1, 2)*x     \frac{1}{2} \alpha_{1}^{2}
//
// Decimals are exact, and only constants may divide. A name is one letter or a
// Greek letter spelled out, with any subscripts (x, w13, theta_1, p_accept), or
// any text in double quotes.
//
// A longer word is a product, never a name. It is accepted if its letters are
// in alphabetical order (xy, abc), are parted by subscripts (x2x1), or are all
// variables elsewhere in the text (zx in xy + yz + zx). Other words (rate, sin)
// are errors, as are the doubtful dx*dy, x/2y, x 2, x(1), x[1], a_nx and x2y3+z4,
// a series with O(…), and a formula drawn on several lines.
//
// Parse obeys the default limits of package job, [MaxNesting] and [MaxParseWork].
func Parse(s string) (*Poly, error) {
	return run(context.Background(), func(c *calc) (*Poly, error) {
		c.limitWork(int(min(MaxParseWork+workPerByte*float64(len(s)), mostWork/2)))
		return c.parse(s)
	})
}

// workPerByte lets Parse read a long text that needs no expanding.
const workPerByte = 600

// ParseContext is [Parse] under the limits of ctx, with no bound on its work.
func ParseContext(ctx context.Context, s string) (*Poly, error) {
	return run(ctx, func(c *calc) (*Poly, error) { return c.parse(s) })
}

// MarshalText is [Poly.String], so that a polynomial in JSON is a string.
func (p Poly) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText is [Parse], into a Poly that is not yet shared.
func (p *Poly) UnmarshalText(text []byte) error {
	if p == nil {
		return fail(errors.New("cannot read into a nil polynomial"))
	}
	q, err := Parse(string(text))
	if err == nil {
		*p = *q
	}
	return err
}

// A parser descends this grammar:
//
//	sum     = product {("+" | "-") product}
//	product = factor {["*" | "/"] factor}
//	factor  = ("+" | "-") factor | atom ["^" factor | superscript]
//	atom    = number | name | "(" sum ")" | "\frac" atom atom
type parser struct {
	*calc
	lexer
	token   token
	vars    []string
	words   map[string][]string // the names that each word stands for
	index   map[string]int      // of each name in vars
	pending []string            // the rest of the current word
	depth   int
}

func (c *calc) parse(s string) (*Poly, error) {
	p := &parser{calc: c, words: map[string][]string{}, index: map[string]int{}}
	result, err := p.all(s)
	if err != nil {
		before := s[:p.token.at]
		where := fmt.Sprint("column ", 1+utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:]))
		if lines := strings.Count(before, "\n"); lines > 0 {
			where = fmt.Sprint("line ", lines+1, ", ", where)
		}
		return nil, fmt.Errorf("%s: %w", where, err)
	}
	return result, nil
}

func (p *parser) all(text string) (*Poly, error) {
	start, err := newLexer(text)
	if err != nil {
		return nil, err
	}
	p.token.at, err = findPicture(text)
	if err != nil {
		return nil, err
	}
	p.lexer = start
	if err := p.findNames(); err != nil {
		return nil, err
	}
	p.lexer = start
	p.advance()
	result, err := p.sum()
	if err != nil {
		return nil, err
	}
	if p.token.kind != tokenEnd {
		return nil, p.unexpected("an operator")
	}
	return result, nil
}

// advance moves to the next token, giving the names of a word one by one.
func (p *parser) advance() {
	if len(p.pending) == 0 {
		p.token, _ = p.next() // findNames has met any error
		if p.token.kind != tokenWord {
			return
		}
		p.pending = p.words[p.token.text]
	}
	p.token.kind, p.token.text, p.pending = tokenName, p.pending[0], p.pending[1:]
}

func (p *parser) unexpected(want string) error {
	if p.token.kind == tokenEnd {
		return fmt.Errorf("expected %s, found the end", want)
	}
	return fmt.Errorf("expected %s, found %.40q", want, p.text[p.token.at:p.at])
}

func (p *parser) sum() (*Poly, error) {
	b := builder{vars: p.vars}
	for {
		f, err := p.product()
		if err == nil {
			err = p.add(&b, f)
		}
		if err != nil {
			return nil, err
		}
		if k := p.token.kind; k != '+' && k != '-' { // a sign belongs to the next factor
			break
		}
	}
	if err := p.spend(callWork + float64(len(p.vars))); err != nil {
		return nil, err
	}
	return b.sum(p.calc)
}

func (p *parser) product() (factored, error) {
	f, err := p.factor()
	for divided := false; err == nil; {
		op := p.token.kind
		switch op {
		case '*', '/':
			p.advance()
		case tokenName, tokenFrac, '(', '[', '{':
			if p.token.first {
				return f, errors.New("a line starts without an operator; write * for a product, and a drawn formula " +
					"on one line, as Macaulay2's toString does")
			}
			if divided && (f.powers != nil || f.rest != nil) {
				return f, errors.New("it is unclear whether this factor multiplies or divides; write * or brackets")
			}
		default:
			return f, nil
		}
		divided = op == '/'
		var g factored
		g, err = p.factor()
		if err == nil && divided {
			g, err = p.inverse(g)
		}
		if err == nil {
			f, err = p.times(f, g)
		}
	}
	return f, err
}

func (p *parser) factor() (f factored, err error) {
	p.depth++
	if p.depth > MaxNesting {
		return f, tooMany("levels of nesting", MaxNesting)
	}
	defer func() { p.depth-- }()
	if sign := p.token.kind; sign == '+' || sign == '-' {
		p.advance()
		f, err = p.factor()
		if sign == '-' {
			f.coeff = new(big.Rat).Neg(cmp.Or(f.coeff, ratOne))
		}
		return f, err
	}
	f, err = p.atom()
	if err != nil {
		return f, err
	}
	var e factored
	switch p.token.kind {
	case '^':
		p.advance()
		e, err = p.factor()
	case tokenRaised:
		e, err = p.number()
	default:
		return f, nil
	}
	if err != nil {
		return f, err
	}
	return p.power(f, e)
}

func (p *parser) atom() (f factored, err error) {
	switch open := p.token.kind; open {
	case tokenNumber:
		return p.number()
	case tokenName:
		f.powers = mpoly.Monomial{{Var: p.index[p.token.text], Exp: 1}}
	case tokenFrac:
		var parts [2]factored
		p.advance()
		for i := range parts {
			if k := p.token.kind; k != '{' && k != tokenNumber && k != tokenName {
				return f, p.unexpected("{")
			}
			parts[i], err = p.atom()
			if err != nil {
				return f, err
			}
		}
		f, err = p.inverse(parts[1])
		if err != nil {
			return f, err
		}
		return p.times(parts[0], f)
	case '(', '[', '{':
		p.advance()
		f.rest, err = p.sum()
		if err != nil {
			return f, err
		}
		if closing := ")]}"[strings.IndexByte("([{", open)]; p.token.kind != closing {
			return f, p.unexpected("an operator or " + string(closing))
		}
		if f.rest.Degree() <= 0 {
			f = factored{coeff: f.rest.Coeff(nil)}
		}
	default:
		return f, p.unexpected("a number, a name or a bracket")
	}
	p.advance()
	return f, nil
}

func (p *parser) number() (f factored, err error) {
	switch small, notSmall := strconv.ParseInt(p.token.text, 10, 64); {
	case notSmall == nil:
		f.coeff = new(big.Rat).SetInt64(small)
	case strings.HasPrefix(p.token.text, "0x"):
		n, _ := new(big.Int).SetString(p.token.text, 0) // the lexer has checked the digits
		f.coeff = new(big.Rat).SetInt(n)
	default:
		f.coeff, err = num.ParseRat(p.token.text)
		if err != nil {
			return f, err
		}
	}
	bits := float64(ratBits(f.coeff))
	if err := cmp.Or(p.fits(0, bits, 0), p.spend(mulWork(bits, bits))); err != nil {
		return f, err
	}
	p.advance()
	return f, nil
}
