package flock_test

import (
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

const birds = `"cloud": {"type": "points.create", "count": 400, "P": "3 * randSphere(0) * rand(1)"},
	"flying": {"type": "attribute.set", "geometry": "cloud", "set": {"v": "2 * randSphere(2)", "tag": "@index * 2"}},
	"out": {"type": "sim.flock", "geometry": "flying", "radius": 0.9, "separation": 6, "separationRadius": 0.4, "alignment": 3,
		"cohesion": 2, "goal": [0, "$time", 0], "goalPull": 0.5, "minSpeed": 1.9, "maxSpeed": 2}`

func TestAFlockEqualsBruteForce(t *testing.T) {
	const steps, dt = 3, float32(1) / 60
	start := graphtest.Geometry(t, birds)
	velocities, _ := start.Stored("v")
	p, v := start.Positions(), velocities.Vec3s()
	for step := range steps {
		nextP, nextV := make([]vec.Vec3, len(p)), make([]vec.Vec3, len(p))
		for i := range p {
			a := vec.Vec3{0, float32(step+1) * dt, 0}.Sub(p[i]).Scale(0.5)
			var centre, heading vec.Vec3
			var n float32
			for j := range p {
				if d := p[i].Sub(p[j]).Length(); j != i && d < 0.9 {
					centre, heading, n = centre.Add(p[j]), heading.Add(v[j]), n+1
					if d < 0.4 {
						a = a.Add(p[i].Sub(p[j]).Unit().Scale(6 * (1 - d/0.4) * (1 - d/0.4)))
					}
				}
			}
			if n > 0 {
				a = a.Add(heading.Scale(1 / n).Sub(v[i]).Scale(3)).Add(centre.Scale(1 / n).Sub(p[i]).Scale(2))
			}
			free := v[i].Add(a.Scale(dt))
			nextV[i] = free.Unit().Scale(min(max(free.Length(), 1.9), 2))
			nextP[i] = p[i].Add(nextV[i].Scale(dt))
		}
		p, v = nextP, nextV
	}
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		g := graphtest.Case{Graph: graphtest.Nodes(birds), Backend: backend, Time: steps / 60.0}.Outputs(t)["out"].Geometry
		velocities, _ := g.Stored("v")
		tags, _ := g.Stored("tag")
		for i, got := range velocities.Vec3s() {
			if got.Sub(v[i]).Length() > 1e-4 || g.Positions()[i].Sub(p[i]).Length() > 1e-5 || tags.Ints[i] != int32(2*i) {
				t.Fatalf("point %d is at %v going %v, want %v going %v", i, g.Positions()[i], got, p[i], v[i])
			}
		}
		if g.Count != len(p) {
			t.Errorf("%d points", g.Count)
		}
	})
}

func TestAnEmptyFlockPlays(t *testing.T) {
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		c := graphtest.Case{Backend: backend, Time: 0.1, Graph: graphtest.Nodes(`"none": {"type": "points.create", "count": 0}, "out": {"type": "sim.flock", "geometry": "none"}`)}
		if got := c.Outputs(t)["out"].Geometry.Count; got != 0 {
			t.Errorf("%d points", got)
		}
	})
}

func TestAFlockFollowsParticlesThatSpawnAndDie(t *testing.T) {
	// The particles stand still, so only the flock's pull moves them. A lone one swings toward the goal as on a spring.
	const nodes = `"emit": {"type": "particles.emit", "rate": 10, "lifetime": 0.55, "set": {"P": ["10 * @id", 0, 0]}},
		"live": {"type": "particles.simulate", "particles": "emit"},
		"out": {"type": "sim.flock", "geometry": "live", "goal": [0, 100, 0], "goalPull": 0.1, "maxSpeed": 100}`
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		g := graphtest.Case{Graph: graphtest.Nodes(nodes), Backend: backend, Time: 1}.Outputs(t)["out"].Geometry
		ages, _ := g.Stored("age")
		for i, p := range g.Positions() {
			if age := ages.Floats[i]; p[1] < 5*age*age-0.01 || p[1] > 5*(age+0.04)*(age+0.04) {
				t.Errorf("a point of age %v has risen %v", age, p[1])
			}
		}
		if g.Count < 5 {
			t.Errorf("there are %d points", g.Count)
		}
	})
}
