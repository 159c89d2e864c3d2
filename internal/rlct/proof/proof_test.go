package proof

import (
	"errors"
	"go/build"
	"math/big"
	"strings"
	"testing"

	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/named"
	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/internal/text/store"
	"github.com/x/sltgeo/job"
	"github.com/x/sltgeo/poly"
)

const x, y, z, w = 0, 1, 2, 3

var names = []string{"x", "y", "z", "w"}

func TestCheckerImportsNoSearch(t *testing.T) {
	for _, path := range fixture.Must(build.ImportDir(".", 0)).Imports {
		if strings.Contains(path, "internal/rlct") && !strings.HasSuffix(path, "/named") || strings.HasSuffix(path, "/lp") {
			t.Errorf("the checker imports %s", path)
		}
	}
}

// Each row would prove something false, or lacks a condition of its rule. The global
// variables are listed, and those in capitals have α = 2.
func TestConditionsOfTheRules(t *testing.T) {
	ps := func(list string) (out []mpoly.Poly) {
		for text := range strings.SplitSeq(list, ",") {
			if text != "" {
				out = append(out, fixture.Must(named.Numbered(t.Context(), names, fixture.Must(poly.Parse(text))))...)
			}
		}
		return out
	}
	p := func(text string) mpoly.Poly { return ps(text)[0] }
	rats := func(list string) (out []store.Rat) {
		for _, text := range strings.Fields(list) {
			out = append(out, store.Rat{Rat: fixture.Rat(text)})
		}
		return out
	}
	ones := []store.Int{{Int: big.NewInt(1)}, {Int: big.NewInt(1)}}
	take := func(v int, f string) Rule { return Change{[]Coordinate{{v, p(f)}}} }
	costs := func(lists ...string) (rule Newton) {
		for _, list := range lists {
			rule.Costs = append(rule.Costs, rats(list))
		}
		return rule
	}
	flow := func(speeds string, vars ...int) Field { return Field{vars, ps(speeds), [][]Multiple{nil}} }
	slice := func(fields ...Field) Rule { return Slice{fields} }
	circle := Composite{[]int{x, y}, p("x^2 + y^2 - 1"), ps("x*w")}
	square := Part{0, p("1"), p("1"), ones, ps("x,y")}
	for _, c := range []struct {
		gens, vars, nonZero string
		rule                Rule
		want                string
	}{
		{"x^2 + y^2", "xy", "", Unit{0}, "not evidently a unit"},
		{"x^4 - 3x^2 + 1", "x", "", Unit{0}, "not evidently a unit"},
		{"x*y", "xy", "x - y", Product{p("x")}, "linked"},
		{"x*y + x*z", "", "", Product{p("y")}, "not exact"},
		{"x*y + x", "y", "", Divide{ps("y + 1")}, "not evidently a unit"},
		{"x*y", "y", "y^2 - 1", Refactor{ps("y - 1")}, "not evidently a unit"},
		{"x*y", "y", "y - 1", Refactor{ps("y - 1,y")}, "divides no old one"},
		{"x,y", "", "", Combine{[]Combination{{0, []Multiple{{0, p("z")}}}}}, "not evidently a unit"},
		{"x,y", "", "", Combine{[]Combination{{0, []Multiple{{0, p("1")}, {0, p("-1")}}}}}, "without being kept"},
		{"x - 1", "x", "", Radical{0, p("x"), 3}, "not exact"},
		{"x^2 + y^2 - 2x*y", "", "", Squares{Parts: []Part{square}}, "not negligible"},
		{"x^2 + y^2 + x^2*z", "z", "", Squares{Parts: []Part{square}}, "not negligible"},
		{"x^2 + y^2 - 2x*y", "", "", Squares{[]Part{square}, []Mean{{p("x*y"), ps("x^2,y^2"), ones}}}, "not negligible"},
		{"x^3,y^2,x*y + z", "", "", Absorb{[]Mean{{p("x*y"), ps("x^3,y^2"), ones}}}, "does not divide"},
		{"x^2,x*y + z", "", "", Absorb{[]Mean{{p("x*y"), ps("x^2,y^2"), ones}}}, "no generator"},
		{"x^2 + y^2", "", "", Power{2, ps("x + y")}, "not the power"},
		{"x*(1 + y + y^2)", "y", "", take(x, "x + x*y"), "not evidently a unit"},
		{"x + y", "y", "", take(x, "x + y"), "not zero on the fibre"},
		{"x + y", "X", "", take(x, "x + y"), "changes the prior"},
		{"x + x^2", "", "", take(x, "x + x^2"), "not linear"},
		{"x*y - 1", "xy", "", Torus{[]int{1, -1, 0, 0}}, "negative weight"},
		{"x - 1", "x", "", Torus{[]int{1, 0, 0, 0}}, "not homogeneous"},
		{"x*y", "xy", "x - y", Torus{[]int{1, 1, 0, 0}}, "of U has a weight"},
		{"x^2 + y^2", "y", "", BlowUp{[]int{x, y}, []int{1, 1}, false}, "local variables"},
		{"x^2 + y^2", "", "", BlowUp{[]int{x, x}, []int{1, 1}, false}, "twice"},
		{"x + y", "", "", slice(flow("1", x)), "does not keep the ideal"},
		{"x + y", "Y", "", slice(flow("1,-1", x, y)), "not exact"},
		{"x + y", "X", "", slice(flow("1,-1", x, y)), "prior depends"},
		{"x + y", "x", "", slice(flow("1,-1", x, y)), "leaves the fibre"},
		{"x*y", "", "", slice(flow("x,-y", x, y)), "not evidently a unit"},
		{"x + y", "", "", slice(flow("1,-1", x, y), flow("1,-1", y, x)), "another's variable"},
		{"x*y - 1", "xy", "", slice(Field{[]int{x, y}, ps("1,-y^2"), [][]Multiple{{{0, p("-y")}}}}), "not affine"},
		{"x + y", "xy", "y", slice(flow("1,-1", x, y)), "not exact"},
		{"y*x^2 + x + z,x + w", "", "", Implicit{Composite{[]int{x}, p("y*x^2 + x + z"), ps("x + w,x")}}, "not a composite"},
		{"x^2 + y^3", "", "", Implicit{Composite{[]int{x}, p("x^2 + y^3"), ps("x")}}, "not evidently a unit"},
		{"x^2 + y^2 - 1 + w", "xy", "", Hypersurface{Composite{circle.X, circle.F, ps("x + w")}, 2}, "not a factor"},
		{"(x^2 + y^2 - 1)*w", "xyw", "x^2 + y^2 - 1 + w", SimpleZero{circle, []int{0, 0}, []int{1, 0}}, "another variable"},
		{"(x^2 + y^2 - 1)*w", "xy", "", SimpleZero{circle, []int{0, 2}, []int{1, 0}}, "no simple zero"},
		{"(x^2 + y^2 - 1)*w", "xy", "", SimpleZero{circle, []int{0, 1}, []int{1, 0}}, "no simple zero"},
		{"(x^2 + y^2 - 1)*w", "xy", "x^2 - 1", SimpleZero{circle, []int{0, 0}, []int{1, 0}}, "no simple zero"},
		{"x^2 + y", "", "", costs("1/2 1/2 0 0"), "less than 1"},
		{"x^3", "", "", costs("333333333333/1000000000000 0 0 0"), "less than 1"},
		{"x^1099511627776", "", "", costs("1/1099511627777 0 0 0"), "less than 1"},
		{"x^1099511627776 + y", "", "", costs("5 0 0 0"), "less than 1"},
		{"x*y", "", "", costs("1 0 0 0", "1 0 0 0"), "not affinely independent"},
		{"x*y", "", "", costs("1 0 0 0", "0 2 0 0"), "different totals"},
		{"x*y", "xy", "x - y", costs("1 0 0 0", "0 1 0 0"), "out of the fibre"},
		{"x^2", "", "", Monomials{rats("1")}, "overload"},
		{"x + y", "", "", Monomials{rats("1")}, "no monomial"},
		{"x + y,x + y + z^3", "", "", Initial{[]int{1, 1, 1, 1}, rats("1 1")}, "overload"},
		{"x*y + z^2", "y", "", Initial{[]int{1, 1, 1, 1}, rats("1")}, "not evidently a unit"},
		{"x*y", "", "", Rename{Order: []int{x}}, "left out"},
	} {
		s := &State{Gens: ps(c.gens), NonZero: ps(c.nonZero)}
		for _, name := range names {
			alpha := int64(1 + strings.Count(c.vars, strings.ToUpper(name)))
			s.Vars = append(s.Vars, Variable{!strings.Contains(c.vars, name), big.NewRat(alpha, 1)})
		}
		s.tidy()
		_, err := Apply(mpoly.NewRing(t.Context(), job.LimitError{Limit: 1 << 20}), c.rule, s)
		if !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s on ⟨%s⟩: %v, want %q", NameOf(c.rule), c.gens, err, c.want)
		}
	}
}

// Hölder's inequality must allow for a prior that is not bounded.
func TestLowerBoundsUnderAnUnboundedPrior(t *testing.T) {
	s := &State{Gens: []mpoly.Poly{mpoly.Var(x).Add(mpoly.Monomial{{Var: y, Exp: 9}}.Poly())}}
	s.Vars = []Variable{{true, big.NewRat(1, 2)}, {true, one}}
	for _, rule := range []Rule{Holder{0}, Initial{[]int{1, 1}, []store.Rat{{Rat: one}}}} {
		inference := fixture.Must(Apply(mpoly.NewRing(t.Context(), job.LimitError{Limit: 1 << 20}), rule, s))
		if got := inference.Conclude(nil).Lower.Lambda; got.Cmp(big.NewRat(1, 2)) != 0 {
			t.Errorf("%s gives λ ≥ %v, where λ = 11/18", NameOf(rule), got)
		}
	}
}
