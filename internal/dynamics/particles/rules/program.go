// Package rules holds what the particle nodes describe, and lowers it to the kernels that both back ends run.
package rules

import (
	"slices"
	"sync/atomic"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
)

// A Program is an emitter and what then happens to its particles. It is immutable, and its expressions keep the clock.
type Program struct {
	Emitter *Emitter
	Stages  []Stage

	extended atomic.Bool // a longer program has taken the room after Stages
}

// Then returns p with one more stage. The programs along a chain share one array, so that its cost is linear.
func (p *Program) Then(s Stage) *Program {
	stages := p.Stages
	if p.extended.Swap(true) {
		stages = slices.Clip(stages)
	}
	return &Program{Emitter: p.Emitter, Stages: append(stages, s)}
}

// An Emitter says when particles are born, and with what. Times are in seconds.
type Emitter struct {
	Name     string
	Rate     *expr.Expr // reads no attribute
	Start    float64
	Duration float64 // may be +Inf
	Bursts   []Burst // by rising time
	Lifetime *expr.Expr
	Set      []Assignment
	Capacity int  // 0 derives it
	Replace  bool // at Capacity, the oldest make way

	DropFraction bool // each loop's streams start from nothing

	Mute            bool
	Clips           []Clip
	Lanes           Lanes
	Launch          Launch
	Seed, PulseSeed *expr.Expr // each a field.Seed's

	World           bool
	InheritVelocity *expr.Expr // may be nil
	Coast           bool       // a new particle's first part of a step is a straight line, after which only Gravity has changed its velocity

	From     *geometry.Geometry // the parents, if any; they may be live
	PerEvent int
	At       *expr.Expr // when each parent spawns; nil is Start

	// Locate returns where one of the emitter's ports was written.
	Locate func(port string) diag.Span
}

// A Burst is many births at one moment.
type Burst struct {
	Time  float64
	Count int
}

// An Assignment gives an attribute a value.
type Assignment struct {
	Name  string
	At    diag.Span
	Value *expr.Expr
}

// A Stage is an Update, a Force, a Gravity, a Wind or a Collider.
type Stage interface{ fields() []*expr.Expr }

// An Update changes attributes on every step, and may kill.
type Update struct {
	Set  []Assignment
	Kill *expr.Expr // may be nil
}

// A Force accelerates and brakes. All of a program's forces add up.
type Force struct {
	Acceleration, Drag *expr.Expr
	Rational           bool // Drag divides by 1 + Drag·dt
}

// Shape names a kind of collider.
type Shape string

// The shapes.
const (
	Plane         Shape = "plane"
	Box           Shape = "box"
	Sphere        Shape = "sphere"
	HeightField   Shape = "heightField"
	DistanceField Shape = "distanceField"
	Mesh          Shape = "mesh"
)

// A Collider is a solid that particles bounce off.
type Collider struct {
	Shape                               Shape
	Kills                               bool
	Form                                *expr.Expr // a plane's normal, the size of a box or sphere, or else the height or distance
	Pose                                *Pose      // of a mesh, whose Form is unused
	Center                              *expr.Expr
	Radius, Bounce, Friction, RestSpeed *expr.Expr
}

func (u Update) fields() []*expr.Expr {
	var all []*expr.Expr
	for _, a := range u.Set {
		all = append(all, a.Value)
	}
	if u.Kill != nil {
		all = append(all, u.Kill)
	}
	return all
}

func (f Force) fields() []*expr.Expr { return []*expr.Expr{f.Acceleration, f.Drag} }

func (c Collider) fields() []*expr.Expr {
	return []*expr.Expr{c.Center, c.Form, c.Radius, c.Bounce, c.Friction, c.RestSpeed}
}

// Scheduled reports whether e has a rate, bursts or clips. With parents, each of them follows that schedule.
func (e *Emitter) Scheduled() bool {
	rate, constant := e.Rate.Constant()
	return !constant || rate.F[0] > 0 || len(e.Bursts)+len(e.Clips) > 0
}

// Jittered reports whether PulseSeed has any effect.
func (e *Emitter) Jittered() bool {
	return slices.ContainsFunc(e.Clips, func(c Clip) bool { return c.CountJitter != 0 || c.IntervalJitter != 0 })
}

// FillOpen returns e with one generator's open values in the ports that decide the schedule, and checks them.
func (e *Emitter) FillOpen(clock expr.Clock) (_ *Emitter, err error) {
	filled := *e
	for _, port := range []**expr.Expr{&filled.Rate, &filled.Lifetime, &filled.PulseSeed} {
		if *port, err = expr.FillOpen(*port, clock); err != nil {
			return nil, err
		}
	}
	if filled.Rate == e.Rate && filled.Lifetime == e.Lifetime {
		return &filled, nil
	}
	return &filled, filled.Check()
}

// Check reports ports that make no sense, alone or together.
func (e *Emitter) Check() error {
	rate, _ := e.Rate.Constant()
	lifetime, _ := e.Lifetime.Constant()
	switch {
	case rate.F[0] < 0:
		return e.Locate("rate").Errorf("rate must be 0 or more, not %v", rate.F[0])
	case lifetime.F[0] < 0:
		return e.Locate("lifetime").Errorf("lifetime must be 0 or more, not %v", lifetime.F[0])
	case Lifelong(e.Lifetime):
		return e.Locate("lifetime").Errorf("a lifetime cannot follow the particle's age").Hintf(`write a range as { "min": 1, "max": 2 }`)
	case e.From == nil && e.At != nil:
		return e.Locate("at").Errorf(`"at" is the time at which each point of "from" spawns, and there is no "from"`)
	case e.From == nil && e.PerEvent != 1:
		return e.Locate("perEvent").Errorf(`"perEvent" is the births from each point of "from", and there is no "from"`)
	case e.At != nil && e.Scheduled():
		return e.Locate("at").Errorf(`"at" and a rate, bursts or clips both say when the points of "from" spawn`).Hintf("leave one out")
	}
	return nil
}
