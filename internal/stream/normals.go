package stream

import (
	"context"
	_ "embed"
	"maps"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/gpu"
)

//go:embed wgsl/normals.wgsl
var normalsWGSL string

// A meshPacker packs a mesh's vertices as records on the device, and recomputes their normals there.
type meshPacker struct {
	Packer
	p, n      int // offsets in a record
	recompute bool

	work   gpu.Owner
	kernel *gpu.Kernel
	group  *gpu.Group
	bound  *gpu.Buffer // the records that group holds
	job    [8]uint32   // Job in normals.wgsl
}

// staysOnDevice reports whether the stream is triangles alone, whose records of so many words fit the device.
func (r *recipe) staysOnDevice(stride int) bool {
	shape, device := r.connectivity(), r.schema.Device
	return device != nil && len(shape.Triangles) > 0 && len(shape.Curves) == 0 && len(r.masks) == 0 &&
		4*max(stride*shape.Count, shape.Count+1+len(shape.Triangles)) <= device.Limits().BufferSize && r.fansFit()
}

// fansFit reports whether the device can loop over all the triangles at each vertex.
func (r *root) fansFit() bool {
	r.fansOnce.Do(func() {
		shape, most := &r.schema.Shape, r.schema.Device.Limits().LoopIterations
		vertices := shape.Fitted().Vertices
		if most == 0 || vertices == nil && len(shape.Triangles) < most {
			return
		}
		counts := make([]int32, shape.Count)
		for _, p := range shape.Triangles {
			counts[p]++
		}
		for p, v := range vertices {
			if int(v) != p {
				counts[v] += counts[p] + 4 // the kernel passes over a vertex's points several times
			}
		}
		if vertices != nil {
			most -= 2 * 32 * 32 // for comparing them with each other
		}
		r.longFan = int(slices.Max(counts)) >= most
	})
	return !r.longFan
}

// newMeshPacker returns a packer of the named attributes, which P and N are among.
func (r *recipe) newMeshPacker(names []string, spare *bufferPool) (*meshPacker, error) {
	fields, err := r.fields(names)
	if err != nil {
		return nil, err
	}
	p, err := r.plan(fields, true, nil, 1)
	if err != nil {
		return nil, err
	}
	return &meshPacker{Packer: Packer{root: r.root, plan: p, records: true, bufferPool: spare}, recompute: r.stale || r.attributes["N"] == nil,
		p: p.offsets[slices.Index(names, "P")], n: p.offsets[slices.Index(names, "N")]}, nil
}

// update reports whether it had to compute anything.
func (m *meshPacker) update(ctx context.Context) (bool, error) {
	changed, err := m.Packer.update(ctx)
	if !changed || err != nil || !m.recompute {
		return changed, err
	}
	if m.bound != m.device.records {
		if err := m.bind(); err != nil {
			m.current = false
			return true, err
		}
	}
	m.job = [8]uint32{uint32(m.packed.Count), uint32(m.plan.stride), uint32(m.p), uint32(m.n), uint32(len(m.root.schema.Shape.Fitted().Vertices))}
	m.kernel.Dispatch(m.packed.Count, m.group.With(gpu.BytesOf(&m.job)))
	return true, nil
}

func (m *meshPacker) bind() error {
	shape := &m.root.schema.Shape
	corners, err := m.root.copyOf("triangles", shape.Triangles)
	if err != nil {
		return err
	}
	fans, err := m.root.fansOf(shape.Triangles, shape.Count)
	if err != nil {
		return err
	}
	seams := fans // in place of a buffer that the kernel does not read
	if vertices := shape.Fitted().Vertices; vertices != nil {
		if seams, err = m.root.seamsOf(vertices); err != nil {
			return err
		}
	}
	m.work.Release()
	m.work = gpu.Owner{Device: m.root.schema.Device}
	m.kernel = m.work.Kernel(gpu.KernelDesc{Label: "recompute normals", Source: normalsWGSL, Workgroup: groupSize,
		Entries: []gpu.Entry{{Kind: gpu.Uniforms, Size: 32}, {Kind: gpu.ReadStorage}, {Kind: gpu.ReadStorage}, {Kind: gpu.ReadStorage}, {Kind: gpu.Storage}}})
	if m.group = m.work.Group(m.kernel, corners, fans, seams, m.device.records); m.work.Err == nil {
		m.bound = m.device.records
	}
	return m.work.Err
}

// release accepts nil.
func (m *meshPacker) release() {
	if m != nil {
		m.work.Release()
		m.bound = nil
		m.Release()
	}
}

// A normalSource is another stream's mesh with its normals recomputed, all on the device. It holds nothing itself:
// each packer that reads it runs a meshPacker of its own first, and takes its view from that.
type normalSource struct {
	Source
	inner *recipe
	names []string
}

// shade returns a stream of the same mesh with its normals recomputed, or nil if that cannot be done on the device.
func (s *Stream) shade() (*Stream, error) {
	types := s.types()
	types["P"], types["N"] = expr.Vec3, expr.Vec3
	source := &normalSource{s.source, &s.recipe, slices.Sorted(maps.Keys(types))}
	shape := s.connectivity()
	schema := Schema{Shape: table.Shape(*shape), Derived: map[string]*expr.Expr{},
		Device: s.schema.Device, Static: s.schema.Static}
	stride := 0
	for _, name := range source.names {
		stride += types[name].Width()
		schema.Columns = append(schema.Columns, Column{Name: name, Type: geometry.Type(types[name])})
		schema.Derived[name] = attribute(name) // so that no name is taken for a hidden one
		if e := s.attributes[name]; e != nil && name != "N" && e.Kind == expr.KindAttribute {
			if c, unchanged := shape.Stored(e.Name); unchanged {
				schema.Shape = schema.Shape.With(name, c)
			}
		}
	}
	if !s.staysOnDevice(stride) {
		return nil, nil
	}
	return New(s.env, schema, source)
}

// A stage is one packer's run of a normalSource.
type stage struct {
	*meshPacker
	view View
}

// view returns the latest view of the packer's source.
func (p *Packer) view(ctx context.Context) (*View, error) {
	source, ok := p.root.source.(*normalSource)
	if !ok {
		return p.root.source.View(ctx)
	}
	if p.stage == nil {
		m, err := source.inner.newMeshPacker(source.names, p.bufferPool)
		if err != nil {
			return nil, err
		}
		p.stage = &stage{m, View{Buffers: make([]*gpu.Buffer, 1)}}
		for _, offset := range m.plan.offsets {
			p.stage.view.Places = append(p.stage.view.Places, Place{Offset: uint32(offset), SlotStride: uint32(m.plan.stride), ComponentStride: 1})
		}
	}
	s := p.stage
	if _, err := s.update(ctx); err != nil {
		return nil, err
	}
	s.view.Version, s.view.Clock, s.view.Count, s.view.Buffers[0] = s.version, s.clock, s.packed.Count, s.device.records
	return &s.view, nil
}

func (p *Packer) releaseStage() {
	if p.stage != nil {
		p.stage.release()
	}
}
