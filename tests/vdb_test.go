package tests

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/tool/graphtest"
)

// thickening has a density that is 1 more on each tenth of a second.
var thickening = graphtest.File(`"nodes": {
	"fog": {"type": "volume.create", "center": [1, 2, 3], "size": [2, 1, 1], "resolution": 20, "set": {"density": "1 + 10 * $time", "v": "@P"}}
}, "outputs": {"fog": {"volume": "fog"}}`)

// importingVolume returns a graph whose output "fog" is a volume.import with some ports.
func importingVolume(ports string) string {
	return graphtest.File(`"nodes": {"fog": {"type": "volume.import", ` + ports + `}}, "outputs": {"fog": {"volume": "fog"}}`)
}

func playVolume(t *testing.T, ports string) (*procgen.Program, *procgen.Generator) {
	t.Helper()
	must(t, os.WriteFile("import.procGraph", []byte(importingVolume(ports)), 0o666))
	program, err := graphtest.Engine(t, procgen.CPU).Load(t.Context(), "import.procGraph")
	must(t, err)
	g, err := program.NewGenerator(procgen.GeneratorOptions{})
	must(t, err)
	t.Cleanup(g.Close)
	return program, g
}

func volumeAt(t *testing.T, g *procgen.Generator, time float64) geometry.Volume {
	t.Helper()
	must(t, g.Seek(t.Context(), time))
	return graphtest.Outputs(t, g)["fog"].Volume
}

func TestAVolumeIsExportedAndImportedInPlace(t *testing.T) {
	inFolder(t, "fog.procGraph", thickening)
	want := graphtest.Case{Graph: thickening}.Outputs(t)["fog"].Volume
	for _, up := range []string{"y", "z"} {
		run(t, "export", "fog.procGraph", "-o", "fog.vdb", "--up", up).succeeds()
		_, g := playVolume(t, `"file": "fog.vdb", "grids": ["v"], "up": "`+up+`"`)
		got := volumeAt(t, g, 0)
		v, _ := want.Grid("v")
		if got.Bounds() != want.Bounds() || len(got.Grids) != 1 || !slices.Equal(got.Grids[0].Floats, v.Floats) {
			t.Errorf("with %s up, %d grids came back in %v, want the same velocities in %v", up, len(got.Grids), got.Bounds(), want.Bounds())
		}
	}
	run(t, "export", "import.procGraph", "-o", "fog.vdb").fails(1, "will not overwrite fog.vdb")
	run(t, "export", "fog.procGraph", "-o", "fog.glb", "--up", "z").fails(2, "--up")
	if log := run(t, "export", "fog.procGraph", "-o", "fog.glb").succeeds().log; !strings.Contains(log, "export them to a .vdb") {
		t.Errorf("a model's export says %s", log)
	}
	must(t, os.WriteFile("none.procGraph", []byte(graphtest.File(`"outputs": {"n": {"value": 1}}`)), 0o666))
	run(t, "export", "none.procGraph", "-o", "none.vdb").fails(1, "no volume output")
	must(t, os.WriteFile("fog.vdb", []byte("not a volume at all"), 0o666))
	run(t, "eval", "import.procGraph").fails(1, "import.procGraph:1", "fog.vdb", "not an OpenVDB file")
}

func TestAVolumeSequencePlaysByTimeOrFrame(t *testing.T) {
	inFolder(t, "fog.procGraph", thickening, "cache/notes.txt", "")
	run(t, "export", "fog.procGraph", "-o", "cache/fog.vdb", "--duration", "0.5", "--fps", "10").succeeds()
	if files, err := filepath.Glob("cache/fog_000[0-5].vdb"); err != nil || len(files) != 6 {
		t.Fatalf("the files are %v", files)
	}
	must(t, os.Remove("cache/fog_0000.vdb"))
	must(t, os.Remove("cache/fog_0003.vdb"))
	const file = `"file": "cache/fog_####.vdb", "fps": 10, `
	for ports, frames := range map[string]map[float64]float64{
		`"time": "$time"`:                     {0: 1, 0.05: 1, 0.1: 2, 0.2: 2, 0.3: 4, 9: 5},
		`"time": "$time - 0.1", "loop": true`: {0: 5, 0.1: 1, 0.5: 5, 0.6: 1},
		`"frame": 4`:                          {0: 4, 1: 4},
		`"frame": -7`:                         {0: 1},
	} {
		_, g := playVolume(t, file+ports)
		for time, frame := range frames {
			if density, _ := volumeAt(t, g, time).Grid("density"); math.Abs(float64(density.Floats[0])-1-frame) > 1e-3 {
				t.Errorf("%s: at %v s the density is %v, want that of frame %v", ports, time, density.Floats[0], frame)
			}
		}
	}
	playVolume(t, file+`"time": "$time"`)
	run(t, "export", "import.procGraph", "-o", "cache/fog_0005.vdb").fails(1, "will not overwrite")
	for ports, text := range map[string]string{file + `"time": 0, "frame": 1`: "not both", `"file": "cache/fog_###.vdb"`: "such as fog_001.vdb", `"file": "../fog_####.vdb"`: "outside the package"} {
		must(t, os.WriteFile("import.procGraph", []byte(importingVolume(ports)), 0o666))
		run(t, "eval", "import.procGraph").fails(1, text)
	}
}
