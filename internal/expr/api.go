package expr

import (
	"context"
	"errors"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
)

var errPending = errors.New("the expression language is not built yet")

// A Scope resolves the names in one node's expressions.
type Scope interface {
	// Node resolves a bare name. member is the name after a following dot, or empty; used reports that it
	// named an output, and so is not a swizzle.
	Node(name, member string, at, memberAt diag.Span) (e *Expr, used bool, err error)
	// Input resolves $name, for a name that is not the clock's.
	Input(name string, at diag.Span) (*Expr, error)
	// RandomKey returns an Int that mixes the graph's seed with the node's name.
	RandomKey() *Expr
}

// Parse reads an expression. locate turns a range of bytes of text into its place in the user's file.
func Parse(text string, locate func(start, end int) diag.Span, scope Scope) (*Expr, error) {
	return nil, errPending
}

// Call applies a function or an operator ("+", "?:", ".xy", "vec3") to arguments. It checks the types as far as they are
// known, and folds constants: to a literal if all are literals, otherwise to a uniform.
func Call(name string, at diag.Span, args ...*Expr) (*Expr, error) { return nil, errPending }

// Convert returns e as type t, as a port takes it: an int or bool promotes to float, a float is floored to an int,
// a number is true unless zero, and a scalar broadcasts. If e's type is Unknown, the check waits until it is known.
// Converting to Unknown changes nothing.
func Convert(e *Expr, t Type, at diag.Span) (*Expr, error) { return nil, errPending }

// ConvertColor is Convert to Vec4, except that a scalar or a Vec3 gets an alpha of 1.
func ConvertColor(e *Expr, at diag.Span) (*Expr, error) { return nil, errPending }

// Substitute returns e with leaves replaced, checked and folded again. It visits only the parts of e that use
// one of the flags in which. replace returns nil to keep a leaf.
func Substitute(e *Expr, which Uses, replace func(leaf *Expr) (*Expr, error)) (*Expr, error) {
	return nil, errPending
}

// Evaluate computes each field at every point of g, on all cores, in one pass that shares their common parts.
// The fields use no slot and no clock.
func Evaluate(ctx context.Context, g geometry.Geometry, fields ...*Expr) ([]geometry.Column, error) {
	return nil, errPending
}
