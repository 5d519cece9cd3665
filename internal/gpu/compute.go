package gpu

import (
	"cmp"
	"fmt"
)

// MaxGroups is the most workgroups in one dimension of a dispatch.
const MaxGroups = 65535

// ComputeDesc describes a compute pipeline.
type ComputeDesc struct {
	Label     string
	Shader    *Shader
	Entry     string // "" means "main"
	Workgroup int    // the entry point's @workgroup_size, for Dispatch; 0 means 64
	Layouts   []*Layout
}

// A ComputePipeline is a compute entry point, ready to dispatch.
type ComputePipeline struct {
	resource
	workgroup int
	groups    int
}

// NewComputePipeline returns a pipeline, and does not wait for the driver to compile it.
func (d *Device) NewComputePipeline(desc ComputeDesc) (*ComputePipeline, error) {
	desc.Entry = cmp.Or(desc.Entry, "main")
	p := &ComputePipeline{workgroup: cmp.Or(desc.Workgroup, 64), groups: len(desc.Layouts)}
	create := func() (Handle, Compile, error) { return d.backend.CreateComputePipeline(desc) }
	if err := d.createPipeline(&p.resource, desc.Label, desc.Shader, []string{desc.Entry}, desc.Layouts, create); err != nil {
		return nil, err
	}
	return p, nil
}

// Release frees the pipeline.
func (p *ComputePipeline) Release() {
	if p != nil {
		p.drop()
	}
}

// Dispatch records at least count invocations, with binds as @group 0, 1, and so on.
// Workgroups beyond MaxGroups spill into rows, so a shader of workgroup size W finds its element as
//
//	let i = id.x + id.y * groups.x * W; // global_invocation_id, num_workgroups
//
// and must do nothing when i is count or more.
func (p *ComputePipeline) Dispatch(count int, binds ...Bind) {
	groups := (count + p.workgroup - 1) / p.workgroup
	if rows := (groups + MaxGroups - 1) / MaxGroups; rows > 0 {
		p.DispatchGroups((groups+rows-1)/rows, rows, 1, binds...)
	}
}

// DispatchGroups records a dispatch of x × y × z workgroups.
func (p *ComputePipeline) DispatchGroups(x, y, z int, binds ...Bind) {
	d := p.device
	d.mu.Lock()
	defer d.mu.Unlock()
	if min(x, y, z) < 0 || max(x, y, z) > MaxGroups {
		d.fail(&LimitError{p.label, max(x, y, z), MaxGroups, "workgroups in one dimension"})
	} else if x*y*z > 0 && d.beginDispatch(p, binds) {
		d.invocations += x * y * z * p.workgroup
		d.backend.Dispatch(x, y, z)
	}
}

// beginDispatch sets the pipeline and groups. Consecutive dispatches share a pass, unless they are being timed.
func (d *Device) beginDispatch(p *ComputePipeline, binds []Bind) bool {
	d.awaitIfPreparing(&p.resource)
	if len(binds) != p.groups {
		d.fail(fmt.Errorf("GPU: %q takes %d groups, not %d", p.label, p.groups, len(binds)))
		return false
	}
	room := 0
	for _, b := range binds {
		if b.Group == nil {
			d.fail(fmt.Errorf("GPU: %q is dispatched with a nil group", p.label))
			return false
		}
		room += b.Group.layout.room
	}
	times := d.stamp(p.label)
	if !d.begin(room) || !d.use(&p.resource) {
		return false
	}
	if times != (Times{}) || !d.computing {
		d.endCompute()
		d.backend.BeginCompute(times)
		d.computing = true
	}
	if d.pipeline != p.handle {
		d.pipeline = p.handle
		d.backend.SetPipeline(p.handle)
	}
	for i, b := range binds {
		d.setGroup(i, b.Group, b.Uniforms)
	}
	d.counters.Dispatches++
	return d.failed == nil
}
