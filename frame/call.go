package frame

import "github.com/procgen/procgen/material"

// A Call is a Draw made ready for a host's own WebGPU pipeline: a whole shader, and what to bind to it.
// It takes no vertex or index buffer: the host calls draw(Vertices, Instances).
type Call struct {
	Draw *Draw

	// WGSL has the entry points procgen_vertex and procgen_fragment. Depth is reversed: clear it to 0, and test for
	// greater or equal. The colour is linear, premultiplied, and meant for the factors in Blend.
	WGSL    string
	Version uint64 // equal for equal WGSL, which also have equal binding layouts
	Lines   bool   // the topology is a line list, not a triangle list

	Blend      *Blend // nil overwrites
	Cull       material.Cull
	DepthWrite bool

	// ReadsDepth and ReadsColor say whether the SceneDepth and SceneColor bindings matter.
	ReadsDepth, ReadsColor bool

	Bindings            []Binding // by group, then by number
	Vertices, Instances int
}

// Blend holds the source and destination factors of an "add" blend, by their names in WebGPU, such as "one-minus-src-alpha".
type Blend struct{ Color, Alpha [2]string }

// A Binding is one resource of a Call. Make each visible to both stages.
type Binding struct {
	Group, Number int
	Kind          BindingKind
	Version       uint64            // of Data or Texture: what the host holds under it need not be uploaded again
	Data          []byte            // of a buffer; never empty
	Texture       *material.Texture // of an Image; nil is white
}

// BindingKind says what a Binding takes.
type BindingKind string

// The kinds of binding. The host supplies those after Image, and may give a texture of one texel for any that does not matter.
const (
	UniformBuffer BindingKind = "uniform"
	StorageBuffer BindingKind = "storage" // read-only
	Image         BindingKind = "image"   // a filterable texture_2d<f32>

	SceneDepth    BindingKind = "sceneDepth"    // an unfilterable texture_2d<f32>: metres ahead of the camera of the solid surfaces
	SceneColor    BindingKind = "sceneColor"    // a filterable texture_2d<f32>: what has been drawn so far
	ShadowMap     BindingKind = "shadowMap"     // a texture_depth_2d, which a Call never samples
	RepeatSampler BindingKind = "repeatSampler" // filtering
	ClampSampler  BindingKind = "clampSampler"  // filtering
	ShadowSampler BindingKind = "shadowSampler" // comparing
)
