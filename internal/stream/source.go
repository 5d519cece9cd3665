// Package stream presents the state of a simulation as points. It collects the per-element work of later nodes,
// and runs that work as one fused kernel when instances or a snapshot are asked for.
package stream

import (
	"context"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/operator"
)

// A Source is the storage behind a stream. The layout of its columns reaches a kernel as uniforms,
// so all sources with the same Schema share the same pipelines.
type Source interface {
	// View describes the latest step. The result may be reused by the next call, and a steady call should not allocate.
	View(ctx context.Context) (*View, error)
	// Counts returns the exact counts of a particle system, or zeros, and may wait for the GPU.
	Counts(ctx context.Context) (operator.Counts, error)
}

// A Schema is what stays the same about a Source from step to step.
type Schema struct {
	// Columns are the storage. Each is an attribute unless its name starts with '#' or Derived replaces it.
	Columns []Column
	// Derived are further attributes. They and Alive may use the clock, and read Columns, never each other.
	// In them @index is the element's number in the View, dead ones counted. A snapshot leaves out those that start with '#'.
	Derived map[string]*expr.Expr
	// Alive is a Bool that is false for the holes among the elements, or nil if there are none.
	Alive *expr.Expr
	// Tint, if set, names a shared Vec4 column that holds the host's tint. It multiplies the colour in instance records,
	// after every node, and no field sees it.
	Tint string

	// Shape gives the triangles, polygons, seams and curves that index the elements. No element may then be dead. If Shape stores a column,
	// the source's column of that name must always equal it. A snapshot then need not read that column back.
	Shape geometry.Geometry
	// StaleNormals asks for N to be recomputed from Shape's triangles, because the source moves P and does not write N.
	StaleNormals bool

	Device    *gpu.Device // nil if the columns are on the CPU
	Particles bool        // the elements are born and die
	Events    bool        // the elements are what happened in the latest step
	World     bool        // the elements stay where they are in the world when the generator moves
	Static    bool        // the source never steps
}

// A Column is one stored quantity. Every component takes a 32-bit word, and a Bool is 0 or 1.
type Column struct {
	Name   string
	Type   geometry.Type
	Shared bool // one value for all elements, such as the step's number
	Buffer int  // on the GPU, which of View.Buffers holds it
}

// A View says where a Source's elements lie at the latest step. Elements are numbered from 0 in id order.
// Element i is in slot Order[i] if there is an Order, and otherwise in slot Head + i, less Capacity if it reaches that.
type View struct {
	Version uint64 // differs whenever the content does, after a Restore too
	Clock   expr.Clock

	Count    int // elements, dead ones included; only an upper bound if CountAt is given
	Head     int
	Capacity int // slots, which the stream sizes its own memory by; 0 means Count, with no wrapping

	Places []Place // one for each of Schema.Columns

	// The rest is for the GPU. Buffers are bound as array<u32>, and may change from step to step.
	Buffers []*gpu.Buffer
	CountAt Word // if given, holds Count
	HeadAt  Word // if given, holds Head
	Order   Word // if given, is the first of Count slot numbers

	shape *geometry.Geometry // in place of Schema.Shape, for a plainSource
}

// A Place says where one column lies.
type Place struct {
	Value expr.Value // of a Shared column

	// On the CPU, either Column holds the slots side by side, or Planes has a slice for each component of a float type.
	Column geometry.Column
	Planes [4][]float32

	// On the GPU, component c of slot s is word Offset + s·SlotStride + c·ComponentStride of the column's buffer.
	Offset, SlotStride, ComponentStride uint32
}

// A Word is one element of an array<u32> on the GPU. The zero Word is absent.
type Word struct {
	Buffer *gpu.Buffer
	At     uint32
}
