package meshes

import (
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/model/table"
	"github.com/procgen/procgen/internal/parallel"
	"github.com/procgen/procgen/internal/spatial"
	"github.com/procgen/procgen/vec"
)

// Weld returns g with each point merged into the first that stays within a distance of it, and without the triangles
// that collapse. Curves' points all stay.
func Weld(b table.Budget, g geometry.Geometry, distance float32) (geometry.Geometry, error) {
	if err := b.Reserve(32*float64(g.Count) + 4*float64(len(g.Triangles))); err != nil {
		return geometry.Geometry{}, err
	}
	positions, first, keep := g.Positions(), slices.Repeat([]int32{-1}, g.Count), make([]int32, g.Count)
	tree := spatial.NewTree(positions)
	for i, p := range positions {
		if first[i] < 0 {
			first[i], keep[i] = int32(i), 1
			tree.Within(p, distance, func(other int, _ float32) {
				if first[other] < 0 {
					first[other] = int32(i)
				}
			})
		}
	}
	for _, c := range g.Curves {
		for i := range c.Count {
			keep[c.Start+i] = 1
		}
	}
	shut := welded(g.Triangles, first)
	g.Triangles = shut[:0]
	for t := range slices.Chunk(shut, 3) {
		if t[0] != t[1] && t[1] != t[2] && t[2] != t[0] {
			g.Triangles = append(g.Triangles, t...)
		}
	}
	out, err := table.Filter(b, g, keep, false)
	return RenewNormals(out), err
}

// Smooth returns g with each point drawn toward the mean of its neighbours so many times, by its strength from 0 to 1.
// Points at one position move as one, and open borders stay. With keepVolume each pass is followed by a slightly larger one
// the other way (Taubin, "A Signal Processing Approach to Fair Surface Design", 1995).
func Smooth(b table.Budget, g geometry.Geometry, strength []float32, passes int, keepVolume bool) (geometry.Geometry, error) {
	if err := b.Reserve(64*float64(g.Count) + (edgeBytes+16)*float64(len(g.Triangles))); err != nil || len(g.Triangles) == 0 {
		return g, err
	}
	first := coincident(g.Positions())
	e := findEdges(g.Positions(), welded(g.Triangles, first))
	uses, pinned, neighbours := make([]int32, len(e.ends)), make([]bool, g.Count), make([][]int32, g.Count)
	for _, edge := range e.after {
		uses[edge]++
	}
	for edge, ends := range e.ends {
		for k, end := range ends {
			neighbours[end], pinned[end] = append(neighbours[end], ends[1-k]), pinned[end] || uses[edge] == 1
		}
	}
	factors := []float32{0.5}
	if keepVolume {
		factors = append(factors, -0.53)
	}
	before, after := slices.Clone(g.Positions()), make([]vec.Vec3, g.Count)
	for pass := range passes * len(factors) {
		if err := b.Reserve(0); err != nil {
			return geometry.Geometry{}, err
		}
		parallel.For(g.Count, table.Grain/4, func(start, end int) {
			for i := start; i < end; i++ {
				k := first[i]
				var sum vec.Vec3
				for _, other := range neighbours[k] {
					sum = sum.Add(before[other].Sub(before[k]))
				}
				if after[i] = before[k]; !pinned[k] && len(neighbours[k]) > 0 {
					after[i] = before[k].Add(sum.Scale(factors[pass%len(factors)] * strength[k] / float32(len(neighbours[k]))))
				}
			}
		})
		before, after = after, before
	}
	return CuspNormals(b, g.With("P", geometry.ColumnOf(before)), math.Pi)
}

// ProjectUV returns g with uv from where each point is in a box of size 1 at the origin: "planar" from above, "box" from
// the side that a triangle most faces, or "cylindrical" or "spherical" round Y. A point that needs several is doubled at the
// end of the table, and then ids start afresh.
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
	index, _ := g.Lookup("index")
	rows, triangles, doubles := slices.Clip(index.Ints), slices.Clone(g.Triangles), map[[3]uint32]uint32{}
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
	if len(rows) > g.Count {
		if err := (table.Size{Points: float64(len(rows)), PointBytes: table.PointBytes(g.Attributes)}).Reserve(b); err != nil {
			return geometry.Geometry{}, err
		}
		out := table.Gather(g.Without("id"), rows)
		out.Triangles, out.Curves = triangles, g.Curves
		g = out
	}
	return g.With("uv", geometry.ColumnOf(uv)), nil
}

// unwrap stops a triangle's uv.x from running back round across the seam, and gives a corner on the axis that of the others.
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
