package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/x/sltgeo/internal/text/plot"
	"github.com/x/sltgeo/utm"
)

// question says in a sentence what λ is the answer to, for subjects on one problem.
func question(subjects ...*subject) string {
	s := subjects[0]
	if s.source == nil {
		return fmt.Sprintf("This is the geometry of giving the right output on %s, with noise on %s.",
			s.inputWords(), count(s.model.Dim(), "coordinate"))
	}
	noise := slices.Compact(convert(subjects, (*subject).noiseWords))
	if len(noise) > 1 {
		noise = convert(subjects, func(s *subject) string { return s.noiseWords() + " for " + s.name })
	}
	return fmt.Sprintf("This is the geometry of %s after %s on %s, with noise on %s, under %s.",
		s.outputWords(), count(s.source.Steps, "step"), s.inputWords(),
		strings.Join(noise, " and on "), relaxationWords(s.source.Staged))
}

func relaxationWords(staged bool) string {
	if staged {
		return "the staged UTM"
	}
	return "the direct relaxation"
}

func (s *subject) outputWords() string {
	cells := s.source.OutputCells
	switch {
	case len(cells) == 0:
		return "being in the right state"
	case s.source.OutputState:
		return "having the right tape and state"
	case len(cells) == 1:
		return fmt.Sprintf("having the right symbol in cell %d from the head", cells[0])
	}
	return fmt.Sprintf("having the right symbols in cells %d to %d from the head", cells[0], cells[len(cells)-1])
}

func (s *subject) inputWords() string {
	inputs := s.inside.Inputs
	switch {
	case len(inputs) > 1 || s.source == nil:
		return count(len(inputs), "input")
	case inputs[0].Name == "":
		return "the blank tape"
	}
	return "the input " + plot.Shorten(inputs[0].Name, 60)
}

func (s *subject) noiseWords() string {
	noisy := map[utm.Kind]int{}
	for _, place := range s.source.Places {
		noisy[place.Kind]++
	}
	symbols, states := len(s.source.Machine.Symbols()), len(s.source.Machine.States())
	const wrongMoves = 2
	wholeCode := symbols * states * (symbols - 1 + states - 1 + wrongMoves)

	var parts []string
	add := func(coordinates, whole int, name string) {
		if coordinates == 0 {
			return
		}
		if coordinates != whole {
			name = count(coordinates, "coordinate") + " of " + name
		}
		parts = append(parts, name)
	}
	add(noisy[utm.KindWrite]+noisy[utm.KindState]+noisy[utm.KindMove], wholeCode, "the code")
	add(noisy[utm.KindChannel], symbols*(symbols-1), "the input's letters")
	add(noisy[utm.KindCell], 0, "the initial tape")
	if parts == nil {
		return "nothing"
	}
	return strings.Join(parts, " and ")
}

// runningWords says on how many of its inputs a machine has not halted.
func runningWords(running, inputs int) string {
	switch {
	case running == 0:
		return "no input is still running"
	case inputs == 1:
		return "the 1 input is still running"
	case running == 1:
		return fmt.Sprintf("1 of the %d inputs is still running", inputs)
	}
	return fmt.Sprintf("%d of the %d inputs are still running", running, inputs)
}

// count writes a number with its noun, such as "1 step" or "2 steps".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
