package compose

import (
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/frame"
)

// MaxEventBytes bounds the events of earlier advances that wait for a frame. Those of the latest advance are always kept.
const MaxEventBytes = 4 << 20

// An eventQueue holds events from the step that raises them until a frame takes them.
type eventQueue struct {
	events []frame.Event // oldest first
	kept   int           // how many of them an advance has raised; the rest come from a seek
	bytes  int           // of those
	lost   int           // events that the bound has dropped
	taken  []frame.Event // those of the last frame
}

// KeepEvents ends an advance. The events so far now wait for a frame, even through a seek.
func (q *eventQueue) KeepEvents() {
	if q.bytes > MaxEventBytes {
		oldest := 0
		for ; q.bytes > MaxEventBytes*3/4; oldest++ { // Making room for many keeps the cost of each constant.
			q.bytes -= sizeOf(&q.events[oldest])
		}
		q.events, q.kept, q.lost = slices.Delete(q.events, 0, oldest), q.kept-oldest, q.lost+oldest
	}
	q.keep()
}

func (q *eventQueue) keep() {
	for ; q.kept < len(q.events); q.kept++ {
		q.bytes += sizeOf(&q.events[q.kept])
	}
}

func sizeOf(e *frame.Event) int {
	const eventBytes, attributeBytes = 200, 96
	bytes := eventBytes
	for _, a := range e.Points.Attributes {
		bytes += attributeBytes + 4*(len(a.Floats)+len(a.Ints))
	}
	return bytes
}

// TakeEvents empties the queue and returns its events, which are valid until the next call.
func (c *Composer) TakeEvents() []frame.Event {
	c.awaitEvents()
	q := &c.eventQueue
	clear(q.taken)
	q.events, q.taken, q.kept, q.bytes = q.taken[:0], q.events, 0, 0
	return q.taken
}

// DropEvents empties the queue.
func (c *Composer) DropEvents() {
	c.awaitEvents()
	c.kept, c.bytes, c.lost = 0, 0, 0
	c.DropSeekEvents()
}

// DropSeekEvents drops the events that no advance has raised.
func (q *eventQueue) DropSeekEvents() { q.events = slices.Delete(q.events, q.kept, len(q.events)) }

// InheritEvents puts the waiting events of a reloaded generator's old composer before those of this one.
func (q *eventQueue) InheritEvents(old *Composer) {
	old.awaitEvents()
	events := append(old.events, q.events...)
	*q = old.eventQueue
	q.events = events
}

// Warnings reports events that were lost because no frame took them.
func (q *eventQueue) Warnings() diag.List {
	if q.lost == 0 {
		return nil
	}
	return diag.List{diag.Span{}.Warnf("%d old events were dropped, because more than %d MiB of them waited for a frame", q.lost, MaxEventBytes>>20)}
}
