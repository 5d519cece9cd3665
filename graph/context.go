package graph

import (
	"context"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/node"
)

// A Context is a running node's link to the engine. A long loop should check its Err now and then.
type Context struct {
	context.Context
	run *node.Run
}

// Errorf returns an error located at one of the node's ports. Any other error is located at the node.
func (c *Context) Errorf(port, format string, args ...any) error {
	return c.run.Locate(port).Errorf(format, args...)
}

// Warnf reports a problem at a port without stopping the node.
func (c *Context) Warnf(port, format string, args ...any) {
	c.run.Warn(c.run.Locate(port).Warnf(format, args...))
}

// Reserve accounts for geometry that the node is about to allocate, and fails if that would pass the memory limit.
// The size is a float so that a product of counts cannot overflow.
func (c *Context) Reserve(bytes float64) error { return c.run.Reserve(bytes) }

// Read returns the content of a file that a port names. The caller must not change it.
func (c *Context) Read(f File, extensions ...string) ([]byte, error) {
	found, err := c.run.Open(f, extensions...)
	if err != nil {
		return nil, err
	}
	return found.Data, nil
}

// Eval computes a field at every point of g. The caller must not change the column.
func (c *Context) Eval(g geometry.Geometry, f field.Field) (geometry.Column, error) {
	e, err := expr.Held(f)
	if err != nil {
		return geometry.Column{}, err
	}
	columns, err := expr.Evaluate(c, g, e)
	if err != nil {
		return geometry.Column{}, err
	}
	return columns[0], nil
}
