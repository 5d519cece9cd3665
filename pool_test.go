package procgen_test

import (
	"context"
	"errors"
	"image"
	"math"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// gameGraph has what games ask of an effect: sparks that a collision kills, a sub-emitter, an event, a light and an input.
const gameGraph = `"length": 1, "inputs": {"size": {"type": "float", "default": 1}},
"nodes": {
	"emit": {"type": "particles.emit", "bursts": [{"count": 12}], "lifetime": 0.8, "space": "world",
		"set": {"P": "vec3(0, 0.3 * $size, 0)", "v": "$size * randSphere(1)", "color": "vec4(rand(2), rand(3), 1, 0.6)"}},
	"fall": {"type": "particles.force", "particles": "emit", "acceleration": [0, -3, 0]},
	"floor": {"type": "particles.collide", "particles": "fall", "response": "kill"},
	"sparks": {"type": "particles.simulate", "particles": "floor"},
	"sprites": {"type": "particles.sprites", "geometry": "sparks", "blend": "alpha", "size": 0.3},
	"splash": {"type": "particles.emit", "from": "sparks.hits", "perEvent": 2, "lifetime": 0.2, "set": {"v": "randCone(0, 1)", "scale": 0.1}},
	"drops": {"type": "particles.simulate", "particles": "splash"},
	"box": {"type": "mesh.box"}, "boxes": {"type": "geometry.instance", "geometry": "drops", "mesh": "box"},
	"lamp": {"type": "points.create", "P": [0, "$size", 0]}
},
"outputs": {"sprites": {"geometry": "sprites"}, "boxes": {"geometry": "boxes"}, "landed": {"events": "sparks.hits"},
	"glow": {"light": "lamp", "intensity": "0.1 * $size * (1 - $time)"}}`

type crowd struct {
	*testing.T
	backend  procgen.Backend
	engine   *procgen.Engine
	program  *procgen.Program
	pool     *procgen.Pool
	renderer *procgen.Renderer
}

// onBothBackends runs a test with an empty pool of a graph, or of the showcase's impact.
func onBothBackends(t *testing.T, graph string, test func(c *crowd)) {
	t.Helper()
	for _, backend := range []procgen.Backend{procgen.CPU, procgen.GPU} {
		t.Run(string(backend), func(t *testing.T) {
			c := &crowd{T: t, backend: backend}
			var err error
			c.engine, err = procgen.New(procgen.Options{Backend: backend})
			graphtest.Must(t, err)
			t.Cleanup(c.engine.Close)
			if graph == "" {
				c.program, err = c.engine.Load(t.Context(), "impact")
			} else {
				c.program, err = c.engine.LoadFS(t.Context(), fstest.MapFS{"a.procGraph": {Data: []byte(`{"procGraph": 1, ` + graph + `}`)}}, "a.procGraph")
			}
			graphtest.Must(t, err)
			c.pool = c.program.NewPool()
			test(c)
		})
	}
}

// crowdPlace returns the nth of some transforms, which differ in position and rotation.
func crowdPlace(n int) vec.Mat4 {
	sin, cos := math.Sincos(float64(n) / 2)
	axis := vec.Vec3{0.1, 1, 0.2}.Unit().Scale(float32(sin))
	return vec.Compose(vec.Vec3{float32(n%3 - 1), 0, -0.37 * float32(n%7)}, vec.Quat{axis[0], axis[1], axis[2], float32(cos)}, vec.Vec3{1, 1, 1})
}

// dress gives a generator the nth of some sizes and tints.
func (c *crowd) dress(g *procgen.Generator, n int) {
	controls := g.Controls()
	controls.Tint = vec.Color{1, float32(n%4) / 4, 0.5, 1}
	graphtest.Must(c, errors.Join(g.Set("size", 0.7+0.013*float64(n%50)), g.SetControls(controls)))
}

func (c *crowd) spawn(n int) *procgen.Generator {
	g, err := c.pool.Spawn(crowdPlace(n), int32(n))
	graphtest.Must(c, err)
	return g
}

// lone returns a generator that plays outside the pool, as spawn's would.
func (c *crowd) lone(n int) *procgen.Generator {
	g, err := c.program.NewGenerator(procgen.GeneratorOptions{Seed: int32(n)})
	graphtest.Must(c, err)
	g.Teleport(crowdPlace(n))
	return g
}

func (c *crowd) advance(seconds float64) []*frame.Frame {
	graphtest.Must(c, c.pool.Advance(c.Context(), seconds))
	frames, err := c.pool.Frames(c.Context())
	graphtest.Must(c, err)
	return frames
}

func (c *crowd) merged() []*frame.Frame {
	frames, err := c.pool.MergedFrames(c.Context())
	graphtest.Must(c, err)
	return frames
}

var crowdView = frame.View{Eye: vec.Vec3{0, 1.5, 3.5}, Target: vec.Vec3{0, 0.4, 0}}

func (c *crowd) draw(side int, frames []*frame.Frame) {
	if c.renderer == nil {
		var err error
		c.renderer, err = c.engine.NewRenderer()
		graphtest.Must(c, err)
	}
	graphtest.Must(c, c.renderer.Draw(procgen.RenderOptions{Width: side, Height: side, View: &crowdView, Samples: 1}, frames...))
}

func (c *crowd) image(frames []*frame.Frame) *image.NRGBA {
	c.draw(160, frames)
	drawn, err := c.renderer.Image()
	graphtest.Must(c, err)
	return drawn
}

// differences counts the numbers that are more than 2 apart.
func differences(a, b *image.NRGBA) (n int) {
	for i := range a.Pix {
		if d := int(a.Pix[i]) - int(b.Pix[i]); d > 2 || d < -2 {
			n++
		}
	}
	return n
}

func TestAPoolDrawsWhatItsGeneratorsDrawAlone(t *testing.T) {
	onBothBackends(t, gameGraph, func(c *crowd) {
		var lone, pooled []*frame.Frame
		var alone []*procgen.Generator
		for n := range 5 {
			alone = append(alone, c.lone(n))
			if g := c.spawn(n); n > 0 {
				c.dress(g, n)
				c.dress(alone[n], n)
			}
			pooled, lone = c.advance(0.12), nil
			for _, g := range alone {
				graphtest.Must(c, g.Advance(c.Context(), 0.12))
				f, err := g.Frame(c.Context())
				graphtest.Must(c, err)
				lone = append(lone, f)
			}
		}
		want := c.image(lone)
		if fewer := differences(c.image(lone[:4]), want); fewer < 200 {
			c.Fatalf("leaving a generator out changes only %d numbers", fewer)
		}
		if differing := differences(c.image(pooled), want); differing > 40 {
			c.Errorf("the pool's frames differ in %d numbers", differing)
		}
		if differing := differences(c.image(c.merged()), want); differing > 40 {
			c.Errorf("the merged frames differ in %d numbers", differing)
		}
	})
}

func TestAPoolsFrameCostsTheSameCallsForAnyNumber(t *testing.T) {
	onBothBackends(t, gameGraph, func(c *crowd) {
		var calls [][4]int
		for _, count := range []int{20, 120} {
			for n := range count {
				c.dress(c.spawn(n), n)
			}
			c.draw(16, c.advance(0.45))
			before := c.engine.Stats()
			for n, g := range c.pool.Playing() {
				g.SetTransform(crowdPlace(n + 1))
			}
			for n := range count / 10 {
				c.dress(c.spawn(n), n)
			}
			c.draw(16, c.advance(1.0/60))
			c.dress(c.spawn(count), count)
			c.draw(16, c.merged())
			after := c.engine.Stats()
			calls = append(calls, [...]int{after.Dispatches - before.Dispatches, after.Draws - before.Draws,
				min(after.ReadBacks-before.ReadBacks, 5) / 5, after.ShaderCompiles - before.ShaderCompiles})
			if c.pool.Close(); after.Bytes > 0 && c.engine.Stats().Bytes > after.Bytes {
				c.Error("closing the pool took more memory")
			}
		}
		if calls[0] != calls[1] || calls[0][2]+calls[0][3] != 0 {
			c.Errorf("dispatches, draws, excess read-backs and compiles for 20 and 120 generators: %v", calls)
		}
	})
}

func TestAPoolsSteadyFrameAllocatesNothing(t *testing.T) {
	onBothBackends(t, "", func(c *crowd) {
		spawned := 0
		life := func() {
			for range 12 {
				if len(c.pool.Playing()) < 4 {
					controls := procgen.Controls{Intensity: 1, Rate: 1, Size: 1, TimeScale: 1, Tint: vec.Color{1, 0, 0, 1}}
					graphtest.Must(c, c.spawn(spawned).SetControls(controls))
					spawned++
				}
				c.draw(16, c.advance(0.25))
				c.draw(16, c.merged())
			}
		}
		for range 4 {
			life()
		}
		// The count is the whole process's, so the mean of three runs keeps a stray allocation of the runtime's out of it.
		if allocations := testing.AllocsPerRun(3, life); allocations > 0 || spawned < 16 {
			c.Errorf("%g allocations in 12 frames; %d spawns in all", allocations, spawned)
		}
	})
}

func TestAFinishedGeneratorsLastEventsReachTheNextFrames(t *testing.T) {
	onBothBackends(t, gameGraph, func(c *crowd) {
		alone := c.lone(3)
		graphtest.Must(c, alone.Advance(c.Context(), 2))
		want, err := alone.Frame(c.Context())
		graphtest.Must(c, err)
		c.spawn(3)
		graphtest.Must(c, c.pool.Advance(c.Context(), 2))
		c.spawn(4) // It takes the finished one's place.
		got := c.advance(0)
		if len(got) != 2 || len(got[0].Events) != 0 || len(want.Events) == 0 || got[1].Transform != crowdPlace(3) {
			c.Fatalf("%d frames, and %d events alone", len(got), len(want.Events))
		}
		if c.same("events", got[1].Events, want.Events); len(c.advance(0)) != 1 {
			c.Error("the events came twice")
		}
	})
}

func TestACancelledCallLeavesAPoolAsItWas(t *testing.T) {
	onBothBackends(t, gameGraph, func(c *crowd) {
		g := c.spawn(1)
		cancelled, cancel := context.WithCancel(c.Context())
		cancel()
		if err := c.pool.Advance(cancelled, 1); !errors.Is(err, context.Canceled) || g.Time() != 0 {
			c.Fatalf("%v, at %g s", err, g.Time())
		}
		if frames := c.advance(0.1); !slices.ContainsFunc(frames[0].Draws, isPooled) {
			c.Error("the generator plays alone")
		}
	})
}

func isPooled(d frame.Draw) bool { return d.Instances != nil && d.Instances.Pooled }
