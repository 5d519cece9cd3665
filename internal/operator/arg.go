package operator

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/source/assets"
	"github.com/procgen/procgen/material"
)

// An Arg is what a port was given, as a tree of the port's form.
type Arg struct {
	Port   *Port
	At     diag.Span
	Name   string    // within a Table
	NameAt diag.Span // of the key, within a Record or a Table
	Expr   *expr.Expr
	Exact  float64 // a plain number as it was written, which a float64 port takes
	Parts  []*Arg  // the members that have a value, the items or the entries
	Graph  *Graph  // for a Subgraph

	// Build, if set, makes Expr from Parts once those are constants.
	Build func(parts []*Arg) (*expr.Expr, error)

	Uses expr.Uses  // of everything in the tree
	Key  digest.Key // of everything in the tree
}

// Seal computes Uses and Key, and returns a.
func (a *Arg) Seal() *Arg {
	var room [256]byte
	key := digest.Builder(room[:0]).Text(a.Port.Name).Text(a.Name).Uint(math.Float64bits(a.Exact))
	a.Uses = 0
	if a.Expr != nil {
		a.Uses, key = a.Expr.Uses, key.Key(a.Expr.Key)
	}
	for _, part := range a.Parts {
		a.Uses, key = a.Uses|part.Uses, key.Key(part.Key)
	}
	a.Key = key.Sum()
	return a
}

// Part returns the named member of a Record or entry of a Table, or nil.
func (a *Arg) Part(name string) *Arg {
	for _, part := range a.Parts {
		if a.Port.Form == Record && part.Port.Name == name || a.Port.Form == Table && part.Name == name {
			return part
		}
	}
	return nil
}

// Accept returns e converted for a Single port, or says why the port cannot take it, as far as can be told yet.
// label names the port in messages.
func (p *Port) Accept(e *expr.Expr, label string, at diag.Span) (*expr.Expr, error) {
	var err error
	if p.Varied && e.Kind == expr.KindSlot && e.Type == expr.Unknown {
		return e, nil // It may turn out to be a ramp.
	}
	if p.Varied && e.Type == expr.RampType {
		if e, err = expr.Call("sample", at, e, expr.Attribute("life", at)); err != nil {
			return nil, err
		}
	}
	if !p.Field {
		if e, err = withoutElement(e, label); err != nil {
			return nil, err
		}
	}
	switch {
	case p.Texture && e.Type == expr.Image:
		return e, nil
	case p.Type == expr.Unknown:
		if p.goType == anyField && e.Type != expr.Unknown && !e.Type.Numeric() {
			return nil, at.Errorf("%s takes a number or a vector, not %s", label, e.Type)
		}
		return e, nil
	case e.Type != expr.Unknown && e.Type != p.Type && (!e.Type.Numeric() || !p.Type.Numeric()):
		return nil, at.Errorf("%s takes %s, not %s", label, p.Type, e.Type)
	case p.Role == Color:
		e, err = expr.ConvertColor(e, at)
	case p.Type.Numeric():
		e, err = expr.Convert(e, p.Type, at)
	case e.Type == expr.Unknown && e.Uses&expr.UsesSlot == 0:
		return nil, at.Errorf("%s takes %s, not a field", label, p.Type)
	}
	if err != nil {
		return nil, err
	}
	return e, p.check(e, label, at)
}

func withoutElement(e *expr.Expr, label string) (*expr.Expr, error) {
	if e.Uses&expr.UsesElement == 0 {
		return e, nil
	}
	e, err := expr.WithoutElement(e)
	if err != nil {
		list := diag.From(err, diag.Span{})
		list[0].Notef("%s takes one value, not one for each point", label)
		return nil, list
	}
	return e, nil
}

// check holds a constant to the port's range or choices.
func (p *Port) check(e *expr.Expr, label string, at diag.Span) error {
	if text, ok := e.Object.(string); ok && len(p.Choices) > 0 && !slices.Contains(p.Choices, text) {
		return at.Errorf("%s cannot be %q", label, text).Suggest(text, p.Choices).Notef("its choices are %s", diag.Enumerate(p.Choices))
	}
	v, constant := e.Constant()
	if !constant || v.Type == expr.Bool {
		return nil
	}
	numbers := v.F[:v.Type.Width()]
	if v.Type == expr.Int {
		numbers[0] = float32(v.I)
	}
	for _, x := range numbers {
		if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
			return at.Errorf("%s is %v, which is not a finite number", label, x)
		}
		if !p.Range.Holds(x) {
			return at.Errorf("%s must be %s, not %v", label, p.Range.prose(), x)
		}
	}
	return nil
}

func (r Range) prose() string {
	switch {
	case math.IsInf(r.Max, 1):
		return fmt.Sprintf("at least %v", float32(r.Min))
	case math.IsInf(r.Min, -1):
		return fmt.Sprintf("at most %v", float32(r.Max))
	}
	return fmt.Sprintf("from %v to %v", float32(r.Min), float32(r.Max))
}

// Optional reports whether the node can tell that the port was left out.
func (p *Port) Optional() bool { return p.goType != nil && p.goType.Kind() == reflect.Pointer }

// File returns what an Asset port receives for a name that was written in the file from.
func (p *Port) File(name string, at diag.Span, from *assets.File) File {
	return File{name, at, from, p.Extensions}
}

// Decode returns a pointer to the Go value of an Arg that has nothing left to fill. from is the file that it was written in.
func (a *Arg) Decode(from *assets.File) any {
	target := reflect.New(a.Port.goType)
	a.decode(target.Elem(), from)
	return target.Interface()
}

func (a *Arg) decode(target reflect.Value, from *assets.File) {
	if _, single := singles[target.Type()]; !single && target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	switch a.Port.Form {
	case Single:
		a.decodeSingle(target, from)
	case Record:
		for _, part := range a.Parts {
			part.decode(target.FieldByIndex(part.Port.index), from)
		}
	case List, Table:
		target.Set(reflect.MakeSlice(target.Type(), len(a.Parts), len(a.Parts)))
		for i, part := range a.Parts {
			item := target.Index(i)
			if a.Port.Form == Table {
				item.Field(0).SetString(part.Name)
				item.Field(1).Set(reflect.ValueOf(part.NameAt))
				item = item.Field(2)
			}
			part.decode(item, from)
		}
	}
}

func (a *Arg) decodeSingle(target reflect.Value, from *assets.File) {
	e := a.Expr
	switch to := target.Addr().Interface().(type) {
	case *Value:
		*to = ValueAt(e, a.At, from)
	case *File:
		*to = a.Port.File(e.Object.(string), a.At, from)
	case *SubgraphRef:
		to.graph = a.Graph
	case *geometry.Geometry:
		*to = e.Object.(geometry.Geometry)
	case *geometry.Volume:
		*to = e.Object.(geometry.Volume)
	case **material.Material:
		*to = e.Object.(*material.Material)
	case **material.Image:
		*to = e.Object.(*material.Image)
	case *Particles:
		*to = e.Object.(Particles)
	case expr.Field:
		target.Field(0).Set(reflect.ValueOf(expr.Hold(e, nil)))
	case *RandomSeed:
		*to = RandomSeed(e.Value.I)
	case *int:
		*to = int(e.Value.I)
	case *bool:
		*to = e.Value.I != 0
	case *float32:
		*to = e.Value.F[0]
	case *float64:
		if *to = a.Exact; float32(a.Exact) != e.Value.F[0] {
			*to = Widen(e.Value.F[0])
		}
	default:
		if target.Kind() == reflect.String {
			target.SetString(e.Object.(string))
		} else {
			reflect.Copy(target, reflect.ValueOf(e.Value.F[:]))
		}
	}
}

// Widen returns the float64 that a person would have meant by x: 0.01, not 0.009999999776.
func Widen(x float32) float64 {
	wide, _ := strconv.ParseFloat(strconv.FormatFloat(float64(x), 'g', -1, 32), 64)
	return wide
}
