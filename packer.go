package procgen

import (
	"context"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/render"
)

// A Packer readies frames for a host that draws them with a WebGPU device of its own. It keeps the shaders and meshes of
// recent frames. The zero Packer is ready for use, by one goroutine at a time.
type Packer struct{ inner render.Packer }

// Pack returns a call for each draw that is in view, in the order to make them. They are valid for as long as the frames are.
// Of the options it takes the size, the view and the stage's light and fog. Meshes and instances on the GPU are read back.
func (p *Packer) Pack(ctx context.Context, options RenderOptions, frames ...*frame.Frame) ([]frame.Call, error) {
	return p.inner.Pack(ctx, render.Options(options), frames...)
}
