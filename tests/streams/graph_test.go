// Package streams tests live geometry through whole graphs. Beside the inner tests of package stream, these would make Go compile the engine a second time.
package streams

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/tool/graphtest"
)

const sources = `
	"grid": {"type": "mesh.grid", "size": [4, 4], "points": [9, 9]},
	"box":  {"type": "mesh.box"},
	"line": {"type": "curve.polyline", "positions": [[0, 0, 0], [1, 0, 0], [1, 3, 0], [2, 3, 0], [2, 3, 5]]},
	"hill": {"type": "attribute.set", "geometry": "grid", "set": {"h": "fbm(@P * 0.7 + $time, 3)", "P": "@P + @N * @h"}},
	"bent": {"type": "attribute.set", "geometry": "line", "set": {"P": "@P * (1 + @u)"}},`

func TestGraphsAgreeAcrossBackends(t *testing.T) {
	for name, nodes := range map[string]string{
		"recomputed normals": `"out": {"type": "attribute.set", "geometry": "hill", "set": {"color": "@N", "k": "rand(0)"}}`,
		"written normals":    `"out": {"type": "attribute.set", "geometry": "hill", "set": {"P": "@P * vec3(1, 3, 1)", "N": "-@N"}}`,
		"normals first":      `"out": {"type": "attribute.set", "geometry": "grid", "set": {"N": "[1, 0, 0]", "P": "@P.yxz"}}`,
		"filtered":           `"out": {"type": "geometry.filter", "geometry": "hill", "keep": "@P.x > -1.2"}`,
		"split":              `"out": {"type": "geometry.filter", "geometry": "bent", "keep": "@index != 2", "splitCurves": true}`,
		"moved":              `"out": {"type": "geometry.transform", "geometry": "hill", "translate": [1, 2, 3]}`,
		"turned":             `"out": {"type": "geometry.transform", "geometry": "hill", "scale": [3, 2, 1], "rotate": [0.4, 1, 0]}`,
		"own normals":        `"odd": {"type": "attribute.set", "geometry": "hill", "set": {"N": "[1, 0, 0]"}}, "out": {"type": "geometry.transform", "geometry": "odd", "translate": [1, 0, 0]}`,
		"displaced":          `"out": {"type": "mesh.displace", "geometry": "hill", "height": "0.2 * @P.x"}`,
		"kept joined":        `"tall": {"type": "attribute.set", "geometry": "box", "set": {"P": "@P * 2"}}, "out": {"type": "mesh.displace", "geometry": "tall", "keepJoined": true}`,
		"mirrored":           `"out": {"type": "geometry.transform", "geometry": "hill", "scale": [-1, 2, 1], "rotate": [0, 1, 0]}`,
		"on a mesh":          `"out": {"type": "geometry.instance", "geometry": "hill", "mesh": ["box", "grid"], "variant": "@N.x > 0"}`,
		"on a curve":         `"out": {"type": "geometry.instance", "geometry": "bent", "mesh": "box"}`,
		"modelled":           `"out": {"type": "geometry.sweep", "geometry": "bent", "radius": "0.1 + at(hill, @h, 3)"}`,
	} {
		t.Run(name, func(t *testing.T) {
			on := func(backend procgen.Backend) geometry.Geometry {
				return graphtest.Case{Graph: graphtest.Nodes(sources + nodes), Backend: backend, Time: 0.5}.Outputs(t)["out"].Geometry
			}
			near := cmp.Comparer(func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 })
			if diff := cmp.Diff(on(procgen.CPU), on(procgen.GPU), near, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("-CPU +GPU:\n%.2000s", diff)
			}
		})
	}
}

func TestAChainOfNodesStaysOnTheDeviceAndFollowsTheTime(t *testing.T) {
	g := graphtest.Case{Backend: procgen.GPU, Graph: `"nodes": {
		"row":   {"type": "points.create", "count": 100, "P": "vec3(@index, 0, 0)"},
		"risen": {"type": "attribute.set", "geometry": "row", "set": {"P": "@P + vec3(0, $time, 0)"}},
		"some":  {"type": "geometry.filter", "geometry": "risen", "keep": "@index % 10 == 3"},
		"box":   {"type": "mesh.box"},
		"boxes": {"type": "geometry.instance", "geometry": "some", "mesh": "box"}
	}, "outputs": {"boxes": {"geometry": "boxes"}}`}.Generator(t)
	for _, time := range []float64{0, 1, 2} {
		graphtest.Must(t, g.Seek(t.Context(), time))
		frame, err := g.Frame(t.Context())
		graphtest.Must(t, err)
		list := frame.Draws[0].Instances
		if list.Device == nil {
			t.Fatal("the records are on the CPU")
		}
		records, err := list.Device.Read(t.Context())
		graphtest.Must(t, err)
		if len(records) != 30 || records[27] != 93 || records[28] != float32(time) {
			t.Errorf("at %v s: %v", time, records)
		}
	}
}
