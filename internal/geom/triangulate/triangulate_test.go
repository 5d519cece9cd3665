package triangulate

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/procgen/procgen/internal/geom/exact"
)

// check fails unless the triangles' border is the loops, and, for loops that do not cross, no triangle is inverted.
// Together these mean that the triangles cover the polygon exactly once.
func check(t *testing.T, points [][2]float64, ends []int, simple bool) {
	t.Helper()
	triangles := new(Triangulator).Loops(points, ends)
	balance := map[[2]int32]int{}
	add := func(a, b int32) { balance[[2]int32{a, b}]++; balance[[2]int32{b, a}]-- }
	start := 0
	for _, end := range ends {
		for i := start; i < end; i++ {
			add(int32(start+(i+1-start)%(end-start)), int32(i))
		}
		start = end
	}
	for k := 0; k < len(triangles); k += 3 {
		a, b, c := triangles[k], triangles[k+1], triangles[k+2]
		add(a, b)
		add(b, c)
		add(c, a)
		if a == b || b == c || c == a || simple && exact.Orient2(points[a], points[b], points[c]) < 0 {
			t.Fatalf("triangle %d %d %d is inverted in %v %v", a, b, c, points, ends)
		}
	}
	for edge, n := range balance {
		if n != 0 {
			t.Fatalf("edge %v is unmatched in %v %v", edge, points, ends)
		}
	}
	if simple && len(ends) == 1 && len(triangles) > 3*(len(points)-2) {
		t.Fatalf("%d triangles for %v", len(triangles)/3, points)
	}
}

func TestOutlinesOfRandomPixelsAreCoveredOnce(t *testing.T) {
	for seed := range 2000 {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		n, filled := 2+r.IntN(8), map[[2]int]bool{}
		for range n * n {
			filled[[2]int{r.IntN(n), r.IntN(n)}] = true
		}
		leaving := map[[2]int][][2]int{}
		for k := range n * n {
			x, y := k%n, k/n
			corners := [][2]int{{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}}
			for side, across := range [][2]int{{x, y - 1}, {x + 1, y}, {x, y + 1}, {x - 1, y}} {
				if filled[[2]int{x, y}] && !filled[across] {
					leaving[corners[side]] = append(leaving[corners[side]], corners[(side+1)%4])
				}
			}
		}
		var points [][2]float64
		var ends []int
		shear := r.IntN(3)
		for k := range (n + 1) * (n + 1) {
			before := len(points)
			for at := [2]int{k % (n + 1), k / (n + 1)}; len(leaving[at]) > 0; {
				for range 1 + r.IntN(10)/9 {
					points = append(points, [2]float64{float64(at[0]), float64(at[1]*2 + shear*at[0])})
				}
				at, leaving[at] = leaving[at][0], leaving[at][1:]
			}
			if len(points) > before {
				ends = append(ends, len(points))
			}
		}
		check(t, points, ends, true)
	}
}

func TestAStarWithHolesIsCoveredOnce(t *testing.T) {
	for seed := range 300 {
		r := rand.New(rand.NewPCG(uint64(seed), 2))
		var points [][2]float64
		var ends []int
		star := func(x, y, radius, turn float64) {
			for k, n := 0, 8+r.IntN(20); k < n; k++ {
				sin, cos := math.Sincos(turn * 2 * math.Pi * float64(k) / float64(n))
				d := radius * (0.4 + 0.6*r.Float64())
				points = append(points, [2]float64{x + d*cos, y + d*sin})
			}
			ends = append(ends, len(points))
		}
		star(0, 0, 20, 1)
		for k := range r.IntN(16) {
			star(float64(k%4*2-3), float64(k/4*2-3), 1, -1)
			star(float64(k%4*2-3), float64(k/4*2-3), 0.3, 1)
		}
		check(t, points, ends, true)
	}
}

func TestLoopsThatCrossKeepTheirEdges(t *testing.T) {
	for seed := range 3000 {
		r := rand.New(rand.NewPCG(uint64(seed), 3))
		var points [][2]float64
		var ends []int
		for range 1 + r.IntN(3) {
			for range 3 + r.IntN(9) {
				points = append(points, [2]float64{float64(r.IntN(5)), float64(r.IntN(5))})
			}
			ends = append(ends, len(points))
		}
		check(t, points, ends, false)
	}
}
