package enum

import (
	"github.com/x/sltgeo/plogic/internal/term"
	"github.com/x/sltgeo/poly"
)

// Which draws the enumerator meets depends on its order of elimination, since it skips
// the runs that an observation removes. The parameter space, and so a learning
// coefficient, must not. So each probability or score that is written in the parameters
// alone is a condition, wherever it stands, and so is each such branch of one.

// addWrittenConditions adds those conditions of a program.
func (m *machine) addWrittenConditions(program *term.Term) {
	parameters := map[string]bool{}
	for name := range program.Free.All() {
		parameters[name] = true
	}
	type visit struct {
		t    *term.Term
		role term.Op // the constructor that has t as a weight, or term.Invalid
	}
	seen := map[visit]bool{}
	for todo := []visit{{t: program}}; len(todo) > 0; {
		v := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if seen[v] || v.t.Free == nil {
			continue
		}
		seen[v] = true
		m.tick(1)
		switch {
		case v.role == term.Invalid:
			for i, arg := range v.t.Args {
				if v.t.X != nil && parameters[v.t.X.Name] && i == len(v.t.Args)-1 {
					continue // the binder hides a parameter
				}
				todo = append(todo, visit{t: arg})
				isWeight := v.t.Op == term.Categorical && i%2 == 1
				if isWeight || v.t.Op == term.Coin || v.t.Op == term.Score {
					todo = append(todo, visit{arg, v.t.Op})
				}
			}
		case onlyMentions(v.t, parameters):
			m.addCondition(v.t)
			if v.role == term.Coin {
				m.addCondition(term.New(term.Sub, term.One, v.t))
			}
		case v.t.Op == term.If:
			todo = append(todo, visit{v.t.Args[1], v.role}, visit{v.t.Args[2], v.role})
		}
	}
}

func onlyMentions(t *term.Term, names map[string]bool) bool {
	for name := range t.Free.All() {
		if !names[name] {
			return false
		}
	}
	return true
}

// addCondition adds a real term in the parameters, unless it is constant.
func (m *machine) addCondition(t *term.Term) {
	var args []value
	for name := range t.Free.All() {
		args = append(args, m.polynomial(poly.Var(name)))
	}
	if v := m.solve(term.New(term.Return, t), names(t.Free), args).values[0]; m.symbolic(v) {
		m.conditions[v] = true
	}
}
