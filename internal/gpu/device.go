// Package gpu is how the engine uses WebGPU. It validates and records work, and hands it to a Backend. Package platform opens one.
//
// A Device holds one open recording. Dispatches, copies, writes and render passes are appended to it,
// and take effect in the order of the calls. Flush submits it; a recording that grows long submits itself.
// Recording calls return no error: the first error invalidates the recording, and the next Flush, Wait or Read reports it.
// Only the calls that say so wait for the device. A Readback brings data back without a wait.
//
// Every call takes the device's lock for its own length, so any goroutine may make any call, and no call
// leaves state behind that another could disturb. Only a RenderPass belongs to one goroutine, until its End.
// A resource may be released while recorded work still uses it.
//
// Pipelines compile in the background, on all cores. A new one may be used at once, and the submission waits for it.
// A mistake in WGSL is reported when the shader or the pipeline is made. A driver's failure invalidates the recordings that use it.
package gpu

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/procgen/procgen/internal/base/headroom"
)

// ErrLost is wrapped by every error after the driver has dropped the device, it has stopped answering, or it has been closed.
var ErrLost = errors.New("the GPU device is lost")

var errClosed = fmt.Errorf("%w: it has been closed", ErrLost)

// Counters tell what a Device has done since it was opened.
type Counters struct {
	Submissions int
	ReadBacks   int
	Dispatches  int
	Draws       int
	Compiles    int // shader modules
	Pipelines   int
	Created     int // buffers, textures, samplers, shaders, layouts, bind groups and pipelines
	Alive       int // those not yet released
	Bytes       int // in live buffers and textures
	PeakBytes   int
}

// A Device is one adapter, opened.
type Device struct {
	info    Info
	limits  Limits
	closing atomic.Bool

	compiling sync.RWMutex   // read-locked before mu by the calls that make a shader or a pipeline, and locked by Close
	compiles  sync.WaitGroup // of pipelines
	cores     chan struct{}  // has an item for each of those that is running

	mu       sync.Mutex
	backend  route
	pins     map[Handle]pin
	failed   error // the first mistake since the last Flush
	closed   bool
	alive    map[*resource]struct{}
	counters Counters
	recording
	staging    []*Buffer    // spare buffers for read-backs, smallest first
	loopChecks []*LoopCheck // those that are armed
	timer      timer
	passes     []*RenderPass // ended, for reuse

	compiled compiledCache
}

// NewDevice returns a device that owns a back end.
func NewDevice(backend Backend) (_ *Device, err error) {
	d := &Device{backend: route{backend, direct{backend}}, info: backend.Info(), limits: backend.Limits(), alive: map[*resource]struct{}{}}
	d.limits.UniformSize, d.limits.Workgroups = min(d.limits.UniformSize, maxUniforms), min(d.limits.Workgroups, MaxGroups)
	d.limits.PushConstants, d.epoch = min(d.limits.PushConstants, maxPushConstants), 1
	d.pins, d.cores = map[Handle]pin{}, make(chan struct{}, runtime.GOMAXPROCS(0))
	if d.arena, err = d.newBuffer("uniforms", arenaSize, UsageUniform|UsageCopySrc|UsageCopyDst); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// Backend returns what the device was made from, for what only one kind of back end offers.
func (d *Device) Backend() Backend { return d.backend.Backend }

// Info describes the adapter.
func (d *Device) Info() Info { return d.info }

// Limits returns the adapter's limits.
func (d *Device) Limits() Limits { return d.limits }

// Software reports whether the adapter runs on the processor.
func (d *Device) Software() bool { return d.info.Software }

// Lost reports whether every call now gives ErrLost.
func (d *Device) Lost() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.lost() != nil
}

func (d *Device) lost() error {
	if d.closed {
		return errClosed
	}
	return d.backend.Lost()
}

// Counters returns the counts so far.
func (d *Device) Counters() Counters {
	d.mu.Lock()
	defer d.mu.Unlock()
	c := d.counters
	c.Alive = len(d.alive)
	return c
}

// Close drops what has not been submitted, and releases the device and all its resources once the rest is done.
// It does not wait long for that, and ends any other goroutine's wait too.
func (d *Device) Close() {
	if d.closing.Swap(true) {
		return
	}
	d.backend.Interrupt()
	d.compiling.Lock()
	defer d.compiling.Unlock()
	d.compiles.Wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.fail(errClosed)
	d.submit()
	d.backend.WaitIdle()
	d.closed = true
	for r := range d.alive {
		d.release(r)
	}
	d.backend.Close()
}

// check returns, and forgets, what the back end has complained of.
func (d *Device) check() error {
	if err := d.lost(); err != nil {
		return err
	}
	return d.backend.Err()
}

// fail invalidates the open recording.
func (d *Device) fail(err error) {
	if d.failed == nil {
		d.failed = err
	}
}

// A resource is one object of the back end's.
type resource struct {
	device *Device
	label  string
	handle Handle // 0 once released
	bytes  int
	epoch  uint64 // of the last recording that used it

	compile *compile // of a pipeline, until it has succeeded
}

// Handle is for a Backend, which finds resources in the descriptors that it is given. A Texture's is that of its view.
func (r *resource) Handle() Handle { return r.handle }

// create makes an object, and fills r in.
func (d *Device) create(r *resource, label string, create func() (Handle, error)) error {
	if err := d.lost(); err != nil {
		return err
	}
	if d.info.Software && r.bytes > 0 {
		if err := headroom.ForAdapter(int64(d.counters.Bytes), int64(r.bytes)); err != nil {
			return err
		}
	}
	d.fail(d.check())
	handle, err := create()
	if err != nil {
		return err
	}
	r.device, r.label, r.handle = d, label, handle
	d.alive[r] = struct{}{}
	d.counters.Created++
	d.counters.Bytes += r.bytes
	d.counters.PeakBytes = max(d.counters.PeakBytes, d.counters.Bytes)
	return nil
}

// release frees r, after the open recording if that uses it. The back end keeps what submitted work needs.
func (d *Device) release(r *resource) {
	if r.handle == 0 {
		return
	}
	if d.open && r.epoch == d.epoch {
		d.deferred = append(d.deferred, r.handle)
	} else {
		d.free(r.handle)
	}
	r.handle = 0
	d.counters.Bytes -= r.bytes
	delete(d.alive, r)
}

func (r *resource) drop() {
	r.device.mu.Lock()
	defer r.device.mu.Unlock()
	r.device.release(r)
}

// usable reports why r cannot be handed to the back end. The native one aborts on a null or foreign object.
func (d *Device) usable(r *resource) error {
	switch {
	case d.lost() != nil:
		return d.lost()
	case r.device != d:
		return fmt.Errorf("GPU: %q belongs to another device", r.label)
	case r.handle == 0:
		return fmt.Errorf("GPU: %q is used after its release", r.label)
	}
	return nil
}

// use notes that the open recording needs r, and reports whether it may.
func (d *Device) use(r *resource) bool {
	if err := d.usable(r); err != nil {
		d.fail(err)
		return false
	}
	if r.epoch = d.epoch; r.compile != nil {
		d.postpone(r.compile)
		return d.failed == nil
	}
	return true
}

var errNil = errors.New("GPU: a resource is nil")
