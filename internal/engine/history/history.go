// Package history records what a host does to a generator as keyframe tracks, so that its simulations can be run again
// with the same result. It records what each step saw, and not each call, so a paused generator adds nothing.
package history

import (
	"maps"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/vec"
)

// MaxGeometryBytes bounds the earlier values that the track of one geometry input keeps alive.
const MaxGeometryBytes = 32 << 20

// A History covers the steps from First to Last. Its memory is bounded, because each track drops its oldest keys.
// The zero History is empty. Stored snapshots hold the exported fields by name, so those names must stay.
type History struct {
	Rate        float64 // steps a second; 0 if nothing has been recorded
	First, Last int64
	Partial     bool // something that may have changed a simulation is not in the tracks

	// These tracks hold a value until their next key.
	Transform Track[vec.Mat4]
	Controls  Track[Controls]
	Gravity   Track[Gravity]
	Emission  Track[Emission]
	Seed      Track[int32]

	// The keys of these tracks each apply to one step.
	Teleports Track[vec.Mat4] // where the step started from
	Bursts    Track[int64]
	Clears    Track[bool]

	inputs map[string]*inputTrack
}

// Controls are the parts of operator.Playback that the host sets together.
type Controls struct {
	Intensity, Rate, Size float32
	Tint                  vec.Color
	Wind, BeamEnd         vec.Vec3
	HasBeamEnd            bool
}

// Gravity is what the host's gravity field answered.
type Gravity struct {
	Acceleration vec.Vec3
	Given        bool
}

// Emission is the effect of Stop and Play.
type Emission struct {
	Stopped bool
	Delay   int64 // as in operator.Playback
}

// Inputs are the values that a host has given, by name. Each is comparable, so geometry is a *geometry.Geometry.
// A nil or missing value stands for the input's default.
type Inputs map[string]any

type inputTrack struct {
	Track[any]
	bytes int64 // of the geometry in its keys
}

// Empty reports that no step has been recorded.
func (h *History) Empty() bool { return h.Rate == 0 }

// Complete reports that nothing has been dropped or left out, so that a replay is exact.
func (h *History) Complete() bool {
	return !h.Partial && !slices.ContainsFunc(h.allTracks(), anyTrack.trimmed)
}

func (h *History) tracks() [8]anyTrack {
	return [...]anyTrack{&h.Transform, &h.Controls, &h.Gravity, &h.Emission, &h.Seed, &h.Teleports, &h.Bursts, &h.Clears}
}

func (h *History) allTracks() []anyTrack {
	fixed := h.tracks()
	all := fixed[:]
	for _, input := range h.inputs {
		all = append(all, input)
	}
	return all
}

// Reset empties the history and keeps its memory.
func (h *History) Reset() {
	h.Rate, h.Partial = 0, false
	for _, t := range h.tracks() {
		t.reset()
	}
	clear(h.inputs)
}

// Record adds the step that has just ended at m. cleared tells that the particles were removed before it.
func (h *History) Record(m *operator.Moment, seed int32, cleared bool) {
	step, p := m.Step, &m.Playing
	if h.Empty() {
		h.Rate, h.First = m.Rate, m.First
	} else if m.WasAt != h.Transform.Keys[len(h.Transform.Keys)-1].Value {
		h.Teleports.add(step, m.WasAt)
	}
	h.Last = step
	h.Transform.set(step, m.Place)
	h.Controls.set(step, Controls{p.Intensity, p.Rate, p.Size, p.Tint, p.Wind, p.BeamEnd, p.HasBeamEnd})
	h.Emission.set(step, Emission{p.Stopped, p.Delay})
	h.Seed.set(step, seed)
	var gravity Gravity
	if p.HasGravity {
		gravity = Gravity{p.Gravity, true}
	}
	h.Gravity.set(step, gravity)
	if p.Burst > 0 {
		h.Bursts.add(step, p.Burst)
	}
	if cleared {
		h.Clears.add(step, true)
	}
}

// RecordInputs adds the inputs that the step last recorded saw. The caller may skip it while they have not changed.
func (h *History) RecordInputs(inputs Inputs) {
	for name, value := range inputs {
		if h.inputs[name] != nil || value == nil {
			continue
		}
		if h.inputs == nil {
			h.inputs = map[string]*inputTrack{}
		}
		h.inputs[name] = &inputTrack{}
		if h.Last > h.First {
			h.inputs[name].add(h.First, nil)
		}
	}
	for name, t := range h.inputs {
		t.record(h.Last, inputs[name])
	}
}

func (t *inputTrack) record(step int64, value any) {
	if n := len(t.Keys); n > 0 && t.Keys[n-1].Value == value {
		return
	}
	old, full := 0, len(t.Keys) >= MaxKeys
	for ; full && old < MaxKeys/2 || t.bytes > MaxGeometryBytes && old < len(t.Keys); old++ {
		t.bytes -= sizeOf(t.Keys[old].Value)
	}
	if old > 0 {
		t.drop(old)
	}
	t.bytes += sizeOf(value)
	t.add(step, value)
}

// sizeOf returns about how much memory an input's value keeps alive.
func sizeOf(value any) (bytes int64) {
	switch v := value.(type) {
	case string:
		return int64(len(v))
	case *geometry.Geometry:
		eachGeometry(v, map[*geometry.Geometry]int{}, func(g *geometry.Geometry) {
			bytes += table.Bytes(*g)
		})
	}
	return bytes
}

// eachGeometry visits g after its prototypes, and numbers each in seen. A shared prototype is visited once.
func eachGeometry(g *geometry.Geometry, seen map[*geometry.Geometry]int, visit func(*geometry.Geometry)) {
	if _, done := seen[g]; done {
		return
	}
	for i := range g.Prototypes {
		eachGeometry(&g.Prototypes[i], seen, visit)
	}
	seen[g] = len(seen)
	visit(g)
}

// Recall sets the transforms and the playback of m to what a step saw, and returns the rest of what Record was given.
func (h *History) Recall(step int64, m *operator.Moment) (seed int32, cleared bool) {
	c, gravity, emission := h.Controls.at(step), h.Gravity.at(step), h.Emission.at(step)
	m.Playing = operator.Playback{Stopped: emission.Stopped, Intensity: c.Intensity, Rate: c.Rate, Size: c.Size, Tint: c.Tint,
		Wind: c.Wind, BeamEnd: c.BeamEnd, HasBeamEnd: c.HasBeamEnd, Gravity: gravity.Acceleration, HasGravity: gravity.Given}
	if step >= h.First+emission.Delay { // The oldest key of a trimmed track also stands for the steps before it.
		m.Playing.Delay = emission.Delay
	}
	for _, burst := range h.Bursts.on(step) {
		m.Playing.Burst += burst.Value
	}
	m.WasAt, m.Place = h.Transform.at(step-1), h.Transform.at(step)
	for _, teleport := range h.Teleports.on(step) {
		m.WasAt = teleport.Value
	}
	return h.Seed.at(step), len(h.Clears.on(step)) > 0
}

// ForgetInputs makes it as if the inputs had always had some values.
func (h *History) ForgetInputs(inputs Inputs) {
	h.inputs = map[string]*inputTrack{}
	for name, value := range inputs {
		h.inputs[name] = &inputTrack{}
		h.inputs[name].record(h.First, value)
	}
}

// Input returns the value that an input had at a step.
func (h *History) Input(name string, step int64) any {
	if t := h.inputs[name]; t != nil {
		return t.at(step)
	}
	return nil
}

// InputNames returns the inputs that have had a value other than their default.
func (h *History) InputNames() []string { return slices.Sorted(maps.Keys(h.inputs)) }

// Clone returns an independent copy. The two share their keys, so its cost does not grow with them.
// Once h is itself a clone, this does not write to it.
func (h *History) Clone() History {
	for _, t := range h.allTracks() {
		t.share()
	}
	c := *h
	c.inputs = make(map[string]*inputTrack, len(h.inputs))
	for name, t := range h.inputs {
		c.inputs[name] = new(*t)
	}
	for _, t := range c.allTracks() {
		t.clip()
	}
	return c
}

// Retime converts the history for a graph with another step rate or prewarm, in which it ends at the step last.
func (h *History) Retime(rate float64, first, last int64) {
	if h.Empty() || h.Rate == rate && h.First == first {
		return
	}
	to := func(step int64) int64 {
		if step <= 0 {
			return first
		}
		return min(operator.WholeSteps(float64(step-1)*rate/h.Rate)+1, last)
	}
	for _, t := range h.allTracks() {
		t.retime(to)
	}
	for i := range h.Emission.Keys {
		delay := &h.Emission.Keys[i].Value.Delay
		*delay = RetimeDelay(*delay, h.Rate, h.First, rate, first)
	}
	h.Rate, h.First, h.Last = rate, first, last
}

// RetimeDelay converts an operator.Playback's Delay from one step rate and first step to another.
func RetimeDelay(delay int64, fromRate float64, fromFirst int64, rate float64, first int64) int64 {
	if delay == 0 {
		return 0
	}
	return operator.WholeSteps(float64(delay+fromFirst-1)*rate/fromRate) + 1 - first
}
