package nodes_test

import (
	"testing"

	"github.com/procgen/procgen/internal/tool/graphtest"
)

func TestErodeTakesAPlacedGridAndSparesWhatIsMasked(t *testing.T) {
	g := graphtest.Geometry(t, `"sheet": {"type": "mesh.grid", "size": [90, 60], "points": [40, 27]},
		"hills": {"type": "mesh.displace", "geometry": "sheet", "height": "20 * fbm(@P * 0.03)"},
		"rough": {"type": "mesh.displace", "geometry": "hills", "height": "perlin(@P * 0.3)"},
		"placed": {"type": "geometry.transform", "geometry": "rough", "rotate": [0, 1, 0], "translate": [500, 30, 0]},
		"noted": {"type": "attribute.set", "geometry": "placed", "set": {"before": "@P"}},
		"out": {"type": "mesh.erode", "geometry": "noted", "mask": "@uv.x > 0.5"}`)
	before, _ := g.Stored("before")
	flow, _ := g.Stored("flow")
	sediment, _ := g.Stored("sediment")
	moved := 0
	for i, p := range g.Positions() {
		old := before.Vec3s()[i]
		if p[0] != old[0] || p[2] != old[2] || !(flow.Floats[i] > 0) || i%40 < 20 && (p != old || sediment.Floats[i] != 0) {
			t.Fatalf("point %d went from %v to %v, with flow %v and sediment %v", i, old, p, flow.Floats[i], sediment.Floats[i])
		} else if p != old {
			moved++
		}
	}
	if moved < 500 {
		t.Errorf("only %d points moved", moved)
	}
}

func TestErodeRefusesWhatIsNotATerrain(t *testing.T) {
	for input, message := range map[string]string{
		`"mesh.sphere"`: "mesh.grid", `"mesh.torus"`: "mesh.grid", `"mesh.box"`: "mesh.grid", `"points.grid"`: "mesh.grid",
		`"attribute.set", "geometry": "sheet", "set": {"P": "[@P.x, 1 / (@index - 5.0), @P.z]"}`: "not finite",
	} {
		graphtest.Case{Graph: graphtest.Nodes(`"sheet": {"type": "mesh.grid", "points": [5, 5]}, "in": {"type": ` + input + `},
			"out": {"type": "mesh.erode", "geometry": "in"}`)}.Fails(t, message)
	}
}
