package cloth_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// scene simulates the node "in". more is further nodes, and top is further keys of the file; each ends with a comma.
func scene(top, more, ports string, time float64) graphtest.Case {
	return graphtest.Case{Time: time, Graph: top + graphtest.Nodes(more+`"out": {"type": "sim.cloth", "geometry": "in", `+ports+`}`)}
}

func run(t *testing.T, more, ports string, time float64) geometry.Geometry {
	t.Helper()
	return scene("", more, ports, time).Outputs(t)["out"].Geometry
}

func sheet(points int, height float64) string {
	return fmt.Sprintf(`"flat": {"type": "mesh.grid", "points": [%d, %[1]d]}, "in": {"type": "geometry.transform", "geometry": "flat", "translate": [0, %v, 0]},`, points, height)
}

const floor = `"floor": {"type": "mesh.grid", "size": [20, 20], "points": [2, 2]},`

func velocities(g geometry.Geometry) []vec.Vec3 {
	v, _ := g.Stored("v")
	return v.Vec3s()
}

func fastest(g geometry.Geometry) (speed float32) {
	for _, v := range velocities(g) {
		speed = max(speed, v.Length())
	}
	return speed
}

// strain returns the largest and the mean stretch of the triangles' edges.
func strain(g, rest geometry.Geometry) (most, mean float32) {
	p, r := g.Positions(), rest.Positions()
	for k, a := range g.Triangles {
		b := g.Triangles[k/3*3+(k+1)%3]
		s := p[a].Sub(p[b]).Length()/r[a].Sub(r[b]).Length() - 1
		most, mean = max(most, s), mean+max(s, -s)/float32(len(g.Triangles))
	}
	return most, mean
}

func near(t *testing.T, what string, got float32, want, tolerance float64) {
	t.Helper()
	t.Log(what, got)
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func TestARopeHangsAsACatenary(t *testing.T) {
	for length, sag := range map[float64]float64{1.05: 0.1393, 1.2: 0.2923, 2: 0.7964} {
		rope := fmt.Sprintf(`"line": {"type": "curve.line", "start": [0, 0, 0], "end": [1, 0, 0], "count": 33},
			"in": {"type": "attribute.set", "geometry": "line", "set": {"P": ["@P.x", "(abs(@P.x - 0.5) - 0.5) * %v", 0]}},`, math.Sqrt(length*length-1))
		g := run(t, rope, `"pin": "@index == 0 || @index == 32", "damping": 8, "bend": 0, "selfCollision": false`, 1.5)
		near(t, "the sag", -g.Bounds().Min[1], sag, 0.015*sag)
	}
}

func TestClothOnTwoPinsDoesNotStretchAtAnyStepRate(t *testing.T) {
	var lowest []float32
	for _, rate := range []int{30, 120} {
		c := scene(fmt.Sprintf(`"stepRate": %d,`, rate), sheet(16, 0), `"pin": "@P.z < -0.499 && abs(@P.x) > 0.499", "damping": 4`, 1.5)
		g := c.Outputs(t)["out"].Geometry
		c.Time = 0
		most, mean := strain(g, c.Outputs(t)["out"].Geometry)
		near(t, "the largest strain", most, 0, 0.01)
		near(t, "the mean strain", mean, 0, 0.002)
		lowest = append(lowest, g.Bounds().Min[1])
	}
	near(t, "the hem's height", lowest[0], -1, 0.03)
	near(t, "the hem's height at the higher rate", lowest[1], float64(lowest[0]), 0.002)
}

func TestAnElasticRopeStretchesByItsWeight(t *testing.T) {
	g := run(t, `"in": {"type": "curve.line", "end": [0, -1, 0], "count": 21},`, `"pin": "@index == 0", "stretch": 0.1, "damping": 15`, 1)
	near(t, "the length", -g.Bounds().Min[1], 1.05, 0.002)
}

func TestAStiffRodDroopsAsACantileverDoes(t *testing.T) {
	// The tip of a beam of length l sinks by l⁴ / 8b³, where b is the bending length. Two pins clamp it half-way between them.
	g := run(t, `"in": {"type": "curve.line", "start": [-0.01, 0, 0], "end": [0.25, 0, 0], "count": 14},`, `"pin": "@index < 2", "bend": 0.3, "damping": 30`, 0.6)
	near(t, "the droop", -g.Bounds().Min[1], math.Pow(0.25, 4)/8/0.027, 0.002)
}

func TestMomentumIsKeptAndEnergyNeverGrows(t *testing.T) {
	ring := `"circle": {"type": "curve.circle", "radius": 0.2, "count": 40},
		"in": {"type": "attribute.set", "geometry": "circle", "set": {"v": "vec3(1, 0, 0) + 2 * randBall(0)"}},`
	generator := scene("", ring, `"gravity": [0, 0, 0], "damping": 0, "bend": 0`, 0).Generator(t)
	measure := func() (momentum vec.Vec3, energy float32) {
		for _, v := range velocities(graphtest.Outputs(t, generator)["out"].Geometry) {
			momentum, energy = momentum.Add(v.Scale(1.0/40)), energy+v.Dot(v)
		}
		return momentum, energy
	}
	momentum, energy := measure()
	for range 6 {
		graphtest.Must(t, generator.Advance(t.Context(), 0.1))
		now, left := measure()
		near(t, "the change of momentum", now.Sub(momentum).Length(), 0, 0.002)
		if left > energy*1.001 {
			t.Errorf("the energy grew from %v to %v", energy, left)
		}
		energy = left
	}
}

func TestClothSlidesDownASlopeOnlyWhenFrictionIsTooLow(t *testing.T) {
	// Tilted gravity makes a slope of 0.5 out of the floor.
	for friction, want := range map[float64]float64{0.55: 0, 0.3: 0.5 * (4 - 0.3*8) * 0.25} {
		g := run(t, sheet(4, 0.01)+floor, fmt.Sprintf(`"colliders": "floor", "gravity": [4, -8, 0], "damping": 0, "friction": %v`, friction), 0.5)
		near(t, "the slide", g.Bounds().Min[0]+0.5, want, 0.005)
	}
}

func TestClothDrapesOverASphereAndComesToRest(t *testing.T) {
	nodes := sheet(16, 0.35) + `"ball": {"type": "mesh.icosphere", "radius": 0.3, "subdivisions": 2},`
	g := run(t, nodes, `"colliders": "ball", "damping": 3, "friction": 0.8`, 2)
	for _, p := range g.Positions() {
		if p.Length() < 0.295 {
			t.Fatalf("%v is inside the sphere", p)
		}
	}
	near(t, "the top", g.Bounds().Max[1], 0.31, 0.01)
	near(t, "the highest speed", fastest(g), 0, 0.2)
}

func TestNoSpeedTakesClothThroughAFloor(t *testing.T) {
	for _, speed := range []float64{20, 1e4, 1e30} {
		thrown := fmt.Sprintf(`"flat": {"type": "mesh.grid", "points": [6, 6]}, "floor": {"type": "mesh.grid", "size": [2000, 2000], "points": [2, 2]},
			"in": {"type": "attribute.set", "geometry": "flat", "set": {"P": "@P + vec3(0, 1 + @P.x, 0)", "v": [0, %v, 0]}},`, -speed)
		box := run(t, thrown, `"colliders": "floor"`, 0.25).Bounds()
		if !(box.Min[1] >= 0 && box.Max.Sub(box.Min).Length() < 2.5) {
			t.Errorf("at %v m/s the cloth ends in %v", speed, box)
		}
	}
}

func TestARisingColliderCarriesCloth(t *testing.T) {
	lift := floor + `"lift": {"type": "geometry.transform", "geometry": "floor", "translate": [0, "6 * $time", 0]},`
	g := run(t, sheet(4, 0.2)+lift, `"colliders": "lift"`, 0.25)
	near(t, "the height", g.Bounds().Min[1], 1.51, 0.01)
}

func TestOneLayerLandsOnAnother(t *testing.T) {
	layers := `"lower": {"type": "mesh.grid", "points": [16, 16]}, "small": {"type": "mesh.grid", "size": [0.4, 0.4], "points": [7, 7]},
		"upper": {"type": "geometry.transform", "geometry": "small", "translate": [0.01, 0.5, 0.02], "rotate": [0, 0.4, 0]},
		"in": {"type": "geometry.merge", "geometry": ["lower", "upper"]},`
	for self, above := range map[bool]bool{true: true, false: false} {
		g := run(t, layers, fmt.Sprintf(`"pin": "max(abs(@P.x), abs(@P.z)) > 0.499", "selfCollision": %v`, self), 0.7)
		if lowest := geometry.Points(g.Positions()[256:]).Bounds().Min[1]; (lowest > -0.02) != above {
			t.Errorf("with selfCollision %v the upper layer is at %v", self, lowest)
		}
	}
}

func TestSeamsHoldAndPinsFollowTheirAnimation(t *testing.T) {
	box := `"box": {"type": "mesh.box"}, "in": {"type": "attribute.set", "geometry": "box", "set": {"P": "@P + vec3(@P.y > 0 ? 2 * $time : 0, 0, 0)"}},`
	g := run(t, box, `"pin": "@P.y > 0"`, 0.5)
	corners := map[vec.Vec3]bool{}
	for _, p := range g.Positions() {
		corners[p] = true
	}
	if len(corners) != 8 || !corners[vec.Vec3{1.5, 0.5, 0.5}] {
		t.Errorf("the box's corners are %v", corners)
	}
	near(t, "the trailing side", g.Bounds().Min[0], 0.5, 0.05)
}

func TestWindBlowsClothDownwind(t *testing.T) {
	// A sheet on a hinge settles where drag · u² · cos θ = g · sin θ.
	hung := `"flat": {"type": "mesh.grid", "points": [8, 8]}, "in": {"type": "attribute.set", "geometry": "flat", "set": {"P": [0, "@P.z - 0.5", "@P.x"]}},`
	box := run(t, hung, `"pin": "@P.y > -0.001", "wind": [1.8, 0, 0], "gusts": 0, "damping": 4`, 2).Bounds()
	near(t, "the slope", box.Max[0]/-box.Min[1], 3*1.8*1.8/9.81, 0.08)
}

func TestSeekingBackGivesTheSameCloth(t *testing.T) {
	moving := `"flat": {"type": "mesh.grid", "points": [6, 6]}, "ball": {"type": "mesh.icosphere", "radius": 0.3, "subdivisions": 1},
		"rising": {"type": "geometry.transform", "geometry": "ball", "translate": [0, "$time - 0.4", 0]},
		"in": {"type": "attribute.set", "geometry": "flat", "set": {"P": "@P * (1 - $time)"}},`
	c := scene("", moving, `"pin": "@index == 0", "colliders": "rising", "wind": [1, 0, 0]`, 0.2)
	generator := c.Generator(t)
	snapshot, err := generator.Save(t.Context())
	graphtest.Must(t, err)
	graphtest.Must(t, generator.Seek(t.Context(), 0.4))
	want := slices.Clone(graphtest.Outputs(t, generator)["out"].Geometry.Positions())
	graphtest.Must(t, generator.Restore(t.Context(), snapshot))
	graphtest.Must(t, generator.Seek(t.Context(), 0.4))
	if got := graphtest.Outputs(t, generator)["out"].Geometry.Positions(); !slices.Equal(got, want) {
		t.Errorf("the second run differs:\n%v\n%v", got, want)
	}
}

func TestDegenerateClothStaysFinite(t *testing.T) {
	for _, input := range []string{
		`"in": {"type": "mesh.grid", "size": [0, 0], "points": [5, 5]},`, `"in": {"type": "mesh.grid", "size": [1, 0], "points": [5, 5]},`,
		`"in": {"type": "points.create", "count": 0},`, `"in": {"type": "points.create", "count": 3},`, `"in": {"type": "mesh.cone", "sides": 60},`,
	} {
		g := run(t, input+floor, `"colliders": "floor", "wind": [3, 0, 0]`, 0.1)
		if speed := fastest(g); !(speed < 10) {
			t.Errorf("%s reaches %v m/s", input, speed)
		}
	}
}
