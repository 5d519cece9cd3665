package gpu_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/gpu/gputest"
)

const affineWGSL = `
struct Affine { count: u32, times: u32, plus: u32 }
@group(0) @binding(0) var<uniform> u: Affine;
@group(0) @binding(1) var<storage, read_write> values: array<u32>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let i = id.x + id.y * groups.x * 64u;
    if i < u.count { values[i] = values[i] * u.times + u.plus; }
}`

// affine maps each value of a buffer to value*times + plus.
type affine struct {
	kernel *gpu.Kernel
	values *gpu.Buffer
	group  *gpu.Group
	count  int
}

func newAffine(t testing.TB, d *gpu.Device, count int) affine {
	t.Helper()
	o := gpu.Owner{Device: d}
	t.Cleanup(o.Release)
	a := affine{count: count, values: o.Buffer("values", 4*count)}
	a.kernel = o.Kernel(gpu.KernelDesc{Label: "affine", Source: affineWGSL, Entries: []gpu.Entry{{Kind: gpu.Uniforms, Size: 12}, {Kind: gpu.Storage}}})
	a.group = o.Group(a.kernel, a.values)
	must(t, o.Err)
	return a
}

func (a affine) apply(times, plus uint32) {
	uniforms := [3]uint32{uint32(a.count), times, plus}
	a.kernel.Dispatch(a.count, a.group.With(gpu.Bytes(uniforms[:])))
}

func (a affine) expect(t testing.TB, want uint32) {
	t.Helper()
	got := gputest.Read[uint32](t, a.values, a.count)
	if i := slices.IndexFunc(got, func(v uint32) bool { return v != want }); i >= 0 {
		t.Errorf("value %d of %d is %d, want %d", i, a.count, got[i], want)
	}
}

// emptyGroup returns a group that fits no kernel here. Only the back end can tell.
func emptyGroup(t testing.TB, d *gpu.Device) *gpu.Group {
	t.Helper()
	layout, err := d.NewLayout("empty")
	must(t, err)
	defer layout.Release()
	group, err := layout.NewGroup()
	must(t, err)
	t.Cleanup(group.Release)
	return group
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDispatchTouchesEachElementOnce(t *testing.T) {
	for _, count := range []int{0, 1, 63, 65, 4_194_241} {
		a := newAffine(t, gputest.Device(t), count)
		a.apply(1, 1)
		a.expect(t, 1)
	}
}

func TestWritesAndUniformsKeepTheirPlaceInOneSubmission(t *testing.T) {
	d := gputest.Device(t)
	for _, count := range []int{4, 100_000} {
		a, saved := newAffine(t, d, count), newAffine(t, d, count)
		before := d.Counters().Submissions
		a.values.Write(0, gpu.Bytes(slices.Repeat([]uint32{1}, count)))
		a.apply(2, 1)
		a.apply(10, 0)
		saved.values.CopyFrom(0, a.values, 0, 4*count)
		a.values.Write(0, gpu.Bytes(slices.Repeat([]uint32{7}, count)))
		a.apply(1, 1)
		must(t, d.Flush())
		if n := d.Counters().Submissions - before; n != 1 {
			t.Errorf("%d submissions, want 1", n)
		}
		saved.expect(t, 30)
		a.expect(t, 8)
		a.values.Clear(0, 4*count)
		a.expect(t, 0)
	}
}

func TestLongRecordingSubmitsItself(t *testing.T) {
	d := gputest.Device(t)
	a := newAffine(t, d, 1)
	before, want := d.Counters().Submissions, uint32(0)
	for i := range uint32(20_000) {
		a.apply(3, i)
		want = want*3 + i
	}
	if n := d.Counters().Submissions - before; n < 2 || n > 10 {
		t.Errorf("%d submissions, want a few", n)
	}
	a.expect(t, want)
}

func TestGoroutinesShareTheRecording(t *testing.T) {
	d := gputest.Device(t)
	var wg sync.WaitGroup
	for g := range uint32(6) {
		a := newAffine(t, d, 70)
		wg.Go(func() {
			for i := range 200 {
				a.apply(1, g)
				if i%37 == 0 {
					a.expect(t, g*uint32(i+1))
				}
			}
		})
	}
	wg.Wait()
}

func TestMistakesInvalidateTheRecordingAndNothingMore(t *testing.T) {
	d := gputest.Device(t)
	mistakes := map[string]func(a affine){
		"no group":          func(a affine) { a.kernel.Dispatch(1) },
		"nil group":         func(a affine) { a.kernel.Dispatch(1, gpu.Bind{}) },
		"too many uniforms": func(a affine) { a.kernel.Dispatch(1, a.group.With(make([]byte, 64))) },
		"too many groups":   func(a affine) { a.kernel.DispatchGroups(70_000, 1, 1, a.group.With(nil)) },
		"write past end":    func(a affine) { a.values.Write(16, make([]byte, 4)) },
		"copy onto itself":  func(a affine) { a.values.CopyFrom(0, a.values, 4, 4) },
		"wrong layout":      func(a affine) { a.kernel.Dispatch(1, emptyGroup(t, d).With(nil)) },
		"released group": func(a affine) {
			other := newAffine(t, d, 1)
			other.group.Release()
			a.kernel.Dispatch(1, other.group.With(nil))
		},
		"pass with no target": func(affine) { d.BeginPass("empty", gpu.DepthAttachment{}).End() },
	}
	for name, mistake := range mistakes {
		a := newAffine(t, d, 4)
		a.apply(1, 100)
		mistake(a)
		if err := d.Flush(); err == nil || !strings.Contains(err.Error(), "GPU") {
			t.Errorf("%s: got %v", name, err)
		}
		a.apply(1, 1)
		a.expect(t, 1)
	}
}

func TestReleaseWhileRecorded(t *testing.T) {
	d := gputest.Device(t)
	a, result := newAffine(t, d, 8), newAffine(t, d, 8)
	alive := d.Counters().Alive
	a.apply(1, 6)
	result.values.CopyFrom(0, a.values, 0, 32)
	a.group.Release()
	a.values.Release()
	if got := d.Counters().Alive; got != alive-2 {
		t.Errorf("%d objects alive, want %d", got, alive-2)
	}
	result.expect(t, 6)
}

func TestKernelsAreCompiledOnce(t *testing.T) {
	d := gputest.Device(t)
	newAffine(t, d, 1).kernel.Release()
	before := d.Counters().Compiles
	newAffine(t, d, 1)
	if n := d.Counters().Compiles - before; n != 0 {
		t.Errorf("%d more compiles", n)
	}
}

func TestTimings(t *testing.T) {
	d := gputest.Device(t)
	a := newAffine(t, d, 1000)
	must(t, d.StartTiming())
	for range 2100 {
		a.apply(1, 1)
	}
	timings, err := d.StopTiming()
	must(t, err)
	if len(timings) != 1 || timings[0].Label != "affine" || timings[0].Count != 2100 || timings[0].Total <= 0 {
		t.Errorf("got %v", timings)
	}
	a.expect(t, 2100)
}

func BenchmarkRecordDispatch(b *testing.B) {
	a := newAffine(b, gputest.Device(b), 1)
	b.ReportAllocs()
	for b.Loop() {
		a.apply(1, 1)
	}
}
