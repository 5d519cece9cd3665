package meshopt

import "encoding/binary"

// The bytes at the end of a stream: a table of common codes, or nothing of use.
const triangleTail, indexTail = 16, 4

func putIndex(out []byte, stride, i int, index uint32) {
	if stride == 2 {
		binary.LittleEndian.PutUint16(out[2*i:], uint16(index))
	} else {
		binary.LittleEndian.PutUint32(out[4*i:], index)
	}
}

// decodeIndices reads each index as a delta from one of two earlier ones.
func decodeIndices(out []byte, stride int, data []byte) error {
	s := stream{data: data[:len(data)-indexTail]}
	var last [2]uint32
	for i := range len(out) / stride {
		v := s.varint()
		last[v&1] += unzigzag(v >> 1)
		putIndex(out, stride, i, last[v&1])
	}
	return s.end()
}

// A fifo remembers the last 16 values.
type fifo[T any] struct {
	values [16]T
	head   byte
}

func (f *fifo[T]) push(v T) {
	f.head++
	f.values[f.head%16] = v
}

// back returns an earlier value, where 0 is the latest.
func (f *fifo[T]) back(n byte) T { return f.values[(f.head-n)%16] }

type triangleDecoder struct {
	stream
	edges        fifo[[2]uint32]
	vertices     fifo[uint32]
	unused, last uint32 // the first index that has not occurred, and the last that was written out
}

// decodeTriangles reads a code for each triangle. Its high half names a recent edge that the triangle shares, or is 15 for none.
func decodeTriangles(out []byte, stride int, data []byte) error {
	triangles, tail := len(out)/stride/3, len(data)-triangleTail
	d := triangleDecoder{stream: stream{data: data[triangles:tail]}}
	for t, code := range data[:triangles] {
		var corners [3]uint32
		if high, low := code>>4, code&15; high < 15 {
			edge := d.edges.back(high)
			corners = [3]uint32{edge[0], edge[1], d.opposite(low)}
		} else {
			corners = d.separate(low, data[tail+int(low)])
			d.edges.push([2]uint32{corners[1], corners[0]})
		}
		d.edges.push([2]uint32{corners[2], corners[1]})
		d.edges.push([2]uint32{corners[0], corners[2]})
		for k, index := range corners {
			putIndex(out, stride, 3*t+k, index)
		}
	}
	return d.end()
}

func (d *triangleDecoder) fresh() uint32 {
	d.unused++
	return d.unused - 1
}

func (d *triangleDecoder) explicit() uint32 {
	d.last += unzigzag(d.varint())
	return d.last
}

// opposite returns the corner that faces a shared edge.
func (d *triangleDecoder) opposite(code byte) (index uint32) {
	switch code {
	case 0:
		index = d.fresh()
	case 13:
		d.last--
		index = d.last
	case 14:
		d.last++
		index = d.last
	case 15:
		index = d.explicit()
	default:
		return d.vertices.back(code)
	}
	d.vertices.push(index)
	return index
}

// separate returns a triangle that shares no recent edge. The halves of others are the codes of its second and third corners.
// They come from the stream's table, unless code is 14 or 15.
func (d *triangleDecoder) separate(code, others byte) (corners [3]uint32) {
	if code >= 14 {
		if others = d.next(); others == 0 {
			d.unused = 0
		}
	}
	codes := [3]byte{0, others >> 4, others & 15}
	if code == 15 {
		codes[0] = 15
	}
	for k, code := range codes {
		switch code {
		case 0:
			corners[k] = d.fresh()
		case 15:
			corners[k] = d.explicit()
		default:
			corners[k] = d.vertices.back(code - 1)
		}
	}
	for k, code := range codes {
		if code == 0 || code == 15 {
			d.vertices.push(corners[k])
		}
	}
	return corners
}
