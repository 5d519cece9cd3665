package decimate

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/bulk"
	"github.com/procgen/procgen/internal/geom/measure"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

const budget = table.Limit(1 << 32)

func height(x, z float32) float32 {
	return float32(3*math.Sin(0.3*float64(x))*math.Cos(0.2*float64(z)) + math.Sin(1.1*float64(x)+0.7*float64(z)))
}

func terrain(t testing.TB, side int) geometry.Geometry {
	g := measure.Must(t)(meshes.Grid(budget, vec.Vec2{100, 100}, float64(side), float64(side)))
	for i, p := range g.Positions() {
		g.Positions()[i][1] = height(p[0], p[2])
	}
	return g
}

func heightError(g geometry.Geometry) float64 {
	var sum float64
	for _, c := range measure.Corners(g) {
		p := c[0].Add(c[1]).Add(c[2]).Scale(1.0 / 3)
		sum += math.Pow(float64(p[1]-height(p[0], p[2])), 2)
	}
	return math.Sqrt(sum / float64(len(g.Triangles)/3))
}

func reduce(t testing.TB, g geometry.Geometry, triangles int) geometry.Geometry {
	t.Helper()
	out, err := Decimate(budget, g, Goal{Triangles: triangles, Distance: -1})
	if err == nil {
		err = out.Validate()
	}
	if err != nil || len(out.Triangles) > 3*triangles {
		t.Fatalf("%d triangles are left for a goal of %d: %v", len(out.Triangles)/3, triangles, err)
	}
	return out
}

// euler checks that each edge, compared by position, runs once each way, and returns the Euler characteristic.
func euler(t *testing.T, g geometry.Geometry) int {
	t.Helper()
	edges, vertices := map[[2]vec.Vec3]int{}, map[vec.Vec3]bool{}
	for _, c := range measure.Corners(g) {
		for k := range c {
			edges[[2]vec.Vec3{c[k], c[(k+1)%3]}]++
			vertices[c[k]] = true
		}
	}
	for edge, n := range edges {
		if back := edges[[2]vec.Vec3{edge[1], edge[0]}]; n != 1 || back != 1 {
			t.Fatalf("the edge %v runs %d times one way and %d times the other", edge, n, back)
		}
	}
	return len(vertices) - len(edges)/2 + len(g.Triangles)/3
}

func TestClosedMeshesKeepTheirGenusAndVolume(t *testing.T) {
	must := measure.Must(t)
	sphere := must(meshes.UVSphere(budget, 1, 128, 64))
	for name, g := range map[string]geometry.Geometry{"sphere": sphere, "flat-shaded sphere": must(meshes.CuspNormals(budget, sphere, 0)),
		"torus": must(meshes.Torus(budget, 1, 0.3, 96, 48)), "cylinder": must(meshes.Frustum(budget, 1, 1, 2, 200, 20, true))} {
		for _, goal := range []int{3001, 500, 60} {
			out := reduce(t, g, goal)
			if got, want := euler(t, out), euler(t, g); got != want || len(out.Triangles)/3 < goal-3 {
				t.Errorf("%s to %d: %d triangles, and an Euler characteristic of %d for %d", name, goal, len(out.Triangles)/3, got, want)
			}
			if goal >= 500 {
				measure.Near(t, name+"'s volume", measure.Volume(t, out)/measure.Volume(t, g), 1, 0.04)
			}
		}
	}
}

func TestHandlesAndPiecesGoWhenTheGoalNeedsIt(t *testing.T) {
	torus := measure.Must(t)(meshes.Torus(budget, 1, 0.3, 24, 12))
	for goal := range 30 {
		euler(t, reduce(t, torus, goal))
	}
}

func TestFlatFacesCollapseWithoutLoss(t *testing.T) {
	box := measure.Must(t)(meshes.Subdivide(budget, meshes.Box(vec.Vec3{1, 2, 3}), 20))
	for _, goal := range []Goal{{Triangles: 12, Distance: -1}, {Distance: 1e-5}} {
		out := measure.Must(t)(Decimate(budget, box, goal))
		measure.Counts(t, out, 24, 12, 0)
		measure.Near(t, "volume", measure.Volume(t, out), 6, 1e-5)
	}
}

func TestBordersAndMaterialBoundariesStay(t *testing.T) {
	g := terrain(t, 101)
	index := geometry.NewColumn(geometry.Int, g.Count)
	for i, p := range g.Positions() {
		if p[0]*p[0]+p[2]*p[2] < 900 {
			index.Ints[i] = 1
		}
	}
	g, g.Materials = g.With(geometry.MaterialIndex, index), []*material.Material{{}, {}}
	fromAbove := func(g geometry.Geometry) (areas [2]float32) {
		for k, c := range measure.Corners(g) {
			area := measure.AreaVector(c)[1]
			if area <= 0 {
				t.Fatalf("triangle %d is turned over", k)
			}
			areas[measure.Column(g, geometry.MaterialIndex).Ints[g.Triangles[3*k]]] += area
		}
		return areas
	}
	before, after := fromAbove(g), fromAbove(reduce(t, g, 3000))
	measure.Near(t, "the whole area", after[0]+after[1], 10000, 0.1)
	measure.Near(t, "the disc's area", after[1], before[1], 15)
}

func TestSeamsKeepTheirUVs(t *testing.T) {
	out := reduce(t, measure.Must(t)(meshes.Torus(budget, 1, 0.3, 96, 48)), 400)
	var area float32
	for k, uv := 0, measure.Column(out, "uv").Vec2s(); k < len(out.Triangles); k += 3 {
		a, b, c := uv[out.Triangles[k]], uv[out.Triangles[k+1]], uv[out.Triangles[k+2]]
		area += float32(math.Abs(float64((b[0]-a[0])*(c[1]-a[1])-(b[1]-a[1])*(c[0]-a[0])))) / 2
	}
	measure.Near(t, "the area in uv", area, 1, 1e-4)
}

func TestEveryVertexStaysWithinTheDistance(t *testing.T) {
	g := terrain(t, 60)
	const distance = 0.4
	out := measure.Must(t)(Decimate(budget, g, Goal{Distance: distance}))
	if len(out.Triangles) > len(g.Triangles)/2 {
		t.Errorf("%d of %d triangles are left", len(out.Triangles)/3, len(g.Triangles)/3)
	}
	// The reference samples each triangle finely, and so overestimates by a little.
	triangles := measure.Corners(out)
	for _, p := range g.Positions()[:1500] {
		if !slices.ContainsFunc(triangles, func(c [3]vec.Vec3) bool {
			if box := vec.EmptyBox().With(c[0]).With(c[1]).With(c[2]); max(box.Min[0]-p[0], p[0]-box.Max[0], box.Min[2]-p[2], p[2]-box.Max[2]) > distance {
				return false
			}
			const steps = 48
			d, e := c[1].Sub(c[0]), c[2].Sub(c[0])
			for i := range steps + 1 {
				for j := range steps + 1 - i {
					if c[0].Add(d.Scale(float32(i)/steps)).Add(e.Scale(float32(j)/steps)).Sub(p).Length() < 1.1*distance {
						return true
					}
				}
			}
			return false
		}) {
			t.Fatalf("%v is farther than %v from the result", p, distance)
		}
	}
}

func TestLockedPointsStay(t *testing.T) {
	g := terrain(t, 40)
	locked := make([]int32, g.Count)
	for i := range 40 {
		locked[i] = 1
	}
	out := measure.Must(t)(Decimate(budget, g, Goal{Triangles: 100, Distance: -1, Locked: locked}))
	for _, p := range g.Positions()[:40] {
		if !slices.Contains(out.Positions(), p) || len(out.Triangles) > 300 {
			t.Fatalf("%v is gone, or %d triangles are too many", p, len(out.Triangles)/3)
		}
	}
}

func TestTheResultIsTheSameOnAnyNumberOfCores(t *testing.T) {
	g := terrain(t, 240)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := reduce(t, g, 10000)
	runtime.GOMAXPROCS(7)
	if !reflect.DeepEqual(one, reduce(t, g, 10000)) {
		t.Error("the results differ")
	}
	if e := heightError(one); e > 0.091 {
		t.Errorf("the height error is %v", e)
	}
}

func TestRandomTrianglesReachAnyGoal(t *testing.T) {
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 1))
		positions := make([]vec.Vec3, 4+random.IntN(30))
		for i := range positions {
			positions[i] = vec.Vec3{float32(random.IntN(4)), float32(random.IntN(4)), float32(random.IntN(3))}
		}
		var triangles []uint32
		for range 1 + random.IntN(200) {
			a, b, c := random.Uint32N(uint32(len(positions))), random.Uint32N(uint32(len(positions))), random.Uint32N(uint32(len(positions)))
			if triangles = append(triangles, a, b, c); seed%2 == 0 {
				triangles = append(triangles, c, b, a)
			}
		}
		out := reduce(t, geometry.Mesh(positions, triangles), random.IntN(len(triangles)/3))
		if seed%2 == 0 && !meshes.Closed(out) {
			t.Fatalf("seed %d: the result is open", seed)
		}
	}
}

func BenchmarkMillionTriangles(b *testing.B) {
	bulk.Poison = false
	g := terrain(b, 708)
	var out geometry.Geometry
	for b.Loop() {
		out = reduce(b, g, 10000)
	}
	b.ReportMetric(heightError(out), "error")
}
