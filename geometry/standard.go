package geometry

import "github.com/procgen/procgen/vec"

type standard struct {
	Type   Type
	absent vec.Vec4
}

var standards = map[string]standard{
	"index": {Type: Int}, "count": {Type: Int}, "id": {Type: Int},
	"P": {Type: Vec3}, "N": {Type: Vec3}, "uv": {Type: Vec2}, "v": {Type: Vec3},
	"color": {Vec4, vec.Vec4{1, 1, 1, 1}}, "orient": {Vec4, vec.Vec4{0, 0, 0, 1}}, "scale": {Vec3, vec.Vec4{1, 1, 1}},
	"data0": {Type: Vec4}, "data1": {Type: Vec4}, "data2": {Type: Vec4}, "data3": {Type: Vec4},
	"u": {Type: Float}, "curve": {Type: Int}, "width": {Float, vec.Vec4{1}}, "generation": {Type: Int},
	"age": {Type: Float}, "lifetime": {Type: Float}, "life": {Type: Float}, "w": {Type: Vec3}, "contact": {Type: Float},
	PrototypeIndex: {Type: Int}, MaterialIndex: {Type: Int},
}

// Standard returns the type of an attribute that has a meaning, and its value where it is absent.
func Standard(name string) (t Type, absent vec.Vec4, ok bool) {
	s, ok := standards[name]
	return s.Type, s.absent, ok
}

// StandardNames returns the names that Standard knows and an expression can write, in no order.
func StandardNames() []string {
	names := make([]string, 0, len(standards))
	for name := range standards {
		if name[0] != '#' {
			names = append(names, name)
		}
	}
	return names
}

// Lookup returns an attribute as an expression would see it: stored, or else derived (index, count,
// id as the index, and u and curve from the curves), or else a standard attribute's value where absent.
func (g Geometry) Lookup(name string) (Column, bool) {
	if c, ok := g.Stored(name); ok {
		return c, true
	}
	s, ok := standards[name]
	if !ok {
		return Column{}, false
	}
	c := NewColumn(s.Type, g.Count)
	switch name {
	case "index", "id":
		for i := range c.Ints {
			c.Ints[i] = int32(i)
		}
	case "count":
		for i := range c.Ints {
			c.Ints[i] = int32(g.Count)
		}
	case "curve":
		for k, curve := range g.Curves {
			for i := range curve.Count {
				c.Ints[curve.Start+i] = int32(k)
			}
		}
	case "u":
		positions := g.Positions()
		for _, curve := range g.Curves {
			end := curve.Start + curve.Count
			fractionsByLength(c.Floats[curve.Start:end], positions[curve.Start:end], curve.Closed)
		}
	default:
		if width := s.Type.Width(); s.absent != (vec.Vec4{}) {
			for i := range c.Floats {
				c.Floats[i] = s.absent[i%width]
			}
		}
	}
	return c, true
}

// fractionsByLength writes how far along one curve each point lies. A curve of no length is divided evenly.
func fractionsByLength(u []float32, points []vec.Vec3, closed bool) {
	if len(points) < 2 {
		return
	}
	total, segments := 0.0, len(points)-1
	for i := range segments {
		total += float64(points[i+1].Sub(points[i]).Length())
		u[i+1] = float32(total)
	}
	if closed {
		total += float64(points[0].Sub(points[segments]).Length())
		segments++
	}
	for i := range u {
		if total > 0 {
			u[i] /= float32(total)
		} else {
			u[i] = float32(i) / float32(segments)
		}
	}
}
