package wgpu

import (
	"cmp"
	"errors"
	"strings"
	"sync"

	"github.com/procgen/procgen/internal/gpu"
)

// create calls a function that makes an object from a parent and a descriptor. release is the function that frees it.
func create[T any](b *Backend, proc, release, parent uintptr, desc *T) (gpu.Handle, error) {
	object := b.call(proc, parent, address(b, desc))
	if err := b.Err(); err != nil {
		b.call(release, object)
		return 0, err
	}
	b.releases[gpu.Handle(object)] = release
	return gpu.Handle(object), nil
}

func (b *Backend) Release(object gpu.Handle) {
	if m := b.mappings[object]; m != nil {
		receivers.Delete(m.id)
		delete(b.mappings, object)
	}
	if p := b.pipelines[object]; p != nil {
		delete(b.pipelines, object)
		b.releasePipeline(p)
		return
	}
	b.free(b.releases[object], uintptr(object))
	delete(b.releases, object)
}

func (b *Backend) free(release, object uintptr) {
	if b.waiter.stuck {
		b.deferred = append(b.deferred, [2]uintptr{release, object})
	} else {
		b.call(release, object)
	}
}

func (b *Backend) CreateBuffer(label string, size int, usage gpu.Usage) (gpu.Handle, error) {
	return create(b, lib.DeviceCreateBuffer, lib.BufferRelease, b.device, &cBuffer{label: view(label), usage: uint64(usage), size: uint64(size)})
}

func (b *Backend) CreateTexture(desc gpu.TextureDesc) (gpu.Handle, error) {
	c := &cTexture{
		label: view(desc.Label), usage: textureCopy | textureSampled | textureAttachment, dimension: dimension2D,
		size:   cExtent{uint32(desc.Width), uint32(desc.Height), 1},
		format: desc.Format, mips: uint32(desc.Mips), samples: uint32(desc.Samples),
	}
	if desc.Storage {
		c.usage |= textureStorage
	}
	if desc.Depth > 0 {
		c.usage &^= textureAttachment
		c.dimension, c.size = dimension3D, cExtent{uint32(desc.Width), uint32(desc.Height), uint32(desc.Depth)}
	}
	return create(b, lib.DeviceCreateTexture, lib.TextureRelease, b.device, c)
}

func (b *Backend) CreateView(texture gpu.Handle, format gpu.Format, firstMip, mips int) (gpu.Handle, error) {
	// With no dimension, a view has that of its texture.
	c := &cTextureView{format: format, baseMip: uint32(firstMip), mips: uint32(mips), layers: 1, aspect: aspectAll}
	return create(b, lib.TextureCreateView, lib.TextureViewRelease, uintptr(texture), c)
}

func (b *Backend) CreateSampler(desc gpu.SamplerDesc) (gpu.Handle, error) {
	const linear, deepestMip = 2, 32
	filter, wrap := linear-boolean(desc.Nearest), cmp.Or(desc.Wrap, gpu.Clamp)
	return create(b, lib.DeviceCreateSampler, lib.SamplerRelease, b.device, &cSampler{
		u: wrap, v: wrap, w: wrap, mag: filter, min: filter, mip: filter,
		lodMax: deepestMip, compare: desc.Compare, anisotropy: uint16(max(desc.Anisotropy, 1)),
	})
}

// WGSL needs this directive for subgroup operations. The library has the operations, but refuses the directive.
const enableSubgroups = "enable subgroups;"

func (b *Backend) CreateShader(device sync.Locker, label, wgsl string) (gpu.Handle, error) {
	wgsl = strings.ReplaceAll(wgsl, "\t", " ") // so that the compiler's report has one column for each character
	wgsl = strings.Replace(wgsl, enableSubgroups, strings.Repeat(" ", len(enableSubgroups)), 1)
	c := &cShader{source: &cShaderSource{chain{sType: sTypeShaderWGSL}, view(wgsl + "\n")}, label: view(label)}
	device.Unlock()
	shader, err := compile(b, lib.DeviceCreateShaderModule, c, &c.label)
	device.Lock()
	b.noteLoss()
	if err = cmp.Or(b.lost, err); err == nil {
		b.releases[gpu.Handle(shader)] = lib.ShaderModuleRelease
		return gpu.Handle(shader), nil
	}
	b.free(lib.ShaderModuleRelease, shader)
	if native, ok := errors.AsType[*nativeError](err); ok {
		return 0, parseShaderError(label, wgsl, native.text)
	}
	return 0, err
}

// nativeKinds gives each Kind's value in its own WebGPU enumeration.
var nativeKinds = [...]uint32{
	gpu.Uniforms: 2, gpu.UniformBuffer: 2, gpu.Storage: 3, gpu.ReadStorage: 4,
	gpu.FloatTexture: 2, gpu.UnfilteredTexture: 3, gpu.DepthTexture: 4, gpu.UintTexture: 6,
	gpu.StorageTexture: 2, gpu.FilterSampler: 2, gpu.CompareSampler: 4,
}

func (b *Backend) CreateLayout(label string, entries []gpu.Entry) (gpu.Handle, error) {
	native := make([]cLayoutEntry, len(entries))
	for i, e := range entries {
		c := &native[i]
		c.binding, c.visibility = uint32(e.Binding), uint64(e.Stages)
		dimension := uint32(dimension2D)
		if e.Volume {
			dimension = viewDimension3D
		}
		switch kind := nativeKinds[e.Kind]; {
		case e.Kind <= gpu.Storage:
			c.buffer.kind, c.buffer.dynamic = kind, boolean(e.Kind == gpu.Uniforms)
		case e.Kind < gpu.StorageTexture:
			c.texture.sample, c.texture.dimension, c.texture.multisampled = kind, dimension, boolean(e.Multisampled)
		case e.Kind == gpu.StorageTexture:
			c.storage.access, c.storage.format, c.storage.dimension = kind, e.Format, dimension
		default:
			c.sampler.kind = kind
		}
	}
	c := &cLayout{label: view(label), count: uintptr(len(native)), entries: first(native)}
	return create(b, lib.DeviceCreateBindGroupLayout, lib.BindGroupLayoutRelease, b.device, c)
}

func (b *Backend) CreateGroup(label string, layout gpu.Handle, members []gpu.Member) (gpu.Handle, error) {
	native := make([]cGroupEntry, len(members))
	for i, m := range members {
		native[i] = cGroupEntry{
			binding: uint32(m.Binding), buffer: uintptr(m.Buffer), offset: uint64(m.Offset), size: uint64(m.Size),
			sampler: uintptr(m.Sampler), view: uintptr(m.View),
		}
	}
	c := &cGroup{label: view(label), layout: uintptr(layout), count: uintptr(len(native)), entries: first(native)}
	return create(b, lib.DeviceCreateBindGroup, lib.BindGroupRelease, b.device, c)
}

// pipelineLayout makes the object that a pipeline's descriptor needs.
func (b *Backend) pipelineLayout(layouts []*gpu.Layout) (gpu.Handle, error) {
	handles := make([]gpu.Handle, len(layouts))
	c := &cPipelineLayout{count: uintptr(len(handles)), layouts: first(handles)}
	for i, l := range layouts {
		handles[i] = l.Handle()
		if size := l.PushConstants(); size > 0 {
			c.extras = &cLayoutExtras{chain{sType: sTypeLayoutExtras}, 1, &cPushConstantRange{stages: uint64(gpu.Compute), end: uint32(size)}}
		}
	}
	return create(b, lib.DeviceCreatePipelineLayout, lib.PipelineLayoutRelease, b.device, c)
}

func stage(s *gpu.Shader, entry string) cStage {
	return cStage{module: uintptr(s.Handle()), entry: view(entry)}
}

func (b *Backend) CreateComputePipeline(desc gpu.ComputeDesc) (gpu.Handle, gpu.Compile, error) {
	layout, err := b.pipelineLayout(desc.Layouts)
	if err != nil {
		return 0, nil, err
	}
	c := &cComputePipeline{label: view(desc.Label), layout: uintptr(layout), stage: stage(desc.Shader, desc.Entry)}
	return createPipeline(b, lib.DeviceCreateComputePipeline, lib.ComputePipelineRelease, layout, c, &c.label, func() { c.stage = b.idleStage("compute") })
}

var nativeTopologies = [...]uint32{gpu.Points: 1, gpu.Lines: 2, gpu.LineStrip: 3, gpu.Triangles: 4, gpu.TriangleStrip: 5}

func (b *Backend) CreateRenderPipeline(desc gpu.RenderDesc) (gpu.Handle, gpu.Compile, error) {
	layout, err := b.pipelineLayout(desc.Layouts)
	if err != nil {
		return 0, nil, err
	}
	c := &cRenderPipeline{label: view(desc.Label), layout: uintptr(layout), vertex: stage(desc.Shader, desc.Vertex), depth: nativeDepth(desc.Depth)}
	c.primitive.topology, c.primitive.front, c.primitive.cull = nativeTopologies[desc.Topology], frontCCW, uint32(desc.Cull)+1
	if desc.Topology == gpu.TriangleStrip || desc.Topology == gpu.LineStrip {
		c.primitive.stripIndex = indexUint32
	}
	c.multisample.count, c.multisample.mask = uint32(max(desc.Samples, 1)), undefined32
	targets := nativeTargets(desc.Targets)
	if desc.Fragment != "" {
		c.fragment = &cFragment{stage(desc.Shader, desc.Fragment), uintptr(len(targets)), first(targets)}
	}
	return createPipeline(b, lib.DeviceCreateRenderPipeline, lib.RenderPipelineRelease, layout, c, &c.label, func() {
		if c.vertex = b.idleStage("vertex"); c.fragment != nil {
			c.fragment.stage = b.idleStage("fragment")
		}
		for i := range targets {
			targets[i].mask = 0
		}
	})
}

func nativeTargets(targets []gpu.Target) []cTarget {
	const allChannels = 0xF
	native := make([]cTarget, len(targets))
	for i, t := range targets {
		native[i] = cTarget{format: t.Format, mask: allChannels}
		if t.Blend != nil {
			blend := *t.Blend
			blend.Color.Op, blend.Alpha.Op = cmp.Or(blend.Color.Op, gpu.Add), cmp.Or(blend.Alpha.Op, gpu.Add)
			native[i].blend = &blend
		}
	}
	return native
}

func nativeDepth(depth *gpu.Depth) *cDepthState {
	if depth == nil {
		return nil
	}
	const always, keep = uint32(gpu.Always), 1
	return &cDepthState{
		format: depth.Format, write: boolean(depth.Write), compare: cmp.Or(depth.Compare, gpu.Less),
		stencil: [8]uint32{always, keep, keep, keep, always, keep, keep, keep},
		bias:    int32(depth.Bias), slope: depth.BiasSlope, clamp: depth.BiasClamp,
	}
}

func (b *Backend) CreateTimestamps(count int) (gpu.Handle, error) {
	return create(b, lib.DeviceCreateQuerySet, lib.QuerySetRelease, b.device, &cQuerySet{kind: queryTimestamp, count: uint32(count)})
}
