package gpu

import (
	"fmt"

	"github.com/procgen/procgen/internal/wgsl/ast"
)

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

	entry *compiled
}

type kernelKey struct{ source, shape string }

// A kernelOwner is a Kernel in the cache, where releasing it frees it.
type kernelOwner struct{ kernel *Kernel }

func (o kernelOwner) Release() {
	o.kernel.ComputePipeline.Release()
	o.kernel.Layout.Release()
}

// Kernel returns the kernel that desc describes, compiling it only if the device has not got it.
// A mistake in the source gives a *ShaderError. Release it once for each call.
func (d *Device) Kernel(desc KernelDesc) (*Kernel, error) {
	key := kernelKey{desc.Source, fmt.Sprintf("%q %q %d %v", desc.Label, desc.Entry, desc.Workgroup, desc.Entries)}
	_, owner, err := d.compiled.hold(key, true, func(entry *compiled) (releaser, error) {
		k, err := d.compileKernel(desc)
		if err == nil {
			k.entry = entry
		}
		return kernelOwner{k}, err
	})
	if err != nil {
		return nil, err
	}
	return owner.(kernelOwner).kernel, nil
}

func (d *Device) compileKernel(desc KernelDesc) (*Kernel, error) {
	layout, err := d.checkLayout(desc.Label, desc.Entries)
	if err != nil {
		return nil, err
	}
	shader, err := d.newShader(desc.Label, desc.Source, func(m *ast.Module) []ast.Edit { return layout.push(m, d.limits.PushConstants) })
	if err != nil {
		return nil, err
	}
	defer shader.Release()
	if err := d.createLayout(layout, desc.Label); err != nil {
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
	if k != nil {
		k.entry.release()
	}
}
