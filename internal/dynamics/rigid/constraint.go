package rigid

import "math"

// A constraint is a contact, prepared for the solver. Each point pushes along the normal. Friction acts once for all of them,
// at their centre, with a twist about the normal.
type constraint struct {
	*kick
	count  int
	normal vector
	rows   [4]row
	tangle float64 // the depth of a tangled contact, which the rows leave out

	friction       float64
	tangents       [2]vector
	slides         [2]lever
	slideMass      [3]float64 // the inverse of the tangents' 2 × 2 response: uu, uv, vv
	slipMass       float64    // one mass that is safe in every direction
	slide          [2]float64 // impulses
	twistA, twistB vector     // the spins that a unit of twist gives
	twistMass      float64
	twist          float64

	bounce   float64
	impact   bool       // it is closing fast, and has not pushed yet
	approach [4]float64 // each point's normal velocity before the substep
	fresh    bool       // it bore no load when it was prepared

	// The impact, once there has been one.
	struck [4]float64 // each point's impulse
	speed  float64
	moved  vector // how far the owner had moved
}

// A lever relates an impulse in one direction to the two bodies' spins. An arm is the offset crossed with the direction.
type lever struct{ armA, armB, spinA, spinB vector }

type row struct {
	lever
	mass, impulse float64
	gap, firstGap float64
	radius        float64 // from the centre of friction
}

const (
	maxPushOut  = 2    // the speed at which an overlap is undone, in metres a second
	impactSpeed = 0.5  // a slower collision does not bounce
	settled     = 0.01 // a constraint is solved again at once while it changes a velocity by more than this
	mostRounds  = 8
)

func newLever(a, b *inverseMass, offsetA, offsetB, direction vector) lever {
	armA, armB := offsetA.cross(direction), offsetB.cross(direction)
	return lever{armA, armB, a.angular.apply(armA), b.angular.apply(armB)}
}

// response returns the velocity along l that the spins from a unit impulse along m give.
func (l *lever) response(m *lever) float64 { return l.armA.dot(m.spinA) + l.armB.dot(m.spinB) }

func (c *constraint) prepare(s *solver, l *link) {
	from, owner, other := l.contact, &s.world.bodies[l.b], s.world.other(l.contact)
	massA, massB := &s.masses[l.a], &s.masses[l.b]
	n, linear := other.axes.apply(from.Normal), massA.linear+massB.linear
	c.a, c.b, c.count, c.inverseA, c.inverseB, c.normal = l.a, l.b, from.Count, massA.linear, massB.linear, n
	c.friction, c.bounce = float64(owner.given.Friction), float64(owner.given.Bounce)
	var pivot vector // what the other's spin is about, in its frame
	if from.Other == meshBody {
		pivot = from.Points[0].OnOther
	} else {
		c.friction, c.bounce = math.Sqrt(c.friction*float64(other.given.Friction)), greater(c.bounce, float64(other.given.Bounce))
	}

	var offsetsA, offsetsB [4]vector
	between, least, depth := owner.Center.sub(other.Center).sub(pivot), math.Inf(1), 0.0
	for k := range c.count {
		p, r := &from.Points[k], &c.rows[k]
		offsetsA[k], offsetsB[k] = other.axes.apply(p.OnOther.sub(pivot)), owner.axes.apply(p.OnOwner)
		r.lever = newLever(massA, massB, offsetsA[k], offsetsB[k], n)
		r.mass, r.impulse = 1/(linear+r.response(&r.lever)), p.Impulse
		r.gap = between.add(offsetsB[k]).sub(offsetsA[k]).dot(n)
		if depth = greater(depth, -r.gap); from.Tangled {
			r.gap = greater(r.gap, 0)
		}
		r.firstGap, least = r.gap, lesser(least, r.gap)
	}
	if c.tangle = 0; from.Tangled {
		c.tangle = depth
	}
	c.noteApproach(s.movers)
	c.speed, c.fresh = 0, true

	// Friction acts among the points that touch first.
	var centerA, centerB vector
	total, closing := 0.0, 0.0
	for k := range c.count {
		weight := greater(1-(c.rows[k].gap-least)/(0.01*owner.radius), 0)
		centerA, centerB, total = centerA.plus(offsetsA[k], weight), centerB.plus(offsetsB[k], weight), total+weight
		closing, c.fresh = greater(closing, -c.approach[k]), c.fresh && c.rows[k].impulse == 0
	}
	c.impact = closing > lesser(impactSpeed, float64(s.world.settings.HitSpeed))
	centerA, centerB = centerA.scale(1/total), centerB.scale(1/total)
	for k := range c.count {
		c.rows[k].radius = offsetsB[k].sub(centerB).cross(n).length()
	}
	c.tangents[0], c.tangents[1] = n.tangents()
	for k, t := range c.tangents {
		c.slides[k], c.slide[k] = newLever(massA, massB, centerA, centerB, t), from.Friction.dot(t)
	}
	u, v := &c.slides[0], &c.slides[1]
	uu, uv, vv := linear+u.response(u), u.response(v), linear+v.response(v)
	scale := 1 / (uu*vv - uv*uv)
	c.slideMass, c.slipMass = [3]float64{vv * scale, -uv * scale, uu * scale}, 2/(uu+vv+math.Sqrt((uu-vv)*(uu-vv)+4*uv*uv))
	c.twistA, c.twistB = massA.angular.apply(n), massB.angular.apply(n)
	c.twistMass, c.twist = 1/c.twistA.add(c.twistB).dot(n), from.Twist
	c.sum()
}

func (c *constraint) noteApproach(movers []mover) {
	a, b := &movers[c.a], &movers[c.b]
	along := b.velocity.sub(a.velocity).dot(c.normal)
	for k := range c.count {
		c.approach[k] = along + c.rows[k].armB.dot(b.spin) - c.rows[k].armA.dot(a.spin)
	}
}

// measure updates the gaps from how far the bodies have moved.
func (c *constraint) measure(movers []mover) {
	a, b := &movers[c.a], &movers[c.b]
	along := b.moved.sub(a.moved).dot(c.normal)
	for k := range c.rows[:c.count] {
		r := &c.rows[k]
		r.gap = r.firstGap + along + r.armB.dot(b.rotated) - r.armA.dot(a.rotated)
	}
}

// A kick is the sum of a constraint's impulses, as the change that they make to two bodies. Kicks lie apart from the constraints,
// so that a warm start reads little memory.
type kick struct {
	a, b                  int32
	inverseA, inverseB    float64
	impulse, spinA, spinB vector
}

// warmStart applies the impulses of the substep before. It leaves alone what the solver does not move, which other
// constraints of the same colour may be reading.
func (k *kick) warmStart(movers []mover) {
	if a := &movers[k.a]; k.inverseA > 0 {
		a.velocity, a.spin = a.velocity.plus(k.impulse, -k.inverseA), a.spin.add(k.spinA)
	}
	if b := &movers[k.b]; k.inverseB > 0 {
		b.velocity, b.spin = b.velocity.plus(k.impulse, k.inverseB), b.spin.add(k.spinB)
	}
}

// change gives the bodies a linear impulse and new spins, and adds that to the kick.
func (k *kick) change(a, b *mover, impulse, spinA, spinB vector) {
	k.impulse, k.spinA, k.spinB = k.impulse.add(impulse), k.spinA.add(spinA.sub(a.spin)), k.spinB.add(spinB.sub(b.spin))
	if k.inverseA > 0 {
		a.velocity, a.spin = a.velocity.plus(impulse, -k.inverseA), spinA
	}
	if k.inverseB > 0 {
		b.velocity, b.spin = b.velocity.plus(impulse, k.inverseB), spinB
	}
}

// sum sets the constraint's kick from its impulses.
func (c *constraint) sum() {
	spinA, spinB, push := c.twistA.scale(-c.twist), c.twistB.scale(c.twist), 0.0
	for k := range c.rows[:c.count] {
		r := &c.rows[k]
		spinA, spinB, push = spinA.plus(r.spinA, -r.impulse), spinB.plus(r.spinB, r.impulse), push+r.impulse
	}
	u, v := c.slide[0], c.slide[1]
	c.spinA, c.spinB = spinA.plus(c.slides[0].spinA, -u).plus(c.slides[1].spinA, -v), spinB.plus(c.slides[0].spinB, u).plus(c.slides[1].spinB, v)
	c.impulse = c.normal.scale(push).plus(c.tangents[0], u).plus(c.tangents[1], v)
}

// solve corrects the impulses. A point with a gap may close it in one substep, and the spring pushes an overlap apart.
// Unless friction is set, the friction is corrected only after a large change.
func (c *constraint) solve(movers []mover, soft *spring, rate float64, friction bool) {
	a, b := &movers[c.a], &movers[c.b]
	linear := c.inverseA + c.inverseB
	for range mostRounds {
		relative, spinA, spinB := b.velocity.sub(a.velocity), a.spin, b.spin
		along := relative.dot(c.normal)
		var push, change, load, leverage float64
		for k := range c.rows[:c.count] {
			r := &c.rows[k]
			speed := along + r.armB.dot(spinB) - r.armA.dot(spinA)
			var impulse float64
			if r.gap > 0 {
				impulse = -r.mass * (speed + r.gap*rate)
			} else {
				impulse = -r.mass*soft.massScale*(speed+greater(soft.biasRate*r.gap, -maxPushOut)) - soft.impulseScale*r.impulse
			}
			impulse = greater(impulse, -r.impulse)
			r.impulse += impulse
			along, spinA, spinB = along+impulse*linear, spinA.plus(r.spinA, -impulse), spinB.plus(r.spinB, impulse)
			push, change, load, leverage = push+impulse, change+impulse*impulse, load+r.impulse, leverage+r.impulse*r.radius
		}
		if load == 0 && change == 0 && c.slide == [2]float64{} && c.twist == 0 {
			return
		}
		if !friction && change*linear*linear < settled*settled {
			c.change(a, b, c.normal.scale(push), spinA, spinB)
			return
		}

		twist := c.twist - c.twistMass*spinB.sub(spinA).dot(c.normal)
		twist = greater(lesser(twist, c.friction*leverage), -c.friction*leverage) - c.twist
		c.twist += twist
		spinA, spinB = spinA.plus(c.twistA, -twist), spinB.plus(c.twistB, twist)

		first, second := &c.slides[0], &c.slides[1]
		speedU := relative.dot(c.tangents[0]) + first.armB.dot(spinB) - first.armA.dot(spinA)
		speedV := relative.dot(c.tangents[1]) + second.armB.dot(spinB) - second.armA.dot(spinA)
		u, v := c.slide[0]-c.slideMass[0]*speedU-c.slideMass[1]*speedV, c.slide[1]-c.slideMass[1]*speedU-c.slideMass[2]*speedV
		if most := c.friction * load; u*u+v*v > most*most {
			// It slips. With one mass for both directions, the friction settles exactly against the motion.
			u, v = c.slide[0]-c.slipMass*speedU, c.slide[1]-c.slipMass*speedV
			if squared := u*u + v*v; squared > most*most {
				scale := most / math.Sqrt(squared)
				u, v = u*scale, v*scale
			}
		}
		u, v, c.slide = u-c.slide[0], v-c.slide[1], [2]float64{u, v}
		spinA, spinB = spinA.plus(first.spinA, -u).plus(second.spinA, -v), spinB.plus(first.spinB, u).plus(second.spinB, v)
		c.change(a, b, c.normal.scale(push).plus(c.tangents[0], u).plus(c.tangents[1], v), spinA, spinB)
		if (change+u*u+v*v)*linear*linear < settled*settled {
			return
		}
	}
}

// rebound ends a substep in which the bodies collided. It makes them bounce, and keeps the impulses of the collision from
// being applied again as a warm start.
func (c *constraint) rebound(movers []mover, h float64) {
	load, bounces := 0.0, false
	for k := range c.count {
		load += c.rows[k].impulse
		bounces = bounces || c.bounce > 0 && c.rows[k].impulse > 0 && c.approach[k] < -impactSpeed
	}
	if load == 0 || !c.impact && !bounces {
		return
	}
	a, b := &movers[c.a], &movers[c.b]
	for round := 0; bounces && round < 2*mostRounds; round++ {
		for k := range c.count {
			if r := &c.rows[k]; c.approach[k] < -impactSpeed && r.gap < -c.approach[k]*h {
				speed := b.velocity.sub(a.velocity).dot(c.normal) + r.armB.dot(b.spin) - r.armA.dot(a.spin)
				impulse := greater(-r.mass*(speed+c.bounce*c.approach[k]), -r.impulse)
				r.impulse += impulse
				c.change(a, b, c.normal.scale(impulse), a.spin.plus(r.spinA, -impulse), b.spin.plus(r.spinB, impulse))
			}
		}
	}
	if c.impact {
		for k := range c.count {
			if c.struck[k] = c.rows[k].impulse; c.struck[k] > 0 {
				c.speed = greater(c.speed, -c.approach[k])
			}
		}
		c.moved = b.moved
	}
	// A contact that already bore a load keeps its warm start.
	if c.impact = false; bounces || c.fresh {
		for k := range c.count {
			c.rows[k].impulse = 0
		}
		c.slide, c.twist = [2]float64{}, 0
		c.sum()
	}
}

func (c *constraint) store(into *contact) {
	for k := range c.count {
		into.Points[k].Impulse = c.rows[k].impulse
	}
	into.Friction, into.Twist = c.tangents[0].scale(c.slide[0]).plus(c.tangents[1], c.slide[1]), c.twist
}

// report records a collision as a hit of each active body, unless that has had a harder one in the step.
func (c *constraint) report(w *World, l *link) {
	if c.speed <= float64(w.settings.HitSpeed) {
		return
	}
	var onOwner vector
	total := 0.0
	for k := range c.count {
		onOwner, total = onOwner.plus(l.contact.Points[k].OnOwner, c.struck[k]), total+c.struck[k]
	}
	owner := &w.bodies[l.b]
	offset := owner.axes.apply(onOwner.scale(1 / total))
	if owner.round {
		offset = c.normal.scale(-owner.radius)
	}
	hit := Hit{owner.began.Center.add(c.moved).add(offset).narrow(), c.normal.narrow(), float32(c.speed), l.contact.Other}
	if owner.Active && hit.Speed > w.hits[l.b].Speed {
		w.hits[l.b] = hit
	}
	if j := l.contact.Other; w.other(l.contact).Active && hit.Speed > w.hits[j].Speed {
		w.hits[j] = Hit{hit.Point, c.normal.neg().narrow(), hit.Speed, l.b}
	}
}
