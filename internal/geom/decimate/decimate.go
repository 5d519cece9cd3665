package decimate

import (
	"slices"
	"strings"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// A Goal says when to stop.
type Goal struct {
	Triangles int
	Distance  float32 // the farthest that a vertex of the input may lie from the result; negative for no limit
	Locked    []int32 // for each point, 1 if it must stay; may be nil
}

// Decimate returns g with at most the goal's triangles, unless its distance or locks prevent that. A closed mesh stays closed,
// and a manifold one stays manifold. Handles and holes go only if the count cannot be reached with them.
// Triangles that are not finite are dropped, curves are kept, and ids are renumbered.
func Decimate(b table.Budget, g geometry.Geometry, goal Goal) (geometry.Geometry, error) {
	if len(g.Triangles) <= 3*goal.Triangles {
		return g, nil
	}
	if err := b.Reserve(28*float64(len(g.Triangles)) + 118*float64(g.Count)); err != nil {
		return g, err
	}
	var locked []int32
	if len(goal.Locked) > 0 {
		locked = make([]int32, len(g.Triangles))
		for h, point := range g.Triangles {
			locked[h] = goal.Locked[point]
		}
	}
	g = oneMaterialPerTriangle(g)
	m := mesh{positions: g.Positions(), triangles: g.Triangles, vertices: table.Vertices(g), locked: locked}
	// A hard edge is no seam, since the quadrics hold it anyway. Otherwise a flat-shaded mesh could not be reduced.
	m.attributes = table.Only(g, "P", "N", "id", "tangent").Attributes
	for _, a := range g.Attributes {
		if a.Type == geometry.Vec2 && strings.HasPrefix(a.Name, "uv") {
			m.uvs = append(m.uvs, a.Vec2s())
		}
	}
	s, err := simplify(b, m, goal.Triangles, goal.Distance)
	if err != nil {
		return g, err
	}
	return s.result(g), nil
}

// oneMaterialPerTriangle splits points so that all three of a triangle have its material, which is that of its first.
func oneMaterialPerTriangle(g geometry.Geometry) geometry.Geometry {
	materials, ok := g.Stored(geometry.MaterialIndex)
	if !ok {
		return g
	}
	own := make([]int32, len(g.Triangles))
	for h := range own {
		own[h] = materials.Ints[g.Triangles[h-h%3]]
	}
	return table.WithCorners(g, geometry.MaterialIndex, geometry.Column{Type: geometry.Int, Ints: own})
}

// result returns the triangles that are left, in their old order, with a point for each vertex and set of attributes.
func (s *surface) result(g geometry.Geometry) geometry.Geometry {
	var left []int32
	for t, source := range s.source {
		if source >= 0 && s.origin[3*t] >= 0 {
			left = append(left, int32(t))
		}
	}
	slices.SortStableFunc(left, func(a, b int32) int { return int(s.source[a] - s.source[b]) })
	old, wedges := g.Positions(), s.wedges
	normals, _ := g.Stored("N")
	var starts, members []int32
	var rows, vertices, sources []int32
	var positions []vec.Vec3
	var triangles []uint32
	type corner struct {
		vertex, wedge int32
		normal        vec.Vec3
	}
	points := make(map[corner]uint32, len(left))
	for _, t := range left {
		a := s.at[s.origin[3*t]]
		n := s.at[s.origin[3*t+1]].sub(a).cross(s.at[s.origin[3*t+2]].sub(a))
		for k := range int32(3) {
			v, row := s.origin[3*t+k], s.wedge[3*t+k]
			if was := g.Triangles[3*s.source[t]+k]; wedges[was] == row {
				row = int32(was)
			} else if normals.Floats != nil { // At a hard edge, the corner takes the normal that suits its triangle best.
				if starts == nil {
					starts, members = table.Buckets(wedges, g.Count)
				}
				facing := vec.Vec3{n.x, n.y, n.z}
				for _, other := range members[starts[row]:starts[row+1]] {
					if normals.Vec3s()[other].Dot(facing) > normals.Vec3s()[row].Dot(facing) {
						row = other
					}
				}
			}
			key := corner{vertex: v, wedge: wedges[row]}
			if normals.Floats != nil {
				key.normal = normals.Vec3s()[row]
			}
			point, ok := points[key]
			if !ok {
				at := s.at[v].scale(1 / s.scale)
				point = uint32(len(rows))
				points[key], rows, vertices, positions = point, append(rows, row), append(vertices, v), append(positions, vec.Vec3{at.x, at.y, at.z})
			}
			triangles = append(triangles, point)
		}
		sources = append(sources, s.source[t])
	}
	curves := slices.Clone(g.Curves)
	for k, c := range g.Curves {
		curves[k].Start = int32(len(rows))
		for i := c.Start; i < c.Start+c.Count; i++ {
			rows, vertices, positions = append(rows, i), append(vertices, int32(len(s.vertices)+len(rows))), append(positions, old[i])
		}
	}
	out := table.Gather(g.Without("id"), rows).With("P", geometry.ColumnOf(positions))
	out.Triangles, out.Curves, out.Vertices = triangles, curves, table.VerticesOf(vertices)
	if g = g.Fitted(); len(g.FaceAttributes) > 0 {
		for i, t := range sources {
			sources[i] = table.FaceOf(g.Faces, int(t))
		}
		out.FaceAttributes = table.Gather(table.FaceTable(g), sources).Attributes
	}
	return out
}
