// Package render draws frames without a window: linear HDR, lit, shadowed and multisampled, then bloomed and tone-mapped.
package render

import (
	"errors"
	"image"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// Options say how one picture is drawn.
type Options struct {
	Width, Height int
	View          *frame.View  // in the world; nil takes the first frame's own, or else frames all the bounds
	Stage         *frame.Stage // nil takes the first frame's
	Raw           bool         // black, with no ground, fog, exposure, bloom, tone mapping or dither
	Transparent   bool         // no sky or ground; the picture's alpha is what was drawn
	Samples       int          // in each pixel: 1 or 4; 0 is 4
}

// A Renderer keeps on the GPU what recent pictures needed. One goroutine uses it at a time.
type Renderer struct{}

var errUnbuilt = errors.New("the renderer is not built yet")

// New returns a renderer on the device, which must outlive it.
func New(*gpu.Device) (*Renderer, error) { return nil, errUnbuilt }

// Draw draws the frames as one picture, in one submission with whatever the device has recorded, and does not wait.
func (r *Renderer) Draw(Options, ...*frame.Frame) error { return errUnbuilt }

// Image waits for the picture last drawn and reads it back, sRGB-encoded with straight alpha.
func (r *Renderer) Image() (*image.NRGBA, error) { return nil, errUnbuilt }

// Close frees all that r holds on the GPU.
func (r *Renderer) Close() {}

// Check compiles a material's shader, and reports its errors at the user's files and lines.
func Check(*gpu.Device, *material.Shader) error { return nil }

// Bounds returns the box in the world that holds the frames' draws, less those whose instances are on the GPU.
func Bounds(...*frame.Frame) vec.Box { return vec.EmptyBox() }

// Fit returns a view, from the front right and a little above, that the box fills at a ratio of width to height.
func Fit(vec.Box, float32) frame.View { return frame.View{} }
