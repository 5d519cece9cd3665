package render

import (
	"slices"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// planShadows fits the shadow map, and keeps as casters only the items that reach it. No map is drawn that nothing would read.
func (p *drawing) planShadows(volumes bool) {
	wanted := p.ground || volumes || slices.ContainsFunc(p.items, func(it item) bool { return it.visible && it.program.lit })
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
func (r *Renderer) drawShadows(p *drawing) *gpu.Texture {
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
		// A viewport would do the same, but setting one allocates.
		width := 1 / float32(len(p.shadows.cascades))
		scene.Tile = vec.Vec2{1 - width, width*float32(2*k+1) - 1}
		pass.SetScissor(k*side, 0, side, side)
		for i := range p.items {
			if it := &p.items[i]; it.casts && (!it.bounded || sun.sees(it.bounds)) {
				scene.setFrame(it.frame)
				pass.SetPipeline(it.caster)
				pass.SetGroup(0, group, gpu.BytesOf(&scene))
				r.draw(pass, it)
			}
		}
	}
	r.end(pass)
	return shadowMap
}

func (r *Renderer) sceneGroup(depth, behind, shadowMap *gpu.Texture) *gpu.Group {
	return r.group(r.sceneLayout, r.lights.Buffer, depth, behind, r.repeat, r.clamp, shadowMap, r.compare)
}

// drawScene draws the opaque items, the stage and the rest, and returns the linear image.
func (r *Renderer) drawScene(p *drawing, shadowMap *gpu.Texture) *gpu.Texture {
	r.lightVolumes(p, shadowMap)
	s := surface{
		color: r.fullTarget(p, "samples", hdrFormat, p.Samples), depth: r.fullTarget(p, "depth", depthFormat, p.Samples),
		backdrop: r.shadeStage(p, shadowMap), metres: r.noDepth, behind: r.white, shadowMap: shadowMap,
	}
	items := slices.DeleteFunc(p.items, func(it item) bool { return !it.visible })
	solids := 0
	for solids < len(items) && items[solids].solid() {
		solids++
	}
	r.planSplats(p, items)
	r.rasterize(p, &s, items[:solids], items[solids:])
	linear := s.color
	if p.Samples > 1 {
		linear = r.resolve(p, "linear", s.color)
	}
	r.watchLoops(items, linear)
	return linear
}

// A surface is the textures of a scene that is being drawn.
type surface struct {
	color, depth              *gpu.Texture
	backdrop                  *gpu.Texture // nil if there is none
	metres, behind, shadowMap *gpu.Texture // what materials read
}

// rasterize takes one pass, but for a break wherever an item must read what has been drawn before it.
func (r *Renderer) rasterize(p *drawing, s *surface, solids, rest []item) {
	color, depth := gpu.ColorAttachment{Texture: s.color, Clear: true}, gpu.DepthAttachment{Texture: s.depth, Clear: true}
	for start, first := 0, true; first || start < len(rest); first = false {
		end := passEnd(rest, start, first, s.metres != r.noDepth)
		marches := first && r.volumes.visible()
		if marches {
			end = 0
		}
		depth.Discard = end == len(rest) && !marches
		group := r.litGroup(s.metres, s.behind, s.shadowMap)
		var sums *gpu.Buffer
		if !first && rest[start].splat != nil {
			sums = r.splat(p, &rest[start], group, s.depth)
		}
		if r.err != nil {
			return
		}
		pass := r.device.BeginPass("scene", depth, color)
		if first {
			r.copyHost(pass, p)
			r.drawItems(pass, p, group, solids)
			r.drawStage(pass, p, s.backdrop)
		}
		r.drawSplats(pass, p, sums)
		r.drawItems(pass, p, group, rest[start:end])
		r.end(pass)

		if marches {
			r.drawVolumes(p, s, len(rest) > 0)
		}
		if s.metres == r.noDepth && slices.ContainsFunc(rest[end:], func(it item) bool { return it.readsDepth() }) {
			s.metres = r.measureDepth(p, s.depth)
		}
		if end < len(rest) && rest[end].readsColor() {
			s.behind = r.resolve(p, "behind", s.color)
		}
		start, color.Clear, depth.Clear = end, false, false
	}
}

// passEnd returns the first item from start on that needs the depth buffer, or a fresh copy of the depth or the colour.
func passEnd(items []item, start int, first, haveDepth bool) int {
	for i := start; i < len(items); i++ {
		if i == start && !first {
			continue
		}
		it := &items[i]
		if it.splat != nil || it.readsDepth() && !haveDepth || needsCopy(items[start:], i-start) {
			return i
		}
	}
	return len(items)
}

// needsCopy reports whether item i needs a fresh copy of the colour. Distortions that follow one another share one.
func needsCopy(items []item, i int) bool {
	shares := i > 0 && items[i].material.Blend == material.Distortion && items[i-1].material.Blend == material.Distortion
	return items[i].readsColor() && !shares
}

func (r *Renderer) drawItems(pass *gpu.RenderPass, p *drawing, group *gpu.Group, items []item) {
	var bound *frame.Frame
	for i := range items {
		it := &items[i]
		pass.SetPipeline(it.pipeline)
		if it.frame != bound {
			bound = it.frame
			p.scene.setFrame(bound)
			pass.SetGroup(0, group, gpu.BytesOf(&p.scene))
		}
		if it.interleaving == nil {
			r.draw(pass, it)
		} else if it.drawsAll {
			r.drawInterleaved(pass, it.interleaving)
		}
	}
}
