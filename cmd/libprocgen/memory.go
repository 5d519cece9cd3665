package main

// #include "bridge.h"
import "C"

import (
	"runtime"
	"unsafe"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/vec"
)

// A loan is pinned Go memory that C may read until the loan ends. Large arrays are not copied.
type loan struct {
	pins   runtime.Pinner
	kept   []any
	meshes []geometry.Geometry // of the draws that it holds, in order
}

func (l *loan) end() {
	l.pins.Unpin()
	l.kept, l.meshes = nil, nil
}

// lend returns a slice's first element as type Out, or nil if it has none.
func lend[Out, In any](l *loan, items []In) *Out {
	if len(items) == 0 {
		return nil
	}
	l.pins.Pin(&items[0])
	l.kept = append(l.kept, items)
	return (*Out)(unsafe.Pointer(&items[0]))
}

// lendEach converts items and lends the result.
func lendEach[In, Out any](l *loan, items []In, convert func(In) Out) (*Out, C.size_t) {
	converted := make([]Out, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return lend[Out](l, converted), C.size_t(len(items))
}

func lendOne[T any](l *loan, item T) *T { return lend[T](l, []T{item}) }

func (l *loan) text(s string) *C.char { return lend[C.char](l, append([]byte(s), 0)) }

// give stores a pointer in a variable of the host's. An assignment would show the variable's old value to the garbage collector,
// which ends the process if that is uninitialised, or points into a loan that has ended.
func give[T any](out **T, pointer *T) {
	*(*uintptr)(unsafe.Pointer(out)) = uintptr(unsafe.Pointer(pointer))
}

// giveList is give for an array and its length.
func giveList[T any](out **T, count *C.size_t, first *T, length C.size_t) {
	give(out, first)
	*count = length
}

// same reads a value as another type of the same layout, such as a vector as an array of C floats.
func same[Out, In any](value In) Out { return *(*Out)(unsafe.Pointer(&value)) }

func flag(b bool) C.int32_t {
	if b {
		return 1
	}
	return 0
}

// numbers returns the components of a graph's value. The width is 0 if the value is not numeric.
func numbers(value any) (out [4]C.double, width C.int32_t) {
	var floats []float32
	switch v := value.(type) {
	case int32:
		return [4]C.double{C.double(v)}, 1
	case bool:
		return [4]C.double{C.double(flag(v))}, 1
	case float32:
		floats = []float32{v}
	case vec.Vec2:
		floats = v[:]
	case vec.Vec3:
		floats = v[:]
	case vec.Vec4:
		floats = v[:]
	}
	for i, x := range floats {
		out[i] = C.double(x)
	}
	return out, C.int32_t(len(floats))
}
