package search

import (
	"math/big"
	"slices"

	"github.com/x/sltgeo/internal/exact/linalg"
	"github.com/x/sltgeo/internal/exact/mpoly"
	"github.com/x/sltgeo/internal/rlct/proof"
)

// slice looks for affine vector fields that keep the ideal. They find the gauge
// symmetries of a model, and the row and column operations in a chart of a matrix,
// and remove those directions without making any polynomial longer.
func (s *Search) slice(g *goal) []proof.Rule {
	vars := mpoly.Vars(g.Gens...)
	if len(vars) < 3 {
		return nil
	}
	system := newFieldSystem(s, g)
	var rule proof.Slice
	moved := make([]bool, len(g.Vars)) // on the fibre, by the fields found so far
	for _, x := range vars {
		if moved[x] || !g.IsFlat(x) || system.inU[x] {
			continue
		}
		field, found := system.solve(x)
		if !found {
			continue
		}
		for k, y := range field.Vars {
			moved[y] = moved[y] || len(g.OnFibre(field.Speeds[k])) > 0
		}
		system.sliced[x] = true
		rule.Fields = append(rule.Fields, field)
	}
	if len(rule.Fields) == 0 {
		return nil
	}
	return only(rule)
}

// A fieldSystem is the linear system ξ(g_i) = Σ M_ij·g_j, which has an equation for
// each generator and monomial. Its unknowns are the coefficients of an affine field
// ξ, and of the cofactors. M_ij is a constant times the quotient of the monomial
// factors of g_i and g_j. Monomial generators take any cofactor, so the equations
// for their multiples are left out.
//
// The system is huge and very sparse. So it is explored outwards from the unknown
// of ∂/∂x, and an unknown is dropped if it is alone in one of its equations.
type fieldSystem struct {
	*Search
	g           *goal
	inU, sliced []bool
	factor      []mpoly.Monomial // the monomial factor of each generator
	monomials   []int            // the generators that are monomials
	// derivatives[y] lists the terms of the ∂g_i/∂y, and byDerivative gives the y
	// for the hash of such an i and monomial. byTerm gives the generators that have
	// a monomial, after division by their factor.
	derivatives  [][]entry
	byDerivative map[uint64][]int
	byTerm       map[uint64][]int
	columns      map[unknown][]entry
	equations    map[uint64][]unknown
}

// An unknown is the coefficient of z·∂/∂y, with z = constant for 1. If cofactor is
// set, it is that of M_yz.
type unknown struct {
	cofactor bool
	y, z     int
}

const constant = -1

// An entry is a term in the equation of a generator.
type entry struct {
	gen int
	mpoly.Term
}

func key(gen int, m mpoly.Monomial) uint64 { return mpoly.Mix(m.Hash(), uint64(gen)) }

func newFieldSystem(s *Search, g *goal) *fieldSystem {
	n := len(g.Vars)
	f := &fieldSystem{
		Search: s, g: g, inU: make([]bool, n), sliced: make([]bool, n), derivatives: make([][]entry, n),
		byDerivative: map[uint64][]int{}, byTerm: map[uint64][]int{},
		columns: map[unknown][]entry{}, equations: map[uint64][]unknown{},
	}
	for _, x := range mpoly.Vars(g.NonZero...) {
		f.inU[x] = true
	}
	for i, p := range g.Gens {
		f.factor = append(f.factor, p.MonomialFactor())
		if len(p) == 1 {
			f.monomials = append(f.monomials, i)
		}
		for _, t := range p {
			s.Charge(1+len(t.Mono), 3)
			hash := t.Mono.Quo(f.factor[i]).Hash()
			f.byTerm[hash] = append(f.byTerm[hash], i)
			for _, y := range t.Mono {
				d := mpoly.Poly{t}.Derivative(y.Var)[0]
				f.derivatives[y.Var] = append(f.derivatives[y.Var], entry{i, d})
				f.byDerivative[key(i, d.Mono)] = append(f.byDerivative[key(i, d.Mono)], y.Var)
			}
		}
	}
	return f
}

// absorber returns a monomial generator that divides m, or −1.
func (f *fieldSystem) absorber(m mpoly.Monomial) int {
	for _, j := range f.monomials {
		if f.factor[j].Divides(m) {
			return j
		}
	}
	return -1
}

// times returns the monomial that an unknown is the coefficient of.
func (f *fieldSystem) times(u unknown) mpoly.Monomial {
	switch {
	case u.cofactor:
		return f.factor[u.y].Quo(f.factor[u.z])
	case u.z == constant:
		return nil
	}
	return mpoly.Monomial{{Var: u.z, Exp: 1}}
}

// column returns the entries of an unknown, also in the equations that are left out.
func (f *fieldSystem) column(u unknown) []entry {
	if column, known := f.columns[u]; known {
		return column
	}
	var column []entry
	if u.cofactor {
		for _, t := range f.g.Gens[u.z].Neg() {
			column = append(column, entry{u.y, t})
		}
	} else {
		column = slices.Clone(f.derivatives[u.y])
	}
	f.Charge(1+len(column), 2)
	times := f.times(u)
	for k := range column {
		column[k].Mono = column[k].Mono.Mul(times)
	}
	f.columns[u] = column
	return column
}

// unknowns returns those that occur in the equation of an entry.
func (f *fieldSystem) unknowns(e entry) []unknown {
	hash := key(e.gen, e.Mono)
	if list, known := f.equations[hash]; known {
		return list
	}
	f.Charge(2+len(e.Mono), 3)
	var list []unknown
	for _, y := range f.byDerivative[hash] {
		list = append(list, unknown{y: y, z: constant})
	}
	for _, z := range e.Mono {
		for _, y := range f.byDerivative[key(e.gen, e.Mono.Quo(mpoly.Monomial{{Var: z.Var, Exp: 1}}))] {
			list = append(list, unknown{y: y, z: z.Var})
		}
	}
	if own := f.factor[e.gen]; own.Divides(e.Mono) {
		for _, j := range f.byTerm[e.Mono.Quo(own).Hash()] {
			if f.factor[j].Divides(own) {
				list = append(list, unknown{true, e.gen, j})
			}
		}
	}
	f.equations[hash] = list
	return list
}

// allowed reports whether a field that slices x may use an unknown.
func (f *fieldSystem) allowed(u unknown, x int) bool {
	switch {
	case u.cofactor:
		return true
	case !f.g.IsFlat(u.y) && u.z != u.y:
		return false
	case u.z != constant && f.g.IsLocal(u.z):
		return true // it is zero on the fibre
	case u.y == x || f.sliced[u.y]:
		return false
	}
	return f.g.IsLocal(x) || f.g.IsGlobal(u.y) && !f.inU[u.y]
}

// maxUnknowns bounds the part of the system that is explored, whose kernel takes cubic time at worst.
const maxUnknowns = 1 << 11

// explore returns the unknowns that are connected to the start and may be non-zero,
// with the start last, or nil if it cannot be.
func (f *fieldSystem) explore(start unknown) []unknown {
	x := start.y
	dead, seen := map[unknown]bool{}, map[unknown]bool{start: true}
	partners := func(u unknown) (list []unknown, alive bool) {
		for _, e := range f.column(u) {
			f.Charge(2, 1)
			if f.absorber(e.Mono) >= 0 {
				continue
			}
			before := len(list)
			for _, v := range f.unknowns(e) {
				usable := v == start || f.allowed(v, x)
				if usable && v != u && !dead[v] {
					list = append(list, v)
				}
			}
			if len(list) == before {
				return nil, false
			}
		}
		return list, true
	}
	queue := []unknown{start}
	for i := 0; i < len(queue); i++ {
		list, alive := partners(queue[i])
		dead[queue[i]] = !alive
		if dead[start] || len(queue) > maxUnknowns {
			return nil
		}
		for _, v := range list {
			if !seen[v] {
				seen[v], queue = true, append(queue, v)
			}
		}
		if i&(i+1) == 0 || i == len(queue)-1 { // now and then, see if the start is cut off
			if _, alive := partners(start); !alive {
				return nil
			}
		}
	}
	queue = slices.DeleteFunc(queue, func(u unknown) bool { return dead[u] })
	return append(queue[1:], start)
}

// solve looks for a field that slices x. Its speed in x is 1 or a variable in U.
func (f *fieldSystem) solve(x int) (proof.Field, bool) {
	for z := constant; z < len(f.g.Vars); z++ {
		if z != constant && !f.g.IsNonZero(z) {
			continue
		}
		unknowns := f.explore(unknown{y: x, z: z})
		if unknowns == nil {
			continue
		}
		var rows []linalg.Row
		rowOf := map[uint64]int{}
		for k, u := range unknowns {
			for _, e := range f.column(u) {
				if f.absorber(e.Mono) >= 0 {
					continue
				}
				hash := key(e.gen, e.Mono)
				if _, known := rowOf[hash]; !known {
					rowOf[hash], rows = len(rows), append(rows, nil)
				}
				rows[rowOf[hash]] = append(rows[rowOf[hash]], linalg.Entry{Col: k, Val: e.Coeff})
			}
		}
		kernel := f.kernel(rows, len(unknowns))
		if len(kernel) > 0 && kernel[len(kernel)-1].Num[len(unknowns)-1].Sign() != 0 {
			return f.field(unknowns, kernel[len(kernel)-1].Num), true
		}
	}
	return proof.Field{}, false
}

// field writes a solution as a witness.
func (f *fieldSystem) field(unknowns []unknown, values []big.Int) proof.Field {
	field := proof.Field{Images: make([][]proof.Multiple, len(f.g.Gens))}
	for k, u := range slices.Backward(unknowns) {
		if values[k].Sign() == 0 {
			continue
		}
		term := mpoly.Poly{{Coeff: &values[k], Mono: f.times(u)}}
		place := slices.Index(field.Vars, u.y)
		switch {
		case u.cofactor:
			field.Images[u.y] = append(field.Images[u.y], proof.Multiple{Gen: u.z, Times: term})
		case place < 0:
			field.Vars, field.Speeds = append(field.Vars, u.y), append(field.Speeds, term)
		default:
			field.Speeds[place] = field.Speeds[place].Add(term)
		}
		for _, e := range f.column(u) {
			if j := f.absorber(e.Mono); j >= 0 {
				times := mpoly.Poly{e.Term}.Scale(&values[k]).QuoMonomial(f.factor[j])
				field.Images[e.gen] = append(field.Images[e.gen], proof.Multiple{Gen: j, Times: times})
			}
		}
	}
	return field
}
