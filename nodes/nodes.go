// Package nodes declares the built-in node types, a file for each node or small family.
package nodes

import (
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
)

var builtin []graph.Type

// Builtin returns every built-in node type.
func Builtin() []graph.Type { return slices.Clone(builtin) }

// add lists a type as built in. Each file calls it from a package-level declaration.
func add(t graph.Type) graph.Type { //nolint:unparam // The result lets a declaration make the call.
	builtin = append(builtin, t)
	return t
}

type geometryOut struct {
	Geometry geometry.Geometry `port:"geometry" doc:"The result."`
}
