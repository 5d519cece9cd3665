package field_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/vec"
)

func TestCombinators(t *testing.T) {
	step := field.Mul(field.Const(vec.Vec3{0, 4, 0}), field.Div(field.Index, field.Const(2)))
	e, err := expr.Held(field.Call(".xy", field.Sub(field.Add(field.P, step), field.Attr("scale"))))
	if err != nil {
		t.Fatal(err)
	}
	columns, err := expr.Evaluate(t.Context(), geometry.Points([]vec.Vec3{{1, 1, 1}, {5, 5, 5}}), e)
	if err != nil || !slices.Equal(columns[0].Floats, []float32{0, 0, 4, 6}) {
		t.Errorf("got %v, %v", columns, err)
	}
}

func TestTheFirstMistakeIsCarried(t *testing.T) {
	for says, f := range map[string]field.Field{
		"vec3 and vec2":       field.Call("nothing", field.Add(field.P, field.Attr("uv"))),
		"missing an argument": field.Mul(field.N, field.Float{}),
	} {
		if _, err := expr.Held(f); err == nil || !strings.Contains(err.Error(), says) || !field.Given(f) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestRampSample(t *testing.T) {
	keys := []expr.RampKey{{T: 0, Value: vec.Vec4{2}}, {T: 4, Value: vec.Vec4{6}}}
	r := field.Ramp{Holder: expr.Hold(expr.RampOf(&expr.Ramp{Type: expr.Float, Keys: keys}), nil)}
	if got := r.Sample(1); got != (vec.Vec4{3}) {
		t.Errorf("got %v", got)
	}
	if absent := (field.Ramp{}); absent.Sample(1) != (vec.Vec4{}) || field.Given(absent) {
		t.Error("a ramp that was left out is not zero")
	}
}
