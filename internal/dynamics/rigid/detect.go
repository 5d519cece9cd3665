package rigid

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

// meshBody stands for the mesh where a body's number is expected.
const meshBody = -1

// A contact is a manifold between a piece of the body that owns it and a piece of another body, or the mesh.
// Each point is in the frame of the body that it lies on. The mesh's frame is the world's.
type contact struct {
	Other             int32
	Piece, OtherPiece int32
	Normal            vector // toward the owner, in the other's frame
	Points            [4]contactPoint
	Count             int
	Friction          vector  // the impulse of a substep, in the world's axes
	Twist             float64 // the impulse of friction about the normal

	Made     pose // of the owner in the other's frame, when the points were found
	Reusable bool // the points hold while the pose stays near Made

	// Tangled marks pieces that were already inside each other when they met. They are moved apart without gaining speed.
	Tangled bool

	Velocity, Spin vector // of the mesh, at the first point
}

type contactPoint struct {
	OnOther, OnOwner vector
	Impulse          float64
}

// load returns the contact's impulse along its normal.
func (c *contact) load() float64 {
	return c.Points[0].Impulse + c.Points[1].Impulse + c.Points[2].Impulse + c.Points[3].Impulse
}

// ground is the frame of the mesh.
var ground = body{state: state{Rotation: quaternion{W: 1}}, axes: diagonal(splat(1))}

func (w *World) other(c *contact) *body {
	if c.Other == meshBody {
		return &ground
	}
	return &w.bodies[c.Other]
}

// A finder finds the contacts of one body at a time.
type finder struct {
	clipper
	found   []int32
	a, b    solid
	facet   facet
	patches []patch
}

var finders = sync.Pool{New: func() any { return new(finder) }}

// eachBody calls visit for every body, on all cores.
func (w *World) eachBody(visit func(f *finder, i int32)) {
	w.team.run(len(w.bodies), 16, func(start, end int) {
		f := finders.Get().(*finder)
		defer finders.Put(f)
		for i := start; i < end; i++ {
			visit(f, int32(i))
		}
	})
}

// index fits the tree to where the bodies may go in some seconds, and a margin further.
func (w *World) index(seconds, margin float64) {
	w.tree.items = resize(w.tree.items, len(w.bodies))
	w.team.run(len(w.bodies), bodyGrain, func(start, end int) {
		for i := start; i < end; i++ {
			b := &w.bodies[i]
			b.axes, b.began, b.expected, b.swing = b.Rotation.matrix(), pose{b.Center, b.Rotation}, b.Velocity, 0
			if !b.round {
				b.swing = b.radius * lesser(b.Spin.length()*seconds, 1)
			}
			w.tree.items[i] = bounds{b.bounds().grown(splat(b.skin + b.swing + margin)).swept(b.Velocity.scale(seconds)), b.moving()}
		}
	})
	w.tree.update()
}

// detect finds the contacts that may act in the next seconds, and wakes the bodies that they disturb.
func (w *World) detect(seconds float64) {
	w.index(seconds, 0)
	w.eachBody(func(f *finder, i int32) { f.contacts(w, i, seconds) })
	for i := range w.bodies {
		for _, j := range w.bodies[i].disturbs {
			if w.bodies[j].Asleep {
				w.bodies[j].wake()
			}
		}
	}
}

// mostNeighbours limits the larger bodies that one body has contacts with, so that a thousand bodies in one spot do not make
// a million contacts.
const mostNeighbours = 48

// neighbours returns, in order, the bodies near body i that it owns its contacts with: those that are larger.
func (f *finder) neighbours(w *World, i int32, onlyMoving bool) []int32 {
	b := &w.bodies[i]
	f.found = slices.DeleteFunc(w.tree.search(f.found[:0], &w.tree.items[i].box, onlyMoving), func(j int32) bool {
		other := &w.bodies[j]
		return other.radius < b.radius || other.radius == b.radius && j >= i || !b.Active && !other.Active && w.glued || slices.Contains(w.partners[i], j)
	})
	if len(f.found) > mostNeighbours {
		apart := func(j int32) float64 { return w.bodies[j].Center.sub(b.Center).length() - w.bodies[j].radius }
		slices.SortFunc(f.found, func(j, k int32) int { return cmp.Or(cmp.Compare(apart(j), apart(k)), cmp.Compare(k, j)) })
		f.found = f.found[:mostNeighbours]
	}
	slices.Sort(f.found)
	return f.found
}

// contacts replaces the contacts of body i. It writes to no other body, and reads no other body's contacts.
func (f *finder) contacts(w *World, i int32, seconds float64) {
	b := &w.bodies[i]
	if b.disturbs = b.disturbs[:0]; b.given.Shape == nil {
		return
	}
	still, meshMoves := !b.moving(), false
	if w.mesh.moving && b.Active {
		f.found = w.mesh.tree.search(f.found[:0], &w.tree.items[i].box, true)
		if meshMoves = len(f.found) > 0; meshMoves {
			b.disturbs = append(b.disturbs, i)
		}
	}
	neighbours := f.neighbours(w, i, still)
	lost := func(c contact) bool { return w.other(&c).moving() }
	if still && !meshMoves && len(neighbours) == 0 && !slices.ContainsFunc(b.Contacts, lost) {
		return
	}

	old := b.Contacts
	b.Contacts, b.spare = b.spare[:0], old
	for k := range old {
		// Two bodies that are both still keep their contacts. Otherwise one may have lost its support.
		if c := &old[k]; still && !w.other(c).moving() && (c.Other != meshBody || !meshMoves) {
			b.Contacts = append(b.Contacts, *c)
		} else if c.Other != meshBody {
			b.disturb(w, i, c.Other)
		}
	}
	for _, j := range neighbours {
		before := len(b.Contacts)
		if previous := contactsWith(old, j); !b.reuse(previous, &w.bodies[j], seconds) {
			f.collide(b, &w.bodies[j], j, previous, seconds)
		}
		if len(b.Contacts) > before {
			b.disturb(w, i, j)
		}
	}
	if b.Active && (!still || meshMoves) {
		if previous := contactsWith(old, meshBody); meshMoves || !b.reuse(previous, &ground, seconds) {
			f.collideMesh(&w.mesh, b, &w.tree.items[i].box, previous, seconds)
		}
	}
}

// disturb notes which of b, whose number is i, and body j must be woken.
func (b *body) disturb(w *World, i, j int32) {
	if b.Asleep {
		b.disturbs = append(b.disturbs, i)
	}
	if w.bodies[j].Asleep {
		b.disturbs = append(b.disturbs, j)
	}
}

// contactsWith returns the contacts with one body, which are consecutive.
func contactsWith(contacts []contact, other int32) []contact {
	start := 0
	for start < len(contacts) && contacts[start].Other != other {
		start++
	}
	end := start
	for end < len(contacts) && contacts[end].Other == other {
		end++
	}
	return contacts[start:end]
}

// poseIn returns b's pose in another body's frame.
func (b *body) poseIn(other *body) pose {
	return pose{other.axes.applyTransposed(b.Center.sub(other.Center)), other.Rotation.inverse().mul(b.Rotation)}
}

// reuse keeps b's contacts with another body if the two have hardly moved against each other, and are not about to.
func (b *body) reuse(previous []contact, other *body, seconds float64) bool {
	if len(previous) == 0 || b.Velocity.sub(other.Velocity).length()*seconds+b.swing+other.swing > 0.25*b.skin {
		return false
	}
	now, made := b.poseIn(other), &previous[0].Made
	drift := now.Center.sub(made.Center).length() + 2*b.radius*now.Rotation.mul(made.Rotation.inverse()).V.length()
	for k := range previous {
		if !previous[k].Reusable || drift > lesser(0.002*b.radius, 0.25*b.skin) {
			return false
		}
	}
	b.Contacts = append(b.Contacts, previous...)
	return true
}

// eachPair calls visit for the pieces of two bodies whose bounding spheres come within reach as b travels.
func (f *finder) eachPair(b, other *body, travel vector, reach float64, visit func(p *pair, piece, otherPiece int32)) {
	near := func(s *solid, center vector, radius float64) bool {
		between := s.center.sub(center)
		if closing := -between.dot(travel); closing > 0 {
			between = between.plus(travel, lesser(closing/travel.squared(), 1))
		}
		return between.length() < s.radius+radius+reach
	}
	for piece := range b.pieces() {
		if b.place(&f.b, piece); !near(&f.b, other.Center, other.radius) {
			continue
		}
		for otherPiece := range other.pieces() {
			if other.place(&f.a, otherPiece); near(&f.b, f.a.center, f.a.radius) {
				visit(&pair{a: &f.a, b: &f.b}, int32(piece), int32(otherPiece))
			}
		}
	}
}

// collide adds b's contacts with body j.
func (f *finder) collide(b, other *body, j int32, previous []contact, seconds float64) {
	travel, reach := b.Velocity.sub(other.Velocity).scale(seconds), b.skin+b.swing+other.swing
	f.eachPair(b, other, travel, reach, func(p *pair, piece, otherPiece int32) {
		var before *contact
		guess := p.between().unit()
		for k := range previous {
			if c := &previous[k]; c.Piece == piece && c.OtherPiece == otherPiece {
				before, guess = c, other.axes.apply(c.Normal)
			}
		}
		if p.gap(guess)+lesser(travel.dot(guess), 0) > reach {
			return
		}
		if on, near := p.sweep(travel, guess, reach, before != nil && before.load() > 0); near {
			c := b.addContact(other, on.normal, keepFour(f.manifold(p, on, reach), on.normal, p.slop()))
			c.Other, c.Piece, c.OtherPiece, c.Reusable = j, piece, otherPiece, p.offset.length() < b.skin
			b.inherit(b.Contacts[len(b.Contacts)-1:], previous, other)
		}
	})
}

// addContact appends a contact of one to four touches.
func (b *body) addContact(other *body, normal vector, touches []touch) *contact {
	b.Contacts = append(b.Contacts, contact{Normal: other.axes.applyTransposed(normal), Count: len(touches), Made: b.poseIn(other)})
	c := &b.Contacts[len(b.Contacts)-1]
	for k, t := range touches {
		c.Points[k] = contactPoint{OnOther: other.axes.applyTransposed(t.onA.sub(other.Center)), OnOwner: b.axes.applyTransposed(t.onB.sub(b.Center))}
	}
	return c
}

// gapAt returns the gap at one of the points of b's contact with another body.
func (c *contact) gapAt(k int, b, other *body) float64 {
	onOwner := b.Center.sub(other.Center).add(b.axes.apply(c.Points[k].OnOwner))
	return other.axes.applyTransposed(onOwner).sub(c.Points[k].OnOther).dot(c.Normal)
}

// inherit warm starts the new contacts between two pieces from their earlier ones, which are among previous.
// Each old impulse goes to the nearest point that touches, and takes its share of the friction with it.
func (b *body) inherit(contacts, previous []contact, other *body) {
	if len(contacts) == 0 {
		return
	}
	met, tangled := false, false
	for i := range previous {
		old := &previous[i]
		if old.Piece != contacts[0].Piece || old.OtherPiece != contacts[0].OtherPiece {
			continue
		}
		met, tangled = true, tangled || old.Tangled
		for _, p := range old.Points[:old.Count] {
			var heir *contact
			nearest, least := 0, math.Inf(1)
			for j := 0; j < len(contacts) && p.Impulse > 0; j++ {
				c := &contacts[j]
				bend := c.Normal.sub(old.Normal).length()
				for k := 0; k < c.Count && bend < 0.4; k++ {
					gap := c.gapAt(k, b, other)
					if d := c.Points[k].OnOwner.sub(p.OnOwner).length() + 0.1*b.radius*bend + 10*greater(gap, 0); d < least && gap < 0.25*b.skin {
						heir, nearest, least = c, k, d
					}
				}
			}
			if heir != nil {
				share := p.Impulse / old.load()
				heir.Points[nearest].Impulse += p.Impulse
				heir.Friction, heir.Twist = heir.Friction.plus(old.Friction, share), heir.Twist+share*old.Twist
			}
		}
	}
	for j := 0; j < len(contacts) && (tangled || !met); j++ {
		c := &contacts[j]
		for k := range c.Count {
			c.Tangled = c.Tangled || c.gapAt(k, b, other) < -0.1*b.skin
		}
		c.Reusable = c.Reusable && !c.Tangled
	}
}
