package meshes

import (
	"slices"
	"strings"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
)

// A Welding merges each point into the first kept point within a distance of it.
type Welding struct {
	g      geometry.Geometry
	vertex []int32 // the point that each merges into
	side   []int32 // the first point of that vertex on the same side of any UV seam

	// Seams tells that some merged points are on different sides of a UV seam, and SmoothSeams that two such have one normal.
	Seams, SmoothSeams bool
}

// NewWelding finds the points to merge.
func NewWelding(b table.Budget, g geometry.Geometry, distance float32) (*Welding, error) {
	if err := b.Reserve(64*float64(g.Count) + (edgeBytes+8)*float64(len(g.Triangles))); err != nil {
		return nil, err
	}
	positions, first := g.Positions(), slices.Repeat([]int32{-1}, g.Count)
	tree := spatial.NewTree(positions)
	for i, p := range positions {
		if first[i] < 0 {
			first[i] = int32(i)
			tree.Within(p, distance, func(other int, _ float32) {
				if first[other] < 0 {
					first[other] = int32(i)
				}
			})
		}
	}
	w := &Welding{g: g, vertex: first, side: first}
	uvs := slices.DeleteFunc(slices.Clone(g.Attributes), func(a geometry.Attribute) bool {
		return a.Type != geometry.Vec2 || !strings.HasPrefix(a.Name, "uv")
	})
	if len(uvs) > 0 && len(g.Triangles) > 0 {
		w.findSeams(uvs)
	}
	return w, nil
}

// findSeams puts merged points on one side if their uvs are equal, or if an edge that collapses joins them.
func (w *Welding) findSeams(uvs []geometry.Attribute) {
	sets, e := table.Sets(topology.Alike(w.vertex, uvs)), findEdges(w.g.Positions(), w.g.Triangles)
	uses, bordered := make([]int32, len(e.ends)), make([]bool, w.g.Count)
	for _, edge := range e.after {
		uses[edge]++
	}
	for _, ends := range e.ends {
		if w.vertex[ends[0]] == w.vertex[ends[1]] {
			sets.Join(ends[0], ends[1])
		}
	}
	w.side = sets.Leaders()
	for edge, ends := range e.ends {
		if uses[edge] == 1 {
			bordered[w.side[ends[0]]], bordered[w.side[ends[1]]] = true, true
		}
	}
	normals, _ := w.g.Stored("N")
	for i, side := range w.side {
		if v := w.vertex[i]; !bordered[side] { // it is in the middle of a chart, or loose
			w.side[i] = v
		} else if side != v {
			w.Seams = true
			w.SmoothSeams = w.SmoothSeams || normals.Floats == nil || normals.Vec3s()[i].Dot(normals.Vec3s()[v]) > 0.99
		}
	}
}

// Apply merges the points, drops the triangles that collapse, and smooths the normals. It keeps all curve points. A vertex has a
// point for each material around it, and with keepSeams for each side of a UV seam.
func (w *Welding) Apply(b table.Budget, keepSeams bool) (geometry.Geometry, error) {
	g, into := w.g, w.vertex
	if keepSeams {
		into = w.side
	}
	if materials, ok := g.Stored(geometry.MaterialIndex); ok && len(g.Triangles) > 0 {
		into = topology.Alike(into, []geometry.Attribute{{Column: materials}})
	}
	var triangles []uint32
	var sources []int32
	used := make([]bool, g.Count)
	for k := range int32(len(g.Triangles) / 3) {
		t := g.Triangles[3*k : 3*k+3]
		if a, b, c := w.vertex[t[0]], w.vertex[t[1]], w.vertex[t[2]]; a != b && b != c && c != a {
			for _, point := range t {
				triangles, used[into[point]] = append(triangles, uint32(into[point])), true
			}
			sources = append(sources, k)
		}
	}
	positions, vertices, keep := slices.Clone(g.Positions()), table.Rows(g.Count), make([]int32, g.Count)
	for i, v := range w.vertex {
		if int(v) == i || used[i] {
			positions[i], vertices[i], keep[i] = positions[v], v, 1
		}
	}
	for _, c := range g.Curves {
		for i := range c.Count {
			keep[c.Start+i] = 1
		}
	}
	out := g
	if len(g.Triangles) > 0 {
		out = g.With("P", geometry.ColumnOf(positions))
		out.Triangles, out.Vertices = triangles, table.VerticesOf(vertices)
		out = SharedNormals(table.SplitFaces(table.GatherFaces(out, g, sources)), vertices)
	}
	return table.Filter(b, out, keep, false)
}

// JoinHalves takes a mesh followed by its reflection, and joins each vertex of an open border to its own reflection where the
// two are at one position.
func JoinHalves(b table.Budget, both, half geometry.Geometry) (geometry.Geometry, error) {
	if len(half.Triangles) == 0 || both.Count != 2*half.Count {
		return both, nil
	}
	m, err := topology.Of(b, half)
	if err != nil {
		return geometry.Geometry{}, err
	}
	sets, positions := table.Sets(table.Vertices(both)), both.Positions()
	for _, e := range m.Edges {
		for _, v := range [...]int32{m.From(e.Corner), m.To(e.Corner)} {
			if image := v + int32(half.Count); e.Faces == 1 && positions[v] == positions[image] {
				sets.Join(v, image)
			}
		}
	}
	both.Vertices = table.VerticesOf(sets.Leaders())
	return both, nil
}
