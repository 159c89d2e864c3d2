package tm

import (
	"fmt"
	"strings"
)

// Tape returns the symbols of a word as indices.
//
// White space separates the word into pieces. A piece that names a symbol is
// that symbol, and any other piece is read one character at a time. So "AB_A"
// and "A B _ A" are the same word, and "one zero" has two symbols. "_" and "□"
// stand for the blank unless they name another symbol.
func (m *Machine) Tape(word string) ([]int, error) {
	if !m.valid() {
		return nil, errNoMachine
	}
	tape, err := m.split(word)
	return tape, wrap(err)
}

func (n *names) split(word string) ([]int, error) {
	tape := make([]int, 0, len(word))
	for piece := range strings.FieldsSeq(word) {
		if s, ok := n.symbols.index[piece]; ok {
			tape = append(tape, s)
			continue
		}
		for _, r := range piece {
			s, ok := n.symbols.index[string(r)]
			if !ok && (r == '_' || r == '□') {
				s, ok = n.blank, true
			}
			if !ok {
				if !n.spaced {
					piece = string(r)
				}
				_, err := n.symbols.find("symbol", piece)
				return nil, fmt.Errorf("in %.40q: %w", word, err)
			}
			tape = append(tape, s)
		}
	}
	return tape, nil
}

// join writes a word, with spaces only if some symbol has several characters.
func (n *names) join(tape []int) string {
	var b strings.Builder
	b.Grow(len(tape))
	for i, s := range tape {
		if i > 0 && n.spaced {
			b.WriteByte(' ')
		}
		b.WriteString(n.symbols.list[s])
	}
	return b.String()
}

// trim drops the blanks at the end of a word, which do not change the tape.
func (n *names) trim(tape []int) []int {
	for len(tape) > 0 && tape[len(tape)-1] == n.blank {
		tape = tape[:len(tape)-1]
	}
	return tape
}
