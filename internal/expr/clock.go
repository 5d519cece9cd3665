package expr

import (
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/vec"
)

// A Clock gives values to the built-in inputs that change from step to step.
type Clock struct {
	Time, LoopTime, Dt float32
	LoopIndex          int32
	Origin             vec.Vec3
}

// ClockNames returns the names that Clock.Value knows.
func ClockNames() []string { return []string{"time", "loopTime", "loopIndex", "dt", "origin"} }

// Value returns the named input, and whether it is one of the clock's.
func (c Clock) Value(name string) (Value, bool) {
	switch name {
	case "time":
		return FloatValue(c.Time), true
	case "loopTime":
		return FloatValue(c.LoopTime), true
	case "loopIndex":
		return IntValue(c.LoopIndex), true
	case "dt":
		return FloatValue(c.Dt), true
	case "origin":
		return VectorValue(c.Origin[:]...), true
	}
	return Value{}, false
}

// ClockInput returns $name, or nil if name is not one of the clock's.
func ClockInput(name string, at diag.Span) *Expr {
	v, ok := Clock{}.Value(name)
	if !ok {
		return nil
	}
	return seal(&Expr{Kind: KindClock, Type: v.Type, Name: name, Uses: UsesClock, Span: at})
}
