package obj

import (
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// geometry returns what has been read. Points come in the order of their vertices.
func (r *reader) geometry() (geometry.Geometry, error) {
	if err := (table.Size{Points: float64(len(r.points.Vertices)), PointBytes: 72}).Reserve(r); err != nil {
		return geometry.Geometry{}, err
	}
	materials, err := r.library.build()
	if err != nil {
		return geometry.Geometry{}, err
	}
	vertices, corners := r.sortPoints()
	g := table.Gather(geometry.Points(r.positions), vertices)
	g.Triangles, g.Faces, g.Vertices = r.Triangles, r.Faces, table.VerticesOf(vertices)
	if r.oneIndex(vertices, corners) {
		g = table.JoinCoincident(g)
	}
	if len(r.uvs) > 0 {
		g = g.With("uv", geometry.ColumnOf(pick(corners, func(c corner) (uv vec.Vec2) {
			if c.uv > 0 {
				uv = materials.transforms[c.material].apply(r.uvs[c.uv-1])
			}
			return uv
		})))
	}
	if len(r.normals) > 0 || r.missingNormals {
		g = g.With("N", geometry.ColumnOf(r.pointNormals(g, vertices, corners)))
	}
	if len(r.colors) > 0 {
		g = g.With("color", table.GatherColumn(geometry.ColumnOf(linear(r.colors)), vertices))
	}
	if len(r.parts) > 1 {
		g = g.With(formats.Part, geometry.Column{Type: geometry.Int, Ints: pick(corners, func(c corner) int32 { return c.part })})
	}
	if g.Materials = materials.list; len(g.Materials) > 0 {
		g = table.WithIndices(g, geometry.MaterialIndex, pick(corners, func(c corner) int32 { return materials.indices[c.material] }))
	}
	if g, err = formats.WithPaths(r, g, append(r.paths, formats.Chain(r.segments)...)); err != nil {
		return g, err
	}
	return r.Finish(g)
}

// oneIndex reports whether the file has a vt or vn for each v, with the same index. Its writer could then show a seam only by
// repeating a position.
func (r *reader) oneIndex(vertices []int32, corners []corner) bool {
	for i, c := range corners {
		if c.uv > 0 && c.uv != vertices[i]+1 || c.normal > 0 && c.normal != vertices[i]+1 {
			return false
		}
	}
	return len(r.uvs) == len(r.positions) || len(r.normals) == len(r.positions)
}

// sortPoints returns the vertex and corner of each point that is kept, ordered by vertex. It renumbers the triangles and lines to match.
func (r *reader) sortPoints() (vertices []int32, corners []corner) {
	points := r.points
	kept := func(i int) bool { return points.Used(i) || r.loose[i] }
	starts := make([]uint32, len(r.positions)+1)
	for i, vertex := range points.Vertices {
		if kept(i) {
			starts[vertex+1]++
		}
	}
	for v := range r.positions {
		starts[v+1] += starts[v]
	}
	vertices, corners = make([]int32, starts[len(r.positions)]), make([]corner, starts[len(r.positions)])
	newIndex := make([]uint32, len(points.Vertices))
	cloud := len(r.Triangles) == 0 && len(r.normals) == len(r.positions) // its normals go with its vertices
	for i, vertex := range points.Vertices {
		if kept(i) {
			c := points.Corners[i]
			if cloud && c.normal == 0 {
				c.normal = vertex + 1
			}
			newIndex[i] = starts[vertex]
			vertices[newIndex[i]], corners[newIndex[i]] = vertex, c
			starts[vertex]++
		}
	}
	for _, indices := range append([][]uint32{r.Triangles, r.segments}, r.paths...) {
		for k, i := range indices {
			indices[k] = newIndex[i]
		}
	}
	r.points = nil // so that it can be collected
	return vertices, corners
}

// pointNormals returns each point's vn, or else the angle-weighted mean of the faces of its smoothing group around its vertex.
// So a seam in uv, material or part is not a hard edge.
func (r *reader) pointNormals(g geometry.Geometry, vertices []int32, corners []corner) []vec.Vec3 {
	var normals []vec.Vec3
	if !r.missingNormals {
		normals = make([]vec.Vec3, g.Count)
	} else {
		computed, _ := meshes.SharedNormals(g, r.sharedNormals(vertices, corners)).Stored("N")
		normals = computed.Vec3s()
	}
	for i, c := range corners {
		if c.normal > 0 {
			normals[i] = r.normals[c.normal-1]
		}
	}
	return normals
}

// sharedNormals returns, for each point, the first point that must have the same normal.
func (r *reader) sharedNormals(vertices []int32, corners []corner) []int32 {
	smooth := make([]bool, r.groupCount+1)
	smooth[0] = true
	for _, group := range r.groups {
		smooth[-group] = true
	}
	shared, latest := table.Rows(len(vertices)), slices.Repeat([]int32{-1}, len(smooth))
	for i, c := range corners {
		if group := -c.normal; group >= 0 {
			if first := latest[group]; first >= 0 && (!smooth[group] || vertices[first] == vertices[i]) {
				shared[i] = first
			}
			latest[group] = shared[i]
		}
	}
	return shared
}

func pick[V any](corners []corner, value func(corner) V) []V {
	values := make([]V, len(corners))
	for i, c := range corners {
		values[i] = value(c)
	}
	return values
}

// linear decodes vertex colours in place. Scanners write them as integers up to 255.
func linear(colors []vec.Vec4) []vec.Vec4 {
	all, full := geometry.ColumnOf(colors).Floats, float32(1)
	if slices.Max(all) > 1 && !slices.ContainsFunc(all, func(x float32) bool { return x != float32(uint8(x)) }) {
		full = 255
	}
	for i, c := range colors {
		if c[3] > 1 {
			c[3] /= full
		}
		colors[i] = vec.Vec4{number.Linear(c[0] / full), number.Linear(c[1] / full), number.Linear(c[2] / full), c[3]}
	}
	return colors
}
