package tm

import (
	"fmt"
	"io"
	"os"
	"strings"
)

// ParseFile reads a machine from a file in the table format.
func ParseFile(path string) (*Machine, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, wrap(err)
	}
	defer f.Close()
	return Parse(f)
}

// Parse reads a machine in the table format.
func Parse(r io.Reader) (*Machine, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, wrap(err)
	}
	var s Spec
	var lines []int
	for i, line := range strings.Split(string(data), "\n") {
		switch f := strings.Fields(line); {
		case len(f) == 0 || f[0][0] == '#':
		case f[0] == "symbols:":
			s.Symbols = f[1:]
		case f[0] == "states:":
			s.States = f[1:]
		case f[0] == "halt:":
			s.Halt = f[1:]
		case f[0] == "start:" && len(f) == 2:
			s.Start = f[1]
		case len(f) == 5 && len(f[4]) == 1:
			s.Rules = append(s.Rules, Rule{f[0], f[1], f[2], f[3], Move(strings.Index("SLR", f[4]))})
			lines = append(lines, i+1)
		default:
			return nil, fmt.Errorf("tm: line %d: neither a rule nor a declaration", i+1)
		}
	}
	m, err := s.build(func(i int) string { return fmt.Sprint("line ", lines[i]) })
	return m, wrap(err)
}
