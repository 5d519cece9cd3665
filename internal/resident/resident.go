// Package resident is where simulations hand instance records to the renderer without leaving the GPU.
package resident

import "github.com/procgen/procgen/internal/gpu"

// Instances says where the records of a frame.Instances lie.
type Instances struct {
	Records *gpu.Buffer // an array<f32> of packed records, the first at index First
	First   uint32
	Count   *gpu.Buffer // an array<u32> whose element CountAt is the number of records
	CountAt uint32
}

// A Holder is a frame.Resident that procgen's renderer can draw in place.
type Holder interface{ Resident() Instances }
