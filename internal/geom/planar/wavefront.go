package planar

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/procgen/procgen/internal/geom/table"
)

// A wavefront is a region's boundary, whose edges all move to their left at unit speed. Its corners trace the straight skeleton
// (Aichholzer and Aurenhammer, "Straight Skeletons for General Polygonal Figures in the Plane").
//
// Drawn outlines are seldom in general position: many events happen at one time and place, and parallel walls meet along their
// whole length. So there is only one kind of event here. It removes all that has arrived at a point, and links what enters and
// leaves that point anew, by angle. A corner between two edges that have met head on jumps to its nearer neighbour at once.
type wavefront struct {
	tolerance    float64
	sharpest     float64 // a reflex corner is split into as many as turn by at most this
	now, horizon float64
	vertices     int32 // how many nodes are the region's own
	lines        []line
	corners      []corner
	nodes        []Node
	events       events
	index        *grid // what each corner's outgoing edge sweeps before the horizon
}

// A line is an edge of the region, or an edge of no length that blunts one of its corners. A split leaves several wavefront edges on it.
type line struct {
	direction Point
	from, to  int32 // nodes
}

type corner struct {
	velocity   Point
	turn       float64 // positive if the corner is convex
	flat       bool    // whether its edges have met head on
	in, out    int32   // lines
	prev, next int32
	start, end int32 // nodes; end is −1 while the corner moves
}

// An event says that a corner reaches the edge from a to b. The edge collapses if the corner is a.
type event struct {
	time         float64
	corner, a, b int32
}

type events []event

func (e events) Len() int           { return len(e) }
func (e events) Less(i, k int) bool { return e[i].time < e[k].time }
func (e events) Swap(i, k int)      { e[i], e[k] = e[k], e[i] }
func (e *events) Push(x any)        { *e = append(*e, x.(event)) }
func (e *events) Pop() any {
	last := (*e)[len(*e)-1]
	*e = (*e)[:len(*e)-1]
	return last
}

// Mitre is the sharpest turn that stays one corner, with a mitre ten times as long as the distance.
const Mitre = 2 * 1.4706289056333368 // acos(0.1)

// Round is a turn at which corners look round, and are within 0.13% of their radius.
const Round = 2 * math.Pi / 64

// overlap is how far two edges that have met head on may seem to have passed each other, in radians. Every reflex corner is blunter.
const overlap = (math.Pi - Mitre) / 2

func newWavefront(loops []Loop, tolerance, sharpest float64) *wavefront {
	w := &wavefront{tolerance: tolerance, sharpest: sharpest}
	for _, l := range loops {
		first, n := int32(len(w.nodes)), int32(len(l))
		for i, v := range l {
			here, prev, next := first+int32(i), first+(int32(i)+n-1)%n, first+(int32(i)+1)%n
			w.nodes, w.lines = append(w.nodes, Node{Vertex: v}), append(w.lines, line{l.after(i).Sub(v.Point).unit(), here, next})
			w.corners = append(w.corners, corner{in: prev, out: here, prev: prev, next: next, start: here, end: -1})
		}
	}
	for i := range int32(len(w.corners)) {
		c := &w.corners[i]
		c.turn = w.lines[c.in].direction.turn(w.lines[c.out].direction)
	}
	w.vertices = int32(len(w.nodes))
	w.launch(0)
	return w
}

// launch blunts the corners from first on, and gives each the velocity that keeps it on both its lines.
func (w *wavefront) launch(first int32) {
	for i := first; int(i) < len(w.corners); i++ {
		c := w.corners[i]
		if steps := math.Ceil(-c.turn/w.sharpest - 1e-3); steps > 1 && !c.flat {
			rest, step := c, c.turn/steps
			c.turn, c.out, c.next = step, int32(len(w.lines)), int32(len(w.corners))
			rest.turn, rest.in, rest.prev = rest.turn-step, c.out, i
			w.corners[rest.next].prev = c.next
			w.lines, w.corners = append(w.lines, line{w.lines[c.in].direction.rotate(step), c.start, c.start}), append(w.corners, rest)
		}
		if c.flat = c.flat || c.turn > math.Pi-1e-7; !c.flat {
			sum := w.lines[c.in].direction.Add(w.lines[c.out].direction).left()
			c.velocity = sum.Scale(2 / sum.Dot(sum))
		}
		w.corners[i] = c
	}
}

func (w *wavefront) at(i int32, time float64) Point {
	c := &w.corners[i]
	start := &w.nodes[c.start]
	return start.Add(c.velocity.Scale(time - start.Distance))
}

// advance moves the wavefront to a time, or until nothing is left of it. It works in spans of time in which an edge moves about
// one cell of the index, so that each edge need only be tested against its neighbours.
func (w *wavefront) advance(b table.Budget, until float64) error {
	live, scanned := []int32{}, 0
	limit := 1024 + 16*len(w.corners) // several times what a skeleton has
	for w.now < until {
		for ; scanned < len(w.corners); scanned++ {
			live = append(live, int32(scanned))
		}
		if live = slices.DeleteFunc(live, func(i int32) bool { return w.corners[i].end >= 0 }); len(live) == 0 {
			break
		}
		bounds := emptyBox
		for _, i := range live {
			bounds = bounds.with(w.at(i, w.now))
		}
		w.index, w.events = newGrid(bounds, len(live)), w.events[:0]
		span := max(w.index.cell, 16*w.tolerance, w.now/1024)
		if !(span > 0) {
			return ErrTangled
		}
		// What collapses at the very end has collapsed, whichever way its time was rounded.
		end := min(w.now+span, until)
		w.horizon = end + w.tolerance
		for _, i := range live {
			w.schedule(i)
		}
		for len(w.events) > 0 {
			e := heap.Pop(&w.events).(event)
			if w.corners[e.corner].end >= 0 || w.corners[e.a].end >= 0 || w.corners[e.a].next != e.b {
				continue
			}
			if len(w.corners) > limit {
				return ErrTangled
			}
			if err := b.Reserve(vertexBytes); err != nil {
				return err
			}
			w.now = e.time
			w.happen(e)
		}
		w.now = max(w.now, end)
		if err := b.Reserve(0); err != nil {
			return err
		}
	}
	return nil
}

// schedule finds the events of the edge that leaves a corner, and of the corner itself.
func (w *wavefront) schedule(a int32) {
	c := &w.corners[a]
	b, direction, last := c.next, w.lines[c.out].direction, w.horizon
	p, q := w.at(a, w.now), w.at(b, w.now)
	shrinking := direction.Dot(c.velocity.Sub(w.corners[b].velocity))
	switch {
	case c.flat && w.nearerNeighbour(a) == b, w.corners[b].flat && w.nearerNeighbour(b) == a:
		last = w.now
		heap.Push(&w.events, event{last, a, a, b})
	case shrinking > 1e-12:
		if time := w.now + max(direction.Dot(q.Sub(p)), 0)/shrinking; time <= last {
			last = time
			heap.Push(&w.events, event{last, a, a, b})
		}
	}
	swept := emptyBox.with(p).with(q).with(w.at(a, last)).with(w.at(b, last)).grow(2 * w.tolerance)
	w.index.search(swept, func(other int32) {
		w.collide(a, other)
		w.collide(other, a)
	})
	w.index.put(a, swept)
}

func (w *wavefront) nearerNeighbour(i int32) int32 {
	c, p := &w.corners[i], w.at(i, w.now)
	if w.at(c.prev, w.now).Sub(p).Length() < w.at(c.next, w.now).Sub(p).Length() {
		return c.prev
	}
	return c.next
}

// collide adds an event if a reflex corner will run into the edge that leaves a.
func (w *wavefront) collide(i, a int32) {
	c, from := &w.corners[i], &w.corners[a]
	if c.turn >= 0 || i == a || i == from.next {
		return
	}
	direction := w.lines[from.out].direction
	closing, gap := 1-direction.Cross(c.velocity), direction.Cross(w.at(i, w.now).Sub(w.at(a, w.now)))
	if closing < 1e-9 || gap < -w.tolerance/16 {
		return
	}
	if gap <= 2*w.tolerance && (c.start == from.start || c.start == w.corners[from.next].start) {
		return // they have just parted
	}
	time := w.now + max(gap, 0)/closing
	if time > w.horizon {
		return
	}
	if p := w.at(i, time); direction.Dot(p.Sub(w.at(a, time))) >= -w.tolerance && direction.Dot(w.at(from.next, time).Sub(p)) >= -w.tolerance {
		heap.Push(&w.events, event{time, i, a, from.next})
	}
}

// A spoke is a wavefront edge that enters or leaves the point of an event.
type spoke struct {
	angle     float64
	leaves    bool
	line, far int32   // far is the corner at its other end
	chain     int     // the same for two spokes that were joined before the event
	turn      float64 // between those two
}

// happen ends the corners that have reached an event's point, and starts new ones there.
func (w *wavefront) happen(e event) {
	anchor := e.corner
	if a, b := &w.corners[e.a], &w.corners[e.b]; e.corner == e.a && (a.flat || !b.flat && b.velocity.Length() < a.velocity.Length()) {
		anchor = e.b // the slower corner's position is the more certain
	}
	p, node := w.at(anchor, w.now), int32(len(w.nodes))
	w.nodes = append(w.nodes, Node{Vertex{p, w.nodes[w.corners[anchor].start].Source}, w.now})
	spokes := w.gather(e, p, node)
	slices.SortStableFunc(spokes, func(s, t spoke) int { return cmp.Compare(s.angle, t.angle) })

	// The inside lies counter-clockwise from each spoke that leaves, up to the next that enters. They pair off like brackets.
	first := int32(len(w.corners))
	for i := 0; len(spokes) > 0; i = (i + 1) % max(len(spokes), 1) {
		k := (i + 1) % len(spokes)
		out, in := spokes[i], spokes[k]
		if !out.leaves || in.leaves {
			continue
		}
		c := corner{in: in.line, out: out.line, prev: in.far, next: out.far, start: node, end: -1, turn: in.turn}
		if in.chain != out.chain {
			if c.turn = w.lines[c.in].direction.turn(w.lines[c.out].direction); c.turn < overlap-math.Pi {
				c.turn += 2 * math.Pi
			}
		}
		shorter := min(w.at(c.prev, w.now).Sub(p).Length(), w.at(c.next, w.now).Sub(p).Length())
		c.flat = c.prev == c.next || math.Pi-c.turn < min(overlap, w.tolerance/shorter)
		w.corners[c.prev].next, w.corners[c.next].prev = int32(len(w.corners)), int32(len(w.corners))
		w.corners = append(w.corners, c)
		spokes = slices.Delete(slices.Delete(spokes, max(i, k), max(i, k)+1), min(i, k), min(i, k)+1)
	}
	w.launch(first)
	for i := first; int(i) < len(w.corners); i++ {
		prev, next := w.corners[i].prev, w.corners[i].next
		w.schedule(i)
		w.schedule(prev)
		if w.corners[prev].flat { // its nearer neighbour may have changed
			w.schedule(w.corners[prev].prev)
		}
		if w.corners[next].flat {
			w.schedule(next)
		}
	}
}

// gather ends the corners at p in a node, and returns the edges that reach p from elsewhere. An edge through p both enters and leaves.
func (w *wavefront) gather(e event, p Point, node int32) (spokes []spoke) {
	var ended, through []int32
	end := func(i int32) {
		if w.corners[i].end < 0 {
			w.corners[i].end, ended = node, append(ended, i)
		}
	}
	if end(e.corner); e.corner == e.a {
		end(e.b)
	} else if direction := w.lines[w.corners[e.a].out].direction; direction.Dot(p.Sub(w.at(e.a, w.now))) <= w.tolerance {
		end(e.a)
	} else if direction.Dot(w.at(e.b, w.now).Sub(p)) <= w.tolerance {
		end(e.b)
	} else {
		through = append(through, e.a)
	}
	w.index.search(box{p, p}, func(i int32) {
		if from := w.at(i, w.now); from.Sub(p).Length() <= w.tolerance {
			end(i)
		} else if !slices.Contains(through, i) && p.beside(from, w.at(w.corners[i].next, w.now), w.tolerance) {
			through = append(through, i)
		}
	})
	add := func(in, out int32, turn float64) {
		a, b := w.corners[in].out, w.corners[out].in
		spokes = append(spokes, spoke{w.lines[a].direction.Scale(-1).angle(), false, a, in, len(spokes), turn},
			spoke{w.lines[b].direction.rotate(-overlap).angle(), true, b, out, len(spokes), turn})
	}
	for _, i := range through {
		if c := &w.corners[i]; c.end < 0 && w.corners[c.next].end < 0 {
			add(i, c.next, 0)
		}
	}
	for _, i := range ended {
		w.index.remove(i)
		if before := w.corners[i].prev; w.corners[before].end < 0 {
			turn := 0.0
			for ; w.corners[i].end >= 0; i = w.corners[i].next {
				turn += w.corners[i].turn
			}
			add(before, i, turn)
		}
	}
	return spokes
}
