// Package report presents the geometry of a model as text, JSON, LaTeX or one
// self-contained HTML page with pictures.
//
// [New] computes everything once and verifies the certificate of the learning
// coefficient. The writers only format. Numbers are exact unless they follow
// "≈", and a table that is cut short says so; JSON has the most detail.
package report
