package rules

import (
	"cmp"

	"github.com/procgen/procgen/internal/expr"
)

const (
	// miss is the fraction of its path at which a particle meets a solid that it does not meet.
	miss = 2
	// maxSweeps is how many surfaces a particle can meet in one step. It stops at the last.
	maxSweeps = 4
	// skin, times one plus the distance from the origin, is how far off a surface a hit leaves a particle,
	// so that rounding never puts it on the other side.
	skin = 5e-7
	// still is the speed, in metres a second, at which friction has stopped a slide.
	still = 1e-6
	// atOnce is the fraction of its path within which a particle that meets a second surface is still at the first.
	atOnce = 0.05
)

// A surface is the outline of a solid, grown by the particle's radius. Normals are unit vectors that point out.
type surface interface {
	// sweep returns the fraction of the path from p by d at which it enters, or miss, and the normal there.
	// A path that starts inside and leads deeper enters at 0.
	sweep(p, d *expr.Expr) (fraction, normal *expr.Expr)
	// eject returns p, or if that is inside, the nearest way out.
	eject(p *expr.Expr) *expr.Expr
}

// A touch is what a solid does where a particle meets it. Any of these may be nil.
type touch struct {
	velocity *expr.Expr
	lift     *expr.Expr // the least speed at which a sliding particle must leave a mesh that rotates
	gap      *expr.Expr // stands in for the skin, unless it is negative
}

type solid struct {
	surface                            surface // nil for a mesh
	mesh                               mesh
	bounce, friction, restSpeed, kills *expr.Expr
	touch
}

func (m *mover) solid(c Collider) solid {
	center, radius := m.resolve(c.Center), m.resolve(c.Radius)
	velocity := m.velocity(c.Center, center)
	if m.l.program.Emitter.World {
		center = m.Sub(center, clock("origin"))
	}
	m.deadly = m.deadly || c.Kills
	half := func() *expr.Expr { return m.Add(m.Mul(m.Call("abs", m.resolve(c.Form)), m.Float(0.5)), radius) }
	var (
		outline   surface
		triangles mesh
	)
	switch c.Shape {
	case Mesh:
		triangles = mesh{m.scope, c.Pose.tree(m.l.Before[m.meshes]), center, radius}
		m.meshes++
	case Box:
		outline = box{m.scope, center, half()}
	case Sphere:
		outline = ellipsoid{m.scope, center, m.Call("max", half(), m.Float(1e-9))}
	case HeightField:
		outline = terrain{m.clone(), center, radius, c.Form}
	case DistanceField:
		outline = distanceField{m.clone(), center, radius, c.Form}
	default:
		normal := m.unit(m.resolve(c.Form))
		outline = plane{m.scope, normal, m.Add(m.dot(center, normal), radius)}
	}
	return solid{outline, triangles, m.resolve(c.Bounce), m.resolve(c.Friction), m.resolve(c.RestSpeed), m.Bool(c.Kills), touch{velocity: velocity}}
}

// velocity returns how fast a center that follows the clock has moved over the step, or nil.
func (m *mover) velocity(center, now *expr.Expr) *expr.Expr {
	if center.Uses&expr.UsesTime == 0 {
		return nil
	}
	earlier, dt := m.clone(), clock("dt")
	earlier.clock["time"], earlier.clock["loopTime"] = m.Sub(clock("time"), dt), m.Sub(clock("loopTime"), dt)
	earlier.clock["origin"] = row("#wasAt")
	return m.Div(m.Sub(now, earlier.resolve(center)), dt)
}

// sweepFor sweeps a particle of velocity v for the seconds that are left of the step, as the solid sees it
// from where the step's end finds it.
func (m *mover) sweepFor(s solid, p, v, left *expr.Expr) (fraction, normal *expr.Expr, met solid) {
	if s.velocity != nil {
		p, v = m.Add(p, m.Mul(s.velocity, left)), m.Sub(v, s.velocity)
	}
	if met = s; s.surface != nil {
		fraction, normal = s.surface.sweep(p, m.Mul(v, left))
		return fraction, normal, met
	}
	fraction, normal, met.touch = s.mesh.meet(p, v, left)
	met.velocity = m.plus(met.velocity, s.velocity)
	return fraction, normal, met
}

// collide sweeps the particle from surface to surface, taking the nearest each time.
func (m *mover) collide() {
	zero, one := m.Float(0), m.Float(1)
	p, v, left := m.get("P"), m.get("v"), m.h
	no := m.Bool(false)
	touched, hit := no, no
	var since, where, facing *expr.Expr

	// After leaving one convex solid a particle cannot meet it again, so one sweep is enough for it.
	sweeps := min(len(m.solids)+1, maxSweeps)
	if m.meshes > 0 {
		sweeps = maxSweeps
	} else if len(m.solids) == 1 {
		sweeps = 1
	}
	var lastNormal, lastVelocity *expr.Expr
	for sweep := range sweeps {
		d := m.Mul(v, left)
		t, n, met := m.nearest(p, v, left)
		meets := m.Call("<=", t, one)
		t = m.Call("min", t, one)
		p, left = m.Add(p, m.Mul(d, t)), m.Mul(left, m.Sub(one, t))

		dies := m.and(meets, met.kills)
		relative := v
		if met.velocity != nil {
			relative = m.Sub(v, met.velocity)
		}
		into := m.dot(relative, n)
		bounces := m.and(meets, m.atLeast(m.Call("-", into), m.leastBounce(met.restSpeed, n)))
		if m.deadly {
			bounces, m.struck = m.or(bounces, dies), m.combine("||", m.struck, dies)
		}
		along := m.Mul(m.Sub(relative, m.Mul(n, into)), m.Sub(one, met.friction))
		along = m.If(m.less(m.dot(along, along), m.Float(still*still)), m.Vec(0, 0, 0), along)
		rebound := m.If(bounces, m.Mul(into, met.bounce), zero)
		if met.lift != nil {
			rebound = m.Call("min", rebound, m.Mul(met.lift, m.Sub(met.friction, one)))
		}
		away := m.plus(m.Sub(along, m.Mul(n, rebound)), met.velocity)
		if m.meshes > 0 && sweep > 0 {
			slides := m.or(m.Call("!", bounces), m.atLeast(zero, met.bounce))
			away = m.If(m.and(slides, m.less(t, m.Float(atOnce))), m.alongCrease(away, n, lastNormal, lastVelocity), away)
		}
		lastNormal, lastVelocity = n, met.velocity
		v = m.If(meets, away, v)

		lived := m.Div(left, clock("dt"))
		if m.deadly {
			left = m.If(dies, zero, left)
		}
		gap := m.Mul(m.Float(skin), m.Add(one, m.dot(m.Call("abs", p), m.Call("abs", n))))
		if met.gap != nil {
			gap = m.If(m.less(met.gap, zero), gap, met.gap)
		}
		p = m.Add(p, m.Mul(n, m.If(meets, gap, zero)))
		if sweep == 0 {
			since, where, facing, touched, hit = lived, p, n, meets, bounces
			continue
		}
		since, where, facing = m.If(hit, since, lived), m.If(hit, where, p), m.If(hit, facing, n)
		touched, hit = m.or(touched, meets), m.or(hit, bounces)
	}
	if m.meshes > 0 {
		p = m.Add(p, m.Mul(lastVelocity, left)) // A mesh has no inside to eject from, so it carries a particle that waits on it.
	} else if len(m.solids) == 1 {
		p = m.Add(p, m.Mul(v, left))
	}

	// This frees a particle that was born inside a solid, or that a growing or turning one has overtaken.
	free := p
	for _, solid := range m.solids {
		if solid.surface != nil {
			free = solid.surface.eject(free)
		} else {
			free = solid.mesh.eject(free)
		}
	}
	if m.newborn {
		free = m.If(m.less(zero, m.h), free, p)
	}
	m.values["P"], m.values["v"], m.values["contact"] = free, v, m.If(touched, one, zero)
	m.values[hitStep] = m.If(hit, row(StepName), m.Sub(row(StepName), m.Int(1)))
	m.values[hitSince], m.values[hitP], m.values[hitN] = since, where, facing
}

// alongCrease returns a velocity along one surface, changed within that so as not to enter the surface met before.
// Without it, a particle in a sharp corner would spend all its sweeps on the two faces in turn.
func (m *mover) alongCrease(v, normal, otherNormal, otherVelocity *expr.Expr) *expr.Expr {
	const sharpest = 1e-4 // the squared sine of the angle between them
	out := m.Sub(otherNormal, m.Mul(normal, m.dot(normal, otherNormal)))
	into := m.Call("min", m.dot(m.Sub(v, otherVelocity), otherNormal), m.Float(0))
	return m.Sub(v, m.Mul(out, m.Div(into, m.Call("max", m.dot(out, out), m.Float(sharpest)))))
}

// leastBounce returns the least speed into a surface that bounces. Under a long step or a strong force, restSpeed
// alone would leave a particle hopping for ever, because one step adds as much speed as a bounce takes away.
func (m *mover) leastBounce(restSpeed, normal *expr.Expr) *expr.Expr {
	const margin = 1.8 // The default restSpeed is a little more than this many steps of gravity, at 60 steps a second.
	acceleration := m.plus(m.acceleration, m.gravity)
	if acceleration == nil {
		return restSpeed
	}
	return m.Call("max", restSpeed, m.Mul(m.dot(acceleration, normal), m.Mul(m.h, m.Float(-margin))))
}

// nearest returns where a path first enters any solid, and that solid's response.
func (m *mover) nearest(p, v, left *expr.Expr) (t, n *expr.Expr, met solid) {
	t, n, met = m.sweepFor(m.solids[0], p, v, left)
	for _, other := range m.solids[1:] {
		nextT, nextN, next := m.sweepFor(other, p, v, left)
		sooner := m.less(nextT, t)
		t, n = m.If(sooner, nextT, t), m.If(sooner, nextN, n)
		met.bounce = m.If(sooner, next.bounce, met.bounce)
		met.friction = m.If(sooner, next.friction, met.friction)
		met.kills = m.If(sooner, next.kills, met.kills)
		met.restSpeed = m.If(sooner, next.restSpeed, met.restSpeed)
		either := func(next, met, absent *expr.Expr) *expr.Expr {
			if next == nil && met == nil {
				return nil
			}
			return m.If(sooner, cmp.Or(next, absent), cmp.Or(met, absent))
		}
		met.touch = touch{either(next.velocity, met.velocity, m.Vec(0, 0, 0)), either(next.lift, met.lift, m.Float(0)), either(next.gap, met.gap, m.Float(-1))}
	}
	return t, n, met
}
