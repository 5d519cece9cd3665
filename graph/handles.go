package graph

import (
	"fmt"
	"slices"

	"github.com/procgen/procgen/internal/operator"
)

// A Handle outlines a node in the editor's viewport, and lets the user drag some of its ports there.
// Every member is optional. A port within an object is named by its path, as in "shape.center".
type Handle struct {
	// Shape is the outline: box, sphere, cylinder, circle, rectangle, line, plane or curve. Without it, only a point is marked.
	// A line lies along X, flat shapes lie in XZ, and a cylinder stands along Y. A curve joins the points of a Position list.
	Shape string
	// XY puts a flat shape in the XY plane.
	XY bool
	// Guide shows the outline while the node is not selected too. Set it for what is otherwise invisible, such as a collider.
	Guide bool
	// When limits the handle to the nodes whose ports have certain values. It maps a port to some of its choices, separated by
	// spaces, or to "" for a port that must be left out.
	When map[string]string

	Position  string // a vec3 port, or a list of them that are each moved alone
	Rotation  string // a vec3 port of radians about X, then Y, then Z
	Direction string // a vec3 port that is drawn as an arrow; without a Rotation, the shape's +Y follows it
	Size      string // a vec3 port of the shape's full size
	Radius    string // a float port
	Height    string // a float port of the shape's full size along Y

	// Geometry is a port that the node scales by Size, rotates by Rotation and moves by Position. Its bounding box is then the
	// outline, and the handles of the nodes before it follow the transform.
	Geometry string
}

// WithHandles returns a type with handles. An engine refuses the type if a handle names a port that does not suit it.
func WithHandles(t Type, handles ...Handle) Type {
	extended := *operator.TypeOf(t)
	extended.Handles = slices.Clone(extended.Handles)
	for _, h := range handles {
		handle := operator.Handle(h)
		if err := handle.Check(&extended.Inputs); err != nil && extended.Err == nil {
			extended.Err = fmt.Errorf("node type %s: %w", extended.Name, err)
		}
		extended.Handles = append(extended.Handles, handle)
	}
	return &extended
}
