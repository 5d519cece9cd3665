package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/instances"
)

type instanceIn struct {
	Geometry geometry.Geometry   `port:"geometry,required,live,pointwise" doc:"Takes the points to instance on. Their @P, @orient and @scale give each instance its transform."`
	Mesh     []geometry.Geometry `port:"mesh,required" doc:"Takes the geometry to instance, or a list of geometries to choose from."`
	Variant  field.Int           `port:"variant" default:"0" doc:"Chooses each point's mesh from the list, counted from 0. The index wraps around, so @id cycles through the list."`
	Unpack   bool                `port:"unpack" default:"false" doc:"Uses the meshes that the mesh port itself instances as the list, such as the pieces from mesh.fracture."`
}

var _ = add(graph.Define("geometry.instance", "Instances a mesh at each point, like copy to points, without copying its data. The material can read each point's @color and @data0 to @data3.",
	func(c *graph.Context, in instanceIn) (geometryOut, error) {
		if len(in.Mesh) == 0 {
			return geometryOut{}, c.Errorf("mesh", "the list of meshes is empty")
		}
		if in.Unpack {
			if in.Mesh = placedBy(in.Mesh); len(in.Mesh) == 0 {
				return geometryOut{}, nil
			}
		}
		return geometryResult(c.Instance(in.Geometry, in.Mesh, in.Variant))
	}), "copy to points", "instance on points", "duplicate", "clone", "array", "copy")

// placedBy returns each geometry's prototypes, or itself if it has points but no prototypes.
func placedBy(list []geometry.Geometry) (placed []geometry.Geometry) {
	for _, g := range list {
		if placed = append(placed, g.Prototypes...); len(g.Prototypes) == 0 && g.Count > 0 {
			placed = append(placed, g)
		}
	}
	return placed
}

type realizeIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes instances, which may be nested. Any other geometry passes through."`
}

var _ = add(graph.Define("geometry.realize",
	"Converts instances into one real mesh. Each copy is tinted by its point's @color and takes its @data0 to @data3. It also takes any other attribute of the point that the mesh lacks.",
	func(c *graph.Context, in realizeIn) (geometryOut, error) {
		return geometryResult(instances.Realize(c, in.Geometry))
	}), "realize instances", "realise", "unpack", "flatten", "make real")
