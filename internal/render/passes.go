package render

import (
	"fmt"
	"slices"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// planShadows fits the shadow map, and keeps as casters only the items that reach it. No map is drawn that nothing would read.
func (p *picture) planShadows() {
	wanted := p.ground || slices.ContainsFunc(p.items, func(it item) bool { return it.visible && it.program.lit })
	sun := sunDirection(&p.stage)
	wanted = wanted && sun != vec.Vec3{} && vec.Vec3(p.stage.SunColor[:]) != vec.Vec3{}
	casters, complete := vec.EmptyBox(), true
	for i := range p.items {
		if it := &p.items[i]; it.casts && it.bounded {
			casters = casters.Union(it.bounds)
		} else if it.casts {
			complete = false
		}
	}
	p.shadowSide = 1024
	if p.Height > 540 {
		p.shadowSide = 2048
	}
	fit := fitShadows(&p.camera, sun, casters, complete, p.shadowSide)
	near, far := fit.camera(0), fit.camera(fit.count-1)
	for i := range p.items {
		it := &p.items[i]
		if it.casts = it.casts && wanted && (!it.bounded || near.sees(it.bounds) || far.sees(it.bounds)); it.casts {
			p.shadows = fit
		}
	}
}

// drawShadows returns the shadow map.
func (r *Renderer) drawShadows(p *picture) *gpu.Texture {
	side := p.shadowSide
	if p.shadows.count == 0 {
		return r.noShadow
	}
	shadowMap := r.target(gpu.TextureDesc{Label: "shadow map", Width: len(p.shadows.cascades) * side, Height: side, Format: depthFormat})
	group := r.sceneGroup(r.noDepth, r.white, r.noShadow)
	if r.err != nil {
		return nil
	}
	pass := r.device.BeginPass("shadows", gpu.DepthAttachment{Texture: shadowMap, Clear: true})
	scene := sceneUniforms{sceneBlock: p.scene.sceneBlock}
	scene.ShadowPass = 1
	for k := range p.shadows.count {
		sun := p.shadows.camera(k)
		scene.setCamera(&sun, side, side)
		pass.SetViewport(k*side, 0, side, side)
		for i := range p.items {
			if it := &p.items[i]; it.casts && (!it.bounded || sun.sees(it.bounds)) {
				scene.setFrame(it.frame)
				pass.SetPipeline(it.caster)
				pass.SetGroup(0, group, gpu.BytesOf(&scene))
				r.draw(pass, it)
			}
		}
	}
	pass.End()
	return shadowMap
}

func (r *Renderer) sceneGroup(depth, behind, shadowMap *gpu.Texture) *gpu.Group {
	return r.group(r.sceneLayout, r.lights.Buffer, depth, behind, r.repeat, r.clamp, shadowMap, r.compare)
}

// drawScene draws the solid items, the stage and the rest, and returns the linear picture. It takes one pass,
// but for a break wherever an item must read what has been drawn before it.
func (r *Renderer) drawScene(p *picture, shadowMap *gpu.Texture) *gpu.Texture {
	linear := r.fullTarget(p, "linear", hdrFormat, 1)
	color := gpu.ColorAttachment{Texture: linear, Clear: true}
	if p.Samples > 1 {
		color.Texture = r.fullTarget(p, "samples", hdrFormat, p.Samples)
	}
	depth := gpu.DepthAttachment{Texture: r.fullTarget(p, "depth", depthFormat, p.Samples), Clear: true}
	metres, behind := r.noDepth, r.white

	items := slices.DeleteFunc(p.items, func(it item) bool { return !it.visible })
	solids := 0
	for solids < len(items) && items[solids].solid() {
		solids++
	}
	for start, first := 0, true; first || start < len(items); first = false {
		end := passEnd(items, start, first, metres != r.noDepth)
		last := end == len(items)
		snapshot := !last && items[end].readsColor()
		color.Resolve, color.Discard, depth.Discard = nil, last && p.Samples > 1, last
		if p.Samples > 1 && (last || snapshot) {
			color.Resolve = linear
		}
		group := r.sceneGroup(metres, behind, shadowMap)
		if r.err != nil {
			return nil
		}
		pass := r.device.BeginPass("scene", depth, color)
		if first {
			r.drawItems(pass, p, group, items[:solids])
			r.drawStage(pass, p, group)
			start = solids
		}
		r.drawItems(pass, p, group, items[start:end])
		pass.End()

		if metres == r.noDepth && slices.ContainsFunc(items[end:], func(it item) bool { return it.readsDepth() }) {
			metres = r.measureDepth(p, depth.Texture)
		}
		if snapshot {
			if behind = r.fullTarget(p, "behind", hdrFormat, 1); r.err == nil {
				behind.CopyFrom(linear)
			}
		}
		start, color.Clear, depth.Clear = end, false, false
	}
	return linear
}

// passEnd returns the first item from start on that needs a fresh copy of the depth or the colour.
// Distortions that follow one another share a copy.
func passEnd(items []item, start int, first, haveDepth bool) int {
	for i := start; i < len(items); i++ {
		if i == start && !first {
			continue
		}
		it := &items[i]
		shares := i > start && it.material.Blend == material.Distortion && items[i-1].material.Blend == material.Distortion
		if it.readsDepth() && !haveDepth || it.readsColor() && !shares {
			return i
		}
	}
	return len(items)
}

func (r *Renderer) drawItems(pass *gpu.RenderPass, p *picture, group *gpu.Group, items []item) {
	var bound *frame.Frame
	for i := range items {
		it := &items[i]
		pass.SetPipeline(it.pipeline)
		if it.frame != bound {
			bound = it.frame
			p.scene.setFrame(bound)
			pass.SetGroup(0, group, gpu.BytesOf(&p.scene))
		}
		r.draw(pass, it)
	}
}

// stageUniforms is Stage in stage.wgsl.
type stageUniforms struct {
	GroundDepth                   vec.Vec3
	GroundHeight, Roughness, Melt float32
	_                             vec.Vec2
}

// drawStage fills what the solid items have left with the floor and the sky.
func (r *Renderer) drawStage(pass *gpu.RenderPass, p *picture, scene *gpu.Group) {
	if p.Raw || p.Transparent {
		return
	}
	above := p.camera.eye[1] - p.stage.GroundHeight
	stage := stageUniforms{
		GroundDepth: p.groundDepth, GroundHeight: p.stage.GroundHeight, Roughness: p.stage.GroundRoughness,
		Melt: max(3*p.camera.focus, 6*above),
	}
	for _, part := range [...]string{"ground", "sky"} {
		if part == "ground" && !p.ground {
			continue
		}
		pipeline := r.screenPipeline(screenKey{part + "_fragment", p.Samples}, func() (string, gpu.RenderDesc) {
			return wgsl("finite", "prelude", "lighting", "stage"), gpu.RenderDesc{
				Vertex: part + "_vertex", Layouts: []*gpu.Layout{r.sceneLayout, r.stageLayout}, Samples: p.Samples,
				Targets: []gpu.Target{{Format: hdrFormat}},
				Depth:   &gpu.Depth{Format: depthFormat, Write: part == "ground", Compare: gpu.GreaterEqual},
			}
		})
		if group := r.group(r.stageLayout); r.err == nil {
			pass.SetPipeline(pipeline)
			pass.SetGroup(0, scene, gpu.BytesOf(&p.scene))
			pass.SetGroup(1, group, gpu.BytesOf(&stage))
			pass.Draw(3, 1, 0, 0)
		}
	}
}

// measureDepth returns the depth buffer as metres ahead of the camera.
func (r *Renderer) measureDepth(p *picture, depth *gpu.Texture) *gpu.Texture {
	layout, kind := r.depthLayout, "texture_depth_2d"
	if p.Samples > 1 {
		layout, kind = r.sampledDepthLayout, "texture_depth_multisampled_2d"
	}
	pipeline := r.screenPipeline(screenKey{"metres", p.Samples}, func() (string, gpu.RenderDesc) {
		return fmt.Sprintf("alias Depth = %s;\nconst SAMPLES = %d;\n", kind, p.Samples) + wgsl("finite", "depth"),
			gpu.RenderDesc{Vertex: "cover", Layouts: []*gpu.Layout{layout}, Targets: []gpu.Target{{Format: gpu.R32Float}}}
	})
	lens := vec.Vec4{p.camera.near} // Lens in depth.wgsl
	if p.camera.orthographic {
		lens = vec.Vec4{-p.camera.far, p.camera.far, 1}
	}
	metres := r.fullTarget(p, "metres", gpu.R32Float, 1)
	r.cover("scene depth", gpu.ColorAttachment{Texture: metres, Clear: true}, pipeline, r.group(layout, depth), gpu.BytesOf(&lens))
	return metres
}
