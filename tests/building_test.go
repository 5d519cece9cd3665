package tests

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/internal/geom/measure"
)

func TestTheBuildingIsGameReadyOnAnyFootprint(t *testing.T) {
	validator := judgeScript(t, "validate.js")
	example, err := os.ReadFile("../examples/building.procGraph")
	must(t, err)
	const polyline = `{"type": "curve.polyline", "closed": true, "positions": `
	for name, nodes := range map[string]string{
		"wings": `"site": {"type": "geometry.merge", "geometry": []}`,
		"round": `"site": {"type": "curve.circle", "radius": 3.5, "count": 20}`,
		"wedge": `"site": ` + polyline + `[[0,2,0], [0,2,4], [9,2,1]]}`,
		"tee":   `"tee": ` + polyline + `[[0,0,0], [3,0,0], [9,0,0], [9,0,2], [5.5,0,2], [5.5,0,5], [3.5,0,5], [3.5,0,2], [0,0,2]]}, "site": {"type": "geometry.transform", "geometry": "tee", "rotate": [0, 0.4, 0]}`,
		"court": `"street": ` + polyline + `[[0,0,0], [8,0,0], [8,0,8], [0,0,8]]}, "yard": ` + polyline + `[[3,0,3], [5,0,3], [5,0,5], [3,0,5]]}, "site": {"type": "geometry.merge", "geometry": ["street", "yard"]}`,
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, "building.procGraph", strings.Replace(strings.ReplaceAll(string(example), "$footprint", "site"), `"nodes": {`, `"nodes": {`+nodes+",", 1))
			args := []string{"export", "building.procGraph", "-o", "building.glb"}
			if name != "wings" {
				args = append(args, "--set", "floors=2")
			}
			if r := run(t, args...).succeeds(); strings.Contains(r.log, "warning") {
				t.Errorf("the export warns: %s", r.log)
			}
			judge(t, "node", validator, "building.glb")
			const attributes = " NORMAL POSITION TEXCOORD_0 TEXCOORD_1"
			if got, want := glbOutline(t, "building.glb"), []string{"building", "building_LOD0" + attributes, "building_LOD1 hidden" + attributes,
				"building_LOD2 hidden" + attributes, "building_LOD3 hidden" + attributes, "building_collision-colonly hidden NORMAL POSITION"}; !slices.Equal(got, want) {
				t.Fatalf("the nodes are %q, and should be %q", got, want)
			}
			total, coarser := 0, 0
			for _, lod := range []string{"3", "2", "1", "0"} {
				triangles := len(imported(t, "building.glb", `"only": "building_LOD`+lod+`"`).Triangles) / 3
				if triangles <= coarser {
					t.Errorf("LOD%s has %d triangles, and the next has %d", lod, triangles, coarser)
				}
				total, coarser = total+triangles, triangles
			}
			if total >= 20_000 {
				t.Errorf("the LODs have %d triangles in all", total)
			}
			if volume := measure.Volume(t, imported(t, "building.glb", `"only": "building_collision-colonly"`)); volume < 100 {
				t.Errorf("the collider encloses %v cubic metres", volume)
			}
		})
	}
}
