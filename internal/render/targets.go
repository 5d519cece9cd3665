package render

import "github.com/procgen/procgen/internal/gpu"

const (
	hdrFormat   = gpu.RGBA16Float
	depthFormat = gpu.Depth32Float
)

// target returns a texture to draw into, making it on first need: an image that has no use for one never pays for it.
// Labels tell apart those that are otherwise alike. After a failure it returns nil, and r.err holds the cause.
func (r *Renderer) target(desc gpu.TextureDesc) (texture *gpu.Texture) {
	if r.err == nil {
		texture, r.err = r.targets.get(desc, func() (*gpu.Texture, error) { return r.device.NewTexture(desc) })
	}
	return texture
}

// fullTarget returns a target of the image's size.
func (r *Renderer) fullTarget(p *drawing, label string, format gpu.Format, samples int) *gpu.Texture {
	return r.target(gpu.TextureDesc{Label: label, Width: p.Width, Height: p.Height, Format: format, Samples: samples})
}

// canvas returns a target of the image's size for a compute pass to write.
func (r *Renderer) canvas(p *drawing, label string, format gpu.Format) *gpu.Texture {
	return r.target(gpu.TextureDesc{Label: label, Width: p.Width, Height: p.Height, Format: format, Storage: true})
}

// written is the layout entry of a canvas.
func written(format gpu.Format) gpu.Entry {
	return gpu.Entry{Kind: gpu.StorageTexture, Format: format, Stages: gpu.Compute}
}

// groupsOf returns how many groups of a size hold n things.
func groupsOf(n, size int) int { return (n + size - 1) / size }

// A paintKey names a kernel of the engine's own that has a thread for each texel. Such work is kept out of
// fragment shaders, which some GPUs run on a small part of their cores.
type paintKey struct {
	label   string
	samples int
}

// paint records such a kernel over a target, compiling it on first need, unless something has failed.
func (r *Renderer) paint(key paintKey, into *gpu.Texture, describe func() (source string, layouts []*gpu.Layout), binds ...gpu.Bind) {
	if pipeline := r.painter(key, "main", describe); r.err == nil && !r.dry {
		const side = 8 // of a workgroup
		pipeline.DispatchGroups(groupsOf(into.Desc().Width, side), groupsOf(into.Desc().Height, side), 1, binds...)
	}
}

// end records a render pass, unless the renderer is dry.
func (r *Renderer) end(pass *gpu.RenderPass) {
	if !r.dry {
		pass.End()
	}
}

// painter returns such a kernel. After a failure it returns nil, and r.err holds the cause.
func (r *Renderer) painter(key paintKey, entry string, describe func() (source string, layouts []*gpu.Layout)) (pipeline *gpu.ComputePipeline) {
	if r.err != nil {
		return nil
	}
	pipeline, r.err = share(r.device, &r.painters, key, nil, func() (*gpu.ComputePipeline, error) {
		source, layouts := describe()
		module, err := r.device.NewShader(key.label, source)
		if err != nil {
			return nil, err
		}
		defer module.Release()
		return r.device.NewComputePipeline(gpu.ComputeDesc{Label: key.label, Shader: module, Entry: entry, Layouts: layouts})
	})
	return pipeline
}
