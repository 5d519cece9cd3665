package nodes

import (
	"cmp"
	"math"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/curves"
	"github.com/procgen/procgen/vec"
)

type curveTrimIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the curves to trim. Any other geometry is dropped."`
	Start    field.Float       `port:"start" default:"0" slider:"0..1" doc:"Sets where a curve now starts, as a fraction of its length. The field is evaluated at the curve's first point."`
	End      field.Float       `port:"end" default:"1" slider:"0..1" doc:"Sets where a curve now ends, as a fraction of its length. Past 1, a closed curve wraps around. A curve is removed unless its end is after its start."`
}

var _ = add(graph.Define("curve.trim", "Keeps part of each curve, like a carve. Animate end to make the curves grow.",
	func(c *graph.Context, in curveTrimIn) (geometryOut, error) {
		g, ends, err := curvesWith(c, in.Geometry, in.Start, in.End)
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(curves.Trim(c, g, ends[0].Floats, ends[1].Floats))
	}), "carve", "trim curve", "grow", "shorten")

type curveSmoothIn struct {
	Geometry   geometry.Geometry `port:"geometry,required" doc:"Takes the curves to smooth."`
	Iterations int               `port:"iterations" default:"4" range:"0..10000" slider:"0..50" doc:"Sets the number of smoothing passes."`
	Strength   field.Float       `port:"strength" default:"1" slider:"0..1" doc:"Sets how freely each point moves. At 0 or less it is pinned, and at 1 or more it moves fully."`
}

var _ = add(graph.Define("curve.smooth", "Moves each curve point toward its neighbours. The end points stay fixed, and no points are added.",
	func(c *graph.Context, in curveSmoothIn) (geometryOut, error) {
		g, strength, err := curvesWith(c, in.Geometry, saturated(in.Strength))
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(curves.Smooth(c, g, strength[0].Floats, in.Iterations))
	}), "relax", "blur", "soften")

type curveAdvectIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the points to start from."`
	Velocity field.Vec3        `port:"velocity" default:"\"curl(@P)\"" doc:"Gives the velocity field, in metres per second. In this field @P is the position reached so far, and @u is the fraction of the duration that has passed."`
	Duration float32           `port:"duration" default:"1" slider:"0..10" doc:"Sets how many seconds to follow the field for. A negative duration follows it backward."`
	Steps    int               `port:"steps" default:"32" range:"1..100000" slider:"1..200" doc:"Sets the number of segments in each curve."`
}

var _ = add(graph.Define("curve.advect", "Traces a streamline from each point through a velocity field, for roots, hair, wind and field lines. Each curve inherits its point's attributes.",
	func(c *graph.Context, in curveAdvectIn) (geometryOut, error) {
		return geometryResult(curves.Advect(c, in.Geometry, in.Steps, in.Duration/float32(in.Steps), func(g geometry.Geometry) ([]vec.Vec3, error) {
			v, err := c.Eval(g, in.Velocity)
			return v.Vec3s(), cmp.Or(err, c.Reserve(-12*float64(g.Count)))
		}))
	}), "streamlines", "volume trail", "flow lines", "curl noise", "hair", "roots")

type curveRevolveIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the profile curves, which usually lie in the XY plane on the +X side."`
	Sides    int               `port:"sides" default:"24" range:"1.." slider:"3..64" doc:"Sets the number of segments around Y."`
	Angle    float32           `port:"angle" default:"6.2831853" range:"0..6.2832" doc:"Sets the angle to revolve through, in radians, counter-clockwise as seen from above."`
}

var _ = add(graph.Define("curve.revolve",
	"Revolves curves about Y into an outward-facing surface, like a lathe. The surface inherits their attributes. uv.x runs around Y, and uv.y runs along the curve. Add mesh.normals after it for hard corners.",
	func(c *graph.Context, in curveRevolveIn) (geometryOut, error) {
		g, err := curvesAt(c, "geometry", in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		share := float64(in.Angle) / (2 * math.Pi)
		if share > 0.9999 { // 2π, to as few places as people type it
			share = 1
		}
		return geometryResult(curves.Revolve(c, g, in.Sides, share))
	}), "lathe", "spin", "screw", "vase")

type curveFramesIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the curves to compute frames for."`
	Up       field.Vec3        `port:"up" doc:"Gives the direction that N stays closest to. Without it, the frames twist as little as possible, like those of geometry.sweep."`
}

var _ = add(graph.Define("curve.frames",
	"Computes an orientation at each curve point, for instancing along curves. It writes @tangent, @N and @orient, whose +Z is along the curve and +Y is along N. It also writes @distance from the curve's start, and the curve's total @length.",
	func(c *graph.Context, in curveFramesIn) (geometryOut, error) {
		g, _, err := framed(c, in.Geometry, in.Up)
		return geometryResult(g, err)
	}), "orientation along curve", "polyframe", "curve tangent", "curve normal", "tilt", "spline parameter")

// framed returns g's curves with their frames, and the up vectors that those were made from.
func framed(c *graph.Context, g geometry.Geometry, up field.Vec3) (geometry.Geometry, []vec.Vec3, error) {
	g, err := curvesAt(c, "geometry", g)
	if err != nil {
		return g, nil, err
	}
	ups, err := upVectors(c, g, up)
	if err != nil {
		return g, nil, err
	}
	g, err = curves.WithFrames(c, g, ups)
	return g, ups, err
}

type pointsOnCurvesIn struct {
	Geometry    geometry.Geometry `port:"geometry,required" doc:"Takes the curves to put points on."`
	Spacing     *float32          `port:"spacing" range:"0.." slider:"0.1..10" doc:"Spaces the points evenly, about this many metres apart, with one at each end. It replaces the random placement that count gives."`
	Count       int               `port:"count" default:"100" range:"0.." slider:"0..10000" doc:"Sets how many random points to try. They are distributed uniformly by length."`
	Seed        graph.Seed        `port:"seed" doc:"Varies the random result."`
	Density     field.Float       `port:"density" default:"1" slider:"0..1" doc:"Sets the probability that a point is kept."`
	MinDistance field.Float       `port:"minDistance" default:"0" range:"0.." slider:"0..2" doc:"Sets how far each point must be from all the others, in metres. Of two points that are closer than either allows, the later one is removed."`
	Up          field.Vec3        `port:"up" doc:"Gives the up vector of the points' frames, as in curve.frames."`
}

var _ = add(graph.Define("points.onCurves", "Places points along curves, ready for instancing. The points get the curves' attributes and those that curve.frames writes.",
	func(c *graph.Context, in pointsOnCurvesIn) (geometryOut, error) {
		g, ups, err := framed(c, in.Geometry, in.Up)
		switch {
		case err != nil:
		case in.Spacing == nil:
			g, err = curves.Scatter(c, g, ups, in.Count, uint32(in.Seed))
		case *in.Spacing == 0:
			err = c.Errorf("spacing", "the spacing must be more than 0")
		default:
			g, err = curves.Spaced(c, g, ups, *in.Spacing)
		}
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(thin(c, g, in.Density, in.MinDistance, in.Seed))
	}), "curve to points", "copy to curves", "along path", "array", "fence")
