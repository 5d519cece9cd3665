package editor

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/engine/eval"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/stream/packing"
	"github.com/procgen/procgen/vec"
)

var (
	// heat is the ramp for numbers, from the lowest to the highest, in linear colour. viewport.css draws its legend.
	heat      = []vec.Vec3{{0.02, 0.02, 0.25}, {0.01, 0.3, 0.55}, {0.12, 0.65, 0.12}, {1, 0.75, 0.02}, {1, 0.06, 0.02}}
	uncolored = vec.Vec4{0.08, 0.08, 0.08, 1}
)

// colored is the draws of a graph's outputs, coloured by an attribute.
type colored struct {
	draws  []frame.Draw
	legend legend
}

// colorOutputs draws from the outputs' geometry, since a frame has only the attributes that shaders read.
func (r *restyler) colorOutputs(ctx context.Context, in *eval.Instance, attribute string) (colored, error) {
	var outputs []geometry.Geometry
	key := digest.Builder{}.Text(attribute)
	for _, t := range in.Plan().Framed() {
		e := in.Result(t, 0)
		if _, drawn := e.Object.(geometry.Geometry); !drawn || t.Node.OutputKind() == "light" || t.Node.OutputKind() == "events" {
			continue
		}
		e, err := in.Settle(ctx, e)
		if err != nil {
			return colored{}, err
		}
		outputs, key = append(outputs, e.Object.(geometry.Geometry)), key.Key(e.Key)
	}
	sum := key.Sum()
	return r.colored.get(sum, func() (c colored, _ error) {
		p := painter{attribute: attribute, names: map[string]bool{}, low: math.MaxFloat32, high: -math.MaxFloat32}
		for _, g := range outputs {
			p.measure(g, false)
		}
		for _, g := range outputs {
			parts, err := instances.Split(r.budget, p.paint(g, false))
			if err != nil {
				return c, err
			}
			for _, part := range parts {
				version := digest.Builder{}.Key(sum).Uint(uint64(len(c.draws))).Sum().Uint64()
				draw := frame.Draw{Mesh: &frame.Mesh{Version: version, Geometry: part.Mesh, Bounds: part.Mesh.Bounds()}, Material: part.Material}
				if part.Places != nil {
					draw.Instances = packing.Pack(*part.Places, 1, version)[0]
				}
				c.draws = append(c.draws, draw)
			}
		}
		c.legend.Attributes = append([]string{}, slices.Sorted(maps.Keys(p.names))...)
		if p.low <= p.high && attribute != "color" {
			c.legend.Range, c.legend.Vector = []float32{p.low, p.high}, p.vector
		}
		return c, nil
	})
}

// A painter replaces the colours of geometry by those of one attribute.
type painter struct {
	attribute string
	names     map[string]bool // of all the attributes that it has seen
	low, high float32
	vector    bool
}

// values returns the attribute on g's faces, or else on its points.
func (p *painter) values(g geometry.Geometry) (values geometry.Column, onFaces, found bool) {
	if values, found = table.FaceTable(g).Stored(p.attribute); found {
		return values, true, true
	}
	values, found = g.Stored(p.attribute)
	return values, false, found
}

// measure finds the attribute's range. covered says that the instances of g have the attribute, which then hides g's own.
func (p *painter) measure(g geometry.Geometry, covered bool) {
	for _, a := range slices.Concat(g.Attributes, g.FaceAttributes) {
		if a.Name[0] != '#' {
			p.names[a.Name] = true
		}
	}
	values, _, found := p.values(g)
	if found && !covered {
		p.vector = p.vector || values.Type.Width() > 1
		for i := range values.Len() {
			if v := vectorAt(values, i); number.Finite(v[:]...) {
				used := v[:min(values.Type.Width(), 3)]
				p.low, p.high = min(p.low, slices.Min(used)), max(p.high, slices.Max(used))
			}
		}
	}
	for _, prototype := range g.Prototypes {
		p.measure(prototype, covered || found)
	}
}

// paint returns g with the attribute as its colour. An instance's colour multiplies its mesh's, so only one of them has any.
func (p *painter) paint(g geometry.Geometry, covered bool) geometry.Geometry {
	values, onFaces, found := p.values(g)
	g.Prototypes = slices.Clone(g.Prototypes)
	for k, prototype := range g.Prototypes {
		g.Prototypes[k] = p.paint(prototype, covered || found && !onFaces)
	}
	switch {
	case covered || !found && len(g.Prototypes) > 0:
		return g.Without("color")
	case !found:
		return g.With("color", geometry.ColumnOf(slices.Repeat([]vec.Vec4{uncolored}, g.Count)))
	case onFaces:
		corners := make([]vec.Vec4, len(g.Triangles))
		for i := range corners {
			corners[i] = p.color(values, int(table.FaceOf(g.Faces, i/3)))
		}
		return table.WithCorners(g.Without("color"), "color", geometry.ColumnOf(corners))
	}
	colors := make([]vec.Vec4, g.Count)
	for i := range colors {
		colors[i] = p.color(values, i)
	}
	return g.With("color", geometry.ColumnOf(colors))
}

// color maps a number to the heat ramp, and a vector to red, green and blue. A value that is not finite is magenta.
func (p *painter) color(values geometry.Column, i int) vec.Vec4 {
	v := vectorAt(values, i)
	if !number.Finite(v[:]...) {
		return vec.Vec4{1, 0, 1, 1}
	}
	if p.attribute != "color" {
		for k := range min(values.Type.Width(), 3) {
			v[k] = float32((float64(v[k]) - float64(p.low)) / max(float64(p.high)-float64(p.low), 1e-30))
		}
		if x := v[0] * float32(len(heat)-1); values.Type.Width() == 1 {
			stop := min(int(x), len(heat)-2)
			v = heat[stop].Lerp(heat[stop+1], x-float32(stop))
		} else {
			v = v.Mul(v) // about even steps on a screen
		}
	}
	return vec.Vec4{v[0], v[1], v[2], 1}
}

// vectorAt returns up to three components of an element.
func vectorAt(c geometry.Column, i int) (v vec.Vec3) {
	if c.Ints != nil {
		return vec.Vec3{float32(c.Ints[i])}
	}
	copy(v[:], c.Floats[i*c.Type.Width():][:c.Type.Width()])
	return v
}
