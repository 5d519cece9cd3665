package tests

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const plainGraph = `{
  "procGraph": 1,
  "inputs": {
    "height": { "type": "float", "default": 3, "min": -5, "max": 20 },
    "shift":  { "type": "vec3", "default": [0, 0, 0] },
    "title":  { "type": "text", "default": "" }
  },
  "nodes": {
    "face":   { "type": "mesh.list", "positions": [[0, 0, 0], [1, 0, 0], [0, 0.1, 0]], "triangles": [[0, 1, 2]] },
    "moved":  { "type": "geometry.transform", "geometry": "face", "translate": "$shift" },
    "row":    { "type": "custom.row" },
    "marked": { "type": "attribute.set", "geometry": "row", "set": { "odd": "@P.x / @P.x", "luck": "rand(0)", "far": "@index > 1" } },
    "copies": { "type": "geometry.instance", "geometry": "row", "mesh": ["face", "face"], "variant": "@index % 2" },
    "none":   { "type": "points.create", "count": 0 }
  },
  "outputs": {
    "face": { "geometry": "moved" }, "marked": { "geometry": "marked" }, "copies": { "geometry": "copies" }, "none": { "geometry": "none" },
    "height": { "value": "$height" }, "title": { "value": "$title" }
  }
}`

const sprayGraph = `{
  "procGraph": 1,
  "nodes": {
    "spray":  { "type": "particles.emit", "rate": 100, "lifetime": 0.5, "set": { "v": "randSphere(0)" } },
    "fall":   { "type": "particles.force", "particles": "spray", "acceleration": [0, -9.81, 0] },
    "sparks": { "type": "particles.simulate", "particles": "fall" }
  },
  "outputs": { "sparks": { "geometry": "sparks" }, "deaths": { "events": "sparks.deaths" } }
}`

const solverGraph = `{
  "procGraph": 1,
  "nodes": {
    "seeds": { "type": "points.create", "count": 2 },
    "risen": { "type": "sim.shader", "geometry": "seeds", "shader": "rise" }
  },
  "outputs": { "risen": { "geometry": "risen" } }
}`

const riseSolver = "#binding P read_write\nfn solve(i: u32) { P[3u * i + 1u] += 1.0; }\n"

func TestEvalJSON(t *testing.T) {
	inFolder(t, "a.procGraph", plainGraph)
	var got any
	run(t, "eval", "a.procGraph", "--json", "--time", "2", "--set", "height=-1.5", "--set", "shift=-1,2,0", "--set", `title=a,b="c"`).decode(&got)
	geometry := func(points, triangles, instances float64, bounds any) any {
		counts := map[string]any{"points": points, "curves": 0.0, "triangles": triangles, "instances": instances, "bounds": bounds}
		if triangles > 0 {
			counts["faces"] = triangles
		}
		return counts
	}
	box := func(x0, y0, x1, y1 float64) any { return []any{[]any{x0, y0, 0.0}, []any{x1, y1, 0.0}} }
	want := map[string]any{"time": 2.0, "outputs": map[string]any{
		"face": geometry(3, 1, 0, box(-1, 2, 0, 2.1)), "marked": geometry(3, 0, 0, box(0, 0, 2, 0)),
		"copies": geometry(3, 0, 3, box(0, 0, 3, 0.1)), "none": geometry(0, 0, 0, nil),
		"height": map[string]any{"value": -1.5}, "title": map[string]any{"value": `a,b="c"`},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEvalDumpAndTable(t *testing.T) {
	inFolder(t, "a.procGraph", plainGraph)
	dump := run(t, "eval", "a.procGraph", "--json", "--dump").succeeds(
		`"P":[[0,0,0],[1,0,0],[0,0.1,0]]`, `"id":[0,1,2]`, `"indices":[[0,1,2]]`, `"odd":[null,1,1]`, `"far":[false,false,true]`)
	dump.decode(new(any))
	if strings.Contains(dump.out, "#") {
		t.Errorf("a hidden attribute shows in %s", dump.out)
	}
	if run(t, "eval", "a.procGraph", "--json", "--dump", "--seed", "-7").succeeds().out == dump.out {
		t.Error("the seed changes nothing")
	}
	table := strings.Join(strings.Fields(run(t, "eval", "a.procGraph").succeeds().out), " ")
	for _, want := range []string{"face: 3 points, 1 triangle", "odd float 1 1 1", "id int 0 2 0", "height = 3"} {
		if !strings.Contains(table, want) {
			t.Errorf("no %q in %s", want, table)
		}
	}
	var shown struct {
		Outputs map[string]struct{ Points int }
	}
	run(t, "eval", "a.procGraph", "--json", "--node", "row").decode(&shown)
	if len(shown.Outputs) != 1 || shown.Outputs["row"].Points != 3 {
		t.Errorf("--node showed %v", shown)
	}
}

func TestDumpsAreTheSameAtAnyFrameRate(t *testing.T) {
	inFolder(t, "spray.procGraph", sprayGraph, "solver.procGraph", solverGraph, "rise.computeShader", riseSolver)
	for file, fact := range map[string]string{"spray.procGraph": `"born":110`, "solver.procGraph": `"P":[[0,66,0],[0,66,0]]`} {
		want := run(t, "eval", file, "--json", "--dump", "--time", "1.1").succeeds(fact).out
		for _, fps := range []string{"0.5", "7", "29.97", "144"} {
			if got := run(t, "eval", file, "--json", "--dump", "--time", "1.1", "--fps", fps).succeeds().out; got != want {
				t.Errorf("%s differs at %s frames a second", file, fps)
			}
		}
	}
}

func TestWithoutTheGPURuntime(t *testing.T) {
	inFolder(t, "a.procGraph", plainGraph, "spray.procGraph", sprayGraph, "solver.procGraph", solverGraph, "rise.computeShader", riseSolver)
	withoutGPU(t)
	if r := run(t, "check", "a.procGraph", "spray.procGraph", "solver.procGraph").succeeds(); !strings.Contains(r.log, "solver's WGSL has not been checked") {
		t.Errorf("no warning in %q", r.log)
	}
	run(t, "eval", "a.procGraph").succeeds("3 points")
	run(t, "eval", "spray.procGraph", "--time", "1").succeeds("100 born")
	run(t, "eval", "spray.procGraph", "--time", "1", "--backend", "gpu").fails(3, "procgen setup")
	run(t, "eval", "solver.procGraph", "--time", "1").fails(3, "procgen setup")
	run(t, "render", "a.procGraph", "-o", "a.png").fails(3, "procgen setup")
	run(t, "doctor").expect(3, "", nil)
}

func TestBadInput(t *testing.T) {
	broken := strings.NewReplacer(`"geometry": "face"`, `"geometry": "fcae"`, "points.create", "points.craete").Replace(plainGraph)
	inFolder(t, "a.procGraph", plainGraph, "broken.procGraph", broken, "spray.procGraph", sprayGraph,
		"big.procGraph", strings.Replace(plainGraph, `"count": 0`, `"count": 1000000`, 1))
	run(t, "check", "broken.procGraph", "a.procGraph", "absent.procGraph").expect(1, "", nil)
	run(t, "check", "broken.procGraph", "absent.procGraph").fails(1,
		"broken.procGraph:10:", `did you mean "face"?`, `did you mean "points.create"?`, "absent.procGraph")
	run(t, "eval", "arcane_rfit").fails(1, `did you mean "arcane_rift"?`)
	run(t, "eval", "a.procGraph", "--set", "hieght=1").fails(1, `did you mean "height"?`)
	run(t, "eval", "a.procGraph", "--set", "height=21").fails(1, "height", "20")
	run(t, "eval", "a.procGraph", "--set", "shift=1,2").fails(1, "shift", "vec3")
	run(t, "check", "a.procGraph", "--set", "height=tall").fails(1, "--set height=tall", "float, default 3")
	run(t, "eval", "a.procGraph", "--node", "mraked").fails(1, `did you mean "marked"?`)
	run(t, "eval", "big.procGraph", "--memory", "1MiB").fails(1, "--memory")
	run(t, "eval", "spray.procGraph", "--time", "1e9").fails(1, "--max-steps")
	run(t, "eval", "spray.procGraph", "--time", "2", "--fps", "30", "--max-steps", "100").fails(1, "--max-steps")
	run(t, "eval", "spray.procGraph", "--time", "2", "--fps", "1e12").fails(1, "--max-steps")
	run(t, "render", "a.procGraph", "-o", "a.png", "--size", "16385x1").fails(1, "16,384")
}

func TestBadUsage(t *testing.T) {
	inFolder(t, "a.procGraph", plainGraph)
	for _, line := range []string{
		"", "evla a.procGraph", "eval", "check", "eval a.procGraph --tiem 1", "eval a.procGraph --time -1", "eval a.procGraph --time NaN",
		"eval a.procGraph --fps 0", "eval a.procGraph --set height", "eval a.procGraph --backend tpu", "eval a.procGraph --memory lots",
		"render a.procGraph", "render a.procGraph -o a.bmp", "render a.procGraph -o a.png --size 0x10", "render a.procGraph -o a.png --eye 1,2",
		"render a.procGraph -o a.png --eye 1,2,3 --target 1,2,3", "bench swram",
	} {
		run(t, strings.Fields(line)...).fails(2, "error: ")
	}
	run(t, "--help").succeeds("render", "eval")
	run(t, "--version").succeeds("procgen ")
}

func TestExtraAssetFolders(t *testing.T) {
	inFolder(t, "library/inner.procGraph", plainGraph, "work/outer.procGraph",
		`{"procGraph": 1, "nodes": {"inner": {"type": "graph.use", "graph": "inner"}}, "outputs": {"h": {"value": "inner.height"}}}`)
	run(t, "eval", "work/outer.procGraph").fails(1, "inner")
	run(t, "eval", "work/outer.procGraph", "--path", "library").succeeds("h = 3")
}

func TestInterruptLeavesNoFile(t *testing.T) {
	inFolder(t, "a.procGraph", plainGraph)
	c := command(t, "render", "a.procGraph", "-o", "out/a.gif", "--size", "16x16", "--duration", "3000")
	must(t, c.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if drafts, _ := os.ReadDir("out"); len(drafts) > 0 {
			break
		}
	}
	must(t, c.Process.Signal(os.Interrupt))
	err := c.Wait()
	if left, _ := os.ReadDir("out"); c.ProcessState.ExitCode() != 130 || len(left) > 0 {
		t.Errorf("ended with %v, and left %v", err, left)
	}
}

func TestASeedIsDecimal(t *testing.T) {
	inFolder(t, "a.procGraph", `{"procGraph": 1, "nodes": {}, "outputs": {"seed": {"value": "$seed"}}}`)
	run(t, "eval", "a.procGraph", "--seed", "010").succeeds("seed = 10")
	run(t, "eval", "a.procGraph", "--seed", "-09").succeeds("seed = -9")
}

func TestSlipsAreNamed(t *testing.T) {
	inFolder(t, "a.procGraph", `{"procGraph": 1, "nodes": {}, "outputs": {"three": {"value": 3}}}`)
	run(t, "check", "glow.shader").fails(1, "not a graph")
	run(t, "eval", "statue.GLB").fails(1, "not a graph")
	run(t, "new", "folder/").fails(2, "lacks a name")
	run(t, "plan", "a.procGraph", "--draw", "8x8").fails(2, "--timings")
	run(t, "render", "a.procGraph", "-o", "a.gif", "--duration", "3600").fails(1, "GIF is too large")
	if r := run(t, "export", "a.procGraph", "-o", "a.glb").succeeds(); !strings.Contains(r.log, "no geometry at 0 s") {
		t.Errorf("an empty export said %q", r.log)
	}
}
