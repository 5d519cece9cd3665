package gpu_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/gpu/gputest"
)

// appendDigit records a new kernel that appends a decimal digit to the number in out, and releases the kernel at once.
func appendDigit(t *testing.T, d *gpu.Device, out *gpu.Buffer, digit int) {
	t.Helper()
	o := gpu.Owner{Device: d}
	defer o.Release()
	k := o.Kernel(gpu.KernelDesc{Entries: []gpu.Entry{{Kind: gpu.Storage}}, Workgroup: 1, Source: fmt.Sprintf(
		"@group(0) @binding(0) var<storage, read_write> out: u32;\n@compute @workgroup_size(1) fn main() { out = out * 10u + %du; }", digit)})
	if group := o.Group(k, out); o.Err == nil {
		k.Dispatch(1, group.With(nil))
	} else {
		t.Error(o.Err)
	}
}

func expectNumber(t *testing.T, out *gpu.Buffer, want uint32) {
	t.Helper()
	var got uint32
	if err := out.Read(0, gpu.BytesOf(&got)); err != nil || got != want {
		t.Errorf("got %d, %v; want %d", got, err, want)
	}
}

func TestPipelinesCompileTogetherAndRunInOrder(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	d, slow := slowDevice(t)
	o := gpu.Owner{Device: d}
	out, copied := o.Buffer("out", 4), o.Buffer("copied", 4)
	var all sync.WaitGroup
	all.Add(3)
	slow.inPipeline = func() { all.Done(); all.Wait() } // None ends until all have begun.
	appendDigit(t, d, out, 1)
	appendDigit(t, d, out, 2)
	copied.CopyFrom(0, out, 0, 4)
	target := o.Texture(gpu.TextureDesc{Width: 1, Height: 1, Format: gpu.RGBA8})
	d.BeginPass("clear", gpu.DepthAttachment{}, gpu.ColorAttachment{Texture: target, Clear: true}).End()
	target.Release()
	appendDigit(t, d, out, 3)
	expectNumber(t, out, 123)
	expectNumber(t, copied, 12)
}

func TestCompilingAheadHoldsUpNoSubmission(t *testing.T) {
	d, slow := slowDevice(t)
	o := gpu.Owner{Device: d}
	game, ahead := o.Buffer("game", 4), o.Buffer("ahead", 4)
	appendDigit(t, d, game, 1)
	expectNumber(t, game, 1)

	defer d.Retain().Release()
	begun, finish := make(chan struct{}), make(chan struct{})
	slow.inPipeline = func() { close(begun); <-finish }
	var preparing sync.WaitGroup
	preparing.Go(func() { appendDigit(t, d, ahead, 2) })
	<-begun
	for _, want := range []uint32{11, 111, 1111} {
		appendDigit(t, d, game, 1)
		expectNumber(t, game, want)
	}
	close(finish)
	preparing.Wait()
	expectNumber(t, ahead, 2)
}

func TestConcurrentCompilesKeepTheirOwnErrors(t *testing.T) {
	d := gputest.Device(t)
	var all sync.WaitGroup
	for n := range 8 {
		all.Go(func() {
			for range 10 {
				name := fmt.Sprint("missing", n)
				s, err := d.NewShader("same", strings.Repeat("\n", n)+"fn main() { "+[]string{name + "();", ""}[n%2]+" }")
				s.Release()
				e, failed := errors.AsType[*gpu.ShaderError](err)
				if n%2 == 1 && err != nil || n%2 == 0 && (!failed || e.Line != n+1 || !strings.Contains(e.Message, name)) {
					t.Errorf("shader %d gave %v", n, err)
				}
			}
		})
	}
	all.Wait()
}

func TestAVariableThatNothingBindsIsLocated(t *testing.T) {
	_, err := gputest.Device(t).Kernel(gpu.KernelDesc{Label: "stray", Entries: []gpu.Entry{{Kind: gpu.Storage}},
		Source: "\n@group(0) @binding(5) var<storage, read_write> out: u32;\nfn set_out() { out = 1u; }\n@compute @workgroup_size(64) fn main() { set_out(); }"})
	if want := "stray:2:48: out is at @group(0) @binding(5), where nothing is bound"; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestAPipelineThatFailsLateSpoilsOnlyTheRecordingsThatUseIt(t *testing.T) {
	d, slow := slowDevice(t)
	o := gpu.Owner{Device: d}
	out := o.Buffer("out", 4)
	appendDigit(t, d, out, 1)
	expectNumber(t, out, 1)
	finish := make(chan struct{})
	slow.inPipeline = func() { <-finish }
	k := o.Kernel(gpu.KernelDesc{Label: "read-only", Entries: []gpu.Entry{{Kind: gpu.ReadStorage}},
		Source: "@group(0) @binding(0) var<storage, read_write> out: u32;\n@compute @workgroup_size(64) fn main() { out = 1u; }"})
	group := o.Group(k, out)
	if o.Err != nil {
		t.Fatal(o.Err)
	}
	appendDigit(t, d, out, 1) // This leaves a pass open.
	k.Dispatch(1, group.With(nil))
	close(finish)
	errs := []error{d.Flush(), d.AwaitPipelines(1)}
	if err := d.AwaitPipelines(2); err != nil {
		t.Errorf("an earlier pipeline's failure is reported: %v", err)
	}
	k.Dispatch(1, group.With(nil))
	for _, err := range append(errs, d.Flush()) {
		if !strings.Contains(fmt.Sprint(err), "label = 'read-only'") {
			t.Errorf("got %v", err)
		}
	}
	appendDigit(t, d, out, 2)
	expectNumber(t, out, 12)
}
