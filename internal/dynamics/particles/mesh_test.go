package particles_test

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

const (
	falling  = `force "acceleration": [0, -9.81, 0]`
	hostMesh = `"inputs": {"level": {"type": "geometry"}, "speed": {"type": "float"}, "bounce": {"type": "float"}, "radius": {"type": "float"}},`
	onLevel  = `collide "shape": "mesh", "geometry": "$level", "bounce": "$bounce", "radius": "$radius"`
)

func (r run) set(pairs ...any) run {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		graphtest.Must(r.t, r.Set(pairs[i].(string), pairs[i+1]))
	}
	return r
}

// again restarts a run with other inputs, which compiles nothing.
func (r run) again(pairs ...any) run {
	r.t.Helper()
	r.set(pairs...).Restart()
	return r.seek(0)
}

// sheet returns n by m cells over the square from −1 to 1, which place maps to space. Its front faces +Y.
func sheet(n, m int, place func(x, z float32) vec.Vec3) geometry.Geometry {
	var points []vec.Vec3
	var triangles []uint32
	for i := range n + 1 {
		for j := range m + 1 {
			points = append(points, place(2*float32(i)/float32(n)-1, 2*float32(j)/float32(m)-1))
			if k, row := uint32(len(points)-1), uint32(m+1); i < n && j < m {
				triangles = append(triangles, k, k+1, k+row, k+1, k+row+1, k+row)
			}
		}
	}
	return geometry.Mesh(points, triangles)
}

func floor(size, height float32) geometry.Geometry {
	return sheet(20, 20, func(x, z float32) vec.Vec3 { return vec.Vec3{size * x, height, size * z} })
}

func moved(g geometry.Geometry, to func(vec.Vec3) vec.Vec3) geometry.Geometry {
	points := slices.Clone(g.Positions())
	for i, p := range points {
		points[i] = to(p)
	}
	return geometry.Mesh(points, g.Triangles)
}

// winding returns the share of all directions from p that a mesh covers, from the solid angles of its triangles.
func winding(g geometry.Geometry, p vec.Vec3) float64 {
	sum, points := 0.0, g.Positions()
	for corners := range slices.Chunk(g.Triangles, 3) {
		var v [3][3]float64
		for k, corner := range corners {
			for axis := range 3 {
				v[k][axis] = float64(points[corner][axis]) - float64(p[axis])
			}
		}
		dot := func(a, b int) float64 { return v[a][0]*v[b][0] + v[a][1]*v[b][1] + v[a][2]*v[b][2] }
		a, b, c := math.Sqrt(dot(0, 0)), math.Sqrt(dot(1, 1)), math.Sqrt(dot(2, 2))
		volume := v[0][0]*(v[1][1]*v[2][2]-v[1][2]*v[2][1]) - v[0][1]*(v[1][0]*v[2][2]-v[1][2]*v[2][0]) + v[0][2]*(v[1][0]*v[2][1]-v[1][1]*v[2][0])
		sum += 2 * math.Atan2(volume, a*b*c+dot(0, 1)*c+dot(1, 2)*a+dot(0, 2)*b)
	}
	return math.Abs(sum) / (4 * math.Pi)
}

func TestAFlatMeshActsAsAPlaneDoes(t *testing.T) {
	const emit = `"bursts": [{"count": 49}], "rate": 50, "lifetime": 9, "set": {"P": "vec3(@id % 7, 1 + @id % 2, floor(@id / 7) % 7) * [0.5, 1, 0.5]", "v": "vec3(@id % 3, -1, 0)"}`
	const response = `"bounce": 0.5, "friction": 0.01, "radius": "0.1 * (@id % 2)"`
	bothBackends(t, func(t player) {
		onPlane := t.system("", emit, falling, "collide "+response)
		onMesh := t.system(hostMesh, emit, falling, `collide "shape": "mesh", "geometry": "$level", `+response).again("level", floor(10, 0))
		for _, time := range []float64{0.4, 0.7, 2} {
			want, got := onPlane.seek(time).points(), onMesh.seek(time).points()
			for i, p := range got.want(want.born, want.Count).Positions() {
				t.nearVec(fmt.Sprint("particle ", i, " at ", time), p, want.Positions()[i], 0.01)
			}
			if hits := onMesh.output("hits"); !slices.Equal(hits.ids(), onPlane.output("hits").ids()) {
				t.Errorf("at %v the hits are %v", time, hits.ids())
			}
		}
	})
}

func TestNothingLeavesAClosedMesh(t *testing.T) {
	sphere := graphtest.Geometry(t, `"out": {"type": "mesh.icosphere", "radius": 1, "subdivisions": 1}`)
	box := graphtest.Geometry(t, `"out": {"type": "mesh.box", "size": 2}`)
	tube := graphtest.Geometry(t, `"out": {"type": "mesh.cylinder", "radius": 0.11, "height": 60, "sides": 12}`)
	tilt := func(angle float64, p vec.Vec3) vec.Vec3 {
		s, c := math.Sincos(angle / 2)
		return vec.Quat{float32(0.6 * s), 0, float32(0.8 * s), float32(c)}.Rotate(p)
	}
	cases := []struct {
		name string
		mesh geometry.Geometry
		at   func(time float64, p vec.Vec3) vec.Vec3
	}{
		{"a box", box, func(_ float64, p vec.Vec3) vec.Vec3 { return p }},
		{"slivers", tube, func(_ float64, p vec.Vec3) vec.Vec3 { return tilt(1, p) }},
		{"a spinning box", box, func(time float64, p vec.Vec3) vec.Vec3 { return tilt(6*time, p) }},
		{"a shaken box", box, func(time float64, p vec.Vec3) vec.Vec3 {
			return p.Add(vec.Vec3{3, 9, 1}.Scale(float32(math.Sin(30 * time))))
		}},
		{"a wobbling ball", sphere, func(time float64, p vec.Vec3) vec.Vec3 {
			return p.Scale(float32(1 + 0.3*math.Sin(9*time+3*float64(p[0]+2*p[1]))))
		}},
	}
	bothBackends(t, func(t player) {
		// Some are aimed exactly at corners and edges.
		r := t.system(hostMesh, `"bursts": [{"count": 128}], "lifetime": 9,
			"set": {"v": "$speed * (@index < 27 ? vec3(@index % 3, floor(@index / 3) % 3, floor(@index / 9)) - 1 : randSphere(0))"}`, falling, onLevel)
		for _, c := range cases {
			for _, ports := range [][3]float32{{4, 0, 0}, {4, 0.5, 0.1}, {300, 1, 0}, {1e6, 0.3, 0}} {
				pose := func(step int) geometry.Geometry {
					return moved(c.mesh, func(p vec.Vec3) vec.Vec3 { return c.at(float64(step)*dt, p) })
				}
				const steps = 20
				r.again("level", pose(0), "speed", ports[0], "bounce", ports[1], "radius", ports[2])
				for step := 1; step <= steps; step++ {
					r.set("level", pose(step)).advance(dt)
				}
				last := pose(steps)
				if out := slices.DeleteFunc(r.points().want(128, 128).Positions(), func(p vec.Vec3) bool { return winding(last, p) > 0.75 }); len(out) > 0 {
					t.Errorf("with a speed, bounce and radius of %v, %d have left %s, such as %v", ports, len(out), c.name, out[0])
				}
			}
		}
	})
}

func TestAnOpenSheetStopsBothSidesAndNothingBesideIt(t *testing.T) {
	bothBackends(t, func(t player) {
		r := t.system(hostMesh, `"bursts": [{"count": 4}], "lifetime": 9,
			"set": {"side": "@index % 2 * 2 - 1", "P": "vec3(@index < 2 ? 0.999 : 1.001, @side, 0)", "v": "vec3(0, -@side * $speed, 0)"}`, onLevel)
		for _, speed := range []float32{70, 6e4} {
			got := r.again("level", floor(1, 0), "speed", speed, "bounce", 1).advance(dt).points().vecs("v")
			if want := []vec.Vec3{{0, -speed}, {0, speed}, {0, speed}, {0, -speed}}; !slices.Equal(got, want) {
				t.Errorf("the velocities are %v, want %v", got, want)
			}
		}
	})
}

func TestParticlesSlideDownASharpGutter(t *testing.T) {
	const slope = 0.2
	gutter := sheet(2, 30, func(x, z float32) vec.Vec3 { return vec.Vec3{x, 6*max(x, -x) - 10*slope*z, 10 * z} })
	bothBackends(t, func(t player) {
		r := t.system(hostMesh, `"bursts": [{"count": 16}], "lifetime": 9, "capacity": 99, "set": {"P": "vec3(0.03 * rand(0), 0.6, 0)"}`, falling, onLevel)
		for _, radius := range []float32{0, 0.05} {
			r.again("level", gutter, "radius", radius).seek(2)
			for i, v := range r.points().vecs("v") {
				t.nearVec("the velocity", v, vec.Vec3{0, -slope, 1}.Scale(2*9.81*slope/(1+slope*slope)), 0.02)
				t.near("the distance from the crease", r.points().Positions()[i][0], 0, 1e-3)
			}
			if hits := r.output("hits").Count; hits > 0 {
				t.Errorf("%d still report hits", hits)
			}
		}
	})
}

func TestAMovingMeshStrikesParticles(t *testing.T) {
	bothBackends(t, func(t player) {
		// The bat is an instance, which rises at 30 m/s for three steps and then stands still.
		r := t.play(graph("", `"quad": {"type": "mesh.grid"}, "at": {"type": "points.create", "P": [0, "30 * min($time, 0.05)", 0]},
			"bat": {"type": "geometry.instance", "geometry": "at", "mesh": "quad"}`,
			chain("p", `"bursts": [{"count": 2}], "lifetime": 9, "set": {"P": "vec3(0.1, 1.25 + 2 * @index, 0)", "v": [0, "-10 * @index", 0]}`,
				`collide "shape": "mesh", "geometry": "bat", "bounce": 0.5`)))
		saved, err := r.seek(2 * dt).Save(t.Context())
		graphtest.Must(t.T, err)
		want := r.seek(0.5).points()
		t.nearVec("the struck particle", want.Positions()[0], vec.Vec3{0.1, 1.25 + 45*(0.5-1.25/30)}, 1e-3)
		t.nearVec("the late one's velocity", want.vecs("v")[1], vec.Vec3{0, 5}, 1e-3)
		graphtest.Must(t.T, r.Restore(t.Context(), saved))
		if got := r.seek(0.5).points(); !reflect.DeepEqual(got.Attributes, want.Attributes) {
			t.Errorf("after a restore they are at %v, want %v", got.Positions(), want.Positions())
		}
	})
}

func TestParticlesBornOnAMeshAreInFrontOfIt(t *testing.T) {
	bothBackends(t, func(t player) {
		r := t.system(hostMesh, `"rate": 100, "lifetime": 9, "set": {"P": "vec3(rand(0), 0, rand(1))"}`, falling, onLevel)
		for _, radius := range []float32{0, 0.2} {
			for _, p := range r.again("level", floor(5, 0), "radius", radius).seek(0.305).points().Positions()[:28] {
				t.near("the height", p[1], float64(radius), 1e-4)
			}
		}
	})
}

func TestGeneratorsShareALevel(t *testing.T) {
	text := graph(hostMesh, chain("p", `"bursts": [{"count": 8}], "lifetime": 9, "space": "world", "set": {"v": "randSphere(0)"}`, falling, onLevel))
	level := sheet(150, 150, func(x, z float32) vec.Vec3 { return vec.Vec3{50 * x, 5 * x, 50 * z} })
	bothBackends(t, func(t player) {
		engine := graphtest.Engine(t.T, t.backend)
		program, err := engine.LoadFS(t.Context(), graphtest.Case{Graph: text}.FS(), graphtest.Main)
		graphtest.Must(t.T, err)
		pool := program.NewPool()
		defer pool.Close()
		var alone []run
		var heap [2]runtime.MemStats
		var device [2]int
		for i := range int32(6) {
			if i == 1 {
				runtime.GC()
				runtime.ReadMemStats(&heap[0])
				device[0] = engine.Stats().Bytes
			}
			place := vec.Compose(vec.Vec3{5 * float32(i), 0.5*float32(i) + 0.3}, vec.Quat{0, 0.6, 0, 0.8}, vec.Vec3{1, 1, 1})
			pooled, err := pool.Spawn(place, i)
			graphtest.Must(t.T, err)
			own, err := program.NewGenerator(procgen.GeneratorOptions{Seed: i})
			graphtest.Must(t.T, err)
			defer own.Close()
			own.SetTransform(place)
			alone = append(alone, run{own, t.T}.set("level", level).seek(0))
			run{pooled, t.T}.set("level", geometry.Mesh(level.Positions(), level.Triangles)).seek(0)
		}
		runtime.GC()
		runtime.ReadMemStats(&heap[1])
		device[1] = engine.Stats().Bytes
		const tree = 50 * 2 * 150 * 150
		if more := int64(heap[1].HeapAlloc) - int64(heap[0].HeapAlloc); t.backend == procgen.CPU && more > 2*tree || device[1]-device[0] > tree {
			t.Errorf("ten more generators take %d bytes, and %d on the GPU", more, device[1]-device[0])
		}
		// The level then rises, which one group of a pool cannot show.
		for _, rise := range []float32{0, 0.5} {
			risen := moved(level, func(p vec.Vec3) vec.Vec3 { return p.Add(vec.Vec3{0, rise}) })
			for i, g := range pool.Playing() {
				run{g, t.T}.set("level", risen)
				alone[i].set("level", risen).advance(0.5)
			}
			graphtest.Must(t.T, pool.Advance(t.Context(), 0.5))
			for i, g := range pool.Playing() {
				for k, p := range (run{g, t.T}).points().want(8, 8).Positions() {
					t.nearVec("a pooled particle", p, alone[i].points().Positions()[k], 1e-3)
					if height := p[1] + 0.3 - 0.1*(vec.Quat{0, 0.6, 0, 0.8}).Rotate(p)[0] - rise; height < 0 || rise == 0 && height > 1e-3 {
						t.Errorf("a particle is %v above the level", height)
					}
				}
			}
		}
	})
}

func TestAMeshColliderNeedsItsGeometry(t *testing.T) {
	graphtest.Case{Graph: graph("", chain("p", `"rate": 1`, `collide "shape": "mesh"`))}.Fails(t, `needs "geometry"`)
	graphtest.Case{Graph: graph(hostMesh, chain("p", `"rate": 1`, `collide "geometry": "$level"`))}.Fails(t, `only with "shape": "mesh"`)
}

// BenchmarkMeshCollider steps 100,000 particles that bounce on a terrain of 180,000 triangles.
func BenchmarkMeshCollider(b *testing.B) {
	g := graphtest.Case{Graph: graph(hostMesh, chain("p", `"bursts": [{"count": 100000}], "lifetime": 1e6,
		"set": {"P": "vec3(60 * rand(0) - 30, 1 + 3 * rand(1), 60 * rand(2) - 30)"}`, falling, onLevel)), Time: 0.5,
		GeneratorOptions: procgen.GeneratorOptions{Inputs: map[string]any{"bounce": 0.8, "level": sheet(300, 300, func(x, z float32) vec.Vec3 {
			return vec.Vec3{50 * x, float32(math.Sin(20*float64(x)) * math.Cos(15*float64(z))), 50 * z}
		})}}}.Generator(b)
	for b.Loop() {
		graphtest.Must(b, g.Advance(b.Context(), dt))
	}
}
