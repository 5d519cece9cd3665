// Package scan computes exclusive prefix sums of 32-bit integers on the GPU.
package scan

import (
	_ "embed"

	"github.com/procgen/procgen/internal/gpu"
)

//go:embed scan.wgsl
var source string

const (
	threads = 256
	tile    = 8 * threads
)

// A Scan sums one buffer into another.
type Scan struct {
	owner          gpu.Owner
	reduce, spread *gpu.Kernel
	group          *gpu.Group
}

// New returns a scan of up to capacity values. sums is another buffer, with room for one more.
func New(d *gpu.Device, values, sums gpu.Resource, capacity int) (*Scan, error) {
	if groups(capacity) > gpu.MaxGroups {
		return nil, &gpu.LimitError{What: "a prefix sum", Need: capacity, Most: gpu.MaxGroups*tile - 1, Unit: "elements"}
	}
	s := &Scan{owner: gpu.Owner{Device: d}}
	kernel := func(entry string) *gpu.Kernel {
		return s.owner.Kernel(gpu.KernelDesc{
			Label: "scan " + entry, Source: source, Entry: entry, Workgroup: threads,
			Entries: []gpu.Entry{{Kind: gpu.Uniforms, Size: 4}, {Kind: gpu.ReadStorage}, {Kind: gpu.Storage}, {Kind: gpu.Storage}},
		})
	}
	s.reduce, s.spread = kernel("reduce"), kernel("spread")
	s.group = s.owner.Group(s.spread, values, sums, s.owner.Buffer("scan totals", 4*groups(capacity)))
	if s.owner.Err != nil {
		s.Release()
		return nil, s.owner.Err
	}
	return s, nil
}

// groups returns how many workgroups a scan of count values takes.
func groups(count int) int { return count/tile + 1 }

// Run records the scan of the first count values: sums[i] becomes the sum of those before i, and sums[count] their total.
func (s *Scan) Run(count int) {
	n := uint32(count)
	bind := s.group.With(gpu.BytesOf(&n))
	s.reduce.DispatchGroups(groups(count)-1, 1, 1, bind)
	s.spread.DispatchGroups(groups(count), 1, 1, bind)
}

// Release frees the scan, but not the buffers that it was given. It accepts nil.
func (s *Scan) Release() {
	if s != nil {
		s.owner.Release()
	}
}
