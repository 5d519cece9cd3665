package sim_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/graph/nodetest"
	"github.com/procgen/procgen/internal/gpu/wgpu"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/sim"
	"github.com/procgen/procgen/vec"
)

type meshPorts struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Points."`
}

// A scripted state does what a test tells it to.
type scripted struct {
	update func(c *sim.Context, g geometry.Geometry) (*sim.Points, func())
	points *sim.Points
	step   func()
}

func (s *scripted) Update(c *sim.Context, in meshPorts) error {
	s.points, s.step = s.update(c, in.Geometry)
	return nil
}
func (s *scripted) Step(*sim.Context) error { s.step(); return nil }
func (s *scripted) Outputs() meshPorts      { return meshPorts{s.points.Geometry()} }

func script(update func(c *sim.Context, g geometry.Geometry) (*sim.Points, func())) graph.Type {
	return sim.Define("test.script", "Follows a script.", func() sim.State[meshPorts, meshPorts] { return &scripted{update: update} })
}

func run(kind graph.Type, input string, time float64) nodetest.Case {
	return nodetest.Case{Type: kind, Ports: `"geometry": "in"`, Nodes: `"in": {` + input + `}`, Time: time}
}

const tallyWGSL = `
fn add(i: u32) { atomicAdd(&sum[0], i32(p_P(i).x) * params.Weight); }
fn keep(i: u32) { history[i] += f32(atomicLoad(&sum[0])) * weights[i].y; }
fn show(i: u32) { set_p_v(i, vec3f(history[i], f32(p_count()), f32(history_count()))); }`

// tally runs four passes a step over shared buffers. history is state that only a buffer holds.
var tally = script(func(c *sim.Context, g geometry.Geometry) (*sim.Points, func()) {
	uniforms := &struct{ Weight int }{}
	p, sum := c.GPUPoints("p", g, "v"), sim.GPUBuffer[sim.AtomicInt](c, "sum", 1)
	sim.GPUBuffer[float32](c, "history", g.Count)
	sim.GPUBuffer[vec.Vec2](c, "weights", g.Count).Write(slices.Repeat([]vec.Vec2{{0, 0.5}}, g.Count))
	sim.GPUBuffer[uint32](c, "growing", int(600*c.Time)) // It makes the other buffers move.
	add, keep, show := c.Kernel(tallyWGSL, "add", uniforms), c.Kernel(tallyWGSL, "keep", uniforms), c.Kernel(tallyWGSL, "show", uniforms)
	return p, func() {
		sum.Clear()
		for uniforms.Weight = 1; uniforms.Weight <= 2; uniforms.Weight++ {
			add.Run(p.Count())
		}
		keep.Run(p.Count())
		show.Run(p.Count())
	}
})

func TestPassesShareBuffersThatKeepTheirContent(t *testing.T) {
	// The input moves, so every step has an Update. Each step adds (1 + 2) × 0.5 × (0 + 1 + … + 99).
	v, _ := run(tally, `"type": "points.create", "count": 100, "P": "[@index, $time, 0]"`, 0.1).Run(t).Geometry.Stored("v")
	if want := slices.Repeat([]vec.Vec3{{6 * 1.5 * 4950, 100, 100}}, 100); !slices.Equal(v.Vec3s(), want) {
		t.Errorf("got %v, want %v", v.Vec3s()[0], want[0])
	}
	if g := run(tally, `"type": "points.create", "count": 0`, 0.1).Run(t).Geometry; g.Count != 0 {
		t.Errorf("no points became %d", g.Count)
	}
}

var rise = script(func(c *sim.Context, g geometry.Geometry) (*sim.Points, func()) {
	p := c.GPUPoints("p", g, "P")
	k := c.Kernel(`fn rise(i: u32) { let at = p_P(i); set_p_P(i, at + vec3f(0.0, (at.x + 1.0) * params.dt, 0.0)); }`, "rise", nil)
	return p, func() { k.Run(p.Count()) }
})

func TestAMeshIsSteppedAndDrawnOnTheGPU(t *testing.T) {
	engine := engineWith(t, rise)
	g := graphtest.Case{Engine: engine, Graph: `"nodes": {"grid": {"type": "mesh.grid", "points": 4}, "out": {"type": "test.script", "geometry": "grid"}},
		"outputs": {"out": {"geometry": "out"}}`}.Generator(t)
	var before procgen.Stats
	for step := range 60 {
		if step == 10 {
			before = engine.Stats()
		}
		graphtest.Must(t, g.Advance(t.Context(), 1.0/60))
		_, err := g.Frame(t.Context())
		graphtest.Must(t, cmp.Or(err, engine.Wait()))
	}
	if after := engine.Stats(); after.ReadBacks != before.ReadBacks || after.ObjectsCreated != before.ObjectsCreated {
		t.Errorf("steady frames went from %+v to %+v", before, after)
	}
	// After one second the grid is the plane y = x + 1.
	normals, _ := graphtest.Outputs(t, g)["out"].Geometry.Stored("N")
	if got, want := normals.Vec3s()[5], (vec.Vec3{-math.Sqrt2 / 2, math.Sqrt2 / 2, 0}); got.Sub(want).Length() > 1e-4 {
		t.Errorf("the normal is %v, want %v", got, want)
	}
}

func TestAClosedStateReleasesItsBuffers(t *testing.T) {
	engine := engineWith(t, tally)
	c := graphtest.Case{Engine: engine, Time: 0.1, Graph: graphtest.Nodes(`"p": {"type": "points.create", "count": 100, "P": "$time"}, "out": {"type": "test.script", "geometry": "p"}`)}
	var bytes [2]int
	for i := range bytes {
		g := c.Generator(t)
		graphtest.Outputs(t, g)
		g.Close()
		graphtest.Must(t, engine.Wait())
		bytes[i] = engine.Stats().Bytes
	}
	if bytes[1] != bytes[0] {
		t.Errorf("the device holds %d bytes after one generator, and %d after two", bytes[0], bytes[1])
	}
}

func TestPointsKeepTheirStateWhenAnotherAttributeAppears(t *testing.T) {
	c := run(rise, `"type": "flow.switch", "options": ["plain", "marked"], "index": "$time > 0.3"`, 1)
	c.Nodes += `, "plain": {"type": "points.create", "count": 1}, "marked": {"type": "attribute.set", "geometry": "plain", "set": {"mark": 7}}`
	g := c.Run(t).Geometry
	if mark, _ := g.Stored("mark"); math.Abs(float64(g.Positions()[0][1]-1)) > 1e-4 || !slices.Equal(mark.Ints, []int32{7}) {
		t.Errorf("got %v with mark %v, want a height of 1 and 7", g.Positions(), mark.Ints)
	}
}

func TestManyAttributesAndBuffersFitWebGPUsDefaultLimits(t *testing.T) {
	t.Setenv(wgpu.LimitsEnv, "webgpu")
	const n = 20
	wide := script(func(c *sim.Context, g geometry.Geometry) (*sim.Points, func()) {
		var names []string
		var body string
		for k := range n {
			names = append(names, fmt.Sprint("a", k))
			g = g.With(names[k], geometry.NewColumn(geometry.Int, g.Count))
			sim.GPUBuffer[int32](c, fmt.Sprint("b", k), g.Count)
			body += fmt.Sprintf("b%d[i] += %[1]d; set_p_a%[1]d(i, p_a%[1]d(i) + b%[1]d[i]);\n", k)
		}
		p, k := c.GPUPoints("p", g, names...), c.Kernel("fn sum(i: u32) {"+body+"}", "sum", nil)
		return p, func() { k.Run(p.Count()) }
	})
	g := run(wide, `"type": "points.create", "count": 2`, 4.0/60).Run(t).Geometry
	for k := range int32(n) {
		if a, _ := g.Stored(fmt.Sprint("a", k)); !slices.Equal(a.Ints, []int32{10 * k, 10 * k}) {
			t.Errorf("a%d is %v, want %d", k, a.Ints, 10*k)
		}
	}
}

func TestTheGridFindsTheNeighboursThatBruteForceDoes(t *testing.T) {
	const source = `#include "@builtin::systems.procgen.grid"
	fn tally(i: u32) {
		var near = 0.0;
		for (var n = 0; n < 27; n++) {
			let span = zero_grid_range(zero_grid_cell(p_P(i)) + vec3i(n % 3, n / 3 % 3, n / 9) - 1);
			for (var k = span.x; k < span.y; k++) { near += f32(distance(p_P(gorder[k]), p_P(i)) < 0.5); }
		}
		set_p_v(i, vec3f(near));
	}`
	t.Setenv(wgpu.LimitsEnv, "webgpu")
	counter := script(func(c *sim.Context, g geometry.Geometry) (*sim.Points, func()) {
		p := c.GPUPoints("p", g, "v")
		cells, k := c.Grid(p, 0.5), c.Kernel(source, "tally", nil)
		return p, func() { cells.Build(); k.Run(p.Count()) }
	})
	g := run(counter, `"type": "points.create", "count": 300, "P": "randSphere(0) * rand(1) * (2 + 9 * $time)"`, 2.0/60).Run(t).Geometry
	v, _ := g.Stored("v")
	for i, p := range g.Positions() {
		near := slices.DeleteFunc(slices.Clone(g.Positions()), func(q vec.Vec3) bool { return q.Sub(p).Length() >= 0.5 })
		if got := v.Vec3s()[i][0]; int(got) != len(near) {
			t.Fatalf("point %d has %v neighbours, want %d", i, got, len(near))
		}
	}
}

func TestMistakesInAStateAreReportedAtItsNode(t *testing.T) {
	for want, mistake := range map[string]func(c *sim.Context, g geometry.Geometry){
		"does not compile at line 2": func(c *sim.Context, _ geometry.Geometry) { c.Kernel("fn f(i: u32) {\n absent(); }", "f", nil) },
		"no function of that name":   func(c *sim.Context, _ geometry.Geometry) { c.Kernel("fn f(i: u32) {}", "g", nil).Run(1) },
		"must be a pointer":          func(c *sim.Context, _ geometry.Geometry) { c.Kernel("fn f(i: u32) {}", "f", 1) },
		`no attribute "heat"`:        func(c *sim.Context, g geometry.Geometry) { c.GPUPoints("q", g, "heat").Column("heat") },
		"holds 2 elements, not 1":    func(c *sim.Context, _ geometry.Geometry) { sim.GPUBuffer[float32](c, "b", 2).Write([]float32{1}) },
		"cannot name a buffer":       func(c *sim.Context, _ geometry.Geometry) { sim.GPUBuffer[float32](c, "a b", 2).Clear() },
		"memory limit":               func(c *sim.Context, _ geometry.Geometry) { sim.GPUBuffer[vec.Vec4](c, "b", 1<<40).Read() },
		"needs GPUPoints":            func(c *sim.Context, g geometry.Geometry) { c.Grid(c.Points("q", g), 1).Build() },
		"has not asked for a Grid": func(c *sim.Context, _ geometry.Geometry) {
			c.Kernel("#include \"@builtin::systems.procgen.grid\"\nfn f(i: u32) {}", "f", nil)
		},
		"cells must be larger than 0": func(c *sim.Context, g geometry.Geometry) { c.Grid(c.GPUPoints("q", g), 0) },
	} {
		faulty := script(func(c *sim.Context, g geometry.Geometry) (*sim.Points, func()) {
			mistake(c, g)
			return c.Points("p", g), nil
		})
		run(faulty, `"type": "mesh.box"`, 0).Fails(t, want, "test.procGraph:2")
	}
	late := script(func(c *sim.Context, g geometry.Geometry) (*sim.Points, func()) {
		return c.Points("p", g), func() { c.Points("q", g) }
	})
	run(late, `"type": "mesh.box"`, 1).Fails(t, "outside Update")
}

func TestOnlySteppingNeedsTheGPU(t *testing.T) {
	t.Setenv(wgpu.LibraryEnv, filepath.Join(t.TempDir(), "absent"))
	c := graphtest.Case{Engine: engineWith(t, tally), Graph: graphtest.Nodes(`"box": {"type": "mesh.box"}, "out": {"type": "test.script", "geometry": "box"}`)}
	g := c.Generator(t)
	if n := graphtest.Outputs(t, g)["out"].Geometry.Count; n != 24 {
		t.Errorf("the box starts with %d points", n)
	}
	if err := g.Advance(t.Context(), 1); !errors.Is(err, diag.ErrMissing) {
		t.Errorf("got %v, want ErrMissing", err)
	}
}
