// Package feedback holds the values that flow.simulate carries from step to step, and stores them in snapshots.
package feedback

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/material"
)

// Plain returns an output as one value. It refuses a field, whose expression would otherwise grow with every step.
func Plain(output operator.Entry[operator.Value]) (operator.Value, error) {
	v := output.Value
	e, err := expr.WithoutElement(expr.Of(v))
	if err != nil {
		return v, output.At.Errorf("output %q is a field, so it cannot feed the next step", output.Name).
			Hintf("store it in an attribute of the geometry that does")
	}
	v.Holder = expr.Hold(e, nil)
	return v, nil
}

// A State is a simulation after some steps. Its values are immutable, so a copy of the struct is a checkpoint.
type State struct {
	Steps   int
	Outputs []operator.Entry[operator.Value] // of the latest step
}

// Snapshots hold these two types, so their fields must keep their names and meanings.
type (
	storedState struct {
		Steps   int
		Outputs []storedValue
	}
	storedValue struct {
		Name     string
		Type     string
		Floats   []float32
		Int      int32
		Text     string
		Ramp     *expr.Ramp
		Geometry geometry.Geometry
		Material *material.Material
		Volume   geometry.Volume
	}
)

// GobEncode fails for a field or a particle program. A snapshot then falls back on the generator's history.
func (s State) GobEncode() ([]byte, error) {
	stored := storedState{Steps: s.Steps}
	for _, output := range s.Outputs {
		e := expr.Of(output.Value)
		if e.Uses != 0 || e.Type == expr.Particles {
			return nil, fmt.Errorf("output %q is not a plain value", output.Name)
		}
		v := storedValue{Name: output.Name, Type: e.Type.String(), Floats: e.Value.F[:], Int: e.Value.I}
		switch object := e.Object.(type) {
		case string:
			v.Text = object
		case *expr.Ramp:
			v.Ramp = object
		case geometry.Geometry:
			v.Geometry = withoutSources(object)
		case geometry.Volume:
			v.Volume = object
		case *material.Material:
			v.Material = withoutSource(object)
		}
		stored.Outputs = append(stored.Outputs, v)
	}
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(stored)
	return data.Bytes(), err
}

// withoutSource drops where a shader's lines came from, since each location would be stored with its whole file.
func withoutSource(m *material.Material) *material.Material {
	if m == nil {
		return nil
	}
	copied, shader := *m, *m.Shader
	copied.Shader, shader.Lines = &shader, make([]diag.Span, len(shader.Lines))
	return &copied
}

func withoutSources(g geometry.Geometry) geometry.Geometry {
	g.Materials, g.Prototypes = slices.Clone(g.Materials), slices.Clone(g.Prototypes)
	for i, m := range g.Materials {
		g.Materials[i] = withoutSource(m)
	}
	for i, prototype := range g.Prototypes {
		g.Prototypes[i] = withoutSources(prototype)
	}
	return g
}

// GobDecode checks the values, since a stored snapshot may be damaged.
func (s *State) GobDecode(data []byte) error {
	var stored storedState
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&stored); err != nil {
		return err
	}
	*s = State{Steps: stored.Steps}
	content := digest.Of(data)
	for _, v := range stored.Outputs {
		e, err := v.expression(digest.Builder{}.Key(content).Text(v.Name).Sum())
		if err != nil {
			return fmt.Errorf("output %q: %w", v.Name, err)
		}
		s.Outputs = append(s.Outputs, operator.Entry[operator.Value]{Name: v.Name, Value: operator.ValueOf(e)})
	}
	return nil
}

var errDamaged = errors.New("its stored value is damaged")

func (v *storedValue) expression(key digest.Key) (*expr.Expr, error) {
	for _, t := range []expr.Type{expr.Float, expr.Vec2, expr.Vec3, expr.Vec4, expr.Int, expr.Bool} {
		if v.Type == t.String() {
			number := expr.Value{Type: t, I: v.Int}
			copy(number.F[:], v.Floats)
			return expr.Uniform(number), nil
		}
	}
	switch {
	case v.Type == expr.Text.String():
		return expr.TextOf(v.Text), nil
	case v.Type == expr.RampType.String() && v.Ramp != nil && v.Ramp.Type >= expr.Float && v.Ramp.Type <= expr.Vec4:
		return expr.RampOf(v.Ramp), nil
	case v.Type == expr.Geometry.String() && drawable(v.Geometry):
		return expr.Object(expr.Geometry, v.Geometry, key), v.Geometry.Validate()
	case v.Type == expr.Volume.String():
		return expr.Object(expr.Volume, v.Volume, key), v.Volume.Validate()
	case v.Type == expr.Material.String() && (v.Material == nil || whole(v.Material)):
		return expr.Object(expr.Material, v.Material, key), nil
	}
	return nil, errDamaged
}

// drawable reports whether all of a geometry's materials are whole.
func drawable(g geometry.Geometry) bool {
	return !slices.ContainsFunc(g.Materials, func(m *material.Material) bool { return !whole(m) }) &&
		!slices.ContainsFunc(g.Prototypes, func(prototype geometry.Geometry) bool { return !drawable(prototype) })
}

func whole(m *material.Material) bool {
	return m.Shader != nil && len(m.Values) == len(m.Shader.Properties) && !slices.ContainsFunc(m.Values, func(v material.Value) bool {
		if v.Texture == nil {
			return false
		}
		picture := v.Texture.Image
		return picture == nil || picture.Rect.Empty() || picture.Stride/4 < picture.Rect.Dx() || len(picture.Pix)/picture.Stride < picture.Rect.Dy()
	})
}
