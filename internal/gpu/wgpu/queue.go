package wgpu

import (
	"errors"
	"sync/atomic"

	"github.com/procgen/procgen/internal/gpu"
)

const maxInFlight = 3 // submissions that the device may be behind by

func (b *Backend) WriteBuffer(buffer gpu.Handle, offset int, data []byte) {
	b.call(lib.QueueWriteBuffer, b.queue, uintptr(buffer), uintptr(offset), address(b, &data[0]), uintptr(len(data)))
}

func (b *Backend) WriteTexture(to gpu.Level, rowBytes int, pixels []byte) {
	b.to, b.size = texels(to), extent(to)
	layout := &cTexelLayout{bytesPerRow: uint32(rowBytes), rows: uint32(to.Height)}
	b.call(lib.QueueWriteTexture, b.queue, address(b, &b.to), address(b, &pixels[0]), uintptr(len(pixels)), address(b, layout), address(b, &b.size))
}

// Submit checks first. The library aborts on an invalid command buffer, but reports one when it is finished.
func (b *Backend) Submit() error {
	defer b.freeCommands()
	b.finish()
	if b.inFlight[0] != 0 {
		b.await(b.inFlight[0])
	}
	if err := b.Err(); err != nil {
		return err
	}
	copy(b.inFlight[:], b.inFlight[1:])
	b.inFlight[maxInFlight-1] = b.enqueue()
	for pipeline := range b.primer.primed {
		b.releaseIdle(pipeline)
	}
	return b.lost
}

func (b *Backend) WaitIdle() { b.await(0) }

// A mapping is a request to map a buffer.
type mapping struct {
	id         uintptr // the user data of its callback
	size       int
	submission uint64 // that it follows, or 0 if that is done
	outcome    atomic.Pointer[outcome]
}

type outcome struct {
	mapped  bool
	message string
}

func (b *Backend) Map(buffer gpu.Handle, size int) {
	const modeRead = 1
	m := &mapping{size: size, submission: b.inFlight[maxInFlight-1]}
	m.id, b.mappings[buffer] = register(m), m
	done := cCallback{mode: callbackSpontaneous, callback: callbacks().mapped, user: m.id}
	callWithStruct(b, lib.BufferMapAsync, &done, uintptr(buffer), modeRead, 0, uintptr(size))
}

func (b *Backend) Mapped(buffer gpu.Handle) bool {
	m := b.mappings[buffer]
	if m.outcome.Load() == nil && b.lost == nil {
		b.poll()
	}
	return m.outcome.Load() != nil || b.lost != nil
}

func (b *Backend) TakeMapped(buffer gpu.Handle, take func([]byte)) error {
	m := b.mappings[buffer]
	if m.outcome.Load() == nil {
		b.await(m.submission)
	}
	receivers.Delete(m.id)
	delete(b.mappings, buffer)
	switch outcome := m.outcome.Load(); {
	case b.lost != nil:
		return b.lost
	case outcome == nil:
		return errors.New("GPU: a read-back did not finish")
	case !outcome.mapped:
		b.raise("a read-back failed: " + outcome.message)
		return b.Err()
	}
	// The library aborts if it is asked for the range of a buffer that a loss has destroyed. Making any object reveals the loss.
	b.call(lib.CommandEncoderRelease, b.call(lib.DeviceCreateCommandEncoder, b.device, 0))
	if b.lost != nil {
		return b.lost
	}
	take(foreign(b.call(lib.BufferGetConstMappedRange, uintptr(buffer), 0, uintptr(m.size)), m.size))
	b.call(lib.BufferUnmap, uintptr(buffer))
	return b.lost
}

func (b *Backend) TimestampPeriod() float64 { return float64(lib.QueueGetTimestampPeriod(b.queue)) }
