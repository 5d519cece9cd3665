package rigid

import (
	"cmp"
	"math"
	"slices"
)

// A patch is the touches of one piece with triangles that give about the same normal, and that move as one.
type patch struct {
	normal                 vector
	touches                []touch
	origin, velocity, spin vector
	gap                    float64 // the least, now
	reusable               bool
}

func (p *patch) velocityAt(at vector) vector { return p.velocity.add(p.spin.cross(at.sub(p.origin))) }

// mostPatches limits the contacts of one piece with the mesh. The nearest are kept.
const mostPatches = 16

// collideMesh adds b's contacts with the triangles in a box.
func (f *finder) collideMesh(m *mesh, b *body, within *box, previous []contact, seconds float64) {
	f.found = m.tree.search(f.found[:0], within, false)
	slices.Sort(f.found)
	for piece := 0; piece < b.pieces() && len(f.found) > 0; piece++ {
		b.place(&f.b, piece)
		near := f.b.bounds.transformed(&f.b.linear, f.b.center).grown(splat(f.b.round + b.skin + b.swing)).swept(b.Velocity.scale(seconds))
		f.patches = f.patches[:0]
		for _, t := range f.found {
			if m.tree.items[t].overlaps(&near) && f.facet.load(m, t, f.b.center, &f.a) {
				f.touchTriangle(m, t, b, seconds)
			}
		}
		slices.SortStableFunc(f.patches, func(p, q patch) int { return cmp.Compare(p.gap, q.gap) })
		first := len(b.Contacts)
		for k := range min(len(f.patches), mostPatches) {
			f.patches[k].addContacts(b, int32(piece))
		}
		b.inherit(b.Contacts[first:], previous, &ground)
	}
}

// addContacts adds up to three contacts, each of four touches. On uneven ground the touches that span the most area are seldom
// those that support the body, so the touches are first sorted into tiers by their gaps.
func (p *patch) addContacts(b *body, piece int32) {
	slop := (1 - shrink) * b.inner
	slices.SortStableFunc(p.touches, func(s, t touch) int { return cmp.Compare(s.gap, t.gap) })
	rest := p.touches
	for _, width := range [3]float64{0.02 * slop, slop, math.Inf(1)} {
		n := slices.IndexFunc(rest, func(t touch) bool { return t.gap > greater(p.gap, 0)+width })
		if n < 0 || len(rest) <= 4 {
			n = len(rest)
		}
		if touches := keepFour(rest[:n:n], p.normal, slop); len(touches) > 0 {
			c := b.addContact(&ground, p.normal, touches)
			c.Other, c.Piece, c.Reusable, c.Velocity, c.Spin = meshBody, piece, p.reusable, p.velocityAt(touches[0].onA), p.spin
		}
		rest = rest[n:]
	}
}

// touchTriangle adds the touches of the piece f.b with the loaded triangle to the patches.
func (f *finder) touchTriangle(m *mesh, triangle int32, b *body, seconds float64) {
	t, p := &f.facet, pair{a: &f.a, b: &f.b}
	front := t.sides[0].normal
	travel := b.Velocity.sub(t.velocityAt(f.b.center)).scale(seconds)
	reach := b.skin + b.swing + f.b.radius*lesser(t.spin.length()*seconds, 1)
	if p.gap(front)+lesser(travel.dot(front), 0) > reach {
		return
	}
	on, near := p.sweep(travel, front, reach, false)
	if !near {
		return
	}
	if math.Abs(on.normal.dot(front)) > 1-1e-9 || m.exposed(triangle, t, on.normal) {
		f.addTouches(f.manifold(&p, on, reach), on.normal, &p, b, travel)
		return
	}
	// The normal came from an inner edge, so the triangle may push only along its own. It does not if that would take a far
	// deeper push, as the side of a step would need for a body that lies across its top.
	if f.b.round > 0 {
		return
	}
	core := f.b // Only the core is clipped, which clears a wall that is buried under a seam.
	core.linear = core.linear.scale(shrink)
	touches := f.overlap(&pair{p.a, &core, p.offset}, front, greater(p.gap(front), 0)+reach)
	for k := range touches {
		onB := core.center.plus(touches[k].onB.sub(core.center), 1/shrink)
		gap := onB.add(p.offset).sub(t.center).dot(front)
		touches[k] = touch{onB.add(p.offset).plus(front, -gap), onB, gap}
	}
	over := weights(&t.offsets, p.between()).least() >= 0
	if len(touches) > 0 && (leastGap(touches) > lesser(on.distance, 0)-4*p.slop() || over || on.normal.dot(front) > 0.7) {
		f.addTouches(touches, front, &p, b, travel)
	}
}

func (f *finder) addTouches(touches []touch, normal vector, p *pair, b *body, travel vector) {
	var at vector
	for i := range touches {
		at = at.plus(touches[i].onA, 1/float64(len(touches)))
	}
	velocity := f.facet.velocityAt(at)
	k := slices.IndexFunc(f.patches, func(p patch) bool {
		alike := p.normal.dot(normal) > 0.9995 && math.Abs(p.normal.sub(normal).dot(travel)) < 1e-4*b.inner
		return alike && p.velocityAt(at).sub(velocity).length() <= 0.01+0.02*velocity.length()
	})
	if k < 0 {
		k = len(f.patches)
		f.patches = slices.Grow(f.patches, 1)[:k+1]
		f.patches[k] = patch{normal: normal, touches: f.patches[k].touches[:0], origin: at, velocity: velocity, spin: f.facet.spin, gap: math.Inf(1), reusable: true}
	}
	into := &f.patches[k]
	for _, t := range touches {
		// The gap is measured from where the piece is now, so that touches from different moments of its path compare.
		t.gap = t.onB.sub(t.onA).dot(normal)
		t.onA = t.onB.plus(into.normal, -t.gap)
		into.touches, into.gap = append(into.touches, t), lesser(into.gap, t.gap)
	}
	into.reusable = into.reusable && !f.facet.moving && p.offset.length() < b.skin
}

// stopAtMesh takes back as much of each body's latest move as carried the centre of a piece through a triangle.
// Contacts prevent nearly all such moves, but not those of a body that is struck or crushed between two searches.
func (w *World) stopAtMesh(seconds float64) {
	m := &w.mesh
	if len(m.triangles) == 0 {
		return
	}
	w.eachBody(func(f *finder, i int32) {
		b := &w.bodies[i]
		for piece := 0; b.awake() && piece < b.pieces(); piece++ {
			var offset vector
			if shape := b.given.Shape; !b.round {
				offset = shape.pieces[piece].center.sub(shape.centroid).mul(b.scale)
			}
			start, end := b.began.Center.add(b.axes.apply(offset)), b.Center.add(b.Rotation.rotate(offset))
			path := box{start, start}.with(end)
			f.found = m.tree.search(f.found[:0], &path, false)
			slices.Sort(f.found)
			stop := end
			for _, t := range f.found {
				stop = m.stop(t, start, stop, seconds, 0.25*b.inner)
			}
			b.Center = b.Center.add(stop.sub(end))
		}
	})
}

// stop returns where a point's move ends if a triangle blocks it, with some clearance.
func (m *mesh) stop(triangle int32, start, end vector, seconds, clearance float64) vector {
	var before, moves, after, crossed [3]vector
	for k, p := range m.triangles[3*triangle : 3*triangle+3] {
		before[k], moves[k] = m.position(p), m.velocity(p).scale(seconds)
		after[k] = before[k].add(moves[k])
	}
	height, final := start.sub(before[0]).dot(areaOf(before[:]).unit()), end.sub(after[0]).dot(areaOf(after[:]).unit())
	if !(height*final < 0) {
		return end
	}
	t := height / (height - final)
	for k := range crossed {
		crossed[k] = before[k].plus(moves[k], t)
	}
	w := weights(&crossed, start.plus(end.sub(start), t))
	if !(w.least() > -1e-6) {
		return end
	}
	carried := start.plus(moves[0], w.X).plus(moves[1], w.Y).plus(moves[2], w.Z)
	return carried.plus(end.sub(carried), t*greater(1-clearance/math.Abs(height), 0))
}
