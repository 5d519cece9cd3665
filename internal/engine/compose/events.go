package compose

import (
	"context"
	"math"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/operator"
)

func raisesEvents(t *program.Task) bool { return t.Args != nil && t.Args.Part("events") != nil }

// HasEvents reports whether any output raises events. If one does, an advance cannot skip steps.
func (c *Composer) HasEvents() bool { return c.raises }

// ForgetPoints makes every point that is there at the next Observe a new one.
func (c *Composer) ForgetPoints() {
	c.awaitEvents()
	for i := range c.outputs {
		c.outputs[i].seen = c.outputs[i].seen[:0]
	}
}

// Observe queues the events of the present step for the next frame.
func (c *Composer) Observe(ctx context.Context) error { return c.observe(ctx, true) }

// SkipEvents takes the events of the present step as raised already. The points that are there now are not new at the next Observe.
func (c *Composer) SkipEvents(ctx context.Context) error { return c.observe(ctx, false) }

func (c *Composer) observe(ctx context.Context, raise bool) error {
	if g, err := c.join(ctx); err != nil {
		return err
	} else if g != nil {
		return c.observeRow(ctx, g, raise)
	}
	for i := range c.outputs {
		o := &c.outputs[i]
		if !o.raises {
			continue
		}
		if err := c.in.Evaluate(ctx, o.task); err != nil {
			return err
		}
		decoded, _ := c.in.Inputs(o.task)
		cues, err := newCues(ctx, decoded.(*program.Output))
		if err != nil {
			return diag.From(err, o.task.Node.At)
		}
		if points := o.due(cues, &c.in.Moment, raise); points.Count > 0 {
			c.events = append(c.events, frame.Event{Output: o.task.Node.Name, Time: c.in.Moment.Time(), Points: points})
		}
	}
	return nil
}

// cues are the points of an output of events. Each has a time, or else an id by which it is known to be new.
type cues struct {
	points geometry.Geometry
	times  []float32
	ids    []int32
}

func newCues(ctx context.Context, spec *program.Output) (*cues, error) {
	c := &cues{points: *spec.Events}
	if at, _ := expr.Held(spec.At); at != nil {
		times, err := expr.Evaluate(ctx, c.points, at)
		if err == nil {
			c.times = times[0].Floats
		}
		return c, err
	}
	ids, _ := c.points.Lookup("id")
	c.ids = ids.Ints
	return c, nil
}

// due returns the points whose event time falls in the step that ends at m. If the output has no times, it returns the new
// points.
func (o *output) due(c *cues, m *operator.Moment, raise bool) geometry.Geometry {
	rows := o.appendNew(nil, c.ids, 0)
	for i, time := range c.times {
		if fallsIn(m, operator.Widen(time)) {
			rows = append(rows, int32(i))
		}
	}
	if !raise || len(rows) == 0 {
		return geometry.Geometry{}
	}
	return table.Gather(table.Store(table.Only(c.points), "id"), rows)
}

// appendNew adds the index of each id that was not there at the last step, counted from first, and remembers the ids.
func (o *output) appendNew(rows, ids []int32, first int) []int32 {
	for i, id := range ids {
		if _, seen := slices.BinarySearch(o.seen, id); !seen {
			rows = append(rows, int32(first+i))
		}
	}
	o.seen = append(o.seen[:0], ids...)
	slices.Sort(o.seen)
	return rows
}

// fallsIn reports whether a time, or in a loop any repeat of it, is reached in the step that ends at m.
func fallsIn(m *operator.Moment, time float64) bool {
	end, start := (float64(m.Step)+operator.Slack)/m.Rate, (float64(m.Step-1)+operator.Slack)/m.Rate
	if m.Loop > 0 {
		time += math.Floor((end-time)/m.Loop) * m.Loop
	}
	return time <= end && time > start && time >= -operator.Slack/m.Rate
}
