package nodes_test

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// walk moves points at random and along x by $speed, and counts the steps.
const walk = `"walk": {"inputs": {"dots": {"type": "geometry"}, "steps": {"type": "int"}, "speed": {"type": "float"}},
	"nodes": {"moved": {"type": "attribute.set", "geometry": "$dots", "set": {"P": "@P + vec3($speed * $dt, rand(0), 0)"}}},
	"outputs": {"dots": {"geometry": "moved"}, "steps": {"value": "$steps + 1"}, "at": {"value": "$time"}}}`

func walking(node string) graphtest.Case {
	return graphtest.Case{Graph: `"graphs": {` + walk + `}, "inputs": {"speed": {"type": "float", "default": 1}, "unused": {"type": "float"}},
		"nodes": {"start": {"type": "points.create", "count": 3}, "paint": {"type": "material"},
			"painted": {"type": "geometry.material", "geometry": "start", "material": "paint"},
			"zone": {` + node + `, "graph": "walk", "inputs": {"dots": "painted", "steps": 10, "speed": "$speed"}}},
		"outputs": {"dots": {"geometry": "zone.dots"}, "steps": {"value": "zone.steps"}, "at": {"value": "zone.at"}}`}
}

const zoneNode = `"type": "flow.simulate"`

func dotsOf(t *testing.T, g *procgen.Generator) []vec.Vec3 {
	t.Helper()
	return graphtest.Outputs(t, g)["dots"].Geometry.Positions()
}

func TestSimulateGivesWhatRepeatDoesForAsManySteps(t *testing.T) {
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		c := walking(zoneNode)
		c.Backend = backend
		g := c.Generator(t)
		for _, steps := range []int{0, 1, 9, 4, 0} {
			graphtest.Must(t, g.Seek(t.Context(), float64(steps)/60))
			repeated := walking(fmt.Sprintf(`"type": "flow.repeat", "count": %d`, steps))
			repeated.Backend = backend
			got := graphtest.Outputs(t, g)
			if want := dotsOf(t, repeated.Generator(t)); !slices.Equal(dotsOf(t, g), want) {
				t.Errorf("after %d steps the points are %v, want %v", steps, dotsOf(t, g), want)
			}
			if got["steps"].Value != int32(10+steps) || got["at"].Value != float32(float64(steps)/60) {
				t.Errorf("after %d steps the count is %v and the time %v", steps, got["steps"].Value, got["at"].Value)
			}
		}
	})
}

func TestSimulateFollowsItsOtherInputsAndTheLoop(t *testing.T) {
	got := graphtest.Case{Time: 1.25, Graph: `"loop": 0.5, "stepRate": 20, "graphs": {
		"sum": {"inputs": {"dots": {"type": "geometry"}, "seen": {"type": "int"}, "since": {"type": "int"}, "drift": {"type": "float"}, "start": {"type": "float"}},
			"nodes": {"thrice": {"type": "flow.repeat", "graph": "add", "count": 3, "inputs": {"x": "$start"}}},
			"outputs": {"seen": {"value": "$seen + count($dots)"}, "since": {"value": "$loopTime < $dt / 2 ? 0 : $since + 1"},
				"drift": {"value": "$drift + rand(0)"}, "start": {"value": "thrice"}}},
		"add": {"inputs": {"x": {"type": "float"}}, "outputs": {"x": {"value": "$x + $time"}}}},
		"nodes": {"e": {"type": "particles.emit", "rate": 20, "lifetime": 9}, "p": {"type": "particles.simulate", "particles": "e"},
			"z": {"type": "flow.simulate", "graph": "sum", "inputs": {"dots": "p", "start": "1 + 100 * $time"}}},
		"outputs": {"seen": {"value": "z.seen"}, "since": {"value": "z.since"}, "drift": {"value": "z.drift"}, "start": {"value": "z.start"}}`}.Outputs(t)
	// The first step starts from the input as it is at that step.
	want := map[string]float64{"seen": 25 * 26 / 2, "since": 5, "start": 6 + 3*25*26/2/20.0}
	for name, x := range want {
		if v := reflect.ValueOf(got[name].Value).Convert(reflect.TypeFor[float64]()).Float(); math.Abs(v-x) > 1e-3 {
			t.Errorf("%s is %v, want %v", name, v, x)
		}
	}
	if drift := got["drift"].Value.(float32); drift < 8 || drift > 17 {
		t.Errorf("25 random numbers add up to %v", drift)
	}
}

func TestSimulateCostsTheSameOnEveryStep(t *testing.T) {
	g := walking(zoneNode).Generator(t)
	allocated := func() uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range 200 {
			graphtest.Must(t, g.Advance(t.Context(), 1.0/60))
			dotsOf(t, g)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	early := allocated()
	graphtest.Must(t, g.Seek(t.Context(), 30))
	if late := allocated(); late > early*3/2 {
		t.Errorf("200 early steps allocate %d bytes, and 200 late ones %d", early, late)
	}
}

func TestSimulateIsSavedAndRestored(t *testing.T) {
	// A value that no step saw leaves the history incomplete, so the JSON must then hold the state.
	for _, complete := range []bool{true, false} {
		c := walking(zoneNode)
		c.Time = 0.1
		g := c.Generator(t)
		if !complete {
			graphtest.Must(t, g.Set("speed", 50))
		}
		graphtest.Must(t, g.Set("speed", 3))
		graphtest.Must(t, g.Advance(t.Context(), 0.1))
		saved, err := g.Save(t.Context())
		graphtest.Must(t, err)
		text, err := json.Marshal(saved)
		graphtest.Must(t, err)
		var stored procgen.Snapshot
		graphtest.Must(t, json.Unmarshal(text, &stored))
		graphtest.Must(t, g.Advance(t.Context(), 0.1))
		want := dotsOf(t, g)
		if x := want[0][0]; math.Abs(float64(x)-0.7) > 1e-5 {
			t.Errorf("the points have moved by %v", x)
		}
		for snapshot, into := range map[*procgen.Snapshot]*procgen.Generator{saved: g, &stored: c.Generator(t)} {
			graphtest.Must(t, into.Restore(t.Context(), snapshot))
			graphtest.Must(t, into.Advance(t.Context(), 0.1))
			got := graphtest.Outputs(t, into)["dots"].Geometry
			if !slices.Equal(got.Positions(), want) || len(got.Materials) != 1 || len(into.Warnings()) > 0 {
				t.Errorf("the restored points are %v, want %v; %v", got.Positions(), want, into.Warnings())
			}
		}
	}
}

func TestSimulateRunsAgainOnlyAfterAnEditThatReachesIt(t *testing.T) {
	const module = `return { inputs = { x = "int" }, outputs = { x = "int" }, run = function(i) print("ran") return { x = i.x + 1 } end }`
	c := graphtest.Case{Files: map[string]string{"add.module": module}, Graph: `"graphs": {"body": {"inputs": {"x": {"type": "int"}},
		"nodes": {"add": {"type": "script.module", "module": "add", "inputs": {"x": "$x"}}}, "outputs": {"x": {"value": "add + 0"}}}},
		"nodes": {"z": {"type": "flow.simulate", "graph": "body"}}, "outputs": {"x": {"value": "z * 1"}}`}
	files := c.FS()
	p, err := graphtest.Engine(t, procgen.CPU).LoadFS(t.Context(), files, graphtest.Main)
	graphtest.Must(t, err)
	g, err := p.NewGenerator(procgen.GeneratorOptions{})
	graphtest.Must(t, err)
	defer g.Close()
	graphtest.Must(t, g.Seek(t.Context(), 0.1))
	for _, edit := range []struct {
		file, from, to string
		want           int32
		runs           bool
	}{
		{graphtest.Main, "z * 1", "z * 2", 12, false},
		{"add.module", "+ 1", "+ 10", 120, true},
		{graphtest.Main, "add + 0", "add + 1", 132, true},
	} {
		files[edit.file].Data = []byte(strings.Replace(string(files[edit.file].Data), edit.from, edit.to, 1))
		p, err = p.Reload(t.Context())
		graphtest.Must(t, err)
		graphtest.Must(t, g.Reload(t.Context(), p))
		if got := graphtest.Outputs(t, g)["x"].Value; got != edit.want || (len(g.Warnings()) > 0) != edit.runs {
			t.Errorf("after %q the result is %v, want %v; %v", edit.to, got, edit.want, g.Warnings())
		}
	}
}

func TestSimulatePlaysInAPoolAsItDoesAlone(t *testing.T) {
	c := walking(zoneNode)
	p, err := graphtest.Engine(t, procgen.CPU).LoadFS(t.Context(), c.FS(), graphtest.Main)
	graphtest.Must(t, err)
	pool := p.NewPool()
	defer pool.Close()
	for round := range int32(2) { // The second reuses the generators.
		for seed := range int32(3) {
			_, err := pool.Spawn(vec.Identity(), seed+round)
			graphtest.Must(t, err)
		}
		graphtest.Must(t, pool.Advance(t.Context(), 0.1))
		for seed, g := range pool.Playing() {
			c.Time, c.Seed = 0.1, int32(seed)+round
			if got, want := dotsOf(t, g), dotsOf(t, c.Generator(t)); !slices.Equal(got, want) {
				t.Errorf("seed %d gives %v in the pool, and %v alone", c.Seed, got, want)
			}
			g.Stop()
		}
		graphtest.Must(t, pool.Advance(t.Context(), 0.1))
	}
}

func TestMistakesInASimulatedGraphAreReported(t *testing.T) {
	zone := func(body string) graphtest.Case {
		return graphtest.Case{Time: 0.1, Graph: `"graphs": {"body": {"inputs": {"x": {"type": "float"}}, ` + body + `}}, ` +
			graphtest.Nodes(`"out": {"type": "flow.simulate", "graph": "body"}`)}
	}
	zone(`"outputs": {"x": {"value": "$x + @P.y"}}`).Fails(t, "cannot feed the next step")
	zone(`"nodes": {"e": {"type": "particles.emit"}, "p": {"type": "particles.simulate", "particles": "e"}}, "outputs": {"p": {"geometry": "p"}}`).
		Fails(t, "has a simulation")
	unknown := zone(`"nodes": {"p": {"type": "points.create", "count": 1, "P": "@nothing"}}, "outputs": {"p": {"geometry": "p"}}`)
	unknown.Fails(t, "nothing", `in the step of node "out"`)
	if problems := graphtest.Engine(t, procgen.CPU).CheckFS(t.Context(), unknown.FS(), graphtest.Main); problems.Err() == nil {
		t.Error("a check misses the mistake")
	}
}
