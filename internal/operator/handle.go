package operator

import (
	"fmt"
	"slices"
	"strings"

	"github.com/procgen/procgen/internal/expr"
)

// A Handle tells an editor how to outline a node, and which ports a drag changes. Package graph documents it.
type Handle struct {
	Shape string
	XY    bool
	Guide bool
	When  map[string]string

	Position, Rotation, Direction, Size, Radius, Height string
	Geometry                                            string
}

var handleShapes = []string{"", "box", "sphere", "cylinder", "circle", "rectangle", "line", "plane", "curve"}

// Find returns the member of a Record at a path such as "shape.center", or nil.
func (p *Port) Find(path string) *Port {
	for name := range strings.SplitSeq(path, ".") {
		if p = p.Member(name); p == nil {
			break
		}
	}
	return p
}

// Find returns the part of a Record at a path such as "shape.center", or nil if it has no value.
func (a *Arg) Find(path string) *Arg {
	for name := range strings.SplitSeq(path, ".") {
		if a = a.Part(name); a == nil {
			break
		}
	}
	return a
}

// Check returns an error if the handle does not suit a node type's inputs.
func (h Handle) Check(inputs *Port) error {
	if !slices.Contains(handleShapes, h.Shape) {
		return fmt.Errorf("a handle has no shape %q; the shapes are %s", h.Shape, strings.Join(handleShapes[1:], ", "))
	}
	for _, role := range []struct {
		name, path string
		want       expr.Type
	}{
		{"Position", h.Position, expr.Vec3}, {"Rotation", h.Rotation, expr.Vec3}, {"Direction", h.Direction, expr.Vec3},
		{"Size", h.Size, expr.Vec3}, {"Radius", h.Radius, expr.Float}, {"Height", h.Height, expr.Float}, {"Geometry", h.Geometry, expr.Geometry},
	} {
		port := inputs.Find(role.path)
		if port != nil && port.Form == List && role.name == "Position" {
			port = port.Element
		}
		if role.path != "" && (port == nil || port.Form != Single || port.Type != role.want) {
			return fmt.Errorf("a handle's %s is %q, which is not a %s port", role.name, role.path, role.want)
		}
	}
	for path, choices := range h.When {
		port := inputs.Find(path)
		if port == nil || slices.ContainsFunc(strings.Fields(choices), func(choice string) bool { return !slices.Contains(port.Choices, choice) }) {
			return fmt.Errorf("a handle applies when %q is %q, but there is no such port or choice", path, choices)
		}
	}
	return nil
}
