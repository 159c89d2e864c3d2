package program

// Reach is the Boolean pass, for 64 runs at once. Given the runs in which
// each leaf is read, one bit a run, it fills in the runs in which each other
// slot is reached.
func (p *Program) Reach(reached []uint64) {
	reached[Zero], reached[One] = 0, ^uint64(0)
	out := reached[p.FirstOp():p.Len()]
	for i := range out {
		var sum uint64
		for _, t := range p.Terms[p.Start[i]:p.Start[i+1]] {
			sum |= reached[t.A] & reached[t.B]
		}
		out[i] = sum
	}
}

// Sensitive runs [Program.Reach] backwards. reached describes runs without
// errors, and critical starts as the runs in which each slot is a wrong
// output. It ends as the runs in which reaching the slot on one path, with no
// other error, gives a wrong output.
func (p *Program) Sensitive(reached, critical []uint64) {
	for s := Slot(p.Len() - 1); s >= p.FirstOp(); s-- {
		if runs := critical[s]; runs != 0 {
			for _, t := range p.Sum(s) {
				critical[t.A] |= runs & reached[t.B]
				critical[t.B] |= runs & reached[t.A]
			}
		}
	}
}
