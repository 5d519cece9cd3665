package rules

import (
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
)

// leading returns how many stages come before the particles move. An update does if a force or a collider follows it,
// or if it steers and no collider precedes it. The others see where the step has left the particle.
func leading(stages []Stage) int {
	n, collided := 0, false
	for i, stage := range stages {
		switch stage := stage.(type) {
		case Update:
			steers := slices.ContainsFunc(stage.Set, func(a Assignment) bool { return a.Name == "v" || a.Name == "w" })
			if steers && !collided {
				n = i + 1
			}
		case Collider:
			n, collided = i+1, true
		default:
			n = i + 1
		}
	}
	return n
}

// A mover lowers one step of a living particle, or the part of one that a new particle has lived.
type mover struct {
	*scope
	l       *lowering
	h       *expr.Expr // seconds
	newborn bool

	// Each of these is a sum over the stages, or nil.
	acceleration, gravity *expr.Expr
	drag, rationalDrag    *expr.Expr
	air                   *expr.Expr // the winds' velocities, each times its coupling, which is part of drag
	struck                *expr.Expr // it has met a solid that kills
	solids                []solid
	meshes                int  // how many of them are meshes
	deadly                bool // one of them kills
}

// move changes s to what it is after the step, and returns whether the particle is killed, or nil.
func (l *lowering) move(s *scope, newborn bool) (killed *expr.Expr) {
	m := &mover{scope: s, l: l, h: clock("dt"), newborn: newborn}
	if newborn {
		m.h = s.Mul(m.h, input(Lead, expr.Float))
		s.clock["dt"] = m.h
	}
	if l.program.Emitter.World {
		s.clock[expr.UpName] = s.Vec(0, 1, 0)
		if !newborn {
			s.values["P"] = s.Sub(s.get("P"), row("#shift"))
		}
	}
	if rate := s.phase(l.program.Emitter.Launch.Spin, true); rate != nil {
		s.values[roll] = s.Add(s.values[roll], s.Mul(rate, m.h))
	}
	stages := l.program.Stages
	n := leading(stages)
	for _, stage := range stages[:n] {
		m.stage(stage)
	}
	m.integrate()
	killed = m.struck
	for _, stage := range stages[n:] {
		m.stage(stage)
	}
	for _, stage := range stages {
		if update, ok := stage.(Update); ok && update.Kill != nil {
			killed = m.gather("||", killed, s.Convert(s.resolve(update.Kill), expr.Bool))
		}
	}
	return killed
}

func (m *mover) gather(operator string, sum, term *expr.Expr) *expr.Expr {
	if v, _ := term.Constant(); term.Kind == expr.KindLiteral && v == (expr.Value{Type: v.Type}) {
		return sum
	}
	if sum == nil {
		return term
	}
	return m.Call(operator, sum, term)
}

func (m *mover) stage(stage Stage) {
	switch stage := stage.(type) {
	case Update:
		for _, a := range stage.Set {
			m.update(a)
		}
	case Force:
		m.acceleration = m.gather("+", m.acceleration, m.resolve(stage.Acceleration))
		if stage.Rational {
			m.rationalDrag = m.gather("+", m.rationalDrag, m.resolve(stage.Drag))
		} else {
			m.drag = m.gather("+", m.drag, m.resolve(stage.Drag))
		}
	case Gravity:
		pull := m.resolve(stage.Acceleration)
		if stage.FromHost {
			pull = m.If(row("#hasGravity"), row("#gravity"), pull)
		}
		m.gravity = m.gather("+", m.gravity, m.Mul(pull, m.resolve(stage.Scale)))
	case Wind:
		coupling := m.resolve(stage.Coupling)
		m.drag, m.air = m.plus(m.drag, coupling), m.plus(m.air, m.Mul(m.Add(m.resolve(stage.Velocity), row("#wind")), coupling))
	case Collider:
		m.solids = append(m.solids, m.solid(stage))
	}
}

func (m *mover) update(a Assignment) {
	value, before := m.resolve(a.Value), m.values[a.Name]
	t := m.l.widened[a.Name]
	if _, _, standard := geometry.Standard(a.Name); before != nil && !standard {
		// An attribute that is born as 0 and then grows by $dt is a float.
		if t = before.Type; rank(value.Type) > rank(t) && t.Width() == 1 {
			m.l.widened[a.Name], m.l.stale = value.Type, true
			t = value.Type
		}
	}
	m.assign(a, value, t)
	// A value that builds on itself has not begun to in a particle that has lived no time.
	if m.newborn && m.Err == nil && reads(a.Value, a.Name) {
		m.values[a.Name] = m.If(m.less(m.Float(0), m.h), m.values[a.Name], before)
	}
	if a.Name == "lifetime" {
		m.values["life"] = m.life(m.get("age"), m.get("lifetime"))
	}
}

func rank(t expr.Type) int {
	switch t {
	case expr.Bool:
		return 0
	case expr.Int:
		return 1
	}
	return 1 + t.Width()
}

func (s *scope) life(age, lifetime *expr.Expr) *expr.Expr {
	return s.Call("min", s.Div(age, s.Call("max", lifetime, s.Float(1e-30))), s.Float(1))
}

// integrate takes a semi-implicit Euler step.
func (m *mover) integrate() {
	coasts := m.newborn && m.l.program.Emitter.Coast
	if !coasts {
		m.brake()
		m.accelerate(m.plus(m.acceleration, m.gravity))
	}
	guide := m.l.guide(m.scope)
	if v := m.plus(m.values["v"], guide); len(m.solids) > 0 {
		m.keep("v", v)
		if m.collide(); guide != nil {
			m.values["v"] = m.Sub(m.get("v"), guide)
		}
	} else if v != nil {
		m.values["P"] = m.Add(m.get("P"), m.Mul(v, m.h))
	}
	if coasts {
		m.accelerate(m.gravity)
	}
	if w := m.values["w"]; w != nil {
		speed := m.Call("length", w)
		half := m.Mul(speed, m.Mul(m.h, m.Float(0.5)))
		rotation := m.Call("vec4", m.Mul(m.unit(w), m.Call("sin", half)), m.Call("cos", half))
		m.values["orient"] = m.unit(m.Call("quatMul", rotation, m.get("orient")))
	}
}

func (m *mover) accelerate(by *expr.Expr) {
	if by != nil {
		m.values["v"] = m.Add(m.get("v"), m.Mul(by, m.h))
	}
}

// brake applies the drags. With wind, the velocity tends to the mean of the airs', in which plain drag is still air.
func (m *mover) brake() {
	if m.drag != nil && (m.values["v"] != nil || m.air != nil) {
		decay, one := m.Mul(m.drag, m.h), m.Float(1)
		kept := m.Call("exp", m.Call("-", decay))
		m.values["v"] = m.Mul(m.get("v"), kept)
		if m.air != nil {
			// The mean of the decay over the step, by its series where the quotient would cancel. Drags may sum to 0 or less.
			mean := m.If(m.less(m.Call("abs", decay), m.Float(1e-3)), m.Sub(one, m.Mul(decay, m.Float(0.5))), m.Div(m.Sub(one, kept), decay))
			m.accelerate(m.Mul(m.air, mean))
		}
	}
	if m.rationalDrag != nil && m.values["v"] != nil {
		m.values["v"] = m.Div(m.get("v"), m.Add(m.Float(1), m.Mul(m.rationalDrag, m.h)))
	}
}
