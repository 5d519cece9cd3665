package operator

import (
	"context"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
)

// A Stream is what geometry.Live always holds: points that stay in a simulation or on the GPU, together with per-point
// work that waits to be fused into one kernel. Set, Move, Loose and Filter return a new Stream and compute nothing.
// Their fields keep the clock, which is that of the latest step. A Stream that is not Static belongs to one generator.
type Stream interface {
	geometry.Live
	// Set assigns an attribute. It reports unknown attributes and wrong types at once.
	Set(name string, value *expr.Expr) (Stream, error)
	// Move sets P and leaves N as it is, where Set would recompute it.
	Move(to *expr.Expr) (Stream, error)
	// Loose drops the triangles and curves, and keeps the attributes that came from them: N, u and curve.
	Loose() (Stream, error)
	// Filter keeps the points where a Bool is true.
	Filter(keep *expr.Expr) (Stream, error)
	// Instances returns the points at the latest step as instance records, in one list for each of n prototypes, chosen by
	// geometry.PrototypeIndex. It reads nothing back, and reuses its memory on the next call. A merge has none: draw its Parts.
	Instances(ctx context.Context, n int) ([]*frame.Instances, error)
	// Info describes the stream without reading anything back.
	Info() StreamInfo
	// Types returns the type of each attribute that the points store. The caller must not change the map.
	Types() map[string]expr.Type
	// Counts returns the exact counts of a particle system, and may wait for the GPU.
	Counts(ctx context.Context) (Counts, error)
	// Release frees what Instances and Snapshot have allocated on the GPU. The stream stays usable.
	Release()
}

// StreamInfo describes a Stream.
type StreamInfo struct {
	OnGPU     bool
	Particles bool  // the points spawn and die
	Topology  bool  // triangles or curves index the points, so drawing them takes a Snapshot unless Surface is set
	Surface   bool  // the points are one mesh, which can be drawn directly from the GPU
	Normals   bool  // the points have an N, or will have once it is recomputed
	Static    bool  // the points never step, so fields must not use the clock, and any generator may share them
	Bytes     int64 // about what a Static stream holds once it has been computed
	Fused     int   // pending calls of Set and Filter

	// Mesh is drawn at each instance record, in place of any prototypes. Only trails have one.
	Mesh *geometry.Geometry

	// Parts are the inputs of a merge, which an output draws one by one. Other streams have none.
	Parts []geometry.Geometry
	// Pointwise reports that the stream is only bare simulated points, so a merge of such streams can Set and Filter each part.
	Pointwise bool
}

// Counts are a particle system's totals since it started.
type Counts struct {
	Born, Dropped int64
}

// StreamIn returns the stream of live geometry, or nil.
func StreamIn(g geometry.Geometry) Stream {
	stream, _ := g.Live.(Stream)
	return stream
}

// A LiveVolume is what a volume's Live always holds.
type LiveVolume interface {
	geometry.LiveVolume
	// Stream returns the volume's cells as a stream.
	Stream() Stream
}

// StreamInVolume returns the stream of a live volume, or nil.
func StreamInVolume(v geometry.Volume) Stream {
	if live, ok := v.Live.(LiveVolume); ok {
		return live.Stream()
	}
	return nil
}

// StreamOf returns the stream of a live geometry or volume value, or nil.
func StreamOf(e *expr.Expr) Stream {
	if e == nil {
		return nil
	}
	if v, ok := e.Object.(geometry.Volume); ok {
		return StreamInVolume(v)
	}
	g, _ := e.Object.(geometry.Geometry)
	return StreamIn(g)
}

// InfoOf describes the stream of live geometry. It returns the zero StreamInfo for other geometry.
func InfoOf(g geometry.Geometry) StreamInfo {
	if stream := StreamIn(g); stream != nil {
		return stream.Info()
	}
	return StreamInfo{}
}

// Moves reports whether g follows a simulation.
func Moves(g geometry.Geometry) bool { return g.Live != nil && !InfoOf(g).Static }

// Snapshot returns g as columns, as it is at the latest step.
func Snapshot(ctx context.Context, g geometry.Geometry) (geometry.Geometry, error) {
	if g.Live == nil {
		return g, nil
	}
	taken, err := g.Live.Snapshot(ctx)
	if InfoOf(g).Parts == nil { // The parts of a merge carry their own.
		taken.Prototypes, taken.Materials = g.Prototypes, g.Materials
	}
	return taken, err
}

// Download returns g as columns, unless it follows a simulation.
func Download(ctx context.Context, g geometry.Geometry) (geometry.Geometry, error) {
	if Moves(g) {
		return g, nil
	}
	return Snapshot(ctx, g)
}
