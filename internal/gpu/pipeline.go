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
	Format  Format
	Blend   *Blend // nil replaces
	NoWrite bool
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

// A VertexFormat is the type of a vertex attribute.
type VertexFormat uint32

// The vertex formats.
const (
	Float32 VertexFormat = 0x1C + iota
	Float32x2
	Float32x3
	Float32x4
	Uint32
)

// An Attribute is one @location of a vertex buffer.
type Attribute struct {
	Location int
	Format   VertexFormat
	Offset   int
}

// A VertexLayout describes one vertex buffer.
type VertexLayout struct {
	Stride      int
	PerInstance bool
	Attributes  []Attribute
}

// RenderDesc describes a render pipeline.
type RenderDesc struct {
	Label            string
	Shader           *Shader
	Vertex, Fragment string // entry points; a depth-only pipeline may have no Fragment
	Layouts          []*Layout
	Buffers          []VertexLayout
	Targets          []Target
	Depth            *Depth
	Topology         Topology
	Cull             Cull
	Samples          int // 0 means 1
	AlphaToCoverage  bool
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
	for _, b := range desc.Buffers {
		for _, a := range b.Attributes {
			ok = ok && a.Format >= Float32 && a.Format <= Uint32
		}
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

	buffers := nativeBuffers(desc.Buffers)
	c := &cRenderPipeline{
		label: view(desc.Label), layout: layout.handle, vertex: desc.Shader.stage(desc.Vertex),
		bufferCount: uintptr(len(buffers)), buffers: first(buffers), depth: desc.Depth.native(),
	}
	c.primitive.topology, c.primitive.front, c.primitive.cull = nativeTopologies[desc.Topology], frontCCW, uint32(desc.Cull)+1
	if desc.Topology == TriangleStrip || desc.Topology == LineStrip {
		c.primitive.stripIndex = indexUint32
	}
	c.multisample.count, c.multisample.mask = uint32(max(desc.Samples, 1)), undefined32
	c.multisample.alphaToCoverage = boolean(desc.AlphaToCoverage)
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

func nativeBuffers(layouts []VertexLayout) []cVertexLayout {
	const perVertex = 2
	native := make([]cVertexLayout, len(layouts))
	for i, l := range layouts {
		attributes := make([]cVertexAttribute, len(l.Attributes))
		for j, a := range l.Attributes {
			attributes[j] = cVertexAttribute{a.Format, uint64(a.Offset), uint32(a.Location)}
		}
		native[i] = cVertexLayout{perVertex + boolean(l.PerInstance), uint64(l.Stride), uintptr(len(attributes)), first(attributes)}
	}
	return native
}

func nativeTargets(targets []Target) []cTarget {
	const allChannels = 0xF
	native := make([]cTarget, len(targets))
	for i, t := range targets {
		native[i] = cTarget{format: t.Format, mask: allChannels * uint64(boolean(!t.NoWrite))}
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
