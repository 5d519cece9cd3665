package wgsl

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/material"
)

var accessModes = []string{"read", "read_write"}

// binding reads NAME ACCESS ["doc"].
func (p *processor) binding(d *directive) *diag.Diagnostic {
	name, access := d.next(), d.next()
	if problem := checkName(name); problem != nil {
		return problem
	}
	if access.kind != word || !slices.Contains(accessModes, access.text) {
		return access.at.Errorf("the access of binding %q must be read or read_write", name.text).Suggest(access.text, accessModes)
	}
	if d.peek().kind == quoted {
		d.next()
	}
	b := Binding{name.text, access.text == "read_write", name.at}
	if i, again := p.declared["binding "+b.Name]; !again {
		p.declared["binding "+b.Name] = len(p.unit.Bindings)
		p.unit.Bindings = append(p.unit.Bindings, b)
	} else if first := p.unit.Bindings[i]; first.Writable != b.Writable {
		return conflict("binding", b.Name, b.At, first.At)
	}
	return d.end()
}

func conflict(directive, name string, at, first diag.Span) *diag.Diagnostic {
	earlier := first.Errorf("")
	return at.Errorf("%s %q is declared twice, in different ways", directive, name).
		Notef("the first is at %s:%d", earlier.File, earlier.Line)
}

// types holds each type under its own name, and under those that graph files and WGSL give it.
var types = map[string]material.PropertyType{
	"float": material.TypeFloat, "f32": material.TypeFloat, "int": material.TypeInt, "i32": material.TypeInt,
	"float2": material.TypeFloat2, "vec2": material.TypeFloat2, "vec2f": material.TypeFloat2,
	"float3": material.TypeFloat3, "vec3": material.TypeFloat3, "vec3f": material.TypeFloat3,
	"float4": material.TypeFloat4, "vec4": material.TypeFloat4, "vec4f": material.TypeFloat4,
	"color": material.TypeColor, "texture": material.TypeTexture,
}

// declare reads NAME TYPE [DEFAULT] [MIN..MAX] ["doc"] into a list.
func (p *processor) declare(d *directive, directive string, list *[]Declaration) *diag.Diagnostic {
	name, typeName := d.next(), d.next()
	if problem := checkName(name); problem != nil {
		return problem
	}
	decl := Declaration{material.Property{Name: name.text, Type: types[typeName.text], Min: math.Inf(-1), Max: math.Inf(1)}, name.at}
	const usualTypes = "the types are float, float2, float3, float4, color, int and, for a property, texture"
	switch {
	case typeName.kind != word:
		return typeName.at.Errorf("%s %q needs a type", directive, name.text).Notef(usualTypes)
	case decl.Type == "" || decl.Type == material.TypeTexture && directive != "property":
		known := slices.DeleteFunc(slices.Collect(maps.Keys(types)), func(t string) bool { return t == typeName.text })
		return typeName.at.Errorf("unknown %s type %q", directive, typeName.text).Suggest(typeName.text, known).Notef(usualTypes)
	}
	if problem := readDetails(d, &decl); problem != nil {
		return problem
	}
	if i := slices.IndexFunc(StepParams, func(s material.Property) bool { return s.Name == decl.Name }); i >= 0 && directive == "param" {
		if want := StepParams[i].Type; decl.Type != want {
			return typeName.at.Errorf("the engine sets params.%s, whose type is %s", decl.Name, want)
		}
		return nil
	}
	if i, again := p.declared[directive+" "+decl.Name]; !again {
		p.declared[directive+" "+decl.Name] = len(*list)
		*list = append(*list, decl)
	} else if first := (*list)[i]; signature(first) != signature(decl) {
		return conflict(directive, decl.Name, decl.At, first.At)
	}
	return nil
}

// signature is equal for declarations that mean the same.
func signature(d Declaration) string {
	texture := ""
	if d.Default.Texture != nil {
		texture = d.Default.Texture.Name
	}
	return fmt.Sprintln(d.Name, d.Type, d.Default.Floats, d.Default.Int, texture, d.Min, d.Max)
}

// readDetails reads what may follow a declaration's type. Without a default the value is zero.
func readDetails(d *directive, decl *Declaration) (problem *diag.Diagnostic) {
	valueAt := decl.At
	if t := d.peek(); t.kind == bracketed || t.kind == word && !strings.Contains(t.text, "..") {
		valueAt = t.at
		if decl.Default, problem = readValue(d.next(), decl.Type); problem != nil {
			return problem
		}
	}
	if t := d.peek(); t.kind == word && decl.Type != material.TypeTexture {
		low, high, isRange := strings.Cut(d.next().text, "..")
		var lowErr, highErr error
		decl.Min, lowErr = strconv.ParseFloat(cmp.Or(low, "-Inf"), 64)
		decl.Max, highErr = strconv.ParseFloat(cmp.Or(high, "Inf"), 64)
		if !isRange || lowErr != nil || highErr != nil || !(decl.Min <= decl.Max) {
			return t.at.Errorf("%q is not a range", t.text).Hintf("write a range as 0..1, 0.. or ..1, and a description in double quotes")
		}
	}
	if d.peek().kind == quoted {
		first := d.next()
		decl.Doc = first.text
		// Of two quoted texts, the first is a texture's default, and may be empty.
		if decl.Type == material.TypeTexture && valueAt == decl.At && d.peek().kind == quoted {
			first.text = cmp.Or(first.text, "white")
			if decl.Default, problem = readValue(first, decl.Type); problem != nil {
				return problem
			}
			decl.Doc = d.next().text
		}
	}
	if err := CheckRange(decl.Property, decl.Default); err != nil {
		return valueAt.Errorf("the default of %w", err)
	}
	return d.end()
}

// CheckRange reports a value that is not finite, or has a component outside its property's range.
func CheckRange(p material.Property, v material.Value) error {
	for _, component := range v.Floats[:Width(p.Type)] {
		x, low, high := float64(component), float64(float32(p.Min)), float64(float32(p.Max))
		if p.Type == material.TypeInt {
			x, low, high = float64(v.Int), p.Min, p.Max
		}
		shown := func() any {
			if p.Type == material.TypeInt {
				return v.Int
			}
			return component
		}
		switch {
		case math.IsNaN(x) || math.IsInf(x, 0):
			return fmt.Errorf("%q is %v, which is not a finite number", p.Name, shown())
		case x < low || x > high:
			return fmt.Errorf("%q is %v, outside its range of %s..%s", p.Name, shown(), bound(p.Min), bound(p.Max))
		}
	}
	return nil
}

func bound(x float64) string {
	if math.IsInf(x, 0) {
		return ""
	}
	return fmt.Sprint(x)
}

// plainTextures are the defaults that a texture property may name. The last two also say that the property's
// pictures hold data rather than sRGB colours.
var plainTextures = map[string]*material.Texture{
	"white":  nil,
	"black":  plainTexture("black", false, 0, 0, 0),
	"linear": plainTexture("linear", true, 255, 255, 255),
	"normal": plainTexture("normal", true, 128, 128, 255),
}

func plainTexture(name string, linear bool, r, g, b uint8) *material.Texture {
	return &material.Texture{Name: name, Version: digest.Of([]byte(name)).Uint64(), Linear: linear,
		Image: &image.NRGBA{Pix: []uint8{r, g, b, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}}
}

func readValue(t token, of material.PropertyType) (v material.Value, _ *diag.Diagnostic) {
	switch of {
	case material.TypeTexture:
		texture, known := plainTextures[t.text]
		if !known {
			names := slices.Sorted(maps.Keys(plainTextures))
			return v, t.at.Errorf("unknown default texture %q", t.text).Suggest(t.text, names).
				Notef("the default textures are %s; a material's properties name files", diag.Enumerate(names))
		}
		return material.Value{Texture: texture}, nil
	case material.TypeInt:
		n, err := strconv.ParseInt(strings.TrimSpace(t.text), 10, 32)
		if err != nil {
			return v, t.at.Errorf("%q is not a whole number of 32 bits", t.text)
		}
		return material.Value{Int: int32(n)}, nil
	}
	numbers := strings.FieldsFunc(t.text, func(r rune) bool { return t.kind == bracketed && strings.ContainsRune(", \t", r) })
	if t.kind == word {
		numbers = slices.Repeat(numbers, Width(of))
		if of == material.TypeColor {
			numbers = numbers[:3]
		}
	}
	if of == material.TypeColor && len(numbers) == 3 {
		numbers = append(numbers, "1")
	}
	if len(numbers) != Width(of) {
		return v, t.at.Errorf("this default has %d numbers, and a %s has %d", len(numbers), of, Width(of))
	}
	for i, number := range numbers {
		x, err := strconv.ParseFloat(number, 32)
		if err != nil {
			return v, t.at.Errorf("%q is not a number of 32 bits", number).Hintf("write a number as 0.5, and a vector as [1, 0, 0]")
		}
		v.Floats[i] = float32(x)
	}
	return v, nil
}
