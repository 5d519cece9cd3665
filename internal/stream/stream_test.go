package stream

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/gpu/gputest"
	"github.com/procgen/procgen/internal/stream/packing"
	"github.com/procgen/procgen/vec"
)

var alike = cmp.Options{cmp.Comparer(near), cmpopts.EquateEmpty()}

// oneByOne does to ordinary geometry, a pass at a time, what a stream fuses.
func oneByOne(t *testing.T, g geometry.Geometry, clock expr.Clock, ops ...op) geometry.Geometry {
	for _, o := range ops {
		c := must(expr.Evaluate(t.Context(), g, must(withClock(parse(o.field), clock))))[0]
		if o.name == "" {
			id, _ := g.Lookup("id")
			g = must(table.Filter(table.Limit(1<<30), g.With("id", id), c.Ints, false))
		} else if g = g.With(o.name, c); o.name == "P" {
			g = meshes.RecomputeNormals(g)
		}
	}
	return g
}

// expected is oneByOne for the points of a fixture.
func (how storage) expected(t *testing.T, g geometry.Geometry, clock expr.Clock, ops ...op) geometry.Geometry {
	first := []op{{"wind", "vec2(2, 3)"}}
	if how.ring {
		first = append(first, op{"", "@alive"})
	}
	return oneByOne(t, g, clock, slices.Concat(first, ops)...)
}

func sameGeometry(t *testing.T, want, got geometry.Geometry) {
	t.Helper()
	if diff := cmp.Diff(want, got, alike); diff != "" {
		t.Fatalf("the snapshot differs (-want +got):\n%.2000s", diff)
	}
}

var chain = []op{
	{"id", "@id + 100"},
	{"early", "@color.x + @scale.y + @index * 2 + @count"},
	{"", "@P.x > 1"},
	{"P", "@P + vec3(@index, $time, @wind.y * $slider)"},
	{"color", "vec4(@early, @count, rand(1), sample(fade, @P.z - 18))"},
	{"", "@index % 3 != 1"},
	{"scale", "vec3(@index - @count)"},
	{`"; fn main() {`, "@id > 110"},
	{geometry.PrototypeIndex, "@index % 5 - 1"},
}

func TestAFusedChainEqualsItsStepsOneByOne(t *testing.T) {
	for _, how := range storages {
		sizes := []int{0, 1, 33, 257, 1200}
		if !how.gpu {
			sizes = append(sizes, 2*grain+700) // The cores share these.
		}
		for _, n := range sizes {
			t.Run(fmt.Sprint(how.name, " ", n), func(t *testing.T) {
				g := cloud(n)
				base, f := how.store(t, g)
				for _, length := range []int{1, 2, 5, len(chain)} {
					s := apply(base, chain[:length]...)
					defer s.Release()
					f.step()
					want := how.expected(t, g, f.view.Clock, chain[:length]...)
					sameGeometry(t, want, must(s.Snapshot(t.Context())))
					lists := 1 + 2*(length/len(chain))
					for k, got := range must(s.Instances(t.Context(), lists)) {
						want := packing.Pack(want, lists, 0)[k]
						if got.Layout != want.Layout || !slices.EqualFunc(records(t, got), want.Data, near) {
							t.Fatalf("after %d steps, list %d differs", length, k)
						}
						if !how.gpu && (got.Count != want.Count || got.Bounds != want.Bounds || got.MaxScale != want.MaxScale) {
							t.Fatalf("after %d steps, list %d has count %d, bounds %v and scale %v", length, k, got.Count, got.Bounds, got.MaxScale)
						}
					}
				}
			})
		}
	}
}

func TestManyPointsSpanCoresAndScanTiles(t *testing.T) {
	g := cloud(150_001)
	for _, how := range []storage{storages[1], storages[4]} {
		s, f := how.store(t, g)
		s = apply(s, chain...)
		defer s.Release()
		want := packing.Pack(how.expected(t, g, f.view.Clock, chain...), 3, 0)
		for k, got := range must(s.Instances(t.Context(), 3)) {
			if !slices.EqualFunc(records(t, got), want[k].Data, near) {
				t.Errorf("%s: list %d differs", how.name, k)
			}
		}
	}
}

func TestAPackerGivesChosenAttributes(t *testing.T) {
	g := cloud(300)
	for _, how := range storages {
		s, f := how.store(t, g)
		p := must(apply(s, chain[2]).Packer("id", "orient"))
		defer p.Release()
		got := must(p.Pack(t.Context()))
		want, _ := how.expected(t, g, f.view.Clock, chain[2]).Stored("id")
		var ids []int32
		if how.gpu {
			for record := range slices.Chunk(gputest.Read[int32](t, got.Device.Records, must(got.Device.ReadCount())*got.Stride), 5) {
				ids = append(ids, record[0])
			}
		} else {
			ids = got.Columns[0].Ints
		}
		if !slices.Equal(ids, want.Ints) {
			t.Errorf("%s: got ids %v", how.name, ids)
		}
	}
}

func TestASteadyFrameCostsOnlyItsDispatches(t *testing.T) {
	device := gputest.Device(t)
	for _, how := range storages {
		base, f := how.store(t, cloud(500))
		s := apply(base, chain...)
		defer s.Release()
		ctx := t.Context()
		frame := func() {
			f.step()
			must(s.Instances(ctx, 3))
		}
		frame()
		if err := device.Flush(); err != nil { // It waits for the kernels to compile.
			t.Fatal(err)
		}
		before := device.Counters()
		if n := testing.AllocsPerRun(50, frame); n > 0 {
			t.Errorf("%s: %v allocations a frame", how.name, n)
		}
		after := device.Counters()
		if after.Created != before.Created || after.ReadBacks != before.ReadBacks {
			t.Errorf("%s: from %+v to %+v", how.name, before, after)
		}
		version := s.drawing.lists[0].Version
		if must(s.Instances(ctx, 3))[0].Version != version || device.Counters() != after {
			t.Errorf("%s: work was done with no step", how.name)
		}
	}
}

func TestOneDispatchSufficesWhenNoneCanBeLeftOut(t *testing.T) {
	device := gputest.Device(t)
	for k, slider := range []string{"$a", "$longer"} {
		base, _ := storages[2].store(t, cloud(100+k))
		before := device.Counters()
		s := apply(base, chain[1], op{"data2", "vec4(@early * " + slider + ")"})
		list := must(s.Instances(t.Context(), 1))[0]
		after := device.Counters()
		if after.Dispatches != before.Dispatches+1 || list.Layout.Stride != 7 || k > 0 && after.Compiles != before.Compiles {
			t.Errorf("stride %d; from %+v to %+v", list.Layout.Stride, before, after)
		}
		s.Release()
		if kept := device.Counters().Bytes - before.Bytes; kept > 0 {
			t.Errorf("%d bytes outlive Release", kept)
		}
	}
}

func TestASourceMayGrowAndSnapshotsStayAsTaken(t *testing.T) {
	for _, how := range []storage{storages[0], storages[2]} {
		g := cloud(400)
		base, f := how.store(t, g)
		s := apply(base, op{"t", "$time + @count"})
		defer s.Release()
		var taken []geometry.Geometry
		for _, f.view.Count = range []int{10, 400, 20} {
			f.step()
			taken = append(taken, must(s.Snapshot(t.Context())))
		}
		for k, want := range []float32{10.25, 400.5, 20.75} {
			if c, _ := taken[k].Stored("t"); c.Len() != int(want) || c.Floats[0] != want || !slices.Equal(taken[k].Positions(), g.Positions()[:c.Len()]) {
				t.Errorf("%s: snapshot %d has %d points, and t = %v", how.name, k, c.Len(), c.Floats[0])
			}
		}
	}
}

// sheet returns a grid of 6 by 6 points, with a curve along each row.
func sheet() (g geometry.Geometry) {
	var positions []vec.Vec3
	for i := range uint32(36) {
		positions = append(positions, vec.Vec3{float32(i % 6), 0, float32(i / 6)})
		if i%6 < 5 && i < 30 {
			g.Triangles = append(g.Triangles, i, i+6, i+1, i+1, i+6, i+7)
		}
		if i%6 == 0 {
			g.Curves = append(g.Curves, geometry.Curve{Start: int32(i), Count: 6})
		}
	}
	g.Count = len(positions)
	return meshes.RecomputeNormals(g.With("P", geometry.ColumnOf(positions)))
}

var shaping = []op{
	{"P", "@P + @N * (@u * @P.z + $time)"},
	{"slope", "@N.y + @u"},
	{"", "@P.z > 0.5 && @id != 20"},
	{"place", "@index"},
	{"P", "@P * vec3(1, 2, 1)"},
	{"row", "@curve"},
}

func TestTrianglesAndCurvesFollowThePoints(t *testing.T) {
	for _, how := range []storage{storages[0], storages[5]} {
		base, f := how.store(t, sheet())
		for length := range len(shaping) + 1 {
			s := apply(base, shaping[:length]...)
			for range 2 {
				f.step()
				sameGeometry(t, how.expected(t, sheet(), f.view.Clock, shaping[:length]...), must(s.Snapshot(t.Context())))
			}
			s.Release()
		}
	}
}

func TestAStaticStreamIsSharedAndLeavesNothingBehind(t *testing.T) {
	device := gputest.Device(t)
	ops := slices.Concat([]op{{"P", "@P + @N * (@u * @P.z)"}}, shaping[1:])
	want := oneByOne(t, sheet(), expr.Clock{}, ops...)
	must(apply(must(Upload(env, device, sheet())), ops...).Snapshot(t.Context())) // so that the device has its staging buffer
	before := device.Counters()

	s := apply(must(Upload(env, device, sheet())), ops...)
	if info := s.Info(); !info.Static || !info.OnGPU || device.Counters() != before {
		t.Fatalf("%+v, and the device went from %+v to %+v", info, before, device.Counters())
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			got, list := must(s.Snapshot(t.Context())), must(s.Instances(t.Context(), 1))[0]
			if !cmp.Equal(want, got, alike) || !slices.EqualFunc(records(t, list), packing.Pack(want, 1, 0)[0].Data, near) {
				t.Error("a goroutine got the wrong points")
			}
		})
	}
	group.Wait()
	for start := time.Now(); device.Counters().Bytes > before.Bytes; time.Sleep(time.Millisecond) {
		if runtime.GC(); time.Since(start) > 10*time.Second {
			t.Fatalf("%d bytes outlive the stream", device.Counters().Bytes-before.Bytes)
		}
	}
}

func TestMistakesAreReportedAtOnce(t *testing.T) {
	s, _ := storages[0].store(t, cloud(1))
	for o, want := range map[op]string{
		{"x", "@wnd"}: `unknown attribute "wnd"`, {"P", "@wind"}: "vec2", {"index", "1"}: "cannot be set", {"x", "fade"}: "ramp", {"", "@wind"}: "vec2",
	} {
		_, err := s.Set(o.name, parse(o.field))
		if o.name == "" {
			_, err = s.Filter(parse(o.field))
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", o, err, want)
		}
	}
}

func BenchmarkInstances(b *testing.B) {
	g := cloud(1 << 20)
	for _, how := range storages[:4] {
		b.Run(how.name, func(b *testing.B) {
			base, f := how.store(b, g)
			s := apply(base, op{"scale", "vec3(sample(fade, @P.x + $time))"}, op{"data0", "vec4(@P, rand(1))"})
			defer s.Release()
			for b.Loop() {
				f.step()
				must(s.Instances(b.Context(), 1))
				if how.gpu {
					must(0, s.schema.Device.Wait())
				}
			}
		})
	}
}

// withClock returns e with the clock's inputs replaced by uniforms.
func withClock(e *expr.Expr, clock expr.Clock) (*expr.Expr, error) {
	return expr.Substitute(e, expr.UsesClock, func(leaf *expr.Expr) (*expr.Expr, error) {
		v, _ := clock.Value(leaf.Name)
		return expr.Uniform(v), nil
	})
}
