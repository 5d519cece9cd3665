package rigid

import (
	"math"
	"slices"

	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// A mesh is the colliders: two-sided triangles, whose points move in straight lines during a step.
type mesh struct {
	from, to  []vec.Vec3 // at the start and the end of the step
	triangles []uint32
	vertex    []int32 // for each point, the first at the same position
	fanStart  []int32 // the triangles at vertex v are fans[fanStart[v]:fanStart[v+1]]
	fans      []int32

	tree        tree
	fitted      bool // the tree holds the mesh at rest at from
	moving      bool
	dt, elapsed float64
}

// TriangleBytes is about the memory that a collider's triangle needs.
const TriangleBytes = 160

// SetMesh gives the colliders as they will be at the end of the next step. It keeps both slices, whose numbers must be finite.
// If the triangles are those of the last call, the points move there during the step. Otherwise they are there at once.
func (w *World) SetMesh(positions []vec.Vec3, triangles []uint32) {
	m := &w.mesh
	continues := len(positions) == len(m.to) && Same(triangles, m.triangles)
	if m.to, m.triangles = positions, triangles; continues {
		return
	}
	m.from, m.fitted, m.vertex = positions, false, table.Coincident(positions)
	m.fanStart, m.fans = make([]int32, len(positions)+2), make([]int32, len(triangles))
	for _, p := range triangles {
		m.fanStart[m.vertex[p]+2]++
	}
	for v := 2; v < len(m.fanStart); v++ {
		m.fanStart[v] += m.fanStart[v-1]
	}
	for corner, p := range triangles {
		next := &m.fanStart[m.vertex[p]+1]
		m.fans[*next] = int32(corner / 3)
		*next++
	}
	w.forgetManifolds()
}

// Same is slices.Equal, quick for a slice that is shared.
func Same[T comparable](a, b []T) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.Equal(a, b))
}

// begin fits the tree to the space that each triangle sweeps in the step.
func (m *mesh) begin(dt float64) {
	if m.dt, m.moving = dt, !Same(m.from, m.to); m.fitted && !m.moving {
		return
	}
	m.tree.items = resize(m.tree.items, len(m.triangles)/3)
	for t := range m.tree.items {
		item := bounds{box: emptyBox}
		for _, p := range m.triangles[3*t : 3*t+3] {
			item = bounds{item.with(widen(m.from[p])).with(widen(m.to[p])), item.moving || m.from[p] != m.to[p]}
		}
		m.tree.items[t] = item
	}
	m.tree.update()
	m.fitted = !m.moving
}

// arrive puts the mesh where it was last given.
func (m *mesh) arrive() {
	m.fitted = m.fitted && Same(m.from, m.to)
	m.from = m.to
}

func (m *mesh) velocity(p uint32) vector { return widen(m.to[p]).sub(widen(m.from[p])).scale(1 / m.dt) }

// position returns where a point was at the search for contacts.
func (m *mesh) position(p uint32) vector {
	if !m.moving {
		return widen(m.from[p])
	}
	return widen(m.from[p]).plus(m.velocity(p), m.elapsed)
}

// A facet is one triangle of the mesh, at the search for contacts.
type facet struct {
	convex
	offsets    [3]vector // of the corners, from center
	sides      [2]face
	velocities [3]vector
	spin       vector
	moving     bool
}

var (
	triangleCorners = []int32{0, 1, 2}
	triangleSides   = [][]int32{{0, 1}, {0, 1}, {0, 1}}
)

// load reads a triangle, and makes s its solid. Its first side faces a point. It reports false if the triangle has no area.
func (f *facet) load(m *mesh, triangle int32, toward vector, s *solid) bool {
	points := m.triangles[3*triangle : 3*triangle+3]
	a, b, c := m.position(points[0]), m.position(points[1]), m.position(points[2])
	f.center = a.add(b).add(c).scale(1.0 / 3)
	f.offsets = [3]vector{a.sub(f.center), b.sub(f.center), c.sub(f.center)}
	area := areaOf(f.offsets[:])
	if !(area.length() > 1e-9*(f.offsets[0].squared()+f.offsets[1].squared())) {
		return false
	}
	normal := area.unit().scale(math.Copysign(1, area.dot(toward.sub(a))))
	f.sides = [2]face{{normal: normal, corners: triangleCorners}, {normal: normal.neg(), corners: triangleCorners}}
	f.points, f.faces, f.around = f.offsets[:], f.sides[:], triangleSides
	*s = solid{convex: &f.convex, center: f.center, linear: ground.axes, normals: ground.axes, core: 1}

	if f.moving, f.spin = m.moving && m.tree.items[triangle].moving, (vector{}); f.moving {
		var moments matrix
		for k, r := range f.offsets {
			f.velocities[k] = m.velocity(points[k])
			moments, f.spin = moments.plus(outer(r, r), 1), f.spin.add(r.cross(f.velocities[k]))
		}
		inverse := inertiaOf(moments).inverse()
		f.spin = inverse.apply(f.spin) // the rotation that best fits the corners' velocities
	}
	return true
}

// weights returns the barycentric coordinates of the point of a triangle's plane that is nearest p.
func weights(corners *[3]vector, p vector) vector {
	a, b, c := corners[0].sub(p), corners[1].sub(p), corners[2].sub(p)
	n := b.sub(a).cross(c.sub(a))
	return vector{b.cross(c).dot(n), c.cross(a).dot(n), a.cross(b).dot(n)}.scale(1 / n.squared())
}

// velocityAt returns the velocity of the triangle near p.
func (f *facet) velocityAt(p vector) vector {
	if !f.moving {
		return vector{}
	}
	w := weights(&f.offsets, p.sub(f.center))
	w = vector{greater(w.X, 0), greater(w.Y, 0), greater(w.Z, 0)}
	return f.velocities[0].scale(w.X).plus(f.velocities[1], w.Y).plus(f.velocities[2], w.Z).scale(1 / (w.X + w.Y + w.Z))
}

// exposed reports whether n is a normal of the whole mesh at the edge or the corner of a triangle that lies farthest along n.
// It is not if another triangle there rises above that edge or corner, as at every edge within a flat floor.
func (m *mesh) exposed(triangle int32, f *facet, n vector) bool {
	const tolerance = 1e-4 // in radians
	top := 0
	for k, r := range f.offsets {
		if r.dot(n) > f.offsets[top].dot(n) {
			top = k
		}
	}
	points := m.triangles[3*triangle : 3*triangle+3]
	peak, second := f.center.add(f.offsets[top]), int32(-1)
	for k, r := range f.offsets {
		if edge := r.sub(f.offsets[top]); k != top && edge.dot(n) > -tolerance*edge.length() {
			second = m.vertex[points[k]]
		}
	}
	v := m.vertex[points[top]]
	for _, t := range m.fans[m.fanStart[v]:m.fanStart[v+1]] {
		corners := m.triangles[3*t : 3*t+3]
		if second >= 0 && !slices.ContainsFunc(corners, func(p uint32) bool { return m.vertex[p] == second }) {
			continue
		}
		for _, p := range corners {
			if edge := m.position(p).sub(peak); m.vertex[p] != v && edge.dot(n) > 2*tolerance*edge.length() {
				return false
			}
		}
	}
	return true
}
