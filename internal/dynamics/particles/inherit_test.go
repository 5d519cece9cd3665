package particles_test

import (
	"fmt"
	"testing"

	"github.com/procgen/procgen/vec"
)

const painted = `"grid": {"type": "mesh.grid", "size": [2, 2], "points": [5, 5]},
	"line": {"type": "curve.polyline", "positions": [[-1, 0, 0], [0, 0, 0], [1, 0, 1]]},
	"both": {"type": "geometry.merge", "geometry": ["grid", "line"]},
	"shape": {"type": "attribute.set", "geometry": "both", "set": {"v": "vec3(0, 2 + @P.x, 0)", "color": "vec4(@P, 0.5)", "heat": "3 * @P.z",
		"side": "@P.x < 0.25 ? 7 : 9", "lifetime": 50}}`

func TestParticlesInheritFromTheirShape(t *testing.T) {
	for _, kind := range []string{"mesh", "curve"} {
		t.Run(kind, func(t *testing.T) {
			bothBackends(t, func(t player) {
				emit := fmt.Sprintf(`"bursts": {"count": 300}, "speed": 1, "direction": [1, 0, 0], "set": {"twice": "2 * @heat"},
					"shape": {"kind": %q, "geometry": "shape", "inheritVelocity": 0.5}`, kind)
				c := t.play(graph("", painted, chain("p", emit))).points().want(300, 300)
				for i, p := range c.vecs("P") {
					t.nearVec("v", c.vecs("v")[i], vec.Vec3{1, 1 + p[0]/2, 0}, 1e-4)
					t.nearVec("the colour", vec.Vec3(c.column("color").Vec4s()[i][:]), p, 1e-4)
					t.near("twice the heat", c.floats("twice")[i], 6*float64(p[2]), 1e-4)
					t.near("the lifetime", c.floats("lifetime")[i], 1, 0)
					if side := c.column("side").Ints[i]; side != 7 && side != 9 || p[0] < 0.1 && side != 7 || p[0] > 0.5 && side != 9 {
						t.Fatalf("the side at %v is %d", p, side)
					}
				}
			})
		})
	}
}

func TestAShapeCanKeepItsAttributesToItself(t *testing.T) {
	bothBackends(t, func(t player) {
		c := t.play(graph("", painted, chain("p", `"bursts": {"count": 9}, "shape": {"kind": "mesh", "geometry": "shape", "inherit": false}`))).points()
		if _, ok := c.Stored("heat"); ok || c.vecs("v")[0] != (vec.Vec3{}) {
			t.Errorf("the particles have %v", c.Attributes)
		}
	})
}

// The sheet rises at 3 m/s until 0.2 s. Particles that take its velocity stay level with it, and go on when it stops.
func TestParticlesLeaveAMovingShapeAtItsVelocity(t *testing.T) {
	const sheet = `"grid": {"type": "mesh.grid", "points": [3, 3]},
		"sheet": {"type": "geometry.transform", "geometry": "grid", "translate": "vec3(0, 3 * min($time, 0.2), 0)"}`
	everyStore(t, func(t player) {
		r := t.play(graph("", sheet, chain("p", `"rate": 190, "shape": {"kind": "mesh", "geometry": "sheet"}`+t.ports)))
		for _, time := range []float64{0.15, 0.4, 0.1} {
			c := r.seek(time).points()
			if c.Count < int(190*time)-1 {
				t.Fatalf("there are %d particles at %v s", c.Count, time)
			}
			for i, p := range c.vecs("P") {
				height, speed := 3*time, 3.0
				if born := float32(time) - c.floats("age")[i]; born > 0.201 {
					height, speed = 0.6, 0
				}
				t.near("the height", p[1], height, 1e-3)
				t.near("the speed", c.vecs("v")[i][1], speed, 1e-3)
			}
		}
	})
}
