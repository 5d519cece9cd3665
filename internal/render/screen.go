package render

import (
	"fmt"

	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/vec"
)

// stageUniforms is Stage in stage.wgsl.
type stageUniforms struct {
	GroundDepth                   vec.Vec3
	GroundHeight, Roughness, Melt float32
	_                             vec.Vec2
}

// shadeStage returns an image of the floor and the sky alone, or nil if there are none.
func (r *Renderer) shadeStage(p *drawing, shadowMap *gpu.Texture) *gpu.Texture {
	if p.Raw || p.Transparent {
		return nil
	}
	above := p.camera.eye[1] - p.stage.GroundHeight
	stage := stageUniforms{GroundHeight: p.stage.GroundHeight, Roughness: p.stage.GroundRoughness, Melt: max(3*p.camera.focus, 6*above)}
	if p.ground {
		stage.GroundDepth = p.groundDepth
	}
	backdrop := r.canvas(p, "backdrop", hdrFormat)
	label, volumes := "stage", r.volumes.present()
	if volumes {
		label = "stage with volumes"
	}
	r.paint(paintKey{label: label}, backdrop, func() (string, []*gpu.Layout) {
		source := wgslFile("finite", "prelude", "lighting", "rays", "stage")
		if volumes {
			source = withVolumeShadows(source)
		}
		return source, []*gpu.Layout{r.litLayout(volumes), r.stageLayout}
	}, r.litGroup(r.noDepth, r.white, shadowMap).With(gpu.BytesOf(&p.scene)), r.group(r.stageLayout, backdrop).With(gpu.BytesOf(&stage)))
	return backdrop
}

// drawStage fills what the opaque items have left with the floor and the sky.
func (r *Renderer) drawStage(pass *gpu.RenderPass, p *drawing, backdrop *gpu.Texture) {
	if backdrop == nil {
		return
	}
	pipeline := r.screenPipeline(screenKey{"copy_backdrop", p.Samples}, func() (string, gpu.RenderDesc) {
		return wgslFile("finite", "backdrop"), gpu.RenderDesc{
			Vertex: "cover", Layouts: []*gpu.Layout{r.backdropLayout}, Samples: p.Samples,
			Targets: []gpu.Target{{Format: hdrFormat}},
			Depth:   &gpu.Depth{Format: depthFormat, Write: true, Compare: gpu.GreaterEqual},
		}
	})
	group := r.group(r.backdropLayout, backdrop)
	if r.err != nil {
		return
	}
	pass.SetPipeline(pipeline)
	if p.ground {
		pass.SetGroup(0, group, gpu.BytesOf(&p.groundDepth))
		pass.Draw(3, 1, 0, 0)
	}
	pass.SetGroup(0, group, nil) // the sky lies at depth 0
	pass.Draw(3, 1, 0, 0)
}

// samplesHead declares in WGSL what depends on the sample count.
func samplesHead(samples int) string {
	kind := "2d"
	if samples > 1 {
		kind = "multisampled_2d"
	}
	return fmt.Sprintf("alias procgen_Color = texture_%s<f32>;\nalias procgen_Depth = texture_depth_%[1]s;\nconst PROCGEN_SAMPLES = %d;\n", kind, samples)
}

// lens is Lens in depth.wgsl.
func (c *camera) lens() vec.Vec4 {
	if c.orthographic {
		return vec.Vec4{-c.far, c.far, 1}
	}
	return vec.Vec4{c.near}
}

// measureDepth returns the depth buffer as metres ahead of the camera.
func (r *Renderer) measureDepth(p *drawing, depth *gpu.Texture) *gpu.Texture {
	layout, lens := r.depthLayouts[p.Samples/4], p.camera.lens()
	metres := r.canvas(p, "metres", gpu.R32Float)
	r.paint(paintKey{"scene depth", p.Samples}, metres, func() (string, []*gpu.Layout) {
		return samplesHead(p.Samples) + wgslFile("depth"), []*gpu.Layout{layout}
	}, r.group(layout, depth, metres).With(gpu.BytesOf(&lens)))
	return metres
}

// resolve returns a copy of what has been drawn, with one sample a pixel.
func (r *Renderer) resolve(p *drawing, label string, samples *gpu.Texture) *gpu.Texture {
	mean := r.canvas(p, label, hdrFormat)
	if p.Samples > 1 {
		r.paint(paintKey{label: "resolve"}, mean, func() (string, []*gpu.Layout) {
			return wgslFile("resolve"), []*gpu.Layout{r.resolveLayout}
		}, r.group(r.resolveLayout, samples, mean).With(nil))
	} else if r.err == nil {
		mean.CopyFrom(samples)
	}
	return mean
}
