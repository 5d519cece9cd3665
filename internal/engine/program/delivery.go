package program

import "github.com/procgen/procgen/geometry"

// Delivery holds the keys of a geometry output that only an export uses.
type Delivery struct {
	LODs            []geometry.Geometry `port:"lods" doc:"Lists lower levels of detail, from the most detailed down. They are exported with the geometry, but not drawn."`
	Collision       *geometry.Geometry  `port:"collision" doc:"Takes a triangle mesh that is exported as a static collider, but not drawn."`
	ConvexCollision *geometry.Geometry  `port:"convexCollision" doc:"Takes a mesh whose separate pieces are each exported as a convex collider, but not drawn."`
	Attributes      []string            `port:"attributes" doc:"Lists the attributes to export besides positions, normals, UVs and colours. Without it, all are exported."`
}

// Levels returns the LODs, with the output's material on the parts that had none.
func (o *Output) Levels() (levels []geometry.Geometry) {
	for _, g := range o.LODs {
		if o.Material != nil {
			g = withOutputMaterial(g, o.Material)
		}
		levels = append(levels, g)
	}
	return levels
}
