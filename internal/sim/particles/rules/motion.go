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

// A mover lowers one step of a living particle, or the part of one that a newborn has lived.
type mover struct {
	*scope
	l       *lowering
	h       *expr.Expr // seconds
	newborn bool

	acceleration, drag *expr.Expr
	solids             []solid
}

// move changes s to what it is after the step, and returns whether the particle is killed, or nil.
func (l *lowering) move(s *scope, newborn bool) (killed *expr.Expr) {
	m := &mover{scope: s, l: l, h: clock("dt"), newborn: newborn}
	if newborn {
		m.h = s.Mul(m.h, input(Lead, expr.Float))
		s.clock["dt"] = m.h
	}
	stages := l.program.Stages
	n := leading(stages)
	for _, stage := range stages[:n] {
		m.stage(stage)
	}
	m.integrate()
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
		m.drag = m.gather("+", m.drag, m.resolve(stage.Drag))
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
	previous := before
	if previous == nil && slices.Contains(expr.Attributes(a.Value), a.Name) {
		previous = m.get(a.Name)
	}
	m.assign(a, value, t)
	// A value that builds on itself has not begun to in a particle that has lived no time.
	if m.newborn && m.Err == nil && slices.Contains(expr.Attributes(a.Value), a.Name) {
		m.values[a.Name] = m.If(m.less(m.Float(0), m.h), m.values[a.Name], previous)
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
	if m.drag != nil && m.values["v"] != nil {
		m.values["v"] = m.Mul(m.get("v"), m.Call("exp", m.Call("-", m.Mul(m.drag, m.h))))
	}
	if m.acceleration != nil {
		m.values["v"] = m.Add(m.get("v"), m.Mul(m.acceleration, m.h))
	}
	if len(m.solids) > 0 {
		m.collide()
	} else if v := m.values["v"]; v != nil {
		m.values["P"] = m.Add(m.get("P"), m.Mul(v, m.h))
	}
	if w := m.values["w"]; w != nil {
		speed := m.Call("length", w)
		half := m.Mul(speed, m.Mul(m.h, m.Float(0.5)))
		turn := m.Call("vec4", m.Mul(m.unit(w), m.Call("sin", half)), m.Call("cos", half))
		m.values["orient"] = m.unit(m.Call("quatMul", turn, m.get("orient")))
	}
}
