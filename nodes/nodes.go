// Package nodes declares the built-in node types, a file for each node or small family. It exports nothing, because every
// engine has them. They are declared through packages graph and sim, as a plug-in declares its own.
package nodes

import (
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/operator"
)

// add lists a type as built in, with its keywords: a newcomer's words for it, and its names in Houdini and Blender.
// Each file calls it from a package-level declaration.
func add(t graph.Type, keywords ...string) graph.Type { //nolint:unparam // The result lets a declaration make the call.
	t = graph.WithKeywords(t, keywords...)
	operator.Register(t)
	return t
}

// when is the type of a handle's When.
type when = map[string]string

// collidersHandle outlines the colliders of a solver.
var collidersHandle = graph.Handle{Guide: true, Geometry: "colliders"}

type geometryOut struct {
	Geometry geometry.Geometry `port:"geometry" doc:"Holds the resulting geometry."`
}

// geometryResult wraps what a modelling function returns as a node's output.
func geometryResult(g geometry.Geometry, err error) (geometryOut, error) { return geometryOut{g}, err }
