package tm

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/x/sltgeo/internal/text/store"
)

// The newest versions of the stored formats.
const machineVersion, problemVersion = 1, 1

type machineDoc struct {
	store.Header
	Symbols []string  `json:"symbols"`
	States  []string  `json:"states"`
	Blank   string    `json:"blank"`
	Start   string    `json:"start"`
	Halt    []string  `json:"halt,omitempty"`
	Rules   []ruleDoc `json:"rules"`
}

type ruleDoc struct {
	Read  string `json:"read"`
	State string `json:"state"`
	Write string `json:"write"`
	Next  string `json:"next"`
	Move  string `json:"move"`
}

// MarshalJSON writes the format sltgeo/machine.
func (m Machine) MarshalJSON() ([]byte, error) {
	if !m.valid() {
		return nil, errNoMachine
	}
	s := m.Spec()
	doc := machineDoc{Symbols: s.Symbols, States: s.States, Blank: s.Blank, Start: s.Start}
	for _, r := range s.Rules {
		doc.Rules = append(doc.Rules, ruleDoc{r.Read, r.State, r.Write, r.Next, r.Move.String()})
	}
	return store.Marshal("machine", machineVersion, &doc)
}

// UnmarshalJSON reads the format sltgeo/machine into a Machine that is not yet
// shared.
func (m *Machine) UnmarshalJSON(data []byte) error {
	if m == nil {
		return errNoMachine
	}
	read, err := parseJSON(string(data))
	if err == nil {
		*m = *read
	}
	return wrap(err)
}

func parseJSON(text string) (*Machine, error) {
	var doc machineDoc
	if err := store.Unmarshal([]byte(text), "machine", machineVersion, &doc); err != nil {
		return nil, err
	}
	s := Spec{Symbols: doc.Symbols, States: doc.States, Blank: doc.Blank, Start: doc.Start, Halt: doc.Halt}
	for i, r := range doc.Rules {
		if slices.Contains([]string{r.Read, r.State, r.Write, r.Next, r.Move}, "") {
			return nil, fmt.Errorf(`rule %d needs all of "read", "state", "write", "next" and "move"; `+
				`the usual blank is "_"`, i+1)
		}
		if !isMove(r.Move) {
			return nil, fmt.Errorf("rule %d: %w", i+1, notMove(r.Move))
		}
		s.Rules = append(s.Rules, Rule{r.Read, r.State, r.Write, r.Next, moveOf(r.Move)})
	}
	return draft{Spec: s}.build()
}

type problemDoc struct {
	store.Header
	Steps int `json:"steps"`
	inputsDoc
}

type inputsDoc struct {
	Words  *wordsDoc  `json:"words,omitempty"`
	Inputs []inputDoc `json:"inputs,omitempty"`
}

type wordsDoc struct {
	Letters string `json:"letters"`
	MinLen  *int   `json:"minLen"`
	MaxLen  *int   `json:"maxLen"`
}

type inputDoc struct {
	Word   *string    `json:"word"`
	Weight *store.Rat `json:"weight,omitempty"`
	Want   string     `json:"want,omitempty"`
}

// MarshalJSON writes the format sltgeo/problem.
func (p Problem) MarshalJSON() ([]byte, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	return store.Marshal("problem", problemVersion, &problemDoc{Steps: p.Steps, inputsDoc: p.Inputs.doc()})
}

// MarshalJSON writes the field words or inputs, as the format sltgeo/problem has it.
func (in Inputs) MarshalJSON() ([]byte, error) {
	if in.words == nil && len(in.list) == 0 {
		return []byte(`{"inputs":[]}`), nil
	}
	return json.Marshal(in.doc())
}

func (in Inputs) doc() (doc inputsDoc) {
	if w := in.words; w != nil {
		doc.Words = &wordsDoc{w.letters, &w.minLen, &w.maxLen}
	}
	for _, input := range in.list {
		stored := inputDoc{Word: &input.Word, Want: input.Want}
		if input.Weight != nil {
			stored.Weight = &store.Rat{Rat: input.Weight}
		}
		doc.Inputs = append(doc.Inputs, stored)
	}
	return doc
}

// LoadProblem reads a file in the format sltgeo/problem.
func LoadProblem(path string) (Problem, error) {
	text, err := readFile(path)
	if err != nil {
		return Problem{}, wrap(err)
	}
	var p Problem
	if err := p.UnmarshalJSON([]byte(text)); err != nil {
		return Problem{}, errorf("%s: %w", path, err)
	}
	return p, nil
}

// UnmarshalJSON reads the format sltgeo/problem. The words are checked later,
// against a machine, by [Problem.Cases].
func (p *Problem) UnmarshalJSON(data []byte) error {
	if p == nil {
		return errorf("the problem is nil")
	}
	var doc problemDoc
	if err := store.Unmarshal(data, "problem", problemVersion, &doc); err != nil {
		return wrap(err)
	}
	read := Problem{Steps: doc.Steps}
	if w := doc.Words; w != nil {
		if len(doc.Inputs) > 0 {
			return errorf(`a problem has "words" or "inputs", not both`)
		}
		if w.MinLen == nil || w.MaxLen == nil {
			return errorf(`"words" needs "minLen" and "maxLen"`)
		}
		read.Inputs = Words(w.Letters, *w.MinLen, *w.MaxLen)
	}
	for i, stored := range doc.Inputs {
		if stored.Word == nil {
			return errorf(`input %d has no "word"`, i+1)
		}
		in := Input{Word: *stored.Word, Want: stored.Want}
		if stored.Weight != nil {
			in.Weight = stored.Weight.Rat
		}
		read.Inputs.list = append(read.Inputs.list, in)
	}
	if err := read.check(); err != nil {
		return err
	}
	*p = read
	return nil
}

// MarshalJSON writes the fields state, steps, head and word, as the methods with those
// names give them, and text, which is [Config.String].
func (c Config) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		State string `json:"state"`
		Steps int    `json:"steps"`
		Head  int    `json:"head"`
		Word  string `json:"word"`
		Text  string `json:"text"`
	}{c.State(), c.Steps(), c.Head(), c.Word(), c.String()})
}

// MarshalJSON refuses, and says what to marshal instead.
func (NoisyCode) MarshalJSON() ([]byte, error) {
	return nil, wrap(store.NoForm("a noisy code", "its Machine, and the distributions that its Action gives"))
}
