package stream

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/operator"
)

// alongCurves starts the names of the columns that hold @u and @curve where they are not attributes.
const alongCurves = "#curves "

var curveAttributes = []string{"u", "curve"}

// A plainSource is ordinary geometry, which is either given or is the snapshot of another stream. Its views are on the CPU.
// A packer for the GPU uploads each column that it reads, unless that column has been uploaded already.
type plainSource struct {
	columns []Column
	given   geometry.Geometry
	inner   *Stream

	mu   sync.Mutex
	view *View // never changed, since static streams share it
}

// Upload returns g's points as a static stream, whose fields are computed on the device.
func Upload(env *operator.Env, device *gpu.Device, g geometry.Geometry) (*Stream, error) {
	g.Prototypes, g.Materials = nil, nil
	return newPlain(env, Schema{Shape: g, Device: device, Static: true}, expr.TypesOf(g), &plainSource{given: g})
}

func newPlain(env *operator.Env, schema Schema, types map[string]expr.Type, source *plainSource) (*Stream, error) {
	schema.Derived = map[string]*expr.Expr{}
	for _, name := range slices.Sorted(maps.Keys(types)) {
		schema.Columns = append(schema.Columns, Column{Name: name, Type: geometry.Type(types[name]), Buffer: len(schema.Columns)})
		schema.Derived[name] = attribute(name) // so that no name is taken for a hidden one
	}
	for _, name := range curveAttributes {
		if t, _, _ := geometry.Standard(name); types[name] == expr.Unknown && len(schema.Shape.Curves) > 0 {
			schema.Columns = append(schema.Columns, Column{Name: alongCurves + name, Type: t, Buffer: len(schema.Columns)})
		}
	}
	source.columns = schema.Columns
	return New(env, schema, source)
}

// ready returns a stream of the same points on which fields can be computed point by point. That is s itself, unless the
// fields need something that comes from the triangles or curves, such as recomputed normals. Then it is a stream of s's results.
// Those stay on the device if there are only triangles, and are snapshots otherwise.
func (s *Stream) ready(movesPoints bool, fields ...*expr.Expr) (*Stream, error) {
	shape, filtered := s.connectivity(), len(s.masks) > 0
	needed := movesPoints && filtered && len(shape.Triangles) > 0
	for _, name := range expr.Attributes(fields...) {
		_, measured := s.origins[alongCurves+name]
		needed = needed || name == "N" && s.stale ||
			len(shape.Curves) > 0 && slices.Contains(curveAttributes, name) && s.attributes[name] == nil && (!measured || filtered || s.moved)
	}
	if !needed {
		return s, nil
	}
	if out, err := s.shade(); out != nil || err != nil {
		return out, err
	}
	schema := Schema{Shape: table.Shape(*shape), Static: s.schema.Static}
	if schema.Static {
		schema.Device = s.schema.Device
	}
	types := s.types()
	if s.stale {
		types["N"] = expr.Vec3
	}
	return newPlain(s.env, schema, types, &plainSource{inner: s})
}

func (t *plainSource) View(ctx context.Context) (*View, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	g, serial, clock := t.given, uint64(0), expr.Clock{}
	if t.inner != nil {
		var err error
		if g, serial, clock, err = t.inner.take(ctx); err != nil {
			return nil, err
		}
	}
	if t.view == nil || t.view.Version != serial {
		t.view = &View{Version: serial, Clock: clock, Count: g.Count, shape: &g, Places: make([]Place, len(t.columns))}
		for i, c := range t.columns {
			t.view.Places[i].Column, _ = g.Lookup(strings.TrimPrefix(c.Name, alongCurves))
		}
	}
	return t.view, nil
}

func (t *plainSource) Counts(context.Context) (operator.Counts, error) { return operator.Counts{}, nil }

// upload returns a view on the GPU of those of a view's columns that a plan reads.
func (r *root) upload(p *plan, host *View) (_ *View, err error) {
	view := &View{Clock: host.Clock, Count: host.Count, Places: make([]Place, len(host.Places)), Buffers: make([]*gpu.Buffer, len(host.Places))}
	for _, n := range p.buffers(&r.schema) { // each column has its own
		c := host.Places[n].Column
		if view.Buffers[n], err = r.copyOf("an attribute", words(c)); err != nil {
			return nil, err
		}
		view.Places[n] = Place{SlotStride: uint32(c.Type.Width()), ComponentStride: 1}
	}
	return view, nil
}

// releaseInner frees what a plainSource's snapshots were taken with.
func (r *root) releaseInner() {
	if t, ok := r.source.(*plainSource); ok && t.inner != nil {
		t.inner.mu.Lock()
		defer t.inner.mu.Unlock()
		if t.inner.snapshot != nil {
			t.inner.snapshot.packer.Release()
		}
	}
}

// bytes allows for a snapshot and for instance records.
func (r *recipe) bytes() (total int64) {
	if r.schema.Static {
		total = table.Bytes(table.Shape(r.schema.Shape))
		for _, e := range r.attributes {
			total += 2 * 4 * int64(e.Type.Width()) * int64(r.schema.Shape.Count)
		}
	}
	return total
}
