package docs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"testing"

	"github.com/x/sltgeo/bayes"
	"github.com/x/sltgeo/internal/testing/fixture"
	"github.com/x/sltgeo/linlog"
	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/plogic"
	"github.com/x/sltgeo/poly"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

// readable returns a value of each type with a JSON reader that its package does not fuzz.
func readable(f *testing.F) []any {
	ctx, machine, problem := f.Context(), tm.DetectA0(), tm.Problem{Steps: 1, Inputs: tm.Words("AB", 1, 1)}
	model := fixture.Must(fixture.Must(utm.Direct(machine, problem)).Face("w13"))
	cusp := fixture.Must(poly.Parse("x^2 - y^3/2"))
	polyhedron := fixture.Must(newton.PolyhedronOf(cusp))
	type outcome = plogic.Pair[plogic.Bool, plogic.Real]
	program := fixture.Must(plogic.Parse[plogic.Dist[outcome]]("b <- coin(1/3); return (b, if b then -1/2 else 7)"))
	atom := linlog.Atom("A")
	bit := linlog.Bang(linlog.BoolType(atom, 2))
	plain := fixture.Must(linlog.Dereliction(linlog.Axiom(linlog.BoolType(atom, 2)), 0).Plain(ctx))
	two, halves := linlog.NewSet("a", "b"), linlog.Vector{big.NewRat(1, 2), big.NewRat(1, 2)}
	and := fixture.Must(linlog.NewFunc([]linlog.Set{two, two}, two, func(arg func(int) int) int { return arg(0) * arg(1) }))
	return []any{
		fixture.Must(plogic.Enumerate(ctx, program)),
		plogic.Assume(fixture.Must(plogic.Parse[plogic.Bool]("1 <= 2"))),
		bit, two, halves,
		fixture.Must(linlog.NewKet(halves, halves)), *and, *plain, *fixture.Must(linlog.NewComponentwise(plain)),
		*cusp, fixture.Must(model.Correction(ctx)), model.Squares()[0],
		fixture.Must(newton.RLCT(ctx, cusp)),
		fixture.Must(polyhedron.Facets(ctx))[0], fixture.Must(polyhedron.PrincipalFace(ctx)),
		fixture.Must(bayes.Best(ctx, machine, problem, utm.Direct)),
		fixture.Must(bayes.OverOrders(ctx, machine, problem, utm.Direct, 1, 1)),
		bayes.Ranked{Machine: machine, Threshold: fixture.Must(newton.Regular(1))},
	}
}

// Whatever a reader accepts can be printed, and what is then written reads back the same.
func FuzzJSON(f *testing.F) {
	values := readable(f)
	for i, v := range values {
		f.Add(uint8(i), fixture.Must(json.Marshal(v)))
	}
	f.Fuzz(func(t *testing.T, kind uint8, data []byte) {
		fresh := func() any { return reflect.New(reflect.TypeOf(values[int(kind)%len(values)])).Interface() }
		first, second := fresh(), fresh()
		if json.Unmarshal(data, first) != nil {
			return
		}
		if v, ok := first.(fmt.Stringer); ok {
			_ = v.String()
		}
		written, err := json.Marshal(first)
		if err != nil {
			return // it lacks a part
		}
		if err := json.Unmarshal(written, second); err != nil {
			t.Fatalf("%T: %s does not read back: %v", first, written, err)
		}
		if again := fixture.Must(json.Marshal(second)); !bytes.Equal(again, written) {
			t.Errorf("%T: %s reads back as %s", first, written, again)
		}
	})
}
