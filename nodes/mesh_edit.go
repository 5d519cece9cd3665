package nodes

import (
	"slices"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

type meshExtrudeIn struct {
	Geometry   geometry.Geometry `port:"geometry,required" doc:"Takes the mesh to extrude. Any other geometry is dropped."`
	Select     field.Bool        `port:"select" default:"true" doc:"Chooses the faces to extrude. This node's fields are evaluated once for each face: @P is the face's centre, and it also has @N, @area and the other values of a face. It has @cap and @side if an earlier node wrote them."`
	Distance   field.Float       `port:"distance" default:"0.2" slider:"-2..2" doc:"Sets how far a face moves out, in metres."`
	Direction  field.Vec3        `port:"direction" doc:"Gives the direction to extrude in. Without it, each face moves along its normal."`
	Individual bool              `port:"individual" default:"false" doc:"Extrudes each face separately. Otherwise adjacent selected faces are extruded as one region."`
	Back       bool              `port:"back" default:"false" doc:"Also keeps the original faces, reversed, which turns an open surface into a solid."`
}

var _ = add(graph.Define("mesh.extrude", "Extrudes faces. @cap is true on the moved faces, and @side is true on the new side faces.",
	func(c *graph.Context, in meshExtrudeIn) (geometryOut, error) {
		return extrude(c, in.Geometry, meshes.Extrusion{Individual: in.Individual, Back: in.Back}, in.Select, in.Distance, field.Float{}, in.Direction)
	}), "polyextrude", "extrude mesh", "push", "pull")

type meshInsetIn struct {
	Geometry   geometry.Geometry `port:"geometry,required" doc:"Takes the mesh whose faces to inset. Any other geometry is dropped."`
	Select     field.Bool        `port:"select" default:"true" doc:"Chooses the faces to inset. This node's fields are evaluated once for each face, as in mesh.extrude."`
	Distance   field.Float       `port:"distance" default:"0.1" slider:"0..1" doc:"Sets the width of the border, in metres. Where a flat face is too narrow for it, the borders meet in a ridge, and the inner face splits or vanishes."`
	Depth      field.Float       `port:"depth" default:"0" slider:"-1..1" doc:"Also moves the inner face out by this many metres, so the border slopes by depth / distance. With a large distance, this makes a hip roof."`
	Individual bool              `port:"individual" default:"true" doc:"Insets each face separately. Otherwise adjacent selected faces are inset as one region."`
}

var _ = add(graph.Define("mesh.inset", "Insets faces, which leaves a border around each. @cap is true on the inner faces, and @side is true on the borders.",
	func(c *graph.Context, in meshInsetIn) (geometryOut, error) {
		return extrude(c, in.Geometry, meshes.Extrusion{Individual: in.Individual}, in.Select, in.Depth, in.Distance, field.Vec3{})
	}), "inset faces", "polyextrude", "panel", "border", "roof")

func extrude(c *graph.Context, g geometry.Geometry, e meshes.Extrusion, selected field.Bool, depth, inset field.Float, direction field.Vec3) (geometryOut, error) {
	g, err := surfaceAt(c, "geometry", g)
	if err != nil {
		return geometryOut{}, err
	}
	faces, err := meshes.FacesOf(c, g)
	if err != nil {
		return geometryOut{}, err
	}
	columns, err := evalAll(c, faces.Centres, selected, depth, inset, direction)
	if err != nil {
		return geometryOut{}, err
	}
	if e.Selected, e.Depth, e.Inset = columns[0].Ints, columns[1].Floats, columns[2].Floats; field.Given(direction) {
		e.Direction = columns[3].Vec3s()
	}
	if field.Given(inset) {
		return geometryResult(faces.Inset(c, e))
	}
	return geometryResult(faces.Extrude(c, e))
}

type meshWeldIn struct {
	Geometry  geometry.Geometry `port:"geometry,required" doc:"Takes a mesh, or loose points."`
	Distance  float32           `port:"distance" default:"0.0001" range:"0.." slider:"0..0.5" doc:"Sets how close points must be to merge, in metres. They merge into the first of them."`
	KeepSeams *bool             `port:"keepSeams" doc:"Keeps a point on each side of a UV seam, as parts of one vertex, so that textures do not smear. Without it, seams are kept unless the mesh has no texture and all of them lie on hard edges, as on a box."`
}

var _ = add(graph.Define("mesh.weld", "Merges points by distance, like a fuse. It removes the triangles that collapse, and recomputes the normals.",
	func(c *graph.Context, in meshWeldIn) (geometryOut, error) {
		g, err := instances.Realize(c, in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		w, err := meshes.NewWelding(c, g, in.Distance)
		if err != nil {
			return geometryOut{}, err
		}
		keepSeams := w.SmoothSeams || slices.ContainsFunc(g.Materials, textured)
		if in.KeepSeams != nil {
			keepSeams = *in.KeepSeams
		} else if w.Seams && !keepSeams {
			c.Warnf("geometry", "points with different uv were merged along hard edges, which would smear a texture; set keepSeams to true to keep their uv, or to false if it does not matter")
		}
		return geometryResult(w.Apply(c, keepSeams))
	}), "fuse", "merge by distance", "remove doubles")

func textured(m *material.Material) bool {
	if m != nil {
		for _, v := range m.Values {
			if v.Texture != nil {
				return true
			}
		}
	}
	return false
}

type meshSmoothIn struct {
	Geometry   geometry.Geometry `port:"geometry,required" doc:"Takes the mesh to smooth."`
	Iterations int               `port:"iterations" default:"4" range:"0..10000" slider:"0..50" doc:"Sets the number of smoothing passes."`
	Strength   field.Float       `port:"strength" default:"1" slider:"0..1" doc:"Sets how freely each point moves. At 0 or less it is pinned, and at 1 or more it moves fully."`
	KeepVolume bool              `port:"keepVolume" default:"true" doc:"Removes only fine detail, so that the mesh does not shrink."`
}

var _ = add(graph.Define("mesh.smooth", "Moves each point toward its neighbours, and smooths the normals. Open borders stay fixed, and seams stay closed.",
	func(c *graph.Context, in meshSmoothIn) (geometryOut, error) {
		g, err := surfaceAt(c, "geometry", in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		strength, err := c.Eval(g, saturated(in.Strength))
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(meshes.Smooth(c, g, strength.Floats, in.Iterations, in.KeepVolume))
	}), "relax", "blur", "laplacian", "soften")

type meshMirrorIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the half to mirror, which may include curves and instances."`
	Axis     string            `port:"axis" default:"x" choices:"x y z" doc:"Chooses the axis that is perpendicular to the mirror plane."`
	Offset   float32           `port:"offset" default:"0" slider:"-10..10" doc:"Sets the mirror plane's position along that axis."`
}

var _ = add(graph.Define("mesh.mirror", "Adds a mirrored copy whose faces also point outward. The halves are joined where an open border lies exactly on the plane. Add mesh.weld after it to merge their points.",
	func(c *graph.Context, in meshMirrorIn) (geometryOut, error) {
		g, axis := meshes.WithNormals(in.Geometry), in.Axis[0]-'x'
		pose := instances.Pose{Rotate: vec.Quat{0, 0, 0, 1}, Scale: vec.Vec3{1, 1, 1}}
		pose.Scale[axis], pose.Translate[axis] = -1, 2*in.Offset
		reflection, err := instances.Transform(c, g, pose)
		if err != nil {
			return geometryOut{}, err
		}
		both, err := table.Merge(c, []geometry.Geometry{g, reflection})
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(meshes.JoinHalves(c, both, g))
	}), "symmetry", "reflect", "flip")
