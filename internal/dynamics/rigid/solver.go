package rigid

import (
	"math"
	"math/bits"
	"slices"
)

// A solver takes substeps with one set of contacts. It keeps nothing but memory from one run to the next.
type solver struct {
	world *World
	h     float64 // the length of a substep

	// movers has a slot for each body, then one for the mesh at rest, and then one for each contact with a moving triangle.
	movers      []mover
	masses      []inverseMass // by slot
	links       []link
	constraints []constraint
	kicks       []kick // by constraint
	welds       []weld
	colors      coloring // of constraints
	weldColors  coloring

	contactSpring, weldSpring spring
	bouncy, impacts           bool // any constraint is

	stage stage
	first int                  // of the batch that is being run
	work  func(start, end int) // runBatch, bound once
}

// A mover is a body's velocities, and their integrals since the contacts were found.
type mover struct{ velocity, spin, moved, rotated vector }

// An inverseMass is zero for what the solver does not move. Its tensor is in the world's axes.
type inverseMass struct {
	linear  float64
	angular matrix
}

// A link is a contact or a bond between two slots.
type link struct {
	a, b    int32
	contact *contact
	bond    *bond
}

// A spring makes a constraint soft, after Catto, "Soft Constraints" (2011).
type spring struct{ biasRate, massScale, impulseScale float64 }

// newSpring takes the angular frequency in radians a substep, so more substeps make a constraint stiffer.
func newSpring(frequency, dampingRatio, h float64) spring {
	a := 2*dampingRatio + frequency
	b := frequency * a
	return spring{frequency / (a * h), b / (1 + b), 1 / (1 + b)}
}

// stiffness is the frequency of a contact's spring. With two passes in a substep, a tall stack sways ever wider above √2.
const stiffness = 1.2

// weldRounds is how many times each pass solves the welds. It lets them be that much stiffer.
const weldRounds = 2

var rigidSpring = spring{massScale: 1}

// How many bodies or links a core takes at a time.
const bodyGrain, linkGrain = 64, 32

type stage uint8

const (
	prepareContacts stage = iota
	noteApproaches
	warmContacts
	solveContacts
	relaxContacts
	reboundContacts
	storeContacts
	warmWelds
	solveWelds
	measureWelds
	relaxWelds
	accelerateBodies
	moveBodies
)

// run takes up to the given number of substeps, and returns how many it took. It stops early if the contacts have gone stale.
func (s *solver) run(w *World, h float64, substeps int) (taken int) {
	s.prepare(w, h)
	for stale := false; taken < substeps && !stale; {
		if s.bouncy {
			s.byColor(noteApproaches, &s.colors)
		}
		s.all(accelerateBodies, len(w.bodies), bodyGrain)
		s.byColor(warmWelds, &s.weldColors)
		s.byColor(warmContacts, &s.colors)
		for range weldRounds {
			s.byColor(solveWelds, &s.weldColors)
		}
		s.byColor(solveContacts, &s.colors)
		s.all(moveBodies, len(w.bodies), bodyGrain)
		s.byColor(measureWelds, &s.weldColors)
		for range weldRounds {
			s.byColor(relaxWelds, &s.weldColors)
		}
		s.byColor(relaxContacts, &s.colors)
		if s.bouncy || s.impacts {
			s.byColor(reboundContacts, &s.colors)
		}
		taken++
		stale = s.breakWelds() || s.strayed(taken, substeps-taken)
	}
	s.finish()
	s.untangle(float64(taken) * h)
	return taken
}

func (s *solver) prepare(w *World, h float64) {
	if s.work == nil {
		s.work = s.runBatch
	}
	s.world, s.h, s.contactSpring, s.weldSpring = w, h, newSpring(stiffness, 10, h), newSpring(stiffness*math.Sqrt(weldRounds), 10, h)
	n := len(w.bodies)
	s.movers, s.masses = resize(s.movers, n+1), resize(s.masses, n+1)
	s.movers[n], s.masses[n] = mover{}, inverseMass{}
	for i := range w.bodies {
		b := &w.bodies[i]
		if s.movers[i], s.masses[i] = (mover{velocity: b.Velocity, spin: b.Spin}), (inverseMass{}); b.awake() {
			s.masses[i] = inverseMass{1 / b.mass, b.axes.sandwich(b.inverseInertia)}
		}
	}

	s.links = s.links[:0]
	for k := range w.bonds {
		if b := &w.bonds[k]; w.bodies[b.A].awake() || w.bodies[b.B].awake() {
			s.links = append(s.links, link{a: b.A, b: b.B, bond: b})
		}
	}
	s.welds = resize(s.welds, len(s.links))
	for k, l := range s.weldColors.sort(s.links, s.masses) {
		s.welds[k].prepare(s, l)
	}

	s.links = s.links[:0]
	for i := range w.bodies {
		b := &w.bodies[i]
		for k := range b.Contacts {
			c := &b.Contacts[k]
			if !b.awake() && !w.other(c).awake() {
				continue
			}
			slot := c.Other
			if slot == meshBody {
				if slot = int32(n); c.Velocity != (vector{}) || c.Spin != (vector{}) {
					slot = int32(len(s.movers))
					s.movers, s.masses = append(s.movers, mover{velocity: c.Velocity, spin: c.Spin}), append(s.masses, inverseMass{})
				}
			}
			s.links = append(s.links, link{a: slot, b: int32(i), contact: c})
		}
	}
	s.constraints = resize(s.constraints, len(s.colors.sort(s.links, s.masses)))
	s.kicks = resize(s.kicks, len(s.constraints))
	s.byColor(prepareContacts, &s.colors)
	s.bouncy, s.impacts = false, false
	for k := range s.constraints {
		s.bouncy, s.impacts = s.bouncy || s.constraints[k].bounce > 0, s.impacts || s.constraints[k].impact
	}
}

// all runs a stage for n items that do not affect each other.
func (s *solver) all(which stage, n, grain int) {
	s.stage, s.first = which, 0
	s.world.team.run(n, grain, s.work)
}

// byColor runs a stage for one colour after another.
func (s *solver) byColor(which stage, c *coloring) {
	s.stage = which
	for color := range colors + 1 {
		s.first = c.starts[color]
		n, grain := c.starts[color+1]-s.first, linkGrain
		if color == colors {
			grain = max(n, 1) // These links found no colour, and may share bodies.
		}
		if n > 0 {
			s.world.team.run(n, grain, s.work)
		}
	}
}

func (s *solver) runBatch(start, end int) {
	for k := s.first + start; k < s.first+end; k++ {
		switch s.stage {
		case prepareContacts:
			s.constraints[k].kick = &s.kicks[k]
			s.constraints[k].prepare(s, &s.colors.sorted[k])
		case noteApproaches:
			s.constraints[k].noteApproach(s.movers)
		case warmContacts:
			s.kicks[k].warmStart(s.movers)
		case solveContacts:
			s.constraints[k].solve(s.movers, &s.contactSpring, 1/s.h, false)
		case relaxContacts:
			s.constraints[k].measure(s.movers)
			s.constraints[k].solve(s.movers, &rigidSpring, 1/s.h, true)
		case reboundContacts:
			s.constraints[k].rebound(s.movers, s.h)
		case storeContacts:
			s.constraints[k].store(s.colors.sorted[k].contact)
		case warmWelds:
			s.welds[k].warmStart(s)
		case solveWelds:
			s.welds[k].solve(s, &s.weldSpring)
		case measureWelds:
			s.welds[k].measure(s.world)
		case relaxWelds:
			s.welds[k].solve(s, &rigidSpring)
		case accelerateBodies:
			s.accelerate(k)
		case moveBodies:
			s.move(k)
		}
	}
}

// accelerate applies a substep of gravity, forces and drag.
func (s *solver) accelerate(i int) {
	if s.masses[i].linear == 0 {
		return
	}
	b, m, settings := &s.world.bodies[i], &s.movers[i], &s.world.settings
	m.velocity = m.velocity.plus(widen(settings.Gravity).add(b.Force), s.h).scale(1 / (1 + s.h*float64(settings.Drag))).limit(maxSpeed)
	fastest := 0.7 / s.h
	if b.round {
		fastest = maxSpeed
	}
	m.spin = m.spin.scale(1 / (1 + s.h*float64(settings.AngularDrag))).limit(fastest)
	if !b.isotropic && m.spin.squared() > 1e-4 {
		m.spin = b.precess(m.spin, s.h)
	}
}

// precess returns a free body's spin after h seconds. It solves Euler's equations by the implicit midpoint rule, which keeps the
// energy and the size of the angular momentum.
func (b *body) precess(spin vector, h float64) vector {
	start := b.Rotation.inverse().rotate(spin)
	end := start
	for range 3 {
		middle := start.add(end).scale(0.5)
		end = start.plus(b.inverseInertia.apply(middle.cross(b.inertia.apply(middle))), -h)
	}
	end = end.scale(math.Sqrt(start.dot(b.inertia.apply(start)) / end.dot(b.inertia.apply(end))))
	return b.Rotation.rotate(end)
}

func (s *solver) move(i int) {
	b, m := &s.world.bodies[i], &s.movers[i]
	if b.moving() {
		m.advance(s.h)
		b.Center, b.Rotation = b.began.Center.add(m.moved), b.Rotation.rotated(m.spin.scale(s.h))
	}
	if i == 0 { // One batch also moves the triangles.
		for k := len(s.world.bodies) + 1; k < len(s.movers); k++ {
			s.movers[k].advance(s.h)
		}
	}
}

func (m *mover) advance(h float64) {
	m.moved, m.rotated = m.moved.plus(m.velocity, h), m.rotated.plus(m.spin, h)
}

// strayed reports whether a body has left the path that its contacts were found for, by enough to matter in the substeps
// that are left. Only a large change counts after a single substep, which bounds the cost of an ordinary collapse.
func (s *solver) strayed(taken, left int) bool {
	const mostRotation = 0.2 // in radians; a contact treats rotation as linear
	for i := 0; left > 0 && i < len(s.world.bodies); i++ {
		if s.masses[i].linear == 0 {
			continue
		}
		b, m := &s.world.bodies[i], &s.movers[i]
		ahead, allowed := s.h, greater(0.5*b.inner, b.skin)
		if taken > 1 {
			ahead *= float64(left)
		}
		if m.velocity.sub(b.expected).squared()*ahead*ahead > allowed*allowed {
			return true
		}
		if taken > 1 && !b.round && m.rotated.squared() > mostRotation*mostRotation && s.colors.used[i]|s.weldColors.used[i] != 0 {
			return true
		}
	}
	return false
}

// finish gives the bodies their velocities, and keeps the impulses for the next warm start.
func (s *solver) finish() {
	w := s.world
	for i := range w.bodies {
		if b := &w.bodies[i]; b.awake() {
			b.Velocity, b.Spin = s.movers[i].velocity.limit(maxSpeed), s.movers[i].spin.limit(maxSpeed)
		}
	}
	s.byColor(storeContacts, &s.colors)
	for k := 0; s.impacts && k < len(s.constraints); k++ {
		s.constraints[k].report(w, &s.colors.sorted[k])
	}
	w.dropBrokenBonds()
}

// untangle moves bodies out of each other, by their inverse masses, and leaves their velocities alone.
func (s *solver) untangle(seconds float64) {
	if !slices.ContainsFunc(s.colors.sorted, func(l link) bool { return l.contact.Tangled }) {
		return
	}
	for i := range s.movers {
		s.movers[i].moved = vector{}
	}
	for k := range s.constraints {
		if c := &s.constraints[k]; c.tangle > 0 {
			a, b, push := &s.movers[c.a], &s.movers[c.b], 0.5*c.tangle/(c.inverseA+c.inverseB)
			a.moved, b.moved = a.moved.plus(c.normal, -push*c.inverseA), b.moved.plus(c.normal, push*c.inverseB)
		}
	}
	for i := range s.world.bodies {
		b, shift := &s.world.bodies[i], s.movers[i].moved.limit(maxPushOut*seconds)
		if b.Center = b.Center.add(shift); shift.length() > sleepSpeed*seconds {
			b.Calm = 0
		}
	}
}

// colors is the number of colours: the bits of a word.
const colors = 64

// A coloring orders links so that no two of one colour move the same body.
type coloring struct {
	sorted []link
	starts [colors + 2]int // of each colour in sorted, and then of the links that have none
	used   []uint64        // by slot
	of     []uint8         // by link
}

// sort colours the links greedily, and returns them by colour.
func (c *coloring) sort(links []link, masses []inverseMass) []link {
	c.sorted, c.used, c.of = resize(c.sorted, len(links)), resize(c.used, len(masses)), resize(c.of, len(links))
	clear(c.used)
	var counts [colors + 1]int
	for k, l := range links {
		color := bits.TrailingZeros64(^(c.used[l.a] | c.used[l.b]))
		for _, slot := range [2]int32{l.a, l.b} {
			if masses[slot].linear > 0 {
				c.used[slot] |= 1 << color
			}
		}
		c.of[k] = uint8(color)
		counts[color]++
	}
	for color, n := range counts {
		c.starts[color+1] = c.starts[color] + n
	}
	next := c.starts
	for k, l := range links {
		c.sorted[next[c.of[k]]] = l
		next[c.of[k]]++
	}
	return c.sorted
}
