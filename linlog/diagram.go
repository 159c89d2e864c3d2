package linlog

import "slices"

// A diagram lists the vertices of a Func, each after those that follow it and
// the root last, with what a linear proof needs to know about them: it has to
// consume even the arguments that a branch ignores.
type diagram struct {
	vertices []vertex
	unread   []int // the arguments that no vertex reads
}

type vertex struct {
	*Case
	reads []int // the arguments read here or further on, in order
	edges []edge
}

// An edge gathers the values of an argument that lead to one vertex.
type edge struct {
	to      int
	values  []int
	skipped []int // the arguments that only other edges go on to read
}

// A diagrams value remembers the diagram of each Func.
type diagrams map[*Func]*diagram

func (ds diagrams) of(m *meter, f *Func) *diagram {
	if d := ds[f]; d != nil {
		return d
	}
	d, index := &diagram{}, map[*Case]int{}
	var visit func(c *Case) int
	visit = func(c *Case) int {
		if k, seen := index[c]; seen {
			return k
		}
		v, edgeTo := vertex{Case: c}, map[int]int{}
		var later []int
		for value, next := range c.next {
			to := deeper(m, func() int { return visit(next) })
			if _, ok := edgeTo[to]; !ok {
				edgeTo[to], v.edges = len(v.edges), append(v.edges, edge{to: to})
				later = append(later, without(d.vertices[to].reads, later)...)
				slices.Sort(later)
			}
			e := &v.edges[edgeTo[to]]
			e.values = append(e.values, value)
		}
		for i, e := range v.edges {
			m.spend(1 + len(later)/16)
			v.edges[i].skipped = without(later, d.vertices[e.to].reads)
		}
		if c.arg >= 0 {
			i, _ := slices.BinarySearch(later, c.arg)
			v.reads = slices.Insert(later, i, c.arg)
		}
		index[c], d.vertices = len(d.vertices), append(d.vertices, v)
		return index[c]
	}
	root := visit(f.root)
	all := make([]int, len(f.args))
	for i := range all {
		all[i] = i
	}
	d.unread, ds[f] = without(all, d.vertices[root].reads), d
	return d
}

// without returns the items of xs that are not in the sorted list ys.
func without(xs, ys []int) []int {
	return slices.DeleteFunc(slices.Clone(xs), func(x int) bool {
		_, found := slices.BinarySearch(ys, x)
		return found
	})
}

// fold turns a diagram into a tree of reads that consumes every argument on
// every path. read(arg, next, below) makes the vertex that reads arg, where
// each of next, one for each value, reads the sorted arguments below.
func fold[T any](m *meter, f *Func, d *diagram, result func(value int) T, read func(arg int, next []T, below []int) T) T {
	skip := func(t T, below, args []int) (T, []int) {
		below = slices.Clone(below)
		for _, arg := range args {
			m.spend(1)
			t = read(arg, slices.Repeat([]T{t}, f.args[arg].Len()), below)
			i, _ := slices.BinarySearch(below, arg)
			below = slices.Insert(below, i, arg)
		}
		return t, below
	}
	done := make([]T, len(d.vertices))
	for k, v := range d.vertices {
		m.spend(1)
		if v.arg < 0 {
			done[k] = result(v.value)
			continue
		}
		next := make([]T, len(v.next))
		var below []int
		for _, e := range v.edges {
			var t T
			t, below = skip(done[e.to], d.vertices[e.to].reads, e.skipped)
			for _, value := range e.values {
				next[value] = t
			}
		}
		done[k] = read(v.arg, next, below)
	}
	t, _ := skip(done[len(done)-1], d.vertices[len(done)-1].reads, d.unread)
	return t
}
