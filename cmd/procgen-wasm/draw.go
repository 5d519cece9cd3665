//go:build js

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"syscall/js"
	"unsafe"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/engine"
	"github.com/procgen/procgen/internal/render"
	"github.com/procgen/procgen/vec"
)

// chooseView returns the graph's view, or else one that frames its bounds. Unless it is asked to refit, it frames what the
// graph will grow to, as far as that is known.
func (p *player) chooseView(ctx context.Context, r *request) (answer, error) {
	f, err := p.generator.Frame(ctx)
	if err != nil {
		return nil, err
	}
	var view frame.View
	authored, g := f.View != nil, (*engine.Generator)(p.generator)
	animated := p.program.clocked || g.Instance().Stateful() || slices.ContainsFunc(f.Draws, p.program.readsTime)
	if authored {
		view = *f.View
	} else {
		box, err := g.Bounds(ctx)
		if err != nil {
			return nil, err
		}
		if published := p.program.published.Bounds; !r.Refit && published != nil {
			box = box.Union(*published)
		} else if !r.Refit && g.Instance().Stateful() {
			box = box.Union(vec.Box{Min: vec.Vec3{-1.5, 0, -1.5}, Max: vec.Vec3{1.5, 3, 1.5}})
		}
		view = procgen.FitView(box, float32(r.Width)/float32(r.Height))
	}
	return map[string]any{"view": describeView(view), "authored": authored, "animated": animated}, nil
}

func describeView(v frame.View) map[string]any {
	return map[string]any{"eye": v.Eye, "target": v.Target, "fieldOfView": cmp.Or(v.FieldOfView, render.DefaultFieldOfView), "orthoHeight": v.OrthoHeight}
}

// render draws the generator with procgen's renderer. It returns the handle of the image's texture view, and the view that it drew.
func (p *player) render(ctx context.Context, r *request) (_ answer, err error) {
	if p.renderer == nil {
		if p.renderer, err = (*engine.Engine)(p.engine).NewRenderer(); err != nil {
			return nil, err
		}
	}
	f, err := p.generator.Frame(ctx)
	if err != nil {
		return nil, err
	}
	view := cmp.Or(r.View, f.View)
	if view == nil {
		return nil, errors.New("the graph has no view, and none was given")
	}
	if err := p.renderer.Draw(render.Options{Width: r.Width, Height: r.Height, View: view}, f); err != nil {
		return nil, err
	}
	return map[string]any{"texture": p.renderer.Finished().Handle(), "view": describeView(*view)}, nil
}

// pixels returns the image that was last rendered.
func (p *player) pixels() (answer, error) {
	if p.renderer == nil {
		return nil, errors.New("no image has been drawn")
	}
	image, err := p.renderer.Image()
	if err != nil {
		return nil, err
	}
	pixels := js.Global().Get("Uint8Array").New(len(image.Pix))
	js.CopyBytesToJS(pixels, image.Pix)
	return pixels, nil
}

// pack returns the address of the draw calls for WebGL 2, as words that src/webgl/calls.ts reads. They last until the next pack.
func (p *player) pack(r *request) (_ answer, err error) {
	p.calls = nil
	if len(p.frames) > 0 {
		stage := p.frames[0].Stage
		if r.Stage != nil {
			err = json.Unmarshal(r.Stage, &stage)
		}
		if err == nil {
			options := procgen.RenderOptions{Width: r.Width, Height: r.Height, Camera: r.Camera, Lights: r.Lights, Stage: &stage}
			p.calls, err = p.packer.Pack(context.Background(), options, p.frames...)
		}
		if err != nil {
			return nil, err
		}
	}
	w := append(words(p.words[:0]), uint32(len(p.calls)))
	for i := range p.calls {
		w = w.call(&p.calls[i])
	}
	p.words = w
	return js.ValueOf(address(unsafe.SliceData(w))), nil
}

// words refer to texts and data by their addresses in the module's memory.
type words []uint32

func address[T any](p *T) uint32 { return uint32(uintptr(unsafe.Pointer(p))) }

func (w words) text(s string) words { return append(w, address(unsafe.StringData(s)), uint32(len(s))) }

func (w words) version(v uint64) words { return append(w, uint32(v), uint32(v>>32)) }

func (w words) flags(flags ...bool) words {
	var word uint32
	for i, set := range flags {
		if set {
			word |= 1 << i
		}
	}
	return append(w, word)
}

func (w words) call(c *frame.Call) words {
	w = w.version(c.Version).text(c.Vertex).text(c.Fragment).text(string(c.Cull))
	w = append(w.flags(c.Lines, c.DepthWrite, c.ReadsDepth, c.ReadsColor, c.Blend != nil), uint32(c.Vertices), uint32(c.Instances))
	if b := c.Blend; b != nil {
		w = w.text(b.Color[0]).text(b.Color[1]).text(b.Alpha[0]).text(b.Alpha[1])
	}
	w = append(w, uint32(len(c.Bindings)))
	for i := range c.Bindings {
		b := &c.Bindings[i]
		w = w.text(b.Name).text(string(b.Kind)).text(string(b.Sampler)).version(b.Version).flags(b.Texture != nil && !b.Texture.Linear)
		w = append(w, uint32(b.Width), uint32(b.Height), address(unsafe.SliceData(b.Data)), uint32(len(b.Data)))
	}
	return w
}
