package meshes

import (
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/bulk"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// surfaceBytes is the size of a point with P, N and uv.
const surfaceBytes = 32

func surface(positions, normals []vec.Vec3, uv []vec.Vec2, triangles []uint32) geometry.Geometry {
	return geometry.Mesh(positions, triangles).With("N", geometry.ColumnOf(normals)).With("uv", geometry.ColumnOf(uv))
}

// Grid returns a centred plane that faces +Y, with at least 2 × 2 points in rows along X. uv increases with X and Z.
func Grid(b table.Budget, size vec.Vec2, across, down float64) (geometry.Geometry, error) {
	if err := (table.Size{Points: across * down, Triangles: 2 * (across - 1) * (down - 1), PointBytes: surfaceBytes}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	nx, nz := int(across), int(down)
	positions, normals, uv := bulk.Make[vec.Vec3](nx*nz), bulk.Make[vec.Vec3](nx*nz), bulk.Make[vec.Vec2](nx*nz)
	triangles := bulk.Make[uint32](6 * (nx - 1) * (nz - 1))
	place := func(i, n int, size float32) (fraction, at float32) {
		return float32(i) / float32(n-1), float32(float64(2*i-n+1) / float64(2*(n-1)) * float64(size))
	}
	us, xs := make([]float32, nx), make([]float32, nx)
	for i := range nx {
		us[i], xs[i] = place(i, nx, size[0])
	}
	parallel.For(nz, table.GrainFor(1, nx), func(start, end int) {
		for row := start; row < end; row++ {
			v, z := place(row, nz, size[1])
			for i, x := range xs {
				p, n, t := &positions[row*nx+i], &normals[row*nx+i], &uv[row*nx+i]
				p[0], p[1], p[2], n[0], n[1], n[2], t[0], t[1] = x, 0, z, 0, 1, 0, us[i], v
			}
			if row < nz-1 {
				Strip(triangles[6*row*(nx-1):], uint32((row+1)*nx), uint32(row*nx), nx-1)
			}
		}
	})
	return quads(surface(positions, normals, uv, triangles)), nil
}

// quads returns g with each pair of consecutive triangles as one polygon.
func quads(g geometry.Geometry) geometry.Geometry {
	g.Faces = table.Quads(len(g.Triangles) / 6)
	return g
}

// Strip writes the triangles of a row of quads between two rows of consecutive points. Seen from the front, the rows run to the
// right, and the one that starts at upper is on top.
func Strip(out []uint32, lower, upper uint32, quads int) {
	for out = out[:6*quads]; len(out) >= 6; out, lower, upper = out[6:], lower+1, upper+1 {
		out[0], out[1], out[2], out[3], out[4], out[5] = lower, lower+1, upper+1, lower, upper+1, upper
	}
}

// rectangles returns a rectangle for each pair of axes, right and up, moved out along its normal by depth times the size.
func rectangles(size vec.Vec3, depth float32, axes ...[2]vec.Vec3) geometry.Geometry {
	var positions, normals []vec.Vec3
	var uv []vec.Vec2
	triangles := make([]uint32, 6*len(axes))
	for k, a := range axes {
		normal := a[0].Cross(a[1]).Add(vec.Vec3{}) // the sum turns −0 into 0
		for _, corner := range [...]vec.Vec2{{0, 0}, {1, 0}, {0, 1}, {1, 1}} {
			p := normal.Scale(depth).Add(a[0].Scale(corner[0] - 0.5)).Add(a[1].Scale(corner[1] - 0.5))
			positions, normals, uv = append(positions, p.Mul(size)), append(normals, normal), append(uv, corner)
		}
		Strip(triangles[6*k:], uint32(4*k), uint32(4*k+2), 1)
	}
	return quads(surface(positions, normals, uv, triangles))
}

// Quad returns a centred rectangle in XY that faces +Z. uv increases with X and Y.
func Quad(size vec.Vec2) geometry.Geometry {
	return rectangles(vec.Vec3{size[0], size[1]}, 0, [2]vec.Vec3{{1, 0, 0}, {0, 1, 0}})
}

// boxAxes holds right and up for each face of a box: +X, −X, +Y, −Y, +Z and −Z.
var boxAxes = [][2]vec.Vec3{
	{{0, 0, -1}, {0, 1, 0}}, {{0, 0, 1}, {0, 1, 0}},
	{{1, 0, 0}, {0, 0, -1}}, {{1, 0, 0}, {0, 0, 1}},
	{{1, 0, 0}, {0, 1, 0}}, {{-1, 0, 0}, {0, 1, 0}},
}

var boxVertices = table.JoinCoincident(rectangles(vec.Vec3{1, 1, 1}, 0.5, boxAxes...)).Vertices

// Box returns a centred box. Each face has its own four points, and covers the whole uv square.
func Box(size vec.Vec3) geometry.Geometry {
	g := rectangles(size, 0.5, boxAxes...)
	g.Vertices = boxVertices
	return g
}

// Octahedron returns eight triangles on six points, which lie on the axes.
func Octahedron(radius float32) geometry.Geometry {
	return sphere(radius, []vec.Vec3{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
		[]uint32{0, 2, 4, 4, 2, 1, 1, 2, 5, 5, 2, 0, 4, 3, 0, 1, 3, 4, 5, 3, 1, 0, 3, 5})
}

// Icosphere returns a sphere of 20·4^levels triangles, with a point at each pole.
func Icosphere(b table.Budget, radius float32, levels int) (geometry.Geometry, error) {
	faces := 20 * math.Pow(4, float64(levels))
	if err := (table.Size{Points: faces/2 + 2, Triangles: faces, PointBytes: surfaceBytes}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	// Between the poles, ten points zigzag round two rings at a latitude of ±atan(1/2).
	const top, bottom = 10, 11
	directions := make([]vec.Vec3, 12)
	directions[top], directions[bottom] = vec.Vec3{0, 1, 0}, vec.Vec3{0, -1, 0}
	var triangles []uint32
	for i := range uint32(10) {
		sin, cos := math.Sincos(float64(i) * math.Pi / 5)
		directions[i] = vec.Vec3{float32(sin), 0.5 - float32(i%2), float32(cos)}.Unit()
		if next, after := (i+1)%10, (i+2)%10; i%2 == 0 {
			triangles = append(triangles, i, after, top, i, next, after)
		} else {
			triangles = append(triangles, after, i, bottom, i, after, next)
		}
	}
	g := geometry.Mesh(directions, triangles)
	for range levels {
		g = split(g, findEdges(g.Positions(), g.Triangles), 2)
		directions = g.Positions()
		for i := range directions {
			table.Normalize(&directions[i])
		}
	}
	return sphere(radius, directions, g.Triangles), nil
}

// sphere returns a mesh whose points are unit directions. uv.y increases from pole to pole. uv.x increases from +Z to −Z around
// both sides, so the map has no seam and needs no duplicated points.
func sphere(radius float32, directions []vec.Vec3, triangles []uint32) geometry.Geometry {
	positions, uv := make([]vec.Vec3, len(directions)), make([]vec.Vec2, len(directions))
	parallel.For(len(directions), table.Grain, func(start, end int) {
		for i := start; i < end; i++ {
			x, y, z := float64(directions[i][0]), float64(directions[i][1]), float64(directions[i][2])
			positions[i] = directions[i].Scale(radius)
			uv[i] = vec.Vec2{0.5, float32(0.5 + math.Atan2(y, math.Hypot(x, z))/math.Pi)}
			if x != 0 || z != 0 {
				uv[i][0] = float32(math.Atan2(math.Abs(x), z) / math.Pi)
			}
		}
	})
	return surface(positions, directions, uv, triangles)
}
