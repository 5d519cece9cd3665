package geometry

import (
	"unsafe"

	"github.com/procgen/procgen/vec"
)

// Type is the type of an attribute.
type Type uint8

// The attribute types. A colour and a quaternion are each a Vec4.
const (
	Float Type = iota + 1
	Vec2
	Vec3
	Vec4
	Int
	Bool
)

// Width returns how many numbers one element holds.
func (t Type) Width() int {
	if t >= Int {
		return 1
	}
	return int(t)
}

// String returns the type's name in a graph file.
func (t Type) String() string {
	return [...]string{"none", "float", "vec2", "vec3", "vec4", "int", "bool"}[t]
}

// A Column holds one attribute of every point. Once a Geometry holds it, nobody may write to it.
type Column struct {
	Type   Type
	Floats []float32 // Type.Width() numbers a point, side by side
	Ints   []int32   // in place of Floats for Int, and for Bool as 0 or 1
}

// NewColumn returns a column of n zeros.
func NewColumn(t Type, n int) Column {
	if t >= Int {
		return Column{Type: t, Ints: make([]int32, n)}
	}
	return Column{Type: t, Floats: make([]float32, n*t.Width())}
}

// Len returns the number of elements.
func (c Column) Len() int {
	if c.Type == 0 || c.Type >= Int {
		return len(c.Ints)
	}
	return len(c.Floats) / c.Type.Width()
}

// Vec2s views a Vec2 column as vectors, without copying.
func (c Column) Vec2s() []vec.Vec2 { return view[vec.Vec2](c.Floats, 2) }

// Vec3s views a Vec3 column as vectors, without copying.
func (c Column) Vec3s() []vec.Vec3 { return view[vec.Vec3](c.Floats, 3) }

// Vec4s views a Vec4 column as vectors, without copying.
func (c Column) Vec4s() []vec.Vec4 { return view[vec.Vec4](c.Floats, 4) }

// ColumnOf views vectors as a column, without copying.
func ColumnOf[V vec.Vec2 | vec.Vec3 | vec.Vec4](vectors []V) Column {
	var one V
	return Column{Type: Type(len(one)), Floats: unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(vectors))), len(vectors)*len(one))}
}

func view[V any](floats []float32, width int) []V {
	if len(floats) < width {
		return nil
	}
	return unsafe.Slice((*V)(unsafe.Pointer(&floats[0])), len(floats)/width)
}
