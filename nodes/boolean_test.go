package nodes_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/measure"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/tool/graphtest"
)

func TestEveryClosedPrimitiveIsSplitByABoolean(t *testing.T) {
	const parts = `"ring": {"type": "curve.circle", "count": 12}, "line": {"type": "curve.line"}, "washer": {"type": "mesh.disc", "innerRadius": 0.2},
		"outline": {"type": "curve.polyline", "positions": [[0, -1, 0], [1, 0, 0], [0, 1, 0]]}, "box": {"type": "mesh.box"},
		"cutter": {"type": "geometry.transform", "geometry": "box", "translate": 0.5},`
	for _, shape := range []string{
		`"mesh.box"`, `"mesh.box", "bevel": 0.1`, `"mesh.sphere"`, `"mesh.icosphere"`, `"mesh.octahedron"`, `"mesh.cylinder"`, `"mesh.cone"`, `"mesh.torus"`,
		`"geometry.sweep", "geometry": "ring", "radius": 0.2`, `"geometry.sweep", "geometry": "line", "caps": true`, `"curve.revolve", "geometry": "outline"`,
		`"mesh.extrude", "geometry": "washer", "back": true`, `"mesh.subdivide", "geometry": "box", "mode": "smooth", "levels": 2`,
		`"mesh.hull", "geometry": "box"`, `"mesh.cut", "geometry": "box", "normal": 1`, `"mesh.fracture", "geometry": "box"`,
		`"sdf.mesh", "distance": "length(@P) - 0.5", "resolution": 12`,
	} {
		t.Run(shape, func(t *testing.T) {
			nodes := parts + `"shape": {"type": ` + shape + `}, "out": {"type": `
			volume := func(operation string) float64 {
				return measure.Volume(t, modelled(t, nodes+fmt.Sprintf(`"mesh.boolean", "geometry": "shape", "with": "cutter", "operation": %q}`, operation)))
			}
			whole, outside, inside := measure.Volume(t, modelled(t, nodes+`"value", "value": "shape"}`)), volume("difference"), volume("intersection")
			measure.Near(t, "the two parts", outside+inside, whole, 1e-5)
			measure.Near(t, "the union", volume("union"), outside+1, 1e-5)
			if inside <= 0 {
				t.Fatal("nothing was cut")
			}
		})
	}
}

func TestInstancedCuttersKeepTheirMaterial(t *testing.T) {
	g := modelled(t, `"wall": {"type": "mesh.box", "size": [8, 3, 0.5]}, "hole": {"type": "mesh.box", "size": [1, 1, 0.5]},
		"red": {"type": "material"}, "painted": {"type": "geometry.material", "geometry": "hole", "material": "red"},
		"row": {"type": "points.list", "positions": [[-2, 0, 0], [1, 0, 0], [1.5, 0, 0]]}, "holes": {"type": "geometry.instance", "geometry": "row", "mesh": "painted"},
		"out": {"type": "mesh.boolean", "geometry": "wall", "with": "holes"}`)
	solid(t, g, 12-1.25, 1e-6, -2)
	painted := 0.0
	for k, c := range measure.Corners(g) {
		if m := table.Index(measure.Column(g, geometry.MaterialIndex).Ints, int(g.Triangles[3*k]), len(g.Materials)); m >= 0 && !g.Materials[m].Default {
			painted += float64(measure.AreaVector(c).Length())
		}
	}
	measure.Near(t, "painted area", painted, 4.5, 1e-5)
}

func TestBooleanAndCutErrorsAreLocated(t *testing.T) {
	const inputs = `"box": {"type": "mesh.box"}, "sheet": {"type": "mesh.quad"}, "out": {"type": `
	graphtest.Case{Graph: graphtest.Nodes(inputs + `"mesh.boolean", "geometry": "box", "with": "sheet"}`)}.Fails(t, "the edge from [-0.5, -0.5, 0] to [0.5, -0.5, 0]")
	graphtest.Case{Graph: graphtest.Nodes(inputs + `"mesh.cut", "geometry": "box", "normal": 0}`)}.Fails(t, "must be a direction")
}

func TestHullAndCutMatchClosedForms(t *testing.T) {
	const inputs = `"box": {"type": "mesh.box"},
		"two": {"type": "points.list", "positions": [[0, 0, 0], [2, 0, 0]]}, "boxes": {"type": "geometry.instance", "geometry": "two", "mesh": "box"}, "out": {"type": `
	long := modelled(t, inputs+`"mesh.hull", "geometry": "boxes"}`)
	solid(t, long, 3, 1e-6, 2)
	measure.Counts(t, long, 24, 12, 0)
	measure.Counts(t, modelled(t, inputs+`"mesh.hull", "geometry": "boxes", "smooth": true}`), 8, 12, 0)
	solid(t, modelled(t, inputs+`"mesh.cut", "geometry": "boxes", "origin": [0, 0.25, 0], "keep": "below"}`), 1.5, 1e-6, 4)
	open := modelled(t, inputs+`"mesh.cut", "geometry": "box", "normal": [1, 1, 0], "caps": false}`)
	measure.Near(t, "the cap", measure.Area(modelled(t, inputs+`"mesh.cut", "geometry": "box", "normal": [1, 1, 0]}`))-measure.Area(open), math.Sqrt2, 1e-5)
}

func TestFractureLeavesAPipeHollow(t *testing.T) {
	const pipe = `"ring": {"type": "mesh.disc", "radius": 1, "innerRadius": 0.8}, "pipe": {"type": "mesh.extrude", "geometry": "ring", "distance": 3, "back": true},
		"at": {"type": "points.list", "positions": [[0, 0.5, 0], [0, 2.5, 0]]}, "out": {"type": `
	whole, g := modelled(t, pipe+`"value", "value": "pipe"}`), modelled(t, pipe+`"mesh.fracture", "geometry": "pipe", "points": "at", "gap": 0.3}`)
	solid(t, g, 0.9*measure.Volume(t, whole), 1e-5, 0)
	measure.Facing(t, g)
}
