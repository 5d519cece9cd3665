package boolean

import (
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
)

// A surface is a mesh as geometry.
type surface struct {
	geometry.Geometry
	points   []int32 // for each half-edge of a triangle that is not hidden
	vertices []int32 // for each point
}

// A sample is a point of the result: a vertex, with the attributes of some of its triangles.
type sample struct {
	mix     table.Mix
	vertex  int32
	side    uint8
	flipped bool
}

func (s *sample) original() bool { return s.mix.A == s.mix.B }

// surface returns a mesh's triangles that are not hidden, with attributes, faces and materials from the inputs.
func (in inputs) surface(b table.Budget, m *mesh) (out surface, err error) {
	out.points = make([]int32, len(m.corners))
	samples := gather(len(m.edge), 4096, func(start, end int) []sample {
		samples := make([]sample, 0, (end-start)*9/8)
		for v := int32(start); v < int32(end); v++ {
			if m.edge[v] != none {
				samples = in.appendSamples(samples, m, v, out.points)
			}
		}
		return samples
	})
	size := table.Size{Points: float64(len(samples)), Triangles: float64(len(m.origins))}
	for _, s := range in {
		size.PointBytes = max(size.PointBytes, table.PointBytes(s.source.Attributes))
	}
	if err := size.Check(b); err != nil {
		return out, err
	}
	rows, first, places := make([][]int32, len(in)), make([]int32, len(m.edge)), make([]int32, len(samples))
	for i := range int32(len(samples)) {
		s := &samples[i]
		if i == 0 || samples[i-1].vertex != s.vertex {
			first[s.vertex] = i
		}
		places[i], rows[s.side] = int32(len(rows[s.side])), append(rows[s.side], i)
	}
	triangles, parts := in.order(m), make([]geometry.Geometry, len(in))
	for side, s := range in {
		part, offset := s.blend(m, samples, rows[side]), int32(len(out.vertices))
		for _, row := range rows[side] {
			out.vertices = append(out.vertices, samples[row].vertex)
		}
		var faces []int32
		triangles[side], part.Faces, faces = s.faces(m, triangles[side], int32(side)*in[0].triangleCount())
		part.FaceAttributes = table.Gather(geometry.Geometry{Attributes: s.source.FaceAttributes}, faces).Attributes
		part.Triangles = make([]uint32, 0, 3*len(triangles[side]))
		for _, t := range triangles[side] {
			for h := 3 * t; h < 3*t+3; h++ {
				place := places[first[m.corners[h]]+out.points[h]]
				part.Triangles, out.points[h] = append(part.Triangles, uint32(place)), offset+place
			}
		}
		parts[side] = part
	}
	out.Geometry, err = table.Concat(b, parts)
	out.Vertices = table.VerticesOf(out.vertices)
	return out, err
}

// appendSamples adds a vertex's points. It writes to slots which of them each half-edge that leaves the vertex has.
func (in inputs) appendSamples(samples []sample, m *mesh, v int32, slots []int32) []sample {
	start, position := len(samples), m.positions[v]
	for h := range m.fan(m.edge[v]) {
		o := m.origins[h/3]
		if o.hidden {
			continue
		}
		side, own := in.find(o.triangle)
		s, made, slack := in[side], sample{vertex: v, side: uint8(side), flipped: o.flipped}, 1e-5
		found := false
		for _, i := range s.source.Triangles[3*own:][:3] {
			if s.positions[i] == position {
				made.mix, found = table.Between(0, int32(i), 1), true
				break
			}
		}
		if !found {
			made.mix, slack = s.locate(own, m.at(v))
		}
		slot := len(samples) - 1 // the likeliest is the last
		for ; slot >= start; slot-- {
			old := &samples[slot]
			if old.side == made.side && old.flipped == made.flipped && (old.mix == made.mix || (!found || !old.original()) && s.alike(old.mix, made.mix, slack)) {
				break
			}
		}
		if slot < start {
			slot, samples = len(samples), append(samples, made)
		} else if found {
			samples[slot] = made
		}
		slots[h] = int32(slot - start)
	}
	return samples
}

// locate returns the mix for a position on a triangle, or on its face if that is flat, and how rough the mix may be.
func (s *Solid) locate(triangle int32, at point) (table.Mix, float64) {
	if p := s.flatFace(triangle); p != nil {
		return p.mix(at), p.slack(at)
	}
	p := s.planeOf(triangle)
	m := p.mix(at)
	m.U, m.V = max(m.U, 0), max(m.V, 0)
	if sum := m.U + m.V; sum > 1 {
		m.U, m.V = m.U/sum, m.V/sum
	}
	return m, p.slack(at)
}

// blend returns some samples as loose points.
func (s *Solid) blend(m *mesh, samples []sample, rows []int32) geometry.Geometry {
	g := table.Blend(table.Only(s.source, "P"), len(rows), 1, func(start int, mixes []table.Mix) {
		for i := range mixes {
			mixes[i] = samples[rows[start+i]].mix
		}
	})
	positions := geometry.NewColumn(geometry.Vec3, len(rows))
	stored, _ := g.Stored("N")
	tangents, _ := g.Stored("tangent")
	normals, places := stored.Vec3s(), positions.Vec3s()
	for i, row := range rows {
		if places[i] = m.positions[samples[row].vertex]; samples[row].flipped {
			normals[i][0], normals[i][1], normals[i][2] = 0-normals[i][0], 0-normals[i][1], 0-normals[i][2]
			if tangents.Type == geometry.Vec4 { // the bitangent stays as it was
				tangents.Floats[4*i+3] *= -1
			}
		}
	}
	return g.With("P", positions)
}

// order lists the triangles that each input gives to the result, in the order of their origins.
func (in inputs) order(m *mesh) [][]int32 {
	keys := make([]uint64, 0, len(m.origins))
	for t, o := range m.origins {
		if !o.hidden && m.corners[3*t] != none {
			keys = append(keys, uint64(o.triangle)<<32|uint64(t))
		}
	}
	lists := make([][]int32, len(in))
	for _, key := range sortCodes(keys) {
		side, _ := in.find(int32(key >> 32))
		lists[side] = append(lists[side], int32(uint32(key)))
	}
	return lists
}

// faces groups the triangles that come from s into polygons, one for each connected part of each of its own. It returns the
// triangles polygon by polygon, the polygon of each, and the source of each polygon. shift is the origin of s's first triangle.
func (s *Solid) faces(m *mesh, triangles []int32, shift int32) (grouped []int32, faces []uint32, sources []int32) {
	labels := slices.Repeat([]int32{none}, len(m.origins)) // the source face of each triangle that still waits
	for _, t := range triangles {
		labels[t] = table.FaceOf(s.source.Faces, int(m.origins[t].triangle-shift))
	}
	grouped, faces = make([]int32, 0, len(triangles)), make([]uint32, 0, len(triangles))
	for _, first := range triangles {
		label := labels[first]
		if label == none {
			continue
		}
		labels[first], grouped = none, append(grouped, first)
		for len(faces) < len(grouped) {
			t := grouped[len(faces)]
			faces = append(faces, uint32(len(sources)))
			for _, twin := range m.twin[3*t:][:3] {
				if other := twin / 3; labels[other] == label {
					labels[other], grouped = none, append(grouped, other)
				}
			}
		}
		sources = append(sources, label)
	}
	if len(sources) == len(faces) {
		faces = nil
	}
	return grouped, faces, sources
}
