package gpu

import (
	"fmt"
	"slices"
	"sync"
)

// idleKernels is how many kernels that nobody holds stay compiled.
const idleKernels = 256

// KernelDesc describes a compute shader with one bind group.
type KernelDesc struct {
	Label     string
	Source    string // WGSL
	Entry     string // "" means "main"
	Workgroup int    // the entry point's @workgroup_size; 0 means 64
	Entries   []Entry
}

// A Kernel is a compute pipeline with its layout, shared by all who ask for the same one.
type Kernel struct {
	*ComputePipeline
	Layout *Layout

	key     kernelKey
	holders int
}

type kernelKey struct{ source, shape string }

type kernelCache struct {
	mu   sync.Mutex // taken before the device's
	all  map[kernelKey]*Kernel
	idle []*Kernel // oldest first
}

// Kernel returns the kernel that desc describes, compiling it only if the device has not got it.
// A mistake in the source gives a *ShaderError. Release it once for each call.
func (d *Device) Kernel(desc KernelDesc) (*Kernel, error) {
	key := kernelKey{desc.Source, fmt.Sprintf("%q %q %d %v", desc.Label, desc.Entry, desc.Workgroup, desc.Entries)}
	cache := &d.kernels
	cache.mu.Lock()
	defer cache.mu.Unlock()
	k := cache.all[key]
	if k == nil {
		var err error
		if k, err = d.compileKernel(desc); err != nil {
			return nil, err
		}
		if cache.all == nil {
			cache.all = map[kernelKey]*Kernel{}
		}
		k.key, cache.all[key] = key, k
	} else if k.holders == 0 {
		cache.idle = slices.DeleteFunc(cache.idle, func(other *Kernel) bool { return other == k })
	}
	k.holders++
	return k, nil
}

func (d *Device) compileKernel(desc KernelDesc) (*Kernel, error) {
	shader, err := d.NewShader(desc.Label, desc.Source)
	if err != nil {
		return nil, err
	}
	defer shader.Release()
	layout, err := d.NewLayout(desc.Label, desc.Entries...)
	if err != nil {
		return nil, err
	}
	pipeline, err := d.NewComputePipeline(ComputeDesc{desc.Label, shader, desc.Entry, desc.Workgroup, []*Layout{layout}})
	if err != nil {
		layout.Release()
		return nil, err
	}
	return &Kernel{ComputePipeline: pipeline, Layout: layout}, nil
}

// NewGroup binds resources by the kernel's layout.
func (k *Kernel) NewGroup(resources ...Resource) (*Group, error) {
	return k.Layout.NewGroup(resources...)
}

// Release gives up one hold on the kernel.
func (k *Kernel) Release() {
	if k == nil {
		return
	}
	cache := &k.device.kernels
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if k.holders == 0 {
		return
	}
	if k.holders--; k.holders == 0 {
		cache.idle = append(cache.idle, k)
	}
	if len(cache.idle) > idleKernels {
		oldest := cache.idle[0]
		cache.idle = slices.Delete(cache.idle, 0, 1)
		delete(cache.all, oldest.key)
		oldest.ComputePipeline.Release()
		oldest.Layout.Release()
	}
}
