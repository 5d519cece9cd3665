package nodes

import (
	"cmp"
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/curves"
	"github.com/procgen/procgen/vec"
)

type curveLineIn struct {
	Start vec.Vec3 `port:"start" default:"[0, 0, 0]" doc:"Sets the position of the first point."`
	End   vec.Vec3 `port:"end" default:"[0, 1, 0]" doc:"Sets the position of the last point."`
	Count int      `port:"count" default:"2" range:"2.." slider:"2..200" doc:"Sets the number of points."`
}

var _ = add(graph.WithHandles(graph.Define("curve.line", "Creates a straight curve of evenly spaced points.",
	func(c *graph.Context, in curveLineIn) (geometryOut, error) {
		return geometryResult(curves.Trace(c, in.Count, false, func(t float64) vec.Vec3 {
			if t == 1 {
				return in.End
			}
			return in.Start.Lerp(in.End, float32(t))
		}))
	}),
	graph.Handle{Position: "start"},
	graph.Handle{Position: "end"}),
	"curve line", "mesh line", "segment", "path")

type curveCircleIn struct {
	Radius float64 `port:"radius" default:"1" range:"0.." slider:"0..10" doc:"Sets the radius, in metres."`
	Count  int     `port:"count" default:"32" range:"3.." slider:"3..200" doc:"Sets the number of points."`
}

var _ = add(graph.WithHandles(graph.Define("curve.circle", "Creates a closed circle in the XZ plane. It starts at +X and runs counter-clockwise as seen from above.",
	func(c *graph.Context, in curveCircleIn) (geometryOut, error) {
		return geometryResult(curves.Trace(c, in.Count, true, func(t float64) vec.Vec3 { return curves.Around(in.Radius, 2*math.Pi*t, 0) }))
	}),
	graph.Handle{Shape: "circle", Radius: "radius"}),
	"curve circle", "ring", "loop")

type curveArcIn struct {
	Radius float64 `port:"radius" default:"1" range:"0.." slider:"0..10" doc:"Sets the radius, in metres."`
	Start  float64 `port:"start" default:"0" slider:"0..6.2832" doc:"Sets the start angle, in radians from +X."`
	Angle  float64 `port:"angle" default:"3.14159265" slider:"-6.2832..6.2832" doc:"Sets the angle that the arc spans, in radians, counter-clockwise as seen from above."`
	Count  int     `port:"count" default:"16" range:"2.." slider:"2..200" doc:"Sets the number of points."`
}

var _ = add(graph.WithHandles(graph.Define("curve.arc", "Creates a circular arc in the XZ plane. Rotate it by pi / 2 about X to make an upright arch.",
	func(c *graph.Context, in curveArcIn) (geometryOut, error) {
		return geometryResult(curves.Trace(c, in.Count, false, func(t float64) vec.Vec3 { return curves.Around(in.Radius, in.Start+in.Angle*t, 0) }))
	}),
	graph.Handle{Shape: "circle", Radius: "radius"}),
	"arch", "semicircle", "bend")

type curveHelixIn struct {
	Radius    float64  `port:"radius" default:"0.5" range:"0.." slider:"0..10" doc:"Sets the radius at the bottom, in metres."`
	TopRadius *float64 `port:"topRadius" range:"0.." slider:"0..10" doc:"Sets the radius at the top, in metres. Without it, the top has the same radius as the bottom."`
	Height    float64  `port:"height" default:"2" slider:"0..10" doc:"Sets the height, in metres. With a height of 0 and two different radii, the curve is a flat spiral."`
	Turns     float64  `port:"turns" default:"4" slider:"-20..20" doc:"Sets the number of turns, counter-clockwise as seen from above."`
	Count     int      `port:"count" default:"96" range:"2.." slider:"2..1000" doc:"Sets the number of points."`
}

var _ = add(graph.Define("curve.helix", "Creates a helix that starts at +X and rises around Y.",
	func(c *graph.Context, in curveHelixIn) (geometryOut, error) {
		top := *cmp.Or(in.TopRadius, &in.Radius)
		return geometryResult(curves.Trace(c, in.Count, false, func(t float64) vec.Vec3 {
			return curves.Around(in.Radius+(top-in.Radius)*t, 2*math.Pi*in.Turns*t, in.Height*t)
		}))
	}), "spiral", "coil", "spring")

type curveSplineIn struct {
	Geometry  *geometry.Geometry `port:"geometry" doc:"Takes curves to use as control points, in place of positions and closed. Their other attributes are interpolated."`
	Positions []vec.Vec3         `port:"positions" default:"[[0, 0, 0], [1, 1, 0], [2, 0, 0]]" doc:"Lists the points that the curve passes through, in order."`
	Closed    bool               `port:"closed" default:"false" doc:"Joins the last point to the first."`
	Segments  int                `port:"segments" default:"8" range:"1.." slider:"1..64" doc:"Sets the number of segments between one control point and the next."`
}

var _ = add(graph.WithHandles(graph.Define("curve.spline", "Creates a smooth curve through control points, as a centripetal Catmull-Rom spline.",
	func(c *graph.Context, in curveSplineIn) (geometryOut, error) {
		knots := geometry.Points(in.Positions)
		knots.Curves = []geometry.Curve{{Count: int32(knots.Count), Closed: in.Closed}}
		g, err := curvesAt(c, "geometry", *cmp.Or(in.Geometry, &knots))
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(curves.Spline(c, g, in.Segments))
	}),
	graph.Handle{Shape: "curve", When: when{"geometry": ""}, Position: "positions"}),
	"bezier", "nurbs", "catmull-rom", "path", "draw curve")
