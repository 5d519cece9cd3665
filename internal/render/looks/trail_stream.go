package looks

import (
	"context"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/vec"
)

// trails is the output of particles.trail. It is drawn as one strip for each record, and its snapshot is curves.
type trails struct {
	sealed
	state *trailer
	mesh  geometry.Geometry
	list  frame.Instances
	lists [1]*frame.Instances
}

func (t *trails) Instances(context.Context, int) ([]*frame.Instances, error) {
	if s := t.state; t.list.Version != s.stamp {
		const none = frame.Absent
		t.list = frame.Instances{Version: s.stamp, Layout: frame.Layout{Stride: s.held.stride, Orient: none, Scale: none,
			Color: colorWord, Data: [4]int{widthWord, none, none, none}}}
		if s.held.stride > 0 {
			s.store.list(&t.list)
		}
	}
	t.lists[0] = &t.list
	return t.lists[:], nil
}

// Snapshot returns a curve from tail to head for each trail that has a length, in the generator's space.
// A point's id is its own, and its parent is its particle's.
func (t *trails) Snapshot(context.Context) (geometry.Geometry, error) {
	s := t.state
	records, err := s.records()
	if err != nil {
		return geometry.Geometry{}, err
	}
	toLocal := vec.Identity()
	if s.held.world {
		toLocal = s.held.place.Inverse()
	}
	var (
		curves    []geometry.Curve
		positions []vec.Vec3
		colors    []vec.Vec4
		widths    []float32
		ages      []float32
		parents   []int32
	)
	for ; len(records) > 0; records = records[s.held.stride:] {
		length, start := records[lengthWord], len(positions)
		if !(length > 0) {
			continue
		}
		add := func(at vec.Vec3, steps, behind float32) {
			fade, color := float32(1), vec.Vec4(records[colorWord:])
			if s.in.Fade {
				fade = 1 - behind/length
			}
			color[3] *= fade
			positions, colors, widths = append(positions, at), append(colors, color), append(widths, records[widthWord]*fade)
			ages, parents = append(ages, steps/float32(s.moment.Rate)), append(parents, idOf(records))
		}
		for k := int(records[countWord]) - 1; k >= 0; k-- {
			if point := records[headerWords+k*pointWords:]; point[distanceWord] > 0 {
				add(toLocal.Point(vec.Vec3(point)), point[ageWord], point[distanceWord])
			}
		}
		add(vec.Vec3(records), 0, 0)
		curves = append(curves, geometry.Curve{Start: int32(start), Count: int32(len(positions) - start)})
	}
	g := geometry.Points(positions).With("color", geometry.ColumnOf(colors)).With("width", geometry.Column{Type: geometry.Float, Floats: widths}).
		With("age", geometry.Column{Type: geometry.Float, Floats: ages}).With("parent", geometry.Column{Type: geometry.Int, Ints: parents})
	g.Curves = curves
	return g, nil
}

func (t *trails) Info() operator.StreamInfo {
	return operator.StreamInfo{OnGPU: t.state.device != nil, Mesh: &t.mesh}
}

func (t *trails) Types() map[string]expr.Type {
	return map[string]expr.Type{"P": expr.Vec3, "color": expr.Vec4, "width": expr.Float, "age": expr.Float, "parent": expr.Int}
}
