package rules

import (
	"strings"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/expr"
)

// shapePose returns the pose of the mesh or curves that particles spawn on. key is that of the emitter's node.
func shapePose(g geometry.Geometry, key digest.Key) *Pose {
	points := geometry.Geometry{Count: g.Count, Attributes: g.Attributes}
	return &Pose{positions: g.Positions(), triangles: g.Triangles, number: poseCount.Add(1),
		points: expr.Object(expr.Geometry, points, digest.Builder{}.Key(key).Text("points").Sum())}
}

// A site is a place on a triangle or segment, between some of the shape's points.
type site struct {
	sampler
	corners []*expr.Expr // point indices
	a, b    *expr.Expr   // how far it is from the first corner, and then from the second toward the third
}

func (s site) blend(points *expr.Expr, name string) *expr.Expr {
	read := func(corner int) *expr.Expr { return s.Call("at", points, s.Attr(name), s.corners[corner]) }
	far := read(1)
	if len(s.corners) == 3 {
		far = s.Call("mix", far, read(2), s.b)
	}
	return s.Call("mix", read(0), far, s.a)
}

// nearest reads the corner that has the most weight.
func (s site) nearest(points *expr.Expr, name string) *expr.Expr {
	far, weight := s.corners[1], s.a
	if len(s.corners) == 3 {
		far = s.If(s.less(s.b, s.Float(0.5)), far, s.corners[2])
		weight = s.Mul(s.a, s.Call("max", s.b, s.Sub(s.Float(1), s.b)))
	}
	return s.Call("at", points, s.Attr(name), s.If(s.less(weight, s.Sub(s.Float(1), s.a)), s.corners[0], far))
}

// inherit gives a new particle the attributes that the shape has at the site, except those that it has from a parent.
// It returns the shape's velocity there, and how far the site has moved since the birth, in the shape's space.
func (s site) inherit() (velocity, since *expr.Expr) {
	points := s.Pose.points
	// A still shape is compared with itself. The particles' columns then stay the same when it starts or stops moving.
	before := points
	if n := len(s.l.Before); n > 0 && s.l.Before[n-1] != nil && s.l.Before[n-1].points != nil {
		before = s.l.Before[n-1].points
	}
	moved := s.If(row("#meshesMove"), s.Sub(s.blend(points, "P"), s.blend(before, "P")), s.Vec(0, 0, 0))
	velocity = s.Mul(moved, uniform(s.l.Rate))
	for _, a := range points.Object.(geometry.Geometry).Attributes {
		switch name := a.Name; {
		case name == "v":
			velocity = s.blend(points, name)
		case name == "P" || name == "lifetime" || computed[name] || strings.HasPrefix(name, "#") || s.values[name] != nil:
		case a.Type >= geometry.Int || name == "orient":
			s.values[name] = s.nearest(points, name)
		case name == "N":
			s.values[name] = s.rotated(s.unit(s.blend(points, name)))
		default:
			s.values[name] = s.blend(points, name)
		}
	}
	return s.Mul(velocity, s.resolve(s.InheritVelocity)), s.Mul(moved, s.l.lead)
}

// fromSite returns the position of a birth on a piece, at the moment of birth, and gives it what the shape has there.
func (s sampler) fromSite(position, piece, a, b *expr.Expr) *expr.Expr {
	if s.Pose == nil {
		return position
	}
	at := site{sampler: s, a: a, b: b}
	for _, name := range cornerNames {
		at.corners = append(at.corners, s.Call("at", s.Pieces, s.Attr(name), piece))
	}
	if s.Kind == "curve" {
		at.corners = at.corners[:2]
	}
	velocity, since := at.inherit()
	s.values["v"] = s.plus(s.values["v"], s.rotated(s.l.scaled(s.scope, velocity, s.l.program.Emitter.Lanes.ShapeScale)))
	return s.Sub(position, since)
}
