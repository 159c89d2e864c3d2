// Package machines holds sample machines in the table format of package tm.
package machines

import "embed"

// Files holds the .tm files of this directory.
//
//go:embed *.tm
var Files embed.FS
