package nodes

import (
	"errors"
	"strings"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/tangents"
	"github.com/procgen/procgen/internal/geom/unwrap"
)

type meshUnwrapIn struct {
	Geometry   geometry.Geometry `port:"geometry,required" doc:"Takes the mesh to unwrap."`
	Attribute  string            `port:"attribute" default:"uv" doc:"Names the vec2 attribute to write. Use uv1 for a lightmap, which a GLB holds as TEXCOORD_1."`
	Resolution int               `port:"resolution" default:"1024" range:"1..65536" slider:"64..4096" doc:"Sets the width of the texture that padding is measured in, in texels."`
	Padding    float32           `port:"padding" default:"2" range:"0.." slider:"0..16" doc:"Sets the least gap between two charts, in texels. Half of it is left at the edge of the square."`
	Angle      float32           `port:"angle" default:"1.05" range:"0..3.1416" doc:"Puts a seam on each edge that is sharper than this angle, in radians. A hard edge needs only half the angle."`
	Stretch    float32           `port:"stretch" default:"0.07" range:"0..1" slider:"0..0.3" doc:"Sets how much lengths may change within a chart, as a mean fraction. A larger value gives fewer seams."`
}

type meshUnwrapOut struct {
	geometryOut
	Charts   int     `port:"charts" doc:"Holds the number of charts."`
	Coverage float32 `port:"coverage" doc:"Holds the fraction of the square that the charts cover."`
}

var _ = add(graph.Define("mesh.unwrap", "Cuts a mesh into charts, flattens them, and packs them into the unit square without overlap.",
	func(c *graph.Context, in meshUnwrapIn) (out meshUnwrapOut, _ error) {
		if in.Attribute == "" || strings.ContainsAny(in.Attribute[:1], "#@") {
			return out, c.Errorf("attribute", "an attribute's name cannot be empty or start with # or @")
		}
		if t, _, standard := geometry.Standard(in.Attribute); standard && t != geometry.Vec2 {
			return out, c.Errorf("attribute", "@%s is a %s, and texture coordinates need a vec2", in.Attribute, t)
		}
		g, err := surfaceAt(c, "geometry", in.Geometry)
		if err != nil {
			return out, err
		}
		g, layout, err := unwrap.Unwrap(c, g, unwrap.Options{Attribute: in.Attribute, Resolution: in.Resolution, Padding: float64(in.Padding),
			Angle: float64(in.Angle), Stretch: float64(in.Stretch)})
		if errors.Is(err, unwrap.ErrCrowded) {
			err = c.Errorf("padding", "%v", err)
		}
		return meshUnwrapOut{geometryOut{g}, layout.Charts, float32(layout.Coverage)}, err
	}), "uv unwrap", "uv flatten", "uv layout", "smart uv project", "pack uv islands", "atlas", "lightmap")

type meshTangentsIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes a mesh with uv."`
}

var _ = add(graph.Define("mesh.tangents", "Stores MikkTSpace tangents in the vec4 @tangent, for fields to read. cross(@N, @tangent.xyz) * @tangent.w points up the texture.",
	func(c *graph.Context, in meshTangentsIn) (geometryOut, error) {
		g, err := surfaceAt(c, "geometry", in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		if _, ok := g.Stored("uv"); !ok && len(g.Triangles) > 0 {
			c.Warnf("geometry", "this has no uv, which tangents follow; add mesh.unwrap or mesh.uv before this node")
		}
		return geometryResult(tangents.With(c, meshes.WithNormals(g)))
	}), "polyframe", "uv tangent", "normal map")
