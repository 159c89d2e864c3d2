//go:build ignore

// This program calls every exported function and method of the library with
// missing arguments, marshals what they return, and prints each breach of the
// conventions in the root package's documentation. TestEveryExportedName
// completes it with the lists of functions and types.
package main

import (
	"context"
	"encoding"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/big"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/x/sltgeo/bayes"
	"github.com/x/sltgeo/linlog"
	"github.com/x/sltgeo/plogic"
	"github.com/x/sltgeo/poly"
	"github.com/x/sltgeo/report"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

var (
	functions = map[string]any{}          // by names such as "tm.Words"
	types     = map[string]reflect.Type{} // likewise
	breaches  = map[string]string{}       // the first of each name

	// samples holds a valid value of each type. It starts with those that no call
	// makes from simpler ones, and then learns from the results.
	samples = map[reflect.Type]reflect.Value{}

	errorType = reflect.TypeFor[error]()
)

func breach(name, format string, args ...any) {
	if breaches[name] == "" {
		breaches[name] = fmt.Sprintf(format, args...)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func seed[T any](v T) { samples[reflect.TypeFor[T]()] = reflect.ValueOf(&v).Elem() }

func seedSamples() {
	problem := tm.Problem{Steps: 2, Inputs: tm.Words("AB", 1, 1)}
	model := must(must(utm.Staged(tm.DetectA0(), problem)).Face("w13"))
	seed(context.Background())
	seed(io.Discard)
	seed(1)
	seed(uint64(1))
	seed(0.5)
	seed("A")
	seed(big.NewRat(1, 2))
	seed(big.NewInt(1))
	seed([]*big.Rat{new(big.Rat)})
	seed([]string{"w13"})
	seed(map[string]*big.Rat{"x": new(big.Rat)})
	seed(tm.DetectA0())
	seed(problem)
	seed(problem.Inputs)
	seed(model)
	seed(model.Circuit())
	seed(report.Entry{Model: model})
	seed[bayes.Relaxation](utm.Direct)
	seed(must(poly.Parse("x^2")))
	seed(linlog.Numeral(linlog.Atom("A"), 2))
	seed(must(plogic.Parse[plogic.Dist[plogic.Bool]]("coin(1/2)")))
	seed(must(plogic.Parse[plogic.Bool]("true")))
}

// sample returns a valid value of a type if one is known, and otherwise zero.
func sample(t reflect.Type) reflect.Value {
	if v, ok := samples[t]; ok {
		return v
	}
	if t.Kind() == reflect.Slice && samples[t.Elem()].IsValid() {
		return reflect.Append(reflect.Zero(t), samples[t.Elem()])
	}
	return reflect.Zero(t)
}

// blanks returns the values of a type that a caller gets by forgetting something.
func blanks(t reflect.Type) []reflect.Value {
	values := []reflect.Value{reflect.Zero(t)}
	switch t.Kind() {
	case reflect.Pointer:
		values = append(values, reflect.New(t.Elem()))
	case reflect.Slice:
		values = append(values, reflect.MakeSlice(t, 1, 1))
	}
	return values
}

// probed holds, for each name, how many of its arguments had samples when it was last probed.
var probed = map[string]int{}

// probe calls f with samples, and again with each argument blank in turn.
func probe(name string, f reflect.Value) {
	t, known := f.Type(), 1
	args := make([]reflect.Value, t.NumIn())
	for i := range args {
		args[i] = sample(t.In(i))
		if !args[i].IsZero() {
			known++
		}
	}
	if known == probed[name] {
		return
	}
	probed[name] = known
	if t.IsVariadic() && t.In(len(args)-1).Elem().Kind() == reflect.Func {
		args[len(args)-1] = reflect.Zero(t.In(len(args) - 1)) // no options
	}
	call(name, "samples", f, args, true)
	for i := range args {
		for _, blank := range blanks(t.In(i)) {
			changed := slices.Clone(args)
			changed[i] = blank
			call(name, fmt.Sprintf("a blank %v", t.In(i)), f, changed, false)
		}
	}
}

func call(name, with string, f reflect.Value, args []reflect.Value, learn bool) {
	defer func() {
		if r := recover(); r != nil {
			breach(name, "panics with %s: %v", with, r)
		}
	}()
	invoke := f.Call
	if f.Type().IsVariadic() {
		invoke = f.CallSlice
	}
	inspect(name, invoke(args), learn)
}

// inspect checks the results of one call.
func inspect(name string, results []reflect.Value, learn bool) {
	for _, r := range results {
		if r.Type() == errorType && !r.IsNil() {
			checkError(name, r.Interface().(error))
			return
		}
	}
	for _, r := range results {
		if r.Type().CanSeq2() && r.Kind() == reflect.Func && !r.IsNil() {
			for a, b := range r.Seq2() {
				inspect(name, []reflect.Value{a, b}, learn)
				break
			}
		}
		if r.Type().CanSeq() && r.Kind() == reflect.Func && !r.IsNil() {
			for a := range r.Seq() {
				inspect(name, []reflect.Value{a}, learn)
				break
			}
		}
		_, _ = json.Marshal(r.Interface()) // it may refuse, but not panic
		if learn {
			remember(r)
		}
	}
}

func remember(v reflect.Value) {
	if v.IsZero() || samples[v.Type()].IsValid() {
		return
	}
	samples[v.Type()] = v
	switch v.Kind() {
	case reflect.Slice:
		if v.Len() > 0 {
			remember(v.Index(0))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).IsExported() {
				remember(v.Field(i))
			}
		}
	}
}

// checkError wants the name of the package that was called, and of no other.
func checkError(name string, err error) {
	pkg, _, _ := strings.Cut(name, ".")
	cause, ok := strings.CutPrefix(err.Error(), pkg+": ")
	for other := range types {
		other, _, _ = strings.Cut(other, ".")
		ok = ok && !strings.HasPrefix(cause, other+": ") && !strings.Contains(cause, ": "+other+": ")
	}
	if !ok && !strings.HasSuffix(name, ".Unwrap") {
		breach(name, "has the error %q", err)
	}
}

// probeMethods probes the methods of a type. A nil pointer is tried only on those
// that take a pointer: for the others Go itself panics.
func probeMethods(name string, t reflect.Type) {
	pointer := reflect.PointerTo(t)
	for i := range pointer.NumMethod() {
		method, onValue := t.MethodByName(pointer.Method(i).Name)
		if !onValue {
			method = pointer.Method(i)
		}
		// These overwrite their receiver, and package json never passes a nil one.
		if strings.HasPrefix(method.Name, "Unmarshal") {
			for _, text := range []string{"", "null", "{}", `"?"`} {
				args := []reflect.Value{reflect.New(t), reflect.ValueOf([]byte(text))}
				call(name+"."+method.Name, text, method.Func, args, false)
			}
			continue
		}
		probe(name+"."+method.Name, method.Func)
	}
}

// lowerCamelCase matches the tags of names such as "lambda" and "stdErr".
var lowerCamelCase = regexp.MustCompile(`^[a-z][a-zA-Z0-9]*(,|$)`)

// checkForm checks what package json would write for a type that has no form of its own.
func checkForm(name string, t reflect.Type, seen map[reflect.Type]bool) {
	pointer := reflect.PointerTo(t)
	switch {
	case t == reflect.TypeFor[big.Int]():
		breach(name, "marshals a big.Int as a bare number")
		return
	case seen[t], pointer.Implements(reflect.TypeFor[json.Marshaler]()),
		pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		checkForm(name, t.Elem(), seen)
	case reflect.Struct:
		written := 0
		for _, field := range reflect.VisibleFields(t) {
			tag := field.Tag.Get("json")
			if !field.IsExported() || tag == "-" || field.Anonymous && tag == "" {
				continue
			}
			if !lowerCamelCase.MatchString(tag) {
				breach(name, "does not marshal the field %s.%s in lower camel case", t.Name(), field.Name)
			}
			checkForm(name, field.Type, seen)
			written++
		}
		if written == 0 && t.NumField() > 0 {
			breach(name, "marshals %s.%s as {}", path.Base(t.PkgPath()), t.Name())
		}
	}
}

func main() {
	seedSamples()
	// Each round finds samples for the next.
	for known := 0; known < len(samples); {
		known = len(samples)
		for _, name := range slices.Sorted(maps.Keys(functions)) {
			probe(name, reflect.ValueOf(functions[name]))
		}
		for _, name := range slices.Sorted(maps.Keys(types)) {
			probeMethods(name, types[name])
		}
	}
	for name, t := range types {
		if !reflect.PointerTo(t).Implements(errorType) && t.Name() != "Option" {
			checkForm(name, t, map[reflect.Type]bool{})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(breaches)) {
		fmt.Println(name, breaches[name])
	}
}
