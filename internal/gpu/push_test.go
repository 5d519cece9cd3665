package gpu_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/gpu/gputest"
)

const twoBlocksWGSL = `
struct Long { first: u32, rest: array<vec4u, %d> }
@group(0) @binding(0) var<uniform> short: u32;
@group(0) @binding(1) var<storage, read_write> values: array<u32>;
@group(0) @binding(2)
var<uniform> long: Long;
var<private> calls: u32;
fn shadowed(short: u32) -> bool { calls += short; return true; }
@compute @workgroup_size(1)
fn main() {
    let at = 4u * short;
    values[at] = long.first;
    values[at + 1u] = long.rest[%[1]d - 1][short];
    values[at + 2u] = u32(short == 1u && shadowed(7u));
    values[at + 3u] = calls;
}`

func TestUniformsReadTheSameAsPushConstantsAndFromABuffer(t *testing.T) {
	d := gputest.Device(t)
	for _, vectors := range []int{1, 40} {
		o := gpu.Owner{Device: d}
		defer o.Release()
		size, values := 16+16*vectors, o.Buffer("values", 48)
		kernel := o.Kernel(gpu.KernelDesc{Label: "two blocks", Source: fmt.Sprintf(twoBlocksWGSL, vectors), Workgroup: 1,
			Entries: []gpu.Entry{{Kind: gpu.Uniforms, Size: 4}, {Kind: gpu.Storage}, {Kind: gpu.Uniforms, Size: size}}})
		group := o.Group(kernel, values)
		must(t, o.Err)
		if pushed, fits := kernel.Layout.PushConstants() > 0, 16+size <= d.Limits().PushConstants; pushed != fits {
			t.Errorf("%d bytes are pushed: %t", 16+size, pushed)
		}
		words := make([]uint32, 1+size/4)
		copy(words[len(words)-4:], []uint32{10, 11, 12, 13})
		for words[0] = 0; words[0] < 2; words[0]++ {
			words[1] = 100 + words[0]
			kernel.Dispatch(1, group.With(gpu.Bytes(words)))
		}
		kernel.Dispatch(1, group.With(gpu.Bytes([]uint32{2, 102}))) // The rest are zeros.
		if got, want := gputest.Read[uint32](t, values, 12), []uint32{100, 10, 0, 0, 101, 11, 1, 7, 102, 0, 0, 0}; !slices.Equal(got, want) {
			t.Errorf("with %d vectors the kernel writes %v, want %v", vectors, got, want)
		}
	}
}
