//go:build hosts

package tests

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

func TestBlenderAgreesOnVolumes(t *testing.T) {
	script, err := filepath.Abs("judges/volumes.py")
	must(t, err)
	inFolder(t, "fog.procGraph", graphtest.File(`"nodes": {
		"fog": {"type": "volume.create", "size": [4, 4, 4], "resolution": 40, "set": {"density": "max(@P.x + 2 * @P.y + 4 * @P.z + 12, 0)", "v": "@P"}}
	}, "outputs": {"fog": {"volume": "fog"}}`))
	run(t, "export", "fog.procGraph", "-o", "y.vdb").succeeds()
	run(t, "export", "fog.procGraph", "-o", "z.vdb", "--up", "z").succeeds()
	judge(t, "blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python", script, "--", "y.vdb", "z.vdb")

	var samples struct {
		Points []vec.Vec3
		Files  map[string]struct {
			Grids   []string
			Density []float32
		}
	}
	data, err := os.ReadFile("samples.json")
	must(t, err)
	must(t, json.Unmarshal(data, &samples))
	var yUp []vec.Vec3
	for _, p := range samples.Points {
		yUp = append(yUp, vec.Vec3{p[0], p[2], -p[1]})
	}
	agree := func(file string, ours func(i int) float32) {
		theirs := samples.Files[file].Density
		if len(theirs) != len(yUp) || slices.Max(theirs) < 0.5 {
			t.Fatalf("%s: Blender found no density", file)
		}
		for i, want := range theirs {
			if got := ours(i); math.Abs(float64(got-want)) > 1e-4 {
				t.Fatalf("%s: at %v procgen has %v, and Blender %v", file, samples.Points[i], got, want)
			}
		}
	}
	for file, points := range map[string][]vec.Vec3{"y.vdb": samples.Points, "z.vdb": yUp} {
		agree(file, func(i int) float32 { return points[i].Dot(vec.Vec3{1, 2, 4}) + 12 })
		if grids := samples.Files[file].Grids; !slices.Equal(grids, []string{"density", "v"}) {
			t.Errorf("%s: Blender has the grids %q", file, grids)
		}
	}

	positions, err := json.Marshal(yUp)
	must(t, err)
	for _, file := range []string{"nodes.vdb", "cache/data/fluid_data_0006.vdb"} {
		data, err := os.ReadFile(file)
		must(t, err)
		g := graphtest.Case{Files: map[string]string{"a.vdb": string(data)}, Graph: graphtest.Nodes(fmt.Sprintf(`
			"fog": {"type": "volume.import", "file": "a.vdb", "up": "z"},
			"points": {"type": "points.list", "positions": %s},
			"out": {"type": "attribute.set", "geometry": "points", "set": {"sampled": "sampleVolume(fog, 'density', @P)"}}`, positions))}.Outputs(t)["out"].Geometry
		sampled, _ := g.Stored("sampled")
		agree(file, func(i int) float32 { return sampled.Floats[i] })
	}

	_, g := playVolume(t, `"file": "cache/data/fluid_data_####.vdb", "up": "z", "frame": 6`)
	smoke := volumeAt(t, g, 0)
	density, _ := smoke.Grid("density")
	v, _ := smoke.Grid("v")
	var momentum vec.Vec3
	for i, mass := range density.Floats {
		momentum = momentum.Add(vec.Vec3(v.Floats[3*i:]).Scale(mass))
	}
	if smoke.Cells != [3]int{20, 20, 20} || !(momentum[1] > 0.9*momentum.Length()) {
		t.Errorf("the smoke should rise in a domain of 20³ cells, but has the momentum %v in %v", momentum, smoke.Cells)
	}
}
