package boolean

import (
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/measure"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

var cube = meshes.Box(vec.Vec3{1, 1, 1})

func expect(t *testing.T, g geometry.Geometry, volume float64, euler int) {
	t.Helper()
	got, err := inspect(measure.Sound(t, g))
	if err != nil {
		t.Fatal(err)
	}
	measure.Near(t, "volume", got.Volume, volume, 1e-5)
	vertices := 0
	for point, first := range table.Vertices(g) {
		if int(first) == point {
			vertices++
		}
	}
	measure.Near(t, "Euler characteristic", float64(vertices-len(g.Triangles)/6), float64(euler), 0)
}

func reversed(g geometry.Geometry) geometry.Geometry {
	g.Triangles = append([]uint32(nil), g.Triangles...)
	for k := 0; k < len(g.Triangles); k += 3 {
		g.Triangles[k], g.Triangles[k+1] = g.Triangles[k+1], g.Triangles[k]
	}
	return g.Without("N")
}

func TestAFlushWindowLeavesOnlyItsCorners(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 50 {
		at, rotation := randomVector(r, 4), vec.Euler(randomVector(r, 6))
		g := apply(Difference, posed(meshes.Box(vec.Vec3{2, 2, 0.25}), at, rotation), posed(posed(meshes.Box(vec.Vec3{1, 0.5, 0.25}), vec.Vec3{0.1, 0.3}, upright), at, rotation))
		expect(t, g, 0.875, 0)
		measure.Counts(t, g, 48, 32, 0)
		measure.Near(t, "faces", float64(g.FaceCount()), 10, 0)
		measure.Facing(t, g)
	}
}

func TestTouchingChangesNothing(t *testing.T) {
	for _, at := range []vec.Vec3{{1, 0, 0}, {1, 0.25, 0.25}, {1, 1, 0}, {1, 1, 1}, {5, 0, 0}} {
		other := posed(cube, at, upright)
		measure.Counts(t, apply(Difference, cube, other), 24, 12, 0)
		measure.Counts(t, apply(Intersection, cube, other), 0, 0, 0)
	}
	ball := must(meshes.UVSphere(measure.Budget, 1, 12, 6))
	measure.Counts(t, apply(Difference, ball, ball), 0, 0, 0)
	for _, op := range []Operation{Union, Intersection} {
		measure.Counts(t, apply(op, ball, ball), ball.Count, len(ball.Triangles)/3, 0)
	}
}

func TestTheSpongeHasItsGenus(t *testing.T) {
	expect(t, apply(Difference, cube, bars(3)), 8000.0/19683, 2-2*1409)
}

func TestAttributesFollowTheirSurfaces(t *testing.T) {
	mark := func(g geometry.Geometry, side int32) geometry.Geometry {
		faces := geometry.NewColumn(geometry.Int, g.FaceCount())
		for k := range faces.Ints {
			faces.Ints[k] = side
		}
		g.FaceAttributes = []geometry.Attribute{{Name: "side", Column: faces}}
		return g.With("rest", geometry.ColumnOf(g.Positions()))
	}
	g := apply(Difference, mark(cube, 1), mark(posed(must(meshes.UVSphere(measure.Budget, 0.5, 16, 8)), vec.Vec3{0.3, 0.4, 0.2}, upright), 2))
	measure.Facing(t, g)
	for k, point := range g.Triangles {
		p, n, uv := g.Positions()[point], measure.Column(g, "N").Vec3s()[point], measure.Column(g, "uv").Vec2s()[point]
		measure.Close(t, "rest", measure.Column(g, "rest").Vec3s()[point], p)
		switch side := g.FaceAttributes[0].Ints[g.Faces[k/3]]; {
		case side == 2:
			measure.Near(t, "the hollow's normal", n.Dot(vec.Vec3{0.3, 0.4, 0.2}.Sub(p).Unit()), 1, 1e-3)
		case n[2] == 1:
			measure.Close(t, "uv", vec.Vec3{uv[0] - 0.5, uv[1] - 0.5, 0.5}, p)
		}
	}
}

func TestShellsThatFaceInward(t *testing.T) {
	small, none := meshes.Box(vec.Vec3{0.5, 0.5, 0.5}), geometry.Geometry{}
	hollow := apply(Difference, cube, small)
	expect(t, hollow, 0.875, 4)
	expect(t, apply(Union, merged(hollow, posed(hollow, vec.Vec3{0.125}, upright)), none), 1.125-0.375*0.25, 4)
	expect(t, apply(Union, merged(hollow, meshes.Box(vec.Vec3{0.25, 0.25, 0.25})), none), 0.875+1.0/64, 6)
	expect(t, apply(Union, none, reversed(hollow)), 0.875, 4)
	expect(t, apply(Difference, cube, reversed(posed(small, vec.Vec3{0.5}, upright))), 1-0.0625, 2)
}

func TestTouchingShellsWithoutSeamsAreJoinedByPosition(t *testing.T) {
	g := merged(cube, cube, posed(cube, vec.Vec3{1}, upright), posed(cube, vec.Vec3{1, 1}, upright))
	g.Vertices, g.Faces = nil, nil
	expect(t, apply(Union, g, geometry.Geometry{}), 3, 2)
}

func TestAShellThatCrossesItselfStaysClosed(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 5))
		crumpled := func() geometry.Geometry {
			g := must(meshes.Icosphere(measure.Budget, 1, 1))
			positions := make([]vec.Vec3, g.Count)
			for i, p := range g.Positions() {
				positions[i] = p.Add(randomVector(r, 1.5))
			}
			return g.With("P", geometry.ColumnOf(positions))
		}
		if g := apply(Operation(seed%3), crumpled(), crumpled()); g.Validate() != nil || !meshes.Closed(g) {
			t.Fatalf("seed %d is open", seed)
		}
	}
}

func TestAShellThatOverlapsItselfLessItselfIsEmpty(t *testing.T) {
	g := must(meshes.Torus(measure.Budget, 1, 0.3, 24, 8))
	coiled := make([]vec.Vec3, g.Count) // two turns, which pass through each other once
	for i, p := range g.Positions() {
		angle, radius := math.Atan2(float64(p[2]), float64(p[0])), math.Hypot(float64(p[0]), float64(p[2]))
		coiled[i] = vec.Vec3{float32(radius * math.Cos(2*angle)), p[1] + float32(math.Sin(angle+0.1)), float32(radius * math.Sin(2*angle))}
	}
	g = g.With("P", geometry.ColumnOf(coiled))
	measure.Counts(t, apply(Difference, g, g), 0, 0, 0)
}

func TestOpenInputSaysWhere(t *testing.T) {
	turned := cube
	turned.Triangles = append([]uint32{cube.Triangles[1], cube.Triangles[0]}, cube.Triangles[2:]...)
	for want, g := range map[string]geometry.Geometry{
		"[-1, -1, 0] to [1, -1, 0] has a face on one side only (4 open": meshes.Quad(vec.Vec2{2, 2}),
		"disagree on which side is outside":                             turned,
		"point 1 is at [NaN, 0, 0]":                                     geometry.Mesh([]vec.Vec3{{}, {float32(math.NaN())}, {1}}, []uint32{0, 1, 2}),
	} {
		if _, err := New(measure.Budget, g); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestResultsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	ball := must(meshes.UVSphere(measure.Budget, 0.6, 96, 64))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := table.Fingerprint(apply(Difference, merged(ball, posed(ball, vec.Vec3{0.1}, upright)), bars(2)))
	runtime.GOMAXPROCS(4)
	if table.Fingerprint(apply(Difference, merged(ball, posed(ball, vec.Vec3{0.1}, upright)), bars(2))) != one {
		t.Fatal("the results differ")
	}
}

func TestBothSidesOfACutMakeTheWhole(t *testing.T) {
	for seed := range uint64(*cases) {
		r := rand.New(rand.NewPCG(seed, 6))
		g, through, normal := randomShape(r), randomVector(r, 1), randomVector(r, 1)
		if seed%5 == 0 {
			g = apply(Difference, g, meshes.Octahedron(0.2))
		}
		if seed%2 == 0 { // through vertices, edges and faces
			through, normal = g.Positions()[r.IntN(g.Count)], vec.Vec3{float32(r.IntN(2)), 1}
		}
		total := 0.0
		for _, n := range []vec.Vec3{normal, normal.Scale(-1)} {
			half := measure.Sound(t, must(Cut(measure.Budget, g, through, n, true)))
			total += measure.Volume(t, half)
			for _, p := range half.Positions() {
				if p.Sub(through).Dot(n) < -1e-6 {
					t.Fatalf("seed %d: %v is behind the plane", seed, p)
				}
			}
		}
		measure.Near(t, "volume", total, measure.Volume(t, g), 1e-5)
	}
	half := must(Cut(measure.Budget, cube, vec.Vec3{0, 0.25}, vec.Vec3{0, 1}, true))
	expect(t, half, 0.25, 2)
	measure.Counts(t, half, 24, 12, 0)
}

func TestCuttingOpenMeshesCapsOnlyClosedOutlines(t *testing.T) {
	tube := must(meshes.Frustum(measure.Budget, 1, 1, 2, 4, 1, false))
	measure.Near(t, "across", measure.Area(must(Cut(measure.Budget, tube, vec.Vec3{}, vec.Vec3{0, 1}, true))), 4*math.Sqrt2+2, 1e-5)
	measure.Near(t, "uncapped", measure.Area(must(Cut(measure.Budget, tube, vec.Vec3{}, vec.Vec3{0, 1}, false))), 4*math.Sqrt2, 1e-5)
	measure.Near(t, "along", measure.Area(must(Cut(measure.Budget, tube, vec.Vec3{}, vec.Vec3{1, 0, 1}, true))), 4*math.Sqrt2, 1e-5)
	measure.Near(t, "a valley", measure.Area(must(Cut(measure.Budget, reversed(tube), vec.Vec3{}, vec.Vec3{0, 1}, true))), 4*math.Sqrt2, 1e-5)
	pipe := merged(tube, reversed(must(meshes.Frustum(measure.Budget, 0.5, 0.5, 2, 4, 1, false))))
	measure.Near(t, "a ring", measure.Area(must(Cut(measure.Budget, pipe, vec.Vec3{}, vec.Vec3{0, 1}, true))), 6*math.Sqrt2+1.5, 1e-5)
}
