package operator

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// A Graph is a subgraph that a node may run.
type Graph struct {
	Inputs, Outputs []Port
	// Afford says how many times the node means to run the graph, and refuses a runaway number.
	Afford func(times int) error
	// Unchanged returns the outputs of no run at all: the input of each one's name, or else nothing.
	Unchanged func(r *Run, inputs []Entry[Value]) ([]Entry[Value], error)
	// Evaluate runs the graph with some of its inputs given, and returns its outputs in order.
	// It may be called from several goroutines.
	Evaluate func(r *Run, inputs []Entry[Value], seed int32) ([]Entry[Value], error)
}

var (
	errNoDoc = errors.New("it has no doc")
	anyField = reflect.TypeFor[field.Any]()
)

// singles maps the Go type of a struct field to the port that it declares.
var singles = map[reflect.Type]Port{
	reflect.TypeFor[float32]():            {Type: expr.Float},
	reflect.TypeFor[float64]():            {Type: expr.Float},
	reflect.TypeFor[int]():                {Type: expr.Int},
	reflect.TypeFor[bool]():               {Type: expr.Bool},
	reflect.TypeFor[vec.Vec2]():           {Type: expr.Vec2},
	reflect.TypeFor[vec.Vec3]():           {Type: expr.Vec3},
	reflect.TypeFor[vec.Vec4]():           {Type: expr.Vec4},
	reflect.TypeFor[vec.Color]():          {Type: expr.Vec4, Role: Color},
	reflect.TypeFor[field.Seed]():         {Type: expr.Int, Role: Seed},
	reflect.TypeFor[RandomSeed]():         {Type: expr.Int, Role: Seed},
	reflect.TypeFor[File]():               {Type: expr.Text, Role: Asset},
	reflect.TypeFor[SubgraphRef]():        {Type: expr.Text, Role: Subgraph},
	reflect.TypeFor[geometry.Geometry]():  {Type: expr.Geometry},
	reflect.TypeFor[geometry.Volume]():    {Type: expr.Volume},
	reflect.TypeFor[*material.Material](): {Type: expr.Material},
	reflect.TypeFor[*material.Image]():    {Type: expr.Image},
	reflect.TypeFor[Particles]():          {Type: expr.Particles},
	reflect.TypeFor[Value]():              {},
	reflect.TypeFor[field.Ramp]():         {Type: expr.RampType},
	reflect.TypeFor[field.Any]():          {Field: true},
	reflect.TypeFor[field.Float]():        {Field: true, Type: expr.Float},
	reflect.TypeFor[field.Int]():          {Field: true, Type: expr.Int},
	reflect.TypeFor[field.Bool]():         {Field: true, Type: expr.Bool},
	reflect.TypeFor[field.Vec2]():         {Field: true, Type: expr.Vec2},
	reflect.TypeFor[field.Vec3]():         {Field: true, Type: expr.Vec3},
	reflect.TypeFor[field.Vec4]():         {Field: true, Type: expr.Vec4},
	reflect.TypeFor[field.Color]():        {Field: true, Type: expr.Vec4, Role: Color},
}

type entry interface{ isEntry() }

func (Entry[T]) isEntry() {}

// RecordOf reads the ports that a struct declares in its tags. An embedded struct adds its own.
func RecordOf(t reflect.Type) (Port, error) {
	record := Port{Form: Record, goType: t}
	if t.Kind() != reflect.Struct {
		return record, fmt.Errorf("%s is not a struct", t)
	}
	for _, f := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(f.Tag.Get("port"), ","); name == "" {
			continue
		}
		p, err := taggedPort(f.Type, f.Tag)
		p.index = f.Index
		if err == nil && (!f.IsExported() || record.Member(p.Name) != nil) {
			err = errors.New("it is unexported or declared twice")
		}
		if err != nil {
			return record, fmt.Errorf("port %s: %w", p.Name, err)
		}
		record.Members = append(record.Members, p)
	}
	return record, nil
}

func taggedPort(t reflect.Type, tag reflect.StructTag) (Port, error) {
	name, list, _ := strings.Cut(tag.Get("port"), ",")
	options := strings.Split(list, ",")
	p, err := portOf(t, tag, options)
	p.Name, p.Doc, p.Default, p.Required = name, tag.Get("doc"), tag.Get("default"), slices.Contains(options, "required")
	if p.Form == Single && p.Type == expr.Text && p.Default != "" {
		p.Default = strconv.Quote(p.Default)
	} else if p.Role == Seed {
		p.Default = cmp.Or(p.Default, "0")
	}
	if err == nil && p.Doc == "" {
		err = errNoDoc
	}
	return p, err
}

// NewPort returns the port that a struct field would declare, for a Signature.
func NewPort(t reflect.Type, tag reflect.StructTag) (Port, error) {
	p, err := taggedPort(t, tag)
	if err == nil && (p.Form != Single || p.Role != Plain && p.Role != Color) {
		err = fmt.Errorf("a port that depends on a file cannot be a %s", t)
	}
	return p, err
}

// Tagged reports whether the port was declared by a Go type and a tag.
func (p *Port) Tagged() bool { return p.goType != nil }

// Holds reports whether the port has the same type in a graph as a struct field of type t would.
func (p *Port) Holds(t reflect.Type) bool {
	other, err := portOf(t, "", nil)
	return err == nil && other.Form == Single && p.Form == Single && other.Type == p.Type
}

// HoldsValues reports whether the port is a []Entry[Value].
func (p *Port) HoldsValues() bool { return p.goType == reflect.TypeFor[[]Entry[Value]]() }

func portOf(t reflect.Type, tag reflect.StructTag, options []string) (Port, error) {
	p, single := singles[t]
	var err error
	switch {
	case single:
	case t.Kind() == reflect.String:
		p.Type = expr.Text
	case t.Kind() == reflect.Pointer:
		p, err = portOf(t.Elem(), tag, options)
		p.goType = t
		return p, err
	case t.Kind() == reflect.Slice:
		form, element := List, t.Elem()
		if element.Implements(reflect.TypeFor[entry]()) {
			form, element = Table, element.Field(2).Type
		}
		p, err = portOf(element, tag, options)
		return Port{Form: form, Element: &p, goType: t}, err
	default:
		return RecordOf(t)
	}
	p.goType = t
	p.Field = p.Field || slices.Contains(options, "field")
	p.Stepped, p.Live = slices.Contains(options, "stepped"), slices.Contains(options, "live")
	p.Merged, p.Varied = slices.Contains(options, "merged"), slices.Contains(options, "varied")
	p.Static, p.Pointwise = slices.Contains(options, "static"), slices.Contains(options, "pointwise")
	p.Choices, p.Extensions = strings.Fields(tag.Get("choices")), strings.Fields(tag.Get("extensions"))
	if p.Range, err = parseRange(tag.Get("range")); err != nil {
		return p, err
	}
	p.Slider, err = parseRange(tag.Get("slider"))
	return p, err
}

func parseRange(text string) (Range, error) {
	if text == "" {
		return Range{}, nil
	}
	low, high, ok := strings.Cut(text, "..")
	from, lowErr := strconv.ParseFloat(cmp.Or(low, "-Inf"), 64)
	to, highErr := strconv.ParseFloat(cmp.Or(high, "Inf"), 64)
	if !ok || lowErr != nil || highErr != nil || from > to || math.IsNaN(from+to) {
		return Range{}, fmt.Errorf("%q is not a range such as 0.. or 0..1", text)
	}
	return Between(from, to), nil
}

// Member returns the named part of a Record, or nil.
func (p *Port) Member(name string) *Port {
	for i := range p.Members {
		if p.Members[i].Name == name {
			return &p.Members[i]
		}
	}
	return nil
}
