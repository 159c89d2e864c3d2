package enum

import "slices"

// An elimination is variable elimination, in four stages.
//
//  1. It tabulates each step on all combinations of the values of its inputs.
//  2. It drops the factors that sum to 1 over a variable that nothing uses, and the
//     values that some factor rules out.
//  3. It chooses an order for the variables (order.go).
//  4. For each in turn, it multiplies the tables that mention it and sums it out.
//
// A combination of values need not occur in any run. Its rows then meet no partner
// in some join, and do no harm.
type elimination struct {
	network
	factors []factor // by step; the table is nil if it was dropped
	allowed [][]bool // the values of each variable that no factor has ruled out
	left    []int    // how many those are
	// yield is told the cost so far, and says whether to go on.
	yield func(cost int64) bool
	// forwardIsHopeless says that following the program would exceed the limits too.
	forwardIsHopeless bool
}

func (m *machine) newElimination(steps []step, faults *faultFilter, yield func(int64) bool) *elimination {
	return &elimination{network: m.newNetwork(steps, faults), yield: yield}
}

// run returns the measure of the program, or nil if yield stopped it.
func (e *elimination) run() *measure {
	e.network = e.newNetwork(arrange(e.steps, e.foldRanks(e.steps)), e.faults)
	n := len(e.steps)
	e.factors, e.allowed, e.left = make([]factor, n), make([][]bool, n), make([]int, n)
	tabulated := 0.0
	for i := 1; i < n; i++ {
		variables, rows := e.steps[i].variables(), 1.0
		for _, v := range variables {
			rows *= float64(e.left[v])
		}
		// All the factors are kept, so they share one limit.
		tabulated += rows
		e.checkRows(tabulated, e.capacity())
		if !e.yield(e.cost + 4*int64(rows)) {
			return nil
		}
		f := e.tabulate(i, e.allowedValues(variables))
		if f.rows == 0 {
			return nothing()
		}
		e.factors[i], e.left[i] = f, len(e.domains[i])
		e.allowed[i] = slices.Repeat([]bool{true}, e.left[i])
		if !f.normal {
			e.restrict(f.table)
		}
		e.report("steps tabulated", i, n-1)
	}
	e.dropBarren()
	if !e.propagate() {
		return nothing()
	}
	return e.sumOut(e.renumber())
}

// allowedValues returns all combinations of the allowed values of some variables.
func (e *elimination) allowedValues(variables []int) *table {
	t := e.tableOf(variables)
	l := &t.layout
	lists := make([][]uint64, len(l.columns))
	for i, c := range l.columns {
		lists[i] = make([]uint64, e.left[c.variable]*l.width)
		at := c.word
		for code, ok := range e.allowed[c.variable] {
			if ok {
				lists[i][at] = uint64(code) << c.shift
				at += l.width
			}
		}
	}
	return e.fill(t, lists)
}

// dropBarren extends [slice] to the draws whose mass turned out to be 1.
func (e *elimination) dropBarren() {
	e.uses[len(e.steps)-1]++ // by the caller
	for i := len(e.steps) - 1; i > 0; i-- {
		if e.factors[i].normal && e.uses[i] == 0 {
			e.factors[i].table = nil
			continue
		}
		for _, c := range e.factors[i].columns {
			e.uses[c.variable]++
		}
	}
}

// restrict deletes the rows of t that have a value that is not allowed, and then
// rules out the values that no row has. It reports whether there were any.
func (e *elimination) restrict(t *table) (ruledOut bool) {
	e.spend(t.rows)
	rows := 0
	for row := range t.rows {
		if !slices.ContainsFunc(t.columns, func(c column) bool { return !e.allowed[c.variable][t.code(row, c)] }) {
			if rows != row {
				copy(t.keys[rows*t.width:], t.keys[row*t.width:][:t.width])
				t.move(rows, row)
			}
			rows++
		}
	}
	t.rows = rows
	for _, c := range t.columns {
		allowed, left := e.allowed[c.variable], 0
		clear(allowed)
		for row := range t.rows {
			if code := t.code(row, c); !allowed[code] {
				allowed[code] = true
				left++
			}
		}
		ruledOut = ruledOut || left < e.left[c.variable]
		e.left[c.variable] = left
	}
	return ruledOut
}

// narrowed reports whether some value of a variable of t has been ruled out.
func (e *elimination) narrowed(t *table) bool {
	return slices.ContainsFunc(t.columns, func(c column) bool {
		return e.left[c.variable] < len(e.domains[c.variable])
	})
}

// propagate spreads what the observations rule out, backwards and forwards. This
// is arc consistency, cut short after a few sweeps, since it only saves work. It
// reports whether any run may be left.
func (e *elimination) propagate() bool {
	const sweeps = 6
	order := count(len(e.steps))[1:]
	for range sweeps {
		slices.Reverse(order)
		changed := false
		for _, i := range order {
			t := e.factors[i].table
			if t == nil || !e.narrowed(t) {
				continue
			}
			changed = e.restrict(t) || changed
			if t.rows == 0 {
				return false
			}
		}
		if !changed {
			break
		}
	}
	return true
}

// renumber forgets the values that are ruled out, and returns the factors. A
// variable that has one value left, such as an observed one, loses its columns.
func (e *elimination) renumber() (factors []factor) {
	var narrowed []*table
	for i, f := range e.factors {
		if f.table != nil {
			f.normal = f.normal && e.left[i] == len(e.domains[i])
			factors = append(factors, f)
			if e.narrowed(f.table) {
				narrowed = append(narrowed, f.table)
			}
		}
	}
	codes := make([][]int, len(e.domains)) // −1 for a value that is ruled out
	for v, allowed := range e.allowed {
		var domain []value
		codes[v] = slices.Repeat([]int{-1}, len(allowed))
		for code, ok := range allowed {
			if ok {
				codes[v][code], domain = len(domain), append(domain, e.domains[v][code])
			}
		}
		e.domains[v] = domain
	}
	for _, t := range narrowed {
		e.recode(t, codes)
	}
	return factors
}

func (e *elimination) recode(t *table, codes [][]int) {
	old := *t
	t.layout, t.rows = e.tableOf(variablesOf(&old)).layout, 0
	t.keys = make([]uint64, old.rows*t.width)
	targets := make([]column, len(old.columns))
	for i, c := range old.columns {
		targets[i], _ = t.column(c.variable)
	}
	for row := range old.rows {
		if slices.ContainsFunc(old.columns, func(c column) bool { return codes[c.variable][old.code(row, c)] < 0 }) {
			continue
		}
		for i, c := range old.columns {
			t.keys[t.rows*t.width+targets[i].word] |= uint64(codes[c.variable][old.code(row, c)]) << targets[i].shift
		}
		t.move(t.rows, row)
		t.rows++
	}
	if t.polys == nil {
		t.measureBits(t.rows)
		e.reduce(&t.weights, t.rows)
	}
}

func variablesOf(t *table) []int {
	variables := make([]int, len(t.columns))
	for i, c := range t.columns {
		variables[i] = c.variable
	}
	return variables
}

// order chooses the order of elimination, and refuses at once if it is sure to
// exceed the limit on rows.
func (e *elimination) order(factors []factor) (order []int, goOn bool) {
	last := len(e.steps) - 1
	g := problem{m: e.machine, sizes: make([]float64, len(e.steps)), kept: last}
	for v, domain := range e.domains {
		g.sizes[v] = float64(len(domain))
	}
	for _, f := range factors {
		g.scopes = append(g.scopes, variablesOf(f.table))
	}
	// If no step removes joint values, then the variables of full draws take all of
	// theirs together, in any table that has them.
	if !slices.ContainsFunc(factors, func(f factor) bool { return !f.normal && !e.keepsAll(f) }) {
		g.free = make([]bool, len(e.steps))
		for v, f := range e.factors {
			g.free[v] = f.full
		}
	}
	// A costly plan may be far cheaper on sparse tables, but it is a hint that the
	// forward method should have a longer turn first.
	best := g.firstPlan()
	if !e.yield(e.cost + int64(min(best.cost/8, float64(e.limits.Terms)))) {
		return nil, false
	}
	best = g.improve(best)
	if limit := float64(e.limits.Terms); best.leastRows > limit {
		e.forwardIsHopeless = g.plan(count(last)[1:], hopeless).leastRows > limit
		e.checkRows(best.leastRows, e.limits.Terms)
	}
	return best.order, true
}

func (e *elimination) keepsAll(f factor) bool { return float64(f.rows) == e.jointValues(f.columns) }

// sumOut is bucket elimination: a table waits in the bucket of its first variable.
func (e *elimination) sumOut(factors []factor) *measure {
	order, goOn := e.order(factors)
	if !goOn {
		return nil
	}
	position := slices.Repeat([]int{len(order)}, len(e.steps))
	for i, v := range order {
		position[v] = i
	}
	buckets := make([][]*table, len(order)+1)
	file := func(t *table) {
		first := len(order)
		for _, c := range t.columns {
			first = min(first, position[c.variable])
		}
		buckets[first] = append(buckets[first], t)
	}
	for _, f := range factors {
		file(f.table)
	}
	for i := range order {
		if !e.yield(e.cost) {
			return nil
		}
		if bucket := buckets[i]; bucket != nil {
			buckets[i] = nil
			file(e.multiply(bucket))
		}
		e.report("variables eliminated", i+1, len(order))
	}
	return e.result(buckets[len(order)])
}
