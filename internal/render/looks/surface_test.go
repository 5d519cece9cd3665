package looks_test

import (
	"math"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// A pool 0.4 m deep in a box, and a ball of radius 0.3 above it. The solver leaves them where they are at time 0.
const poolAndBall = `"lattice": {"type": "points.create", "count": 12000, "P": "0.05 * (vec3(@index % 20, int(@index / 400), int(@index / 20) % 20) + 0.5)"},
	"still": {"type": "geometry.filter", "geometry": "lattice", "keep": "@P.y < 0.4 || distance(@P, vec3(0.5, 1, 0.5)) < 0.3"},
	"liquid": {"type": "sim.liquid", "geometry": "still", "center": [0.5, 0.75, 0.5], "size": [1, 1.5, 1]},
	"out": {"type": "particles.surface", "center": [0.5, 0.75, 0.5], "size": [1, 1.5, 1], "threshold": 0.5, "geometry": `

func TestASurfaceEnclosesItsPointsVolume(t *testing.T) {
	check := func(what string, corners []vec.Vec3) {
		open, volume := map[[2]vec.Vec3]int{}, 0.0
		for k, a := range corners {
			b := corners[k/3*3+(k+1)%3]
			open[[2]vec.Vec3{a, b}]++
			open[[2]vec.Vec3{b, a}]--
			volume += float64(a.Dot(b.Cross(corners[k/3*3+(k+2)%3]))) / 18
		}
		for edge, n := range open {
			if n != 0 {
				t.Fatalf("%s is open at %v", what, edge)
			}
		}
		if want := 0.4 + 4.0/3*math.Pi*0.027; math.Abs(volume/want-1) > 0.04 {
			t.Errorf("%s holds %v, want %v", what, volume, want)
		}
	}
	for _, from := range []string{"still", "liquid"} {
		mesh := graphtest.Geometry(t, poolAndBall+`"`+from+`"}`)
		var corners []vec.Vec3
		for _, i := range mesh.Triangles {
			corners = append(corners, mesh.Positions()[i])
		}
		check("the mesh of "+from, corners)
	}
	f, err := graphtest.Case{Graph: graphtest.Nodes(poolAndBall + `"still"}`)}.Generator(t).Frame(t.Context())
	graphtest.Must(t, err)
	if d := f.Draws[0]; d.Instances != nil || len(d.Mesh.Geometry.Triangles) == 0 {
		t.Error("points on the CPU are not drawn as a mesh")
	}

	f, err = graphtest.Case{Graph: graphtest.Nodes(poolAndBall + `"liquid"}`), Backend: procgen.GPU}.Generator(t).Frame(t.Context())
	graphtest.Must(t, err)
	records, err := f.Draws[0].Instances.Device.Read(t.Context())
	graphtest.Must(t, err)
	var corners []vec.Vec3
	for ; len(records) > 0; records = records[16:] {
		for _, i := range f.Draws[0].Mesh.Geometry.Triangles {
			corners = append(corners, vec.Vec3(records[4*i:]))
		}
	}
	check("the drawn surface", corners)
}
