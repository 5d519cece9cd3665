//go:build js

package browser

import (
	"cmp"
	"errors"
	"syscall/js"
	"unsafe"

	"github.com/procgen/procgen/internal/gpu"
)

const maxInFlight = 3 // submissions that the device may be behind by

var errReadBack = errors.New("GPU: a read-back failed")

// The calls of a steady frame read the module's memory in place.

//go:wasmimport procgen submit
//go:noescape
func submit(words unsafe.Pointer, count uint32) (inFlight uint32)

//go:wasmimport procgen writeBuffer
//go:noescape
func writeBuffer(buffer, offset uint32, data unsafe.Pointer, size uint32)

//go:wasmimport procgen writeTexture
//go:noescape
func writeTexture(texture, mip, width, height, depth, rowBytes uint32, data unsafe.Pointer, size uint32)

func (b *Backend) WriteBuffer(buffer gpu.Handle, offset int, data []byte) {
	writeBuffer(uint32(buffer), uint32(offset), unsafe.Pointer(unsafe.SliceData(data)), uint32(len(data)))
}

func (b *Backend) WriteTexture(to gpu.Level, rowBytes int, pixels []byte) {
	writeTexture(uint32(to.Texture), uint32(to.Mip), uint32(to.Width), uint32(to.Height), 1, uint32(rowBytes),
		unsafe.Pointer(unsafe.SliceData(pixels)), uint32(len(pixels)))
}

func (b *Backend) Submit() error {
	if b.compiling || b.inFlight >= maxInFlight {
		b.compiling = false
		if _, err := b.await("catchUp", maxInFlight-1); err != nil {
			return err
		}
	}
	b.inFlight = int(submit(unsafe.Pointer(unsafe.SliceData(b.words)), uint32(len(b.words))))
	return b.lost
}

func (b *Backend) WaitIdle() {
	_, err := b.await("catchUp", 0)
	b.raised, b.inFlight = cmp.Or(b.raised, err), 0
}

func (b *Backend) Map(buffer gpu.Handle, size int) { b.device.Call("map", int(buffer), size) }

func (b *Backend) Mapped(buffer gpu.Handle) bool { return b.device.Call("mapped", int(buffer)).Bool() }

func (b *Backend) TakeMapped(buffer gpu.Handle, take func([]byte)) error {
	if !b.Mapped(buffer) {
		if _, err := b.await("awaitMap", int(buffer)); err != nil {
			return err
		}
	}
	mapped := b.device.Call("mappedRange", int(buffer))
	if mapped.IsUndefined() {
		return cmp.Or(b.Err(), errReadBack)
	}
	data := make([]byte, mapped.Length())
	js.CopyBytesToGo(data, mapped)
	b.device.Call("unmap", int(buffer))
	take(data)
	return nil
}

func (b *Backend) TimestampPeriod() float64 { return 1 }
