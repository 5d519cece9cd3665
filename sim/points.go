package sim

import (
	"context"
	"fmt"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/dynamics/arrays"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/stream"
)

// Points are geometry whose attributes a state changes in place. Later nodes see them as live geometry: fields on them
// are fused into one kernel, and points on the GPU are drawn from there.
type Points struct {
	store     *store
	name      string
	input     geometry.Geometry // with every simulated attribute stored
	simulated []string
	columns   []geometry.Column // on the CPU, for each of input's attributes

	onGPU  bool
	owner  gpu.Owner
	ranges []gpu.Range // on the GPU, for each of input's attributes

	view   stream.View
	stream *stream.Stream
}

// Points returns the state's points of that name on the CPU. Call it in every Update.
//
// The simulated attributes start from g, and then keep what the steps write. Each must be stored in g, or be a standard one.
// All the other attributes follow g. If g's point count, triangles or curves change, the points start from g again.
func (c *Context) Points(name string, g geometry.Geometry, simulated ...string) *Points {
	return c.store.declarePoints(name, g, simulated, false)
}

// GPUPoints is Points for kernels. For points named cloth, every kernel of the state has these WGSL functions:
//
//	fn cloth_count() -> u32
//	fn cloth_P(i: u32) -> vec3f           // and likewise for each attribute that the points have
//	fn set_cloth_P(i: u32, value: vec3f)  // and likewise for each simulated attribute
func (c *Context) GPUPoints(name string, g geometry.Geometry, simulated ...string) *Points {
	return c.store.declarePoints(name, g, simulated, true)
}

func (s *store) declarePoints(name string, g geometry.Geometry, simulated []string, onGPU bool) *Points {
	if g.Live != nil {
		s.fail(fmt.Errorf("points %q cannot start from live geometry; remove the tag live from the port", name))
	}
	s.fail(g.Validate())
	bytes := 0
	for _, attribute := range simulated {
		t, _, _ := geometry.Standard(attribute)
		if column, stored := g.Stored(attribute); stored {
			t = column.Type
		}
		if t == 0 || attribute == "index" || attribute == "count" {
			s.fail(fmt.Errorf("the geometry has no attribute %q to simulate", attribute))
		}
		bytes += 4 * t.Width()
	}
	if onGPU {
		bytes += table.PointBytes(g.Attributes)
	}
	if !s.declare("points", name, float64(bytes)*float64(g.Count)) {
		return &Points{store: s, name: name}
	}
	p := s.points.ask(name, func() *Points { return &Points{store: s, name: name} })
	p.adopt(table.Store(g, simulated...), slices.Clone(simulated), onGPU && s.open())
	return p
}

// adopt takes new input geometry, and keeps the simulated attributes if it can.
func (p *Points) adopt(g geometry.Geometry, simulated []string, onGPU bool) {
	old := p.input
	continues := p.stream != nil && g.Count == old.Count && same(g.Triangles, old.Triangles) && same(g.Curves, old.Curves)
	alike := func(a, b geometry.Attribute) bool { return a.Name == b.Name && a.Type == b.Type }
	if continues && table.SameFaces(g, old) && onGPU == p.onGPU && slices.Equal(simulated, p.simulated) && slices.EqualFunc(g.Attributes, old.Attributes, alike) {
		p.input = g
		for i, a := range g.Attributes {
			kept := p.store.stepped && p.simulates(a.Name)
			if was := old.Attributes[i]; !kept && (!same(a.Floats, was.Floats) || !same(a.Ints, was.Ints)) {
				p.write(i, a.Column)
			}
		}
		return
	}
	start := g
	if continues && p.store.stepped {
		for _, a := range p.copySimulated() {
			if now, _ := g.Stored(a.Name); now.Type == a.Type && slices.Contains(simulated, a.Name) {
				start = start.With(a.Name, a.Column)
			}
		}
	}
	p.release()
	p.input, p.simulated, p.onGPU = g, simulated, onGPU
	p.store.layout++
	if err := p.allocate(); err != nil {
		p.store.fail(err)
		p.release()
		return
	}
	for i, a := range start.Attributes {
		p.write(i, a.Column)
	}
}

// same is slices.Equal, quick for a slice that is shared.
func same[T comparable](a, b []T) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.Equal(a, b))
}

// allocate makes room for the attributes, and the stream that shows them.
func (p *Points) allocate() (err error) {
	g := p.input
	schema := stream.Schema{Shape: table.Shape(g), StaleNormals: p.simulates("P") && !p.simulates("N")}
	p.view = stream.View{Count: g.Count, Places: make([]stream.Place, len(g.Attributes))}
	p.columns, p.ranges = make([]geometry.Column, len(g.Attributes)), make([]gpu.Range, len(g.Attributes))
	var requests []arrays.Request
	for i, a := range g.Attributes {
		schema.Columns = append(schema.Columns, stream.Column{Name: a.Name, Type: a.Type})
		if p.onGPU {
			requests = append(requests, arrays.Request{Label: fmt.Sprintf("attribute %q", a.Name), Size: len(bytesOf(a.Column)), Into: &p.ranges[i]})
		} else if p.simulates(a.Name) {
			p.columns[i] = geometry.NewColumn(a.Type, g.Count)
		}
	}
	if p.onGPU {
		p.owner, schema.Device = gpu.Owner{Device: p.store.device}, p.store.device
		if arrays.Allocate(&p.owner, requests...); p.owner.Err != nil {
			return p.owner.Err
		}
		for i, r := range p.ranges {
			if !slices.Contains(p.view.Buffers, r.Buffer) {
				p.view.Buffers = append(p.view.Buffers, r.Buffer)
			}
			schema.Columns[i].Buffer = slices.Index(p.view.Buffers, r.Buffer)
			p.view.Places[i] = stream.Place{Offset: uint32(r.Offset / 4), SlotStride: uint32(g.Attributes[i].Type.Width()), ComponentStride: 1}
		}
	}
	p.stream, err = stream.New(p.store.env, schema, source{p})
	return err
}

func (p *Points) simulates(attribute string) bool { return slices.Contains(p.simulated, attribute) }

func (p *Points) find(attribute string) int {
	return slices.IndexFunc(p.input.Attributes, func(a geometry.Attribute) bool { return a.Name == attribute })
}

func bytesOf(c geometry.Column) []byte {
	if c.Type >= geometry.Int {
		return gpu.Bytes(c.Ints)
	}
	return gpu.Bytes(c.Floats)
}

func (p *Points) write(i int, values geometry.Column) {
	switch {
	case p.onGPU:
		p.ranges[i].Buffer.Write(p.ranges[i].Offset, bytesOf(values))
	case p.simulates(p.input.Attributes[i].Name):
		copy(bytesOf(p.columns[i]), bytesOf(values))
	default:
		p.columns[i] = values
	}
	if !p.onGPU {
		p.view.Places[i].Column = p.columns[i]
	}
}

func (p *Points) copyOf(i int) geometry.Column {
	values := geometry.NewColumn(p.input.Attributes[i].Type, p.input.Count)
	if p.onGPU {
		p.store.fail(p.ranges[i].Buffer.Read(p.ranges[i].Offset, bytesOf(values)))
	} else {
		copy(bytesOf(values), bytesOf(p.columns[i]))
	}
	return values
}

func (p *Points) copySimulated() (copies []geometry.Attribute) {
	for i, a := range p.input.Attributes {
		if p.simulates(a.Name) {
			copies = append(copies, geometry.Attribute{Name: a.Name, Column: p.copyOf(i)})
		}
	}
	return copies
}

// fits reports whether saved has the form of copySimulated's result.
func (p *Points) fits(saved []geometry.Attribute) bool {
	own := slices.DeleteFunc(slices.Clone(p.input.Attributes), func(a geometry.Attribute) bool { return !p.simulates(a.Name) })
	return slices.EqualFunc(own, saved, func(a, b geometry.Attribute) bool {
		return a.Name == b.Name && a.Type == b.Type && len(bytesOf(a.Column)) == len(bytesOf(b.Column))
	})
}

func (p *Points) release() {
	if p.stream != nil {
		p.stream.Release()
	}
	p.owner.Release()
	*p = Points{store: p.store, name: p.name}
}

// Count returns the number of points.
func (p *Points) Count() int { return p.input.Count }

// Column returns one of the points' attributes. On the CPU, Step changes a simulated attribute by writing to its column,
// and must not write to any other. On the GPU, Column waits for the kernels and returns a copy.
func (p *Points) Column(attribute string) geometry.Column {
	switch i := p.find(attribute); {
	case i >= 0 && p.onGPU:
		return p.copyOf(i)
	case i >= 0:
		return p.columns[i]
	}
	column, known := p.input.Lookup(attribute)
	if !known {
		p.store.fail(fmt.Errorf("points %q have no attribute %q", p.name, attribute))
	}
	return column
}

// Geometry returns the points as live geometry, for an output. It keeps the input's triangles, curves, instances and materials.
// If P is simulated and N is not, a mesh's normals are recomputed.
func (p *Points) Geometry() geometry.Geometry {
	if p.stream == nil {
		return geometry.Geometry{}
	}
	return geometry.Geometry{Live: p.stream, Prototypes: p.input.Prototypes, Materials: p.input.Materials}
}

// source implements stream.Source.
type source struct{ *Points }

func (s source) View(context.Context) (*stream.View, error) {
	s.view.Version, s.view.Clock = s.store.version, s.store.clock
	for _, k := range s.store.kernels.all {
		if err := k.loops.Err(); err != nil {
			return nil, err
		}
	}
	return &s.view, nil
}

func (source) Counts(context.Context) (operator.Counts, error) { return operator.Counts{}, nil }
