package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/curves"
	"github.com/procgen/procgen/vec"
)

type curvePolylineIn struct {
	Positions []vec.Vec3 `port:"positions" default:"[[0, 0, 0], [0, 1, 0]]" doc:"Lists the points that the curve passes through, in order."`
	Closed    bool       `port:"closed" default:"false" doc:"Joins the last point to the first."`
}

var _ = add(graph.WithHandles(graph.Define("curve.polyline", "Creates one curve of straight segments.",
	func(_ *graph.Context, in curvePolylineIn) (geometryOut, error) {
		g := geometry.Points(in.Positions)
		if g.Count > 0 {
			g.Curves = []geometry.Curve{{Count: int32(g.Count), Closed: in.Closed}}
		}
		return geometryOut{g}, nil
	}),
	graph.Handle{Shape: "curve", Position: "positions"}),
	"path", "polygon", "outline", "add", "points to curves", "quadrilateral")

type curveFromPointsIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the points to grow curves from."`
	Count    int               `port:"count" default:"8" range:"1.." slider:"2..100" doc:"Sets the number of points in each curve."`
	P        field.Vec3        `port:"P" default:"\"@P + vec3(0, @u, 0)\"" doc:"Gives the position of each curve point. In this field @P is the input point's position, and @u runs evenly from 0 to 1 along the curve. rand(k, @curve) gives one number for a whole curve."`
}

var _ = add(graph.Define("curve.fromPoints", "Creates a curve from each point. The curve inherits that point's attributes.",
	func(c *graph.Context, in curveFromPointsIn) (geometryOut, error) {
		g, err := curves.FromPoints(c, in.Geometry, in.Count)
		if err != nil {
			return geometryOut{}, err
		}
		g, err = c.Set(g, "P", in.P)
		return geometryOut{g.Without("u")}, err
	}), "hair", "grass", "strands", "fur", "guides")

type curveResampleIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the curves to resample. Any other geometry is dropped."`
	Count    int               `port:"count" default:"16" range:"1.." slider:"2..200" doc:"Sets the number of points in each curve."`
}

var _ = add(graph.Define("curve.resample", "Replaces each curve's points with evenly spaced ones, and interpolates their attributes.",
	func(c *graph.Context, in curveResampleIn) (geometryOut, error) {
		g, err := curvesAt(c, "geometry", in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(curves.Resample(c, g, in.Count))
	}), "resample curve", "subdivide curve", "divide", "spacing")

type curveBranchIn struct {
	Geometry    geometry.Geometry `port:"geometry,required" doc:"Takes the curves to branch from. They become generation 0."`
	Generations int               `port:"generations" default:"2" range:"0..1000" slider:"0..6" doc:"Sets how many generations of branches grow."`
	Children    int               `port:"children" default:"2" range:"0.." slider:"1..8" doc:"Sets how many branches grow from each curve of the previous generation."`
	Chance      float32           `port:"chance" default:"1" range:"0..1" doc:"Sets the probability that each branch grows."`
	Angle       float32           `port:"angle" default:"0.6" slider:"0..1.57" doc:"Sets the angle between a branch and its parent, in radians."`
	LengthScale float32           `port:"lengthScale" default:"0.55" range:"0.." slider:"0..1" doc:"Sets a branch's length, as a fraction of its parent's."`
	WidthScale  float32           `port:"widthScale" default:"0.6" range:"0.." slider:"0..1" doc:"Sets a branch's @width, as a fraction of its parent's width where the branch starts."`
	Axis        vec.Vec3          `port:"axis" default:"[0, 0, 0]" doc:"Keeps branches in the plane perpendicular to this axis. Use [0, 1, 0] for cracks in the ground, or zero to let branches grow in any direction."`
	Seed        graph.Seed        `port:"seed" doc:"Varies the random result."`
	Along       vec.Vec2          `port:"along" default:"[0.25, 0.85]" range:"0..1" doc:"Sets the range of the parent's @u in which branches start."`
	Variation   float32           `port:"variation" default:"0" range:"0..1" doc:"Sets the fraction by which each branch's angle and length vary at random."`
	Bend        float32           `port:"bend" default:"1" range:"0..1" doc:"Sets how much a branch copies its parent's curvature. A branch is straight if this is 0 or its parent is closed."`
}

var _ = add(graph.Define("curve.branch", "Grows generations of branches from curves, for trees, cracks and lightning. It writes @generation and @width.",
	func(c *graph.Context, in curveBranchIn) (geometryOut, error) {
		if in.Along[0] > in.Along[1] {
			return geometryOut{}, c.Errorf("along", "along must rise within 0 to 1, but is %v", in.Along)
		}
		g, err := curvesAt(c, "geometry", in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(curves.Branch(c, g, curves.Branching{
			Generations: in.Generations, Children: in.Children, Chance: in.Chance, Angle: in.Angle,
			LengthScale: in.LengthScale, WidthScale: in.WidthScale, Axis: in.Axis, Along: in.Along,
			Variation: in.Variation, Bend: in.Bend, Seed: uint32(in.Seed),
		}))
	}), "tree", "l-system", "lightning", "plant", "roots", "cracks", "fork")
