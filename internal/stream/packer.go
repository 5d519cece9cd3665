package stream

import (
	"cmp"
	"context"
	"unsafe"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/stream/resident"
)

// A Packer computes chosen attributes of a stream's live points, without gaps and in id order.
// It runs on the source's back end, reads nothing back, and reuses its memory. It belongs to one goroutine.
type Packer struct {
	root    *root
	plan    *plan
	records bool          // a point's fields lie side by side; otherwise each field is a column
	layout  *frame.Layout // if the records are instances

	host       *hostPacker
	device     *devicePacker
	stage      *stage // for a normalSource
	bufferPool *bufferPool
	into       gpu.Range // if given, takes the results on the GPU

	packed  Packed
	current bool // packed is of the version and clock below
	version uint64
	clock   expr.Clock
	shape   *geometry.Geometry
}

// Packed is the result of a Packer, valid until its next call.
type Packed struct {
	Count int // exact on the CPU, an upper bound on the GPU

	Columns []geometry.Column // on the CPU, one for each name

	// On the GPU, records of Stride words, in which each name has an offset. An Int or a Bool is stored as its bits.
	Device  resident.Instances
	Stride  int
	Offsets []int
}

// Packer returns a packer of the named attributes, which may be absent standard ones.
func (s *Stream) Packer(names ...string) (*Packer, error) {
	reads := make([]*expr.Expr, len(names))
	for i, name := range names {
		reads[i] = attribute(name)
	}
	from, err := s.ready(false, reads...)
	if err != nil {
		return nil, err
	}
	fields, err := from.fields(names)
	if err != nil {
		return nil, err
	}
	p, err := from.plan(fields, true, nil, 1)
	if err != nil {
		return nil, err
	}
	return &Packer{root: from.root, plan: p, records: from.schema.Device != nil}, nil
}

// Pack returns the points at the latest step. It does no work if they are the same as last time.
func (p *Packer) Pack(ctx context.Context) (*Packed, error) {
	_, err := p.update(ctx)
	return &p.packed, err
}

// update reports whether it had to compute anything.
func (p *Packer) update(ctx context.Context) (bool, error) {
	view, err := p.view(ctx)
	if err != nil || p.current && view.Version == p.version && view.Clock == p.clock {
		return false, err
	}
	p.current, p.shape = false, cmp.Or(view.shape, &p.root.schema.Shape)
	p.packed.Stride, p.packed.Offsets = p.plan.stride, p.plan.offsets
	if err := table.Limit(p.root.env.Memory).Reserve(4 * float64(p.plan.stride) * float64(view.Count)); err != nil {
		return false, err
	}
	if p.root.schema.Device == nil {
		err = p.onHost(ctx, view)
	} else {
		err = p.onDevice(ctx, view)
	}
	p.current, p.version, p.clock = err == nil, view.Version, view.Clock
	return true, err
}

// Release frees the packer's memory. The packer stays usable.
func (p *Packer) Release() {
	if p.device != nil {
		p.device.release()
	}
	p.host, p.device, p.packed, p.current = nil, nil, Packed{}, false
	p.releaseStage()
	p.root.releaseInner()
}

// words views a column as its bits.
func words(c geometry.Column) []uint32 {
	if c.Type >= geometry.Int {
		return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(c.Ints))), len(c.Ints))
	}
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(c.Floats))), len(c.Floats))
}

// sized returns a slice of n elements with any content, reusing s or else leaving room to grow.
func sized[T any](s []T, n int) []T {
	switch {
	case n <= cap(s):
		return s[:n]
	case cap(s) == 0:
		return make([]T, n)
	}
	return make([]T, n, n+n/2)
}
