package nodes_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/measure"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

const bevelSolids = `"cube": {"type": "mesh.box", "size": 2}, "drum": {"type": "mesh.cylinder", "radius": 1, "height": 2, "sides": 32},
	"octahedron": {"type": "mesh.octahedron"}, "icosahedron": {"type": "mesh.icosphere", "subdivisions": 0},
	"pyramid": {"type": "mesh.cone", "radius": 1, "height": 1.2, "sides": 5}, "fine": {"type": "mesh.subdivide", "geometry": "cube", "levels": 3},
	"outline": {"type": "curve.polyline", "closed": true, "positions": [[0,0,0], [2,0,0], [2,0,1], [1,0,1], [1,0,2], [0,0,2]]},
	"floor": {"type": "curve.fill", "geometry": "outline"}, "ell": {"type": "mesh.solidify", "geometry": "floor", "thickness": 1},
	"moved": {"type": "geometry.transform", "geometry": "cube", "translate": 1}, "notched": {"type": "mesh.boolean", "geometry": "cube", "with": "moved"},
	"bar": {"type": "mesh.box", "size": [0.8, 0.8, 3]}, "window": {"type": "mesh.boolean", "geometry": "cube", "with": "bar"},
	"cross": {"type": "mesh.boolean", "geometry": "cube", "with": "bar", "operation": "union"},
	"rod": {"type": "mesh.cylinder", "radius": 0.6, "height": 3}, "drilled": {"type": "mesh.boolean", "geometry": "cube", "with": "rod"},
	"tilted": {"type": "geometry.transform", "geometry": "bar", "rotate": [0.3, 0.5, 0.7]}, "skewed": {"type": "mesh.boolean", "geometry": "cube", "with": "tilted"},
	"ball": {"type": "mesh.icosphere", "radius": 1.3, "subdivisions": 3}, "die": {"type": "mesh.boolean", "geometry": "cube", "with": "ball", "operation": "intersection"},`

func bevelled(t *testing.T, solid, ports string) geometry.Geometry {
	t.Helper()
	return modelled(t, bevelSolids+fmt.Sprintf(`"out": {"type": "mesh.bevel", "geometry": %q, %s}`, solid, ports))
}

// watertight checks that each edge has two faces, by the mesh's stored vertices, and returns its volume.
func watertight(t *testing.T, g geometry.Geometry) (volume float64) {
	t.Helper()
	g.Faces, g.FaceAttributes = nil, nil
	m, err := topology.Of(measure.Budget, g)
	graphtest.Must(t, err)
	for _, e := range m.Edges {
		if e.Faces != 2 || m.Twin[e.Corner] < 0 {
			t.Fatalf("the edge at %v has %d triangles", g.Positions()[m.Points[e.Corner]], e.Faces)
		}
	}
	for _, c := range measure.Corners(g) {
		volume += float64(c[0].Dot(measure.AreaVector(c))) / 3
	}
	return volume
}

func TestBevelsHaveTheVolumesOfTheirClosedForms(t *testing.T) {
	const w = 0.2
	fillet := func(segments float64) float64 { return w * w * (1 - segments/2*math.Sin(math.Pi/2/segments)) }
	disc := 16 * math.Sin(math.Pi/16)
	top := 1 - w/math.Cos(math.Pi/32)
	for _, c := range []struct {
		name, solid, ports string
		volume, tolerance  float64
	}{
		{"chamfered cube", "cube", ``, 8 - 12*w*w + 16./3*w*w*w, 1e-5},
		{"rounded cube", "cube", `, "segments": 24`, 1.6*1.6*1.6 + 6*1.6*1.6*w + 3*1.6*math.Pi*w*w + 4./3*math.Pi*w*w*w, 6e-4},
		{"upright edges", "cube", `, "segments": 3, "select": "abs(@direction.y) > 0.9"`, 8 - 8*fillet(3), 1e-5},
		{"one edge", "cube", `, "segments": 4, "select": "@P.x + @P.y > 1.5"`, 8 - 2*fillet(4), 1e-5},
		{"mitred top", "cube", `, "select": "@P.y > 0.9"`, 8 - 4*w*w + 4./3*w*w*w, 1e-5},
		{"concave edge", "ell", `, "segments": 5, "select": "!@convex"`, 3 + fillet(5), 1e-5},
		{"rims", "drum", ``, disc * (2 - 2*w + 2*w/3*(1+top+top*top)), 1e-5},
		{"no edges", "cube", `, "select": false`, 8, 0.00001},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := bevelled(t, c.solid, `"width": 0.2`+c.ports)
			measure.Facing(t, g)
			measure.Near(t, "volume", watertight(t, g), c.volume, c.tolerance)
		})
	}
}

func TestARoundedCubeIsExactInPositionAndNormal(t *testing.T) {
	for _, segments := range []int{2, 3, 6} {
		g := bevelled(t, "cube", fmt.Sprintf(`"width": 0.25, "segments": %d`, segments))
		for i, p := range g.Positions() {
			var out vec.Vec3
			for k, x := range p {
				out[k] = x - min(max(x, -0.75), 0.75)
			}
			measure.Near(t, "radius", out.Length(), 0.25, 1e-4)
			measure.Near(t, "normal", measure.Column(g, "N").Vec3s()[i].Dot(out.Unit()), 1, 1e-3)
			if uv := measure.Column(g, "uv").Vec2s()[i]; min(uv[0], uv[1]) < -1e-5 || max(uv[0], uv[1]) > 1+1e-5 {
				t.Fatalf("uv %v is outside its face's chart", uv)
			}
		}
	}
}

func TestABevelLeavesTheTextureInPlace(t *testing.T) {
	const marked = `"marked": {"type": "attribute.set", "geometry": "window", "set": {"uv": "@P.xy * 2 + @P.z"}},`
	g := modelled(t, bevelSolids+marked+`"out": {"type": "mesh.bevel", "geometry": "marked", "width": 0.1, "segments": 2}`)
	for i, p := range g.Positions() {
		tolerance, n := float32(0.2), measure.Column(g, "N").Vec3s()[i]
		if max(n[0], n[1], n[2], -n[0], -n[1], -n[2]) == 1 {
			tolerance = 1e-5
		}
		measure.Near(t, "u", measure.Column(g, "uv").Vec2s()[i][0], 2*p[0]+p[2], tolerance)
	}
}

func TestAnOversizedBevelIsClamped(t *testing.T) {
	measure.Near(t, "an octahedron's volume", watertight(t, bevelled(t, "cube", `"width": 5`)), 4./3, 0.1)
	measure.Near(t, "volume past flat edges", watertight(t, bevelled(t, "fine", `"width": 0.4`)), 8-12*0.16+16./3*0.064, 1e-4)
}

func TestBevelledSolidsStayClosedAndUnfolded(t *testing.T) {
	for _, solid := range []string{"octahedron", "icosahedron", "pyramid", "fine", "ell", "notched", "window", "cross", "drilled", "skewed", "die"} {
		for _, ports := range []string{`"width": 0.05`, `"width": 0.08, "segments": 4`, `"width": 3, "segments": 3`,
			`"width": 0.05, "segments": 2, "select": "@angle > 0.53 && @convex"`, `"width": 0.05, "segments": 3, "select": "@angle > 0.53 && rand(0) < 0.5"`} {
			t.Run(solid+" "+ports, func(t *testing.T) {
				g := bevelled(t, solid, ports)
				watertight(t, g)
				measure.Facing(t, g)
			})
		}
		watertight(t, bevelled(t, solid, `"width": 0.1, "segments": 2, "select": "rand(0) < 0.4"`))
	}
}

func TestABevelRunsOutAtABoundary(t *testing.T) {
	g := modelled(t, `"box": {"type": "mesh.box", "size": 2}, "tube": {"type": "geometry.filter", "geometry": "box", "keep": "abs(@N.y) < 0.5"},
		"out": {"type": "mesh.bevel", "geometry": "tube", "width": 0.5}`)
	measure.Near(t, "area", measure.Area(g), 8*(1+math.Sqrt(0.5)), 1e-5)
}
