package stream

import (
	"context"
	"runtime"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/stream/packing"
	"github.com/procgen/procgen/internal/stream/resident"
)

// versionBatch is how many version numbers a drawing reserves at once, so that cores seldom contend for the counter.
const versionBatch = 1 << 12

// A drawing is the instance lists of one stream.
type drawing struct {
	packer  *Packer
	lists   []*frame.Instances
	holders []holder

	version, versionsEnd uint64 // the next that a list will be given, and the first that is not the drawing's
}

// A holder is one list in buffers of its own.
type holder struct {
	list   resident.Instances
	stride int
	owner  *drawing // keeps a static stream's buffers from being collected
}

// Resident implements resident.Holder.
func (h *holder) Resident() resident.Instances { return h.list }

// Read implements frame.Resident.
func (h *holder) Read(ctx context.Context) ([]float32, error) {
	defer runtime.KeepAlive(h.owner)
	return h.list.ReadRecords(ctx, h.stride)
}

// Instances implements operator.Stream.
func (s *Stream) Instances(ctx context.Context, n int) ([]*frame.Instances, error) {
	if n < 1 {
		return nil, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.drawing == nil || len(s.drawing.lists) != n {
		s.releaseDrawing()
		var err error
		if s.drawing, err = s.newDrawing(n); err != nil {
			return nil, err
		}
	}
	d := s.drawing
	changed, err := d.packer.update(ctx)
	if err != nil {
		s.drawing.packer.Release()
		return nil, err
	}
	if changed {
		d.publish()
	}
	return d.lists, nil
}

func (s *Stream) releaseDrawing() {
	if s.drawing != nil {
		s.drawing.packer.Release()
	}
	s.drawing = nil
}

// record returns the layout of an instance record, and the fields that fill it.
func (r *recipe) record() (frame.Layout, []*expr.Expr, error) {
	tinted := r.schema.Tint != ""
	layout, names := packing.Layout(func(name string) bool { return r.attributes[name] != nil || tinted && name == "color" })
	fields, err := r.fields(names)
	if layout.Tinted = tinted; tinted && err == nil {
		color := &fields[slices.Index(names, "color")]
		*color, err = expr.Call("*", diag.Span{}, *color, expr.TypedAttribute(r.schema.Tint, expr.Vec4, diag.Span{}))
	}
	return layout, fields, err
}

// planInstances prepares to pack instance records, in one list for each of n prototypes.
func (s *Stream) planInstances(n int) (frame.Layout, *plan, error) {
	layout, fields, err := s.record()
	if err != nil {
		return layout, nil, err
	}
	choice := s.attributes[geometry.PrototypeIndex]
	if choice == nil && n > 1 {
		choice = expr.Literal(expr.IntValue(0))
	}
	p, err := s.plan(fields, true, choice, n)
	return layout, p, err
}

func (s *Stream) newDrawing(n int) (*drawing, error) {
	layout, p, err := s.planInstances(n)
	if err != nil {
		return nil, err
	}
	d := &drawing{packer: &Packer{root: s.root, plan: p, records: true, layout: &layout}, holders: make([]holder, n)}
	for range n {
		d.lists = append(d.lists, &frame.Instances{Layout: layout})
	}
	return d, nil
}

// publish points the lists at what the packer has just made.
func (d *drawing) publish() {
	for n, list := range d.lists {
		if d.version == d.versionsEnd {
			d.version = packing.NewVersions(versionBatch)
			d.versionsEnd = d.version + versionBatch
		}
		list.Version = d.version
		d.version++
		if device := d.packer.device; device != nil {
			d.holders[n] = holder{device.list(n), list.Layout.Stride, d}
			list.Count, list.Device = d.packer.plan.most(n, d.packer.packed.Count), &d.holders[n]
			continue
		}
		list.Data, list.Bounds, list.MaxScale = d.packer.host.list(n)
		list.Count = len(list.Data) / list.Layout.Stride
	}
}
