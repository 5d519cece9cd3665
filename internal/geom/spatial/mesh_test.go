package spatial

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/procgen/procgen/vec"
)

// pipes returns open tubes of long, thin triangles, each in a random direction.
func pipes(r *rand.Rand, count, sides int) (positions []vec.Vec3, triangles []uint32) {
	for range count {
		along, centre := randomVector(r).Unit(), randomVector(r)
		right := along.Cross(randomVector(r)).Unit()
		for k := range sides + 1 {
			sin, cos := math.Sincos(2 * math.Pi * float64(k) / float64(sides))
			p, n := centre.Add(right.Scale(float32(cos)/2)).Add(along.Cross(right).Scale(float32(sin)/2)), uint32(len(positions))
			if positions = append(positions, p.Sub(along.Scale(10)), p.Add(along.Scale(10))); k < sides {
				triangles = append(triangles, n, n+2, n+3, n, n+3, n+1)
			}
		}
	}
	return positions, triangles
}

func randomVector(r *rand.Rand) vec.Vec3 {
	return vec.Vec3{float32(r.NormFloat64()), float32(r.NormFloat64()), float32(r.NormFloat64())}
}

func TestThinTiltedTrianglesAreFoundWithFewTests(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	positions, triangles := pipes(r, 3, 256)
	m, each := NewMesh(positions, triangles), make([]*Mesh, len(triangles)/3)
	for k := range each {
		each[k] = NewMesh(positions, triangles[3*k:3*k+3])
	}
	const queries = 200
	visits := 0
	for range queries {
		p, direction := randomVector(r).Scale(2), randomVector(r).Unit()
		nearest, hit := float32(100), Hit{Triangle: -1, Distance: 100}
		for k, one := range each {
			nearest = min(nearest, one.Nearest(p, 100).Distance)
			if h := one.Ray(p, direction, hit.Distance); h.Triangle >= 0 {
				hit.Triangle, hit.Distance = k, h.Distance
			}
		}
		if got := m.Nearest(p, 100).Distance; got != nearest {
			t.Fatalf("the distance from %v is %v, want %v", p, got, nearest)
		}
		if got := m.Ray(p, direction, 100); got.Triangle != hit.Triangle {
			t.Fatalf("a ray from %v hits %v, want %v", p, got, hit)
		}
		reach := 100.0
		m.walk(1, m.faces, &reach, m.entries(p, direction), func(*face) { visits++ })
	}
	if visits > 30*queries {
		t.Errorf("a ray tests %d of %d triangles", visits/queries, len(each))
	}
}
