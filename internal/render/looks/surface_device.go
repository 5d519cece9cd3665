package looks

import (
	"context"
	_ "embed"
	"unsafe"

	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/gpu/scan"
	"github.com/procgen/procgen/internal/stream"
	"github.com/procgen/procgen/internal/stream/resident"
)

//go:embed surface.wgsl
var surfaceSource string

const (
	quadWords        = 16 // four corners, each a position and then its normal and foam in one number
	surfaceCellBytes = 32
)

// surfaceQuads makes a surface's polygons on the GPU, by surface nets (Gibson, 1998).
type surfaceQuads struct {
	owner gpu.Owner
	cells [3]int32
	heads *stream.Packer

	sums, values, tallies, starts            *gpu.Buffer
	scan                                     *scan.Scan
	splat, convert, blur, count, emit, place *gpu.Kernel
	list                                     deviceList
}

func cubesOf(cells [3]int32) int { return int(cells[0]+1) * int(cells[1]+1) * int(cells[2]+1) }

func newSurfaceQuads(device *gpu.Device, cells [3]int32) *surfaceQuads {
	q := &surfaceQuads{owner: gpu.Owner{Device: device}, cells: cells}
	o, n, cubes := &q.owner, (&lattice{Cells: cells}).count(), cubesOf(cells)
	q.sums, q.values = o.Buffer("surface sums", 8*n), o.Buffer("surface densities", 8*n)
	q.tallies, q.starts = o.Buffer("surface tallies", 4*cubes), o.Buffer("surface starts", 4*cubes+4)
	entries := []gpu.Entry{{Kind: gpu.Uniforms, Size: int(unsafe.Sizeof(lattice{}))}, {Kind: gpu.ReadStorage}, {Kind: gpu.ReadStorage}}
	for range 6 {
		entries = append(entries, gpu.Entry{Kind: gpu.Storage})
	}
	kernel := func(entry string) *gpu.Kernel {
		return o.Kernel(gpu.KernelDesc{Label: "surface " + entry, Source: surfaceSource, Entry: entry, Entries: entries})
	}
	q.splat, q.convert, q.blur, q.count, q.emit, q.place = kernel("splat"), kernel("convert"), kernel("blur"), kernel("count"), kernel("emit"), kernel("place")
	if o.Err == nil {
		q.scan, o.Err = scan.New(device, q.tallies, q.starts, cubes)
	}
	return q
}

func (q *surfaceQuads) follow(points *stream.Stream) (err error) {
	if q.owner.Err != nil {
		return q.owner.Err
	}
	if q.heads != nil {
		q.heads.Release()
	}
	q.heads, err = points.Packer("P", "data0")
	return err
}

func (q *surfaceQuads) build(ctx context.Context, job lattice, smoothing int) error {
	heads, err := q.heads.Pack(ctx)
	if err != nil {
		return err
	}
	// A sheet one point thick has two sides, and a slanted one has more quads than its area. Few scenes fill their box with sheets.
	device, cubes, list := q.owner.Device, cubesOf(q.cells), &q.list
	sides := int(q.cells[0]+1)*int(q.cells[1]+q.cells[2]+2) + int(q.cells[1]+1)*int(q.cells[2]+1)
	most := min(int(1.2/job.Threshold*float32(heads.Count))+64, max(8*sides, 1<<16), 3*cubes, device.Limits().BufferSize/(4*quadWords))
	if err := list.reserve(device, most, quadWords); err != nil {
		return err
	}
	if bound := [6]gpu.Resource{heads.Device.Records, heads.Device.Count, list.records}; bound != list.bound {
		list.group.Release()
		list.bound = bound
		if list.group, err = q.emit.NewGroup(bound[0], bound[1], q.sums, q.values, q.tallies, q.starts, list.records, list.count); err != nil {
			clear(list.bound[:])
			return err
		}
	}
	run := func(k *gpu.Kernel, count int) { k.Dispatch(count, list.group.With(gpu.BytesOf(&job))) }
	job.First, job.CountAt, job.Limit, job.Read, job.Write = heads.Device.First, heads.Device.CountAt, uint32(most), 0, uint32(job.count())
	q.sums.Clear(0, q.sums.Size())
	run(q.splat, heads.Count)
	run(q.convert, job.count())
	for pass := range 3 * smoothing {
		job.Axis = uint32(pass % 3)
		run(q.blur, job.count())
		job.Read, job.Write = job.Write, job.Read
	}
	run(q.count, cubes)
	q.scan.Run(cubes)
	run(q.emit, cubes)
	run(q.place, 4*most)
	return nil
}

// Resident implements resident.Holder.
func (q *surfaceQuads) Resident() resident.Instances {
	return resident.Instances{Records: q.list.records, Count: q.list.count}
}

// Read implements frame.Resident.
func (q *surfaceQuads) Read(ctx context.Context) ([]float32, error) {
	return q.Resident().ReadRecords(ctx, quadWords)
}

func (q *surfaceQuads) release() {
	if q.heads != nil {
		q.heads.Release()
	}
	q.list.release()
	q.scan.Release()
	q.owner.Release()
}
