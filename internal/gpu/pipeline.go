package gpu

import "fmt"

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

// valid reports whether every enumerated value is one that WebGPU knows. The native back end aborts on others.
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

// NewRenderPipeline returns a pipeline, and does not wait for the driver to compile it.
func (d *Device) NewRenderPipeline(desc RenderDesc) (*RenderPipeline, error) {
	if !desc.valid() {
		return nil, fmt.Errorf("GPU: pipeline %q has a format, blend factor or mode that is unset or unknown", desc.Label)
	}
	p := &RenderPipeline{}
	create := func() (Handle, Compile, error) { return d.backend.CreateRenderPipeline(desc) }
	if err := d.createPipeline(&p.resource, desc.Label, desc.Shader, []string{desc.Vertex, desc.Fragment}, desc.Layouts, create); err != nil {
		return nil, err
	}
	return p, nil
}

// Release frees the pipeline.
func (p *RenderPipeline) Release() {
	if p != nil {
		p.drop()
	}
}
