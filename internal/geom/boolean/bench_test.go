package boolean

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/measure"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/vec"
)

// bars returns the three sets of bars that make a Menger sponge of a unit cube.
func bars(levels int) geometry.Geometry {
	var sets [3][]geometry.Geometry
	var add func(side, x, y float32, levels int)
	add = func(side, x, y float32, levels int) {
		for axis := range sets {
			var at, size vec.Vec3
			at[(axis+1)%3], at[(axis+2)%3] = x, y
			size[axis], size[(axis+1)%3], size[(axis+2)%3] = 1, side/3, side/3
			sets[axis] = append(sets[axis], posed(meshes.Box(size), at, upright))
		}
		for k := range 9 {
			if k != 4 && levels > 1 {
				add(side/3, x+float32(k%3-1)*side/3, y+float32(k/3-1)*side/3, levels-1)
			}
		}
	}
	add(1, 0, 0, levels)
	return merged(merged(sets[0]...), merged(sets[1]...), merged(sets[2]...))
}

func run(b *testing.B, name string, first, second geometry.Geometry) {
	b.Run(name, func(b *testing.B) {
		triangles := 0
		for b.Loop() {
			triangles = len(apply(Difference, first, second).Triangles) / 3
		}
		b.ReportMetric(float64(triangles), "triangles")
	})
}

func BenchmarkSpheres(b *testing.B) {
	for _, rings := range []int{82, 257} {
		ball := must(meshes.UVSphere(measure.Budget, 1, rings, rings))
		run(b, fmt.Sprint(len(ball.Triangles)/3), ball, posed(ball, vec.Vec3{0.5, 0.5, 0.5}, upright))
	}
}

func BenchmarkSponge(b *testing.B) {
	for _, levels := range []int{3, 4} {
		run(b, fmt.Sprint(levels), cube, bars(levels))
	}
}

func BenchmarkHoles(b *testing.B) {
	for _, side := range []int{20, 64} {
		var pegs []geometry.Geometry
		for k := range side * side {
			at := vec.Vec3{float32(k%side) + 0.25, 0, float32(k/side) + 0.25}
			pegs = append(pegs, box(at, at.Add(vec.Vec3{0.5, 1, 0.5})))
		}
		run(b, fmt.Sprint(side*side), box(vec.Vec3{}, vec.Vec3{float32(side), 1, float32(side)}), merged(pegs...))
	}
}

func BenchmarkOverlappingBalls(b *testing.B) {
	for _, count := range []int{100, 1000} {
		r, ball := rand.New(rand.NewPCG(1, 1)), must(meshes.Icosphere(measure.Budget, 0.6, 2))
		side := float32(math.Cbrt(float64(count)))
		balls := make([]geometry.Geometry, count)
		for k := range balls {
			balls[k] = posed(ball, randomVector(r, side), upright)
		}
		run(b, fmt.Sprint(count), meshes.Box(vec.Vec3{side, side, side}), merged(balls...))
	}
}
