package render

import (
	"fmt"
	"slices"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
)

// shape is the kind of primitive that a mesh is shown as.
type shape uint8

const (
	triangles shape = iota
	lines
	dots
)

// layout is procgen_Layout in entry.wgsl.
type layout struct {
	Stride               uint32
	Position, Turn, Size int32
	Lanes                [4]int32
	Color                int32
	First                uint32
	Tinted               uint32
	_                    uint32
}

const absent = frame.Absent

var bareLayout = layout{Position: absent, Turn: absent, Size: absent, Lanes: [4]int32{absent, absent, absent, absent}, Color: absent}

func recordLayout(l frame.Layout) layout {
	out := layout{Stride: uint32(l.Stride), Position: int32(l.P), Turn: int32(l.Orient), Size: int32(l.Scale), Color: int32(l.Color),
		Tinted: uint32(indicator(l.Tinted))}
	for k, offset := range l.Data {
		out.Lanes[k] = int32(offset)
	}
	return out
}

// packVertices interleaves the attributes that materials can see, reusing dst's memory.
func packVertices(dst []float32, g geometry.Geometry) ([]float32, layout, error) {
	l := bareLayout
	members := [...]struct {
		name   string
		t      geometry.Type
		offset *int32
		floats []float32
	}{
		{name: "P", t: geometry.Vec3, offset: &l.Position},
		{name: "N", t: geometry.Vec3, offset: &l.Turn},
		{name: "uv", t: geometry.Vec2, offset: &l.Size},
		{name: "color", t: geometry.Vec4, offset: &l.Color},
		{name: "data0", t: geometry.Vec4, offset: &l.Lanes[0]},
		{name: "data1", t: geometry.Vec4, offset: &l.Lanes[1]},
		{name: "data2", t: geometry.Vec4, offset: &l.Lanes[2]},
		{name: "data3", t: geometry.Vec4, offset: &l.Lanes[3]},
	}
	for i := range members {
		m := &members[i]
		column, stored := g.Stored(m.name)
		if !stored {
			continue
		}
		if column.Type != m.t || column.Len() != g.Count {
			return dst, l, fmt.Errorf("@%s holds %d of %s, but must hold %d of %s", m.name, column.Len(), column.Type, g.Count, m.t)
		}
		*m.offset, m.floats = int32(l.Stride), column.Floats
		l.Stride += uint32(m.t.Width())
	}
	dst = resize(dst, g.Count*int(l.Stride))
	parallel.For(g.Count, 1<<14, func(start, end int) {
		for _, m := range members {
			for i, width := start, m.t.Width(); i < end && m.floats != nil; i++ {
				copy(dst[i*int(l.Stride)+int(*m.offset):], m.floats[i*width:(i+1)*width])
			}
		}
	})
	return dst, l, nil
}

// primitives returns how a geometry is shown, and the indices of its triangles or line segments.
func primitives(g geometry.Geometry) (shape, []uint32) {
	if len(g.Triangles) > 0 {
		return triangles, g.Triangles
	}
	var ends []uint32
	for _, c := range g.Curves {
		first, last := uint32(c.Start), uint32(c.Start+c.Count-1)
		for i := range uint32(max(c.Count-1, 0)) {
			ends = append(ends, first+i, first+i+1)
		}
		if c.Closed && c.Count > 2 {
			ends = append(ends, last, first)
		}
	}
	return shownAs(g), ends
}

func shownAs(g geometry.Geometry) shape {
	switch {
	case len(g.Triangles) > 0:
		return triangles
	case slices.ContainsFunc(g.Curves, func(c geometry.Curve) bool { return c.Count > 1 }):
		return lines
	}
	return dots
}

// anyMirrored reports whether some record's scale turns its mesh inside out.
func anyMirrored(in *frame.Instances) bool {
	if in.Layout.Scale == absent {
		return false
	}
	for i := range in.Count {
		if s := in.Data[i*in.Layout.Stride+in.Layout.Scale:]; s[0]*s[1]*s[2] < 0 {
			return true
		}
	}
	return false
}
