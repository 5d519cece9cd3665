package render

import (
	"cmp"
	"errors"
	"math"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/vec"
)

// DrawSurfaces is Draw with the shape of each surface in place of its colour, for Linear to read. Red and green are the shading
// normal along the camera's right and up. Blue is the depth in metres behind the world's origin. Transparent layers are
// blended by their opacity, or by their brightness if they add light, and alpha is the total weight.
func (r *Renderer) DrawSurfaces(options Options, frames ...*frame.Frame) error {
	options.Raw, options.Transparent, options.RasterOnly = true, true, true
	r.surfaces = true
	defer func() { r.surfaces = false }()
	return r.Draw(options, frames...)
}

// Linear waits for the image last drawn, and returns it as it was before exposure, bloom and tone mapping.
// Its colours are premultiplied.
func (r *Renderer) Linear() ([][4]float32, error) {
	if r.finished == nil {
		return nil, errors.New("no image has been drawn")
	}
	halves := make([]uint16, 4*r.drawing.Width*r.drawing.Height)
	if err := cmp.Or(r.drawing.linear.Read(gpu.Bytes(halves)), r.loops.check.Err()); err != nil {
		return nil, err
	}
	pixels := make([][4]float32, len(halves)/4)
	for i, h := range halves {
		// The bits move to a float's places, and the product corrects the exponent's bias. Infinity becomes 65,536.
		pixels[i/4][i%4] = math.Float32frombits(uint32(h&0x8000)<<16|uint32(h&0x7fff)<<13) * 0x1p112
	}
	return pixels, nil
}

// A Window is a rectangle of a view's image plane. Its units are half the view's height, from its centre, with y up.
type Window struct{ Min, Max vec.Vec2 }

// A Lens is a view's camera, whose image can be cropped or extended without moving it.
type Lens struct{ camera camera }

// NewLens returns the camera of a view.
func NewLens(view frame.View) (Lens, error) {
	c, err := newCamera(view, 1)
	return Lens{c}, err
}

// Axes returns the camera's unit axes in the world.
func (l Lens) Axes() (right, up, forward vec.Vec3) {
	return l.camera.right, l.camera.up, l.camera.forward
}

// Project returns where a point lies in the image plane, and how many metres a unit of that plane spans there.
// That span is not positive for a point behind a perspective camera.
func (l Lens) Project(p vec.Vec3) (at vec.Vec2, metres float32) {
	c := &l.camera
	if metres = c.half[1]; !c.orthographic {
		metres *= c.depth(p)
	}
	return vec.Vec2{p.Sub(c.eye).Dot(c.right) / metres, p.Sub(c.eye).Dot(c.up) / metres}, metres
}

// Crop returns the camera whose image is a window.
func (l Lens) Crop(w Window) *frame.Camera {
	c, unit := l.camera, l.camera.half[1]
	for k, axis := range [2]vec.Vec3{c.right, c.up} {
		middle, half := (w.Max[k]+w.Min[k])/2, (w.Max[k]-w.Min[k])/2
		if c.half[k] = half * unit; c.orthographic {
			c.eye = c.eye.Add(axis.Scale(middle * unit))
		} else {
			c.shift[k] = middle / half
		}
	}
	return c.matrices()
}
