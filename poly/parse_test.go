package poly

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/x/sltgeo/job"
)

var parseCases = [][2]string{
	{"x^2*y^2 + z^4", "x^2*y^2 + z^4"},
	{"w10 + w2 + w02 + w", "w + w02 + w2 + w10"},
	{"x**2 - 0.1y + .5 + 2.e1 + 1E-2", "x^2 - 1/10*y + 2051/100"},
	{"010/4 x", "5/2*x"},
	{"3(x+y)(x-y)", "3*x^2 - 3*y^2"},
	{"2x y + x^2y^3 + x(y+1)", "x^2*y^3 + 3*x*y + x"},
	{"\ufeff3x²y¹⁰ − x·y × 2 ÷ 4\r\n", "3*x^2*y^10 - 1/2*x*y"},
	{"xy^2 + yz + zx", "x*y^2 + x*z + y*z"},
	{"abcd", "a*b*c*d"},
	{"x2x1 + x₁ + a_1b_2 + a_{1}", "a_1*b_2 + x1*x2 + a_1 + x1"},
	{"αβ + alpha beta_1 + p_accept + theta1theta2", "alpha*beta_1 + theta1*theta2 + α*β + p_accept"},
	{`2"xy"^2 x "a\"b"`, `2*"a\"b"*x*"xy"^2`},
	{"-x^2 - -y + 2*-z", "-x^2 + y - 2*z"},
	{"-2^2 + (-2)^3 + 2^3^2 + 2^-1", "1001/2"},
	{"x^{1+1} + [x+1]^0 + 0^0 + x^0", "x^2 + 3"},
	{"x^1/2 + 1/2x + x/2/2*y + (x-x)y", "1/4*x*y + x"},
	{"(2/3)^2x/(y-y+2)", "2/9*x"},
	{"-(x+1)^2x", "-x^3 - 2*x^2 - x"},
	{"x^2147483647", "x^2147483647"},
	{"(-1)^2147483647 + 0^99999 + (-x)^99999", "-x^99999 - 1"},
	{"x - x", "0"},
	{"a1*b12 + x_1*w13 + u*theta + alpha1;\n", "a1*b12 + theta*u + w13*x_1 + alpha1"},
	{`Add(Rational(-1, 2)*Symbol("E")**2, (Symbol('y')), -3)`, "-1/2*E^2 + y - 3"},
	{`\tfrac{x+1}{2}^2 \cdot 4 \, - 2\frac{3}{4}\alpha_{1}\left(\varphi\right)`, "-3/2*alpha_1*varphi + x^2 + 2*x + 1"},
	{"x_(1,2)*x_{2, 1} +\n 2*xy\n- x2y1", "2*x*y - x2*y1 + x_1_2*x_2_1"},
	{"a1b1+a2b2+u", "a1*b1 + a2*b2 + u"},
	{`\alpha_ix^2`, "alpha_i*x^2"},
	{`a_nx^{2} + x_ix_j + p_accept + w_{ij}`, `a_n*x^2 + x_i*x_j + p_accept + "w_ij"`},
	{"x_{1 11} - x_{11 1} + x_{111}", "x_1_11 - x_11_1 + x_111"},
	{"x^(2) + 0.5(x) + xy(x) - y", "x^2*y + x^2 + 1/2*x - y"},
	{"1//2", "1/2"},
	{`\frac12`, "1/2"},
	{`\frac12x + \frac y3 + \frac{z+\frac14}2 + \frac1{10}`, "1/2*x + 1/3*y + 1/2*z + 9/40"},
	{"x^2_1", "x_1^2"},
	{`x^{10}_{i,j}y^2_1z + \alpha^3_k`, "x_i_j^10*y_1^2*z + alpha_k^3"},
	{`{g}_{k}`, "g_k"},
	{`\frac{{\alpha}_1^2}{2} - {x}^2`, "1/2*alpha_1^2 - x^2"},
	{"lamda", "lamda"},
	{"O*(x + 1) + o", "O*x + O + o"},
	{"1\n+ x\n- y -\n  2", "x - y - 1"},
	{"ring r=0,(rate,x),dp;\npoly f=rate^2-x;", `"rate"^2 - x`},
}

func TestParse(t *testing.T) {
	for _, c := range parseCases {
		if p, err := Parse(c[0]); err != nil || p.String() != c[1] {
			t.Errorf("Parse(%q) = %v, %v; want %s", c[0], p, err, c[1])
		}
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		"": "found the end", "x +": "column 4", "x +\n y $": "line 2, column 4", "(x": "or )", "(x]": "or )", "x)": "an operator",
		"2 3": "an operator", "x 2": "an operator", "1,5": "','", "1.2.3": "an operator", "x.y": "an operator", ".": "not a number",
		"1/x": "constant", "x^-1": "constant", "1/(x-x)": "zero", "0^-1": "zero", "x^y": "whole", "x^0.5": "whole",
		"x²^2": "an operator", "xⁿ": "unexpected", "x⁻¹": "unexpected", "x_{1": "quotes", "\xff": "unexpected", `"x`: "quoted",
		"rate": "quotes", "cos(x)": "like a function", "sin(s+i+n)": "like a function", "yx": "quotes", "xx": "quotes", "x_": "quotes", "NaN": "quotes",
		"x[1]*x[2]": "subscript", "f(x)": "subscript", "x2y3+z4": "Singular", "x2+y3": "Singular", "   2\n  x  + y": "line 2",
		"dx*dy": "quotes", "eps^2": "quotes", "x_ix_j": "x_i times x_j", `\sin x`: `\sin`, `\frac{1}{x}`: "constant", `\frac1+`: "{", "x;y": "';'",
		"1 + x + O(x**3)": "series", `1 + x + O\left(x^{3}\right)`: "series", `x + \mathcal{O}(x^2)`: "series",
		"x + o(x^2)": "series", "1 + O[x]^3": "series", "x + O(x**2, (x, 0))": "series",
		"   2    \n- x  + y": "drawn exponent", "2\n- x  + y": "drawn exponent", "x + y\n-----\n  2": "drawn fraction",
		"x\n-\n2": "drawn fraction", "      x\n- y + -\n      2": "drawn fraction",
		"a_nx^2": "a_n times x", "a_nxy": "braces", `\theta_max`: "braces", "x^2_": "quotes", `\mbox{\textit{a`: "must end",
		"ring r=0,(x,y),dp; poly f=x2+y;": "short=0",
		"Add((1,5))":                      "','", "Rational(x+1, 2)": "','",
		"W^{(2)}": "upper index", "x^2e1": "variable e", "0.1(6)": "repeat", "cot(x+1)": "like a function", "acos(2x)": "like a function",
		"Re(x+y)": "like a function", "fg(x)": "like a function",
		"x/2y": "unclear", "x(1)": "subscript", "2e-3 + e": "variable e", "3e1 + e2": "variable e2",
	} {
		if p, err := Parse(text); err == nil || !strings.HasPrefix(err.Error(), "poly: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, %v; want an error with %q", text, p, err, want)
		}
	}
}

func TestParseRefusesExplosions(t *testing.T) {
	for _, text := range []string{
		"(x+y+z)^99999", "(x^2y+xy^2+xy)^5000", "9^9^9", "9^9^9^9", "(x+1)^999999", "(2x)^9999999", "1e999999", "1e600000",
		"x^9223372036854775808", "x^9223372036854775807*x", "(x^4294967296)^4294967296",
		strings.Repeat("(", 1e5), strings.Repeat("-", 1e5), strings.Repeat("x^", 1e5), strings.Repeat("9^300000*", 9) + "x",
	} {
		if _, err := Parse(text); !errors.Is(err, job.ErrLimit) {
			t.Errorf("Parse(%.40q): %v", text, err)
		}
	}
	if !testing.Short() { // it builds up one cheap factor at a time
		if _, err := Parse(strings.Repeat("(x+1)", 2000)); !errors.Is(err, job.ErrLimit) {
			t.Errorf("a gradual explosion: %v", err)
		}
	}
	c := newCalc(t.Context())
	c.limitWork(1e5)
	if _, err := c.parse("(x+y+z+1)^60"); !errors.Is(err, job.ErrLimit) {
		t.Errorf("beyond the bound on work: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range parseCases {
		f.Add(c[0])
	}
	ctx := job.WithLimits(context.Background(), job.Limits{Terms: 200, Bits: 2000})
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := ParseContext(ctx, text); err == nil {
			readsBack(t, p)
		}
		if utf8.ValidString(text) {
			readsBack(t, Var(text))
		}
	})
}

func readsBack(t *testing.T, p *Poly) {
	t.Helper()
	for _, text := range []string{p.String(), p.SymPy(), p.LaTeX(), p.Singular()} {
		if q, err := Parse(text); err != nil || !q.Equal(p) {
			t.Fatalf("%v is printed as %s and read back as %v, %v", p, text, q, err)
		}
	}
}

func TestPrintedFormsReadBack(t *testing.T) {
	names := append(strings.Fields(`w13 w_13 w13_2 w01 x_ x__1 x_1_ x2 y3 α alpha α1 α_i ο O o e E R F S lamda lambda
		a_nx w_ij x_i_jk p_accept x_max x_1a xy rate é ª 猫 x' a--b {[U+0041]} \alpha x² x₁ @1 Add Symbol 2 #$%&~^ □`),
		"", "a b", "a\tb", `"`, "a\n-\nb")
	rng := rand.New(rand.NewPCG(1, 2))
	for _, name := range names {
		readsBack(t, Var(name))
		for range 4 {
			x, y := Var(name).String(), Var(names[rng.IntN(len(names))]).String()
			readsBack(t, parse(fmt.Sprintf("%s^2*%s/2 - 3*%[2]s^3 + 2*%[1]s", x, y)))
		}
	}
}

func TestOddNames(t *testing.T) {
	p := parse(`E - "a_b$\n"^2 x1 + 1/2 x_1 λ - p_accept F`)
	for got, want := range map[string]string{
		p.SymPy(): `-Symbol("a_b$\n")**2*x1 - Symbol("F")*Symbol("p_accept") + Rational(1, 2)*x_1*Symbol("\u03bb") + Symbol("E")`,
		p.Singular(): `// @1 is "F"
// @2 is "a_b$\n"
// @3 is "\u03bb"
ring R = 0, (E, @1, @2, p_accept, x1, x_1, @3), Dp;
poly F = -@2^2*x1 - @1*p_accept + 1/2*x_1*@3 + E;`,
		p.LaTeX(): `-\mbox{\textit{a\_b\${[U+000A]}}}^{2} \, \mbox{\textit{x1}} - F \, p_{\mathrm{accept}} + \frac{1}{2} \, \mbox{\textit{x\_1}} \, \mathord{\lambda} + E`,
	} {
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	if long := parse("(x-y)^201/3 + 2^15000 e"); !parse(long.SymPy()).Equal(long) || !parse(long.LaTeX()).Equal(long) {
		t.Error("a long sum is not read back")
	}
	if s := parse("(x-y)^201").SymPy(); !strings.HasPrefix(s, "Add(x**201, -201*x**200*y, ") {
		t.Errorf("a long sum starts %.40s", s)
	}
}

func BenchmarkParse(b *testing.B) {
	text := parse("(x1 + 2y + z_3/3 + alpha - 1)^14").String()
	for b.Loop() {
		parse(text)
	}
}
