package gpu_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/gpu/gputest"
	"github.com/procgen/procgen/internal/gpu/wgpu"
)

func storeKernel(d *gpu.Device, value int) (*gpu.Kernel, error) {
	return d.Kernel(gpu.KernelDesc{Label: "store", Entries: []gpu.Entry{{Kind: gpu.Storage}}, Source: fmt.Sprintf(
		"@group(0) @binding(0) var<storage, read_write> out: u32;\n@compute @workgroup_size(64) fn main() { out = %du; }", value)})
}

// A slowCompiler runs a function in each compile, while the device's lock is released.
type slowCompiler struct {
	gpu.Backend
	meanwhile  func() // in a shader's
	inPipeline func()
}

type watchedLock struct {
	sync.Locker
	unlocked func()
}

func (l watchedLock) Unlock() {
	l.Locker.Unlock()
	l.unlocked()
}

func (s *slowCompiler) CreateShader(device sync.Locker, label, wgsl string) (gpu.Handle, error) {
	return s.Backend.CreateShader(watchedLock{device, s.meanwhile}, label, wgsl)
}

func (s *slowCompiler) CreateComputePipeline(desc gpu.ComputeDesc) (gpu.Handle, gpu.Compile, error) {
	pipeline, compile, err := s.Backend.CreateComputePipeline(desc)
	inPipeline := s.inPipeline
	return pipeline, func() error {
		inPipeline()
		return compile()
	}, err
}

func slowDevice(t *testing.T) (*gpu.Device, *slowCompiler) {
	backend, err := wgpu.Connect()
	if err != nil {
		t.Fatal(err)
	}
	slow := &slowCompiler{backend, func() {}, func() {}}
	d, err := gpu.NewDevice(slow)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Close)
	return d, slow
}

func TestTheDeviceWorksDuringACompile(t *testing.T) {
	d, slow := slowDevice(t)
	run := func() (value uint32, err error) {
		k, err := storeKernel(d, 7)
		o := gpu.Owner{Device: d, Err: err}
		defer o.Release()
		out := o.Buffer("out", 4)
		if group := o.Group(k, out); o.Err == nil {
			k.Dispatch(1, group.With(nil))
			o.Err = out.Read(0, gpu.BytesOf(&value))
		}
		return value, o.Err
	}
	runs := 0
	check := func() {
		if value, err := run(); value != 7 || err != nil {
			t.Errorf("a kernel gave %d, %v", value, err)
		}
		runs++
	}
	check()
	slow.meanwhile = check
	if _, err := storeKernel(d, 8); err != nil || runs < 2 {
		t.Errorf("the compile gave %v, after %d runs", err, runs)
	}
}

func TestACompileAndARecordingKeepTheirOwnErrors(t *testing.T) {
	d, slow := slowDevice(t)
	k, err := storeKernel(d, 1)
	o := gpu.Owner{Device: d, Err: err}
	group := o.Group(k, o.Buffer("out", 16))
	must(t, o.Err)
	wrong := emptyGroup(t, d)
	slow.meanwhile = func() { k.Dispatch(1, wrong.With(nil)) }
	if _, err := storeKernel(d, 2); err != nil {
		t.Errorf("a good kernel gave %v", err)
	}
	if d.Flush() == nil {
		t.Error("the recording's mistake was lost")
	}

	slow.meanwhile = func() {}
	var compiling sync.WaitGroup
	compiling.Go(func() {
		for range 20 {
			_, err := d.NewShader("bad", "fn main() { missing(); }")
			if _, ok := errors.AsType[*gpu.ShaderError](err); !ok {
				t.Errorf("a bad shader gave %v", err)
			}
			if _, err = d.Kernel(gpu.KernelDesc{Source: "fn other() {}"}); err == nil || !strings.Contains(err.Error(), "main") {
				t.Errorf("a kernel with no entry point gave %v", err)
			}
		}
	})
	for range 40 {
		k.Dispatch(1, group.With(nil))
		if err := d.Wait(); err != nil {
			t.Errorf("a good recording gave %v", err)
		}
	}
	compiling.Wait()
}

type counted struct{ alive *int }

func (c counted) Release() { *c.alive-- }

func TestARetainerKeepsWhatWasAskedForUntilItIsReleased(t *testing.T) {
	type key string
	d, alive, compiles := gputest.Device(t), 0, 0
	use := func(name key) {
		shared, err := gpu.Share(d, name, func() (counted, error) {
			alive, compiles = alive+1, compiles+1
			return counted{&alive}, nil
		})
		if err != nil {
			t.Fatal(err)
		}
		shared.Release()
	}
	retainer := d.Retain()
	use("kept")
	retainer.Stop()
	for _, name := range []key{"kept", "late", "late", "kept"} {
		use(name)
	}
	if alive != 1 || compiles != 3 {
		t.Errorf("%d are alive after %d compiles, want 1 after 3", alive, compiles)
	}
	if retainer.Release(); alive != 0 {
		t.Errorf("%d are alive after the retainer's release", alive)
	}
}
