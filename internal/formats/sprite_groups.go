package formats

import (
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats/sprites"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

func areSprites(surfaces []Surface) bool {
	return len(surfaces) == 1 && sprites.Are(surfaces[0].Mesh, surfaces[0].Material)
}

// poseSprites turns a group of instances toward the scene's camera, if they are sprites.
func (s *Scene) poseSprites(group *Group) (err error) {
	if !areSprites(group.Surfaces) {
		return nil
	}
	var view frame.View
	if s.View != nil {
		if view, err = s.View(); err != nil {
			return err
		}
	}
	m := group.Surfaces[0].Material
	group.Surfaces[0].Mesh, group.Instances = sprites.Quad(m), new(sprites.Pose(*group.Instances, m, view))
	return nil
}

// spriteMeans holds the mean color and data1 of each recorded sprite. A file cannot animate them, and a sprite's first colour
// is often transparent.
type spriteMeans struct {
	color, data []vec.Vec4
	samples     []int
}

// add notes a sample of a known sprite, or of the next new one.
func (m *spriteMeans) add(at int, color, data vec.Vec4) {
	if at == len(m.samples) {
		m.color, m.data, m.samples = append(m.color, color), append(m.data, data), append(m.samples, 0)
	}
	m.samples[at]++
	m.color[at], m.data[at] = sprites.Mean(m.color[at], color, m.samples[at]), sprites.Mean(m.data[at], data, m.samples[at])
}

func (m *spriteMeans) applyTo(points geometry.Geometry) geometry.Geometry {
	return points.With("color", geometry.ColumnOf(m.color)).With("data1", geometry.ColumnOf(m.data))
}

// shadeSprites replaces each group of sprites by groups whose materials have their shapes and colours.
func (s *Scene) shadeSprites(o *Output, realize bool) error {
	var groups []*Group
	for _, group := range o.Groups {
		if group.Instances == nil || !areSprites(group.Surfaces) || !sprites.HasLooks(group.Surfaces[0].Material) {
			groups = append(groups, group)
			continue
		}
		quad, points := group.Surfaces[0], *group.Instances
		if sprites.LosesMaps(quad.Material) {
			s.Warnf(o, "the emission and the six-way lighting of a flipbook are left out")
		}
		looks, err := sprites.Looks(quad.Mesh, points, quad.Material)
		if err != nil {
			return err
		}
		if realize && group.Tracks == nil {
			points = points.Without("color") // On the vertices, it would tint the materials a second time.
		}
		for _, look := range looks {
			shaded := &Group{Surfaces: []Surface{{look.Mesh, look.Material}}, Instances: new(table.Gather(points, look.Rows))}
			if group.Tracks != nil {
				for _, row := range look.Rows {
					shaded.Tracks = append(shaded.Tracks, group.Tracks[row])
				}
			}
			groups = append(groups, shaded)
		}
	}
	o.Groups = groups
	return nil
}
