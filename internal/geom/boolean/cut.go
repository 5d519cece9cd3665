package boolean

import (
	"maps"
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/exact"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// Cut returns the part of g's triangles that is in front of a plane, whose normal must not be zero. g may be open,
// and its shells stay apart. If capped, each closed outline of the cut is filled, and the attribute cap is true there.
func Cut(b table.Budget, g geometry.Geometry, through, normal vec.Vec3, capped bool) (geometry.Geometry, error) {
	s, crowded, err := load(b, g)
	if err != nil {
		return geometry.Geometry{}, err
	}
	m, n := s.mesh, spatial.Widen(normal)
	n = n.Scale(1 / length(n))
	step := roundoff * max(magnitude(bounds(m.positions)), 1e-30)
	m.plug()
	m.connect(crowded)
	groups, inward := s.capGroups()
	untouched := make([]bool, len(m.edge))
	m.slice(spatial.Widen(through), n, step)
	tidy(m, inputs{s}, step, untouched)
	out, err := inputs{s}.surface(b, m)
	if err != nil || !capped {
		return out.Geometry, err
	}
	var rim []int32 // for each corner of a cap, a half-edge that leaves its vertex on the kept side
	var labels []int32
	var facing []vec.Vec3
	var o outliner
	rims, at := m.rims(groups), func(h int32) point { return m.at(m.corners[h]) }
	for _, group := range slices.Sorted(maps.Keys(rims)) {
		up := n.Scale(float64(sign(group != none && inward[group])))
		o.links = rims[group]
		o.trace(up, at)
		if group == none {
			o.dropStrayHoles()
		}
		for k, h := range o.fill(step, at) {
			if rim, facing = append(rim, next(m.twin[h])), append(facing, up.Narrow().Add(vec.Vec3{})); k%3 == 0 {
				labels = append(labels, group+1)
			}
		}
	}
	caps, vertices := out.caps(rim, facing)
	caps = oneMaterialEach(table.SplitFaces(table.WithFaces(caps, labels, nil)))
	whole, err := table.Concat(b, []geometry.Geometry{out.With("cap", geometry.NewColumn(geometry.Bool, out.Count)), caps})
	whole.Vertices = table.VerticesOf(append(out.vertices, vertices...))
	return whole, err
}

// plug closes each hole of a paired mesh with a fan of hidden triangles. Their common vertex has no position.
func (m *mesh) plug() {
	count, nan := int32(len(m.corners)), float32(math.NaN())
	m.edge = make([]int32, len(m.positions))
	for first := range count {
		if m.twin[first] != none {
			continue
		}
		apex, start := m.addVertex(vec.Vec3{nan, nan, nan}, false), int32(len(m.corners))
		for h := first; ; {
			made := m.addTriangle(m.target(h), m.corners[h], apex, origin{triangle: none, hidden: true})
			if m.join(h, made); made > start {
				m.join(made+1, made-1)
			}
			for h = next(h); m.twin[h] != none && h != first; {
				h = next(m.twin[h])
			}
			if h == first {
				m.join(start+1, made+2)
				break
			}
		}
	}
}

// capGroups labels each source triangle with the closed shell that it bounds, or none if its shell is open.
// It also reports which shells are inside out.
func (s *Solid) capGroups() (groups []int32, inward []bool) {
	m := s.mesh
	shells := m.shells() // the volume of an open one is NaN
	groups, inward = make([]int32, s.triangleCount()), make([]bool, len(shells))
	for k, owner := range m.owners(shells) {
		if inward[k] = shells[k].volume < 0; math.IsNaN(shells[k].volume) {
			owner = none
		}
		for _, t := range shells[k].triangles {
			if source := m.origins[t].triangle; source != none {
				groups[source] = owner
			}
		}
	}
	return groups, inward
}

// slice splits the edges that cross a plane, and hides the triangles behind it. A vertex within a step counts as on it.
// Each vertex is judged once, so its triangles agree.
func (m *mesh) slice(through, normal point, step float64) {
	heights := make([]float64, len(m.positions))
	for v := range heights {
		if h := m.at(int32(v)).Sub(through).Dot(normal); math.Abs(h) > step {
			heights[v] = h
		}
	}
	for h := int32(0); int(h) < len(m.corners); h++ {
		if u, v := m.corners[h], m.target(h); heights[u]*heights[v] < 0 {
			p := m.at(u).Add(m.at(v).Sub(m.at(u)).Scale(heights[u] / (heights[u] - heights[v]))).Narrow()
			if k := slices.IndexFunc(new(array(normal))[:], func(x float64) bool { return math.Abs(x) == 1 }); k >= 0 && absolute(normal) == 1 {
				p[k] = float32(array(through)[k])
			}
			m.split(h, p)
			heights = append(heights, 0)
		}
	}
	for t := range int32(len(m.origins)) {
		c := m.corners[3*t:][:3]
		// A face that lies in the plane stays if what it bounds is in front.
		if sum := heights[c[0]] + heights[c[1]] + heights[c[2]]; sum < 0 || sum == 0 && areaVector(m.triangle(3*t)).Dot(normal) > 0 {
			m.origins[t].hidden = true
		}
	}
}

// rims returns the outlines of a cut, by group. A link joins two half-edges that follow each other on the hidden side.
func (m *mesh) rims(groups []int32) map[int32][]link {
	rims := map[int32][]link{}
	for h := range int32(len(m.corners)) {
		if o := m.origins[h/3]; m.corners[h] != none && o.hidden && o.triangle != none && !m.origins[m.twin[h]/3].hidden {
			following := m.twin[h]
			for !m.origins[following/3].hidden {
				following = m.twin[previous(following)]
			}
			rims[groups[o.triangle]] = append(rims[groups[o.triangle]], link{h, following})
		}
	}
	return rims
}

// dropStrayHoles removes the clockwise loops that no other loop surrounds, such as the valleys of a cut terrain.
func (o *outliner) dropStrayHoles() {
	var items []item
	loop := func(k int32) (start, end int) {
		if k > 0 {
			start = o.ends[k-1]
		}
		return start, o.ends[k]
	}
	place := func(i int) vec.Vec3 { return vec.Vec3{float32(o.flat[i][0]), float32(o.flat[i][1])} }
	hole := make([]bool, len(o.ends))
	for k := range int32(len(o.ends)) {
		start, end := loop(k)
		area, box := 0.0, vec.EmptyBox()
		for i := start; i < end; i++ {
			area, box = area+exact.Orient2(o.flat[start], o.flat[max(i-1, start)], o.flat[i]), box.With(place(i))
		}
		hole[k], items = area < 0, append(items, item{box, k})
	}
	boxes := newTree(items)
	var flat [][2]float64
	var vertices, near []int32
	var ends []int
	for k := range int32(len(o.ends)) {
		start, end := loop(k)
		winding, p := 0, o.flat[start]
		if near = near[:0]; hole[k] {
			near = boxes.search(near, &vec.Box{Min: place(start), Max: place(start)})
		}
		for _, other := range near {
			first, last := loop(other)
			for i, j := last-1, first; j < last && !hole[other]; i, j = j, j+1 {
				if a, b := o.flat[i], o.flat[j]; (a[1] <= p[1]) != (b[1] <= p[1]) && exact.Orient2(a, b, p) > 0 == (a[1] < b[1]) {
					winding += int(sign(a[1] < b[1]))
				}
			}
		}
		if !hole[k] || winding > 0 {
			flat, vertices = append(flat, o.flat[start:end]...), append(vertices, o.vertices[start:end]...)
			ends = append(ends, len(flat))
		}
	}
	o.flat, o.vertices, o.ends = flat, vertices, ends
}

// caps returns triangles with the attributes of the points that some half-edges leave, and the vertex of each new point.
func (s *surface) caps(rim []int32, facing []vec.Vec3) (_ geometry.Geometry, vertices []int32) {
	var rows []int32
	var normals []vec.Vec3
	var uv []vec.Vec2
	triangles, places, positions := make([]uint32, len(rim)), map[int32]uint32{}, s.Positions()
	for k, h := range rim {
		place, ok := places[h]
		if row := s.points[h]; !ok {
			place, places[h] = uint32(len(rows)), uint32(len(rows))
			rows, vertices, normals = append(rows, row), append(vertices, s.vertices[row]), append(normals, facing[k])
			uv = append(uv, CapUV(positions[row], facing[k]))
		}
		triangles[k] = place
	}
	g := table.Gather(s.Geometry, rows).With("N", geometry.ColumnOf(normals)).With("uv", geometry.ColumnOf(uv))
	g.Triangles = triangles
	return g.With("cap", geometry.Column{Type: geometry.Bool, Ints: slices.Repeat([]int32{1}, len(rows))}), vertices
}

// oneMaterialEach gives each of the caps the first of the materials round its rim.
func oneMaterialEach(caps geometry.Geometry) geometry.Geometry {
	materials, ok := caps.Stored(geometry.MaterialIndex)
	if !ok {
		return caps
	}
	first, chosen := slices.Repeat([]int32{math.MaxInt32}, caps.FaceCount()), geometry.NewColumn(geometry.Int, caps.Count)
	for corner, point := range caps.Triangles {
		face := table.FaceOf(caps.Faces, corner/3)
		first[face] = min(first[face], materials.Ints[point])
	}
	for corner, point := range caps.Triangles {
		chosen.Ints[point] = first[table.FaceOf(caps.Faces, corner/3)]
	}
	return caps.With(geometry.MaterialIndex, chosen)
}

// CapUV returns the uv, in metres, of a position on a cut with this unit normal.
func CapUV(p, normal vec.Vec3) vec.Vec2 {
	right := table.Perpendicular(normal)
	return vec.Vec2{p.Dot(right), p.Dot(normal.Cross(right))}
}
