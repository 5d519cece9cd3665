//go:build js

package browser

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/procgen/procgen/internal/gpu"
)

// An object counts its users. The browser frees a buffer's or a texture's memory promptly only if it is destroyed,
// and that would spoil the views and bind groups that still use it.
type object struct {
	users int
	uses  []gpu.Handle
}

// A dictionary is one of WebGPU's descriptors, or a part of one.
type dictionary = map[string]any

// reference stands for an object within a descriptor.
func reference(h gpu.Handle) dictionary { return dictionary{"$": h} }

// create calls a method of the GPUDevice, or else the createView of a texture. The new object keeps those that it uses alive.
func (b *Backend) create(method string, descriptor dictionary, uses ...gpu.Handle) (gpu.Handle, error) {
	text, err := json.Marshal(descriptor)
	if err != nil {
		return 0, err
	}
	b.lastHandle++
	if failure := b.device.Call("create", int(b.lastHandle), method, string(text)); failure.Truthy() {
		return 0, fmt.Errorf("GPU: %s", failure.String())
	}
	b.objects[b.lastHandle] = &object{1, uses}
	for _, used := range uses {
		b.objects[used].users++
	}
	return b.lastHandle, nil
}

func (b *Backend) Release(handle gpu.Handle) {
	o := b.objects[handle]
	if o.users--; o.users > 0 {
		return
	}
	delete(b.objects, handle)
	b.device.Call("release", int(handle))
	for _, used := range o.uses {
		b.Release(used)
	}
}

func (b *Backend) CreateBuffer(label string, size int, usage gpu.Usage) (gpu.Handle, error) {
	return b.create("createBuffer", dictionary{"label": label, "size": size, "usage": usage})
}

// dimensions names that of a texture by whether it is 3D.
var dimensions = map[bool]string{false: "2d", true: "3d"}

func (b *Backend) CreateTexture(desc gpu.TextureDesc) (gpu.Handle, error) {
	const copied, sampled, storage, attachment = 0x3, 0x4, 0x8, 0x10 // GPUTextureUsage
	usage := copied | sampled | attachment
	if desc.Storage {
		usage |= storage
	}
	if desc.Depth > 0 {
		usage &^= attachment
	}
	return b.create("createTexture", dictionary{
		"label": desc.Label, "size": []int{desc.Width, desc.Height, max(desc.Depth, 1)}, "dimension": dimensions[desc.Depth > 0], "format": formats[desc.Format],
		"mipLevelCount": desc.Mips, "sampleCount": desc.Samples, "usage": usage,
	})
}

func (b *Backend) CreateView(texture gpu.Handle, format gpu.Format, firstMip, mips int) (gpu.Handle, error) {
	return b.create("createView", dictionary{"texture": reference(texture), "format": formats[format], "baseMipLevel": firstMip, "mipLevelCount": mips}, texture)
}

func (b *Backend) CreateSampler(desc gpu.SamplerDesc) (gpu.Handle, error) {
	filter, wrap := "linear", wraps[cmp.Or(desc.Wrap, gpu.Clamp)]
	if desc.Nearest {
		filter = "nearest"
	}
	d := dictionary{
		"addressModeU": wrap, "addressModeV": wrap, "addressModeW": wrap,
		"magFilter": filter, "minFilter": filter, "mipmapFilter": filter, "maxAnisotropy": max(desc.Anisotropy, 1),
	}
	if desc.Compare != 0 {
		d["compare"] = comparisons[desc.Compare]
	}
	return b.create("createSampler", d)
}

func (b *Backend) CreateShader(device sync.Locker, label, wgsl string) (gpu.Handle, error) {
	b.lastHandle++
	handle := b.lastHandle
	device.Unlock()
	mistake, err := b.await("compile", int(handle), label, wgsl)
	device.Lock()
	if err != nil {
		return 0, err
	}
	if mistake.Truthy() {
		line, message := mistake.Get("lineNum").Int(), mistake.Get("message").String()
		return 0, &gpu.ShaderError{Label: label, Line: line, Column: column(wgsl, line, mistake.Get("linePos").Int()), Message: message, Report: message}
	}
	b.objects[handle] = &object{users: 1}
	return handle, nil
}

// column converts a position in a line from UTF-16 code units to characters. Both count from 1, and are 0 when unknown.
func column(wgsl string, line, position int) int {
	lines := strings.Split(wgsl, "\n")
	if line < 1 || line > len(lines) || position < 1 {
		return 0
	}
	units := utf16.Encode([]rune(lines[line-1]))
	return 1 + len(utf16.Decode(units[:min(position-1, len(units))]))
}

func (b *Backend) CreateLayout(label string, entries []gpu.Entry) (gpu.Handle, error) {
	list := make([]dictionary, len(entries))
	for i, e := range entries {
		list[i] = dictionary{"binding": e.Binding, "visibility": e.Stages}
		switch kind := kinds[e.Kind]; e.Kind {
		case gpu.Uniforms, gpu.UniformBuffer, gpu.ReadStorage, gpu.Storage:
			list[i]["buffer"] = dictionary{"type": kind, "hasDynamicOffset": e.Kind == gpu.Uniforms}
		case gpu.FilterSampler, gpu.CompareSampler:
			list[i]["sampler"] = dictionary{"type": kind}
		case gpu.StorageTexture:
			list[i]["storageTexture"] = dictionary{"access": kind, "format": formats[e.Format], "viewDimension": dimensions[e.Volume]}
		default:
			list[i]["texture"] = dictionary{"sampleType": kind, "multisampled": e.Multisampled, "viewDimension": dimensions[e.Volume]}
		}
	}
	return b.create("createBindGroupLayout", dictionary{"label": label, "entries": list})
}

func (b *Backend) CreateGroup(label string, layout gpu.Handle, members []gpu.Member) (gpu.Handle, error) {
	list, uses := make([]dictionary, len(members)), make([]gpu.Handle, len(members))
	for i, m := range members {
		uses[i] = cmp.Or(m.Buffer, m.View, m.Sampler)
		resource := reference(uses[i])
		if m.Buffer != 0 {
			resource = dictionary{"buffer": resource, "offset": m.Offset, "size": m.Size}
		}
		list[i] = dictionary{"binding": m.Binding, "resource": resource}
	}
	return b.create("createBindGroup", dictionary{"label": label, "layout": reference(layout), "entries": list}, uses...)
}

func stage(s *gpu.Shader, entry string) dictionary {
	return dictionary{"module": reference(s.Handle()), "entryPoint": entry}
}

// createPipeline does not wait. The browser compiles all of a frame's new pipelines at once, and Submit waits for them.
func (b *Backend) createPipeline(method string, layouts []*gpu.Layout, descriptor dictionary) (gpu.Handle, gpu.Compile, error) {
	groups := make([]dictionary, len(layouts))
	for i, l := range layouts {
		groups[i] = reference(l.Handle())
	}
	layout, err := b.create("createPipelineLayout", dictionary{"bindGroupLayouts": groups})
	if err != nil {
		return 0, nil, err
	}
	defer b.Release(layout)
	descriptor["layout"], b.compiling = reference(layout), true
	pipeline, err := b.create(method, descriptor)
	return pipeline, nil, err
}

func (b *Backend) CreateComputePipeline(desc gpu.ComputeDesc) (gpu.Handle, gpu.Compile, error) {
	return b.createPipeline("createComputePipelineAsync", desc.Layouts, dictionary{"label": desc.Label, "compute": stage(desc.Shader, desc.Entry)})
}

func (b *Backend) CreateRenderPipeline(desc gpu.RenderDesc) (gpu.Handle, gpu.Compile, error) {
	primitive := dictionary{"topology": topologies[desc.Topology], "cullMode": culls[desc.Cull]}
	if desc.Topology == gpu.TriangleStrip || desc.Topology == gpu.LineStrip {
		primitive["stripIndexFormat"] = "uint32"
	}
	d := dictionary{"label": desc.Label, "vertex": stage(desc.Shader, desc.Vertex), "primitive": primitive, "multisample": dictionary{"count": max(desc.Samples, 1)}}
	if desc.Fragment != "" {
		fragment := stage(desc.Shader, desc.Fragment)
		fragment["targets"], d["fragment"] = targets(desc.Targets), fragment
	}
	if depth := desc.Depth; depth != nil {
		state := dictionary{"format": formats[depth.Format], "depthWriteEnabled": depth.Write, "depthCompare": comparisons[cmp.Or(depth.Compare, gpu.Less)]}
		if desc.Topology <= gpu.TriangleStrip { // WebGPU refuses a bias on lines and points.
			state["depthBias"], state["depthBiasSlopeScale"], state["depthBiasClamp"] = depth.Bias, depth.BiasSlope, depth.BiasClamp
		}
		d["depthStencil"] = state
	}
	return b.createPipeline("createRenderPipelineAsync", desc.Layouts, d)
}

func targets(targets []gpu.Target) []dictionary {
	component := func(c gpu.BlendComponent) dictionary {
		return dictionary{"operation": operations[cmp.Or(c.Op, gpu.Add)], "srcFactor": factors[c.Src], "dstFactor": factors[c.Dst]}
	}
	list := make([]dictionary, len(targets))
	for i, t := range targets {
		if list[i] = (dictionary{"format": formats[t.Format]}); t.Blend != nil {
			list[i]["blend"] = dictionary{"color": component(t.Blend.Color), "alpha": component(t.Blend.Alpha)}
		}
	}
	return list
}

func (b *Backend) CreateTimestamps(count int) (gpu.Handle, error) {
	return b.create("createQuerySet", dictionary{"type": "timestamp", "count": count})
}
