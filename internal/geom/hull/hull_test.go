package hull

import (
	"math/rand/v2"
	"testing"

	"github.com/procgen/procgen/vec"
)

func TestHullIsClosedAndHoldsEveryPoint(t *testing.T) {
	for seed := range 600 {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		side := []int{2, 3, 5, 100}[seed%4] // small lattices are full of repeated, collinear and coplanar points
		points := make([]vec.Vec3, 12+r.IntN(80))
		for i := range points {
			points[i] = vec.Vec3{float32(r.IntN(side)), float32(r.IntN(side)), float32(r.IntN(side))}
		}
		h, edges := Of(points), map[[2]uint32]int{}
		for k := 0; k < len(h.Triangles); k += 3 {
			c := h.Triangles[k:]
			normal := points[c[1]].Sub(points[c[0]]).Cross(points[c[2]].Sub(points[c[0]]))
			for _, p := range points {
				if normal == (vec.Vec3{}) || normal.Dot(p.Sub(points[c[0]])) > 0 {
					t.Fatalf("seed %d: %v is outside triangle %d", seed, p, k/3)
				}
			}
			for j := range 3 {
				edges[[2]uint32{c[j], c[(j+1)%3]}]++
			}
		}
		for e, n := range edges {
			if n != 1 || edges[[2]uint32{e[1], e[0]}] != 1 {
				t.Fatalf("seed %d: edge %v is not shared by two triangles", seed, e)
			}
		}
		if len(edges) < 12 {
			t.Fatalf("seed %d: only %d half-edges", seed, len(edges))
		}
	}
}

func TestLatticesGiveTheirCornersAlone(t *testing.T) {
	var points []vec.Vec3
	for k := range 64 {
		points = append(points, vec.Vec3{float32(k % 4), float32(k / 4 % 4), float32(k / 16)})
	}
	if h := Of(points); len(h.Faces) != 12 || h.Faces[11] != 5 || h.Flat {
		t.Errorf("a cube gave %v", h)
	}
	if h := Of(points[:16]); len(h.Faces) != 4 || !h.Flat {
		t.Errorf("a square gave %v", h)
	}
	if h := Of(points[:4]); len(h.Faces) != 0 {
		t.Errorf("a line gave %v", h)
	}
}
