package streams

import (
	"fmt"
	"image"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/gpu/gputest"
	"github.com/procgen/procgen/internal/stream/resident"
	"github.com/procgen/procgen/internal/tool/graphtest"
)

const aView = `"view": {"eye": [3, 4, 6], "target": [0, 0, 0]},`

// moving are graphs whose node "out" is a mesh that changes with the time.
var moving = map[string]string{
	"displaced": `"out": {"type": "mesh.displace", "geometry": "grid", "height": "fbm(@P + $time, 3) - 1"}`,
	"a chain": `"a": {"type": "mesh.displace", "geometry": "grid", "height": "sin(@P.x + $time)"},
		"b": {"type": "mesh.displace", "geometry": "a", "height": "0.2 * perlin(@P)"},
		"c": {"type": "geometry.transform", "geometry": "b", "rotate": [0.3, 1, 0], "scale": [1, 0.5, 1.2], "translate": [0, -1, 0]},
		"out": {"type": "attribute.set", "geometry": "c", "set": {"color": "abs(@N)", "data1": "vec4(@P, 1)"}}`,
	"a solver": `"out": {"type": "sim.shader", "geometry": "grid", "shader": "wave"}`,
	"after a solver": `"sim": {"type": "sim.shader", "geometry": "grid", "shader": "wave"},
		"lit": {"type": "attribute.set", "geometry": "sim", "set": {"color": "abs(@N)"}},
		"out": {"type": "geometry.transform", "geometry": "lit", "rotate": "vec3(0, $time, 0)"}`,
}

func meshCase(top, nodes string, engine *procgen.Engine) graphtest.Case {
	return graphtest.Case{Engine: engine, Time: 0.25,
		Graph: top + `"nodes": {"grid": {"type": "mesh.grid", "size": [4, 4], "points": [33, 21]}, ` + nodes + `}, "outputs": {"out": {"geometry": "out"}}`,
		Files: map[string]string{"wave.computeShader": "#binding P read_write\nfn solve(i: u32) { P[3u * i + 1u] += 0.03 * sin(2.0 * P[3u * i]); }"}}
}

func frameOf(t *testing.T, g *procgen.Generator) *frame.Frame {
	t.Helper()
	f, err := g.Frame(t.Context())
	graphtest.Must(t, err)
	return f
}

func rendererOf(t *testing.T, engine *procgen.Engine) *procgen.Renderer {
	t.Helper()
	r, err := engine.NewRenderer()
	graphtest.Must(t, err)
	t.Cleanup(r.Close)
	return r
}

var small = procgen.RenderOptions{Width: 96, Height: 64, Samples: 1}

func TestVerticesOnTheDeviceAreThoseOfTheCPU(t *testing.T) {
	for name, nodes := range moving {
		t.Run(name, func(t *testing.T) {
			onGPU := meshCase("", nodes, graphtest.Engine(t, procgen.GPU)).Generator(t)
			onCPU := meshCase("", nodes, graphtest.Engine(t, procgen.CPU)).Generator(t)
			for range 2 {
				want, mesh := graphtest.Outputs(t, onCPU)["out"].Geometry, frameOf(t, onGPU).Draws[0].Mesh
				holder := mesh.Device.(resident.MeshHolder)
				held, err := holder.Resident()
				graphtest.Must(t, err)
				records := gputest.Read[float32](t, held.Vertices, want.Count*held.Stride)
				near := cmpopts.EquateApprox(0, 1e-4)
				for k, name := range resident.VertexAttributes {
					column, stored := want.Stored(name)
					var got []float32
					for i := 0; i < want.Count && held.Offsets[k] != frame.Absent; i++ {
						got = append(got, records[i*held.Stride+held.Offsets[k]:][:max(column.Type.Width(), 1)]...)
					}
					if !cmp.Equal(column.Floats, got, near) {
						t.Errorf("@%s differs; the CPU stores it: %v", name, stored)
					}
				}
				box, err := holder.Bounds()
				graphtest.Must(t, err)
				read, err := mesh.Read(t.Context())
				graphtest.Must(t, err)
				if diff := cmp.Diff(want, read, near, cmpopts.EquateEmpty()) + cmp.Diff(want.Bounds(), box, near); diff != "" {
					t.Errorf("-CPU +GPU:\n%.2000s", diff)
				}
				graphtest.Must(t, onGPU.Advance(t.Context(), 0.1))
				graphtest.Must(t, onCPU.Advance(t.Context(), 0.1))
			}
		})
	}
}

func TestAMeshOnTheDeviceLooksAsItDoesOnceRead(t *testing.T) {
	engine := graphtest.Engine(t, procgen.GPU)
	renderer := rendererOf(t, engine)
	picture := func(f *frame.Frame) *image.NRGBA {
		graphtest.Must(t, renderer.Draw(small, f))
		drawn, err := renderer.Image()
		graphtest.Must(t, err)
		return drawn
	}
	for name, nodes := range moving {
		f := *frameOf(t, meshCase("", nodes, engine).Generator(t))
		got, draw := picture(&f), f.Draws[0]
		read, err := draw.Mesh.Read(t.Context())
		graphtest.Must(t, err)
		draw.Mesh = &frame.Mesh{Geometry: read, Bounds: read.Bounds()}
		f.Draws = []frame.Draw{draw}
		difference := 0.0
		for i, want := range picture(&f).Pix {
			difference += math.Abs(float64(want) - float64(got.Pix[i]))
		}
		if mean := difference / float64(len(got.Pix)); mean > 0.05 {
			t.Errorf("%s: the pictures differ by %.3f levels", name, mean)
		}
	}
}

func TestAMovingMeshIsNotReadBackAndLeavesNothingBehind(t *testing.T) {
	engine, err := procgen.New(procgen.Options{Backend: procgen.GPU, CacheSize: 1})
	graphtest.Must(t, err)
	t.Cleanup(engine.Close)
	renderer := rendererOf(t, engine)
	for name, nodes := range moving {
		g := meshCase(aView, nodes, engine).Generator(t)
		play := func() procgen.Stats {
			for range 3 {
				graphtest.Must(t, g.Advance(t.Context(), 1.0/60))
				graphtest.Must(t, renderer.Draw(small, frameOf(t, g)))
			}
			return engine.Stats()
		}
		before, after := play(), play()
		if after.ReadBacks != 0 || after.ShaderCompiles != before.ShaderCompiles || after.Bytes > before.Bytes {
			t.Errorf("%s: from %+v to %+v", name, before, after)
		}
		if name == "a solver" && after.ObjectsCreated != before.ObjectsCreated {
			t.Errorf("a solver's frames made %d objects", after.ObjectsCreated-before.ObjectsCreated)
		}
		for _, report := range g.Explain() {
			if report.ReadsBack {
				t.Errorf("%s: %s is said to read back", name, report.Name)
			}
		}
		g.Close()
	}
	renderer.Close()
	graphtest.Must(t, engine.Wait())
	const arena = 16 << 20
	for start := time.Now(); engine.Stats().Bytes > arena; time.Sleep(time.Millisecond) {
		if runtime.GC(); time.Since(start) > 10*time.Second {
			t.Fatalf("%d bytes outlive the generators", engine.Stats().Bytes-arena)
		}
	}
}

func TestAnUnchangedMeshIsUploadedOnce(t *testing.T) {
	g := meshCase("", moving["displaced"], graphtest.Engine(t, procgen.GPU)).Generator(t)
	held := func() resident.Mesh {
		graphtest.Must(t, g.Advance(t.Context(), 0.1))
		m, err := frameOf(t, g).Draws[0].Mesh.Device.(resident.MeshHolder).Resident()
		graphtest.Must(t, err)
		return *m
	}
	if first, second := held(), held(); first != second {
		t.Errorf("the buffers went from %+v to %+v", first, second)
	}
}

func TestAutoOpensTheGPUOnlyWhenThatSavesTime(t *testing.T) {
	const heavy = "worley(@P + %s) + worley(2 * @P + %[1]s) + worley(3 * @P + %[1]s) + worley(4 * @P + %[1]s)"
	for _, c := range []struct {
		side   int
		height string
		opens  bool
	}{
		{30, fmt.Sprintf(heavy, "$time"), false},
		{300, "sin(@P.x + $time)", false},
		{300, fmt.Sprintf(heavy, "1"), false},
		{300, fmt.Sprintf(heavy, "$time"), true},
	} {
		engine, err := procgen.New(procgen.Options{})
		graphtest.Must(t, err)
		nodes := fmt.Sprintf(`"big": {"type": "mesh.grid", "points": [%d, %[1]d]}, "out": {"type": "mesh.displace", "geometry": "big", "height": %q}`, c.side, c.height)
		g := meshCase("", nodes, engine).Generator(t)
		onDevice, opened := frameOf(t, g).Draws[0].Mesh.Geometry.Live != nil, engine.Stats().Adapter != ""
		if opened != c.opens || onDevice != (c.opens && !gputest.Device(t).Software()) {
			t.Errorf("%+v: opened %v, on the device %v", c, opened, onDevice)
		}
		g.Close()
		engine.Close()
	}
}
