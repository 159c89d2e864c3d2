package report

import (
	"math/big"

	"github.com/x/sltgeo/internal/exact/num"
	"github.com/x/sltgeo/internal/text/store"
	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/utm"
)

// A geometry is the content of one model's report, and version 1 of its JSON form.
type geometry struct {
	store.Header
	Title       string       `json:"title"`
	Question    string       `json:"question"`
	Machine     *machine     `json:"machine,omitempty"`
	Inputs      []input      `json:"inputs"`
	Coordinates []coordinate `json:"coordinates"`
	pair
	Certificate *newton.Certificate `json:"certificate"`
	correction
	CanonicalRoles bool    `json:"canonicalRoles"`
	Shares         *shares `json:"shares,omitempty"`
	WhatIf         whatIf  `json:"whatIf,omitzero"`
	choices
	Influence influence `json:"influence"`
	Hessian   *hessian  `json:"hessian,omitempty"`
	Series    *series   `json:"series,omitempty"`
	Polygon   *polygon  `json:"polygon,omitempty"`
	sweeps
	LeftOut omissions `json:"leftOut,omitempty"`
}

func (g *geometry) json() ([]byte, error) {
	stamped := *g
	return store.Marshal("report", 1, &stamped)
}

// A pair is an exact learning coefficient with its multiplicity.
type pair struct {
	Lambda       store.Rat `json:"lambda"`
	Multiplicity int       `json:"multiplicity"`
}

func pairOf(t newton.Threshold) pair { return pair{stored(num.Copy(t.Lambda)), t.Multiplicity} }

func stored(x *big.Rat) store.Rat { return store.Rat{Rat: x} }

func storedInt(n *big.Int) store.Int { return store.Int{Int: n} }

// A correction is that of Definition 7.1, with the bound of Corollary 7.2.
type correction struct {
	Corrects *store.Int `json:"corrects,omitempty"` // nil if no error matters
	Bound    store.Rat  `json:"correctionBound"`
}

type machine struct {
	Relaxation  string `json:"relaxation"`
	Steps       int    `json:"steps"`
	Running     int    `json:"running"` // inputs on which it has not halted
	Start       string `json:"start"`
	Blank       string `json:"blank"`
	Output      string `json:"output"` // the label of the output node
	OutputState bool   `json:"outputState"`
	OutputCells []int  `json:"outputCells,omitempty"` // the first and the last
	Rules       []rule `json:"rules"`                 // in the order in which the UTM scans them
}

type rule struct {
	Read   string    `json:"read"`
	State  string    `json:"state"`
	Action [3]string `json:"action"` // write, next state, move
	noisy  [3][]int  // the coordinates of each
}

type input struct {
	Name      string    `json:"name"`
	Weight    store.Rat `json:"weight"`
	Want      string    `json:"want"`
	WantState string    `json:"wantState,omitempty"` // if Want is the word on the tape
	Row       *int      `json:"row,omitempty"`       // of influence.Rows
}

type coordinate struct {
	Name   string `json:"name"`
	Square string `json:"square"`
	*utm.Place
	From       string        `json:"from"`
	To         string        `json:"to"`
	Role       role          `json:"role"`
	Cost       store.Rat     `json:"cost"`
	UniqueCost bool          `json:"uniqueCost"`
	CostRange  *newton.Share `json:"costRange,omitempty"` // over all optimal costs
	words      string        // "w13: on (A, reject), next state accept → reject"
}

// An influence is the matrix P without its zero columns and repeated rows.
type influence struct {
	Columns []string      `json:"columns"`
	Rows    [][]store.Int `json:"rows,omitempty"`
}

// A hessian is indexed by the columns of influence. All its other entries are zero.
type hessian struct {
	Rank        int           `json:"rank"`
	Entries     [][]store.Rat `json:"entries,omitempty"`
	Eigenvalues []eigenvalue  `json:"eigenvalues,omitempty"`
	Kernel      [][]store.Int `json:"kernel,omitempty"`
	CharPoly    string        `json:"characteristicPolynomial,omitempty"`
	charPoly    text
}

type eigenvalue struct {
	Lo           store.Rat `json:"lo"`
	Hi           store.Rat `json:"hi"`
	Multiplicity int       `json:"multiplicity"`
}

type series struct {
	Order int    `json:"order"`
	Len   int    `json:"terms"`
	First []term `json:"first"`
}

type term struct {
	Monomial    string    `json:"monomial"`
	Coefficient store.Rat `json:"coefficient"`
}

// A polygon is the Newton polygon of H on a face of two coordinates.
type polygon struct {
	Coordinates [2]string      `json:"coordinates"`
	Points      [][2]store.Int `json:"points"` // twice the minimal error weights
	Vertices    [][2]store.Int `json:"vertices"`
	pair
}

// The sweeps follow one machine as its problem changes.
type sweeps struct {
	OverSteps   []stepPoint   `json:"overSteps,omitempty"`
	OverLengths []lengthPoint `json:"overLengths,omitempty"`
}

// A point is the pair at one value of a sweep's variable.
type point struct {
	Value int
	pair
}

// A storedPoint is a point under the names that JSON has for it.
type storedPoint interface{ stepPoint | lengthPoint }

type stepPoint struct {
	Value int `json:"steps"`
	pair
}

type lengthPoint struct {
	Value int `json:"maxLength"`
	pair
}
