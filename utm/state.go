package utm

import "strconv"

// A State is one of the 13 states of the staged pseudo-UTM (Section 5.1).
type State int

// The states of the scan phase, on a tuple that matches and on one that does
// not, then those of the update phase.
const (
	CompSymbol State = iota
	CompState
	CopySymbol
	CopyState
	CopyDir
	NotCompState
	NotCopySymbol
	NotCopyState
	NotCopyDir
	UpdateSymbol
	UpdateState
	UpdateDir
	ResetDescr
)

var stateNames = []string{
	"compSymbol", "compState", "copySymbol", "copyState", "copyDir",
	"¬compState", "¬copySymbol", "¬copyState", "¬copyDir",
	"updateSymbol", "updateState", "updateDir", "resetDescr",
}

// String returns the state's name in the paper.
func (s State) String() string {
	if s < 0 || int(s) >= len(stateNames) {
		return "State(" + strconv.Itoa(int(s)) + ")"
	}
	return stateNames[s]
}
