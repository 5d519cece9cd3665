package meshes_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/model/meshes"
	mt "github.com/procgen/procgen/internal/model/modeltest"
	"github.com/procgen/procgen/vec"
)

func TestPrimitivesAgreeWithClosedForms(t *testing.T) {
	must := mt.Must(t)
	mt.Near(t, "box", mt.Volume(t, mt.Sound(t, meshes.Box(vec.Vec3{1, 2, 3}))), 6, 1e-5)
	mt.Near(t, "octahedron", mt.Volume(t, mt.Sound(t, meshes.Octahedron(2))), 32.0/3, 1e-5)
	mt.Near(t, "icosahedron", mt.Volume(t, must(meshes.Icosphere(mt.Budget, 1, 0))), 2.53615, 1e-4)
	mt.Near(t, "sphere", mt.Volume(t, must(meshes.Icosphere(mt.Budget, 1, 5))), 4*math.Pi/3, 0.005)
	mt.Counts(t, must(meshes.Icosphere(mt.Budget, 1, 2)), 162, 320, 0)

	grid := must(meshes.Grid(mt.Budget, vec.Vec2{4, 2}, 5, 3))
	mt.Counts(t, grid, 15, 16, 0)
	mt.Facing(t, grid)
	mt.Near(t, "grid", mt.Area(grid), 8, 1e-6)
	if got := grid.Bounds(); got != (vec.Box{Min: vec.Vec3{-2, 0, -1}, Max: vec.Vec3{2, 0, 1}}) {
		t.Errorf("the grid fills %v", got)
	}
	mt.Close(t, "quad", mt.AreaVector(mt.Corners(meshes.Quad(vec.Vec2{2, 3}))[1]), vec.Vec3{0, 0, 3})
}

func TestNormalsAgreeWithOnePassOnAnyNumberOfCores(t *testing.T) {
	g := mt.Must(t)(meshes.Icosphere(mt.Budget, 1, 6))
	random := rand.New(rand.NewPCG(1, 2))
	for i, p := range g.Positions() {
		g.Positions()[i] = p.Scale(1 + 0.01*random.Float32())
	}
	want := make([]vec.Vec3, g.Count)
	for k, c := range mt.Corners(g) {
		for _, point := range g.Triangles[3*k : 3*k+3] {
			want[point] = want[point].Add(mt.AreaVector(c))
		}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := mt.Column(meshes.RenewNormals(g), "N")
	for i, n := range one.Vec3s() {
		mt.Close(t, "N", n, want[i].Unit())
	}
	runtime.GOMAXPROCS(7)
	if !reflect.DeepEqual(one, mt.Column(meshes.RenewNormals(g), "N")) {
		t.Error("the normals depend on the number of cores")
	}
}

func TestSubdivideKeepsTheSurface(t *testing.T) {
	must := mt.Must(t)
	for _, n := range []int{1, 2, 3, 4, 7, 70} {
		g := must(meshes.Subdivide(mt.Budget, meshes.Octahedron(1), float64(n)))
		mt.Counts(t, g, 4*n*n+2, 8*n*n, 0)
		mt.Near(t, "volume", mt.Volume(t, g), 4.0/3, 1e-4)
		for _, c := range mt.Corners(g) {
			mt.Near(t, "area", mt.AreaVector(c).Length()*float32(n*n), float32(math.Sqrt(3)/2), 1e-3)
		}
		box := must(meshes.Subdivide(mt.Budget, meshes.Box(vec.Vec3{0.7, 1.1, 1.3}), float64(n)))
		mt.Near(t, "volume across seams", mt.Volume(t, box), 0.7*1.1*1.3, 1e-4)
	}
	quad := must(meshes.Subdivide(mt.Budget, meshes.Quad(vec.Vec2{1, 1}), 5))
	for i, uv := range mt.Column(quad, "uv").Vec2s() {
		mt.Close(t, "uv", vec.Vec3{uv[0] - 0.5, uv[1] - 0.5}, quad.Positions()[i])
	}
}

func TestSmoothSubdivision(t *testing.T) {
	must := mt.Must(t)
	// At a point of four edges Loop's weight on the ring is 31/64, and an edge point is 3/8 of each end.
	g := must(meshes.SubdivideSmooth(mt.Budget, meshes.Octahedron(1), 1))
	mt.Close(t, "corner", g.Positions()[0], vec.Vec3{33.0 / 64, 0, 0})
	mt.Near(t, "edge point", g.Positions()[6].Length(), 0.375*math.Sqrt2, 1e-6)
	if volume := mt.Volume(t, must(meshes.SubdivideSmooth(mt.Budget, meshes.Box(vec.Vec3{1, 1, 1}), 3))); volume < 0.3 || volume > 0.6 {
		t.Errorf("a rounded unit box holds %v", volume)
	}
}

func TestCuspNormals(t *testing.T) {
	must := mt.Must(t)
	facets := must(meshes.CuspNormals(mt.Budget, meshes.Octahedron(1), 0))
	mt.Counts(t, facets, 24, 8, 0)
	corners := mt.Corners(facets)
	for i, point := range facets.Triangles {
		mt.Close(t, "facet", mt.Column(facets, "N").Vec3s()[point], mt.AreaVector(corners[i/3]).Unit())
	}
	mt.Counts(t, must(meshes.CuspNormals(mt.Budget, meshes.Octahedron(1), 1.3)), 6, 8, 0) // its faces differ by 1.23

	box := meshes.Box(vec.Vec3{2, 2, 2})
	round := must(meshes.CuspNormals(mt.Budget, box, math.Pi))
	hard := must(meshes.CuspNormals(mt.Budget, round, 1))
	for i, p := range box.Positions() {
		mt.Close(t, "round", mt.Column(round, "N").Vec3s()[i], p.Unit())
		mt.Close(t, "hard", mt.Column(hard, "N").Vec3s()[i], mt.Column(box, "N").Vec3s()[i])
	}
}

func TestTangledMeshesStaySound(t *testing.T) {
	must, random := mt.Must(t), rand.New(rand.NewPCG(3, 4))
	for range 200 {
		positions, triangles := make([]vec.Vec3, 6), make([]uint32, 3*random.IntN(8))
		for i := range positions {
			positions[i] = vec.Vec3{float32(random.IntN(2)), float32(random.IntN(2)), float32(random.IntN(2))}
		}
		for i := range triangles {
			triangles[i] = random.Uint32N(6)
		}
		g := mt.Sound(t, meshes.RenewNormals(geometry.Mesh(positions, triangles)))
		mt.Near(t, "area", mt.Area(must(meshes.Subdivide(mt.Budget, g, 3))), mt.Area(g), 1e-4)
		mt.Near(t, "area", mt.Area(must(meshes.CuspNormals(mt.Budget, g, 4*random.Float32()))), mt.Area(g), 1e-4)
		must(meshes.SubdivideSmooth(mt.Budget, g, 2))
	}
}
