package procgen_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/gpu/gputest"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// familyGraph has every kind of parent and limit, and a schedule that follows the seed and an input.
const familyGraph = `"length": 0.9, "prewarm": 0.1, "inputs": {"size": {"type": "float", "default": 1}},
"nodes": {
	"emit": {"type": "particles.emit", "rate": "60 * $size * (1 + $time)", "lifetime": "0.3 * $size + 0.2 * rand(0)", "capacity": 20, "overflow": "replace",
		"set": {"v": "randSphere(1) * sin($size + $time * $seed)"}},
	"motes": {"type": "particles.simulate", "particles": "emit"},
	"spots": {"type": "curve.line", "count": 3},
	"pulses": {"type": "particles.emit", "from": "spots", "capacity": 90,
		"clips": [{"pulses": 3, "count": 12, "interval": 0.2, "countJitter": 0.9, "lifetime": 0.3}]},
	"puffs": {"type": "particles.simulate", "particles": "pulses"},
	"both": {"type": "geometry.merge", "geometry": ["motes.deaths", "puffs.deaths"]},
	"litter": {"type": "particles.emit", "from": "both", "lifetime": 0.1, "perEvent": 2, "set": {"of": "@parent", "v": "randBall(0)"}},
	"children": {"type": "particles.simulate", "particles": "litter"},
	"some": {"type": "geometry.filter", "geometry": "puffs", "keep": "@index % 3 > 0"},
	"ranked": {"type": "attribute.set", "geometry": "some", "set": {"scale": "@index / @count + $time * $origin.x"}},
	"box": {"type": "mesh.box"}, "ball": {"type": "mesh.octahedron"},
	"either": {"type": "geometry.instance", "geometry": "ranked", "mesh": ["box", "ball"], "variant": "@id % 2"}
},
"outputs": {"either": {"geometry": "either"}, "children": {"geometry": "children"}, "born": {"events": "motes"}}`

// ownGraph has outputs that each generator evaluates for itself, and an input that puts generators in different groups.
const ownGraph = `"length": 0.9, "view": {"eye": [0, "$size", 3]}, "inputs": {"size": {"type": "float", "default": 1}},
"nodes": {
	"emit": {"type": "particles.emit", "bursts": [{"count": "$size > 1 ? 5 : 3"}], "lifetime": 0.7, "set": {"v": "randSphere(1)"}},
	"motes": {"type": "particles.simulate", "particles": "emit"},
	"box": {"type": "mesh.box"}, "strewn": {"type": "points.scatter", "geometry": "box", "count": 3},
	"growing": {"type": "mesh.box", "size": "1 + $time"}
},
"outputs": {"motes": {"geometry": "motes"}, "plinth": {"geometry": "box"}, "strewn": {"geometry": "strewn"}, "growing": {"geometry": "growing"},
	"seed": {"value": "$seed"}, "three": {"value": 3}, "clock": {"value": "$time * $size"},
	"glow": {"light": "motes", "intensity": "$time"}, "lamps": {"light": "strewn", "intensity": "rand(0) + @index / @count + $time"},
	"timed": {"events": "strewn", "at": "0.1 + 0.2 * @index"}, "begun": {"events": "box"}}`

// trailGraph has a simulation that generators cannot share.
const trailGraph = `"length": 0.9, "inputs": {"size": {"type": "float", "default": 1}},
"nodes": {
	"emit": {"type": "particles.emit", "rate": 20, "lifetime": 0.5, "set": {"v": "$size * randSphere(1)"}},
	"motes": {"type": "particles.simulate", "particles": "emit"}, "trail": {"type": "particles.trail", "geometry": "motes"}
},
"outputs": {"motes": {"geometry": "motes"}, "trail": {"geometry": "trail"}}`

// exact is false on a real GPU, whose compiler may fuse a multiplication and an addition in one kernel and not in another.
func (c *crowd) exact() bool { return c.backend == procgen.CPU || gputest.Device(c.T).Software() }

// nearly is reflect.DeepEqual with a tolerance for floats.
func nearly(a, b reflect.Value) bool {
	each := func(n int, part func(reflect.Value, int) reflect.Value) bool {
		for i := range n {
			if !nearly(part(a, i), part(b, i)) {
				return false
			}
		}
		return true
	}
	switch kind := a.Kind(); {
	case kind != b.Kind() || !a.IsValid():
		return kind == b.Kind()
	case kind == reflect.Float32:
		return math.Abs(a.Float()-b.Float()) <= 1e-4*max(math.Abs(b.Float()), 1)
	case kind == reflect.Slice || kind == reflect.Array:
		return a.Len() == b.Len() && each(a.Len(), reflect.Value.Index)
	case kind == reflect.Struct:
		return each(a.NumField(), reflect.Value.Field)
	case kind == reflect.Pointer || kind == reflect.Interface:
		return nearly(a.Elem(), b.Elem())
	}
	return a.Equal(b)
}

func (c *crowd) same(what string, pooled, alone any) {
	c.Helper()
	if !reflect.DeepEqual(pooled, alone) && (c.exact() || !nearly(reflect.ValueOf(pooled), reflect.ValueOf(alone))) {
		c.Fatalf("%s in the pool:\n%.600s\nbut alone:\n%.600s", what, fmt.Sprintf("%+v", pooled), fmt.Sprintf("%+v", alone))
	}
}

// A shownDraw is a draw with its records at hand.
type shownDraw struct {
	frame.Draw
	Mesh    []vec.Vec3
	Layout  frame.Layout
	Bounds  vec.Box
	Records []float32
}

// shown returns all that a frame gives its host, in a form that can be compared.
func (c *crowd) shown(f *frame.Frame) (rest frame.Frame, draws []shownDraw) {
	rest = *f
	rest.Draws, rest.Lights, rest.Events, rest.Values = nil, append([]frame.Light{}, f.Lights...), append([]frame.Event{}, f.Events...), append([]frame.Value{}, f.Values...)
	for _, d := range f.Draws {
		one := shownDraw{Mesh: d.Mesh.Geometry.Positions()}
		if in := d.Instances; in != nil {
			if one.Layout, one.Bounds, one.Records = in.Layout, in.Bounds, in.Data; in.Device != nil {
				var err error
				one.Records, err = in.Device.Read(c.Context())
				graphtest.Must(c, err)
			}
			if len(one.Records) == 0 {
				continue
			}
		}
		one.Output, one.Layer, one.CastShadows = d.Output, d.Layer, d.CastShadows
		draws = append(draws, one)
	}
	return rest, draws
}

// twins is a pool's generators, each with one that plays alone.
type twins struct {
	*crowd
	alone           map[*procgen.Generator]*procgen.Generator
	numbers, pooled int // that have been compared, and the frames that came from the pool's table
}

// advance compares the two kinds after some seconds.
func (w *twins) advance(seconds float64) {
	w.Helper()
	frames := w.crowd.advance(seconds)
	for pooled, alone := range w.alone {
		graphtest.Must(w, alone.Advance(w.Context(), seconds))
		i := slices.Index(w.pool.Playing(), pooled)
		if w.same("having finished", i < 0, alone.Finished()); i < 0 {
			alone.Close()
			delete(w.alone, pooled)
			continue
		}
		f, err := alone.Frame(w.Context())
		graphtest.Must(w, err)
		got, gotDraws := w.shown(frames[i])
		want, wantDraws := w.shown(f)
		w.same("the frame", got, want)
		w.same("the number of draws", len(gotDraws), len(wantDraws))
		for n, d := range gotDraws {
			w.same(fmt.Sprintf("%s at %g s", d.Output, f.Time), d, wantDraws[n])
			w.numbers += len(d.Records)
		}
		w.same("the estimate", pooled.EstimatedCount(), alone.EstimatedCount())
		if slices.ContainsFunc(frames[i].Draws, isPooled) {
			w.pooled++
		}
	}
}

// A hostAction is done to a pooled generator and to its twin. What it returns is compared.
type hostAction func(c *crowd, g *procgen.Generator, n int) any

func control(change func(*procgen.Controls)) hostAction {
	return func(c *crowd, g *procgen.Generator, _ int) any {
		controls := g.Controls()
		change(&controls)
		return g.SetControls(controls)
	}
}

func command(do func(*procgen.Generator)) hostAction {
	return func(_ *crowd, g *procgen.Generator, _ int) any { do(g); return nil }
}

// hostActions leave a generator in the pool's table, but for the last two.
var hostActions = []struct {
	name string
	do   hostAction
}{
	{"move", func(_ *crowd, g *procgen.Generator, n int) any { g.SetTransform(crowdPlace(n + 20)); return nil }},
	{"teleport", func(_ *crowd, g *procgen.Generator, n int) any { g.Teleport(crowdPlace(n + 30)); return nil }},
	{"dress", func(c *crowd, g *procgen.Generator, n int) any { c.dress(g, n+25); return nil }},
	{"seed", command(func(g *procgen.Generator) { g.SetSeed(-5) })},
	{"slow", control(func(c *procgen.Controls) { c.TimeScale = 0.4 })},
	{"intensity", control(func(c *procgen.Controls) { c.Intensity, c.Size, c.Tint[0] = 1.5, 2, 3 })},
	{"gravity", command(func(g *procgen.Generator) { g.SetGravity(func(vec.Vec3) vec.Vec3 { return vec.Vec3{4} }) })},
	{"burst", command(func(g *procgen.Generator) { g.Burst(70) })},
	{"stop", command((*procgen.Generator).Stop)},
	{"clear", command((*procgen.Generator).Clear)},
	{"restart", command((*procgen.Generator).Restart)},
	{"seek", func(c *crowd, g *procgen.Generator, _ int) any { return g.Seek(c.Context(), 0.05) }},
	{"advance", func(c *crowd, g *procgen.Generator, _ int) any { return g.Advance(c.Context(), 0.05) }},
	{"outputs", func(c *crowd, g *procgen.Generator, _ int) any {
		outputs, err := g.Outputs(c.Context())
		graphtest.Must(c, err)
		var all []any
		for _, o := range outputs {
			all = append(all, o.Name, o.Value, o.Born, o.Dropped, o.Geometry.Count, append([]geometry.Attribute{}, o.Geometry.Attributes[:min(o.Geometry.Count, 1)*len(o.Geometry.Attributes)]...))
		}
		return all
	}},
	{"restore", func(c *crowd, g *procgen.Generator, n int) any {
		saved, err := g.Save(c.Context())
		graphtest.Must(c, err)
		if n%2 == 1 {
			text, err := json.Marshal(saved)
			graphtest.Must(c, err)
			saved = &procgen.Snapshot{}
			graphtest.Must(c, json.Unmarshal(text, saved))
		}
		graphtest.Must(c, g.Advance(c.Context(), 0.1))
		return g.Restore(c.Context(), saved)
	}},
	{"reload", func(c *crowd, g *procgen.Generator, _ int) any { return g.Reload(c.Context(), c.program) }},
	{"huge burst", command(func(g *procgen.Generator) { g.Burst(9000) })},
}

func TestPooledGeneratorsGiveWhatTheyGiveAlone(t *testing.T) {
	for name, graph := range map[string]string{"impact": "", "game": gameGraph, "family": familyGraph, "own": ownGraph, "trail": trailGraph} {
		t.Run(name, func(t *testing.T) {
			onBothBackends(t, graph, func(c *crowd) {
				w, random := &twins{crowd: c, alone: map[*procgen.Generator]*procgen.Generator{}}, rand.New(rand.NewPCG(1, 2))
				actions := hostActions
				if c.backend == procgen.GPU && name != "game" {
					// The software adapter takes long to compile the other variants of these graphs.
					actions = slices.Delete(slices.Clone(actions[:len(actions)-2]), 5, 6)
				}
				for n, k := range random.Perm(len(actions)) {
					pooled := c.spawn(n)
					w.alone[pooled] = c.lone(n)
					c.dress(pooled, n)
					c.dress(w.alone[pooled], n)
					w.advance([]float64{0, 0.02, 0.15, 0.3}[random.IntN(4)])
					// No frame is taken after this advance, so its events are still on their way during the action.
					graphtest.Must(c, c.pool.Advance(c.Context(), 0.04))
					for _, alone := range w.alone {
						graphtest.Must(c, alone.Advance(c.Context(), 0.04))
					}
					if playing := c.pool.Playing(); len(playing) > 0 {
						g, action := playing[random.IntN(len(playing))], actions[k]
						c.Log(action.name, "at", g.Time())
						c.same(action.name, action.do(c, g, n), action.do(c, w.alone[g], n))
					}
					w.advance([]float64{0, 1.0 / 60, 0.1}[random.IntN(3)])
				}
				if w.advance(9); w.numbers < 500 || (w.pooled > 30) != (name != "trail") {
					c.Errorf("%d numbers were compared, and %d frames came from the table", w.numbers, w.pooled)
				}
			})
		})
	}
}

func TestAPoolOnManyCoresGivesWhatItsGeneratorsGiveAlone(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	onBothBackends(t, gameGraph, func(c *crowd) {
		w := &twins{crowd: c, alone: map[*procgen.Generator]*procgen.Generator{}}
		for n := range 600 {
			pooled := c.spawn(n)
			if c.dress(pooled, n); n%37 == 0 {
				w.alone[pooled] = c.lone(n)
				c.dress(w.alone[pooled], n)
			}
			if n%20 == 19 {
				w.advance(0.08)
				c.merged()
			}
		}
		if w.pooled < 100 {
			c.Errorf("%d frames came from the table", w.pooled)
		}
	})
}

func TestASnapshotMovesBetweenAPoolAndALoneGenerator(t *testing.T) {
	onBothBackends(t, ownGraph, func(c *crowd) {
		w := &twins{crowd: c, alone: map[*procgen.Generator]*procgen.Generator{}}
		first, second := c.spawn(1), c.spawn(1)
		w.alone[first], w.alone[second] = c.lone(1), c.lone(1)
		w.advance(0.3)
		for from, to := range map[*procgen.Generator]*procgen.Generator{first: w.alone[first], w.alone[second]: second} {
			saved, err := from.Save(c.Context())
			graphtest.Must(c, err)
			to.Clear()
			graphtest.Must(c, to.Restore(c.Context(), saved))
		}
		if w.advance(0.1); w.pooled != 4 {
			c.Errorf("%d frames came from the table", w.pooled)
		}
	})
}
