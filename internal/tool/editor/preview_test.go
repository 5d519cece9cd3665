package editor

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/tool/reference"
)

func fountain(drag float64) string {
	return fmt.Sprintf(`{"procGraph": 1, "view": {"eye": [0, 1, 5]}, "nodes": {
		"jet":    {"type": "particles.emit", "rate": 60, "lifetime": 2, "capacity": 100, "set": {"v": "randCone(0, vec3(0, 3, 0), 0.5)"}},
		"slowed": {"type": "particles.force", "particles": "jet", "drag": %.1f},
		"drops":  {"type": "particles.simulate", "particles": "slowed"},
		"sprites": {"type": "particles.sprites", "geometry": "drops", "size": 0.3},
		"spare":  {"type": "points.list", "positions": [[1, 2, 3], [4, 5, 6]]}
	}, "outputs": {"water": {"geometry": "sprites"}}}`, drag)
}

func at(time float64, serial int) object { return object{"time": time, "serial": serial} }

func TestThePreviewFollowsUnsavedTextAndSurvivesErrors(t *testing.T) {
	const name = "a.procGraph"
	s := serve(t, Options{File: name, Engine: procgen.Options{Backend: procgen.GPU}}, map[string]string{name: fountain(0.5)})
	c := s.dial()
	c.show(name, object{"seek": at(1, 1)})
	saved := c.final()
	first := await(c, "status", func(status) bool { return true })
	if diff := cmp.Diff([]count{{"water", 60, "instances"}}, first.Counts); diff != "" || first.Nodes["drops"].RanOn != "gpu" {
		t.Errorf("%s%+v", diff, first.Nodes)
	}

	c.show(name, object{"drafts": object{name: fountain(3)}})
	slower := c.final()
	if compiles := s.engine.Stats().ShaderCompiles; slower == saved || compiles != first.ShaderCompiles {
		t.Errorf("a new drag changed the picture: %v; it compiled %d shaders", slower != saved, compiles-first.ShaderCompiles)
	}

	c.show(name, object{"drafts": object{name: strings.Replace(fountain(3), `"jet", "drag"`, `"jot", "drag"`, 1)}})
	if p := await(c, "status", func(s status) bool { return s.Stale }).Problems[0]; p.Node != "slowed" || p.File != name || p.Line != 3 {
		t.Errorf("the problem is %+v", p)
	}
	c.show(name, object{"seek": at(2, 2)})
	await(c, "status", func(s status) bool { return slices.Equal(s.FullEmitters, []string{"jet"}) })
	c.show(name, object{"seek": at(1, 3)})
	if await(c, "picture", func(p previewImage) bool { return p.Final && p.Time == 1 }); string(c.jpeg) != slower {
		t.Error("scrubbing back did not give the last good picture")
	}

	c.show(name, object{"drafts": object{}})
	if c.final() != saved {
		t.Error("without the draft, the picture is not the saved graph's")
	}
	s.write(name, fountain(3))
	if c.final() != slower {
		t.Error("the file did not reload")
	}

	await(c, "status", func(status) bool { return true })
	submitted := s.engine.Stats().Submissions
	time.Sleep(2 * idleDelay)
	if more := s.engine.Stats().Submissions - submitted; more > 0 {
		t.Errorf("with nothing changing it made %d submissions", more)
	}

	c.show(name, object{"sheet": object{"node": "spare", "first": 1, "rows": 5}})
	rows := await(c, "sheet", func(spreadsheet) bool { return true })
	if diff := cmp.Diff(column{"P", "vec3", [][]string{{"4.000", "5.000", "6.000"}}}, rows.Columns[0]); diff != "" || rows.Total != 2 {
		t.Errorf("%d rows: %s", rows.Total, diff)
	}
}

func newTestPlayer(t *testing.T, engine *procgen.Engine, text string) *player {
	files := must(openWorkspace("", nil))
	p := must(newPlayer(engine, must(files.load(t.Context(), engine, "a.procGraph", map[string]string{"a.procGraph": text})), 0, ""))
	t.Cleanup(p.Close)
	return p
}

func positions(t *testing.T, p *player, moves ...error) string {
	for _, err := range moves {
		if err != nil {
			t.Fatal(err)
		}
	}
	return fmt.Sprint(must(p.Outputs(t.Context()))[0].Geometry.Positions())
}

func TestGoingBackStartsFromACheckpoint(t *testing.T) {
	engine, ctx := must(procgen.New(procgen.Options{Backend: procgen.CPU})), t.Context()
	for _, sweep := range []bool{false, true} {
		scrubbed, direct := newTestPlayer(t, engine, fountain(1)), newTestPlayer(t, engine, fountain(1))
		scrubbed.sweep, direct.sweep = sweep, sweep
		positions(t, scrubbed, scrubbed.seek(ctx, 40))
		before := scrubbed.steps
		if positions(t, scrubbed, scrubbed.seek(ctx, 30.4)) != positions(t, direct, direct.seek(ctx, 30.4)) {
			t.Errorf("sweep %v: going back differs from going straight there", sweep)
		}
		if taken := scrubbed.steps - before; taken > 60 || len(scrubbed.checkpoints) > maxCheckpoints {
			t.Errorf("going back took %d steps, from %d checkpoints", taken, len(scrubbed.checkpoints))
		}
	}
}

func TestAnEditCarriesLiveParticlesOverAndIsLaterMadeExact(t *testing.T) {
	for _, backend := range []procgen.Backend{procgen.CPU, procgen.GPU} {
		engine, ctx := must(procgen.New(procgen.Options{Backend: backend})), t.Context()
		t.Cleanup(engine.Close)
		internals(engine).Registry().Editing = true
		old, edited, cold := newTestPlayer(t, engine, fountain(0)), newTestPlayer(t, engine, fountain(4)), newTestPlayer(t, engine, fountain(4))
		before := positions(t, old, old.seek(ctx, 1))
		if !edited.takeOver(old) || positions(t, edited) != before {
			t.Fatalf("%s: the particles were not carried over", backend)
		}
		onward := positions(t, edited, edited.play(ctx, 1.5))
		if onward == positions(t, old, old.seek(ctx, 1.5)) {
			t.Errorf("%s: they went on under the old drag", backend)
		}
		if positions(t, edited, edited.seek(ctx, 1.5)) != positions(t, cold, cold.seek(ctx, 1.5)) {
			t.Errorf("%s: simulating again differs from a cold start", backend)
		}
	}
}

func TestCustomNodesAndShaderPropertiesReachThePage(t *testing.T) {
	type ports struct {
		Gain float32 `port:"gain" default:"1" slider:"0..4" doc:"How much."`
	}
	custom := graph.Define("mine.same", "Passes a number on.", func(_ *graph.Context, in ports) (ports, error) { return in, nil })
	c := serve(t, Options{File: "a.procGraph", Engine: procgen.Options{Nodes: []graph.Type{custom}}}, nil).dial()
	i := slices.IndexFunc(c.hello.Registry.Types, func(n reference.Node) bool { return n.Type == "mine.same" })
	if i < 0 || *c.hello.Registry.Types[i].Inputs[0].Slider.Max != 4 {
		t.Error("the custom node is not described")
	}
	c.show("a.procGraph", object{"drafts": object{
		"a.procGraph":     `{"procGraph": 1, "nodes": {"paint": {"type": "material", "shader": "glow"}}}`,
		"new/glow.shader": "#property heat float 2 0..9\nfn fragment(f: Fragment) -> vec4f { return vec4f(props.heat); }",
	}})
	paint := await(c, "checked", func(checked) bool { return true }).Signatures["paint"]
	if paint.Files["shader"] != "new/glow.shader" || len(paint.Tables["properties"]) == 0 || paint.Tables["properties"][0].Name != "heat" {
		t.Errorf("the material's signature is %+v", paint)
	}
}

func TestAShaderThatNoOutputNeedsIsCompiled(t *testing.T) {
	graph := func(gain int) string {
		return fmt.Sprintf(`{"procGraph": 1, "nodes": {
			"box":   {"type": "mesh.box", "size": %d},
			"paint": {"type": "material", "shader": "glow"},
			"moved": {"type": "sim.shader", "geometry": "box", "shader": "push"}
		}, "outputs": {"box": {"geometry": "box"}}}`, gain)
	}
	const glow, push = "fn fragment(f: Fragment) -> vec4f {\n return f.color;\n}", "#binding P read_write\n\nfn solve(i: u32) { P[i] += params.dt; }"
	s := serve(t, Options{File: "a.procGraph"}, map[string]string{"a.procGraph": graph(1), "glow.shader": glow, "push.computeShader": push})
	c := s.dial()
	settle := func(serial int, drafts object) status {
		c.show("a.procGraph", object{"drafts": drafts, "serial": serial})
		last := await(c, "status", func(status) bool { return true })
		await(c, "settled", func(met int) bool { return met == serial })
		return last
	}
	broken := settle(1, object{"glow.shader": strings.Replace(glow, "color", "colour", 1), "push.computeShader": strings.Replace(push, "dt", "td", 1)})
	var places []string
	for _, p := range broken.Problems {
		places = append(places, fmt.Sprint(p.File, ":", p.Line))
	}
	if !slices.Equal(places, []string{"glow.shader:2", "push.computeShader:3"}) || broken.Stale {
		t.Errorf("the picture is stale: %v; the problems are %v", broken.Stale, broken.Problems)
	}
	if fixed := settle(2, object{}); len(fixed.Problems) > 0 {
		t.Errorf("once fixed it gives %v", fixed.Problems)
	}
	before := s.engine.Stats().ShaderCompiles
	if settle(3, object{"a.procGraph": graph(2)}); s.engine.Stats().ShaderCompiles != before {
		t.Error("a new number compiled a shader")
	}
}

func TestAMaterialIsCheckedBeforeAnythingIsDrawnWithIt(t *testing.T) {
	graph := strings.NewReplacer(`"spare": `, `"paint": {"type": "material", "shader": "glow"}, "spare": `,
		`{"geometry": "sprites"}`, `{"geometry": "sprites", "material": "paint"}`, `"rate": 60`, `"rate": 30, "start": 1`).Replace(fountain(0))
	const broken = "fn fragment(f: Fragment) -> vec4f {\n return f.colour;\n}"
	c := serve(t, Options{File: "a.procGraph", Engine: procgen.Options{Backend: procgen.CPU}},
		map[string]string{"a.procGraph": graph, "glow.shader": broken}).dial()
	for _, time := range []float64{0, 2} { // before and after the first particle spawns
		c.show("a.procGraph", object{"seek": at(time, 1), "drafts": object{}})
		s := await(c, "status", func(s status) bool { return s.Stale == (time > 0) })
		if len(s.Problems) != 1 || s.Problems[0].File != "glow.shader" || s.Problems[0].Line != 2 {
			t.Errorf("at %v s the problems are %v", time, s.Problems)
		}
	}
}
