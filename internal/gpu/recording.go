package gpu

const (
	arenaSize   = 16 << 20 // bytes of uniforms and small writes in one submission
	maxUniforms = 64 << 10

	// A recording submits itself at any of these bounds. Those on invocations keep a submission inside
	// the two seconds that a desktop's watchdog allows, and a long seek quick to cancel.
	maxCommands            = 4096
	maxInvocations         = 1 << 28
	maxSoftwareInvocations = 1 << 22
)

// A recording is the work since the last submission.
type recording struct {
	epoch       uint64 // counts recordings
	open        bool   // the back end has a command buffer open
	computing   bool   // and in it a compute pass
	pipeline    Handle // the one set in that pass
	commands    int
	invocations int
	deferred    []Handle    // released objects that the recording uses
	reads       []*Readback // those that it copies for

	// The arena is written just before each submission. The queue orders that write
	// after the work of the one before, so one buffer serves them all.
	arena  *Buffer
	staged []byte

	// These are kept here so that binding a group allocates nothing.
	offsets [maxDynamic]uint32
	pushed  [maxPushConstants]byte
}

// begin readies the recording for a command that needs up to room bytes of the arena.
// It may submit, so resources are marked as used after it.
func (d *Device) begin(room int) bool {
	most := maxInvocations
	if d.info.Software {
		most = maxSoftwareInvocations
	}
	if d.commands >= maxCommands || d.invocations >= most || len(d.staged)+room > arenaSize {
		d.submit()
	}
	if d.failed != nil || d.lost() != nil {
		return false
	}
	if !d.open {
		d.backend.Begin()
		d.open = true
	}
	d.commands++
	return true
}

// beginTransfer is begin for a command that lies outside any pass.
func (d *Device) beginTransfer(room int) bool {
	if !d.begin(room) {
		return false
	}
	d.endCompute()
	return true
}

func (d *Device) endCompute() {
	if d.computing {
		d.backend.EndPass()
		d.computing, d.pipeline = false, 0
	}
}

// stage puts data in the arena, padded with zeros to size, and returns its offset.
func (d *Device) stage(data []byte, size int) int {
	offset := len(d.staged)
	d.staged = appendPadded(d.staged, data, alignUp(size, d.limits.UniformAlignment))
	return offset
}

func appendPadded(to, data []byte, size int) []byte {
	return append(append(to, data...), make([]byte, size-len(data))...)
}

// submit closes the recording and, unless it is invalid, hands it to the queue.
func (d *Device) submit() {
	defer d.mapReads()
	if !d.open {
		return
	}
	d.endCompute()
	d.catchUp()
	if d.fail(d.check()); d.failed != nil {
		d.backend.Discard()
	} else {
		if len(d.staged) > 0 {
			d.backend.WriteBuffer(d.arena.handle, 0, d.staged)
		}
		d.fail(d.backend.Submit())
	}
	if d.failed == nil {
		d.counters.Submissions++
	} else {
		d.timer.labels = nil
	}
	for _, object := range d.deferred {
		d.free(object)
	}
	d.open, d.commands, d.invocations = false, 0, 0
	d.staged, d.deferred = d.staged[:0], d.deferred[:0]
	d.epoch++
}

func (d *Device) flush() error {
	d.submit()
	d.fail(d.check())
	err := d.failed
	d.failed = nil
	return err
}

// Flush submits all that has been recorded, and reports the first mistake since the last Flush.
// It waits only for the compiles of the pipelines that it uses, or if the device is several submissions behind.
func (d *Device) Flush() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.flush()
}

// Wait flushes, and returns when the device is idle.
func (d *Device) Wait() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.flush(); err != nil {
		return err
	}
	d.backend.WaitIdle()
	return d.check()
}
