package bake

import (
	"cmp"
	"image"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/formats/picture"
	"github.com/procgen/procgen/internal/render"
	"github.com/procgen/procgen/vec"
)

// A layer is one frame of a pass. It is premultiplied by its fourth channel, so two of them can be mixed.
type layer [][4]float32

// A cell is all that is drawn for one frame. A layer that no pass needs is nil.
type cell struct {
	color    *image.NRGBA // as a screen shows it, with straight alpha
	linear   layer
	emission layer
	surface  layer // see render.DrawSurfaces

	// For six-way lighting: the brightness under light from the right, the top and the back, the same from the left, the bottom
	// and the front, and the sum of the six colours.
	positive, negative, scattered layer
}

func (c *cell) layers() [6]layer {
	return [...]layer{c.linear, c.emission, c.surface, c.positive, c.negative, c.scattered}
}

// probeSun is the strength of the light for the six-way passes. The emission is subtracted from each of them, and under a
// strong light its rounding error matters little.
const probeSun = 16

// capture draws the cells, and closes the loop.
func (j *Job) capture() error {
	book := &j.Book
	return j.Repeat(book.Frames+book.Crossfade, book.Image, func(n int) error {
		past := n - book.Frames
		if past >= book.Crossfade {
			return nil
		}
		c, err := j.drawCell(n)
		switch {
		case err != nil:
			return err
		case past < 0:
			j.cells = append(j.cells, c)
		case past == 0 && j.repeats(c):
			book.Crossfade = 0
		default:
			t := float32(past) / float32(book.Crossfade)
			j.cells[past].mix(c, 1-t*t*(3-2*t))
		}
		return nil
	})
}

func (j *Job) drawCell(n int) (c cell, err error) {
	frames, view, err := j.Frames(n)
	if err != nil {
		return c, err
	}
	lens, err := render.NewLens(view)
	if err != nil {
		return c, err
	}
	options := render.Options{Width: j.Book.FrameWidth, Height: j.Book.FrameHeight, View: &view, Raw: j.Raw, Transparent: !j.Opaque, FadeBloom: !j.Opaque}
	if j.window != nil {
		options.Camera = lens.Crop(*j.window)
	}
	if n == 0 {
		j.Book.Billboard = billboard(lens, *cmp.Or(j.window, new(j.viewWindow())), view.Target)
		_, _, forward := lens.Axes()
		j.anchorDepth = j.Book.Billboard.Anchor.Dot(forward)
	}
	if err := j.Renderer.Draw(options, frames...); err != nil {
		return c, err
	}
	if c.color, err = j.Renderer.Image(); err == nil && j.Format == picture.EXR {
		c.linear, err = j.Renderer.Linear()
	}
	if err == nil && (j.Passes.Normal || j.Passes.Depth) {
		if err = j.Renderer.DrawSurfaces(options, frames...); err == nil {
			c.surface, err = j.Renderer.Linear()
		}
	}
	if err == nil && j.Passes.Emission {
		c.emission, err = j.relight(options, frames, frame.Stage{SunDirection: frames[0].Stage.SunDirection})
	}
	if err == nil && j.Passes.SixWay {
		err = j.drawSixWay(&c, options, frames, lens)
	}
	return c, err
}

// relight draws the frames on another stage. The effect's own lights stay on, so what they light counts as emission.
func (j *Job) relight(options render.Options, frames []*frame.Frame, stage frame.Stage) (layer, error) {
	options.Stage, options.Raw, options.Transparent = &stage, true, true
	if err := j.Renderer.Draw(options, frames...); err != nil {
		return nil, err
	}
	return j.Renderer.Linear()
}

func (j *Job) drawSixWay(c *cell, options render.Options, frames []*frame.Frame, lens render.Lens) error {
	c.positive, c.negative, c.scattered = make(layer, len(c.emission)), make(layer, len(c.emission)), make(layer, len(c.emission))
	right, up, back := lens.Axes()
	for way, toward := range [6]vec.Vec3{right, up, back, right.Scale(-1), up.Scale(-1), back.Scale(-1)} {
		lit, err := j.relight(options, frames, frame.Stage{SunDirection: toward, SunColor: vec.Color{probeSun, probeSun, probeSun, 1}})
		if err != nil {
			return err
		}
		into := [2]layer{c.positive, c.negative}[way/3]
		for i, unlit := range c.emission {
			var added [4]float32
			for k := range 3 {
				added[k] = max(lit[i][k]-unlit[k], 0) / probeSun
				c.scattered[i][k] += added[k]
			}
			into[i][way%3], into[i][3], c.scattered[i][3] = luminance(added), unlit[3], unlit[3]
		}
	}
	return nil
}

func luminance(c [4]float32) float32 { return 0.2126*c[0] + 0.7152*c[1] + 0.0722*c[2] }

func peak(c [4]float32) float32 { return max(c[0], c[1], c[2]) }

// shown returns the cell's colours, still sRGB-encoded.
func (c *cell) shown() layer {
	l := make(layer, len(c.color.Pix)/4)
	for i := range l {
		texel := c.color.Pix[4*i:][:4]
		alpha := float32(texel[3]) / 255
		l[i] = [4]float32{float32(texel[0]) / 255 * alpha, float32(texel[1]) / 255 * alpha, float32(texel[2]) / 255 * alpha, alpha}
	}
	return l
}

// repeats reports whether the frame after the last is like the first. It is if it differs from it by less than half as much as
// one frame does from the next, on average, so that no jump would be seen.
func (j *Job) repeats(after cell) bool {
	difference := func(a, b layer) (sum float64) {
		for i := range a {
			for k := range 4 {
				sum += float64(max(a[i][k]-b[i][k], b[i][k]-a[i][k]))
			}
		}
		return sum
	}
	last, steps := after.shown(), 0.0
	next := last
	for n := len(j.cells) - 1; n >= 0; n-- {
		present := j.cells[n].shown()
		steps, next = steps+difference(present, next), present
	}
	return difference(next, last) <= steps/float64(2*len(j.cells))
}

// mix fades a cell toward another.
func (c *cell) mix(other cell, weight float32) {
	blend := func(into, from layer) {
		for i := range into {
			for k := range 4 {
				into[i][k] += (from[i][k] - into[i][k]) * weight
			}
		}
	}
	for k, l := range c.layers() {
		blend(l, other.layers()[k])
	}
	shown := c.shown()
	blend(shown, other.shown())
	for i, texel := range shown {
		for k, x := range straight(texel) {
			c.color.Pix[4*i+k] = uint8(min(x, 1)*255 + 0.5)
		}
	}
}

// straight divides a premultiplied texel by its alpha.
func straight(texel [4]float32) [4]float32 {
	if texel[3] <= 0 {
		return [4]float32{}
	}
	return [4]float32{texel[0] / texel[3], texel[1] / texel[3], texel[2] / texel[3], min(texel[3], 1)}
}
