package procgen

import (
	"context"
	"time"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/engine"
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
func (g *Generator) Outputs(ctx context.Context) ([]Output, error) { return g.OutputsOfKind(ctx) }

// OutputsOfKind is like Outputs, but spares the work of other kinds of output, such as baking images. Those may have only their
// Name and Kind. With no kinds, it evaluates every output.
func (g *Generator) OutputsOfKind(ctx context.Context, kinds ...OutputKind) ([]Output, error) {
	outputs, err := g.impl().Outputs(ctx, convert(kinds, func(k OutputKind) engine.OutputKind { return engine.OutputKind(k) })...)
	return convert(outputs, func(o engine.Output) Output {
		return Output{o.Name, OutputKind(o.Kind), o.Value, o.Geometry, o.Particles, o.Born, o.Dropped, o.Image, o.Volume, o.LODs, o.Collision, o.ConvexCollision, o.Attributes}
	}), err
}

// Bounds returns the world-space bounding box of the generator's geometry and volumes. It reads simulated geometry back from the GPU.
func (g *Generator) Bounds(ctx context.Context) (vec.Box, error) { return g.impl().Bounds(ctx) }

// A NodeReport says how a generator last evaluated one node or output.
type NodeReport struct {
	Name   string   // the node's path: the names of the graph.use nodes around it and then its own, joined by slashes
	Type   string   // the node's type, or "output"
	Inputs []string // the names of the nodes that it reads

	Evaluated bool // false for a branch that a switch did not take
	Stateful  bool // it is a simulation, which takes every step
	Varying   bool // it runs again whenever time changes the values that reach it
	Cached    bool // its result came from the engine's cache
	OnGPU     bool
	Fused     bool // its per-element work shares one kernel with that of the nodes upstream
	ReadsBack bool // it waits for data from the GPU
	ReadsOnce bool // it reads back only once, because that data does not change with time

	Runs    int
	Elapsed time.Duration // the CPU time of all its runs, and of its steps if the generator is Timed
	Err     error
}

// Explain describes how the last Frame or Outputs evaluated the nodes that the outputs need. Each node is listed after those
// that it reads.
func (g *Generator) Explain() []NodeReport {
	return convert(g.impl().Explain(), func(r engine.NodeReport) NodeReport { return NodeReport(r) })
}
