package rules_test

import (
	"math"
	"slices"
	"testing"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/internal/expr"
)

type seedOnly struct{ expr.Scope }

func (seedOnly) RandomKey() *expr.Expr { return expr.Uniform(expr.IntValue(7)) }

func TestBoundHoldsEveryValue(t *testing.T) {
	for text, high := range map[string]float64{
		"1 + rand(0)":                         2,
		"mix(0.5, 3, rand(0))":                3,
		"mix(1, 2, 2 * rand(0))":              3,
		"2 / (0.5 + rand(0))":                 4,
		"-sin(@id) * -3":                      3,
		"rand(0) < 0.1 ? 5 : 1":               5,
		"clamp(tan(@id), 0.5, 2)":             2,
		"pow(2 * rand(0), 3)":                 8,
		"1 + @id % 4":                         5,
		"sqrt(abs(4 * randSphere(0).y))":      2,
		"floor(rand(0) * 3.5) + int(rand(1))": 4,
		"1 / rand(0)":                         math.Inf(1),
		"@id * 0.1":                           math.Inf(1),
	} {
		e, err := expr.Parse(text, func(int, int) diag.Span { return diag.Span{} }, seedOnly{})
		if err == nil {
			e, err = expr.Convert(e, expr.Float, diag.Span{})
		}
		if err != nil {
			t.Fatal(err)
		}
		values, err := expr.Evaluate(t.Context(), geometry.Geometry{Count: 5000}, e)
		if err != nil {
			t.Fatal(err)
		}
		got := rules.Bound(e, func(*expr.Expr) rules.Interval { return rules.Anything() })
		seen := rules.Interval{Low: float64(slices.Min(values[0].Floats)), High: float64(slices.Max(values[0].Floats))}
		if got.High != high || seen.Low < got.Low || seen.High > got.High {
			t.Errorf("%s: bounded by %v, want up to %v; it takes %v", text, got, high, seen)
		}
	}
}
