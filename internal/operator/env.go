package operator

import (
	"cmp"
	"context"
	"reflect"
	"sync"

	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/gpu/platform"
)

// Backend chooses where fields and particles are computed.
type Backend string

// The back ends.
const (
	Auto Backend = "auto"
	CPU  Backend = "cpu"
	GPU  Backend = "gpu"
)

// An Env is what all of one engine's generators share. It is safe for concurrent use.
type Env struct {
	Backend  Backend
	Memory   int64 // bytes of geometry that one generator may hold
	MaxSteps int64 // of one seek; also how many nodes one node's subgraph runs may add up to

	Particles, Generators Ceiling

	parent *Env // of one from Rehearsal
	opened func(*gpu.Device)

	open      sync.Once
	opening   sync.RWMutex // read-locked while StartOpening works
	mu        sync.Mutex
	device    *gpu.Device
	deviceErr error
	services  sync.Map // reflect.Type to func() T
}

// Device opens the GPU on first need.
func (e *Env) Device() (*gpu.Device, error) {
	e.open.Do(func() {
		device, err := e.connect()
		e.mu.Lock()
		defer e.mu.Unlock()
		e.device, e.deviceErr = device, err
	})
	return e.device, e.deviceErr
}

// StartOpening calls Device in the background. The result ends when that returns, or with ctx.
func (e *Env) StartOpening(ctx context.Context) context.Context {
	opening, end := context.WithCancel(ctx)
	e.opening.RLock()
	go func() {
		defer end()
		defer e.opening.RUnlock()
		_, _ = e.Device()
	}()
	return opening
}

// Close closes the GPU, if it is open or StartOpening is opening it.
func (e *Env) Close() {
	e.opening.Lock()
	device := e.Opened()
	e.opening.Unlock()
	if device != nil {
		device.Close()
	}
}

func (e *Env) connect() (*gpu.Device, error) {
	if e.parent == nil {
		return platform.Open()
	}
	device, err := e.parent.Device()
	e.mu.Lock()
	defer e.mu.Unlock()
	if err == nil && e.opened != nil {
		e.opened(device)
	}
	return device, err
}

// Rehearsal returns an Env that shares e's GPU and services, but whose particles and generators do not count toward e's limits.
// It calls opened when it first needs the GPU.
func (e *Env) Rehearsal(opened func(*gpu.Device)) *Env {
	r := &Env{Backend: e.Backend, Memory: e.Memory, MaxSteps: e.MaxSteps, parent: e, opened: opened}
	r.Particles.Limit = e.Particles.Limit // This bounds the memory that an emitter reserves.
	return r
}

// EndRehearsal makes sure that opened is not called later, by a cached result that still refers to e.
func (e *Env) EndRehearsal() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.opened = nil
}

// Opened returns the GPU if something has needed it, and otherwise nil.
func (e *Env) Opened() *gpu.Device {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.device
}

// Preferred returns the device that work which can run anywhere should use, or nil for the CPU.
func (e *Env) Preferred() (*gpu.Device, error) {
	if e.Backend == CPU {
		return nil, nil
	}
	device, err := e.Device()
	if e.Backend != GPU && (err != nil || device.Software() || device.Lost()) {
		return nil, nil
	}
	return device, err
}

// Service returns the engine's one value of type T, such as a cache of pipelines, and makes it on first use.
func Service[T any](e *Env, create func() T) T {
	e = cmp.Or(e.parent, e)
	get, ok := e.services.Load(reflect.TypeFor[T]())
	if !ok {
		get, _ = e.services.LoadOrStore(reflect.TypeFor[T](), sync.OnceValue(create))
	}
	return get.(func() T)()
}
