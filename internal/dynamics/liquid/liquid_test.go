package liquid_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// block is the node "in": a lattice of points 0.05 m apart, whose lowest corner is given.
func block(x, y, z int, low vec.Vec3) string {
	return fmt.Sprintf(`"in": {"type": "points.create", "count": %d, "P": "vec3(%v, %v, %v) + 0.05 * (vec3(@index %% %d, int(@index / %[5]d) %% %d, int(@index / %d)) + 0.5)"},`,
		x*y*z, low[0], low[1], low[2], x, y, x*y)
}

// tank is the ports of a tank whose lowest corner is the origin.
func tank(x, y, z float64) string {
	return fmt.Sprintf(`"size": [%v, %v, %v], "center": [%v, %v, %v]`, x, y, z, x/2, y/2, z/2)
}

func start(t *testing.T, nodes, ports string) *procgen.Generator {
	t.Helper()
	return graphtest.Case{Graph: graphtest.Nodes(nodes + `"out": {"type": "sim.liquid", "geometry": "in", ` + ports + `}`)}.Generator(t)
}

func at(t *testing.T, g *procgen.Generator, time float64) geometry.Geometry {
	t.Helper()
	graphtest.Must(t, g.Seek(t.Context(), time))
	return graphtest.Outputs(t, g)["out"].Geometry
}

type summary struct {
	center, momentum vec.Vec3
	speed, energy    float32 // the root mean square; kinetic and potential, for each unit of mass
}

func summarize(g geometry.Geometry) (s summary) {
	v, _ := g.Stored("v")
	share := 1 / float32(g.Count)
	for i, p := range g.Positions() {
		u := v.Vec3s()[i]
		s.center, s.momentum, s.speed = s.center.Add(p.Scale(share)), s.momentum.Add(u.Scale(share)), s.speed+share*u.Dot(u)
	}
	s.energy, s.speed = s.speed/2+9.81*s.center[1], float32(math.Sqrt(float64(s.speed)))
	return s
}

func near(t *testing.T, what string, got float32, want, tolerance float64) {
	t.Helper()
	t.Log(what, got)
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func TestADamBreakKeepsItsVolumeLosesEnergyAndComesToRest(t *testing.T) {
	g := start(t, block(10, 16, 6, vec.Vec3{}), tank(1, 1.2, 0.3))
	energy := summarize(at(t, g, 0)).energy
	for time := 0.25; time <= 3; time += 0.25 {
		now := summarize(at(t, g, time))
		t.Log(time, now)
		if now.energy > energy*1.01 {
			t.Errorf("by %v s the energy has grown from %v to %v", time, energy, now.energy)
		}
		energy = min(energy, now.energy)
	}
	end := summarize(at(t, g, 5))
	near(t, "the depth", 2*end.center[1], 0.4, 0.03*0.4)
	near(t, "the speed", end.speed, 0, 0.02)
}

func TestTheFrontOfADamBreakFollowsMartinAndMoyce(t *testing.T) {
	const a = 0.6
	g := start(t, block(12, 24, 2, vec.Vec3{}), tank(3.2, 1.4, 0.1))
	for k, front := range []float64{1.22, 1.67, 2.33, 3.00, 3.89} {
		time := []float64{0.84, 1.43, 1.98, 2.51, 3.11}[k] / math.Sqrt(2*9.81/a)
		near(t, "the front", (at(t, g, time).Bounds().Max[0]+0.025)/a, 1.08*front, 0.14*front)
	}
}

func TestADropFallsFreelyAndKeepsItsMomentum(t *testing.T) {
	nodes := block(6, 6, 6, vec.Vec3{0.2, 1.5, 0.2})
	now := summarize(at(t, start(t, nodes, tank(0.7, 2, 0.7)), 0.4))
	near(t, "the velocity", now.momentum[1], -9.81*0.4, 0.02)
	near(t, "the height", now.center[1], 1.65-9.81*0.4*0.4/2, 0.02)
	near(t, "the sideways drift", now.momentum[0], 0, 0.01)
}

func TestAThinSheetHoldsLiquidAtItsVolume(t *testing.T) {
	// The liquid starts inside a box, whose sides do not line up with the grid.
	nodes := block(6, 12, 8, vec.Vec3{0.14, 0.24, 0.12}) +
		`"box": {"type": "mesh.box", "size": [0.55, 1, 0.43]}, "cup": {"type": "geometry.transform", "geometry": "box", "translate": [0.41, 0.73, 0.33]},`
	end := at(t, start(t, nodes, tank(0.8, 1.3, 0.7)+`, "colliders": "cup"`), 3)
	if box := end.Bounds(); box.Min[0] < 0.135 || box.Max[0] > 0.685 || box.Min[1] < 0.23 || box.Min[2] < 0.115 || box.Max[2] > 0.545 {
		t.Errorf("the liquid has leaked to %v", box)
	}
	depth := 0.3 * 0.6 * 0.4 / (0.55 * 0.43)
	near(t, "the depth", 2*(summarize(end).center[1]-0.23), depth, 0.03*depth)
	near(t, "the speed", summarize(end).speed, 0, 0.03)
}

func TestAPistonRaisesTheLevel(t *testing.T) {
	nodes := block(20, 6, 4, vec.Vec3{}) + `"box": {"type": "mesh.box", "size": [1, 4, 4]},
		"piston": {"type": "geometry.transform", "geometry": "box", "translate": ["0.52 * smoothstep(0, 1, $time) - 0.52", 0, 0]},`
	end := at(t, start(t, nodes, tank(1, 1, 0.2)+`, "colliders": "piston"`), 2)
	near(t, "the nearest point", end.Bounds().Min[0], 0.52, 0.02)
	near(t, "the depth", 2*summarize(end).center[1], 0.6, 0.03*0.6)
}

func TestAViscousFilmFlowsAtNusseltsSpeed(t *testing.T) {
	// Between two walls w apart, liquid that falls under gravity has the mean speed g w² / 12ν.
	g := start(t, block(12, 16, 40, vec.Vec3{0, 0.7, 0}), tank(0.6, 1.6, 2)+`, "viscosity": 1, "calming": 0`)
	near(t, "the speed", -summarize(at(t, g, 0.2)).momentum[1], 9.81*0.36/12, 0.25*9.81*0.36/12)
}

const tap = `"tap": {"type": "particles.emit", "rate": 600, "lifetime": 0.1, "set": {"P": "vec3(0.25, 0.5, 0.25) + 0.08 * randBall(0)", "v": [0, -1, 0], "dye": 0.5}},
	"in": {"type": "particles.simulate", "particles": "tap"},`

func TestPouredLiquidStaysAndSeeksExactly(t *testing.T) {
	g := start(t, tap, tank(0.5, 0.8, 0.5))
	at(t, g, 0.5)
	snapshot, err := g.Save(t.Context())
	graphtest.Must(t, err)
	end := at(t, g, 1)
	want := slices.Clone(end.Positions())
	near(t, "the count", float32(end.Count), 600, 1)
	near(t, "the mean height", summarize(end).center[1], 0.17, 0.04)
	if dye, _ := end.Stored("dye"); len(dye.Floats) != end.Count || dye.Floats[end.Count-1] != 0.5 {
		t.Error("the emitter's attribute is lost")
	}
	graphtest.Must(t, g.Restore(t.Context(), snapshot))
	if !slices.Equal(at(t, g, 1).Positions(), want) {
		t.Error("the second run differs")
	}
}

func TestTheOldestPouredPointsLeaveFirst(t *testing.T) {
	for _, limit := range []string{`"capacity": 120`, `"lifetime": 0.2, "capacity": 170`} {
		end := at(t, start(t, tap, tank(0.5, 0.8, 0.5)+", "+limit), 0.5)
		ids, _ := end.Stored("id")
		if end.Count != 120 || !slices.IsSorted(ids.Ints) || ids.Ints[0] < 179 || ids.Ints[119]-ids.Ints[0] != 119 {
			t.Errorf("with %s the ids are %v", limit, ids.Ints)
		}
	}
}

func TestExtremeStartsSpreadOutCalmly(t *testing.T) {
	for _, set := range []string{`"P": [0.25, 0.1, 0.25]`, `"P": [9, -9, 9]`, `"v": "1e30 * randBall(0)"`} {
		nodes := `"some": {"type": "points.create", "count": 400, "P": "0.25 + 0.2 * randBall(0)"}, "in": {"type": "attribute.set", "geometry": "some", "set": {` + set + `}},`
		end := summarize(at(t, start(t, nodes, tank(0.5, 0.6, 0.5)), 2))
		near(t, "the depth after "+set, 2*end.center[1], 0.2, 0.02)
		near(t, "the speed", end.speed, 0, 0.2)
	}
	at(t, start(t, `"in": {"type": "points.create", "count": 0},`, tank(0.01, 0.01, 0.01)), 0.1)
}

func TestAHugeTankIsRefused(t *testing.T) {
	graphtest.Case{Graph: graphtest.Nodes(block(1, 1, 1, vec.Vec3{}) + `"out": {"type": "sim.liquid", "geometry": "in", "size": [1000, 1000, 1000]}`)}.Fails(t, "over the limit")
}
