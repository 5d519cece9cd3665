// These tests use package sim as a plug-in does. Beside its inner tests, they would make Go compile the engine a second time.
package sim_test

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/sim"
	"github.com/procgen/procgen/vec"
)

type walkIn struct {
	Speed float32 `port:"speed" default:"1" doc:"Metres a second."`
}

type walkOut struct {
	Distance float32           `port:"distance" doc:"How far it has walked."`
	Path     geometry.Geometry `port:"path" doc:"A point for each step."`
	Walker   geometry.Geometry `port:"walker" doc:"A live point."`
}

// A walk keeps state in exported fields and in Points on the CPU, and has outputs of every kind.
type walk struct {
	Distance float32
	Path     []vec.Vec3

	speed  float32
	walker *sim.Points
	steps  *int
}

func (w *walk) Update(c *sim.Context, in walkIn) error {
	w.speed, w.walker = in.Speed, c.Points("walker", geometry.Points([]vec.Vec3{{}}), "P")
	return c.Reserve(1 << 30) // Five of these together would pass the memory limit.
}

func (w *walk) Step(c *sim.Context) error {
	*w.steps++
	w.Distance += w.speed * c.Dt
	w.Path = append(w.Path, vec.Vec3{w.Distance})
	w.walker.Column("P").Floats[0] += w.speed * c.Dt
	return c.Reserve(1 << 30)
}

func (w *walk) Outputs() walkOut {
	return walkOut{w.Distance, geometry.Points(w.Path), w.walker.Geometry()}
}

func engineWith(t *testing.T, types ...graph.Type) *procgen.Engine {
	t.Helper()
	e, err := procgen.New(procgen.Options{Backend: procgen.CPU, Nodes: types})
	graphtest.Must(t, err)
	t.Cleanup(e.Close)
	return e
}

func walking(t *testing.T, steps *int) graphtest.Case {
	kind := sim.Define("test.walk", "Walks.", func() sim.State[walkIn, walkOut] { return &walk{steps: steps} })
	return graphtest.Case{Engine: engineWith(t, kind), Graph: `"inputs": {"pace": {"type": "float", "default": 1}}, "nodes": {
		"walk": {"type": "test.walk", "speed": "$pace"},
		"after": {"type": "test.walk", "speed": "walk.distance"},
		"lifted": {"type": "attribute.set", "geometry": "walk.walker", "set": {"P": "@P + [0, $time, 0]"}}},
		"outputs": {"distance": {"value": "walk.distance"}, "steps": {"value": "count(walk.path)"}, "walker": {"geometry": "lifted"}, "area": {"value": "after"}}`}
}

func expectWalked(t *testing.T, g *procgen.Generator, distance float32) {
	t.Helper()
	out := graphtest.Outputs(t, g)
	walker := out["walker"].Geometry.Positions()[0]
	if got := out["distance"].Value.(float32); math.Abs(float64(got-distance)) > 1e-3 || walker != (vec.Vec3{got, float32(g.Time()), 0}) ||
		out["steps"].Value != int32(math.Round(60*g.Time())) {
		t.Errorf("at %v s it has walked %v in %v steps to %v, want %v", g.Time(), got, out["steps"].Value, walker, distance)
	}
}

func TestStateFollowsSeeksInputsSnapshotsAndReloads(t *testing.T) {
	ctx, steps := t.Context(), 0
	c := walking(t, &steps)
	program, err := c.Engine.LoadFS(ctx, c.FS(), graphtest.Main)
	graphtest.Must(t, err)
	g, err := program.NewGenerator(procgen.GeneratorOptions{})
	graphtest.Must(t, err)
	defer g.Close()
	for _, time := range []float64{0, 2, 1} {
		graphtest.Must(t, g.Seek(ctx, time))
		expectWalked(t, g, float32(time))
	}
	// A later state reads the distance after the same step, so it sums 1/60, 2/60 and so on.
	if area := graphtest.Outputs(t, g)["area"].Value.(float32); math.Abs(float64(area)-61.0/120) > 1e-4 {
		t.Errorf("the integral of the distance is %v, want %v", area, 61.0/120)
	}
	earlier := graphtest.Outputs(t, g)["walker"].Geometry
	graphtest.Must(t, g.Set("pace", 3))
	graphtest.Must(t, g.Advance(ctx, 1))
	expectWalked(t, g, 4)
	if x := earlier.Positions()[0][0]; x > 1.001 {
		t.Errorf("an earlier output has moved on to %v", x)
	}

	saved, err := g.Save(ctx)
	graphtest.Must(t, err)
	text, err := json.Marshal(saved)
	graphtest.Must(t, err)
	var stored procgen.Snapshot
	graphtest.Must(t, json.Unmarshal(text, &stored))
	for _, snapshot := range []*procgen.Snapshot{saved, &stored, saved} {
		graphtest.Must(t, g.Advance(ctx, 1))
		expectWalked(t, g, 7)
		graphtest.Must(t, g.Restore(ctx, snapshot))
		expectWalked(t, g, 4)
	}

	steps = 0
	program, err = program.Reload(ctx)
	graphtest.Must(t, err)
	graphtest.Must(t, g.Reload(ctx, program))
	if expectWalked(t, g, 4); steps != 0 {
		t.Errorf("reloading took %d steps, want none", steps)
	}
	graphtest.Must(t, g.Advance(ctx, 1))
	expectWalked(t, g, 7)
}

func TestAFrameShowsAStatesLatestValue(t *testing.T) {
	g := walking(t, new(int)).Generator(t)
	for step := range 3 {
		graphtest.Must(t, g.Advance(t.Context(), 1.0/60))
		f, err := g.Frame(t.Context())
		graphtest.Must(t, err)
		if got := f.Values[1]; got.Value != int32(step+1) {
			t.Errorf("after %d steps the frame has %v", step+1, got)
		}
	}
	for _, n := range g.Explain() {
		if n.Name == "lifted" && n.Runs != 1 {
			t.Errorf("the node after the live output has run %d times", n.Runs)
		}
	}
}
