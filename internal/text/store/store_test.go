package store

import (
	"math/big"
	"strings"
	"testing"
)

type sample struct {
	Header
	R Rat `json:"r"`
	N Int `json:"n"`
}

func TestRoundTrip(t *testing.T) {
	const want = `{"format":"sltgeo/sample","version":2,"r":"-3/4","n":"1180591620717411303424"}`
	data, err := Marshal("sample", 2, &sample{R: Rat{big.NewRat(-3, 4)}, N: Int{new(big.Int).Lsh(big.NewInt(1), 70)}})
	if err != nil || string(data) != want {
		t.Fatal(string(data), err)
	}
	for _, text := range []string{want, "\ufeff" + `{"r":-0.75,"n":1180591620717411303424,"version":1,"format":"sltgeo/sample"}`} {
		var s sample
		if err := Unmarshal([]byte(text), "sample", 2, &s); err != nil || s.R.RatString() != "-3/4" || s.N.BitLen() != 71 {
			t.Error(s, err)
		}
	}
	if _, err := Marshal("sample", 1, &sample{}); err == nil {
		t.Error("a nil number was written")
	}
}

func TestRefusals(t *testing.T) {
	const open = `{"format":"sltgeo/sample","version":1`
	for text, cause := range map[string]string{
		`[]`:                         "not an object",
		`null`:                       "format",
		`{"format":"sltgeo/other"}`:  "sltgeo/other",
		`{"format":"sltgeo/sample"}`: "version is missing",
		open + `0,"later":0}`:        "newer",
		open + `,"x":0}`:             `unknown field "x"`,
		open + `,"r":null}`:          "not a number",
		open + `,"n":"1/2"}`:         "not an integer",
		open + "}\n{}":               "line 2",
		open + `,"version":1}`:       "twice",
		open + ".5}":                 `"version"`,
	} {
		if err := Unmarshal([]byte(text), "sample", 2, new(sample)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", text, err, cause)
		}
	}
}
