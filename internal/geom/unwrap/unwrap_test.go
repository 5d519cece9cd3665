package unwrap

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/measure"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

const budget = table.Limit(1 << 32)

var defaults = Options{Attribute: "uv", Resolution: 1024, Padding: 2, Angle: 1.05, Stretch: 0.07}

func rock(t testing.TB, levels int) geometry.Geometry {
	g := measure.Must(t)(meshes.Icosphere(budget, 1, levels))
	for i, p := range g.Positions() {
		x, y, z := float64(p[0]), float64(p[1]), float64(p[2])
		g.Positions()[i] = p.Scale(float32(1 + 0.3*math.Sin(3*x+1)*math.Sin(4*y)*math.Cos(3*z) + 0.04*math.Sin(13*x+9*y)*math.Sin(17*z)))
	}
	return meshes.RecomputeNormals(g)
}

func boxes(t testing.TB, n int, bevel float32) geometry.Geometry {
	random := rand.New(rand.NewPCG(1, 2))
	var all []geometry.Geometry
	for k := range n {
		size := vec.Vec3{0.3 + 4*random.Float32(), 0.3 + 3*random.Float32(), 0.3 + random.Float32()}
		g := meshes.Box(size)
		if bevel > 0 {
			g = measure.Must(t)(meshes.BevelledBox(budget, size, bevel, 2))
		}
		for i := range g.Positions() {
			g.Positions()[i][2] += 2 * float32(k)
		}
		all = append(all, g)
	}
	return measure.Must(t)(table.Concat(budget, all))
}

// check unwraps g, and samples the result on a grid. No sample may lie in two triangles, and samples of different charts must
// be the padding apart. It returns the coverage, and the root mean square of the change in edge lengths.
func check(t *testing.T, g geometry.Geometry, o Options) (coverage, stretch float64) {
	t.Helper()
	out, layout, err := Unwrap(budget, g, o)
	if err == nil {
		err = out.Validate()
	}
	if err != nil || !reflect.DeepEqual(measure.Corners(out), measure.Corners(g)) {
		t.Fatalf("the triangles changed, or: %v", err)
	}
	uv, charts := measure.Column(out, o.Attribute).Vec2s(), table.Sets(table.Rows(out.Count))
	first := map[vec.Vec2]int32{}
	for h, point := range out.Triangles {
		if _, ok := first[uv[point]]; !ok {
			first[uv[point]] = int32(point)
		}
		charts.Join(int32(point), first[uv[point]])
		charts.Join(int32(point), int32(out.Triangles[h-h%3]))
	}
	side := o.Resolution
	owners := make([]int32, side*side)
	flat := func(k int) (c [3]complex128) {
		for i := range c {
			at := uv[out.Triangles[3*k+i]]
			c[i] = complex(float64(at[0]), 1-float64(at[1]))
		}
		return c
	}
	for k := range len(out.Triangles) / 3 {
		c := flat(k)
		area := cross(c[1]-c[0], c[2]-c[0]) / 2
		x0, x1, y0, y1 := min(real(c[0]), real(c[1]), real(c[2])), max(real(c[0]), real(c[1]), real(c[2])), min(imag(c[0]), imag(c[1]), imag(c[2])), max(imag(c[0]), imag(c[1]), imag(c[2]))
		if coverage += area; !(area > -1e-8 && x0 >= 0 && y0 >= 0 && x1 <= 1 && y1 <= 1) {
			t.Fatalf("triangle %d is mirrored or outside the square: %v", k, c)
		}
		for y := int(y0 * float64(side)); y < int(y1*float64(side))+1; y++ {
			for x := int(x0 * float64(side)); x < int(x1*float64(side))+1; x++ {
				p := complex((float64(x)+0.4321)/float64(side), (float64(y)+0.5678)/float64(side))
				if min(cross(c[1]-c[0], p-c[0]), cross(c[2]-c[1], p-c[1]), cross(c[0]-c[2], p-c[2])) > 1e-12 {
					if owners[y*side+x] != 0 {
						t.Fatalf("triangle %d overlaps another", k)
					}
					owners[y*side+x] = charts.Leader(int32(out.Triangles[3*k])) + 1
				}
			}
		}
	}
	for i, own := range owners {
		for dy := 0; own != 0 && dy <= int(o.Padding); dy++ {
			for dx := -int(o.Padding); dx <= int(o.Padding); dx++ {
				if x, y := i%side+dx, i/side+dy; x >= 0 && x < side && y < side && owners[y*side+x] != 0 && owners[y*side+x] != own {
					t.Fatalf("two charts are within the padding at %d, %d", x, y)
				}
			}
		}
	}
	area := measure.Area(out)
	for k, c := range measure.Corners(out) {
		for i, f := 0, flat(k); i < 3; i++ {
			if l := float64(c[i].Sub(c[(i+1)%3]).Length()); l > 0 {
				stretch += math.Pow(length(f[i]-f[(i+1)%3])*math.Sqrt(area/coverage)/l-1, 2) * float64(measure.AreaVector(c).Length()) / area / 3
			}
		}
	}
	t.Logf("%d triangles, %d charts, coverage %.3f, stretch %.3f", len(g.Triangles)/3, layout.Charts, coverage, math.Sqrt(stretch))
	return coverage, math.Sqrt(stretch)
}

func TestChartsFillTheSquareWithLittleStretch(t *testing.T) {
	must := measure.Must(t)
	for _, c := range []struct {
		name              string
		g                 geometry.Geometry
		coverage, stretch float64
	}{
		{"rock", rock(t, 4), 0.55, 0.07},
		{"sphere", must(meshes.UVSphere(budget, 1, 48, 24)), 0.55, 0.07},
		{"torus", must(meshes.Torus(budget, 1, 0.3, 48, 24)), 0.55, 0.07},
		{"cylinder", must(meshes.Frustum(budget, 1, 1, 3, 32, 1, true)), 0.65, 0.001},
		{"long strip", must(meshes.Grid(budget, vec.Vec2{40, 1}, 81, 3)), 0.6, 0.001},
		{"plane", must(meshes.Grid(budget, vec.Vec2{1, 1}, 9, 9)), 0.98, 0.001},
		{"boxes", boxes(t, 40, 0), 0.75, 0.001},
		{"bevelled boxes", boxes(t, 6, 0.04), 0.75, 0.07},
	} {
		t.Run(c.name, func(t *testing.T) {
			if coverage, stretch := check(t, c.g, defaults); coverage < c.coverage || stretch > c.stretch {
				t.Errorf("the coverage is %.3f and the stretch %.3f", coverage, stretch)
			}
		})
	}
}

func TestASpiralDoesNotOverlapItself(t *testing.T) {
	g := measure.Must(t)(meshes.Grid(budget, vec.Vec2{1, 1}, 65, 2))
	for i, p := range g.Positions() {
		sin, cos := math.Sincos(4 * math.Pi * float64(p[0]))
		g.Positions()[i] = vec.Vec3{float32(cos) * (2 + p[2]), p[0] / 100, float32(sin) * (2 + p[2])}
	}
	o := defaults
	o.Attribute, o.Resolution, o.Padding = "uv1", 256, 5
	check(t, g, o)
}

func TestRandomTrianglesGetCleanCharts(t *testing.T) {
	o := defaults
	o.Resolution, o.Padding = 128, 1
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 1))
		positions := make([]vec.Vec3, 1+random.IntN(20))
		for i := range positions {
			positions[i] = vec.Vec3{float32(random.IntN(4)), float32(random.IntN(4)), float32(random.IntN(1 + int(seed%3)))}
		}
		triangles := make([]uint32, 3+3*random.IntN(60))
		for i := range triangles {
			triangles[i] = random.Uint32N(uint32(len(positions)))
		}
		check(t, geometry.Mesh(positions, triangles), o)
	}
}

func TestPaddingThatFillsTheSquareIsAnError(t *testing.T) {
	o := defaults
	o.Resolution, o.Padding = 16, 4
	if _, _, err := Unwrap(budget, boxes(t, 10, 0), o); !errors.Is(err, ErrCrowded) {
		t.Errorf("the error is %v", err)
	}
}

func TestTheResultIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one, _, _ := Unwrap(budget, rock(t, 3), defaults)
	runtime.GOMAXPROCS(5)
	if many, _, err := Unwrap(budget, rock(t, 3), defaults); err != nil || !reflect.DeepEqual(one, many) {
		t.Errorf("the results differ, or: %v", err)
	}
}

func BenchmarkUnwrap(b *testing.B) {
	for name, g := range map[string]geometry.Geometry{"rock": rock(b, 6), "boxes": boxes(b, 1000, 0)} {
		b.Run(name, func(b *testing.B) {
			var layout Layout
			for b.Loop() {
				_, layout, _ = Unwrap(budget, g, defaults)
			}
			b.ReportMetric(layout.Coverage, "coverage")
			b.ReportMetric(float64(layout.Charts), "charts")
		})
	}
}
