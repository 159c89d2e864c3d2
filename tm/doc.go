// Package tm defines Turing machines, their runs, noisy codes, synthesis
// problems and file formats.
package tm
