// Package packing lays out instance records, and packs ordinary points into them.
package packing

import (
	"slices"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/vec"
)

// Layout returns the layout of records that hold P and those other instance attributes which are present,
// and the names of all that they hold, in record order.
func Layout(present func(name string) bool) (layout frame.Layout, names []string) {
	for _, member := range []struct {
		name   string
		offset *int
	}{
		{"P", &layout.P}, {"orient", &layout.Orient}, {"scale", &layout.Scale}, {"color", &layout.Color},
		{"data0", &layout.Data[0]}, {"data1", &layout.Data[1]}, {"data2", &layout.Data[2]}, {"data3", &layout.Data[3]},
	} {
		*member.offset = frame.Absent
		if member.name == "P" || present(member.name) {
			t, _, _ := geometry.Standard(member.name)
			*member.offset = layout.Stride
			layout.Stride += t.Width()
			names = append(names, member.name)
		}
	}
	return layout, names
}

// Pack returns g's points as instances, in one list for each of n prototypes, chosen by geometry.PrototypeIndex.
// A point whose index names none of them is left out. The lists' versions are version, version + 1, and so on.
func Pack(g geometry.Geometry, n int, version uint64) []*frame.Instances {
	layout, names := Layout(func(name string) bool {
		_, ok := g.Stored(name)
		return ok
	})
	choice, _ := g.Lookup(geometry.PrototypeIndex)
	members := make([][]int32, n)
	for i, list := range choice.Ints {
		if list >= 0 && int(list) < n {
			members[list] = append(members[list], int32(i))
		}
	}
	columns := make([]geometry.Column, len(names))
	for k, name := range names {
		columns[k], _ = g.Lookup(name)
	}
	lists := make([]*frame.Instances, n)
	for list, points := range members {
		data := make([]float32, 0, len(points)*layout.Stride)
		for _, i := range points {
			for _, c := range columns {
				width := c.Type.Width()
				data = append(data, c.Floats[int(i)*width:][:width]...)
			}
		}
		lists[list] = &frame.Instances{Version: version + uint64(list), Layout: layout, Count: len(points), Data: data}
		lists[list].Bounds, lists[list].MaxScale = Measure(layout, data)
	}
	return lists
}

// Measure returns the Bounds and MaxScale of records. It ignores NaNs.
func Measure(layout frame.Layout, data []float32) (bounds vec.Box, maxScale float32) {
	e := NewExtent(&layout)
	e.Add(data)
	return e.Bounds, e.MaxScale()
}

// An Extent measures records a part at a time.
type Extent struct {
	Bounds vec.Box

	scales                  vec.Box
	stride, position, scale int // as in the layout
}

// NewExtent returns the extent of no records.
func NewExtent(layout *frame.Layout) Extent {
	return Extent{Bounds: vec.EmptyBox(), stride: layout.Stride, position: layout.P, scale: layout.Scale}
}

// Add measures more records.
func (e *Extent) Add(data []float32) {
	const batch = 512 // records that are still in the cache when their scales are read
	for records := range slices.Chunk(data, batch*e.stride) {
		grow(&e.Bounds, records[e.position:], e.stride)
		if e.scale != frame.Absent {
			grow(&e.scales, records[e.scale:], e.stride)
		}
	}
}

// Join adds the records that another extent has measured.
func (e *Extent) Join(other *Extent) {
	// Box.Union would drop a box that is empty along only one axis, as one of NaNs in that coordinate is.
	for k := range 3 {
		e.Bounds.Min[k], e.Bounds.Max[k] = min(e.Bounds.Min[k], other.Bounds.Min[k]), max(e.Bounds.Max[k], other.Bounds.Max[k])
	}
	e.scales = e.scales.Union(other.scales)
}

// MaxScale returns the largest magnitude in any record's scale.
func (e *Extent) MaxScale() float32 {
	if e.scale == frame.Absent {
		return 1
	}
	return max(slices.Max(e.scales.Max[:]), -slices.Min(e.scales.Min[:]))
}

// grow makes a box hold the vector at the start of each stride.
func grow(b *vec.Box, words []float32, stride int) {
	words = growVectors(b, words, stride)
	for i := 0; i < len(words); i += stride {
		// Most points change nothing.
		p := (*vec.Vec3)(words[i:])
		if p[0] < b.Min[0] || p[0] > b.Max[0] || p[1] < b.Min[1] || p[1] > b.Max[1] || p[2] < b.Min[2] || p[2] > b.Max[2] {
			*b = b.With(*p)
		}
	}
}
