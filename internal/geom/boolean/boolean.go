// Package boolean joins, subtracts and intersects closed meshes, and cuts any mesh by a plane.
//
// The result of a boolean is always a closed manifold. Exact tests with symbolic perturbation decide what crosses what
// (intersect.go), counting alone decides what is kept (combine.go), and the triangulator keeps every edge that it is given.
// Distances matter in two places only, and neither can open the mesh: nudge.go chooses how flush faces are settled,
// and tidy.go removes the triangles that float32 cannot hold.
package boolean

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// An Operation says which part of two solids to keep.
type Operation int

// The operations.
const (
	Difference Operation = iota
	Union
	Intersection
)

// A Solid is a closed mesh whose shells do not overlap. Any number of goroutines may use it.
type Solid struct {
	mesh *mesh

	source          geometry.Geometry
	positions       []vec.Vec3
	starts, members []int32                 // the source's triangles, by face
	planes          []atomic.Pointer[plane] // for each face, made when first needed
}

// A MeshError says where a mesh is unfit for the work, in words for the user.
type MeshError string

func (e MeshError) Error() string { return string(e) }

// openError describes the first open edge, h.
func (m *mesh) openError(h int32) error {
	count, why := 0, "has a face on one side only"
	for g, twin := range m.twin {
		if twin == none {
			count++
		}
		if int32(g) != h && m.corners[g] == m.corners[h] && m.target(int32(g)) == m.target(h) {
			why = "joins faces that disagree on which side is outside"
		}
	}
	from, to := m.positions[m.corners[h]], m.positions[m.target(h)]
	return MeshError(fmt.Sprintf("this mesh is open, and must be closed: the edge from [%g, %g, %g] to [%g, %g, %g] %s (%d open edges in all)",
		from[0], from[1], from[2], to[0], to[1], to[2], why, count))
}

// New returns the union of the shells that g's triangles form. A shell that faces inward is a cavity in the smallest shell
// round it, and is turned over if there is none. It returns a MeshError if g is not closed.
func New(b table.Budget, g geometry.Geometry) (*Solid, error) {
	s, crowded, err := load(b, g)
	if err != nil {
		return nil, err
	}
	m := s.mesh
	if h := int32(slices.Index(m.twin, none)); h != none {
		return nil, m.openError(h)
	}
	m.connect(crowded)
	s.mesh, err = s.unite(b, s.layers())
	return s, err
}

// Combine returns the boolean of two solids, with the faces, attributes and materials of both.
// Where their faces are flush, the first one's are kept.
func Combine(b table.Budget, op Operation, first, second *Solid) (geometry.Geometry, error) {
	from := inputs{first, second}
	m, err := combine(b, op, first.mesh, second.mesh, from, first.triangleCount())
	if err != nil {
		return geometry.Geometry{}, err
	}
	out, err := from.surface(b, m)
	return out.Geometry, err
}

// Pieces returns each connected part of the intersection of two solids, with its cavities.
func Pieces(b table.Budget, first, second *Solid) ([]geometry.Geometry, error) {
	from := inputs{first, second}
	m, err := combine(b, Intersection, first.mesh, second.mesh, from, first.triangleCount())
	if err != nil {
		return nil, err
	}
	shells := m.shells()
	owners, groups, n := m.owners(shells), make([]int32, len(shells)), 0
	for k := range shells {
		if groups[k] = none; shells[k].volume > 0 {
			groups[k], n = int32(n), n+1
		}
	}
	for k, owner := range owners {
		groups[k] = groups[owner]
	}
	pieces := make([]geometry.Geometry, n)
	for k, part := range m.partition(shells, groups, n) {
		out, err := from.surface(b, part)
		if err != nil {
			return nil, err
		}
		pieces[k] = out.Geometry
	}
	return pieces, nil
}

func (s *Solid) triangleCount() int32 { return int32(len(s.source.Triangles) / 3) }

// load pairs g's edges. Points are one vertex where g says so, and also by position along edges that would otherwise be open.
func load(b table.Budget, g geometry.Geometry) (_ *Solid, crowded []int32, _ error) {
	if err := (table.Size{Points: float64(len(g.Triangles) / 3), PointBytes: triangleBytes}).Check(b); err != nil {
		return nil, nil, err
	}
	s := &Solid{mesh: new(mesh), source: meshes.WithNormals(g.Fitted()).Without("id"), positions: g.Positions()}
	if faces := s.source.Faces; faces != nil {
		count := s.source.FaceCount()
		s.starts, s.members = table.Buckets(faces, count)
		s.planes = make([]atomic.Pointer[plane], count)
	}
	m, first := s.mesh, table.Vertices(g)
	used := make([]bool, g.Count)
	for _, point := range g.Triangles {
		used[first[point]] = true
	}
	m.positions = make([]vec.Vec3, 0, g.Count)
	for point, leader := range first {
		first[point] = first[leader]
		if p := s.positions[point]; used[point] {
			if !number.Finite(p[:]...) {
				return nil, nil, MeshError(fmt.Sprintf("point %d is at [%g, %g, %g], which is not a position", point, p[0], p[1], p[2]))
			}
			first[point], m.positions = int32(len(m.positions)), append(m.positions, p)
		}
	}
	m.made, m.corners, m.origins = make([]bool, len(m.positions)), make([]int32, len(g.Triangles)), make([]origin, len(g.Triangles)/3)
	for t := range m.origins {
		m.origins[t].triangle = int32(t)
	}
	for h, point := range g.Triangles {
		m.corners[h] = first[point]
	}
	m.dropCollapsed()
	if crowded = m.pair(); slices.Contains(m.twin, none) {
		m.weldBorders()
		m.dropCollapsed()
		crowded = m.pair()
	}
	return s, crowded, nil
}

// dropCollapsed removes the triangles that use a vertex twice, before there are twins.
func (m *mesh) dropCollapsed() {
	kept := 0
	for t, o := range m.origins {
		if c := m.corners[3*t:][:3]; c[0] != c[1] && c[1] != c[2] && c[2] != c[0] {
			if kept != t {
				m.origins[kept] = o
				copy(m.corners[3*kept:], c)
			}
			kept++
		}
	}
	m.corners, m.origins = m.corners[:3*kept], m.origins[:kept]
}

// weldBorders makes one vertex of the ends of open edges that have the same position.
func (m *mesh) weldBorders() {
	open := make([]bool, len(m.positions))
	for h, twin := range m.twin {
		if twin == none {
			open[m.corners[h]] = true
		}
	}
	first := table.Coincident(m.positions)
	for h, v := range m.corners {
		if open[v] {
			m.corners[h] = first[v]
		}
	}
}

// owners returns, for each shell, the one that it is a cavity of, or else itself.
func (m *mesh) owners(shells []shell) []int32 {
	owners := table.Rows(len(shells))
	if !slices.ContainsFunc(shells, func(s shell) bool { return s.volume < 0 }) {
		return owners
	}
	var items []item
	for k, s := range shells {
		if s.volume > 0 {
			items = append(items, item{s.box, int32(k)})
		}
	}
	outer, surfaces := newTree(items), make([]*spatial.Mesh, len(shells))
	holds := func(k int32, cavity *shell) bool {
		box := padded(shells[k].box, roundoff*magnitude(cavity.box))
		whole := box
		if include(&whole, &cavity.box.Min, &cavity.box.Max); whole != box || shells[k].volume < -cavity.volume {
			return false
		}
		if surfaces[k] == nil {
			var corners []uint32
			for _, t := range shells[k].triangles {
				corners = append(corners, uint32(m.corners[3*t]), uint32(m.corners[3*t+1]), uint32(m.corners[3*t+2]))
			}
			surfaces[k] = spatial.NewMesh(m.positions, corners)
		}
		const samples = 16
		outside := 0
		for i := range samples {
			if a, b, c := m.triangle(3 * cavity.triangles[i*len(cavity.triangles)/samples]); !surfaces[k].Inside(a.Add(b).Add(c).Scale(1.0 / 3).Narrow()) {
				outside++
			}
		}
		return outside <= samples/4 // it may touch the outer surface
	}
	var near []int32
	for k := range int32(len(shells)) {
		if cavity := &shells[k]; cavity.volume < 0 {
			// Among copies of one hollow shape, a cavity belongs to the shell that comes just before it.
			near = outer.search(near[:0], &cavity.box)
			slices.SortFunc(near, func(i, j int32) int { return cmp.Compare(uint32(k-i), uint32(k-j)) })
			least := math.Inf(1)
			for _, candidate := range near {
				if shells[candidate].volume < 0.999*least && holds(candidate, cavity) {
					owners[k], least = candidate, shells[candidate].volume
				}
			}
		}
	}
	return owners
}

// layers deals the shells out to as few meshes as it easily can, so that no two in one mesh have boxes that meet.
func (s *Solid) layers() []*mesh {
	m := s.mesh
	shells, total := m.shells(), 0.0
	for _, sh := range shells {
		total += sh.volume
	}
	for k := range shells {
		if total < 0 {
			m.invert(&shells[k])
		}
	}
	owners := m.owners(shells)
	var items []item
	for k := range shells {
		if sh := &shells[k]; owners[k] == int32(k) && !sh.thin() {
			if sh.volume < 0 {
				m.invert(sh)
			}
			items = append(items, item{padded(sh.box, 2*roundoff*magnitude(sh.box)), int32(k)})
		}
	}
	boxes, groups := newTree(items), slices.Repeat([]int32{none}, len(shells))
	var near, taken []int32 // taken holds, for each layer, the last shell that could not go there
	for _, it := range items {
		near = boxes.search(near[:0], &it.box)
		for _, other := range near {
			if groups[other] != none {
				taken[groups[other]] = it.index
			}
		}
		layer := slices.IndexFunc(taken, func(k int32) bool { return k != it.index })
		if layer < 0 {
			layer, taken = len(taken), append(taken, none)
		}
		groups[it.index] = int32(layer)
	}
	for k, owner := range owners {
		groups[k] = groups[owner]
	}
	return m.partition(shells, groups, max(len(taken), 1))
}

// unite joins meshes in pairs, so that each triangle takes part in few booleans.
func (s *Solid) unite(b table.Budget, parts []*mesh) (*mesh, error) {
	if len(parts) == 1 {
		return parts[0], nil
	}
	lists := [2][]*mesh{parts[:len(parts)/2], parts[len(parts)/2:]}
	var halves [2]*mesh
	var faults [2]error
	both(len(s.source.Triangles), func(side int) { halves[side], faults[side] = s.unite(b, lists[side]) })
	if err := cmp.Or(faults[:]...); err != nil {
		return nil, err
	}
	return combine(b, Union, halves[0], halves[1], inputs{s}, 0)
}
