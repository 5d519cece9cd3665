package rigid

import "github.com/procgen/procgen/internal/geom/table"

// An island is a group of active bodies that contacts and bonds connect. It sleeps and wakes as a whole.
type islands struct {
	sets             table.Sets
	restless, rooted []bool // by an island's leader
}

const (
	sleepSpeed = 0.015 // in metres a second, of any point of a body of ordinary size
	sleepDelay = 0.4   // in seconds
)

func (w *World) wakeAll() {
	for i := range w.bodies {
		w.bodies[i].wake()
	}
}

// wakeIslands wakes the sleeping bodies whose island has a member that is awake, or that is bonded to an animated body.
func (w *World) wakeIslands() {
	woken := resize(w.islands.restless, len(w.bodies))
	w.islands.restless = woken
	clear(woken)
	for k := range w.bonds {
		if a, b := &w.bodies[w.bonds[k].A], &w.bodies[w.bonds[k].B]; a.Asleep && b.moving() {
			a.wake()
		} else if b.Asleep && a.moving() {
			b.wake()
		}
	}
	for i := range w.bodies {
		if b := &w.bodies[i]; b.Slept && !b.Asleep {
			woken[b.Island], b.Slept = true, false
		}
	}
	for i := range w.bodies {
		if b := &w.bodies[i]; b.Asleep && woken[b.Island] {
			b.wake()
			b.Slept = false
		}
	}
}

// sleep stops the islands that have been calm for long enough. One that rests on nothing sleeps only if it is quite still,
// so that a slow drift keeps its momentum.
func (w *World) sleep(dt float64) {
	n, is := len(w.bodies), &w.islands
	is.sets, is.restless, is.rooted = resize(is.sets, n), resize(is.restless, n), resize(is.rooted, n)
	for i := range n {
		is.sets[i], is.restless[i], is.rooted[i] = int32(i), false, false
	}
	link := func(i, j int32, loaded bool) {
		a, b := &w.bodies[i], &w.bodies[j]
		if a.awake() && b.awake() {
			is.sets.Join(i, j)
			return
		}
		if b.awake() {
			i, b = j, a
		}
		is.rooted[i], is.restless[i] = is.rooted[i] || loaded, is.restless[i] || b.moving()
	}
	for k := range w.bonds {
		link(w.bonds[k].A, w.bonds[k].B, true)
	}
	for i := range w.bodies {
		for k := range w.bodies[i].Contacts {
			c := &w.bodies[i].Contacts[k]
			loaded := c.load() > 0
			if c.Other != meshBody {
				link(int32(i), c.Other, loaded)
			} else {
				is.rooted[i], is.restless[i] = is.rooted[i] || loaded, is.restless[i] || c.Velocity != vector{}
			}
		}
	}
	leaders := is.sets.Leaders()
	for i, leader := range leaders {
		is.rooted[leader] = is.rooted[leader] || is.rooted[i]
	}
	for i, leader := range leaders {
		b := &w.bodies[i]
		if !b.awake() {
			continue
		}
		speed := b.Velocity.length() + b.Spin.length()*b.radius
		if b.Calm += dt; speed > sleepSpeed*min(max(10*b.radius, 0.1), 1) {
			b.Calm = 0
		}
		is.restless[leader] = is.restless[leader] || is.restless[i] || b.Calm < sleepDelay || !is.rooted[leader] && speed > 1e-9
	}
	for i, leader := range leaders {
		if b := &w.bodies[i]; b.awake() && !is.restless[leader] {
			b.Asleep, b.Slept, b.Island, b.Velocity, b.Spin = true, true, leader, vector{}, vector{}
		}
	}
}
