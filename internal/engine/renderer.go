package engine

import (
	"context"

	"github.com/procgen/procgen/geometry"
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

// Bounds returns the world-space bounding box of the generator's geometry and volumes. It reads simulated geometry back from the GPU.
func (g *Generator) Bounds(ctx context.Context) (vec.Box, error) {
	outputs, err := g.Outputs(ctx, GeometryOutput)
	box := vec.EmptyBox()
	for i, o := range outputs {
		switch t := g.in.Plan().Outputs[i]; o.Kind {
		case GeometryOutput:
			box = box.Union(o.Geometry.Bounds())
		case VolumeOutput:
			if err := g.in.Evaluate(ctx, t); err != nil {
				return box, err
			}
			v, _ := g.in.Output(t, 0).Object.(geometry.Volume)
			box = box.Union(v.Bounds())
		}
	}
	return box.Transform(g.transform), err
}
