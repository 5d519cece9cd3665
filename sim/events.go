package sim

import (
	"fmt"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/stream"
)

// Events is Points for what happens in a step, such as hits. happened names a simulated Bool attribute, which Step sets or
// clears for every point. The Geometry holds only the points where it is true, and an emitter spawns from those once.
func (c *Context) Events(name string, g geometry.Geometry, happened string, simulated ...string) *Points {
	if column, _ := g.Stored(happened); column.Type != geometry.Bool {
		c.store.fail(fmt.Errorf("events %q have no bool attribute %q", name, happened))
	}
	p := c.Points(name, geometry.Geometry{Count: g.Count, Attributes: g.Attributes}, append([]string{happened}, simulated...)...)
	if p.stream != nil && !p.stream.Schema().Events {
		schema := *p.stream.Schema()
		schema.Events, schema.Alive = true, expr.TypedAttribute(happened, expr.Bool, diag.Span{})
		p.stream.Release()
		var err error
		p.stream, err = stream.New(c.store.env, schema, source{p})
		c.store.fail(err)
	}
	return p
}
