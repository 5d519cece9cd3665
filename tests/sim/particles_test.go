package sim_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/graph/nodetest"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/sim"
)

type program struct {
	Particles sim.Particles `port:"particles,required" doc:"A program."`
}

type solidIn struct {
	program
	Distance field.Float `port:"distance,stepped" doc:"The signed distance."`
	Center   field.Vec3  `port:"center,stepped" doc:"Where it is."`
}

var solid = graph.Define("test.solid", "Collides.", func(_ *graph.Context, in solidIn) (program, error) {
	p, err := sim.AddCollider(in.Particles, sim.Collider{Shape: sim.DistanceField(in.Distance), Center: in.Center, Bounce: field.Const(1)})
	return program{p}, err
})

func burst(count int, set string) string {
	return fmt.Sprintf(`"e": {"type": "particles.emit", "bursts": [{"count": %d}], "lifetime": 9, "set": {%s}}`, count, set)
}

func TestAPluginsForceGivesTheClosedForm(t *testing.T) {
	brake := graph.Define("test.brake", "Brakes.", func(_ *graph.Context, in program) (program, error) {
		p, err := sim.AddForce(in.Particles, sim.Force{Drag: field.Const(2)})
		return program{p}, err
	})
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		v, _ := nodetest.Case{Type: brake, Ports: `"particles": "e"`, Nodes: burst(1, `"v": [1, 0, 0]`), Backend: backend, Time: 1}.Run(t).Geometry.Stored("v")
		if got, want := float64(v.Floats[0]), math.Exp(-2); math.Abs(got-want) > 1e-4 {
			t.Errorf("the speed is %v, want %v", got, want)
		}
	})
}

func TestADistanceFieldBouncesAsTheExactSphereDoes(t *testing.T) {
	rain := burst(40, `"P": "[1 + 1.4 * (rand(0) - 0.5), 3, rand(1) - 0.5]", "v": [0, -9, 0]`)
	want := graphtest.Case{Time: 0.5, Graph: graphtest.Nodes(rain + `,
		"c": {"type": "particles.collide", "particles": "e", "shape": "sphere", "center": [1, 0, 0], "size": 2, "bounce": 1, "restSpeed": 0},
		"out": {"type": "particles.simulate", "particles": "c"}`)}.Outputs(t)["out"].Geometry.Positions()
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		got := nodetest.Case{Type: solid, Ports: `"particles": "e", "distance": "length(@P) - 1", "center": [1, 0, 0]`, Nodes: rain, Backend: backend, Time: 0.5}.Run(t).Geometry
		for i, p := range got.Positions() {
			if got.Count != len(want) || p.Sub(want[i]).Length() > 0.02 {
				t.Errorf("particle %d of %d is at %v, want %v", i, got.Count, p, want[i])
			}
		}
	})
}

func TestNoParticlePassesThroughAThinDistanceField(t *testing.T) {
	shots := burst(500, `"P": "[-0.002 - 3 * pow(rand(0), 4), 0, 0]", "v": "vec3(0.02 + rand(1), 2 * rand(2) - 1, 0) * pow(1000, rand(3))"`)
	g := nodetest.Case{Type: solid, Ports: `"particles": "e", "distance": "abs(@P.x) - 0.001"`, Nodes: shots, Time: 0.5}.Run(t).Geometry
	v, _ := g.Stored("v")
	bounced := 0
	for i, p := range g.Positions() {
		if !(p[0] < 0) {
			t.Errorf("particle %d is through the wall, at %v with velocity %v", i, p, v.Vec3s()[i])
		}
		if v.Vec3s()[i][0] < 0 {
			bounced++
		}
	}
	if bounced < 300 {
		t.Errorf("only %d of %d particles met the wall", bounced, g.Count)
	}
}

func TestAStageWithAFaultyFieldIsReportedAtItsNode(t *testing.T) {
	nodetest.Case{Type: solid, Ports: `"particles": "e"`, Nodes: burst(1, "")}.Fails(t, "needs a shape", "test.procGraph:2")
	typo := graph.Define("test.typo", "Pushes.", func(_ *graph.Context, in program) (program, error) {
		p, err := sim.AddForce(in.Particles, sim.Force{Acceleration: field.Expr("@P * pul", field.Names{"pull": field.Const(1)})})
		return program{p}, err
	})
	nodetest.Case{Type: typo, Ports: `"particles": "e"`, Nodes: burst(1, "")}.Fails(t, `did you mean "pull"?`, "test.procGraph:2")
}
