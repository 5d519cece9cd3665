// Package portable checks that the engine asks no more of a GPU than WebGPU promises.
package portable

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

const root = "../.."

func load(t *testing.T, engine *procgen.Engine, path string) *procgen.Program {
	program, err := engine.Load(t.Context(), path)
	graphtest.Must(t, err)
	return program
}

// play draws a graph, and reads its outputs back, at a few times.
func play(t *testing.T, engine *procgen.Engine, path string, inputs map[string]any) {
	program := load(t, engine, path)
	g, err := program.NewGenerator(procgen.GeneratorOptions{Inputs: inputs})
	graphtest.Must(t, err)
	defer g.Close()
	renderer, err := engine.NewRenderer()
	graphtest.Must(t, err)
	defer renderer.Close()
	for _, time := range []float64{0.05, max(0.4*program.Loop(), 0.5)} {
		graphtest.Must(t, g.Seek(t.Context(), time))
		f, err := g.Frame(t.Context())
		graphtest.Must(t, err)
		graphtest.Must(t, renderer.Draw(procgen.RenderOptions{Width: 48, Height: 27}, f))
		_, err = renderer.Image()
		graphtest.Must(t, err)
	}
	graphtest.Outputs(t, g)
}

func playPool(t *testing.T, engine *procgen.Engine, name string) {
	pool := load(t, engine, name).NewPool()
	defer pool.Close()
	for seed := range int32(20) {
		_, err := pool.Spawn(vec.Identity(), seed)
		graphtest.Must(t, err)
	}
	renderer, err := engine.NewRenderer()
	graphtest.Must(t, err)
	defer renderer.Close()
	graphtest.Must(t, pool.Advance(t.Context(), 0.1))
	frames, err := pool.MergedFrames(t.Context())
	graphtest.Must(t, err)
	graphtest.Must(t, renderer.Draw(procgen.RenderOptions{Width: 48, Height: 27}, frames...))
}

func TestEveryShippedGraphPlaysAtTheDefaultLimits(t *testing.T) {
	shaders := recordShaders(t)
	engine := graphtest.DefaultLimitsEngine(t, procgen.GPU)
	for _, path := range graphtest.Graphs(t, root+"/packages", root+"/examples", root+"/internal/tool/bench/workloads") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			inputs := graphtest.LightInputs(path)
			if inputs == nil && strings.Contains(path, "workloads") {
				inputs = map[string]any{"count": 1100}
			}
			play(t, engine, path, inputs)
		})
	}
	t.Run("a pool", func(t *testing.T) { playPool(t, engine, "impact") })
	t.Run("Chromium accepts their shaders", func(t *testing.T) { shaders.checkInChromium(t) })
}

func TestChromiumAcceptsTheShadersThatUseSubgroups(t *testing.T) {
	shaders := recordShaders(t)
	engine, err := procgen.New(procgen.Options{Backend: procgen.GPU})
	graphtest.Must(t, err)
	defer engine.Close()
	play(t, engine, filepath.Join(root, "internal/tool/bench/workloads/sprites.procGraph"), map[string]any{"count": 140_000})
	shaders.keep(t, "quadSwapX")
	shaders.checkInChromium(t, "subgroups")
}

func TestTheEngineBuildsForWebAssemblyWithoutTheNativeBinding(t *testing.T) {
	goTool := func(args ...string) string {
		command := exec.CommandContext(t.Context(), "go", append(args, ".", "./graph", "./nodes")...)
		command.Dir, command.Env = root, append(os.Environ(), "GOOS=js", "GOARCH=wasm")
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return string(out)
	}
	if packages := goTool("list", "-deps"); strings.Contains(packages, "purego") || strings.Contains(packages, "gpu/wgpu") {
		t.Errorf("it depends on:\n%s", packages)
	}
	goTool("build")
}
