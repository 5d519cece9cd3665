package editor

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/jpeg"
	"math"
	"time"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/render"
	"github.com/procgen/procgen/vec"
)

const (
	imageBudget = 70 * time.Millisecond // for an image that is soon replaced
	maxPixels   = 2560 * 1440
)

// A quality is a fraction of the page's width and height, and the samples in a pixel.
type quality struct {
	scale   float64
	samples int
}

// qualities each take about half the time of the one before.
var qualities = []quality{{1, 4}, {1, 1}, {0.7, 1}, {0.5, 1}, {0.35, 1}}

// An imager renders a player to a JPEG, at the best quality that keeps the preview responsive.
type imager struct {
	engine   *procgen.Engine
	renderer *procgen.Renderer
	restyler restyler
	level    int  // an index of qualities, for images that are not final
	pressure int  // how many images in a row were too slow; negative if they were fast
	animated bool // a material of the last image reads the time

	fitted    frame.View
	fittedFor framing
	fittedAny bool            // something was drawn then
	timed     map[uint64]bool // whether a shader, by its version, reads the time
}

// A framing holds the settings whose change makes the camera frame the bounds again.
type framing struct {
	graph, solo string
	fit         int
}

func (p *imager) close() {
	if p.renderer != nil {
		p.renderer.Close()
	}
}

func (p *imager) render(ctx context.Context, of *player, w previewRequest, final bool) (about previewImage, _ []byte, err error) {
	f, err := of.Frame(ctx)
	if err != nil {
		return about, nil, err
	}
	view, err := p.view(ctx, of, f, w)
	if err == nil && p.renderer == nil {
		p.level = 1
		p.renderer, err = p.engine.NewRenderer()
	}
	if err == nil {
		f, err = of.Frame(ctx) // framing invalidates the first frame
	}
	var key *legend
	if err == nil {
		f, key, err = p.restyler.restyle(ctx, of, f, w.viewport)
	}
	if err == nil {
		err = p.engine.Wait() // so that simulating is not timed as drawing
	}
	if err != nil {
		return about, nil, err
	}
	q, compression := qualities[p.level], 80
	if final {
		q, compression = qualities[0], 95
	}
	scale := q.scale * min(1, math.Sqrt(maxPixels/(float64(w.Width)*float64(w.Height))))
	side := func(pixels int) int { return int(min(max(float64(pixels)*scale, 1), render.MaxSide)) }
	about = previewImage{f.LoopTime, f.Time, side(w.Width), side(w.Height), final, camera(view), key}

	began, compiles := time.Now(), p.engine.Stats().ShaderCompiles
	if err := p.renderer.Draw(procgen.RenderOptions{Width: about.Width, Height: about.Height, View: &view, Samples: q.samples, Raw: w.Mode != ""}, f); err != nil {
		return about, nil, err
	}
	drawn, err := p.renderer.Image()
	if err != nil {
		return about, nil, err
	}
	var data bytes.Buffer
	err = jpeg.Encode(&data, (*image.RGBA)(drawn), &jpeg.Options{Quality: compression}) // it is opaque, and the encoder is quick for RGBA
	if !final && compiles == p.engine.Stats().ShaderCompiles {
		p.adapt(time.Since(began))
	}
	p.noteAnimation(f)
	return about, data.Bytes(), err
}

// adapt lowers the quality soon after images become slow, and raises it only after many have been fast.
func (p *imager) adapt(took time.Duration) {
	switch {
	case took > imageBudget:
		p.pressure = max(p.pressure, 0) + 1
	case took < imageBudget/3:
		p.pressure = min(p.pressure, 0) - 1
	default:
		p.pressure = 0
	}
	if p.pressure >= 2 {
		p.level, p.pressure = min(p.level+1, len(qualities)-1), 0
	} else if p.pressure <= -20 {
		p.level, p.pressure = max(p.level-1, 0), 0
	}
}

func (p *imager) noteAnimation(f *frame.Frame) {
	known := p.timed
	p.timed, p.animated = map[uint64]bool{}, false
	for _, draw := range f.Draws {
		if draw.Material == nil {
			continue
		}
		shader := draw.Material.Shader
		timed, ok := known[shader.Version]
		timed = timed || !ok && render.ReadsTime(shader)
		p.timed[shader.Version], p.animated = timed, p.animated || timed
	}
}

// view returns the page's camera, or else the graph's, or else a fixed camera that framed the bounds earlier.
func (p *imager) view(ctx context.Context, of *player, f *frame.Frame, w previewRequest) (view frame.View, _ error) {
	switch wanted := (framing{w.Graph, w.Solo, w.Fit}); {
	case w.Camera != nil:
		view = frame.View(*w.Camera)
	case w.Fit == 0 && f.View != nil:
		view = *f.View
	case wanted == p.fittedFor && (p.fittedAny || len(f.Draws)+len(f.Volumes) == 0 || of.in.Stateful()):
		view = p.fitted
	default:
		p.fittedAny = len(f.Draws)+len(f.Volumes) > 0
		box, err := of.Bounds(ctx)
		if err != nil {
			return view, err
		}
		if w.Fit == 0 && of.in.Stateful() || box.Empty() { // a simulation may have only just begun
			box = box.Union(vec.Box{Min: vec.Vec3{-1.5, 0, -1.5}, Max: vec.Vec3{1.5, 3, 1.5}})
		}
		view = procgen.FitView(box, float32(w.Width)/float32(w.Height))
		p.fitted, p.fittedFor = view, wanted
	}
	view.FieldOfView = cmp.Or(view.FieldOfView, render.DefaultFieldOfView)
	return view, nil
}
