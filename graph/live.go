package graph

import (
	"errors"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/stream"
)

// Download returns g as plain columns. It waits for the GPU if g is there. Geometry that follows a simulation
// is returned as it is, because its columns would be out of date after the next step.
func (c *Context) Download(g geometry.Geometry) (geometry.Geometry, error) {
	return operator.Download(c, g)
}

// A Summary tells what a geometry has, without reading anything back from the GPU.
type Summary struct {
	Attributes map[string]geometry.Type // those that it stores
	Topology   bool                     // triangles or curves index its points
	Simulated  bool                     // it follows a simulation
}

// Summarize describes g, which may be live.
func Summarize(g geometry.Geometry) Summary {
	info := operator.InfoOf(g)
	s := Summary{map[string]geometry.Type{}, info.Topology || len(g.Triangles)+len(g.Curves) > 0, operator.Moves(g)}
	for name, t := range stream.TypesOf(g) {
		s.Attributes[name] = geometry.Type(t)
	}
	if info.Normals {
		s.Attributes["N"] = geometry.Vec3
	}
	return s
}

// Merge joins geometries, any of which may be live, with their attributes, materials and instances.
// If one of them follows a simulation, nothing is copied, and an output draws each part from where it is.
func (c *Context) Merge(parts ...geometry.Geometry) (geometry.Geometry, error) {
	return stream.Merge(c.run(), parts)
}

// Instance places one of the meshes at each point of g, which may be live, without copying it. The int field variant
// chooses the mesh, counting from 0 and wrapping around. Any triangles, curves and instances of g are dropped.
func (c *Context) Instance(g geometry.Geometry, meshes []geometry.Geometry, variant field.Field) (_ geometry.Geometry, err error) {
	if len(meshes) == 0 {
		return geometry.Geometry{}, errors.New("the list of meshes is empty")
	}
	if info := operator.InfoOf(g); info.Mesh != nil || info.Topology {
		if g.Live, err = operator.StreamIn(g).Loose(); err != nil {
			return geometry.Geometry{}, err
		}
		g.Materials = nil
	}
	if len(g.Curves) > 0 {
		g = table.Store(g, "u", "curve")
	}
	if len(g.Triangles)+len(g.Curves)+len(g.Prototypes) > 0 { // Its material was meant for what the instances replace.
		g = table.WithShape(g, geometry.Geometry{}).Without(geometry.MaterialIndex)
		g.Materials = nil
	}
	choose := len(meshes) > 1 || g.Live != nil && len(g.Prototypes) > 1
	g.Prototypes = meshes
	if g = g.Without(geometry.PrototypeIndex); choose {
		n := field.Const(len(meshes))
		g, err = c.Set(g, geometry.PrototypeIndex, field.Call("%", field.Add(field.Call("%", variant, n), n), n))
	}
	return stream.WithPrototypes(g, meshes), err
}
