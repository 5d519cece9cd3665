package stream

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/bulk"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/gpu"
)

// Scratch begins the name of an attribute that a node sets for its own use, and that snapshots leave out.
const Scratch = "#scratch "

// A snapshotter turns a stream into ordinary geometry. Triangles and curves refer to the points' original indices. If there are any,
// it computes every element, adds the mask as a last column, and filters on the CPU.
type snapshotter struct {
	packer *Packer
	fields []*expr.Expr
	names  []string    // of the packer's fields
	shared [][2]string // attributes that equal a column of the shape, and that column
	masked bool

	taken  geometry.Geometry
	serial uint64 // counts the snapshots taken
}

// Snapshot implements geometry.Live.
func (s *Stream) Snapshot(ctx context.Context) (geometry.Geometry, error) {
	g, _, _, err := s.take(ctx)
	return g, err
}

// take also returns a number that changes with the snapshot, and its clock.
func (s *Stream) take(ctx context.Context) (g geometry.Geometry, serial uint64, clock expr.Clock, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.snapshot == nil {
		if s.snapshot, err = s.newSnapshotter(); err != nil {
			return g, 0, clock, err
		}
	}
	t := s.snapshot
	if s.schema.Static && t.serial > 0 {
		return t.taken, t.serial, clock, nil
	}
	changed, err := t.packer.update(ctx)
	var (
		columns  []geometry.Column
		count    int
		tooLarge *gpu.LimitError
	)
	if errors.As(err, &tooLarge) && len(t.fields) > 1 {
		columns, count, err = t.takeEachColumn(ctx, &s.recipe)
	} else if changed && err == nil {
		columns, count, err = t.packer.takeColumns()
	}
	if changed && err == nil {
		t.taken, err = t.assemble(&s.recipe, columns, count)
	}
	if err != nil || s.schema.Static {
		t.packer.Release()
	}
	if changed && err == nil {
		t.serial++
	}
	return t.taken, t.serial, t.packer.clock, err
}

func (r *recipe) newSnapshotter() (*snapshotter, error) {
	t := &snapshotter{masked: r.topology() && len(r.masks) > 0}
	var fields []*expr.Expr
	for _, name := range slices.Sorted(maps.Keys(r.attributes)) {
		e := r.attributes[name]
		if _, _, standard := geometry.Standard(name); !standard && r.schema.Derived[name] != nil && name[0] == '#' || strings.HasPrefix(name, Scratch) {
			continue
		}
		if e.Kind == expr.KindAttribute && r.inShape(e.Name) && (t.masked || len(r.masks) == 0) {
			t.shared = append(t.shared, [2]string{name, e.Name})
		} else {
			t.names, fields = append(t.names, name), append(fields, e)
		}
	}
	if t.masked {
		fields = append(fields, r.masks[len(r.masks)-1])
	}
	p, err := r.plan(fields, !t.masked, nil, 1)
	if err != nil {
		return nil, err
	}
	t.packer, t.fields = &Packer{root: r.root, plan: p}, fields
	return t, nil
}

// inShape reports whether a column is already on the CPU.
func (r *root) inShape(name string) bool {
	_, column := r.origins[name]
	_, stored := r.schema.Shape.Stored(name)
	_, plainSource := r.source.(*plainSource)
	return column && (stored || plainSource && !strings.HasPrefix(name, alongCurves))
}

// takeEachColumn reads one column at a time, when all the columns together do not fit the device's limits.
func (t *snapshotter) takeEachColumn(ctx context.Context, r *recipe) (columns []geometry.Column, count int, err error) {
	for i := range t.fields {
		one := &Packer{root: r.root}
		if one.plan, err = r.plan(t.fields[i:i+1], !t.masked, nil, 1); err != nil {
			return nil, 0, err
		}
		var column []geometry.Column
		if _, err = one.update(ctx); err == nil {
			column, count, err = one.takeColumns()
		}
		if one.Release(); err != nil {
			return nil, 0, err
		}
		columns = append(columns, column...)
	}
	return columns, count, nil
}

func (t *snapshotter) assemble(r *recipe, columns []geometry.Column, count int) (geometry.Geometry, error) {
	shape := t.packer.shape
	g := geometry.Geometry{Count: count}
	if !r.loose {
		g = table.WithShape(g, *shape)
	}
	for _, names := range t.shared {
		c, _ := shape.Stored(names[1])
		g = g.With(names[0], c)
	}
	for i, name := range t.names {
		g = g.With(name, columns[i])
	}
	if r.stale {
		g = meshes.RecomputeNormals(g)
	}
	if t.masked {
		return table.Filter(table.Limit(r.env.Memory), g, columns[len(t.names)].Ints, false)
	}
	return g, nil
}

// takeColumns returns columns that the packer will not write again, reading them back if need be.
func (p *Packer) takeColumns() (columns []geometry.Column, count int, err error) {
	d, count := p.device, p.packed.Count
	if d == nil {
		columns, p.packed.Columns = p.packed.Columns, nil
		return columns, count, nil
	}
	if p.plan.placing != everyElement || d.addressing.count {
		if count, err = d.list(0).ReadCount(); err != nil {
			return nil, 0, err
		}
	}
	for i, t := range p.plan.fused.kernel.Outputs {
		c := bulk.Column(geometry.Type(t), count)
		if err := d.records.Read(4*int(d.targets[i][0]), gpu.Bytes(words(c))); err != nil {
			return nil, 0, err
		}
		columns = append(columns, c)
	}
	return columns, count, nil
}
