package meshes_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/measure"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/vec"
)

func TestPrimitivesAgreeWithClosedForms(t *testing.T) {
	must := measure.Must(t)
	measure.Near(t, "box", measure.Volume(t, measure.Sound(t, meshes.Box(vec.Vec3{1, 2, 3}))), 6, 1e-5)
	measure.Near(t, "octahedron", measure.Volume(t, measure.Sound(t, meshes.Octahedron(2))), 32.0/3, 1e-5)
	measure.Near(t, "icosahedron", measure.Volume(t, must(meshes.Icosphere(measure.Budget, 1, 0))), 2.53615, 1e-4)
	measure.Near(t, "sphere", measure.Volume(t, must(meshes.Icosphere(measure.Budget, 1, 5))), 4*math.Pi/3, 0.005)
	measure.Counts(t, must(meshes.Icosphere(measure.Budget, 1, 2)), 162, 320, 0)

	grid := must(meshes.Grid(measure.Budget, vec.Vec2{4, 2}, 5, 3))
	measure.Counts(t, grid, 15, 16, 0)
	measure.Facing(t, grid)
	measure.Near(t, "grid", measure.Area(grid), 8, 1e-6)
	if got := grid.Bounds(); got != (vec.Box{Min: vec.Vec3{-2, 0, -1}, Max: vec.Vec3{2, 0, 1}}) {
		t.Errorf("the grid fills %v", got)
	}
	measure.Close(t, "quad", measure.AreaVector(measure.Corners(meshes.Quad(vec.Vec2{2, 3}))[1]), vec.Vec3{0, 0, 3})
}

func TestNormalsAgreeWithOnePassOnAnyNumberOfCores(t *testing.T) {
	g := measure.Must(t)(meshes.Icosphere(measure.Budget, 1, 6))
	random := rand.New(rand.NewPCG(1, 2))
	for i, p := range g.Positions() {
		g.Positions()[i] = p.Scale(1 + 0.01*random.Float32())
	}
	want := make([]vec.Vec3, g.Count)
	for k, c := range measure.Corners(g) {
		for _, point := range g.Triangles[3*k : 3*k+3] {
			want[point] = want[point].Add(measure.AreaVector(c))
		}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := measure.Column(meshes.RecomputeNormals(g), "N")
	for i, n := range one.Vec3s() {
		measure.Close(t, "N", n, want[i].Unit())
	}
	runtime.GOMAXPROCS(7)
	if !reflect.DeepEqual(one, measure.Column(meshes.RecomputeNormals(g), "N")) {
		t.Error("the normals depend on the number of cores")
	}
}

func TestSubdivideKeepsTheSurface(t *testing.T) {
	must := measure.Must(t)
	for _, n := range []int{1, 2, 3, 4, 7, 70} {
		g := must(meshes.Subdivide(measure.Budget, meshes.Octahedron(1), float64(n)))
		measure.Counts(t, g, 4*n*n+2, 8*n*n, 0)
		measure.Near(t, "volume", measure.Volume(t, g), 4.0/3, 1e-4)
		for _, c := range measure.Corners(g) {
			measure.Near(t, "area", measure.AreaVector(c).Length()*float32(n*n), float32(math.Sqrt(3)/2), 1e-3)
		}
		box := must(meshes.Subdivide(measure.Budget, meshes.Box(vec.Vec3{0.7, 1.1, 1.3}), float64(n)))
		measure.Near(t, "volume across seams", measure.Volume(t, box), 0.7*1.1*1.3, 1e-4)
	}
	quad := must(meshes.Subdivide(measure.Budget, meshes.Quad(vec.Vec2{1, 1}), 5))
	for i, uv := range measure.Column(quad, "uv").Vec2s() {
		measure.Close(t, "uv", vec.Vec3{uv[0] - 0.5, uv[1] - 0.5}, quad.Positions()[i])
	}
}

func TestSmoothSubdivision(t *testing.T) {
	must := measure.Must(t)
	// At a point of four edges Loop's weight on the ring is 31/64, and an edge point is 3/8 of each end.
	g := must(meshes.SubdivideSmooth(measure.Budget, meshes.Octahedron(1), 1, false, nil))
	measure.Close(t, "corner", g.Positions()[0], vec.Vec3{33.0 / 64, 0, 0})
	measure.Near(t, "edge point", g.Positions()[6].Length(), 0.375*math.Sqrt2, 1e-6)
	if volume := measure.Volume(t, must(meshes.SubdivideSmooth(measure.Budget, meshes.Box(vec.Vec3{1, 1, 1}), 3, true, nil))); volume < 0.3 || volume > 0.6 {
		t.Errorf("a rounded unit box holds %v", volume)
	}
}

func TestCuspNormals(t *testing.T) {
	must := measure.Must(t)
	facets := must(meshes.CuspNormals(measure.Budget, meshes.Octahedron(1), 0))
	measure.Counts(t, facets, 24, 8, 0)
	corners := measure.Corners(facets)
	for i, point := range facets.Triangles {
		measure.Close(t, "facet", measure.Column(facets, "N").Vec3s()[point], measure.AreaVector(corners[i/3]).Unit())
	}
	measure.Counts(t, must(meshes.CuspNormals(measure.Budget, meshes.Octahedron(1), 1.3)), 6, 8, 0) // its faces differ by 1.23

	box := meshes.Box(vec.Vec3{2, 2, 2})
	round := must(meshes.CuspNormals(measure.Budget, box, math.Pi))
	hard := must(meshes.CuspNormals(measure.Budget, round, 1))
	for i, p := range box.Positions() {
		measure.Close(t, "round", measure.Column(round, "N").Vec3s()[i], p.Unit())
		measure.Close(t, "hard", measure.Column(hard, "N").Vec3s()[i], measure.Column(box, "N").Vec3s()[i])
	}
}

func TestTangledMeshesStaySound(t *testing.T) {
	must, random := measure.Must(t), rand.New(rand.NewPCG(3, 4))
	for range 200 {
		positions, triangles := make([]vec.Vec3, 6), make([]uint32, 3*random.IntN(8))
		for i := range positions {
			positions[i] = vec.Vec3{float32(random.IntN(2)), float32(random.IntN(2)), float32(random.IntN(2))}
		}
		for i := range triangles {
			triangles[i] = random.Uint32N(6)
		}
		g := measure.Sound(t, meshes.RecomputeNormals(geometry.Mesh(positions, triangles)))
		measure.Near(t, "area", measure.Area(must(meshes.Subdivide(measure.Budget, g, 3))), measure.Area(g), 1e-4)
		measure.Near(t, "area", measure.Area(must(meshes.CuspNormals(measure.Budget, g, 4*random.Float32()))), measure.Area(g), 1e-4)
		must(meshes.SubdivideSmooth(measure.Budget, g, 2, false, nil))
		must(meshes.SubdivideSmooth(measure.Budget, g, 2, true, nil))
	}
}
