package wgpu

import (
	"regexp"
	"runtime"
	"strconv"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/procgen/procgen/internal/gpu"
)

// compile calls a function that makes a shader or a pipeline. label points into desc. It needs no lock, and many may run at once:
// the library holds no lock of its own while its compiler or the driver works.
//
// But a device has one stack of error scopes and one error callback, which is not told which call has failed (ErrorSinkRaw in
// wgpu-native's lib.rs). Its message does quote the label. So each label starts with a number, by which raise finds the compile.
func compile[T any](b *Backend, proc uintptr, desc *T, label *stringView) (object uintptr, err error) {
	failure, plain := &nativeError{}, *label
	id := register(failure)
	defer receivers.Delete(id)
	*label = view("⟦" + strconv.Itoa(int(id)) + "⟧" + unsafe.String(plain.data, plain.length))
	object, _, _ = purego.SyscallN(proc, b.device, uintptr(unsafe.Pointer(desc)))
	runtime.KeepAlive(desc)
	*label = plain

	if lost := b.dropped.Load(); lost != nil {
		return object, *lost
	} else if failure.text != "" {
		return object, failure
	}
	return object, nil
}

var (
	labelNumber = regexp.MustCompile(`⟦\d+⟧`)
	// The function's name comes before any text of the user's.
	compileMessage = regexp.MustCompile(`^[^']*In wgpuDeviceCreate(?:ShaderModule|ComputePipeline|RenderPipeline), label = '⟦(\d+)⟧`)
)

// failedCompile returns the error of the compile that a message of the library's is about, or nil. It also takes the numbers out.
func failedCompile(message string) (failure *nativeError, plain string) {
	if m := compileMessage.FindStringSubmatch(message); m != nil {
		id, _ := strconv.Atoi(m[1])
		failure = receiver[nativeError](uintptr(id))
	}
	return failure, labelNumber.ReplaceAllString(message, "")
}

// A pipeline has a handle before the library has made its object. That handle is odd, and so differs from every object's address.
type pipeline struct {
	object, idle uintptr // see primer for idle
	release      uintptr // the function that frees those
	layout       gpu.Handle
}

// createPipeline returns a pipeline that owns its layout. On llvmpipe its compile then has makeIdle change the descriptor, and makes a second.
func createPipeline[T any](b *Backend, proc, release uintptr, layout gpu.Handle, desc *T, label *stringView, makeIdle func()) (gpu.Handle, gpu.Compile, error) {
	p, handle := &pipeline{release: release, layout: layout}, gpu.Handle(2*lastReceiver.Add(1)+1)
	b.pipelines[handle] = p
	return handle, func() (err error) {
		if p.object, err = compile(b, proc, desc, label); err == nil && b.primer.shader != 0 {
			makeIdle()
			p.idle, err = compile(b, proc, desc, label)
		}
		return err
	}, nil
}

func (b *Backend) releasePipeline(p *pipeline) {
	b.releaseIdle(p)
	if p.object != 0 {
		b.free(p.release, p.object)
	}
	b.Release(p.layout)
}
