package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"context"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

//export procgen_generator_frame
func procgen_generator_frame(handle C.procgen_generator, out **C.const_frame) C.procgen_status {
	return with(handle, func(g *generator) error {
		if out == nil {
			return errNull
		}
		give(out, nil)
		g.loan.end()
		f, err := g.Frame(context.Background())
		if err != nil {
			return err
		}
		l := &lender{loan: &g.loan}
		lent := l.frame(f)
		warnings := g.Warnings()
		for _, v := range f.Volumes {
			warnings = append(warnings, diag.Span{}.Warnf("output %q is a volume, which is not among the draws; draw the effect as a layer, or bake it into a flipbook", v.Output))
		}
		if lent.warnings = l.text(warnings.Error()); l.err == nil {
			give(out, lendOne(l.loan, lent))
		}
		return l.err
	})
}

// A lender converts a frame to the structs of procgen.h, which borrow its memory.
type lender struct {
	*loan
	err error // of the first read-back that failed
}

func (l *lender) frame(f *frame.Frame) C.procgen_frame {
	out := C.procgen_frame{time: C.double(f.Time), loop_time: C.double(f.LoopTime), transform: same[[16]C.float](f.Transform)}
	out.draws, out.draw_count = lendEach(l.loan, f.Draws, l.draw)
	out.lights, out.light_count = lendEach(l.loan, f.Lights, l.light)
	out.events, out.event_count = lendEach(l.loan, f.Events, func(e frame.Event) C.procgen_event {
		return C.procgen_event{output: l.text(e.Output), time: C.double(e.Time), points: l.mesh(e.Points, e.Points.Bounds(), 0)}
	})
	out.values, out.value_count = lendEach(l.loan, f.Values, func(v frame.Value) C.procgen_value {
		text, _ := v.Value.(string)
		value := C.procgen_value{output: l.text(v.Output), text: l.text(text)}
		value.numbers, value.width = numbers(v.Value)
		return value
	})
	return out
}

func (l *lender) light(light frame.Light) C.procgen_light {
	return C.procgen_light{output: l.text(light.Output), position: same[[3]C.float](light.Position), color: same[[3]C.float](light.Color), _range: C.float(light.Range)}
}

func (l *lender) frameMesh(mesh *frame.Mesh) C.procgen_mesh {
	g, err := mesh.Read(context.Background())
	l.err = cmp.Or(l.err, err)
	l.meshes = append(l.meshes, g)
	bounds := mesh.Bounds
	if mesh.Device != nil {
		bounds = g.Bounds()
	}
	return l.mesh(g, bounds, mesh.Version)
}

func (l *lender) draw(d frame.Draw) C.procgen_draw {
	out := C.procgen_draw{output: l.text(d.Output), mesh: l.frameMesh(d.Mesh), cast_shadows: flag(d.CastShadows), layer: C.int32_t(d.Layer)}
	if d.Instances != nil {
		out.instances = lendOne(l.loan, l.instances(d.Instances))
	}
	if d.Material != nil {
		out.material = lendOne(l.loan, l.material(d.Material))
	}
	return out
}

func (l *lender) mesh(g geometry.Geometry, bounds vec.Box, version uint64) C.procgen_mesh {
	out := C.procgen_mesh{version: C.uint64_t(version), point_count: C.size_t(g.Count), min: same[[3]C.float](bounds.Min), max: same[[3]C.float](bounds.Max),
		triangles: lend[C.uint32_t](l.loan, g.Triangles), triangle_count: C.size_t(len(g.Triangles) / 3)}
	out.attributes, out.attribute_count = l.attributes(g.Attributes)
	out.curves, out.curve_count = lendEach(l.loan, g.Curves, func(c geometry.Curve) C.procgen_curve {
		return C.procgen_curve{start: C.int32_t(c.Start), count: C.int32_t(c.Count), closed: flag(c.Closed)}
	})
	return out
}

func (l *lender) attributes(all []geometry.Attribute) (*C.procgen_attribute, C.size_t) {
	shown := slices.DeleteFunc(slices.Clone(all), func(a geometry.Attribute) bool { return a.Name[0] == '#' })
	return lendEach(l.loan, shown, func(a geometry.Attribute) C.procgen_attribute {
		return C.procgen_attribute{name: l.text(a.Name), width: C.int32_t(a.Type.Width()), floats: lend[C.float](l.loan, a.Floats), ints: lend[C.int32_t](l.loan, a.Ints)}
	})
}

func (l *lender) instances(in *frame.Instances) C.procgen_instances {
	records, layout := in.Data, in.Layout
	if in.Device != nil {
		var err error
		records, err = in.Device.Read(context.Background())
		l.err = cmp.Or(l.err, err)
	}
	out := C.procgen_instances{version: C.uint64_t(in.Version), count: C.size_t(len(records) / layout.Stride), records: lend[C.float](l.loan, records),
		stride: C.int32_t(layout.Stride), position: C.int32_t(layout.P), orient: C.int32_t(layout.Orient), scale: C.int32_t(layout.Scale), color: C.int32_t(layout.Color)}
	for k, offset := range layout.Data {
		out.data[k] = C.int32_t(offset)
	}
	return out
}

func (l *lender) material(m *material.Material) C.procgen_material {
	look := formats.Appearance(m)
	out := C.procgen_material{version: C.uint64_t(m.Version), name: l.text(m.Name), shader: l.text(m.Shader.Name), wgsl: l.text(m.Shader.Code),
		blend: l.text(string(m.Blend)), cull: l.text(string(m.Cull)), depth_write: flag(m.DepthWrite),
		base_color: same[[4]C.float](look.BaseColor), emissive: same[[3]C.float](look.Emissive), metallic: C.float(look.Metallic), roughness: C.float(look.Roughness)}
	out.properties, out.property_count = lendEach(l.loan, m.Shader.Properties, func(p material.Property) C.procgen_property {
		v, _ := m.Value(p.Name)
		if p.Type == material.TypeInt {
			v.Floats[0] = float32(v.Int)
		}
		property := C.procgen_property{name: l.text(p.Name), _type: l.text(string(p.Type)), numbers: same[[4]C.float](v.Floats)}
		if v.Texture != nil {
			size := v.Texture.Image.Rect.Size()
			property.texture_width, property.texture_height, property.texture = C.int32_t(size.X), C.int32_t(size.Y), lend[C.uint8_t](l.loan, v.Texture.Image.Pix)
		}
		return property
	})
	return out
}
