package looks

import (
	"context"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/model/table"
	"github.com/procgen/procgen/internal/node"
	"github.com/procgen/procgen/internal/sim/stream"
	"github.com/procgen/procgen/vec"
)

// A ticker lends the generator's clock to points that are not simulated, so that fields on them follow it with no node run.
type ticker struct {
	clock   expr.Clock
	version uint64
}

func (t *ticker) set(clock expr.Clock) {
	t.clock = clock
	t.version++
}

// follow returns loose live points with the attributes assigned. Without geometry there is one point, at the origin.
func (t *ticker) follow(r *node.Run, given *geometry.Geometry, attributes Attributes) (*stream.Stream, error) {
	t.set(r.Moment.Clock())
	g := geometry.Points([]vec.Vec3{{}})
	var err error
	if given != nil {
		if g, err = node.Download(r, *given); err != nil {
			return nil, err
		}
	}
	live, moving := g.Live.(node.Stream)
	if moving {
		live, err = live.Loose()
	} else {
		live, err = t.still(r.Env, g)
	}
	if err != nil {
		return nil, err
	}
	if g, err = attributes.Assign(geometry.Geometry{Live: live}, setLive); err != nil {
		return nil, err
	}
	return g.Live.(*stream.Stream), nil
}

func setLive(g geometry.Geometry, name string, f field.Field) (geometry.Geometry, error) {
	e, err := expr.Held(f)
	if err == nil {
		g.Live, err = g.Live.(node.Stream).Set(name, e)
	}
	return g, err
}

func (t *ticker) still(env *node.Env, g geometry.Geometry) (*stream.Stream, error) {
	if len(g.Curves) > 0 {
		g = table.Store(g, "u", "curve")
	}
	source := &stillSource{t, stream.View{Count: g.Count}}
	var schema stream.Schema
	for _, a := range g.Without(geometry.PrototypeIndex).Without(geometry.MaterialIndex).Attributes {
		schema.Columns = append(schema.Columns, stream.Column{Name: a.Name, Type: a.Type})
		source.view.Places = append(source.view.Places, stream.Place{Column: a.Column})
	}
	return stream.New(env, schema, source)
}

// A stillSource is columns that never change, under a clock that does.
type stillSource struct {
	ticker *ticker
	view   stream.View
}

func (s *stillSource) View(context.Context) (*stream.View, error) {
	s.view.Version, s.view.Clock = s.ticker.version, s.ticker.clock
	return &s.view, nil
}

func (s *stillSource) Counts(context.Context) (node.Counts, error) { return node.Counts{}, nil }

// strip returns a mesh of even segments, two vertices to a joint, whose uv.x runs across and uv.y along.
func strip(segments int) geometry.Geometry {
	var positions []vec.Vec3
	var uv []vec.Vec2
	var triangles []uint32
	for joint := range segments + 1 {
		along := float32(joint) / float32(segments)
		positions = append(positions, vec.Vec3{-0.5, along, 0}, vec.Vec3{0.5, along, 0})
		uv = append(uv, vec.Vec2{0, along}, vec.Vec2{1, along})
		if i := uint32(2 * joint); joint < segments {
			triangles = append(triangles, i, i+1, i+2, i+2, i+1, i+3)
		}
	}
	return geometry.Mesh(positions, triangles).With("uv", geometry.ColumnOf(uv))
}

// Drawable is the output of a look that keeps state.
type Drawable struct {
	Geometry geometry.Geometry `port:"geometry" doc:"For an output, with its material attached."`
}
