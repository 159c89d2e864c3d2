package tm

import (
	"iter"
	"slices"
	"strings"
)

// A Config is a configuration of a run: the state, the head and the tape.
// The zero Config belongs to no machine and has halted.
type Config struct {
	m                  *Machine
	state, head, steps int
	left, right        *stack // the cells outwards; right starts under the head
}

// A stack is an immutable half of a tape. Blanks follow its end, and it never
// ends in one, so equal tapes have equal stacks.
type stack struct {
	symbol int
	rest   *stack
}

func (n *names) push(symbol int, s *stack) *stack {
	if s == nil && symbol == n.blank {
		return nil
	}
	return &stack{symbol, s}
}

func (n *names) pop(s *stack) (int, *stack) {
	if s == nil {
		return n.blank, nil
	}
	return s.symbol, s.rest
}

func (s *stack) symbols() []int {
	var out []int
	for ; s != nil; s = s.rest {
		out = append(out, s.symbol)
	}
	return out
}

// stackOf returns the half of a tape that has these cells, outwards.
func (n *names) stackOf(cells []int) *stack {
	var s *stack
	for _, symbol := range slices.Backward(cells) {
		s = n.push(symbol, s)
	}
	return s
}

// Initial returns the configuration in the start state, with the head on the
// first symbol of word, or where the word marks it: see [Machine.Halves].
func (m *Machine) Initial(word string) (Config, error) {
	left, right, err := m.Halves(word)
	if err != nil {
		return Config{}, err
	}
	return Config{m: m, state: m.start, left: m.stackOf(left), right: m.stackOf(right)}, nil
}

// Next returns the configuration one step later, in constant time. It returns
// c itself if c has halted.
func (c Config) Next() Config {
	if c.Halted() {
		return c
	}
	m := c.m
	read, right := m.pop(c.right)
	a := m.Action(read, c.state)
	switch a.Move {
	case Stay:
		c.right = m.push(a.Write, right)
	case Right:
		c.left, c.right = m.push(a.Write, c.left), right
	case Left:
		read, c.left = m.pop(c.left)
		c.right = m.push(read, m.push(a.Write, right))
	}
	c.state, c.head, c.steps = a.Next, c.head+a.Move.Offset(), c.steps+1
	return c
}

// Trace yields c and the configurations that follow it, up to the given number
// of steps or to the first that has halted.
func (c Config) Trace(steps int) iter.Seq[Config] {
	return func(yield func(Config) bool) {
		now := c
		for taken := 0; yield(now); taken++ {
			if taken >= steps || now.Halted() {
				return
			}
			now = now.Next()
		}
	}
}

// Halted reports whether the next action keeps the symbol and the state and
// stays, so that nothing changes any more.
func (c Config) Halted() bool {
	if c.m == nil {
		return true
	}
	read, _ := c.m.pop(c.right)
	return c.m.haltsOn(read, c.state)
}

// Steps returns the number of steps since the start. Halted machines take none.
func (c Config) Steps() int { return c.steps }

// Head returns how many cells to the right of its start the head is.
func (c Config) Head() int { return c.head }

// State returns the name of the state.
func (c Config) State() string {
	if c.m == nil {
		return ""
	}
	return c.m.states.list[c.state]
}

// Cell returns the name of the symbol offset cells to the right of the head.
func (c Config) Cell(offset int) string {
	if c.m == nil {
		return ""
	}
	s := c.right
	if offset < 0 {
		s, offset = c.left, -(offset + 1)
	}
	for ; offset > 0 && s != nil; offset-- {
		s = s.rest
	}
	symbol, _ := c.m.pop(s)
	return c.m.symbols.list[symbol]
}

// Word returns the tape without the blanks on either side.
func (c Config) Word() string {
	if c.m == nil {
		return ""
	}
	tape := c.m.trim(append(reversed(c.left.symbols()), c.right.symbols()...))
	for len(tape) > 0 && tape[0] == c.m.blank {
		tape = tape[1:]
	}
	return c.m.join(tape)
}

// String shows the state and the tape, with the head in brackets: "reject: B[A]B".
func (c Config) String() string {
	if c.m == nil {
		return "no configuration"
	}
	left := reversed(c.left.symbols())
	_, right := c.m.pop(c.right)
	gap := ""
	if c.m.spaced {
		gap = " "
	}
	parts := []string{c.m.join(left), "[" + c.Cell(0) + "]", c.m.join(right.symbols())}
	return c.State() + ": " + strings.TrimSpace(strings.Join(parts, gap))
}

// Equal reports whether c and o are configurations of equal machines, with the
// same state and the same tape as seen from the head.
func (c Config) Equal(o Config) bool {
	sameMachine := c.m == o.m || c.m.Equal(o.m)
	if !sameMachine || c.state != o.state {
		return false
	}
	return slices.Equal(c.left.symbols(), o.left.symbols()) && slices.Equal(c.right.symbols(), o.right.symbols())
}
