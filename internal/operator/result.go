package operator

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// Encode turns what a node returned into one expression for each of its outputs. key names the content of the result.
func Encode(result any, outputs []Port, key digest.Key) ([]*expr.Expr, error) {
	entries, dynamic := result.([]Entry[Value])
	if dynamic && len(entries) != len(outputs) {
		return nil, fmt.Errorf("the node gave %d outputs in place of %d", len(entries), len(outputs))
	}
	values := make([]*expr.Expr, len(outputs))
	for i := range outputs {
		var value any
		if dynamic {
			value = entries[i].Value
		} else {
			value = reflect.ValueOf(result).FieldByIndex(outputs[i].index).Interface()
		}
		var err error
		if values[i], err = ExprOf(value, digest.Builder{}.Key(key).Uint(uint64(i)).Sum()); err != nil {
			return nil, fmt.Errorf("output %q: %w", outputs[i].Name, err)
		}
	}
	return values, nil
}

// ExprOf turns a Go value into an expression. key names its content if it is an object with no key of its own.
func ExprOf(value any, key digest.Key) (*expr.Expr, error) {
	switch v := value.(type) {
	case Value:
		if e := expr.Of(v); e != nil && e.Kind == expr.KindObject && e.Key == (digest.Key{}) {
			return expr.Object(e.Type, e.Object, key), nil
		}
		return present(expr.Held(v))
	case expr.Field:
		return present(expr.Held(v))
	case geometry.Geometry:
		return expr.Object(expr.Geometry, v, key), nil
	case geometry.Volume:
		return expr.Object(expr.Volume, v, key), nil
	case *material.Material:
		return expr.Object(expr.Material, v, key), nil
	case *material.Image:
		return expr.Object(expr.Image, v, key), nil
	case Particles:
		return expr.Object(expr.Particles, v, key), nil
	case bool:
		return expr.Uniform(expr.BoolValue(v)), nil
	case vec.Vec2:
		return expr.Uniform(expr.VectorValue(v[:]...)), nil
	case vec.Vec3:
		return expr.Uniform(expr.VectorValue(v[:]...)), nil
	case vec.Vec4:
		return expr.Uniform(expr.VectorValue(v[:]...)), nil
	case vec.Color:
		return expr.Uniform(expr.VectorValue(v[:]...)), nil
	}
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.String:
		return expr.TextOf(v.String()), nil
	case v.CanFloat():
		return expr.Uniform(expr.FloatValue(float32(v.Float()))), nil
	case v.CanInt() && v.Int() == int64(int32(v.Int())):
		return expr.Uniform(expr.IntValue(int32(v.Int()))), nil
	}
	return nil, fmt.Errorf("a graph has no value for the %T %v", value, value)
}

func present(e *expr.Expr, err error) (*expr.Expr, error) {
	if e == nil && err == nil {
		return nil, fmt.Errorf("it has no value")
	}
	return e, err
}

// GoValue returns a constant or an object as a float32, int32, bool, vector, string or the object itself.
func GoValue(e *expr.Expr) any {
	switch v := e.Value; e.Type {
	case expr.Float:
		return v.F[0]
	case expr.Vec2:
		return vec.Vec2(v.F[:])
	case expr.Vec3:
		return vec.Vec3(v.F[:])
	case expr.Vec4:
		return v.F
	case expr.Int:
		return v.I
	case expr.Bool:
		return v.I != 0
	}
	return e.Object
}

// Validate checks the outputs of a plug-in's node, so that a fault is reported there and not at some later node.
// It converts numbers to the types of their ports, and drops the polygons and seams that no longer fit their geometry.
func Validate(outputs []*expr.Expr, ports []Port) (err error) {
	for i, e := range outputs {
		if outputs[i], err = expr.Convert(e, ports[i].Type, diag.Span{}); err != nil {
			return fmt.Errorf("its output %q must be of type %s, not %s", ports[i].Name, ports[i].Type, e.Type)
		}
		v, _ := e.Object.(geometry.Volume)
		if err = v.Validate(); v.Live != nil && StreamInVolume(v) == nil {
			err = errors.New("only procgen can make a live volume")
		}
		if err != nil {
			return fmt.Errorf("its output %q is not a valid volume: %w", ports[i].Name, err)
		}
		g, _ := e.Object.(geometry.Geometry)
		if err = g.Validate(); g.Live != nil && StreamIn(g) == nil {
			err = errors.New("only procgen can make live geometry")
		}
		if err != nil {
			return fmt.Errorf("its output %q is not valid geometry: %w", ports[i].Name, err)
		}
		if e.Kind == expr.KindObject && e.Type == expr.Geometry {
			outputs[i] = expr.Object(expr.Geometry, table.Adopt(g), e.Key)
		}
	}
	return nil
}
