package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/internal/expr"
)

// expressionOf returns the expression that a field port received, which is nil if it was left out and has no default.
func expressionOf(f field.Field) *expr.Expr {
	e, _ := expr.Held(f) // only a field built by combinators can hold an error
	return e
}

// constantOf returns the value of a field port that is the same at every point and moment.
func constantOf(f field.Field) (expr.Value, bool) { return expressionOf(f).Constant() }

// built returns a builder's result as a field.
func built(b *expr.Builder, e *expr.Expr) field.Any { return field.Any{Holder: expr.Hold(e, b.Err)} }
