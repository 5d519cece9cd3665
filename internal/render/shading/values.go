package shading

import (
	"encoding/json"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/material"
)

// Ports describes a shader's properties or parameters as the entries of a Table port.
func Ports(properties []material.Property) []operator.Port {
	ports := make([]operator.Port, len(properties))
	for i, p := range properties {
		ports[i] = portOf(p)
	}
	return ports
}

func portOf(p material.Property) operator.Port {
	port := operator.Port{Name: p.Name, Doc: p.Doc, Type: typeOf(p.Type), Range: operator.Between(p.Min, p.Max)}
	var value any = p.Default.Floats[:wgsl.Width(p.Type)]
	switch p.Type {
	case material.TypeTexture:
		port.Role, port.Extensions, port.Texture = operator.Asset, pictureExtensions, true
		return port
	case material.TypeColor:
		port.Role = operator.Color
	case material.TypeInt:
		value = p.Default.Int
	case material.TypeFloat:
		value = p.Default.Floats[0]
	default:
	}
	text, _ := json.Marshal(value) // fails only for a number that is not finite, which no default is
	port.Default = string(text)
	return port
}

func typeOf(t material.PropertyType) expr.Type {
	switch t {
	case material.TypeTexture:
		return expr.Text
	case material.TypeInt:
		return expr.Int
	default:
		return expr.Type(wgsl.Width(t))
	}
}

// Values returns a value for each property: the last entry of its name, checked and converted, or else its default.
// noun is what messages call a property. It reports every problem.
func Values(r *operator.Run, noun string, properties []material.Property, entries []operator.Entry[operator.Value]) ([]material.Value, error) {
	values := make([]material.Value, len(properties))
	for i, p := range properties {
		values[i] = p.Default
	}
	var problems diag.List
	for _, entry := range entries {
		i := slices.IndexFunc(properties, func(p material.Property) bool { return p.Name == entry.Name })
		if i < 0 {
			problems = append(problems, unknown(noun, entry, properties))
			continue
		}
		var err error
		values[i], err = convert(r, properties[i], entry.Value)
		problems = append(problems, diag.From(err, entry.Value.At)...)
	}
	return values, problems.Err()
}

func unknown(noun string, entry operator.Entry[operator.Value], properties []material.Property) *diag.Diagnostic {
	names := make([]string, len(properties))
	for i, p := range properties {
		names[i] = p.Name
	}
	return entry.At.Errorf("the shader has no %s %q", noun, entry.Name).Suggest(entry.Name, names).
		Notef("it has %s", diag.Enumerate(names))
}

func convert(r *operator.Run, p material.Property, given operator.Value) (v material.Value, err error) {
	e := expr.Of(given)
	switch p.Type {
	case material.TypeTexture:
		linear := p.Default.Texture != nil && p.Default.Texture.Linear
		if e.Type == expr.Image {
			v.Texture, err = bakedTexture(r, p.Name, e, linear)
			return v, err
		}
		name, isText := e.Object.(string)
		if !isText {
			return v, given.At.Errorf("texture %q takes an image or the name of an image file, not a %s", p.Name, e.Type)
		}
		if name == "" {
			return p.Default, nil
		}
		v.Texture, err = loadTexture(r, operator.AsFile(given), linear)
		return v, err
	case material.TypeColor:
		e, err = expr.ConvertColor(e, given.At)
	default:
		e, err = expr.Convert(e, typeOf(p.Type), given.At)
	}
	if err != nil {
		return v, err
	}
	constant, ok := e.Constant()
	if !ok {
		return v, given.At.Errorf("%q takes one value for all elements, so it cannot read attributes", p.Name)
	}
	v = material.Value{Floats: constant.F, Int: constant.I}
	return v, wgsl.CheckRange(p, v)
}
