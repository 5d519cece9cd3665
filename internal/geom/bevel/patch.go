package bevel

import (
	"math"
	"slices"

	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/vec"
)

// patch fills a fan's ring: with one polygon for a chamfer, and otherwise with a dome.
func (b *builder) patch(f *fan) {
	positions := make([]vec.Vec3, len(f.ring))
	var facing vec.Vec3
	for i, point := range f.ring {
		positions[i] = b.position(point)
		facing = facing.Add(b.points[point].offset.Cross(b.points[f.ring[(i+1)%len(f.ring)]].offset))
	}
	source, seam := f.corners[0], false
	for _, c := range f.corners {
		if b.faceNormals[b.Face[c]].Dot(facing) > b.faceNormals[b.Face[source]].Dot(facing) {
			source = c
		}
		seam = seam || b.alike[b.Points[c]] != b.alike[b.Points[f.corners[0]]]
	}
	if !table.Normalize(&facing) {
		facing = b.shading[source]
	}
	ring, normals := make([]uint32, len(f.ring)), make([]vec.Vec3, len(f.ring))
	for i, point := range f.ring {
		from, beside := b.locate(source, positions[i]), b.onStrip[point]
		if normals[i] = facing; beside != 0 && !f.tip && b.newNormals[beside].Dot(facing) > 0 {
			normals[i] = b.newNormals[beside]
		}
		if beside != 0 && !seam {
			from = b.mixes[beside]
		}
		ring[i] = b.corner(point, positions[i], normals[i], from)
	}
	before, faces := b.polygons, len(b.sources)
	switch last := len(ring) - 1; {
	case f.tip:
		for i := range last - 1 {
			b.polygon(b.Face[source], ring[i], ring[i+1], ring[last])
		}
	case b.segments == 1:
		b.polygon(b.Face[source], ring...)
	default:
		b.dome(source, ring, positions, normals)
	}
	if len(ring) <= longestSpan && b.folded(faces) {
		b.polygons, b.sources = before, b.sources[:faces]
		b.span(b.Face[source], ring)
	}
}

// folded reports whether any face from first on is turned away from the normal at one of its corners.
func (b *builder) folded(first int) bool {
	for face := first; face < b.polygons.Len(); face++ {
		start, end := b.polygons.Corners(face)
		loop := b.polygons.Points[start:end]
		for i := range loop {
			triangle := []uint32{loop[i], loop[(i+1)%len(loop)], loop[(i+2)%len(loop)]}
			area := topology.AreaVector(b.newPositions, triangle)
			if slices.ContainsFunc(triangle, func(point uint32) bool { return b.newNormals[point].Dot(area) < 0 }) {
				return true
			}
		}
	}
	return false
}

// longestSpan limits the cubic work of span.
const longestSpan = 192

// span fills a ring with the triangles of least total area (Barequet and Sharir, "Filling Gaps in the Boundary of a Polyhedron").
// It is for the hairpin rings at acute corners between convex and concave edges, on which a dome would fold over.
func (b *builder) span(source int32, ring []uint32) {
	n := len(ring)
	least, apex := make([]float32, n*n), make([]int, n*n)
	for length := 2; length < n; length++ {
		for i, k := 0, length; k < n; i, k = i+1, k+1 {
			for j := i + 1; j < k; j++ {
				area := least[i*n+j] + least[j*n+k] + topology.AreaVector(b.newPositions, []uint32{ring[i], ring[j], ring[k]}).Length()
				if j == i+1 || area < least[i*n+k] {
					least[i*n+k], apex[i*n+k] = area, j
				}
			}
		}
	}
	for todo := [][2]int{{0, n - 1}}; len(todo) > 0; todo = todo[1:] {
		if i, k := todo[0][0], todo[0][1]; k > i+1 {
			j := apex[i*n+k]
			triangle := []uint32{ring[i], ring[j], ring[k]}
			normal := topology.AreaVector(b.newPositions, triangle)
			for c, point := range triangle {
				if table.Normalize(&normal) && b.newNormals[point].Dot(normal) < 0.1 {
					triangle[c] = b.corner(b.vertices[point]-int32(b.Geometry.Count), b.newPositions[point], normal, b.mixes[point])
				}
			}
			b.polygon(source, triangle...)
			todo = append(todo, [2]int{i, j}, [2]int{j, k})
		}
	}
}

// dome fills a ring with smaller rings around a pole. They lie on arcs that leave the ring at its own normals, so if the ring is on
// a sphere, the dome is too.
func (b *builder) dome(source int32, ring []uint32, positions, normals []vec.Vec3) {
	var pole, up vec.Vec3
	for i, p := range positions {
		pole, up = pole.Lerp(p, 1/float32(i+1)), up.Add(normals[i])
	}
	up = up.Unit()
	// The chord of a circular arc is at right angles to the sum of the normals at its ends.
	var rise, run float32
	for i, p := range positions {
		rise, run = rise+p.Sub(pole).Dot(normals[i].Add(up)), run+up.Dot(normals[i].Add(up))
	}
	pole = pole.Add(up.Scale(rise / max(run, 1e-6)))
	add := func(position, normal vec.Vec3) uint32 {
		return b.corner(int32(len(b.points)+len(b.mixes)), position, normal, b.locate(source, position))
	}
	for level, levels := 1, (b.segments+1)/2; level <= levels; level++ {
		var inner []uint32
		if level == levels {
			inner = slices.Repeat([]uint32{add(pole, up)}, len(ring))
		}
		for i, t := len(inner), float32(level)/float32(levels); i < len(ring); i++ {
			chord, cos := pole.Sub(positions[i]), math.Cos(angle(normals[i], up)/4)
			handle := func(normal vec.Vec3) vec.Vec3 {
				return chord.Sub(normal.Scale(chord.Dot(normal))).Unit().Scale(chord.Length() / float32(3*cos*cos))
			}
			first, second := positions[i].Add(handle(normals[i])), pole.Sub(handle(up))
			between := first.Lerp(second, t)
			inner = append(inner, add(positions[i].Lerp(first, t).Lerp(between, t).Lerp(between.Lerp(second.Lerp(pole, t), t), t), turn(normals[i], up, t)))
		}
		for i := range ring {
			next := (i + 1) % len(ring)
			b.polygon(b.Face[source], ring[i], ring[next], inner[next], inner[i])
		}
		ring = inner
	}
}
