// Package collider keeps a triangle mesh on the GPU for solvers to collide with. The mesh may be open, and may move and deform.
package collider

import (
	"cmp"
	_ "embed"
	"math/bits"
	"slices"
	"strings"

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

// NamedWGSL returns the queries for a Mesh that has a Name. That name replaces "collider" in all of theirs.
func NamedWGSL(name string) string {
	return strings.NewReplacer("collider", name, "Collider", strings.ToUpper(name[:1])+name[1:], "COLLIDER", strings.ToUpper(name)).Replace(WGSL)
}

// A Mesh is the colliders of one solver. During a step, each corner moves in a straight line from where the step before left it.
// Its buffer holds the words of a spatial.Collider, and then for each triangle whether it belongs to a closed shell.
type Mesh struct {
	Name   string // of a second mesh in one solver
	Solids bool   // the solver asks what is inside closed shells

	buffer      sim.Buffer[uint32]
	words       []uint32
	now, before pose
	written     [2]pose // what the buffer holds
	tree        *spatial.Collider
	closed      []uint32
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

// Update takes the geometry of a port. Call it in every Update.
func (m *Mesh) Update(c *sim.Context, port string, g geometry.Geometry) error {
	g, err := instances.Realize(c, g)
	if err != nil {
		return err
	}
	count := len(g.Triangles) / 3
	if count > spatial.MaxColliderTriangles {
		return c.Errorf(port, "this mesh has %d triangles, over the limit of %d", count, spatial.MaxColliderTriangles)
	}
	if count == 0 && g.Count > 0 {
		c.Warnf(port, "this geometry has no triangles, so nothing collides with it")
	}
	now := pose{g.Positions(), g.Triangles}
	if m.Solids && !m.now.movesTo(now) {
		if m.closed, err = closedShells(c, g); err != nil {
			return err
		}
	}
	m.now = now
	length := 1 << bits.Len(uint(32+27*count)) // a power of two, so that the buffer seldom changes its size
	if m.buffer = sim.ScratchBuffer[uint32](c, cmp.Or(m.Name, "collider"), length); len(m.words) != length {
		m.words = nil
	}
	return c.Reserve(spatial.ColliderBytes * float64(count))
}

// closedShells returns 1 for each triangle from which no open border can be reached.
func closedShells(c *sim.Context, g geometry.Geometry) ([]uint32, error) {
	across, err := c.Neighbors(g)
	closed := slices.Repeat([]uint32{1}, len(across)/3)
	var open []int32
	reach := func(triangle int32) {
		if triangle >= 0 && closed[triangle] == 1 {
			closed[triangle], open = 0, append(open, triangle)
		}
	}
	for side, other := range across {
		if other < 0 {
			reach(int32(side / 3))
		}
	}
	for k := 0; k < len(open); k++ {
		for _, other := range across[3*open[k]:][:3] {
			reach(other)
		}
	}
	return closed, err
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
	if changed = m.words == nil || !m.written[0].equals(m.before) || !m.written[1].equals(m.now); changed {
		from := m.before.positions
		if m.before.equals(m.now) {
			from = nil
		}
		if !m.written[1].movesTo(m.now) {
			m.tree = nil
		}
		m.tree = spatial.NewCollider(from, m.now.positions, m.now.triangles, m.tree)
		m.words = append(m.tree.AppendWords(slices.Grow(m.words[:0], m.buffer.Len())), m.closed...)[:m.buffer.Len()]
		m.buffer.Write(m.words)
	}
	m.written, m.before = [2]pose{m.before, m.now}, m.now
	return changed
}
