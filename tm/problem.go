package tm

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/job"
)

const (
	// MaxInputs bounds the inputs of a problem. It admits all words over two
	// letters up to length 19.
	MaxInputs = 1 << 20
	// MaxLetters bounds the total length of the words of [Words]: 256 MiB.
	MaxLetters = 1 << 25
)

// A Problem is a synthesis problem: weighted inputs, each with the output that
// a machine should give after a number of steps.
type Problem struct {
	Steps  int
	Inputs Inputs
}

// String returns, for example, "words over AB of length 1 to 7, at t = 42".
func (p Problem) String() string { return fmt.Sprintf("%v, at t = %d", p.Inputs, p.Steps) }

// An Input is a word on an otherwise blank tape.
type Input struct {
	Word   string   `json:"word"`   // as [Machine.Halves] reads it
	Weight *big.Rat `json:"weight"` // nil means 1
	// Want is the wanted output: the final state or, in a model whose output is on
	// the tape, a word as [Machine.Tape] reads it, with "_" for the blank tape.
	// "" means the machine's own output.
	Want string `json:"want"`
}

// Inputs is an immutable collection of inputs, made by [Words] or [List].
type Inputs struct {
	list  []Input
	words *wordRange
}

type wordRange struct {
	letters        string
	minLen, maxLen int
}

// Words returns all words of minLen to maxLen letters, equally likely. The
// letters are written like a word: "AB", or "zero one". They are listed only
// by [Problem.Cases], by length and then in the order of the letters.
func Words(letters string, minLen, maxLen int) Inputs {
	return Inputs{words: &wordRange{letters, minLen, maxLen}}
}

// List returns the given inputs.
func List(inputs ...Input) Inputs {
	list := slices.Clone(inputs)
	for i, in := range list {
		if in.Weight != nil {
			list[i].Weight = num.Copy(in.Weight)
		}
	}
	return Inputs{list: list}
}

// Equal reports whether two collections are written alike. [Problem.Cases]
// tells whether they mean the same.
func (in Inputs) Equal(o Inputs) bool {
	if in.words != nil && o.words != nil {
		return *in.words == *o.words
	}
	return in.words == o.words && slices.EqualFunc(in.list, o.list, func(a, b Input) bool {
		return a.Word == b.Word && a.Want == b.Want && num.Equal(a.weight(), b.weight())
	})
}

// String describes the collection in a few words.
func (in Inputs) String() string {
	if w := in.words; w != nil {
		return fmt.Sprintf("words over %s of length %d to %d", w.letters, w.minLen, w.maxLen)
	}
	if len(in.list) == 1 {
		return "1 listed input"
	}
	return fmt.Sprintf("%d listed inputs", len(in.list))
}

// weight returns a copy of the weight, or its default.
func (in Input) weight() *big.Rat {
	if in.Weight == nil {
		return big.NewRat(1, 1)
	}
	return num.Copy(in.Weight)
}

// A Case is an input that has been checked against a machine's symbols.
type Case struct {
	Word   string   `json:"word"`   // the tape by name, spaced if some symbol has several characters
	Tape   []int    `json:"tape"`   // from the head rightwards, without trailing blanks
	Weight *big.Rat `json:"weight"` // positive
	Want   string   `json:"want"`   // "" if open
	Left   []int    `json:"left"`   // cells −1, −2, … from the head, likewise; empty unless Word marks the head
}

// Cases checks the problem and lists its inputs in order. Words that give the
// same tape are merged, inputs of weight zero are dropped, and the weights are
// scaled to sum to 1. Wanted outputs are not checked against m.
func (p Problem) Cases(m *Machine) ([]Case, error) {
	if !m.valid() {
		return nil, errNoMachine
	}
	if err := p.check(); err != nil {
		return nil, err
	}
	if w := p.Inputs.words; w != nil {
		cases, err := w.cases(m.names)
		return cases, wrap(err)
	}
	cases, err := listCases(m.names, p.Inputs.list)
	return cases, wrap(err)
}

// check finds the faults that show without a machine or a look at the inputs.
func (p Problem) check() error {
	if p.Steps < 1 {
		return errorf("a problem needs at least one step, not %d", p.Steps)
	}
	if p.Inputs.words == nil && len(p.Inputs.list) == 0 {
		return errorf("the problem has no inputs")
	}
	return nil
}

var errTooManyInputs = &job.LimitError{What: "inputs", Limit: MaxInputs, Hint: "use shorter words or a sample"}

func listCases(n *names, list []Input) ([]Case, error) {
	if len(list) > MaxInputs {
		return nil, errTooManyInputs
	}
	cases := make([]Case, 0, len(list))
	for _, in := range list {
		left, right, err := n.halves(in.Word)
		if err != nil {
			return nil, err
		}
		weight := in.weight()
		if weight.Sign() < 0 {
			return nil, fmt.Errorf("the input %.40q has the negative weight %.40s", in.Word, weight.RatString())
		}
		if weight.Sign() > 0 {
			cases = append(cases, n.newCase(left, right, weight, in.Want))
		}
	}
	if len(cases) == 0 {
		return nil, errors.New("the problem has no inputs of positive weight")
	}
	cases, err := merge(cases)
	if err != nil {
		return nil, err
	}
	total := new(big.Rat)
	for _, c := range cases {
		total.Add(total, c.Weight)
	}
	for _, c := range cases {
		c.Weight.Quo(c.Weight, total)
	}
	return cases, nil
}

func (n *names) newCase(left, right []int, weight *big.Rat, want string) Case {
	left, right = n.trim(left), n.trim(right)
	return Case{Word: n.joinHalves(left, right), Tape: right, Left: left, Weight: weight, Want: want}
}

// merge adds up, in place, the cases with the same word.
func merge(cases []Case) ([]Case, error) {
	first := make(map[string]int, len(cases))
	out := cases[:0]
	for _, c := range cases {
		i, seen := first[c.Word]
		if !seen {
			first[c.Word] = len(out)
			out = append(out, c)
			continue
		}
		old := &out[i]
		if old.Want == "" {
			old.Want = c.Want
		} else if c.Want != "" && c.Want != old.Want {
			return nil, fmt.Errorf("the input %.40q wants both %.40q and %.40q", c.Word, old.Want, c.Want)
		}
		old.Weight.Add(old.Weight, c.Weight)
	}
	return out, nil
}

// size counts the words over k letters, and the letters in them all.
func (w *wordRange) size(k int) (words, letters int, err error) {
	if w.minLen < 0 || w.maxLen < w.minLen {
		return 0, 0, fmt.Errorf("the problem has no inputs: no word has %d to %d letters", w.minLen, w.maxLen)
	}
	tooLong := &job.LimitError{What: "letters in all inputs", Limit: MaxLetters}
	if k == 1 && w.maxLen > MaxLetters {
		return 0, 0, tooLong
	}
	// There are count = k^length words of each length. With several letters, the limit
	// ends the loop long before count overflows; with one, it can start at minLen.
	length, count := 0, int64(1)
	if k == 1 {
		length = w.minLen
	}
	for ; length <= w.maxLen; length++ {
		if int64(words)+count > MaxInputs {
			return 0, 0, errTooManyInputs
		}
		if length >= w.minLen {
			words += int(count)
			letters += int(count) * length
			if letters > MaxLetters {
				return 0, 0, tooLong
			}
		}
		count *= int64(k)
	}
	return words, letters, nil
}

func (w *wordRange) cases(n *names) ([]Case, error) {
	letters, err := n.split(w.letters)
	if err != nil {
		return nil, err
	}
	if len(letters) == 0 {
		return nil, errors.New("the problem has no inputs: Words has no letters")
	}
	if len(slices.Compact(slices.Sorted(slices.Values(letters)))) < len(letters) {
		return nil, fmt.Errorf("the letters %.40q repeat a symbol", w.letters)
	}
	count, total, err := w.size(len(letters))
	if err != nil {
		return nil, err
	}
	cases := make([]Case, 0, count)
	cells, weights := make([]int, total), make([]big.Rat, count) // shared out below, to spare allocations
	share := big.NewRat(1, int64(count))
	for length := w.minLen; length <= w.maxLen; length++ {
		digits := make([]int, length)
		for more := true; more; more = increment(digits, len(letters)) {
			tape := cells[:length]
			cells = cells[length:]
			for i, digit := range digits {
				tape[i] = letters[digit]
			}
			weight := weights[len(cases)].Set(share)
			cases = append(cases, n.newCase(nil, tape, weight, ""))
		}
	}
	if slices.Contains(letters, n.blank) {
		return merge(cases)
	}
	return cases, nil
}

// increment adds one to a number in a base, and reports whether its digits hold the sum.
func increment(digits []int, base int) bool {
	for i := len(digits) - 1; i >= 0; i-- {
		digits[i] = (digits[i] + 1) % base
		if digits[i] > 0 {
			return true
		}
	}
	return false
}
