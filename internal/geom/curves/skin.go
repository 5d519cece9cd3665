package curves

import (
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/bulk"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// A skin is a surface along curves, with a ring of vertices at each station. A curve's stations are its points,
// and then, if it has caps, its first and last point again.
type skin struct {
	geometry.Geometry
	positions, normals []vec.Vec3
	uv                 []vec.Vec2
	u                  []float32 // by length, of the curves' points
	runs               []run
}

// A run is one curve's part of a skin.
type run struct {
	geometry.Curve
	station, corner, face int // where its stations, triangle corners and faces begin
	capped                bool
}

func (r run) segments() int {
	if r.Closed {
		return int(r.Count)
	}
	return int(r.Count) - 1
}

// newSkin allocates a skin for those of g's curves that have at least least points, and gives it their attributes. The caller
// must write every vertex and triangle. quads is the number for each segment, and capFaces numbers the face of each triangle at
// one end of an open curve.
func newSkin(b table.Budget, g geometry.Geometry, least int32, ring, quads int, capFaces []uint32) (*skin, error) {
	s := &skin{}
	var stations, faces, facesInCap int
	capTriangles := len(capFaces)
	if capTriangles > 0 {
		facesInCap = int(capFaces[capTriangles-1]) + 1
	}
	var size table.Size
	for _, c := range atLeast(g.Curves, least) {
		c.Closed = c.Closed && c.Count > 2
		r := run{c, stations, 3 * int(size.Triangles), faces, capTriangles > 0 && !c.Closed}
		stations, faces = stations+int(c.Count), faces+quads*r.segments()
		size.Triangles += 2 * float64(quads) * float64(r.segments())
		if r.capped {
			stations, faces = stations+2, faces+2*facesInCap
			size.Triangles += 2 * float64(capTriangles)
		}
		s.runs = append(s.runs, r)
	}
	s.u = fractions(g)
	if _, ok := g.Stored("u"); !ok {
		g = g.With("u", geometry.Column{Type: geometry.Float, Floats: s.u})
	}
	carried := table.Only(table.Store(g, "curve"), "id", "P", "N", "uv")
	size.Points, size.PointBytes = float64(stations)*float64(ring), table.PointBytes(carried.Attributes)+32
	if err := size.Reserve(b); err != nil {
		return nil, err
	}
	if stations != g.Count || capTriangles > 0 {
		carried = table.Gather(carried, s.rows(stations))
	}
	n := stations * ring
	s.positions, s.normals, s.uv = bulk.Make[vec.Vec3](n), bulk.Make[vec.Vec3](n), bulk.Make[vec.Vec2](n)
	s.Geometry = table.Repeat(carried, ring).With("P", geometry.ColumnOf(s.positions)).With("N", geometry.ColumnOf(s.normals)).With("uv", geometry.ColumnOf(s.uv))
	s.Triangles = bulk.Make[uint32](3 * int(size.Triangles))
	if capTriangles == 0 {
		s.Faces = table.Quads(faces)
		return s, nil
	}
	s.Faces = bulk.Make[uint32](int(size.Triangles))
	s.each(func(r run) {
		own, tube := s.Faces[r.corner/3:], quads*r.segments()
		if table.FillQuads(own[:2*tube], uint32(r.face)); r.capped {
			first := own[2*tube:][:capTriangles]
			table.Shift(first, capFaces, uint32(r.face+tube))
			slices.Reverse(first) // as its triangles are
			table.Shift(own[2*tube+capTriangles:][:capTriangles], capFaces, uint32(r.face+tube+facesInCap))
		}
	})
	return s, nil
}

func (s *skin) each(body func(r run)) {
	parallel.For(len(s.runs), table.GrainFor(len(s.runs), s.Count), func(start, end int) {
		for _, r := range s.runs[start:end] {
			body(r)
		}
	})
}

// join makes the caps one with the rings beside them, and closes a profile's seams. vertex gives the vertex of each of its points.
func (s *skin) join(vertex []int32) {
	ring, first := len(vertex), table.VerticesOf(vertex)
	s.Vertices = bulk.Make[uint32](s.Count)
	s.each(func(r run) {
		link := func(station, to int) { table.Shift(s.Vertices[station*ring:][:ring], first, uint32(to*ring)) }
		end := r.station + int(r.Count)
		for station := r.station; station < end; station++ {
			link(station, station)
		}
		if r.capped {
			link(end, r.station)
			link(end+1, end-1)
		}
	})
}

// rows returns the curve point of each station.
func (s *skin) rows(stations int) []int32 {
	rows := make([]int32, 0, stations)
	for _, r := range s.runs {
		for i := range r.Count {
			rows = append(rows, r.Start+i)
		}
		if r.capped {
			rows = append(rows, r.Start, r.Start+r.Count-1)
		}
	}
	return rows
}

// build calls body for every run, on all cores. body may use scratch, and returns it for the next call.
func (s *skin) build(body func(r run, scratch []frame) []frame) geometry.Geometry {
	parallel.For(len(s.runs), table.GrainFor(len(s.runs), s.Count), func(start, end int) {
		var scratch []frame
		for _, r := range s.runs[start:end] {
			scratch = body(r, scratch)
		}
	})
	return s.Geometry
}

// Ribbon returns a mitred strip along each curve, with two vertices for each point. It takes a width and an up vector for each
// of g's points. The vertices have their point's attributes, including u and curve.
func Ribbon(b table.Budget, g geometry.Geometry, widths []float32, ups []vec.Vec3) (geometry.Geometry, error) {
	s, err := newSkin(b, g, 1, 2, 1, nil)
	if err != nil {
		return geometry.Geometry{}, err
	}
	points := g.Positions()
	return s.build(func(r run, scratch []frame) []frame {
		start, end := int(r.Start), int(r.Start+r.Count)
		up, _ := load(&ups[start]).unit()
		frames := tangents(scratch, points[start:end], r.Closed, upright(up))
		alignUp(frames, ups[start:end])
		for i := range frames {
			f, at, p := &frames[i], 2*(r.station+i), load(&points[start+i])
			right, _ := f.mitre(true)
			half := right.scale(max(widths[start+i], -widths[start+i]) / 2)
			p.sub(half).store(&s.positions[at])
			p.add(half).store(&s.positions[at+1])
			f.up.store(&s.normals[at])
			f.up.store(&s.normals[at+1])
			s.uv[at], s.uv[at+1] = vec.Vec2{s.u[start+i], 0}, vec.Vec2{s.u[start+i], 1}
		}
		for i := range r.segments() {
			here, next := uint32(2*(r.station+i)), uint32(2*(r.station+(i+1)%len(frames)))
			copy(s.Triangles[r.corner+6*i:], []uint32{here, next, next + 1, here, next + 1, here + 1})
		}
		return frames
	}), nil
}
