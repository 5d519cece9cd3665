package tests

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tailscale/hujson"
)

func TestNodeReference(t *testing.T) {
	run(t, "nodes").succeeds("curve.branch", "graph.use", "custom.row")
	run(t, "nodes", "custom.row").succeeds("Points along X.", "count", "At least 0.")
	run(t, "nodes", "particles").succeeds("particles.emit", "bursts[].time")
	run(t, "nodes", "--markdown").succeeds("## custom.row", "| `count` | int | `3` | How many. At least 0. |")
	run(t, "nodes", "curve.brnach").fails(1, `did you mean "curve.branch"?`)
	run(t, "nodes", "copy", "to", "points").succeeds("geometry.instance")
	run(t, "nodes", "mesh.box").succeeds("Keywords: cube")
	run(t, "nodes", "xylophone").fails(1, `no node type "xylophone"`)
	run(t, "nodes", "--json").decode(new(any))
	var described []struct {
		Type   string
		Inputs []struct{ Default any }
	}
	run(t, "nodes", "custom.row", "--json").decode(&described)
	if len(described) != 1 || described[0].Type != "custom.row" || described[0].Inputs[0].Default != 3.0 {
		t.Errorf("got %+v", described)
	}
}

func TestSchemaAgainstAnOutsideValidator(t *testing.T) {
	parse := func(text string) any {
		plain, err := hujson.Standardize([]byte(text + "\n"))
		must(t, err)
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(string(plain)))
		must(t, err)
		return value
	}
	compiler := jsonschema.NewCompiler()
	must(t, compiler.AddResource("procgen.json", parse(run(t, "schema").succeeds().out)))
	schema, err := compiler.Compile("procgen.json")
	must(t, err)

	good := map[string]string{"plain": plainGraph, "spray": sprayGraph, "solver": solverGraph, "card": cardGraph}
	for _, dir := range []string{"../packages", "../internal/tool/bench", "../internal/tool/command"} {
		must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
			if err == nil && path.Ext(name) == ".procGraph" {
				var data []byte
				data, err = os.ReadFile(path.Join(dir, name))
				good[name] = string(data)
			}
			return err
		}))
	}
	for name, text := range good {
		if err := schema.Validate(parse(text)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for right, wrong := range map[string]string{
		`"procGraph": 1`: `"procGraph": 2`, `"nodes"`: `"node"`, `"mesh.list"`: `"mesh.lsit"`, `"translate"`: `"move"`, `"vec3"`: `"vec5"`,
		`"custom.row"`: `"custom.row", "count": -1`, `"geometry": "face", `: ``, `"mesh": ["face", "face"]`: `"mesh": 3`,
	} {
		if schema.Validate(parse(strings.Replace(plainGraph, right, wrong, 1))) == nil {
			t.Errorf("the schema accepts %s in place of %s", wrong, right)
		}
	}
}

func TestPlan(t *testing.T) {
	inFolder(t, "a.procGraph", plainGraph, "spray.procGraph", sprayGraph)
	run(t, "plan", "spray.procGraph", "--backend", "cpu").succeeds("sparks", "particles.simulate", "CPU")
	run(t, "plan", "a.procGraph", "--timings").succeeds("moved", "ms")
	run(t, "plan", "spray.procGraph", "--backend", "gpu", "--time", "0.1", "--timings", "--draw", "32x32").succeeds("GPU pass", "scene", "ms on the GPU")
	run(t, "plan", "a.procGraph", "--dot").succeeds("digraph", "->", "geometry.transform")
}

func TestEveryWorkloadRuns(t *testing.T) {
	for line := range strings.Lines(run(t, "bench", "--list").succeeds("swarm-cells", "fountain").out) {
		name := strings.Fields(line)[0]
		t.Run(name, func(t *testing.T) {
			count := 300.0
			if name == "crowd" || name == "sponge" { // They count whole effects and whole solids.
				count = 9
			}
			var got map[string]any
			run(t, "bench", name, "--count", fmt.Sprint(count), "--runs", "1", "--size", "32x18", "--json").decode(&got)
			if got["workload"] != name || got["count"] != count || got["adapter"] == "" {
				t.Errorf("%s reported %v", name, got)
			}
			for _, key := range []string{"min_ms", "median_ms", "peak_bytes", "points"} {
				if x, _ := got[key].(float64); x <= 0 {
					t.Errorf("%s reported %s as %v", name, key, got[key])
				}
			}
		})
	}
}

func TestCompletion(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	script := run(t, "completion", "bash").succeeds().out + `COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _procgen "$1"; echo "${COMPREPLY[*]}"`
	for line, want := range map[string]string{"ren": "render", "render a --si": "--size", "eval a --backend ": "auto cpu gpu", "completion z": "zsh", "render -o ": "",
		"eval --backend = g": "gpu", "eval --backend=g": "--backend=gpu", "eval --he": "--help", "help ex": "export", "nodes custom": "custom.row"} {
		shell := exec.CommandContext(t.Context(), "bash", append([]string{"-c", script, "bash", self}, strings.Split(line, " ")...)...)
		shell.Env = command(t).Env
		if got, err := shell.Output(); err != nil || strings.TrimSpace(string(got)) != want {
			t.Errorf("%q completes to %q (%v), want %q", line, got, err, want)
		}
	}
	run(t, "--version").succeeds("procgen ")
}

func TestBenchTimesAnEffect(t *testing.T) {
	run(t, "bench", "--list", "showcase").succeeds("arcane_rift", "fx_rift")
	for _, name := range []string{"arcane_rift", "fx_rift"} {
		var got struct {
			Count, Runs int
			Most        float64 `json:"max_ms"`
		}
		run(t, "bench", name, "--count", "2", "--size", "16x16", "--json").decode(&got)
		if got.Count != 2 || got.Runs != 2 || got.Most <= 0 {
			t.Errorf("%s reported %+v", name, got)
		}
	}
}

func TestBenchTimesAStartup(t *testing.T) {
	var got struct {
		Cold float64 `json:"cold_ms"`
		Warm float64 `json:"warm_ms"`
	}
	if run(t, "bench", "--startup", "tracer", "--count", "2", "--size", "16x16", "--json").decode(&got); min(got.Cold, got.Warm) <= 0 {
		t.Errorf("it reported %+v", got)
	}
}
