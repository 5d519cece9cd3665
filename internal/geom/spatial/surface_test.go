package spatial

import (
	"math"
	"testing"

	"github.com/procgen/procgen/internal/base/noise"
	"github.com/procgen/procgen/vec"
)

// bumpyBall returns a sphere of 2n² triangles with a rough surface, and its points.
func bumpyBall(n uint32) (*Mesh, []vec.Vec3) {
	var points []vec.Vec3
	var triangles []uint32
	for i := range (n + 1) * (n + 1) {
		sin, cos := math.Sincos(2 * math.Pi * float64(i%(n+1)) / float64(n))
		radius, y := math.Sincos(math.Pi * float64(i/(n+1)) / float64(n))
		p := vec.Vec3{float32(radius * cos), float32(y), float32(radius * sin)}
		points = append(points, p.Scale(1+0.2*noise.Fbm3(3*p[0], 3*p[1], 3*p[2], noise.Fractal{Octaves: 5, Lacunarity: 2, Gain: 0.5}, 1)))
		if i%(n+1) < n && i/(n+1) < n {
			triangles = append(triangles, i, i+1, i+n+2, i, i+n+2, i+n+1)
		}
	}
	return NewMesh(points, triangles), points
}

func TestOpennessAgreesWithRaysCastOneByOne(t *testing.T) {
	m, points := bumpyBall(40)
	for i := 50; i < len(points); i += 97 {
		p, normal, open := points[i].Scale(1.001), points[i].Unit().Add(vec.Vec3{0.5, 0, 0}).Unit(), 0.0
		const rays = 3000
		for k := range uint32(rays) { // A unit normal plus a point on the unit sphere has the cosine distribution.
			y := float64(noise.Snorm(noise.Hash2(k, 0)))
			sin, cos := math.Sincos(2 * math.Pi * float64(noise.Unorm(noise.Hash2(k, 1))))
			direction := normal.Add(vec.Vec3{float32(cos * math.Sqrt(1-y*y)), float32(y), float32(sin * math.Sqrt(1-y*y))}).Unit()
			if m.Ray(p, direction, 0.5).Triangle < 0 {
				open += 1.0 / rays
			}
		}
		if got := m.Openness(p, normal, 0.5, 1024, 0.3); math.Abs(float64(got)-open) > 0.03 {
			t.Errorf("point %d is %v open, want %v", i, got, open)
		}
	}
}

func BenchmarkProject(b *testing.B) {
	m, points := bumpyBall(400)
	for i := 0; b.Loop(); i++ {
		p := points[i%len(points)]
		m.Project(p.Scale(1.003), p.Unit(), 0.1)
	}
}

func BenchmarkOpenness32Rays(b *testing.B) {
	m, points := bumpyBall(400)
	for i := 0; b.Loop(); i++ {
		p := points[i*7%len(points)]
		m.Openness(p, p.Unit(), 0.6, 32, 0)
	}
}
