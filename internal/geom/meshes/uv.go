package meshes

import (
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// ProjectUV returns g with uv projected from each point's position in a unit box at the origin. "planar" projects from above,
// and "box" from the side that each triangle faces most. "cylindrical" and "spherical" wrap around Y. A point that needs several
// uvs is duplicated at the end of the table, and ids are then renumbered.
func ProjectUV(b table.Budget, g geometry.Geometry, places []vec.Vec3, mode string) (geometry.Geometry, error) {
	if err := b.Reserve(16*float64(g.Count) + 24*float64(len(g.Triangles))); err != nil {
		return geometry.Geometry{}, err
	}
	const top = 2
	round := mode == "cylindrical" || mode == "spherical"
	project := func(p vec.Vec3, side int) vec.Vec2 {
		if !round {
			return vec.Vec2{0.5 + p.Dot(boxAxes[side][0]), 0.5 + p.Dot(boxAxes[side][1])}
		}
		x, y, z := float64(p[0]), float64(p[1]), float64(p[2])
		if mode == "spherical" {
			y = math.Atan2(y, math.Hypot(x, z)) / math.Pi
		}
		return vec.Vec2{float32(math.Mod(math.Atan2(x, z)/(2*math.Pi)+1, 1)), float32(0.5 + y)}
	}
	uv, used := make([]vec.Vec2, g.Count), make([]bool, g.Count)
	parallel.For(g.Count, table.Grain, func(start, end int) {
		for i := start; i < end; i++ {
			uv[i] = project(places[i], top)
		}
	})
	if mode == "planar" {
		return g.With("uv", geometry.ColumnOf(uv)), nil
	}
	rows, triangles, doubles := table.Rows(g.Count), slices.Clone(g.Triangles), map[[3]uint32]uint32{}
	normals, _ := faceNormals(g.Positions(), g.Triangles)
	for k, n := range normals {
		t, facing := triangles[3*k:3*k+3], []float32{n[0], -n[0], n[1], -n[1], n[2], -n[2]}
		side := slices.Index(facing, slices.Max(facing))
		corners := [3]vec.Vec2{project(places[t[0]], side), project(places[t[1]], side), project(places[t[2]], side)}
		if round {
			unwrap(&corners, [3]vec.Vec3{places[t[0]], places[t[1]], places[t[2]]})
		}
		for c, point := range t {
			if !used[point] || uv[point] == corners[c] {
				uv[point], used[point] = corners[c], true
				continue
			}
			key := [3]uint32{point, math.Float32bits(corners[c][0]), math.Float32bits(corners[c][1])}
			if doubles[key] == 0 {
				doubles[key], rows, uv = uint32(len(rows)), append(rows, int32(point)), append(uv, corners[c])
			}
			t[c] = doubles[key]
		}
	}
	out, err := withDoubles(b, g.Without("uv"), rows, triangles)
	return out.With("uv", geometry.ColumnOf(uv)), err
}

// unwrap keeps a triangle's uv.x continuous across the seam. A corner on the axis takes its uv.x from the other corners.
func unwrap(uv *[3]vec.Vec2, places [3]vec.Vec3) {
	pole := slices.IndexFunc(places[:], func(p vec.Vec3) bool { return p[0] == 0 && p[2] == 0 })
	if pole >= 0 {
		uv[pole][0] = uv[(pole+1)%3][0]
	}
	most := max(uv[0][0], uv[1][0], uv[2][0])
	for c := range uv {
		if most-uv[c][0] > 0.5 {
			uv[c][0]++
		}
	}
	if pole >= 0 {
		uv[pole][0] = (uv[(pole+1)%3][0] + uv[(pole+2)%3][0]) / 2
	}
}
