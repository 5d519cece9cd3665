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

// A waiter makes the library's blocking call, which has no timeout, on a goroutine that can be left behind.
type waiter struct {
	patience time.Duration
	closing  atomic.Bool // Close has been called, and may be waiting for the lock
	stuck    bool        // the goroutine has been left in the library

	asked    chan uint64 // a submission's index, or 0 for all
	answered chan struct{}
	alarm    *time.Timer
}

func (d *Device) startWaiter() {
	w := &d.waiter
	w.asked, w.answered, w.alarm = make(chan uint64, 1), make(chan struct{}, 1), time.NewTimer(tick)
	if w.patience = hardwarePatience; d.info.Software {
		w.patience = softwarePatience
	}
	var index uint64
	all, one := []uintptr{d.device, 1, 0}, []uintptr{d.device, 1, address(d, &index)}
	go func() {
		for index = range w.asked {
			if index == 0 {
				purego.SyscallN(wgpu.DevicePoll, all...)
			} else {
				purego.SyscallN(wgpu.DevicePoll, one...)
			}
			w.answered <- struct{}{}
		}
	}()
}

// await returns when the device has done a submission, or all of them if index is 0, or else is lost.
// No callback may be pending, since it would run without the lock.
func (d *Device) await(index uint64) {
	if d.lost != nil {
		return
	}
	if d.poll() {
		clear(d.inFlight[:])
		return
	}
	w := &d.waiter
	w.asked <- index
	for waited := tick; d.lost == nil; waited += tick {
		w.alarm.Reset(tick)
		select {
		case <-w.answered:
			w.alarm.Stop()
			if index == 0 {
				clear(d.inFlight[:])
			}
			return
		case <-w.alarm.C:
		}
		if w.closing.Load() {
			d.lost = errClosed
		} else if waited >= w.patience {
			d.lost = fmt.Errorf("%w: its work is over the time limit of %g s; a solver or a material may have an endless loop", ErrLost, w.patience.Seconds())
		}
	}
	w.stuck = true
}

// poll runs the callbacks that are due, and reports whether the device is idle.
func (d *Device) poll() bool { return uint8(d.call(wgpu.DevicePoll, d.device, 0, 0)) != 0 }
