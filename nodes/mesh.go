package nodes

import (
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/vec"
)

type meshListIn struct {
	Positions []vec.Vec3 `port:"positions" default:"[[0, 0, 0], [1, 0, 0], [0, 1, 0]]" doc:"Lists the vertex positions."`
	Triangles [][]int    `port:"triangles" default:"[[0, 1, 2]]" doc:"Lists three indices into positions for each triangle, counter-clockwise as seen from the front."`
	Faces     [][]int    `port:"faces" doc:"Lists three or more indices for each polygon, in place of triangles. A polygon may be concave."`
}

var _ = add(graph.WithHandles(graph.Define("mesh.list", "Creates a mesh from lists of positions and faces. Positions that are equal are one vertex, with a hard edge between their faces.",
	func(c *graph.Context, in meshListIn) (geometryOut, error) {
		port, kind, lists := "triangles", "triangle", in.Triangles
		if len(in.Faces) > 0 {
			if len(lists) > 1 || len(lists) == 1 && !slices.Equal(lists[0], []int{0, 1, 2}) {
				return geometryOut{}, c.Errorf("faces", "give either faces or triangles; faces may list triangles too")
			}
			port, kind, lists = "faces", "face", in.Faces
		}
		var polygons topology.Polygons
		for k, list := range lists {
			if len(list) < 3 || len(list) > 3 && port == "triangles" {
				return geometryOut{}, c.Errorf(port, "%s %d needs three indices, such as [0, 1, 2], but has %d", kind, k, len(list))
			}
			loop := make([]uint32, len(list))
			for corner, i := range list {
				if i < 0 || i >= len(in.Positions) {
					return geometryOut{}, c.Errorf(port, "index %d in %s %d is out of range: there are %d positions, counted from 0", i, kind, k, len(in.Positions))
				}
				loop[corner] = uint32(i)
			}
			polygons.Add(loop)
		}
		g, err := topology.Fill(c, geometry.Points(in.Positions), polygons)
		return geometryResult(meshes.WithNormals(table.JoinCoincident(g)), err)
	}),
	graph.Handle{Position: "positions"}),
	"add", "vertices", "polygons", "custom mesh")

type meshGridIn struct {
	Size   vec.Vec2 `port:"size" default:"[1, 1]" range:"0.." slider:"0..100" doc:"Sets the size along X and Z, in metres."`
	Points vec.Vec2 `port:"points" default:"[10, 10]" range:"2.." slider:"2..200" doc:"Sets the number of vertices along X and Z."`
}

var _ = add(graph.Define("mesh.grid", "Creates a flat grid that is centred on the origin and faces +Y. uv increases with X and Z.",
	func(c *graph.Context, in meshGridIn) (geometryOut, error) {
		return geometryResult(meshes.Grid(c, in.Size, math.Floor(float64(in.Points[0])), math.Floor(float64(in.Points[1]))))
	}), "plane", "terrain", "ground", "floor", "heightfield", "landscape", "sheet")

type meshBoxIn struct {
	Size       vec.Vec3 `port:"size" default:"[1, 1, 1]" range:"0.." slider:"0..10" doc:"Sets the size along X, Y and Z, in metres."`
	Bevel      float32  `port:"bevel" default:"0" range:"0.." slider:"0..0.5" doc:"Sets the radius of the rounded edges, in metres."`
	BevelSteps int      `port:"bevelSteps" default:"1" range:"1.." slider:"1..8" doc:"Sets the number of segments in each half of a rounded edge."`
	uvOriginPort
}

var _ = add(graph.WithHandles(graph.Define("mesh.box", "Creates a box with hard or rounded edges, centred on the origin.",
	func(c *graph.Context, in meshBoxIn) (geometryOut, error) {
		if in.Bevel == 0 {
			return in.withUVOrigin(meshes.Box(in.Size), nil)
		}
		if most := min(in.Size[0], in.Size[1], in.Size[2]) / 2; in.Bevel > most {
			return geometryOut{}, c.Errorf("bevel", "a bevel of %v does not fit this box, which has room for %v", in.Bevel, most)
		}
		return in.withUVOrigin(meshes.BevelledBox(c, in.Size, in.Bevel, in.BevelSteps))
	}),
	graph.Handle{Shape: "box", Size: "size"}),
	"cube", "block", "brick", "cuboid")

type meshQuadIn struct {
	Size vec.Vec2 `port:"size" default:"[1, 1]" range:"0.." slider:"0..10" doc:"Sets the size along X and Y, in metres."`
	uvOriginPort
}

var _ = add(graph.Define("mesh.quad", "Creates a quad in the XY plane that is centred on the origin and faces +Z. uv.x increases with X.",
	func(_ *graph.Context, in meshQuadIn) (geometryOut, error) {
		return in.withUVOrigin(meshes.Quad(in.Size), nil)
	}), "plane", "rectangle", "square", "card")

type meshOctahedronIn struct {
	Radius float32 `port:"radius" default:"1" range:"0.." slider:"0..5" doc:"Sets the distance from the centre to each corner, in metres."`
}

var _ = add(graph.Define("mesh.octahedron", "Creates an octahedron of eight triangles that share six vertices. Its uv is mapped as in mesh.icosphere.",
	func(_ *graph.Context, in meshOctahedronIn) (geometryOut, error) {
		return geometryOut{meshes.Octahedron(in.Radius)}, nil
	}), "platonic solids", "diamond", "gem", "crystal")

type meshIcosphereIn struct {
	Radius       float32 `port:"radius" default:"1" range:"0.." slider:"0..5" doc:"Sets the radius, in metres."`
	Subdivisions int     `port:"subdivisions" default:"2" range:"0.." slider:"0..6" doc:"Sets the level of detail. Level 0 has 20 triangles, and each further level has four times as many."`
}

var _ = add(graph.WithHandles(graph.Define("mesh.icosphere",
	"Creates a sphere of nearly equal triangles. uv.y runs from pole to pole. uv.x runs from +Z to −Z around both sides, so there is no seam.",
	func(c *graph.Context, in meshIcosphereIn) (geometryOut, error) {
		return geometryResult(meshes.Icosphere(c, in.Radius, in.Subdivisions))
	}),
	graph.Handle{Shape: "sphere", Radius: "radius"}),
	"ico sphere", "ball", "geodesic", "platonic solids", "rock")
