package expr

import (
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/vec"
)

// Type is the type of an expression. The numeric types convert to and from geometry.Type.
type Type uint8

// The types. Unknown is that of an expression which reads an attribute or a slot whose type is not yet known.
const (
	Unknown Type = 0
	Float        = Type(geometry.Float)
	Vec2         = Type(geometry.Vec2)
	Vec3         = Type(geometry.Vec3)
	Vec4         = Type(geometry.Vec4)
	Int          = Type(geometry.Int)
	Bool         = Type(geometry.Bool)
)

// The types of Object leaves, which expressions pass along or hand to functions but do not compute.
const (
	Text      Type = Bool + 1 + iota // string
	RampType                         // *Ramp
	Geometry                         // geometry.Geometry
	Material                         // *material.Material
	Particles                        // a particle program
	Image                            // *material.Image
	Volume                           // geometry.Volume
)

// Numeric reports whether a column can hold values of type t.
func (t Type) Numeric() bool { return t >= Float && t <= Bool }

// Width returns how many numbers a value of a numeric type holds.
func (t Type) Width() int { return geometry.Type(t).Width() }

// String returns the type's name in a graph file.
func (t Type) String() string {
	return [...]string{"any", "float", "vec2", "vec3", "vec4", "int", "bool", "text", "ramp", "geometry", "material", "particles", "image", "volume"}[t]
}

// A Value is one number or vector. Unused members are zero.
type Value struct {
	Type Type
	F    vec.Vec4
	I    int32 // for Int, and for Bool as 0 or 1
}

// FloatValue returns x as a Value.
func FloatValue(x float32) Value { return Value{Type: Float, F: vec.Vec4{x}} }

// IntValue returns n as a Value.
func IntValue(n int32) Value { return Value{Type: Int, I: n} }

// BoolValue returns b as a Value.
func BoolValue(b bool) Value {
	if b {
		return Value{Type: Bool, I: 1}
	}
	return Value{Type: Bool}
}

// VectorValue returns one to four floats as a Value.
func VectorValue(components ...float32) Value {
	v := Value{Type: Type(len(components))}
	copy(v.F[:], components)
	return v
}
