package render

import "github.com/procgen/procgen/internal/gpu"

const (
	hdrFormat   = gpu.RGBA16Float
	depthFormat = gpu.Depth32Float
)

// target returns a texture to draw into, making it on first need: a picture that has no use for one never pays for it.
// Labels tell apart those that are otherwise alike. After a failure it returns nil, and r.err tells why.
func (r *Renderer) target(desc gpu.TextureDesc) (texture *gpu.Texture) {
	if r.err == nil {
		texture, r.err = r.targets.get(desc, func() (*gpu.Texture, error) { return r.device.NewTexture(desc) })
	}
	return texture
}

// fullTarget returns a target of the picture's size.
func (r *Renderer) fullTarget(p *picture, label string, format gpu.Format, samples int) *gpu.Texture {
	return r.target(gpu.TextureDesc{Label: label, Width: p.Width, Height: p.Height, Format: format, Samples: samples})
}

// cover records a pass of one triangle over a whole target, unless something has failed.
func (r *Renderer) cover(label string, into gpu.ColorAttachment, pipeline *gpu.RenderPipeline, group *gpu.Group, uniforms []byte) {
	if r.err != nil {
		return
	}
	pass := r.device.BeginPass(label, gpu.DepthAttachment{}, into)
	pass.SetPipeline(pipeline)
	pass.SetGroup(0, group, uniforms)
	pass.Draw(3, 1, 0, 0)
	pass.End()
}
