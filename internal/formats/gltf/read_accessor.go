package gltf

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// elements are an accessor's numbers, known to lie within the file.
type elements struct {
	data                 []byte // nil for zeros
	component            integer
	normalized           bool
	count, width, stride int
}

var componentSizes = map[integer]int{typeInt8: 1, typeUint8: 1, typeInt16: 2, typeUint16: 2, typeUint32: 4, typeFloat32: 4}

// maxZeros is how many elements a file may declare without holding them.
const maxZeros = 1 << 22

// maxStride is far above the specification's 252, and keeps the product of a stride and a count from overflowing.
const maxStride = 1 << 20

// locate returns e with its data, found at an offset in a buffer view.
func (r *reader) locate(e elements, view, offset integer) (elements, error) {
	data, stride, err := r.view(view)
	if err != nil {
		return e, err
	}
	size := integer(componentSizes[e.component] * e.width)
	if stride = cmp.Or(stride, size); size == 0 {
		return e, fmt.Errorf("%d is not a component type", e.component)
	} else if stride > maxStride {
		return e, fmt.Errorf("its stride of %d bytes is over the limit of %d", stride, maxStride)
	} else if stride < size {
		return e, fmt.Errorf("its elements of %d bytes overlap at a stride of %d", size, stride)
	}
	if end := offset + stride*integer(e.count-1) + size; e.count > 0 && end > integer(len(data)) {
		return e, fmt.Errorf("its %d elements end at byte %d, past the %d of bufferViews[%d]", e.count, end, len(data), view)
	}
	e.data, e.stride = data[min(offset, integer(len(data))):], int(stride)
	return e, nil
}

// elements checks an accessor, without allocating for it.
func (r *reader) elements(i integer) (elements, error) {
	a, err := r.Accessors.at("accessors", i)
	if err != nil {
		return elements{}, err
	}
	e := elements{component: a.ComponentType, normalized: a.Normalized, count: int(a.Count), width: slices.Index(accessorTypes, a.Type)}
	if a.Type == "MAT4" {
		e.width = 16
	}
	switch {
	case e.width < 1:
		err = fmt.Errorf("the type %q has no use here", a.Type)
	case componentSizes[e.component] == 0:
		err = fmt.Errorf("%d is not a component type", e.component)
	case e.count > math.MaxInt32:
		err = fmt.Errorf("its %d elements are over the limit of %d", e.count, math.MaxInt32)
	case a.BufferView != nil:
		e, err = r.locate(e, *a.BufferView, a.ByteOffset)
	case e.count > maxZeros:
		err = fmt.Errorf("its %d elements are over the limit of %d for accessors with no bufferView", e.count, maxZeros)
	}
	if err != nil {
		return e, fmt.Errorf("accessors[%d]: %w", i, err)
	}
	return e, nil
}

// decode returns the numbers: as Ints if they are scalars and plain integers, and otherwise as Floats.
// A matrix is four Vec4s.
func (e elements) decode() geometry.Column {
	t := geometry.Type(min(e.width, 4))
	if e.width == 1 && e.component != typeFloat32 && !e.normalized {
		t = geometry.Int
	}
	c, size := geometry.NewColumn(t, e.count*e.width/t.Width()), componentSizes[e.component]
	for i := 0; i < e.count && e.data != nil; i++ {
		for k := range e.width {
			at, out := e.data[i*e.stride+k*size:], i*e.width+k
			var n int64
			var unit float32
			switch e.component {
			case typeFloat32:
				c.Floats[out] = math.Float32frombits(binary.LittleEndian.Uint32(at))
				continue
			case typeInt8:
				n, unit = int64(int8(at[0])), math.MaxInt8
			case typeUint8:
				n, unit = int64(at[0]), math.MaxUint8
			case typeInt16:
				n, unit = int64(int16(binary.LittleEndian.Uint16(at))), math.MaxInt16
			case typeUint16:
				n, unit = int64(binary.LittleEndian.Uint16(at)), math.MaxUint16
			default:
				n, unit = int64(binary.LittleEndian.Uint32(at)), math.MaxUint32
			}
			switch {
			case t == geometry.Int:
				c.Ints[out] = int32(n)
			case e.normalized:
				c.Floats[out] = max(float32(n)/unit, -1)
			default:
				c.Floats[out] = float32(n)
			}
		}
	}
	return c
}

// column returns an accessor's numbers, which all its users share.
func (r *reader) column(i integer) (geometry.Column, error) {
	if c, ok := r.columns[i]; ok {
		return c, nil
	}
	e, err := r.elements(i)
	if err == nil {
		err = r.Reserve(4 * float64(e.count) * float64(e.width))
	}
	if err != nil {
		return geometry.Column{}, err
	}
	c := e.decode()
	if a := r.Accessors[i]; a.Sparse != nil {
		if err := r.applySparse(c, e, a); err != nil {
			return c, fmt.Errorf("accessors[%d].sparse: %w", i, err)
		}
	}
	r.columns[i] = c
	return c, nil
}

// applySparse writes an accessor's sparse values over its column.
func (r *reader) applySparse(c geometry.Column, e elements, a accessor) error {
	if e.count = int(a.Sparse.Count); a.Sparse.Count > a.Count {
		return fmt.Errorf("it has %d values for %d elements", e.count, a.Count)
	}
	where := a.Sparse.Indices
	indices, err := r.locate(elements{component: where.ComponentType, count: e.count, width: 1}, where.BufferView, where.ByteOffset)
	if err == nil {
		e, err = r.locate(e, a.Sparse.Values.BufferView, a.Sparse.Values.ByteOffset)
	}
	if err != nil {
		return err
	}
	rows, err := checkIndices(indices.decode(), int(a.Count))
	values := e.decode()
	for k, row := range rows {
		if c.Type == geometry.Int {
			c.Ints[row] = values.Ints[k]
		} else {
			copy(c.Floats[int(row)*e.width:], values.Floats[k*e.width:][:e.width])
		}
	}
	return err
}

// checkIndices returns a copy of a column of indices, if they are all below n.
func checkIndices(c geometry.Column, n int) ([]uint32, error) {
	if c.Type != geometry.Int {
		return nil, errors.New("indices must be integer scalars")
	}
	indices := make([]uint32, len(c.Ints))
	for k, i := range c.Ints {
		if indices[k] = uint32(i); i < 0 || int(i) >= n {
			return nil, fmt.Errorf("index %d is %d, but there are only %d elements", k, indices[k], n)
		}
	}
	return indices, nil
}

// standardNames gives the attribute for each semantic that has a standard meaning.
var standardNames = map[string]string{"POSITION": "P", "NORMAL": "N", "TEXCOORD_0": "uv", "COLOR_0": "color",
	"TRANSLATION": "P", "ROTATION": "orient", "SCALE": "scale"}

// attributeName returns the attribute for a semantic that does not start with an underscore.
func attributeName(semantic string) string {
	return cmp.Or(standardNames[semantic], numberedSets.Replace(strings.ToLower(semantic)))
}

var numberedSets = strings.NewReplacer("texcoord_", "uv", "color_", "color")

// points returns loose points with the attributes of a primitive, or of a batch of instances.
func (r *reader) points(attributes map[string]integer) (geometry.Geometry, error) {
	g := geometry.Geometry{Count: -1}
	// In this order _COLOR, which may exceed 1, replaces COLOR_0.
	for _, semantic := range slices.Sorted(maps.Keys(attributes)) {
		if strings.HasPrefix(semantic, "JOINTS_") || strings.HasPrefix(semantic, "WEIGHTS_") {
			continue // see skin
		} else if semantic == "TANGENT" {
			r.omitted.Add("these attributes are left out, since tangents are computed from uv where they are needed", semantic)
			continue
		}
		if r.semantics[semantic] = true; len(r.semantics) > formats.MaxAttributes {
			return g, fmt.Errorf("the file is over the limit of %d different attributes", formats.MaxAttributes)
		}
		own := strings.HasPrefix(semantic, "_")
		if a, err := r.Accessors.at("accessors", attributes[semantic]); standardNames[semantic] == "" && err == nil && strings.HasPrefix(a.Type, "MAT") {
			r.Warnf("%s is left out: an attribute cannot be a matrix", semantic)
			continue
		}
		c, err := r.column(attributes[semantic])
		if err != nil {
			return g, fmt.Errorf("%s: %w", semantic, err)
		}
		if g.Count >= 0 && c.Len() != g.Count {
			return g, fmt.Errorf("%s has %d elements, but the attributes before it have %d", semantic, c.Len(), g.Count)
		}
		name, fixed := attributeName(semantic), standardNames[semantic] != ""
		if own {
			name = strings.ToLower(semantic[1:])
			if _, taken := g.Stored(name); taken && !strings.HasPrefix(name, "color") { // such as _UV beside TEXCOORD_0
				name = "_" + name
			}
		}
		if c.Type == geometry.Vec3 && name == "color" {
			c = r.opaque(attributes[semantic], c)
		}
		given := formats.AttributeName(name, c.Type)
		if t, _, _ := geometry.Standard(name); fixed && (given != name || r.Accessors[attributes[semantic]].Type == "MAT4") {
			return g, fmt.Errorf("%s must be a %s", semantic, accessorTypes[t.Width()])
		}
		if slices.ContainsFunc(c.Ints, func(n int32) bool { return n < 0 }) && r.Accessors[attributes[semantic]].ComponentType == typeUint32 {
			r.omitted.Add("these attributes lose precision, since their integers wrap round at 32 signed bits", semantic)
		}
		g.Count = c.Len()
		g = g.With(given, c)
	}
	g.Count = max(g.Count, 0)
	return table.Store(g, "P"), nil
}

func (r *reader) opaque(accessor integer, rgb geometry.Column) geometry.Column {
	if c, ok := r.rgba[accessor]; ok {
		return c
	}
	colors := make([]vec.Vec4, rgb.Len())
	for i, c := range rgb.Vec3s() {
		colors[i] = vec.Vec4{c[0], c[1], c[2], 1}
	}
	r.rgba[accessor] = geometry.ColumnOf(colors)
	return r.rgba[accessor]
}
