package newton

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"math/big"

	"github.com/x/sltgeo/internal/linalg"
)

// A digest identifies a problem. Every string and list goes in with its
// length, so different problems are different streams.
type digest struct {
	hash   hash.Hash
	buffer []byte
}

func newDigest(kind string) *digest {
	d := &digest{hash: sha256.New()}
	d.strings(kind)
	return d
}

func (d *digest) int(n int) {
	if d.buffer = binary.AppendVarint(d.buffer, int64(n)); len(d.buffer) > 4096 {
		d.hash.Write(d.buffer)
		d.buffer = d.buffer[:0]
	}
}

func (d *digest) strings(list ...string) {
	d.int(len(list))
	for _, s := range list {
		d.int(len(s))
		d.buffer = append(d.buffer, s...)
	}
}

// natural adds a non-negative number.
func (d *digest) natural(n *big.Int) {
	size := (n.BitLen() + 7) / 8
	d.int(size)
	d.buffer = append(d.buffer, make([]byte, size)...)
	n.FillBytes(d.buffer[len(d.buffer)-size:])
}

func (d *digest) sum() string {
	d.hash.Write(d.buffer)
	return hex.EncodeToString(d.hash.Sum(nil))
}

func digestExponents(variables []string, exponents []linalg.Row) string {
	d := newDigest("exponents")
	d.strings(variables...)
	for _, r := range exponents {
		d.int(len(r))
		for _, e := range r {
			d.int(e.Col)
			d.natural(e.Val)
		}
	}
	return d.sum()
}
