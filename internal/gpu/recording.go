package gpu

const (
	arenaSize   = 16 << 20 // bytes of uniforms and small writes in one submission
	maxUniforms = 64 << 10

	// A recording submits itself at any of these bounds. Those on invocations keep a submission inside
	// the two seconds that a desktop's watchdog allows, and a long seek quick to cancel.
	maxCommands            = 4096
	maxInvocations         = 1 << 28
	maxSoftwareInvocations = 1 << 22

	maxInFlight = 3 // submissions that the device may be behind by
)

// A recording is the work since the last submission.
type recording struct {
	epoch       uint64 // counts recordings
	encoder     uintptr
	computePass uintptr
	pipeline    uintptr // the one set in computePass
	commands    int
	invocations int
	doomed      [][2]uintptr // release functions and their objects

	// The arena is written just before each submission. The queue orders that write
	// after the work of the one before, so one buffer serves them all.
	arena  *Buffer
	staged []byte

	inFlight [maxInFlight]uint64 // submission indices, oldest first

	// Arguments that are passed by address live here, so that recording allocates nothing.
	commandBuffer uintptr
	offsets       [maxDynamic]uint32
	textureCopy   struct {
		from, to cTexelTexture
		size     cExtent
	}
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
	if d.failed != nil || d.lost != nil {
		return false
	}
	if d.encoder == 0 {
		d.encoder = d.call(wgpu.DeviceCreateCommandEncoder, d.device, 0)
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
	if d.computePass != 0 {
		d.call(wgpu.ComputePassEncoderEnd, d.computePass)
		d.call(wgpu.ComputePassEncoderRelease, d.computePass)
		d.computePass, d.pipeline = 0, 0
	}
}

// stage puts data in the arena, padded with zeros to size, and returns its offset.
func (d *Device) stage(data []byte, size int) int {
	offset := len(d.staged)
	d.staged = append(d.staged, make([]byte, alignUp(size, d.uniformAlignment))...)
	copy(d.staged[offset:], data)
	return offset
}

// submit closes the recording and, unless it is void, hands it to the queue.
// The library aborts on an invalid command buffer, but reports one when it is finished.
func (d *Device) submit() {
	if d.encoder == 0 {
		return
	}
	d.endCompute()
	d.commandBuffer = d.call(wgpu.CommandEncoderFinish, d.encoder, 0)
	if len(d.staged) > 0 && d.lost == nil {
		d.call(wgpu.QueueWriteBuffer, d.queue, d.arena.handle, 0, address(d, &d.staged[0]), uintptr(len(d.staged)))
	}
	if d.inFlight[0] != 0 {
		d.await(d.inFlight[0])
	}
	if d.fail(d.check()); d.failed == nil {
		copy(d.inFlight[:], d.inFlight[1:])
		d.inFlight[maxInFlight-1] = d.enqueue()
		d.counters.Submissions++
	} else {
		d.timer.labels = nil
	}
	d.doomed = append(d.doomed, [2]uintptr{wgpu.CommandBufferRelease, d.commandBuffer}, [2]uintptr{wgpu.CommandEncoderRelease, d.encoder})
	if !d.waiter.stuck {
		d.freeDoomed()
	}
	d.encoder, d.commands, d.invocations = 0, 0, 0
	d.staged = d.staged[:0]
	d.epoch++
}

func (d *Device) freeDoomed() {
	for _, doomed := range d.doomed {
		d.call(doomed[0], doomed[1])
	}
	d.doomed = d.doomed[:0]
}

func (d *Device) flush() error {
	d.submit()
	d.fail(d.check())
	err := d.failed
	d.failed = nil
	return err
}

// Flush submits all that has been recorded, and reports the first mistake since the last Flush.
// It waits only if the device is several submissions behind.
func (d *Device) Flush() error {
	d.mu.Lock()
	defer d.unlock()
	return d.flush()
}

// Wait flushes, and returns when the device is idle.
func (d *Device) Wait() error {
	d.mu.Lock()
	defer d.unlock()
	if err := d.flush(); err != nil {
		return err
	}
	d.await(0)
	return d.check()
}
