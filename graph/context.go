package graph

import (
	"context"
	"errors"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/stream"
)

// A Context is a running node's link to the engine. A long loop should check its Err now and then.
type Context struct {
	context.Context
}

func (c *Context) run() *operator.Run { return operator.From(c.Context) }

// Name returns the node's name, after those of the subgraphs around it.
func (c *Context) Name() string { return c.run().Name }

// Locate returns where one of the node's ports was written, or else where the node was.
func (c *Context) Locate(port string) diag.Span { return c.run().Locate(port) }

// MemoryLimit returns how many bytes of geometry one generator may hold.
func (c *Context) MemoryLimit() int64 { return c.run().Env.Memory }

// Errorf returns an error located at one of the node's ports. Any other error is located at the node.
func (c *Context) Errorf(port, format string, args ...any) error {
	return c.run().Locate(port).Errorf(format, args...)
}

// Warnf reports a problem at a port without stopping the node.
func (c *Context) Warnf(port, format string, args ...any) {
	c.run().Warn(c.run().Locate(port).Warnf(format, args...))
}

// Reserve accounts for geometry that the node is about to allocate, and fails if that would pass the memory limit.
// The size is a float so that a product of counts cannot overflow.
func (c *Context) Reserve(bytes float64) error { return c.run().Reserve(bytes) }

// Read returns the content of a file that a port names. The caller must not change it.
func (c *Context) Read(f File) ([]byte, error) {
	found, err := c.run().Open(f)
	if err != nil {
		return nil, err
	}
	return found.Data, nil
}

var errLive = errors.New("Eval cannot take live geometry")

// Eval computes a field at every point of g, which is not live. The caller must not change the column.
func (c *Context) Eval(g geometry.Geometry, f field.Field) (geometry.Column, error) {
	e, err := expr.Needed(f)
	if err != nil {
		return geometry.Column{}, err
	}
	return c.eval(g, e)
}

func (c *Context) eval(g geometry.Geometry, e *expr.Expr) (geometry.Column, error) {
	if g.Live != nil {
		return geometry.Column{}, errLive
	}
	width := 4
	if e.Type.Numeric() {
		width = e.Type.Width()
	}
	if err := c.Reserve(4 * float64(width) * float64(g.Count)); err != nil {
		return geometry.Column{}, err
	}
	columns, err := expr.Evaluate(c, g, e)
	if err != nil {
		return geometry.Column{}, err
	}
	return columns[0], nil
}

// Set returns g, which may be live, with an attribute assigned from a field. A standard attribute keeps its type,
// and writing a mesh's P recomputes N.
func (c *Context) Set(g geometry.Geometry, name string, f field.Field) (geometry.Geometry, error) {
	return c.SetAll(g, Entry[field.Any]{Name: name, Value: field.Any{Holder: expr.Hold(expr.Held(f))}})
}

// SetAll is Set for several attributes in order, so that each field sees the attributes before it.
// N is not recomputed if it is among them.
func (c *Context) SetAll(g geometry.Geometry, entries ...Entry[field.Any]) (geometry.Geometry, error) {
	writesN := slices.ContainsFunc(entries, func(e Entry[field.Any]) bool { return e.Name == "N" })
	for _, entry := range entries {
		e, err := assigned(entry)
		if err == nil {
			g, err = c.set(g, entry.Name, e, writesN)
		}
		if err != nil {
			if entry.At.Source != nil && c.Err() == nil {
				err = diag.From(err, entry.At)
			}
			return geometry.Geometry{}, err
		}
	}
	return g, nil
}

// assigned returns an entry's value in the type of its attribute.
func assigned(entry Entry[field.Any]) (*expr.Expr, error) {
	e, err := expr.Needed(entry.Value)
	if err != nil {
		return nil, err
	}
	t, _, standard := geometry.Standard(entry.Name)
	switch {
	case entry.Name == "index" || entry.Name == "count":
		return nil, entry.At.Errorf("@%s follows from the geometry, and cannot be written", entry.Name)
	case e.Type != expr.Unknown && !e.Type.Numeric():
		return nil, entry.At.Errorf("attribute %q cannot hold a %s, only numbers and vectors", entry.Name, e.Type)
	case entry.Name == "color":
		return expr.ConvertColor(e, entry.At)
	case standard:
		return expr.Convert(e, expr.Type(t), entry.At)
	}
	return e, nil
}

const mostFused = 256

func (c *Context) set(g geometry.Geometry, name string, e *expr.Expr, writesN bool) (geometry.Geometry, error) {
	// A kernel takes longer to compile with each assignment that joins it.
	if info := operator.InfoOf(g); info.Fused >= mostFused || info.OnGPU && stream.LoopsTooLong(c.run().Env, e) {
		var err error
		if g, err = operator.Download(c, g); err != nil {
			return g, err
		}
	}
	g, err := c.upload(g, e)
	if err != nil {
		return geometry.Geometry{}, err
	}
	if live := operator.StreamIn(g); live != nil {
		if name == "P" && writesN {
			g.Live, err = live.Move(e)
		} else {
			g.Live, err = live.Set(name, e)
		}
		return g, err
	}
	return c.setColumn(g, name, e, writesN)
}

// setColumn is set for geometry that is not live.
func (c *Context) setColumn(g geometry.Geometry, name string, e *expr.Expr, writesN bool) (geometry.Geometry, error) {
	if _, stored := g.Stored(name); !stored && len(g.Attributes) >= operator.MaxAttributes {
		return geometry.Geometry{}, operator.ErrAttributes
	}
	column, err := c.eval(g, e)
	if err != nil {
		return geometry.Geometry{}, err
	}
	if g = g.With(name, column); name != "P" || writesN || len(g.Triangles) == 0 {
		return g, nil
	}
	if err := c.Reserve(12 * float64(g.Count)); err != nil {
		return geometry.Geometry{}, err
	}
	return meshes.RecomputeNormals(g), nil
}

// upload makes g live if a field is to be computed on the GPU. Geometry that already has instances, or parts in
// several materials, stays on the CPU: all the points of a stream are drawn in the same way.
func (c *Context) upload(g geometry.Geometry, e *expr.Expr) (geometry.Geometry, error) {
	_, parted := g.Stored(geometry.MaterialIndex)
	if !c.run().TakesLive || c.run().Env.Backend == operator.CPU || g.Live != nil || g.Count == 0 || parted || len(g.Prototypes) > 0 {
		return g, nil
	}
	device, err := stream.DeviceFor(c.run(), g, e)
	if device == nil || err != nil {
		return g, err
	}
	live, err := stream.Upload(c.run().Env, device, g)
	return geometry.Geometry{Live: live, Materials: g.Materials}, err
}

// Filter returns the points of g, which may be live, where a field is true. They keep their ids,
// and the triangles and curves that lose no point.
func (c *Context) Filter(g geometry.Geometry, keep field.Field) (geometry.Geometry, error) {
	e, err := expr.Needed(keep)
	if err == nil {
		e, err = expr.Convert(e, expr.Bool, e.Span)
	}
	if err == nil {
		g, err = c.upload(g, e)
	}
	if err != nil {
		return geometry.Geometry{}, err
	}
	if live := operator.StreamIn(g); live != nil {
		g.Live, err = live.Filter(e)
		return g, err
	}
	column, err := c.eval(g, e)
	if err != nil {
		return geometry.Geometry{}, err
	}
	return table.Filter(c, g, column.Ints, false)
}
