package formats

import (
	"fmt"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
)

// A Deformation is the motion of a group's surfaces, over consecutive samples in which their topology stays the same.
type Deformation struct {
	First  int                   // the sample at which the group appears, with its own surfaces
	Shapes [][]geometry.Geometry // by surface, the positions of each shape, with those other Deformed attributes that it has; the first is the group's own
	Keys   []int                 // the shape at each sample from First on
}

// Deformed lists the attributes whose changes are recorded.
var Deformed = []string{"P", "N", "color", "uv"}

// Changes reports whether an attribute of a surface differs between the shapes.
func (d *Deformation) Changes(surface int, name string) bool {
	first, _ := d.Shapes[0][surface].Stored(name)
	return slices.ContainsFunc(d.Shapes[1:], func(shape []geometry.Geometry) bool {
		c, _ := shape[surface].Stored(name)
		return !sameColumn(c, first)
	})
}

func sameSlice[T comparable](a, b []T) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.Equal(a, b))
}

func sameColumn(a, b geometry.Column) bool {
	return sameSlice(a.Floats, b.Floats) && sameSlice(a.Ints, b.Ints)
}

func sameAttributes(a, b geometry.Geometry) bool {
	return slices.EqualFunc(a.Attributes, b.Attributes, func(a, b geometry.Attribute) bool { return a.Name == b.Name && sameColumn(a.Column, b.Column) })
}

// sameTopology reports whether one surface can morph into another.
func sameTopology(a, b Surface) bool {
	named := func(s Surface) string {
		if s.Material == nil {
			return ""
		}
		return s.Material.Name
	}
	ids, _ := a.Mesh.Stored("id")
	others, _ := b.Mesh.Stored("id")
	return a.Mesh.Count == b.Mesh.Count && named(a) == named(b) && sameSlice(a.Mesh.Triangles, b.Mesh.Triangles) && sameSlice(a.Mesh.Curves, b.Mesh.Curves) &&
		sameColumn(ids, others) && slices.EqualFunc(deformed(a.Mesh).Attributes, deformed(b.Mesh).Attributes, func(a, b geometry.Attribute) bool { return a.Name == b.Name })
}

// deformed returns g's points with only the Deformed attributes.
func deformed(g geometry.Geometry) geometry.Geometry {
	kept := slices.DeleteFunc(slices.Clone(g.Attributes), func(a geometry.Attribute) bool { return !slices.Contains(Deformed, a.Name) })
	return geometry.Geometry{Count: g.Count, Attributes: kept}
}

// recordPlain adds the latest sample of an output's surfaces that are not instances. A change of topology begins a new group.
func (s *Scene) recordPlain(o *Output, raw []Surface) error {
	r := o.recording
	var last *Group
	if n := len(r.plain); n > 0 {
		last = r.plain[n-1]
		if slices.EqualFunc(raw, r.latest, func(a, b Surface) bool {
			return sameTopology(a, b) && sameMaterial(a, b) && sameAttributes(a.Mesh, b.Mesh)
		}) {
			last.Deformation.Keys = append(last.Deformation.Keys, len(last.Deformation.Shapes)-1)
			return nil
		}
	}
	r.latest = raw
	var surfaces []Surface
	var shape []geometry.Geometry
	for _, surface := range raw {
		mesh, err := s.finished(o, surface, nil)
		if err != nil {
			return fmt.Errorf("output %q: %w", o.Name, err)
		}
		if mesh.Count > 0 {
			surfaces, shape = append(surfaces, Surface{o.keep(mesh), surface.Material}), append(shape, deformed(mesh))
		}
	}
	if last == nil || !slices.EqualFunc(surfaces, last.Surfaces, sameTopology) {
		for _, surface := range surfaces {
			s.recorded += float64(table.Bytes(surface.Mesh))
		}
		r.plain = append(r.plain, &Group{Surfaces: surfaces, Deformation: &Deformation{len(s.Times) - 1, [][]geometry.Geometry{shape}, []int{0}}})
		return nil
	}
	d := last.Deformation
	for k, surface := range surfaces {
		s.noteStill(o, last.Surfaces[k], surface)
	}
	if previous := d.Shapes[len(d.Shapes)-1]; !slices.EqualFunc(shape, previous, sameAttributes) {
		for k, points := range shape {
			for i, a := range points.Attributes {
				if old := previous[k].Attributes[i]; sameColumn(a.Column, old.Column) {
					points.Attributes[i] = old
				} else {
					s.recorded += 2 * 4 * float64(len(a.Floats)) // as recorded, and as written
				}
			}
		}
		d.Shapes = append(d.Shapes, shape)
	}
	d.Keys = append(d.Keys, len(d.Shapes)-1)
	return nil
}

// noteStill warns of what a file would hold of a surface, and differs from its first sample, but cannot be animated.
func (s *Scene) noteStill(o *Output, first, now Surface) {
	if !sameMaterial(first, now) {
		s.Warnf(o, "materials are not animated; they are written as they are at the start")
	}
	for _, a := range now.Mesh.Attributes {
		_, _, standard := geometry.Standard(a.Name)
		if slices.Contains(Deformed, a.Name) || standard && !slices.Contains(InstanceShading, a.Name) {
			continue
		}
		if old, _ := first.Mesh.Stored(a.Name); !sameColumn(a.Column, old) {
			s.Warnf(o, "the attribute %q is not animated; each point keeps its first value", a.Name)
		}
	}
}

// endPlain replaces an output's surfaces that are not instances by their recording, if they changed.
func (s *Scene) endPlain(o *Output) {
	plain := o.recording.plain
	if len(plain) == 1 && len(plain[0].Deformation.Shapes) == 1 {
		return
	}
	if o.Extras != nil {
		s.Warnf(o, "LODs and collision meshes are not animated; they are written as they are at the start")
	}
	o.Groups = slices.Concat(plain, slices.DeleteFunc(o.Groups, func(g *Group) bool { return g.Instances == nil }))
}

// Lasts reports whether a deforming group is there at every sample.
func (s *Scene) Lasts(d *Deformation) bool { return len(d.Keys) == len(s.Times) }
