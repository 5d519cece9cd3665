package compose

import (
	"cmp"
	"context"
	"slices"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/gpu/batch"
)

// An observer gathers the events of one step of many rows. Those of simulations are known only once the batch has received them,
// so all of them wait until then, and each row gets its own in the order of the outputs.
type observer struct {
	pass    *batch.Pass // it has no work, and is queued so that the batch's next Receive ends with raiseEvents
	queued  batch.Queue[observation]
	waiting []observation // those that the flush has taken
	keep    bool          // they are from an advance
	points  []int32       // those of one reader that raise events
	ids     []int32
}

// An observation is one output of one row.
type observation struct {
	composer *Composer
	output   int
	raise    bool
	time     float64

	read       bool // its points come from the output's reader
	hadPoints  bool // at the step before
	first, end int  // the reader's points that it raises
	points     geometry.Geometry
}

// observeRow is observe for a row of a group.
func (c *Composer) observeRow(ctx context.Context, g *group, raise bool) error {
	m, watch := &c.in.Moment, &g.observer
	c.awaitEvents()
	for i := range c.outputs {
		o, own := &c.outputs[i], &c.row.outputs[i]
		if !g.outputs[i].raises {
			continue
		}
		one := observation{composer: c, output: i, raise: raise, time: m.Time(), hadPoints: len(o.seen) > 0}
		var err error
		if reader := g.outputs[i].reader; reader != nil {
			if one.read, err = reader.Queue(c.in.Row(), m.Lane, &own.points); !one.read {
				o.seen = o.seen[:0]
			}
		} else if err = c.refresh(ctx, i); err == nil {
			one.points = o.due(own.cues, m, raise)
		}
		if err != nil {
			return err
		}
		if one.read || one.points.Count > 0 {
			watch.pass.Add(m.Lane)
			watch.queued.Add(m.Lane, 1)[0], c.row.observed = one, g.batch.Round()
		}
	}
	if g.pool.deferring {
		return nil
	}
	return cmp.Or(g.batch.Flush(), g.batch.Receive())
}

// awaitEvents raises the row's events if they are still on their way.
func (c *Composer) awaitEvents() {
	if g := c.row.group; g != nil {
		g.batch.Await(c.row.observed)
	}
}

// Defer lets Observe and Frame leave the flush to the caller, until Resume. If advancing is set, the events wait for a frame
// as they do after KeepEvents.
func (p *Pool) Defer(advancing bool) { p.deferring, p.advancing = true, advancing }

// Resume ends Defer.
func (p *Pool) Resume() { p.deferring, p.advancing = false, false }

func (g *group) takeObservations() error {
	g.observer.waiting, g.observer.keep = g.observer.queued.Take(), g.pool.advancing
	return nil
}

func (g *group) raiseEvents() error {
	watch := &g.observer
	for i := range g.outputs {
		if g.outputs[i].reader != nil {
			g.readEvents(i)
		}
	}
	for i := range watch.waiting {
		if one := &watch.waiting[i]; one.points.Count > 0 {
			c := one.composer
			c.events = append(c.events, frame.Event{Output: c.outputs[one.output].task.Node.Name, Time: one.time, Points: one.points})
			if watch.keep {
				c.keep()
			}
		}
	}
	clear(watch.waiting)
	return nil
}

// readEvents finds the new points of one output in every row, and gathers them all at once.
func (g *group) readEvents(output int) {
	watch, reader := &g.observer, g.outputs[output].reader
	counts, first := reader.Counts(), 0
	watch.points = watch.points[:0]
	for i := range watch.waiting {
		one := &watch.waiting[i]
		if one.output != output || len(counts) == 0 {
			continue
		}
		count := int(counts[0])
		if counts = counts[1:]; count == 0 && !one.hadPoints {
			continue
		}
		watch.ids = reader.AppendIDs(watch.ids[:0], first, count)
		one.first = len(watch.points)
		watch.points = one.composer.outputs[output].appendNew(watch.points, watch.ids, first)
		if first += count; !one.raise {
			watch.points = watch.points[:one.first]
		}
		one.end = len(watch.points)
	}
	if len(watch.points) == 0 {
		return
	}
	all := reader.Gather(watch.points)
	all.Materials = g.outputs[output].materials
	for i := range watch.waiting {
		if one := &watch.waiting[i]; one.output == output && one.end > one.first {
			one.points = slice(all, one.first, one.end)
		}
	}
}

// slice returns a range of points, which shares their memory.
func slice(g geometry.Geometry, first, end int) geometry.Geometry {
	g.Count, g.Attributes = end-first, slices.Clone(g.Attributes)
	for i := range g.Attributes {
		if a, width := &g.Attributes[i], g.Attributes[i].Type.Width(); a.Ints != nil {
			a.Ints = a.Ints[first:end:end]
		} else {
			a.Floats = a.Floats[width*first : width*end : width*end]
		}
	}
	return g
}
