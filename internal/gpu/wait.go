package gpu

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/ebitengine/purego"
)

// How long the device may take over the few submissions in flight before it is given up for lost.
const (
	hardwarePatience = time.Minute
	softwarePatience = 10 * time.Minute
)

// tick is how often a wait looks up. Counting ticks, and not the clock, leaves out the time that a process spends suspended.
const tick = 250 * time.Millisecond

// A waiter makes the library's blocking calls, which have no timeout, on a goroutine that can be left behind.
type waiter struct {
	patience time.Duration
	closing  atomic.Bool // Close has been called, and may be waiting for the lock
	stuck    bool        // the goroutine has been left in the library, holding locks that any other call might need

	index    uint64 // of the submission awaited
	asked    chan [4]uintptr
	answered chan uintptr
	alarm    *time.Timer
}

func (w *waiter) start(software bool) {
	w.asked, w.answered, w.alarm = make(chan [4]uintptr, 1), make(chan uintptr, 1), time.NewTimer(tick)
	if w.patience = hardwarePatience; software {
		w.patience = softwarePatience
	}
	go func() {
		call := new([4]uintptr)
		for *call = range w.asked {
			result, _, _ := purego.SyscallN(call[0], call[1:]...)
			w.answered <- result
		}
	}()
}

// callPatiently is call for a function that may wait for the device, which is lost if that takes too long.
// No callback may be pending, since it could run without the lock.
func (d *Device) callPatiently(proc, a, b, c uintptr) uintptr {
	w := &d.waiter
	w.asked <- [4]uintptr{proc, a, b, c}
	for waited := tick; d.lost == nil; waited += tick {
		w.alarm.Reset(tick)
		select {
		case result := <-w.answered:
			w.alarm.Stop()
			return result
		case <-w.alarm.C:
		}
		if w.closing.Load() {
			d.lost = errClosed
		} else if waited >= w.patience {
			d.lost = fmt.Errorf("%w: its work is over the time limit of %g s; a solver or a material may have an endless loop", ErrLost, w.patience.Seconds())
		}
	}
	w.stuck = true
	return 0
}

// await returns when the device has done a submission, or all of them if index is 0, or else is lost.
func (d *Device) await(index uint64) {
	switch {
	case d.lost != nil:
	case d.poll():
		clear(d.inFlight[:])
	case index == 0:
		d.callPatiently(wgpu.DevicePoll, d.device, 1, 0)
		clear(d.inFlight[:])
	default:
		d.waiter.index = index
		d.callPatiently(wgpu.DevicePoll, d.device, 1, address(d, &d.waiter.index))
	}
}

// enqueue submits the finished command buffer, and returns the submission's index.
func (d *Device) enqueue() uint64 {
	commands := address(d, &d.commandBuffer)
	if d.info.Software { // Mesa's driver waits here for the submission before.
		return uint64(d.callPatiently(wgpu.QueueSubmitForIndex, d.queue, 1, commands))
	}
	return uint64(d.call(wgpu.QueueSubmitForIndex, d.queue, 1, commands))
}

// poll runs the callbacks that are due, and reports whether the device is idle.
func (d *Device) poll() bool { return uint8(d.call(wgpu.DevicePoll, d.device, 0, 0)) != 0 }
