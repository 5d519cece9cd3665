package wgpu

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/ebitengine/purego"

	"github.com/procgen/procgen/internal/gpu"
)

// How long the device may take over the few submissions in flight before it is given up for lost.
const (
	hardwareTimeout = time.Minute
	softwareTimeout = 10 * time.Minute
)

// tick is how often a wait checks whether to give up. Counting ticks, and not the clock, leaves out the time that a process spends suspended.
const tick = 250 * time.Millisecond

// A waiter makes the library's blocking calls, which have no timeout, on a goroutine that can be left behind.
type waiter struct {
	timeout time.Duration
	closing atomic.Bool // Interrupt has been called
	stuck   bool        // the goroutine has been left in the library, holding locks that any other call might need

	index    uint64 // of the submission awaited
	asked    chan [4]uintptr
	answered chan uintptr
	alarm    *time.Timer
}

func (w *waiter) start(software bool) {
	w.asked, w.answered, w.alarm = make(chan [4]uintptr, 1), make(chan uintptr, 1), time.NewTimer(tick)
	if w.timeout = hardwareTimeout; software {
		w.timeout = softwareTimeout
	}
	go func() {
		call := new([4]uintptr)
		for *call = range w.asked {
			result, _, _ := purego.SyscallN(call[0], call[1:]...)
			w.answered <- result
		}
	}()
}

// callWithTimeout is call for a function that may wait for the device, which is lost if that takes too long.
func (b *Backend) callWithTimeout(proc, x, y, z uintptr) uintptr {
	w := &b.waiter
	if b.lost != nil {
		return 0
	}
	w.asked <- [4]uintptr{proc, x, y, z}
	for waited := tick; b.lost == nil; waited += tick {
		w.alarm.Reset(tick)
		select {
		case result := <-w.answered:
			w.alarm.Stop()
			b.noteLoss()
			return result
		case <-w.alarm.C:
		}
		if w.closing.Load() {
			b.lost = fmt.Errorf("%w: it has been closed", gpu.ErrLost)
		} else if waited >= w.timeout {
			b.lost = fmt.Errorf("%w: its work is over the time limit of %g s; a solver or a material may have an endless loop", gpu.ErrLost, w.timeout.Seconds())
		}
	}
	w.stuck = true
	return 0
}

// await returns when the device has done a submission, or all of them if index is 0, or else is lost.
func (b *Backend) await(index uint64) {
	switch {
	case b.lost != nil:
	case b.poll():
		clear(b.inFlight[:])
	case index == 0:
		b.callWithTimeout(lib.DevicePoll, b.device, 1, 0)
		clear(b.inFlight[:])
	default:
		b.waiter.index = index
		b.callWithTimeout(lib.DevicePoll, b.device, 1, address(b, &b.waiter.index))
	}
}

// enqueue submits the finished command buffer, and returns the submission's index.
func (b *Backend) enqueue() uint64 {
	commands := address(b, &b.commandBuffer)
	if b.info.Software { // Mesa's driver waits here for the submission before.
		return uint64(b.callWithTimeout(lib.QueueSubmitForIndex, b.queue, 1, commands))
	}
	return uint64(b.call(lib.QueueSubmitForIndex, b.queue, 1, commands))
}

// poll runs the callbacks that are due, and reports whether the device is idle.
func (b *Backend) poll() bool { return uint8(b.call(lib.DevicePoll, b.device, 0, 0)) != 0 }
