package gpu

import (
	"cmp"
	"fmt"
	"slices"
)

const maxDynamic = 8 // Uniforms entries in one group, each of which is bound at a dynamic offset

// A Kind is what a binding holds.
type Kind int

// The kinds, with their WGSL.
const (
	Uniforms          Kind = iota // var<uniform>, given as bytes with each dispatch or SetGroup; it takes no Resource
	UniformBuffer                 // var<uniform>, from a Buffer
	ReadStorage                   // var<storage, read>
	Storage                       // var<storage, read_write>
	FloatTexture                  // texture_2d<f32>
	UnfilteredTexture             // texture_2d<f32>, only loaded
	UintTexture                   // texture_2d<u32>
	DepthTexture                  // texture_depth_2d
	StorageTexture                // texture_storage_2d<Format, write>
	FilterSampler                 // sampler
	CompareSampler                // sampler_comparison
)

// Stages is a set of shader stages.
type Stages uint32

// The stages.
const (
	Vertex Stages = 1 << iota
	Fragment
	Compute
)

// An Entry is one binding of a Layout.
type Entry struct {
	Binding      int // the @binding; if every entry's is 0, they are numbered in order
	Kind         Kind
	Stages       Stages // 0 means all, less Vertex for what shaders write
	Size         int    // of Uniforms, in bytes
	Multisampled bool   // of a texture
	Volume       bool   // the texture is 3D
	Format       Format // of a StorageTexture
}

// A Layout is the shape of a bind group.
type Layout struct {
	resource
	entries []Entry
	blocks  []Entry // the Uniforms entries, in binding order
	room    int     // of the arena, that binding a group takes
	pushed  bool    // the blocks are push constants, and have no bindings
}

// NewLayout returns a layout of entries.
func (d *Device) NewLayout(label string, entries ...Entry) (*Layout, error) {
	l, err := d.checkLayout(label, entries)
	if err != nil {
		return nil, err
	}
	if err := d.createLayout(l, label); err != nil {
		return nil, err
	}
	return l, nil
}

// checkLayout returns a layout that the back end has yet to make.
func (d *Device) checkLayout(label string, entries []Entry) (*Layout, error) {
	l := &Layout{entries: slices.Clone(entries)}
	numbered := slices.ContainsFunc(entries, func(e Entry) bool { return e.Binding != 0 })
	storage := 0
	for i := range l.entries {
		e := &l.entries[i]
		if !numbered {
			e.Binding = i
		}
		switch {
		case e.Kind < Uniforms || e.Kind > CompareSampler || e.Kind == StorageTexture && e.Format.Size() == 0 || e.Stages > Vertex|Fragment|Compute:
			return nil, fmt.Errorf("GPU: layout %q has an invalid entry %+v", label, *e)
		case e.Kind == Uniforms && (e.Size < 1 || e.Size > d.limits.UniformSize):
			return nil, &LimitError{label, e.Size, d.limits.UniformSize, "bytes of uniforms"}
		case e.Kind == Uniforms:
			l.room += alignUp(e.Size, d.limits.UniformAlignment)
			l.blocks = append(l.blocks, *e)
		case e.Kind == Storage || e.Kind == ReadStorage:
			storage++
		}
		if e.Stages == 0 && (e.Kind == Storage || e.Kind == StorageTexture) {
			e.Stages = Fragment | Compute
		} else if e.Stages == 0 {
			e.Stages = Vertex | Fragment | Compute
		}
	}
	if storage > d.limits.StorageBuffers {
		return nil, &LimitError{label, storage, d.limits.StorageBuffers, "storage buffers"}
	}
	if len(l.blocks) > maxDynamic {
		return nil, &LimitError{label, len(l.blocks), maxDynamic, "blocks of uniforms"}
	}
	slices.SortFunc(l.blocks, func(a, b Entry) int { return a.Binding - b.Binding })
	return l, nil
}

func (d *Device) createLayout(l *Layout, label string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.create(&l.resource, label, func() (Handle, error) { return d.backend.CreateLayout(label, l.entries) })
}

// Release frees the layout. Groups and pipelines made from it stay valid.
func (l *Layout) Release() {
	if l != nil {
		l.drop()
	}
}

// A Resource is what a binding is given: a *Buffer, a Range, a *Texture or a *Sampler.
type Resource interface {
	// fill describes it in m, and returns the object that writes to it are ordered by.
	fill(m *Member) *resource
}

// A Range is part of a buffer. Offset is a multiple of Limits.StorageAlignment; a Size of 0 means the rest.
type Range struct {
	Buffer       *Buffer
	Offset, Size int
}

func (r Range) fill(m *Member) *resource {
	if r.Buffer == nil {
		return nil
	}
	m.Buffer, m.Offset, m.Size = r.Buffer.handle, r.Offset, cmp.Or(r.Size, r.Buffer.bytes-r.Offset)
	if m.Size <= 0 || m.Offset < 0 {
		return nil
	}
	return &r.Buffer.resource
}

func (b *Buffer) fill(m *Member) *resource { return Range{Buffer: b}.fill(m) }

func (t *Texture) fill(m *Member) *resource {
	if t == nil || t.handle == 0 {
		return nil
	}
	m.View = t.handle
	return t.image
}

func (s *Sampler) fill(m *Member) *resource {
	if s == nil {
		return nil
	}
	m.Sampler = s.handle
	return &s.resource
}

// A Group is a bind group: resources arranged as a Layout asks. It keeps them alive on the device.
// One dispatch or pass cannot bind a buffer both as Storage and in any other way.
type Group struct {
	resource
	layout  *Layout
	members []*resource
}

// NewGroup binds one resource for each of the layout's entries, in the order they were given, less the Uniforms ones.
func (l *Layout) NewGroup(resources ...Resource) (*Group, error) {
	d := l.device
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.usable(&l.resource); err != nil {
		return nil, err
	}
	g := &Group{layout: l}
	members := make([]Member, len(l.entries))
	for i, e := range l.entries {
		m := &members[i]
		m.Binding = e.Binding
		if e.Kind == Uniforms {
			m.Buffer, m.Size = d.arena.handle, alignUp(e.Size, 16)
			continue
		}
		var member *resource
		if n := len(g.members); n < len(resources) && resources[n] != nil {
			member = resources[n].fill(m)
		}
		if member == nil {
			return nil, fmt.Errorf("GPU: binding %d of %q is given nothing", e.Binding, l.label)
		}
		if err := d.usable(member); err != nil {
			return nil, err
		}
		g.members = append(g.members, member)
	}
	if len(g.members) != len(resources) {
		return nil, fmt.Errorf("GPU: %q takes %d resources, not %d", l.label, len(g.members), len(resources))
	}
	if err := d.create(&g.resource, l.label, func() (Handle, error) { return d.backend.CreateGroup(l.label, l.handle, members) }); err != nil {
		return nil, err
	}
	return g, nil
}

// Release frees the group.
func (g *Group) Release() {
	if g != nil {
		g.drop()
	}
}

// A Bind is a bind group with the uniforms for one dispatch.
type Bind struct {
	Group *Group
	// Uniforms holds the block of each Uniforms entry, end to end in binding order. It is copied at once,
	// and is padded with zeros if it is short.
	Uniforms []byte
}

// With pairs the group with its uniforms, which may be nil.
func (g *Group) With(uniforms []byte) Bind { return Bind{Group: g, Uniforms: uniforms} }

// setGroup binds a group in the open compute or render pass.
func (d *Device) setGroup(index int, g *Group, uniforms []byte) {
	if g.device != d || g.epoch != d.epoch || g.handle == 0 {
		if !d.use(&g.resource) {
			return
		}
		for _, member := range g.members {
			member.epoch = d.epoch
		}
	}
	offsets, pushed := d.offsets[:0], d.pushed[:0]
	for _, e := range g.layout.blocks {
		block := uniforms[:min(e.Size, len(uniforms))]
		if uniforms = uniforms[len(block):]; g.layout.pushed {
			pushed = appendPadded(pushed, block, pushedSize(e))
		} else {
			offsets = append(offsets, uint32(d.stage(block, e.Size)))
		}
	}
	if len(uniforms) > 0 {
		d.fail(fmt.Errorf("GPU: group %q is given more uniforms than its layout holds", g.label))
		return
	}
	d.backend.SetGroup(index, g.handle, offsets)
	if len(pushed) > 0 {
		d.backend.SetPushConstants(pushed)
	}
}
