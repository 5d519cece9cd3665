package obj

import (
	"maps"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/vec"
)

// A numbering gives the points of one object's meshes their v statements. Points that are split at a seam share one, and so do
// the borders where the meshes of two materials meet.
type numbering struct {
	written int             // v statements so far, in the whole file
	borders map[place]int64 // the statements on the open borders of the object's earlier meshes; nil if it has one mesh
}

// A place is what a v statement holds.
type place struct {
	position vec.Vec3
	color    vec.Vec4
}

// number returns each point's statement, counted from 1, and the points whose statements are new.
func (n *numbering) number(b table.Budget, g geometry.Geometry, vertex []int32) (numbers []int64, fresh []int32, err error) {
	if err := b.Reserve(24 * float64(g.Count)); err != nil {
		return nil, nil, err
	}
	colors, colored := g.Stored("color")
	same := vertex
	if colored {
		same = topology.Alike(vertex, []geometry.Attribute{{Column: colors}})
	}
	onBorder := make([]bool, g.Count)
	if n.borders != nil {
		m, err := topology.Of(b, g)
		if err != nil {
			return nil, nil, err
		}
		for _, e := range m.Edges {
			if e.Faces == 1 {
				onBorder[m.From(e.Corner)], onBorder[m.To(e.Corner)] = true, true
			}
		}
	}
	numbers = make([]int64, g.Count)
	own := map[place]int64{}
	for i, p := range g.Positions() {
		at := place{position: p}
		if colored {
			at.color = colors.Vec4s()[i]
		}
		if int(same[i]) != i {
			numbers[i] = numbers[same[i]]
		} else if onBorder[vertex[i]] {
			numbers[i] = n.borders[at]
		}
		if numbers[i] == 0 {
			n.written++
			numbers[i], fresh = int64(n.written), append(fresh, int32(i))
		}
		if onBorder[vertex[i]] {
			own[at] = numbers[i]
		}
	}
	maps.Copy(n.borders, own)
	return numbers, fresh, nil
}
