package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/dynamics/adapter"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/render/looks"
	"github.com/procgen/procgen/internal/render/shading"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/sim"
	"github.com/procgen/procgen/vec"
)

var _ = add(graph.Define("particles.sprites", "Draws a billboard at each point, with a procedural shape or a texture. It needs no material.",
	func(c *graph.Context, in looks.Sprites) (geometryOut, error) {
		attributes, m, err := in.Look(c)
		if err != nil {
			return geometryOut{}, err
		}
		quad := []geometry.Geometry{meshes.Quad(vec.Vec2{1, 1})}
		return drawInstances(c, in.Geometry, quad, field.Const(0), attributes, m)
	}), "billboard", "texture", "flipbook", "sprite renderer", "pop sprite", "smoke", "fire", "sparks")

type particlesMeshesIn struct {
	Geometry geometry.Geometry   `port:"geometry,required,live" doc:"Takes particles or any other points."`
	Mesh     []geometry.Geometry `port:"mesh" doc:"Takes one mesh, or a list of meshes to choose from. Without it, the mesh is a unit cube."`
	Variant  field.Int           `port:"variant" default:"\"@id\"" doc:"Chooses each point's mesh from the list, counted from 0. The index wraps around."`
	Size     field.Float         `port:"size" default:"1" slider:"0..2" doc:"Sets the size. It is multiplied by @scale, unless the field reads @scale itself."`
	Squash   field.Float         `port:"squash" default:"1" slider:"0.2..4" doc:"Squashes the mesh. It multiplies the size along X and Z, and divides the size along Y."`
	Rotation field.Vec3          `port:"rotation" default:"[0, 0, 0]" doc:"Sets pitch, yaw and roll, in radians. The mesh is rotated about Z, then X, then Y, and then by @orient."`
	Color    field.Color         `port:"color" default:"\"@color\"" doc:"Tints the material. It is multiplied by @color, unless the field reads @color itself."`
	Material *material.Material  `port:"material" doc:"Takes the material for the parts that have none. Without it, they are white PBR."`
}

var _ = add(graph.Define("particles.meshes", "Draws a mesh at each point, with a size, squash, rotation and tint.",
	func(c *graph.Context, in particlesMeshesIn) (_ geometryOut, err error) {
		if len(in.Mesh) == 0 {
			in.Mesh = []geometry.Geometry{meshes.Box(vec.Vec3{1, 1, 1})}
		}
		if in.Material == nil {
			if in.Material, err = shading.Build(c, shading.Spec{Default: true}); err != nil {
				return geometryOut{}, err
			}
		}
		orient := field.Attr("orient")
		for _, axis := range []vec.Vec3{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}} {
			orient = field.Call("quatMul", orient, field.Call("quatAxisAngle", field.Const(axis), field.Call("dot", in.Rotation, field.Const(axis))))
		}
		proportions := field.Call("vec3", in.Squash, looks.Unsquash(in.Squash), in.Squash)
		return drawInstances(c, in.Geometry, in.Mesh, in.Variant, looks.Attributes{
			{Name: "scale", Value: field.Mul(looks.Times("scale", in.Size), proportions)},
			{Name: "orient", Value: orient},
			{Name: "color", Value: looks.Times("color", in.Color)},
		}, []*material.Material{in.Material})
	}), "mesh renderer", "pop instance", "debris", "render as object")

// drawInstances instances meshes on points, and gives them attributes and a material.
func drawInstances(c *graph.Context, points geometry.Geometry, prototypes []geometry.Geometry, variant field.Field,
	attributes looks.Attributes, m []*material.Material,
) (geometryOut, error) {
	g, err := c.Instance(points, prototypes, variant)
	if err != nil {
		return geometryOut{}, err
	}
	g, err = attributes.Assign(g, c.Set)
	g.Materials = m
	return geometryOut{g.Without(geometry.MaterialIndex)}, err
}

var _ = add(graph.Define("particles.align", "Aligns each particle's Y axis with its velocity. A particle at rest keeps its last orientation.",
	func(c *graph.Context, in particlesIn) (particlesOut, error) {
		// The least rotation from the present axis keeps the roll steady.
		aligned := field.Expr("dot(@v, @v) > 1e-12 ? normalize(quatMul(quatFromTo(quatRotate(@orient, vec3(0, 1, 0)), @v), @orient)) : @orient", nil)
		return particlesResult(sim.AddUpdate(in.Particles, nil, graph.Entry[field.Any]{Name: "orient", At: c.Locate("particles"), Value: aligned}))
	}), "pop lookat", "align rotation to vector", "orient to velocity")

var _ = add(sim.Memoryless(sim.Define("particles.beam", "Draws a beam, which is a ribbon between two points. It can wave, scroll and jitter like lightning.", adapter.Of(looks.NewBeam))),
	"laser", "lightning", "line renderer", "ray")

var _ = add(sim.Memoryless(sim.Define("particles.surface", "Wraps points in a smooth, closed surface, and draws it as a refracting liquid. It exports as a mesh.", adapter.Of(looks.NewSurface))),
	"particle fluid surface", "metaballs", "blobs", "water", "liquid mesh")

var _ = add(sim.Define("particles.trail", "Draws a trail behind each point, as a ribbon through its past positions.", adapter.Of(looks.NewTrail)),
	"ribbon renderer", "streak", "tail", "tracer")
