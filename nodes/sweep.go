package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/curves"
	"github.com/procgen/procgen/vec"
)

type ribbonIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the curves to follow."`
	Width    field.Float       `port:"width" default:"\"0.1 * @width\"" slider:"0..2" doc:"Sets the full width at each curve point, in metres."`
	Up       field.Vec3        `port:"up" default:"[0, 1, 0]" doc:"Gives the direction that the ribbon faces, as closely as it can."`
}

var _ = add(graph.Define("geometry.ribbon",
	"Builds a flat strip along each curve, with mitred corners and the curve's attributes. uv.x runs from 0 to 1 along the strip, and uv.y runs across it.",
	func(c *graph.Context, in ribbonIn) (geometryOut, error) {
		g, err := curvesAt(c, "geometry", in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		widths, err := c.Eval(g, in.Width)
		if err != nil {
			return geometryOut{}, err
		}
		ups, err := c.Eval(g, in.Up)
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(curves.Ribbon(c, g, widths.Floats, ups.Vec3s()))
	}), "road", "strip", "curve to mesh", "band")

type sweepIn struct {
	Geometry geometry.Geometry  `port:"geometry,required" doc:"Takes the curves to follow."`
	Radius   field.Float        `port:"radius" slider:"0..1" doc:"Sets the radius at each curve point in metres, or the scale of the profile. Without it, the radius is 0.1 * @width, and a profile's scale is @width."`
	Sides    int                `port:"sides" default:"8" range:"3.." slider:"3..32" doc:"Sets the number of sides of the tube, when there is no profile."`
	Profile  *geometry.Geometry `port:"profile" doc:"Takes curves to use as the cross-section, in place of a circle. Draw them in XY with Y up, or flat in XZ. Add mesh.normals after the sweep for hard corners."`
	Caps     bool               `port:"caps" default:"false" doc:"Caps the ends of open curves."`
	Seam     bool               `port:"seam" default:"false" doc:"Duplicates one line of vertices, so that uv.y reaches 1 and a texture wraps cleanly."`
	Up       field.Vec3         `port:"up" doc:"Gives the direction that the profile's Y points toward. [0, 1, 0] keeps a road level. Without it, the sweep follows the frames from curve.frames, or else twists as little as possible."`
}

var _ = add(graph.Define("geometry.sweep",
	"Sweeps a circle or a profile along each curve, with mitred corners and the curve's attributes. uv.x runs along the tube, and uv.y runs around it.",
	func(c *graph.Context, in sweepIn) (geometryOut, error) {
		g, err := curvesAt(c, "geometry", in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		profile, err := in.profile(c)
		if err != nil {
			return geometryOut{}, err
		}
		radii, err := c.Eval(g, in.radius())
		if err != nil {
			return geometryOut{}, err
		}
		ups, err := upVectors(c, g, in.Up)
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(curves.Sweep(c, g, radii.Floats, ups, profile, in.Caps))
	}), "curve to mesh", "polywire", "tube", "pipe", "cable", "loft")

// upVectors evaluates an optional up port on g's points. It returns nil if the port was left out.
func upVectors(c *graph.Context, g geometry.Geometry, up field.Vec3) ([]vec.Vec3, error) {
	if !field.Given(up) {
		return nil, nil
	}
	ups, err := c.Eval(g, up)
	return ups.Vec3s(), err
}

func (in sweepIn) profile(c *graph.Context) (curves.Profile, error) {
	if in.Profile == nil {
		return curves.Circle(c, in.Sides, in.Seam)
	}
	outline, err := curvesAt(c, "profile", *in.Profile)
	if err != nil {
		return curves.Profile{}, err
	}
	return curves.ProfileOf(c, outline, in.Seam)
}

func (in sweepIn) radius() field.Field {
	switch {
	case field.Given(in.Radius):
		return in.Radius
	case in.Profile != nil:
		return field.Attr("width")
	}
	return field.Mul(field.Const(0.1), field.Attr("width"))
}
