package editor

import "github.com/procgen/procgen/vec"

// These are the parts of the protocol that serve the viewport's tools.

// A handle is a graph.Handle of one node, with the present values of its ports. A light output has one too.
type handle struct {
	Node   string    `json:"node"`   // its id on the canvas
	Active bool      `json:"active"` // it belongs to the selection, and can be dragged
	Shape  string    `json:"shape"`  // as in graph.Handle, or "light"
	XY     bool      `json:"xy,omitempty"`
	Space  []float32 `json:"space"` // the matrix from the node's space to the world, by columns

	Position  *handlePort `json:"position,omitempty"`
	Rotation  *handlePort `json:"rotation,omitempty"`
	Direction *handlePort `json:"direction,omitempty"`
	Size      *handlePort `json:"size,omitempty"`
	Radius    *handlePort `json:"radius,omitempty"`
	Height    *handlePort `json:"height,omitempty"`

	Points []vec.Vec3 `json:"points,omitempty"` // the items of a Position list, or the positions of lights
	Bounds []vec.Vec3 `json:"bounds,omitempty"` // two corners of the geometry that the node transforms
}

type handlePort struct {
	Path  []string `json:"path"`  // within the node
	Value vec.Vec3 `json:"value"` // a number is given three times
}

// A ray is a line of sight through the image. It widens with distance, so that it can hit a point or a curve.
type ray struct {
	Origin    vec.Vec3 `json:"origin"`
	Direction vec.Vec3 `json:"direction"`
	Radius    float32  `json:"radius"` // at the origin
	Spread    float32  `json:"spread"` // what the radius gains over the length of Direction
}

// A click asks what lies along a ray in the world.
type click struct {
	ray
	Serial int `json:"serial"`
}

// picks answer a click.
type picks struct {
	Serial int      `json:"serial"`
	Nodes  []string `json:"nodes"` // ids on the canvas, with the makers of the nearest thing first
}

// A legend explains the colours of the view mode "attribute".
type legend struct {
	Attributes []string  `json:"attributes"`      // all that the outputs have
	Range      []float32 `json:"range,omitempty"` // the lowest and the highest value
	Vector     bool      `json:"vector,omitempty"`
}

// A thumbnail shows the image that the selected node or output makes.
type thumbnail struct {
	Node    string `json:"node"`
	Summary string `json:"summary"`
	URL     string `json:"url,omitempty"` // a data URL of a PNG
}

// A progress message tells how far a slow seek has come. The last one has reached its goal.
type progress struct {
	Time float64 `json:"time"`
	Goal float64 `json:"goal"`
}
