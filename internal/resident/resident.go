// Package resident is where simulations hand instance records and vertices to the renderer without leaving the GPU.
package resident

import (
	"errors"

	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/vec"
)

// Instances says where the records of a frame.Instances lie.
type Instances struct {
	Records *gpu.Buffer // an array<f32> of packed records, the first at index First
	First   uint32
	Count   *gpu.Buffer // an array<u32> whose element CountAt is the number of records
	CountAt uint32
	// Pooled marks a short list whose Records and Count are one buffer, shared with other generators' lists.
	Pooled bool
}

// A Holder is a frame.Resident that procgen's renderer can draw in place.
type Holder interface{ Resident() Instances }

// VertexAttributes are those that a material can see of a mesh.
var VertexAttributes = [...]string{"P", "N", "uv", "color", "data0", "data1", "data2", "data3"}

// A Mesh says where the vertices and triangles of a frame.Mesh lie.
type Mesh struct {
	Vertices *gpu.Buffer // an array<f32> of packed records
	Indices  *gpu.Buffer
	Stride   int
	Offsets  [len(VertexAttributes)]int // in a record, or frame.Absent
}

// A MeshHolder is the Live of a frame.Mesh's geometry that procgen's renderer can draw in place.
type MeshHolder interface {
	Resident() (*Mesh, error)
	// Bounds waits for the GPU and reads back six numbers, once for each version of the mesh.
	Bounds() (vec.Box, error)
}

// ErrGone is the error of a mesh that has outlived its frame.
var ErrGone = errors.New("this mesh is of a frame that is no longer valid")
