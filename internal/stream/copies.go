package stream

import (
	"runtime"
	"slices"
	"sync"
	"unsafe"
	"weak"

	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/operator"
)

// copies are the columns and triangles that an engine has uploaded. Those never change, so an array is known by its
// address, and its copy stays on the device for as long as the array itself is reachable.
type copies struct {
	mu   sync.Mutex
	held map[copyKey]*gpu.Buffer
}

type copyKey struct {
	first  weak.Pointer[uint32]
	words  int
	points int // for what is derived from the array; 0 for the array itself
}

// copyOf returns an array's copy on the device. The caller keeps the array reachable while it uses the copy.
func (r *root) copyOf(label string, array []uint32) (*gpu.Buffer, error) {
	return r.derived(label, array, 0, func() []uint32 { return array })
}

// fansOf returns the copy on the device of fans(triangles, points).
func (r *root) fansOf(triangles []uint32, points int) (*gpu.Buffer, error) {
	return r.derived("the triangles at each point", triangles, points, func() []uint32 { return fans(triangles, points) })
}

// seamsOf returns the copy on the device of table.SeamLinks, with the top bit set for the points that are not first in a vertex.
func (r *root) seamsOf(vertices []uint32) (*gpu.Buffer, error) {
	return r.derived("the points of each vertex", vertices, len(vertices), func() []uint32 {
		links := table.SeamLinks(vertices)
		for point, first := range vertices {
			if int(first) != point {
				links[point] |= 1 << 31
			}
		}
		return links
	})
}

func (r *root) derived(label string, array []uint32, points int, content func() []uint32) (*gpu.Buffer, error) {
	c := operator.Service(r.env, func() *copies { return &copies{held: map[copyKey]*gpu.Buffer{}} })
	var first *uint32
	if len(array) > 0 {
		first = unsafe.SliceData(array)
	}
	key := copyKey{weak.Make(first), len(array), points}
	c.mu.Lock()
	defer c.mu.Unlock()
	if b := c.held[key]; b != nil {
		return b, nil
	}
	b, err := r.schema.Device.NewBufferFrom(label, gpu.Bytes(content()))
	if err != nil {
		return nil, err
	}
	if c.held[key] = b; first != nil {
		runtime.AddCleanup(first, c.drop, key)
	}
	return b, nil
}

func (c *copies) drop(key copyKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.held[key].Release()
	delete(c.held, key)
}

// fans lists the triangles at each point, in their order. Words p and p+1 say where in the result those of point p
// begin and end, and each is given by its first corner.
func fans(triangles []uint32, points int) []uint32 {
	out := make([]uint32, points+1+len(triangles))
	for _, p := range triangles {
		out[p]++
	}
	end := uint32(points + 1)
	for p := range points + 1 {
		end += out[p]
		out[p] = end
	}
	for first := len(triangles) - 3; first >= 0; first -= 3 {
		for _, p := range triangles[first : first+3] {
			out[p]--
			out[out[p]] = uint32(first)
		}
	}
	return out
}

// A bufferPool passes record buffers from the packers of one stream to those of the next, since making a large buffer takes
// longer than filling it. A nil bufferPool keeps nothing.
type bufferPool struct{ spare []*gpu.Buffer }

// take returns a buffer of any content.
func (s *bufferPool) take(device *gpu.Device, size int) (*gpu.Buffer, error) {
	if s != nil {
		for i, b := range s.spare {
			if b.Size() == size {
				s.spare = slices.Delete(s.spare, i, i+1)
				return b, nil
			}
		}
	}
	return device.NewBuffer("packing the points", size)
}

func (s *bufferPool) put(b *gpu.Buffer) {
	if s == nil || b == nil {
		b.Release()
		return
	}
	s.spare = append(s.spare, b)
}

func (s *bufferPool) clear() {
	for _, b := range s.spare {
		b.Release()
	}
	s.spare = nil
}
