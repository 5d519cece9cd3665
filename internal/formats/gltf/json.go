package gltf

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/procgen/procgen/vec"
)

// A whole is an index, count or offset. It is below 2³¹, so no sum or product of two overflows. JSON may spell it 3.0.
type whole int64

func (w *whole) UnmarshalJSON(text []byte) error {
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil || x < 0 || x > math.MaxInt32 || x != math.Trunc(x) {
		return &json.UnmarshalTypeError{Value: fmt.Sprintf("%.40s", text), Type: reflect.TypeFor[whole]()}
	}
	*w = whole(x)
	return nil
}

// Arrays whose length is checked; package json would pad or cut them.
type (
	pair   vec.Vec2
	triple vec.Vec3
	quad   vec.Vec4
	matrix vec.Mat4
)

func (v *pair) UnmarshalJSON(text []byte) error   { return exactly(v[:], text) }
func (v *triple) UnmarshalJSON(text []byte) error { return exactly(v[:], text) }
func (v *quad) UnmarshalJSON(text []byte) error   { return exactly(v[:], text) }
func (v *matrix) UnmarshalJSON(text []byte) error { return exactly(v[:], text) }

func exactly(into []float32, text []byte) error {
	if string(text) == "null" {
		return nil
	}
	var numbers []float32 // a null among them, which is how JavaScript writes NaN, would be read as 0
	if err := json.Unmarshal(text, &numbers); err != nil || len(numbers) != len(into) || bytes.Contains(text, []byte("null")) {
		return &json.UnmarshalTypeError{Value: fmt.Sprintf("other than %d numbers", len(into)), Type: reflect.TypeOf(into)}
	}
	copy(into, numbers)
	return nil
}

// writeOnly is numbers that a reader has no use for.
type writeOnly []float32

func (*writeOnly) UnmarshalJSON([]byte) error { return nil }

// A list is an array whose reading stops at the first fault.
type list[T any] []T

func (l *list[T]) UnmarshalJSON(text []byte) error {
	*l = nil // of a repeated key, the last counts
	decoder := json.NewDecoder(bytes.NewReader(text))
	if open, err := decoder.Token(); err != nil || open == nil {
		return err
	} else if open != json.Delim('[') {
		return &json.UnmarshalTypeError{Value: "something other than an array", Type: reflect.TypeFor[list[T]]()}
	}
	for decoder.More() {
		var element *T
		err := decoder.Decode(&element)
		if err == nil && element == nil {
			err = &json.UnmarshalTypeError{Value: "null", Type: reflect.TypeFor[T]()}
		}
		if err != nil {
			return err
		}
		*l = append(*l, *element)
	}
	return nil
}

// at returns the element that a reference names.
func (l list[T]) at(name string, i whole) (*T, error) {
	if i >= whole(len(l)) {
		return nil, fmt.Errorf("there is no %s[%d]: the file has %d", name, i, len(l))
	}
	return &l[i], nil
}

// add appends an element and returns its index.
func (l *list[T]) add(element T) whole {
	*l = append(*l, element)
	return whole(len(*l) - 1)
}

// or returns what p points at, or else the schema's default.
func or[T any](p *T, absent T) T {
	if p == nil {
		return absent
	}
	return *p
}
