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

// StartOpening opens the GPU in the background. The result ends when that is over, or with ctx. Whatever needs the GPU reports a failure.
func (e *Engine) StartOpening(ctx context.Context) context.Context {
	return e.runtime.Env.StartOpening(ctx)
}

// BuildAhead builds the geometry that depends on no simulation, until it is done or ctx ends. Later calls find what it has finished.
func (g *Generator) BuildAhead(ctx context.Context) { g.in.EvaluateUnsimulated(ctx) }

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
