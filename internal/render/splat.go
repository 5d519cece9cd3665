package render

import (
	"errors"

	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/material"
)

const (
	// fewestSplats is the number of billboards from which splatting a draw repays its passes over the whole image.
	fewestSplats = 1 << 17
	sumBytes     = 16 // of a pixel in sums.wgsl
	splatBatch   = 64 // PROCGEN_BATCH in splat.wgsl
)

// splatSetup is what a renderer needs to splat: to run an additive material in a compute pass, and sum its light with atomics.
// Each kernel has a layout of its own, which keeps both within eight storage buffers.
type splatSetup struct {
	fewest int // 0 if the adapter cannot splat

	addLayouts             [2]*gpu.Layout // for one sample, and for four
	listLayout, sumsLayout *gpu.Layout
}

func newSplatSetup(d *gpu.Device, layout func(string, ...gpu.Entry) *gpu.Layout) (s splatSetup) {
	if !d.Limits().Subgroups {
		return s
	}
	s.fewest = fewestSplats
	job := gpu.Entry{Kind: gpu.Uniforms, Size: sizeOf[splatJob]()}
	storage := func(binding int, kind gpu.Kind) gpu.Entry {
		return gpu.Entry{Binding: binding, Kind: kind, Stages: gpu.Compute}
	}
	for i := range s.addLayouts {
		s.addLayouts[i] = layout("splat", job, storage(1, gpu.ReadStorage), storage(2, gpu.Storage), storage(3, gpu.Storage),
			gpu.Entry{Binding: 6, Kind: gpu.DepthTexture, Multisampled: i > 0})
	}
	s.listLayout = layout("large billboards", job, storage(3, gpu.Storage), storage(4, gpu.Storage), storage(5, gpu.Storage))
	s.sumsLayout = layout("splat sums", gpu.Entry{Kind: gpu.Uniforms, Size: 16}, gpu.Entry{Kind: gpu.ReadStorage, Stages: gpu.Fragment})
	return s
}

// suits reports whether so many billboards of a material are worth splatting.
func (s *splatSetup) suits(m *material.Material, count int) bool {
	return s.fewest > 0 && count >= s.fewest && m.Blend == material.Additive && !m.DepthWrite
}

// splatKernels are a material compiled for splatting. add sums the small billboards, and list lists the others for the rasteriser.
// Both are nil if the material cannot run in a compute pass.
type splatKernels struct{ add, list *gpu.ComputePipeline }

func (k *splatKernels) Release() {
	k.add.Release()
	k.list.Release()
}

// planSplats chooses the items to splat: great numbers of additive billboards, whose order cannot matter.
func (r *Renderer) planSplats(p *drawing, items []item) {
	if p.RasterOnly || r.volumes.present() || r.splats.fewest == 0 || sumBytes*p.Width*p.Height > r.device.Limits().BufferSize {
		return
	}
	for i := range items {
		it := &items[i]
		billboards := it.Instances != nil && it.merged == nil && it.interleaving == nil && it.mesh.shape == triangles &&
			(it.uniforms.Corners == 3 || it.uniforms.Corners == 6) && it.instances == 1
		if r.err != nil || !billboards || !r.splats.suits(it.material, it.Instances.Count) {
			continue
		}
		var kernels *splatKernels
		kernels, r.err = r.splatKernels(it.program, p.Samples)
		if r.err == nil && kernels.add != nil {
			it.splat = kernels
		}
	}
}

func (r *Renderer) splatKernels(p *program, samples int) (*splatKernels, error) {
	return share(r.device, &p.splats, samples, p, func() (*splatKernels, error) { return r.compileSplats(p, samples) })
}

func (r *Renderer) compileSplats(program *program, samples int) (*splatKernels, error) {
	s, k := program.source, &splatKernels{}
	code, possible := forQuads(samplesHead(samples)+wgslFile("sums")+materialSupport(s, program.traits, variant{shape: triangles, blend: material.Additive}), s.Code)
	if !possible {
		return k, nil
	}
	module, err := r.device.NewShader(s.Name, wgslFile("subgroups", "splat", "triangle")+code)
	if _, rejected := errors.AsType[*gpu.ShaderError](err); rejected {
		return k, nil // The material has compiled for the rasteriser, so it only uses something that a compute shader may not.
	} else if err != nil {
		return k, err
	}
	defer module.Release()
	pipeline := func(label, entry string, layout *gpu.Layout) (*gpu.ComputePipeline, error) {
		return r.device.NewComputePipeline(gpu.ComputeDesc{
			Label: label + s.Name, Shader: module, Entry: entry, Layouts: []*gpu.Layout{r.sceneLayout, r.drawLayout, program.layout, layout},
		})
	}
	if k.add, err = pipeline("splat: ", "procgen_add_small", r.splats.addLayouts[samples/4]); err == nil {
		k.list, err = pipeline("list large billboards: ", "procgen_list_large", r.splats.listLayout)
	}
	if err != nil {
		k.Release()
	}
	return k, err
}

// splatJob is procgen_Job in triangle.wgsl.
type splatJob struct {
	Corners, Indirect uint32
	Culled, Leeway    float32
	Words             uint32
	_                 [3]uint32
}

var culledSigns = map[material.Cull]float32{material.CullBack: 1, material.CullFront: -1}

// splat returns the summed light of an item's small billboards, and leaves the item to draw the others.
func (r *Renderer) splat(p *drawing, it *item, scene *gpu.Group, depth *gpu.Texture) *gpu.Buffer {
	count := it.Instances.Count
	batches := groupsOf(count, 32*splatBatch)
	words := batches * splatBatch
	job := splatJob{Corners: uint32(it.corners), Culled: culledSigns[it.material.Cull], Leeway: 1 - 2*indicator(p.yields(it)), Words: uint32(words)}
	live := r.nothing
	if it.arguments != nil {
		live, job.Indirect = it.arguments, 1
	}
	sums, marks := r.zeroed("splat sums", sumBytes*p.Width*p.Height), r.zeroed("splat marks", 4*(words+batches))
	large, arguments := r.buffer("large billboards", 4*count), r.zeroed("large billboards' arguments", 16)
	add, list := r.group(r.splats.addLayouts[p.Samples/4], live, sums, marks, depth), r.group(r.splats.listLayout, marks, large, arguments)
	if r.err != nil {
		return nil
	}
	p.scene.setFrame(it.frame)
	r.bytes = resize(r.bytes, it.program.props.Size)
	it.program.props.Pack(r.bytes, it.material.Values)
	binds := [...]gpu.Bind{
		scene.With(gpu.BytesOf(&p.scene)), it.group.With(gpu.BytesOf(&it.uniforms)), it.textures.With(r.bytes), add.With(gpu.BytesOf(&job)),
	}
	it.splat.add.Dispatch(4*count, binds[:]...)
	binds[3].Group = list
	it.splat.list.DispatchGroups(batches, 1, 1, binds[:]...)
	it.arguments, it.uniforms.OrderStep = arguments, 1
	it.group = r.group(r.drawLayout, it.mesh.vertices.Buffer, it.mesh.indices.Buffer, it.records, large)
	return sums
}

func (r *Renderer) sumsPipeline(samples int) *gpu.RenderPipeline {
	return r.screenPipeline(screenKey{"add_splats", samples}, func() (string, gpu.RenderDesc) {
		return wgslFile("finite", "sums", "splats"), gpu.RenderDesc{
			Vertex: "cover", Layouts: []*gpu.Layout{r.splats.sumsLayout}, Samples: samples,
			Targets: []gpu.Target{{Format: hdrFormat, Blend: &gpu.Blend{Color: gpu.BlendComponent{Src: gpu.One, Dst: gpu.One}, Alpha: keep}}},
			Depth:   &gpu.Depth{Format: depthFormat, Compare: gpu.Always},
		}
	})
}

// drawSplats adds summed light to the image, if there is any.
func (r *Renderer) drawSplats(pass *gpu.RenderPass, p *drawing, sums *gpu.Buffer) {
	if sums == nil {
		return
	}
	pipeline := r.sumsPipeline(p.Samples)
	if group, width := r.group(r.splats.sumsLayout, sums), uint32(p.Width); r.err == nil {
		pass.SetPipeline(pipeline)
		pass.SetGroup(0, group, gpu.BytesOf(&width))
		pass.Draw(3, 1, 0, 0)
	}
}

// buffer returns a buffer of at least size bytes that all draws share. After a failure it returns nil, and r.err holds the cause.
func (r *Renderer) buffer(label string, size int) *gpu.Buffer {
	held, _ := r.scratch.get(label, func() (*store, error) { return &store{}, nil })
	if r.err == nil {
		r.err = held.reserve(r.device, label, size)
	}
	if r.err != nil {
		return nil
	}
	return held.Buffer
}

// zeroed is buffer, with those bytes cleared.
func (r *Renderer) zeroed(label string, size int) *gpu.Buffer {
	buffer := r.buffer(label, size)
	if buffer != nil {
		buffer.Clear(0, size)
	}
	return buffer
}
