package render

import (
	"errors"
	"fmt"
	"slices"

	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/material"
)

// A blending is how the premultiplied colour from entry.wgsl joins the image, whose alpha is coverage.
type blending struct {
	name    material.Blend
	factors *gpu.Blend
}

var (
	over   = gpu.BlendComponent{Src: gpu.One, Dst: gpu.OneMinusSrcAlpha}
	keep   = gpu.BlendComponent{Src: gpu.Zero, Dst: gpu.One}
	blends = []blending{
		{material.Opaque, nil},
		{material.Alpha, &gpu.Blend{Color: over, Alpha: over}},
		{material.Premultiplied, &gpu.Blend{Color: over, Alpha: over}},
		{material.Additive, &gpu.Blend{Color: gpu.BlendComponent{Src: gpu.One, Dst: gpu.One}, Alpha: keep}},
		{material.Screen, &gpu.Blend{Color: gpu.BlendComponent{Src: gpu.One, Dst: gpu.OneMinusSrc}, Alpha: keep}},
		{material.Multiply, &gpu.Blend{Color: gpu.BlendComponent{Src: gpu.Zero, Dst: gpu.Src}, Alpha: over}},
		{material.Distortion, &gpu.Blend{Color: over, Alpha: keep}},
	}
	cullModes = map[material.Cull]gpu.Cull{material.CullBack: gpu.CullBack, material.CullFront: gpu.CullFront, material.CullNone: gpu.CullNone}
)

var plainMaterial = &material.Material{
	Name: "plain", Shader: &material.Shader{Name: "plain", Code: wgslFile("plain")},
	Blend: material.Opaque, Cull: material.CullNone, DepthWrite: true,
}

// A program is what all materials of one shader share.
type program struct {
	traits
	source    *material.Shader
	props     wgsl.Layout
	layout    *gpu.Layout // of @group(2)
	textures  int
	modules   cache[variant, *gpu.Shader]
	pipelines cache[pipelineKey, gpu.Shared[*gpu.RenderPipeline]]
	splats    cache[int, gpu.Shared[*splatKernels]] // by sample count
}

func (p *program) Release() {
	p.pipelines.age(0)
	p.splats.age(0)
	p.modules.age(0)
	p.layout.Release()
}

// variant is the part of a pipeline's state that is compiled into its WGSL.
type variant struct {
	shape   shape
	blend   material.Blend
	merged  bool
	volumes bool // the image has volumes, which shadow and veil the draw
}

type pipelineKey struct {
	variant
	cull       material.Cull
	depthWrite bool
	yields     bool // it loses to what is already drawn at the same depth
	samples    int  // 0 for the shadow map
	surfaces   bool // see DrawSurfaces
}

func (r *Renderer) program(s *material.Shader) (*program, error) {
	return r.programs.get(keyOf(s.Version, s), func() (p *program, err error) {
		p = &program{traits: traitsOf(s), source: s, props: wgsl.NewLayout(s.Properties)}
		entries := []gpu.Entry{{Kind: gpu.Uniforms, Size: p.props.Size}}
		for _, property := range s.Properties {
			if property.Type == material.TypeTexture {
				entries = append(entries, gpu.Entry{Kind: gpu.FloatTexture})
			}
		}
		if p.textures = len(entries) - 1; p.textures > mostTextures {
			return nil, fmt.Errorf("shader %q has %d textures; the most is %d", s.Name, p.textures, mostTextures)
		}
		p.layout, err = r.device.NewLayout(s.Name, entries...)
		return p, err
	})
}

func (r *Renderer) pipeline(p *program, key pipelineKey) (*gpu.RenderPipeline, error) {
	return share(r.device, &p.pipelines, key, p, func() (*gpu.RenderPipeline, error) {
		blend := slices.IndexFunc(blends, func(b blending) bool { return b.name == key.blend })
		cull, known := cullModes[key.cull]
		if blend < 0 || !known {
			return nil, fmt.Errorf("a material cannot have blend %q and cull %q", key.blend, key.cull)
		}
		if err := checkRoomForVolumes(p); key.volumes && err != nil {
			return nil, err
		}
		module, err := p.modules.get(key.variant, func() (*gpu.Shader, error) {
			return r.materialText(p, key.variant).compile(r.device)
		})
		if err != nil {
			return nil, err
		}
		desc := gpu.RenderDesc{
			Label: p.source.Name, Shader: module, Vertex: "procgen_vertex", Samples: key.samples,
			Layouts: []*gpu.Layout{r.litLayout(key.volumes), r.drawLayout, p.layout},
			Depth:   &gpu.Depth{Format: depthFormat, Write: key.depthWrite, Compare: gpu.GreaterEqual},
		}
		if key.yields {
			desc.Depth.Compare = gpu.Greater
		}
		if key.shape == triangles {
			desc.Cull = cull
		}
		if key.shape == lines {
			desc.Topology = gpu.Lines
		}
		if key.samples > 0 {
			desc.Fragment, desc.Targets = "procgen_fragment", []gpu.Target{{Format: hdrFormat, Blend: blends[blend].factors}}
		} else if p.discards || key.blend != material.Opaque {
			desc.Fragment = "procgen_shadow_fragment"
		}
		if key.surfaces {
			desc.Fragment, desc.Targets[0].Blend = "procgen_surface_fragment", &gpu.Blend{Color: over, Alpha: over}
			if key.volumes {
				desc.Fragment = "procgen_veiled_surface_fragment"
			}
		} else if key.samples > 0 && r.checksLoops(p) {
			desc.Vertex, desc.Fragment = "procgen_checked_vertex", "procgen_checked_fragment"
		}
		pipeline, err := r.device.NewRenderPipeline(desc)
		if failure, ok := errors.AsType[*gpu.ShaderError](err); ok {
			return nil, r.materialText(p, key.variant).report(failure)
		}
		return pipeline, err
	})
}

func (r *Renderer) materialText(p *program, v variant) materialText {
	head := materialHead(p.source, p.traits, v)
	if v.volumes {
		head = withVolumes(head)
	}
	if r.checksLoops(p) {
		head += gpu.LoopProbeWGSL + wgslFile("loops")
	}
	return materialText{head, p.source}
}

// materialGroup binds a material's textures.
func (r *Renderer) materialGroup(p *program, m *material.Material) (*gpu.Group, error) {
	var textures [mostTextures]gpu.Resource
	count := 0
	for i, property := range m.Shader.Properties {
		if property.Type == material.TypeTexture {
			texture, err := r.uploadTexture(m.Values[i].Texture)
			if err != nil {
				return nil, err
			}
			textures[count] = texture
			count++
		}
	}
	group := r.group(p.layout, textures[:count]...)
	return group, r.err
}

// A screenKey names a pipeline of the engine's own that covers the image.
type screenKey struct {
	fragment string
	samples  int
}

// screenPipeline returns one such pipeline, making it on first need. After a failure it returns nil, and r.err holds the cause.
func (r *Renderer) screenPipeline(key screenKey, describe func() (source string, desc gpu.RenderDesc)) *gpu.RenderPipeline {
	if r.err != nil {
		return nil
	}
	var pipeline *gpu.RenderPipeline
	pipeline, r.err = share(r.device, &r.screens, key, nil, func() (*gpu.RenderPipeline, error) {
		source, desc := describe()
		module, err := r.device.NewShader(key.fragment, source)
		if err != nil {
			return nil, err
		}
		defer module.Release()
		desc.Label, desc.Shader, desc.Fragment = key.fragment, module, key.fragment
		return r.device.NewRenderPipeline(desc)
	})
	return pipeline
}
