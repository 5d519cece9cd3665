package sim

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// params packs a kernel's uniform struct: wgsl.StepParams, then the author's fields, then the counts of the state's memory.
type params struct {
	fields  []reflect.Value
	members []material.Property // for those
	layout  wgsl.Layout
	packed  []byte
}

func newParams(uniforms any) (p params, _ error) {
	if uniforms == nil {
		return p, nil
	}
	v := reflect.ValueOf(uniforms)
	if v.Kind() != reflect.Pointer || v.Elem().Kind() != reflect.Struct {
		return p, fmt.Errorf("a kernel's uniforms must be a pointer to a struct, not a %T", uniforms)
	}
	for _, f := range reflect.VisibleFields(v.Elem().Type()) {
		value, err := v.Elem().FieldByIndexErr(f.Index)
		if t := memberType(f.Type); t != "" && f.IsExported() && err == nil {
			p.fields, p.members = append(p.fields, value), append(p.members, material.Property{Name: f.Name, Type: t})
		}
	}
	return p, nil
}

// memberType returns "" for a type that is no uniform.
func memberType(t reflect.Type) material.PropertyType {
	switch t.Kind() {
	case reflect.Float32, reflect.Float64:
		return material.TypeFloat
	case reflect.Int, reflect.Int32, reflect.Uint32, reflect.Bool:
		return material.TypeInt
	case reflect.Array:
		if t.Elem().Kind() == reflect.Float32 && t.Len() >= 2 && t.Len() <= 4 {
			return [...]material.PropertyType{2: material.TypeFloat2, material.TypeFloat3, material.TypeFloat4}[t.Len()]
		}
	}
	return ""
}

func countMember(n int) string { return "zero_count" + strconv.Itoa(n) }

// layOut fixes the layout, and the counts in it.
func (p *params) layOut(counts []int) wgsl.Layout {
	members := slices.Concat(wgsl.StepParams, p.members)
	first := len(members)
	for n := range counts {
		members = append(members, material.Property{Name: countMember(n), Type: material.TypeInt})
	}
	p.layout = wgsl.NewLayout(members)
	p.packed = make([]byte, p.layout.Size)
	for n, count := range counts {
		p.layout.Put(p.packed, first+n, material.Value{Int: int32(count)})
	}
	return p.layout
}

// pack returns the struct for one pass, followed by more. It is valid until the next call.
func (p *params) pack(count int, clock expr.Clock, more []byte) []byte {
	p.layout.Pack(p.packed, []material.Value{{Int: int32(count)}, {Floats: vec.Vec4{clock.Dt}}, {Floats: vec.Vec4{clock.LoopTime}}})
	for n, f := range p.fields {
		var v material.Value
		switch {
		case f.CanFloat():
			v.Floats[0] = float32(f.Float())
		case f.CanInt():
			v.Int = int32(f.Int())
		case f.CanUint():
			v.Int = int32(f.Uint())
		case f.Kind() == reflect.Bool:
			v.Int = expr.BoolValue(f.Bool()).I
		default:
			for c := range f.Len() {
				v.Floats[c] = float32(f.Index(c).Float())
			}
		}
		p.layout.Put(p.packed, len(wgsl.StepParams)+n, v)
	}
	p.packed = append(p.packed[:p.layout.Size], more...)
	return p.packed
}
