package vdb

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// These constants come from Blosc's chunk format.
const (
	bloscHeader  = 16
	bloscVersion = 2

	byteShuffled = 0x01
	stored       = 0x02
	bitShuffled  = 0x04
	unsplit      = 0x10

	codecShift = 5
	codecLZ4   = 1
	codecZlib  = 3
)

var (
	codecNames = [8]string{"BloscLZ", "LZ4", "Snappy", "zlib", "Zstandard", "codec 5", "codec 6", "codec 7"}
	errDamaged = errors.New("the compressed data is damaged")
)

// A codec expands and compresses chunks. It keeps its buffers between them.
type codec struct {
	shuffled []byte
	zlib     io.ReadCloser
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// streams returns how many separately compressed parts a whole block has, unless its chunk is marked as unsplit.
func streams(block, element int) int {
	if element <= 16 && block/element >= 128 {
		return element
	}
	return 1
}

// inflate expands a zlib stream, which must fill out exactly.
func (c *codec) inflate(out, in []byte) (err error) {
	if c.zlib == nil {
		c.zlib, err = zlib.NewReader(bytes.NewReader(in))
	} else {
		err = c.zlib.(zlib.Resetter).Reset(bytes.NewReader(in), nil)
	}
	if err == nil {
		_, err = io.ReadFull(c.zlib, out)
	}
	if err != nil {
		return errDamaged
	}
	if n, err := c.zlib.Read(make([]byte, 1)); n > 0 || !errors.Is(err, io.EOF) { // This read also verifies the checksum.
		return errDamaged
	}
	return nil
}

// decodeBlosc expands a Blosc chunk, which must fill out exactly.
func (c *codec) decodeBlosc(out, in []byte) error {
	if len(in) < bloscHeader {
		return errDamaged
	}
	flags, element := in[2], int(in[3])
	size, block := int(binary.LittleEndian.Uint32(in[4:])), int(binary.LittleEndian.Uint32(in[8:]))
	switch method := flags >> codecShift; {
	case in[0] > bloscVersion:
		return unreadableCompression(fmt.Sprintf("version %d of the Blosc format", in[0]))
	case size != len(out):
		return errDamaged
	case size == 0 || flags&stored != 0:
		if copy(out, in[bloscHeader:]) != size {
			return errDamaged
		}
		return nil
	case method != codecLZ4 && method != codecZlib:
		return unreadableCompression("Blosc with " + codecNames[method])
	case flags&bitShuffled != 0:
		return unreadableCompression("Blosc with bit shuffle")
	case block == 0 || element == 0:
		return errDamaged
	}
	starts := cursor{data: in, at: bloscHeader}
	for part := range slices.Chunk(out, block) {
		n := 1
		if flags&unsplit == 0 && len(part) == block {
			n = streams(block, element)
		}
		plain := part
		if flags&byteShuffled != 0 {
			c.shuffled = resized(c.shuffled, len(part))
			plain = c.shuffled
		}
		r := cursor{data: in}
		if r.take(starts.uint32()); starts.err != nil || len(part)%n != 0 {
			return errDamaged
		}
		for stream := range slices.Chunk(plain, len(part)/n) {
			if packed := r.take(r.uint32()); r.err != nil || !c.decodeStream(stream, packed, flags>>codecShift) {
				return errDamaged
			}
		}
		if flags&byteShuffled != 0 {
			transpose(part, plain, element, len(part)/element)
		}
	}
	return nil
}

func (c *codec) decodeStream(out, in []byte, method byte) bool {
	switch {
	case len(in) == len(out):
		copy(out, in)
		return true
	case method == codecZlib:
		return c.inflate(out, in) == nil
	}
	return decodeLZ4(out, in)
}

func unreadableCompression(name string) error {
	return fmt.Errorf("it is compressed by %s, which procgen cannot read; save it with zip, or with Blosc and LZ4", name)
}

// transpose does or undoes a byte shuffle. Any bytes after the matrix are copied.
func transpose(out, in []byte, rows, columns int) {
	for row := range rows {
		for column, b := range in[row*columns:][:columns] {
			out[column*rows+row] = b
		}
	}
	copy(out[rows*columns:], in[rows*columns:])
}

// appendBlosc appends a chunk of one block, made with LZ4 and byte shuffle. in holds at least one 32-bit float.
func (c *codec) appendBlosc(out, in []byte) []byte {
	const element = 4
	start, n := len(out), streams(len(in), element)
	flags := byte(codecLZ4<<codecShift | byteShuffled)
	if n == 1 {
		flags |= unsplit
	}
	out = appendInts(append(out, bloscVersion, 1, flags, element), len(in), len(in), 0, bloscHeader+4)
	c.shuffled = resized(c.shuffled, len(in))
	transpose(c.shuffled, in, len(in)/element, element)
	for stream := range slices.Chunk(c.shuffled, len(in)/n) {
		at := len(out) + 4
		if out = appendLZ4(appendInts(out, 0), stream); len(out)-at >= len(stream) {
			out = append(out[:at], stream...)
		}
		binary.LittleEndian.PutUint32(out[at-4:], uint32(len(out)-at))
	}
	binary.LittleEndian.PutUint32(out[start+12:], uint32(len(out)-start))
	return out
}
