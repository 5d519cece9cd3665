package hull

import (
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// pointBytes is about the working memory for each point, when all of them are on the hull.
const pointBytes = 600

// Mesh returns the hull of g's points, with their attributes and materials. Unless it is smooth, each face has its own points.
func Mesh(b table.Budget, g geometry.Geometry, smooth bool) (geometry.Geometry, error) {
	if err := (table.Size{Points: float64(g.Count), PointBytes: pointBytes}).Check(b); err != nil {
		return geometry.Geometry{}, err
	}
	positions := g.Positions()
	h := Of(positions)
	smooth = smooth && !h.Flat
	var rows []int32
	var normals []vec.Vec3
	var normal vec.Vec3
	places, start := make([]int, g.Count), 0 // each point's latest row plus 1, and the first row of the face
	for k, point := range h.Triangles {
		if !smooth && k%3 == 0 && (k == 0 || h.Faces[k/3] != h.Faces[k/3-1]) {
			a := spatial.Widen(positions[point])
			n := spatial.Widen(positions[h.Triangles[k+1]]).Sub(a).Cross(spatial.Widen(positions[h.Triangles[k+2]]).Sub(a))
			start, normal = len(rows), n.Scale(1/(max(n.X, -n.X, n.Y, -n.Y, n.Z, -n.Z)+1e-300)).Narrow().Unit()
		}
		if places[point] <= start {
			rows, normals = append(rows, int32(point)), append(normals, normal)
			places[point] = len(rows)
		}
		h.Triangles[k] = uint32(places[point] - 1)
	}
	out := table.Gather(table.Only(g, "id", "N"), rows)
	out.Triangles, out.Faces, out.Vertices = h.Triangles, h.Faces, table.VerticesOf(rows)
	if smooth {
		return meshes.RecomputeNormals(out), nil
	}
	return out.With("N", geometry.ColumnOf(normals)), nil
}
