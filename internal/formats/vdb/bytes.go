package vdb

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"math/bits"
)

// A cursor reads little-endian values. It keeps its first error, and gives zeros after it.
type cursor struct {
	data []byte
	at   int
	err  error
}

func (c *cursor) failf(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("at byte %d: %w", c.at, fmt.Errorf(format, args...))
	}
}

// take returns the next n bytes without copying them, or nil.
func (c *cursor) take(n int) []byte {
	if n < 0 || n > len(c.data)-c.at {
		c.failf("the file is cut short or damaged: it needs %d more bytes, and has %d", uint64(n), len(c.data)-c.at)
	}
	if c.err != nil {
		return nil
	}
	c.at += n
	return c.data[c.at-n : c.at]
}

func (c *cursor) unsigned(size int) uint64 {
	var b [8]byte
	copy(b[:], c.take(size))
	return binary.LittleEndian.Uint64(b[:])
}

func (c *cursor) uint8() int   { return int(c.unsigned(1)) }
func (c *cursor) uint32() int  { return int(c.unsigned(4)) }
func (c *cursor) int64() int   { return int(c.unsigned(8)) }
func (c *cursor) text() string { return string(c.take(c.uint32())) }

func (c *cursor) coord() (p coord) {
	for axis := range p {
		p[axis] = int(int32(c.uint32()))
	}
	return p
}

func (c *cursor) vector() (v vector) {
	for axis := range v {
		v[axis] = math.Float64frombits(c.unsigned(8))
	}
	return v
}

func appendInts(out []byte, values ...int) []byte {
	for _, n := range values {
		out = binary.LittleEndian.AppendUint32(out, uint32(n))
	}
	return out
}

func appendInt64(out []byte, n int) []byte { return binary.LittleEndian.AppendUint64(out, uint64(n)) }

func appendText(out []byte, text string) []byte { return append(appendInts(out, len(text)), text...) }

func appendFloats(out []byte, values []float32) []byte {
	for _, x := range values {
		out = binary.LittleEndian.AppendUint32(out, math.Float32bits(x))
	}
	return out
}

func appendDoubles(out []byte, values ...float64) []byte {
	for _, x := range values {
		out = binary.LittleEndian.AppendUint64(out, math.Float64bits(x))
	}
	return out
}

// A mask has a bit for each slot of a node, in the order of the file.
type mask []byte

func (m mask) has(slot int) bool { return m[slot>>3]>>(slot&7)&1 != 0 }
func (m mask) set(slot int)      { m[slot>>3] |= 1 << (slot & 7) }

func (m mask) count() (n int) {
	for _, b := range m {
		n += bits.OnesCount8(b)
	}
	return n
}

// slots yields the slots whose bits are set.
func (m mask) slots() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, b := range m {
			for ; b != 0; b &= b - 1 {
				if !yield(8*i + bits.TrailingZeros8(b)) {
					return
				}
			}
		}
	}
}
