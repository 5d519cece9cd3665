package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats/formatstest"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// moving holds a graph for each way in which an output can move. Each has the one output "out".
var moving = map[string]string{
	"wave": `"grid": {"type": "mesh.grid", "points": [6, 4]},
		"bumps": {"type": "material", "properties": {"normal_texture": "flag.png"}},
		"waved": {"type": "attribute.set", "geometry": "grid", "set": {"P": "@P + vec3(0, 0.3 * sin(4 * @P.x + 5 * clamp($time, 0.1, 0.8)), 0)",
			"color": "vec4($time, 0.5, 0, 1)", "uv": "abs(@P.xz) + $time"}},
		"sheet": {"type": "geometry.material", "geometry": "waved", "material": "bumps"},
		"pole": {"type": "mesh.box", "size": [0.1, 2, 0.1]},
		"out": {"type": "geometry.merge", "geometry": ["sheet", "pole"]}`,
	"cloth": `"grid": {"type": "mesh.grid", "points": [5, 5]},
		"out": {"type": "sim.cloth", "geometry": "grid", "pin": "@P.x < -0.49"}`,
	"grow": `"ring": {"type": "mesh.grid", "points": ["2 + floor(3.1 * $time)", 2]},
		"out": {"type": "geometry.transform", "geometry": "ring", "translate": "vec3(0, 1 + $time, 0)"}`,
	"fall": `"spots": {"type": "points.create", "count": 3, "P": "vec3(0.3 * @index, 1 + 1.2 * @index, 0)"},
		"box": {"type": "mesh.box"}, "floor": {"type": "mesh.grid", "size": [20, 20]},
		"boxes": {"type": "geometry.instance", "geometry": "spots", "mesh": "box"},
		"out": {"type": "sim.rigid", "geometry": "boxes", "colliders": "floor"}`,
}

func movingGraph(name string) string {
	return `{"procGraph": 1, "nodes": {` + moving[name] + `}, "outputs": {"out": {"geometry": "out"}}}`
}

// exportMoving writes a second of each moving graph to NAME.glb, in a new current folder.
func exportMoving(t *testing.T) (files []string) {
	inFolder(t, "flag.png", formatstest.Picture())
	for name := range moving {
		must(t, os.WriteFile(name+".procGraph", []byte(movingGraph(name)), 0o666))
		run(t, "export", name+".procGraph", "-o", name+".glb", "--duration", "1", "--fps", "20").succeeds()
		files = append(files, name+".glb")
	}
	return files
}

// playMoving returns a function that gives a moving graph's output at a time, realised.
func playMoving(t *testing.T, name string) func(time float64) geometry.Geometry {
	g := graphtest.Case{Graph: movingGraph(name), Files: map[string]string{"flag.png": formatstest.Picture()}}.Generator(t)
	return func(time float64) geometry.Geometry {
		must(t, g.Seek(t.Context(), time))
		mesh, err := instances.Realize(table.Limit(1<<24), graphtest.Outputs(t, g)["out"].Geometry)
		must(t, err)
		return mesh
	}
}

// gap returns the greatest distance from a point of either set to the other set.
func gap(a, b []vec.Vec3) (most float32) {
	for _, sets := range [][2][]vec.Vec3{{a, b}, {b, a}} {
		for _, p := range sets[0] {
			least := float32(1e9)
			for _, q := range sets[1] {
				least = min(least, p.Sub(q).Length())
			}
			most = max(most, least)
		}
	}
	return most
}

func TestExportedMotionPlaysBack(t *testing.T) {
	validator, err := filepath.Abs("judges/validate.js")
	must(t, err)
	judge(t, "node", append([]string{validator}, exportMoving(t)...)...)
	for name := range moving {
		at := playMoving(t, name)
		if gap(at(0).Positions(), at(1).Positions()) < 0.1 {
			t.Errorf("%s does not move", name)
		}
		for _, time := range []float64{0, 0.05, 0.3, 0.35, 0.7, 0.95, 1} {
			want, got := at(time), imported(t, name+".glb", fmt.Sprintf(`"time": %v`, time))
			shown := slices.DeleteFunc(slices.Clone(got.Positions()), func(p vec.Vec3) bool { return name == "grow" && p == vec.Vec3{} })
			if d := gap(shown, want.Positions()); d > 1e-4 {
				t.Errorf("%s is %v m off at %v s", name, d, time)
			}
			if name != "wave" {
				continue
			}
			sheet := slices.IndexFunc(got.Positions(), func(p vec.Vec3) bool { return p.Sub(want.Positions()[0]).Length() < 1e-4 })
			for _, attribute := range []string{"N", "color", "uv"} {
				c, _ := table.Gather(want, []int32{0}).Stored(attribute)
				formatstest.Has(t, table.Gather(got, []int32{int32(sheet)}), attribute, c.Floats...)
			}
		}
	}
}

func TestExportWritesANumberedSequence(t *testing.T) {
	inFolder(t, "grow.procGraph", movingGraph("grow"))
	at := playMoving(t, "grow")
	for output, pattern := range map[string]string{"a.obj": "a_%04d.obj", "b.##.ply": "b.%02d.ply", "c%03d.glb": "c%03d.glb"} {
		run(t, "export", "grow.procGraph", "-o", output, "--time", "0.25", "--duration", "0.5", "--fps", "4").succeeds()
		for n := range 3 {
			want, got := at(0.25*float64(n+1)), imported(t, fmt.Sprintf(pattern, n), "")
			if len(got.Triangles) != len(want.Triangles) || gap(got.Positions(), want.Positions()) > 1e-5 {
				t.Errorf("frame %d of %s has the points %v", n, output, got.Positions())
			}
		}
		if _, err := os.Stat(fmt.Sprintf(pattern, 3)); err == nil {
			t.Errorf("%s has a frame too many", output)
		}
	}
}

func TestExportSaysWhatItCannotAnimate(t *testing.T) {
	inFolder(t, "grow.procGraph", movingGraph("grow"), "hot.procGraph", `{"procGraph": 1, "nodes": {"box": {"type": "mesh.box"},
		"hot": {"type": "attribute.set", "geometry": "box", "set": {"heat": "$time"}}}, "outputs": {"out": {"geometry": "hot"}}}`)
	if log := run(t, "export", "hot.procGraph", "-o", "a.glb", "--duration", "0.1").succeeds().log; !strings.Contains(log, `"heat" is not animated`) {
		t.Errorf("no warning in %q", log)
	}
	run(t, "export", "hot.procGraph", "-o", "a.glb", "--duration", "0.1", "--deform", "vat").fails(1, "no mesh deforms")
	run(t, "export", "grow.procGraph", "-o", "a.glb", "--duration", "1", "--fps", "4", "--deform", "vat").fails(1, "changes its topology at 0.5 s")
}

func TestVertexAnimationReplacesOnlyItsOwnFiles(t *testing.T) {
	inFolder(t, "wave.procGraph", movingGraph("wave"), "flag.png", formatstest.Picture(), "a.vat.tscn", "mine")
	export := func(seconds string) []string {
		return []string{"export", "wave.procGraph", "-o", "a.glb", "--duration", seconds, "--deform", "vat"}
	}
	run(t, export("0.2")...).succeeds()
	run(t, export("0.3")...).succeeds()
	must(t, os.WriteFile("a.vat.gdshader", []byte("edited"), 0o666))
	run(t, export("0.2")...).fails(1, "will not overwrite a.vat.gdshader")
	if scene, _ := os.ReadFile("a.vat.tscn"); string(scene) != "mine" {
		t.Errorf("the scene became %q", scene)
	}
}

func TestMeshoptFilesReadLikePlainOnes(t *testing.T) {
	packer, err := filepath.Abs("judges/meshopt.mjs")
	must(t, err)
	inFolder(t, "wave.procGraph", movingGraph("wave"), "flag.png", formatstest.Picture())
	run(t, "export", "wave.procGraph", "-o", "plain.glb", "--duration", "0.5").succeeds()
	judge(t, "node", packer, "pack", "plain.glb", "packed.glb")
	want, got := imported(t, "plain.glb", `"time": 0.31`), imported(t, "packed.glb", `"time": 0.31`)
	for _, name := range []string{"P", "N", "uv", "color"} {
		c, _ := want.Stored(name)
		formatstest.Has(t, got, name, c.Floats...)
	}
	if len(got.Triangles) != len(want.Triangles) || volume(got)-volume(want) > 1e-5 || volume(want)-volume(got) > 1e-5 {
		t.Errorf("the triangles are %v, and were %v", got.Triangles, want.Triangles)
	}
}
