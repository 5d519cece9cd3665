package nodes_test

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// rigidCubes drops three unit cubes, from 1.5, 2.5 and 3.5 m, beside each other on a floor.
func rigidCubes(ports string) string {
	return `"nodes": {
		"cube": {"type": "mesh.box", "size": [1, 1, 1]},
		"places": {"type": "points.create", "count": 3, "P": ["3 * @index", "1.5 + @index", 0]},
		"cubes": {"type": "geometry.instance", "geometry": "places", "mesh": "cube"},
		"floor": {"type": "mesh.grid", "size": [40, 40]},
		"bodies": {"type": "sim.rigid", "geometry": "cubes", "colliders": "floor"` + ports + `},
		"puffs": {"type": "particles.emit", "from": "bodies.hits", "perEvent": 4, "lifetime": 9, "set": {"v": [0, 0, 0]}},
		"dust": {"type": "particles.simulate", "particles": "puffs"}},
		"outputs": {"bodies": {"geometry": "bodies"}, "dust": {"geometry": "dust"}, "thuds": {"events": "bodies.hits"}}`
}

func expectHeights(t *testing.T, out map[string]procgen.Output, want ...float64) {
	t.Helper()
	for i, p := range out["bodies"].Geometry.Positions() {
		if math.Abs(float64(p[1])-want[i]) > 0.02 {
			t.Errorf("body %d is at %v, want a height of %v", i, p, want[i])
		}
	}
}

func TestRigidHitsEmitParticlesAndRaiseEvents(t *testing.T) {
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		g := graphtest.Case{Graph: rigidCubes(""), Backend: backend}.Generator(t)
		expectHeights(t, graphtest.Outputs(t, g), 1.5, 2.5, 3.5)
		graphtest.Must(t, g.Advance(t.Context(), 1.5))
		f, err := g.Frame(t.Context())
		graphtest.Must(t, err)
		if len(f.Events) != 3 {
			t.Errorf("there are %d events, want 3", len(f.Events))
		}
		out := graphtest.Outputs(t, g)
		expectHeights(t, out, 0.5, 0.5, 0.5)
		dust := out["dust"].Geometry.Positions()
		if len(dust) != 12 {
			t.Fatalf("three landings raised %d particles, want 12", len(dust))
		}
		for i, p := range dust {
			if p.Sub(vec.Vec3{float32(i / 4 * 3), 0, 0}).Length() > 0.1 {
				t.Errorf("particle %d is at %v", i, p)
			}
		}
	})
}

func TestRigidFieldsActivateKickAndReset(t *testing.T) {
	for _, c := range []struct {
		ports string
		time  float64
		want  []float64
	}{
		{`"active": "@index == 1 && $time > 0.2 && $time < 0.3"`, 2, []float64{1.5, 0.5, 3.5}},
		{`"gravity": [0, 0, 0], "impulse": "$time > 0.501 ? vec3(0, @index, 0) : vec3(0)"`, 1.5, []float64{1.5, 3.5, 5.5}},
		{`"impulse": "$time > 2.001 ? vec3(0, 9.81, 0) : vec3(0)"`, 3, []float64{5.405, 5.405, 5.405}},
		{`"acceleration": "vec3(0, 9.81 + 30 * (2 - @P.y) - 8 * @v.y, 0)"`, 3, []float64{2, 2, 2}},
		{`"reset": "$time > 1 && $time < 2.001"`, 2.2, []float64{1.304, 2.304, 3.304}},
	} {
		t.Run(c.ports, func(t *testing.T) {
			expectHeights(t, graphtest.Case{Graph: rigidCubes(", " + c.ports), Time: c.time}.Outputs(t), c.want...)
		})
	}
}

func TestRigidBodiesRefuseBadInput(t *testing.T) {
	for ports, want := range map[string]string{
		`"density": "1 - @index"`:           "density must be above 0, but is 0 for body 1",
		`"bounce": 2`:                       "bounce must be from 0 to 1",
		`"impulse": "vec3(exp(90 + @P.y))"`: "impulse is not finite",
	} {
		graphtest.Case{Graph: rigidCubes(", " + ports), Time: 0.1}.Fails(t, want)
	}
	graphtest.Case{Graph: graphtest.Nodes(`"box": {"type": "mesh.box"}, "out": {"type": "sim.rigid", "geometry": "box"}`)}.Fails(t, "must be instances")
	empty := `"box": {"type": "mesh.box"}, "none": {"type": "points.create", "count": 0}, "boxes": {"type": "geometry.instance", "geometry": "none", "mesh": "box"},
		"out": {"type": "sim.rigid", "geometry": "boxes"}`
	if n := (graphtest.Case{Graph: graphtest.Nodes(empty), Time: 0.1}).Outputs(t)["out"].Geometry.Count; n != 0 {
		t.Errorf("no instances gave %d bodies", n)
	}
}

func TestRigidBodiesRepeatThroughSeeksSnapshotsReloadsAndPools(t *testing.T) {
	ctx := t.Context()
	c := graphtest.Case{Graph: `"nodes": {
		"box": {"type": "mesh.box"}, "block": {"type": "geometry.transform", "geometry": "box", "translate": [0, 2, 0]},
		"broken": {"type": "mesh.fracture", "geometry": "block", "count": 10},
		"sheet": {"type": "mesh.grid", "size": [9, 9]},
		"floor": {"type": "attribute.set", "geometry": "sheet", "set": {"P": "@P + [0, 0.1 * @P.x * sin(3 * $time), 0]"}},
		"bodies": {"type": "sim.rigid", "geometry": "broken.pieces", "colliders": "floor", "glue": 0.2, "bounce": 0.2, "active": "$time > 0.1"}},
		"outputs": {"bodies": {"geometry": "bodies"}}`}
	program, err := graphtest.Engine(t, procgen.CPU).LoadFS(ctx, c.FS(), graphtest.Main)
	graphtest.Must(t, err)
	g, err := program.NewGenerator(procgen.GeneratorOptions{})
	graphtest.Must(t, err)
	defer g.Close()
	graphtest.Must(t, g.Advance(ctx, 0.8))
	saved, err := g.Save(ctx)
	graphtest.Must(t, err)
	graphtest.Must(t, g.Advance(ctx, 0.4))
	want := graphtest.Outputs(t, g)["bodies"].Geometry.Positions()
	expect := func(how string, g *procgen.Generator) {
		t.Helper()
		if got := graphtest.Outputs(t, g)["bodies"].Geometry.Positions(); len(got) != 10 || got[0][1] > 1.2 || got[0][1] < -0.5 || !slices.Equal(got, want) {
			t.Errorf("after %s the bodies are at %v, want %v", how, got, want)
		}
	}
	text, err := json.Marshal(saved)
	graphtest.Must(t, err)
	var stored procgen.Snapshot
	graphtest.Must(t, json.Unmarshal(text, &stored))
	for _, snapshot := range []*procgen.Snapshot{saved, &stored} {
		graphtest.Must(t, g.Restore(ctx, snapshot))
		graphtest.Must(t, g.Advance(ctx, 0.4))
		expect("a snapshot", g)
	}
	graphtest.Must(t, g.Seek(ctx, 0.9))
	program, err = program.Reload(ctx)
	graphtest.Must(t, err)
	graphtest.Must(t, g.Reload(ctx, program))
	graphtest.Must(t, g.Advance(ctx, 0.3))
	expect("a seek and a reload", g)

	pool := program.NewPool()
	defer pool.Close()
	pooled, err := pool.Spawn(vec.Identity(), 0)
	graphtest.Must(t, err)
	graphtest.Must(t, pool.Advance(ctx, 1.2))
	expect("playing in a pool", pooled)
}
