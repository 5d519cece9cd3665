package nodes

import (
	"strings"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
)

type attributeSetIn struct {
	Geometry geometry.Geometry        `port:"geometry,required,live,pointwise" doc:"Takes the points to write to."`
	Set      []graph.Entry[field.Any] `port:"set" doc:"Gives a field for each attribute name. The fields are assigned in order, so a later one can read an earlier one's result."`
}

var _ = add(graph.Define("attribute.set", "Sets point attributes from expressions, like a wrangle. Setting P on a mesh recomputes N, unless N is set too.",
	func(c *graph.Context, in attributeSetIn) (geometryOut, error) {
		for _, entry := range in.Set {
			if entry.Name == "" || entry.Name[0] == '#' {
				return geometryOut{}, entry.At.Errorf("an attribute's name cannot be empty or start with #")
			}
			if bare, ok := strings.CutPrefix(entry.Name, "@"); ok {
				return geometryOut{}, entry.At.Errorf("an attribute is named without @ where it is written").Hintf("did you mean %q?", bare)
			}
		}
		return geometryResult(c.SetAll(in.Geometry, in.Set...))
	}), "wrangle", "attribute wrangle", "random", "noise", "set position", "store named attribute", "attribute create", "attribute randomize", "attribute noise", "color", "colour", "paint", "scale", "rotate", "jitter", "expression")
