package nodes

import (
	"errors"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/boolean"
	"github.com/procgen/procgen/internal/geom/hull"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/vec"
)

type meshBooleanIn struct {
	Geometry  geometry.Geometry `port:"geometry,required" doc:"Takes a closed mesh. Shells and instances that overlap count as their union."`
	With      geometry.Geometry `port:"with,required" doc:"Takes the other closed mesh, such as all the cutters at once. Its faces keep their own attributes and materials."`
	Operation string            `port:"operation" default:"difference" choices:"difference union intersection" doc:"Chooses what to keep: geometry less with, both together, or only where they overlap."`
}

var operations = map[string]boolean.Operation{"difference": boolean.Difference, "union": boolean.Union, "intersection": boolean.Intersection}

var _ = add(graph.Define("mesh.boolean", "Subtracts, joins or intersects closed meshes, and keeps their faces, UVs and materials.",
	func(c *graph.Context, in meshBooleanIn) (out geometryOut, err error) {
		ports, sides := [2]string{"geometry", "with"}, [2]geometry.Geometry{in.Geometry, in.With}
		for k, port := range ports {
			if sides[k], err = surfaceAt(c, port, sides[k]); err != nil {
				return out, err
			}
		}
		var solids [2]*boolean.Solid
		var faults [2]error
		parallel.For(2, 1, func(k, _ int) { solids[k], faults[k] = boolean.New(c, sides[k]) })
		for k, port := range ports {
			if faults[k] != nil {
				return out, locateMeshError(c, port, faults[k])
			}
		}
		out.Geometry, err = boolean.Combine(c, operations[in.Operation], solids[0], solids[1])
		return out, err
	}), "csg", "subtract", "difference", "union", "intersect", "hole")

// locateMeshError reports a fault of an input mesh at its port.
func locateMeshError(c *graph.Context, port string, err error) error {
	if _, ok := errors.AsType[boolean.MeshError](err); ok {
		return c.Errorf(port, "%v", err)
	}
	return err
}

type meshCutIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes a mesh, which may be open."`
	Origin   vec.Vec3          `port:"origin" default:"[0, 0, 0]" doc:"Sets a point on the plane."`
	Normal   vec.Vec3          `port:"normal" default:"[0, 1, 0]" doc:"Sets the direction that is above the plane."`
	Keep     string            `port:"keep" default:"above" choices:"above below" doc:"Chooses the side of the plane to keep."`
	Caps     bool              `port:"caps" default:"true" doc:"Fills each closed outline of the cut. @cap is true on those faces, whose uv is in metres."`
}

var _ = add(graph.WithHandles(graph.Define("mesh.cut", "Clips a mesh by a plane, and caps the cut.",
	func(c *graph.Context, in meshCutIn) (out geometryOut, _ error) {
		switch {
		case in.Normal == vec.Vec3{} || !number.Finite(in.Normal[:]...):
			return out, c.Errorf("normal", "the plane's normal must be a direction, not %v", in.Normal)
		case !number.Finite(in.Origin[:]...):
			return out, c.Errorf("origin", "the plane's origin must be a position, not %v", in.Origin)
		case in.Keep == "below":
			in.Normal = in.Normal.Scale(-1)
		}
		g, err := surfaceAt(c, "geometry", in.Geometry)
		if err == nil {
			out.Geometry, err = boolean.Cut(c, g, in.Origin, in.Normal, in.Caps)
		}
		return out, locateMeshError(c, "geometry", err)
	}),
	graph.Handle{Shape: "plane", Position: "origin", Direction: "normal"}),
	"clip", "bisect", "slice", "knife")

type meshHullIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes points, curves, meshes or instances."`
	Smooth   bool              `port:"smooth" default:"false" doc:"Gives the hull smooth normals, and one point for each vertex. Otherwise each face is flat."`
}

var _ = add(graph.Define("mesh.hull", "Makes the convex hull of all the points, which keep their attributes.",
	func(c *graph.Context, in meshHullIn) (out geometryOut, _ error) {
		g, err := instances.Realize(c, in.Geometry)
		if err == nil {
			out.Geometry, err = hull.Mesh(c, g, in.Smooth)
		}
		if err == nil && g.Count > 0 && out.Geometry.Count == 0 {
			c.Warnf("geometry", "these points are all in one line, so they have no hull")
		}
		return out, err
	}), "convex hull", "shrinkwrap", "collision mesh")
