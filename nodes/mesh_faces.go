package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
)

// facesWith realises the mesh at the port geometry, and evaluates a field on each of its faces.
func facesWith(c *graph.Context, g geometry.Geometry, f field.Field) (geometry.Geometry, geometry.Column, error) {
	m, err := topologyAt(c, g)
	if err != nil {
		return g, geometry.Column{}, err
	}
	column, err := evalOrEmpty(c, m.FacePoints(), f)
	return m.Geometry, column, err
}

// topologyAt realises the mesh at the port geometry, and finds its faces and edges.
func topologyAt(c *graph.Context, g geometry.Geometry) (*topology.Mesh, error) {
	g, err := surfaceAt(c, "geometry", g)
	if err == nil {
		err = c.Reserve(float64(len(g.Triangles)) / 2 * float64(table.PointBytes(g.Attributes)+64))
	}
	if err != nil {
		return nil, err
	}
	return topology.Of(c, g)
}

// evalOrEmpty is Eval that does not mind which attributes are missing where there are no elements.
func evalOrEmpty(c *graph.Context, g geometry.Geometry, f field.Field) (geometry.Column, error) {
	if g.Count == 0 {
		return geometry.Column{}, nil
	}
	return c.Eval(g, f)
}

type meshDeleteIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the mesh to delete from. Its curves and loose points stay."`
	Select   field.Bool        `port:"select" default:"false" doc:"Is true for the elements to delete."`
	Over     string            `port:"over" default:"faces" choices:"faces edges" doc:"Chooses where select is evaluated. Deleting an edge deletes the faces on both sides of it."`
}

var _ = add(graph.Define("mesh.delete", "Deletes the faces that a field selects, like a blast. Points that only those faces used are deleted too, and the others keep their ids.",
	func(c *graph.Context, in meshDeleteIn) (geometryOut, error) {
		g, selected, err := selectFaces(c, in.Geometry, in.Select, in.Over)
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(meshes.WithoutFaces(c, g, selected))
	}), "blast", "delete geometry", "delete faces", "remove")

// selectFaces returns the realised mesh, and 1 for each face that a field selects or that has a selected edge.
func selectFaces(c *graph.Context, g geometry.Geometry, f field.Bool, over string) (geometry.Geometry, []int32, error) {
	if over == "faces" {
		g, column, err := facesWith(c, g, f)
		return g, column.Ints, err
	}
	m, err := topologyAt(c, g)
	if err != nil {
		return g, nil, err
	}
	edges, err := evalOrEmpty(c, m.EdgePoints(), f)
	if err != nil {
		return g, nil, err
	}
	selected := make([]int32, m.Len())
	for corner, edge := range m.Edge {
		selected[m.Face[corner]] |= edges.Ints[edge]
	}
	return m.Geometry, selected, nil
}

type meshSeparateIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the mesh to separate."`
	Select   field.Bool        `port:"select" default:"true" doc:"Is true for the elements that go to the output geometry."`
	Over     string            `port:"over" default:"faces" choices:"faces edges" doc:"Chooses where select is evaluated. An edge selects the faces on both sides of it."`
}

type meshSeparateOut struct {
	Geometry geometry.Geometry `port:"geometry" doc:"Holds the selected faces."`
	Rest     geometry.Geometry `port:"rest" doc:"Holds the other faces, and any curves and loose points."`
}

var _ = add(graph.Define("mesh.separate", "Splits a mesh in two by a field on its faces. Both parts keep their attributes, materials and point ids.",
	func(c *graph.Context, in meshSeparateIn) (out meshSeparateOut, _ error) {
		g, selected, err := selectFaces(c, in.Geometry, in.Select, in.Over)
		if err == nil {
			out.Geometry, err = meshes.OnlyFaces(c, g, selected)
		}
		if err == nil {
			out.Rest, err = meshes.WithoutFaces(c, g, selected)
		}
		return out, err
	}), "split", "separate geometry", "selection")

type meshDissolveIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the mesh whose faces to join."`
	Select   field.Bool        `port:"select" default:"\"@angle < 0.001 && !@seam\"" doc:"Is true for the edges to dissolve. The default chooses those between faces that lie in one plane."`
	Quads    bool              `port:"quads" default:"false" doc:"Only joins pairs of triangles into convex quads, starting with the longest edges."`
}

var _ = add(graph.Define("mesh.dissolve", "Joins faces into larger polygons by dissolving the edges between them. No point or triangle changes, and each polygon takes the attributes of its first face.",
	func(c *graph.Context, in meshDissolveIn) (geometryOut, error) {
		m, err := topologyAt(c, in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		selected, err := evalOrEmpty(c, m.EdgePoints(), in.Select)
		if err != nil {
			return geometryOut{}, err
		}
		return geometryOut{meshes.Dissolve(m, selected.Ints, in.Quads)}, nil
	}), "limited dissolve", "tris to quads", "remove shared edges", "n-gon")
