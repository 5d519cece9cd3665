package nodes

import (
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/vec"
)

// pictured is a port of the nodes that lay a picture on a shape.
type pictured struct {
	UVOrigin string `port:"uvOrigin" default:"top" choices:"top bottom" doc:"Where uv.y is 0. At the top a picture stands upright; at the bottom uv.y rises, as a shader for a flame or a streak may want."`
}

// laid takes a new shape whose uv.y rises, and turns that over in place if the origin is to be the top.
func (p pictured) laid(g geometry.Geometry, err error) (geometryOut, error) {
	if uv, ok := g.Stored("uv"); ok && err == nil && p.UVOrigin == "top" {
		for i, at := range uv.Vec2s() {
			uv.Vec2s()[i] = vec.Vec2{at[0], 1 - at[1]}
		}
	}
	return geometryResult(g, err)
}
