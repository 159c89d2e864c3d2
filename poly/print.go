package poly

import (
	"math/big"
	"strconv"
	"strings"
)

// A notation says how to write the parts of a term.
type notation struct {
	names              []string
	times, raise, shut string
	number             func(*big.Rat) string // for a positive number
}

func (p *Poly) write(n notation) string {
	if p.IsZero() {
		return "0"
	}
	var b strings.Builder
	for t := range p.Terms() {
		switch negative := t.Coeff.Sign() < 0; {
		case negative && b.Len() == 0:
			b.WriteString("-")
		case negative:
			b.WriteString(" - ")
		case b.Len() > 0:
			b.WriteString(" + ")
		}
		times := ""
		if t.Coeff.Abs(t.Coeff); len(t.Powers) == 0 || !t.Coeff.IsInt() || !isOne(t.Coeff.Num()) {
			b.WriteString(n.number(t.Coeff))
			times = n.times
		}
		for _, x := range t.Powers {
			b.WriteString(times)
			b.WriteString(n.names[x.Var])
			if times = n.times; x.Exp > 1 {
				b.WriteString(n.raise + strconv.Itoa(x.Exp) + n.shut)
			}
		}
	}
	return b.String()
}

// String writes p as in x^2*y - 1/2*z + 3, which [Parse] reads back. A name
// that Parse would read otherwise is quoted.
func (p *Poly) String() string {
	names := p.Vars()
	for v, name := range names {
		if !isPlainName(name) {
			names[v] = strconv.Quote(name)
		}
	}
	return p.write(notation{names, "*", "^", "", (*big.Rat).RatString})
}
