package engine

import (
	"context"

	"github.com/procgen/procgen/internal/render"
	"github.com/procgen/procgen/vec"
)

// NewRenderer opens the GPU if need be, and returns a renderer on it.
func (e *Engine) NewRenderer() (*render.Renderer, error) {
	device, err := e.runtime.Env.Device()
	if err != nil {
		return nil, err
	}
	return render.New(device)
}

// Bounds returns the world-space bounding box of the generator's geometry. It reads simulations back from the GPU.
func (g *Generator) Bounds(ctx context.Context) (vec.Box, error) {
	outputs, err := g.Outputs(ctx, GeometryOutput)
	box := vec.EmptyBox()
	for _, o := range outputs {
		if o.Kind == GeometryOutput {
			box = box.Union(o.Geometry.Bounds())
		}
	}
	return box.Transform(g.transform), err
}
