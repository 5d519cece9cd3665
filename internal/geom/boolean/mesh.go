package boolean

import (
	"math"
	"slices"

	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

type point = spatial.Point

// A mesh is a closed, oriented manifold. Half-edge h belongs to triangle h/3, and leaves the vertex corners[h].
// The triangles round each vertex form one fan, and no two edges join the same two vertices.
type mesh struct {
	positions []vec.Vec3
	made      []bool  // the vertex comes from a cut, not from an input
	edge      []int32 // a half-edge that leaves each vertex, or none

	corners, twin []int32 // a removed triangle's corners are none
	origins       []origin
}

const none = -1

// An origin says which input triangle a triangle is part of.
type origin struct {
	triangle int32 // none for a triangle that only plugs a hole in an open mesh
	flipped  bool
	hidden   bool // left out of the result
}

func next(h int32) int32 {
	if uint32(h)%3 == 2 {
		return h - 2
	}
	return h + 1
}

func previous(h int32) int32 {
	if uint32(h)%3 == 0 {
		return h + 2
	}
	return h - 1
}

func (m *mesh) at(v int32) point { return spatial.Widen(m.positions[v]) }

// target returns the vertex at which a half-edge arrives.
func (m *mesh) target(h int32) int32 { return m.corners[next(h)] }

// fan yields the half-edges that leave the same vertex as first. The loop must not change which edges are twins.
func (m *mesh) fan(first int32) func(func(int32) bool) {
	return func(yield func(int32) bool) {
		for h := first; yield(h); {
			if h = next(m.twin[h]); h == first {
				return
			}
		}
	}
}

// triangle returns the corners of a half-edge's triangle, starting with its own.
func (m *mesh) triangle(h int32) (a, b, c point) {
	return m.at(m.corners[h]), m.at(m.corners[next(h)]), m.at(m.corners[previous(h)])
}

func (m *mesh) join(h, g int32) { m.twin[h], m.twin[g] = g, h }

func (m *mesh) addVertex(p vec.Vec3, made bool) int32 {
	m.positions, m.made, m.edge = append(m.positions, p), append(m.made, made), append(m.edge, none)
	return int32(len(m.edge) - 1)
}

// addTriangle returns the first of the new half-edges, which have no twins yet.
func (m *mesh) addTriangle(a, b, c int32, o origin) int32 {
	m.corners, m.twin, m.origins = append(m.corners, a, b, c), append(m.twin, none, none, none), append(m.origins, o)
	return int32(len(m.corners) - 3)
}

func (m *mesh) clone() *mesh {
	return &mesh{slices.Clone(m.positions), slices.Clone(m.made), slices.Clone(m.edge), slices.Clone(m.corners), slices.Clone(m.twin), slices.Clone(m.origins)}
}

// pair finds the twins from the corners, and leaves none where a half-edge has no opposite. It returns the half-edges of
// edges with more than two. Those are paired in the order of their triangles, which keeps merged meshes apart.
func (m *mesh) pair() (crowded []int32) {
	starts := make([]int32, len(m.positions)+2)
	for t := m.corners; len(t) >= 3; t = t[3:] {
		starts[min(t[0], t[1])+2]++
		starts[min(t[1], t[2])+2]++
		starts[min(t[2], t[0])+2]++
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	const backward = 1 << 31
	keys := make([]uint64, len(m.corners))
	for h, a := range m.corners {
		b, key := m.target(int32(h)), uint64(h)
		if b < a {
			key |= backward
		}
		at := &starts[min(a, b)+1]
		keys[*at] = uint64(max(a, b))<<32 | key
		*at++
	}
	m.twin = make([]int32, len(m.corners))
	return gather(len(m.positions), table.Grain, func(start, end int) (crowded []int32) {
		for v := start; v < end; v++ {
			own := keys[starts[v]:starts[v+1]]
			for slices.Sort(own); len(own) > 0; {
				n, forward := 0, 0
				for ; n < len(own) && own[n]>>32 == own[0]>>32; n++ {
					forward += int(^own[n] >> 31 & 1)
					m.twin[own[n]%backward] = none
				}
				for k := range min(forward, n-forward) {
					m.join(int32(own[k]%backward), int32(own[forward+k]%backward))
				}
				for k := 0; k < n && (forward > 1 || n-forward > 1); k++ {
					crowded = append(crowded, int32(own[k]%backward))
				}
				own = own[n:]
			}
		}
		return crowded
	})
}

// gather runs body over ranges on all cores, and joins what it returns in order.
func gather[T any](n, grain int, body func(start, end int) []T) []T {
	parts := make([][]T, (n+grain-1)/grain)
	parallel.For(n, grain, func(start, end int) { parts[start/grain] = body(start, end) })
	if len(parts) == 1 {
		return parts[0]
	}
	return slices.Concat(parts...)
}

// connect makes a paired mesh a manifold, by giving each fan a vertex of its own and parting the crowded edges.
func (m *mesh) connect(crowded []int32) {
	m.edge = slices.Repeat([]int32{none}, len(m.positions))
	seen := make([]bool, len(m.corners))
	for first := range int32(len(m.corners)) {
		if seen[first] {
			continue
		}
		v := m.corners[first]
		if m.edge[v] != none {
			v = m.addVertex(m.positions[v], m.made[v])
		}
		m.edge[v] = first
		for h := range m.fan(first) {
			seen[h], m.corners[h] = true, v
		}
	}
	e := editor{mesh: m}
	for _, h := range crowded {
		e.separate(m.corners[h])
	}
}

// A shell is a connected part of a mesh. The volume of a cavity is negative.
type shell struct {
	box          vec.Box
	volume, area float64
	triangles    []int32
}

// thin reports whether the shell is no thicker than float32 can tell apart.
func (s *shell) thin() bool { return !(math.Abs(s.volume) > roundoff*magnitude(s.box)*s.area/2) }

func (m *mesh) shells() (all []shell) {
	seen, order := make([]bool, len(m.origins)), make([]int32, 0, len(m.origins))
	for first := range int32(len(m.origins)) {
		if seen[first] || m.corners[3*first] == none {
			continue
		}
		s, start, apex := shell{box: vec.EmptyBox()}, len(order), m.at(m.corners[3*first])
		seen[first], order = true, append(order, first)
		for k := start; k < len(order); k++ {
			t := order[k]
			for h := 3 * t; h < 3*t+3; h++ {
				if other := m.twin[h] / 3; !seen[other] {
					seen[other], order = true, append(order, other)
				}
				if v := m.corners[h]; m.edge[v] == h {
					include(&s.box, &m.positions[v], &m.positions[v])
				}
			}
			a, b, c := m.at(m.corners[3*t]), m.at(m.corners[3*t+1]), m.at(m.corners[3*t+2])
			n := areaVector(a, b, c)
			s.volume, s.area = s.volume+n.Dot(a.Sub(apex))/6, s.area+length(n)/2
		}
		s.triangles = order[start:]
		all = append(all, s)
	}
	return all
}

// partition deals the shells out to n meshes, and drops those whose group is none. Triangles and vertices keep their order.
func (m *mesh) partition(shells []shell, groups []int32, n int) []*mesh {
	group, sizes := slices.Repeat([]int32{none}, len(m.origins)), make([]int, n)
	for k, s := range shells {
		if groups[k] != none {
			sizes[groups[k]] += len(s.triangles)
			for _, t := range s.triangles {
				group[t] = groups[k]
			}
		}
	}
	if n == 1 && sizes[0] == len(m.origins) {
		return []*mesh{m}
	}
	parts := make([]*mesh, n)
	for k, size := range sizes {
		vertices := size/2 + 2
		parts[k] = &mesh{make([]vec.Vec3, 0, vertices), make([]bool, 0, vertices), make([]int32, 0, vertices), make([]int32, 3*size), make([]int32, 3*size), make([]origin, 0, size)}
	}
	moved, vertex := make([]int32, len(m.origins)), make([]int32, len(m.edge))
	for t, k := range group {
		if k != none {
			moved[t], parts[k].origins = int32(3*(len(parts[k].origins)-t)), append(parts[k].origins, m.origins[t])
		}
	}
	for v, h := range m.edge {
		if h != none && group[h/3] != none {
			part := parts[group[h/3]]
			vertex[v] = part.addVertex(m.positions[v], m.made[v])
			part.edge[vertex[v]] = h + moved[h/3]
		}
	}
	parallel.For(len(group), table.Grain, func(start, end int) {
		for h := 3 * int32(start); h < 3*int32(end); h++ {
			if k := group[h/3]; k != none {
				to := h + moved[h/3]
				parts[k].corners[to], parts[k].twin[to] = vertex[m.corners[h]], m.twin[h]+moved[m.twin[h]/3]
			}
		}
	})
	return parts
}

// invert turns a shell inside out.
func (m *mesh) invert(s *shell) {
	mirror := func(h int32) int32 { return h + 2 - 2*(h%3) }
	for _, t := range s.triangles {
		c, twin := m.corners[3*t:3*t+3], m.twin[3*t:3*t+3]
		c[1], c[2] = c[2], c[1]
		twin[0], twin[1], twin[2] = mirror(twin[2]), mirror(twin[1]), mirror(twin[0])
		m.origins[t].flipped = !m.origins[t].flipped
		m.edge[c[0]], m.edge[c[1]], m.edge[c[2]] = 3*t, 3*t+1, 3*t+2
	}
	s.volume = -s.volume
}

// areaVector is a triangle's normal, as long as twice its area.
func areaVector(a, b, c point) point { return b.Sub(a).Cross(c.Sub(a)) }

func length(p point) float64 { return math.Sqrt(p.Dot(p)) }

func squaredDistance(a, b point) float64 { d := b.Sub(a); return d.Dot(d) }

// span is the length of a triangle's longest edge.
func span(a, b, c point) float64 {
	return math.Sqrt(max(squaredDistance(a, b), squaredDistance(b, c), squaredDistance(c, a)))
}

func array(p point) [3]float64 { return [3]float64{p.X, p.Y, p.Z} }
