package rules

import (
	"math"

	"github.com/procgen/procgen/internal/expr"
)

// A Region is where particles are born, and which way is out from there. The flat kinds lie in XZ, or in XY if the
// Launch is Flat.
type Region struct {
	Kind                 string
	Center, Rotate, Size *expr.Expr
	Radius, Angle, Arc   *expr.Expr // Arc is nil for a full circle
	Normal               bool       // births follow a normal distribution around the middle
	Pieces               *expr.Expr // of a mesh or a curve: see PiecesOf
	Pose                 *Pose      // of that geometry, if births inherit from it
	InheritVelocity      *expr.Expr // the part of its velocity that they take; nil if they inherit nothing
}

// bellWidth is how many standard deviations of a normal spread reach from a region's middle to its edge.
const bellWidth = 3

// A sampler draws one birth from a Region.
type sampler struct {
	*scope
	l *lowering
	*Region
	flat bool
}

// sampleRegion returns a birth's offset and the outward direction, which is nil where the region has none.
func (l *lowering) sampleRegion(s *scope, region *Region, flat bool) (offset, outward *expr.Expr) {
	from := sampler{s, l, region, flat}
	offset, outward = from.sample()
	if offset != nil {
		offset, outward = from.rotated(l.scaled(s, offset, l.program.Emitter.Lanes.ShapeScale)), from.rotated(outward)
	}
	if region.Center != nil {
		offset = s.plus(offset, s.resolve(region.Center))
	}
	return offset, outward
}

// rotated applies the region's rotation to a vector, which may be nil.
func (s sampler) rotated(v *expr.Expr) *expr.Expr {
	if v == nil || s.Rotate == nil {
		return v
	}
	return s.rotate(s.Call("quatEuler", s.resolve(s.Rotate)), v)
}

func (s sampler) sample() (offset, outward *expr.Expr) {
	size, radius := s.resolve(s.Size), s.resolve(s.Radius)
	width, depth := s.Call(".x", size), s.Call(".z", size)
	if s.flat {
		depth = s.Call(".y", size)
	}
	switch s.Kind {
	case "line":
		return s.inPlane(s.Mul(s.across(drawShapeX), width), s.Float(0)), nil
	case "rectangle":
		offset = s.inPlane(s.Mul(s.across(drawShapeX), width), s.Mul(s.across(drawShapeY), depth))
		return offset, s.unit(offset)
	case "rectangleEdge":
		return s.edge(s.Call("abs", width), s.Call("abs", depth))
	case "box":
		offset = s.Mul(s.Call("vec3", s.across(drawShapeX), s.across(drawShapeY), s.across(drawShapeZ)), size)
		return offset, s.unit(offset)
	case "disc", "ring", "cone":
		return s.round(radius)
	case "sphere", "shell":
		height := s.signed(s.l.rand(s.scope, drawShapeY))
		level := s.Call("sqrt", s.Call("max", s.Sub(s.Float(1), s.Mul(height, height)), s.Float(0)))
		outward = s.Add(s.Mul(s.bearing(), level), s.Mul(s.pole(), height))
		if s.Kind == "sphere" {
			radius = s.Mul(radius, s.reach(3))
		}
		return s.Mul(outward, radius), outward
	case "mesh", "curve":
		return s.onPiece()
	}
	return nil, nil
}

func (s sampler) inPlane(x, y *expr.Expr) *expr.Expr {
	if s.flat {
		return s.Call("vec3", x, y, s.Float(0))
	}
	return s.Call("vec3", x, s.Float(0), y)
}

func (s sampler) pole() *expr.Expr {
	if s.flat {
		return s.Vec(0, 0, 1)
	}
	return s.Vec(0, 1, 0)
}

// across returns a number from −½ to ½.
func (s sampler) across(stream int32) *expr.Expr {
	if s.Normal {
		return s.Call("clamp", s.Mul(s.l.draw(s.scope, "randNormal", stream), s.Float(0.5/bellWidth)), s.Float(-0.5), s.Float(0.5))
	}
	return s.Sub(s.l.rand(s.scope, stream), s.Float(0.5))
}

// reach returns a distance from the middle of a unit ball of two or three dimensions.
func (s sampler) reach(dimensions int32) *expr.Expr {
	if s.Normal {
		squares := s.Float(0)
		for d := range dimensions {
			x := s.l.draw(s.scope, "randNormal", drawShapeX+d)
			squares = s.Add(squares, s.Mul(x, x))
		}
		return s.Call("min", s.Div(s.Call("sqrt", squares), s.Float(bellWidth)), s.Float(1))
	}
	even := s.l.rand(s.scope, drawShapeZ)
	if dimensions == 2 {
		return s.Call("sqrt", even)
	}
	return s.Call("pow", even, s.Float(1.0/3))
}

// bearing returns a unit vector in the plane, within the arc that runs from +X.
func (s sampler) bearing() *expr.Expr {
	part := s.l.rand(s.scope, drawShapeX)
	angle := s.Mul(s.signed(part), s.Float(math.Pi))
	if s.Arc != nil {
		angle = s.Mul(part, s.resolve(s.Arc))
	}
	return s.inPlane(s.Call("cos", angle), s.Call("sin", angle))
}

func (s sampler) round(radius *expr.Expr) (offset, outward *expr.Expr) {
	outward = s.bearing()
	if s.Kind == "ring" {
		return s.Mul(outward, radius), outward
	}
	reach := s.reach(2)
	offset = s.Mul(outward, s.Mul(radius, reach))
	if s.Kind == "cone" && !s.flat {
		tilt := s.Mul(s.resolve(s.Angle), reach)
		outward = s.Add(s.Mul(outward, s.Call("sin", tilt)), s.Mul(s.pole(), s.Call("cos", tilt)))
	}
	return offset, outward
}

// edge picks a point of a rectangle's outline, evenly by length.
func (s sampler) edge(width, depth *expr.Expr) (offset, outward *expr.Expr) {
	zero, half := s.Float(0), s.Float(0.5)
	along := s.Mul(s.l.rand(s.scope, drawShapeX), s.Add(width, depth))
	side := s.If(s.less(s.l.rand(s.scope, drawShapeY), half), s.Float(-1), s.Float(1))
	onWidth := s.less(along, width)
	offset = s.If(onWidth, s.inPlane(s.Sub(along, s.Mul(width, half)), s.Mul(side, s.Mul(depth, half))),
		s.inPlane(s.Mul(side, s.Mul(width, half)), s.Sub(s.Sub(along, width), s.Mul(depth, half))))
	return offset, s.If(onWidth, s.inPlane(zero, side), s.inPlane(side, zero))
}

// onPiece picks a triangle or a segment by the alias method, and a point on it.
func (s sampler) onPiece() (offset, outward *expr.Expr) {
	read := func(name string, piece *expr.Expr) *expr.Expr { return s.Call("at", s.Pieces, s.Attr(name), piece) }
	count := s.Call("count", s.Pieces)
	piece := s.Call("min", s.Call("int", s.Mul(s.l.rand(s.scope, drawPiece), count)), s.Sub(count, s.Int(1)))
	piece = s.If(s.less(s.l.rand(s.scope, drawAlias), read("keep", piece)), piece, read("alias", piece))
	a, b := s.l.rand(s.scope, drawShapeX), s.l.rand(s.scope, drawShapeY)
	if s.Kind == "curve" {
		start, end := read("p0", piece), read("p1", piece)
		rotation := s.Call("quatAxisAngle", s.Sub(end, start), s.Mul(s.signed(b), s.Float(math.Pi)))
		if s.flat {
			rotation = s.Call("quatAxisAngle", s.Sub(end, start), s.If(s.less(b, s.Float(0.5)), s.Float(0), s.Float(math.Pi)))
		}
		return s.fromSite(s.Call("mix", start, end, a), piece, a, b), s.rotate(rotation, read("n0", piece))
	}
	a = s.Call("sqrt", a)
	blend := func(prefix string) *expr.Expr {
		return s.Call("mix", read(prefix+"0", piece), s.Call("mix", read(prefix+"1", piece), read(prefix+"2", piece), b), a)
	}
	return s.fromSite(blend("p"), piece, a, b), s.unit(blend("n"))
}
