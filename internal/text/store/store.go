// Package store writes and checks the envelope of every stored JSON document,
// and its exact numbers.
//
// A document is a struct whose first field is an embedded [Header]. Errors
// carry no package name; the caller adds its own.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/x/sltgeo/internal/exact/num"
)

// A Header says what a document is. [Marshal] fills it in.
type Header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

func (h *Header) header() *Header { return h }

// A Document is a pointer to a struct that embeds [Header].
type Document interface{ header() *Header }

// Marshal writes doc as the given version of the format "sltgeo/<kind>".
func Marshal(kind string, version int, doc Document) ([]byte, error) {
	*doc.header() = Header{"sltgeo/" + kind, version}
	return json.Marshal(doc)
}

// Unmarshal reads the format "sltgeo/<kind>", in versions 1 to newest, into
// doc. It refuses unknown fields, a field of doc that is given twice, and anything after
// the document.
func Unmarshal(data []byte, kind string, newest int, doc Document) error {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var h Header
	if err := json.Unmarshal(data, &h); err != nil {
		return explain(data, err)
	}
	switch want := "sltgeo/" + kind; {
	case h.Format != want:
		return fmt.Errorf("the format is %.40q, not %q", h.Format, want)
	case h.Version < 1:
		return errors.New("the version is missing or not positive")
	case h.Version > newest:
		const format = "version %d of %s is newer than version %d, the newest that this library reads"
		return fmt.Errorf(format, h.Version, want, newest)
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	if err := d.Decode(doc); err != nil {
		return explain(data, err)
	}
	return checkRepeats(data)
}

// checkRepeats refuses a valid JSON object that has a field twice. Package json would take
// the last, in any case of its letters, while a person who reads the file sees the first.
func checkRepeats(object []byte) error {
	d := json.NewDecoder(bytes.NewReader(object))
	if _, err := d.Token(); err != nil { // the opening brace
		return err
	}
	var names []string
	for d.More() {
		token, err := d.Token()
		if err != nil {
			return err
		}
		name := fmt.Sprint(token)
		if slices.ContainsFunc(names, func(seen string) bool { return strings.EqualFold(seen, name) }) {
			return fmt.Errorf("the field %.40q is given twice", name)
		}
		names = append(names, name)
		if err := d.Decode(new(json.RawMessage)); err != nil {
			return err
		}
	}
	return nil
}

// explain restates an error of encoding/json with its line and no Go types.
func explain(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	switch e := err.(type) {
	case *json.SyntaxError:
		return fmt.Errorf("line %d: %w", line(e.Offset), e)
	case *json.UnmarshalTypeError:
		if e.Field == "" {
			return fmt.Errorf("the document is a JSON %.40s, not an object", e.Value)
		}
		name := e.Field[strings.LastIndex(e.Field, ".")+1:] // the rest of the path has Go's names in it
		return fmt.Errorf("line %d: the field %q cannot hold a JSON %.40s", line(e.Offset), name, e.Value)
	}
	if s, ok := strings.CutPrefix(err.Error(), "json: "); ok {
		return fmt.Errorf("%.200s", s)
	}
	return err
}

// A Rat is stored as a string such as "-3/4". It also reads a bare JSON
// number, exactly. A field that the document omits leaves the pointer nil.
type Rat struct{ *big.Rat }

// MarshalJSON writes the number as a string.
func (r Rat) MarshalJSON() ([]byte, error) {
	if r.Rat == nil {
		return nil, errNil
	}
	return json.Marshal(r.RatString())
}

// UnmarshalJSON reads the number.
func (r *Rat) UnmarshalJSON(data []byte) (err error) {
	r.Rat, err = num.ParseRat(unquote(data))
	return err
}

// An Int is the integer counterpart of [Rat].
type Int struct{ *big.Int }

// MarshalJSON writes the number as a string.
func (n Int) MarshalJSON() ([]byte, error) {
	if n.Int == nil {
		return nil, errNil
	}
	return json.Marshal(n.String())
}

// UnmarshalJSON reads the number.
func (n *Int) UnmarshalJSON(data []byte) (err error) {
	n.Int, err = num.ParseInt(unquote(data))
	return err
}

var errNil = errors.New("a number is nil")

// unquote returns the content of a JSON string, or any other JSON as it is.
func unquote(data []byte) string {
	s := string(data)
	_ = json.Unmarshal(data, &s) // leaves s alone unless data is a string
	return s
}

// A Field writes the *big.Int that it points to as a string, or nil as null, and
// reads it back. A public struct shadows its own integer fields with these.
type Field struct{ To **big.Int }

// MarshalJSON writes the number.
func (f Field) MarshalJSON() ([]byte, error) {
	if *f.To == nil {
		return []byte("null"), nil
	}
	return Int{*f.To}.MarshalJSON()
}

// UnmarshalJSON reads the number.
func (f Field) UnmarshalJSON(data []byte) (err error) {
	if string(data) != "null" {
		*f.To, err = num.ParseInt(unquote(data))
	}
	return err
}

// A ListField is a [Field] for a list of integers.
type ListField struct{ To *[]*big.Int }

// MarshalJSON writes the numbers.
func (f ListField) MarshalJSON() ([]byte, error) {
	list := make([]Int, len(*f.To))
	for i, n := range *f.To {
		list[i].Int = n
	}
	return json.Marshal(list)
}

// UnmarshalJSON reads the numbers.
func (f ListField) UnmarshalJSON(data []byte) error {
	var list []Int
	err := json.Unmarshal(data, &list)
	*f.To = nil
	for _, n := range list {
		*f.To = append(*f.To, n.Int)
	}
	return err
}

// NoForm is the error of a value that has no JSON form, with what to marshal instead.
func NoForm(what, instead string) error {
	return fmt.Errorf("%s has no JSON form; marshal %s", what, instead)
}
