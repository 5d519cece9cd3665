package render

import (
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
	backdrop := r.shadeStage(p, shadowMap)
	color := gpu.ColorAttachment{Texture: r.fullTarget(p, "samples", hdrFormat, p.Samples), Clear: true}
	depth := gpu.DepthAttachment{Texture: r.fullTarget(p, "depth", depthFormat, p.Samples), Clear: true}
	metres, behind := r.noDepth, r.white

	items := slices.DeleteFunc(p.items, func(it item) bool { return !it.visible })
	solids := 0
	for solids < len(items) && items[solids].solid() {
		solids++
	}
	for start, first := 0, true; first || start < len(items); first = false {
		end := passEnd(items, start, first, metres != r.noDepth)
		depth.Discard = end == len(items)
		group := r.sceneGroup(metres, behind, shadowMap)
		if r.err != nil {
			return nil
		}
		pass := r.device.BeginPass("scene", depth, color)
		if first {
			r.drawItems(pass, p, group, items[:solids])
			r.drawStage(pass, p, backdrop)
			start = solids
		}
		r.drawItems(pass, p, group, items[start:end])
		pass.End()

		if metres == r.noDepth && slices.ContainsFunc(items[end:], func(it item) bool { return it.readsDepth() }) {
			metres = r.measureDepth(p, depth.Texture)
		}
		if end < len(items) && items[end].readsColor() {
			behind = r.resolve(p, "behind", color.Texture)
		}
		start, color.Clear, depth.Clear = end, false, false
	}
	if p.Samples == 1 {
		return color.Texture
	}
	return r.resolve(p, "linear", color.Texture)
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
