package gpu

import (
	"cmp"
	"fmt"
)

// A Factor scales one side of a blend.
type Factor uint32

// The factors.
const (
	Zero Factor = 1 + iota
	One
	Src
	OneMinusSrc
	SrcAlpha
	OneMinusSrcAlpha
	Dst
	OneMinusDst
	DstAlpha
	OneMinusDstAlpha
)

// A BlendOp joins the two sides of a blend. The zero value adds.
type BlendOp uint32

// The operations.
const (
	Add BlendOp = 1 + iota
	Subtract
	ReverseSubtract
	Min
	Max
)

// A BlendComponent gives Op(source × Src, destination × Dst).
type BlendComponent struct {
	Op       BlendOp
	Src, Dst Factor
}

func (c BlendComponent) valid() bool {
	return c.Op <= Max && min(c.Src, c.Dst) >= Zero && max(c.Src, c.Dst) <= OneMinusDstAlpha
}

// A Blend mixes a fragment with what is behind it.
type Blend struct{ Color, Alpha BlendComponent }

// A Target is one colour output of a pipeline.
type Target struct {
	Format Format
	Blend  *Blend // nil replaces
}

// Depth is a pipeline's depth test.
type Depth struct {
	Format               Format
	Write                bool
	Compare              Compare // 0 means Less
	Bias                 int
	BiasSlope, BiasClamp float32
}

// Topology is how vertices make primitives.
type Topology int

// The topologies.
const (
	Triangles Topology = iota
	TriangleStrip
	Lines
	LineStrip
	Points
)

var nativeTopologies = [...]uint32{Points: 1, Lines: 2, LineStrip: 3, Triangles: 4, TriangleStrip: 5}

// Cull is which faces are dropped. Front faces wind counter-clockwise.
type Cull uint32

// The cull modes.
const (
	CullNone Cull = iota
	CullFront
	CullBack
)

// RenderDesc describes a render pipeline. It has no vertex buffers: shaders read their vertices from storage.
type RenderDesc struct {
	Label            string
	Shader           *Shader
	Vertex, Fragment string // entry points; a depth-only pipeline may have no Fragment
	Layouts          []*Layout
	Targets          []Target
	Depth            *Depth
	Topology         Topology
	Cull             Cull
	Samples          int // 0 means 1
}

// A RenderPipeline is a pair of shader stages with the fixed state around them.
type RenderPipeline struct{ resource }

// valid reports whether every enumerated value is one that the library knows; it aborts on others.
func (desc *RenderDesc) valid() bool {
	ok := desc.Topology >= Triangles && desc.Topology <= Points && desc.Cull <= CullBack
	if desc.Depth != nil {
		ok = ok && desc.Depth.Format.Size() > 0 && desc.Depth.Compare <= Always
	}
	for _, t := range desc.Targets {
		ok = ok && t.Format.Size() > 0 && (t.Blend == nil || t.Blend.Color.valid() && t.Blend.Alpha.valid())
	}
	return ok
}

// NewRenderPipeline returns a pipeline.
func (d *Device) NewRenderPipeline(desc RenderDesc) (*RenderPipeline, error) {
	if !desc.valid() {
		return nil, fmt.Errorf("GPU: pipeline %q has a format, blend factor or mode that is unset or unknown", desc.Label)
	}
	d.mu.Lock()
	defer d.unlock()
	layout, err := d.pipelineLayout(desc.Shader, desc.Layouts)
	if err != nil {
		return nil, err
	}
	defer d.release(layout)

	c := &cRenderPipeline{
		label: view(desc.Label), layout: layout.handle, vertex: desc.Shader.stage(desc.Vertex),
		depth: desc.Depth.native(),
	}
	c.primitive.topology, c.primitive.front, c.primitive.cull = nativeTopologies[desc.Topology], frontCCW, uint32(desc.Cull)+1
	if desc.Topology == TriangleStrip || desc.Topology == LineStrip {
		c.primitive.stripIndex = indexUint32
	}
	c.multisample.count, c.multisample.mask = uint32(max(desc.Samples, 1)), undefined32
	if desc.Fragment != "" {
		targets := nativeTargets(desc.Targets)
		c.fragment = &cFragment{desc.Shader.stage(desc.Fragment), uintptr(len(targets)), first(targets)}
	}
	p := &RenderPipeline{}
	if err := d.create(&p.resource, desc.Label, wgpu.DeviceCreateRenderPipeline, wgpu.RenderPipelineRelease, d.device, address(d, c)); err != nil {
		return nil, err
	}
	return p, nil
}

func nativeTargets(targets []Target) []cTarget {
	const allChannels = 0xF
	native := make([]cTarget, len(targets))
	for i, t := range targets {
		native[i] = cTarget{format: t.Format, mask: allChannels}
		if t.Blend != nil {
			blend := *t.Blend
			blend.Color.Op, blend.Alpha.Op = cmp.Or(blend.Color.Op, Add), cmp.Or(blend.Alpha.Op, Add)
			native[i].blend = &blend
		}
	}
	return native
}

func (depth *Depth) native() *cDepthState {
	if depth == nil {
		return nil
	}
	const always, keep = uint32(Always), 1
	return &cDepthState{
		format: depth.Format, write: boolean(depth.Write), compare: cmp.Or(depth.Compare, Less),
		stencil: [8]uint32{always, keep, keep, keep, always, keep, keep, keep},
		bias:    int32(depth.Bias), slope: depth.BiasSlope, clamp: depth.BiasClamp,
	}
}

// Release frees the pipeline.
func (p *RenderPipeline) Release() {
	if p != nil {
		p.drop()
	}
}
