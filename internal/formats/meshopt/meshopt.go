// Package meshopt decodes the buffer views of glTF's EXT_meshopt_compression, as appendices A and B of that specification describe.
package meshopt

import (
	"cmp"
	"errors"
	"fmt"
)

// A Layout says how a stream was compressed. Mode and Filter hold the specification's names.
type Layout struct {
	Mode, Filter  string
	Count, Stride int64 // from 0 to 2⁴⁰
}

var (
	errShort  = errors.New("the compressed data is cut short")
	errUnused = errors.New("the compressed data has bytes left over")
)

// Size returns how many bytes data decodes to. It refuses a count that data is too short to hold, so the result is at most
// 64 times the length of data.
func (l Layout) Size(data []byte) (int64, error) {
	var header byte
	var least int64
	switch l.Mode {
	case "ATTRIBUTES":
		if l.Stride%4 != 0 || l.Stride == 0 || l.Stride > maxStride {
			return 0, fmt.Errorf("byteStride is %d, and must be a multiple of 4 up to %d", l.Stride, maxStride)
		}
		stride := int(l.Stride)
		block := int64(blockElements(stride))
		modes := l.Count/block*int64(modeBytes(int(block))) + int64(modeBytes(int(l.Count%block)))
		header, least = 0xa0, modes*l.Stride+int64(tailBytes(stride))
	case "TRIANGLES":
		if header, least = 0xe1, l.Count/3+triangleTail; l.Count%3 != 0 {
			return 0, fmt.Errorf("count is %d, and must be a multiple of 3 for triangles", l.Count)
		}
	case "INDICES":
		header, least = 0xd1, l.Count+indexTail
	default:
		return 0, fmt.Errorf("mode is %.40q, and must be ATTRIBUTES, TRIANGLES or INDICES", l.Mode)
	}
	switch filter := cmp.Or(l.Filter, "NONE"); {
	case filter != "NONE" && filters[filter] == nil:
		return 0, fmt.Errorf("filter is %.40q, and must be NONE, OCTAHEDRAL, QUATERNION or EXPONENTIAL", filter)
	case l.Mode != "ATTRIBUTES" && (filter != "NONE" || l.Stride != 2 && l.Stride != 4):
		return 0, fmt.Errorf("the mode %s needs a byteStride of 2 or 4, and no filter", l.Mode)
	case filter == "OCTAHEDRAL" && l.Stride > 8, filter == "QUATERNION" && l.Stride != 8:
		return 0, fmt.Errorf("the filter %s cannot have a byteStride of %d", filter, l.Stride)
	case int64(len(data)) <= least:
		return 0, fmt.Errorf("%d compressed bytes cannot hold %d elements", len(data), l.Count)
	case data[0] != header:
		return 0, fmt.Errorf("the compressed data begins with %#x, and must begin with %#x", data[0], header)
	}
	return l.Count * l.Stride, nil
}

// Decode returns the bytes that data stands for.
func (l Layout) Decode(data []byte) ([]byte, error) {
	size, err := l.Size(data)
	if err != nil {
		return nil, err
	}
	out, stride := make([]byte, size), int(l.Stride)
	switch l.Mode {
	case "ATTRIBUTES":
		err = decodeAttributes(out, stride, data[1:])
	case "TRIANGLES":
		err = decodeTriangles(out, stride, data[1:])
	default:
		err = decodeIndices(out, stride, data[1:])
	}
	if err != nil {
		return nil, err
	}
	if filter := filters[l.Filter]; filter != nil {
		filter(out, stride)
	}
	return out, nil
}

// A stream yields zeros after its end, and remembers that it did.
type stream struct {
	data []byte
	at   int
}

func (s *stream) next() byte {
	if s.at++; s.at > len(s.data) {
		return 0
	}
	return s.data[s.at-1]
}

// varint reads an unsigned LEB128 number of at most five bytes.
func (s *stream) varint() (n uint32) {
	for shift := 0; shift < 35; shift += 7 {
		b := s.next()
		if n |= uint32(b&0x7f) << shift; b < 0x80 {
			break
		}
	}
	return n
}

// end reports whether exactly all of the stream was read.
func (s *stream) end() error {
	if s.at > len(s.data) {
		return errShort
	} else if s.at < len(s.data) {
		return errUnused
	}
	return nil
}

func unzigzag[T byte | uint32](v T) T { return v>>1 ^ -(v & 1) }
