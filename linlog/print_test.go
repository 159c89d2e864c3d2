package linlog

import (
	"context"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func written(write func(context.Context, io.Writer) error) string {
	var b strings.Builder
	return must(&b, write(background, &b)).String()
}

// TestLaTeXIsWellFormed runs the stack machine of bussproofs.
func TestLaTeXIsWellFormed(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 11))
	proofs := append(randomProofs(rng, 200), Numeral(atomA, 40), Discard(Axiom(bit), 13))
	for range 20 {
		proofs = append(proofs, must(randomCircuit(rng, 20).Proof(background, atomA)))
	}
	commands := regexp.MustCompile(`\\(AxiomC|\w+InfC|end\{prooftree)|(\\noindent\$)?\\pi_\{\d+\}`)
	pops := []string{"AxiomC", "UnaryInfC", "BinaryInfC", "TrinaryInfC", "QuaternaryInfC", "QuinaryInfC"}
	for _, p := range proofs {
		source, stack, defined := written(p.WriteLaTeX), 0, map[string]bool{}
		for _, m := range commands.FindAllStringSubmatch(source, -1) {
			ok := true
			switch n := slices.Index(pops, m[1]); {
			case n >= 0:
				ok, stack = stack >= n, stack-n+1
			case m[1] == "end{prooftree":
				ok, stack = stack == 1, 0
			case m[2] != "":
				defined[m[0][len(m[2]):]] = true
			default:
				ok = defined[m[0]]
			}
			if !ok {
				t.Fatalf("%s is out of place in\n%s", m[0], source)
			}
		}
	}
}

func TestSharedProofsPrintOnce(t *testing.T) {
	p := Axiom(bit)
	for range 200 {
		p = Cut(p, p, 0)
	}
	for _, s := range []string{written(p.WriteText), written(p.WriteLaTeX)} {
		if n := strings.Count(strings.ToLower(s), "cut"); n < 200 || n > 202 || p.Size() != 201 {
			t.Errorf("%d cuts printed of a proof of size %d", n, p.Size())
		}
	}
}

func TestNamesStayText(t *testing.T) {
	if got, want := Bang(Atom("50%_$")).LaTeX(), `{!}\textit{50\%\_\$}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := Axiom(bit).Sequent().LaTeX(), `{}_{2}\mathbf{bool}_{A} \vdash {}_{2}\mathbf{bool}_{A}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	var b Builder
	if got := written(must(b.Circuit(b.Hypothesis(`"]\N`, Range(2)))).WriteDOT); !strings.Contains(got, `label="\"]\\N"`) {
		t.Errorf("got %s", got)
	}
	s := Sequent{slices.Repeat([]Formula{atomA}, 26), atomB}
	if got, want := s.String(), "A, A, A, …20…, A, A, A ⊢ B"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
