package sim_test

import (
	"math"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/sim"
	"github.com/procgen/procgen/vec"
)

type tankIn struct {
	Volume geometry.Volume `port:"volume,required,live" doc:"Takes the start."`
	Source geometry.Volume `port:"source,required,live" doc:"Takes what each step adds."`
}

type tankOut struct {
	Volume geometry.Volume `port:"volume" doc:"Holds the sums."`
}

// A tank adds its source's density to its own on each step, and 1 to the x of v.
type tank struct {
	cells *sim.Volume
	fill  *sim.Kernel
}

func (t *tank) Update(c *sim.Context, in tankIn) error {
	t.cells = c.GPUVolume("tank", in.Volume, "density", "v")
	c.GPUVolume("source", in.Source)
	t.fill = c.Kernel(`fn fill(i: u32) {
		set_tank_density(i, tank_density(i) + source_density(i));
		set_tank_v(i, tank_v(i) + vec3f(1.0, 0.0, 0.0));
	}`, "fill", nil)
	return nil
}

func (t *tank) Step(*sim.Context) error { t.fill.Run(t.cells.Count()); return nil }
func (t *tank) Outputs() tankOut        { return tankOut{t.cells.Volume()} }

var tankType = sim.Define("test.tank", "Sums a volume.", func() sim.State[tankIn, tankOut] { return &tank{} })

const tankGraph = `{"procGraph": 1, "stepRate": 10, "nodes": {
	"start": {"type": "volume.create", "resolution": 8, "set": {"density": "@P.y", "heat": "@P.z + $time"}},
	"source": {"type": "volume.create", "resolution": 8, "set": {"density": "$time * @P.x"}},
	"tank": {"type": "test.tank", "volume": "start", "source": "source"},
	"twice": {"type": "volume.set", "volume": "tank", "set": {"density": "2 * @density + $time"}},
	"fine": {"type": "volume.create", "resolution": 16, "set": {"density": "sampleVolume(twice, 'density', @P)"}},
	"second": {"type": "test.tank", "volume": "start", "source": "twice"},
	"born": {"type": "particles.emit", "bursts": [{"count": 1}], "lifetime": 10},
	"ridden": {"type": "particles.update", "particles": "born", "set": {"seen": "sampleVolume3(tank, 'v', @P * 0)"}},
	"dust": {"type": "particles.simulate", "particles": "ridden"}
}, "outputs": {
	"density": {"value": "sampleVolume(tank, 'density', vec3(0.5, 0.25, 0))"},
	"heat": {"value": "sampleVolume(tank, 'heat', vec3(0, 0, 0.5))"},
	"twice": {"value": "sampleVolume(twice, 'density', vec3(0.5, 0.25, 0))"},
	"fine": {"value": "sampleVolume(fine, 'density', vec3(0.5, 0.25, 0))"},
	"second": {"value": "sampleVolume(second, 'density', vec3(0))"},
	"dust": {"geometry": "dust"}
}}`

func TestVolumesFollowTheirInputsAndAreRestored(t *testing.T) {
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		engine, err := procgen.New(procgen.Options{Backend: backend, Nodes: []graph.Type{tankType}})
		graphtest.Must(t, err)
		t.Cleanup(engine.Close)
		g := graphtest.Case{Graph: tankGraph, Engine: engine}.Generator(t)
		check := func(steps float64) {
			t.Helper()
			now, times := steps/10, steps*(steps+1)/20 // the sum of the steps' times
			outputs, density := graphtest.Outputs(t, g), 0.25+0.5*times
			for name, want := range map[string]float64{"density": density, "heat": 0.5 + now, "twice": 2*density + now, "fine": 2*density + now, "second": times} {
				if got := outputs[name].Value.(float32); math.Abs(float64(got)-want) > 1e-4 {
					t.Errorf("after %v steps %s is %v, not %v", steps, name, got, want)
				}
			}
			if seen, _ := outputs["dust"].Geometry.Stored("seen"); steps > 0 && seen.Vec3s()[0] != (vec.Vec3{float32(steps)}) {
				t.Errorf("after %v steps the particle sees %v", steps, seen.Floats)
			}
		}
		check(0)
		graphtest.Must(t, g.Seek(t.Context(), 0.3))
		check(3)
		before := engine.Stats().ReadBacks
		graphtest.Must(t, g.Seek(t.Context(), 0.4))
		if n := engine.Stats().ReadBacks - before; n > 0 && backend == procgen.GPU {
			t.Errorf("a step read back %d times", n)
		}
		saved, err := g.Save(t.Context())
		graphtest.Must(t, err)
		graphtest.Must(t, g.Seek(t.Context(), 0.7))
		check(7)
		graphtest.Must(t, g.Restore(t.Context(), saved))
		check(4)
		graphtest.Must(t, g.Seek(t.Context(), 0.5))
		check(5)
	})
}
