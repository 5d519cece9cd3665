package boolean

import "github.com/procgen/procgen/vec"

// roundoff, times the size of the coordinates, is one step: about as far as a few float32 operations can move a point.
const roundoff = 0x1p-22

// Lengths in steps.
const (
	longestNudge = 16 // of a sharp corner
	ringRadius   = 4
	reach        = 32 // more than any vertex moves
)

// drift is a small move in no special direction, which parts the edges that growing alone would leave in one plane.
var drift = point{X: 0.0731, Y: 0.1093, Z: 0.0457}

// nudge sets where the operand's vertices count as being, for deciding what crosses what: each face that meets the region
// moves outward by at least distance, or inward if that is negative. The result is built from the true positions.
//
// This settles faces that are flush, or were until they were rounded, in the way that leaves no skin or crack.
func (o *operand) nudge(region *vec.Box, distance float64) {
	step := max(distance, -distance)
	near := make([]bool, len(o.positions))
	for _, it := range o.within(region, 0) {
		for _, v := range o.corners[3*it.index:][:3] {
			near[v] = true
		}
	}
	saddles := gather(len(near), 2048, func(start, end int) (saddles []int32) {
		var normals []point
		for v := int32(start); v < int32(end); v++ {
			if near[v] {
				normals = normals[:0]
				for h := range o.fan(o.edge[v]) {
					normals = o.appendNormal(normals, h, step)
				}
				d, ok := outward(normals)
				if !ok {
					saddles = append(saddles, v)
				}
				o.points[v] = o.points[v].Add(d.Add(drift).Scale(distance))
			}
		}
		return saddles
	})
	if len(saddles) > 0 {
		o.ring(saddles, distance)
	}
}

// appendNormal adds the unit normal of a half-edge's triangle, unless it is too thin to have one.
func (m *mesh) appendNormal(normals []point, h int32, step float64) []point {
	a, b, c := m.triangle(h)
	n := areaVector(a, b, c)
	if size := length(n); size*size > step*step*(squaredDistance(a, b)+squaredDistance(a, c)) {
		return append(normals, n.Scale(1/size))
	}
	return normals
}

// outward returns a move that goes at least 1 along each unit normal, or false if it finds no short one.
// It projects on to each constraint in turn (Agmon, "The Relaxation Method for Linear Inequalities", 1954).
func outward(normals []point) (d point, ok bool) {
	if len(normals) == 0 {
		return d, true
	}
	least := 0.0
	for pass := 0; pass < 64 && least < 0.7; pass++ {
		for _, n := range normals {
			if short := 1 - d.Dot(n); short > 0 {
				d = d.Add(n.Scale(short))
			}
		}
		least = 1
		for _, n := range normals {
			if along := d.Dot(n); along < least {
				least = along
			}
		}
	}
	if size := length(d); size > least*longestNudge {
		return d.Scale(1 / max(size, 1)), false
	}
	return d.Scale(1 / least), true
}

// ring deals with vertices that cannot move outward from all their faces at once. It splits each edge beside such a vertex,
// and moves the new vertex outward from that edge's two faces. The ring's true position is the vertex's, so tidy removes it.
func (o *operand) ring(saddles []int32, distance float64) {
	step, before := max(distance, -distance), o.mesh
	o.mesh = o.clone()
	var parents []int32 // for each new triangle, the one that it is part of
	parent := func(h int32) int32 {
		if t := int(h/3) - len(before.origins); t >= 0 {
			return parents[t]
		}
		return h / 3
	}
	for _, v := range saddles {
		for _, to := range o.neighbors(v) {
			along := o.at(to).Sub(o.at(v))
			if length(along) <= 4*ringRadius*step {
				continue
			}
			h := o.edge[v]
			for o.target(h) != to {
				h = next(o.twin[h])
			}
			left, right := parent(h), parent(o.twin[h])
			d, _ := outward(before.appendNormal(before.appendNormal(nil, 3*left, step), 3*right, step))
			o.split(h, o.positions[v])
			parents = append(parents, left, right)
			o.points = append(o.points, o.at(v).Add(along.Scale(ringRadius*step/length(along))).Add(d.Add(drift).Scale(distance)))
		}
	}
}

func (m *mesh) neighbors(v int32) (all []int32) {
	for h := range m.fan(m.edge[v]) {
		all = append(all, m.target(h))
	}
	return all
}
