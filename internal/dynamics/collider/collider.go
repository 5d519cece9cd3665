// Package collider keeps a triangle mesh on the GPU for solvers to collide with. The mesh may be open, and may move and deform.
package collider

import (
	_ "embed"
	"math/bits"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/sim"
	"github.com/procgen/procgen/vec"
)

// WGSL has the queries. A kernel's source starts with it.
//
//go:embed collider.wgsl
var WGSL string

// FacesWGSL finds the faces of a fluid's grid that the colliders block. It follows WGSL.
//
//go:embed faces.wgsl
var FacesWGSL string

const (
	leafSize      = 4
	triangleWords = 6 // the corners before the step, and after it
	mostTriangles = 1 << 24
)

// A Mesh is the colliders of one solver. During a step, each corner moves in a straight line from where the step before left it.
//
// The buffer starts with a complete binary tree of boxes, two words each, in which box k has the children 2k and 2k+1.
// The triangles follow. Queries break ties by a triangle's number, so the tree's shape never affects a result.
type Mesh struct {
	buffer sim.Buffer[vec.Vec4]
	words  []vec.Vec4

	now, before pose
	written     [2]pose // what the buffer holds
	order       []int32
	builtArea   float32 // of all the boxes, when order was chosen
}

type pose struct {
	positions []vec.Vec3
	triangles []uint32
}

func same[T comparable](a, b []T) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.Equal(a, b))
}

func (p pose) equals(q pose) bool { return same(p.positions, q.positions) && p.movesTo(q) }

func (p pose) movesTo(q pose) bool {
	return len(p.positions) == len(q.positions) && same(p.triangles, q.triangles)
}

// leaves returns a power of two, so that the buffer seldom changes its size.
func leaves(triangles int) int { return 1 << bits.Len(uint(max(triangles-1, 0)/leafSize)) }

// Update takes the geometry of the port "colliders". Call it in every Update.
func (m *Mesh) Update(c *sim.Context, g geometry.Geometry) error {
	g, err := instances.Realize(c, g)
	if err != nil {
		return err
	}
	count := len(g.Triangles) / 3
	if count > mostTriangles {
		return c.Errorf("colliders", "the colliders have %d triangles, over the limit of %d", count, mostTriangles)
	}
	if count == 0 && g.Count > 0 {
		c.Warnf("colliders", "the colliders have no triangles, so nothing collides with them")
	}
	m.now = pose{g.Positions(), g.Triangles}
	length := leaves(count) * (4 + leafSize*triangleWords)
	if m.buffer = sim.ScratchBuffer[vec.Vec4](c, "collider", length); len(m.words) != length {
		m.words = nil
	}
	return nil
}

// Reset makes the next step start from the present pose. Call it at the start, and after a Restore.
func (m *Mesh) Reset() { m.before = m.now }

// Empty reports whether there is nothing to collide with.
func (m *Mesh) Empty() bool { return len(m.now.triangles) == 0 }

// Step uploads this step's motion. It reports whether the buffer has changed since the last call.
func (m *Mesh) Step() (changed bool) {
	if !m.before.movesTo(m.now) {
		m.before = m.now
	}
	defer m.Reset()
	if m.words != nil && m.written[0].equals(m.before) && m.written[1].equals(m.now) {
		m.written = [2]pose{m.before, m.now} // so that the next comparison is of pointers
		return false
	}
	refitted := m.words != nil && m.written[1].movesTo(m.now) && 3*len(m.order) == len(m.now.triangles) && m.fit() <= 2*m.builtArea
	if !refitted {
		m.words = make([]vec.Vec4, m.buffer.Len())
		m.order = spatial.NewMesh(m.now.positions, m.now.triangles).Order()
		m.builtArea = m.fit()
	}
	m.written = [2]pose{m.before, m.now}
	m.buffer.Write(m.words)
	return true
}

// fit writes the words, and returns the area of all the boxes.
func (m *Mesh) fit() (area float32) {
	firstLeaf := leaves(len(m.now.triangles) / 3)
	m.words[0] = vec.Vec4{float32(firstLeaf), float32(len(m.order))}
	var fill func(k, first, count int) vec.Box
	fill = func(k, first, count int) vec.Box {
		box := vec.EmptyBox()
		if k < firstLeaf {
			box = fill(2*k, first, count/2).Union(fill(2*k+1, first+count/2, count-count/2))
		}
		for n := first; k >= firstLeaf && n < first+count; n++ {
			words, triangle := m.words[4*firstLeaf+triangleWords*n:], m.order[n]
			for corner, point := range m.now.triangles[3*triangle:][:3] {
				from, to := m.before.positions[point], m.now.positions[point]
				if !(from.Sub(to).Length() < spatial.Far) {
					from = to
				}
				words[corner], words[3+corner] = vec.Vec4{from[0], from[1], from[2], float32(triangle)}, vec.Vec4{to[0], to[1], to[2]}
				box = box.With(from).With(to)
			}
		}
		if count == 0 {
			box = vec.Box{}
		}
		size := box.Max.Sub(box.Min)
		area += size.Dot(vec.Vec3{size[1], size[2], size[0]})
		m.words[2*k] = vec.Vec4{box.Min[0], box.Min[1], box.Min[2], float32(first)}
		m.words[2*k+1] = vec.Vec4{box.Max[0], box.Max[1], box.Max[2], float32(count)}
		if count == 0 {
			return vec.EmptyBox()
		}
		return box
	}
	fill(1, 0, len(m.order))
	return area
}
