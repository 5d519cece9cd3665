package solver_test

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/gpu/wgpu"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

const step = 1.0 / 60

// solve returns a graph whose solver steps the node "in" among nodes. ports are the solver's further ones.
func solve(nodes, ports, wgsl string, steps float64) graphtest.Case {
	return graphtest.Case{
		Graph: `"inputs": {"k": {"type": "float", "default": 1}},` +
			graphtest.Nodes(nodes+`, "out": {"type": "sim.shader", "geometry": "in", "shader": "s", `+ports+`}`),
		Files: map[string]string{"s.computeShader": wgsl},
		Time:  steps * step,
	}
}

func points(count int, position string) string {
	return fmt.Sprintf(`"in": {"type": "points.create", "count": %d, "P": %q}`, count, position)
}

func result(t *testing.T, c graphtest.Case) geometry.Geometry {
	t.Helper()
	return c.Outputs(t)["out"].Geometry
}

func attribute(g geometry.Geometry, name string) geometry.Column {
	c, _ := g.Lookup(name)
	return c
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-5), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%.1000s", what, diff)
	}
}

const counter = "#binding n read_write\nfn solve(i: u32) { n[i] += 1; }"

func TestEachElementIsSolvedOnceAStep(t *testing.T) {
	for _, count := range []int{0, 1, 63, 65, 4_194_241} {
		g := result(t, solve(points(count, "vec3(0)"), `"attributes": {"n": "int"}`, counter, 2))
		if !slices.Equal(attribute(g, "n").Ints, slices.Repeat([]int32{2}, count)) {
			t.Errorf("%d elements are not each solved twice", count)
		}
	}
}

func TestNothingHasRunAtTimeZero(t *testing.T) {
	g := result(t, solve(points(1, "vec3(1, 2, 3)"), `"attributes": {"n": "int", "scale": "vec3", "P": "vec3"}`, "#binding color read\n"+counter, 0))
	expect(t, "n", attribute(g, "n").Ints, []int32{0})
	expect(t, "P", g.Positions(), []vec.Vec3{{1, 2, 3}})
	expect(t, "a listed scale", attribute(g, "scale").Floats, []float32{0, 0, 0})
	expect(t, "an unlisted color", attribute(g, "color").Floats, []float32{1, 1, 1, 1})
}

func TestUniformsArriveUnshifted(t *testing.T) {
	g := result(t, solve(points(14, "vec3(0)"), `"attributes": {"x": "float"}, "uniforms": {"b": [4, 5, 6], "c": "vec2(7, 8) * $k", "e": 10}`, `
#binding x read_write
#param a float3 [1, 2, 3]
#param b float3 [0, 0, 0]
#param time float 9
#param c float2 [0, 0]
#param d float 9
#param e int 0
fn solve(i: u32) {
    let p = params;
    var all = array(p.a.x, p.a.y, p.a.z, p.b.x, p.b.y, p.b.z, p.c.x, p.c.y, p.d, f32(p.e), f32(p.count), p.dt, p.time, f32(arrayLength(&x)));
    x[i] = all[i];
}`, 30))
	expect(t, "params", attribute(g, "x").Floats, []float32{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 14, step, 0.5, 14})
}

func TestEachStepHasItsOwnUniforms(t *testing.T) {
	c := solve(points(1, "vec3(0)"), `"attributes": {"sum": "vec2"}, "uniforms": {"frame": "round($time * 60)"}`,
		"#binding sum read_write\n#param frame int 0\nfn solve(i: u32) { sum[i] += vec2f(f32(params.frame), round(params.time * 60.0)); }", 10)
	c.Graph = `"loop": 0.1,` + c.Graph
	expect(t, "sums of the time and the loop's time", attribute(result(t, c), "sum").Floats, []float32{55, 15 + 10})
}

func TestPrevIsTheStartOfTheStep(t *testing.T) {
	g := result(t, solve(points(200, "vec3(@index, 0, 0)"), `"reorder": true`,
		"#binding P read_write\n#binding prev_P read\nfn solve(i: u32) { P[3u * i] = prev_P[3u * ((i + 1u) % 200u)]; }", 7))
	for i, p := range g.Positions() {
		expect(t, "x", p[0], float32((i+7)%200))
	}
}

func TestMeshKeepsItsTrianglesAndRecomputesNormals(t *testing.T) {
	const mesh = `"in": {"type": "mesh.grid", "size": [8, 8], "points": [5, 5]}`
	c := solve(mesh, `"reorder": true`, "#binding gorder read\n#binding P read_write\nfn solve(i: u32) { P[3u * i + 1u] = P[3u * i]; }", 2)
	g := result(t, c)
	c.Node = "in"
	expect(t, "triangles", g.Triangles, c.Outputs(t)["in"].Geometry.Triangles)
	for _, n := range attribute(g, "N").Vec3s() {
		expect(t, "N", n, vec.Vec3{-math.Sqrt2 / 2, math.Sqrt2 / 2, 0})
	}
}

func TestPointsAreListedByID(t *testing.T) {
	const nodes = `"three": {"type": "points.create", "count": 3, "P": "vec3(-5 * @index)"},
		"in": {"type": "attribute.set", "geometry": "three", "set": {"id": "30 - 10 * @index"}}`
	for _, reorder := range []string{"false", "true"} {
		g := result(t, solve(nodes, `"attributes": {"n": "int"}, "reorder": `+reorder,
			"#binding gcfg read\n#binding id read\n#binding n read_write\nfn solve(i: u32) { n[i] += id[i]; }", 2))
		expect(t, "id", attribute(g, "id").Ints, []int32{10, 20, 30})
		expect(t, "n", attribute(g, "n").Ints, []int32{20, 40, 60})
		expect(t, "P", g.Positions(), []vec.Vec3{{-10, -10, -10}, {-5, -5, -5}, {}})
	}
}

func TestUnwrittenAttributesFollowTheInput(t *testing.T) {
	const nodes = `"three": {"type": "points.create", "count": "2 + $k", "P": "vec3(-5 * @index)"},
		"in": {"type": "attribute.set", "geometry": "three", "set": {"rate": "round($time * 60) * @index", "sum": "100 + floor($time * 40)"}}`
	for _, reorder := range []string{"false", "true"} {
		g := solve(nodes, `"reorder": `+reorder,
			"#binding gcfg read\n#binding rate read\n#binding sum read_write\nfn solve(i: u32) { sum[i] += rate[i]; }", 4).Generator(t)
		out := graphtest.Outputs(t, g)["out"].Geometry
		expect(t, "sum", attribute(out, "sum").Floats, []float32{100, 110, 120})
		expect(t, "rate", attribute(out, "rate").Floats, []float32{0, 4, 8})

		graphtest.Must(t, g.Set("k", "0"))
		graphtest.Must(t, g.Advance(t.Context(), step))
		expect(t, "sum after a new count", attribute(graphtest.Outputs(t, g)["out"].Geometry, "sum").Floats, []float32{103, 108})
	}
}

func TestAHostsChangeKeepsTheState(t *testing.T) {
	g := solve(points(1, "vec3(0)"), `"attributes": {"x": "float"}, "uniforms": {"k": "$k"}`,
		"#binding x read_write\n#param k float 0\nfn solve(i: u32) { x[i] += params.k; }", 3).Generator(t)
	graphtest.Must(t, g.Set("k", "10"))
	graphtest.Must(t, g.Advance(t.Context(), 2*step))
	expect(t, "x", attribute(graphtest.Outputs(t, g)["out"].Geometry, "x").Floats, []float32{23})
}

func TestMistakesAreLocated(t *testing.T) {
	const empty = "\nfn solve(i: u32) {}"
	for name, c := range map[string]struct {
		ports, wgsl string
		want        []string
	}{
		"typo": {wgsl: "#binding P read_write\n\nfn solve(i: u32) {\n\tP[i] = speeed;\n}", want: []string{"s.computeShader:4:9", "speeed"}},
		"in a loop": {`"reorder": true`, "#binding gorder read\n#binding prev_P read\nfn solve(i: u32) {\n" +
			"for (var k = 0u; k < i; k++) { _ = prev_P[3u * gorder[k]] + speeed; }\n}", []string{"s.computeShader:4:61", "speeed"}},
		"in an include":  {wgsl: `#include "lib"` + empty, want: []string{"lib.shaderModule:3:"}},
		"write to read":  {wgsl: "#binding P read\nfn solve(i: u32) {\n let x = 1.0;\n P[i] = x;\n}", want: []string{"s.computeShader:4:2"}},
		"no attribute":   {wgsl: "#binding colour read" + empty, want: []string{"s.computeShader:1:10", `did you mean "color"`}},
		"writable past":  {wgsl: "#binding prev_P read_write" + empty, want: []string{"s.computeShader:1:10", "cannot be written"}},
		"no solve":       {wgsl: "fn other() {}", want: []string{graphtest.Main, "does not define solve"}},
		"wrong solve":    {wgsl: "fn solve(i: f32) {}", want: []string{"fn solve(i: u32)"}},
		"wrong gather":   {wgsl: "#include \"@builtin::systems.procgen.gather\"\nfn gather(s: f32) {}" + empty, want: []string{graphtest.Main, "the type Sum"}},
		"wrong type":     {`"attributes": {"v": "float"}`, empty, []string{graphtest.Main, "vec3"}},
		"no such type":   {`"attributes": {"x": "flaot"}`, empty, []string{graphtest.Main, "float"}},
		"no such param":  {`"uniforms": {"gian": 1}`, "#param gain float 1" + empty, []string{graphtest.Main, `did you mean "gain"`}},
		"param's type":   {`"uniforms": {"gain": [1, 2]}`, "#param gain float 1" + empty, []string{graphtest.Main, "vec2"}},
		"param's range":  {`"uniforms": {"gain": "$time * 60"}`, "#param gain float 1 0..1.5" + empty, []string{graphtest.Main, "range"}},
		"radius of zero": {`"neighborRadius": 0`, "#binding gcfg read" + empty, []string{graphtest.Main, "neighborRadius"}},
	} {
		t.Run(name, func(t *testing.T) {
			graph := solve(points(2, "vec3(0)"), c.ports, c.wgsl, 2)
			graph.Files["lib.shaderModule"] = "fn f(x: f32) -> f32 {\n let y = x;\n return y * vec2f(x) * vec3f(x);\n}"
			graph.Fails(t, c.want...)
		})
	}
}

func TestOnlySteppingNeedsTheRuntime(t *testing.T) {
	t.Setenv(wgpu.LibraryEnv, filepath.Join(t.TempDir(), "absent"))
	engine, err := procgen.New(procgen.Options{})
	graphtest.Must(t, err)
	defer engine.Close()
	c := solve(points(3, "vec3(0)"), `"attributes": {"n": "int"}`, counter, 0)
	c.Engine = engine
	graphtest.Must(t, engine.CheckFS(t.Context(), c.FS(), graphtest.Main).Err())
	g := c.Generator(t)
	expect(t, "n", attribute(graphtest.Outputs(t, g)["out"].Geometry, "n").Ints, []int32{0, 0, 0})
	if err := g.Advance(t.Context(), step); !errors.Is(err, diag.ErrMissing) {
		t.Errorf("got %v, want ErrMissing", err)
	}
	for _, wgsl := range []string{census, gatheredCensus} {
		c = solve(points(3, "vec3(0)"), `"attributes": {"found": "int", "ids": "int"}, "reorder": true`, wgsl, 0)
		graphtest.Must(t, engine.CheckFS(t.Context(), c.FS(), graphtest.Main).Err())
		c.Files["s.computeShader"] = "fn f() { found[0] = speeed; }" + wgsl
		if err := engine.CheckFS(t.Context(), c.FS(), graphtest.Main).Err(); err == nil || !strings.Contains(err.Error(), "s.computeShader:1:21") {
			t.Errorf("checking a typo gave %v", err)
		}
	}
}
