package topology_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/vec"
)

const budget = table.Limit(1 << 30)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestClosedPrimitivesHaveTheirEulerCharacteristic(t *testing.T) {
	box := meshes.Box(vec.Vec3{1, 2, 3})
	for name, c := range map[string]struct {
		g            geometry.Geometry
		faces, euler int
	}{
		"box":            {box, 6, 2},
		"rounded box":    {must(meshes.BevelledBox(budget, vec.Vec3{1, 2, 3}, 0.2, 2)), 150, 2},
		"sphere":         {must(meshes.UVSphere(budget, 1, 7, 5)), 35, 2},
		"torus":          {must(meshes.Torus(budget, 1, 0.3, 7, 5)), 35, 0},
		"cylinder":       {must(meshes.Frustum(budget, 1, 1, 2, 7, 3, true)), 35, 2},
		"cone":           {must(meshes.Frustum(budget, 1, 0, 2, 7, 1, true)), 14, 2},
		"boxes in place": {must(table.Concat(budget, []geometry.Geometry{box, meshes.Octahedron(1), box})), 20, 6},
	} {
		if err := c.g.Validate(); err != nil {
			t.Fatal(name, err)
		}
		m := must(topology.Of(budget, c.g))
		vertices := len(slices.Compact(slices.Sorted(slices.Values(m.Vertex))))
		if euler := vertices - len(m.Edges) + m.Len(); m.Len() != c.faces || euler != c.euler || slices.Contains(m.Twin, -1) {
			t.Errorf("%s has %d faces and characteristic %d, or is open", name, m.Len(), euler)
		}
	}
}

func TestFacesAndEdgesOfABox(t *testing.T) {
	m := must(topology.Of(budget, meshes.Box(vec.Vec3{2, 2, 2})))
	check := func(g geometry.Geometry, count int, want map[string]float64) {
		for name, value := range want {
			c := table.As(g, geometry.Attribute{Name: name, Column: geometry.Column{Type: geometry.Float}})
			if len(c.Floats) != count || slices.ContainsFunc(c.Floats, func(x float32) bool { return math.Abs(float64(x)-value) > 1e-5 }) {
				t.Errorf("%s is %v, want %d of %v", name, c.Floats, count, value)
			}
		}
	}
	check(m.FacePoints(), 6, map[string]float64{"area": 4, "length": 8, "angle": math.Pi / 2, "sides": 4, "neighbors": 4, "boundary": 0, "island": 0})
	check(m.EdgePoints(), 12, map[string]float64{"length": 2, "angle": math.Pi / 2, "convex": 1, "neighbors": 2, "boundary": 0, "seam": 1})
}

// Half the cases are on a lattice, where many corners are in line.
func TestPolygonsWithHolesAreFilledAndTracedAgain(t *testing.T) {
	for seed := range uint64(400) {
		r, size := rand.New(rand.NewPCG(seed, 1)), 1+int(seed%5)
		var positions []vec.Vec3
		star := func(x, y, least, most float64, n int, way float64) (loop []uint32) {
			for i := range n {
				sin, cos := math.Sincos(way * 2 * math.Pi * float64(i) / float64(n))
				radius := least + (most-least)*r.Float64()
				px, py := x+radius*cos, y+radius*sin
				if seed%2 == 0 {
					px, py = math.Round(px), math.Round(py)
				}
				loop, positions = append(loop, uint32(len(positions))), append(positions, vec.Vec3{float32(px), 0, float32(py)})
			}
			return loop
		}
		loops := [][]uint32{star(5*float64(size), 5*float64(size), 9*float64(size), 14*float64(size), 8+r.IntN(12), 1)}
		for cell := range size * size {
			if r.IntN(4) > 0 {
				loops = append(loops, star(float64(cell%size*10+5), float64(cell/size*10+5), 2.5, 4, 3+r.IntN(4), -1))
			}
		}
		var p topology.Polygons
		p.Add(loops...)
		g := must(topology.Fill(budget, geometry.Points(positions), p))
		var want, got float64
		for _, loop := range loops {
			want -= float64(topology.AreaVector(positions, loop)[1])
		}
		for triangle := range slices.Chunk(g.Triangles, 3) {
			got += float64(topology.AreaVector(positions, triangle).Length())
		}
		traced := topology.PolygonsOf(g, table.Vertices(g))
		again := traced.AppendLoops(nil, 0)
		if math.Abs(got-want) > 1e-5*want || len(again) != len(loops) || len(again[0]) != len(loops[0]) || len(traced.Points) != len(positions) {
			t.Fatalf("seed %d: area %v in %d loops, want %v in %d", seed, got, len(again), want, len(loops))
		}
	}
}

func TestBuildSharesCornersExceptAtSeams(t *testing.T) {
	positions := []vec.Vec3{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {1, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}}
	uv := make([]vec.Vec2, 8)
	uv[7][0] = 1
	var p topology.Polygons
	p.Add([]uint32{0, 1, 2, 3})
	p.Add([]uint32{4, 5, 6, 7})
	g := must(topology.Build(budget, geometry.Points(positions).With("uv", geometry.ColumnOf(uv)), []int32{0, 1, 2, 3, 1, 4, 5, 2}, p))
	if m := must(topology.Of(budget, g)); g.Validate() != nil || g.Count != 7 || m.Len() != 2 || len(m.Edges) != 7 {
		t.Errorf("got %d points, %d faces and %d edges", g.Count, m.Len(), len(m.Edges))
	}
}
