package looks_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

func trail(ports string) string {
	return `"out": {"type": "particles.trail", "geometry": "p", "shape": "square", ` + ports + `}`
}

func ends(g geometry.Geometry, k int) (tail, head vec.Vec3) {
	c := g.Curves[k]
	return g.Positions()[c.Start], g.Positions()[c.Start+c.Count-1]
}

func near(a, b vec.Vec3) bool { return a.Sub(b).Length() < 1e-3 }

func TestATrailRecordsByTimeDistanceAndCount(t *testing.T) {
	// The particle covers 0.05 m in a step, and is at x = 3.
	cases := []struct {
		ports  string
		points int
		tail   float32
	}{
		{`"time": 0.25, "minDistance": 0`, 16, 2.25},
		{`"time": 0.26, "minDistance": 0`, 17, 2.22},
		{`"time": 0.25, "minDistance": 0.19`, 5, 2.25},
		{`"time": 0.5, "minDistance": 0, "points": 8`, 8, 2.65},
		{`"time": 9, "minDistance": 0.34`, 10, 0},
	}
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		for _, c := range cases {
			g := graphtest.Case{Backend: backend, Time: 1, Graph: drawn(particle(`"v": [3, 0, 0]`) + trail(c.ports))}.Outputs(t)["out"].Geometry
			if tail, head := ends(g, 0); g.Count != c.points || !near(tail, vec.Vec3{c.tail}) || !near(head, vec.Vec3{3}) {
				t.Errorf("%s gives %d points from %v to %v, want %d from x = %v", c.ports, g.Count, tail, head, c.points, c.tail)
			}
		}
	})
}

// churn is particles that die out of order, each flying along X in a lane of its own.
const churn = `"e": {"type": "particles.emit", "rate": 600, "lifetime": "0.1 + rand(0)", "set": {"P": "[0, @id, 0]", "v": [2, 0, 0]}},
	"p": {"type": "particles.simulate", "particles": "e"},`

func TestTrailsFollowTheirOwnParticles(t *testing.T) {
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		outputs := graphtest.Case{Backend: backend, Time: 1.5, Graph: drawn(churn+trail(`"time": 0.2`), "p")}.Outputs(t)
		living, trails := outputs["p"].Geometry, outputs["out"].Geometry
		parents, _ := trails.Lookup("parent")
		k := 0
		for _, p := range living.Positions() {
			// A particle is first recorded at the end of the step of its birth.
			steps := math.Floor(float64(p[0])*30 + 1e-3)
			if steps == 0 {
				continue
			}
			tail, head := ends(trails, k)
			if !near(head, p) || !near(tail, p.Sub(vec.Vec3{float32(min(steps/30, 0.4))})) || float32(parents.Ints[trails.Curves[k].Start]) != p[1] {
				t.Fatalf("the particle at %v has a trail from %v to %v", p, tail, head)
			}
			k++
		}
		if k < 300 || k != len(trails.Curves) {
			t.Errorf("%d particles have moved, and there are %d trails", k, len(trails.Curves))
		}
	})
}

func TestCapacityBoundsTrails(t *testing.T) {
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		g := graphtest.Case{Backend: backend, Time: 0.2, Graph: drawn(churn + trail(`"capacity": 7`))}.Outputs(t)["out"].Geometry
		if n := len(g.Curves); n < 6 || n > 7 { // one may have come by its trail in this step
			t.Errorf("%d trails", n)
		}
	})
}

func TestATrailOfTheEmittersPathStaysInTheWorld(t *testing.T) {
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		for _, nodes := range []string{
			particle("") + trail(`"space": "world", "time": 0.25, "width": 0.5, "fade": false`),
			`"out": {"type": "particles.trail", "shape": "square", "time": 0.25, "width": 0.5, "fade": false}`,
			particle("") + trail(`"space": "local"`),
		} {
			g := graphtest.Case{Backend: backend, Graph: drawn(nodes)}.Generator(t)
			for step := range 30 {
				g.SetTransform(placed(vec.Vec3{float32(step+1) / 20}, white))
				graphtest.Must(t, g.Advance(t.Context(), 1.0/60))
			}
			p, curves := shootFrom(t, backend, g, front), graphtest.Outputs(t, g)["out"].Geometry
			if strings.Contains(nodes, "local") {
				p.expectBlank(t)
				continue
			}
			p.expectBox(t, box{0.75, -0.25, 1.5, 0.25})
			if tail, head := ends(curves, 0); !near(tail, vec.Vec3{-0.75}) || !near(head, black) {
				t.Errorf("in the generator's space it runs from %v to %v", tail, head)
			}
		}
	})
}

func TestATrailFadesAndIsTexturedByArcLength(t *testing.T) {
	// It speeds up, so even steps of time are not even steps of length. It ends as x from -1.5 to 1.5.
	const speeding = `"position": "[3 * @age * @age - 1.5, 0, 0]", "time": 1, "points": 64, "minDistance": 0, "width": 2, `
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		p := shoot(t, graphtest.Case{Backend: backend, Time: 1, Graph: drawn(particle("") + trail(speeding+`"fade": true`))})
		for _, v := range []float64{0.25, 0.5, 0.9} {
			p.expect(t, 3*v-1.5, v-2*pixel, white.Scale(float32(v)))
			p.expect(t, 3*v-1.5, v+2*pixel, black)
		}
		p = shoot(t, graphtest.Case{Backend: backend, Files: textures, Time: 1, Graph: drawn(particle("") + trail(speeding+`"fade": false, "texture": "sheet"`))})
		p.expect(t, -0.2, 0.5, red)
		p.expect(t, 0.2, 0.5, blue)
		p.expect(t, -0.2, -0.5, green)
	})
}

func TestATrailsSegmentsJoinWithoutGapsOrOverlaps(t *testing.T) {
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		p := shoot(t, graphtest.Case{Backend: backend, Time: 1, Graph: drawn(particle("") + trail(
			`"position": "1.2 * [cos(6 * @age), sin(6 * @age), 0]", "time": 1, "minDistance": 0.4, "width": 0.8, "fade": false, "blend": "additive", "color": [0.4, 0.4, 0.4]`))})
		for angle := 0.2; angle < 5.8; angle += 0.02 {
			for _, radius := range []float64{0.88, 1.2, 1.5} {
				p.expect(t, radius*math.Cos(angle), radius*math.Sin(angle), white.Scale(0.4))
			}
		}
	})
}

func TestASteadyFrameOfEveryLookRunsNoNodeAndReadsNothingBack(t *testing.T) {
	graph := drawn(churn+trail(`"width": "0.1 * $time"`)+`,
		"cards": {"type": "particles.sprites", "geometry": "p", "size": "1 + sin($time)", "facing": "velocity", "flipbook": {"rate": 3}},
		"cubes": {"type": "particles.meshes", "geometry": "p", "rotation": "[$time, @age, 0]"},
		"path": {"type": "particles.trail", "position": "[$time, 0, 0]"},
		"ray": {"type": "particles.beam", "to": "[$time, 1, 0]", "width": "0.2 + 0.1 * sin($time)", "jitter": 0.2, "jitterRate": 9}`,
		"cards", "cubes", "path", "ray")
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		g, engine := graphtest.Case{Backend: backend, Time: 2, Graph: graph}.Generator(t), graphtest.Engine(t, backend)
		play := func() {
			graphtest.Must(t, g.Advance(t.Context(), 1.0/60))
			f, err := g.Frame(t.Context())
			if graphtest.Must(t, err); len(f.Draws) != 5 {
				t.Fatalf("%d draws", len(f.Draws))
			}
		}
		for range 30 {
			play()
		}
		graphtest.Must(t, engine.Flush()) // It waits for the kernels to compile.
		before := engine.Stats()
		if n := testing.AllocsPerRun(30, play); n != 0 {
			t.Errorf("%v allocations a frame", n)
		}
		if after := engine.Stats(); after.ReadBacks != before.ReadBacks || after.ObjectsCreated != before.ObjectsCreated {
			t.Errorf("the GPU's totals went from %+v to %+v", before, after)
		}
		for _, report := range g.Explain() {
			if report.Runs > 1 {
				t.Errorf("a node has run again: %+v", report)
			}
		}
	})
}

func TestTrailsAreCurvesToOtherNodes(t *testing.T) {
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		g := graphtest.Case{Backend: backend, Time: 1, Graph: drawn(particle(`"v": [3, 0, 0]`) + `
			"t": {"type": "particles.trail", "geometry": "p", "width": 0.2},
			"out": {"type": "geometry.sweep", "geometry": "t", "radius": "@width"}`)}.Outputs(t)["out"].Geometry
		if b := g.Bounds(); len(g.Triangles) == 0 || !near(b.Min, vec.Vec3{2.25, -0.2, -0.2}) || !near(b.Max, vec.Vec3{3, 0.2, 0.2}) {
			t.Errorf("the tube has %d corners within %v", len(g.Triangles), b)
		}
	})
}

func TestALongTrailLastsForAllOfItsTime(t *testing.T) {
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		g := graphtest.Case{Backend: backend, Time: 3.5, Graph: drawn(particle(`"v": [6, 0, 0]`) + trail(`"time": 2`))}.Outputs(t)["out"].Geometry
		if tail, head := ends(g, 0); g.Count > 33 || !near(tail, vec.Vec3{9}) || !near(head, vec.Vec3{21}) {
			t.Errorf("it has %d points from %v to %v", g.Count, tail, head)
		}
		for i, p := range g.Positions()[1:] {
			if gap := p[0] - g.Positions()[i][0]; gap > 2*12.0/31 {
				t.Errorf("points %d and %d are %v m apart", i, i+1, gap)
			}
		}
	})
}

func TestATrailTakesTheSpaceOfItsParticles(t *testing.T) {
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		g := graphtest.Case{Backend: backend, Time: 1, Graph: drawn(`"p": {"type": "particles.simulate", "particles": "e"},
			"e": {"type": "particles.emit", "bursts": {"count": 1}, "lifetime": 4, "space": "world", "set": {"v": [0, 4, 0]}},` + trail(`"time": 0.25`))}.Generator(t)
		g.SetTransform(placed(vec.Vec3{5}, white))
		graphtest.Must(t, g.Advance(t.Context(), 0.5))
		if tail, head := ends(graphtest.Outputs(t, g)["out"].Geometry, 0); !near(tail, vec.Vec3{-5, 5}) || !near(head, vec.Vec3{-5, 6}) {
			t.Errorf("it runs from %v to %v", tail, head)
		}
	})
}

func TestTrailsFollowIdsThatDoNotRise(t *testing.T) {
	graph := drawn(churn+`"mixed": {"type": "attribute.set", "geometry": "p", "set": {"id": "@id * 7919 % 10007"}},
		"plain": {"type": "particles.trail", "geometry": "p"}, "out": {"type": "particles.trail", "geometry": "mixed"}`, "plain")
	outputs := graphtest.Case{Backend: procgen.CPU, Time: 1, Graph: graph}.Outputs(t)
	if got, want := outputs["out"].Geometry.Positions(), outputs["plain"].Geometry.Positions(); len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("the trails have %d points, and with rising ids %d", len(got), len(want))
	}
}
