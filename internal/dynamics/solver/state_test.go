package solver

import (
	"reflect"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/assets"
	"github.com/procgen/procgen/vec"
)

func TestRestoreRepeatsTheFuture(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	const wgsl = "#binding gcfg read\n#binding P read_write\n#binding id read\nfn solve(i: u32) { P[3u * i] += f32(i) - f32(id[i]) * params.time; }"
	file, err := assets.New(assets.Root{FS: fstest.MapFS{"s.computeShader": {Data: []byte(wgsl)}}}).Open("s.computeShader")
	must(err)
	run := &operator.Run{Context: t.Context(), Env: &operator.Env{Memory: 1 << 20}, Held: &atomic.Int64{}, Locate: func(string) diag.Span { return diag.Span{} }}
	s := New()
	out, err := s.Update(run, Spec{
		Geometry: geometry.Points([]vec.Vec3{{9, 0, 0}, {3, 0, 0}, {6, 0, 0}, {-2, 0, 0}}),
		Shader:   operator.FileAt("s", diag.Span{}, file), NeighborRadius: 1, Reorder: true,
	})
	must(err)
	device := run.Env.Opened()
	defer device.Close()
	moment := &operator.Moment{Rate: 1}
	play := func(from, to int64) geometry.Geometry {
		for moment.Step = from; moment.Step <= to; moment.Step++ {
			must(s.Step(t.Context(), moment))
		}
		g, err := out.Geometry.Live.Snapshot(t.Context())
		must(err)
		return g
	}
	then := play(0, 3)
	saved, err := s.Save(t.Context())
	must(err)
	later := play(4, 8)
	for range 2 {
		must(s.Restore(saved))
		if !reflect.DeepEqual(play(4, 3), then) || !reflect.DeepEqual(play(4, 8), later) {
			t.Error("the restored state differs")
		}
	}

	alive := device.Counters().Bytes
	s.Close()
	if left := device.Counters().Bytes; left >= alive {
		t.Errorf("Close leaves %d of %d bytes", left, alive)
	}
}
