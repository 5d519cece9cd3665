//go:build js

// Package browser is the gpu.Backend for a browser's WebGPU. Its other half is hosts/web/src/runtime/gpu.ts.
//
// A call into JavaScript is dear, so a whole command buffer is recorded as words and crosses once, when it is submitted.
// Objects are made from WebGPU's own descriptors, sent as JSON, so a new kind of texture or binding needs no new JavaScript.
//
// The browser validates in another process. So apart from mistakes in WGSL, an error arrives some time after its cause.
package browser

import (
	"encoding/json"
	"errors"
	"fmt"
	"syscall/js"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/promise"
	"github.com/procgen/procgen/internal/gpu"
)

// A Backend is one GPUDevice.
type Backend struct {
	device js.Value // a Device of gpu.ts
	report js.Func
	info   gpu.Info
	limits gpu.Limits

	raised, lost error
	objects      map[gpu.Handle]*object
	lastHandle   gpu.Handle
	compiling    bool     // a pipeline may not be ready yet
	words        []uint32 // the open command buffer
	inFlight     int      // submissions that the device was behind by, after the last
}

var _ gpu.Backend = (*Backend)(nil)

// Connect opens the browser's best adapter. If there is none, the error wraps diag.ErrMissing.
func Connect() (gpu.Backend, error) {
	b := &Backend{objects: map[gpu.Handle]*object{}}
	b.report = js.FuncOf(func(_ js.Value, args []js.Value) any {
		if message, lost := args[0].String(), args[1].Bool(); lost {
			b.lost = fmt.Errorf("%w: %s", gpu.ErrLost, message)
		} else if b.raised == nil {
			b.raised = errors.New("GPU: " + message)
		}
		return nil
	})
	var err error
	if b.device, err = promise.Await(js.Global().Get("procgen").Call("openDevice", b.report)); err != nil {
		b.report.Release()
		return nil, fmt.Errorf("WebGPU is %w: %w", diag.ErrMissing, err)
	}
	about := struct {
		Info   *gpu.Info
		Limits *gpu.Limits
	}{&b.info, &b.limits}
	return b, json.Unmarshal([]byte(b.device.Call("describe").String()), &about)
}

func (b *Backend) Info() gpu.Info     { return b.info }
func (b *Backend) Limits() gpu.Limits { return b.limits }
func (b *Backend) Lost() error        { return b.lost }

func (b *Backend) Err() error {
	err := b.raised
	if b.raised = nil; b.lost != nil {
		return b.lost
	}
	return err
}

// Interrupt destroys the device, which settles all of its promises.
func (b *Backend) Interrupt() { b.device.Call("destroy") }

func (b *Backend) Close() { b.report.Release() }

// await calls a method of the device, and waits for its promise.
func (b *Backend) await(method string, args ...any) (js.Value, error) {
	value, err := promise.Await(b.device.Call(method, args...))
	if b.lost != nil {
		return value, b.lost
	} else if err != nil {
		return value, fmt.Errorf("GPU: %w", err)
	}
	return value, nil
}
