package rigid

import (
	"math"
	"slices"
)

// A bond glues two bodies together where their faces met at the start.
type bond struct {
	A, B           int32
	OnA, OnB       vector     // the middle of the shared area, in each body's frame
	Normal         vector     // from A to B, in A's frame
	Rest           quaternion // B's rotation in A's frame
	Area           float64
	Impulse, Twist vector // on B in a substep, in the world's axes
	Broken         bool
}

// makeBonds glues the bodies whose faces lie within the glue distance of each other.
func (w *World) makeBonds() {
	defer func() { w.glued = true }()
	if !slices.ContainsFunc(w.bodies, func(b body) bool { return b.given.Glue > 0 }) {
		return
	}
	distance := float64(w.settings.GlueDistance)
	w.index(0, distance/2)
	found := make([][]bond, len(w.bodies))
	w.eachBody(func(f *finder, i int32) {
		if b := &w.bodies[i]; b.given.Glue > 0 && b.given.Shape != nil {
			for _, j := range f.neighbours(w, i, false) {
				if made := f.bond(b, &w.bodies[j], distance); made.Area > 0 && w.bodies[j].given.Glue > 0 {
					made.A, made.B = j, i
					found[i] = append(found[i], made)
				}
			}
		}
	})
	w.bonds = slices.Concat(found...)
	w.listPartners()
}

// bond measures the area over which two bodies meet. It is 0 if they are apart, or meet only along an edge.
func (f *finder) bond(b, other *body, distance float64) (made bond) {
	var center, normal vector
	f.eachPair(b, other, vector{}, distance, func(p *pair, _, _ int32) {
		on := p.separate(p.between().unit())
		gap := p.gap(on.normal)
		if gap > distance+0.01*p.slop() {
			return
		}
		touches := f.manifold(p, on, distance+p.slop())
		var middle vector
		f.spare = f.spare[:0]
		for _, t := range touches {
			middle, f.spare = middle.plus(t.onA.add(t.onB), 0.5/float64(len(touches))), append(f.spare, t.onA)
		}
		size := min(p.a.inner, p.b.inner)
		area := math.Abs(areaOf(f.spare).dot(on.normal))
		if p.a.round+p.b.round > 0 || gap < -2*p.slop() {
			area = max(area, size*size) // Spheres and overlapping bodies share no face.
		}
		if area > 0.01*size*size {
			made.Area, center, normal = made.Area+area, center.plus(middle, area), normal.plus(on.normal, area)
		}
	})
	if made.Area > 0 {
		center = center.scale(1 / made.Area)
		made.OnA, made.OnB = other.axes.applyTransposed(center.sub(other.Center)), b.axes.applyTransposed(center.sub(b.Center))
		made.Normal, made.Rest = other.axes.applyTransposed(normal.unit()), b.poseIn(other).Rotation
	}
	return made
}

func (w *World) listPartners() {
	for i := range w.partners {
		w.partners[i] = w.partners[i][:0]
	}
	for k := range w.bonds {
		a, b := w.bonds[k].A, w.bonds[k].B
		w.partners[a], w.partners[b] = append(w.partners[a], b), append(w.partners[b], a)
	}
}

func (w *World) dropBrokenBonds() {
	before := len(w.bonds)
	if w.bonds = slices.DeleteFunc(w.bonds, func(b bond) bool { return b.Broken }); len(w.bonds) < before {
		w.listPartners()
	}
}

// A weld is a bond, prepared for the solver.
type weld struct {
	*bond
	offsetA, offsetB vector
	apart, bent      vector // the errors of position and rotation
	linear, angular  matrix // effective masses
}

func (d *weld) prepare(s *solver, l link) {
	d.bond = l.bond
	d.measure(s.world)
	a, b := &s.masses[d.A], &s.masses[d.B]
	response := diagonal(splat(a.linear+b.linear)).plus(crossing(d.offsetA).sandwich(a.angular), 1).plus(crossing(d.offsetB).sandwich(b.angular), 1)
	d.linear, d.angular = response.inverse(), a.angular.plus(b.angular, 1).inverse()
}

func (d *weld) measure(w *World) {
	a, b := &w.bodies[d.A], &w.bodies[d.B]
	d.offsetA, d.offsetB = a.Rotation.rotate(d.OnA), b.Rotation.rotate(d.OnB)
	d.apart = b.Center.sub(a.Center).add(d.offsetB).sub(d.offsetA)
	d.bent = b.Rotation.mul(a.Rotation.mul(d.Rest).inverse()).log()
}

func (d *weld) apply(s *solver, impulse, twist vector) {
	if mass, m := &s.masses[d.A], &s.movers[d.A]; mass.linear > 0 {
		m.velocity, m.spin = m.velocity.plus(impulse, -mass.linear), m.spin.sub(mass.angular.apply(d.offsetA.cross(impulse).add(twist)))
	}
	if mass, m := &s.masses[d.B], &s.movers[d.B]; mass.linear > 0 {
		m.velocity, m.spin = m.velocity.plus(impulse, mass.linear), m.spin.add(mass.angular.apply(d.offsetB.cross(impulse).add(twist)))
	}
}

func (d *weld) warmStart(s *solver) { d.apply(s, d.Impulse, d.Twist) }

func (d *weld) solve(s *solver, soft *spring) {
	a, b := &s.movers[d.A], &s.movers[d.B]
	twist := d.angular.apply(b.spin.sub(a.spin).plus(d.bent, soft.biasRate)).scale(-soft.massScale).plus(d.Twist, -soft.impulseScale)
	d.Twist = d.Twist.add(twist)
	d.apply(s, vector{}, twist)

	relative := b.velocity.add(b.spin.cross(d.offsetB)).sub(a.velocity).sub(a.spin.cross(d.offsetA))
	impulse := d.linear.apply(relative.plus(d.apart, soft.biasRate)).scale(-soft.massScale).plus(d.Impulse, -soft.impulseScale)
	d.Impulse = d.Impulse.add(impulse)
	d.apply(s, impulse, vector{})
}

// compressiveStrength is how many times stronger glue is when pressed than when pulled, as mortar and stone are.
const compressiveStrength = 10

// breakWelds breaks the bonds whose stress in the latest substep passed their strength, and reports whether there were any.
// The stress is that at the edge of a square joint: pull and shear over its area, and the moment over its section modulus.
func (s *solver) breakWelds() (broke bool) {
	for k := range s.welds {
		d := &s.welds[k]
		a, b := &s.world.bodies[d.A], &s.world.bodies[d.B]
		normal := a.Rotation.rotate(d.Normal)
		pressed := d.Impulse.dot(normal)
		load := d.Impulse.cross(normal).length() + 6*d.Twist.length()/math.Sqrt(d.Area) - pressed
		load = greater(load, pressed/compressiveStrength)
		strength := 1e6 * float64(min(a.given.Glue, b.given.Glue)) * d.Area * s.h
		if load < strength {
			continue
		}
		// The bond gives back what it carried beyond its strength, so weak glue does not stop a hard blow.
		if d.Broken, broke = true, true; load > 0 {
			d.apply(s, d.Impulse.scale(strength/load-1), d.Twist.scale(strength/load-1))
		}
	}
	return broke
}
