package looks

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"unsafe"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/stream"
	"github.com/procgen/procgen/internal/stream/resident"
)

//go:embed trail.wgsl
var trailSource string

var trailKernel = gpu.KernelDesc{Label: "record trails", Source: trailSource, Entries: []gpu.Entry{
	{Kind: gpu.Uniforms, Size: int(unsafe.Sizeof(job{}))},
	{Kind: gpu.ReadStorage}, {Kind: gpu.ReadStorage}, {Kind: gpu.ReadStorage}, {Kind: gpu.ReadStorage}, {Kind: gpu.Storage}, {Kind: gpu.Storage},
}}

// A deviceRecorder keeps two lists on the GPU, and writes each from the other in turn.
type deviceRecorder struct {
	device       *gpu.Device
	kernel       *gpu.Kernel
	latest, next deviceList
}

func (d *deviceRecorder) step(heads *stream.Packed, j *job) (err error) {
	if d.kernel == nil {
		if d.kernel, err = d.device.Kernel(trailKernel); err != nil {
			return err
		}
	}
	if d.latest.records == nil {
		if err := d.latest.reserve(d.device, 0, headerWords); err != nil {
			return err
		}
	}
	next := &d.next
	if err := next.reserve(d.device, int(j.Limit), int(j.Stride)); err != nil {
		return fmt.Errorf("%w; lower the trail's points or capacity", err)
	}
	bound := [...]gpu.Resource{heads.Device.Records, heads.Device.Count, d.latest.records, d.latest.count, next.records, next.count}
	if bound != next.bound {
		next.group.Release()
		next.bound = bound
		if next.group, err = d.kernel.NewGroup(next.bound[:]...); err != nil {
			clear(next.bound[:])
			return err
		}
	}
	j.First, j.CountAt = heads.Device.First, heads.Device.CountAt
	d.kernel.Dispatch(max(int(j.Limit), 1), next.group.With(gpu.BytesOf(j)))
	d.latest, d.next = d.next, d.latest
	return nil
}

func (d *deviceRecorder) list(into *frame.Instances) { into.Count, into.Device = d.latest.most, d }

// Resident implements resident.Holder.
func (d *deviceRecorder) Resident() resident.Instances {
	return resident.Instances{Records: d.latest.records, Count: d.latest.count}
}

// Read implements frame.Resident.
func (d *deviceRecorder) Read(ctx context.Context) ([]float32, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return d.read()
}

func (d *deviceRecorder) read() ([]float32, error) {
	var count uint32
	if d.latest.records == nil {
		return nil, nil
	}
	if err := d.latest.count.Read(0, gpu.BytesOf(&count)); err != nil {
		return nil, err
	}
	records := make([]float32, int(count)*d.latest.stride)
	if err := d.latest.records.Read(0, gpu.Bytes(records)); err != nil {
		return nil, err
	}
	// The kernel leaves whatever earlier trails wrote after a record's last point.
	for record := range slices.Chunk(records, d.latest.stride) {
		clear(record[min(headerWords+pointWords*max(int(record[countWord]), 0), len(record)):])
	}
	return records, nil
}

func (d *deviceRecorder) write(records []float32, stride int) error {
	stride = max(stride, headerWords)
	count := uint32(len(records) / stride)
	if err := d.latest.reserve(d.device, int(count), stride); err != nil {
		return err
	}
	d.latest.count.Write(0, gpu.BytesOf(&count))
	d.latest.records.Write(0, gpu.Bytes(records))
	return nil
}

func (d *deviceRecorder) release() {
	d.latest.release()
	d.next.release()
	d.kernel.Release()
	*d = deviceRecorder{device: d.device}
}
