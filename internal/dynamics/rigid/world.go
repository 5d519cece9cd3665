// Package rigid simulates rigid bodies on the CPU.
//
// A step finds contacts, and then takes several substeps of soft constraints with warm starting and relaxation, as in Catto's
// "Solver2D" (2024) and Box2D. Contacts are found again within a step whenever a body leaves the path that they assumed.
// As in Jolt, a pair that has hardly moved keeps its manifold, and a mesh's inner edges give no normals of their own.
//
// Work is split among the cores by body or by graph colour, so a result never depends on their number.
package rigid

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/procgen/procgen/vec"
)

// Settings apply to the whole world.
type Settings struct {
	Gravity           vec.Vec3
	Drag, AngularDrag float32 // per second
	SubstepRate       float32 // the least number of substeps a second, or 0 to choose it from the bodies
	Sleep             bool
	HitSpeed          float32 // the least closing speed that counts as a hit
	GlueDistance      float32 // the widest gap that glue bridges
}

// A World is a set of bodies and a mesh that they collide with. The zero World is empty.
type World struct {
	settings Settings
	bodies   []body
	bonds    []bond
	glued    bool // the bonds have been made
	mesh     mesh
	hits     []Hit

	tree     tree
	partners [][]int32 // by body, those that it is bonded to
	islands  islands
	solver   solver
	team     team
}

// BodyBytes is about the memory that a body in a pile needs, with its contacts.
const BodyBytes = 10 << 10

// A Hit is the hardest collision of one body in a step. Its Speed is 0 if there was none.
type Hit struct {
	Point, Normal vec.Vec3 // Normal points toward the body
	Speed         float32  // at which the two closed along the normal
	Other         int32    // the other body, or −1 for the mesh
}

// Configure changes the settings.
func (w *World) Configure(s Settings) {
	if s != w.settings {
		w.settings = s
		w.wakeAll()
	}
}

// SetBodies describes the bodies. If their number changes, the world is reset. Otherwise the active ones keep their motion.
func (w *World) SetBodies(n int, describe func(i int) Body) {
	restart := n != len(w.bodies)
	if restart {
		w.bodies, w.hits, w.partners = make([]body, n), make([]Hit, n), make([][]int32, n)
	}
	reshaped := false
	for i := range w.bodies {
		reshaped = w.bodies[i].describe(describe(i)) || reshaped
	}
	if restart {
		w.Reset()
	} else if reshaped {
		w.forgetManifolds()
	}
}

// Reset makes every body inactive at its given pose, puts the mesh at its given positions, and has the glue made again.
func (w *World) Reset() {
	for i := range w.bodies {
		b := &w.bodies[i]
		b.state = state{Contacts: b.Contacts[:0]}
		b.Center, b.Rotation = b.givenPose()
	}
	w.bonds, w.glued = nil, false
	w.listPartners()
	w.mesh.arrive()
	clear(w.hits)
}

// forgetManifolds is for a change of shape, after which no contact can be reused and no body can stay asleep.
func (w *World) forgetManifolds() {
	for i := range w.bodies {
		for k := range w.bodies[i].Contacts {
			w.bodies[i].Contacts[k].Reusable = false
		}
	}
	w.wakeAll()
}

// Step advances the world by dt seconds. If ctx ends, the world is left partway through the step.
func (w *World) Step(ctx context.Context, dt float64) error {
	clear(w.hits)
	if !w.glued {
		w.makeBonds()
	}
	w.mesh.begin(dt)
	busy := w.mesh.moving
	for i := range w.bodies {
		w.bodies[i].aim(dt)
		busy = busy || w.bodies[i].moving()
	}
	w.wakeIslands()
	substeps := max(int(math.Ceil(dt*w.substepRate()-1e-3)), 1)
	h := dt / float64(substeps)
	for left := substeps; left > 0 && busy; {
		if err := ctx.Err(); err != nil {
			return err
		}
		w.mesh.elapsed = float64(substeps-left) * h
		w.detect(float64(left) * h)
		w.wakeIslands()
		taken := w.solver.run(w, h, left)
		w.stopAtMesh(float64(taken) * h)
		left -= taken
	}
	for i := range w.bodies {
		if b := &w.bodies[i]; !b.Active {
			b.Center, b.Rotation = b.givenPose()
		}
	}
	w.mesh.arrive()
	if busy && w.settings.Sleep {
		w.sleep(dt)
	}
	return nil
}

// substepRate returns the substeps a second. By default, a world gets up to four times the usual number for any of three reasons.
// Gravity bends a stack of small bodies more. Glue carries larger moments than contacts do. And a few bodies cost little.
func (w *World) substepRate() float64 {
	if w.settings.SubstepRate > 0 {
		return float64(w.settings.SubstepRate)
	}
	const usualRate, usualRadius, usualCount = 480, 0.4, 400
	factor, total, count := 1.0, 0.0, 0.0
	for i := range w.bodies {
		if b := &w.bodies[i]; b.radius > 2*leastSize {
			if total, count = total+b.radius, count+1; b.given.Glue > 0 {
				factor = 2
			}
		}
	}
	if count > 0 {
		factor = max(factor, math.Sqrt(usualRadius*count/total), math.Sqrt(usualCount/count))
	}
	return usualRate * min(factor, 4)
}

// Hits returns each body's hit in the latest step. The next step overwrites them.
func (w *World) Hits() []Hit { return w.hits }

// A Snapshot is all that a World remembers besides what it was given. It suits encoding/gob.
// Saved files hold it, so its exported fields, and theirs, must keep their names and meanings.
type Snapshot struct {
	Bodies []state
	Bonds  []bond
	Glued  bool
	Mesh   []vec.Vec3
}

// Save returns a copy of the world's state.
func (w *World) Save() Snapshot {
	s := Snapshot{Bodies: make([]state, len(w.bodies)), Bonds: slices.Clone(w.bonds), Glued: w.glued, Mesh: w.mesh.from}
	for i := range w.bodies {
		s.Bodies[i] = w.bodies[i].state
		s.Bodies[i].Contacts = slices.Clone(s.Bodies[i].Contacts)
	}
	return s
}

// Restore returns to a saved state. The world must have been given the bodies and the mesh that it had then.
func (w *World) Restore(s Snapshot) error {
	if !s.fits(len(w.bodies)) || len(s.Mesh) != len(w.mesh.to) {
		return errors.New("the saved state is that of other bodies or colliders")
	}
	for i := range w.bodies {
		b := &w.bodies[i]
		contacts := append(b.Contacts[:0], s.Bodies[i].Contacts...)
		b.state = s.Bodies[i]
		b.Contacts = contacts
	}
	w.bonds, w.glued, w.mesh.from, w.mesh.fitted = slices.Clone(s.Bonds), s.Glued, s.Mesh, false
	w.listPartners()
	clear(w.hits)
	return nil
}

// fits reports whether every index in s is valid for n bodies.
func (s *Snapshot) fits(n int) bool {
	outside := func(i, least int32) bool { return i < least || int(i) >= n }
	badContact := func(c contact) bool { return outside(c.Other, meshBody) || c.Count < 1 || c.Count > len(c.Points) }
	return len(s.Bodies) == n &&
		!slices.ContainsFunc(s.Bonds, func(b bond) bool { return outside(b.A, 0) || outside(b.B, 0) }) &&
		!slices.ContainsFunc(s.Bodies, func(b state) bool { return outside(b.Island, 0) || slices.ContainsFunc(b.Contacts, badContact) })
}
