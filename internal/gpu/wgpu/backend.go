// Package wgpu is the gpu.Backend for desktops. It loads wgpu-native at run time, through purego and without cgo.
//
// That library aborts the process on several kinds of misuse, such as submitting an invalid command buffer or using a
// lost device. This package checks for those, and package gpu for null objects and unknown enumerated values.
package wgpu

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/procgen/procgen/internal/gpu"
)

// A Backend is one of wgpu-native's devices.
type Backend struct {
	id     uintptr // the user data of its callbacks
	info   gpu.Info
	limits gpu.Limits

	instance, device, queue uintptr
	args                    [20]uintptr
	kept                    []unsafe.Pointer
	raised                  string // the library's first complaint since the last Err
	lost                    error
	dropped                 atomic.Pointer[error] // by the driver; any thread may set it, and noteLoss copies it to lost

	releases  map[gpu.Handle]uintptr // the function that frees each object
	pipelines map[gpu.Handle]*pipeline
	deferred  [][2]uintptr // such functions and their objects, while the waiter is stuck
	mappings  map[gpu.Handle]*mapping
	inFlight  [maxInFlight]uint64 // submission indices, oldest first
	waiter    waiter
	primer    primer
	encoding
}

var _ gpu.Backend = (*Backend)(nil)

// Connect loads the native library and opens the best adapter, or the one that PROCGEN_ADAPTER names.
// If either is missing, the error wraps diag.ErrMissing.
func Connect() (*Backend, error) {
	limits := os.Getenv(LimitsEnv)
	if limits != "" && limits != "webgpu" {
		return nil, fmt.Errorf(`%s is %q, but must be "webgpu" or unset`, LimitsEnv, limits)
	}
	library, err := load()
	if err != nil {
		return nil, err
	}
	b := &Backend{releases: map[gpu.Handle]uintptr{}, pipelines: map[gpu.Handle]*pipeline{}, mappings: map[gpu.Handle]*mapping{}}
	b.id = register(b)
	b.createInstance()
	all := b.adapters()
	chosen, err := choose(all, os.Getenv(AdapterEnv))
	if err == nil {
		err = b.open(chosen, limits != "")
	}
	for _, a := range all {
		b.call(lib.AdapterRelease, a.handle)
	}
	if err != nil {
		b.disconnect()
		return nil, err
	}
	b.info.Library = library
	b.waiter.start(b.info.Software)
	return b, nil
}

func (b *Backend) Info() gpu.Info     { return b.info }
func (b *Backend) Limits() gpu.Limits { return b.limits }
func (b *Backend) Lost() error        { return b.lost }
func (b *Backend) Interrupt()         { b.waiter.closing.Store(true) }

func (b *Backend) Close() {
	if b.primer.shader != 0 {
		b.Release(b.primer.shader)
	}
	close(b.waiter.asked)
	if !b.waiter.stuck {
		b.disconnect()
		return
	}
	go func() {
		<-b.waiter.answered
		for _, release := range b.deferred {
			b.call(release[0], release[1])
		}
		b.disconnect()
	}()
}

// disconnect releases the device, for which the library waits until it is idle.
func (b *Backend) disconnect() {
	defer receivers.Delete(b.id)
	if b.dropped.Load() != nil {
		return // That wait would fail, and abort the process.
	}
	if b.device != 0 {
		b.call(lib.QueueRelease, b.queue)
		b.call(lib.DeviceRelease, b.device)
	}
	b.call(lib.InstanceRelease, b.instance)
}

// Destroy is for tests. It has the library drop the device, as after a driver's fault, and tells this package nothing.
func (b *Backend) Destroy() { b.call(lib.DeviceDestroy, b.device) }

func (b *Backend) raise(message string) {
	failure, message := failedCompile(message)
	// The library takes a loss for an ordinary mistake when it comes wrapped in another error.
	if strings.Contains(message, "Parent device is lost") {
		b.lose(message)
	} else if failure != nil {
		failure.text = message
	} else if b.raised == "" {
		b.raised = message
	}
}

func (b *Backend) lose(message string) {
	b.dropped.CompareAndSwap(nil, new(fmt.Errorf("%w: %s", gpu.ErrLost, tidy(message))))
}

// noteLoss follows each call of the library.
func (b *Backend) noteLoss() {
	if err := b.dropped.Load(); err != nil && b.lost == nil {
		b.lost = *err
	}
}

func (b *Backend) Err() error {
	message := b.raised
	b.raised = ""
	if b.lost != nil {
		return b.lost
	}
	if message != "" {
		return &nativeError{message}
	}
	return nil
}

// A nativeError is a complaint of the library's.
type nativeError struct{ text string }

func (e *nativeError) Error() string {
	if strings.Contains(e.text, "Not enough memory") {
		return "this is over the GPU adapter's memory limit: " + tidy(e.text)
	}
	return "GPU: " + tidy(e.text)
}

// tidy puts the library's indented chain of causes on one line.
func tidy(message string) string {
	var causes []string
	for line := range strings.Lines(message) {
		if line = strings.TrimSpace(line); line != "" && line != "Validation Error" && line != "Caused by:" {
			causes = append(causes, line)
		}
	}
	return strings.Join(causes, ": ")
}
