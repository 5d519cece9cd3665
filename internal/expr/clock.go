package expr

import (
	"slices"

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

// A ClockSet is some of a Clock's inputs, with a bit for each of ClockNames.
type ClockSet uint8

// Differences returns the inputs in which two clocks differ.
func (c Clock) Differences(other Clock) (set ClockSet) {
	for i, differs := range [...]bool{c.Time != other.Time, c.LoopTime != other.LoopTime, c.LoopIndex != other.LoopIndex, c.Dt != other.Dt, c.Origin != other.Origin} {
		if differs {
			set |= 1 << i
		}
	}
	return set
}

// ClockReads returns the inputs that the kernel depends on.
func (k *Kernel) ClockReads() (set ClockSet) {
	for _, use := range k.clock {
		set |= 1 << slices.Index(ClockNames(), use.name)
	}
	return set
}

// ClockInput returns $name, or nil if name is not one of the clock's.
func ClockInput(name string, at diag.Span) *Expr {
	v, ok := Clock{}.Value(name)
	if !ok {
		return nil
	}
	return seal(&Expr{Kind: KindClock, Type: v.Type, Name: name, Uses: UsesClock, Span: at})
}
