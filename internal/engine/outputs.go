package engine

import (
	"context"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/engine/compose"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// OutputKind says what an output is for.
type OutputKind string

// The kinds of output. Lights and events are points.
const (
	GeometryOutput OutputKind = "geometry"
	ValueOutput    OutputKind = "value"
	LightOutput    OutputKind = "light"
	EventsOutput   OutputKind = "events"
	ImageOutput    OutputKind = "image"
	VolumeOutput   OutputKind = "volume"
)

// An Output is one of a graph's outputs, with all its data in main memory. It stays valid for good.
type Output struct {
	Name     string
	Kind     OutputKind
	Value    any               // set for a ValueOutput, as in frame.Value
	Geometry geometry.Geometry // set for geometry, lights and events, with the output's material on the parts that had none

	// Particles reports that the points come from a particle system. Born and Dropped are then its totals since time 0.
	Particles     bool
	Born, Dropped int64

	Image  *material.Image // set for an ImageOutput
	Volume geometry.Volume // set for a VolumeOutput

	// These are the keys of a GeometryOutput that only an export uses. Each is nil if the output lacks it.
	LODs                       []geometry.Geometry
	Collision, ConvexCollision *geometry.Geometry
	Attributes                 []string
}

// Outputs returns every output as it is now. Unlike Frame, it reads simulations back from the GPU.
// If it is given kinds, outputs of other kinds may have only their Name and Kind.
func (g *Generator) Outputs(ctx context.Context, kinds ...OutputKind) ([]Output, error) {
	if err := g.ready(ctx); err != nil {
		return nil, err
	}
	tasks := g.in.Plan().Outputs
	unwanted := func(t *program.Task) bool { // A value may turn out to be of any kind.
		kind := OutputKind(t.Node.OutputKind())
		return len(kinds) > 0 && kind != ValueOutput && !slices.Contains(kinds, kind)
	}
	if err := g.in.Evaluate(ctx, slices.DeleteFunc(slices.Clone(tasks), unwanted)...); err != nil {
		return nil, err
	}
	outputs := make([]Output, len(tasks))
	g.overflows = nil
	for i, t := range tasks {
		var err error
		if unwanted(t) {
			outputs[i] = Output{Name: t.Node.Name, Kind: OutputKind(t.Node.OutputKind())}
		} else if outputs[i], err = g.output(ctx, t); err != nil {
			return nil, diag.From(err, t.Node.At)
		}
	}
	return outputs, nil
}

func (g *Generator) output(ctx context.Context, t *program.Task) (Output, error) {
	e := g.in.Output(t, 0)
	if image, ok := e.Object.(*material.Image); ok {
		return Output{Name: t.Node.Name, Kind: ImageOutput, Image: image}, nil
	}
	value, err := compose.Value(ctx, g.in, e)
	if volume, ok := value.(geometry.Volume); ok {
		return Output{Name: t.Node.Name, Kind: VolumeOutput, Volume: volume}, nil
	}
	points, isGeometry := value.(geometry.Geometry)
	if !isGeometry {
		return Output{Name: t.Node.Name, Kind: ValueOutput, Value: value}, err
	}
	o := Output{Name: t.Node.Name, Kind: GeometryOutput, Geometry: points}
	for _, kind := range []OutputKind{LightOutput, EventsOutput} {
		if t.Args.Part(string(kind)) != nil {
			o.Kind = kind
		}
	}
	decoded, _ := g.in.Inputs(t)
	if spec, ok := decoded.(*program.Output); ok {
		if o.LODs, o.Collision, o.ConvexCollision = spec.Levels(), spec.Collision, spec.ConvexCollision; t.Args.Part("attributes") != nil {
			o.Attributes = append([]string{}, spec.Attributes...)
		}
	}
	live, _ := e.Object.(geometry.Geometry)
	if err = o.count(ctx, live); o.Dropped > 0 {
		g.overflows = append(g.overflows, t.Node.At.Warnf("output %q has dropped %d particles for lack of capacity", o.Name, o.Dropped).
			Hintf(`give its emitter a larger "capacity"`))
	}
	_, colored := points.Stored("color")
	if tint := g.in.Moment.Playing.Tint; (o.Particles || colored && operator.Moves(live)) && tint != operator.AsAuthored().Tint {
		o.Geometry = tinted(o.Geometry, tint)
	}
	return o, err
}

// tinted returns simulated points with their colours multiplied by the host's tint, as they are drawn.
func tinted(g geometry.Geometry, tint vec.Color) geometry.Geometry {
	plain, _ := g.Lookup("color")
	colors := make([]float32, len(plain.Floats))
	for i, x := range plain.Floats {
		colors[i] = x * tint[i%4]
	}
	return g.With("color", geometry.Column{Type: geometry.Vec4, Floats: colors})
}

// count sets the totals of the particle systems behind g.
func (o *Output) count(ctx context.Context, g geometry.Geometry) error {
	if !operator.InfoOf(g).Particles {
		return nil
	}
	counts, err := operator.StreamIn(g).Counts(ctx)
	o.Particles, o.Born, o.Dropped = true, counts.Born, counts.Dropped
	return err
}
