package stream

import (
	"context"
	"fmt"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/operator"
)

// A live volume is a stream with an element for each cell, and an attribute for each grid.
//
// A field on an ordinary volume gives a static stream, and is not computed until something needs its values. A solver or
// the renderer then computes it on the GPU, straight into its own memory, and a snapshot computes it on the CPU.

// gridPrefix keeps the grids apart from the standard attributes, whose types are fixed.
const gridPrefix = "grid "

// cells implements operator.LiveVolume.
type cells struct {
	stream *Stream
	shape  geometry.Volume // with the grids' names and types
}

func liveVolume(shape geometry.Volume, s *Stream) geometry.Volume {
	shape.Live = nil
	shape.Live = &cells{s, shape}
	return shape
}

// NewVolume returns the live volume of a simulation on the GPU. The source's views have a buffer and a place for each of shape's grids.
func NewVolume(env *operator.Env, device *gpu.Device, shape geometry.Volume, source Source) (geometry.Volume, error) {
	schema := Schema{Device: device}
	for i, g := range shape.Grids {
		schema.Columns = append(schema.Columns, Column{Name: gridPrefix + g.Name, Type: g.Type, Buffer: i})
	}
	s, err := New(env, schema, source)
	return liveVolume(shape, s), err
}

func (c *cells) Stream() operator.Stream { return c.stream }

func (c *cells) Snapshot(ctx context.Context) (geometry.Volume, error) {
	table, err := c.stream.Snapshot(ctx)
	if err != nil {
		return geometry.Volume{}, err
	}
	v := c.shape
	v.Grids = slices.Clone(v.Grids)
	for i, g := range v.Grids {
		v.Grids[i].Column, _ = table.Stored(gridPrefix + g.Name)
	}
	return v, nil
}

// cellsOf returns the stream of any volume.
func cellsOf(env *operator.Env, v geometry.Volume) (*cells, error) {
	if c, ok := v.Live.(*cells); ok {
		return c, nil
	}
	table := geometry.Geometry{Count: v.Count()}
	v.Grids = slices.Clone(v.Grids)
	for i, g := range v.Grids {
		table.Attributes = append(table.Attributes, geometry.Attribute{Name: gridPrefix + g.Name, Column: g.Column})
		v.Grids[i].Floats = nil
	}
	var device *gpu.Device
	if env.Backend == operator.GPU {
		var err error
		if device, err = env.Device(); err != nil {
			return nil, err
		}
	}
	s, err := Upload(env, device, table)
	return &cells{s, v}, err
}

// SetGrid returns v with a grid assigned from a field, in which @P is a cell's centre and the other attributes are v's grids.
// It computes nothing.
func SetGrid(env *operator.Env, v geometry.Volume, name string, field *expr.Expr, at diag.Span) (geometry.Volume, error) {
	c, err := cellsOf(env, v)
	if err != nil {
		return v, err
	}
	b := expr.Builder{At: at}
	center := b.CellCenter(v)
	field = b.Keep(expr.Substitute(field, expr.UsesElement, func(leaf *expr.Expr) (*expr.Expr, error) {
		grid, stored := v.Grid(leaf.Name)
		switch value := expr.TypedAttribute(gridPrefix+leaf.Name, expr.Type(grid.Type), leaf.Span); {
		case leaf.Name == "P":
			return center, nil
		case leaf.Name == "index" || leaf.Name == "id" || leaf.Name == "count":
			return nil, nil
		case stored && leaf.Name == "color":
			return expr.ConvertColor(value, leaf.Span)
		case stored:
			return expr.Convert(value, leaf.Type, leaf.Span)
		case leaf.Name == "v":
			return b.Vec(0, 0, 0), nil
		}
		return nil, expr.UnknownGrid(v, leaf.Name, leaf.Span)
	}))
	if b.Err != nil {
		return v, b.Err
	}
	t := geometry.Float
	if field.Type == expr.Vec3 || name == "v" {
		t = geometry.Vec3
	} else if field.Type.Width() != 1 {
		return v, at.Errorf("a grid holds a float or a vec3, not a %s", field.Type)
	}
	if field, err = expr.Convert(field, expr.Type(t), at); err != nil {
		return v, err
	}
	s, err := c.stream.Set(gridPrefix+name, field)
	if err != nil {
		return v, err
	}
	return liveVolume(c.shape.With(name, geometry.Column{Type: t}), s.(*Stream)), nil
}

// A GridCopy keeps a range of GPU memory equal to one grid of a volume. It works only when the grid or the range has changed,
// and a grid that is on the GPU, or that is a field, never passes through the CPU. The zero GridCopy is ready to use.
type GridCopy struct {
	from    copied
	packer  *Packer // of a field
	version uint64  // of the view that was copied without one
	current bool
}

// copied is what a GridCopy was last asked for.
type copied struct {
	into   gpu.Range
	root   *root
	field  *expr.Expr
	values *float32 // in place of those two, for a grid in main memory
}

// Update brings a range up to date with a grid that v has. It reports whether it had to write.
func (g *GridCopy) Update(ctx context.Context, device *gpu.Device, into gpu.Range, v geometry.Volume, name string) (bool, error) {
	c, live := v.Live.(*cells)
	if v.Count() == 0 {
		return false, nil
	}
	if !live || !c.computesOn(device, name) {
		v, err := v.Read(ctx)
		if err != nil {
			return false, err
		}
		grid, _ := v.Grid(name)
		return g.upload(into, grid.Floats), nil
	}
	s := c.stream
	field := s.attributes[gridPrefix+name]
	if field == nil {
		return false, fmt.Errorf("the volume has no grid %q", name)
	}
	g.aim(copied{into: into, root: s.root, field: field})
	if field.Kind != expr.KindAttribute {
		return g.compute(ctx, device, s)
	}
	view, err := s.source.View(ctx)
	if err != nil || g.current && g.version == view.Version {
		return false, err
	}
	n := s.origins[field.Name].n
	if place := view.Places[n]; view.Buffers == nil {
		into.Buffer.Write(into.Offset, gpu.Bytes(place.Column.Floats))
	} else {
		into.Buffer.CopyFrom(into.Offset, view.Buffers[s.schema.Columns[n].Buffer], 4*int(place.Offset), 4*v.Count()*field.Type.Width())
	}
	g.version, g.current = view.Version, true
	return true, nil
}

// computesOn reports whether a device can produce a grid by itself.
func (c *cells) computesOn(device *gpu.Device, name string) bool {
	s := c.stream
	if !s.schema.Static {
		return s.schema.Device == device
	}
	field := s.attributes[gridPrefix+name]
	return field != nil && s.env.Backend != operator.CPU && s.env.Opened() == device && (!device.Software() || !expr.CastsManyRays(field))
}

func (g *GridCopy) aim(from copied) {
	if g.from != from {
		g.Release()
		g.from = from
	}
}

func (g *GridCopy) upload(into gpu.Range, values []float32) bool {
	if g.aim(copied{into: into, values: &values[0]}); g.current {
		return false
	}
	into.Buffer.Write(into.Offset, gpu.Bytes(values))
	g.current = true
	return true
}

func (g *GridCopy) compute(ctx context.Context, device *gpu.Device, s *Stream) (bool, error) {
	if g.current {
		return false, nil
	}
	if g.packer == nil {
		p, err := s.plan([]*expr.Expr{g.from.field}, false, nil, 1)
		if err != nil {
			return false, err
		}
		onDevice := &root{env: s.env, schema: s.schema, source: s.source, origins: s.origins}
		onDevice.schema.Device = device
		g.packer = &Packer{root: onDevice, plan: p, into: g.from.into}
	}
	changed, err := g.packer.update(ctx)
	if s.schema.Static && err == nil {
		g.packer.Release()
		g.packer, g.current = nil, true
	}
	return changed, err
}

// Release frees what g holds on the GPU. The next Update writes the range again.
func (g *GridCopy) Release() {
	if g.packer != nil {
		g.packer.Release()
	}
	*g = GridCopy{}
}

// Tables are the tables of some kernels in a buffer. The grids among them follow their volumes.
type Tables struct {
	parts  []expr.TablePart
	copies []GridCopy
}

// Add places a kernel's tables from word first on, and returns where they end.
func (t *Tables) Add(k *expr.Kernel, first int) int {
	parts, end := k.TableParts(first)
	t.parts = append(t.parts, parts...)
	return end
}

// Update writes the tables into a buffer, which is the same on every call. After the first call it writes only the grids that have changed.
func (t *Tables) Update(ctx context.Context, device *gpu.Device, buffer *gpu.Buffer) error {
	if t.copies == nil {
		t.parts = slices.DeleteFunc(t.parts, func(part expr.TablePart) bool {
			if part.Grid == "" {
				buffer.Write(4*part.At, gpu.Bytes(part.Words))
			}
			return part.Grid == ""
		})
		t.copies = make([]GridCopy, len(t.parts))
	}
	for i := range t.parts {
		part := &t.parts[i]
		if _, err := t.copies[i].Update(ctx, device, gpu.Range{Buffer: buffer, Offset: 4 * part.At, Size: 4 * part.Size}, part.Volume, part.Grid); err != nil {
			return err
		}
	}
	return nil
}

// Release frees what the grids are computed with.
func (t *Tables) Release() {
	for i := range t.copies {
		t.copies[i].Release()
	}
}
