package meshes

import (
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// CuspNormals returns g with normals that are smooth across each edge whose triangles differ by at most the angle, and hard
// across the others. An edge may be smooth even if it lies on a seam. A point that needs several normals is
// duplicated at the end of the table, and ids are then renumbered. Triangles are weighted by their angle at the point.
func CuspNormals(b table.Budget, g geometry.Geometry, angle float32) (geometry.Geometry, error) {
	return cuspNormals(b, g, angle, nil)
}

// cuspNormals also makes some edges hard, whatever their angle.
func cuspNormals(b table.Budget, g geometry.Geometry, angle float32, hard Creases) (geometry.Geometry, error) {
	if len(g.Triangles) == 0 {
		return g, nil
	}
	if err := b.Reserve(float64(len(g.Triangles))*(edgeBytes+24) + 40*float64(g.Count)); err != nil {
		return geometry.Geometry{}, err
	}
	g = WithNormals(g)
	faces, weights := faceNormals(g.Positions(), g.Triangles)
	next := fans(g, faces, angle, hard)

	old, _ := g.Stored("N")
	normals, triangles := slices.Clone(old.Vec3s()), slices.Clone(g.Triangles)
	rows := table.Rows(g.Count)
	lastFan, copyInFan := make([]int32, g.Count), make([]uint32, g.Count)
	for first := range int32(len(next)) {
		if next[first] < 0 || faces[first/3] == (vec.Vec3{}) {
			continue
		}
		normal := faces[first/3].Scale(weights[first])
		for corner := next[first]; corner != first; corner = next[corner] {
			normal = normal.Add(faces[corner/3].Scale(weights[corner]))
		}
		if !table.Normalize(&normal) {
			normal = faces[first/3]
		}
		for corner := first; next[corner] >= 0; corner, next[corner] = next[corner], -1 {
			point := g.Triangles[corner]
			if lastFan[point] == 0 {
				normals[point], copyInFan[point] = normal, point
			} else if lastFan[point] != first+1 {
				copyInFan[point] = uint32(len(rows))
				rows, normals = append(rows, int32(point)), append(normals, normal)
			}
			lastFan[point], triangles[corner] = first+1, copyInFan[point]
		}
	}
	out, err := withDoubles(b, g.Without("N"), rows, triangles)
	return out.With("N", geometry.ColumnOf(normals)), err
}

// withDoubles returns g with some points duplicated. rows lists g's own points and then the duplicates, and the triangles index
// that list.
func withDoubles(b table.Budget, g geometry.Geometry, rows []int32, triangles []uint32) (geometry.Geometry, error) {
	if len(rows) == g.Count {
		return g, nil
	}
	if err := (table.Size{Points: float64(len(rows)), PointBytes: table.PointBytes(g.Attributes) + 16}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	out := table.WithShape(table.Gather(g.Without("id"), rows), g)
	out.Triangles, out.Vertices = triangles, table.GatherVertices(g, rows)
	return out, nil
}

// faceNormals returns each triangle's unit normal, or zero if it has no area, and its angle at each corner.
func faceNormals(positions []vec.Vec3, triangles []uint32) (faces []vec.Vec3, angles []float32) {
	faces, angles = make([]vec.Vec3, len(triangles)/3), make([]float32, len(triangles))
	parallel.For(len(faces), table.Grain/4, func(start, end int) {
		for k := start; k < end; k++ {
			a, b, c := positions[triangles[3*k]], positions[triangles[3*k+1]], positions[triangles[3*k+2]]
			ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
			normal := ab.Cross(bc)
			area := float64(normal.Length())
			if table.Normalize(&normal) {
				atA, atB := math.Atan2(area, -float64(ab.Dot(ca))), math.Atan2(area, -float64(bc.Dot(ab)))
				faces[k], angles[3*k], angles[3*k+1], angles[3*k+2] = normal, float32(atA), float32(atB), float32(math.Pi-atA-atB)
			}
		}
	})
	return faces, angles
}

// fans links into a ring each set of corners that meet at one vertex and are joined by smooth edges.
func fans(g geometry.Geometry, faces []vec.Vec3, angle float32, hard Creases) (next []int32) {
	shut := welded(g.Triangles, table.Vertices(g))
	e := findEdges(g.Positions(), shut)
	next, sets := table.Rows(len(shut)), table.Sets(table.Rows(len(shut)))
	join := func(a, b int) {
		if sets.Join(int32(a), int32(b)) {
			next[a], next[b] = next[b], next[a]
		}
	}
	const rounding = 1e-6
	least := float32(math.Cos(min(float64(angle), math.Pi)) - rounding)
	seen := make([]int32, len(e.ends)) // a corner before the edge, plus 1
	for corner, edge := range e.after {
		if faces[corner/3] == (vec.Vec3{}) || hard[edgeKey(int32(shut[corner]), int32(shut[nextCorner(corner)]))] > 0 {
			continue
		}
		if other := int(seen[edge]) - 1; other >= 0 && faces[corner/3].Dot(faces[other/3]) >= least {
			a, b := other, nextCorner(other)
			if shut[a] != shut[corner] {
				a, b = b, a
			}
			join(corner, a)
			join(nextCorner(corner), b)
		}
		seen[edge] = int32(corner) + 1
	}
	return next
}
